//! The desktop, the vault and the engine, wired together for one run or for all the rows of a batch.

use super::ending::Ending;
use super::order::{Order, Presence};
use super::progress::Progress;
use super::secrets;
use crate::brake::Brake;
use crate::counsel::Counsel;
use crate::output::Output;
use crate::signals::EndRequest;
use crate::warden::{Warden, log_or_warn, log_stop_key};
use lea_core::audit::{Entry, Event};
use lea_core::{Error, Result, msg};
use lea_desktop::Desktop;
use lea_engine::{Brake as _, PreparedTask, Runner, Services};
use lea_store::{Pictures, RunRow, Vault};
use std::sync::Arc;
use std::time::Instant;

pub struct Work<'a> {
    pub order: &'a Order,
    pub vault: &'a Vault,
    pub out: &'a Output,
    pub desktop: &'a dyn Desktop,
    pub runner: Runner<'a>,
    pub(super) brake: Arc<Brake>,
    pub(super) verify: Option<String>,
}

impl<'a> Work<'a> {
    /// The stop key holds for two minutes, whatever else is wrong with a request.
    pub(super) fn check_brake(script: &PreparedTask, vault: &Vault, out: &Output) -> Result<()> {
        Brake::new(EndRequest::default()).check().inspect_err(|error| log_refusal(error, script, vault, out))
    }

    /// Gets the secrets, takes the pointer and the keyboard, and hands them to `work`.
    pub fn begin<T>(
        order: &Order,
        script: &mut PreparedTask,
        vault: &Vault,
        listen: impl FnOnce() -> Result<EndRequest>,
        out: &Output,
        work: impl FnOnce(&mut Work, &mut PreparedTask) -> Result<T>,
    ) -> Result<T> {
        let catalogue = lea_store::catalogue(&lea_store::home()?)?;
        let verify = order.verify_command(&script.task, vault, out)?;
        order.give_secrets(script, vault, out)?;
        let desktop = &*lea_desktop::open()?;
        let windows = order.windows.iter().map(|title| lea_engine::find_window(desktop, title));
        let windows = windows.collect::<Result<Vec<_>>>()?;
        script.each_mut(&mut |_, values| secrets::ask_for_missing(values))?;

        let (brake, warden) = (Brake::new(listen()?), &Warden::new(vault, true));
        let models = &Counsel::of(vault);
        let recall = &|task: &str, key: &str| vault.recall(task, key);
        let setup = Services { desktop, recall, catalogue: &catalogue, warden, models, brake: brake.clone() };
        let runner = Runner::new(&setup, windows).inspect_err(|error| log_refusal(error, script, vault, out))?;
        let outcome = work(&mut Work { order, vault, out, desktop, runner, brake: brake.clone(), verify }, script);
        log_stop_key(vault, &brake, out);
        outcome
    }

    pub fn progress<'p>(&self) -> Progress<'p>
    where
        'a: 'p,
    {
        let mut progress = Progress::new(self.out, self.brake.clone(), self.vault.settings().pictures == Pictures::All);
        // Nobody stays beside a batch that was told to pass over what it cannot do.
        progress.patience = self.order.presence.patience().filter(|_| !self.order.keep_going);
        progress.has_terminal = self.order.presence == Presence::Terminal;
        (progress.desktop, progress.has_screen) = (Some(self.desktop), self.order.presence == Presence::Screen);
        progress.on_hold = self.order.on_hold.clone();
        progress
    }

    /// After an `Err`, this run sent nothing.
    pub fn play(&mut self, script: &PreparedTask, row: Option<RunRow>, progress: &mut Progress) -> Result<Ending> {
        let values = script.shown();
        let listed: String = values.iter().map(|(name, value)| format!(" {name} = « {value} »")).collect();
        let text = match &row {
            Some(RunRow { batch, line }) => msg!(
                "A run began, for line {line} of « {batch} ».{listed}",
                "Une exécution a commencé, pour la ligne {line} de « {batch} ».{listed}"
            ),
            None => msg!("A run began.{listed}", "Une exécution a commencé.{listed}"),
        };
        self.vault.log_unsynced(&Entry::new(Event::Run, text).about(&script.task.name))?;
        let (started, start) = (chrono::Utc::now().timestamp(), Instant::now());
        let run = self.runner.play(script, progress);
        let run = run.inspect_err(|error| log_refusal(error, script, self.vault, self.out))?;
        let (task, milliseconds) = (script.task.name.clone(), start.elapsed().as_millis() as u64);
        Ok(Ending { task, run, values, row, started, milliseconds, ..Ending::default() })
    }
}

fn log_refusal(error: &Error, script: &PreparedTask, vault: &Vault, out: &Output) {
    log_or_warn(vault, &Entry::refusal(error).about(&script.task.name), out);
}
