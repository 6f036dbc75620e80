//! A stored number as its cell's format shows it.

use super::locale::CellLocale;
use crate::line::CellError;
use ssfmt::ast::{DatePart, FormatPart, FractionDenom};
use ssfmt::{DateSystem, FormatOptions, Locale};

/// Stand-ins, which tell the marks that depend on the reader from the dots and commas that a format spells out.
const DECIMAL: char = '\u{1}';
const THOUSANDS: char = '\u{2}';
const GENERAL: &str = "\u{3}";

const MAX_CODE_BYTES: usize = 1024;
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

pub enum NumberFormat {
    General,
    /// The reader's own, followed by this code for the time.
    ShortDate(&'static str),
    LongDate,
    Date {
        format: ssfmt::NumberFormat,
        /// Set if the format names its language.
        is_french: Option<bool>,
    },
    Number(ssfmt::NumberFormat),
    Unknown,
}

impl NumberFormat {
    pub fn built_in(id: u32) -> Self {
        match id {
            14 | 27..=31 | 34..=36 | 50..=58 => Self::ShortDate(""),
            22 => Self::ShortDate(" hh:mm"),
            // Currencies, whose symbol the file does not give.
            5 | 6 | 41 | 42 => Self::of_code("#,##0"),
            7 | 8 | 43 | 44 => Self::of_code("#,##0.00"),
            47 => Self::of_code("mm:ss.0"),
            _ => ssfmt::format_code_from_id(id).map_or(Self::Unknown, Self::of_code),
        }
    }

    pub fn of_code(code: &str) -> Self {
        if code.len() > MAX_CODE_BYTES {
            return Self::Unknown;
        }
        let (language, code) = split_language(code);
        if matches!(language.as_str(), "f800" | "x-sysdate") {
            return Self::LongDate;
        }
        if matches!(code.to_lowercase().as_str(), "general" | "standard" | "@" | "") {
            return Self::General;
        }
        let is_french = match u32::from_str_radix(&language, 16) {
            Ok(id) => (id & 0x3ff != 0).then_some(id & 0x3ff == 0x0c),
            Err(_) => (!language.is_empty()).then(|| language.starts_with("fr")),
        };
        // The formatter would round General, and put it before the words around it.
        let stand_in = format!("\"{GENERAL}\"");
        let code = ["General", "GENERAL", "general"].iter().fold(code, |code, word| code.replace(word, &stand_in));
        match ssfmt::NumberFormat::parse(&code).map(patched) {
            Ok(format) if is_too_precise(&format) => Self::Unknown,
            Ok(format) if format.is_date_format() => Self::Date { format, is_french },
            Ok(format) => Self::Number(format),
            Err(_) => Self::Unknown,
        }
    }

    pub fn is_date(&self) -> bool {
        matches!(self, Self::ShortDate(_) | Self::LongDate | Self::Date { .. })
    }

