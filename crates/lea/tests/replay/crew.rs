//! Workers on separate displays, each with a register of orders, and a queue that they empty through mishaps.

use crate::desk::{App, Desk, Ran};
use crate::nats::Nats;
use crate::register::{self, STANDING_NOTE};
use lea_testkit::{patience, wait_until};
use serde_json::{Value, json};
use std::fs::File;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

const LEASE: u64 = 4;

/// It is killed when dropped.
pub struct Worker(pub Child);

pub fn lea(desk: &Desk, nats: &Nats, arguments: &[&str]) -> Command {
    let mut command = desk.lea(arguments);
    command.arg("--json").envs(nats.variables());
    command
}

pub fn call(desk: &Desk, nats: &Nats, arguments: &[&str]) -> Ran {
    Ran::of(lea(desk, nats, arguments).spawn().unwrap())
}

pub fn ask(desk: &Desk, nats: &Nats, arguments: &[&str]) -> Value {
    call(desk, nats, arguments).assert_done().events.last().unwrap().clone()
}

/// A desktop that was taught nothing.
pub fn newcomer(twist: &str) -> (Desk, App) {
    let desk = Desk::new();
    let app = desk.open("register", "Register", &["--twist", twist]);
    (desk, app)
}

/// Gives the records that the register must end up with, in the file's order.
pub fn push(desk: &Desk, nats: &Nats, count: usize) -> Vec<Value> {
    let (mut file, mut records) = (String::from("client;amount;urgent;note\r\n"), Vec::new());
    for number in 1..=count {
        let name = ["Lefèvre", "Martin", "Nguyen", "Da Silva", "Roy"][number % 5];
        let (client, amount, urgent) = (format!("{name} {number}"), format!("00{number},50"), number.is_multiple_of(3));
        file += &format!("{client};{amount};{urgent}; Reçu {number}.\r\n");
        records.push(json!({"client": client, "amount": amount, "urgent": urgent, "note": format!("{STANDING_NOTE} Reçu {number}.")}));
    }
    register::write(desk, "many.csv", file);
    assert_eq!(
        ask(desk, nats, &["queue", "push", "order", "--data", "many.csv", &format!("--lease={LEASE}")])["added"],
        count
    );
    records
}

impl Worker {
    pub fn start(desk: &Desk, nats: &Nats) -> Self {
        let log = File::options().append(true).create(true).open(desk.display.home().join("worker.log")).unwrap();
        Self(
            lea(desk, nats, &["worker", "--window", "Register"])
                .stdout(log.try_clone().unwrap())
                .stderr(log)
                .spawn()
                .unwrap(),
        )
    }

    pub fn signal(&self, name: &str) {
        assert!(Command::new("kill").args([name, &self.0.id().to_string()]).status().unwrap().success());
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn told(desk: &Desk) -> String {
    std::fs::read_to_string(desk.display.home().join("worker.log")).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mishap {
    Kill,
    /// For longer than a lease.
    Freeze,
    /// Every node is killed, and started again.
    Restart,
    /// One node is killed, and stays down until the next is.
    LoseNode,
}

/// Enters `count` rows on two desktops and three nodes, with `mishaps` spread over them. Checks the registers' own
/// records, and gives how many rows are uncertain and how many of those were saved.
pub fn enter_through(mishaps: &[Mishap], count: usize) -> (usize, usize) {
    let (mut nats, mut random) = (Nats::of(3), fastrand::Rng::with_seed(count as u64));
    let desks = [register::taught(""), newcomer("")];
    let (first, saved) = (&desks[0].0, || [register::entered(&desks[0].1), desks[1].1.saved()].concat());
    let logs = || desks.each_ref().map(|(desk, _)| told(desk)).join("\n\n");
    let records = push(first, &nats, count);
    let mut workers = desks.each_ref().map(|(desk, _)| Worker::start(desk, &nats));
    let wait = |is_over: &dyn Fn() -> bool| {
        let mut last = (Instant::now(), 0);
        while !is_over() {
            std::thread::sleep(Duration::from_millis(300));
            last = Some(saved().len()).filter(|now| *now > last.1).map_or(last, |now| (Instant::now(), now));
            assert!(last.0.elapsed() < patience() * 2, "nothing is saved any more:\n{}", logs());
        }
    };
    let mut lost = None;
    for (rank, mishap) in mishaps.iter().enumerate() {
        wait(&|| saved().len() > rank * count * 9 / 10 / mishaps.len());
        std::thread::sleep(Duration::from_millis(random.u64(..1500)));
        let which = random.usize(..2);
        match mishap {
            Mishap::Kill => {
                workers[which].signal("-KILL");
                workers[which] = Worker::start(&desks[which].0, &nats);
            }
            Mishap::Freeze => {
                workers[which].signal("-STOP");
                std::thread::sleep(Duration::from_millis(LEASE * 1000 + random.u64(500..2500)));
                workers[which].signal("-CONT");
            }
            Mishap::Restart => {
                (0..3).for_each(|node| nats.kill(node));
                (0..3).for_each(|node| nats.start(node));
                lost = None;
            }
            Mishap::LoseNode => {
                if let Some(node) = lost {
                    nats.start(node);
                    std::thread::sleep(Duration::from_secs(5));
                }
                nats.kill(*lost.insert(random.usize(..3)));
            }
        }
        // A worker that found no server as it started has ended, and a service would start it again.
        for (worker, (desk, _)) in workers.iter_mut().zip(&desks) {
            if worker.0.try_wait().unwrap().is_some() {
                *worker = Worker::start(desk, &nats);
            }
        }
    }
    wait(&|| {
        let is_empty = |counts: &Value| counts["pending"] == 0 && counts["running"] == 0;
        saved().len() + mishaps.len() * 2 >= count
            && is_empty(&call(first, &nats, &["queue", "status"]).events[0]["counts"])
    });

    let rows = ask(first, &nats, &["queue", "results"])["rows"].as_array().unwrap().clone();
    wait_until("the registers' records", || saved().len() >= rows.iter().filter(|row| row["status"] == "done").count());
    let (saved, mut uncertain) = (saved(), (0, 0));
    assert_eq!(rows.len(), count);
    assert_eq!(saved.iter().find(|row| !records.contains(row)), None, "a wrong record\n{}", logs());
    for (record, row) in records.iter().zip(&rows) {
        let copies = saved.iter().filter(|own| *own == record).count();
        match row["status"].as_str().unwrap() {
            "done" if copies == 1 => {}
            "uncertain" if copies <= 1 => uncertain = (uncertain.0 + 1, uncertain.1 + copies),
            _ => panic!("saved {copies} times: {row}\n{}", logs()),
        }
    }
    assert!(uncertain.0 <= mishaps.len() * 2, "{rows:?}");
    uncertain
}
