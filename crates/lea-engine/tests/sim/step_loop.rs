//! Waiting, verifying and stopping, when the application or the person does not do as in the demonstration.

use crate::harness::*;
use lea_engine::Runner;
use lea_sim::{Form, Person, Widget};

#[test]
fn a_form_that_has_moved_and_been_reordered_is_filled_by_its_labels() {
    let other = form([Widget::field("Phone"), Widget::field("City"), Widget::field("Name")]).at(400, 300);
    check_saves(other, &admission_task(), DURAND, "Phone=; City=Brest; Name=Durand");
}

#[test]
fn a_missing_field_stops_the_run() {
    let sim = check_stops(form([Widget::field("Name")]), &admission_task(), DURAND, "not_found");
    assert_eq!(sim.app().value("Name"), "Durand");
}

#[test]
fn one_runner_enters_row_after_row() {
    let (task, sim) = (admission_task(), open(admission()));
    let setup = setup(&sim);
    let mut runner = Runner::new(&setup, Vec::new()).unwrap();
    for name in ["Durand", "Petit", "Petit"] {
        assert_eq!(ending(&runner.play(&prepared(&task, &[("Name", name)]), &mut Console::default()).unwrap()), "done");
    }
    assert_eq!(sim.app().saved(), ["Name=Durand; City=Nantes", "Name=Petit; City=Nantes", "Name=Petit; City=Nantes"]);
}

#[test]
fn the_same_run_takes_the_same_virtual_time() {
    let task = admission_task();
    let [first, second] = [(); 2].map(|()| check_saves(admission(), &task, DURAND, DURAND_SAVED));
    assert_eq!((first.elapsed(), first.inputs()), (second.elapsed(), second.inputs()));
}

#[test]
fn a_late_answer_is_waited_for() {
    let sim = check_saves(admission_that(|app| app.after(8000, save)), &admission_task(), DURAND, DURAND_SAVED);
    assert_eq!(sim.app().presses("Save"), 1);
}

#[test]
fn an_answer_after_the_timeout_is_not_asked_for_again() {
    let sim = open(admission_that(|app| app.after(20_000, save)));
    let run = replay(&sim, &admission_task(), DURAND);
    sim.wait(60_000);
    assert_eq!((ending(&run), marks(&run).as_str()), ("effect_not_seen", "✓✓~"));
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
}

#[test]
fn a_dead_button_is_pressed_once() {
    let sim = check_stops(admission_that(|_| {}), &admission_task(), DURAND, "effect_not_seen");
    assert_eq!(sim.app().presses("Save"), 1);
}

#[test]
fn a_confirmation_left_from_the_last_run_proves_nothing() {
    let sim = open(admission_that(|_| {}));
    sim.app().status("Record 40 saved");
    assert_eq!(ending(&replay(&sim, &admission_task(), DURAND)), "effect_not_seen");
    assert_eq!(sim.app().presses("Save"), 1);
}

#[test]
fn an_error_message_stops_the_run() {
    let refusing = admission_that(|app| app.status("Error: this city is unknown"));
    check_stops(refusing, &admission_task(), DURAND, "contradicted");
}

#[test]
fn a_greyed_button_is_waited_for() {
    let (task, greyed) = (admission_task(), admission().with("Save", Widget::disabled));
    check_stops(greyed.clone(), &task, DURAND, "disabled");

    let sim = open(greyed);
    sim.app().after(3000, |app| app.enable("Save", true));
    assert_eq!(ending(&replay(&sim, &task, DURAND)), "done");
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
}

#[test]
fn a_field_that_cuts_its_text_stops_the_run() {
    let cutting = admission().with("Name", |name| {
        name.on_change(|app| {
            let cut: String = app.value("Name").chars().take(4).collect();
            app.set("Name", &cut);
        })
    });
    check_stops(cutting, &admission_task(), DURAND, "wrong_value");
}

#[test]
fn a_field_that_is_rewritten_on_leaving_is_not_saved() {
    let rewriting = admission().with("Name", |name| name.on_leave(|app| app.set("Name", "Dupont")));
    check_stops(rewriting, &admission_task(), DURAND, "wrong_value");
}

#[test]
fn a_field_that_a_later_one_empties_is_not_saved() {
    let emptying = admission().with("City", |city| city.on_change(|app| app.set("Name", "")));
    check_stops(emptying, &admission_task(), DURAND, "wrong_value");
}

#[test]
fn typing_goes_on_after_another_window_stole_the_keyboard_and_none_of_it_goes_there() {
    let interrupted = admission().with("Name", |name| {
        name.on_change(|app| {
            if app.value("Name") == "Dur" && app.titles().len() == 1 {
                app.open(Form::new("Chat", [Widget::field("Message")]).program("chat").at(700, 60));
                app.focus("Message");
            }
        })
    });
    let sim = check_saves(interrupted, &admission_task(), DURAND, DURAND_SAVED);
    assert_eq!(sim.app().value("Message"), "");
}

