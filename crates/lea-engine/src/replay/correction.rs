//! When a target is not found and a person is there: they click it, and Léa keeps how it looks now.

use super::aim::Aim;
use super::halt::{Attempt, Halt, LOST, Outcome};
use super::memory::is_record;
use super::pace::CAREFUL;
use super::stage::Stage;
use crate::perception::snapshot::Snapshot;
use lea_core::audit::Event as Logged;
use lea_core::{Action, Button, Message, Method, Point, Role, Step, StepStatus, Target, msg};
use lea_desktop::{Event, UserEvent, WindowId};
use lea_vision::{Found, ParsedScreen, learn_at, learn_control};
use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// A press is heard a moment after the application got it, so the picture to learn from is an earlier one.
const HEARING_DELAY: Duration = Duration::from_millis(40);
const PICTURES_KEPT: usize = 8;
const RELEASE_PATIENCE: Duration = Duration::from_secs(5);
const DOUBLE_CLICK: Duration = Duration::from_millis(450);

/// A person's click, which stands for the one that Léa could not send.
pub(crate) struct Shown {
    pub aim: Aim,
    pub before: Snapshot,
    appearance: Target,
}

enum Answer {
    Clicked(Box<Shown>),
    /// They brought the taught target back, by scrolling or otherwise.
    Found,
}

