//! The time and memory of a replay on real forms, before and after its targets are remembered.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/replay/desk.rs"]
mod desk;
mod measure;
#[path = "../tests/replay/person.rs"]
mod person;

use desk::{Desk, Ran};
use measure::{Usage, median};
use serde_json::json;
use std::process::{Command, Stdio};
use std::time::Instant;

/// The first two earn the memory its trust.
const RUNS: usize = 12;
const STEPS: [&str; 6] = ["Field", "Second field", "Checkbox", "List", "Row", "Save"];

struct Replay {
    usage: Usage,
    /// Each step's milliseconds in all, and without its waits for the application.
    steps: Vec<(f64, f64)>,
}

fn main() {
    let forms = ["form_gtk", "form_qt", "form_tk", "form_web"].map(|form| (form, replay(form, Desk::new(), RUNS)));
    let remembered = || forms.iter().flat_map(|(_, runs)| &runs[2..]).flat_map(|run| &run.steps);
    let (whole, own) = (median(remembered().map(|step| step.0)), median(remembered().map(|step| step.1)));
    let slow = remembered().filter(|step| step.1 >= 100.0).count();
    let count = remembered().count();
    let mut own_times: Vec<f64> = remembered().map(|step| step.1).collect();
    own_times.sort_by(f64::total_cmp);
    println!("| Remembered step, at the 95th percentile | {:.0} ms of her own | |", own_times[count * 95 / 100]);
    println!(
        "| Remembered step | {own:.0} ms of her own, {whole:.0} ms with the application's; {slow} of {count} steps take 100 ms or more | |"
    );

    let gain = |runs: &[Replay]| runs[0].usage.seconds / median(runs[2..].iter().map(|run| run.usage.seconds));
    let gains = forms.each_ref().map(|(_, runs)| format!("{:.1}", gain(runs)));
    println!("| A first run over a remembered one, in GTK, Qt, Tk and Chromium | {} | |", gains.join(", "));
    let large = ["form_gtk", "form_web"].into_iter().flat_map(|form| replay(form, Desk::of_size(3840, 2160), 3));
    println!(
        "| Peak memory in a 3840×2160 window | {:.0} MB | |",
        large.map(|run| run.usage.megabytes).fold(0.0, f64::max)
    );

    eprintln!("\n| Form | First run | Remembered run | Its CPU | Peak memory | {} |", STEPS.join(" | "));
    for (form, runs) in &forms {
        let later = |figure: &dyn Fn(&Replay) -> f64| median(runs[2..].iter().map(figure));
        let steps = (0..STEPS.len()).map(|step| format!("{:.0}", later(&|run| run.steps[step].1))).collect::<Vec<_>>();
        let peak = runs.iter().map(|run| run.usage.megabytes).fold(0.0, f64::max);
        let (first, wall, cpu) =
            (runs[0].usage.seconds, later(&|run| run.usage.seconds), later(&|run| run.usage.cpu_seconds));
        eprintln!("| {form} | {first:.2} s | {wall:.2} s | {cpu:.2} s | {peak:.0} MB | {} |", steps.join(" | "));
    }
    let help = |_| {
        let start = Instant::now();
        assert!(
            Command::new(env!("CARGO_BIN_EXE_lea")).arg("--help").stdout(Stdio::null()).status().unwrap().success()
        );
        start.elapsed().as_secs_f64() * 1e3
    };
    eprintln!("\nlea --help: {:.1} ms (median of 200)", median((0..200).map(help)));
}

/// Six steps, replayed with new values each time, in a window that fills the screen.
fn replay(form: &str, desk: Desk, runs: usize) -> Vec<Replay> {
    let app = desk.open(form, "Orders", &[]);
    desk.teach("order", &["Orders"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "duration").types("45").clicks(&app, "express");
        person.clicks(&app, "currency").clicks(&app, "Dollar").clicks(&app, "FAC-1038").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.display.run("wmctrl", &["-i", "-r", &app.window, "-b", "add,maximized_vert,maximized_horz"]);
    person::Person::new(&desk.display).pause();
    let run = |run: usize| {
        let (client, odd) = (format!("Lefevre {run}"), run % 2);
        let (currency, row) = (["Euro", "Dollar"][odd], ["FAC-2041", "FAC-1038"][odd]);
        let values = [
            format!("client={client}"),
            format!("duree={run}0"),
            format!("express={odd}"),
            format!("currency={currency}"),
            format!("invoice={row}"),
        ];
        let mut timed = measure::timed_lea(&desk);
        timed.args(["run", "order", "--json", "--unattended"]).args(values.iter().flat_map(|value| ["--set", value]));
        let ran = Ran::of(timed.spawn().unwrap());
        ran.assert_done();
        app.assert_saved(run + 2, json!({"client": client, "express": odd == 1, "currency": currency, "row": row}));
        let numbers = |field| ran.of_steps(field).into_iter().map(|number| number.as_f64().unwrap());
        let steps = numbers("ms").zip(numbers("waited_ms")).map(|(whole, waited)| (whole, whole - waited)).collect();
        Replay { usage: Usage::last(&desk), steps }
    };
    (0..runs).map(run).collect()
}
