//! What halts a use case that acts: the stop key, `lea stop`, or its front end's cancel token.

use crate::{App, CancelToken};
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Error, Remedy, Result, msg};
use lea_engine::StopSignal;
use lea_store::Lockout;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(crate) struct StopSwitch {
    cancel: CancelToken,
    lockout: Option<Lockout>,
    /// A run that was stopped stays so, whatever `lea resume` says.
    is_stopped: AtomicBool,
    heard_stop_key: AtomicBool,
}

/// Fails for two minutes after the stop key.
pub fn check_not_stopped(home: &Path) -> Result<()> {
    StopSwitch::new(Some(home), CancelToken::default()).check()
}

/// Halts every Léa that shares `home`, as the stop key does. The inner error says why that is not in the log.
pub fn stop_everyone(home: &Path, why: lea_core::Message) -> Result<Result<()>> {
    Lockout::of(home).begin()?;
    Ok(lea_store::Vault::open(home).and_then(|vault| vault.log(&Entry::new(Event::Stop, why), None).map(drop)))
}

impl StopSwitch {
    /// The stop key holds for every Léa that shares `home`.
    pub fn new(home: Option<&Path>, cancel: CancelToken) -> Arc<Self> {
        let lockout = home.map(Lockout::of);
        Arc::new(Self { cancel, lockout, is_stopped: false.into(), heard_stop_key: false.into() })
    }

    pub fn of(app: App, cancel: CancelToken) -> Arc<Self> {
        Self::new(Some(app.vault.home()), cancel)
    }

    /// Ends this run alone, as Ctrl+C does.
    pub fn interrupt(&self) {
        self.cancel.cancel();
    }

    /// For the log, once, if this process heard the stop key.
    pub fn take_log_entry(&self) -> Option<Entry> {
        let text = || msg!("The stop key was pressed.", "La touche d'arrêt a été pressée.");
        self.heard_stop_key.swap(false, Relaxed).then(|| Entry::new(Event::Stop, text()))
    }

    pub fn log_stop_key(&self, app: App) {
        self.take_log_entry().inspect(|entry| app.log_or_warn(entry));
    }
}

impl StopSignal for StopSwitch {
    fn check(&self) -> Result<()> {
        if self.is_stopped.load(Relaxed) || self.lockout.as_ref().is_some_and(|lockout| lockout.age().is_some()) {
            self.is_stopped.store(true, Relaxed);
            return Err(stopped());
        } else if !self.cancel.is_cancelled() {
            return Ok(());
        }
        let next = msg!(
            "Check in the application whether it took effect before you run the task again.",
            "Vérifiez dans l'application si l'action a eu lieu avant de relancer la tâche."
        );
        let cause = msg!("The run was interrupted.", "L'exécution a été interrompue.");
        Err(Error::interrupted(Code::Interrupted, cause, next))
    }

    fn raise(&self) {
        self.is_stopped.store(true, Relaxed);
        self.heard_stop_key.store(true, Relaxed);
        self.lockout.as_ref().map(Lockout::begin);
    }
}

/// Tells of a stop that comes from now on. Recording and watching only look, which is allowed under an earlier one.
pub(crate) fn new_stops(home: &Path) -> impl Fn() -> bool + use<> {
    let (start, lockout) = (std::time::Instant::now(), Lockout::of(home));
    move || lockout.age().is_some_and(|age| age < start.elapsed())
}

pub(crate) fn stopped() -> Error {
    let cause = msg!(
        "Léa was told to stop, by the stop key or by a command.",
        "Léa a reçu l'ordre de s'arrêter, par la touche d'arrêt ou par une commande."
    );
    Error::interrupted(Code::StopKey, cause, Remedy::LiftStop)
}
