//! A cancellation, the stop key, a person, and another Léa.

use super::client::{Acted, Client};
use super::desk;
use crate::desk::App;
use crate::person::Person;
use serde_json::{Value, json};

const LENGTH: usize = 3000;

/// Returns in the middle of a long text.
fn start_typing(client: &mut Client, app: &App, foreground: bool) -> u64 {
    let (before, text) = (app.presses().len(), "Abdefghkmn".repeat(LENGTH / 10));
    let steps = json!([{"action": "set", "target": "Client", "text": text}, {"action": "click", "target": "Save"}]);
    let call = client.send(
        "tools/call",
        json!({"name": "act", "arguments": {"hwnd": "wayward", "foreground": foreground, "steps": steps}}),
    );
    app.wait_for_presses(before + 20);
    call
}

#[test]
fn typing_ends_at_a_cancellation_a_persons_touch_and_the_stop_key() {
    // A remote desktop takes nothing in the background.
    for (program, foreground) in [("scenes", false), ("vncviewer", true)] {
        let desk = desk(false);
        let app = desk.open("scenes", "wayward", &["--scene", "wayward", "--program", program]);
        let (mut client, person) = (Client::of(&desk, "wayward"), Person::new(&desk.display));
        let result = |client: &mut Client, call: u64| Acted(client.receive(call)["result"]["structuredContent"].take());
        if foreground {
            client.act(json!([{"action": "set", "target": "Client", "text": "A"}])).is("✗", "needs_foreground");
            assert!(app.presses().is_empty());
        }

        let call = start_typing(&mut client, &app, foreground);
        assert_eq!(client.request("ping", json!({})), json!({}));
        client.write(json!({"method": "notifications/cancelled", "params": {"requestId": call}}));
        // Calls are served in order, so the typing has ended when this returns.
        client.look();
        person.pause();
        let received = app.presses().len();
        person.clicks(&app, "client").types("z");
        app.wait_for_presses(received + 2);
        assert_eq!(app.presses()[received..], ["click", "z"], "no key is left down");

        let call = start_typing(&mut client, &app, foreground);
        desk.display.xdotool(&["key", "x"]);
        assert_eq!(result(&mut client, call).is("✗", "interrupted_by_user")["interrupted_by_user"], true);

        let call = start_typing(&mut client, &app, foreground);
        desk.display.xdotool(&["key", "ctrl+Pause"]);
        assert_eq!(result(&mut client, call).is("✗", "emergency_stop")["emergency_stop"], true);
        desk.output(&["resume"]);
        let wait: Value = json!([{"action": "wait", "seconds": 0}]);
        client.act(wait.clone()).is("✓", "");
        // It is heard between two calls as well.
        desk.display.xdotool(&["key", "ctrl+Pause"]);
        lea_testkit::wait_until("the stop", || client.act(wait.clone()).0["emergency_stop"] == true);
        assert!(app.saved().is_empty() && app.presses().len() < LENGTH * 3);
    }
}

#[test]
fn a_person_works_in_another_window_meanwhile() {
    let (desk, app) = super::clinic("gtk", false);
    let (mut client, text) = (Client::of(&desk, "Clinic"), "Dupont Durand Petit Garcia");
    let steps =
        json!([{"action": "set", "target": "Patient name", "text": text}, {"action": "check", "target": "Urgent"}]);
    let call = client.send("tools/call", json!({"name": "act", "arguments": {"hwnd": "Clinic", "steps": steps}}));
    desk.display.xdotool(&[
        "mousemove",
        "300",
        "300",
        "click",
        "1",
        "type",
        "--delay",
        "40",
        "the person goes on typing",
    ]);
    Acted(client.receive(call)["result"]["structuredContent"].take()).is("✓✓", "");
    super::wait_for_state(&app, "name", text);
    assert_eq!(desk.display.xdotool(&["getactivewindow", "getwindowname"]), "Cover");
}

#[test]
fn a_minimised_window_needs_the_foreground_and_the_focus_goes_back() {
    let (desk, app) = super::clinic("gtk", false);
    desk.display.xdotool(&["windowminimize", "--sync", &app.window]);
    let (mut client, steps) = (Client::of(&desk, "Clinic"), json!([{"action": "check", "target": "Urgent"}]));
    client.act(steps.clone()).is("", "window_hidden");
    Acted(client.call("act", json!({"steps": steps, "foreground": true}))["structuredContent"].take()).is("✓", "");
    super::wait_for_state(&app, "urgent", true);
    assert_eq!(desk.display.xdotool(&["getactivewindow", "getwindowname"]), "Cover");
}
