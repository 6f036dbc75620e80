//! A walk through menus, or a choice in a drop-down list, as one step.

use super::Compiler;
use super::evidence::takes_text;
use crate::field::option_shown;
use crate::record::Motion;
use crate::scene::{Part, Surface};
use lea_core::text::{match_key, similarity};
use lea_core::{Action, Button, ParameterKind, Point, Rect, Role, Step, Target};

/// The last input of a walk: a click in a popup, or the release of a button held since the menu opened.
struct Pick {
    gesture: usize,
    frame: usize,
    at: Point,
}

impl Compiler<'_> {
    pub(super) fn menu(&mut self, start: usize) -> Option<usize> {
        let (at, button) = match *self.tape.motion(start)? {
            Motion::Click { at, button, count: 1, .. } | Motion::Drag { from: at, button, .. } => (at, button),
            _ => return None,
        };
        let is_open_already = self.is_in_popup(start);
        let pick = self.pick(start)?;
        let scene = self.tape.frames()[pick.frame].scene();
        let mut popups: Vec<(usize, &Surface)> =
            scene.parts(Part::Popup).map(|popup| (self.tape.opening(pick.frame, popup.id()), popup)).collect();
        let last =
            popups.iter().find(|(_, popup)| popup.member.window.bounds.contains(pick.at)).map(|(opened, _)| *opened)?;
        popups.retain(|(opened, _)| *opened <= last && (is_open_already || *opened > self.tape.before(start)));
        popups.sort_by_key(|(opened, _)| *opened);

        // Each submenu was opened by the item where the pointer rested as it came up.
        let resting = |opened: usize, within: Rect| {
            self.tape.path_until(self.tape.frames()[opened].time).map(|(_, at)| *at).find(|at| within.contains(*at))
        };
        let mut items = Vec::new();
        for (index, (_, popup)) in popups.iter().enumerate() {
            let at = popups
                .get(index + 1)
                .map_or(Some(pick.at), |(opened, _)| resting(*opened, popup.member.window.bounds))?;
            items.push(self.sight.view(popup).line_beside(popup.inside(at), popup.image.bounds())?.text.clone());
        }
        let (first_opened, first) = popups.first()?;
        let (place, target) = if is_open_already {
            (self.place(&first.member), None)
        } else {
            let surface = self.unhovered(start, at)?;
            if button != Button::Left {
                let step =
                    Step::new(Action::RightClick {}, self.place(&surface.member), Some(self.target_at(&surface, at)));
                self.draft.steps.push(Step { effects: vec![lea_core::Effect::MenuOpened {}], ..step });
                (self.place(&first.member), None)
            } else if let [option] = &items[..]
                && let Some(list) = self.list_showing(&surface, at, pick.gesture, option)
            {
                self.select(&surface, list, option);
                return Some(pick.gesture + 1);
            } else {
                // The person may have slid along the menu bar to another title.
                let bar = Rect::new(surface.member.window.bounds.x, at.y - 12, surface.image.width(), 24);
                let title = resting(*first_opened, bar)
                    .filter(|title| !first.member.window.bounds.contains(*title))
                    .unwrap_or(at);
                (self.place(&surface.member), Some(self.target_at(&surface, title)))
            }
        };
        self.draft.keyboard = None;
        self.push_with_effects(Step::new(Action::Menu { items }, place, target), start..pick.gesture + 1);
        Some(pick.gesture + 1)
    }

    fn is_in_popup(&self, gesture: usize) -> bool {
        gesture < self.tape.gestures.len()
            && self.tape.aimed(gesture).is_some_and(|(_, surface)| surface.member.part == Part::Popup)
    }

    fn pick(&self, start: usize) -> Option<Pick> {
        let gesture = &self.tape.gestures[start];
        if let Motion::Drag { to, .. } = gesture.motion {
            return Some(Pick { gesture: start, frame: self.tape.showing_at(gesture.end), at: to });
        }
        let mut pick = None;
        for gesture in
            (start + usize::from(!self.is_in_popup(start))..).take_while(|gesture| self.is_in_popup(*gesture))
        {
            match self.tape.gestures[gesture].motion {
                Motion::Click { at, button: Button::Left, .. } => {
                    pick = Some(Pick { gesture, frame: self.tape.aimed(gesture)?.0, at })
                }
                Motion::Scroll { .. } | Motion::Drag { .. } => {}
                _ => break,
            }
        }
        pick
    }

    /// A list that is drawn inside its window, as in a web page or a remote desktop: one click shows the options,
    /// and the next one picks.
    pub(super) fn drawn_list(&mut self, start: usize) -> Option<usize> {
        let click = |gesture: usize| match *self.tape.motion(gesture)? {
            Motion::Click { at, button: Button::Left, count: 1, .. } => Some(at),
            _ => None,
        };
        let pick = self.skip(start + 1, |motion| matches!(motion, Motion::Scroll { .. }));
        let (opened_at, picked_at) = (click(start)?, click(pick)?);
        let (closed, (_, open)) = (self.unhovered(start, opened_at)?, self.tape.aimed(pick)?);
        let view = self.sight.view(&open);
        let list = self.box_at(&closed, opened_at)?;
        let option = view.line_beside(
            open.inside(picked_at),
            Rect::new(list.x - 8, 0, list.width.max(open.inside(picked_at).x - list.x) + 160, open.image.height()),
        )?;
        let was_there = self.sight.view(&closed).lines.iter().any(|line| line.bounds.iou(option.bounds) > 0.7);
        let target = self
            .list_showing(&closed, opened_at, pick, &option.text)
            .filter(|_| !was_there && open.id() == closed.id())?;
        self.select(&closed, target, &option.text.clone());
        Some(pick + 1)
    }

    fn box_at(&self, surface: &Surface, at: Point) -> Option<Rect> {
        let (view, point) = (self.sight.view(surface), surface.inside(at));
        let reaches =
            |bounds: Rect, arrow: i32| Rect { width: bounds.width + arrow, ..bounds }.grown(2).contains(point);
        let boxes = view.controls.iter().filter(|control| takes_text(control) && view.is_one_line(control.bounds));
        let under = boxes.filter(|control| {
            reaches(control.bounds, if control.role == Role::Button { 0 } else { view.text_height * 3 })
        });
        under
            .max_by_key(|control| (control.bounds.width > control.bounds.height * 3 / 2, reaches(control.bounds, 0)))
            .map(|control| control.bounds)
    }

    /// The box clicked at `at`, if it shows `option` once that was picked. A menu button does not.
    fn list_showing(&self, surface: &Surface, at: Point, pick: usize, option: &str) -> Option<Target> {
        let bounds = self.box_at(surface, at)?;
        let shows = |after: Surface| {
            // Some lists take the width of their text.
            let now =
                self.box_at(&after, surface.on_screen(Point::new(bounds.x + 4, bounds.centre().y))).unwrap_or(bounds);
            let shown = option_shown(self.sight, &after, now);
            similarity(&shown, option) >= 0.75 || (shown.len() > 5 && match_key(option).starts_with(&match_key(&shown)))
        };
        self.tape
            .soon_after(pick)
            .into_iter()
            .filter_map(|frame| self.tape.surface(frame, surface.id()))
            .any(shows)
            .then_some(())?;
        self.box_target(surface, bounds, Role::Dropdown, surface.inside(at))
    }

    pub(super) fn select(&mut self, surface: &Surface, list: Target, option: &str) {
        let parameter = self.draft.parameters.add(&[&list.label], ParameterKind::Option, option);
        self.draft.typed.push((surface.id(), list.bounds));
        self.draft.steps.push(Step::new(Action::Select { parameter }, self.place(&surface.member), Some(list)));
    }
}
