//! A program of its own: `tracing` decides once, for all threads, whether anyone listens to a line.
#![allow(dead_code, reason = "it uses a part of the tests' harness")]

#[path = "app/harness.rs"]
mod harness;

use harness::*;
use lea_app::rows::{BatchOptions, enter};
use lea_sheets::Source;
use std::fs::{self, File};

#[test]
fn the_trace_follows_each_row_and_holds_no_value_or_secret() {
    let user = with_login();
    user.vault.set_secret(Some(TASK), "Password", "hunter2").unwrap();
    let data = Source::Memory { name: "rows.csv".into(), bytes: b"Name\nAubert\nCaron\n"[..].into() };
    let file = File::create(user.path("trace")).unwrap();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_writer(file).finish();
    let _guard = tracing::subscriber::set_default(subscriber);
    enter(user.app(), &options(&[]), &BatchOptions::of(data)).unwrap();
    assert_eq!(user.sim.app().saved()[1], "Name=Caron; Password=hunter2");
    let trace = fs::read_to_string(user.path("trace")).unwrap();
    assert!(trace.lines().any(|line| line.contains("row{line=3}") && line.contains("status=Done")), "{trace}");
    assert!(["Aubert", "Caron", "hunter2"].iter().all(|value| !trace.contains(value)), "{trace}");
}
