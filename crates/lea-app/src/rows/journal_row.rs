//! One row of a journal, without its file: correcting its values, and entering it or the rest of it.

use super::runner::{EndedRow, NextRow, RowRunner, RowSource};
use crate::run::{self, RunMode, RunOptions, RunOutcome, RunSession, RunnableTask};
use crate::{App, Ticks, Values};
use lea_core::audit::{Entry, Event};
use lea_core::{Checkpoint, Code, Error, Remedy, Result, Row, RowStatus, msg};
use lea_store::{Batch, BatchLock, RowKey, RunRow, Vault};

/// No other Léa runs its batch meanwhile.
pub(crate) struct JournalRow {
    batch: Batch,
    key: RowKey,
    row: Row,
    _lock: BatchLock,
}

struct OneRow<'a> {
    app: App<'a>,
    own: JournalRow,
    /// Whose text the form may still hold, unless this row goes on from where it stopped.
    last_row: Option<Row>,
    next: Option<NextRow>,
    outcome: Option<RunOutcome>,
}

impl JournalRow {
    pub fn lock(vault: &Vault, batch: Batch, key: RowKey) -> Result<Self> {
        let _lock = vault.lock_batch(&batch.task, &batch.name)?;
        let row = vault.batch_row(&batch, key)?.ok_or_else(|| Error::internal("a row is missing"))?.left_alone();
        Ok(Self { batch, key, row, _lock })
    }

    /// While a person works on its form, it counts as possibly saved.
    pub fn put_in_doubt(&mut self, vault: &Vault, is_in_doubt: bool) -> Result<()> {
        let in_doubt = Row {
            status: RowStatus::Uncertain,
            checkpoint: Checkpoint { committed: true, ..self.row.checkpoint.clone() },
            reason: Some(msg!(
                "A person worked on it by hand, and may have saved it.",
                "Une personne y a travaillé à la main, et l'a peut-être enregistrée."
            )),
            ..self.row.clone()
        };
        vault.save_rows(&mut self.batch, [Ok((self.key, if is_in_doubt { in_doubt } else { self.row.clone() }))])
    }

    /// The row on `line`, if nothing of it is saved.
    fn correctable(vault: &Vault, task: &str, batch: &str, line: u64) -> Result<Self> {
        let refusal = || {
            let cause = msg!(
                "Line {line} is not a refused row, so it cannot be corrected here.",
                "La ligne {line} n'est pas une ligne refusée : elle ne peut pas être corrigée ici."
            );
            Error::bad_input(
                Code::UnknownRow,
                cause,
                Remedy::SettleRows { task: task.to_owned(), batch: batch.to_owned() },
            )
        };
        let batch = vault.batch(task, batch)?.ok_or_else(refusal)?;
        let (key, _) = vault.find_row(&batch, |row| row.line == Some(line))?.ok_or_else(refusal)?;
        Some(Self::lock(vault, batch, key)?).filter(|own| own.row.is_correctable()).ok_or_else(refusal)
    }
}

/// Gives a refused row other values. It stays the same row of the same file, and is due again.
pub fn correct(vault: &Vault, (task, batch, line): (&str, &str, u64), values: &Values) -> Result<()> {
    let JournalRow { mut batch, key, mut row, _lock } = JournalRow::correctable(vault, task, batch, line)?;
    let mut prepared = run::load(vault, task)?;
    prepared.give(&known_values(vault, task, &row)?)?;
    prepared.give(values).and_then(|()| prepared.check())?;
    let (ticks, name) = (Ticks::of(&prepared), batch.name.clone());
    let is_new = |own: &(String, String)| row.values.iter().any(|(name, old)| *name == own.0 && *old != own.1);
    for (parameter, value) in prepared.shown().into_iter().filter(is_new).collect::<Vec<_>>() {
        row.correct(&parameter, &value);
        let value = ticks.in_words(&parameter, &value);
        let text = msg!(
            "A person corrected line {line} of « {name} »: {parameter} = « {value} ».",
            "Une personne a corrigé la ligne {line} de « {name} » : {parameter} = « {value} »."
        );
        vault.log(&Entry::new(Event::Correction, text).about(task), None)?;
    }
    vault.save_rows(&mut batch, [Ok((key, row))])
}

/// Enters a row that is due, with the values that the journal has for it. Those of `options` are only its secrets.
pub fn enter_corrected(app: App, options: &RunOptions, batch: &str, line: u64) -> Result<RunOutcome> {
    let own = JournalRow::correctable(app.vault, &options.task, batch, line)?;
    if !own.row.is_due() {
        let cause = msg!(
            "Line {line} was refused by the application, and has not been corrected.",
            "La ligne {line} a été refusée par l'application, et n'a pas été corrigée."
        );
        return Err(Error::bad_input(
            Code::UnknownRow,
            cause,
            msg!("Change one of its values.", "Modifiez une de ses valeurs."),
        ));
    }
    let values = [known_values(app.vault, &options.task, &own.row)?, options.values.clone()].concat();
    enter_one(app, &RunOptions { values, ..options.clone() }, own)
}

