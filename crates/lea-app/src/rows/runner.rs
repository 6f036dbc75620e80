//! The one loop that enters rows, whether they come from a file or from a queue. It decides when the form is reset,
//! when a row counts as possibly saved, and whose fault a stop is. A [`RowSource`] only stores, and says when to end.

use crate::run::{RunOutcome, RunSession, RunnableTask};
use crate::{App, Event, Values};
use lea_core::{
    Action, Checkpoint, Code, Error, Hints, Message, Result, Role, Row, RowStatus, Step, StepStatus, Task, msg,
};
use lea_engine::Stop;
use std::cell::{Cell, RefCell};

pub(crate) trait RowSource {
    /// The row that the form was last used for, even by an earlier process. It need be given only once.
    fn last_row(&mut self) -> Result<Option<Row>>;

    /// That row's text is no longer in the form.
    fn form_was_reset(&mut self) -> Result<()>;

    /// `None` ends the loop.
    fn next_row(&mut self) -> Result<Option<NextRow>>;

    /// Gives `task` the values of that row. It may put another version of the task in its place.
    fn load(&mut self, task: &mut RunnableTask, row: &mut Row) -> Result<()>;

    /// Stores how far the row has gone. No input is sent until this succeeds. With `is_first_commit`, the word that
    /// it may be saved must outlast a power cut, and reach every other Léa that could take the row.
    fn checkpoint(&mut self, row: &Row, is_first_commit: bool) -> Result<()>;

    /// Stores how the row ended. An `Err` ends the loop.
    fn finish(&mut self, ended: EndedRow, task: &mut RunnableTask) -> Result<()>;
}

pub(crate) struct NextRow {
    pub row: Row,
    /// Each (header, cell) of its line, secrets aside.
    pub cells: Values,
    /// How the audit log names its run.
    pub opening: Message,
}

pub(crate) struct EndedRow {
    pub row: Row,
    /// An `Err` if the run could not begin, and sent nothing.
    pub outcome: Result<RunOutcome>,
    /// What stopped it, unless that was the row itself. No other row would fare better.
    pub obstacle: Option<Error>,
    /// It may have left something in the form.
    pub needs_reset: bool,
    /// It stopped for want of a control that none of its values names.
    pub lacks_control: bool,
}

pub(crate) struct RowRunner<'r, 'a> {
    pub app: App<'r>,
    pub session: &'r mut RunSession<'a>,
    pub task: &'r mut RunnableTask,
}

impl RowRunner<'_, '_> {
    pub fn run(mut self, source: &mut dyn RowSource) -> Result<()> {
        loop {
            self.reset_form(source)?;
            let Some(next) = source.next_row()? else { return Ok(()) };
            let line = next.row.line.unwrap_or_default();
            let _span = tracing::info_span!("row", line).entered();
            self.app.show(Event::RowStarted { line });
            let ended = self.enter(source, next);
            tracing::info!(status = ?ended.row.status, code = ended.row.code, "row ended");
            source.finish(ended, self.task)?;
        }
    }

    fn reset_form(&mut self, source: &mut dyn RowSource) -> Result<()> {
        let Some(row) = source.last_row()? else { return Ok(()) };
        self.session.follow(&row.checkpoint);
        if !is_unfinished(&row) {
            return Ok(());
        }
        let _span = tracing::info_span!("reset_form", after_line = row.line).entered();
        self.app.show(Event::ResettingForm);
        // The task may have been edited since, and the values serve only to find that row's fields.
        let mut prepared = self.task.prepared.clone();
        row.values.chunks(1).for_each(|value| drop(prepared.give(value)));
        // A row that the application has answered has no save under way.
        let awaits_save = row.error_code().is_none_or(|code| code == Code::EffectNotSeen || !Stop::blames_row(code));
        self.session.reset_form(&prepared, &row.checkpoint, awaits_save)?;
        source.form_was_reset()
    }

