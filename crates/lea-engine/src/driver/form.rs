//! What has been entered in the application's form so far, and where its keyboard is.

use super::{Command, Driver, StepResult, controls};
use crate::perception::diff::Typed;
use lea_core::{Rect, Target};
use lea_desktop::WindowId;
use std::time::Instant;

#[derive(Default)]
pub(crate) struct Form {
    focus: Focus,
    /// The controls that were given a value, the latest last.
    touched: Vec<Typed>,
    entries: Vec<Entry>,
    /// Those that were read again for the current action, and will be once more if it starts again.
    reviewed: Vec<Entry>,
    /// When the last text that was typed will have been taken in.
    input_settles_at: Option<Instant>,
}

/// What is known of where keys would go.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Focus {
    /// Wherever the last input left it.
    #[default]
    AsLeft,
    In(Box<Target>),
    /// An action was skipped, or a person had a turn, so it may be anywhere.
    Unknown,
}

/// A value that must still show when the form is committed.
#[derive(Clone)]
pub(crate) struct Entry {
    pub command: Command,
    /// Where its control was when it was filled.
    pub bounds: Rect,
}

impl Form {
    pub fn focus(&self) -> &Focus {
        &self.focus
    }

    pub fn set_focus(&mut self, focus: Focus) {
        self.focus = focus;
    }

    pub fn is_in_a_field(&self) -> bool {
        matches!(self.focus, Focus::In(_))
    }

    /// A control was left alone, so the keyboard did not go where its input would have taken it.
    pub fn note_skipped(&mut self) {
        if self.focus == Focus::AsLeft {
            self.focus = Focus::Unknown;
        }
    }

    pub fn touched(&self) -> &[Typed] {
        &self.touched
    }

    pub fn touch(&mut self, window: WindowId, control: Rect) {
        self.touched.push((window, control));
    }

    /// The controls are no longer where they were.
    pub fn forget_places(&mut self) {
        self.touched.clear();
    }

    /// `command`'s value replaces whatever its control was given before.
    pub fn remember(&mut self, command: Command, bounds: Rect) {
        self.entries.retain(|earlier| !earlier.command.has_same_control(&command));
        self.entries.push(Entry { command: Command { clicked: None, scrolling: None, ..command }, bounds });
    }

    /// The commit was not sent, so its values must be read again when it is.
    pub fn cancel_review(&mut self) {
        self.entries.append(&mut self.reviewed);
    }

    pub fn forget_entries(&mut self) {
        self.entries.clear();
    }

    /// What must still be read again, for work that goes on in windows that may be others by then.
    pub fn unsaved(mut self, with_reviewed: bool) -> Self {
        self.entries.extend(self.reviewed.into_iter().filter(|_| with_reviewed));
        Self { entries: self.entries, input_settles_at: self.input_settles_at, ..Self::default() }
    }

    pub(super) fn begin_action(&mut self) {
        self.reviewed.clear();
    }

    pub(super) fn note_typing(&mut self, settles_at: Option<Instant>) {
        self.input_settles_at = settles_at;
    }
}

/// Lets the form take in the last text that was typed.
pub(crate) fn await_input(driver: &Driver) {
    if let Some(time) = driver.form.input_settles_at {
        driver.desktop.sleep(time.saturating_duration_since(driver.desktop.now()));
    }
}

/// Leaving a field, or filling another, may round a value or wipe it. So they are all read again before a commit.
pub(crate) fn review(driver: &mut Driver) -> StepResult<()> {
    await_input(driver);
    driver.settle(driver.timing.quiet)?;
    let entries = std::mem::take(&mut driver.form.entries);
    driver.form.reviewed.splice(0..0, entries);
    let reviewed = driver.form.reviewed.clone();
    reviewed.iter().try_for_each(|entry| controls::of(&entry.command)?.recheck(driver, entry))
}
