//! A person shows a control that Léa cannot find.

use crate::desk::{App, Desk};
use crate::memory::taught_form;
use crate::person::{LAST_BUTTON, Person};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};

/// Runs the task attended, clicking what one of `controls` names at each pause. Gives the exit code and the marks.
fn run_with_help(desk: &Desk, app: &App, controls: &[&str]) -> (i32, String) {
    let mut run = desk.lea(&["run", "save", "--json", "--set", "client=Martin"]).spawn().unwrap();
    let (mut controls, mut marks) = (controls.iter(), String::new());
    for line in BufReader::new(run.stdout.take().unwrap()).lines() {
        let event: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if event["event"] == "paused" {
            let person = Person::new(&desk.display);
            let card = person.sees_overlay().unwrap();
            desk.keep("pause.png", |path| desk.display.screenshot(path));
            for control in controls.next().unwrap().split(' ') {
                if control == "Stop" {
                    person.answers(LAST_BUTTON);
                } else {
                    assert!(!card.overlaps(app.place(control)));
                    person.clicks(app, control).pause();
                }
            }
        } else if event["event"] == "step" {
            marks += event["mark"].as_str().unwrap();
        }
    }
    assert_eq!(controls.next(), None);
    (run.wait().unwrap().code().unwrap(), marks)
}

#[test]
fn a_renamed_field_and_button_are_shown_once_and_both_appearances_then_work() {
    let (desk, app) = taught_form();
    desk.hurry_search("save");
    let mut app = desk.reopen(app, "updated", "renamed");
    assert_eq!(run_with_help(&desk, &app, &["client", "save"]), (0, "✓✓".into()));
    app.assert_saved(1, json!({"client": "Martin"}));
    for twist in ["renamed", ""] {
        app = desk.reopen(app, "updated", twist);
        desk.run("save", &["client=Roy"]).assert_done();
        app.assert_saved(1, json!({"client": "Roy"}));
    }
}

#[test]
#[ignore = "long"]
fn a_click_that_does_not_do_the_step_is_not_learnt() {
    let (desk, app) = taught_form();
    desk.hurry_search("save");
    let app = desk.reopen(app, "updated", "renamed");
    assert_eq!(run_with_help(&desk, &app, &["client", "help"]), (3, "✓~".into()));
    assert_eq!(run_with_help(&desk, &app, &["Stop"]).0, 4);
    assert_eq!(desk.run("save", &[]).assert_stopped("not_found").marks(), "✓✗");
    assert_eq!(app.presses(), ["help"]);
}

#[test]
#[ignore = "long"]
fn the_field_of_another_step_is_not_learnt() {
    let desk = Desk::new();
    let app = desk.scene("updated", "");
    desk.teach("save", &["updated"], |person| {
        person.clicks(&app, "city").types("Lyon").clicks(&app, "client").types("Durand").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.hurry_search("save");
    let app = desk.reopen(app, "updated", "renamed");
    assert_eq!(run_with_help(&desk, &app, &["city client", "save"]), (0, "✓✓✓".into()));
    app.assert_saved(1, json!({"client": "Martin"}));
}
