//! When a batch takes the front, and when it gives it back.

use super::Errand;
use crate::agent::foreground::Foreground;
use crate::agent::messages::refuse;
use crate::perception::snapshot::WindowKind;
use crate::replay::halt::{Attempt, Halt, Outcome};
use lea_core::audit::{Entry, Event};
use lea_core::{Code, StepStatus, msg};

impl Errand<'_> {
    /// Brings the window to the front, to stay.
    pub fn raise(&mut self) -> Outcome {
        let (desktop, window) = (self.setup.desktop, self.window);
        let has_focus =
            |errand: &Self| Ok::<_, Halt>(desktop.focused()?.is_some_and(|now| errand.theatre.window_set().has(now)));
        if !has_focus(self)? {
            self.batch.foreground.then_some(()).ok_or_else(needs_foreground)?;
            self.borrow()?;
            let entry =
                Entry::new(Event::Action, msg!("Bring to the front (an agent)", "Mettre au premier plan (un agent)"));
            self.setup.warden.log(&Entry { window: Some(window.title.clone()), ..entry }, None, false)?;
            desktop.activate(window.id)?;
            self.theatre.has_sent = true;
        }
        self.foreground.focus = None;
        match (has_focus(self)?, self.theatre.has_sent) {
            (true, has_sent) => Ok(if has_sent { StepStatus::Verified } else { StepStatus::AlreadyDone }),
            _ => Err(crate::agent::messages::unseen("the window did not come to the front")),
        }
    }

    pub fn borrow(&mut self) -> Attempt<()> {
        if !self.foreground.is_borrowed() {
            let lock = Foreground::lock(self.setup, self.vigil)?;
            self.vigil.watch(Vec::new());
            self.theatre.watch(|stage| stage.wait_for_rest())?;
            self.vigil.arm(self.setup.desktop.pointer()?);
            self.foreground.borrow(self.setup, lock, self.theatre.window_set())?;
        }
        Ok(())
    }

    pub fn has_menu(&self) -> bool {
        self.theatre.snapshot().parts(WindowKind::Popup).next().is_some()
    }

    /// A menu that is left open would close if its window lost the focus, so that waits for a later batch.
    pub fn give_back(&mut self) {
        let lock = self.foreground.return_pointer(self.setup, self.vigil);
        if !self.has_menu() {
            self.setup.desktop.end_posting();
            if !self.vigil.is_taken_over() {
                self.foreground.return_focus(self.setup, self.vigil, self.theatre.window_set());
            }
        }
        if lock.is_some() {
            self.vigil.disarm();
        }
    }
}

pub fn needs_foreground() -> Halt {
    let cause = "This step needs the real pointer or keyboard in this window, so nothing of it was sent.";
    refuse(
        Code::NeedsForeground,
        cause,
        "Send it again with `foreground: true`, if the person can spare them for a moment.",
    )
}
