//! Mending a task where its last run stopped, by what a person shows or says, and going on with the same record.

mod by_hand;
mod card;
mod change;
mod stopped;

use crate::desks::{self, Purpose};
pub use card::{Offer, offer};
pub(crate) use change::save;
use std::cell::OnceCell;
pub(crate) use stopped::may_mend;
pub use stopped::{Stopped, Way};

use crate::rows::{self, JournalRow};
use crate::run::{self, RunMode, RunOptions, RunOutcome};
use crate::{App, Attendance, CancelToken, Event, Frontend, Values, check_not_stopped};
use lea_core::{Message, Result};
use lea_engine::Resume;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct RepairOptions {
    /// The task, its windows, and those of its secrets that are not stored. Other values are the stopped run's.
    pub run: RunOptions,
    /// The run that the person was shown, which must still be the last.
    pub number: u32,
    pub way: Way,
    /// Ends the steps that are done by hand. The cancel token gives them up.
    pub is_finished: Arc<AtomicBool>,
}

pub struct Repaired {
    /// Empty if the task is as it was.
    pub changes: Vec<Message>,
    /// The version to go back to, should the repair be wrong.
    pub earlier_version: u32,
    /// The batch that the record belongs to, whose other rows still wait.
    pub batch: Option<String>,
    /// Of the rest of the record.
    pub outcome: RunOutcome,
}

/// A repair is asked for by a person, who is then at the screen even if nobody attended the run.
struct Attended<'a> {
    frontend: &'a dyn Frontend,
    /// One for the whole repair, so that giving up its recording also keeps its run from starting.
    cancel: OnceCell<CancelToken>,
}

/// After an `Err`, Léa has sent nothing, though the task may have changed.
pub fn repair(app: App, options: &RepairOptions) -> Result<Repaired> {
    let _span = tracing::info_span!("repair", task = options.run.task, way = ?options.way).entered();
    let (app, vault) =
        (App { frontend: &Attended { frontend: app.frontend, cancel: OnceCell::new() }, ..app }, app.vault);
    check_not_stopped(vault.home())?;
    let stopped = Stopped::of(vault, &options.run.task)?;
    stopped.check(options.number, options.way)?;
    let mut row = stopped.row.as_ref().map(|(batch, key)| JournalRow::lock(vault, batch.clone(), *key)).transpose()?;

    if matches!(options.way, Way::ShowControl | Way::ByHand) {
        bring_forward(app, &options.run, &stopped)?;
    }
    let (mut resume, mut values) = (stopped.resume(), stopped.values());
    match options.way {
        Way::ShowControl => resume.asks = true,
        Way::ByHand => values.extend(by_hand::learn(app, options, &stopped, row.as_mut(), &mut resume)?),
        Way::ItWorked => save(app, &stopped.task, &change::with_effect_seen(&stopped, &mut resume))?,
        Way::Optional => save(app, &stopped.task, &change::with_optional_step(&stopped))?,
    }
    let outcome = go_on(app, &options.run, (resume, values), row)?;
    let changes = vault.task(&stopped.task.name).map(|(now, _)| now.changes_since(&stopped.task)).unwrap_or_default();
    Ok(Repaired { changes, earlier_version: stopped.version, batch: stopped.row.map(|(batch, _)| batch.name), outcome })
}

/// The person is about to act there, and a click that only raised it could be taken for a step.
fn bring_forward(app: App, options: &RunOptions, stopped: &Stopped) -> Result<()> {
    let desktop = &*desks::open_for_task(app, &stopped.task, Purpose::Teach)?;
    let windows = lea_engine::find_windows_of(desktop, &stopped.task, crate::find_windows(desktop, &options.windows)?)?;
    windows.get(stopped.step().place.window - 1).map_or(Ok(()), |named| desktop.activate(named.window.id))
}

fn go_on(
    app: App,
    options: &RunOptions,
    (resume, mut values): (Resume, Values),
    row: Option<JournalRow>,
) -> Result<RunOutcome> {
    let prepared = run::load(app.vault, &options.task)?;
    let is_secret = |(name, _): &&(String, String)| prepared.is_secret(name);
    values.extend(options.values.iter().filter(is_secret).cloned());
    let options = &RunOptions { values, mode: RunMode::Resume(Box::new(resume)), again: false, ..options.clone() };
    match row {
        Some(row) => rows::enter_one(app, options, row),
        None => run::run(app, options),
    }
}

impl Frontend for Attended<'_> {
    fn show(&self, event: Event) {
        self.frontend.show(event);
    }

    fn cancel_token(&self) -> Result<CancelToken> {
        match self.cancel.get() {
            Some(token) => Ok(token.clone()),
            None => self.frontend.cancel_token().map(|token| self.cancel.get_or_init(|| token).clone()),
        }
    }

    fn attendance(&self) -> Attendance<'_> {
        self.frontend.attendance().terminal().map_or(Attendance::Screen, Attendance::Terminal)
    }
}
