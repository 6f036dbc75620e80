//! Eyes and hands for AI agents: a look lists a window's elements, and a batch acts on them through replay's door.

mod args;
mod consent;
mod deed;
mod effect;
mod errand;
mod expect;
mod foreground;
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
mod theatre;
mod to_task;
mod typing;

pub use args::Fields;
pub use consent::{Consent, Guarded, Rules, Withheld, declined};
pub use messages::quoted;
pub use report::{Report, Status};
pub use request::Batch;
pub use session_state::Notes;
pub use snapshot_text::{Listing, LookRequest, Picture};

use crate::perception::cache::PerceptionCache;
use crate::perception::elements::{Depth, snapshot_elements};
use crate::perception::snapshot::WindowSet;
use crate::prepared::windows::{NamedWindow, find_window};
use crate::replay::Services;
use crate::replay::stage::Scenery;
use crate::replay::vigil::Vigil;
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Result, Task, msg};
use lea_desktop::{BackgroundDesktop, Window};
use std::time::{Duration, Instant};
use to_task::History;

const CLOSING: Duration = Duration::from_secs(3);

/// What one agent has seen and done.
pub struct Agent {
    pub notes: Notes,
    rules: Rules,
    perception: PerceptionCache,
    history: History,
    vigil: Option<Vigil>,
}

impl Agent {
    pub fn new(notes: Notes) -> Self {
        Self {
            notes,
            rules: Rules::default(),
            perception: PerceptionCache::default(),
            history: History::default(),
            vigil: None,
        }
    }

    pub fn set_cancel_check(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// Listens for the stop key from now on, as a first batch also does.
    pub fn listen(&mut self, setup: &Services) -> Result<()> {
        let vigil = self.vigil(setup)?;
        self.vigil.insert(vigil).go_off_duty();
        Ok(())
    }

    fn vigil(&mut self, setup: &Services) -> Result<Vigil> {
        let known = self.vigil.take().and_then(|vigil| vigil.back_on_duty(&setup.brake));
        known.map_or_else(|| Vigil::start(setup.desktop, &setup.brake), Ok)
    }

    pub fn look(&mut self, setup: &Services, request: &LookRequest) -> Result<Listing> {
        let window = allowed_window(setup, &request.window)?.window;
        let Scenery { snapshot, perception, .. } = self.scenery(setup, &window)?;
        self.perception = perception;
        let elements = snapshot_elements(setup.desktop, &self.perception, &snapshot, Depth::Whole);
        let tree = snapshot.get(window.id).and_then(|capture| self.perception.tree(setup.desktop, capture));
        let snapshot_text = Listing::of(&window, &snapshot, &elements, tree.as_deref(), request);
        self.notes.note_look(&window, &elements, snapshot_text.scale());
        let entry = Entry::new(Event::Run, msg!("An agent looked.", "Un agent a regardé."));
        setup.warden.log(&Entry { window: Some(window.title), ..entry }, None, false).map(|()| snapshot_text)
    }

    /// Every failure is in the report.
    pub fn act(&mut self, setup: &Services, batch: &Batch) -> Report {
        errand::run(self, setup, batch)
    }

    /// The last batch as a task, if it was verified.
    pub fn lesson(&self, name: &str) -> Result<Task> {
        self.history.task(name, &self.perception)
    }

    pub fn consent<'a>(&'a mut self, setup: &'a Services) -> Consent<'a> {
        Consent { setup, rules: self.rules, notes: &mut self.notes }
    }

    /// Asks a window to close. `Ok(None)` once it has gone, else what keeps it open.
    pub fn close(&mut self, setup: &Services, name: &str) -> Result<Option<String>> {
        setup.brake.check()?;
        let (window, desktop) = (allowed_window(setup, name)?.window, setup.desktop);
        WindowSet::new(desktop, vec![window.clone()])?;
        let (known, start) = (desktop.windows()?, Instant::now());
        let entry = Entry::new(Event::Action, msg!("Close the window (an agent)", "Fermer la fenêtre (un agent)"));
        setup.warden.log(&Entry { window: Some(window.title.clone()), ..entry }, None, true)?;
        desktop.close(window.id)?;
        while start.elapsed() < CLOSING {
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
    fn scenery(&mut self, setup: &Services, window: &Window) -> Result<Scenery> {
        let mut window_set = WindowSet::new(setup.desktop, vec![window.clone()])?;
        setup.desktop.wait_for_change(Duration::ZERO)?;
        let snapshot = window_set.capture(&BackgroundDesktop::new(setup.desktop, window))?;
        if snapshot.get(window.id).is_none() {
            return Err(messages::hidden().error);
        }
        Ok(Scenery { window_set, snapshot, perception: std::mem::take(&mut self.perception) })
    }
}

/// Léa's own questions to the person are out of an agent's reach.
fn allowed_window(setup: &Services, name: &str) -> Result<NamedWindow> {
    let named = find_window(setup.desktop, name)?;
    if ["lea", "lea.exe"].contains(&named.window.program.to_lowercase().as_str()) {
        return Err(messages::refuse(Code::NotAllowed, "That window is Léa's own.", "Leave it to the person.").error);
    }
    setup.warden.allows(&named.window).map(|()| named)
}
