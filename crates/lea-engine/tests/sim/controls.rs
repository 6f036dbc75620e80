//! Each kind of control is taught once, and then given another value.

use crate::harness::*;
use lea_core::{Action, Format, ParameterKind, Task};
use lea_sim::{Form, Frame, Widget};

const WARDS: &[&str] = &["Cardiology", "Maternity", "Surgery", "Oncology"];

#[test]
fn fields_are_taught_by_click_or_by_tab() {
    let by_tab = teach(admission(), |person| person.fill("Name", "Morel").key("Tab").types("Nantes").click("Save"));
    for task in [admission_task(), by_tab] {
        assert_eq!(actions(&task), ["set", "set", "click"]);
        check_saves(admission(), &task, DURAND, DURAND_SAVED);
    }
}

#[test]
fn a_slip_that_was_corrected_is_not_learnt() {
    let task = teach(admission(), |person| {
        person.fill("Name", "Morek").key("Backspace").types("l").fill("City", "Nantes").click("Save")
    });
    check_saves(admission(), &task, &[], "Name=Morel; City=Nantes");
}

#[test]
fn a_field_that_holds_another_text_is_replaced_and_one_that_is_right_is_left() {
    let filled = admission().with("Name", |name| name.holding("Someone")).with("City", |city| city.holding("Brest"));
    let sim = open(filled);
    let run = replay(&sim, &admission_task(), DURAND);
    assert_eq!(sim.app().saved(), [DURAND_SAVED]);
    assert_eq!(marks(&run), "✓=✓");
}

#[test]
fn a_value_wider_than_its_field_is_entered_whole() {
    let city = "Saint-Remy-en-Bouzemont-Saint-Genest-et-Isson";
    check_saves(admission(), &admission_task(), &[("City", city)], &format!("Name=Morel; City={city}"));
}

#[track_caller]
fn check_frame(frame: Frame) {
    let field = |label| Widget::field(label).frame(frame);
    let taught = form([field("Name"), field("City")]);
    let by_tab = teach(taught.clone(), |person| person.fill("Name", "Morel").key("Tab").types("Nantes").click("Save"));
    for task in [teach(taught.clone(), admit), by_tab] {
        assert_eq!(actions(&task), ["set", "set", "click"]);
        assert!(task.parameters.iter().all(|parameter| parameter.kind == ParameterKind::Text));
        check_saves(taught.clone(), &task, DURAND, DURAND_SAVED);

        let moved = form([field("Ward"), field("City").holding("Paris"), field("Name")]);
        check_saves(moved, &task, DURAND, "Ward=; City=Brest; Name=Durand");
        check_saves(admission(), &task, DURAND, DURAND_SAVED);
        check_stops(form([field("Name"), field("Ward")]), &task, DURAND, "not_found");
    }
}

#[test]
fn an_underlined_field_is_a_field() {
    check_frame(Frame::Underline);
}

#[test]
fn a_frameless_field_is_a_field() {
    check_frame(Frame::None);
}

#[test]
fn bullets_with_no_frame_are_a_secret() {
    let form = form([Widget::field("User").frame(Frame::None), Widget::field("Code").frame(Frame::None).masked()]);
    let task = teach(form, |person| person.fill("User", "morel").fill("Code", "hunter22").click("Save"));
    assert_eq!(task.parameter("User").unwrap().kind, ParameterKind::Text);
    assert_eq!(task.parameter("Code").unwrap().kind, ParameterKind::Secret);
}

fn login() -> Form {
    form([Widget::field("User"), Widget::field("Password").masked()])
}

#[test]
fn a_masked_field_is_a_secret_that_goes_to_no_other_field() {
    let task = teach(login(), |person| person.fill("User", "morel").fill("Password", "hunter22").click("Save"));
    let password = task.parameter("Password").unwrap();
    assert_eq!((password.kind, &password.value), (ParameterKind::Secret, &None));
    let mut prepared = prepared(&task, &[]);
    prepared.values.give_secret("Password", "tr0ub4dor".into()).unwrap();

    let sim = open(login());
    assert_eq!(ending(&play(&sim, &prepared, &mut Console::default())), "done");
    assert_eq!(sim.app().saved(), ["User=morel; Password=tr0ub4dor"]);

    let unmasked = open(form([Widget::field("User"), Widget::field("Password")]));
    assert_ne!(ending(&play(&unmasked, &prepared, &mut Console::default())), "done");
    assert!(unmasked.app().value("Password").len() <= 1);
    assert_eq!(unmasked.app().saved(), NOTHING);
}

