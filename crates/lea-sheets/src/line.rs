//! A row as a reader finds it, before the header gives it a meaning.

use lea_core::text::one_line;
use lea_core::{Code, Error, Message, msg};

#[derive(Clone, Default)]
pub struct Line {
    pub number: u64,
    pub cells: Vec<String>,
    /// By column. They matter only in the columns that the task uses.
    pub cell_errors: Vec<(usize, CellError)>,
    pub is_hidden: bool,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.cell_errors.is_empty() && !self.cells.iter().any(|cell| is_filled(cell))
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| trimmed(cell)).filter(|cell| !cell.is_empty())
    }
}

/// Without the spaces, and the invisible marks that pasting or joining files leaves around a text.
pub fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|letter: char| {
        letter.is_whitespace() || matches!(letter, '\0' | '\u{feff}' | '\u{200b}' | '\u{1a}')
    })
}

pub fn is_filled(cell: &str) -> bool {
    !trimmed(cell).is_empty()
}

/// Why a cell has no text that is safe to type.
#[derive(Clone)]
pub enum CellError {
    BrokenCharacter,
    ErrorValue,
    NoValue,
    /// Such as a negative date, or a format that is not understood.
    NoDisplay,
    LostDigits,
    Merged,
}

impl CellError {
    pub fn to_error(&self, line: u64, column: usize, cell: &str) -> Error {
        let (place, cell) = (place(line, column), excerpt(cell));
        match self {
            Self::BrokenCharacter => Error::bad_input(
                Code::BadEncoding,
                msg!("{place} holds a damaged character: {cell}.", "{place} contient un caractère abîmé : {cell}."),
                msg!(
                    "Type it again, and save the whole file as xlsx or CSV UTF-8.",
                    "Saisissez-le à nouveau, et enregistrez tout le fichier en xlsx ou en CSV UTF-8."
                ),
            ),
            Self::ErrorValue => Error::bad_input(
                Code::ErrorCell,
                msg!("{place} holds the error {cell}.", "{place} contient l'erreur {cell}."),
                msg!("Correct its formula, or type its value.", "Corrigez sa formule, ou saisissez sa valeur."),
            ),
            Self::NoValue => Error::bad_input(
                Code::UncalculatedCell,
                msg!("{place} was saved without its result.", "{place} a été enregistrée sans son résultat."),
                msg!(
                    "Open the file in a spreadsheet, recalculate it and save it.",
                    "Ouvrez le fichier dans un tableur, recalculez-le et enregistrez-le."
                ),
            ),
            Self::NoDisplay => Error::bad_input(
                Code::BadCellFormat,
                msg!(
                    "{place} holds {cell}, which cannot be shown in its format.",
                    "{place} contient {cell}, qui ne peut pas s'afficher dans son format."
                ),
                msg!(
                    "Correct the value, or choose a simpler format.",
                    "Corrigez la valeur, ou choisissez un format plus simple."
                ),
            ),
            Self::LostDigits => Error::bad_input(
                Code::LostDigits,
                msg!(
                    "{place} holds {cell}, of which the spreadsheet kept only 15 digits.",
                    "{place} contient {cell}, dont le tableur n'a gardé que 15 chiffres."
                ),
                msg!(
                    "Give that column the Text format, and enter its values again.",
                    "Donnez à cette colonne le format Texte, et saisissez à nouveau ses valeurs."
                ),
            ),
            Self::Merged => Error::bad_input(
                Code::MergedCell,
                msg!("{place} is merged with another cell.", "{place} est fusionnée avec une autre cellule."),
                msg!("Unmerge them, and give each its value.", "Annulez la fusion, et donnez à chacune sa valeur."),
            ),
        }
    }
}

/// `A` for 0, `Z` for 25, `AA` for 26.
pub fn column_letters(index: usize) -> String {
    let mut letters = if index < 26 { String::new() } else { column_letters(index / 26 - 1) };
    letters.push(char::from(b'A' + (index % 26) as u8));
    letters
}

pub fn place(line: u64, column: usize) -> Message {
    let column = column_letters(column);
    msg!("row {line}, column {column}", "la ligne {line}, colonne {column}")
}

/// The start of a text from the file, in quotes and safe to print.
pub fn excerpt(text: &str) -> Message {
    let end = text.char_indices().nth(60).map_or(text.len(), |(index, _)| index);
    let (start, more) = (one_line(&text[..end]), if end < text.len() { "…" } else { "" });
    msg!("\"{start}{more}\"", "« {start}{more} »")
}
