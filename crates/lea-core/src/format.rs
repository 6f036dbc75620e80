//! How a field rewrites what is typed into it.

use crate::text::{single_spaced, without_accents};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    AsTyped,
    Capitals,
    LowerCase,
    /// The first letter, or that of each word, becomes a capital.
    Capitalised,
    /// The same amount, with other decimals, grouping or a unit.
    Number,
    /// As `Number`, with a minus sign that the field adds, as for an expense.
    Negative,
    /// The same day, month and year, padded or with other separators.
    Date,
    /// Letters and digits fill the `#` signs, as in `##/##/####`.
    Mask(String),
    /// The demonstration showed no rule, or no text at all, so the value cannot be read back.
    Unchecked,
}

impl Format {
    pub fn is_as_typed(&self) -> bool {
        *self == Format::AsTyped
    }

    pub fn is_amount(&self) -> bool {
        matches!(self, Format::Number | Format::Negative)
    }

    /// Whether `shown` has had all that this rule does to it, where a half-done one would be another value.
    pub fn is_final(&self, shown: &str) -> bool {
        let is_positive =
            amount(shown).is_some_and(|(is_negative, whole, cents)| !(is_negative || (whole + &cents).is_empty()));
        !(*self == Format::Negative && is_positive)
    }

    /// The rule that turns `typed` into `shown`, if there is one.
    pub fn learn(typed: &str, shown: &str) -> Option<Format> {
        let mask = shown.chars().map(|sign| if sign.is_alphanumeric() { '#' } else { sign }).collect();
        let rules = [
            Self::AsTyped,
            Self::Capitals,
            Self::LowerCase,
            Self::Capitalised,
            Self::Number,
            Self::Negative,
            Self::Mask(mask),
            Self::Date,
        ];
        rules.into_iter().find(|rule| rule.accepts(typed, shown))
    }

    /// The exact texts that the field may show for `typed`. The typed one is among them, since many fields
    /// rewrite only when they are left.
    pub fn renderings(&self, typed: &str) -> Vec<String> {
        let mut texts = match self {
            Format::Capitals => vec![typed.to_uppercase(), without_accents(typed).to_uppercase()],
            Format::LowerCase => vec![typed.to_lowercase()],
            Format::Capitalised => [typed, &typed.to_lowercase()]
                .into_iter()
                .flat_map(|text| ["", " ", " -'"].map(|breaks| capitalised(text, breaks)))
                .collect(),
            Format::Mask(mask) => {
                masked(typed, mask).into_iter().flat_map(|text| [text.to_uppercase(), text]).collect()
            }
            Format::AsTyped | Format::Number | Format::Negative | Format::Date | Format::Unchecked => Vec::new(),
        };
        texts.push(typed.to_owned());
        texts.dedup();
        texts
    }

    /// Whether `shown`, read freely, is `typed` after this rule.
    pub fn accepts(&self, typed: &str, shown: &str) -> bool {
        self.renderings(typed).iter().any(|text| single_spaced(text) == single_spaced(shown))
            || match self {
                Format::Number => amount(typed).is_some_and(|typed| amount(shown) == Some(typed)),
                Format::Negative => Format::Number.accepts(typed, shown) || is_negated(typed, shown),
                Format::Date => same_date(typed, shown),
                _ => false,
            }
    }
}

fn capitalised(text: &str, breaks: &str) -> String {
    let (mut result, mut at_start) = (String::new(), true);
    for letter in text.chars() {
        if at_start {
            result.extend(letter.to_uppercase());
        } else {
            result.push(letter);
        }
        at_start = breaks.contains(letter);
    }
    result
}

fn masked(typed: &str, mask: &str) -> Option<String> {
    let mut signs = typed.chars().filter(|sign| sign.is_alphanumeric()).peekable();
    let mut result = String::new();
    for slot in mask.chars() {
        match slot {
            '#' if signs.peek().is_none() => {
                return Some(result.trim_end_matches(|sign: char| !sign.is_alphanumeric()).into());
            }
            '#' => result.extend(signs.next()),
            separator => result.push(separator),
        }
    }
    signs.next().is_none().then_some(result)
}

