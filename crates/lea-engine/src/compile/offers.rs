//! Taught values that look worked out, such as today's date. They are offered, since they may be so by chance.

use lea_core::meaning::{decimal, is_date};
use lea_core::text::one_line;
use lea_core::{Message, Parameter, ParameterKind, Task, msg};
use lea_formula::Value;

const LAYOUTS: [&str; 9] = [
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "YYYY-MM-DD",
    "DD.MM.YYYY",
    "DD-MM-YYYY",
    "DD/MM/YY",
    "DDMMYYYY",
    "D/M/YYYY",
    "M/D/YYYY",
];
const MOST_NUMBERS: usize = 8;

pub(super) fn formulas(task: &Task) -> Vec<Message> {
    let typed: Vec<(&Parameter, &str)> = task
        .parameters
        .iter()
        .filter(|own| own.kind == ParameterKind::Text)
        .filter_map(|own| Some((own, own.value.as_deref()?)))
        .collect();
    let value_of = |name: &str| {
        Ok(Value::given(task.parameter(name).and_then(|own| own.value.as_deref()).unwrap_or_default(), ""))
    };
    let offer = |(index, (own, taught)): (usize, &(&Parameter, &str))| {
        let dates = LAYOUTS.iter().filter(|_| is_date(taught)).map(|layout| format!("format(today(), \"{layout}\")"));
        // With 0 or 1, any number is a sum or a product.
        let is_number = |value: &str| decimal(value).is_some_and(|number| number != "0" && number != "1");
        let numbers: Vec<&str> = typed[..index]
            .iter()
            .rev()
            .filter(|(_, value)| is_number(value))
            .map(|(own, _)| own.name.as_str())
            .take(MOST_NUMBERS)
            .collect();
        let pairs = (0..numbers.len())
            .flat_map(|last| (last + 1..numbers.len()).map(move |first| (first, last)))
            .filter(|_| taught.len() > 2);
        let sums = pairs.flat_map(|(first, last)| {
            ["*", "+"].map(|sign| format!("{{{}}} {sign} {{{}}}", numbers[first], numbers[last]))
        });
        let gives_it = |formula: &String| {
            lea_formula::evaluate(formula, lea_formula::today(), &value_of)
                .is_ok_and(|value| value.written_like(taught).is_ok_and(|own| own == *taught))
        };
        let (formula, name) = (one_line(&dates.chain(sums).find(gives_it)?), one_line(&own.name));
        Some(msg!(
            "« {name} » equals {formula}. To have it worked out in every run, give it that formula.",
            "« {name} » vaut {formula}. Pour qu'il soit calculé à chaque exécution, donnez-lui cette formule."
        ))
    };
    typed.iter().enumerate().filter_map(offer).collect()
}
