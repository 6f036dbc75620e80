//! One run of a task, and all that is checked before the desktop is touched.

mod observer;
pub(crate) mod omitted;
mod outcome;
pub(crate) mod secrets;
mod session;
mod trial;
mod verify;

pub use lea_engine::{RunMode, Trial};
pub(crate) use observer::{ObserverOptions, RunObserver};
pub use outcome::RunOutcome;
pub(crate) use outcome::explained;
pub(crate) use session::{RunSession, RunnableTask};
pub use trial::{outline_picture, trial_in_words};

use crate::{App, Event, Values, check_not_stopped};
use lea_core::audit::Entry;
use lea_core::text::one_line;
use lea_core::{Code, Error, Parameter, Remedy, Result, Task, msg};
use lea_engine::{Binding, PreparedTask};
use lea_store::Vault;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(Clone, Default)]
pub struct RunOptions {
    pub task: String,
    pub values: Values,
    /// Titles or numbers, in the place of the task's own windows.
    pub windows: Vec<String>,
    /// In the place of the task's own `verify` command.
    pub verify: Option<String>,
    /// Where to write what Léa saw, if she stops.
    pub picture_file: Option<PathBuf>,
    /// A loop on a list's rows forgets what an unfinished run did.
    pub again: bool,
    /// While it is set, a run waits between two steps, and a batch between two rows.
    pub on_hold: Arc<AtomicBool>,
    /// Set when the person, asked for help, wants to repair the task instead. The run then stops where it is.
    pub wants_repair: Arc<AtomicBool>,
    /// How much of the task a single run does.
    pub mode: RunMode,
}

pub struct DryRun {
    pub task: Task,
    /// Without secrets.
    pub values: Values,
    /// Why the run itself would ask, or refuse.
    pub question: Option<Error>,
}

/// After an `Err`, nothing was sent. A later stop is in the outcome.
pub fn run(app: App, options: &RunOptions) -> Result<RunOutcome> {
    let _span = tracing::info_span!("run", task = options.task).entered();
    let mut prepared = load_to_act(app, options)?;
    prepared.check()?;
    omitted::ask_or_refuse(app, &options.values, &mut prepared)?;
    app.show(Event::RunStarted { task: &prepared.task.name, values: &prepared.shown() });
    RunSession::open(app, options, app.frontend.attendance(), prepared, |session, task| {
        let mut observer = session.observer();
        let opening = match options.mode {
            RunMode::Whole => msg!("A run began.", "Une exécution a commencé."),
            RunMode::Trial => return trial::play(app, session, &task.prepared),
            RunMode::Resume(_) => msg!("A run went on after a repair.", "Une exécution a repris après une réparation."),
        };
        let mut outcome = session.play(&task.prepared, &opening, &mut observer)?;
        session.verify(task, &mut outcome, &[]);
        outcome.take_evidence(observer);
        outcome.save(app, &mut task.prepared, options.picture_file.as_deref());
        Ok(outcome)
    })
}

/// Checks the values, and sends nothing.
pub fn dry_run(vault: &Vault, options: &RunOptions) -> Result<DryRun> {
    let prepared = load_with_values(vault, options)?;
    prepared.check()?;
    let question = omitted::check(&options.values, &prepared).err();
    Ok(DryRun { values: prepared.shown(), task: prepared.task, question })
}

/// What a run of `task` can be given, each with the task that it belongs to and its default as `value`.
pub fn parameters(vault: &Vault, task: &str) -> Result<Vec<(String, Parameter)>> {
    let prepared = load(vault, task)?;
    let with_default = |(task, parameter): (&Task, &Parameter)| {
        (task.name.clone(), Parameter { value: Binding::default_value(task, parameter), ..parameter.clone() })
    };
    let all = prepared.parameters().into_iter();
    Ok(all.filter(|(_, parameter)| parameter.is_input()).map(with_default).collect())
}

/// A task with its taught values, what a person allowed it, and the tasks that it runs.
pub(crate) fn load(vault: &Vault, name: &str) -> Result<PreparedTask> {
    let load = |name: &str| {
        let mut prepared = PreparedTask::new(vault.task(name)?.0);
        prepared.approved = vault.approved_steps(&prepared.task)?;
        prepared.given_ceilings = vault.given_ceilings(&prepared.task)?;
        if let Some(start) = &prepared.task.start {
            prepared.may_start = vault.accepts(&prepared.task, ("start", start))?;
        }
        Ok(prepared)
    };
    load(name)?.gather(&|caller, name| {
        if vault.accepts(caller, ("run", name))? {
            return load(name);
        }
        let (task, caller, name) = (caller.name.clone(), one_line(&caller.name), one_line(name));
        let cause = msg!(
            "« {caller} » runs the task « {name} », and nobody here has accepted that. Nothing was sent.",
            "« {caller} » lance la tâche « {name} », et personne ici ne l'a accepté. Rien n'a été envoyé."
        );
        Err(Error::stopped(Code::NeedsApproval, cause, Remedy::ApproveCommands { task }))
    })
}

pub(crate) fn load_with_values(vault: &Vault, options: &RunOptions) -> Result<PreparedTask> {
    let mut prepared = load(vault, &options.task)?;
    prepared.give(&options.values).map(|()| prepared)
}

/// The stop key holds for two minutes, whatever else is wrong with a request.
pub(crate) fn load_to_act(app: App, options: &RunOptions) -> Result<PreparedTask> {
    let mut prepared = load(app.vault, &options.task)?;
    check_not_stopped(app.vault.home()).inspect_err(|error| log_refusal(app, &prepared, error))?;
    prepared.give(&options.values).map(|()| prepared)
}

/// The one that was given, or else the task's own if a person has accepted it.
pub(crate) fn verify_command(app: App, options: &RunOptions, task: &Task) -> Result<Option<String>> {
    let (None, Some(own)) = (&options.verify, &task.verify) else { return Ok(options.verify.clone()) };
    let is_accepted = app.vault.accepts(task, ("verify", own))?;
    if !is_accepted {
        let warning = msg!(
            "nothing is verified: the task's verify command is off.",
            "rien n'est vérifié : la commande de vérification de la tâche est désactivée."
        );
        app.warn(warning.and(Remedy::ApproveCommands { task: task.name.clone() }));
    }
    Ok(is_accepted.then(|| own.clone()))
}

fn log_refusal(app: App, prepared: &PreparedTask, error: &Error) {
    tracing::info!(code = %error.code, "refused");
    app.log_or_warn(&Entry::refusal(error).about(&prepared.task.name));
}
