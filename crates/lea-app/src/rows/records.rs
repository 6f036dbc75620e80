//! For a task with lines, the rows of a file that share a key are one record.

use lea_core::text::{one_line, single_spaced};
use lea_core::{Code, Error, Remedy, Result, lines, msg};
use lea_engine::Binding;
use lea_sheets::Header;
use lea_store::{RowSpool, SpooledRow, Vault};

pub(super) struct Records {
    spool: RowSpool,
    key: Option<usize>,
    /// The columns that feed the lines, and those that feed the rest of the record.
    per_line: Vec<usize>,
    shared: Vec<usize>,
    /// The last row's line, and its shared cells.
    above: Option<(u64, Vec<String>)>,
}

impl Records {
    /// `None` if no column feeds a line.
    pub fn begin(vault: &Vault, binding: &Binding, key: Option<usize>) -> Result<Option<Self>> {
        let (per_line, shared) = (binding.columns(true), binding.columns(false));
        (!per_line.is_empty())
            .then(|| Ok(Self { spool: RowSpool::new(vault)?, key, per_line, shared, above: None }))
            .transpose()
    }

    pub fn add(&mut self, binding: &Binding, line: u64, mut cells: Vec<String>) -> Result<()> {
        let has_line = self.per_line.iter().any(|column| !cells[*column].trim().is_empty());
        let is_whole = self.per_line.iter().any(|column| lines::is_packed(&cells[*column]));
        for column in self.per_line.iter().copied() {
            match has_line {
                true => binding
                    .take_cell(column, &mut cells[column])
                    .map_err(|error| super::checked::in_cell(line, column, error))?,
                false => cells[column].clear(),
            }
        }
        // With no key, rows that look like one record are found so as to be refused.
        let identity: Vec<String> = match self.key {
            Some(key) if !is_whole => vec![super::checked::plain(&cells[key])],
            None if !is_whole && !self.shared.is_empty() => {
                self.shared.iter().map(|own| super::checked::plain(&cells[*own])).collect()
            }
            _ => vec![String::new(), line.to_string()],
        };
        // So are those that repeat only a part of the row above, and leave the rest blank.
        if self.key.is_none() && !is_whole && !self.shared.is_empty() {
            let goes_on =
                |above: &[String]| identity.iter().zip(above).all(|(own, above)| own.is_empty() || own == above);
            if let Some((above, _)) = self.above.take().filter(|(_, above)| goes_on(above)) {
                return Err(needs_key(above, line));
            }
            self.above = Some((line, identity.clone()));
        }
        self.spool.add(line, &identity, &cells)
    }

    /// Gives `add` each record, with the line that it begins on.
    pub fn close(mut self, header: &Header, mut add: impl FnMut(u64, Vec<String>) -> Result<()>) -> Result<()> {
        if let Some([first, second]) = self.spool.close()?.filter(|_| self.key.is_none()) {
            return Err(needs_key(first, second));
        }
        for first in self.spool.rows().filter(|row| row.as_ref().map_or(true, SpooledRow::is_first)) {
            let mut rows = vec![first?];
            // One more than fits is enough to refuse it.
            while let Some(next) = self.spool.next_twin(&rows[rows.len() - 1])?.filter(|_| rows.len() <= lines::MOST) {
                rows.push(next);
            }
            add(
                rows[0].line,
                (0..header.names.len()).map(|column| self.cell(&rows, header, column)).collect::<Result<_>>()?,
            )?;
        }
        Ok(())
    }

    /// A value of the whole record may be written on its first row alone.
    fn cell(&self, rows: &[SpooledRow], header: &Header, column: usize) -> Result<String> {
        let cells = || rows.iter().map(|row| row.cells[column].as_str());
        let (mut filled, line) = (rows.iter().filter(|row| !row.cells[column].trim().is_empty()), rows[0].line);
        if self.per_line.contains(&column) {
            let cause =
                msg!("The record on line {line} has no lines.", "La fiche de la ligne {line} n'a aucune ligne.");
            let none = || {
                Error::bad_input(
                    Code::BadLines,
                    cause,
                    msg!("Give it one, or remove it.", "Donnez-lui-en une, ou retirez-la."),
                )
            };
            return Some(cells().collect::<String>()).filter(|all| !all.is_empty()).ok_or_else(none);
        }
        let Some(first) = filled.next() else { return Ok(rows[0].cells[column].clone()) };
        match filled.find(|other| single_spaced(&other.cells[column]) != single_spaced(&first.cells[column])) {
            None => Ok(first.cells[column].clone()),
            Some(other) if self.shared.contains(&column) => {
                Err(disagree(&header.names[column], first.line, other.line))
            }
            Some(_) => Ok(if Some(column) == self.key { first.cells[column].clone() } else { lines::pack(cells()) }),
        }
    }
}

fn needs_key(first: u64, second: u64) -> Error {
    let cause = msg!(
        "Lines {first} and {second} could be one record with several lines, or two records. A key column must say which.",
        "Les lignes {first} et {second} peuvent être une fiche à plusieurs lignes, ou deux fiches. Une colonne clé doit le dire."
    );
    Error::bad_input(Code::BadKey, cause, Remedy::ChooseRecordKey)
}

fn disagree(header: &str, first: u64, second: u64) -> Error {
    let header = one_line(header);
    Error::bad_input(
        Code::BadLines,
        msg!(
            "Lines {first} and {second} are one record, and disagree on « {header} ». Nothing was sent.",
            "Les lignes {first} et {second} sont une même fiche, et diffèrent sur « {header} ». Rien n'a été envoyé."
        ),
        msg!(
            "Correct one of them, or give them different keys.",
            "Corrigez l'une des deux, ou donnez-leur des clés différentes."
        ),
    )
}
