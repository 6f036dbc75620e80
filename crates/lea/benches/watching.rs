//! A clerk's hour under `lea watch`, with the usual thresholds, played without its breaks.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/replay/desk.rs"]
mod desk;
mod measure;
#[path = "../tests/replay/person.rs"]
mod person;
#[path = "../tests/replay/watch.rs"]
mod watch;

use desk::Desk;
use lea_desktop::Event;
use measure::median;
use serde_json::{Value, json};
use std::thread::sleep;
use std::time::{Duration, Instant};
use watch::{Clerk, Watch};

const TASK: &str = "Front desk - Admit";
const LEARNING: usize = 20;
const AUTOPILOT: usize = 40;
/// One every thirty seconds.
const HOUR: usize = 120;
const STILL: Duration = Duration::from_secs(30);

fn main() {
    let desk = Desk::new();
    let app = desk.open("front_desk", "Front desk", &[]);
    let (clerk, mut watch) = (Clerk { desk: &desk, app: &app }, Watch::start(&desk, &["Front desk"]));
    let (process, mut megabytes) = (watch.process.id(), Vec::new());
    let name = |turn: usize| format!("{} {turn}", ["Durand", "Martin", "Nguyen", "Perrin", "Garcia"][turn % 5]);
    let ears = lea_desktop::open_display(desk.display.name()).unwrap();
    let (listening, person) = (ears.listen().unwrap(), person::Person::new(&desk.display));
    let (mut after_click, mut after_key, mut offers) = (Vec::new(), Vec::new(), (0, 0));

    // The clerk does it all by hand, and each offer is compared with what they do next.
    let mut by_hand = |watch: &mut Watch, turn: usize| {
        let (ticket, earlier) = (clerk.ticket(), watch.all("suggestion").len());
        clerk.clicks("patient");
        let (badge, start) = (person.sees_overlay(), Instant::now());
        desk.display.xdotool(&["type", "--delay", "0", &name(turn)[..1]]);
        if turn >= 6 {
            lea_testkit::wait_until("the card", || person.sees_overlay() != badge);
            after_key.push(start.elapsed().as_secs_f64() * 1e3);
        }
        desk.display.xdotool(&["type", "--delay", "90", &name(turn)[1..]]);
        sleep(Duration::from_millis(600));
        clerk.fills("file", &ticket).clicks("insured");
        let click =
            listening.events.try_iter().filter(|own| matches!(own.event, Event::Released { .. })).last().unwrap().time;
        if turn >= 6 {
            watch.offer("Admit");
            let shown = watch.events.lock().unwrap()[watch.read - 1].0;
            after_click.push(shown.saturating_duration_since(click).as_secs_f64() * 1e3);
        }
        clerk.saves(|| _ = clerk.clicks("admit"));
        let is_right =
            |own: &&Value| [json!(ticket), json!("yes"), Value::Null].contains(&own["value"]) && own["asks"] == false;
        let made = watch.all("suggestion").split_off(earlier);
        offers = (offers.0 + made.iter().filter(is_right).count(), offers.1 + made.len());
        if turn % 4 == 1 {
            clerk.clicks("help");
        }
        if turn % 3 == 2 {
            clerk.saves(|| {
                _ = clerk.fills("item", &format!("Gauze {turn}")).fills("quantity", &format!("{turn}0")).clicks("order")
            });
        }
    };
    (0..LEARNING).for_each(|turn| by_hand(&mut watch, turn));
    sleep(Duration::from_secs(2));
    let trust = desk.call(&["mode", TASK]).events.remove(0);
    println!(
        "| Concordance after {} observations | {:.0} % | |",
        trust["observations"],
        trust["concordance"].as_f64().unwrap() * 100.0
    );
    megabytes.push(resident(process));

    desk.output(&["mode", TASK, "autopilot"]);
    watch.next("mode", |own| own["mode"] == "autopilot");
    let is_wrong = |turn: &usize| {
        let saved = clerk.saves(|| _ = clerk.fills("patient", &name(*turn)));
        sleep(Duration::from_millis(300));
        saved["patient"] != name(*turn) || saved["file"] != saved["ticket"] || saved["insured"] != true
    };
    let wrong = (LEARNING..LEARNING + AUTOPILOT).filter(is_wrong).count() + watch.all("stopped").len();
    println!("| Runs in Autopilot that needed a correction | {wrong} of {AUTOPILOT} | |");
    megabytes.push(resident(process));

    desk.output(&["mode", TASK, "assist"]);
    watch.read = watch.events.lock().unwrap().len();
    for turn in LEARNING + AUTOPILOT..HOUR {
        by_hand(&mut watch, turn);
        megabytes.extend((turn % 30 == 29).then(|| resident(process)));
    }
    println!("| Offers that were what the clerk did next | {} of {} | |", offers.0, offers.1);
    for (action, delays) in [("a click", after_click), ("a first letter", after_key)] {
        let (count, worst) = (delays.len(), delays.iter().copied().fold(0.0, f64::max));
        println!(
            "| From {action} to the suggestion | {:.0} ms, and {worst:.0} at worst of {count} | |",
            median(delays.into_iter())
        );
    }
    println!("| Megabytes after 20, 60, 90 and 120 routines | {megabytes:.0?} | |");
    for (scene, work) in [("a blinking caret", None), ("an offer showing", Some("Roux"))] {
        clerk.fills("patient", work.unwrap_or_default());
        sleep(Duration::from_secs(3));
        let before = cpu_seconds(process);
        sleep(STILL);
        println!(
            "| Share of a core with {scene} | {:.2} % | |",
            (cpu_seconds(process) - before) / STILL.as_secs_f64() * 100.0
        );
    }
    watch.end(&desk);
}

fn resident(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

fn cpu_seconds(process: u32) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let figures = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
    figures.map(|own| own.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9).sum()
}
