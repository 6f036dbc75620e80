//! One hold on the pointer and the keyboard, for a single run or for many rows.

use super::{ObserverOptions, RunObserver, RunOptions, RunOutcome, log_refusal, secrets, verify, verify_command};
use crate::desks::{self, Purpose};
use crate::models::ModelProvider;
use crate::policy::VaultPolicy;
use crate::stop_switch::StopSwitch;
use crate::{App, Attendance, Ticks, find_windows, json, services};
use lea_core::audit::{Entry, Event};
use lea_core::text::same_name;
use lea_core::{Checkpoint, Leftovers, Message, Result, msg};
use lea_desktop::Desktop;
use lea_engine::{PreparedTask, RunMode, Runner, Services, Stop};
use lea_store::Pictures;

/// A task that is ready to run here.
pub(crate) struct RunnableTask {
    pub prepared: PreparedTask,
    /// The command that confirms a run, if one is allowed to.
    pub verify: Option<String>,
}

pub(crate) struct RunSession<'a> {
    app: App<'a>,
    runner: Runner<'a>,
    observing: ObserverOptions<'a>,
    mode: RunMode,
}

impl<'a> RunSession<'a> {
    pub fn new(app: App<'a>, runner: Runner<'a>, observing: ObserverOptions<'a>) -> Self {
        Self { app, runner, observing, mode: RunMode::Whole }
    }

    /// Gets the secrets, takes the pointer and the keyboard, and hands them to `work`. `attendance` is who is asked
    /// for help from then on.
    pub fn open<T>(
        app: App,
        options: &RunOptions,
        attendance: Attendance,
        prepared: PreparedTask,
        work: impl FnOnce(&mut RunSession, &mut RunnableTask) -> Result<T>,
    ) -> Result<T> {
        let (vault, catalogue) = (app.vault, lea_store::catalogue(app.vault.home())?);
        let mut task = RunnableTask { verify: verify_command(app, options, &prepared.task)?, prepared };
        let needs_secrets =
            !matches!(&options.mode, RunMode::Resume(own) if !task.prepared.needs_secret_from(own.step));
        // Those that are known are given in any case, so that no log or picture shows them.
        secrets::give_before_asking(app, &options.values, &mut task.prepared)
            .or_else(|error| if needs_secrets { Err(error) } else { Ok(()) })?;
        let desktop = &*desks::open_for_task(app, &task.prepared.task, Purpose::Work)?;
        let windows = find_windows(desktop, &options.windows)?;
        if needs_secrets {
            secrets::ask_for_missing(app, &mut task.prepared)?;
        }

        let stop = StopSwitch::of(app, app.frontend.cancel_token()?);
        let (policy, models) = (&VaultPolicy::new(vault), &ModelProvider::of(vault));
        let recall = &|task: &str, key: &str| vault.recall(task, key);
        let services = Services { recall, models, ..services(desktop, &catalogue, policy, stop.clone()) };
        let runner = Runner::new(&services, windows).inspect_err(|error| log_refusal(app, &task.prepared, error))?;
        let observing = ObserverOptions {
            attendance,
            on_hold: options.on_hold.clone(),
            wants_repair: Some(options.wants_repair.clone()),
            again: options.again,
            pictures_each_step: vault.settings().pictures == Pictures::All,
            ..ObserverOptions::unattended(app.frontend, desktop, stop.clone())
        };
        let outcome = work(&mut RunSession { app, runner, observing, mode: options.mode.clone() }, &mut task);
        stop.log_stop_key(app);
        outcome
    }

