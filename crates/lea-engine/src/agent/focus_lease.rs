//! Borrows the real pointer and keyboard, and leaves the desktop as the person had it.

use super::messages::{refuse, unseen};
use crate::driver::{Driver, Outcome, StepError, StepResult, takeover};
use lea_core::audit::{Entry, Event as Logged};
use lea_core::{Code, Point, StepStatus, msg};
use lea_desktop::{Event, InputLock, Window, WindowId};
use std::time::Duration;

/// How long another Léa is waited for.
const QUEUEING: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

pub struct FocusLease {
    /// The window that had the keyboard before the batch.
    focus: Option<WindowId>,
    /// With where the pointer was.
    loan: Option<(InputLock, Point)>,
}

impl FocusLease {
    pub fn new(focus: Option<WindowId>) -> Self {
        Self { focus, loan: None }
    }

    pub fn is_borrowed(&self) -> bool {
        self.loan.is_some()
    }

    /// The window that is still to get the focus back, once an open menu has closed.
    pub fn owed(&self, driver: &Driver) -> Option<WindowId> {
        self.focus.filter(|_| has_menu(driver))
    }

    pub fn borrow(&mut self, driver: &Driver) -> StepResult<()> {
        if self.is_borrowed() {
            return Ok(());
        }
        let (desktop, lock) = (driver.services.desktop, lock(driver)?);
        driver.user.watch(Vec::new());
        takeover::wait_for_rest(driver)?;
        driver.user.arm(desktop.pointer()?);
        self.focus = desktop.focused()?.filter(|now| !driver.screen.windows().has(*now)).or(self.focus);
        self.loan = Some((lock, desktop.pointer()?));
        Ok(())
    }

    /// Brings `window` to the front, to stay.
    pub fn raise(&mut self, driver: &mut Driver, window: &Window, may_borrow: bool, was_sent: &mut bool) -> Outcome {
        let desktop = driver.services.desktop;
        let has_focus = || desktop.focused().map(|now| now.is_some_and(|now| driver.screen.windows().has(now)));
        if !has_focus()? {
            may_borrow.then_some(()).ok_or_else(needs_foreground)?;
            self.borrow(driver)?;
            let entry =
                Entry::new(Logged::Action, msg!("Bring to the front (an agent)", "Mettre au premier plan (un agent)"));
            driver.supervisor.log(Entry { window: Some(window.title.clone()), ..entry }, None, false)?;
            desktop.activate(window.id)?;
            *was_sent = true;
        }
        self.focus = None;
        match has_focus()? {
            true => Ok(if *was_sent { StepStatus::Verified } else { StepStatus::AlreadyDone }),
            false => Err(unseen("the window did not come to the front")),
        }
    }

    /// A menu that is left open would close if its window lost the focus, so that waits for a later batch.
    pub fn give_back(&mut self, driver: &Driver) {
        let (desktop, loan) = (driver.services.desktop, self.loan.take());
        if let Some((_, at)) = &loan {
            driver.user.expect_pointer(*at);
            // The desktop refuses it if the person has taken over.
            let _ = desktop.move_pointer(*at);
        }
        if !has_menu(driver) {
            desktop.end_posting();
            if !driver.user.is_taken_over() {
                self.return_focus(driver);
            }
        }
        if loan.is_some() {
            driver.user.disarm();
        }
    }

    /// After a step in the background.
    pub fn keep_in_background(&mut self, driver: &Driver) {
        if !self.is_borrowed() && !has_menu(driver) {
            self.return_focus(driver);
        }
    }

    /// A program may take the focus for its own dialog. Unless the person went there, it goes back.
    fn return_focus(&mut self, driver: &Driver) {
        let has_switched = driver.user.events().any(|heard| match heard.event {
            Event::Key(chord) => chord.modifiers.alt || chord.modifiers.logo,
            event => matches!(event, Event::Pressed { .. }),
        });
        let (desktop, windows) = (driver.services.desktop, driver.screen.windows());
        let now = desktop.focused().ok().flatten();
        match self.focus.filter(|theirs| !windows.has(*theirs)) {
            _ if has_switched => self.focus = now,
            Some(theirs) if now.is_none_or(|now| windows.has(now)) => drop(desktop.activate(theirs)),
            _ => {}
        }
    }
}

pub fn needs_foreground() -> StepError {
    let cause = "This step needs the real pointer or keyboard in this window, so nothing of it was sent.";
    refuse(
        Code::NeedsForeground,
        cause,
        "Send it again with `foreground: true`, if the person can spare them for a moment.",
    )
}

fn lock(driver: &Driver) -> StepResult<InputLock> {
    let (desktop, start) = (driver.services.desktop, driver.desktop.now());
    desktop.end_posting();
    loop {
        match desktop.lock_input() {
            Err(error) if error.code == Code::Busy && desktop.since(start) < QUEUEING => driver.check_stop()?,
            lock => return Ok(lock.inspect(|_| driver.user.guard(desktop))?),
        }
        desktop.sleep(POLL);
    }
}

fn has_menu(driver: &Driver) -> bool {
    driver.snapshot().popup().is_some()
}
