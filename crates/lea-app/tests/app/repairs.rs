//! The application changes, a run stops, and a person repairs the task. Each case is judged by what the form saved.

use crate::harness::*;
use lea_app::repair::{RepairOptions, Stopped, Way, repair};
use lea_app::rows::{BatchOptions, enter};
use lea_app::run::run;
use lea_core::RowStatus::{Done, Pending, Refused, Uncertain};
use lea_core::{Code, Remedy};
use lea_sim::{App, Form, Person, Widget};
use lea_store::Cause;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const ROWS: &str = "Name;City;Ward\nAubert;Lyon;North\nCaron;Metz;South\nDumas;Pau;East\n";

fn save(app: &mut App) {
    app.save();
    app.clear();
    app.status(&format!("Record {} saved", 40 + app.saved().len()));
}

fn form(rest: impl IntoIterator<Item = Widget>) -> Form {
    Form::new(TITLE, [Widget::field("Name"), Widget::field("City")].into_iter().chain(rest))
}

fn renamed() -> Form {
    form([
        Widget::button("Draft").on_press(|app| app.status("Kept for later")),
        Widget::button("Submit").on_press(save),
    ])
}

fn with_required_ward() -> Form {
    let checked = Widget::button("Save")
        .on_press(|app| if app.value("Ward").is_empty() { app.status("Error: Ward is required") } else { save(app) });
    form([Widget::field("Ward"), checked, Widget::button("Clear").on_press(App::clear)])
}

fn with_question() -> Form {
    let question = || {
        let yes = Widget::button("Proceed").on_press(|app| {
            app.close();
            save(app);
        });
        Form::new(
            "Admission rules",
            [Widget::text("Has the patient read the house rules?"), yes, Widget::button("Back").on_press(App::close)],
        )
    };
    form([Widget::button("Save").on_press(move |app| app.dialog(question()))])
}

impl User {
    /// Gives why the file stopped short.
    fn enter_rows(&self) -> Option<Code> {
        let outcome = enter(self.app(), &options(&[]), &file("rows.csv", ROWS));
        outcome.map_or_else(Some, |outcome| outcome.error).inspect(|error| println!("{error}")).map(|error| error.code)
    }

    /// Gives why the record is still not finished.
    fn repair(&self, way: Way, show: impl FnOnce(Person) -> Person) -> Option<Code> {
        let (number, is_finished) =
            (Stopped::of(&self.vault, TASK).unwrap().run.number, Arc::new(AtomicBool::new(false)));
        show(self.sim.person().pause(6000));
        let flag = is_finished.clone();
        self.sim.app().after(20_000, move |_| flag.store(true, Relaxed));
        let repaired = repair(self.app(), &RepairOptions { run: options(&[]), number, way, is_finished });
        repaired
            .map_or_else(Some, |repaired| repaired.outcome.error())
            .inspect(|error| println!("{error}"))
            .map(|error| error.code)
    }

    #[track_caller]
    fn check_rest_goes_in_unaided(&self) {
        assert_eq!(self.saved(), ["Aubert"]);
        assert_eq!(self.statuses(), [Done]);
        assert_eq!(self.vault.last_version(TASK).unwrap().cause, Cause::Repaired);
        assert_eq!(self.enter_rows(), None);
        assert_eq!(self.saved(), ["Aubert", "Caron", "Dumas"]);
    }
}

#[test]
fn a_renamed_button_is_shown_and_then_named_in_the_steps() {
    let user = User::taught().facing(renamed());
    assert_eq!(user.enter_rows(), Some(Code::NotFound));
    assert_eq!(Stopped::of(&user.vault, TASK).unwrap().ways(), [Way::ShowControl, Way::ByHand]);
    assert_eq!(user.repair(Way::ShowControl, |person| person.click("Submit")), None);
    user.check_rest_goes_in_unaided();
    let outcome = run(user.app(), &options(&[])).unwrap();
    assert!(outcome.steps()[2].words.to_string().contains("« Submit »"));
}

#[test]
fn a_renamed_button_that_is_pressed_by_hand_takes_the_old_ones_place() {
    let user = User::taught().facing(renamed());
    user.enter_rows();
    assert_eq!(user.repair(Way::ByHand, |person| person.click("Submit")), None);
    user.check_rest_goes_in_unaided();
    assert_eq!(user.task().steps.len(), 3);
}

