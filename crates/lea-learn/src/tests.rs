//! A person plays known routines, with all that gets in the way, and exactly those must be found.

use crate::{EventLog, mine};
use fastrand::Rng;
use std::ops::Range;

#[derive(Clone, Copy)]
struct Habits {
    routines: usize,
    /// Percentages.
    noise: u32,
    interruptions: u32,
    shuffles: bool,
    has_options: bool,
    has_loops: bool,
    /// The routines begin with the same steps, and end with the same button.
    shares: bool,
    /// The log begins in the middle of one occurrence, and ends in the middle of another.
    is_truncated: bool,
}

/// Each event's target, and the span of each occurrence.
fn play(habits: Habits, random: &mut Rng) -> (Vec<String>, Vec<Range<usize>>) {
    let sizes: Vec<usize> = (0..habits.routines).map(|_| random.usize(5..14)).collect();
    let (mut events, mut truth) = (Vec::new(), Vec::new());
    for turn in 0..habits.routines * random.usize(20..50) {
        let routine = random.usize(..habits.routines);
        let name = |step: &str| format!("{step} {}", (b'A' + routine as u8) as char);
        let mut steps: Vec<String> =
            (b'a'..).take(sizes[routine]).map(|field| name(&(field as char).to_string())).collect();
        if habits.shuffles {
            random.shuffle(&mut steps);
        }
        steps.insert(2, format!("cell {} {turn}", name("")));
        if habits.has_options && random.bool() {
            steps.splice(4..4, ["tick", "reason", "date"].map(name));
        }
        if habits.has_loops {
            steps.extend((0..random.usize(1..5)).flat_map(|_| ["item", "count", "add"].map(name)));
        }
        steps.insert(0, name("new"));
        if habits.shares {
            steps.splice(0..0, ["menu", "search", "open"].map(String::from));
        }
        steps.push(if habits.shares { "Save".into() } else { name("Save") });
        let mut start = None;
        for step in steps {
            while random.u32(..100) < habits.noise {
                events.push(format!("{} {}", ["mail", "news", "file"][random.usize(..3)], random.u32(..500)));
            }
            if random.u32(..100) < habits.interruptions {
                events.extend((0..random.usize(1..6)).map(|_| format!("chat {}", random.alphabetic())));
            }
            start.get_or_insert(events.len());
            events.push(step);
        }
        truth.push(start.unwrap()..events.len());
    }
    if habits.is_truncated {
        let [first, last] = [truth.remove(0), truth.pop().unwrap()];
        let (from, to) = (first.start + first.len() / 2, last.start + 2);
        events = events[from..to].to_vec();
        truth.iter_mut().for_each(|span| *span = span.start - from..span.end - from);
    }
    (events, truth)
}

fn log_of(events: impl IntoIterator<Item = String>) -> EventLog {
    let mut log = EventLog::default();
    events.into_iter().for_each(|target| log.push("app".into(), "click".into(), target));
    log
}

/// How many routines are found, and the F1 of their occurrences.
fn score(events: Vec<String>, truth: &[Range<usize>]) -> (usize, f32) {
    let routines = mine(&log_of(events));
    let found: Vec<_> = routines.iter().flat_map(|routine| &routine.occurrences).collect();
    let fits = |a: &Range<usize>, b: &Range<usize>| {
        a.end.min(b.end).saturating_sub(a.start.max(b.start)) * 10 >= (a.end.max(b.end) - a.start.min(b.start)) * 8
    };
    let hits = truth.iter().filter(|span| found.iter().any(|own| fits(span, own))).count();
    (routines.len(), 2.0 * hits as f32 / (truth.len() + found.len()) as f32)
}

#[track_caller]
fn check(habits: Habits) {
    for seed in 0..25 {
        let (events, truth) = play(habits, &mut Rng::with_seed(seed));
        let (routines, score) = score(events, &truth);
        assert!(routines == habits.routines && score >= 0.9, "seed {seed}: {routines} routines, F1 {score}");
    }
}

