//! Agents, over MCP and on the command line.

pub mod client;
mod consent;
mod interruptions;
mod judging;
mod looking;
mod targets;
mod toolkits;
mod tools;

use crate::desk::{App, Desk};
use lea_testkit::{wait_for, wait_until};
use serde_json::Value;
use std::fs;

fn desk(has_tree: bool) -> Desk {
    let mut desk = Desk::new();
    if has_tree {
        desk.display.offer_trees();
    }
    desk
}

/// Its window is wholly covered by another, which has the keyboard.
fn clinic(toolkit: &str, has_tree: bool) -> (Desk, App) {
    let desk = desk(has_tree);
    let app = match toolkit {
        "web" => desk.open("form_web", "Clinic", &["--scene", "clinic"]),
        _ => desk.open(&format!("clinic_{toolkit}"), "Clinic", &[]),
    };
    desk.display.xdotool(&["windowmove", &app.window, "60", "60", "mousemove", "1270", "890"]);
    state(&app);
    desk.cover();
    (desk, app)
}

fn state(app: &App) -> Value {
    wait_for("the application's state", || serde_json::from_slice(&fs::read(app.folder.join("state.json")).ok()?).ok())
}

#[track_caller]
fn wait_for_state(app: &App, key: &str, value: impl Into<Value>) {
    let value = value.into();
    wait_until(&format!("{key} to be {value}"), || state(app)[key] == value);
}

/// Runs one of the scripts beside this file, and gives what it printed.
pub fn official_client(desk: &Desk, script: &str, app: &App) -> Value {
    let root = env!("CARGO_MANIFEST_DIR");
    let mut python = desk.display.command(format!("{root}/../../target/mcp-client/bin/python"));
    python.arg("-B").arg(format!("{root}/tests/replay/agents/{script}"));
    // Under Wine a window's number is not the X server's.
    python.arg(desk.display.xdotool(&["getwindowname", &app.window])).arg(&app.folder).args(&desk.program);
    let output = python.env("LEA_HOME", desk.display.home().join("vault")).output();
    let output = output.expect("scripts/test installs the MCP client");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    println!("{}", String::from_utf8_lossy(&output.stdout));
    serde_json::from_slice(&output.stdout).unwrap()
}