#[test]
fn a_new_required_field_becomes_a_step_whoever_then_saves() {
    for saves_herself in [false, true] {
        let user = User::taught().facing(with_required_ward());
        assert_eq!(user.enter_rows(), Some(Code::Contradicted));
        let error = user.repair(Way::ByHand, |person| {
            let person = person.fill("Ward", "North");
            if saves_herself { person.click("Save") } else { person }
        });
        assert_eq!(error, None);
        user.check_rest_goes_in_unaided();
        assert_eq!(user.sim.app().saved()[2], "Name=Dumas; City=Pau; Ward=East");
    }
}

#[test]
fn a_new_dialog_is_answered_from_then_on_even_after_a_first_no() {
    for says_no_first in [false, true] {
        let user = User::taught().facing(with_question());
        assert_eq!(user.enter_rows(), Some(Code::UnexpectedDialog));
        let error = user.repair(Way::ByHand, |person| {
            if says_no_first { person.click("Back").pause(1500).click("Save").pause(1500) } else { person }
                .click("Proceed")
        });
        assert_eq!(error, None);
        user.check_rest_goes_in_unaided();
    }
}

#[test]
fn an_answer_that_saves_nothing_is_not_learnt() {
    let user = User::taught().facing(with_question());
    user.enter_rows();
    assert_eq!(user.repair(Way::ByHand, |person| person.click("Back")), Some(Code::BadEdit));
    assert_eq!((user.statuses(), user.vault.versions(TASK).unwrap().len()), (vec![Uncertain], 1));
}

#[test]
fn a_press_that_is_refused_again_is_no_save() {
    let refusing = with_required_ward().with("Save", |button| {
        button.on_press(|app| match &*app.value("Ward") {
            "" => app.dialog(Form::message("Error", "Error: Ward is required.", &["OK"])),
            _ => save(app),
        })
    });
    let user = User::taught().facing(refusing);
    user.enter_rows();
    if user.sim.app().titles().len() > 1 {
        user.sim.app().close();
    }
    assert_eq!(
        user.repair(Way::ByHand, |person| person
            .click("Save")
            .pause(1500)
            .click("OK")
            .pause(1000)
            .fill("Ward", "North")),
        None
    );
    user.check_rest_goes_in_unaided();
}

#[test]
fn a_changed_value_a_second_record_or_an_emptied_form_is_left_to_the_person() {
    type Steps = fn(Person) -> Person;
    let cases: [(Steps, Code, usize); 3] = [
        (|person| person.click("City").key("Ctrl+A").types("Paris").fill("Ward", "North"), Code::CannotRepair, 0),
        (
            |person| {
                person.fill("Ward", "North").click("Save").fill("Name", "Caron").fill("Ward", "South").click("Save")
            },
            Code::CannotRepair,
            2,
        ),
        (|person| person.fill("Ward", "North").click("Clear"), Code::BadEdit, 0),
    ];
    for (show, code, saved) in cases {
        let user = User::taught().facing(with_required_ward());
        user.enter_rows();
        assert_eq!(
            (user.repair(Way::ByHand, show), user.saved().len(), user.statuses()),
            (Some(code), saved, vec![Uncertain])
        );
    }
}

#[test]
fn the_right_button_pressed_by_hand_replaces_one_that_was_shown_by_mistake() {
    let user = User::taught().facing(renamed());
    user.enter_rows();
    user.repair(Way::ShowControl, |person| person.click("Draft"));
    assert_eq!(user.repair(Way::ByHand, |person| person.click("Submit")), None);
    user.check_rest_goes_in_unaided();
    assert_eq!(user.sim.app().presses("Draft"), 1);
}

#[test]
fn it_worked_adds_what_was_seen_and_keeps_the_check() {
    let reworded = Widget::button("Save").on_press(|app| {
        if app.value("City") != "Nowhere" {
            app.save();
            let name = app.value("Name");
            app.status(&format!("Patient {name} is on the list"));
        }
    });
    let user = User::taught().facing(form([reworded]));
    let old = user.task().steps[2].effects.clone();
    assert_eq!((user.enter_rows(), user.statuses()), (Some(Code::EffectNotSeen), vec![Uncertain]));
    assert_eq!(user.repair(Way::ItWorked, |person| person), None);
    user.check_rest_goes_in_unaided();
    assert_eq!(user.task().steps[2].effects[1..], old);
    let ignored = run(user.app(), &options(&[("Name", "Evrard"), ("City", "Nowhere")])).unwrap();
    assert_eq!(ignored.error().unwrap().code, Code::EffectNotSeen);
}

#[test]
fn a_step_whose_field_is_gone_can_be_made_optional() {
    let user = User::taught().facing(Form::new(TITLE, [Widget::field("Name"), Widget::button("Save").on_press(save)]));
    assert_eq!(user.enter_rows(), Some(Code::NotFound));
    assert_eq!(user.repair(Way::Optional, |person| person), None);
    user.check_rest_goes_in_unaided();
}

