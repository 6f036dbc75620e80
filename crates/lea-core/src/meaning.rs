//! Whether two texts are the same value: an amount with other decimals, a date spelt out, a name in capitals.

use crate::text::{fold, single_spaced, without_accents};

/// What a field may put beside an amount, folded.
const UNITS: &str = "€ $ £ % eur euro euros usd chf gbp kg g mg μg t l ml cl m cm mm km m2 m3 h min s j ms px pt °c \
    ans jours mois years days months pcs ui";
/// Each month's names, folded. Three letters or more of one also stand for it.
const MONTHS: [&str; 12] = [
    "january janvier",
    "february fevrier",
    "march mars",
    "april avril",
    "may mai",
    "june juin",
    "july juillet",
    "august aout",
    "september septembre",
    "october octobre",
    "november novembre",
    "december decembre",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday lundi mardi mercredi jeudi vendredi \
    samedi dimanche";

/// Without padding zeros.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Amount {
    pub is_negative: bool,
    whole: String,
    decimals: String,
}

/// A date's three numbers, in the order in which they are written.
#[derive(Clone, Copy)]
pub(crate) struct Date {
    numbers: [u32; 3],
    /// Which of them is spelt out as a month.
    month: Option<usize>,
    is_packed: bool,
}

/// A day of the calendar. A year of two digits stays under 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    pub year: u32,
    pub month: u32,
    pub day: u32,
}

impl Day {
    /// `month_first` decides only where the text leaves the order open.
    pub fn of(text: &str, month_first: bool) -> Option<Self> {
        let days = Date::of(text)?.days();
        let [day, month, year] = *if month_first { days.last() } else { days.first() }?;
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = [31, 28 + u32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month as usize - 1];
        (day <= length).then_some(Self { year, month, day })
    }

    pub fn is_same(self, other: Self) -> bool {
        let is_same_year = self.year == other.year || self.year.min(other.year) == self.year.max(other.year) % 100;
        (self.month, self.day) == (other.month, other.day) && is_same_year
    }
}

/// `given` in the order and with the separator of `taught`, if both are dates that can be read in only one way.
pub fn date_like(given: &str, taught: &str) -> Option<String> {
    let (own, model) = (Date::of(given)?, Date::of(taught).filter(|date| date.month.is_none())?);
    let ([[day, month, year]], [model_day]) = (own.days().try_into().ok()?, <[_; 1]>::try_from(model.days()).ok()?);
    // 25/03 for a field that was taught 03/25 may as well be a mistake.
    let is_plain = (own.numbers[0] > 1900 || own.month.is_some()) && year > 1900 && model_day[0] != model_day[1];
    let written = |number: u32| match model_day.iter().position(|part| *part == number) {
        Some(0) => format!("{day:02}"),
        Some(1) => format!("{month:02}"),
        _ => format!("{year}"),
    };
    let separator = taught.trim().chars().find(|sign| !sign.is_ascii_digit()).map(String::from).unwrap_or_default();
    (is_plain && model_day[2] > 1900).then(|| model.numbers.map(written).join(&separator))
}

/// Whether `example` writes its month before its day. `None` if that cannot be told.
pub fn is_month_first(example: &str) -> Option<bool> {
    let date = Date::of(example).filter(|date| date.numbers[0] <= 31)?;
    let [[day, month, _]] = date.days().try_into().ok()?;
    (day != month).then_some(date.numbers[0] == month)
}

/// `text` as a plain decimal such as `-1250.5`. `None` if it is no number, or could be two, as 1,250 could.
pub fn decimal(text: &str) -> Option<String> {
    let (number, _) = split_unit(text);
    let Amount { is_negative, whole, decimals } = Amount::of(number).filter(|_| !is_ambiguous(number_in(number)))?;
    let (sign, mark) = (if is_negative { "-" } else { "" }, if decimals.is_empty() { "" } else { "." });
    Some(format!("{sign}{whole:0>1}{mark}{decimals}"))
}

pub fn is_date(text: &str) -> bool {
    Date::of(text).is_some_and(|date| !date.days().is_empty())
}

/// The number of the month that `word` names, in full or by three letters or more.
pub fn month_named(word: &str) -> Option<u32> {
    let word = fold(word.trim_matches(['.', ',']));
    let is_it = |names: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(&word));
    (1..).zip(MONTHS).find(|(_, names)| is_it(names)).map(|(number, _)| number)
}

