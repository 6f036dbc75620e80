//! Second looks at the values entered: corrected later, or rewritten by their field.

use super::draft::{Draft, Source};
use crate::demonstration::Shown;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Action, Format, ParameterKind, Rect, Step};
use lea_desktop::WindowId;

/// A value set in a field, to be looked at again once the field is left.
#[derive(Clone)]
pub(super) struct Entered {
    pub step: usize,
    pub window: WindowId,
    pub bounds: Rect,
    pub value: String,
    /// The gesture that followed the typing.
    pub next: usize,
}

/// Going back to a password corrects it, and the step that enters it is already there.
pub(super) fn is_retyped_secret(draft: &Draft, shown: &Shown) -> bool {
    let is_secret = shown.value.as_ref().is_some_and(|value| value.kind == ParameterKind::Secret);
    let Some((field, bounds)) = shown.target.as_ref().zip(shown.holder).filter(|_| is_secret) else { return false };
    let is_same_field =
        |step: &Step| step.target.as_ref().is_some_and(|own| own.label == field.label && own.bounds.iou(bounds) > 0.6);
    let mut uncommitted = draft.steps.iter().rev().take_while(|step| !step.commits && step.effects.is_empty());
    uncommitted.any(|step| matches!(step.action, Action::Set { .. }) && is_same_field(step))
}

/// Going back to retype a field corrects the first value, when nothing but other entries came between.
pub(super) fn forget_earlier_value(draft: &mut Draft, shown: &Shown) {
    let Some(bounds) = shown.holder.filter(|_| matches!(shown.action, Action::Set { .. })) else { return };
    let is_same = |entered: &Entered| entered.window == shown.window.window.id && entered.bounds.iou(bounds) > 0.6;
    let Some(index) = draft.entered.iter().position(is_same) else { return };
    let step = draft.entered[index].step;
    let is_entry = |step: &Step| {
        step.action.parameter().is_some() && step.effects.is_empty() && !matches!(step.action, Action::Read { .. })
    };
    if !draft.steps[step..].iter().all(is_entry) {
        return;
    }
    let removed = draft.steps.remove(step);
    draft.entered.remove(index);
    if step < draft.contexts.len() {
        draft.contexts.remove(step);
    }
    draft.entered.iter_mut().filter(|later| later.step > step).for_each(|later| later.step -= 1);
    if let Some(name) =
        removed.action.parameter().filter(|name| draft.steps.iter().all(|step| step.action.parameter() != Some(name)))
    {
        draft.parameters.remove(name);
    }
}

/// Learns what fields made of their values when they were left, as seen just before `gesture`.
pub(super) fn review(Source { recording, perception, preview_at }: Source, draft: &mut Draft, gesture: usize) {
    for entered in std::mem::take(&mut draft.entered).into_iter().filter(|_| preview_at.is_none()) {
        let format_in =
            |capture: WindowCapture| FieldText::read(perception, &capture, entered.bounds).format_of(&entered.value);
        let at_commit = recording.capture(recording.before(gesture), entered.window).and_then(format_in);
        let left =
            (entered.next < recording.gestures.len()).then(|| recording.captures_after(entered.next, entered.window));
        let mut formats = at_commit.clone().into_iter().chain(left.into_iter().flatten().filter_map(format_in));
        if let Action::Set { format, stays, .. } = &mut draft.steps[entered.step].action {
            *stays = at_commit.is_some();
            if at_commit == Some(Format::Negative) {
                *format = Format::Negative;
            } else if format.is_as_typed() {
                *format = formats.find(|format| !format.is_as_typed()).unwrap_or_default();
            }
        }
    }
}
