//! Clicks, drags and the wheel: on a checkbox, a row, a field, or anything else.

use super::{Compiler, Keyboard};
use crate::demonstration::GestureKind;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Action, Button, Effect, Element, Modifiers, Point, Rect, Role, Step};
use lea_vision::{learn_spot, same_row};

impl Compiler<'_> {
    pub(super) fn pointer(&mut self, gesture: usize) -> Option<usize> {
        match *self.recording.kind(gesture)? {
            GestureKind::Click { at, button, count, held } => self.click(gesture, at, button, count, held)?,
            GestureKind::Drag { from, to, button } => self.drag(gesture, from, to, button)?,
            GestureKind::Scroll { at, notches } => self.scroll(gesture, at, notches)?,
            GestureKind::Text(_) | GestureKind::Key(_) | GestureKind::Read { .. } => return None,
        }
        Some(gesture + 1)
    }

    fn click(&mut self, gesture: usize, at: Point, button: Button, count: u8, held: Modifiers) -> Option<()> {
        let capture = self.unhovered(gesture, at)?;
        let (view, point) = (self.perception.view(&capture), capture.inside(at));
        let is_plain = button == Button::Left && held.is_empty();
        let is_under = |toggle: &Element| {
            toggle.extent().grown(view.text_height / 2).contains(point)
                || (same_row(toggle.bounds, Rect::new(0, point.y, 1, 1).grown(2)) && view.control_at(point).is_none())
        };
        if is_plain && count == 1 {
            let chosen_again = || {
                view.control_at(point)
                    .filter(|radio| {
                        radio.role == Role::Radio
                            && radio.states.checked == Some(true)
                            && view.radio_group(radio).len() > 1
                    })
                    .cloned()
            };
            let flipped = self.flipping(gesture, &capture, point).or_else(|| self.flipped(gesture, &capture, is_under));
            if let Some(toggle) = flipped.or_else(chosen_again) {
                self.toggle(&capture, &toggle);
                // Enter still submits from the last field, but Tabs would start from here.
                self.draft.keyboard.take_if(|_| self.recording.kind(gesture + 1).is_some_and(super::keyboard::is_tab));
                return Some(());
            }
        }
        self.draft.keyboard = None;
        let keys_follow = self.recording.gestures.get(gesture + 1).is_some_and(|next| {
            next.window == capture.id() && matches!(next.kind, GestureKind::Text(_) | GestureKind::Key(_))
        });
        let is_cell = keys_follow
            && view.is_in_grid(Rect::new(point.x, point.y, 1, 1))
            && matches!(self.recording.kind(gesture + 1), Some(GestureKind::Text(_)));
        if is_plain && !is_cell && self.row(gesture, &capture, point, count > 1).is_some() {
            return Some(());
        }
        let mut target = if is_cell { self.spot(&capture, point) } else { self.target_at(&capture, at) };
        self.tie_to_row(&capture, &mut target);
        let action = match (button, count) {
            (Button::Right, _) => Action::RightClick {},
            (Button::Middle, _) => Action::MiddleClick {},
            (Button::Left, 1) => Action::Click { ctrl: held.ctrl, shift: held.shift },
            (Button::Left, _) => Action::DoubleClick {},
        };
        let is_idle = || is_plain && count == 1 && !is_cell && self.effects(gesture..gesture + 1).is_empty();
        // A click that only puts the keyboard in a field, or in the window, is no step of its own. But a box with
        // a text and no label may be a flat button.
        let is_field = |control: &&Element| {
            let may_be_button = control.label.is_empty()
                && !control.text().is_empty()
                && !control.states.pale
                && view.is_one_line(control.bounds);
            control.role == Role::Field && !view.is_in_grid(control.bounds) && (keys_follow || !may_be_button)
        };
        let text_follows = matches!(self.recording.kind(gesture + 1), Some(GestureKind::Text(_)));
        let only_focuses = match view.control_at(point).filter(is_field) {
            Some(field)
                if !text_follows
                    && is_idle()
                    && (keys_follow
                        || view.is_one_line(field.bounds)
                        || !self.changed_near(gesture, &capture, point, 0.0)) =>
            {
                let field = self.box_target(&capture, field.bounds, Role::Field, point);
                self.draft.keyboard = field.map(|field| Keyboard { field, window: capture.id(), tabs: Vec::new() });
                true
            }
            _ => {
                !keys_follow
                    && target.role == Role::Area
                    && is_idle()
                    && !self.changed_near(gesture, &capture, point, 40.0)
            }
        };
        if !only_focuses {
            self.push_with_effects(Step::new(action, self.place(&capture.tracked), Some(target)), gesture..gesture + 1);
        }
        Some(())
    }

    fn changed_near(&self, gesture: usize, before: &WindowCapture, point: Point, reach: f32) -> bool {
        let after = self.recording.capture(self.recording.after(gesture), before.id());
        after.is_none_or(|after| {
            changed_rects(before, &after).iter().any(|area| area.gap(Rect::new(point.x, point.y, 1, 1)) <= reach)
        })
    }

    fn spot(&self, capture: &WindowCapture, point: Point) -> lea_core::Target {
        let view = self.steady_view(capture, None);
        let around = Rect::new(point.x, point.y, 0, 0).grown(view.text_height / 2);
        learn_spot(
            &capture.image,
            &view,
            view.cells.iter().copied().find(|cell| cell.contains(point)).unwrap_or(around),
            point,
        )
    }

    fn drag(&mut self, gesture: usize, from: Point, to: Point, button: Button) -> Option<()> {
        let capture = self.unhovered(gesture, from)?;
        let view = self.perception.view(&capture);
        let slipped = |control: &Element| {
            control.role != Role::Field && control.extent().contains(capture.inside(to)) && from.distance(to) < 20.0
        };
        if button != Button::Left || view.control_at(capture.inside(from)).is_some_and(slipped) {
            return self.click(gesture, from, button, 1, Modifiers::NONE);
        }
        let snapshot = self.recording.frames()[self.recording.before(gesture)].snapshot();
        let has_moved = |after: WindowCapture| after.tracked.window.bounds != capture.tracked.window.bounds;
        // Moving or resizing the window by a title bar of its own is not part of the task.
        if self.recording.capture(self.recording.after(gesture), capture.id()).is_some_and(has_moved) {
            return Some(());
        }
        let typed_text = snapshot
            .0
            .iter()
            .rev()
            .find(|other| other.tracked.window.bounds.contains(to) && other.id() != capture.id());
        let typed_text = typed_text.filter(|_| !capture.tracked.window.bounds.contains(to));
        let exactly = |capture: &WindowCapture, at: Point| {
            let target = self.target_at(capture, at);
            if matches!(target.role, Role::Text | Role::Icon | Role::Button) {
                target
            } else {
                self.spot(capture, capture.inside(at))
            }
        };
        let action = Action::Drag {
            to: Box::new(exactly(typed_text.unwrap_or(&capture), to)),
            to_place: typed_text.map(|other| self.place(&other.tracked)),
        };
        let mut step = Step::new(action, self.place(&capture.tracked), Some(exactly(&capture, from)));
        step.effects.extend(self.changed_near(gesture, &capture, capture.inside(to), 20.0).then_some(Effect::Moved {}));
        self.draft.keyboard = None;
        self.push_with_effects(step, gesture..gesture + 1);
        Some(())
    }

    fn scroll(&mut self, gesture: usize, at: Point, notches: Point) -> Option<()> {
        let (_, capture) = self.recording.aimed(gesture)?;
        if notches != Point::default() && self.changed_near(gesture, &capture, capture.inside(at), 400.0) {
            let action = Action::Scroll { up: notches.y.clamp(-1000, 1000), right: notches.x.clamp(-1000, 1000) };
            let step = Step::new(action, self.place(&capture.tracked), Some(self.spot(&capture, capture.inside(at))));
            self.draft.steps.push(Step { effects: vec![Effect::Moved {}], ..step });
            // The fields entered so far are no longer where they were.
            self.review_entries(gesture);
            self.draft.typed.clear();
        }
        Some(())
    }
}
