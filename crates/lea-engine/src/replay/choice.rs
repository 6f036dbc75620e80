//! Drop-down lists and menus.

use super::aim::{Aim, Finder, target_of};
use super::door::Input;
use super::halt::{self, Attempt, Outcome};
use super::pace::CAREFUL;
use super::stage::{Keyboard, Stage, patience};
use crate::perception::diff::changed_rects;
use crate::perception::field_text::option_shown;
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::text::{match_key, one_line};
use lea_core::{Button, Message, Method, Modifiers, Point, Rect, Role, Step, StepStatus, WindowRef, msg};
use lea_desktop::WindowId;
use lea_vision::{Extent, Found, Line, Miss, Word, pick_exact};
use std::time::Duration;

/// How long an open list is given to draw its options before it is scrolled.
const LIST_DRAWING: Duration = Duration::from_millis(700);
const MAX_LIST_TURNS: usize = 400;

impl Stage<'_> {
    pub fn skip(&mut self) -> StepStatus {
        if self.keyboard == Keyboard::AsTaught {
            self.keyboard = Keyboard::Unknown;
        }
        StepStatus::AlreadyDone
    }

    pub fn select(&mut self, step: &Step, value: &str) -> Outcome {
        let target = target_of(step)?;
        let shown = one_line(value);
        let what = msg!("the option « {shown} »", "l'option « {shown} »");
        if target.role != Role::Dropdown {
            return self.choose_radio(step, value, &what);
        }
        if self.shown.is_none() {
            let list = self.find_target(step)?;
            if self.list_shows(&list, value, false) {
                return Ok(self.skip());
            }
        }
        let (list, before) = self.click_target(step, Button::Left, 1, Modifiers::NONE)?;
        // Opening a list or a menu changes nothing yet.
        self.may_restart = true;
        self.typed.push((list.capture.id(), list.found.bounds));
        let open = popups(&before);
        let option = self.find_option(step, &list, &open, value, &what).inspect_err(|_| self.close_menus(&open))?;
        self.send(option.capture.id(), Input::click(option.on_screen()))?;

        let finder: Finder = &|stage, capture| stage.locate(capture, target);
        let is_chosen = |stage: &Stage| {
            // A focus ring may hide a tight list's frame, and the list is then read where it was.
            let finder: Finder = &|stage, capture| finder(stage, capture).or(Ok(list.found.clone()));
            let now = stage.glance(&step.place, finder)?.ok().filter(|_| {
                option.capture.tracked.part != WindowKind::Popup || stage.snapshot.get(option.capture.id()).is_none()
            })?;
            stage.list_shows(&now, value, true).then_some(StepStatus::Verified)
        };
        self.wait_for(patience(step), is_chosen)?
            .ok_or_else(|| halt::unseen(&msg!("the list shows « {shown} »", "la liste affiche « {shown} »")))
    }

    /// A narrow list cuts a long option short, and a letter may be misread. Either is forgiven only once that very
    /// option was clicked.
    pub fn list_shows(&self, list: &Aim, value: &str, was_clicked: bool) -> bool {
        let (Aim { capture, found }, wanted) = (list, match_key(value));
        let lines = self.perception.control_parser().read_inside(&capture.image, found.bounds);
        if lines.iter().max_by_key(|line| line.text.len()).is_some_and(|line| match_key(&line.text) == wanted) {
            return true;
        } else if found.method == Method::Memory && !was_clicked {
            return false;
        }
        let shown = match_key(&option_shown(&self.perception, capture, found.bounds));
        let whole_letters = &shown[..shown.char_indices().last().map_or(0, |(last, _)| last)];
        let is_cut = shown.len() > 5 && wanted.starts_with(whole_letters);
        let shows = |line: &Line| {
            self.perception.control_parser().reader.shows(&capture.image, line.bounds.grown(2), value, Extent::Whole)
        };
        shown == wanted || (was_clicked && (is_cut || self.perception.view(capture).lines_in(found.bounds).any(shows)))
    }

    /// Finds `value` among the options that a click on `list` brought up, scrolling through them if need be.
    fn find_option(&mut self, step: &Step, list: &Aim, open: &[WindowId], value: &str, what: &Message) -> Attempt<Aim> {
        let options = |stage: &Stage, capture: &WindowCapture| -> Vec<Line> {
            let column = Rect::new(list.found.bounds.x - 20, 0, list.found.bounds.width + 40, capture.image.height());
            let is_new = |line: &&Line| {
                line.bounds.overlaps(column)
                    && !stage
                        .perception
                        .view(&list.capture)
                        .lines
                        .iter()
                        .any(|old| old.text == line.text && old.bounds.iou(line.bounds) > 0.6)
            };
            let is_option = |line: &&Line| {
                if capture.id() == list.capture.id() { is_new(line) } else { !open.contains(&capture.id()) }
            };
            stage.perception.view(capture).lines.iter().filter(is_option).cloned().collect()
        };
        let opened = |stage: &Stage| {
            // A list drawn inside the window changes more than the closed one's box.
            let has_grown = |now: &&WindowCapture| {
                changed_rects(&list.capture, now).iter().any(|area| {
                    area.height > list.found.bounds.height + 12
                        || !area.overlaps(list.found.bounds.grown(4)) && area.height > list.found.text_height * 3
                })
            };
            let mut captures =
                stage.snapshot.parts(WindowKind::Popup).chain(stage.snapshot.get(list.capture.id()).filter(has_grown));
            captures
                .find(|capture| options(stage, capture).len() > usize::from(capture.id() == list.capture.id()))
                .cloned()
        };
        let panel = self
            .wait_for(patience(step), opened)?
            .ok_or_else(|| halt::unseen(&msg!("the list opens", "la liste s'ouvre")))?;
        let place = WindowRef { popup: step.place.popup || panel.id() != list.capture.id(), ..step.place.clone() };
        let finder: Finder = &|stage, capture| {
            pick_exact(
                &capture.image,
                &stage.perception.view(capture),
                &options(stage, capture).iter().collect::<Vec<_>>(),
                value,
            )
        };
        let is_shown = |stage: &Stage| {
            stage.glance(&place, finder).filter(|attempt| !matches!(attempt, Err(Miss::Absent))).map(|_| ())
        };
        if self.wait_for(LIST_DRAWING, is_shown)?.is_none() {
            let panel = self.snapshot.get(panel.id()).cloned().unwrap_or(panel);
            let lines = options(self, &panel);
            let middle = panel.on_screen(
                lines.get(lines.len() / 2).map_or(panel.image.bounds().centre(), |line| line.bounds.centre()),
            );
            for notch in [-1, 1] {
                for _ in 0..MAX_LIST_TURNS {
                    if is_shown(self).is_some() || !self.turn_wheel(panel.id(), middle, Point::new(0, notch))? {
                        break;
                    }
                }
            }
        }
        self.aim(&place, LIST_DRAWING * 4, what, false, finder)
    }

    pub fn menu(&mut self, step: &Step, items: &[String]) -> Outcome {
        let before = self.walk_menu(step, Button::Left, items)?;
        self.verify(step, &before)
    }

    /// Gives the scene before the last click.
    pub fn walk_menu(&mut self, step: &Step, button: Button, items: &[String]) -> Attempt<Snapshot> {
        let mut open = Vec::new();
        if step.target.is_some() {
            open = popups(&self.click_target(step, button, 1, Modifiers::NONE)?.1);
            self.may_restart = true;
        }
        let (place, open_at_first) = (WindowRef { popup: true, ..step.place.clone() }, open.clone());
        let mut before = self.snapshot.clone();
        for (index, item) in items.iter().enumerate() {
            let shown = one_line(item);
            let what = msg!("the menu item « {shown} »", "l'entrée de menu « {shown} »");
            let finder: Finder = &|stage, capture| {
                let view = stage.perception.view(capture);
                let lines: Vec<&Line> = view.lines.iter().filter(|_| !open.contains(&capture.id())).collect();
                let bare: Vec<Line> = lines.iter().map(|line| without_shortcut(line)).collect();
                let found = pick_exact(&capture.image, &view, &lines, item).or_else(|miss| {
                    pick_exact(&capture.image, &view, &bare.iter().collect::<Vec<_>>(), item).or(Err(miss))
                })?;
                Ok(Found { greyed: view.looks_greyed(&capture.image, found.bounds), ..found })
            };
            let aim = self
                .aim(&place, patience(step), &what, false, finder)
                .inspect_err(|_| self.close_menus(&open_at_first))?;
            open.push(aim.capture.id());
            before = self.snapshot.clone();
            // In some toolkits a click on a submenu that has just opened by hover closes it again.
            let opens = |stage: &Stage| popups(&stage.snapshot).into_iter().find(|popup| !open.contains(popup));
            if index + 1 == items.len() || self.wait_for(Duration::from_millis(450), opens)?.is_none() {
                self.send(aim.capture.id(), Input::click(aim.on_screen()))
                    .inspect_err(|_| self.close_menus(&open_at_first))?;
                self.may_restart = step.target.is_some() && index + 1 < items.len();
            }
        }
        Ok(before)
    }

    /// An open menu holds the pointer and the keyboard, so Léa closes those that she opened before she stops.
    fn close_menus(&mut self, open_before: &[WindowId]) {
        let (seen, may_restart) = (self.snapshot.clone(), self.may_restart);
        for popup in popups(&self.snapshot).into_iter().filter(|popup| !open_before.contains(popup)) {
            if self.settle(CAREFUL.quiet).is_err()
                || (self.snapshot.get(popup).is_some() && self.close_popup(popup).is_err())
            {
                break;
            }
        }
        // The picture of the stop should show the menu.
        (self.snapshot, self.may_restart) = (seen, may_restart);
    }
}

fn popups(snapshot: &Snapshot) -> Vec<WindowId> {
    snapshot.parts(WindowKind::Popup).map(WindowCapture::id).collect()
}

/// The longest item of a menu may stand so close to its shortcut that they read as one line.
pub(crate) fn without_shortcut(line: &Line) -> Line {
    let is_shortcut = |word: &Word| {
        ["Ctrl+", "Alt+", "Shift+", "Maj+"].iter().any(|key| match_key(&word.text).starts_with(&match_key(key)))
    };
    let words = line.words.iter().take_while(|word| !is_shortcut(word)).cloned().collect();
    Line::of(words, line.confidence).unwrap_or_else(|| line.clone())
}