/// One way through the routine that `shape` seeds: runs of steps, and choices between two branches.
fn walk(shape: u64, depth: usize, random: &mut Rng, events: &mut Vec<String>) {
    let mut form = Rng::with_seed(shape);
    for part in 0..form.usize(2..4) {
        let branches = [form.u64(..), form.u64(..)];
        if depth < 2 && part > 0 && form.bool() {
            walk(branches[random.usize(..2)], depth + 1, random, events);
        } else {
            events.extend((0..form.usize(1..5)).map(|_| (0..8).map(|_| form.lowercase()).collect::<String>()));
        }
    }
}

#[test]
fn a_routine_may_branch_anywhere() {
    let is_mined = |&seed: &u64| {
        let (mut random, mut events, mut truth) = (Rng::with_seed(seed), Vec::new(), Vec::new());
        for _ in 0..150 {
            let start = events.len();
            walk(seed * 2 + random.u64(..=seed % 2), 0, &mut random, &mut events);
            truth.push(start..events.len());
        }
        score(events, &truth).1 >= 0.9
    };
    // Those whose branches have only one step in common are found in pieces.
    assert!((0..200).filter(is_mined).count() >= 185);
}

const ONE: Habits = Habits {
    routines: 1,
    noise: 0,
    interruptions: 0,
    shuffles: false,
    has_options: false,
    has_loops: false,
    shares: false,
    is_truncated: false,
};

#[test]
fn one_routine_is_neither_cut_up_nor_rotated() {
    check(ONE);
    check(Habits { is_truncated: true, noise: 10, ..ONE });
}

#[test]
fn fields_may_come_in_any_order() {
    check(Habits { shuffles: true, noise: 10, ..ONE });
    check(Habits { shuffles: true, noise: 10, routines: 3, ..ONE });
}

#[test]
fn options_and_loops_are_no_routines_of_their_own() {
    check(Habits { has_options: true, ..ONE });
    check(Habits { has_loops: true, noise: 5, ..ONE });
    check(Habits { has_options: true, has_loops: true, routines: 2, ..ONE });
}

#[test]
fn mixed_routines_are_told_apart_through_noise_and_interruptions() {
    check(Habits { routines: 2, noise: 25, ..ONE });
    check(Habits { routines: 5, noise: 10, interruptions: 3, is_truncated: true, ..ONE });
}

#[test]
fn routines_may_share_their_first_and_last_steps() {
    check(Habits { routines: 3, shares: true, noise: 10, ..ONE });
}

#[test]
fn a_routine_that_comes_at_fixed_turns_is_found_without_the_noise_that_keeps_its_beat() {
    let (usual, rare) = (["patient", "file", "insured", "Admit"], ["item", "count", "Submit"]);
    for (turns, beat, noise, lull) in [12, 20, 24, 45].into_iter().flat_map(|turns| {
        [(3, 4, 0), (3, 4, 40), (4, 5, 0), (2, 7, 9)].map(|(beat, noise, lull)| (turns, beat, noise, lull))
    }) {
        let mut events = Vec::new();
        for turn in (0..turns).map(Some).chain(vec![None; lull]).chain((0..4).map(Some)) {
            events.extend(usual);
            events.extend(turn.filter(|turn| turn % noise == 1).map(|_| "help"));
            events.extend(turn.filter(|turn| turn % beat == beat - 1).into_iter().flat_map(|_| rare));
        }
        let steps = |routine: crate::mining::Routine| routine.steps.iter().map(|at| events[*at]).collect::<Vec<_>>();
        let found: Vec<_> = mine(&log_of(events.iter().map(|own| own.to_string()))).into_iter().map(steps).collect();
        assert_eq!(found, [&usual[..], &rare], "{turns} turns, every {beat}, noise every {noise}");
    }
}

#[test]
fn chance_makes_no_routine() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let kinds = random.u8(8..200);
        let events = (0..random.usize(..2000))
            .map(|_| char::from_u32(0x4e00 + u32::from(random.u8(..kinds))).unwrap().to_string());
        assert_eq!(mine(&log_of(events)), [], "seed {seed}, {kinds} kinds");
    }
}
