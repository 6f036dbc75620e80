//! Done means saved and declined means not, and what a stopped run left never enters the next.

use crate::harness::*;
use lea_core::Task;
use lea_engine::{Run, Runner};
use lea_sim::{App, Form, Sim, Widget};

/// Runs one after another, as separate commands would.
fn replay_each(sim: &Sim, task: &Task, runs: &[&[(&str, &str)]]) -> Vec<&'static str> {
    let mut last = Run::default();
    let play = |values: &&[(&str, &str)]| {
        let setup = setup(sim);
        let mut runner = Runner::new(&setup, Vec::new()).unwrap();
        runner.inherit(last.leftovers.clone());
        last = runner.play(&prepared(task, values), &mut Console::default()).unwrap();
        ending(&last)
    };
    runs.iter().map(play).collect()
}

#[test]
fn a_refusal_after_the_confirmation_is_this_runs() {
    let refusals: [fn(&mut App); 4] = [
        |app| app.status("Error: the server refused it"),
        |app| app.status("Credit limit exceeded"),
        |app| app.status("Record 41 was not saved"),
        |app| app.dialog(Form::message("Error", "The record could not be written.", &["OK"])),
    ];
    for refuse in refusals {
        let sim = open(admission_that(move |app| {
            app.clear();
            app.status("Record 41 saved");
            app.after(900, refuse);
        }));
        let run = replay(&sim, &admission_task(), DURAND);
        assert_eq!((ending(&run), marks(&run).as_str(), run.was_declined()), ("contradicted", "✓✓~", false));
    }
}

#[test]
fn an_answer_is_seen_beside_a_spinner_that_never_stops() {
    fn spin(app: &mut App, turn: usize) {
        let [last, next] = [turn, turn + 1].map(|turn| ["X", "O"][turn % 2]);
        app.rename(last, next);
        app.after(16, move |app| spin(app, turn + 1));
    }
    let answers: [fn(&mut App); 2] = [save, |app| app.status("Error: not saved")];
    for (answer, expected) in answers.into_iter().zip(["done", "contradicted"]) {
        let slow = Widget::button("Save").on_press(move |app| {
            spin(app, 0);
            app.after(700, answer);
        });
        let sim = open(Form::new(TITLE, [Widget::field("Name"), Widget::field("City"), slow, Widget::text("X")]));
        assert_eq!(ending(&replay(&sim, &admission_task(), DURAND)), expected);
        assert_eq!(sim.app().saved().len(), usize::from(expected == "done"));
    }
}

#[test]
fn a_quick_refusal_counts_though_the_last_run_left_the_same() {
    let sim = open(admission_that(|app| {
        app.clear();
        app.status("Record 41 saved");
        app.after(60, |app| app.status("Error: the server refused it"));
    }));
    sim.app().status("Error: the server refused it");
    assert_eq!(ending(&replay(&sim, &admission_task(), DURAND)), "contradicted");
}

#[test]
fn only_an_error_with_no_sign_of_a_save_is_a_refusal() {
    let declined =
        |on_save: fn(&mut App)| replay(&open(admission_that(on_save)), &admission_task(), DURAND).was_declined();
    assert!(declined(|app| app.status("Error: this city is unknown")));
    assert!(!declined(|app| {
        save(app);
        app.status("Error: the printer is offline");
    }));
}

#[test]
fn a_save_with_no_taught_effect_is_unconfirmed_and_hears_a_message() {
    let silent = admission_that(App::save);
    let task = teach(silent.clone(), admit);
    let run = replay(&open(silent), &task, DURAND);
    assert_eq!((ending(&run), run.is_unconfirmed()), ("done", true));
    check_stops(admission_that(|app| app.status("Limit exceeded")), &task, DURAND, "contradicted");
    assert!(!replay(&open(admission()), &admission_task(), DURAND).is_unconfirmed());
}

