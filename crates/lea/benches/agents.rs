//! Times an agent's calls as an MCP client sees them, on a GTK form of 30 controls.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/replay/agents/client.rs"]
mod client;
#[path = "../tests/replay/desk.rs"]
mod desk;
#[path = "../tests/replay/person.rs"]
mod person;

use client::Client;
use desk::Desk;
use serde_json::json;
use std::thread::sleep;
use std::time::{Duration, Instant};

const ROUNDS: usize = 30;
const BUTTONS: [&str; 3] = ["Save", "Print", "Copy"];

/// The median and the worst, in milliseconds. `prepare` is not timed.
fn time<T>(mut prepare: impl FnMut(usize) -> T, mut work: impl FnMut(&mut T)) -> String {
    let measure = |round: usize| {
        let mut prepared = prepare(round);
        sleep(Duration::from_millis(400));
        let start = Instant::now();
        work(&mut prepared);
        start.elapsed().as_millis()
    };
    let mut times: Vec<u128> = (0..ROUNDS).map(measure).collect();
    times.sort_unstable();
    format!("{} ms, at worst {}", times[ROUNDS / 2], times[ROUNDS - 1])
}

fn main() {
    for (source, has_tree) in [("with its tree", true), ("from pixels", false)] {
        let mut desk = Desk::new();
        if has_tree {
            desk.display.offer_trees();
        }
        let app = desk.open("thirty_gtk", "Patient", &[]);
        let started = |_| {
            let mut client = Client::of(&desk, "Patient");
            client.call_plain("list_windows", json!({}));
            client
        };
        let first = time(started, |client| drop(client.look()));
        desk.cover();
        let covered = time(started, |client| drop(client.look()));
        let mut client = started(0);
        let length = client.look().chars().count();
        let again = time(|_| (), |()| drop(client.look()));
        let click = |round: &mut usize| {
            drop(client.act(json!([{"action": "click", "target": BUTTONS[*round % 3]}])).is("✓", ""))
        };
        let click = time(|round| round, click);
        assert!(app.presses().iter().eq(BUTTONS.iter().cycle().take(ROUNDS)));
        println!("| First look, {source} | {first}; {length} characters | |");
        println!("| The same, covered | {covered} | |");
        println!("| Look with nothing changed, {source} | {again} | |");
        println!("| Verified background click, {source} | {click} | |");
    }

    let mut desk = Desk::new();
    desk.display.offer_trees();
    let mut calc = desk.display.command("soffice");
    calc.args(["--nologo", "--norestore", "--calc"]).env("SAL_USE_VCLPLUGIN", "gtk3");
    desk.display.spawn(calc);
    let window = desk.display.wait_for_window("Calc").to_string();
    sleep(Duration::from_secs(3));
    let look = time(|_| Client::of(&desk, &window), |client| assert!(client.look().contains("Insert")));
    println!("| First look at LibreOffice Calc | {look} | |");
}
