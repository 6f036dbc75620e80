//! Ties the engine's input gate to the administrator's policy and the vault's audit log.

use crate::cards::Confirmation;
use crate::locale::language;

use lea_core::audit::{Entry, Event};
use lea_core::{Image, Message, Result, msg};
use lea_desktop::{Desktop, Window};
use lea_overlay::{Card, Overlay, Tone};
use lea_store::{Pictures, PolicyFile, Vault};
use std::cell::Cell;
use std::time::Duration;

pub struct VaultPolicy<'a> {
    vault: &'a Vault,
    policies: Vec<PolicyFile>,
    /// The undo log is out of date at this command's first input.
    clears_undo_log: Cell<bool>,
}

impl<'a> VaultPolicy<'a> {
    pub fn new(vault: &'a Vault) -> Self {
        Self { vault, policies: PolicyFile::in_force(), clears_undo_log: true.into() }
    }

    pub fn keeping_undo_log(vault: &'a Vault) -> Self {
        Self { clears_undo_log: false.into(), ..Self::new(vault) }
    }
}

impl lea_engine::InputPolicy for VaultPolicy<'_> {
    fn allows(&self, window: &Window) -> Result<()> {
        self.policies.iter().try_for_each(|policy| policy.check(&window.program, &window.title))
    }

    fn log(&self, entry: &Entry, picture: Option<&Image>, must_sync: bool) -> Result<()> {
        if entry.event == Event::Action && self.clears_undo_log.take() {
            self.vault.clear_undo_log()?;
        }
        let png = picture.filter(|_| self.vault.settings().pictures != Pictures::None).map(lea_vision::encode_png);
        if must_sync || png.is_some() { self.vault.log(entry, png.as_deref()) } else { self.vault.log_unsynced(entry) }
    }

    fn person_consents(&self, desktop: &dyn Desktop, words: &Message, go_on: &dyn Fn() -> bool) -> Result<bool> {
        let heading = msg!("An AI agent asks for your consent", "Un agent IA demande votre accord");
        let overlay = Overlay::open(desktop, language())?;
        let card = Confirmation::ask(&overlay, Card::new(Tone::Warning, heading, words.clone()), &[])?;
        let mut answers = std::iter::from_fn(|| go_on().then(|| card.answer(Duration::from_millis(20))));
        Ok(answers.find_map(|answer| answer).unwrap_or(false))
    }
}
