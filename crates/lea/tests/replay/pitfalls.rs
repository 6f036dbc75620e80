//! The ways in which automation usually breaks.

use crate::desk::{App, Desk, Ran};
use serde_json::json;
use std::fs;

const LONG: &str = "Centre hospitalier universitaire de Saint-Étienne, service de cardiologie, aile nord, bureau 214";

/// Teaches a form that also shows a clock and a spinner.
fn taught_busy_form() -> (Desk, App) {
    teach_busy_form(Desk::new())
}

fn teach_busy_form(desk: Desk) -> (Desk, App) {
    let app = desk.scene("busy", "");
    let task = desk.teach("save", &["busy"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "save");
        app.wait_for_save(1);
    });
    assert!(!task.contains("Time {#}"), "the clock is no effect: {task}");
    (desk, app)
}

#[test]
fn a_value_that_arrives_changed_stops_the_run_before_it_is_saved() {
    let (desk, mut app) = taught_busy_form();
    desk.hurry_search("save");
    let zeros = format!("client=Invoice number 2026 of the year, account {}", "0".repeat(11));
    for (twist, value) in [("no shift", "client=Martin"), ("no comma", "client=12,50"), ("cut", &zeros)] {
        app = desk.reopen(app, "busy", twist);
        assert_eq!(desk.run("save", &[value]).assert_stopped("wrong_value").marks(), "✗");
        assert!(app.presses().is_empty());
    }
}

