//! What a formula works on, and how it is read from a form's text and written back.

use crate::Date;
use lea_core::meaning::{Day, date_like, decimal, is_date, is_month_first, same_value};
use lea_core::text::{fold, one_line};
use lea_core::{Message, msg};
use rhai::Dynamic;
use rust_decimal::Decimal;
use std::cmp::Ordering;

/// More come only of a division that does not end.
const MOST_DECIMALS: u32 = 10;

pub(crate) type Outcome<T> = Result<T, Message>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// If it is a date, `month_first` is the order of its parameter's taught one.
    Text {
        text: String,
        month_first: Option<bool>,
    },
    /// `comma` when it comes of a number that had a decimal comma.
    Number {
        number: Decimal,
        comma: bool,
    },
    Date(Date),
    Truth(bool),
    /// One for each of a record's lines.
    Lines(Vec<Value>),
}

impl Value {
    /// `example` is the taught value of the same parameter.
    pub fn given(text: &str, example: &str) -> Self {
        Self::Text { text: text.to_owned(), month_first: is_month_first(example) }
    }

    pub fn is_true(&self) -> Outcome<bool> {
        match self {
            Self::Truth(truth) => Ok(*truth),
            _ => Err(msg!("it compares nothing", "elle ne compare rien")),
        }
    }

    /// With the date order, the decimal mark and at least the decimals of `example`. Nothing is rounded.
    pub fn written_like(&self, example: &str) -> Outcome<String> {
        match self {
            Self::Text { text, .. } => Ok(text.clone()),
            Self::Truth(truth) => Ok(if *truth { "yes" } else { "no" }.to_owned()),
            Self::Number { number, comma } => {
                let mark = example.rfind([',', '.']).filter(|_| decimal(example).is_some());
                let decimals = mark.map_or(0, |at| example[at + 1..].bytes().take_while(u8::is_ascii_digit).count());
                let mut number = number.normalize();
                if number.scale() > MOST_DECIMALS {
                    return Err(msg!(
                        "its decimals do not end; use round(…, 2)",
                        "ses décimales n'en finissent pas ; utilisez round(…, 2)"
                    ));
                }
                number.rescale(number.scale().max(decimals as u32));
                let has_comma = mark.map_or(*comma, |at| example[at..].starts_with(','));
                Ok(number.to_string().replace('.', if has_comma { "," } else { "." }))
            }
            Self::Date(date) => date_like(&date.to_string(), example).ok_or_else(|| {
                msg!(
                    "the order of day and month is not known; use format(…, \"DD/MM/YYYY\")",
                    "l'ordre du jour et du mois n'est pas connu ; utilisez format(…, \"JJ/MM/AAAA\")"
                )
            }),
            Self::Lines(_) => Err(msg!(
                "it has a value for each line; use sum(…) or count(…)",
                "elle a une valeur par ligne ; utilisez sum(…) ou count(…)"
            )),
        }
    }

    pub(crate) fn text_of(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), month_first: None }
    }

    pub(crate) fn of(value: Dynamic) -> Outcome<Self> {
        let number = value.as_int().map(Decimal::from).or_else(|_| value.as_decimal());
        let plain = (number.map(|number| Self::Number { number, comma: false }))
            .or_else(|_| value.as_bool().map(Self::Truth))
            .or_else(|_| value.clone().into_string().map(Self::text_of));
        plain.ok().or_else(|| value.try_cast()).ok_or_else(|| msg!("a value is missing", "il manque une valeur"))
    }

    pub(crate) fn into_dynamic(self) -> Dynamic {
        if let Self::Truth(truth) = self { truth.into() } else { Dynamic::from(self) }
    }

    pub(crate) fn text(&self) -> Outcome<String> {
        self.written_like("")
    }

    pub(crate) fn number(&self) -> Outcome<Decimal> {
        match self {
            Self::Number { number, .. } => Ok(*number),
            Self::Text { text, .. } => {
                decimal(text).and_then(|plain| Decimal::from_str_exact(&plain).ok()).ok_or_else(|| {
                    let text = one_line(text);
                    msg!(
                        "« {text} » is not a number, or could be two",
                        "« {text} » n'est pas un nombre, ou pourrait en être deux"
                    )
                })
            }
            Self::Lines(_) => self.text().map(|_| Decimal::ZERO),
            _ => Err(msg!("it needs a number", "il lui faut un nombre")),
        }
    }

    pub(crate) fn has_comma(&self) -> bool {
        match self {
            Self::Text { text, .. } => text.rfind(',') > text.rfind('.'),
            other => matches!(other, Self::Number { comma: true, .. }),
        }
    }

    pub(crate) fn is_date(&self) -> bool {
        match self {
            Self::Text { text, .. } => is_date(text) && decimal(text).is_none(),
            other => matches!(other, Self::Date(_)),
        }
    }

    pub(crate) fn date(&self) -> Outcome<Date> {
        let Self::Text { text, month_first } = self else {
            return if let Self::Date(date) = self {
                Ok(*date)
            } else {
                Err(msg!("it needs a date", "il lui faut une date"))
            };
        };
        let (shown, days) = (one_line(text), [false, true].map(|usual| Day::of(text, month_first.unwrap_or(usual))));
        let date =
            |day: Day| Date::from_ymd_opt(day.year.try_into().ok()?, day.month, day.day).filter(|_| day.year > 999);
        match days.map(|day| day.and_then(date)) {
            [Some(one), Some(other)] if one == other => Ok(one),
            [Some(_), Some(_)] => Err(msg!(
                "« {shown} » could be two dates; use date(…, \"DD/MM/YYYY\")",
                "« {shown} » pourrait être deux dates ; utilisez date(…, \"JJ/MM/AAAA\")"
            )),
            _ => Err(msg!(
                "« {shown} » is not a date with a whole year",
                "« {shown} » n'est pas une date avec une année complète"
            )),
        }
    }

    pub(crate) fn order(&self, other: &Self) -> Outcome<Ordering> {
        if self.is_date() || other.is_date() {
            Ok(self.date()?.cmp(&other.date()?))
        } else {
            Ok(self.number()?.cmp(&other.number()?))
        }
    }

    /// Two texts are compared by what they mean, so 12,50 € is 12.5, and 01234 is not 1234.
    pub(crate) fn equals(&self, other: &Self) -> Outcome<bool> {
        match (self, other) {
            (Self::Date(_) | Self::Number { .. }, _) | (_, Self::Date(_) | Self::Number { .. }) => {
                Ok(self.order(other)?.is_eq())
            }
            _ => {
                let (own, other) = (self.text()?, other.text()?);
                Ok(fold(&own) == fold(&other) || same_value(&own, &other) || same_value(&other, &own))
            }
        }
    }
}
