//! Choosing the sheet to read.

use super::Workbook;
use super::locale::ColumnLocales;
use crate::header::Candidate;
use crate::line::excerpt;
use crate::{ReadOptions, error};
use lea_core::text::same_name;
use lea_core::{Advice, Code, Error, Message, Remedy, Result, msg};
use std::cmp::Reverse;

struct Sheet {
    name: String,
    is_hidden: bool,
    /// None if the sheet is empty.
    candidate: Option<Candidate>,
}

impl Sheet {
    /// How many of the task's columns it names, and whether it has rows under them.
    fn fit(&self) -> (usize, bool) {
        self.candidate.as_ref().map_or((0, false), |candidate| (candidate.known, candidate.has_rows))
    }
}

/// The sheet's position, its header, and a remark on the sheets left out.
pub(super) fn choose(workbook: &mut dyn Workbook, options: &ReadOptions) -> Result<(usize, Candidate, Option<Advice>)> {
    let mut sheets = Vec::new();
    workbook.preview(&mut ColumnLocales::new(options, &[]), &mut |name, is_hidden, preview| {
        sheets.push(Sheet { name, is_hidden, candidate: preview.candidate(options) });
    })?;
    let index = match options.sheet {
        Some(name) => named(&sheets, name)?,
        None => best_fit(&sheets)?,
    };
    let chosen = sheets.remove(index);
    sheets.retain(|sheet| sheet.candidate.is_some());
    let remark = (options.sheet.is_none() && !sheets.is_empty()).then(|| {
        let (name, others) = (excerpt(&chosen.name), listed(sheets.iter()));
        msg!("The sheet {name} is read, and not {others}.", "La feuille {name} est lue, et non {others}.")
            .and(Remedy::ChooseOtherSheet)
    });
    Ok((index, chosen.candidate.ok_or_else(error::empty)?, remark))
}

fn named(sheets: &[Sheet], name: &str) -> Result<usize> {
    let exact = sheets.iter().position(|sheet| sheet.name == name);
    let mut alike = (0..sheets.len()).filter(|index| same_name(&sheets[*index].name, name));
    exact.or_else(|| alike.next().filter(|_| alike.next().is_none())).ok_or_else(|| {
        let (name, all) = (excerpt(name), listed(sheets.iter()));
        Error::bad_input(
            Code::NoSuchSheet,
            msg!("there is no sheet named {name}.", "aucune feuille ne s'appelle {name}."),
            msg!("Choose among {all}.", "Choisissez parmi {all}."),
        )
    })
}

fn best_fit(sheets: &[Sheet]) -> Result<usize> {
    let filled = sheets.iter().enumerate().filter(|(_, sheet)| sheet.candidate.is_some());
    let visible = filled.clone().filter(|(_, sheet)| !sheet.is_hidden);
    let Some((index, best)) = visible.clone().min_by_key(|(_, sheet)| Reverse(sheet.fit())) else {
        return Err(if filled.count() == 0 { error::empty() } else { only_hidden(sheets) });
    };
    // A sheet with most of the columns may be the right one, with a misspelt name.
    let is_rival = |sheet: &&Sheet| matches!(sheet.fit(), (known, true) if known * 2 > best.fit().0);
    let rivals: Vec<&Sheet> = visible.map(|(_, sheet)| sheet).filter(is_rival).collect();
    if rivals.len() > 1 {
        let rivals = listed(rivals.into_iter());
        return Err(Error::bad_input(
            Code::SeveralSheets,
            msg!("several sheets fit the task: {rivals}.", "plusieurs feuilles conviennent à la tâche : {rivals}."),
            Remedy::ChooseSheet,
        ));
    }
    Ok(index)
}

fn only_hidden(sheets: &[Sheet]) -> Error {
    let hidden = listed(sheets.iter().filter(|sheet| sheet.candidate.is_some()));
    let cause =
        msg!("only hidden sheets hold data: {hidden}.", "seules des feuilles masquées ont des données : {hidden}.");
    Error::bad_input(Code::NoRows, cause, Remedy::ChooseSheet)
}

fn listed<'a>(mut sheets: impl Iterator<Item = &'a Sheet>) -> Message {
    let mut names: Vec<Message> = sheets.by_ref().take(12).map(|sheet| excerpt(&sheet.name)).collect();
    names.extend(sheets.next().map(|_| Message::untranslated("…")));
    Message::join(&names, ", ")
}
