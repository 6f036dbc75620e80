//! Second looks at the values entered: corrected later, or rewritten by their field.

use super::draft::{Draft, Source};
use crate::demonstration::{GestureKind, Shown};
use crate::perception::field_text::{FieldText, is_part};
use crate::perception::snapshot::WindowCapture;
use lea_core::meaning::{same_value, split_unit};
use lea_core::text::{fold, single_spaced};
use lea_core::{Action, Format, ParameterKind, Rect, Step, Target};
use lea_desktop::WindowId;
use lea_vision::locate;

/// How far back a field that has gone from the screen is looked for, in gestures.
const MOST_LOOKS: usize = 12;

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
    if step < draft.gestures.len() {
        draft.gestures.remove(step);
    }
    if step < draft.contexts.len() {
        draft.contexts.remove(step);
    }
    draft.entered.iter_mut().filter(|later| later.step > step).for_each(|later| later.step -= 1);
    if let Some(name) =
        removed.action.parameter().filter(|name| draft.steps.iter().all(|step| step.action.parameter() != Some(name)))
    {
        draft.parameters.remove(name);
        draft.named.retain(|own| own.name != name);
    }
}

/// Learns what fields made of their values when they were left, as seen up to `gesture`.
pub(super) fn review(source: Source, draft: &mut Draft, gesture: usize) {
    for entered in std::mem::take(&mut draft.entered).into_iter().filter(|_| source.preview_at.is_none()) {
        let is_undisturbed =
            draft.steps[entered.step..].iter().all(|step| step.action.fills_in() || step.effects.is_empty());
        let step = &mut draft.steps[entered.step];
        let (Action::Set { format, stays, parameter }, Some(target)) = (&mut step.action, &step.target) else {
            continue;
        };
        let (recording, typed) = (source.recording, entered.value.as_str());
        let last = last_seen(source, &entered, target, gesture);
        let at_commit = last.as_ref().and_then(|content| content.format_of(typed));
        let left =
            (entered.next < recording.gestures.len()).then(|| recording.captures_after(entered.next, entered.window));
        let format_in =
            |capture: WindowCapture| FieldText::read(source.perception, &capture, entered.bounds).format_of(typed);
        let mut formats = at_commit.clone().into_iter().chain(left.into_iter().flatten().filter_map(format_in));
        if at_commit == Some(Format::Negative) {
            *format = Format::Negative;
        } else if format.is_as_typed() {
            *format = formats.find(|format| !format.is_as_typed()).unwrap_or_default();
        }
        let shown = last.map(|content| single_spaced(&content.text())).unwrap_or_default();
        let is_completed =
            fold(&shown).strip_prefix(&fold(typed)).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let is_same = same_value(typed, &shown) && split_unit(&shown).1 == split_unit(typed).1;
        if at_commit.is_some() || is_part(&shown, typed) || is_same || typed.trim().is_empty() {
            continue;
        } else if let Some(affixes) = Format::learn_affixes(typed, &shown) {
            *format = if format.is_as_typed() || format.is_amount() { affixes } else { format.clone() };
        } else if is_completed && is_undisturbed && typed.ends_with(char::is_alphabetic) {
            // The person typed no more than the field needed, and meant the whole.
            draft.parameters.set_value(parameter, &shown);
        } else {
            *stays = false;
        }
    }
}

/// What the field showed the last time that it was on the screen before `gesture`.
fn last_seen<'s>(source: Source<'s>, entered: &Entered, target: &Target, gesture: usize) -> Option<FieldText<'s>> {
    let capture = |gesture: usize| source.recording.capture(source.recording.before(gesture), entered.window);
    let read = |capture: &WindowCapture, bounds: Rect| FieldText::read(source.perception, capture, bounds);
    let in_place = capture(gesture).map(|last| read(&last, entered.bounds));
    if in_place.as_ref().is_some_and(|content| content.format_of(&entered.value).is_some()) {
        return in_place;
    }
    let starts =
        (entered.next..=gesture).rev().filter(|at| !matches!(source.recording.kind(*at), Some(GestureKind::Text(_))));
    let found = starts.take(MOST_LOOKS).filter_map(capture).find_map(|then| {
        let field = locate(&mut source.perception.parser(), &then.image, target).ok()?;
        Some(read(&then, field.bounds))
    });
    found.or(in_place)
}
