//! Noticing, after every capture, a dialog that the demonstration did not show.

use super::halt::{Attempt, Halt, LOST_FOCUS};
use super::refusal;
use super::stage::{Keyboard, Stage};
use crate::perception::dialogs::{Dialog, DialogFinder, DialogForm, Reading};
use crate::perception::snapshot::{Snapshot, TrackedWindow, WindowCapture, WindowKind};
use lea_core::audit::Response;
use lea_core::{Action, Code, DialogKind, Effect, TaughtDialog, Words};
use lea_desktop::{Window, WindowId, WindowRole};
use std::time::{Duration, Instant};

/// The share of its words that a dialog must have in common with a taught one.
const SAME_WORDS: f32 = 0.6;
const APPEARING: Duration = Duration::from_millis(500);
const MOST_FAMILIAR: usize = 6;

#[derive(Default)]
pub(crate) struct Lookout {
    /// The scene of the last input, which held no surprise.
    before: Snapshot,
    familiar: Vec<Snapshot>,
    /// Whether a taught dialog covers a part of `before`.
    is_covered: bool,
    /// Other programs' windows that were there at the start, or are no dialogs.
    bystanders: Vec<WindowId>,
    toasts: Vec<Words>,
    /// How many dialogs have been dealt with.
    pub met: usize,
    /// What each one that Léa answered said.
    pub answered: Vec<Words>,
    /// The last notice that she dismissed during this step.
    pub notice: Option<String>,
    /// One is being dealt with now.
    pub is_busy: bool,
    /// Its answer is one that a rule gives.
    pub follows_rule: bool,
}

impl Lookout {
    pub fn new(showing: &[Window]) -> Self {
        Self { bystanders: showing.iter().map(|window| window.id).collect(), ..Self::default() }
    }

    pub fn accept(&mut self, snapshot: &Snapshot) {
        let before = std::mem::replace(&mut self.before, snapshot.clone());
        if (std::mem::take(&mut self.is_covered) || self.familiar.is_empty()) && !before.0.is_empty() {
            self.familiar.truncate(MOST_FAMILIAR);
            self.familiar.insert(0, before);
        }
    }
}

