//! Values taken from the screen, steps that depend on something, and tasks that launch others.

use crate::desk::{App, Desk};
use crate::register::{enter, write};
use lea_core::Point;
use lea_testkit::wait_until;
use serde_json::{Value, json};

const READ_KEY: &str = "ctrl+alt+shift+l";

fn filed(app: &App) -> Vec<Value> {
    app.lines("filed.jsonl").iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn what_is_pointed_at_or_copied_is_read_for_each_row() {
    let desk = Desk::new();
    let app = desk.open("register", "Register", &["--twist=archive"]);
    let task = desk.teach("order", &["Register", "Archive"], |person| {
        person.clicks(&app, "client").types("Dupont").presses("Tab").types("45");
        person.points_at(person.finds("90,00 €").origin() + Point::new(8, 5)).presses(READ_KEY).clicks(&app, "save");
        app.wait_for_save(1);
        // Across the number in « Order 1 saved ».
        let [from, to] = [40, 49].map(|x| app.place("status").origin() + Point::new(x, 8));
        person.points_at(from).does(&["mousedown", "1"]).points_at(to).does(&["mouseup", "1"]).presses("ctrl+c");
        person.clicks(&app, "reference").presses("ctrl+v Tab").types("90,00").clicks(&app, "file");
        wait_until("the archive", || filed(&app).len() == 1);
    });
    assert!(task.contains(r#"pattern = "Order {Order} saved for {Client}""#) && !task.contains("Ctrl+"));

    write(&desk, "a.csv", "client,amount\nRoy,1200\nPetit,3\nBlanc,3\n");
    let ran = enter(&desk, "a.csv", &["--out", "results.jsonl"]);
    let expected = [("2", "2400,00"), ("3", "6,00"), ("4", "6,00")];
    assert_eq!(
        ran.assert_done().of_events("row", "read"),
        expected.map(|(order, total)| json!({"Order": order, "Total": total}))
    );
    assert_eq!(filed(&app)[1..], expected.map(|(order, total)| json!({"reference": order, "sum": total})));
    let results = std::fs::read_to_string(desk.display.home().join("results.jsonl")).unwrap();
    assert!(results.lines().next().unwrap().contains(r#""Total":"2400,00""#), "{results}");
}

#[test]
fn a_cell_on_the_chosen_row_and_a_field_are_read_in_chromium() {
    let desk = Desk::new();
    let app = desk.open("form_web", "Orders", &[]);
    desk.teach("look", &["Orders"], |person| {
        person.clicks(&app, "code").types("ab-12").clicks(&app, "FAC-1038");
        for value in [person.finds("89,90"), app.place("code")] {
            person.points_at(value.centre()).presses(READ_KEY);
        }
    });
    let ran = desk.run("look", &["invoice=FAC-2041", "code=fi-20c"]);
    assert_eq!(ran.assert_done().of_events("result", "read"), [json!({"Total": "1 250,00", "Code 2": "FI-20C"})]);
    // Its end would be out of sight.
    desk.hurry_search("look");
    desk.run("look", &["code=a-1234567890-1234567890-1234567890"]).assert_stopped("not_read");
}

#[test]
fn a_task_starts_its_application_logs_in_and_leaves_steps_out() {
    let desk = Desk::new();
    let app = desk.open("register", "Sign in", &["--twist=login"]);
    desk.teach("login", &["Sign in"], |person| {
        person.types("clerk").clicks(&app, "enter");
        desk.display.wait_for_window("Register");
    });
    desk.teach("order", &["Register"], |person| {
        person.types("Dupont").presses("Tab").types("45").clicks(&app, "urgent");
        person.clicks(&app, "note").presses("ctrl+End").types(" Big.").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.display.kill(app.process);
    wait_until("the register to close", || !desk.output(&["windows"]).contains("Register"));
    let (script, folder) = (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/apps/register.py"), app.folder.display());
    desk.edit(
        "order",
        &format!(
            r#"s|^name = "order"|&\nstart = "/usr/bin/python3 -B {script} {folder} --twist=login --title='Sign in'"|
        0,/^\[\[steps/s//[[steps]]\naction = "run"\ntask = "login"\noptional = true\n\n&/
        s/^action = "check"/&\nif_parameter = "Client"\nequals = "Roy"/
        s/^action = "type"/&\nif_text = "2000,00"/"#
        ),
    );

    write(&desk, "a.csv", "client,amount,note\nRoy,5, Big.\nPetit,1000, Big.\n");
    enter(&desk, "a.csv", &["--set", "user=nurse"]).assert_done();
    assert_eq!(app.presses()[2..], ["login nurse", "save", "save"]);
    assert_eq!(
        app.saved()[1..],
        [
            json!({"client": "Roy", "amount": "5", "urgent": true, "note": "Called on Monday."}),
            json!({"client": "Petit", "amount": "1000", "urgent": false, "note": "Called on Monday. Big."}),
        ]
    );

    // A colleague's file launches nothing until a person says so.
    desk.output(&["export", "order", "order.toml", "--plain"]);
    desk.output(&["import", "order.toml", "--replace"]);
    desk.run("order", &[]).assert_stopped("needs_approval");
    assert_eq!(app.saved().len(), 3);
}
