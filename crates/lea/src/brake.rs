//! What halts a command that acts: the stop key, `lea stop`, or a signal.

use crate::signals::EndRequest;
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Error, Result, msg};
use lea_store::Lockout;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub struct Brake {
    end: EndRequest,
    hold: Option<Lockout>,
    /// A run that was stopped stays so, whatever `lea resume` says.
    is_on: AtomicBool,
    was_pulled_here: AtomicBool,
}

impl Brake {
    pub fn new(end: EndRequest) -> Arc<Self> {
        let hold = lea_store::home().ok().map(|home| Lockout::of(&home));
        Arc::new(Self { end, hold, is_on: false.into(), was_pulled_here: false.into() })
    }

    /// Ends this run alone, as Ctrl+C does.
    pub fn interrupt(&self) {
        self.end.make();
    }

    /// For the log, once, if this process heard the stop key.
    pub fn stop_key_entry(&self) -> Option<Entry> {
        let text = || msg!("The stop key was pressed.", "La touche d'arrêt a été pressée.");
        self.was_pulled_here.swap(false, Relaxed).then(|| Entry::new(Event::Stop, text()))
    }
}

impl lea_engine::Brake for Brake {
    fn check(&self) -> Result<()> {
        if self.is_on.load(Relaxed) || self.hold.as_ref().is_some_and(|hold| hold.age().is_some()) {
            self.is_on.store(true, Relaxed);
            return Err(stopped());
        } else if !self.end.is_made() {
            return Ok(());
        }
        let next = msg!(
            "Check in the application whether it took effect before you run the task again.",
            "Vérifiez dans l'application si l'action a eu lieu avant de relancer la tâche."
        );
        Err(Error::interrupted(
            Code::Interrupted,
            msg!("The run was interrupted.", "L'exécution a été interrompue."),
            next,
        ))
    }

    fn pull(&self) {
        self.is_on.store(true, Relaxed);
        self.was_pulled_here.store(true, Relaxed);
        self.hold.as_ref().map(Lockout::begin);
    }
}

pub fn stopped() -> Error {
    Error::interrupted(
        Code::StopKey,
        msg!(
            "Léa was told to stop, by the stop key or `lea stop`.",
            "Léa a reçu l'ordre de s'arrêter, par la touche d'arrêt ou `lea stop`."
        ),
        msg!(
            "She sends nothing for two minutes, or until `lea resume`.",
            "Elle n'envoie rien pendant deux minutes, ou jusqu'à `lea resume`."
        ),
    )
}
