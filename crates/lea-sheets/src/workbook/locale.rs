//! What an xlsx file leaves to its reader: the decimal mark, the order of a date, and the language.

use crate::ReadOptions;
use crate::header::used_columns;
use crate::line::excerpt;
use lea_core::{Message, msg};

const ISO_DATE: &str = "yyyy-mm-dd";
const COMMA_LANGUAGES: [&str; 22] = [
    "bg", "ca", "cs", "da", "de", "el", "es", "fi", "fr", "hr", "hu", "it", "nb", "nl", "pl", "pt", "ro", "ru", "sk",
    "sv", "tr", "uk",
];

pub struct ColumnLocales {
    /// For the columns that the task uses.
    columns: Vec<Option<(String, CellLocale)>>,
    of_locale: CellLocale,
}

#[derive(Clone)]
pub struct CellLocale {
    /// The decimal mark, then the one between thousands.
    pub marks: Convention<(char, char)>,
    /// A format code.
    pub short_date: Convention<String>,
    pub is_french: bool,
}

#[derive(Clone)]
pub struct Convention<T> {
    value: T,
    is_taught: bool,
    /// The first text that depended on it.
    first_use: Option<String>,
}

impl<T> Convention<T> {
    fn new(value: T, is_taught: bool) -> Self {
        Self { value, is_taught, first_use: None }
    }

    pub fn value(&self) -> &T {
        &self.value
    }

    pub fn note_use(&mut self, text: &str) {
        self.first_use.get_or_insert_with(|| text.to_owned());
    }

    fn remark(&self, column: &str) -> Option<Message> {
        let (column, text) = (excerpt(column), excerpt(self.first_use.as_ref()?));
        Some(if self.is_taught {
            msg!(
                "In column {column}, values are written like {text}, after the taught value.",
                "Dans la colonne {column}, les valeurs s'écrivent comme {text}, d'après la valeur apprise."
            )
        } else {
            msg!(
                "In column {column}, values are written like {text}, after this computer's regional settings.",
                "Dans la colonne {column}, les valeurs s'écrivent comme {text}, d'après les paramètres régionaux."
            )
        })
    }
}

impl ColumnLocales {
    pub fn new(options: &ReadOptions, names: &[String]) -> Self {
        let of_locale = CellLocale::of_locale(options.locale);
        let cell_locale = |name: &String| of_locale.taught(&(options.example)(name).unwrap_or_default());
        let columns = names.iter().zip(used_columns(names, options));
        Self {
            columns: columns.map(|(name, is_used)| is_used.then(|| (name.clone(), cell_locale(name)))).collect(),
            of_locale,
        }
    }

    pub fn of(&mut self, column: usize) -> &mut CellLocale {
        match self.columns.get_mut(column) {
            Some(Some((_, cell_locale))) => cell_locale,
            _ => &mut self.of_locale,
        }
    }

    pub fn remarks(&self) -> Vec<Message> {
        let columns = self.columns.iter().flatten();
        columns
            .flat_map(|(name, cell_locale)| [cell_locale.marks.remark(name), cell_locale.short_date.remark(name)])
            .flatten()
            .collect()
    }
}

impl CellLocale {
    fn of_locale(locale: &str) -> Self {
        let locale = locale.split(['.', '@']).next().unwrap_or_default().to_lowercase();
        let (language, region) = locale.split_once(['_', '-']).unwrap_or((&locale, ""));
        let marks = match (language, region) {
            ("de" | "it", "ch") => ('.', '\''),
            ("es", "mx" | "us") => ('.', ','),
            ("ca" | "da" | "de" | "el" | "es" | "hr" | "it" | "nl" | "ro" | "tr", _) | ("pt", "br") => (',', '.'),
            _ if COMMA_LANGUAGES.contains(&language) => (',', ' '),
            _ => ('.', ','),
        };
        let short_date = match (language, region) {
            ("en", "" | "us" | "ph") => "m/d/yyyy",
            (_, "ca" | "za") => ISO_DATE,
            (_, "ch") | ("cs" | "de" | "fi" | "nb" | "pl" | "ro" | "ru" | "sk" | "tr" | "uk", _) => "dd.mm.yyyy",
            ("nl", "" | "nl") | ("da", _) => "dd-mm-yyyy",
            ("ca" | "el" | "en" | "es" | "fr" | "it" | "nl" | "pt", _) => "dd/mm/yyyy",
            // No application mistakes its day for its month.
            _ => ISO_DATE,
        };
        Self {
            marks: Convention::new(marks, false),
            short_date: Convention::new(short_date.into(), false),
            is_french: language == "fr",
        }
    }

    fn taught(&self, example: &str) -> Self {
        let mut cell_locale = self.clone();
        match taught_date(example, &self.short_date.value) {
            Some(date) => cell_locale.short_date = date,
            None => cell_locale.marks = taught_marks(example, self.marks.value).unwrap_or(cell_locale.marks),
        }
        cell_locale
    }

    pub fn boolean(&self, is_true: bool) -> &'static str {
        match (self.is_french, is_true) {
            (true, true) => "VRAI",
            (true, false) => "FAUX",
            (false, true) => "TRUE",
            (false, false) => "FALSE",
        }
    }
}

/// `12,50` and `1,234.5` settle the decimal mark. `1,234` and `12` do not.
fn taught_marks(example: &str, of_locale: (char, char)) -> Option<Convention<(char, char)>> {
    let number = example.trim_matches(|letter: char| !letter.is_ascii_digit());
    let (whole, decimals) = number.rsplit_once(['.', ','])?;
    let decimal = number[whole.len()..].chars().next()?;
    let thousands = whole.chars().find(|letter| !letter.is_ascii_digit());
    let may_be_thousands = decimals.len() == 3 && thousands.is_none() && whole.len() <= 3 && whole != "0";
    if may_be_thousands || !decimals.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let thousands = match thousands {
        Some(mark @ ('.' | ',' | '\'')) if mark != decimal => mark,
        Some(space) if space.is_whitespace() => ' ',
        Some(_) => return None,
        None if decimal == of_locale.0 => of_locale.1,
        None if decimal == ',' => ' ',
        None => ',',
    };
    Some(Convention::new((decimal, thousands), true))
}

/// `25/12/2026` settles everything. `01/02/2026` settles all but the order, which is then the locale's.
fn taught_date(example: &str, of_locale: &str) -> Option<Convention<String>> {
    let date = example.split_whitespace().next()?;
    let separator = date.chars().find(|letter| matches!(letter, '/' | '-' | '.'))?;
    let [first, second, third] = date.split(separator).collect::<Vec<_>>()[..] else { return None };
    let (left, middle, _) = (first.parse::<u16>().ok()?, second.parse::<u16>().ok()?, third.parse::<u16>().ok()?);
    if first.len() == 4 {
        return (middle <= 12).then(|| Convention::new(format!("yyyy\\{separator}mm\\{separator}dd"), true));
    }
    if !matches!(third.len(), 2 | 4) || left.max(middle) > 31 || left.min(middle) > 12 {
        return None;
    }
    let is_settled = left > 12 || middle > 12;
    if !is_settled && of_locale == ISO_DATE {
        return None;
    }
    let is_day_first = if is_settled { left > 12 } else { of_locale.starts_with('d') };
    let (day, month) = if first.len() == 1 || second.len() == 1 { ("d", "m") } else { ("dd", "mm") };
    let (one, two) = if is_day_first { (day, month) } else { (month, day) };
    Some(Convention::new(format!("{one}\\{separator}{two}\\{separator}{}", "y".repeat(third.len())), is_settled))
}
