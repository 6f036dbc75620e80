//! Borrowing the real pointer and keyboard, and leaving the desktop as the person had it.

use crate::perception::snapshot::WindowSet;
use crate::replay::Services;
use crate::replay::halt::Attempt;
use crate::replay::vigil::Vigil;
use lea_core::{Code, Point};
use lea_desktop::{Event, InputLock, WindowId};
use std::time::{Duration, Instant};

/// How long another Léa is waited for.
const QUEUEING: Duration = Duration::from_secs(10);

pub struct Foreground {
    /// The window that had the keyboard before the batch.
    pub focus: Option<WindowId>,
    /// With where the pointer was.
    loan: Option<(InputLock, Point)>,
}

impl Foreground {
    pub fn new(focus: Option<WindowId>) -> Self {
        Self { focus, loan: None }
    }

    pub fn is_borrowed(&self) -> bool {
        self.loan.is_some()
    }

    pub fn lock(setup: &Services, vigil: &Vigil) -> Attempt<InputLock> {
        setup.desktop.end_posting();
        let start = Instant::now();
        loop {
            match setup.desktop.lock_input() {
                Err(error) if error.code == Code::Busy && start.elapsed() < QUEUEING => setup.brake.check()?,
                lock => return Ok(lock.inspect(|_| vigil.rule(setup.desktop, &setup.brake))?),
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// To be called once the person's hands are at rest.
    pub fn borrow(&mut self, setup: &Services, lock: InputLock, window_set: &WindowSet) -> Attempt<()> {
        self.focus = setup.desktop.focused()?.filter(|now| !window_set.has(*now)).or(self.focus);
        self.loan = Some((lock, setup.desktop.pointer()?));
        Ok(())
    }

    /// A program may take the focus for its own dialog. Unless the person went there, it goes back.
    pub fn return_focus(&mut self, setup: &Services, vigil: &Vigil, window_set: &WindowSet) {
        let has_switched = vigil.events.try_iter().any(|heard| match heard.event {
            Event::Key(chord) => chord.modifiers.alt || chord.modifiers.logo,
            event => matches!(event, Event::Pressed { .. }),
        });
        let now = setup.desktop.focused().ok().flatten();
        match self.focus.filter(|theirs| !window_set.has(*theirs)) {
            _ if has_switched => self.focus = now,
            Some(theirs) if now.is_none_or(|now| window_set.has(now)) => drop(setup.desktop.activate(theirs)),
            _ => {}
        }
    }

    /// The door refuses it if the person has taken over.
    pub fn return_pointer(&mut self, setup: &Services, vigil: &Vigil) -> Option<InputLock> {
        let (lock, at) = self.loan.take()?;
        vigil.expect_pointer(at);
        let _ = setup.desktop.move_pointer(at);
        Some(lock)
    }
}
