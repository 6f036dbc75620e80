//! A loop on the rows of a list. A row is known by one of its cells, never by its place, so the list may change
//! between two turns. The loop ends when a pass from the first page to the last finds nothing to do.

use super::commands::timeout;
use super::flow::Turn;
use super::interpreter::Interpreter;
use crate::driver::table::{List, Pager, Sought, Turned};
use crate::driver::{Driver, StepError, StepResult, error};
use lea_core::text::{match_key, one_line, similarity};
use lea_core::{Code, RowLoop, RowProgress, Step, msg};
use lea_vision::{CellText, Miss};
use std::collections::HashSet;
use std::ops::ControlFlow;

const MOST_TURNS: usize = 5000;

pub(super) struct Worklist {
    /// What its journal is filed under.
    key: String,
    progress: RowProgress,
    /// The match keys of the rows that need no turn.
    passed: HashSet<String>,
    current: Option<String>,
    turns: usize,
    /// A row that an earlier run was cut off in.
    doubtful: Option<String>,
    pager: Pager,
}

/// The cell that names it, and each (parameter, cell).
type DueRow = (String, Vec<(String, CellText)>);

/// What makes a row due, and where its cells are.
struct Filter<'f> {
    key: usize,
    only: Vec<(usize, &'f str)>,
    passed: &'f HashSet<String>,
}

impl Worklist {
    /// Ends the turn that is under way, and gives the steps the cells of the next row that is due.
    pub fn next_turn(interpreter: &mut Interpreter, index: usize, rows: &RowLoop) -> StepResult<Turn> {
        let (steps, values, reporter) =
            (&interpreter.commands.task.steps, interpreter.commands.values, interpreter.reporter);
        let mut own =
            interpreter.flow.worklist.take().map_or_else(|| Self::begin(interpreter, index, rows, None), Ok)?;
        // A turn that sent nothing which saves is done again after a stop.
        if let Some(row) = own.current.take().filter(|_| reporter.stake_row(None).is_none()) {
            own.progress.done.push(row);
            reporter.observer().save_row_progress(&own.key, &own.progress)?;
        }
        rows.cells.keys().for_each(|name| values.forget_read(name));
        let body = &steps[index..steps.block_end(index).unwrap_or(index)];
        let calls = body.iter().any(|step| step.action.called_task().is_some());
        let saves = calls || body.iter().any(|step| step.commits);
        let Some((key, cells)) = own.find_due(&mut interpreter.driver, &steps[index], rows, saves)? else {
            return own.end(interpreter);
        };
        own.turns += 1;
        if own.turns > MOST_TURNS {
            return Err(error::refuse(
                Code::LoopTooLong,
                msg!(
                    "The list still has rows to do after {MOST_TURNS}.",
                    "La liste a encore des lignes à faire après {MOST_TURNS}."
                ),
                msg!(
                    "See whether it ever ends, and run the task again to go on.",
                    "Voyez si elle a une fin, et relancez la tâche pour continuer."
                ),
            ));
        }
        // A step that needs a doubtful cell stops for want of it.
        for (name, cell) in cells.iter().filter(|(_, cell)| cell.doubt.is_none()) {
            values.give_read(name, &cell.text);
        }
        let at_stake = RowProgress { uncertain: Some(key.clone()), ..own.progress.clone() };
        if calls {
            reporter.observer().save_row_progress(&own.key, &at_stake)?;
        } else {
            reporter.stake_row(Some((own.key.clone(), at_stake)));
        }
        let (shown, number) = (one_line(&key), own.turns);
        own.passed.insert(match_key(&key));
        own.current = Some(key);
        interpreter.flow.worklist = Some(own);
        Ok(Turn::Next(msg!("Row {number}: « {shown} »", "Ligne {number} : « {shown} »")))
    }

