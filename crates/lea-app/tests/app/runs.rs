//! Single runs: their secrets and their undoing.

use crate::harness::*;
use lea_app::run::run;
use lea_app::undo::undo;
use lea_core::{Code, Remedy};

#[test]
fn a_run_is_kept_with_what_it_entered() {
    let user = User::taught();
    let outcome = run(user.app(), &options(&[("Name", "Durand"), ("City", "Brest")])).unwrap();
    assert_eq!(user.sim.app().saved(), ["Name=Durand; City=Brest"]);
    assert_eq!((outcome.error(), outcome.number, outcome.left_no_trace()), (None, Some(1), false));
}

#[test]
fn an_omitted_value_is_refused_or_asked_for_unless_it_is_constant() {
    let (user, only_city) = (User::taught(), options(&[("City", "Brest")]));
    let error = run(user.app(), &only_city).err().unwrap();
    assert_eq!((error.code, user.sim.inputs()), (Code::MissingValue, 0));
    for answer in ["Durand", ""] {
        user.answers.replace(vec![answer]);
        run(user.app(), &only_city).unwrap();
    }
    run(user.app(), &options(&[])).unwrap();

    let old = user.vault.task(TASK).unwrap().0;
    let mut new = old.clone();
    new.parameters[1].constant = true;
    user.vault.update_task(&old, &new, lea_store::Cause::Edited).unwrap();
    run(user.app(), &options(&[("Name", "Caron")])).unwrap();
    let saved = ["Durand; City=Brest", "Morel; City=Brest", "Morel; City=Nantes", "Caron; City=Nantes"];
    assert_eq!(user.sim.app().saved(), saved.map(|record| format!("Name={record}")));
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
