//! Taking back the last actions of a run.

use crate::harness::*;
use lea_core::Result;
use lea_engine::Run;
use lea_sim::{Form, Sim, Widget};

fn record_of_petit() -> Form {
    let wards = ["Cardiology", "Maternity", "Surgery"];
    form([Widget::field("Name").holding("Petit"), Widget::checkbox("Urgent"), Widget::dropdown("Ward", &wards)])
}

/// A run that changes all three values, and does not save.
fn edited() -> (Sim, Run) {
    let task = teach(record_of_petit(), |person| {
        person.click("Name").key("Ctrl+A").types("Morel").click("Urgent").click("Ward").click("Surgery")
    });
    let sim = open(record_of_petit());
    let run = replay(&sim, &task, &[("Name", "Durand")]);
    assert_eq!(values(&sim), ["Durand", "yes", "Surgery"]);
    (sim, run)
}

fn values(sim: &Sim) -> [String; 3] {
    ["Name", "Urgent", "Ward"].map(|label| sim.app().value(label))
}

fn undo(sim: &Sim, run: &mut Run, count: usize) -> Result<()> {
    lea_engine::undo(&setup(sim), run.undo_log.as_mut().unwrap(), count, &mut Console::default())
}

#[test]
fn values_are_restored_from_the_last_to_the_first() {
    let (sim, mut run) = edited();
    undo(&sim, &mut run, 1).unwrap();
    assert_eq!(values(&sim), ["Durand", "yes", "Cardiology"]);
    undo(&sim, &mut run, 2).unwrap();
    assert_eq!(values(&sim), ["Petit", "no", "Cardiology"]);
    assert_eq!(sim.app().saved(), NOTHING);
}

#[test]
fn a_value_that_someone_has_changed_since_is_left() {
    let (sim, mut run) = edited();
    sim.app().set("Name", "Garnier");
    assert!(undo(&sim, &mut run, 3).is_err());
    assert_eq!(values(&sim), ["Garnier", "no", "Cardiology"]);
}

#[test]
fn nothing_is_undone_past_a_save() {
    let sim = open(admission());
    let mut run = replay(&sim, &admission_task(), DURAND);
    let inputs = sim.inputs();
    assert!(undo(&sim, &mut run, 3).is_err());
    assert_eq!(sim.inputs(), inputs);
}