#[test]
#[ignore = "long"]
fn a_value_that_lost_a_key_through_a_remote_desktop_is_typed_once_more() {
    let desk = Desk::new();
    let open = |twist| desk.open("scenes", "busy", &["--scene", "busy", "--twist", twist, "--program", "vncviewer"]);
    let app = open("");
    desk.teach("save", &["busy"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.hurry_search("save");
    desk.close(&app);
    let app = open("drops one");
    desk.run("save", &["client=Martin"]).assert_done();
    app.assert_saved(1, json!({"client": "Martin"}));
    desk.close(&app);
    let app = open("no shift");
    desk.run("save", &["client=Martin"]).assert_stopped("wrong_value");
    assert!(app.presses().is_empty());
}

#[test]
fn a_wide_value_is_read_back_when_the_frame_hides_its_last_letter() {
    let (desk, mut app) = teach_busy_form(Desk::with_font("Noto Sans"));
    for twist in ["dark caret", ""] {
        app = desk.reopen(app, "busy", twist);
        for (count, end) in (1..).zip(["de la", "fin.", "bureau 1", "de l"]) {
            let value = format!("Centre hospitalier de Saint-Étienne, service de cardiologie {end}");
            desk.run("save", &[&format!("client={value}")]).assert_done();
            app.assert_saved(count, json!({"client": value}));
        }
    }
}

#[test]
fn an_interrupted_run_stops_typing_and_a_second_run_is_refused_meanwhile() {
    let (desk, app) = taught_busy_form();
    let app = desk.reopen(app, "busy", "tells");
    let run = desk.run_command("save", &[&format!("client={}", LONG.repeat(100))]).spawn().unwrap();
    app.wait_for_presses(5);
    let second = desk.run("save", &[]);
    assert!(second.code == 2 && second.printed.contains("\"busy\""), "{}", second.printed);
    desk.display.run("kill", &["-INT", &run.id().to_string()]);
    assert_eq!(Ran::of(run).code, 4);
    assert!(app.saved().is_empty());
}

#[test]
fn a_field_that_is_wiped_locked_or_deaf_to_a_click_spoils_no_other() {
    let desk = Desk::new();
    let app = desk.scene("dependent", "");
    desk.teach("save", &["dependent"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "city").types("Paris").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.hurry_search("save");
    let app = desk.reopen(app, "dependent", "wipes");
    assert_eq!(desk.run("save", &[]).assert_stopped("wrong_value").marks(), "✓✓✗");
    assert!(app.saved().is_empty());

    let app = desk.reopen(app, "dependent", "swallows");
    desk.run("save", &["city=Nice"]).assert_done();
    app.assert_saved(1, json!({"client": "Dupont", "city": "Nice"}));

    let app = desk.reopen(app, "dependent", "locked");
    assert_eq!(desk.run("save", &["client=Martin"]).assert_stopped("disabled").marks(), "✓✗");
    crate::person::Person::new(&desk.display).clicks(&app, "save");
    app.wait_for_save(1);
    app.assert_saved(1, json!({"client": "Martin"}));
}

#[test]
fn a_value_is_skipped_only_when_nothing_else_could_look_like_it() {
    let desk = Desk::new();
    let app = desk.open("form_web", "Orders", &[]);
    desk.teach("save", &["Orders"], |person| {
        person.clicks(&app, "client").types("Al Ito").clicks(&app, "duration").types("45").clicks(&app, "save");
        app.wait_for_save(1);
    });
    assert_eq!(desk.run("save", &["client=AI Ito"]).assert_done().marks(), "✓=✓");
    app.assert_saved(2, json!({"client": "AI Ito", "duration": "45"}));
}

#[test]
fn an_amount_that_the_field_rounds_is_not_saved() {
    let desk = Desk::new();
    let app = desk.open("form_tk", "Orders", &[]);
    desk.teach("save", &["Orders"], |person| {
        person.clicks(&app, "amount").types("5").clicks(&app, "client").types("Dupont").clicks(&app, "save");
        app.wait_for_save(1);
    });
    assert_eq!(desk.run("save", &["amount=123456789.567", "client=Roy"]).assert_stopped("wrong_value").marks(), "✓✓✗");
    assert_eq!(app.saved().len(), 1);
}

#[test]
fn a_message_box_is_judged_by_what_it_says() {
    let desk = Desk::new();
    let app = desk.scene("boxed", "");
    desk.teach("file", &["boxed"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "save").clicks_text("OK");
    });
    // A key left down by someone else changes nothing, and the clipboard is left alone.
    desk.display.xdotool(&["keydown", "ctrl"]);
    assert_eq!(desk.run("file", &["client=Martin"]).assert_done().marks(), "✓✓✓");
    app.assert_saved(2, json!({"client": "Martin", "clipboard": "copied earlier"}));
    desk.hurry("file");
    desk.reopen(app, "boxed", "refused");
    assert_eq!(desk.run("file", &[]).assert_stopped("effect_not_seen").marks(), "✓~");
}

#[test]
fn twin_buttons_are_told_apart_by_their_labels_or_not_at_all() {
    let desk = Desk::new();
    let app = desk.scene("twins", "");
    desk.teach("browse", &["twins"], |person| {
        person.clicks(&app, "Output");
        app.wait_for_presses(1);
    });
    let mut app = desk.reopen(app, "twins", "swapped");
    desk.run("browse", &[]).assert_done();
    assert_eq!(app.presses(), ["browse output"]);
    desk.hurry_search("browse");
    for twist in ["alike", "missing"] {
        app = desk.reopen(app, "twins", twist);
        desk.run("browse", &[]).assert_stopped("not_found");
        assert!(app.presses().is_empty());
    }
}

#[test]
fn a_sliding_button_is_clicked_once_it_has_stopped() {
    let desk = Desk::new();
    let app = desk.scene("sliding", "");
    desk.teach("confirm", &["sliding"], |person| {
        person.clicks(&app, "open");
        lea_testkit::wait_until("the panel to arrive", || app.place("confirm").x < app.place("open").x - 60);
        person.pause();
        person.clicks(&app, "confirm");
        app.wait_for_presses(1);
    });
    let app = desk.reopen(app, "sliding", "");
    desk.run("confirm", &[]).assert_done();
    assert_eq!(app.presses(), ["confirm at 20"]);
}

#[test]
fn a_secret_reaches_its_masked_field_and_nothing_else() {
    let desk = Desk::new();
    let app = desk.scene("login", "");
    let task = desk.teach("login", &["login"], |person| {
        person.clicks(&app, "user").types("mdurand").presses("Tab").types("first-secrex").clicks(&app, "user");
        person.clicks(&app, "password").presses("End BackSpace").types("t").clicks(&app, "login");
        app.wait_for_save(1);
    });
    assert!(!task.contains("first-sec"), "{task}");
    let (secret, file) = ("Sésame 42 €", desk.display.home().join("secret"));
    fs::write(&file, format!("{secret}\n")).unwrap();
    assert!(
        desk.lea(&["secret", "set", "login", "code"]).stdin(fs::File::open(file).unwrap()).status().unwrap().success()
    );

    let app = desk.reopen(app, "login", "wrapped");
    assert!(!desk.run("login", &["identifiant=zroy"]).assert_done().printed.contains("Sésame"));
    app.assert_saved(1, json!({"client": "zroy", "password": secret}));

    // A field that shows what is typed gets one character, not the secret.
    desk.hurry_search("login");
    let app = desk.reopen(app, "login", "bare");
    assert!(!desk.run("login", &[]).assert_stopped("secret_not_taken").printed.contains("Sésame"));
    crate::person::Person::new(&desk.display).clicks(&app, "login");
    app.wait_for_save(1);
    app.assert_saved(1, json!({"password": "S"}));
}

#[test]
#[ignore = "long"]
fn a_busy_window_settles_and_slow_or_late_controls_are_waited_for() {
    let (desk, mut app) = taught_busy_form();
    for twist in ["slow", "late"] {
        app = desk.reopen(app, "busy", twist);
        desk.run("save", &["client=Martin"]).assert_done();
        app.assert_saved(1, json!({"client": "Martin"}));
    }
}

#[test]
#[ignore = "long"]
fn only_the_taught_confirmation_is_success() {
    let (desk, mut app) = taught_busy_form();
    desk.hurry("save");
    for (twist, reason) in [("dead", "effect_not_seen"), ("error", "contradicted"), ("dialog", "unexpected_dialog")] {
        app = desk.reopen(app, "busy", twist);
        desk.run("save", &[]).assert_stopped(reason);
        assert_eq!(app.presses(), ["save"], "{twist}");
    }
}

#[test]
#[ignore = "long"]
fn typing_stops_when_another_window_takes_the_keyboard() {
    let (desk, app) = taught_busy_form();
    let thief = desk.open("scenes", "thief", &["--scene", "busy", "--twist", "tells"]);
    let app = desk.reopen(app, "busy", "tells");
    // With short words, the theft most often falls between two.
    let short = (1..40).map(|word| word.to_string()).collect::<Vec<_>>().join(" ");
    for (count, value) in (1..).zip([[LONG; 3].join(" / "), short]) {
        let before = app.presses().len();
        let run = desk.run_command("save", &[&format!("client={value}")]).spawn().unwrap();
        app.wait_for_presses(before + 10);
        desk.display.xdotool(&["windowactivate", "--sync", &thief.window]);
        Ran::of(run).assert_done();
        app.assert_saved(count, json!({"client": value}));
    }
    assert!(thief.saved().is_empty());
}
