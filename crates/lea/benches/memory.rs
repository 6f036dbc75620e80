//! A memory hit in a large vault, and how a search grows with the screen. Both on a real 1920×1080 form.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/replay/desk.rs"]
mod desk;
mod measure;
#[path = "../tests/replay/person.rs"]
mod person;

use desk::{App, Desk, Ran};
use lea_core::{Image, LocationCache, Point, Target, Task};
use lea_store::{IfTaken, Vault};
use lea_vision::{ScreenParser, learn_at, locate, recall, trace};
use measure::{Usage, median};
use std::time::Instant;

const ENTRIES: usize = 100_000;
const CONTROLS: [&str; 5] = ["client", "code", "express", "currency", "save"];

fn main() {
    let desk = Desk::of_size(1920, 1080);
    let app = desk.open("form_gtk", "Orders", &["--width=1900"]);
    let before = screenshot(&desk);
    // The form is then in use, so the hit is checked on other pixels than those remembered.
    person::Person::new(&desk.display)
        .clicks(&app, "client")
        .types("Dupont")
        .clicks(&app, "express")
        .clicks(&app, "code");
    let after = screenshot(&desk);
    hits(&desk, &app, &before, &after);
    growth(&desk, &app, &before, &after);
}

fn screenshot(desk: &Desk) -> Image {
    let path = desk.display.home().join("screen.png");
    person::Person::new(&desk.display).pause();
    desk.display.screenshot(&path);
    lea_vision::decode(&std::fs::read(path).unwrap()).unwrap()
}

fn hits(desk: &Desk, app: &App, before: &Image, after: &Image) {
    let mut eyes = ScreenParser::default();
    let view = eyes.look(before);
    let remember = |control: &str| {
        let (target, mut memory) =
            (learn_at(before, &view, app.place(control).origin() + Point::new(12, 12)), LocationCache::default());
        let found = locate(&mut eyes, before, &target).unwrap();
        (0..2).for_each(|_| memory.succeed(trace(before, &view, &target, &found, &|_| false)));
        (target, memory)
    };
    let known: Vec<(Target, LocationCache)> = CONTROLS.into_iter().map(remember).collect();

    let home = desk.display.home().join("large");
    std::fs::create_dir(&home).unwrap();
    std::fs::write(home.join("settings.toml"), "keyring = false").unwrap();
    let (vault, task) =
        (Vault::open(&home).unwrap(), Task::from_toml(include_str!("../../lea-core/tests/task-v1.toml")).unwrap());
    vault.add_task(&task, IfTaken::Refuse, lea_store::Cause::Taught).unwrap();
    let entries: Vec<_> = (0..ENTRIES).map(|entry| (entry.to_string(), known[entry % known.len()].1.clone())).collect();
    vault.remember(&task.name, &entries).unwrap();
    drop(vault);

    let (vault, mut random) = (Vault::open(&home).unwrap(), fastrand::Rng::with_seed(1));
    let hit = |_| {
        // New eyes each time, so that nothing was read before.
        let (entry, mut eyes, start) = (random.usize(..ENTRIES), ScreenParser::default(), Instant::now());
        let memory = vault.recall(&task.name, &entry.to_string());
        assert!(memory.trusted().any(|trace| recall(&mut eyes, after, &known[entry % known.len()].0, trace).is_some()));
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..1000).map(hit).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "| Memory hit, pixel check included, with 100,000 entries | {:.1} ms; 99 in 100 under {:.1} ms | |",
        times[500], times[990]
    );
}

/// Four times the pixels: as the same screen drawn twice as large, and as four such screens side by side.
fn growth(desk: &Desk, app: &App, before: &Image, after: &Image) {
    let (mut doubled, mut fourfold) = (Image::filled(3840, 2160, [0; 3]), Image::filled(3840, 2160, [0; 3]));
    for y in 0..2160 {
        (0..).zip(doubled.row_mut(y)).for_each(|(x, pixel)| *pixel = after.pixel(x / 2, y / 2));
    }
    [(0, 0), (1920, 0), (0, 1080), (1920, 1080)].into_iter().for_each(|(x, y)| fourfold.paste(after, Point::new(x, y)));
    let at = app.place("code").centre();
    std::fs::write(desk.display.home().join("taught.png"), lea_vision::encode_png(before)).unwrap();
    let cost = |screen: &Image| {
        std::fs::write(desk.display.home().join("screen.png"), lea_vision::encode_png(screen)).unwrap();
        let once = |_| {
            let mut timed = measure::timed_lea(desk);
            timed.args([
                "locate",
                "screen.png",
                "--taught",
                "taught.png",
                "--json",
                "--at",
                &format!("{},{}", at.x, at.y),
            ]);
            Ran::of(timed.spawn().unwrap()).events[0]["ms"].as_f64().unwrap()
        };
        (median((0..15).map(once)), Usage::last(desk).megabytes)
    };
    let (small, larger) = (cost(after), [cost(&doubled), cost(&fourfold)]);
    let [time, memory] = [larger[0].0.max(larger[1].0) / small.0, larger[0].1.max(larger[1].1) / small.1];
    println!(
        "| `lea locate` at 3840×2160, four times the pixels | {time:.1} times the CPU and {memory:.1} times the memory of {:.0} ms and {:.0} MB | |",
        small.0, small.1
    );
}
