//! Every value is read again before it is saved.

use crate::harness::*;
use lea_sim::{App, Form, Person, Widget};

fn rewriting(label: &'static str, rewrite: fn(&str) -> String) -> Form {
    admission().with(label, |field| {
        field.on_leave(move |app| {
            let text = app.value(label);
            app.set(label, &if text.is_empty() { text } else { rewrite(&text) });
        })
    })
}

#[test]
fn the_last_field_is_left_before_a_click_or_a_key_saves() {
    let form = rewriting("City", |text| text.replace(',', "")).with("City", |city| city.on_press(save));
    let by_key: fn(Person) -> Person = |person| person.fill("Name", "Morel").fill("City", "Nantes").key("Enter");
    for task in [teach(form.clone(), admit), teach(form.clone(), by_key)] {
        check_saves(form.clone(), &task, DURAND, DURAND_SAVED);
        check_stops(form.clone(), &task, &[("City", "77,50")], "wrong_value");
    }
}

#[test]
fn a_value_may_be_tidied_and_not_changed() {
    let tidy: fn(&str) -> String = |text| {
        let rules =
            [("Paris", "Paris Nord"), ("01234", "1234"), ("1,250", "1.25"), ("72,5", "72.50 kg"), ("brest", "BREST")];
        rules.iter().find(|(typed, _)| *typed == text).map_or(text, |(_, shown)| shown).into()
    };
    let task = admission_task();
    for value in ["Paris", "01234", "1,250"] {
        check_stops(rewriting("Name", tidy), &task, &[("Name", value)], "wrong_value");
    }
    check_saves(rewriting("Name", tidy), &task, &[("Name", "72,5")], "Name=72.50 kg; City=Nantes");
    check_saves(rewriting("Name", tidy), &task, &[("Name", "brest")], "Name=BREST; City=Nantes");
}

#[test]
fn what_a_field_added_when_taught_turns_no_check_off() {
    let form =
        rewriting("Name", |text| format!("{} boxes", text.split(' ').next().unwrap().parse::<u32>().unwrap().min(500)));
    let task = teach(form.clone(), |person| person.fill("Name", "72").fill("City", "Nantes").click("Save"));
    check_saves(form.clone(), &task, &[("Name", "480")], "Name=480 boxes; City=Nantes");
    check_stops(form, &task, &[("Name", "1840")], "wrong_value");
}

#[test]
fn a_taught_unit_is_the_only_one() {
    let form = rewriting("Name", |text| match text {
        "20" | "40" => format!("{text} mg"),
        _ => format!("{text} g"),
    });
    let task = teach(form.clone(), |person| person.fill("Name", "20").fill("City", "Nantes").click("Save"));
    check_saves(form.clone(), &task, &[("Name", "40")], "Name=40 mg; City=Nantes");
    check_stops(form, &task, &[("Name", "1500")], "wrong_value");
}

#[test]
fn a_value_that_a_button_changed_is_not_saved_by_the_next() {
    let check = Widget::button("Calculate").on_press(|app: &mut App| {
        if app.value("Dose") == "900" {
            app.set("Dose", "500");
        }
        app.status("The dose is within range");
    });
    let checked = form([Widget::field("Name"), Widget::field("Dose"), check]);
    let task = teach(checked.clone(), |person| {
        person.fill("Name", "Morel").fill("Dose", "20").click("Calculate").click("Save")
    });
    check_saves(checked.clone(), &task, &[("Dose", "40")], "Name=Morel; Dose=40");
    check_stops(checked, &task, &[("Dose", "900")], "wrong_value");
}

#[test]
fn a_form_that_saves_when_it_is_left_is_not_saved_again() {
    let sim = open(admission().with("City", |city| {
        city.on_leave(|app| {
            app.save();
            app.status("Record 41 saved");
        })
    }));
    let run = replay(&sim, &admission_task(), DURAND);
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
    assert!(run.stop.is_some() && run.checkpoint.committed);
}

#[test]
fn a_spelt_out_date_keeps_its_day_and_month() {
    let form = rewriting("Name", |text| {
        let dates = [("25/12/2026", "25 December 2026"), ("05/06/2026", "5 June 2026"), ("03/04/2026", "4 March 2026")];
        dates.iter().find(|(typed, _)| *typed == text).map_or(text, |(_, shown)| shown).into()
    });
    let task = teach(form.clone(), |person| person.fill("Name", "25/12/2026").fill("City", "Nantes").click("Save"));
    check_saves(form.clone(), &task, &[("Name", "05/06/2026")], "Name=5 June 2026; City=Nantes");
    check_stops(form, &task, &[("Name", "03/04/2026")], "wrong_value");
}

