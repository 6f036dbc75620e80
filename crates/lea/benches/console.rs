//! How long the console's pages take to open, with 10,000 runs stored.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/replay/console/browser.rs"]
mod browser;
#[path = "../tests/replay/desk.rs"]
mod desk;
mod measure;
#[path = "../tests/replay/person.rs"]
mod person;
#[path = "../tests/replay/console/server.rs"]
mod server;

use browser::Browser;
use desk::Desk;
use lea_core::{StepStatus, Task, msg};
use lea_store::{IfTaken, RunDetails, RunRecord, RunRow, RunStatus, RunStep, RunStop, Vault};
use measure::median;
use server::Server;
use std::time::Instant;

const RUNS: u64 = 10_000;
const TASKS: usize = 20;
const DAYS: u64 = 89;
const ROUNDS: usize = 15;
/// From the start of the navigation, until the page is both loaded and painted.
const OPENED: &str = "Math.max(performance.getEntriesByType('navigation')[0].loadEventEnd || NaN, \
    performance.getEntriesByName('first-contentful-paint')[0]?.startTime)";

fn main() {
    let desk = Desk::new();
    // Only the binary creates a vault away from any keyring.
    desk.output(&["tasks"]);
    fill(&Vault::open(&desk.display.home().join("vault")).unwrap());

    let from_launch = (0..ROUNDS).map(|_| {
        let start = Instant::now();
        assert!(Server::start(&desk).get("/").text().contains("invoice 19"));
        start.elapsed().as_secs_f64() * 1e3
    });
    report("from launch to the whole first page", from_launch);

    let page = Browser::unseen(&desk, "en");
    for (name, address) in [("the first page", "/"), ("the list of runs", "/runs")] {
        let painted = (0..ROUNDS).map(|_| {
            let server = Server::start(&desk);
            page.open(&format!("http://{}{}", server.host, server.signed(address))).shows("invoice");
            lea_testkit::wait_for("the paint", || page.evaluate(OPENED).as_f64())
        });
        report(&format!("{name} painted in Chromium"), painted);
    }
}

fn report(what: &str, times: impl Iterator<Item = f64>) {
    let times: Vec<f64> = times.collect();
    let (usual, worst) = (median(times.iter().copied()), times.iter().copied().fold(0.0, f64::max));
    println!("| Console with {RUNS} runs: {what} | {usual:.0} ms, at worst {worst:.0} | |");
}

fn fill(vault: &Vault) {
    let (task, mut random) =
        (Task::from_toml(include_str!("../../lea-core/tests/task-v1.toml")).unwrap(), fastrand::Rng::with_seed(1));
    for number in 0..TASKS {
        vault
            .add_task(
                &Task { name: format!("invoice {number}"), ..task.clone() },
                IfTaken::Refuse,
                lea_store::Cause::Taught,
            )
            .unwrap();
    }
    let step = |(number, words)| {
        let (within, method, found, healed) = Default::default();
        RunStep {
            number,
            within,
            words,
            mark: StepStatus::Verified,
            milliseconds: 70,
            timeline: Default::default(),
            method,
            found,
            healed,
        }
    };
    let details = RunDetails { steps: (1..).zip(task.in_words()).map(step).collect(), ..RunDetails::default() };
    let cause = msg!("The application refused the amount.", "L'application a refusé le montant.");
    for line in 0..RUNS {
        let stop =
            (random.u8(..25) == 0).then(|| RunStop { step: 10, code: "contradicted".into(), cause: cause.clone() });
        let run = RunRecord {
            started: chrono::Utc::now().timestamp() - ((RUNS - line) * DAYS * 86_400 / RUNS) as i64,
            status: if stop.is_some() { RunStatus::Stopped } else { RunStatus::Done },
            marks: vec![StepStatus::Verified; task.steps.len()],
            stop,
            milliseconds: Some(random.u64(700..2500)),
            corrections: (random.u8(..100) == 0).into(),
            healed: 0,
            row: Some(RunRow { batch: "invoices.xlsx".into(), line }),
        };
        vault.add_run(&format!("invoice {}", random.usize(..TASKS)), &run, &details, &Default::default()).unwrap();
    }
    assert_eq!(vault.runs(None).unwrap().len() as u64, RUNS);
}
