//! The wheel, which serves to bring a target into view.

use super::aim::target_of;
use super::door::Input;
use super::halt::{self, Outcome};
use super::memory::is_record;
use super::pace::CAREFUL;
use super::stage::{Stage, patience};
use super::survey::{DOWN, UP};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::{Action, Image, Point, Role, Step, StepStatus};
use lea_vision::{Column, Found, Miss, ParsedScreen};
use std::time::Duration;

/// How far the wheel goes in search of a target, in notches.
const MAX_SEARCH: i32 = 300;
/// A wheel that moves nothing in this time is at the end of its range.
const SCROLL_RESPONSE: Duration = Duration::from_millis(700);
/// A target that is missing may only be on its way, so the wheel waits this long where it was never taught.
const SLOW_SCREEN: Duration = Duration::from_millis(1200);
const MAX_SWEEP: usize = 60;

impl<'a> Stage<'a> {
    /// Scrolling serves to bring the next target into view, so it goes on until that shows, and no further.
    pub fn scroll(&mut self, step: &Step, notches: Point, next: Option<&Step>) -> Outcome {
        let goal = next.filter(|next| {
            next.place == step.place && next.target.is_some() && !matches!(next.action, Action::Scroll { .. })
        });
        let shows_goal = |stage: &Stage| goal.is_some_and(|goal| stage.is_in_view(goal));
        self.settle(CAREFUL.quiet)?;
        if shows_goal(self) {
            return Ok(StepStatus::AlreadyDone);
        }
        let target = target_of(step)?;
        // The content that surrounded the spot may have scrolled away. The wheel clicks nothing, so its old place
        // will do, unless a list or a spinner now lies there, whose value the wheel would change.
        let finder = |stage: &Stage, capture: &WindowCapture| {
            let found = stage.locate(capture, target).unwrap_or(Found {
                at: capture.image.bounds().grown(-target.text_height * 2).clamp(target.at),
                ..Found::text(target.bounds, target.text_height)
            });
            let view = stage.perception.view(capture);
            let takes_wheel = |at: Point| {
                view.control_at(at).is_some_and(|control| {
                    matches!(control.role, Role::Dropdown | Role::Field) && view.is_one_line(control.bounds)
                })
            };
            let mut spots = (0..12)
                .map(|shift| found.at + Point::new(shift * 40, 0))
                .chain((1..12).map(|shift| found.at - Point::new(shift * 40, 0)));
            let at = spots.find(|at| capture.image.bounds().contains(*at) && !takes_wheel(*at)).ok_or(Miss::Absent)?;
            Ok(Found { at, ..found })
        };
        let aim = self.aim(&step.place, patience(step), &target.in_words(), true, &finder)?;
        let (turns, each) = if goal.is_some() {
            (MAX_SEARCH, Point::new(notches.x.signum(), notches.y.signum()))
        } else {
            (1, notches)
        };
        self.typed.clear();
        let mut moved = false;
        for _ in 0..turns {
            if !self.turn_wheel(aim.capture.id(), aim.on_screen(), each)? {
                break;
            }
            moved = true;
            if shows_goal(self) {
                break;
            }
        }
        Ok(if moved { StepStatus::Verified } else { StepStatus::AlreadyDone })
    }

