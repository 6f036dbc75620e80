//! Which element a target means.

use super::client::Client;
use super::{clinic, desk, wait_for_state};
use serde_json::json;

fn number(look: &str, name: &str) -> String {
    let line =
        look.lines().find(|line| line.contains(&format!("« {name} »"))).unwrap_or_else(|| panic!("{name} in {look}"));
    format!("#{}", &line[1..line.find(']').unwrap()])
}

#[test]
fn names_numbers_boxes_and_points() {
    for has_tree in [true, false] {
        let (desk, app) = clinic("gtk", has_tree);
        let mut client = Client::of(&desk, "Clinic");
        client.act(json!([{"action": "click", "target": "#1"}])).is("✗", "stale");
        client.act(json!([{"action": "click", "target": "Sav", "timeout": 0.1}])).is("✗", "not_found");
        client.act(json!([{"action": "click", "target": "Discharge", "timeout": 0.1}])).is("✗", "disabled");
        client.act(json!([{"action": "set", "target": "Pay", "text": "1"}])).is("✗", "wrong_action");
        client.act(json!([{"action": "check", "target": "Pay"}])).is("✗", "wrong_action");
        client.act(json!([{"action": "set", "target": "Patient name", "text": "a\nb"}])).is("✗", "wrong_action");
        client.act(json!([{"action": "click", "x": 5000, "y": 10}])).is("✗", "outside_window");
        let told = client.act(json!([{"action": "set", "target": "name", "text": "Roy"}])).is("✓", "");
        assert!(told["steps"][0]["target_note"].as_str().unwrap().contains("Patient name"));
        wait_for_state(&app, "name", "Roy");

        let look = client.call("look", json!({"format": "json"}))["structuredContent"].take();
        let of =
            |name: &str| look["elements"].as_array().unwrap().iter().find(|element| element["name"] == name).unwrap();
        client
            .act(json!([
                {"action": "check", "x": of("Urgent")["x"], "y": of("Urgent")["y"]},
                {"action": "check", "box_2d": of("Night")["box_2d"]},
                {"action": "click", "target": format!("#{}", of("Save")["n"])},
            ]))
            .is("✓✓✓", "");
        wait_for_state(&app, "stay", "Night");
        wait_for_state(&app, "urgent", true);
        // A point is no way round the guard.
        client.act(json!([{"action": "click", "x": of("Pay")["x"], "y": of("Pay")["y"]}])).is("✗", "needs_accord");
        assert_eq!(app.presses(), ["save"]);
    }
}

#[test]
fn twins_are_refused_with_their_numbers_and_a_number_goes_stale_with_its_row() {
    let desk = desk(false);
    let app = desk.scene("agents", "");
    let mut client = Client::of(&desk, "agents");
    let refusal = client.act(json!([{"action": "click", "target": "Browse"}])).is("✗", "ambiguous");
    let cause = refusal["error"]["cause"].as_str().unwrap();
    let second = cause.split(' ').filter(|word| word.starts_with('#')).nth(1).unwrap();
    client.act(json!([{"action": "click", "target": second}])).is("✓", "");
    client.act(json!([{"action": "set", "target": "contact", "text": "x", "timeout": 0.1}])).is("✗", "not_found");

    let first = number(&client.look(), "Browse");
    client.act(json!([{"action": "click", "target": "Swap"}])).is("✓", "");
    client.act(json!([{"action": "click", "target": "Swap"}, {"action": "click", "target": first}])).is("✗", "stale");
    assert_eq!(app.presses(), ["browse Output", "swap"]);
}

#[test]
fn nothing_is_pressed_behind_a_dialog_and_a_malformed_batch_sends_nothing() {
    let (desk, app) = clinic("gtk", true);
    let mut client = Client::of(&desk, "Clinic");
    let refusal = client
        .act(json!([{"action": "click", "target": "Save"}, {"action": "wait", "seconds": 31}]))
        .is("", "malformed");
    assert!(refusal["error"]["cause"].as_str().unwrap().starts_with("Step 2: `seconds`"));
    let nameless = client.call_plain("act", json!({"steps": [{"action": "click", "target": "Save"}]}));
    assert_eq!(nameless["structuredContent"]["error"]["code"], "malformed");
    assert_eq!(client.call_plain("look", json!({}))["isError"], true);

    client
        .act(json!([{"action": "click", "target": "Move"}, {"action": "menu", "path": "File > Print"}]))
        .is("✓✗", "dialog_open");
    assert!(client.look().starts_with("[1] dialog « Transfer »"));
    client.act(json!([{"action": "click", "target": "Later"}])).is("✓", "");
    app.wait_for_presses(1);
    assert_eq!(app.presses(), ["later"]);
}
