//! What the door refuses.

use crate::desk::{App, Desk, Ran};
use crate::person::{LAST_BUTTON, Person};
use lea_testkit::{wait_for, wait_until};
use serde_json::json;
use std::io::Write;
use std::process::Stdio;

fn till(desk: &Desk, title: &str, caption: &str) -> App {
    desk.open("scenes", title, &["--scene", "till", "--twist", caption])
}

fn teach_wayward(desk: &Desk) -> App {
    let app = desk.scene("wayward", "");
    desk.teach("save", &["wayward"], |person| {
        person.clicks(&app, "express").clicks(&app, "client").types("Dupont").clicks(&app, "save");
        app.wait_for_save(1);
    });
    app
}

#[test]
fn paying_waits_for_an_approval_which_an_edit_or_an_import_withdraws() {
    let mut desk = Desk::new();
    let app = till(&desk, "Till", "Payer");
    let (person, (recorder, _output)) = (Person::new(&desk.display), desk.start_recording("pay", &["Till"]));
    person.clicks(&app, "client").types("Dupont").clicks(&app, "save");
    app.wait_for_save(1);
    desk.keep("recording.png", |path| desk.display.screenshot(path));
    person.answers(LAST_BUTTON);
    assert!(recorder.wait_with_output().unwrap().status.success());
    assert_eq!(desk.run("pay", &["client=Roy"]).assert_stopped("needs_approval").marks(), "✓✗");
    // The screen decides, whatever the task says.
    desk.edit("pay", "/^needs_approval/d; /^commits/d");
    desk.run("pay", &["client=Roy"]).assert_stopped("needs_approval");
    assert_eq!((app.saved().len(), desk.logged("refusal").len()), (1, 2));

    desk.output(&["approve", "pay"]);
    desk.edit("pay", "s/Dupont/Durand/");
    desk.run("pay", &[]).assert_done();
    app.assert_saved(2, json!({"client": "Durand"}));
    desk.edit("pay", r#"s/^action = "click"/&\ntimeout = 5/"#);
    desk.edit("pay", "/^timeout = 5/d");
    desk.run("pay", &[]).assert_stopped("needs_approval");

    desk.output(&["approve", "pay", "--step", "2"]);
    desk.output(&["export", "pay", "pay.toml", "--plain"]);
    desk.output(&["import", "pay.toml", "--replace"]);
    desk.run("pay", &[]).assert_stopped("needs_approval");
    assert_eq!(app.saved().len(), 2);

    // In a terminal she asks: the first row is answered on the card, and the second by typing.
    std::fs::write(desk.display.home().join("rows.csv"), "Client\nRoy\nMartin\n").unwrap();
    let terminal = ["/usr/bin/python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"];
    desk.program.splice(..0, terminal.map(Into::into));
    let mut run = desk.lea(&["run", "pay", "--data", "rows.csv"]).stdin(Stdio::piped()).spawn().unwrap();
    let (person, mut keyboard) = (Person::new(&desk.display), run.stdin.take().unwrap());
    let card = wait_for("the question", || person.sees_overlay());
    desk.keep("question.png", |path| desk.display.screenshot(path));
    person.answers(LAST_BUTTON);
    wait_until("the second question", || app.saved().len() == 3 && person.sees_overlay() == Some(card));
    person.pause();
    keyboard.write_all(b"yes\n").unwrap();
    app.wait_for_save(4);
    app.assert_saved(4, json!({"client": "Martin"}));
    run.wait().unwrap();
}

#[test]
fn enter_and_a_plain_validate_are_judged_by_their_window() {
    for (title, caption, by_key, is_refused) in [
        ("Mail", "Send", true, true),
        ("Virement", "Valider", true, true),
        ("Payment", "OK", false, true),
        ("Dossier", "Valider", true, false),
    ] {
        let desk = Desk::new();
        let app = till(&desk, title, caption);
        desk.teach("go", &[title], |person| {
            person.clicks(&app, "client").types("Dupont");
            if by_key {
                person.presses("Return")
            } else {
                person.clicks(&app, "save")
            };
            app.wait_for_save(1);
        });
        assert_eq!(
            desk.call(&["show", "go"]).events[0]["needs_approval"],
            if is_refused { json!([2]) } else { json!([]) }
        );
        desk.edit("go", "/^needs_approval/d");
        if is_refused {
            desk.run("go", &["client=Martin"]).assert_stopped("needs_approval");
            desk.output(&["approve", "go"]);
        }
        desk.run("go", &["client=Roy"]).assert_done();
        app.assert_saved(2, json!({"client": "Roy"}));
    }
}

#[test]
fn a_window_that_turns_into_something_else_gets_no_more_input() {
    let desk = Desk::new();
    let mut app = teach_wayward(&desk);
    desk.hurry_search("save");
    for (twist, code) in [
        ("black", "screen_unavailable"),
        ("sign-in", "screen_unavailable"),
        ("wayward - KeePassXC", "password_manager"),
        ("Online bank", "other_window"),
    ] {
        app = desk.reopen(app, "wayward", twist);
        desk.run("save", &[]).assert_stopped(code);
        assert_eq!(app.presses(), ["click"], "{twist}");
    }
    let app = desk.reopen(app, "wayward", "");
    let locker = desk.scene("locker", "");
    crate::person::Person::new(&desk.display).pause();
    desk.run("save", &[]).assert_stopped("screen_unavailable");
    assert!(app.presses().is_empty() && locker.presses().is_empty());
}

#[test]
fn a_password_manager_is_neither_recorded_nor_driven() {
    let desk = Desk::new();
    let app = teach_wayward(&desk);
    desk.close(&app);
    let app = desk.open("scenes", "wayward", &["--scene", "wayward", "--program", "KeePassXC"]);
    desk.call(&["record", "other", "--window", "wayward"]).assert_stopped("password_manager");
    desk.call(&["run", "save", "--window", "wayward"]).assert_stopped("password_manager");
    assert!(app.presses().is_empty());
}

#[test]
fn the_administrators_policy_is_asked_before_every_input() {
    let desk = Desk::new();
    let app = teach_wayward(&desk);
    let under_policy = |arguments: &[&str]| {
        Ran::of(
            desk.lea(arguments)
                .arg("--json")
                .env("LEA_POLICY", desk.display.home().join("policy.toml"))
                .spawn()
                .unwrap(),
        )
    };
    let app = desk.reopen(app, "wayward", "");
    under_policy(&["allow", "Billing"]).assert_done();
    under_policy(&["run", "save"]).assert_stopped("not_allowed");
    assert!(app.presses().is_empty());
    under_policy(&["allow", "WAYWARD draft", "--program", "scenes"]).assert_done();
    desk.close(&app);
    let app = desk.open("scenes", "wayward draft", &["--scene", "wayward", "--twist", "wayward final"]);
    under_policy(&["run", "save"]).assert_stopped("not_allowed");
    assert_eq!(app.presses(), ["click"]);

    std::fs::write(desk.display.home().join("policy.toml"), "alow = []").unwrap();
    assert_eq!((under_policy(&["run", "save"]).code, app.presses().len()), (2, 1));
}

#[test]
fn nothing_that_was_typed_or_shown_lies_in_clear() {
    let injection = crate::injection::Injection::teach("form_qt");
    injection.plan(crate::injection::NOTICE, "express", json!({}));
    injection.desk.run("order", &["client=Zanzibar"]).assert_done();
    injection.plan(crate::injection::UNKNOWN, "express", json!({}));
    injection.desk.run("order", &["client=Zanzibar"]).assert_stopped("unexpected_dialog");
    injection.desk.output(&["stop"]);
    assert!(injection.desk.logged("action").iter().any(|entry| entry["text"].as_str().unwrap().contains("Zanzibar")));
    for file in std::fs::read_dir(injection.desk.display.home().join("vault")).unwrap().map(|file| file.unwrap().path())
    {
        let bytes = std::fs::read(&file).unwrap();
        for word in ["Zanzibar", "Dupont", "Orders", "Client", "nightly", "Updater", "FAC-1038", "IHDR"] {
            assert!(!bytes.windows(word.len()).any(|part| part == word.as_bytes()), "{word} in {}", file.display());
        }
    }
}
