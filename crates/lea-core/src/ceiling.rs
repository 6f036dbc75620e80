//! How much an approved step may pay.

use crate::hazards::{names_an_amount, names_an_identifier};
use crate::text::one_line;
use crate::{Code, Error, Message, Parameter, ParameterKind, Result, Step, msg};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Without a given ceiling, an approval holds for this many times the taught amount.
const TIMES_TAUGHT: u128 = 10;
const DECIMALS: usize = 8;
const ONE: u128 = 10_u128.pow(DECIMALS as u32);
const CURRENCIES: [&str; 16] =
    ["euros", "euro", "eur", "dollars", "usd", "gbp", "chf", "cad", "aud", "brl", "r$", "us$", "€", "$", "£", "¥"];

/// A sum of money, without its sign or its currency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Amount(u128);

/// What a text is worth if the decimal mark is a point, and if it is a comma.
type Readings = [Option<Amount>; 2];

/// The most that one parameter may be, for a step to stay approved.
#[derive(Clone, Debug, PartialEq)]
pub struct Ceiling {
    pub parameter: String,
    limits: Readings,
}

impl Amount {
    /// As a person gives a ceiling.
    pub fn parse(text: &str) -> Result<Self> {
        let shown = one_line(text);
        let cause = match readings(text) {
            [Some(point), Some(comma)] if point != comma => {
                msg!("« {shown} » could be {point} or {comma}.", "« {shown} » peut valoir {point} ou {comma}.")
            }
            [Some(amount), _] | [_, Some(amount)] if !text.contains(['-', '−']) => return Ok(amount),
            _ => msg!("« {shown} » is not an amount.", "« {shown} » n'est pas un montant."),
        };
        let next = msg!("Give a ceiling such as 5000 or 1250.50.", "Donnez un plafond tel que 5000 ou 1250,50.");
        Err(Error::bad_input(Code::BadValue, cause, next))
    }

    fn read(number: &str, mark: char) -> Option<Self> {
        let (whole, decimals) = number.split_once(mark).unwrap_or((number, ""));
        let groups: Vec<&str> = whole.split(|sign: char| ".,'’".contains(sign) || sign.is_whitespace()).collect();
        // India groups by twos before the last three.
        let is_grouped = match &groups[..] {
            [first, middle @ .., last] => {
                first.starts_with(|digit| digit != '0')
                    && last.len() == 3
                    && middle.iter().all(|group| matches!(group.len(), 2 | 3))
            }
            _ => !(whole.is_empty() && decimals.is_empty()),
        };
        let digits = format!("{}{decimals:0<DECIMALS$}", groups.concat());
        let is_number = is_grouped && decimals.len() <= DECIMALS && digits.bytes().all(|sign| sign.is_ascii_digit());
        digits.parse().ok().filter(|_| is_number).map(Self)
    }
}

fn readings(text: &str) -> Readings {
    let bare = CURRENCIES.iter().fold(text.to_lowercase(), |text, currency| text.replace(currency, " "));
    let number = bare.trim_matches(|sign: char| sign.is_whitespace() || "+-−()".contains(sign));
    ['.', ','].map(|mark| Amount::read(number, mark))
}

impl Ceiling {
    /// One for each of `parameters` that is an amount. `given` replaces the usual ceiling.
    pub fn of(step: &Step, parameters: &[&Parameter], given: Option<Amount>) -> Vec<Self> {
        let taught = |parameter: &Parameter| parameter.value.clone().unwrap_or_default();
        let is_number = |parameter: &Parameter| readings(&taught(parameter)) != [None; 2];
        let is_quantity = |own: &Parameter| is_number(own) && !names_an_identifier(&own.name);
        let is_amount = |own: &Parameter| {
            let is_blank = taught(own).trim().is_empty() && !names_an_identifier(&own.name);
            (names_an_amount(&own.name) && (is_number(own) || is_blank))
                || (is_quantity(own) && looks_like_money(&taught(own)))
        };
        let those = |fits: &dyn Fn(&Parameter) -> bool| -> Vec<&Parameter> {
            let holds_a_number = |own: &Parameter| !matches!(own.kind, ParameterKind::Secret | ParameterKind::Tick);
            parameters.iter().copied().filter(|own| holds_a_number(own) && fits(own)).collect()
        };
        let amounts = match (step.danger(), those(&is_amount)) {
            (Some(danger), _) if !danger.third_party && given.is_none() => Vec::new(),
            // Under a name that Léa does not know, any number may be the amount.
            (danger, amounts) if amounts.is_empty() && (given.is_some() || danger.is_none_or(|own| own.may_spend)) => {
                those(&is_quantity)
            }
            (_, amounts) => amounts,
        };
        let ceiling = |parameter: &Parameter| {
            let limits = match readings(&taught(parameter)) {
                [None, None] => [Some(Amount::default()); 2],
                taught => taught,
            };
            let limit = |taught: Amount| given.unwrap_or(Amount(taught.0.saturating_mul(TIMES_TAUGHT)));
            Self { parameter: parameter.name.clone(), limits: limits.map(|taught| taught.map(limit)) }
        };
        amounts.into_iter().map(ceiling).collect()
    }

