//! What must hold at the door: the right window, a screen that may take input, and a person's word for what is grave.

use super::door::Input;
use super::halt::{self, Attempt, Halt, LOST};
use super::refusal;
use super::stage::Stage;
use crate::perception::hazard::{Hazard, HazardContext, Reach};
use crate::perception::snapshot::{WindowCapture, WindowKind, forbidden};
use lea_core::hazards::{is_screen_locker, is_sign_in};
use lea_core::{Action, Code, Key, Point, Role, Step};
use lea_desktop::{Pace, Window, WindowId, WindowRole};
use lea_vision::is_black;

/// A system's sign-in screen says little. A page with more lines only speaks of one.
const SIGN_IN_LINES: usize = 25;

/// Its clicks and keys only go to a field, a toggle, an option or a row, whose text is data.
pub(crate) fn enters_a_value(step: &Step) -> bool {
    match &step.action {
        Action::Set { .. } | Action::Type { .. } => step.target.is_some(),
        Action::Check { .. } | Action::Uncheck { .. } | Action::Select { .. } => true,
        Action::ChooseRow { .. } => step.target.as_ref().is_some_and(|row| row.text.is_empty()),
        _ => false,
    }
}

impl Stage<'_> {
    pub fn guard(&self, window: WindowId, input: Input) -> Attempt<()> {
        self.guard_window(window)?;
        let is_ours = |at: Point| {
            Ok::<_, lea_core::Error>(self.desktop.window_at(at)?.is_some_and(|under| self.window_set.has(under)))
        };
        match input {
            Input::Hover(_) => return Ok(()),
            Input::Key(_) | Input::Text(_) if !self.has_keyboard(window) => return Err(halt::lost_keyboard()),
            Input::Drag { to, .. } if !is_ours(to)? => return Err(halt::covered()),
            Input::Click { at, .. } | Input::Drag { from: at, .. } | Input::Scroll { at, .. }
                if self.desktop.window_at(at)? != Some(window) =>
            {
                return Err(halt::covered());
            }
            _ => {}
        }
        let capture = self.snapshot.get(window).ok_or_else(halt::covered)?;
        // A remembered screen has passed this before.
        if !self.step_was_sent && self.tempo.pace == Pace::Careful && self.is_unavailable(capture) {
            return Err(refusal::screen_unavailable());
        }
        // An answer to a dialog was judged on the dialog's own words.
        if self.lookout.is_busy || self.approved.contains(&(self.step + 1)) {
            return Ok(());
        }
        let step = &self.task.steps[self.step];
        let reach = match input {
            _ if enters_a_value(step) || self.cue.as_ref().is_some_and(|cue| cue.is_judged) => None,
            Input::Click { at, .. } => Some(Reach::Point(capture.inside(at))),
            Input::Key(chord) => Some(Reach::Key(chord)),
            Input::Text(text) => Reach::of_text(text),
            Input::Hover(_) | Input::Drag { .. } | Input::Scroll { .. } | Input::Request(..) => None,
        };
        match reach.filter(|reach| reach.may_press()).map(|reach| self.hazard(step, capture, reach)) {
            Some(hazard) if hazard.is_some() || step.needs_approval => {
                self.cue.iter().for_each(|cue| cue.hazard.set(hazard.clone()));
                Err(refusal::needs_approval(hazard, &self.task.name, self.step + 1))
            }
            _ => Ok(()),
        }
    }

    /// Whether `window` is still the task's, still allowed, and not behind a locked screen.
    pub fn guard_window(&self, window: WindowId) -> Attempt<()> {
        self.check_screen()?;
        let Some(WindowCapture { tracked, image, .. }) = self.snapshot.get(window) else { return Err(halt::covered()) };
        self.desktop.check_access(&tracked.window)?;
        let (start, pattern) =
            (&self.window_set.at_start()[tracked.number - 1], &self.task.windows[tracked.number - 1].title);
        let named = self.window_set.showing.iter().find(|now| now.id == start.id).unwrap_or(start);
        if pattern.matches(&start.title) && !pattern.matches(&named.title) {
            return Err(refusal::other_window(&self.without_secrets(&named.title)));
        } else if is_black(image) {
            return Err(refusal::screen_unavailable());
        }
        Ok(self.setup.warden.allows(named)?)
    }

    /// A locker takes every key, whichever window has the focus.
    pub fn check_screen(&self) -> Attempt<()> {
        self.desktop.check_session()?;
        let showing = &self.window_set.showing;
        if let Some(window) = showing.iter().find(|window| self.window_set.forbidden.contains(&window.id)) {
            return Err(forbidden(window).into());
        }
        let covers = |window: &Window| self.desktop.screen().is_ok_and(|screen| window.bounds.encloses(screen));
        let is_locker = |window: &Window| {
            let is_named = window.role != WindowRole::Main || covers(window) || self.window_set.has(window.id);
            (is_named && is_screen_locker(&window.program, &window.title))
                || (window.role == WindowRole::Popup && !self.window_set.has(window.id) && covers(window))
        };
        if showing.iter().any(is_locker) { Err(refusal::screen_unavailable()) } else { Ok(()) }
    }

    /// What was not seen on a screen that has gone black or signed out is put down to that.
    pub fn blame_screen(&self, halt: Halt) -> Halt {
        let is_unseen =
            LOST.contains(&halt.error.code) || [Code::EffectNotSeen, halt::WRONG_VALUE].contains(&halt.error.code);
        match is_unseen && self.snapshot.parts(WindowKind::Named).any(|capture| self.is_unavailable(capture)) {
            true => Halt { mark: halt.mark, ..refusal::screen_unavailable() },
            false => halt,
        }
    }

    pub fn is_unavailable(&self, capture: &WindowCapture) -> bool {
        let says = || {
            let lines = &self.perception.view(capture).lines;
            lines.len() <= SIGN_IN_LINES
                && is_sign_in(&lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" "))
        };
        is_black(&capture.image) || says()
    }

    fn hazard(&self, step: &Step, capture: &WindowCapture, reach: Reach) -> Option<Hazard> {
        let field = step.target.as_ref().filter(|target| target.role == Role::Field);
        // Keys in a field edit its text, except Enter in a field of one line.
        let stays_in_field = |is_multiline: bool| match reach {
            Reach::Point(_) => matches!(step.action, Action::Key { .. }),
            Reach::Key(chord) => {
                let is_alone =
                    matches!(&step.action, Action::Key { keys } if keys.iter().all(|key| key.key != Key::Tab));
                is_alone && !chord.modifiers.alt && !chord.modifiers.ctrl && (is_multiline || chord.key != Key::Enter)
            }
        };
        if field.is_some_and(|field| stays_in_field(field.multiline)) {
            return None;
        }
        // Keys go to an open menu.
        let popup = self.snapshot.parts(WindowKind::Popup).next().filter(|_| matches!(reach, Reach::Key(_)));
        let is_click = matches!(step.action, Action::Click { .. } | Action::DoubleClick {} | Action::ChooseRow { .. });
        let known = step
            .target
            .as_ref()
            .filter(|target| is_click && matches!(target.role, Role::Button | Role::Text | Role::Row));
        let opens_a_menu = matches!(step.action, Action::Menu { .. } | Action::RightClick {})
            && capture.tracked.part != WindowKind::Popup;
        let on = |capture: &WindowCapture| {
            let (view, is_menu) = (self.perception.view(capture), capture.tracked.part == WindowKind::Popup);
            HazardContext { view: &view, title: capture.title(), area: capture.image.bounds(), is_menu }
                .hazard(reach, known.map(|target| target.text.as_str()))
        };
        // A menu's title may be a bare noun, as Format is.
        let is_title = |hazard: &Hazard| {
            opens_a_menu && lea_core::hazards::hazard(&hazard.caption, false, &Default::default()).is_none()
        };
        popup.into_iter().chain([capture]).find_map(on).filter(|hazard| !is_title(hazard))
    }
}