#[test]
fn a_tab_or_a_tick_that_saved_commits_and_a_search_does_not() {
    let commits = |task: Task| task.steps.iter().map(|step| step.commits).collect::<Vec<_>>();
    let datasheet = admission().with("City", |city| city.on_leave(save));
    let task = teach(datasheet.clone(), |person| person.fill("Name", "Morel").fill("City", "Nantes").key("Tab"));
    check_saves(datasheet, &task, DURAND, DURAND_SAVED);
    assert_eq!(commits(task), [false, false, true]);

    let ticking =
        form([Widget::field("Name"), Widget::checkbox("Present").on_change(|app| app.status("Changes saved"))]);
    assert_eq!(commits(teach(ticking, |person| person.fill("Name", "Morel").click("Present"))), [false, true]);

    let searching = form([Widget::field("Search").on_press(|app| app.status("Three matches"))]);
    assert_eq!(commits(teach(searching, |person| person.fill("Search", "Morel").key("Enter"))), [false, false]);
}

#[test]
fn text_that_a_stopped_run_added_is_not_added_twice() {
    let noting = form([
        Widget::field("Note").holding("Seen."),
        Widget::field("Dose").on_leave(|app| {
            let cut: String = app.value("Dose").chars().take(4).collect();
            app.set("Dose", &cut);
        }),
    ]);
    let task = teach(noting.clone(), |person| person.fill("Note", " Rest").fill("Dose", "20").click("Save"));
    let (sim, stopped) = (open(noting), &[("Note", " Add two."), ("Dose", "12345")]);
    let endings = replay_each(&sim, &task, &[stopped, &[("Note", " Other.")], &[("Note", " Add two.")]]);
    assert_eq!(endings, ["wrong_value", "leftover", "done"]);
    assert_eq!(sim.app().saved(), ["Note=Seen. Add two.; Dose=20"]);
}

#[test]
fn what_the_form_filled_in_for_a_refused_record_is_not_saved_with_the_next() {
    let look_up = |app: &mut App| {
        if app.value("Name") == "Bernard" {
            app.set("Account", "BE68 5390");
        }
    };
    let refusing =
        |app: &mut App| if app.value("City") == "Atlantis" { app.status("Error: no such city") } else { save(app) };
    let form = form([Widget::field("Name").on_leave(look_up), Widget::field("City"), Widget::field("Account")]);
    let form = form.with("Save", |button| button.on_press(refusing));
    let (task, sim) = (teach(form.clone(), admit), open(form));
    let refused = &[("Name", "Bernard"), ("City", "Atlantis")];
    assert_eq!(replay_each(&sim, &task, &[refused, DURAND, DURAND]), ["contradicted", "leftover", "leftover"]);
    assert_eq!(sim.app().saved(), NOTHING);
}

#[test]
fn the_texts_around_a_confirmation_do_not_stand_in_for_it() {
    let answering = |message: &'static str| {
        let on_save = move |app: &mut App| {
            app.set("Notice", "Visiting hours");
            app.status(message);
        };
        form([Widget::field("Name"), Widget::field("City"), Widget::text("Notice")])
            .with("Save", |own| own.on_press(on_save))
    };
    let task = teach(answering("The patient was saved"), admit);
    check_stops(answering("Server busy"), &task, DURAND, "effect_not_seen");
}

/// In a remote desktop, a dialog is no window of its own, and closes only by its texts going.
#[test]
fn an_old_confirmation_counts_once_a_whole_panel_has_gone() {
    const PANEL: [&str; 4] = ["Family doctor", "Insurance company", "Next of kin", "Known allergies"];
    let closing = |count: usize| {
        let widgets = [Widget::field("Name"), Widget::field("City")].into_iter().chain(PANEL.map(Widget::text));
        let on_save = move |app: &mut App| {
            PANEL[..count].iter().for_each(|text| app.set(text, " "));
            app.status("The patient was saved");
        };
        form(widgets).with("Save", |own| own.on_press(on_save))
    };
    let task = teach(closing(4), admit);
    for (count, expected) in [(4, "done"), (1, "effect_not_seen")] {
        let sim = open(closing(count));
        sim.app().status("The patient was saved");
        assert_eq!(ending(&replay(&sim, &task, DURAND)), expected);
    }
}
