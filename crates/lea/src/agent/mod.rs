//! Wires an agent to the desktop, the vault and the policy, for `lea mcp`, `lea look` and `lea act` alike.

mod documents;
mod session;
mod tasks;

pub use session::Session;

use crate::brake::Brake;
use crate::signals::EndRequest;
use crate::warden::Warden;
use lea_core::audit::{Entry, Event};
use lea_core::{Catalogue, LocationCache, Result, msg};
use lea_desktop::Desktop;
use lea_engine::Services;
use lea_engine::agent::{Agent, Notes, Rules};
use lea_store::{IfTaken, PolicyFile, Vault};
use std::borrow::Cow;
use std::sync::Arc;

pub struct Workplace {
    pub vault: Vault,
    pub agent: Agent,
    /// It serves many calls, and hears the stop key between them.
    is_lasting: bool,
    catalogue: Cow<'static, Catalogue>,
    desktop: Box<dyn Desktop>,
    /// The one that the stop key pulls between calls.
    brake: Option<Arc<Brake>>,
}

impl Workplace {
    pub fn open() -> Result<Self> {
        let (desktop, home) = (lea_desktop::open()?, lea_store::home()?);
        Ok(Self {
            vault: Vault::open(&home)?,
            agent: Agent::new(Notes::default()),
            catalogue: lea_store::catalogue(&home)?,
            desktop,
            brake: None,
            is_lasting: false,
        })
    }

    /// The policy is read for each call, and the stop key holds no longer than it does for any other command.
    pub fn with<T>(&mut self, end: EndRequest, work: impl FnOnce(&mut Agent, &Services) -> Result<T>) -> Result<T> {
        self.agent.set_cancel_check(rules()?);
        let (brake, warden, recall) =
            (Brake::new(end), Warden::new(&self.vault, true), &|_: &str, _: &str| LocationCache::default());
        let (desktop, catalogue) = (&*self.desktop, &self.catalogue);
        let setup = Services { desktop, recall, catalogue, warden: &warden, models: &(), brake: brake.clone() };
        if self.is_lasting {
            // Where the person cannot be heard, looking still works and a batch says why it does not.
            let _ = self.agent.listen(&setup);
        }
        let outcome = work(&mut self.agent, &setup);
        // What has happened cannot be refused for want of a log.
        for entry in
            self.brake.replace(brake.clone()).into_iter().chain([brake]).filter_map(|brake| brake.stop_key_entry())
        {
            let _ = self.vault.log(&entry, None);
        }
        outcome
    }

    pub fn save_task(&self, name: &str) -> Result<lea_core::Task> {
        let task = self.agent.lesson(name)?;
        self.vault.add_task(&task, IfTaken::Refuse)?;
        let text = msg!("An agent's batch was saved as a task.", "Un lot d'un agent a été enregistré comme tâche.");
        self.vault.log(&Entry::new(Event::Task, text).about(name), None).map(|()| task)
    }
}

fn rules() -> Result<Rules> {
    let files = PolicyFile::in_force().iter().map(PolicyFile::read).collect::<Result<Vec<_>>>()?;
    let policies = || files.iter().flatten().filter_map(|file| file.agents);
    let is_off = std::env::var("LEA_CONFIRM").as_deref() == Ok("off");
    Ok(Rules {
        confirms: !is_off || policies().any(|policy| policy.always_confirm),
        desktop_yes: policies().any(|policy| policy.desktop_yes),
    })
}
