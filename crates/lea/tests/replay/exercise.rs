//! `lea doctor --exercise`.

use crate::desk::Desk;
use serde_json::Value;

/// Gives each trial's status.
pub fn exercise(desk: &Desk) -> Vec<Value> {
    let ran = desk.call(&["doctor", "--exercise"]);
    let text = std::fs::read_to_string(desk.display.home().join("lea-report.json")).unwrap();
    let report: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((ran.code, &report["ok"]), (0, &Value::Bool(true)), "{}", ran.printed);
    let (home, host) = (desk.display.home().file_name().unwrap().to_str().unwrap(), desk.display.run("hostname", &[]));
    assert!(!text.contains(home) && !text.contains(&format!("\"{host}")), "{text}");
    report["trials"].as_array().unwrap().iter().map(|trial| trial["status"].clone()).collect()
}

#[test]
fn it_is_right_in_a_form_an_editor_and_a_browser() {
    assert_eq!(exercise(&Desk::new()), ["right"; 3]);
}
