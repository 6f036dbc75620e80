//! Dialogs that were taught, and those that were not.

use crate::harness::*;
use lea_core::{DialogKind, Rule};
use lea_sim::{App, Form, Person, Widget};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn notice() -> Form {
    Form::message("Information", "A new version is available.", &["OK"])
}

/// A dialog whose Yes saves the form.
fn question(text: &str) -> Form {
    Form::message("Question", text, &["Yes", "No"]).with("Yes", |yes| {
        yes.on_press(|app| {
            app.close();
            save(app);
        })
    })
}

fn asking(text: &'static str) -> Form {
    admission_that(move |app| app.dialog(question(text)))
}

const REPLACE: &str = "This record already exists. Replace it?";
const DELETE: &str = "Delete the earlier records permanently?";
const KEEP: &str = "Add this patient to the register?";

#[test]
fn a_notice_at_the_start_is_dismissed() {
    let sim = open(admission());
    sim.app().dialog(notice());
    assert_eq!(ending(&replay(&sim, &admission_task(), DURAND)), "done");
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
    assert_eq!(sim.app().presses("OK"), 1);
}

#[test]
fn a_notice_in_the_middle_of_a_word_loses_no_letter() {
    let interrupted = admission().with("City", |city| {
        city.on_change(|app| {
            if app.value("City") == "Br" && app.presses("OK") == 0 {
                app.dialog(notice());
            }
        })
    });
    let sim = check_saves(interrupted, &admission_task(), DURAND, DURAND_SAVED);
    assert_eq!(sim.app().presses("OK"), 1);
}

/// The space would press a button of the question. The old text starts with the same word, which proves nothing.
#[test]
fn a_space_waits_while_a_field_still_shows_its_old_text() {
    let task = admission_task();
    // One of these words ends just where a piece of the value does.
    for length in 2..=24 {
        let (word, keys) = (&"Montagnedessaintsmartyrs"[..length], Arc::new(AtomicUsize::new(0)));
        let (old, counted) = (format!("{word} Est"), keys.clone());
        let slow = admission().with("City", |city| {
            city.holding(&old.clone()).on_change(move |app| {
                app.set("City", &old);
                if counted.fetch_add(1, Relaxed) == 0 {
                    app.status("Modified");
                    app.after(300, |app| app.dialog(question(REPLACE)));
                }
            })
        });
        check_stops(slow, &task, &[("Name", "Durand"), ("City", &format!("{word} Ouest"))], "unexpected_dialog");
        assert_eq!(keys.load(Relaxed), length);
    }
}

#[test]
fn a_notice_that_keeps_coming_back_stops_the_run() {
    fn nag(app: &mut App) {
        app.dialog(notice().with("OK", |ok| {
            ok.on_press(|app| {
                app.close();
                app.after(50, nag);
            })
        }));
    }
    let sim = check_stops(admission_that(nag), &admission_task(), DURAND, "dialog_returns");
    assert_eq!(sim.app().presses("OK"), 3);
}

#[test]
fn an_error_dialog_is_no_success() {
    let refusing = admission_that(|app| app.dialog(Form::message("Error", "The record could not be saved.", &["OK"])));
    let sim = check_stops(refusing, &admission_task(), DURAND, "contradicted");
    assert_eq!(sim.app().presses("Save"), 1);
}

#[test]
fn a_question_is_left_open_when_nobody_is_there() {
    let task = admission_task();
    for text in [REPLACE, DELETE, KEEP] {
        let sim = check_stops(asking(text), &task, DURAND, "unexpected_dialog");
        assert_eq!(sim.app().titles(), [TITLE, "Question"]);
    }
}

#[test]
fn a_rule_answers_its_own_kind_of_question_and_no_other() {
    let mut task = admission_task();
    task.rules.push(Rule { kind: DialogKind::Overwrite, text: None, answer: "Yes".into() });
    check_saves(asking(REPLACE), &task, DURAND, DURAND_SAVED);
    check_stops(asking(DELETE), &task, DURAND, "unexpected_dialog");
}

#[test]
fn the_run_goes_on_once_a_person_has_answered() {
    let sim = open(asking(REPLACE));
    let answer = || _ = sim.person().pause(5000).click("Yes");
    let run = play(
        &sim,
        &prepared(&admission_task(), DURAND),
        &mut Console { on_pause: Some(&answer), ..Console::default() },
    );
    assert_eq!(ending(&run), "done");
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
    assert_eq!(sim.app().presses("Save"), 1);
}

#[test]
fn a_progress_window_is_waited_out() {
    let slow = admission_that(|app| {
        app.dialog(Form::message("Working", "Please wait a moment", &["Cancel"]));
        app.after(6000, |app| {
            app.close();
            save(app);
        });
    });
    let sim = check_saves(slow, &admission_task(), DURAND, DURAND_SAVED);
    assert_eq!(sim.app().presses("Cancel"), 0);
}

#[test]
fn a_taught_question_is_answered_unless_it_asks_something_else() {
    let task = teach(asking(KEEP), |person| admit(person).click("Yes"));
    check_saves(asking(KEEP), &task, DURAND, DURAND_SAVED);
    check_stops(asking(DELETE), &task, DURAND, "unexpected_dialog");
}

/// Its New button opens a dialog with these fields.
fn with_editor(name: Widget, city: Widget) -> Form {
    let ok = Widget::button("OK").on_press(|app| {
        let name = app.value("Name");
        app.close();
        app.set("Last", &name);
        app.save();
        app.status("Patient added");
    });
    let editor = Form::new("New patient", [name, city, ok]);
    Form::new(TITLE, [Widget::field("Last"), Widget::button("New").on_press(move |app| app.dialog(editor.clone()))])
}

fn fill_editor(person: Person) -> Person {
    person.click("New").fill("Name", "Morel").fill("City", "Nantes").click("OK")
}

#[track_caller]
fn check_editor(name: Widget) {
    let form = with_editor(name, Widget::field("City"));
    let task = teach(form.clone(), fill_editor);
    check_saves(form, &task, DURAND, "Last=Durand");
}

#[test]
fn a_taught_dialog_is_filled_in() {
    check_editor(Widget::field("Name"));
}

#[test]
fn a_taught_dialog_whose_title_follows_the_typing_is_filled_in() {
    check_editor(Widget::field("Name").on_change(|app| {
        let name = app.value("Name");
        app.set_title(&format!("New patient - {name}"));
    }));
}

#[test]
fn a_value_is_read_again_after_a_later_one_has_changed_the_title() {
    let with = |wipes: bool| {
        let city = Widget::field("City").on_change(move |app| {
            let city = app.value("City");
            app.set_title(&format!("New patient - {city}"));
            if wipes {
                app.set("Name", "");
            }
        });
        with_editor(Widget::field("Name"), city)
    };
    let task = teach(with(false), fill_editor);
    check_saves(with(false), &task, DURAND, "Last=Durand");
    check_stops(with(true), &task, DURAND, "wrong_value");
}