    /// A target may be out of view either way: the window is smaller or the text larger than when it was taught,
    /// or the last run left it scrolled.
    pub fn scroll_to_target(&mut self, index: usize) -> halt::Attempt<()> {
        let (steps, step) = (&self.task.steps, &self.task.steps[index]);
        if step.target.is_none() || step.place.popup || matches!(step.action, Action::Scroll { .. }) {
            return Ok(());
        }
        let wheel = |other: &'a Step, way: i32| match other.action {
            Action::Scroll { up, right } if other.place == step.place => {
                Some((other, Point::new(right * way, up * way)))
            }
            _ => None,
        };
        let taught = (steps[..index].iter().rev().find_map(|earlier| wheel(earlier, 1)))
            .or_else(|| steps[index..].iter().find_map(|later| wheel(later, -1)));
        self.restore(&step.place)?;
        let is_there =
            |stage: &Stage| (stage.is_in_view(step) || stage.snapshot.at(&step.place).is_empty()).then_some(());
        let waited = if taught.is_some() { CAREFUL.quiet * 5 } else { SLOW_SCREEN };
        if self.wait_for(waited, is_there)?.is_some() {
            return Ok(());
        }
        self.dismiss_suggestions(&step.place)?;
        if let Some((scroll, likelier)) = taught {
            self.scroll(scroll, likelier, Some(step))?;
            self.scroll(scroll, -likelier, Some(step))?;
        }
        if step.target.as_ref().is_some_and(is_record) {
            // The list may be there, with its header scrolled away.
            self.sweep(step, UP, &|view, _| {
                let rows: Vec<_> = view.controls.iter().filter(|row| row.role == Role::Row).collect();
                Some(view.lines_in(rows.get(rows.len() / 2)?.bounds).next()?.bounds.centre())
            })?;
        }
        // A blank part of the window has no value for the wheel to change.
        let blank = |view: &ParsedScreen, image: &Image| {
            view.blank_near(image, Point::new(step.target.as_ref()?.at.x, image.height() / 2))
        };
        [DOWN, UP].into_iter().try_for_each(|way| self.sweep(step, way, &blank))
    }

    /// Turns the wheel a notch at a time, at a `spot` chosen afresh each time, until the step's target shows.
    fn sweep(
        &mut self,
        step: &Step,
        way: i32,
        spot: &dyn Fn(&ParsedScreen, &Image) -> Option<Point>,
    ) -> halt::Attempt<()> {
        for turns in 0..MAX_SWEEP {
            // Once it scrolls anyway, it leaves room for the answer that may appear beside the target.
            let is_done = self.is_in_view(step) && (turns == 0 || !self.is_near_edge(step, way));
            let is_free = self.snapshot.parts(WindowKind::Popup).next().is_none();
            let capture = self.snapshot.at(&step.place).first().copied().filter(|_| is_free && !is_done);
            let place = |capture: &WindowCapture| {
                Some((capture.id(), capture.on_screen(spot(&self.perception.view(capture), &capture.image)?)))
            };
            let Some((window, at)) = capture.and_then(place) else { break };
            self.uncover(window, at)?;
            if self.desktop.window_at(at)? != Some(window) || !self.turn_wheel(window, at, Point::new(0, way))? {
                break;
            }
            self.typed.clear();
        }
        Ok(())
    }

    /// Turns the wheel, and says whether anything but a scrollbar moved.
    pub fn turn_wheel(&mut self, window: lea_desktop::WindowId, at: Point, notches: Point) -> halt::Attempt<bool> {
        let Some(before) = self.snapshot.get(window).cloned() else { return Ok(false) };
        self.send(window, Input::Scroll { at, notches })?;
        let has_moved = |stage: &Stage| {
            let now = stage.snapshot.get(window)?;
            let places = |capture: &WindowCapture| {
                stage
                    .perception
                    .view(capture)
                    .lines
                    .iter()
                    .map(|line| (line.bounds.origin(), line.text.clone()))
                    .collect::<Vec<_>>()
            };
            (!changed_rects(&before, now).is_empty() && (places(&before) != places(now) || places(now).is_empty()))
                .then_some(())
        };
        self.desktop.wait_input_idle(window)?;
        let patience = SCROLL_RESPONSE * if before.tracked.window.is_remote() { 2 } else { 1 };
        let moved = self.wait_for(patience, has_moved)?.is_some();
        self.settle(CAREFUL.quiet)?;
        Ok(moved)
    }

    fn is_near_edge(&self, step: &Step, way: i32) -> bool {
        let Some(target) = step.target.as_ref().filter(|_| way == DOWN) else { return false };
        let is_low = |capture: &&WindowCapture| {
            self.locate(capture, target)
                .is_ok_and(|found| capture.image.height() - found.bounds.bottom() < found.text_height * 7)
        };
        self.snapshot.at(&step.place).iter().any(is_low)
    }

    /// Whether `step`'s target shows whole, clear of the window's edge. For a row, its list is enough.
    fn is_in_view(&self, step: &Step) -> bool {
        let Some(target) = &step.target else { return false };
        let shows = |capture: &&WindowCapture| match target.role {
            Role::Row => !Column::find(&capture.image, &self.perception.view(capture), target, None).cells.is_empty(),
            _ => match self.locate(capture, target) {
                Ok(Found { bounds, text_height, control, .. }) => {
                    let is_squat = control.is_some_and(|field| {
                        matches!(field.role, Role::Field | Role::Dropdown)
                            && bounds.height < text_height.min(target.bounds.height * 3 / 5)
                    });
                    capture.image.bounds().grown(-2).encloses(bounds) && !is_squat
                }
                Err(miss) => matches!(miss, Miss::Ambiguous(_)),
            },
        };
        self.snapshot.at(&step.place).iter().any(shows)
    }
}
