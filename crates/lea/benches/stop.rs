//! How long after the stop key the last input leaves, by the X server's clock.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/replay/desk.rs"]
mod desk;
#[path = "../tests/replay/person.rs"]
mod person;

use desk::{Desk, Ran};
use lea_core::Key;
use lea_desktop::{Event, UserEvent};
use std::time::{Duration, Instant};

const ROUNDS: usize = 20;

fn main() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(1));
    let app = desk.scene("wayward", "");
    desk.teach("save", &["wayward"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "save");
        app.wait_for_save(1);
    });
    let ears = lea_desktop::open_display(desk.display.name()).unwrap();
    // With no delay, the chord's first keys give her no warning.
    for way in ["ctrl+alt+shift+Escape", "ctrl+Pause", "lea stop"] {
        let delay = |_| {
            let (listening, before) = (ears.listen().unwrap(), app.presses().len());
            let run = desk.run_command("save", &[&format!("client={}", "abdefghkmn".repeat(300))]).spawn().unwrap();
            app.wait_for_presses(before + 10);
            std::thread::sleep(Duration::from_millis(random.u64(..200)));
            let asked = Instant::now();
            if way == "lea stop" {
                desk.output(&["stop"])
            } else {
                desk.display.xdotool(&["key", "--delay", "0", way])
            };
            assert_eq!(Ran::of(run).code, 4);
            desk.output(&["resume"]);
            let heard: Vec<UserEvent> = listening.events.try_iter().collect();
            let is_stop_key = |heard: &&UserEvent| matches!(heard.event, Event::Key(chord) if matches!(chord.key, Key::Escape | Key::Pause));
            let stop = heard.iter().find(is_stop_key).map_or(asked, |heard| heard.time);
            let last = heard.iter().rfind(|heard| !is_stop_key(heard) && heard.event != Event::Started).unwrap();
            last.time.saturating_duration_since(stop).as_secs_f64() * 1e3
        };
        let worst = (0..ROUNDS).map(delay).fold(0.0, f64::max);
        println!("| Last input after `{way}` | at most {worst:.0} ms, in {ROUNDS} tries | |");
    }
}
