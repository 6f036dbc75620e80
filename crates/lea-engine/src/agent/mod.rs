//! Eyes and hands for AI agents: a look lists a window's elements, and a batch acts on them through replay's door.

mod batch;
mod consent;
mod deed;
mod effect;
mod errand;
mod expect;
mod fields;
mod flicker;
mod foreground;
mod items;
mod lesson;
mod listing;
mod naming;
mod notes;
mod plan;
mod report;
mod route;
mod seen;
mod stakes;
mod suiting;
mod theatre;
mod typing;
mod wording;

pub use batch::Batch;
pub use consent::{Consent, Guarded, Rules, Withheld, declined};
pub use fields::Fields;
pub use listing::{Listing, LookRequest, Picture};
pub use notes::Notes;
pub use report::{Report, Status};
pub use wording::quoted;

use crate::elements::{Depth, survey};
use crate::replay::Services;
use crate::replay::stage::Scenery;
use crate::replay::vigil::Vigil;
use crate::scene::Family;
use crate::sight::Sight;
use crate::windows::{NamedWindow, find_window};
use lea_core::audit::{Entry, Event};
use lea_core::{Result, Task, msg};
use lea_desktop::{BackgroundDesktop, Window};
use lesson::Trail;
use std::time::{Duration, Instant};

const CLOSING: Duration = Duration::from_secs(3);

/// What one agent has seen and done.
pub struct Agent {
    pub notes: Notes,
    rules: Rules,
    sight: Sight,
    trail: Trail,
    vigil: Option<Vigil>,
}

impl Agent {
    pub fn new(notes: Notes) -> Self {
        Self { notes, rules: Rules::default(), sight: Sight::default(), trail: Trail::default(), vigil: None }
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
        let Scenery { scene, sight, .. } = self.scenery(setup, &window)?;
        self.sight = sight;
        let elements = survey(setup.desktop, &self.sight, &scene, Depth::Whole);
        let tree = scene.get(window.id).and_then(|surface| self.sight.tree(setup.desktop, surface));
        let listing = Listing::of(&window, &scene, &elements, tree.as_deref(), request);
        self.notes.note_look(&window, &elements, listing.scale());
        let entry = Entry::new(Event::Run, msg!("An agent looked.", "Un agent a regardé."));
        setup.warden.log(&Entry { window: Some(window.title), ..entry }, None, false).map(|()| listing)
    }

    /// Every failure is in the report.
    pub fn act(&mut self, setup: &Services, batch: &Batch) -> Report {
        errand::run(self, setup, batch)
    }

    /// The last batch as a task, if it was verified.
    pub fn lesson(&self, name: &str) -> Result<Task> {
        self.trail.task(name, &self.sight)
    }

    pub fn consent<'a>(&'a mut self, setup: &'a Services) -> Consent<'a> {
        Consent { setup, rules: self.rules, notes: &mut self.notes }
    }

    /// Asks a window to close. `Ok(None)` once it has gone, else what keeps it open.
    pub fn close(&mut self, setup: &Services, name: &str) -> Result<Option<String>> {
        setup.brake.check()?;
        let (window, desktop) = (allowed_window(setup, name)?.window, setup.desktop);
        Family::new(desktop, vec![window.clone()])?;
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
        let mut family = Family::new(setup.desktop, vec![window.clone()])?;
        setup.desktop.wait_for_change(Duration::ZERO)?;
        let scene = family.capture(&BackgroundDesktop::new(setup.desktop, window))?;
        if scene.get(window.id).is_none() {
            return Err(wording::hidden().error);
        }
        Ok(Scenery { family, scene, sight: std::mem::take(&mut self.sight) })
    }
}

/// Léa's own questions to the person are out of an agent's reach.
fn allowed_window(setup: &Services, name: &str) -> Result<NamedWindow> {
    let named = find_window(setup.desktop, name).map_err(wording::about_hwnd)?;
    if ["lea", "lea.exe"].contains(&named.window.program.to_lowercase().as_str()) {
        return Err(wording::refuse("not_allowed", "That window is Léa's own.", "Leave it to the person.").error);
    }
    setup.warden.allows(&named.window).map(|()| named)
}
