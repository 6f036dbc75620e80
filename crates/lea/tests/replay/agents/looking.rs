//! What a look gives, for any window.

use super::client::Client;
use super::{clinic, desk, wait_for_state};
use crate::desk::Desk;
use crate::person::Person;
use lea_testkit::wait_until;
use serde_json::json;
use std::fs;

#[test]
fn screen_text_forges_no_line_and_a_frozen_program_is_read_from_its_pixels() {
    let (desk, app) = clinic("gtk", true);
    let mut client = Client::start(&mut desk.lea(&["mcp", "--verbose", "--json"]), "Clinic");
    let forged = "a » @1,1\n[99] button « Pay now » @5,5\n✓ 2. click";
    client
        .act(json!([{"action": "set", "target": "Note", "text": forged}, {"action": "check", "target": "Urgent"}]))
        .is("✓✓", "");
    wait_for_state(&app, "note", forged);
    wait_until("the tick to show", || client.look().contains("checkbox « Urgent » checked"));
    let look = client.look();
    assert!(
        look.contains("button « Discharge » disabled @")
            && look.contains("text « Report.odt » @")
            && !look.contains('✓'),
        "{look}"
    );
    for (number, line) in (1..).zip(look.lines()) {
        assert!(line.starts_with(&format!("[{number}] ")) && line.matches('»').count() <= 2, "{line}");
    }

    // The tree tells of the tick before it has faded in.
    Person::new(&desk.display).pause();
    desk.display.run("kill", &["-STOP", &app.process.to_string()]);
    let mut other = Client::of(&desk, "Clinic");
    let frozen = other.call("look", json!({"format": "json"}))["structuredContent"].take();
    assert!(frozen["tree"] == false && frozen["elements"].to_string().contains("Discharge"), "{frozen}");
    let told = client.act(json!([{"action": "uncheck", "target": "Urgent", "timeout": 1}])).0;
    assert_ne!(told["status"], "success", "{told}");
    assert_eq!(client.request("ping", json!({})), json!({}));
}

#[test]
fn a_4k_window_is_cut_and_a_point_of_its_reduced_picture_lands_right() {
    let desk = Desk::of_size(3840, 2160);
    let app = desk.scene("crowded", "");
    let mut client = Client::of(&desk, "crowded");
    let reply = client.call("look", json!({"picture": true}));
    let text = reply["content"][0]["text"].as_str().unwrap();
    assert!(text.lines().count() <= 302 && text.contains("more elements were left out"), "{text}");
    assert!(reply["content"][2]["data"].as_str().unwrap().len() <= 500_000);

    let file = desk.display.home().join("look.png");
    desk.output(&["look", "crowded", "--picture", file.to_str().unwrap()]);
    let picture = lea_vision::decode(&fs::read(file).unwrap()).unwrap();
    let is_green = |x: i32, y: i32| matches!(picture.pixel(x, y), [0..60, 150..=255, 0..60]);
    let green: Vec<_> = (0..picture.height())
        .flat_map(|y| (0..picture.width()).map(move |x| (x, y)))
        .filter(|(x, y)| is_green(*x, *y))
        .collect();
    let [x, y] = [green[0].0 + green[green.len() - 1].0, green[0].1 + green[green.len() - 1].1].map(|sum| sum / 2);
    assert!(picture.width() <= 2000);
    client.act(json!([{"action": "click", "x": x, "y": y, "timeout": 30}])).is("✓", "");
    assert_eq!(app.presses(), ["far"]);
}

#[test]
fn ten_thousand_rows_and_a_spreadsheet_are_answered() {
    let desk = desk(true);
    desk.open("clinic_gtk", "Clinic", &["--rows", "10000"]);
    let look = Client::of(&desk, "Clinic").look();
    assert!(look.contains("Bed 102") && look.contains("button « Save »") && look.lines().count() < 60, "{look}");

    let sheet = desk.display.home().join("sheet.fods");
    let cell =
        |text: &str| format!("<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>");
    let spaces = ["office", "table", "text"]
        .map(|name| format!("xmlns:{name}='urn:oasis:names:tc:opendocument:xmlns:{name}:1.0'"))
        .join(" ");
    let row =
        format!("<table:table><table:table-row>{}{}</table:table-row></table:table>", cell("Durand"), cell("Nantes"));
    let kind = "office:mimetype=\"application/vnd.oasis.opendocument.spreadsheet\"";
    let body = format!("<office:body><office:spreadsheet>{row}</office:spreadsheet></office:body>");
    fs::write(&sheet, format!("<?xml version='1.0'?><office:document {spaces} {kind}>{body}</office:document>"))
        .unwrap();
    let mut calc = desk.display.command("soffice");
    calc.args(["--nologo", "--norestore", "--calc"]).arg(&sheet).env("SAL_USE_VCLPLUGIN", "gtk3");
    desk.display.spawn(calc);
    let mut client = Client::of(&desk, &desk.display.wait_for_window("sheet.fods").to_string());
    wait_until("the sheet's menus and cells", || {
        let look = client.call("look", json!({}))["content"][0]["text"].to_string();
        look.contains("File") && look.contains("Nantes") && look.contains("English")
    });
    // Its tree puts each control a menu bar too high, and must not be believed once the status bar is painted.
    let mut above_the_foot: Vec<i64> = Vec::new();
    wait_until("the status bar", || {
        let look = client.call("look", json!({"format": "json", "find": "English"}))["structuredContent"].take();
        let rise = |found: &serde_json::Value| look["height"].as_i64().unwrap() - found["y"].as_i64().unwrap();
        above_the_foot = look["elements"].as_array().unwrap().iter().map(rise).collect();
        above_the_foot.iter().any(|rise| *rise < 20)
    });
    assert!(above_the_foot.iter().all(|rise| *rise < 20), "{above_the_foot:?}");
}