/// After an `Err`, nothing was sent for it.
pub(crate) fn enter_one(app: App, options: &RunOptions, own: JournalRow) -> Result<RunOutcome> {
    let (prepared, line, batch) = (run::load_to_act(app, options)?, own.row.line.unwrap_or_default(), &own.batch.name);
    let first = if let RunMode::Resume(resume) = &options.mode { Some(resume.step) } else { None };
    let is_secret = |(name, _): &(String, String)| prepared.is_secret(name);
    if own.batch.has_secrets && prepared.needs_secret_from(first.unwrap_or(0)) && !options.values.iter().any(is_secret)
    {
        let cause = msg!(
            "Line {line} takes a secret from its file, and Léa keeps no copy of that.",
            "La ligne {line} prend un secret dans son fichier, dont Léa ne garde pas de copie."
        );
        return Err(Error::stopped(Code::MissingSecret, cause, msg!("Enter the file again.", "Relancez le fichier.")));
    }
    prepared.check().and_then(|()| run::omitted::check(&options.values, &prepared))?;

    let opening = match first {
        Some(_) => msg!(
            "A run went on after a repair, for line {line} of « {batch} ».",
            "Une exécution a repris après une réparation, pour la ligne {line} de « {batch} »."
        ),
        None => msg!(
            "A run began, for line {line} of « {batch} ».",
            "Une exécution a commencé, pour la ligne {line} de « {batch} »."
        ),
    };
    let Row { line, values, corrected, .. } = own.row.clone();
    let next = Some(NextRow {
        row: Row { line, values, corrected, status: RowStatus::Running, ..Row::default() },
        cells: Vec::new(),
        opening,
    });
    let latest = app.vault.batches(Some(&options.task))?.into_iter().next().filter(|_| first.is_none());
    let last_row = latest.and_then(|batch| Some(app.vault.batch_row(&batch, batch.latest?))).transpose()?.flatten();
    let mut source = OneRow { app, own, last_row, next, outcome: None };
    let ended = RunSession::open(app, options, app.frontend.attendance(), prepared, |session, task| {
        RowRunner { app, session, task }.run(&mut source)
    });
    match (source.outcome, ended) {
        (Some(outcome), ended) => {
            ended.unwrap_or_else(|error| app.warn(error.cause));
            Ok(outcome)
        }
        (None, ended) => ended.and(Err(Error::internal("the row was not started"))),
    }
}

/// The task may have lost a parameter since.
fn known_values(vault: &Vault, task: &str, row: &Row) -> Result<Values> {
    let parameters = run::parameters(vault, task)?;
    Ok(row.values.iter().filter(|(name, _)| parameters.iter().any(|(_, own)| own.name == *name)).cloned().collect())
}

impl RowSource for OneRow<'_> {
    fn last_row(&mut self) -> Result<Option<Row>> {
        Ok(self.last_row.take())
    }

    /// This row is about to become the latest of all, so no other needs to be told.
    fn form_was_reset(&mut self) -> Result<()> {
        Ok(())
    }

    fn next_row(&mut self) -> Result<Option<NextRow>> {
        Ok(self.next.take())
    }

    fn load(&mut self, _: &mut RunnableTask, _: &mut Row) -> Result<()> {
        Ok(())
    }

    fn checkpoint(&mut self, row: &Row, is_first_commit: bool) -> Result<()> {
        self.app.vault.journal(&mut self.own.batch, self.own.key, row, is_first_commit)
    }

    fn finish(
        &mut self,
        EndedRow { mut row, outcome, lacks_control, .. }: EndedRow,
        task: &mut RunnableTask,
    ) -> Result<()> {
        let outcome = self.outcome.insert(outcome?);
        if lacks_control && row.status == RowStatus::Refused {
            row.status = RowStatus::Pending;
        }
        let (vault, JournalRow { batch, key, .. }) = (self.app.vault, &mut self.own);
        let written = vault.journal(batch, *key, &row, true);
        outcome.row = Some(RunRow { batch: batch.name.clone(), line: row.line.unwrap_or_default() });
        outcome.save(self.app, &mut task.prepared, None);
        row.run = outcome.number;
        written.and_then(|()| vault.journal(batch, *key, &row, true)).and_then(|()| vault.save_batch(batch))
    }
}