#[test]
fn letters_that_the_field_completed_stand_for_the_whole_value() {
    let form = rewriting("Name", |text| match text {
        "Mor" => "Morel".into(),
        "Martin" => "Martinez".into(),
        _ => text.into(),
    });
    let task = teach(form.clone(), |person| person.fill("Name", "Mor").fill("City", "Nantes").click("Save"));
    assert_eq!(task.parameter("Name").unwrap().value.as_deref(), Some("Morel"));
    check_stops(form, &task, &[("Name", "Martin")], "wrong_value");
}

#[test]
fn a_wide_value_is_read_to_its_end() {
    const WIDE: &str = "Centre hospitalier de Brest, site de la Cavale Blanche, porte 12";
    let cut = rewriting("Name", |text| text.chars().take(50).collect());
    check_saves(admission(), &admission_task(), &[("Name", WIDE)], &format!("Name={WIDE}; City=Nantes"));
    check_stops(cut, &admission_task(), &[("Name", WIDE)], "wrong_value");
}

#[test]
fn a_completion_is_removed_or_stops_the_run() {
    let completing = |delay: u64| {
        admission().with("City", |city| {
            city.on_change(move |app| {
                // Erasing a completion brings no other.
                if app.value("City") == "Pari" {
                    app.after(delay, |app| app.complete("City", " Nord"));
                }
            })
        })
    };
    check_saves(completing(10), &admission_task(), &[("City", "Paris")], "Name=Morel; City=Paris");
    check_stops(completing(200), &admission_task(), &[("City", "Paris")], "wrong_value");
}

#[test]
fn a_list_a_tick_or_an_option_that_is_put_back_stops_the_run() {
    let order = form([
        Widget::dropdown("Currency", &["Euro", "Dollar"]),
        Widget::checkbox("Express"),
        Widget::radios("Payment", &["Card", "Cheque"]).holding("Card"),
        Widget::field("Client"),
    ]);
    let task = teach(order.clone(), |person| {
        person.click("Currency").click("Dollar").click("Express").click("Cheque").fill("Client", "Morel").click("Save")
    });
    check_saves(order.clone(), &task, &[], "Currency=Dollar; Express=yes; Payment=Cheque; Client=Morel");
    for (label, usual) in [("Currency", "Euro"), ("Express", "no"), ("Payment", "Card")] {
        let loading = order.clone().with("Client", |client| client.on_leave(move |app| app.set(label, usual)));
        check_stops(loading, &task, &[], "wrong_value");
    }
}

#[test]
fn a_value_is_still_read_after_a_button_that_did_not_save_it() {
    let check = Widget::button("Check").on_press(|app: &mut App| app.status("This client exists"));
    let checked = form([Widget::field("Name"), check, Widget::field("City")]);
    let task = teach(checked.clone(), |person| {
        person.fill("Name", "Morel").click("Check").fill("City", "Nantes").click("Save")
    });
    check_saves(checked.clone(), &task, DURAND, DURAND_SAVED);
    check_stops(checked.with("City", |city| city.on_leave(|app| app.set("Name", "Roy"))), &task, DURAND, "wrong_value");
}

#[test]
fn a_wide_value_is_read_at_its_start_too() {
    let form = rewriting("Name", |text| text.trim_start_matches('0').into());
    let (task, long) = (admission_task(), "4471 2290 8836 1025 7743 9918 3364 5502 6671 2289 4410 73");
    check_saves(form.clone(), &task, &[("Name", long)], &format!("Name={long}; City=Nantes"));
    check_stops(form, &task, &[("Name", &format!("0{long}"))], "wrong_value");
}

#[test]
fn a_save_that_is_seen_to_work_settles_an_earlier_enter() {
    let silent = admission_that(|app| {
        app.save();
        app.status("Thank you very much");
    });
    let task =
        teach(silent.clone(), |person| person.fill("Name", "Morel").key("Enter").fill("City", "Nantes").click("Save"));
    let sim = open(silent);
    let run = replay(&sim, &task, DURAND);
    assert_eq!((marks(&run).as_str(), run.is_unconfirmed()), ("✓~✓✓", false));
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
}
