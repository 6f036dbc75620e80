//! Copies a table out, as a task's step or on its own.

use super::reporting::Reporter;
use crate::driver::table::{self, Copied, Pager, Sought, TableWriter};
use crate::driver::{
    Command, DialogPolicy, Driver, InputPolicy, Outcome, Screen, Services, Supervisor, UserMonitor, review,
};
use crate::perception::snapshot::WindowSet;
use crate::prepared::windows::NamedWindow;
use lea_core::audit::Entry;
use lea_core::{Action, Image, Result, StepStatus, WindowRef, msg};
use std::time::Duration;

pub struct ExtractRequest {
    pub window: NamedWindow,
    /// The title of one of the table's columns, where the window has several tables.
    pub column: Option<String>,
    /// The caption or the key that turns the page.
    pub next: Option<String>,
}

struct Extraction<'e>(&'e dyn InputPolicy);

impl Supervisor for Extraction<'_> {
    fn log(&self, entry: Entry, picture: Option<&Image>, must_sync: bool) -> Result<()> {
        self.0.log(&entry, picture, must_sync)
    }

    fn dialog_policy(&self, _: bool) -> DialogPolicy<'_> {
        DialogPolicy::Stop
    }
}

pub fn extract(services: &Services, request: &ExtractRequest, writer: &mut dyn TableWriter) -> Result<Copied> {
    let (desktop, window) = (services.desktop, &request.window.window);
    services.stop_signal.check()?;
    services.input_policy.allows(window)?;
    let (_lock, user) = (desktop.lock_input()?, UserMonitor::start(desktop, &services.stop_signal)?);
    let screen = Screen::open(desktop, WindowSet::new(desktop, vec![window.clone()])?, Default::default())?;
    let supervisor = Extraction(services.input_policy);
    let mut driver = Driver::new(services, &supervisor, &user, screen);
    let sought = Sought { place: WindowRef::window(1), title: request.column.clone(), timeout: Duration::from_secs(2) };
    let words = msg!("Copy a table", "Copier un tableau");
    let copied = driver.start().and_then(|()| {
        driver.begin(&Command {
            words,
            ..Command::new(Action::Extract { parameter: String::new(), next: None }, sought.place.clone(), None)
        });
        table::copy(&mut driver, &sought, request.next.as_deref().map(|label| Pager::named(label, true)), writer)
    });
    copied.map_err(|error| error.error)
}

/// With no `next`, a step turns the pages if it finds how.
pub(super) fn step(
    driver: &mut Driver,
    reporter: &Reporter,
    command: &Command,
    next: Option<&str>,
    others: Vec<String>,
) -> Outcome {
    review::before_next_line(driver)?;
    let mut writer = reporter.observer().write_table(&command.value)?;
    let title = Some(command.target()?.label.clone()).filter(|title| !title.is_empty());
    let sought = Sought { place: command.window.clone(), title, timeout: command.timeout };
    let pager = next.map_or(Pager::found(others), |label| Pager::named(label, false));
    let words = table::copy(driver, &sought, Some(pager), &mut *writer)?.in_words();
    reporter.observer().remark(&words);
    Ok(StepStatus::Verified)
}
