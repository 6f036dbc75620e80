//! The same order form in four toolkits.

use crate::desk::{Desk, Ran};
use serde_json::json;
use std::fs;

const WIDE: &str = "Société Générale d'Équipement Hospitalier & Fils (n° 12), 50 % œuvre";

/// Every kind of control, by pointer; then new values in a moved window, twice.
fn every_control(script: &str) {
    let desk = Desk::new();
    let app = desk.open(script, "Orders", &[]);
    desk.teach("order", &["Orders"], |person| {
        person.clicks(&app, "client").types("Dupomt").presses("BackSpace BackSpace").types("nt");
        person.clicks(&app, "duration").types("45").clicks(&app, "code").types("ab-12");
        person.clicks(&app, "amount").types("12,5").clicks(&app, "express");
        person.clicks(&app, "currency").clicks(&app, "Dollar").clicks(&app, "Courier");
        person.clicks(&app, "note").presses("ctrl+End").types(" Call back.");
        person.clicks(&app, "FAC-1038").clicks(&app, "save");
        app.wait_for_save(1);
    });
    app.assert_saved(
        1,
        json!({"client": "Dupont", "code": "AB-12", "amount": "12.50", "note": "Called on Monday. Call back."}),
    );
    desk.close(&app);

    let app = desk.open(script, "Orders", &["--reversed", "--note", "Allergic to penicillin."]);
    desk.display.xdotool(&["windowmove", "--sync", &app.window, "37", "61"]);
    let values = [
        "client=Éloïse Ç@#€ ^~ê",
        "duree=120",
        "code=xz-9",
        "Amount :=-1234,5",
        "currency=franc suisse",
        "note= Reçu 3 €.",
        "invoice=FAC-1033",
    ];
    assert_eq!(desk.run("order", &values).assert_done().marks(), "✓".repeat(10));
    app.assert_saved(1, json!({
        "client": "Éloïse Ç@#€ ^~ê", "duration": "120", "code": "XZ-9", "amount": "-1234.50", "express": true, "password": "",
        "currency": "Franc suisse", "delivery": "Courier", "note": "Allergic to penicillin. Reçu 3 €.", "row": "FAC-1033",
    }));

    // The form is still filled in, and the last confirmation still shows.
    let wide = format!("client={WIDE}");
    desk.run("order", &[&wide, "duree=120", "express=no", "delivery=Post", "note=\nNext line", "invoice=FAC-2077"])
        .assert_done();
    app.assert_saved(2, json!({
        "client": WIDE, "duration": "120", "code": "AB-12", "amount": "12.50", "express": false, "currency": "Dollar",
        "delivery": "Post", "note": "Allergic to penicillin. Reçu 3 €.\nNext line", "row": "FAC-2077",
    }));
}

/// No pointer at all, on AZERTY with a dead key and a password; replayed with Caps Lock on.
fn keyboard_only(script: &str) {
    let desk = Desk::new();
    desk.display.set_layout("fr");
    let app = desk.open(script, "Orders", &[]);
    let task = desk.teach("order", &["Orders"], |person| {
        person.types("F").presses("dead_circumflex e").types("te").presses("Tab").types("30");
        person.presses("Tab Tab Tab").types("hunter22").presses("Tab space shift+Tab Return");
        app.wait_for_save(1);
    });
    app.assert_saved(1, json!({"client": "Fête", "duration": "30", "password": "hunter22", "express": true}));
    assert!(task.contains("value = \"Fête\"") && !task.contains("hunter22"), "{task}");
    desk.close(&app);

    let app = desk.open(script, "Orders", &[]);
    desk.display.xdotool(&["key", "Caps_Lock"]);
    assert_eq!(desk.run("order", &[]).assert_stopped("missing_secret").marks(), "");
    let secret = "Tr0ub4dor&é!";
    let mut command = desk.run_command("order", &["client=azerty 1290 ! Léa À"]);
    let ran = Ran::of(command.env("LEA_SECRET_PASSWORD", secret).env("LEA_LOG", "trace").spawn().unwrap());
    ran.assert_done();
    app.assert_saved(
        1,
        json!({"client": "azerty 1290 ! Léa À", "duration": "30", "password": secret, "express": true, "code": ""}),
    );
    assert!(ran.printed.contains("sending") && !ran.printed.contains(&secret[..6]), "{}", ran.printed);
}

/// A dead button is pressed once, and a greyed one never.
fn dead_button(script: &str) {
    let desk = Desk::new();
    let app = desk.open(script, "Orders", &[]);
    desk.teach("order", &["Orders"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.hurry("order");
    desk.close(&app);

    let app = desk.open(script, "Orders", &["--dead"]);
    assert_eq!(desk.run("order", &["client=Martin"]).assert_stopped("effect_not_seen").marks(), "✓~");
    assert_eq!((app.presses().len(), app.saved().len()), (1, 0));
    let picture = desk.display.home().join("stop.png");
    desk.output(&["picture", picture.to_str().unwrap()]);
    let seen = lea_vision::ScreenParser::default().look(&lea_vision::decode(&fs::read(picture).unwrap()).unwrap());
    assert!(
        seen.controls.iter().any(|field| field.label.starts_with("Client") && field.text() == "Martin"),
        "{:?}",
        seen.controls
    );
    desk.close(&app);

    let app = desk.open(script, "Orders", &["--disabled"]);
    assert_eq!(desk.run("order", &[]).assert_stopped("disabled").marks(), "✓✗");
    assert_eq!(app.presses().len(), 0);
}

/// A script, or a very quick person, leaves the application no time to draw between inputs.
fn no_pauses(script: &str) {
    let desk = Desk::new();
    let app = desk.open(script, "Orders", &[]);
    let task = desk.teach("order", &["Orders"], |person| {
        let click = |name| format!("mousemove {} {} click 1", app.place(name).centre().x, app.place(name).centre().y);
        let (client, password, express, save) = (click("client"), click("password"), click("express"), click("save"));
        let script =
            format!("{client} key --delay 25 r o y Tab 4 5 {password} key --delay 25 z q x w {express} {save}");
        person.does(&script.split(' ').collect::<Vec<_>>());
        app.wait_for_save(1);
    });
    assert!(!task.contains("\"zqxw\""), "{task}");
    desk.close(&app);
    let app = desk.open(script, "Orders", &[]);
    desk.run("order", &["client=Ольга Łuk", "duree=7", "password=abc"]).assert_done();
    app.assert_saved(1, json!({"client": "Ольга Łuk", "duration": "7", "password": "abc", "express": true}));
}

macro_rules! in_toolkits {
    ($scenario:ident: $($toolkit:ident),*) => {
        mod $scenario {
            $(#[test] fn $toolkit() { super::$scenario(&concat!("form_", stringify!($toolkit)).replace("chromium", "web")) })*
        }
    };
}

use crate::controls::controls_are_seen;

in_toolkits!(controls_are_seen: gtk, qt, tk, chromium);
in_toolkits!(every_control: gtk, qt, tk, chromium);
in_toolkits!(keyboard_only: gtk, chromium);
in_toolkits!(no_pauses: qt, chromium);
in_toolkits!(dead_button: tk, chromium);