/// Whether `shown` is `typed` beyond doubt, with nothing known of the field. 01234 is not 1234, nor 1,250 1.25.
pub fn same_value(typed: &str, shown: &str) -> bool {
    let lower = |text: &str| single_spaced(text).to_lowercase();
    let is_padded = |text: &str| matches!(number_in(text).as_bytes(), [b'0', b'0'..=b'9', ..]);
    let ((typed_number, typed_unit), (shown_number, shown_unit)) = (split_unit(typed), split_unit(shown));
    let is_amount = (typed_unit.is_empty() || fold(typed_unit) == fold(shown_unit))
        && same_amount(typed_number, shown_number)
        && !is_padded(typed_number)
        && !is_padded(shown_number);
    // With its month spelt out, a date shows which way the field read it, and not which way it was meant.
    let is_date = Date::of(typed).zip(Date::of(shown)).is_some_and(|(typed, shown)| {
        let is_in_digits = typed.month.is_none() && shown.month.is_none();
        let days = (typed.days(), shown.days());
        let is_same_day = matches!((&days.0[..], &days.1[..]), ([own], [other]) if own == other);
        !days.0.is_empty()
            && !shown.is_packed
            && (is_same_day || (is_in_digits && typed.becomes(shown, Date::ORDERS[0])))
    });
    lower(typed) == lower(shown)
        || single_spaced(&without_accents(typed).to_uppercase()) == single_spaced(shown)
        || is_amount
        || is_date
        || is_grouped(typed, shown)
}

/// A number and the unit after it, which may be empty.
pub fn split_unit(text: &str) -> (&str, &str) {
    let text = text.trim();
    let starts = text.char_indices().map(|(at, _)| at);
    let is_unit = |at: &usize| {
        text[..*at].trim_end().ends_with(|sign: char| sign.is_ascii_digit())
            && UNITS.split_whitespace().any(|unit| unit == fold(&text[*at..]))
    };
    starts.into_iter().find(is_unit).map_or((text, ""), |at| text.split_at(at))
}

/// A lone mark before three digits may group them or not, so a typed `1,250` must keep its digits and its mark.
pub(crate) fn same_amount(typed: &str, shown: &str) -> bool {
    let Some((own, other)) = Amount::of(typed).zip(Amount::of(shown)) else { return false };
    let (typed, shown) = (number_in(typed), number_in(shown));
    if is_ambiguous(typed) {
        let is_zeros = |rest: &str| rest.chars().all(|sign| "0,.".contains(sign));
        let is_kept =
            shown.strip_prefix(typed).is_some_and(is_zeros) || shown.replace(',', ".") == typed.replace(',', ".");
        return is_kept && own.is_negative == other.is_negative;
    }
    let grouped = || Amount { whole: shown.replace([',', '.'], ""), decimals: String::new(), ..other.clone() };
    own == other || (is_ambiguous(shown) && own == grouped())
}

impl Amount {
    /// A lone comma or point is the decimal mark.
    pub fn of(text: &str) -> Option<Self> {
        let digits = number_in(text);
        if !digits.contains(|sign: char| sign.is_ascii_digit())
            || !digits.chars().all(|sign| sign.is_ascii_digit() || sign.is_whitespace() || ".,'".contains(sign))
        {
            return None;
        }
        let mark = digits.chars().rfind(|sign| ".,".contains(*sign)).filter(|mark| digits.matches(*mark).count() == 1);
        let (whole, decimals) = mark.and_then(|mark| digits.split_once(mark)).unwrap_or((digits, ""));
        let groups: Vec<&str> = whole.split(|sign: char| !sign.is_ascii_digit()).collect();
        let is_number =
            groups[1..].iter().all(|group| group.len() == 3) && decimals.bytes().all(|sign| sign.is_ascii_digit());
        is_number.then(|| Self {
            is_negative: text.trim_matches(is_currency).starts_with(['-', '−']),
            whole: groups.concat().trim_start_matches('0').to_owned(),
            decimals: decimals.trim_end_matches('0').to_owned(),
        })
    }

    pub fn is_zero(&self) -> bool {
        self.whole.is_empty() && self.decimals.is_empty()
    }
}

impl Date {
    /// For each number that shows, which typed one it is, from 1.
    pub const ORDERS: [[u8; 3]; 5] = [[1, 2, 3], [3, 2, 1], [2, 1, 3], [3, 1, 2], [2, 3, 1]];

