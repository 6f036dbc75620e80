//! Clicks, drags and the wheel: on a checkbox, a row, a field, or anything else.

use super::{Compiler, Keyboard};
use crate::changes::marks;
use crate::record::Motion;
use crate::scene::Surface;
use lea_core::{Action, Button, Effect, Element, Modifiers, Point, Rect, Role, Step};
use lea_vision::{learn_spot, same_row};

impl Compiler<'_> {
    pub(super) fn pointer(&mut self, gesture: usize) -> Option<usize> {
        match *self.tape.motion(gesture)? {
            Motion::Click { at, button, count, held } => self.click(gesture, at, button, count, held)?,
            Motion::Drag { from, to, button } => self.drag(gesture, from, to, button)?,
            Motion::Scroll { at, notches } => self.scroll(gesture, at, notches)?,
            Motion::Text(_) | Motion::Key(_) | Motion::Read { .. } => return None,
        }
        Some(gesture + 1)
    }

    fn click(&mut self, gesture: usize, at: Point, button: Button, count: u8, held: Modifiers) -> Option<()> {
        let surface = self.unhovered(gesture, at)?;
        let (view, point) = (self.sight.view(&surface), surface.inside(at));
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
            let flipped = self.flipping(gesture, &surface, point).or_else(|| self.flipped(gesture, &surface, is_under));
            if let Some(toggle) = flipped.or_else(chosen_again) {
                self.toggle(&surface, &toggle);
                // Enter still submits from the last field, but Tabs would start from here.
                self.draft.keyboard.take_if(|_| self.tape.motion(gesture + 1).is_some_and(super::keyboard::is_tab));
                return Some(());
            }
        }
        self.draft.keyboard = None;
        let keys_follow =
            self.tape.gestures.get(gesture + 1).is_some_and(|next| {
                next.window == surface.id() && matches!(next.motion, Motion::Text(_) | Motion::Key(_))
            });
        let is_cell = keys_follow
            && view.is_in_grid(Rect::new(point.x, point.y, 1, 1))
            && matches!(self.tape.motion(gesture + 1), Some(Motion::Text(_)));
        if is_plain && !is_cell && self.row(gesture, &surface, point, count > 1).is_some() {
            return Some(());
        }
        let mut target = if is_cell { self.spot(&surface, point) } else { self.target_at(&surface, at) };
        self.tie_to_row(&surface, &mut target);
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
        let text_follows = matches!(self.tape.motion(gesture + 1), Some(Motion::Text(_)));
        let only_focuses = match view.control_at(point).filter(is_field) {
            Some(field)
                if !text_follows
                    && is_idle()
                    && (keys_follow
                        || view.is_one_line(field.bounds)
                        || !self.changed_near(gesture, &surface, point, 0.0)) =>
            {
                let field = self.box_target(&surface, field.bounds, Role::Field, point);
                self.draft.keyboard = field.map(|field| Keyboard { field, window: surface.id(), tabs: Vec::new() });
                true
            }
            _ => {
                !keys_follow
                    && target.role == Role::Area
                    && is_idle()
                    && !self.changed_near(gesture, &surface, point, 40.0)
            }
        };
        if !only_focuses {
            self.push_with_effects(Step::new(action, self.place(&surface.member), Some(target)), gesture..gesture + 1);
        }
        Some(())
    }

    fn changed_near(&self, gesture: usize, before: &Surface, point: Point, reach: f32) -> bool {
        let after = self.tape.surface(self.tape.after(gesture), before.id());
        after.is_none_or(|after| {
            marks(before, &after).iter().any(|area| area.gap(Rect::new(point.x, point.y, 1, 1)) <= reach)
        })
    }

    fn spot(&self, surface: &Surface, point: Point) -> lea_core::Target {
        let view = self.steady_view(surface, None);
        let around = Rect::new(point.x, point.y, 0, 0).grown(view.text_height / 2);
        learn_spot(
            &surface.image,
            &view,
            view.cells.iter().copied().find(|cell| cell.contains(point)).unwrap_or(around),
            point,
        )
    }

    fn drag(&mut self, gesture: usize, from: Point, to: Point, button: Button) -> Option<()> {
        let surface = self.unhovered(gesture, from)?;
        let view = self.sight.view(&surface);
        let slipped = |control: &Element| {
            control.role != Role::Field && control.extent().contains(surface.inside(to)) && from.distance(to) < 20.0
        };
        if button != Button::Left || view.control_at(surface.inside(from)).is_some_and(slipped) {
            return self.click(gesture, from, button, 1, Modifiers::NONE);
        }
        let scene = self.tape.frames()[self.tape.before(gesture)].scene();
        let has_moved = |after: Surface| after.member.window.bounds != surface.member.window.bounds;
        // Moving or resizing the window by a title bar of its own is not part of the task.
        if self.tape.surface(self.tape.after(gesture), surface.id()).is_some_and(has_moved) {
            return Some(());
        }
        let landing =
            scene.0.iter().rev().find(|other| other.member.window.bounds.contains(to) && other.id() != surface.id());
        let landing = landing.filter(|_| !surface.member.window.bounds.contains(to));
        let exactly = |surface: &Surface, at: Point| {
            let target = self.target_at(surface, at);
            if matches!(target.role, Role::Text | Role::Icon | Role::Button) {
                target
            } else {
                self.spot(surface, surface.inside(at))
            }
        };
        let action = Action::Drag {
            to: Box::new(exactly(landing.unwrap_or(&surface), to)),
            to_place: landing.map(|other| self.place(&other.member)),
        };
        let mut step = Step::new(action, self.place(&surface.member), Some(exactly(&surface, from)));
        step.effects.extend(self.changed_near(gesture, &surface, surface.inside(to), 20.0).then_some(Effect::Moved {}));
        self.draft.keyboard = None;
        self.push_with_effects(step, gesture..gesture + 1);
        Some(())
    }

    fn scroll(&mut self, gesture: usize, at: Point, notches: Point) -> Option<()> {
        let (_, surface) = self.tape.aimed(gesture)?;
        if notches != Point::default() && self.changed_near(gesture, &surface, surface.inside(at), 400.0) {
            let action = Action::Scroll { up: notches.y.clamp(-1000, 1000), right: notches.x.clamp(-1000, 1000) };
            let step = Step::new(action, self.place(&surface.member), Some(self.spot(&surface, surface.inside(at))));
            self.draft.steps.push(Step { effects: vec![Effect::Moved {}], ..step });
            // The fields entered so far are no longer where they were.
            self.review_entries(gesture);
            self.draft.typed.clear();
        }
        Some(())
    }
}
