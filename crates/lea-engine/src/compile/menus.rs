//! A walk through menus, or a choice in a drop-down list, as one step.

use super::Compiler;
use super::typed_text::takes_text;
use crate::demonstration::GestureKind;
use crate::perception::field_text::option_shown;
use crate::perception::snapshot::{WindowCapture, WindowKind};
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
        let (at, button) = match *self.recording.kind(start)? {
            GestureKind::Click { at, button, count: 1, .. } | GestureKind::Drag { from: at, button, .. } => {
                (at, button)
            }
            _ => return None,
        };
        let is_open_already = self.is_in_popup(start);
        let pick = self.pick(start)?;
        let snapshot = self.recording.frames()[pick.frame].snapshot();
        let mut popups: Vec<(usize, &WindowCapture)> = snapshot
            .parts(WindowKind::Popup)
            .map(|popup| (self.recording.opening(pick.frame, popup.id()), popup))
            .collect();
        let last = popups
            .iter()
            .find(|(_, popup)| popup.tracked.window.bounds.contains(pick.at))
            .map(|(opened, _)| *opened)?;
        popups.retain(|(opened, _)| *opened <= last && (is_open_already || *opened > self.recording.before(start)));
        popups.sort_by_key(|(opened, _)| *opened);

        // Each submenu was opened by the item where the pointer rested as it came up.
        let resting = |opened: usize, within: Rect| {
            self.recording
                .path_until(self.recording.frames()[opened].time)
                .map(|(_, at)| *at)
                .find(|at| within.contains(*at))
        };
        let mut items = Vec::new();
        for (index, (_, popup)) in popups.iter().enumerate() {
            let at = popups
                .get(index + 1)
                .map_or(Some(pick.at), |(opened, _)| resting(*opened, popup.tracked.window.bounds))?;
            items.push(self.perception.view(popup).line_beside(popup.inside(at), popup.image.bounds())?.text.clone());
        }
        let (first_opened, first) = popups.first()?;
        let (place, target) = if is_open_already {
            (self.place(&first.tracked), None)
        } else {
            let capture = self.unhovered(start, at)?;
            if button != Button::Left {
                let step =
                    Step::new(Action::RightClick {}, self.place(&capture.tracked), Some(self.target_at(&capture, at)));
                self.draft.steps.push(Step { effects: vec![lea_core::Effect::MenuOpened {}], ..step });
                (self.place(&first.tracked), None)
            } else if let [option] = &items[..]
                && let Some(list) = self.list_showing(&capture, at, pick.gesture, option)
            {
                self.select(&capture, list, option);
                return Some(pick.gesture + 1);
            } else {
                // The person may have slid along the menu bar to another title.
                let bar = Rect::new(capture.tracked.window.bounds.x, at.y - 12, capture.image.width(), 24);
                let title = resting(*first_opened, bar)
                    .filter(|title| !first.tracked.window.bounds.contains(*title))
                    .unwrap_or(at);
                (self.place(&capture.tracked), Some(self.target_at(&capture, title)))
            }
        };
        self.draft.keyboard = None;
        self.push_with_effects(Step::new(Action::Menu { items }, place, target), start..pick.gesture + 1);
        Some(pick.gesture + 1)
    }

    fn is_in_popup(&self, gesture: usize) -> bool {
        gesture < self.recording.gestures.len()
            && self.recording.aimed(gesture).is_some_and(|(_, capture)| capture.tracked.part == WindowKind::Popup)
    }

    fn pick(&self, start: usize) -> Option<Pick> {
        let gesture = &self.recording.gestures[start];
        if let GestureKind::Drag { to, .. } = gesture.kind {
            return Some(Pick { gesture: start, frame: self.recording.showing_at(gesture.end), at: to });
        }
        let mut pick = None;
        for gesture in
            (start + usize::from(!self.is_in_popup(start))..).take_while(|gesture| self.is_in_popup(*gesture))
        {
            match self.recording.gestures[gesture].kind {
                GestureKind::Click { at, button: Button::Left, .. } => {
                    pick = Some(Pick { gesture, frame: self.recording.aimed(gesture)?.0, at })
                }
                GestureKind::Scroll { .. } | GestureKind::Drag { .. } => {}
                _ => break,
            }
        }
        pick
    }

    /// A list that is drawn inside its window, as in a web page or a remote desktop: one click shows the options,
    /// and the next one picks.
    pub(super) fn drawn_list(&mut self, start: usize) -> Option<usize> {
        let click = |gesture: usize| match *self.recording.kind(gesture)? {
            GestureKind::Click { at, button: Button::Left, count: 1, .. } => Some(at),
            _ => None,
        };
        let pick = self.skip(start + 1, |kind| matches!(kind, GestureKind::Scroll { .. }));
        let (opened_at, picked_at) = (click(start)?, click(pick)?);
        let (closed, (_, open)) = (self.unhovered(start, opened_at)?, self.recording.aimed(pick)?);
        let view = self.perception.view(&open);
        let list = self.box_at(&closed, opened_at)?;
        let option = view.line_beside(
            open.inside(picked_at),
            Rect::new(list.x - 8, 0, list.width.max(open.inside(picked_at).x - list.x) + 160, open.image.height()),
        )?;
        let was_there = self.perception.view(&closed).lines.iter().any(|line| line.bounds.iou(option.bounds) > 0.7);
        let target = self
            .list_showing(&closed, opened_at, pick, &option.text)
            .filter(|_| !was_there && open.id() == closed.id())?;
        self.select(&closed, target, &option.text.clone());
        Some(pick + 1)
    }

    fn box_at(&self, capture: &WindowCapture, at: Point) -> Option<Rect> {
        let (view, point) = (self.perception.view(capture), capture.inside(at));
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
    fn list_showing(&self, capture: &WindowCapture, at: Point, pick: usize, option: &str) -> Option<Target> {
        let bounds = self.box_at(capture, at)?;
        let shows = |after: WindowCapture| {
            // Some lists take the width of their text.
            let now =
                self.box_at(&after, capture.on_screen(Point::new(bounds.x + 4, bounds.centre().y))).unwrap_or(bounds);
            let shown = option_shown(self.perception, &after, now);
            similarity(&shown, option) >= 0.75 || (shown.len() > 5 && match_key(option).starts_with(&match_key(&shown)))
        };
        self.recording
            .soon_after(pick)
            .into_iter()
            .filter_map(|frame| self.recording.capture(frame, capture.id()))
            .any(shows)
            .then_some(())?;
        self.box_target(capture, bounds, Role::Dropdown, capture.inside(at))
    }

    pub(super) fn select(&mut self, capture: &WindowCapture, list: Target, option: &str) {
        let parameter = self.draft.parameters.add(&[&list.label], ParameterKind::Option, option);
        self.draft.typed.push((capture.id(), list.bounds));
        self.draft.steps.push(Step::new(Action::Select { parameter }, self.place(&capture.tracked), Some(list)));
    }
}
