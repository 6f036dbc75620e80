//! A stretch of work on one batch, with the pointer and the keyboard held throughout.

use super::entering::{Entering, WorkerBrake};
use super::worker::Worker;
use crate::brake::Brake;
use crate::commands::run::{check_no_secret_missing, give_known_secrets};
use crate::counsel::Counsel;
use crate::signals::EndRequest;
use crate::warden::{Warden, log_stop_key};
use lea_core::audit::Entry;
use lea_core::text::{fold, one_line};
use lea_core::{Code, Error, Image, LocationCache, Message, Result, Task, msg};
use lea_desktop::{Desktop, Window};
use lea_engine::{NamedWindow, PreparedTask, Runner, Services, Warden as _, find_window, windows_among};
use lea_fleet::{Batch, Bundle};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

pub(super) struct Shift<'b> {
    batch: &'b Batch,
    edition: Edition,
    windows: Vec<NamedWindow>,
}

/// One version of a task, ready to run here.
pub(super) struct Edition {
    pub version: String,
    pub script: PreparedTask,
    pub verify: Option<String>,
}

/// The administrator's policy, narrowed to the worker's own windows.
struct Confined<'a> {
    warden: Warden<'a>,
    desktop: &'a dyn Desktop,
    titles: &'a [String],
    known: RefCell<Vec<NamedWindow>>,
}

impl<'b> Shift<'b> {
    /// Fails unless this desktop could begin a row of `batch` now.
    pub fn prepare(worker: &Worker, batch: &'b Batch) -> Result<Self> {
        let (edition, titles) = (Edition::fetch(worker, &batch.version)?, &worker.duty.windows);
        worker.desktop.check_session()?;
        let (named, missing): (Vec<_>, Vec<_>) =
            titles.iter().map(|title| find_window(worker.desktop, title)).partition(Result::is_ok);
        let (named, script): (Vec<NamedWindow>, _) = (named.into_iter().flatten().collect(), &edition.script);
        let login = script.task.steps.first().and_then(|step| script.named(step.action.called_task()?));
        let may_open = script.may_start || login.is_some_and(|login| windows_among(&login.task, &named).is_some());
        let windows = windows_among(&script.task, &named).or(may_open.then(Vec::new));
        let windows = windows
            .ok_or_else(|| missing.into_iter().find_map(Result::err).unwrap_or_else(|| unsuited(&script.task)))?;
        let warden = Warden::new(worker.vault, false);
        windows.iter().try_for_each(|own| warden.allows(&own.window))?;
        Ok(Self { batch, edition, windows })
    }

    /// Until no row is free. An error is the desktop's, or the server's.
    pub fn work(self, worker: &mut Worker) -> Result<()> {
        let (Self { batch, edition, windows }, (vault, desktop)) = (self, (worker.vault, worker.desktop));
        let (catalogue, stop) = (lea_store::catalogue(&lea_store::home()?)?, Brake::new(EndRequest::default()));
        let (brake, memories) = (
            Arc::new(WorkerBrake::new(stop.clone(), worker.end.clone())),
            RefCell::<HashMap<_, LocationCache>>::default(),
        );
        let warden = &Confined {
            warden: Warden::new(vault, true),
            desktop,
            titles: &worker.duty.windows,
            known: windows.clone().into(),
        };
        let recall = &|task: &str, key: &str| {
            memories.borrow().get(&(task.to_owned(), key.to_owned())).cloned().unwrap_or_default()
        };
        let setup = Services {
            desktop,
            recall,
            catalogue: &catalogue,
            warden,
            models: &Counsel::of(vault),
            brake: brake.clone(),
        };
        let runner = Runner::new(&setup, windows)?;
        let outcome = Entering { batch, edition, runner, setup: &setup, brake, memories: &memories }.go_on(worker);
        log_stop_key(vault, &stop, worker.out);
        outcome
    }
}

impl Edition {
    pub fn fetch(worker: &Worker, version: &str) -> Result<Self> {
        let Bundle { tasks, verify, varying } = worker.queue.bundle(version)?;
        let allows = worker.duty.allows_commands;
        let mut scripts = Vec::new();
        for carried in tasks {
            let mut script = PreparedTask::new(Task::from_toml(&carried.toml)?);
            (script.approved, script.may_start) = (carried.approved, carried.may_start && allows);
            scripts.push(script);
        }
        let load = |name: Option<&str>| {
            let fits = |own: &&PreparedTask| name.is_none_or(|name| fold(name) == fold(&own.task.name));
            scripts.iter().find(fits).cloned().ok_or_else(|| Error::internal("a task did not travel"))
        };
        let mut script = load(None)?.gather(&|_, name| load(Some(name)))?;
        script.varying = varying;
        script.each_mut(&mut |task, values| {
            // This vault need not know the task.
            let owner = worker.vault.task(&task.name).is_ok().then_some(task.name.as_str());
            give_known_secrets(owner, values, worker.vault).and_then(|()| check_no_secret_missing(owner, values))
        })?;
        if verify.is_some() && !allows {
            worker.warn_once(msg!(
                "nothing is verified: the task's `verify` command is off here without --allow-commands.",
                "rien n'est vérifié : la commande `verify` de la tâche est désactivée ici sans --allow-commands."
            ));
        }
        Ok(Self { version: version.to_owned(), script, verify: verify.filter(|_| allows) })
    }
}

impl lea_engine::Warden for Confined<'_> {
    fn allows(&self, window: &Window) -> Result<()> {
        let mut known = self.known.borrow_mut();
        let is_among = |all: &[NamedWindow]| all.iter().any(|own| own.window.id == window.id);
        if !is_among(&known) {
            *known = self.titles.iter().flat_map(|title| find_window(self.desktop, title)).collect();
        }
        if is_among(&known) { self.warden.allows(window) } else { Err(not_given(window)) }
    }

    fn log(&self, entry: &Entry, picture: Option<&Image>, must_sync: bool) -> Result<()> {
        self.warden.log(entry, picture, must_sync)
    }
}

fn unsuited(task: &Task) -> Error {
    let (name, titles) =
        (one_line(&task.name), task.windows.iter().map(|own| format!("{} ({})", own.title, own.program)));
    let titles = one_line(&titles.collect::<Vec<_>>().join(", ").replace("{*}", "…"));
    let cause = msg!(
        "« {name} » works in {titles}, which this worker was not given.",
        "« {name} » travaille dans {titles}, que ce poste n'a pas reçu."
    );
    Error::stopped(Code::NoWindow, cause, name_them())
}

fn not_given(window: &Window) -> Error {
    let title = one_line(&window.title);
    Error::stopped(
        Code::NotAllowed,
        msg!("« {title} » is not one of this worker's windows.", "« {title} » n'est pas une fenêtre de ce poste."),
        name_them(),
    )
}

fn name_them() -> Message {
    msg!("Name each of the task's windows with --window.", "Nommez chaque fenêtre de la tâche avec --window.")
}
