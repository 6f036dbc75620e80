//! Targets taught on one drawn screen, and looked for on another.
#![allow(dead_code, reason = "it uses a part of the reading tests' canvas")]

#[path = "../reading/canvas.rs"]
mod canvas;
mod changes;
mod hints;
mod identity;
mod look;
mod tables;

use lea_core::{Image, Point, Rect, Target};
use lea_vision::{Miss, ScreenParser, learn_at, locate};

fn teach(image: &Image, control: Rect) -> Target {
    learn_at(image, &ScreenParser::default().look(image), control.centre())
}

/// Where Léa would click.
fn find(image: &Image, target: &Target) -> Result<Point, Miss> {
    locate(&mut ScreenParser::default(), image, target).map(|found| found.at)
}

#[track_caller]
fn check_finds(image: &Image, target: &Target, control: Rect) {
    let outcome = find(image, target);
    assert!(outcome.is_ok_and(|at| control.contains(at)), "{outcome:?} is not in {control:?}");
}
