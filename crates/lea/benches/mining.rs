//! How the time that `lea mine` takes grows with its log.

use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

const ROUTINES: usize = 20;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let figures = [100_000, 1_000_000].map(|count| {
        let path = folder.path().join("log.csv");
        std::fs::write(&path, log(count)).unwrap();
        let start = Instant::now();
        let output = Command::new(env!("CARGO_BIN_EXE_lea")).args(["mine", "--json"]).arg(path).output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(answer["routines"].as_array().unwrap().len(), ROUTINES);
        format!("{seconds:.2} s")
    });
    println!("| Mining 100,000 events, then a million | {} | |", figures.join(", "));
}

/// Routines of 6 to 25 steps in random order, with one event in ten noise.
fn log(count: usize) -> String {
    let (mut random, mut log, mut steps) =
        (fastrand::Rng::with_seed(1), "time,app,action,target,value\n".to_owned(), Vec::new());
    for time in 0..count {
        if steps.is_empty() {
            let routine = random.usize(..ROUTINES);
            steps.extend((b'a'..).take(6 + routine).map(|field| format!("App {routine},edit,{}", field as char)));
        }
        let event = if random.u8(..10) == 0 { format!("Mail,click,item {}", random.u16(..)) } else { steps.remove(0) };
        writeln!(log, "{time},{event},{}", random.u32(..)).unwrap();
    }
    log
}
