//! The queue: rows a minute on real desktops, its own rate, and 1,000 rows through mishaps. An argument picks a part.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/replay/crew.rs"]
mod crew;
#[path = "../tests/replay/desk.rs"]
mod desk;
#[path = "../tests/replay/nats.rs"]
mod nats;
#[path = "../tests/replay/person.rs"]
mod person;
#[path = "../tests/replay/register.rs"]
mod register;

use crew::Mishap::{Freeze, Kill, LoseNode, Restart};
use lea_core::{Checkpoint, Row, RowStatus};
use lea_fleet::{Batch, Bundle, ClaimOutcome, NewRow, Queue, Server};
use nats::Nats;
use std::collections::HashSet;
use std::sync::Barrier;
use std::time::Instant;

const ROWS_A_DESKTOP: usize = 40;
const WORKERS: usize = 200;
const ROWS: usize = 100_000;

fn main() {
    let parts: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|own| own == part);
    if is_wanted("desktops") {
        let [alone, one, two] = [0, 1, 2].map(rows_a_minute);
        println!("| Rows a minute on 1 and 2 desktops | {one:.0}, {two:.0} | `lea run`, with no queue: {alone:.0} |");
    }
    if is_wanted("queue") {
        own_rate();
    }
    if is_wanted("mishaps") {
        let (uncertain, saved) =
            crew::enter_through(&[Kill, Freeze, Kill, Restart, Freeze, Kill, Freeze, LoseNode].repeat(4), 1000);
        let done = 1000 - uncertain;
        println!(
            "| 1,000 rows, 32 mishaps | {done} done, {uncertain} uncertain ({saved} of them saved), 0 doubled or wrong | |"
        );
    }
}

/// From the start of the commands to their end. With no worker, the same file is a local batch.
fn rows_a_minute(workers: usize) -> f64 {
    let (nats, (teacher, _)) = (Nats::of(1), register::taught(""));
    let desks: Vec<_> = (0..workers.max(1)).map(|_| crew::newcomer("")).collect();
    let records = crew::push(&teacher, &nats, ROWS_A_DESKTOP * desks.len());
    let start = Instant::now();
    if workers == 0 {
        register::enter(&teacher, "many.csv", &["--file-is", "new"]).assert_done();
    } else {
        std::thread::scope(|scope| {
            for (desk, _) in &desks {
                let worker = crew::lea(desk, &nats, &["worker", "--window=Register", "--drain"]).spawn().unwrap();
                scope.spawn(|| _ = desk::Ran::of(worker).assert_done());
            }
        });
        let saved: Vec<_> = desks.iter().flat_map(|(_, app)| app.saved()).collect();
        assert!(saved.len() == records.len() && records.iter().all(|record| saved.contains(record)));
    }
    records.len() as f64 * 60.0 / start.elapsed().as_secs_f64()
}

/// Each simulated worker has its own connection, and claims, commits and ends a row as a real one does.
fn own_rate() {
    let nats = Nats::of(1);
    let server =
        Server { url: nats.url(), passphrase: nats::PASSPHRASE.into(), name: "lea".into(), ..Server::default() };
    let queue = Queue::open(&server).unwrap();
    let new_row = |line: usize| {
        let cells = vec![("Client".to_owned(), format!("Lefèvre {line}")), ("Amount".to_owned(), format!("{line},50"))];
        Ok(NewRow {
            identity: vec![line.to_string()],
            row: Row { line: Some(line as u64), values: cells.clone(), ..Row::default() },
            cells,
        })
    };
    let (batch, start) =
        (Batch { task: "order".into(), name: "many".into(), lease_seconds: 15, ..Batch::default() }, Instant::now());
    queue.push(batch, &Bundle::default(), (0..ROWS).map(new_row), &mut |_| Ok(())).unwrap();
    println!("| Pushing {ROWS} rows | {:.1} s | |", start.elapsed().as_secs_f64());

    let (batch, ready) = (&queue.batches().unwrap().remove(0), &Barrier::new(WORKERS + 1));
    let (lines, seconds) = std::thread::scope(|scope| {
        let work = |own: Queue| {
            let (mut post, mut lines) = (own.register_worker("simulated"), Vec::new());
            ready.wait();
            while let Some(mut claim) = post.claim(batch).unwrap() {
                claim.commit(&Checkpoint::default()).unwrap();
                lines.push(claim.entry.row.line);
                claim.end(&Row { status: RowStatus::Done, ..claim.entry.row.clone() }, ClaimOutcome::Finished).unwrap();
            }
            lines
        };
        let queues: Vec<Queue> = (0..WORKERS).map(|_| Queue::open(&server).unwrap()).collect();
        let threads: Vec<_> = queues.into_iter().map(|own| scope.spawn(move || work(own))).collect();
        ready.wait();
        let start = Instant::now();
        let lines: Vec<_> = threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect();
        (lines, start.elapsed().as_secs_f64())
    });
    assert_eq!((lines.len(), lines.iter().collect::<HashSet<_>>().len()), (ROWS, ROWS));
    println!("| {WORKERS} simulated workers, {ROWS} rows | {:.0} rows a second | |", ROWS as f64 / seconds);
    let start = Instant::now();
    assert_eq!(queue.fleet(std::slice::from_ref(batch)).unwrap().batches[0].counts[&RowStatus::Done], ROWS as u64);
    println!("| The status of {ROWS} rows | {:.1} s | |", start.elapsed().as_secs_f64());
}
