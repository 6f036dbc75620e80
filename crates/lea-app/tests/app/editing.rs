//! Changing a task without its file, and trying it.

use crate::harness::*;
use lea_app::edit;
use lea_app::record::{Lesson, Splice};
use lea_app::rows::enter;
use lea_app::run::{RunMode, RunOptions, run};
use lea_core::{Code, Condition, Result, RowStatus, Task};
use lea_sim::{Form, Widget};
use lea_store::{Cause, LogFilter};

fn with(more: Widget) -> Form {
    let save = Widget::button("Save").on_press(|app| {
        app.save();
        app.clear();
        app.status(&format!("Record {} saved", 40 + app.saved().len()));
    });
    Form::new(TITLE, [Widget::field("Name"), Widget::field("City"), more, save])
}

impl User {
    fn edit(&self, change: impl FnOnce(&mut Task) -> Result<()>) -> Option<Code> {
        edit::apply(&self.vault, &self.task(), change)
            .err()
            .inspect(|error| println!("{error}"))
            .map(|error| error.code)
    }

    #[track_caller]
    fn runs(&self, values: &[(&str, &str)]) {
        assert_eq!(run(self.app(), &options(values)).unwrap().error(), None);
    }
}

#[test]
fn a_trial_stops_short_of_the_save_and_takes_its_entries_back() {
    let form = with(Widget::checkbox("Urgent"));
    let user = User::taught_on(form, |person| {
        person.fill("Name", "Morel").fill("City", "Nantes").click("Urgent").click("Save")
    });
    user.sim.app().set("City", "Paris");
    let before = ["Name", "City", "Urgent"].map(|label| user.sim.app().value(label));
    let outcome = run(user.app(), &RunOptions { mode: RunMode::Trial, ..options(&[]) }).unwrap();
    let trial = outcome.trial().unwrap();
    assert_eq!((outcome.error(), trial.outline.as_ref().unwrap().step, trial.taken_back), (None, 4, 3));
    assert_eq!(["Name", "City", "Urgent"].map(|label| user.sim.app().value(label)), before);
    assert_eq!((user.sim.app().presses("Save"), user.vault.runs(None).unwrap().len()), (0, 0));
}

#[test]
fn steps_that_are_shown_go_in_before_the_save() {
    let (user, error) = User::taught()
        .teach(Lesson::Steps(Splice::Before(2)), with(Widget::field("Ward")), |person| person.fill("Ward", "North"));
    assert_eq!(error, None);
    user.runs(&[("Name", "Aubert"), ("City", "Lyon"), ("Ward", "South")]);
    assert_eq!(user.sim.app().saved(), ["Name=Aubert; City=Lyon; Ward=South"]);
    assert!(user.vault.last_version(TASK).unwrap().changes[0].to_string().starts_with("Step 3 is new"));
}

#[test]
fn a_task_that_is_taught_again_keeps_its_record_of_rows() {
    for first in [0, 1] {
        let user = User::taught();
        enter(user.app(), &options(&[]), &file("rows.csv", "Name;City;Ward\nAubert;Lyon;North\n")).unwrap();
        let (user, error) = user.teach(Lesson::Steps(Splice::From(first)), with(Widget::field("Ward")), |person| {
            let person = if first == 0 { person.fill("Name", "Petit") } else { person };
            person.fill("City", "Brest").fill("Ward", "West").click("Save")
        });
        assert_eq!(error, None);
        let rows = file("rows.csv", "Name;City;Ward\nAubert;Lyon;North\nCaron;Metz;South\n");
        assert_eq!(enter(user.app(), &options(&[]), &rows).unwrap().error, None);
        assert_eq!(user.sim.app().saved(), ["Name=Caron; City=Metz; Ward=South"]);
    }
}

#[test]
fn a_save_cannot_be_moved_before_its_fields() {
    let user = User::taught();
    assert_eq!(
        [(1, 2), (2, 1)].map(|(one, other)| user.edit(|task| edit::swap_steps(task, one, other))),
        [Some(Code::BadEdit); 2]
    );
    assert_eq!(user.edit(|task| edit::swap_steps(task, 0, 1)), None);
    let causes: Vec<Cause> = user.vault.versions(TASK).unwrap().iter().map(|own| own.cause).collect();
    assert_eq!(causes, [Cause::Taught, Cause::Edited]);
}

#[test]
fn a_branch_is_made_around_steps() {
    let user = User::taught();
    let condition =
        Condition { unless_parameter: Some("Name".into()), equals: Some("Caron".into()), ..Condition::default() };
    assert_eq!(user.edit(|task| edit::make_branch(task, 1..2, 0, condition.clone())), None);
    assert_eq!(user.edit(|task| edit::make_branch(task, 0..3, 0, condition)), Some(Code::BadEdit));
    user.runs(&[("Name", "Aubert"), ("City", "Lyon")]);
    user.runs(&[("Name", "Caron"), ("City", "Metz")]);
    assert_eq!(user.sim.app().saved(), ["Name=Aubert; City=Lyon", "Name=Caron; City="]);
}