impl Stage<'_> {
    /// Pauses for a person if `halt` only says that the step's own target is missing.
    pub fn ask_for_target(&mut self, step: &Step, halt: Halt) -> Outcome {
        // Which record is meant is never taken from a click.
        let is_lost = |target: &&Target| {
            LOST.contains(&halt.error.code) && !is_record(target) && !self.step_was_sent && !self.can_see(step)
        };
        let Some(target) = step.target.as_ref().filter(is_lost) else { return Err(halt) };
        let Some(patience) = self.observer.patience() else { return Err(halt) };
        self.may_restart = false;
        let wait = |stage: &mut Self| stage.wait_for_person(step, target, patience);
        let answer = self.pause(&halt.error.cause, &request(step), None, wait)?.ok_or(halt)?;
        self.hear_until_rest()?;
        let Answer::Clicked(shown) = answer else {
            self.may_restart = true;
            return self.take_step(self.step);
        };
        let (what, Point { x, y }) = (target.in_words(), shown.aim.found.at);
        self.note(
            Logged::Correction,
            msg!("A person showed {what}, at {x},{y}.", "Une personne a montré {what}, en {x},{y}."),
            None,
        );
        let mut corrected = self.corrected(target).clone();
        corrected.add_appearance(shown.appearance.clone());
        self.corrections.insert(0, (target.clone(), corrected));
        self.note_sighting(&shown.aim.capture, &shown.aim.found);
        let (appearance, capture) = (shown.appearance.clone(), shown.aim.capture.clone());
        (self.step_was_sent, self.has_sent, self.shown) = (true, true, Some(*shown));
        self.headway.committed |= step.commits;
        self.observer.headway(&self.headway)?;
        let outcome = self.act(self.step);
        self.shown = None;
        // A click that did not do the step's work was not on the right control.
        match outcome {
            Ok(_) => self.note_restyling(target, &appearance, &capture),
            Err(_) => drop(self.corrections.remove(0)),
        }
        outcome.map(|mark| if mark == StepStatus::AlreadyDone { StepStatus::Verified } else { mark })
    }

    /// `target` with the appearances that were shown during this run.
    pub fn corrected<'t>(&'t self, target: &'t Target) -> &'t Target {
        self.corrections.iter().find(|(taught, _)| taught == target).map_or(target, |(_, now)| now)
    }

    pub fn can_see(&self, step: &Step) -> bool {
        let Some(target) = &step.target else { return false };
        matches!(self.glance(&step.place, &|stage, capture| stage.locate(capture, target)), Some(Ok(_)))
    }

    fn wait_for_person(&mut self, step: &Step, target: &Target, patience: Duration) -> Attempt<Option<Answer>> {
        let start = Instant::now();
        let mut pictures = VecDeque::from([(start, self.snapshot.clone())]);
        while start.elapsed() < patience {
            let has_changed = self.look(Duration::from_millis(20))?;
            if has_changed {
                pictures.truncate(PICTURES_KEPT);
                pictures.push_front((Instant::now(), self.snapshot.clone()));
            }
            // Reading takes time, and a press made meanwhile must be heard before Léa acts on what she read.
            let is_back = has_changed && self.can_see(step);
            let is_press = |heard: &UserEvent| matches!(heard.event, Event::Pressed { .. });
            let Some(UserEvent { event: Event::Pressed { at, button, .. }, time, window: Some(window) }) =
                self.vigil.events.try_iter().find(is_press)
            else {
                if is_back {
                    return Ok(Some(Answer::Found));
                }
                continue;
            };
            let earlier = pictures.iter().find(|(taken, _)| *taken + HEARING_DELAY <= time).or(pictures.back());
            let shown = earlier.and_then(|(_, before)| self.learn_click(step, target, before, window, at));
            let is_wanted = button == wanted_button(step);
            wait_for_release(&self.vigil.events, matches!(step.action, Action::DoubleClick {}));
            self.stirred = Instant::now();
            self.settle(CAREFUL.aftermath)?;
            let taken = shown.as_ref().and_then(|shown| self.other_step_at(step, &shown.aim));
            if let Some(number) = taken {
                self.observer.remark(&msg!(
                    "That control belongs to step {number}, so Léa does not learn it. She is still waiting.",
                    "Ce contrôle est celui de l'étape {number} : Léa ne l'apprend pas. Elle attend toujours."
                ));
            }
            match shown.filter(|_| is_wanted && taken.is_none()) {
                // After a click that may have saved, sending another could save twice.
                Some(shown) if step.commits || !self.can_see(step) => {
                    return Ok(Some(Answer::Clicked(Box::new(shown))));
                }
                _ if self.can_see(step) => return Ok(Some(Answer::Found)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The number of a step whose own field or toggle `aim` is on: two of them are never one control.
    fn other_step_at(&self, step: &Step, aim: &Aim) -> Option<usize> {
        let is_there = |other: &Step| {
            let is_other = |target: &&Target| {
                matches!(target.role, Role::Field | Role::Dropdown | Role::Checkbox | Role::Radio)
                    && other.place == step.place
                    && step.target.as_ref().is_some_and(|own| (&own.label, &own.text) != (&target.label, &target.text))
            };
            let found = other.target.as_ref().filter(is_other).map(|target| self.locate(&aim.capture, target));
            found.is_some_and(|found| found.is_ok_and(|found| found.bounds.contains(aim.found.at)))
        };
        self.task.steps.iter().position(is_there).map(|index| index + 1)
    }

    /// `None` for a click outside the step's window, or on another sort of control.
    fn learn_click(
        &self,
        step: &Step,
        target: &Target,
        before: &Snapshot,
        window: WindowId,
        at: Point,
    ) -> Option<Shown> {
        let capture = before.at(&step.place).into_iter().find(|capture| capture.id() == window)?.clone();
        let (mut view, point) = (ParsedScreen::clone(&self.perception.view(&capture)), capture.inside(at));
        view.lines.retain(|line| !self.is_data(&line.text) || line.bounds.grown(4).contains(point));
        let under = |kinds: &[Role]| view.control_at(point).filter(|control| kinds.contains(&control.role)).cloned();
        let control = match target.role {
            Role::Field | Role::Dropdown => Some(under(&[Role::Field, Role::Dropdown])?.with_role(target.role)),
            Role::Checkbox | Role::Radio => Some(under(&[Role::Checkbox, Role::Radio])?),
            _ => None,
        };
        let appearance = match &control {
            Some(control) => learn_control(&capture.image, &view, control, point),
            None => learn_at(&capture.image, &view, point),
        };
        // A click on a blank part of the window only brings it forward.
        if appearance.role == Role::Area && target.role != Role::Area {
            return None;
        }
        let found = Found {
            at: point,
            method: Method::Correction,
            control,
            ..Found::text(appearance.bounds, view.text_height)
        };
        Some(Shown { aim: Aim { capture, found }, before: before.clone(), appearance })
    }
}

fn wanted_button(step: &Step) -> Button {
    match step.action {
        Action::RightClick {} => Button::Right,
        Action::MiddleClick {} => Button::Middle,
        _ => Button::Left,
    }
}

fn wait_for_release(events: &Receiver<UserEvent>, is_double: bool) {
    let is_release = |heard: &UserEvent| matches!(heard.event, Event::Released { .. });
    for patience in [RELEASE_PATIENCE, DOUBLE_CLICK].into_iter().take(1 + usize::from(is_double)) {
        let deadline = Instant::now() + patience;
        let next = || events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
        std::iter::from_fn(next).find(is_release);
    }
}

fn request(step: &Step) -> Message {
    let gesture = match step.action {
        Action::DoubleClick {} => msg!("Double-click", "Double-cliquez sur"),
        Action::RightClick {} => msg!("Right-click", "Faites un clic droit sur"),
        Action::MiddleClick {} => msg!("Middle-click", "Faites un clic du milieu sur"),
        _ => msg!("Click", "Cliquez sur"),
    };
    msg!(
        "{gesture} the right control in the application: Léa will go on, and know it next time.",
        "{gesture} le bon contrôle dans l'application : Léa continuera, et le reconnaîtra la prochaine fois."
    )
}
