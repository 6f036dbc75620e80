//! A few cases of the drift sweep, which `scripts/bench` runs whole; a small window; and a remote desktop.

use crate::desk::Desk;
use crate::drift::{ALONE, COMBINED, Ending, Sweep};
use crate::viewer;
use serde_json::json;
use std::io::{BufRead, BufReader};

#[track_caller]
fn check_survives(form: &'static str, drifts: &[&str]) {
    let sweep = Sweep::teach(form);
    for drift in drifts {
        assert!(ALONE.contains(drift) || COMBINED.contains(drift));
        assert_eq!(sweep.replay(drift), Ending::Complete, "{drift}");
    }
}

#[test]
fn gtk() {
    check_survives("form_gtk", &["--scale=1.5,--dark,--added", "toolkit"]);
}

#[test]
#[ignore = "long"]
fn chromium() {
    check_survives("form_web", &["--scale=0.75", "toolkit,--dark,--scale=1.25"]);
}

#[test]
fn a_target_that_a_smaller_window_hides_is_scrolled_to() {
    let desk = Desk::new();
    let app = desk.open("form_web", "Orders", &[]);
    desk.teach("order", &["Orders"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.display.xdotool(&["windowsize", "--sync", &app.window, "760", "420"]);
    for (count, client) in [(2, "Martin"), (3, "Roy")] {
        desk.run("order", &[&format!("client={client}")]).assert_done();
        app.assert_saved(count, json!({"client": client, "currency": "Euro"}));
    }
}

#[test]
fn a_task_is_taught_and_replayed_through_a_lossy_vnc_viewer() {
    let (far, near) = (Desk::of_size(1000, 780), Desk::new());
    let app = far.open("form_gtk", "Orders", &[]);
    // The sweep measures coarser pictures, whose noise differs from run to run and sometimes stops her.
    let viewer = viewer::view(&far, &near, "Remote", "1", 6);
    near.teach("order", &["Remote"], |person| {
        let at = |control| app.place(control).centre() + viewer.origin;
        person.clicks_at(at("client")).types("Dupont").clicks_at(at("express"));
        person.clicks_at(at("FAC-1038")).clicks_at(at("save"));
        app.wait_for_save(1);
        person.pause();
    });
    far.close(&app);
    let app = far.open("form_gtk", "Orders", &["--reversed"]);
    near.run("order", &["client=Hélène Roy", "invoice=FAC-1033"]).assert_done();
    app.assert_saved(1, json!({"client": "Hélène Roy", "express": true, "row": "FAC-1033"}));

    let screen = near.display.home().join("screen.png");
    near.display.screenshot(&screen);
    let seen = lea_vision::decode(&std::fs::read(screen).unwrap()).unwrap();
    assert!(lea_vision::ScreenParser::default().look(&seen).is_lossy, "the viewer should have been sent JPEG");

    // The connection drops in the middle of a record.
    let mut run = near.lea(&["run", "order", "--unattended", "--json", "--set", "client=Noël Benoît"]);
    let mut run = run.args(["--set", "invoice=FAC-1038"]).spawn().unwrap();
    let mut events = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(events.any(|event| event.contains(r#""mark":"✓""#)));
    far.display.kill(viewer.server);
    let result = events.last().unwrap();
    assert!(!run.wait().unwrap().success());
    assert!(result.contains("The remote desktop « Remote") && result.contains("Connect again"), "{result}");
}

#[test]
#[ignore = "long"]
fn qt() {
    check_survives("form_qt", &["--font=DejaVu Sans Mono,--moved,--width=1280", "--scale=2"]);
}