#[test]
fn a_loop_needs_the_step_that_adds_its_line() {
    let user = User::taught();
    assert_eq!(user.edit(|task| edit::make_line_loop(task, 0..2)), Some(Code::BadEdit));
    assert_eq!(user.edit(|task| edit::make_line_loop(task, 0..3)), None);
    user.runs(&[("Name", "Aubert"), ("City", "Lyon"), ("Name", "Caron"), ("City", "Metz")]);
    assert_eq!(user.sim.app().saved(), ["Name=Aubert; City=Lyon", "Name=Caron; City=Metz"]);
}

#[test]
fn a_click_becomes_a_choice_among_its_neighbours() {
    let choose = |ward: &'static str| {
        Widget::button(ward).on_press(move |app| {
            app.set("City", ward);
            app.status(&format!("Moved to {ward}"));
        })
    };
    let mut widgets = vec![Widget::field("Name"), Widget::field("City"), choose("North"), choose("South")];
    widgets.push(Widget::button("Save").on_press(|app| {
        app.save();
        app.clear();
        app.status("Record saved");
    }));
    let user =
        User::taught_on(Form::new(TITLE, widgets), |person| person.fill("Name", "Morel").click("North").click("Save"));
    assert_eq!(user.edit(|task| edit::make_parameter(task, 2, "Button")), Some(Code::BadEdit));
    assert_eq!(user.edit(|task| edit::make_parameter(task, 1, "Ward")), None);
    user.runs(&[("Name", "Aubert"), ("Ward", "South")]);
    assert_eq!(user.sim.app().saved(), ["Name=Aubert; City=South"]);
}

#[test]
fn a_lists_options_are_learnt() {
    let form = with(Widget::dropdown("Ward", &["North", "South", "East"]));
    let user = User::taught_on(form, |person| person.fill("Name", "Morel").click("Ward").click("South").click("Save"));
    assert_eq!(user.task().parameter("Ward").unwrap().options, ["North", "South", "East"]);
}

#[test]
fn the_log_is_searched_across_a_rename_and_names_each_run() {
    let user = User::taught();
    user.runs(&[("Name", "Aubert"), ("City", "Lyon")]);
    edit::rename_task(&user.vault, &user.task(), "welcome").unwrap();
    let (filter, mut runs) =
        (LogFilter { task: Some("welcome".into()), words: "lyon AUBERT".into(), ..LogFilter::default() }, Vec::new());
    user.vault
        .search_log(&filter, |logged| {
            runs.push(logged.entry.run);
            true
        })
        .unwrap();
    assert_eq!(runs, [Some(1)]);
}

#[test]
fn a_button_that_only_opens_the_form_ends_no_trial_and_leaves_no_row_in_doubt() {
    for (caption, last_step, status) in [("New patient", 4, RowStatus::Refused), ("Duplicate", 1, RowStatus::Uncertain)]
    {
        let form = || {
            let opener = Widget::button(caption).on_press(|app| app.status("Fill in the patient's details"));
            with(Widget::dropdown("Ward", &["North", "South"])).with("City", |_| opener)
        };
        let user = User::taught_on(form(), |person| {
            person.click(caption).fill("Name", "Morel").click("Ward").click("South").click("Save")
        });
        let outcome = run(user.app(), &RunOptions { mode: RunMode::Trial, ..options(&[]) }).unwrap();
        assert_eq!(outcome.trial().unwrap().outline.as_ref().unwrap().step, last_step);

        let user = user.facing(form());
        enter(user.app(), &options(&[]), &file("rows.csv", "Name;Ward\nAubert;West\n")).unwrap();
        assert_eq!((user.statuses(), user.saved().len()), (vec![status], 0));
    }
}

#[test]
fn a_save_that_is_taught_again_still_names_each_runs_record() {
    let form = |caption: &str, name: &str| {
        let save = Widget::button(caption).on_press(|app| {
            let name = app.value("Name");
            app.save();
            app.status(&format!("The record of {name} is saved"));
        });
        Form::new(TITLE, [Widget::field("Name").holding(name), save])
    };
    let user = User::taught_on(form("Save", ""), |person| person.fill("Name", "Morel").click("Save"));
    let (user, error) =
        user.teach(Lesson::Steps(Splice::Before(1)), form("Save", "Petit"), |person| person.click("Save"));
    assert_eq!(error, Some(Code::BadEdit));
    let (user, _) =
        user.teach(Lesson::Steps(Splice::From(1)), form("Commit", "Petit"), |person| person.click("Commit"));
    user.runs(&[("Name", "Aubert")]);
}
