//! The compiler on recordings of the order form of `crates/lea/tests/apps`, in real toolkits.
//!
//! To add one, record it into `tests/recordings` with `LEA_PASSPHRASE=test lea record … --keep FILE`.

use lea_core::Language;
use lea_engine::Demonstration;
use std::path::Path;

#[track_caller]
fn check(name: &str, expected: &[&str]) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/recordings/{name}.learec"));
    let bytes = lea_store::read_recording(&file, || Ok("test".into())).unwrap();
    let task = Demonstration::from_bytes(&bytes).unwrap().compile(name).unwrap().task;
    let words = |step: &lea_core::Step| {
        let value = step.action.parameter().and_then(|name| task.parameter(name)?.value.as_deref());
        let words = task.step_in_words(step, value).text(Language::English).to_owned();
        if step.commits { words + ", which commits" } else { words }
    };
    assert_eq!(task.steps.iter().map(words).collect::<Vec<_>>(), expected);
}

#[test]
fn tk_by_keyboard_with_a_password() {
    check(
        "tk_keyboard",
        &[
            "Set « Client » to « Morel »",
            "Set « Durée » to « 30 »",
            "Set « Password » to its secret",
            "Tick « Express »",
            "Press Tab, Shift+Tab, Enter in the field « Password », which commits",
        ],
    );
}

#[test]
fn gtk_with_a_slip_and_a_dropdown() {
    check(
        "gtk_dropdown",
        &[
            "Set « Client » to « Roy »",
            "Choose « Dollar » for « Currency »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn qt_with_a_field_in_capitals_a_radio_button_and_a_row() {
    check(
        "qt_row",
        &[
            "Set « Code » to « ab-12 »",
            "Choose « Courier » for « Delivery »",
            "Choose the row whose « Invoice » is « FAC-1038 »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn chromium_with_an_amount_that_is_rewritten_and_a_checkbox() {
    check(
        "chromium_amount",
        &["Set « Amount » to « 12,5 »", "Tick « Express »", "Click the button « Save », which commits"],
    );
}
