//! Single runs: their secrets, their undoing and their trace.

use crate::harness::*;
use lea_app::rows::{BatchOptions, enter};
use lea_app::run::run;
use lea_app::undo::undo;
use lea_core::{Code, Remedy};
use lea_sheets::Source;
use lea_sim::{Form, Widget};
use std::fs::{self, File};

fn with_login() -> User {
    let save = Widget::button("Save").on_press(|app| {
        app.save();
        app.clear();
        app.status(&format!("Record {} saved", 40 + app.saved().len()));
    });
    let form = Form::new(TITLE, [Widget::field("Name"), Widget::field("Password").masked(), save]);
    User::taught_on(form, |person| person.fill("Name", "Morel").fill("Password", "taught").click("Save"))
}

#[test]
fn a_run_is_kept_with_what_it_entered() {
    let user = User::taught();
    let outcome = run(user.app(), &options(&[("Name", "Durand"), ("City", "Brest")])).unwrap();
    assert_eq!(user.sim.app().saved(), ["Name=Durand; City=Brest"]);
    assert_eq!((outcome.error(), outcome.number, outcome.left_no_trace()), (None, Some(1), false));
}

#[test]
fn a_missing_secret_is_refused_with_how_to_give_it() {
    let user = with_login();
    let error = run(user.app(), &options(&[])).err().unwrap();
    let remedy =
        Remedy::GiveSecret { task: Some(TASK.into()), name: "Password".into(), variable: "LEA_SECRET_PASSWORD".into() };
    assert_eq!((error.code, error.next.remedies, user.sim.inputs()), (Code::MissingSecret, vec![remedy], 0));
}

#[test]
fn undo_puts_back_what_the_last_run_replaced_once() {
    let user = User::taught_on(admission(), |person| person.fill("Name", "Morel"));
    user.sim.app().set("Name", "Dumas");
    run(user.app(), &options(&[("Name", "Caron")])).unwrap();
    assert_eq!(user.sim.app().value("Name"), "Caron");
    assert_eq!(undo(user.app(), 3).unwrap().count, 1);
    assert_eq!(user.sim.app().value("Name"), "Dumas");
    assert_eq!(undo(user.app(), 3).err().map(|error| error.code), Some(Code::NothingToUndo));
}

#[test]
fn the_trace_follows_each_row_and_holds_no_value_or_secret() {
    let user = with_login();
    user.vault.set_secret(Some(TASK), "Password", "hunter2").unwrap();
    let data = Source::Memory { name: "rows.csv".into(), bytes: b"Name\nAubert\nCaron\n"[..].into() };
    let file = File::create(user.path("trace")).unwrap();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_writer(file).finish();
    let _guard = tracing::subscriber::set_default(subscriber);
    enter(user.app(), &options(&[]), &BatchOptions::of(data)).unwrap();
    assert_eq!(user.sim.app().saved()[1], "Name=Caron; Password=hunter2");
    let trace = fs::read_to_string(user.path("trace")).unwrap();
    assert!(trace.lines().any(|line| line.contains("row{line=3}") && line.contains("status=Done")), "{trace}");
    assert!(["Aubert", "Caron", "hunter2"].iter().all(|value| !trace.contains(value)), "{trace}");
}