#[test]
fn a_covered_form_is_raised_and_the_window_over_it_gets_nothing() {
    let sim = open(admission());
    sim.app().open(Form::new("Notes", [Widget::field("Title"), Widget::field("Text")]).program("notes"));
    assert_eq!(ending(&replay(&sim, &admission_task(), DURAND)), "done");
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
    assert_eq!([0, 1].map(|index| sim.app().value(["Title", "Text"][index])), ["", ""]);
}

#[test]
fn a_title_that_follows_the_typing_is_still_the_window() {
    let retitled = admission().with("Name", |name| {
        name.on_change(|app| {
            let name = app.value("Name");
            app.set_title(&format!("{name} - {TITLE}"));
        })
    });
    check_saves(retitled.clone(), &teach(retitled, admit), DURAND, DURAND_SAVED);
}

/// Its Save button comes to life after three seconds, so that the person has time to step in.
fn slow_form() -> lea_sim::Sim {
    let sim = open(admission().with("Save", Widget::disabled));
    sim.app().after(3000, |app| app.enable("Save", true));
    sim
}

#[test]
fn the_stop_key_ends_the_run() {
    let (task, sim) = (admission_task(), slow_form());
    sim.person().pause(2000).key("Ctrl+Alt+Shift+Escape");
    assert_eq!(ending(&replay(&sim, &task, DURAND)), "stop_key");
    assert_eq!(sim.app().presses("Save"), 0);
}

#[test]
fn no_input_follows_the_first_key_of_the_stop_key() {
    let (task, sim) = (admission_task(), open(admission()));
    // Its Ctrl goes down after 400 ms, in the middle of this name.
    sim.person().pause(200).key("Ctrl+Pause");
    sim.app().after(400, |app| {
        let typed = app.value("Name");
        app.set("City", &typed);
    });
    let name = "Durand de la Tour du Pin Chambly de la Charce et de Gouvernet";
    assert_eq!(ending(&replay(&sim, &task, &[("Name", name)])), "stop_key");
    let [at_the_end, at_the_key] = ["Name", "City"].map(|label| sim.app().value(label));
    assert_eq!(at_the_end, at_the_key);
    assert!(!at_the_end.is_empty() && at_the_end != name, "{at_the_end}");
}

#[test]
fn a_person_who_takes_the_mouse_ends_the_run() {
    let (task, sim) = (admission_task(), slow_form());
    sim.person().pause(1500).point("Name");
    assert!(replay(&sim, &task, DURAND).stop.unwrap().was_taken_over());
    assert_eq!(sim.app().presses("Save"), 0);
}

#[test]
fn a_run_starts_only_once_the_person_has_stopped_typing() {
    let (task, sim) = (admission_task(), open(admission()));
    sim.app().open(Form::new("Chat", [Widget::field("Message")]).program("chat").at(700, 60));
    sim.person().fill("Message", "see you at the meeting");
    sim.wait(1200);
    assert_eq!(ending(&replay(&sim, &task, DURAND)), "done");
    assert_eq!(sim.app().value("Message"), "see you at the meeting");
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
}

/// Its first field takes a minus sign when it is left.
fn expenses() -> Form {
    admission().with("Name", |amount| {
        amount.on_leave(|app| {
            let typed = app.value("Name");
            app.set("Name", &format!("-{typed}"));
        })
    })
}

#[test]
fn a_sign_that_a_field_adds_must_be_there_as_it_was_taught() {
    let enter: fn(Person) -> Person = |person| person.fill("Name", "42.50").fill("City", "Nantes").click("Save");
    check_saves(expenses(), &teach(expenses(), enter), &[("Name", "118.00")], "Name=-118.00; City=Nantes");
    check_stops(admission(), &teach(expenses(), enter), &[("Name", "118.00")], "wrong_value");
    check_stops(expenses(), &teach(admission(), enter), &[("Name", "118.00")], "wrong_value");
}

#[test]
fn the_day_of_the_week_is_no_effect() {
    let on = |day: &'static str| {
        admission_that(move |app| {
            app.save();
            app.clear();
            app.status(day);
        })
    };
    check_saves(on("Friday"), &teach(on("Thursday"), admit), DURAND, DURAND_SAVED);
}

#[test]
fn a_run_that_starts_on_a_still_screen_without_its_first_control_stops_early_unless_work_is_announced() {
    let task = admission_task();
    let stopped_after = |last: &str| {
        let texts = ["Waiting list", "Monday", "Tuesday", "Wednesday", "Thursday", last].map(Widget::text);
        let sim = open(Form::new(TITLE, texts));
        assert_eq!(ending(&replay(&sim, &task, DURAND)), "not_found");
        sim.elapsed().as_secs()
    };
    assert!(stopped_after("Friday") < 8 && stopped_after("Loading...") >= 10);
}
