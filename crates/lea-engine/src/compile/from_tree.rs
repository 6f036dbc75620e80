//! Corrects what was made of the pixels by what the program itself said. How a target is found stays with the pixels,
//! so the task also runs where there is no tree.

use crate::demonstration::recording::Recording;
use crate::demonstration::{Shown, trees};
use lea_core::text::{match_key, similarity};
use lea_core::{Action, Format, ParameterKind, Role};
use std::ops::Range;

/// A reading that is this like the tree's text was a reading of it.
const MISREAD: f32 = 0.75;
/// In words. A longer name is a description.
const LONGEST_NAME: usize = 8;

pub(super) fn correct(recording: &Recording, shown: &mut Shown, gestures: &Range<usize>) {
    let Some(target) = shown.target.as_mut() else { return };
    let node = trees::node_before(recording, gestures.start, target.bounds);
    let name =
        node.map(|own| own.name.as_str()).filter(|own| !own.is_empty() && own.split(' ').count() <= LONGEST_NAME);
    if target.role == Role::Icon && node.is_some_and(|own| matches!(own.role, Role::Button | Role::Link)) {
        target.name = name.unwrap_or_default().to_owned();
    }
    let Some(value) = shown.value.as_mut() else { return };

    if node.is_some_and(|own| own.states.masked) && shown.action.format().is_some() {
        value.kind = ParameterKind::Secret;
    }
    let is_named_by_it =
        node.is_some_and(|own| own.role.is_value_box() || matches!(own.role, Role::Checkbox | Role::Slider));
    if let Some(name) = name.filter(|_| is_named_by_it) {
        // The person knows it by the label that shows, where there is one.
        let read = value.names.iter().position(|own| !own.is_empty() && similarity(own, name) >= MISREAD);
        value.names.insert(read.unwrap_or(value.names.len()), name.to_owned());
    }

    let after = trees::node_after(recording, gestures.end - 1, shown.window.window.id, target.bounds);
    let told = match &shown.action {
        _ if value.kind == ParameterKind::Secret => None,
        Action::Set { format: Format::AsTyped, .. } => after.and_then(|own| own.value.as_deref()),
        Action::Select { .. } if target.role.is_value_box() => after.and_then(|own| own.value.as_deref()),
        Action::Select { .. } | Action::ChooseRow { .. } => node.map(|own| own.name.as_str()),
        _ => None,
    };
    let was_typed = recording.editing(gestures).text() == value.text;
    if let Some(told) = told.map(str::trim).filter(|told| !was_typed && is_reading_of(&value.text, told)) {
        value.text = told.to_owned();
    }
}

/// A row's name may also hold its other cells, and a list's its code.
fn is_reading_of(read: &str, told: &str) -> bool {
    let [read_length, told_length] = [read, told].map(|text| match_key(text).chars().count());
    similarity(read, told) >= MISREAD && read_length.abs_diff(told_length) <= 1
}
