//! Goes through all the rows of a table, by scrolling it both ways and turning its pages.

mod join;
mod list;
mod pager;
mod sideways;
mod wheel;

pub(crate) use list::{List, Sought};
pub(crate) use pager::{Pager, Turned};

use super::{Driver, StepError, StepResult, error};
use lea_core::text::same_name;
use lea_core::{Code, Message, Result, msg};
use lea_vision::Doubt;
use std::ops::ControlFlow;

const MOST_ROWS: u64 = 1_000_000;
/// Of the flagged cells, so that memory stays flat.
const MOST_LISTED: usize = 1000;
/// It keeps a doubtful number from being summed as if it were sure.
const FLAG: &str = "[?] ";

/// Takes a table's rows as they are read.
pub trait TableWriter {
    fn row(&mut self, cells: Vec<String>) -> Result<()>;
    /// Called once the table is whole, and never otherwise. Gives the name that it was written under.
    fn finish(&mut self, headers: &[String]) -> Result<String>;
}

#[derive(Debug, Default)]
pub struct Copied {
    pub name: String,
    pub headers: Vec<String>,
    pub rows: u64,
    pub pages: usize,
    pub flagged_count: u64,
    /// The first of them: each one's row, from 1, its column, from 0, and why.
    pub flagged: Vec<(u64, usize, Doubt)>,
    /// The table has further pages, which were not asked for.
    pub has_more_pages: bool,
}

impl Copied {
    pub fn in_words(&self) -> Message {
        let Self { name, rows, pages, flagged_count, .. } = self;
        msg!(
            "Rows copied to {name}: {rows}, from {pages} page(s). Cells flagged with [?]: {flagged_count}.",
            "Lignes copiées dans {name} : {rows}, sur {pages} page(s). Cellules signalées par [?] : {flagged_count}."
        )
    }
}

/// Without a `pager`, only the page that shows is copied.
pub(crate) fn copy(
    driver: &mut Driver,
    sought: &Sought,
    mut pager: Option<Pager>,
    writer: &mut dyn TableWriter,
) -> StepResult<Copied> {
    driver.gate.forbid_restart();
    let mut list = List::open(driver, sought)?;
    list.rewind(driver)?;
    let mut copied = Copied { headers: distinct(&list.titles()), pages: 1, ..Copied::default() };
    loop {
        let mut failure = Ok(());
        let may_load_more = !pager.as_ref().is_some_and(Pager::is_known);
        let _ = list.scan(driver, may_load_more, &mut |driver, cells| {
            copied.rows += 1;
            for (column, doubt) in cells.iter().enumerate().filter_map(|(column, cell)| Some((column, cell.doubt?))) {
                copied.flagged_count += 1;
                copied.flagged.extend((copied.flagged.len() < MOST_LISTED).then_some((copied.rows, column, doubt)));
            }
            let text = |cell: &lea_vision::CellText| {
                format!("{}{}", cell.doubt.map_or("", |_| FLAG), driver.redactor.text(&cell.text))
            };
            failure = match copied.rows > MOST_ROWS {
                true => Err(endless()),
                false => writer.row(cells.iter().map(text).collect()).map_err(StepError::from),
            };
            if failure.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        failure?;
        let Some(pager) = &mut pager else {
            copied.has_more_pages = Pager::found(Vec::new()).has_next(driver, &list);
            break;
        };
        match pager.next(driver, &mut list)? {
            Turned::No => break,
            Turned::Yes => copied.pages += 1,
        }
    }
    copied.name = writer.finish(&copied.headers)?;
    Ok(copied)
}

/// A file's columns each need a name of their own.
fn distinct(titles: &[String]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (number, title) in (1..).zip(titles) {
        let name = if title.is_empty() { format!("Column {number}") } else { title.clone() };
        names.push(if names.iter().any(|own| same_name(own, &name)) { format!("{name} ({number})") } else { name });
    }
    names
}

fn endless() -> StepError {
    error::refuse(
        Code::ListTooLong,
        msg!("The table goes on for more than {MOST_ROWS} rows.", "Le tableau compte plus de {MOST_ROWS} lignes."),
        msg!("Narrow it with a filter first.", "Réduisez-le d'abord avec un filtre."),
    )
}

fn unsure_join() -> StepError {
    error::refuse(
        Code::UnsureJoin,
        msg!(
            "Léa cannot tell how one screen of the table follows the last, so rows could be missed or doubled.",
            "Léa ne peut pas dire comment un écran du tableau suit le précédent : des lignes pourraient manquer ou être doublées."
        ),
        msg!(
            "Make the window taller, or show a column that differs from row to row, and keep the list from changing.",
            "Agrandissez la fenêtre, ou affichez une colonne qui change d'une ligne à l'autre, et évitez que la liste bouge."
        ),
    )
}
