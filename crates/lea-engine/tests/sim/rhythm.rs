//! A step learns from its verified runs how soon the application answers.

use crate::harness::*;
use lea_core::{LocationCache, Task};
use lea_engine::{Runner, Services};
use lea_sim::{App, Form};
use std::collections::HashMap;

/// Runs `task` on each form in turn, with the memory that the runs before it left. Gives how the last one ended.
fn replay_in_turn(task: &Task, forms: impl IntoIterator<Item = Form>) -> &'static str {
    let mut memory: HashMap<String, LocationCache> = HashMap::new();
    let play = |form| {
        let (sim, recall) = (open(form), |_: &str, key: &str| memory.get(key).cloned().unwrap_or_default());
        let services = Services { recall: &recall, ..setup(&sim) };
        let run = Runner::new(&services, Vec::new()).unwrap().play(&prepared(task, DURAND), &mut Console::default());
        let run = run.unwrap();
        memory.extend(run.updates.iter().flat_map(|updates| updates.memories.clone()));
        ending(&run)
    };
    forms.into_iter().map(play).collect::<Vec<_>>().pop().unwrap()
}

fn answering_in(milliseconds: u64) -> Form {
    admission_that(move |app| app.after(milliseconds, save))
}

#[test]
fn a_step_that_was_slow_is_given_longer() {
    let task = admission_task();
    assert_eq!(replay_in_turn(&task, [6000, 6000, 14_000].map(answering_in)), "done");
    assert_eq!(replay_in_turn(&task, [100, 100, 14_000].map(answering_in)), "effect_not_seen");
}

#[test]
fn a_timeout_that_the_task_gives_is_kept() {
    let mut task = admission_task();
    task.steps[2].timeout = Some(8);
    assert_eq!(replay_in_turn(&task, [6000, 6000, 14_000].map(answering_in)), "effect_not_seen");
}

/// The form clears at once, and still shows the last run's confirmation.
#[test]
fn an_old_confirmation_does_not_pass_before_a_slow_server_has_answered() {
    let saving = |answer: fn(&mut App)| {
        admission_that(move |app| {
            app.clear();
            app.after(3000, answer);
        })
    };
    let mut task = teach(admission_that(confirm_and_clear), admit);
    let refused = || {
        let form = saving(|app| app.status("Error: the server refused it"));
        form.with("Name", |name| name.on_change(|app| app.status("The record is saved")))
    };
    let forms = [saving(confirm_and_clear), saving(confirm_and_clear), refused()];
    assert_eq!(replay_in_turn(&task, forms), "contradicted");
    task.steps[2].timeout = Some(12);
    assert_eq!(replay_in_turn(&task, [refused()]), "contradicted");
}

#[test]
fn a_confirmation_that_was_slow_when_taught_is_awaited_in_the_first_run() {
    let saving = |delay, answer: fn(&mut App)| {
        admission_that(move |app| {
            app.clear();
            app.after(delay, answer);
        })
    };
    let task = teach(saving(1500, confirm_and_clear), |person| admit(person).pause(2000));
    let refused = saving(3000, |app| app.status("Error: the server refused it"))
        .with("Name", |name| name.on_change(|app| app.status("The record is saved")));
    assert_eq!(replay_in_turn(&task, [refused]), "contradicted");
}

fn confirm_and_clear(app: &mut App) {
    app.clear();
    app.status("The record is saved");
}