    pub fn show(
        &self,
        stored: &str,
        counts_from_1904: bool,
        cell_locale: &mut CellLocale,
    ) -> Result<String, CellError> {
        let value = stored.parse::<f64>().ok().filter(|value| value.is_finite()).ok_or(CellError::NoDisplay)?;
        let date = |format: &ssfmt::NumberFormat, is_french| date(format, value, counts_from_1904, is_french);
        let date_of_code =
            |code: &str, is_french| date(&ssfmt::NumberFormat::parse(code).or(Err(CellError::NoDisplay))?, is_french);
        match self {
            Self::General => Ok(with_marks(general(value, stored)?, cell_locale)),
            Self::Number(format) => Ok(with_marks(number(format, value, stored)?, cell_locale)),
            Self::Date { format, is_french } => date(format, is_french.unwrap_or(cell_locale.is_french)),
            Self::LongDate if cell_locale.is_french => date_of_code("dddd d mmmm yyyy", true),
            Self::LongDate => date_of_code("dddd, mmmm d, yyyy", false),
            Self::ShortDate(time) => date_of_code(&format!("{}{time}", cell_locale.short_date.value()), false)
                .inspect(|text| cell_locale.short_date.note_use(text)),
            Self::Unknown => Err(CellError::NoDisplay),
        }
    }
}

/// Left alone, the formatter takes an empty section for General, and prints the sign that a date is padded to.
fn patched(format: ssfmt::NumberFormat) -> ssfmt::NumberFormat {
    let mut sections = format.sections().to_vec();
    for section in &mut sections {
        if section.parts.is_empty() && section.color.is_none() && section.condition.is_none() {
            section.parts.push(FormatPart::Literal(String::new()));
        }
        if section.has_date_parts() {
            section.parts.retain(|part| !matches!(part, FormatPart::Skip(_)));
        }
    }
    ssfmt::NumberFormat::from_sections(sections)
}

/// The formatter overflows on these, which no spreadsheet offers.
fn is_too_precise(format: &ssfmt::NumberFormat) -> bool {
    format.sections().iter().flat_map(|section| &section.parts).any(|part| {
        matches!(
            part,
            FormatPart::DatePart(DatePart::SubSecond(7..))
                | FormatPart::Fraction { denominator: FractionDenom::UpToDigits(8..), .. }
        )
    })
}

/// `40c` and `d mmmm` for `[$-40C]d mmmm`.
fn split_language(code: &str) -> (String, String) {
    match code.split_once("[$-").and_then(|(before, rest)| Some((before, rest.split_once(']')?))) {
        Some((before, (language, after))) => (language.to_lowercase(), format!("{before}{after}")),
        None => (String::new(), code.to_owned()),
    }
}

fn with_marks(text: String, cell_locale: &mut CellLocale) -> String {
    if !text.contains([DECIMAL, THOUSANDS]) {
        return text;
    }
    let (decimal, thousands) = *cell_locale.marks.value();
    let real = |letter| match letter {
        DECIMAL => decimal,
        THOUSANDS => thousands,
        _ => letter,
    };
    let text: String = text.chars().map(real).collect();
    cell_locale.marks.note_use(&text);
    text
}

/// Every digit of an identifier, no exponent, and none of the noise that arithmetic leaves.
fn general(value: f64, stored: &str) -> Result<String, CellError> {
    if value.abs() >= 1e15 {
        // A spreadsheet keeps 15 digits and turns the others to zeros. More than that were written by a program.
        let digits = stored.trim_start_matches('-');
        let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.trim_end_matches('0').len() > 15;
        return if is_whole { Ok(stored.to_owned()) } else { Err(CellError::LostDigits) };
    }
    if value.fract() == 0.0 {
        return Ok((value as i64).to_string());
    }
    let whole_digits = value.abs().log10().floor() as i32 + 1;
    // What fills nearly all 15 digits comes from a calculation, and a spreadsheet shows ten.
    let is_calculated = !format!("{value:.14e}").contains("000e");
    let decimals =
        if is_calculated { (10 - whole_digits.max(1)).max(2).min(15 - whole_digits) } else { 15 - whole_digits };
    let text = format!("{value:.0$}", decimals.max(1) as usize);
    let text = text.trim_end_matches('0').trim_end_matches('.');
    Ok(if text == "-0" { "0".into() } else { text.replace('.', DECIMAL.encode_utf8(&mut [0; 4])) })
}

fn number(format: &ssfmt::NumberFormat, value: f64, stored: &str) -> Result<String, CellError> {
    if value.abs() >= 1e15 {
        return general(value, stored);
    }
    let locale = Locale { decimal_separator: DECIMAL, thousands_separator: THOUSANDS, ..Locale::en_us() };
    // 1.005 is stored as slightly less, and a spreadsheet still rounds it up. And the formatter cuts, instead of
    // rounding, a whole number shown in thousands.
    let has_thousands = format.sections()[0].parts.contains(&FormatPart::ThousandsSeparator);
    let nudged = if value.abs() >= 1e11 || (value.fract() == 0.0 && !has_thousands) {
        value
    } else {
        value * (1.0 + 2.0 * f64::EPSILON)
    };
    let text = format.try_format(nudged, &FormatOptions { locale, ..FormatOptions::default() });
    let mut text = text.or(Err(CellError::NoDisplay))?.trim().to_owned();
    if text.contains(GENERAL) {
        let has_own_sign = format.sections().len() > 1 || text.starts_with('-');
        text = text.replace(GENERAL, &general(if has_own_sign { value.abs() } else { value }, stored)?);
    }
    // Spreadsheets disagree on when a condition drops the sign.
    if value < 0.0 && format.has_condition() && !text.contains(['-', '(']) {
        return Err(CellError::NoDisplay);
    }
    let is_negative_zero = value < 0.0 && text.starts_with('-') && !text.contains(|letter| matches!(letter, '1'..='9'));
    Ok(if is_negative_zero && format.sections().len() == 1 { text[1..].to_owned() } else { text })
}

fn date(
    format: &ssfmt::NumberFormat,
    serial: f64,
    counts_from_1904: bool,
    is_french: bool,
) -> Result<String, CellError> {
    let date_system = if counts_from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, locale: if is_french { french() } else { Locale::en_us() } };
    // Otherwise a midnight that was calculated can fall on the day before.
    let serial = (serial * MILLISECONDS_A_DAY).round() / MILLISECONDS_A_DAY;
    let text = format.try_format(serial, &options).unwrap_or_default();
    if text.is_empty() || serial < 0.0 { Err(CellError::NoDisplay) } else { Ok(text.trim().to_owned()) }
}

/// The marks stay English: in a date, a dot or a comma stands for itself.
fn french() -> Locale {
    Locale {
        month_names_short: [
            "janv.", "févr.", "mars", "avr.", "mai", "juin", "juil.", "août", "sept.", "oct.", "nov.", "déc.",
        ],
        month_names_full: [
            "janvier",
            "février",
            "mars",
            "avril",
            "mai",
            "juin",
            "juillet",
            "août",
            "septembre",
            "octobre",
            "novembre",
            "décembre",
        ],
        day_names_short: ["dim.", "lun.", "mar.", "mer.", "jeu.", "ven.", "sam."],
        day_names_full: ["dimanche", "lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi"],
        ..Locale::en_us()
    }
}

/// For `2026-12-25`, `2026-12-25T08:30:00` or `08:30:00`, as strict workbooks store them.
pub fn serial_of_iso_date(text: &str) -> Option<f64> {
    let text = text.trim_end_matches('Z');
    let (day, time) = text.split_once('T').unwrap_or(if text.contains(':') { ("", text) } else { (text, "") });
    let numbers = |text: &str, separator| {
        text.split_terminator(separator).map(|part| part.parse().ok()).collect::<Option<Vec<f64>>>()
    };
    let days = match numbers(day, '-')?[..] {
        [] => 0.0,
        [year @ 1900.0..=9999.0, month @ 1.0..=12.0, day @ 1.0..=31.0] => {
            ssfmt::date_serial::date_to_serial(year as i32, month as u32, day as u32, DateSystem::Date1900)
        }
        _ => return None,
    };
    Some(days + numbers(time, ':')?.iter().zip([24.0, 1440.0, 86400.0]).map(|(part, a_day)| part / a_day).sum::<f64>())
}