impl Stage<'_> {
    /// Deals with each surprise on the screen. A step that can start again is then told to.
    pub fn attend(&mut self) -> Attempt<()> {
        if self.cue.is_some() {
            return self.stop_at_surprise();
        }
        let met = self.lookout.met;
        while !self.lookout.is_busy
            && let Some(dialog) = self.surprise()?
        {
            let (start, keyboard, tempo) = (Instant::now(), self.keyboard.clone(), self.tempo);
            self.lookout.is_busy = true;
            let response = self.deal_with(dialog.clone());
            (self.lookout.is_busy, self.tempo) = (false, tempo);
            self.paused += start.elapsed();
            self.waited += start.elapsed();
            // A window gives the keyboard back when it closes. A page may leave it anywhere.
            match (response?, dialog.form) {
                (Response::Vanished, _) => continue,
                (Response::Dismissed | Response::Answered, DialogForm::Window) => self.keyboard = keyboard,
                _ => self.keyboard = Keyboard::Unknown,
            }
            self.lookout.met += 1;
        }
        if self.lookout.met != met && self.may_restart { Err(refusal::disturbed()) } else { Ok(()) }
    }

    /// An agent answers dialogs itself. One that follows its click is that click's effect.
    fn stop_at_surprise(&mut self) -> Attempt<()> {
        let is_typing = matches!(self.task.steps[self.step].action, Action::Set { .. } | Action::Type { .. });
        match if self.may_restart || is_typing { self.surprise()? } else { None } {
            Some(dialog) => Err(refusal::surprise(&dialog, &dialog.reading.wording.text)),
            None => Ok(()),
        }
    }

    /// A dialog takes the keyboard or covers a point a moment before it is drawn, and is then the true cause.
    pub fn blame_dialog(&mut self, halt: Halt) -> Halt {
        if ![LOST_FOCUS, Code::Covered].contains(&halt.error.code) {
            return halt;
        }
        self.stirred = Instant::now();
        self.settle(APPEARING).err().unwrap_or(halt)
    }

    /// The frontmost one. Toasts are logged on the way.
    pub fn surprise(&mut self) -> Attempt<Option<Dialog>> {
        let own = self.memory.sighting.borrow().as_ref().map(|aim| (aim.capture.id(), aim.found.bounds));
        let busy: Vec<_> = self.typed.iter().copied().chain(own).filter(|(_, control)| control.height < 80).collect();
        let Lookout { before, familiar, .. } = &self.lookout;
        let dialogs = DialogFinder {
            perception: &self.perception,
            catalogue: self.setup.catalogue,
            before,
            familiar,
            busy: &busy,
        }
        .spot(&self.snapshot);
        for dialog in self.foreign()?.into_iter().chain(dialogs) {
            let words = Words::of(&dialog.reading.wording.text);
            if self.is_taught(&dialog) {
                self.lookout.is_covered = true;
            } else if dialog.form != DialogForm::Toast {
                return Ok(Some(dialog));
            } else if self.lookout.toasts.iter().all(|known| known.shared_with(&words) < SAME_WORDS) {
                self.lookout.toasts.push(words);
                self.log_dialog(&dialog, self.picture(), Response::Passed, None, Instant::now())?;
            }
        }
        Ok(None)
    }

    /// Another program's new window counts only if it is in the way, and is plainly a dialog.
    fn foreign(&mut self) -> Attempt<Option<Dialog>> {
        let is_new = |window: &&Window| {
            window.role != WindowRole::Tooltip
                && !self.window_set.has(window.id)
                && !self.lookout.bystanders.contains(&window.id)
        };
        for window in self.window_set.showing.iter().rev().filter(is_new).cloned().collect::<Vec<_>>() {
            let covers = self.snapshot.0.iter().any(|own| own.tracked.window.bounds.overlaps(window.bounds));
            if !covers && self.desktop.focused()? != Some(window.id) {
                continue;
            }
            let Some(capture) =
                WindowCapture::capture(self.desktop, TrackedWindow { window, number: 0, part: WindowKind::Dialog })?
            else {
                continue;
            };
            let (perception, catalogue) = (&self.perception, self.setup.catalogue);
            let reading = DialogFinder { perception, catalogue, before: &self.snapshot, familiar: &[], busy: &[] }
                .whole(&capture);
            if (reading.is_message_box() || reading.kind.is_security()) && !reading.has_menu_bar {
                return Ok(Some(Dialog { capture, reading, form: DialogForm::Foreign }));
            } else if reading.wording.is_form || reading.has_menu_bar {
                self.lookout.bystanders.push(capture.id());
            }
        }
        Ok(None)
    }

    fn is_taught(&self, Dialog { capture, reading, form }: &Dialog) -> bool {
        let (task, kind, says) = (self.task, reading.kind, Words::of(&reading.message_text()));
        let is_plain = |kind: DialogKind| kind >= DialogKind::Notice;
        let says_the_same = |taught: &TaughtDialog| {
            let shared = Words::of(&taught.text).shared_with(&says);
            // A form's words are mostly somebody's data.
            (taught.kind == kind || (is_plain(taught.kind) && is_plain(kind)))
                && (shared >= SAME_WORDS || (reading.wording.is_form && shared >= 0.25))
        };
        let is_effect = || {
            let (values, longest) = (self.values.echoes(), reading.message.iter().max_by_key(|line| line.text.len()));
            let is_it = |effect: &Effect| matches!(effect, Effect::Appeared { text } if longest.is_some_and(|line| text.matches_reading(&line.text, &values)));
            task.steps[self.step.saturating_sub(1)..=self.step].iter().flat_map(|step| &step.effects).any(is_it)
        };
        let is_known = || task.taught_dialogs.iter().any(says_the_same) || is_effect();
        match form {
            _ if kind.is_security() => false,
            DialogForm::Foreign => false,
            DialogForm::Window if self.lookout.before.0.is_empty() && is_known() => true,
            DialogForm::Window => {
                self.has_taught_title(capture.title())
                    && (is_known()
                        || is_no_message_box(reading)
                        || (task.taught_dialogs.is_empty() && self.acts_in(capture.title())))
            }
            DialogForm::Drawn | DialogForm::Toast => {
                is_known() || (is_plain(kind) && self.is_own_list(capture, reading))
            }
        }
    }

    fn has_taught_title(&self, title: &str) -> bool {
        let opens = |effect: &Effect| matches!(effect, Effect::Opened { title: taught } if taught.matches(title));
        self.acts_in(title) || self.task.steps.iter().flat_map(|step| &step.effects).any(opens)
    }

    pub fn acts_in(&self, title: &str) -> bool {
        self.task.steps.iter().filter_map(|step| step.place.dialog.as_ref()).any(|taught| taught.matches(title))
    }

    /// The options or the suggestions that the step's own control opened, which may say anything.
    fn is_own_list(&self, capture: &WindowCapture, reading: &Reading) -> bool {
        let is_menu = matches!(self.task.steps[self.step].action, Action::Menu { .. })
            && capture.tracked.part == WindowKind::Popup;
        let panel = reading.area.moved(capture.tracked.window.bounds.origin());
        let hangs_from = |(window, control): &crate::perception::diff::Typed| {
            let control = self.snapshot.get(*window).map(|own| control.moved(own.tracked.window.bounds.origin()));
            control.is_some_and(|control| control.gap(panel) <= 12.0 && (control.x - panel.x).abs() <= 16)
        };
        reading.kind == DialogKind::Unknown
            && !reading.wording.text.contains('?')
            && (is_menu || self.typed.last().is_some_and(hangs_from))
    }
}

/// A form or a file chooser says other things each time, and a window that is not yet drawn says nothing.
fn is_no_message_box(reading: &Reading) -> bool {
    reading.message.is_empty()
        || reading.wording.is_form
        || (reading.kind == DialogKind::Unknown && !reading.has_answer)
}
