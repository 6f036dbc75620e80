//! Second looks at the values entered: corrected later, or rewritten by their field.

use super::Compiler;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Action, Rect, Step};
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

impl Compiler<'_> {
    /// Going back to retype a field corrects the first value, when nothing but other entries came between.
    pub(super) fn forget_earlier_value(&mut self, window: WindowId, bounds: Rect) {
        let Some(index) =
            self.draft.entered.iter().position(|entered| entered.window == window && entered.bounds.iou(bounds) > 0.6)
        else {
            return;
        };
        let step = self.draft.entered[index].step;
        let is_entry = |step: &Step| {
            step.action.parameter().is_some() && step.effects.is_empty() && !matches!(step.action, Action::Read { .. })
        };
        if self.draft.steps[step..].iter().all(is_entry) {
            let removed = self.draft.steps.remove(step);
            self.draft.entered.remove(index);
            if step < self.draft.circumstances.len() {
                self.draft.circumstances.remove(step);
            }
            self.draft.entered.iter_mut().filter(|later| later.step > step).for_each(|later| later.step -= 1);
            if let Some(name) = removed
                .action
                .parameter()
                .filter(|name| self.draft.steps.iter().all(|step| step.action.parameter() != Some(name)))
            {
                self.draft.parameters.remove(name);
            }
        }
    }

    /// Learns what fields made of their values when they were left, as seen just before `gesture`.
    pub(super) fn review_entries(&mut self, gesture: usize) {
        for entered in std::mem::take(&mut self.draft.entered).into_iter().filter(|_| !self.is_preview) {
            let capture = |frame: usize| self.recording.capture(frame, entered.window);
            let format_in = |capture: &WindowCapture| {
                FieldText::read(self.perception, capture, entered.bounds).format_of(&entered.value)
            };
            let at_commit = capture(self.recording.before(gesture)).and_then(|capture| format_in(&capture));
            let left = (entered.next < self.recording.gestures.len()).then(|| self.recording.soon_after(entered.next));
            let mut when_left =
                left.into_iter().flatten().filter_map(capture).filter_map(|capture| format_in(&capture));
            let rewritten = at_commit
                .clone()
                .filter(|format| !format.is_as_typed())
                .or_else(|| when_left.find(|format| !format.is_as_typed()));
            if let Action::Set { format, stays, .. } = &mut self.draft.steps[entered.step].action {
                *stays = at_commit.is_some();
                if let Some(rewritten) = rewritten.filter(|_| format.is_as_typed()) {
                    *format = rewritten;
                }
            }
        }
    }
}
