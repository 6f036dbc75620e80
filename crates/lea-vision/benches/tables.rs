//! How often a row among look-alikes is missed, or another taken for it.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "../tests/reading/canvas.rs"]
mod canvas;
#[path = "../tests/locating/look.rs"]
mod look;
#[path = "../tests/locating/tables.rs"]
mod tables;

fn main() {
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1000);
    let tables::Tally { answerable, needless_stops, wrong_rows } = tables::try_tables(0..count);
    needless_stops.iter().for_each(|story| eprintln!("stopped: {story}"));
    wrong_rows.iter().for_each(|story| eprintln!("WRONG: {story}"));
    let (wrong, stops) = (wrong_rows.len(), needless_stops.len());
    let percent = stops as f32 * 100.0 / answerable as f32;
    println!(
        "| {count} tables of look-alike rows | {wrong} wrong rows; {percent:.1} % needless stops ({stops} of {answerable}) | |"
    );
}
