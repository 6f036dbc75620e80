//! The compiler on recordings of the order form of `crates/lea/tests/apps`, in real toolkits, and of the
//! gauntlet's patterns and jobs.
//!
//! To add one, record it into `tests/recordings` with `LEA_PASSPHRASE=test lea record … --keep FILE`.

use lea_core::Language;
use lea_engine::Demonstration;
use std::path::Path;

#[track_caller]
fn check(name: &str, expected: &[&str]) {
    check_with(name, "test", expected);
}

/// For a recording that the gauntlet has kept.
#[track_caller]
fn check_pattern(name: &str, expected: &[&str]) {
    check_with(name, "gauntlet", expected);
}

fn compiled(name: &str, passphrase: &str) -> lea_core::Task {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/recordings/{name}.learec"));
    let bytes = lea_store::read_recording(&file, || Ok(passphrase.into())).unwrap();
    Demonstration::from_bytes(&bytes).unwrap().compile(name).unwrap().task
}

#[track_caller]
fn check_with(name: &str, passphrase: &str, expected: &[&str]) {
    let task = compiled(name, passphrase);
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

#[test]
fn calendar_pick() {
    check_pattern(
        "calendar_pick",
        &[
            "Set « Guest » to « Dupont »",
            "Choose « 14/03/2027 » for « Arrival »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn cookie_banner() {
    check_pattern(
        "cookie_banner",
        &[
            "Click the button « Only necessary »",
            "Set « Reading » to « 48210 »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn hover_menu() {
    check_pattern(
        "hover_menu",
        &[
            "Rest the pointer on the text « Purchasing »",
            "Click the text « New supplier »",
            "Set « Company » to « Dupont »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn slider_spinner() {
    check_pattern(
        "slider_spinner",
        &[
            "Set « Patient » to « Dupont »",
            "Choose « 7 » for « Pain »",
            "Set « Nights » to « 3 »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn split_code() {
    check_pattern(
        "split_code",
        &[
            "Set « Name » to « Dupont »",
            "Set « Pickup code » to « 482913 »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn tab_and_tree() {
    check_pattern(
        "tab_and_tree",
        &[
            "Open « Transfer » as « Tab »",
            "Open « Cardiology » as « Item »",
            "Set « Note » to « Monday »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn a_grid_is_filtered_then_edited_in_place() {
    check_pattern(
        "aggrid_stock",
        &[
            "Set « Code » to « WS-2231 »",
            "Open « In stock » in the row whose « Code » is « WS-2231 »",
            "Type « 48 » as « In stock »",
            "Press Enter, which commits",
            "Open « Location » in the row whose « Code » is « WS-2231 »",
            "Choose « Treatment room » for « Location »",
            "Tick the box near « {Code} »",
            "Click the button « Save changes », which commits",
        ],
    );
}

#[test]
fn a_dialog_whose_fields_have_only_hints() {
    check_pattern(
        "fava_invoice",
        &[
            "Click the icon near « Import »",
            "Set « Date » to « 03/14/2025 »",
            "Set « Payee » to « Colby Office »",
            "Set « Narration » to « Invoice 7741 »",
            "Choose « Expenses:Stationery » for « Account »",
            "Set « Amount » to « 86.40 GBP »",
            "Choose « Liabilities:Suppliers » for « Account 2 »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn a_row_of_buttons_is_a_choice() {
    check_pattern(
        "button_row",
        &[
            "Set « Patient » to « Dupont »",
            "Choose « Trolley » for « Transport »",
            "Click the button « Save », which commits",
        ],
    );
}

#[test]
fn a_text_screen_has_commands_and_prompts() {
    let task = compiled("calcurse_rendezvous", "gauntlet");
    let names: Vec<&str> = task.parameters.iter().map(|own| own.name.as_str()).collect();
    assert_eq!(
        names[1..],
        ["Entrez l'heure de début", "Entrer l'heure de fin comme une date", "Saisir la description"]
    );
    assert!(task.steps.last().is_some_and(|save| save.action.name() == "key" && save.has_saved()));
    // Not the day's other appointments, which came too.
    assert_eq!(task.steps[2].effects[0].pattern().unwrap().to_string(), "Aide");
}

#[test]
fn the_round_icons_of_a_tree_are_no_radio_buttons() {
    let first = &compiled("treeline_cle", "gauntlet").steps[0];
    assert_eq!((first.action.name(), first.target.as_ref().unwrap().role), ("choose_row", lea_core::Role::Item));
}

#[test]
fn a_tree_names_an_icon_and_a_total_is_no_effect() {
    let task = compiled("homebank_with_tree", "gauntlet");
    let [.., close, save] = &task.steps[..] else { panic!() };
    assert_eq!(save.target.as_ref().unwrap().name, "Enregistrer");
    assert!(!close.effects.iter().any(|own| matches!(own, lea_core::Effect::Appeared { .. })), "{:?}", close.effects);
}
