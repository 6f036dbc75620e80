//! How the driver works for an agent: nobody is asked anything, and the agent answers dialogs itself.

use crate::driver::dialogs::DialogDetector;
use crate::driver::{DialogPolicy, Driver, InputPolicy, StepResult, Supervisor, Timing, takeover};
use lea_core::audit::Entry;
use lea_core::{Image, Result};
use std::cell::Cell;

pub struct AgentSupervisor<'a> {
    input_policy: &'a dyn InputPolicy,
    /// The current step's, from 1.
    number: Cell<usize>,
    is_typing: Cell<bool>,
}

impl<'a> AgentSupervisor<'a> {
    pub fn new(input_policy: &'a dyn InputPolicy) -> Self {
        Self { input_policy, number: Cell::new(1), is_typing: Cell::new(false) }
    }

    pub fn move_to(&self, number: usize) {
        self.number.set(number);
    }

    pub fn set_typing(&self, is_typing: bool) {
        self.is_typing.set(is_typing);
    }
}

impl Supervisor for AgentSupervisor<'_> {
    fn log(&self, entry: Entry, picture: Option<&Image>, must_sync: bool) -> Result<()> {
        self.input_policy.log(&Entry { step: Some(self.number.get()), ..entry }, picture, must_sync)
    }

    /// One that follows a click is that click's effect.
    fn dialog_policy(&self, may_restart: bool) -> DialogPolicy<'_> {
        if may_restart || self.is_typing.get() { DialogPolicy::Stop } else { DialogPolicy::Ignore }
    }
}

/// Whatever shows now is for the agent to judge, and no surprise to the driver.
pub fn accept_screen(driver: &mut Driver) {
    driver.dialogs = DialogDetector::new(&driver.screen);
    driver.dialogs.accept(driver.screen.snapshot());
}

/// For `work` that is no part of any command.
pub fn observe<T>(driver: &mut Driver, work: impl FnOnce(&mut Driver) -> StepResult<T>) -> StepResult<T> {
    (driver.gate, driver.timing) = (Default::default(), Timing::SAFE);
    let outcome = work(driver)?;
    takeover::give_way(driver).map(|()| outcome)
}
