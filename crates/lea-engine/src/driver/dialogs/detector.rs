//! Notices a dialog that was not there at the last input, and that nobody expects.

use super::handler;
use crate::driver::{Driver, Screen, StepResult};
use crate::perception::dialogs::{Dialog, DialogFinder, DialogForm};
use crate::perception::diff::Typed;
use crate::perception::snapshot::{Snapshot, TrackedWindow, WindowCapture, WindowKind};
use lea_core::audit::Response;
use lea_core::{Action, DialogKind, Role, TaughtDialog, Words};
use lea_desktop::{Window, WindowId, WindowRole};
use lea_vision::Calendar;

/// The share of its words that a toast must have in common with one that was logged.
const SAME_WORDS: f32 = 0.6;
const MOST_FAMILIAR: usize = 6;

#[derive(Default)]
pub(crate) struct DialogDetector {
    /// The windows at the last input, which held nothing unexpected.
    before: Snapshot,
    familiar: Vec<Snapshot>,
    /// Whether an expected dialog covers a part of `before`.
    is_covered: bool,
    /// Other programs' windows that were there at the start, or are no dialogs.
    bystanders: Vec<WindowId>,
    toasts: Vec<Words>,
    met: usize,
    /// What each one that Léa answered said.
    answered: Vec<Words>,
    notice: Option<String>,
    is_handling: bool,
    /// The one that the run stopped at, and what it said.
    unanswered: Option<(DialogKind, String)>,
}

impl DialogDetector {
    pub fn new(screen: &Screen) -> Self {
        Self { bystanders: screen.windows().showing.iter().map(|window| window.id).collect(), ..Self::default() }
    }

    /// Whatever `snapshot` shows is expected from now on.
    pub fn accept(&mut self, snapshot: &Snapshot) {
        let before = std::mem::replace(&mut self.before, snapshot.clone());
        if (std::mem::take(&mut self.is_covered) || self.familiar.is_empty()) && !before.0.is_empty() {
            self.familiar.truncate(MOST_FAMILIAR);
            self.familiar.insert(0, before);
        }
    }

    /// How many have been dealt with.
    pub fn met(&self) -> usize {
        self.met
    }

    /// The last notice that was dismissed during the current command.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    pub fn forget_notice(&mut self) {
        self.notice = None;
    }

    pub fn is_handling(&self) -> bool {
        self.is_handling
    }

    pub(super) fn set_handling(&mut self, is_handling: bool) {
        self.is_handling = is_handling;
    }

    pub(super) fn count_one(&mut self) {
        self.met += 1;
    }

    pub(super) fn answered(&self) -> &[Words] {
        &self.answered
    }

    pub(super) fn note_unanswered(&mut self, kind: DialogKind, text: String) {
        self.unanswered = Some((kind, text));
    }

    /// With a hole for each of `values`. A security prompt is never learnt.
    pub fn unanswered(&self, values: &[(String, String)]) -> Option<TaughtDialog> {
        let (kind, text) = self.unanswered.as_ref().filter(|(kind, _)| !kind.is_security())?;
        Some(TaughtDialog::learn(*kind, text, values))
    }

    pub(super) fn note_answered(&mut self, says: Words, notice: Option<String>) {
        self.answered.push(says);
        self.notice = notice;
    }
}

/// The frontmost one. Toasts are logged on the way.
pub(super) fn unexpected(driver: &mut Driver) -> StepResult<Option<Dialog>> {
    let own = driver.gate.sighting().map(|control| (control.window(), control.found.bounds));
    let busy: Vec<_> =
        driver.form.touched().iter().copied().chain(own).filter(|(_, control)| control.height < 80).collect();
    let (DialogDetector { before, familiar, .. }, catalogue) = (&driver.dialogs, driver.services.catalogue);
    let dialogs = DialogFinder { perception: driver.perception(), catalogue, before, familiar, busy: &busy }
        .spot(driver.snapshot());
    for dialog in foreign(driver)?.into_iter().chain(dialogs) {
        let words = Words::of(&dialog.reading.wording.text);
        if is_expected(driver, &dialog) {
            driver.dialogs.is_covered = true;
        } else if dialog.form != DialogForm::Toast {
            return Ok(Some(dialog));
        } else if driver.dialogs.toasts.iter().all(|known| known.shared_with(&words) < SAME_WORDS) {
            driver.dialogs.toasts.push(words);
            handler::log(driver, &dialog, driver.picture(), (Response::Passed, None), driver.desktop.now())?;
        }
    }
    Ok(None)
}

fn is_expected(driver: &Driver, dialog: &Dialog) -> bool {
    let may_be = !dialog.reading.kind.is_security() && dialog.form != DialogForm::Foreign;
    may_be && (driver.supervisor.expects(dialog, driver.dialogs.before.0.is_empty()) || is_own_list(driver, dialog))
}

/// The options or the suggestions that the command's own control opened, which may say anything.
fn is_own_list(driver: &Driver, Dialog { capture, reading, form }: &Dialog) -> bool {
    let is_menu =
        capture.is_popup() && driver.gate.command().is_some_and(|own| matches!(own.action, Action::Menu { .. }));
    let is_own_calendar = || {
        driver.gate.command().is_some_and(|own| own.role() == Some(Role::DatePicker))
            && !Calendar::all(&driver.view(capture)).is_empty()
    };
    let panel = capture.placed(reading.area);
    let hangs_from = |(window, control): &Typed| {
        let control = driver.snapshot().get(*window).map(|own| own.placed(*control));
        control.is_some_and(|control| control.gap(panel) <= 12.0 && (control.x - panel.x).abs() <= 16)
    };
    *form != DialogForm::Window
        && reading.kind == DialogKind::Unknown
        && !reading.wording.text.contains('?')
        && (is_menu || is_own_calendar() || driver.form.touched().last().is_some_and(hangs_from))
}

/// Another program's new window counts only if it is in the way, and is plainly a dialog.
fn foreign(driver: &mut Driver) -> StepResult<Option<Dialog>> {
    let windows = driver.screen.windows();
    let is_new = |window: &&Window| {
        window.role != WindowRole::Tooltip && !windows.has(window.id) && !driver.dialogs.bystanders.contains(&window.id)
    };
    for window in windows.showing.iter().rev().filter(is_new).cloned().collect::<Vec<_>>() {
        let covers = driver.snapshot().0.iter().any(|own| own.tracked.window.bounds.overlaps(window.bounds));
        if !covers && driver.desktop.focused()? != Some(window.id) {
            continue;
        }
        let tracked = TrackedWindow { window, number: 0, part: WindowKind::Dialog };
        let Some(capture) = WindowCapture::capture(driver.desktop, tracked)? else { continue };
        let reading = crate::perception::dialogs::read_whole(driver.perception(), driver.services.catalogue, &capture);
        if (reading.is_message_box() || reading.kind.is_security()) && !reading.has_menu_bar {
            return Ok(Some(Dialog { capture, reading, form: DialogForm::Foreign }));
        } else if reading.wording.is_form || reading.has_menu_bar {
            driver.dialogs.bystanders.push(capture.id());
        }
    }
    Ok(None)
}
