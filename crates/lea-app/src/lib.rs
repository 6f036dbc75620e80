//! What Léa does, for any front end: one module a use case. Nothing here prints or opens a desktop by itself. A use
//! case tells its [`Frontend`] of each [`Event`], and returns its outcome as data.

pub mod agent;
pub mod approvals;
mod cancel;
mod cards;
pub mod desks;
pub mod edit;
mod event;
pub mod extract;
mod frontend;
pub mod inspect;
pub mod json;
pub mod locale;
pub mod models;
mod policy;
pub mod practice;
pub mod queue;
pub mod record;
pub mod repair;
pub mod rows;
pub mod run;
mod session_lock;
mod shell;
mod stop_switch;
mod ticks;
pub mod transfer;
pub mod triggers;
pub mod undo;
pub mod watch;

pub use cancel::CancelToken;
pub use event::{Answer, Event, Suggested};
pub use frontend::{Attendance, Frontend, Terminal};
pub use lea_desktop::{Window, WindowRole};
pub use stop_switch::{check_not_stopped, stop_everyone};
pub use ticks::Ticks;

use lea_core::audit::Entry;
use lea_core::{Advice, Catalogue, Error, LocationCache, Result, msg};
use lea_desktop::Desktop;
use lea_engine::{InputPolicy, NamedWindow, Services, StopSignal};
use lea_store::Vault;
use std::sync::Arc;

/// Each (parameter, value).
pub type Values = Vec<(String, String)>;

/// Gives a new connection to the desktop. It is not called for what needs none, such as a dry run.
pub type OpenDesktop = dyn Fn() -> Result<Box<dyn Desktop>> + Send + Sync;

/// What a front end gives every use case.
#[derive(Clone, Copy)]
pub struct App<'a> {
    pub vault: &'a Vault,
    pub frontend: &'a dyn Frontend,
    /// The person's own screen.
    pub open_desktop: &'a OpenDesktop,
    /// The desk that was asked for, in the place of that screen or of a task's own desk.
    pub desk: Option<&'a str>,
}

impl App<'_> {
    /// For what has happened already, and so cannot be refused for want of a log.
    pub fn log_or_warn(&self, entry: &Entry) {
        if let Err(Error { cause, .. }) = self.vault.log(entry, None) {
            self.warn(msg!(
                "this is missing from the audit log. {cause}",
                "ceci manque dans le journal d'audit. {cause}"
            ));
        }
    }

    /// The desk that was asked for, started if need be, or else the person's own screen.
    pub fn desktop(&self) -> Result<Box<dyn Desktop>> {
        desks::open(*self, desks::Purpose::Work)
    }

    fn show(&self, event: Event) {
        self.frontend.show(event);
    }

    fn warn(&self, warning: impl Into<Advice>) {
        self.show(Event::Warning(warning.into()));
    }
}

/// With no memory of targets, and no model.
fn services<'a>(
    desktop: &'a dyn Desktop,
    catalogue: &'a Catalogue,
    input_policy: &'a dyn InputPolicy,
    stop_signal: Arc<dyn StopSignal>,
) -> Services<'a> {
    Services { desktop, recall: &|_, _| LocationCache::default(), catalogue, input_policy, models: &(), stop_signal }
}

fn find_windows(desktop: &dyn Desktop, titles: &[String]) -> Result<Vec<NamedWindow>> {
    titles.iter().map(|title| lea_engine::find_window(desktop, title)).collect()
}
