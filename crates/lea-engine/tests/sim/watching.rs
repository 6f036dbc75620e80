//! Watching a person at work, and taking a turn.

use crate::harness::*;
use lea_core::Observation;
use lea_engine::{Run, Watcher, find_window};
use lea_sim::{Form, Sim, Widget};
use std::sync::Arc;
use std::time::Duration;

fn watch(sim: &Sim) -> Watcher {
    let windows = vec![find_window(sim, TITLE).unwrap()];
    Watcher::start(Arc::new(sim.clone()), Box::new(sim.clone()), windows, |_| Ok(())).unwrap()
}

/// Follows the person to their last gesture and a little further. Gives the steps that were settled meanwhile.
fn follow(watcher: &mut Watcher, sim: &Sim) -> Vec<Observation> {
    sim.person().pause(1000);
    let mut settled = Vec::new();
    while !sim.is_person_done() {
        sim.wait(100);
        watcher.listen(Duration::ZERO).unwrap();
        watcher.glance();
        settled.extend(watcher.digest().into_iter().flatten());
    }
    settled
}

/// All that the person is seen to do.
fn observe(watcher: &mut Watcher, sim: &Sim) -> Vec<String> {
    in_words(&[follow(watcher, sim), watcher.flush()].concat())
}

fn in_words(steps: &[Observation]) -> Vec<String> {
    let words = |seen: &Observation| {
        let (action, target) =
            (seen.step.action.name(), seen.step.target.as_ref().map_or("", |target| target.caption()));
        format!("{action} {target} {}", seen.value().unwrap_or_default()).trim_end().to_owned()
    };
    steps.iter().map(words).collect()
}

#[test]
fn gestures_become_steps_with_their_values_and_nothing_is_sent() {
    let sim = open(admission());
    let mut watcher = watch(&sim);
    admit(sim.person()).fill("Name", "Durand").key("Tab").types("Brest").click("Save");
    let expected =
        ["set Name Morel", "set City Nantes", "click Save", "set Name Durand", "set City Brest", "click Save"];
    assert_eq!(observe(&mut watcher, &sim), expected);
    assert_eq!(sim.inputs(), 0);
}

#[test]
fn a_tick_and_a_choice_are_seen() {
    let sim = open(form([Widget::checkbox("Urgent"), Widget::dropdown("Ward", &["Cardiology", "Surgery"])]));
    let mut watcher = watch(&sim);
    sim.person().click("Urgent").click("Ward").click("Surgery");
    assert_eq!(observe(&mut watcher, &sim), ["check Urgent yes", "select Ward Surgery"]);
}

#[test]
fn a_step_shows_before_it_is_settled() {
    let sim = open(admission());
    let mut watcher = watch(&sim);
    sim.person().fill("Name", "Morel");
    assert_eq!(follow(&mut watcher, &sim), []);
    assert_eq!(in_words(&watcher.open_steps()), ["set Name Morel"]);
}

#[test]
fn a_password_is_not_kept() {
    let sim = open(form([Widget::field("User"), Widget::field("Password").masked()]));
    let mut watcher = watch(&sim);
    sim.person().fill("User", "morel").fill("Password", "hunter22").click("Save");
    let steps = [follow(&mut watcher, &sim), watcher.flush()].concat();
    assert_eq!(in_words(&steps), ["set User morel", "set Password", "click Save"]);
    assert!(!serde_json::to_string(&steps).unwrap().contains("hunter22"));
}

#[test]
fn work_in_another_window_is_not_seen() {
    let sim = open(admission());
    sim.app().open(Form::new("Chat", [Widget::field("Message")]).program("chat").at(700, 60));
    let mut watcher = watch(&sim);
    sim.person().fill("Message", "hello").fill("Name", "Morel").fill("Message", "again");
    assert_eq!(observe(&mut watcher, &sim), ["set Name Morel"]);
}

#[test]
fn a_paused_watcher_hears_only_the_stop_key() {
    let sim = open(admission());
    let mut watcher = watch(&sim);
    watcher.pause(true).unwrap();
    admit(sim.person()).key("Ctrl+Pause");
    assert_eq!(observe(&mut watcher, &sim), NOTHING);
    assert!(watcher.heard_stop_key);
}

#[test]
fn lea_finishes_what_the_person_began_and_does_not_take_her_own_work_for_theirs() {
    let (prepared, sim) = (prepared(&admission_task(), &[]), open(admission()));
    let mut watcher = watch(&sim);
    sim.person().fill("Name", "Durand");
    assert_eq!(observe(&mut watcher, &sim), ["set Name Durand"]);

    let (setup, mut run) = (setup(&sim), Run::default());
    let values = [("Name".to_owned(), "Durand".to_owned()), ("City".to_owned(), "Brest".to_owned())];
    let mut runner = watcher.take_turn(&setup, &prepared).unwrap().unwrap();
    for step in [1, 2] {
        let done = watcher.play(&mut runner, &prepared, (step, &values), &mut Console::default(), &mut run).unwrap();
        assert!(done.unwrap().by_lea);
    }
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
    assert_eq!(observe(&mut watcher, &sim), NOTHING);
}

#[test]
fn lea_takes_no_turn_if_the_person_has_moved_on() {
    let (prepared, sim) = (prepared(&admission_task(), &[]), open(admission()));
    let mut watcher = watch(&sim);
    sim.person().click("City");
    sim.wait(1000);
    assert!(watcher.take_turn(&setup(&sim), &prepared).unwrap().is_none());
}
