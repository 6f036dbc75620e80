//! A demonstration that is kept in a file compiles as it did, and holds no secret.

use crate::harness::*;
use lea_core::{ParameterKind, Task};
use lea_engine::Demonstration;
use lea_sim::{Form, Person, Widget};
use lea_vision::Ocr;
use serde_json::Value;

/// The task, and the content of the file.
fn keep(form: Form, demonstrate: impl FnOnce(Person) -> Person) -> (Task, Vec<u8>) {
    let shown = record(&open(form), demonstrate);
    let task = shown.compile("task").unwrap().task;
    let bytes = shown.to_bytes(Some(&task)).unwrap();
    (task, bytes)
}

fn compile(bytes: &[u8]) -> Task {
    Demonstration::from_bytes(bytes).unwrap().compile("task").unwrap().task
}

/// The file's index, and its pictures end to end.
fn split(bytes: &[u8]) -> (Value, &[u8]) {
    let (index, pngs) = bytes[8..].split_at(u32::from_be_bytes(bytes[4..8].try_into().unwrap()) as usize);
    (serde_json::from_slice(index).unwrap(), pngs)
}

fn typed(bytes: &[u8]) -> String {
    split(bytes).0["events"].as_array().unwrap().iter().filter_map(|event| event[2]["typed"].as_str()).collect()
}

/// Each title and each text that can be read in any frame, for a demonstration in one window.
fn shown(bytes: &[u8]) -> String {
    let ((index, mut pngs), mut ocr) = (split(bytes), Ocr::default());
    let (mut image, mut texts) = (lea_core::Image::filled(600, 400, [255; 3]), index["windows"].to_string());
    for frame in index["frames"].as_array().unwrap() {
        for patch in frame[1][0]["patches"].as_array().into_iter().flatten() {
            let png = pngs.split_off(..patch[1].as_u64().unwrap() as usize).unwrap();
            image.paste(&lea_vision::decode(png).unwrap(), serde_json::from_value(patch[0].clone()).unwrap());
        }
        texts.extend(ocr.read(&image).into_iter().map(|line| line.text + "\n"));
    }
    texts
}

fn login(password: Widget) -> Form {
    form([Widget::field("User"), password])
}

fn masked() -> Widget {
    Widget::field("Password").masked()
}

#[test]
fn a_demonstration_without_secrets_is_kept_whole() {
    let form =
        form([Widget::field("Name"), Widget::checkbox("Urgent"), Widget::dropdown("Ward", &["A wing", "Surgery"])]);
    let (task, bytes) = keep(form, |person| {
        let named = person.fill("Name", "Morek").key("Backspace").types("l");
        named.key("Tab").types(" ").click("Ward").click("Surgery").click("Save")
    });
    assert_eq!(typed(&bytes), "Morekl ");
    assert_eq!(compile(&bytes), task);
}

#[test]
fn a_password_is_replaced_with_its_slips_and_the_task_is_the_same() {
    let (task, bytes) = keep(login(masked()), |person| {
        person.fill("User", "morel").fill("Password", "hunt 3").key("Backspace").types("22").click("Save")
    });
    assert_eq!(typed(&bytes), "morelxxxxxxxx");
    assert_eq!(compile(&bytes), task);
}

#[test]
fn a_password_that_equals_another_value_is_replaced_too() {
    let (_, bytes) =
        keep(login(masked()), |person| person.fill("User", "morel").fill("Password", "morel").click("Save"));
    assert_eq!(typed(&bytes), "morelxxxxx");
    assert_eq!(compile(&bytes).parameter("User").unwrap().value.as_deref(), Some("morel"));
}

#[test]
fn a_password_that_was_typed_and_erased_is_replaced() {
    let (_, bytes) = keep(login(masked()), |person| {
        let erased = (0..4).fold(person.fill("Password", "4821"), |person, _| person.key("Backspace"));
        erased.fill("User", "morel").click("Save")
    });
    assert_eq!(typed(&bytes), "xxxxmorel");
}

#[test]
fn two_passwords_stay_apart_and_a_confirmation_stays_equal() {
    let form = form(["Old", "New", "Again"].map(|label| Widget::field(label).masked()));
    let (task, bytes) =
        keep(form, |person| person.fill("Old", "abcd").fill("New", "efgh").key("Tab").types("efgh").click("Save"));
    assert_eq!(typed(&bytes), "xxxxqqqqqqqq");
    assert_eq!(compile(&bytes), task);
}

#[test]
fn a_password_that_shows_is_taken_out_of_pictures_and_titles() {
    let showing = Widget::field("Password").on_change(|app| {
        let password = app.value("Password");
        app.set_title(&format!("{TITLE} {password}"));
    });
    let form =
        login(showing).with("Save", |button| button.on_press(|app| app.status("Welcome, your code is hunter22")));
    let (_, bytes) = keep(form, |person| person.fill("User", "morel").fill("Password", "hunter22").click("Save"));
    let shown = shown(&bytes);
    assert_eq!(typed(&bytes), "morelxxxxxxxx");
    assert!(!shown.contains("hun") && shown.contains("morel") && shown.contains("Welcome"), "{shown}");
    assert_eq!(compile(&bytes).parameter("Password").unwrap().kind, ParameterKind::Secret);
}

#[test]
fn a_password_that_shows_nothing_is_replaced() {
    let silent = Widget::field("Code").on_change(|app| app.set("Code", ""));
    let (task, bytes) = keep(login(silent), |person| person.fill("User", "morel").fill("Code", "4821").click("Save"));
    assert_eq!(typed(&bytes), "morelxxxx");
    assert_eq!(compile(&bytes), task);
}

#[test]
fn without_a_task_all_typing_is_taken_for_a_secret() {
    let sim = open(login(Widget::field("Password")));
    let demonstration = record(&sim, |person| person.fill("User", "morel").fill("Password", "hunter22").click("Save"));
    let bytes = demonstration.to_bytes(None).unwrap();
    let shown = shown(&bytes);
    assert_eq!(typed(&bytes), "xxxxxqqqqqqqq");
    assert!(!shown.contains("hun") && !shown.contains("mor") && shown.contains("Password"), "{shown}");
}

#[test]
fn a_demonstration_that_teaches_nothing_is_kept() {
    let demonstration = record(&open(admission()), |person| person.point("Save"));
    let kept = Demonstration::from_bytes(&demonstration.to_bytes(None).unwrap()).unwrap();
    assert_eq!(kept.compile("task").err().unwrap().code, lea_core::Code::NothingRecorded);
}

#[test]
fn a_long_demonstration_that_was_explained_as_it_went_gives_the_task_of_the_whole() {
    let names = ["Morel", "Durand", "Petit", "Garcia", "Roux", "Faure", "Blanc"];
    let work: for<'p> fn(Person<'p>, &str) -> Person<'p> =
        |person, name| person.fill("Name", name).fill("City", "Nantes").click("Urgent").click("Save").pause(900);
    let form = form([Widget::field("Name"), Widget::field("City"), Widget::checkbox("Urgent")]);
    let shown = record(&open(form), |person| names.repeat(2).into_iter().fold(person, work));
    // Only the first has the head start.
    let [first, second] = [(); 2].map(|()| shown.compile("task").unwrap().task);
    assert_eq!((first.steps, first.taught_dialogs), (second.steps, second.taught_dialogs));
}