    pub fn most(&self) -> Amount {
        self.limits.into_iter().flatten().max().unwrap_or_default()
    }

    /// A value that can be read in two ways must fit in each way that the taught one can. One that is no number never fits.
    pub fn allows(&self, value: &str) -> bool {
        let [point, comma] = readings(value);
        let mut pairs = [point.or(comma), comma.or(point)].into_iter().zip(self.limits);
        value.trim().is_empty()
            || pairs.all(|(value, limit)| limit.is_none_or(|limit| value.is_some_and(|value| value <= limit)))
    }

    pub fn in_words(&self) -> Message {
        let (name, most) = (one_line(&self.parameter), self.most());
        msg!("« {name} » up to {most}", "« {name} » jusqu'à {most}")
    }
}

/// With cents or a currency.
fn looks_like_money(text: &str) -> bool {
    let has_cents = text.trim().rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2);
    has_cents || CURRENCIES.iter().any(|currency| text.to_lowercase().contains(currency))
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, decimals) = (self.0 / ONE, format!("{:0DECIMALS$}", self.0 % ONE));
        match decimals.trim_end_matches('0') {
            "" => write!(out, "{whole}"),
            decimals => write!(out, "{whole}.{decimals:0<2}"),
        }
    }
}

impl From<Amount> for String {
    fn from(amount: Amount) -> String {
        amount.to_string()
    }
}

impl TryFrom<String> for Amount {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        Self::read(&text, '.').ok_or("not an amount")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Action, Point, Rect, Role, Target, WindowRef};

    fn ceilings(caption: &str, taught: &[(&str, &str)], given: Option<&str>) -> Vec<Ceiling> {
        let button =
            Target { text: caption.into(), ..Target::new(Role::Button, Rect::default(), Point::default(), 12) };
        let parameter =
            |(name, value): &(&str, &str)| Parameter::new(*name, ParameterKind::Text, Some(value.to_string()));
        let parameters: Vec<Parameter> = taught.iter().map(parameter).collect();
        let step = Step::new(Action::CLICK, WindowRef::window(1), Some(button));
        Ceiling::of(&step, &parameters.iter().collect::<Vec<_>>(), given.map(|text| Amount::parse(text).unwrap()))
    }

    #[test]
    fn a_value_fits_in_every_way_that_it_can_be_read() {
        for (taught, fitting, over) in [
            ("72.50", "725|725,00|0|  |€ 60|-725.00|72.500", "725.01|72500|1,250|1 250,00 €|-726|72k|1e6|7.2.5"),
            ("72", "60,50|720 EUR", "1.250|1,250|1'000"),
            ("1.250", "1.250|12.500", "12.501|9999"),
            ("", "0|0,00", "1"),
        ] {
            let ceiling = ceilings("Pay", &[("Amount", taught)], None).remove(0);
            fitting.split('|').for_each(|value| assert!(ceiling.allows(value), "{value} after {taught}"));
            over.split('|').for_each(|value| assert!(!ceiling.allows(value), "{value} after {taught}"));
        }
    }

    #[test]
    fn only_amounts_have_one() {
        let names = |caption, taught: &[(&str, &str)]| -> Vec<String> {
            ceilings(caption, taught, None).into_iter().map(|ceiling| ceiling.parameter).collect()
        };
        assert_eq!(
            names("Pay", &[("Invoice", "12"), ("Betrag", "72"), ("Days", "3"), ("Extra", "1,50")]),
            ["Betrag", "Extra"]
        );
        assert_eq!(names("Pagar", &[("Invoice no.", "12"), ("Kwota", "72"), ("IBAN", "BE68 5390")]), ["Kwota"]);
        assert_eq!(names("Send", &[("Amount", "72")]), ["Amount"]);
        assert!(names("Send", &[("Copies", "2")]).is_empty() && names("Purge", &[("Amount", "2")]).is_empty());
    }

    #[test]
    fn a_given_ceiling_is_exact_however_the_amount_is_written() {
        let mut random = fastrand::Rng::with_seed(16);
        for _ in 0..2000 {
            let most = random.u64(..1_000_000_000);
            let cents = if random.bool() { random.u64(..1_000_000_000) } else { most + random.u64(..2) };
            let (group, mark) = [("", '.'), (",", '.'), (".", ','), ("\u{202f}", ','), ("'", '.')][random.usize(..5)];
            let written = |cents: u64| {
                let whole: Vec<char> = (cents / 100).to_string().chars().collect();
                let groups: Vec<String> = whole.rchunks(3).rev().map(String::from_iter).collect();
                format!("{}{mark}{:02}", groups.join(group), cents % 100)
            };
            let ceiling = ceilings("Pay", &[("Amount", "7")], Some(&written(most))).remove(0);
            assert_eq!(ceiling.allows(&written(cents)), cents <= most, "{}", written(cents));
            assert_eq!(Amount::try_from(ceiling.most().to_string()), Ok(ceiling.most()));
        }
        assert!(["1,000", "-5", "much", ""].iter().all(|text| Amount::parse(text).is_err()));
    }
}
