//! Waits until a target is there, alone, enabled, still and uncovered, with the pointer on it.

use super::correction::Shown;
use super::door::Input;
use super::halt::{self, Attempt, Halt};
use super::pace::CAREFUL;

use super::stage::{Keyboard, Stage, patience};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::{Button, Chord, Key, Message, Modifiers, Point, Role, Step, Target, WindowRef, msg};
use lea_desktop::WindowId;
use lea_vision::{Found, Miss};
use std::time::{Duration, Instant};

const CLOSING: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Aim {
    pub capture: WindowCapture,
    pub found: Found,
}

/// Looks for something on one surface.
pub(crate) type Finder<'f> = &'f dyn Fn(&Stage, &WindowCapture) -> Result<Found, Miss>;

impl Aim {
    pub fn on_screen(&self) -> Point {
        self.capture.on_screen(self.found.at)
    }
}

pub(crate) fn target_of(step: &Step) -> Attempt<&Target> {
    step.target.as_ref().ok_or_else(halt::target_missing)
}

impl Stage<'_> {
    /// Finds a step's own target, and leaves the pointer where it is.
    pub fn find_target(&mut self, step: &Step) -> Attempt<Aim> {
        let target = target_of(step)?;
        self.find(&step.place, patience(step), &target.in_words(), &|stage, capture| stage.locate(capture, target))
    }

    pub fn aim_at_target(&mut self, step: &Step) -> Attempt<Aim> {
        let target = target_of(step)?;
        let finder: Finder = &|stage, capture| stage.locate(capture, target);
        self.aim(
            &step.place,
            patience(step),
            &target.in_words(),
            matches!(target.role, Role::Icon | Role::Area),
            finder,
        )
    }

    /// Clicks the step's target, unless a person just did. Also gives the scene before the click.
    pub fn click_target(
        &mut self,
        step: &Step,
        button: Button,
        count: u8,
        held: Modifiers,
    ) -> Attempt<(Aim, Snapshot)> {
        if let Some(Shown { aim, before, .. }) = self.shown.take() {
            return Ok((aim, before));
        }
        let (aim, before) = (self.aim_at_target(step)?, self.snapshot.clone());
        self.send(aim.capture.id(), Input::Click { at: aim.on_screen(), button, count, held })?;
        Ok((aim, before))
    }

    /// What `finder` sees right now, on the frontmost surface of `place` that has it.
    pub fn glance(&self, place: &WindowRef, finder: Finder) -> Option<Result<Aim, Miss>> {
        let attempts = self
            .snapshot
            .at(place)
            .into_iter()
            .map(|capture| finder(self, capture).map(|found| Aim { capture: capture.clone(), found }));
        attempts.min_by_key(|attempt| matches!(attempt, Err(Miss::Absent)))
    }

    pub fn find(&mut self, place: &WindowRef, limit: Duration, what: &Message, finder: Finder) -> Attempt<Aim> {
        self.restore(place)?;
        self.settle(self.tempo.quiet)?;
        let mut obstacle = halt::no_window(&describe(place));
        let aim = self.wait_for(limit, |stage| {
            let attempt = match stage.glance(place, finder) {
                None => Err(halt::no_window(&describe(place))),

                Some(attempt) => attempt.map_err(|miss| halt::missed(what, miss)),
            };
            attempt.map_err(|halt| obstacle = halt).ok()
        })?;
        aim.ok_or(obstacle)
    }

    /// `hover_may_hide_it` is for a target known by its picture or outline, which a highlight may alter beyond recognition.
    pub fn aim(
        &mut self,
        place: &WindowRef,
        limit: Duration,
        what: &Message,
        hover_may_hide_it: bool,
        finder: Finder,
    ) -> Attempt<Aim> {
        let start = Instant::now();
        let mut raised = false;
        loop {
            self.dismiss_suggestions(place)?;
            let aim = self.find(place, limit.saturating_sub(start.elapsed()), what, finder)?;
            let obstacle: Halt = if aim.found.greyed || self.is_disabled_in_tree(&aim) {
                self.look(CAREFUL.quiet)?;
                halt::disabled(what)
            } else if self.is_exposed(&aim, &mut raised)? {
                self.send(aim.capture.id(), Input::Hover(aim.on_screen()))?;
                self.stirred = Instant::now();
                self.settle(self.tempo.quiet)?;
                self.dismiss_suggestions(place)?;
                match self.confirm(&aim, hover_may_hide_it, finder) {
                    Some(aim) => return Ok(aim),
                    None => halt::restless(what),
                }
            } else {
                self.look(CAREFUL.quiet)?;
                halt::covered()
            };
            if start.elapsed() >= limit {
                return Err(obstacle);
            }
            self.tempo = &CAREFUL;
        }
    }

    /// Suggestions that opened under the field just typed in would cover the next target, or swallow its click.
    pub fn dismiss_suggestions(&mut self, next: &WindowRef) -> Attempt<()> {
        if !matches!(self.keyboard, Keyboard::In(_)) || next.popup {
            return Ok(());
        }
        // The last of them may be the field that is about to be typed in.
        let fields: Vec<_> = (self.typed.iter().rev().take(2))
            .filter_map(|(window, field)| Some(field.moved(self.snapshot.get(*window)?.on_screen(Point::default()))))
            .collect();
        let is_attached =
            |popup: &&WindowCapture| fields.iter().any(|field| popup.tracked.window.bounds.gap(*field) <= 12.0);
        let attached = self.snapshot.parts(WindowKind::Popup).find(is_attached).map(WindowCapture::id);
        // Closing them is no part of the step.
        let progress = (self.step_was_sent, self.may_restart, self.headway.committed);
        let closed = attached.map_or(Ok(()), |popup| self.close_popup(popup));
        (self.step_was_sent, self.may_restart, self.headway.committed) = progress;
        closed
    }

    pub fn close_popup(&mut self, popup: WindowId) -> Attempt<()> {
        self.send(popup, Input::Key(Chord::plain(Key::Escape)))?;
        self.wait_for(CLOSING, |stage| stage.snapshot.get(popup).is_none().then_some(())).map(|_| ())
    }

    /// The same aim on the latest picture, unless the target moved or changed in the meantime.
    fn confirm(&self, aim: &Aim, hover_may_hide_it: bool, finder: Finder) -> Option<Aim> {
        let now = self
            .snapshot
            .get(aim.capture.id())
            .filter(|now| now.tracked.window.bounds == aim.capture.tracked.window.bounds)?;
        let changes = changed_rects(&aim.capture, now);
        let still = Aim { capture: now.clone(), found: aim.found.clone() };
        if changes.is_empty() {
            return Some(still);
        }
        let halo = aim.found.bounds.grown(aim.found.text_height * 2);
        match finder(self, now) {
            Ok(found) => (found.at.distance(aim.found.at) <= 1.5 && !found.greyed).then_some(still),
            Err(_) => (hover_may_hide_it && changes.iter().all(|area| halo.encloses(*area) || !halo.overlaps(*area)))
                .then_some(still),
        }
    }

    /// Brings the window to the front, once, if it is covered or lacks the keyboard.
    fn is_exposed(&mut self, aim: &Aim, raised: &mut bool) -> Attempt<bool> {
        let id = aim.capture.id();
        let is_on_top = |stage: &Self| Ok::<_, Halt>(stage.desktop.window_at(aim.on_screen())? == Some(id));
        let has_menu = self.snapshot.parts(WindowKind::Popup).next().is_some();
        if !*raised
            && aim.capture.tracked.part != WindowKind::Popup
            && !(is_on_top(self)? && (has_menu || self.has_keyboard(id)))
        {
            *raised = true;
            self.desktop.activate(id)?;
        }
        if !is_on_top(self)? {
            // A tooltip stays only while the pointer does.
            self.send(
                id,
                Input::Hover(aim.capture.on_screen(aim.capture.image.bounds().clamp(aim.found.at - Point::new(0, 40)))),
            )?;
        }
        is_on_top(self)
    }

    pub fn uncover(&mut self, window: WindowId, at: Point) -> Attempt<()> {
        if self.desktop.window_at(at)? != Some(window) {
            self.desktop.activate(window)?;
        }
        Ok(())
    }

    /// A minimised window cannot be captured until it is brought back, nor on some systems a covered one.
    pub fn restore(&mut self, place: &WindowRef) -> Attempt<()> {
        if let Some(id) = self
            .snapshot
            .at(place)
            .first()
            .map(|capture| capture.id())
            .filter(|id| !place.popup && self.desktop.was_obscured(*id))
        {
            self.desktop.activate(id)?;
        }
        let hidden = self
            .window_set
            .named(place.window)
            .filter(|id| self.snapshot.get(*id).is_none() && place.dialog.is_none() && !place.popup);
        if let Some(id) = hidden
            && self.desktop.windows()?.iter().any(|window| window.id == id && !window.visible)
        {
            self.desktop.activate(id)?;
        }
        Ok(())
    }

    /// The surface of `place`, holding the keyboard.
    pub fn take_keyboard(&mut self, step: &Step) -> Attempt<WindowCapture> {
        let whole = |_: &Stage, capture: &WindowCapture| Ok(Found::text(capture.image.bounds(), 0));
        let capture = self.find(&step.place, patience(step), &describe(&step.place), &whole)?.capture;
        if !self.has_keyboard(capture.id()) && capture.tracked.part != WindowKind::Popup {
            self.desktop.activate(capture.id())?;
            self.stirred = Instant::now();
            self.settle(self.tempo.quiet)?;
        }
        Ok(self.snapshot.get(capture.id()).cloned().unwrap_or(capture))
    }
}

fn describe(place: &WindowRef) -> Message {
    match &place.dialog {
        _ if place.popup => msg!("a menu", "un menu"),
        Some(title) => msg!("the window « {title} »", "la fenêtre « {title} »"),
        None => msg!("the task's window", "la fenêtre de la tâche"),
    }
}
