//! The operators and functions that a formula may use. It has no others.

use crate::value::{Outcome, Value};
use crate::{Date, TODAY};
use chrono::{Datelike, Months, TimeDelta};
use lea_core::msg;
use lea_core::text::{fold, one_line};
use rhai::{Dynamic, Engine, EvalAltResult, Position};
use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

type Function = fn(&[Value]) -> Outcome<Value>;

/// Each name, how many values it takes, and what it makes of them. Given lines, it is applied to each.
const FUNCTIONS: &[(&str, usize, Function)] = &[
    ("+", 2, |all| match all {
        [date, days] | [days, date] if date.is_date() => add_days(date.date()?, whole(days)?),
        _ => arithmetic(all, Decimal::checked_add),
    }),
    ("-", 2, |all| match all {
        [last, first] if first.is_date() => Ok(number((last.date()? - first.date()?).num_days().into(), &[])),
        [date, days] if date.is_date() => add_days(date.date()?, -whole(days)?),
        _ => arithmetic(all, Decimal::checked_sub),
    }),
    ("-", 1, |all| Ok(number(-all[0].number()?, all))),
    ("*", 2, |all| arithmetic(all, Decimal::checked_mul)),
    ("/", 2, |all| arithmetic(all, Decimal::checked_div)),
    ("==", 2, |all| all[0].equals(&all[1]).map(Value::Truth)),
    ("!=", 2, |all| Ok(Value::Truth(!all[0].equals(&all[1])?))),
    ("<", 2, |all| Ok(Value::Truth(all[0].order(&all[1])?.is_lt()))),
    ("<=", 2, |all| Ok(Value::Truth(all[0].order(&all[1])?.is_le()))),
    (">", 2, |all| Ok(Value::Truth(all[0].order(&all[1])?.is_gt()))),
    (">=", 2, |all| Ok(Value::Truth(all[0].order(&all[1])?.is_ge()))),
    ("!", 1, |all| Ok(Value::Truth(!all[0].is_true()?))),
    ("choose", 3, |all| Ok(all[if all[0].is_true()? { 1 } else { 2 }].clone())),
    ("round", 2, |all| {
        let rounded =
            all[0].number()?.round_dp_with_strategy(count(&all[1])? as u32, RoundingStrategy::MidpointAwayFromZero);
        Ok(number(rounded, all))
    }),
    ("join", 2, |all| Ok(Value::text_of([all[0].text()?, all[1].text()?].concat()))),
    ("upper", 1, |all| Ok(Value::text_of(all[0].text()?.to_uppercase()))),
    ("lower", 1, |all| Ok(Value::text_of(all[0].text()?.to_lowercase()))),
    ("trim", 1, |all| Ok(Value::text_of(all[0].text()?.trim()))),
    ("left", 2, |all| cut(&all[0], 0, count(&all[1])?)),
    ("right", 2, |all| cut(&all[0], all[0].text()?.chars().count().saturating_sub(count(&all[1])?), usize::MAX)),
    ("mid", 3, |all| cut(&all[0], count(&all[1])?.saturating_sub(1), count(&all[2])?)),
    ("before", 2, |all| split(all).map(|(before, _)| Value::text_of(before))),
    ("after", 2, |all| split(all).map(|(_, after)| Value::text_of(after))),
    ("contains", 2, |all| Ok(Value::Truth(fold(&all[0].text()?).contains(&fold(&all[1].text()?))))),
    ("lookup", 2, |all| look_up(&all[0].text()?, &all[1].text()?)),
    ("date", 2, |all| {
        let month_first = Some(all[1].text()?.starts_with('M'));
        Value::Text { text: all[0].text()?, month_first }.date().map(Value::Date)
    }),
    ("add_months", 2, |all| {
        let (date, months) = (all[0].date()?, whole(&all[1])?);
        let span = Months::new(months.unsigned_abs().min(120_000) as u32);
        in_range(if months < 0 { date.checked_sub_months(span) } else { date.checked_add_months(span) })
    }),
    ("end_of_month", 1, |all| all[0].date().and_then(|date| in_range(date.with_day(date.num_days_in_month().into())))),
    ("format", 2, |all| Ok(Value::text_of(format(all[0].date()?, &all[1].text()?)))),
];

pub(crate) fn engine() -> Engine {
    let mut engine = Engine::new_raw();
    // Or else the library's own operators would take plain numbers, and 7 / 2 would be 3.
    engine.set_fast_operators(false).set_max_operations(100_000).set_max_expr_depths(64);
    // Looser than a sum, and tighter than a comparison.
    let _ = engine.register_custom_operator("join", 145);
    for &(name, count, function) in FUNCTIONS {
        let call = move |all: &[Dynamic]| apply(all, |all| on_each_line(function, all));
        match count {
            1 => engine.register_fn(name, move |a: Dynamic| call(&[a])),
            2 => engine.register_fn(name, move |a: Dynamic, b: Dynamic| call(&[a, b])),
            _ => engine.register_fn(name, move |a: Dynamic, b: Dynamic, c: Dynamic| call(&[a, b, c])),
        };
    }
    engine.register_fn("today", || Value::Date(TODAY.get()));
    engine.register_fn("count", |own: Dynamic| apply(&[own], |all| Ok(number(lines(&all[0]).len().into(), &[]))));
    engine.register_fn("sum", |own: Dynamic| {
        let add = |sum: Value, next: &Value| arithmetic(&[sum, next.clone()], Decimal::checked_add);
        apply(&[own], |all| lines(&all[0]).iter().try_fold(number(Decimal::ZERO, &[]), add))
    });
    engine
}

