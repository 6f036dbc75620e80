//! Ties the engine's door to the administrator's policy and the vault's audit log.

use crate::brake::Brake;
use crate::cards::Confirmation;
use crate::locale::language;
use crate::output::Output;
use lea_core::audit::{Entry, Event};
use lea_core::{Error, Image, Message, Result, msg};
use lea_desktop::{Desktop, Window};
use lea_overlay::{Card, Overlay, Tone};
use lea_store::{Pictures, PolicyFile, Vault};
use std::cell::Cell;
use std::time::Duration;

pub struct Warden<'a> {
    vault: &'a Vault,
    policies: Vec<PolicyFile>,
    /// What `lea undo` knows is out of date at this command's first input.
    outdates_deeds: Cell<bool>,
}

impl<'a> Warden<'a> {
    pub fn new(vault: &'a Vault, outdates_deeds: bool) -> Self {
        Self { vault, policies: PolicyFile::in_force(), outdates_deeds: outdates_deeds.into() }
    }
}

impl lea_engine::Warden for Warden<'_> {
    fn allows(&self, window: &Window) -> Result<()> {
        self.policies.iter().try_for_each(|policy| policy.check(&window.program, &window.title))
    }

    fn log(&self, entry: &Entry, picture: Option<&Image>, must_sync: bool) -> Result<()> {
        if entry.event == Event::Action && self.outdates_deeds.take() {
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

/// For what has happened already, and so cannot be refused for want of a log.
pub fn log_or_warn(vault: &Vault, entry: &Entry, out: &Output) {
    if let Err(Error { cause, .. }) = vault.log(entry, None) {
        out.warn(&msg!("this is missing from the audit log. {cause}", "ceci manque dans le journal d'audit. {cause}"));
    }
}

pub fn log_stop_key(vault: &Vault, brake: &Brake, out: &Output) {
    brake.stop_key_entry().iter().for_each(|entry| log_or_warn(vault, entry, out));
}
