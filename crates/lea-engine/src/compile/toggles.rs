//! Checkboxes and radio buttons, whether clicked or keyed.

use super::Compiler;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Action, Element, ParameterKind, Point, Role, Step};
use lea_vision::{learn_control, same_row};
use std::time::Duration;

/// How long a toolkit may take to fade a tick in or out.
pub(crate) const TICK_DRAWN: Duration = Duration::from_millis(400);

impl Compiler<'_> {
    /// The one `wanted` checkbox that changed, or radio button that came on, as it was before `gesture`.
    pub(super) fn flipped(
        &self,
        gesture: usize,
        before: &WindowCapture,
        wanted: impl Fn(&Element) -> bool,
    ) -> Option<Element> {
        let earlier = self.perception.view(before);
        let toggles: Vec<&Element> =
            earlier.controls.iter().filter(|toggle| toggle.states.checked.is_some() && wanted(toggle)).collect();
        let frames = self.recording.soon_after(gesture).into_iter().filter(|_| !toggles.is_empty());
        frames.filter_map(|frame| self.recording.capture(frame, before.id())).find_map(|after| {
            let view = self.perception.view(&after);
            let has_flipped = |old: &&&Element| {
                let is_same = |new: &&Element| {
                    new.states.checked.is_some()
                        && (new.bounds.overlaps(old.bounds)
                            || (!old.text().is_empty() && new.text() == old.text() && same_row(new.bounds, old.bounds)))
                };
                view.controls.iter().find(is_same).is_some_and(|new| {
                    new.states.checked != old.states.checked
                        && (old.role == Role::Checkbox || new.states.checked == Some(true))
                })
            };
            toggles.iter().find(has_flipped).map(|toggle| (*toggle).clone())
        })
    }

    /// A sketch does not wait for the tick: a box that has just been clicked at `point` is presumed to flip.
    pub(super) fn flipping(&self, gesture: usize, before: &WindowCapture, point: Point) -> Option<Element> {
        let is_too_soon = self.is_preview && self.recording.gestures[gesture].end.elapsed() < TICK_DRAWN;
        let view = is_too_soon.then(|| self.perception.view(before))?;
        view.control_at(point).filter(|toggle| toggle.states.checked.is_some() && !toggle.states.pale).cloned()
    }

    /// Adds the step that flips `toggle` from the state that it has on `capture`.
    pub(super) fn toggle(&mut self, capture: &WindowCapture, toggle: &Element) {
        let mut target =
            learn_control(&capture.image, &self.steady_view(capture, None), toggle, toggle.bounds.centre());
        self.tie_to_row(capture, &mut target);
        let action = if toggle.role == Role::Radio && !toggle.text().is_empty() {
            Action::Select {
                parameter: self.draft.parameters.add(&[&toggle.label], ParameterKind::Option, &toggle.text()),
            }
        } else {
            let parameter = self.draft.parameters.add(&[&target.text, &target.label], ParameterKind::Tick, "");
            if toggle.states.checked == Some(true) && toggle.role == Role::Checkbox {
                Action::Uncheck { parameter }
            } else {
                Action::Check { parameter }
            }
        };
        self.draft.steps.push(Step::new(action, self.place(&capture.tracked), Some(target)));
    }
}