#[test]
fn a_wrong_control_is_not_kept_and_a_wrong_repair_is_undone() {
    let user = User::taught().facing(renamed());
    let taught = user.task();
    user.vault.approve(&taught, &[1], true).unwrap();
    user.enter_rows();
    assert_eq!(user.repair(Way::ShowControl, |person| person.click("Draft")), Some(Code::EffectNotSeen));
    assert_eq!((user.task(), user.statuses()), (taught.clone(), vec![Uncertain]));

    assert_eq!(user.repair(Way::ItWorked, |person| person), None);
    let changes = user.vault.last_version(TASK).unwrap().changes;
    assert!(changes[0].to_string().contains("« Draft » instead of"), "{changes:?}");
    assert!(user.vault.approved_steps(&user.task()).unwrap().is_empty());
    user.vault.revert_task(TASK, 1).unwrap();
    assert_eq!((user.task(), user.vault.last_version(TASK).unwrap().cause), (taught, Cause::Reverted(1)));
}

#[test]
fn a_value_that_changed_since_the_stop_is_not_saved() {
    let user = User::taught().facing(with_required_ward());
    user.enter_rows();
    user.sim.app().set("Name", "Somebody else");
    user.repair(Way::ByHand, |person| person.fill("Ward", "North"));
    assert!(user.saved().iter().all(|name| name == "Aubert"), "{:?}", user.saved());
}

#[test]
fn a_repair_by_hand_leaves_its_row_in_doubt_only_if_something_was_done() {
    let user = User::taught().facing(renamed());
    user.enter_rows();
    assert_eq!(
        (user.repair(Way::ByHand, |person| person), user.statuses()),
        (Some(Code::NothingRecorded), vec![Pending])
    );

    let cancel = user.cancel.borrow().clone();
    user.sim.app().after(15_000, move |_| cancel.cancel());
    assert_eq!(user.repair(Way::ByHand, |person| person.click("Submit")), Some(Code::Interrupted));
    assert_eq!((user.statuses(), user.vault.versions(TASK).unwrap().len()), (vec![Uncertain], 1));
}

#[test]
fn a_stop_cannot_be_repaired_once_the_task_has_changed() {
    let user = User::taught().facing(renamed());
    let error = run(user.app(), &options(&[])).unwrap().error().unwrap();
    assert!(error.next.remedies.contains(&Remedy::Repair { task: TASK.into(), run: 1 }));
    lea_app::edit::apply(&user.vault, &user.task(), |task| lea_app::edit::swap_steps(task, 0, 1)).unwrap();
    assert_eq!(Stopped::of(&user.vault, TASK).err().unwrap().code, Code::CannotRepair);
}

#[test]
fn a_missing_button_refuses_no_row_and_stops_the_batch() {
    let user = User::taught().facing(renamed());
    let rows = BatchOptions { keep_going: true, ..file("rows.csv", &format!("{ROWS}Evrard;Albi;West\n")) };
    let outcome = enter(user.app(), &options(&[]), &rows).unwrap();
    assert_eq!((outcome.error.unwrap().code, outcome.tally.of(Pending)), (Code::NotFound, 4));
    assert_eq!(user.statuses(), [Pending; 3]);
    assert_eq!(user.repair(Way::ShowControl, |person| person.click("Submit")), None);
    assert_eq!(user.saved(), ["Dumas"]);
}

#[test]
fn a_button_that_only_one_row_lacks_refuses_that_row() {
    let moody = admission().with("City", |field| {
        field.on_change(|app| match &*app.value("City") {
            "Metz" => app.rename("Save", "Locked"),
            "Pau" => app.rename("Locked", "Save"),
            _ => {}
        })
    });
    let user = User::taught().facing(moody);
    let outcome =
        enter(user.app(), &options(&[]), &BatchOptions { keep_going: true, ..file("rows.csv", ROWS) }).unwrap();
    assert_eq!((outcome.tally.of(Refused), user.statuses()), (1, vec![Done, Refused, Done]));
}

#[test]
fn a_row_that_a_person_saves_during_a_pause_is_not_entered_again() {
    let user = User::taught().facing(Form::new(TITLE, [Widget::field("Name"), Widget::button("Save").on_press(save)]));
    user.answers.borrow_mut().push("");
    user.sim.person().pause(60_000).click("Save");
    assert_eq!(user.enter_rows(), Some(Code::NotFound));
    assert_eq!((user.saved(), user.statuses()), (vec!["Aubert".to_owned()], vec![Uncertain]));
}
