//! `lea read` against where each toolkit says that its controls are.

use crate::desk::Desk;
use crate::person::Person;
use lea_core::Rect;
use lea_core::text::bare_label;
use serde_json::{Value, json};

pub fn controls_are_seen(script: &str) {
    check_controls(&Desk::new(), script);
}

#[test]
fn controls_are_seen_in_noto_sans() {
    check_controls(&Desk::with_font("Noto Sans"), "form_gtk");
}

fn check_controls(desk: &Desk, script: &str) {
    let app = desk.open(script, "Orders", &["--disabled"]);
    let person = Person::new(&desk.display);
    person.clicks(&app, "client").types("Dupont").clicks(&app, "password").types("secret").clicks(&app, "express");
    let screen = desk.display.home().join("screen.png");
    desk.display.screenshot(&screen);
    let seen: Value = serde_json::from_str(&desk.output(&["read", screen.to_str().unwrap(), "--json"])).unwrap();

    for (name, expected) in [
        ("client", json!({"kind": "field", "label": "Client", "text": "Dupont", "masked": false, "greyed": false})),
        ("code", json!({"kind": "field", "label": "Code", "text": ""})),
        ("password", json!({"kind": "field", "label": "Password", "masked": true})),
        ("express", json!({"kind": "checkbox", "text": "Express", "checked": true})),
        ("currency", json!({"kind": "dropdown", "label": "Currency", "text": "Euro"})),
        ("Post", json!({"kind": "radio", "label": "Delivery", "text": "Post", "checked": true})),
        ("Courier", json!({"kind": "radio", "text": "Courier", "checked": false})),
        ("note", json!({"kind": "field", "label": "Note", "text": "Called on Monday."})),
        ("FAC-2041", json!({"kind": "row", "text": "FAC-2041 | Nguyen | 1 250,00"})),
        ("save", json!({"kind": "button", "text": "Save", "greyed": true})),
    ] {
        let is_there = |control: &&Value| {
            serde_json::from_value::<Rect>(control["box"].clone()).unwrap().gap(app.place(name)) <= 2.0
        };
        let there: Vec<&Value> = seen["controls"].as_array().unwrap().iter().filter(is_there).collect();
        // A space before a colon may be too narrow to see, and no part of Léa tells the two apart.
        let is_same = |key: &str, seen: &Value, value: &Value| match key {
            "label" => seen.as_str().map(bare_label) == value.as_str(),
            _ => seen == value,
        };
        let fits = |control: &&Value| {
            expected.as_object().unwrap().iter().all(|(key, value)| is_same(key, &control[key], value))
        };
        assert!(there.iter().any(fits), "{name}: {expected} is not among {there:?}");
    }
}