    pub fn desktop(&self) -> &'a dyn Desktop {
        self.observing.desktop
    }

    pub fn observer(&self) -> RunObserver<'a> {
        self.observing.clone().observer()
    }

    /// `opening` begins its entry in the audit log. After an `Err`, this run sent nothing.
    pub fn play<'o>(
        &mut self,
        prepared: &PreparedTask,
        opening: &Message,
        observer: &mut RunObserver<'o>,
    ) -> Result<RunOutcome>
    where
        'a: 'o,
    {
        let mut outcome = RunOutcome::begin(&prepared.task.name, prepared.shown());
        let ticks = Ticks::of(prepared);
        let listed = outcome
            .values
            .iter()
            .map(|(name, value)| ticks.in_words(name, value).map(|value| format!(" {name} = « {value} »")));
        let listed = Message::join(&listed.collect::<Vec<_>>(), "");
        let text = msg!("{opening}{listed}", "{opening}{listed}");
        outcome.is_repaired = matches!(&self.mode, RunMode::Resume(own) if !own.asks);
        self.app.vault.log_unsynced(&Entry::new(Event::Run, text).about(&prepared.task.name))?;
        let (vault, name) = (self.app.vault, &prepared.task.name);
        let form = format!("{}\n{name}", self.desktop().name());
        observer.keep_in(vault, name);
        let leftovers = vault.leftovers(name, &form)?;
        self.runner.inherit(leftovers.clone());
        let (task, key, inherited) = (name.clone(), form.clone(), leftovers.clone());
        observer.keep_leftovers(Box::new(move |window, appended| {
            let mut left = if inherited.window == window { inherited.clone() } else { Leftovers::default() };
            let own = appended.iter().filter(|own| !own.text.trim().is_empty());
            (left.window, left.appended) = (window, own.cloned().collect());
            // A vault that cannot be written is reported when the run ends.
            let _ = vault.save_leftovers(&task, &key, &left);
        }));
        let start = self.desktop().now();
        outcome.run = self
            .runner
            .play_as(&self.mode, prepared, observer)
            .inspect_err(|error| log_refusal(self.app, prepared, error))?;
        outcome.milliseconds = self.desktop().since(start).as_millis() as u64;
        if let Err(error) = vault.save_leftovers(name, &form, &outcome.run.leftovers) {
            self.app.warn(error.cause);
        }
        let stop = outcome.run.stop.as_ref();
        let (step, code) = stop.map(|stop| (stop.step, stop.error.code.as_str())).unzip();
        tracing::info!(ms = outcome.milliseconds, step, code, "run ended");
        Ok(outcome)
    }

    /// Puts a run whose steps were all done to the `verify` command. `cells` is the rest of its row, by header.
    pub fn verify(&self, task: &RunnableTask, outcome: &mut RunOutcome, cells: &[(String, String)]) {
        let Some(command) =
            task.verify.as_deref().filter(|_| outcome.run.stop.is_none() && outcome.run.skipped.is_none())
        else {
            return;
        };
        let mut values = [&outcome.values[..], &outcome.run.read].concat();
        let others = cells.iter().filter(|(header, _)| !values.iter().any(|(name, _)| same_name(name, header)));
        values.extend(others.cloned().collect::<Vec<_>>());
        let doubt = verify::verify(command, &json::values(&values), &*self.observing.stop).err();
        tracing::info!(passed = doubt.is_none(), "verify command ended");
        let changed = msg!("It may have been saved.", "L'enregistrement a peut-être eu lieu.");
        outcome.verified = Some(doubt.is_none());
        outcome.run.stop = doubt.map(|error| Stop { step: outcome.run.checkpoint.step, error, changed, picture: None });
    }

    /// The windows are as a run that went as far as `checkpoint` left them.
    pub fn follow(&mut self, checkpoint: &Checkpoint) {
        self.runner.follow(checkpoint);
    }

    /// Clears away what that run left. With `awaits_save`, a save that was under way is let finish first.
    pub fn reset_form(&mut self, prepared: &PreparedTask, checkpoint: &Checkpoint, awaits_save: bool) -> Result<()> {
        let mut observer = self.observer().for_row(None);
        if awaits_save {
            self.runner.await_save(prepared, checkpoint, &mut observer)?;
        }
        self.runner.reset_form(prepared, checkpoint, &mut observer)
    }
}
