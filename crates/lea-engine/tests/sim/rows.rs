//! Choosing a row of a table that scrolls.

use crate::harness::*;
use lea_core::Task;
use lea_sim::{Form, Widget};

const PATIENTS: [&str; 16] = [
    "Aubert|Lyon",
    "Bernard|Nice",
    "Caron|Metz",
    "Dumas|Pau",
    "Evrard|Caen",
    "Faure|Nancy",
    "Garnier|Tours",
    "Henry|Dijon",
    "Jacob|Reims",
    "Lambert|Brest",
    "Martin|Rouen",
    "Martinez|Arras",
    "Noel|Vannes",
    "Perrin|Niort",
    "Roux|Gap",
    "Vasseur|Agen",
];

fn register(rows: &[&str]) -> Form {
    form([Widget::table("Patient", "Name|City", rows)])
}

fn task() -> Task {
    let task = teach(register(&PATIENTS), |person| person.click("Caron").click("Save"));
    assert_eq!(actions(&task), ["choose_row", "click"]);
    task
}

#[test]
fn a_row_is_chosen_by_its_text_in_view_or_not() {
    let task = task();
    for row in ["Evrard|Caen", "Martin|Rouen", "Vasseur|Agen"] {
        let name = row.split('|').next().unwrap();
        check_saves(register(&PATIENTS), &task, &[("Name", name)], &format!("Patient={row}"));
    }
}

#[test]
fn a_row_above_the_view_is_scrolled_back_to() {
    let (task, sim) = (task(), open(register(&PATIENTS)));
    sim.person().scroll("Patient", 5);
    sim.wait(5000);
    assert_eq!(sim.app().locate("Bernard"), None);
    assert_eq!(ending(&replay(&sim, &task, &[("Name", "Bernard")])), "done");
    assert_eq!(sim.app().saved(), ["Patient=Bernard|Nice"]);
}

#[test]
fn the_scrolling_of_the_demonstration_is_not_repeated() {
    let task = teach(register(&PATIENTS), |person| person.scroll("Patient", 3).click("Jacob").click("Save"));
    check_saves(register(&PATIENTS), &task, &[("Name", "Aubert")], "Patient=Aubert|Lyon");
}

#[test]
fn a_row_that_is_not_there_is_not_replaced_by_a_near_one() {
    let rows: Vec<&str> = PATIENTS.into_iter().filter(|row| *row != "Martin|Rouen").collect();
    let sim = check_stops(register(&rows), &task(), &[("Name", "Martin")], "not_found");
    assert_eq!(sim.app().value("Patient"), "");
}

#[test]
fn a_namesake_further_down_stops_the_run() {
    let rows = [&PATIENTS[..], &["Dumas|Lille"]].concat();
    check_stops(register(&rows), &task(), &[("Name", "Dumas")], "ambiguous");
}

#[test]
fn rows_that_come_late_are_waited_for() {
    let (task, sim) = (task(), open(register(&[])));
    sim.app().after(3000, |app| app.set_items("Patient", &PATIENTS[..5]));
    assert_eq!(ending(&replay(&sim, &task, &[("Name", "Dumas")])), "done");
    assert_eq!(sim.app().saved(), ["Patient=Dumas|Pau"]);
}

#[test]
fn a_row_is_opened_by_a_double_click() {
    let opening = register(&PATIENTS).with("Patient", |table| table.on_press(save));
    let task = teach(opening.clone(), |person| person.double_click("Caron"));
    check_saves(opening, &task, &[("Name", "Henry")], "Patient=Henry|Dijon");
}
