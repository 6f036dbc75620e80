//! A name that a person knows the routine by: its window, and the button that ends it.

use lea_core::text::single_spaced;
use lea_core::{Action, Step, Task, TaskWindow};

const LONGEST_PART: usize = 28;

/// The best first. There is always another, for when one is taken.
pub(crate) fn names(task: &Task) -> impl Iterator<Item = String> + use<> {
    let caption = |step: &Step| match &step.action {
        Action::Menu { items, .. } => items.last().map(|item| tidy(item)),
        Action::Click { .. } | Action::DoubleClick {} => step.target.as_ref().map(|target| tidy(target.caption())),
        _ => None,
    };
    // The OK of a last dialog says less than the button that opened it.
    let telling = task.steps.iter().filter(|step| step.commits && caption(step).is_some_and(|own| !own.is_empty()));
    let last = telling.max_by_key(|step| step.place.dialog.is_none());
    let field = task.parameters.first().map(|parameter| tidy(&parameter.name));
    let window = task.windows.get(last.or(task.steps.last()).map_or(0, |step| step.place.window - 1));
    let parts = window.map(title).into_iter().chain(last.and_then(caption).or(field.clone()));
    let base = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" - ");
    let with_field = field.filter(|field| !base.ends_with(field)).map(|field| format!("{base} ({field})"));
    [base.clone()].into_iter().chain(with_field).chain((2..).map(move |number| format!("{base} {number}")))
}

/// The part of its title by which it was named: another may be a patient's name.
fn title(window: &TaskWindow) -> String {
    let taught = window.taught_title.as_ref().map(ToString::to_string).unwrap_or_default();
    let parts = taught.split(['—', '–', '|']).flat_map(|part| part.split(" - "));
    let own = parts.into_iter().find(|part| window.title.letters() > 0 && window.title.matches(part));
    [own.unwrap_or_default(), &window.title.to_string(), &window.program]
        .map(tidy)
        .into_iter()
        .find(|own| !own.is_empty())
        .unwrap_or_default()
}

/// Without a pattern's holes, and short.
fn tidy(text: &str) -> String {
    let mut parts = text.split('{');
    let first = parts.next().unwrap_or_default();
    let plain: String =
        [first].into_iter().chain(parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest))).collect();
    let short: String = single_spaced(&plain).chars().filter(|sign| !sign.is_control()).take(LONGEST_PART).collect();
    short.trim_matches(|sign: char| !sign.is_alphanumeric()).to_owned()
}
