//! Where a use case works: in the desk that was asked for, else in its task's, else on the person's own screen.

use super::{ensure_running, find, list};
use crate::{App, Event};
use lea_core::text::one_line;
use lea_core::{Code, Remedy, Result, Task, msg};
use lea_desktop::Desktop;
use lea_store::Vault;
use std::time::Duration;

/// A browser's window shows before its page does.
const FIRST_SCREEN: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A hidden desk stays so: a window that opened unasked would take the person's keys.
    Work,
    /// The person is about to act in it.
    Teach,
}

/// It stands in for a screen that Léa cannot use.
fn only_running(vault: &Vault) -> Option<String> {
    let running: Vec<_> = list(vault).ok()?.into_iter().filter(|own| own.address.is_some()).collect();
    if let [only] = &running[..] { Some(only.desk.name.clone()) } else { None }
}

fn desk_of(app: App, task: &str) -> Result<Option<String>> {
    app.desk.map_or_else(|| app.vault.task_desk(task), |asked| Ok(Some(asked.to_owned())))
}

pub(crate) fn open(app: App, purpose: Purpose) -> Result<Box<dyn Desktop>> {
    Ok(reach(app, app.desk, purpose)?.0)
}

pub(crate) fn open_for_task(app: App, task: &Task, purpose: Purpose) -> Result<Box<dyn Desktop>> {
    let (desktop, is_fresh) = reach(app, desk_of(app, &task.name)?.as_deref(), purpose)?;
    let start = desktop.now();
    let is_missing =
        || lea_engine::find_windows_of(&*desktop, task, Vec::new()).is_err_and(|error| error.code == Code::NoWindow);
    while is_fresh && desktop.since(start) < FIRST_SCREEN && is_missing() {
        desktop.sleep(POLL);
    }
    Ok(desktop)
}

/// Also says whether the application has just been started.
fn reach(app: App, desk: Option<&str>, purpose: Purpose) -> Result<(Box<dyn Desktop>, bool)> {
    let Some(name) = desk else {
        return match (app.open_desktop)() {
            Err(error) if error.code == Code::Wayland => {
                reach(app, Some(&only_running(app.vault).ok_or(error)?), purpose)
            }
            own => Ok((own?, false)),
        };
    };
    let (address, is_fresh) = ensure_running(app.vault, find(app.vault, name)?, false)?;
    if purpose == Purpose::Teach {
        // A script may teach through a viewer of its own.
        address.show().unwrap_or_else(|error| app.warn(error.cause));
    } else if is_fresh && !address.is_shown() {
        let (remedy, name) = (Remedy::ShowDesk { desk: name.to_owned() }, one_line(name));
        app.show(Event::Note(
            msg!("The desk « {name} » was started, hidden.", "Le bureau « {name} » a été lancé, masqué.").and(remedy),
        ));
    }
    Ok((address.connect()?, is_fresh))
}