/// (negative, whole digits, decimal digits) without padding zeros. A lone comma or point is the decimal mark,
/// so `1,250` is never taken for `1250`.
fn amount(text: &str) -> Option<(bool, String, String)> {
    let is_unit = |sign: char| sign.is_whitespace() || "€$£%".contains(sign);
    let text = text.trim_matches(is_unit);
    let digits = text.strip_prefix(['-', '−']).unwrap_or(text).trim_matches(is_unit);
    if !digits.contains(|sign: char| sign.is_ascii_digit())
        || !digits.chars().all(|sign| sign.is_ascii_digit() || sign.is_whitespace() || ".,'".contains(sign))
    {
        return None;
    }
    let mark = digits.chars().rfind(|sign| ".,".contains(*sign)).filter(|mark| digits.matches(*mark).count() == 1);
    let (whole, decimals) = mark.and_then(|mark| digits.split_once(mark)).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|sign: char| !sign.is_ascii_digit()).collect();
    let grouped =
        groups[1..].iter().all(|group| group.len() == 3) && decimals.bytes().all(|sign| sign.is_ascii_digit());
    let whole = groups.concat().trim_start_matches('0').to_owned();
    grouped.then(|| (text.starts_with(['-', '−']), whole, decimals.trim_end_matches('0').to_owned()))
}

fn is_negated(typed: &str, shown: &str) -> bool {
    amount(typed).is_some_and(|(_, whole, cents)| amount(shown) == Some((true, whole, cents)))
}

fn same_date(typed: &str, shown: &str) -> bool {
    let groups = |text: &str| -> Option<Vec<u32>> {
        let text = text.trim();
        let packed = matches!(text.len(), 6 | 8) && text.bytes().all(|sign| sign.is_ascii_digit());
        let groups =
            if packed { vec![&text[..2], &text[2..4], &text[4..]] } else { text.split(['/', '-', '.', ' ']).collect() };
        groups.iter().map(|group| group.parse().ok()).collect()
    };
    let (Some(typed), Some(shown)) = (groups(typed), groups(shown)) else { return false };
    let same = |(typed, shown): (&u32, &u32)| typed == shown || (*shown > 1900 && shown % 100 == *typed);
    typed.len() == 3 && shown.len() == 3 && typed.iter().zip(&shown).all(same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(taught: (&str, &str), rule: Format, right: (&str, &str), wrong: (&str, &str)) {
        assert_eq!(Format::learn(taught.0, taught.1).as_ref(), Some(&rule));
        assert!(rule.accepts(right.0, right.1));
        assert!(!rule.accepts(wrong.0, wrong.1));
    }

    #[test]
    fn a_rule_is_learnt_from_one_example() {
        check(("Léa", "Léa"), Format::AsTyped, ("a b", "a\u{a0}b"), ("12,50", "1250"));
        check(("dupont", "DUPONT"), Format::Capitals, ("éloi", "ÉLOI"), ("éloi", "ÉLO"));
        check(("jean-luc", "Jean-Luc"), Format::Capitalised, ("anne marie", "Anne Marie"), ("anne", "Anna"));
        check(("12,5", "12,50 €"), Format::Number, ("-1234.5", "-1 234,50 €"), ("12,50", "1 250,00 €"));
        check(("7", "7.00"), Format::Number, ("1250", "1,250.00"), ("-5", "5.00"));
        check(("42,50", "-42.50"), Format::Negative, ("1250", "-1 250,00"), ("7,2", "-7.02"));
        assert_eq!(["-7.20", "0.00", "7.20"].map(|shown| Format::Negative.is_final(shown)), [true, true, false]);
        let date = Format::Mask("##/##/####".into());
        check(("25122026", "25/12/2026"), date, ("01/02/1999", "01/02/1999"), ("010219990", "01/02/1999"));
        check(("1/2/26", "01/02/2026"), Format::Date, ("311299", "31/12/1999"), ("1/2/26", "02/01/2026"));
        assert_eq!(Format::learn("t", "25/12/2026"), None);
    }

    #[test]
    fn different_amounts_never_match() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..3000 {
            let (typed, shown) = (random.u32(..3000), random.u32(..3000));
            let shown = if random.bool() { typed } else { shown };
            let written = |cents: u32, mark: char| format!("{}{mark}{:02}", cents / 100, cents % 100);
            let accepted = Format::Number.accepts(written(typed, '.').trim_end_matches('0'), &written(shown, ','));
            assert_eq!(accepted, typed == shown, "{typed} {shown}");
        }
    }
}