#[test]
fn a_checkbox_ends_as_asked_whatever_it_held() {
    let with = |value| form([Widget::field("Name"), Widget::checkbox("Urgent").holding(value)]);
    let task = teach(with("no"), |person| person.click("Urgent").click("Save"));
    assert_eq!(actions(&task), ["check", "click"]);
    for (held, asked) in [("no", "yes"), ("yes", "yes"), ("yes", "no"), ("no", "no")] {
        check_saves(with(held), &task, &[("Urgent", asked)], &format!("Name=; Urgent={asked}"));
    }
}

#[test]
fn another_radio_button_of_the_group_can_be_asked_for() {
    let form = form([Widget::field("Name"), Widget::radios("Ward", WARDS)]);
    let task = teach(form.clone(), |person| person.click("Maternity").click("Save"));
    assert_eq!(actions(&task), ["select", "click"]);
    check_saves(form, &task, &[("Ward", "Oncology")], "Name=; Ward=Oncology");
}

fn wards() -> Form {
    form([Widget::field("Name"), Widget::dropdown("Ward", WARDS)])
}

#[test]
fn a_dropdown_is_taught_by_click_or_by_keys() {
    let by_click = teach(wards(), |person| person.click("Ward").click("Maternity").click("Save"));
    let by_keys = teach(wards(), |person| person.click("Ward").key("Down").key("Enter").click("Save"));
    for task in [by_click, by_keys] {
        assert_eq!(actions(&task), ["select", "click"]);
        check_saves(wards(), &task, &[("Ward", "Oncology")], "Name=; Ward=Oncology");
    }
}

#[test]
fn an_option_that_the_dropdown_lacks_stops_the_run_with_the_list_closed() {
    let task = teach(wards(), |person| person.click("Ward").click("Maternity").click("Save"));
    let sim = check_stops(wards(), &task, &[("Ward", "Radiology")], "not_found");
    assert_eq!(sim.app().value("Ward"), "Cardiology");
    assert_eq!(sim.app().locate("Surgery"), None);
}

#[test]
fn a_menu_item_is_found_after_it_has_moved() {
    let with = |items| {
        let menu = Widget::menu("File", items).on_press(|app| {
            if app.value("File") == "Save record" {
                save(app);
            }
        });
        Form::new(TITLE, [menu, Widget::menu("Help", &["About"]), Widget::field("Name")])
    };
    let task = teach(with(&["New", "Save record", "Quit"]), |person| {
        person.fill("Name", "Morel").click("File").click("Save record")
    });
    assert_eq!(actions(&task), ["set", "menu"]);
    check_saves(with(&["New", "Print", "Export", "Save record"]), &task, &[("Name", "Durand")], "Name=Durand");
}

#[test]
fn enter_in_a_field_can_be_what_saves() {
    let form = admission().with("City", |city| city.on_press(save));
    let task = teach(form.clone(), |person| person.fill("Name", "Morel").fill("City", "Nantes").key("Enter"));
    check_saves(form, &task, DURAND, DURAND_SAVED);
}

/// The admission task with its first two steps' actions changed, as a person would in its file.
fn edited(first: Action, second: Action) -> Task {
    let mut task = admission_task();
    task.steps[1].target = None;
    (task.steps[0].action, task.steps[1].action) = (first, second);
    Task::from_toml(&task.to_toml().unwrap()).unwrap()
}

#[test]
fn a_focus_step_takes_the_keyboard_to_its_field_and_a_hover_does_not() {
    let typing = || Action::Type { parameter: "City".into(), format: Format::AsTyped, new_line: false };
    let typed_in = |first| {
        let sim = open(admission());
        sim.app().focus("City");
        assert_eq!(ending(&replay(&sim, &edited(first, typing()), &[])), "done");
        sim.app().saved()
    };
    assert_eq!(typed_in(Action::Focus {}), ["Name=Nantes; City="]);
    assert_eq!(typed_in(Action::Hover {}), ["Name=; City=Nantes"]);
}