fn apply(all: &[Dynamic], function: impl Fn(&[Value]) -> Outcome<Value>) -> Result<Dynamic, Box<EvalAltResult>> {
    let values = all.iter().cloned().map(Value::of).collect::<Outcome<Vec<_>>>();
    let result = values.and_then(|values| function(&values));
    result
        .map(Value::into_dynamic)
        .map_err(|cause| EvalAltResult::ErrorRuntime(Dynamic::from(cause), Position::NONE).into())
}

fn on_each_line(function: Function, all: &[Value]) -> Outcome<Value> {
    let Some(first) = all.iter().find(|own| matches!(own, Value::Lines(_))) else { return function(all) };
    let on =
        |line: usize| function(&all.iter().map(|own| lines(own).get(line).unwrap_or(own).clone()).collect::<Vec<_>>());
    (0..lines(first).len()).map(on).collect::<Outcome<_>>().map(Value::Lines)
}

fn lines(value: &Value) -> &[Value] {
    if let Value::Lines(lines) = value { lines } else { std::slice::from_ref(value) }
}

fn number(number: Decimal, sources: &[Value]) -> Value {
    Value::Number { number, comma: sources.iter().any(Value::has_comma) }
}

fn arithmetic(all: &[Value], operation: fn(Decimal, Decimal) -> Option<Decimal>) -> Outcome<Value> {
    let result = operation(all[0].number()?, all[1].number()?);
    let failure = || {
        msg!("it divides by zero, or its result is too large", "elle divise par zéro, ou son résultat est trop grand")
    };
    result.map(|own| number(own, all)).ok_or_else(failure)
}

fn whole(value: &Value) -> Outcome<i64> {
    let whole = Some(value.number()?).filter(Decimal::is_integer).and_then(|own| own.to_i32());
    whole.map(i64::from).ok_or_else(|| msg!("it needs a whole number", "il lui faut un nombre entier"))
}

fn count(value: &Value) -> Outcome<usize> {
    whole(value)?.try_into().map_err(|_| msg!("a count cannot be negative", "un compte ne peut pas être négatif"))
}

fn add_days(date: Date, days: i64) -> Outcome<Value> {
    in_range(TimeDelta::try_days(days).and_then(|days| date.checked_add_signed(days)))
}

fn in_range(date: Option<Date>) -> Outcome<Value> {
    let date = date.filter(|date| (1000..=9999).contains(&date.year()));
    date.map(Value::Date).ok_or_else(|| msg!("its date is out of range", "sa date est hors limites"))
}

fn cut(text: &Value, skipped: usize, most: usize) -> Outcome<Value> {
    Ok(Value::text_of(text.text()?.chars().skip(skipped).take(most).collect::<String>()))
}

fn split(all: &[Value]) -> Outcome<(String, String)> {
    let (text, mark) = (all[0].text()?, all[1].text()?);
    text.split_once(&mark).map(|(before, after)| (before.into(), after.into())).ok_or_else(|| {
        let (text, mark) = (one_line(&text), one_line(&mark));
        msg!("« {text} » has no « {mark} »", "« {text} » ne contient pas « {mark} »")
    })
}

/// `table` reads `F = Féminin; M = Masculin`.
fn look_up(word: &str, table: &str) -> Outcome<Value> {
    let entry = table.split(';').filter_map(|entry| entry.split_once('=')).find(|(own, _)| fold(own) == fold(word));
    entry.map(|(_, found)| Value::text_of(found.trim())).ok_or_else(|| {
        let word = one_line(word);
        msg!("« {word} » is not in its table", "« {word} » n'est pas dans sa table")
    })
}

/// French letters serve too, as in `JJ/MM/AAAA`.
fn format(date: Date, layout: &str) -> String {
    let part = |letters: &[char]| match (letters[0], letters.len()) {
        ('D' | 'J', width @ 1..=2) => format!("{:0width$}", date.day()),
        ('M', width @ 1..=2) => format!("{:0width$}", date.month()),
        ('Y' | 'A', 2) => format!("{:02}", date.year() % 100),
        ('Y' | 'A', 4) => date.year().to_string(),
        _ => String::from_iter(letters),
    };
    layout.chars().collect::<Vec<_>>().chunk_by(|a, b| a == b).map(part).collect()
}