    pub fn of(text: &str) -> Option<Self> {
        let text = fold(text);
        let is_packed = matches!(text.len(), 6 | 8) && text.bytes().all(|sign| sign.is_ascii_digit());
        let mut words: Vec<&str> = match is_packed {
            true => vec![&text[..2], &text[2..4], &text[4..]],
            false => text.split(['/', '-', '.', ' ', ',']).filter(|word| !word.is_empty()).collect(),
        };
        let is_one_of =
            |names: &str, word: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
        if words.len() == 4 && is_one_of(WEEKDAYS, words[0]) {
            words.remove(0);
        }

        let day =
            |word: &str| ["er", "st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse().ok());
        let numbers = words.iter().map(|word| word.parse().ok().or_else(|| month_named(word)).or_else(|| day(word)));
        let numbers = numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()?;
        Some(Self { numbers, is_packed, month: words.iter().position(|word| month_named(word).is_some()) })
    }

    pub fn becomes(self, shown: Date, order: [u8; 3]) -> bool {
        order.iter().zip(shown.numbers).all(|(at, shown)| {
            let typed = self.numbers.get(usize::from(*at).wrapping_sub(1));
            typed.is_some_and(|typed| *typed == shown || (shown > 1900 && shown % 100 == *typed))
        })
    }

    /// Each (day, month, year) that it could stand for.
    fn days(self) -> Vec<[u32; 3]> {
        let orders = if self.numbers[0] > 1900 { &[[2, 1, 0]][..] } else { &[[0, 1, 2], [1, 0, 2]] };
        let orders = orders.iter().filter(|order| self.month.is_none_or(|month| month == order[1]));
        let mut days: Vec<[u32; 3]> = orders.map(|order| order.map(|at| self.numbers[at])).collect();
        days.retain(|[day, month, _]| (1..=31).contains(day) && (1..=12).contains(month));
        days.dedup();
        days
    }
}

fn is_currency(sign: char) -> bool {
    sign.is_whitespace() || "€$£%".contains(sign)
}

/// Without its sign and its currency.
fn number_in(text: &str) -> &str {
    let text = text.trim_matches(is_currency);
    text.strip_prefix(['-', '−']).unwrap_or(text).trim_matches(is_currency)
}

fn is_ambiguous(number: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|sign| sign.is_ascii_digit());
    number.split_once([',', '.']).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && is_digits(whole)
            && is_digits(rest)
    })
}

/// A telephone or an account number whose characters were set in groups.
fn is_grouped(typed: &str, shown: &str) -> bool {
    let is_separator = |sign: char| " -./()".contains(sign);
    typed.len() >= 8
        && typed.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == ' ')
        && shown.matches(is_separator).count() >= 2
        && Amount::of(shown).is_none_or(|amount| !amount.is_negative && !shown.contains('.'))
        && shown.replace(is_separator, "").eq_ignore_ascii_case(&typed.replace(' ', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_beyond_doubt_is_written_as_its_field_was_taught() {
        for (given, taught, typed) in [
            ("2027-04-06", "14/03/2026", Some("06/04/2027")),
            ("2027-04-06", "03/14/2026", Some("04/06/2027")),
            ("6 avril 2027", "14032026", Some("06042027")),
            ("6 April 2027", "2026-03-14", Some("2027-04-06")),
            ("2027-04-06", "05/03/2026", None),
            ("25/04/2027", "03/14/2026", None),
            ("2027-04-06", "A-17", None),
        ] {
            assert_eq!(date_like(given, taught).as_deref(), typed, "{given} {taught}");
        }
        assert_eq!(["29/02/2027", "29/02/2028"].map(|text| Day::of(text, false).is_some()), [false, true]);
    }

    #[test]
    fn a_value_may_change_its_look_and_not_its_meaning() {
        for (typed, same, other) in [
            ("Paris", "PARIS", "Paris Nord"),
            ("éloi", "ELOI", "eloi"),
            ("01234", "01234", "1234"),
            ("1234", "1 234,00 €", "01234"),
            ("1,250", "1,250.00", "1.25"),
            ("1250", "1,250", "1,25"),
            ("77,50", "77.5", "7750"),
            ("-5", "-5.00", "5.00"),
            ("72", "72.0 kg", "72 bis"),
            ("20 mg", "20.0 mg", "20 g"),
            ("3/4/26", "03/04/2026", "04/03/2026"),
            ("03/04/2026", "3.4.2026", "March 4, 2026"),
            ("25/12/2026", "Fri, Dec 25, 2026", "25 November 2026"),
            ("3 April 2026", "2026-04-03", "4 March 2026"),
            ("0612345678", "06 12 34 56 78", "6 12 34 56 78"),
            ("141236", "141 236", "121436"),
            ("45-67-89", "45-67-89", "89-67-45"),
            ("12345678", "12 345 678", "123 456.78"),
        ] {
            assert!(same_value(typed, same), "{typed} is {same}");
            assert!(!same_value(typed, other), "{typed} is not {other}");
        }
    }

    #[test]
    fn two_days_are_the_same_only_if_they_are() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..3000 {
            let mut day = || (random.u32(11..=14), random.u32(11..=12));
            let ((day, month), shown) = (day(), day());
            let name = MONTHS[shown.1 as usize - 1].split(' ').nth(random.usize(..2)).unwrap();
            let is_same = same_value(&format!("{day}/{month}/2026"), &format!("{} {name} 2026", shown.0));
            assert_eq!(is_same, (day, month) == shown && (day > 12 || day == month), "{day}/{month} {shown:?}");
        }
    }
}
