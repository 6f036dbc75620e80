//! A stretch of work on one batch, with the pointer and the keyboard held throughout.

use super::claims::{ClaimSwitch, Memory, QueueRows};
use super::health::Health;
use super::version::fetch_task;
use super::worker::WorkerContext;
use crate::models::ModelProvider;
use crate::policy::VaultPolicy;
use crate::rows::RowRunner;
use crate::run::{ObserverOptions, RunSession, RunnableTask};
use crate::stop_switch::StopSwitch;
use crate::{CancelToken, services};
use lea_core::audit::Entry;
use lea_core::text::one_line;
use lea_core::{Code, Error, Image, Remedy, Result, Task, msg};
use lea_desktop::{Desktop, Window};
use lea_engine::{InputPolicy, NamedWindow, Runner, Services, find_window, windows_among};
use lea_fleet::{Batch, WorkerHandle};
use std::cell::RefCell;
use std::sync::Arc;

pub(super) struct BatchSession<'b> {
    batch: &'b Batch,
    task: RunnableTask,
    windows: Vec<NamedWindow>,
}

/// The administrator's policy, narrowed to the worker's own windows.
struct WorkerPolicy<'a> {
    policy: VaultPolicy<'a>,
    desktop: &'a dyn Desktop,
    titles: &'a [String],
    known: RefCell<Vec<NamedWindow>>,
}

impl<'b> BatchSession<'b> {
    /// Fails unless this desktop could begin a row of `batch` now.
    pub fn prepare(worker: &WorkerContext, batch: &'b Batch) -> Result<Self> {
        let task = fetch_task(worker, &batch.version)?;
        worker.desktop.check_session()?;
        let (named, missing): (Vec<_>, Vec<_>) =
            worker.options.windows.iter().map(|title| find_window(worker.desktop, title)).partition(Result::is_ok);
        let (named, prepared): (Vec<NamedWindow>, _) = (named.into_iter().flatten().collect(), &task.prepared);
        let login = prepared.task.steps.first().and_then(|step| prepared.named(step.action.called_task()?));
        let may_open = prepared.may_start || login.is_some_and(|login| windows_among(&login.task, &named).is_some());
        let windows = windows_among(&prepared.task, &named).or(may_open.then(Vec::new));
        let windows = windows
            .ok_or_else(|| missing.into_iter().find_map(Result::err).unwrap_or_else(|| unsuited(&prepared.task)))?;
        let policy = VaultPolicy::new(worker.app.vault);
        windows.iter().try_for_each(|own| policy.allows(&own.window))?;
        Ok(Self { batch, task, windows })
    }

    /// Until no row is free. An error is the desktop's, or the server's.
    pub fn work<'q>(
        self,
        worker: &WorkerContext<'q>,
        handle: &mut WorkerHandle<'q>,
        health: &mut Health,
    ) -> Result<()> {
        let (Self { batch, mut task, windows }, app, desktop) = (self, worker.app, worker.desktop);
        let (catalogue, memory) = (lea_store::catalogue(app.vault.home())?, &Memory::default());
        let stop_key = StopSwitch::of(app, CancelToken::default());
        let switch = &Arc::new(ClaimSwitch::new(stop_key.clone(), StopSwitch::of(app, worker.cancel.clone())));
        let (titles, known) = (&worker.options.windows, windows.clone().into());
        let policy = &WorkerPolicy { policy: VaultPolicy::new(app.vault), desktop, titles, known };
        let recall = &|task: &str, key: &str| {
            memory.borrow().get(&(task.to_owned(), key.to_owned())).cloned().unwrap_or_default()
        };
        let models = &ModelProvider::of(app.vault);
        let services = Services { recall, models, ..services(desktop, &catalogue, policy, switch.clone()) };
        // A signal does not cut short the `verify` command of a row that is in.
        let observing = ObserverOptions::unattended(app.frontend, desktop, stop_key.clone());
        let session = &mut RunSession::new(app, Runner::new(&services, windows)?, observing);

        let version = batch.version.clone();
        let mut rows = QueueRows { worker, handle, health, batch, policy, switch, memory, version, claim: None };
        let outcome = RowRunner { app, session, task: &mut task }.run(&mut rows);
        stop_key.log_stop_key(app);
        outcome.inspect_err(|error| rows.health.count_error(error))
    }
}

impl InputPolicy for WorkerPolicy<'_> {
    fn allows(&self, window: &Window) -> Result<()> {
        let mut known = self.known.borrow_mut();
        let is_among = |all: &[NamedWindow]| all.iter().any(|own| own.window.id == window.id);
        if !is_among(&known) {
            *known = self.titles.iter().flat_map(|title| find_window(self.desktop, title)).collect();
        }
        if is_among(&known) { self.policy.allows(window) } else { Err(not_given(window)) }
    }

    fn log(&self, entry: &Entry, picture: Option<&Image>, must_sync: bool) -> Result<()> {
        self.policy.log(entry, picture, must_sync)
    }
}

fn unsuited(task: &Task) -> Error {
    let titles = task.windows.iter().map(|own| format!("{} ({})", own.title, own.program));
    let (name, titles) = (one_line(&task.name), one_line(&titles.collect::<Vec<_>>().join(", ").replace("{*}", "…")));
    let cause = msg!(
        "« {name} » works in {titles}, which this worker was not given.",
        "« {name} » travaille dans {titles}, que ce poste n'a pas reçu."
    );
    Error::stopped(Code::NoWindow, cause, Remedy::NameWorkerWindows)
}

fn not_given(window: &Window) -> Error {
    let title = one_line(&window.title);
    let cause =
        msg!("« {title} » is not one of this worker's windows.", "« {title} » n'est pas une fenêtre de ce poste.");
    Error::stopped(Code::NotAllowed, cause, Remedy::NameWorkerWindows)
}