    fn enter(&mut self, source: &mut dyn RowSource, NextRow { mut row, cells, opening }: NextRow) -> EndedRow {
        if let Err(error) = source.load(self.task, &mut row) {
            return not_begun(row, error);
        }
        row.values = self.task.prepared.shown();
        let (source, started, was_committed) = (RefCell::new(source), row.clone(), Cell::new(false));
        let journal = |checkpoint: &Checkpoint| {
            let is_first_commit = checkpoint.committed && !was_committed.get();
            tracing::debug!(step = checkpoint.step, committed = checkpoint.committed, "checkpoint");
            source
                .borrow_mut()
                .checkpoint(&Row { checkpoint: checkpoint.clone(), ..started.clone() }, is_first_commit)?;
            was_committed.set(checkpoint.committed);
            Ok(())
        };
        let mut observer = self.session.observer().for_row(Some(&journal));
        let mut outcome = match self.session.play(&self.task.prepared, &opening, &mut observer) {
            Ok(outcome) => outcome,
            Err(error) => return not_begun(row, error),
        };
        (row.checkpoint, row.read) = (outcome.run.checkpoint.clone(), outcome.run.read.clone());

        let obstacle = if let Some(stop) = outcome.stop() {
            // A person who was asked for help, and then went on alone, may have saved it.
            row.checkpoint.committed |= observer.was_paused() && stop.was_taken_over();
            let is_at_fault = is_row_at_fault(stop, &outcome, &self.task.prepared.task);
            row.stop(&stop.error, is_at_fault, outcome.run.was_declined());
            (!is_at_fault).then(|| stop.error.clone())
        } else if let Some(reason) = outcome.skipped() {
            row.skip(reason.clone());
            None
        } else {
            // It is in, even if no step was known to save. Should this write fail, `finish` still records as much.
            let _ = journal(&Checkpoint { committed: true, appended: Vec::new(), ..row.checkpoint.clone() });
            self.session.verify(self.task, &mut outcome, &cells);
            let doubt = outcome.stop().map(|stop| &stop.error);
            let unconfirmed = outcome.is_unconfirmed().then(unconfirmed);
            row.finish(doubt.or(unconfirmed.as_ref()));
            row.verified = outcome.verified;
            if row.reason.is_none() && skipped_every_save(&outcome, &self.task.prepared.task) {
                row.reason = Some(msg!(
                    "Its conditions left out every step that saves.",
                    "Ses conditions ont écarté toutes les étapes qui enregistrent."
                ));
            }
            doubt.filter(|error| error.code != Code::NotVerified).cloned()
        };
        let needs_reset = is_unfinished(&row) && (outcome.run.has_sent() || row.checkpoint.committed);
        let lacks_control = outcome.stop().is_some_and(|stop| lacks_control(stop, &outcome, &self.task.prepared.task));
        outcome.take_evidence(observer);
        EndedRow { row, outcome: Ok(outcome), obstacle, needs_reset, lacks_control }
    }
}

fn not_begun(mut row: Row, error: Error) -> EndedRow {
    let is_at_fault = Stop::blames_row(error.code) || error.code == Code::Untypable;
    row.stop(&error, is_at_fault, false);
    EndedRow {
        row,
        obstacle: (!is_at_fault).then(|| error.clone()),
        outcome: Err(error),
        needs_reset: false,
        lacks_control: false,
    }
}

fn unconfirmed() -> Error {
    Error::stopped(
        Code::Unconfirmed,
        msg!(
            "Its save was sent, and this application shows nothing when one works.",
            "Son enregistrement a été envoyé, et cette application ne montre rien quand il réussit."
        ),
        msg!("Check it in the application.", "Vérifiez-la dans l'application."),
    )
}

/// One that was put to the `verify` command, or is only unconfirmed, went through all its steps.
fn is_unfinished(row: &Row) -> bool {
    row.status != RowStatus::Done && row.verified.is_none() && row.error_code() != Some(Code::Unconfirmed)
}

/// A first control that is not there is no row's doing, unless the row names it.
fn is_row_at_fault(stop: &Stop, outcome: &RunOutcome, task: &Task) -> bool {
    let step = task.steps.get(stop.step.wrapping_sub(1));
    stop.is_about_row() && (outcome.run.has_sent() || step.is_some_and(is_aimed_by_a_value))
}

/// A list that opened, and lacks the row's option, is no missing control.
fn lacks_control(stop: &Stop, outcome: &RunOutcome, task: &Task) -> bool {
    let is_unsent = outcome.run.stop_point.as_ref().is_some_and(|point| !point.was_sent);
    let is_fixed = |step: &Step| !is_aimed_by_a_value(step) && !matches!(step.action, Action::Select { .. });
    Stop::is_lost(stop.error.code) && is_unsent && task.steps.get(stop.step.wrapping_sub(1)).is_some_and(is_fixed)
}

fn is_aimed_by_a_value(step: &Step) -> bool {
    let mut hints = step.target.iter().flat_map(|target| target.hints.texts());
    let is_radio = step.target.as_ref().is_some_and(|target| target.role == Role::Radio);
    is_radio || matches!(step.action, Action::ChooseRow { .. }) || hints.any(|text| Hints::parameter_in(text).is_some())
}

fn skipped_every_save(outcome: &RunOutcome, task: &Task) -> bool {
    let mut saving = outcome.own_steps().filter(|report| task.steps[report.number - 1].commits).peekable();
    saving.peek().is_some() && saving.all(|report| report.mark == StepStatus::Skipped)
}