    /// In the turn of `row`, which an earlier run stopped in.
    pub fn resumed(interpreter: &Interpreter, index: usize, rows: &RowLoop, row: &str) -> StepResult<Self> {
        let mut own = Self::begin(interpreter, index, rows, Some(row))?;
        own.passed.insert(match_key(row));
        let at_stake = RowProgress { uncertain: Some(row.to_owned()), ..own.progress.clone() };
        interpreter.reporter.observer().save_row_progress(&own.key, &at_stake)?;
        Ok(Self { current: Some(row.to_owned()), turns: 1, ..own })
    }

    /// The key of its journal, and the row whose turn it is.
    pub fn current(&self) -> Option<(String, String)> {
        self.current.clone().map(|row| (self.key.clone(), row))
    }

    fn begin(interpreter: &Interpreter, index: usize, rows: &RowLoop, resumed: Option<&str>) -> StepResult<Self> {
        let (commands, reporter) = (&interpreter.commands, interpreter.reporter);
        // A parameter that a repair adds must not make it another loop.
        let mut inputs = commands.values.inputs();
        inputs.retain(|(name, value)| commands.task.parameter(name).and_then(|own| own.value.as_ref()) != Some(value));
        let key = format!(
            "{}\n{:?}\n{:?}\n{:?}",
            commands.task.name,
            commands.task.steps[index].id,
            inputs,
            commands.values.line()
        );
        let mut progress = reporter.observer().row_progress(&key)?;
        let (count, doubtful) = (progress.done.len(), progress.uncertain.take().filter(|row| Some(&**row) != resumed));
        if count > 0 {
            reporter.observer().remark(&msg!(
                "Rows that an unfinished run has done, and that are left alone: {count}.",
                "Lignes déjà faites par une exécution inachevée, et laissées de côté : {count}."
            ));
        }
        if let Some(row) = doubtful.as_deref() {
            reporter.observer().remark(&uncertain(row).error.cause);
        }
        progress.done.extend(doubtful.clone());
        let passed = progress.done.iter().map(|row| match_key(row)).collect();
        let pager =
            rows.next.as_deref().map_or_else(|| Pager::found(commands.captions()), |label| Pager::named(label, false));
        Ok(Self { key, progress, passed, current: None, turns: 0, doubtful, pager })
    }

    /// The journal outlasts a stop for a doubtful row, since the same command is likely to be run once more.
    fn end(self, interpreter: &Interpreter) -> StepResult<Turn> {
        let kept = if self.doubtful.is_some() { self.progress } else { RowProgress::default() };
        interpreter.reporter.observer().save_row_progress(&self.key, &kept)?;
        let count = self.turns;
        let over = Turn::Over(msg!("Rows done: {count}", "Lignes faites : {count}"));
        self.doubtful.map_or(Ok(over), |row| Err(uncertain(&row)))
    }

