//! Batches: rows a minute, 500 rows through 20 kills, and the memory that a long file takes.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/replay/desk.rs"]
mod desk;
mod measure;
#[path = "../tests/replay/person.rs"]
mod person;
#[path = "../tests/replay/register.rs"]
mod register;

use desk::{Desk, Ran};
use measure::Usage;

const TIMED_ROWS: usize = 40;

fn main() {
    for form in ["form_gtk", "form_qt", "form_tk", "form_web"] {
        let (rate, megabytes) = rows_a_minute(form);
        println!("| Rows a minute, {form} | {rate:.0}, in {megabytes:.0} MB | |");
    }
    let (desk, app) = register::taught("");
    for count in [100_000, 1_000_000] {
        let rows: String = (0..count).map(|row| format!("Hélène {row};{row},50; a note\r\n")).collect();
        register::write(&desk, "long.csv", format!("client;amount;note\r\n{rows}"));
        let Usage { megabytes, seconds, .. } = timed(&desk, &["long.csv", "--dry-run"]);
        println!("| Checking {count} CSV rows | {seconds:.1} s, {megabytes:.1} MB | |");
    }
    let (uncertain, saved) = register::enter_through_kills(&desk, &app, 500, 20);
    let done = 500 - uncertain;
    println!(
        "| 500 rows, 20 kills | {done} done, {uncertain} uncertain ({saved} of them saved), 0 doubled or wrong | |"
    );
}

fn timed(desk: &Desk, options: &[&str]) -> Usage {
    let mut lea = measure::timed_lea(desk);
    Ran::of(lea.args(["run", "order", "--json", "--unattended", "--data"]).args(options).spawn().unwrap())
        .assert_done();
    Usage::last(desk)
}

/// Three fields, a tick and Save, from the start of the command to its end.
fn rows_a_minute(form: &str) -> (f64, f64) {
    let desk = Desk::new();
    let app = desk.open(form, "Orders", &[]);
    desk.teach("order", &["Orders"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "duration").types("45");
        person.clicks(&app, "code").types("AB-12").clicks(&app, "express").clicks(&app, "save");
        app.wait_for_save(1);
    });
    let rows: String = (0..TIMED_ROWS).map(|row| format!("Lefèvre {row};{row}5;XZ-{row};{}\n", row % 2)).collect();
    register::write(&desk, "rows.csv", format!("client;durée;code;express\n{rows}"));
    let usage = timed(&desk, &["rows.csv"]);
    let clients: Vec<_> = register::entered(&app).iter().map(|row| row["client"].clone()).collect();
    assert_eq!(clients, (0..TIMED_ROWS).map(|row| format!("Lefèvre {row}")).collect::<Vec<_>>());
    (TIMED_ROWS as f64 * 60.0 / usage.seconds, usage.megabytes)
}
