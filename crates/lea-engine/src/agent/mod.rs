//! Eyes and hands for AI agents: a look lists a window's elements, and a batch acts on them through the driver.

mod act_run;
mod args;
mod consent;
mod dispatch;
mod effect;
mod execute;
mod expect;
mod focus_lease;
mod handle;
mod items;
mod messages;
mod observed;
mod plan;
mod preconditions;
mod report;
mod request;
mod risk;
mod route;
mod selector;
mod session_state;
mod snapshot_text;
mod spinner_filter;
mod supervisor;
mod to_task;

pub use args::Arguments;
pub use consent::{Consent, ConsentRequest, Denial, Rules, declined};
pub use messages::quoted;
pub use report::{Report, Status};
pub use request::ActRequest;
pub use session_state::SessionState;
pub use snapshot_text::{Listing, LookRequest, Picture};

use crate::driver::{Screen, Services, UserMonitor};
use crate::perception::cache::PerceptionCache;
use crate::perception::elements::{Depth, snapshot_elements};
use crate::perception::snapshot::WindowSet;
use crate::prepared::windows::{NamedWindow, find_window};
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Result, Task, msg};
use lea_desktop::{BackgroundDesktop, Window};
use std::time::Duration;
use to_task::History;

const CLOSING: Duration = Duration::from_secs(3);

/// What one agent has seen and done.
pub struct Agent {
    pub state: SessionState,
    rules: Rules,
    perception: PerceptionCache,
    history: History,
    user: Option<UserMonitor>,
}

impl Agent {
    pub fn new(state: SessionState) -> Self {
        Self {
            state,
            rules: Rules::default(),
            perception: PerceptionCache::default(),
            history: History::default(),
            user: None,
        }
    }

    pub fn set_cancel_check(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// Listens for the stop key from now on, as a first batch also does.
    pub fn listen(&mut self, services: &Services) -> Result<()> {
        let user = self.user_monitor(services)?;
        self.user.insert(user).go_off_duty();
        Ok(())
    }

    fn user_monitor(&mut self, services: &Services) -> Result<UserMonitor> {
        let known = self.user.take().and_then(|user| user.back_on_duty(&services.stop_signal));
        known.map_or_else(|| UserMonitor::start(services.desktop, &services.stop_signal), Ok)
    }

    pub fn look(&mut self, services: &Services, request: &LookRequest) -> Result<Listing> {
        let window = allowed_window(services, &request.window)?.window;
        let screen = self.screen(services, &window)?;
        let snapshot = screen.snapshot().clone();
        self.perception = screen.into_perception();
        let elements = snapshot_elements(services.desktop, &self.perception, &snapshot, Depth::Whole);
        let tree = snapshot.get(window.id).and_then(|capture| self.perception.tree(services.desktop, capture));
        let snapshot_text = Listing::of(&window, &snapshot, &elements, tree.as_deref(), request);
        self.state.note_look(&window, &elements, snapshot_text.scale());
        let entry = Entry::new(Event::Run, msg!("An agent looked.", "Un agent a regardé."));
        services.input_policy.log(&Entry { window: Some(window.title), ..entry }, None, false).map(|()| snapshot_text)
    }

    /// Every failure is in the report.
    pub fn act(&mut self, services: &Services, batch: &ActRequest) -> Report {
        act_run::run(self, services, batch)
    }

    /// The last batch as a task, if it was verified.
    pub fn to_task(&self, name: &str) -> Result<Task> {
        self.history.task(name, &self.perception)
    }

    pub fn consent<'a>(&'a mut self, services: &'a Services) -> Consent<'a> {
        Consent { services, rules: self.rules, state: &mut self.state }
    }

    /// Asks a window to close. `Ok(None)` once it has gone, else what keeps it open.
    pub fn close(&mut self, services: &Services, name: &str) -> Result<Option<String>> {
        services.stop_signal.check()?;
        let (window, desktop) = (allowed_window(services, name)?.window, services.desktop);
        WindowSet::new(desktop, vec![window.clone()])?;
        let (known, start) = (desktop.windows()?, desktop.now());
        let entry = Entry::new(Event::Action, msg!("Close the window (an agent)", "Fermer la fenêtre (un agent)"));
        services.input_policy.log(&Entry { window: Some(window.title.clone()), ..entry }, None, true)?;
        desktop.close(window.id)?;
        while desktop.since(start) < CLOSING {
            let windows = desktop.windows()?;
            let is_new = |other: &&Window| other.client == window.client && known.iter().all(|old| old.id != other.id);
            if windows.iter().all(|other| other.id != window.id) {
                return Ok(None);
            } else if let Some(dialog) = windows.iter().find(is_new) {
                return Ok(Some(format!("It opened the dialog {}.", quoted(&dialog.title))));
            }
            desktop.wait_for_change(Duration::from_millis(50))?;
        }
        Ok(Some("It is still open.".to_owned()))
    }

    /// It takes `self.sight`, which the caller gives back.
    fn screen(&mut self, services: &Services, window: &Window) -> Result<Screen> {
        let (desktop, windows) = (services.desktop, WindowSet::new(services.desktop, vec![window.clone()])?);
        desktop.wait_for_change(Duration::ZERO)?;
        let mut screen =
            Screen::open(&BackgroundDesktop::new(desktop, window), windows, std::mem::take(&mut self.perception))?;
        // Nothing has been seen to move yet.
        screen.note_change(desktop.now().checked_sub(dispatch::UNREST).unwrap_or(desktop.now()));
        if screen.snapshot().get(window.id).is_none() { Err(messages::hidden().error) } else { Ok(screen) }
    }
}

/// Léa's own questions to the person are out of an agent's reach.
fn allowed_window(services: &Services, name: &str) -> Result<NamedWindow> {
    let named = find_window(services.desktop, name)?;
    if ["lea", "lea.exe"].contains(&named.window.program.to_lowercase().as_str()) {
        return Err(messages::refuse(Code::NotAllowed, "That window is Léa's own.", "Leave it to the person.").error);
    }
    services.input_policy.allows(&named.window).map(|()| named)
}