    /// `saves` when a turn saves its own work.
    fn find_due(
        &mut self,
        driver: &mut Driver,
        step: &Step,
        rows: &RowLoop,
        saves: bool,
    ) -> StepResult<Option<DueRow>> {
        let title = step.target.as_ref().map(|column| column.label.clone()).unwrap_or_default();
        let sought = Sought { place: step.place.clone(), title: Some(title.clone()), timeout: timeout(step) };
        let mut list = match List::open(driver, &sought) {
            Err(error) if error.code() == Code::NoTable && self.has_emptied(driver, step, &title) => return Ok(None),
            list => list?,
        };
        let (mut is_from_first, mut is_glance) = (false, true);
        loop {
            let titles = list.titles();
            let column = |header: &str| titles.iter().position(|own| match_key(own) == match_key(header));
            let only =
                rows.only.iter().map(|(header, value)| column(header).map(|at| (at, value.as_str())).ok_or(header));
            let filter = column(&title)
                .ok_or(&title)
                .and_then(|key| Ok(Filter { key, only: only.collect::<Result<_, _>>()?, passed: &self.passed }));
            let (mut due, mut seen) = (Ok(None), HashSet::new());
            let mut visit = |filter: &Filter, cells: &[CellText]| {
                due = filter
                    .is_due(cells, &mut seen)
                    .map(|is_due| is_due.then(|| (cells[filter.key].text.clone(), cells.to_vec())));
                if matches!(due, Ok(None)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let _ = match &filter {
                Ok(filter) if is_glance && rows.cells.values().all(|own| column(own).is_some()) => {
                    list.glance(driver, &mut |_, cells| visit(filter, cells))?
                }
                _ if is_glance => ControlFlow::Continue(()),
                Ok(filter) => list.scan(
                    driver,
                    !self.pager.is_known() && !self.pager.has_next(driver, &list),
                    &mut |_, cells| visit(filter, cells),
                )?,
                Err(header) => return Err(no_column(header)),
            };
            if let Some((key, cells)) = due? {
                let cell = |(name, header): (&String, &String)| Some((name.clone(), cells[column(header)?].clone()));
                return Ok(Some((key, rows.cells.iter().filter_map(cell).collect())));
            } else if std::mem::take(&mut is_glance) {
                list.rewind(driver)?;
            } else if !saves {
                return if self.pager.has_next(driver, &list) { Err(unsaved_pages()) } else { Ok(None) };
            } else {
                let has_gone_back =
                    !std::mem::replace(&mut is_from_first, true) && self.pager.first(driver, &mut list)?;
                if !has_gone_back && matches!(self.pager.next(driver, &mut list)?, Turned::No) {
                    return Ok(None);
                }
            }
        }
    }

    /// A list with no rows is no table. It may keep its header, or show only that it is empty.
    fn has_emptied(&self, driver: &Driver, step: &Step, title: &str) -> bool {
        driver
            .snapshot()
            .at(&step.place)
            .into_iter()
            .any(|capture| crate::perception::pages::is_empty_list(&driver.view(capture), title))
    }
}

impl Filter<'_> {
    /// `seen` has the rows of this page that come before it.
    fn is_due(&self, cells: &[CellText], seen: &mut HashSet<String>) -> StepResult<bool> {
        let (key, name) = (&cells[self.key], error::row_in_words(&cells[self.key].text));
        let may_hold = |(column, value): &(usize, &str)| match &cells[*column] {
            CellText { text, doubt: None } => match_key(text) == match_key(value),
            CellText { text, .. } => similarity(text, value) >= 0.5 || match_key(value).starts_with(&match_key(text)),
        };
        if !self.only.iter().all(may_hold) {
            return Ok(false);
        } else if !seen.insert(match_key(&key.text)) {
            return Err(error::missed(&name, Miss::Ambiguous(2)));
        } else if self.passed.contains(&match_key(&key.text)) {
            return Ok(false);
        }
        let is_sure = key.doubt.is_none()
            && !key.text.is_empty()
            && self.only.iter().all(|(column, _)| cells[*column].doubt.is_none());
        if is_sure { Ok(true) } else { Err(error::missed(&name, Miss::Unreadable)) }
    }
}

fn uncertain(row: &str) -> StepError {
    let row = one_line(row);
    error::refuse(
        Code::Unconfirmed,
        msg!(
            "An earlier run stopped while saving the row « {row} », which is not done again.",
            "Une exécution précédente s'est arrêtée en enregistrant la ligne « {row} », qui n'est pas refaite."
        ),
        msg!(
            "The other rows are done. Check that one in the application.",
            "Les autres lignes sont faites. Vérifiez celle-ci dans l'application."
        ),
    )
}

fn no_column(header: &str) -> StepError {
    let header = one_line(header);
    let cause = msg!("The table has no column « {header} ».", "Le tableau n'a pas de colonne « {header} ».");
    error::refuse(
        Code::NoTable,
        cause,
        msg!("Show that column, and run again.", "Affichez cette colonne, et relancez."),
    )
}

fn unsaved_pages() -> StepError {
    error::refuse(
        Code::PageNotTurned,
        msg!(
            "The list has more pages, and turning one would lose what is not saved on this one.",
            "La liste a d'autres pages, et en tourner une perdrait ce qui n'est pas enregistré sur celle-ci."
        ),
        msg!("Show all its rows on one page, and run again.", "Affichez toutes ses lignes sur une page, et relancez."),
    )
}
