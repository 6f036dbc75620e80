//! The next step of a routine, with its value if Léa can know it.

use crate::predictor::taught_value;
use crate::progress::{KnownRoutine, RoutineProgress};
use lea_core::{Action, ParameterKind, Task};

/// A typed value is the routine's own once it was the same this often.
const FEWEST_ALIKE: usize = 3;

/// What the windows show now. `values` are each (parameter, value) that is known.
pub trait Screen {
    fn state(&self, task: &Task, step: usize, values: &[(String, String)]) -> TargetState;
    /// What a `read` step would give.
    fn read(&self, task: &Task, step: usize, values: &[(String, String)]) -> Option<String>;
    fn has_secret(&self, task: &Task, parameter: &str) -> bool;
}

/// That of a step's target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetState {
    /// Its window is closed, or something else has the person's attention.
    Away,
    Missing,
    Empty,
    /// It shows the step's value already.
    Holds,
    Ready,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub task: String,
    /// Counted from 0.
    pub step: usize,
    pub value: Option<String>,
    /// The step takes a value that only the person knows.
    pub asks: bool,
    /// Each (parameter, value) that is known, this step's among them.
    pub values: Vec<(String, String)>,
    /// Nothing suggests that the person means something else, or has more to enter first.
    pub is_sure: bool,
    /// The parameter, if its value was read on the screen.
    pub(crate) read: Option<String>,
    /// The time of the step that it follows.
    pub(crate) basis: i64,
}

impl Suggestion {
    /// The same suggestion at the same point of the work.
    pub fn is(&self, other: &Suggestion) -> bool {
        (&self.task, self.step, &self.value, self.basis) == (&other.task, other.step, &other.value, other.basis)
    }
}

pub(crate) fn compose(
    known: &KnownRoutine,
    mut progress: RoutineProgress,
    basis: i64,
    screen: &dyn Screen,
) -> Option<Suggestion> {
    let (task, mut was_checked) = (&known.task, false);
    loop {
        let index = progress.next(known)?;
        let (step, block) = (&task.steps[index], known.block(progress.floor));
        // The form may have been cleared since.
        if !step.action.fills_in() && !std::mem::replace(&mut was_checked, true) {
            let is_wiped = |own: &usize| {
                let Action::Set { parameter, stays: true, .. } = &task.steps[*own].action else { return false };
                value_of(&progress.values, parameter).is_some_and(|value| !value.trim().is_empty())
                    && screen.state(task, *own, &[]) == TargetState::Empty
            };
            let wiped: Vec<usize> = block.clone().filter(|own| progress.done[*own]).filter(is_wiped).collect();
            if wiped.len() == progress.count() {
                return None;
            }
            for own in wiped {
                progress.done[own] = false;
                progress.values.retain(|(name, _)| Some(name.as_str()) != task.steps[own].action.parameter());
            }
            continue;
        }
        let mut suggestion = valued(known, &progress, index, basis, screen);
        match screen.state(task, index, &suggestion.values) {
            TargetState::Away => return None,
            TargetState::Holds if !suggestion.asks => {
                progress.pass(known, index);
                progress.values = suggestion.values;
                continue;
            }
            TargetState::Missing => {
                let scroll =
                    (progress.floor..index).rfind(|own| matches!(task.steps[*own].action, Action::Scroll { .. }));
                if let Some(scroll) = scroll.filter(|scroll| !progress.done[*scroll]) {
                    suggestion = valued(known, &progress, scroll, basis, screen);
                }
            }
            _ => {}
        }
        let is_open = |own: usize| known.is_occasional(own) && !progress.done[own];
        let is_cut_short = |(name, value): &(String, String)| {
            let is_typed = task.parameter(name).is_some_and(|own| own.kind == ParameterKind::Text);
            let shortest = known.trust.habits.get(name).and_then(|habit| habit.shortest);
            is_typed && shortest.is_some_and(|shortest| value.chars().count() < shortest)
        };
        suggestion.is_sure =
            (step.action.fills_in() || !block.into_iter().any(is_open)) && !progress.values.iter().any(is_cut_short);
        return Some(suggestion);
    }
}

fn valued(
    known: &KnownRoutine,
    progress: &RoutineProgress,
    step: usize,
    basis: i64,
    screen: &dyn Screen,
) -> Suggestion {
    let (task, mut values) = (&known.task, progress.values.clone());
    let own = &task.steps[step];
    let hinted =
        own.target.iter().flat_map(|own| own.hints.texts()).find_map(|text| lea_core::Hints::parameter_in(text));
    let (mut asks, mut read) = (false, None);
    for parameter in own.action.parameter().into_iter().chain(hinted).filter_map(|name| task.parameter(name)) {
        let name = &parameter.name;
        if value_of(&values, name).is_some() {
            continue;
        }
        let past = known.trust.habits.get(name).map_or(&[][..], |habit| &habit.as_taught);
        let never_varied = |least: usize| past.len() >= least && past.iter().all(|was| *was);
        let value = match parameter.kind {
            ParameterKind::Secret if screen.has_secret(task, name) => continue,
            ParameterKind::Secret => None,
            ParameterKind::Read | ParameterKind::Computed => {
                let reads = |index: &usize| matches!(&task.steps[*index].action, Action::Read { parameter, .. } if parameter == name);
                read = Some(name.clone());
                (0..step).find(reads).filter(|_| never_varied(0)).and_then(|index| screen.read(task, index, &values))
            }
            ParameterKind::Tick | ParameterKind::Option => {
                taught_value(task, name).filter(|_| never_varied(0)).map(str::to_owned)
            }
            ParameterKind::Text | ParameterKind::Row => parameter.value.clone().filter(|_| never_varied(FEWEST_ALIKE)),
        };
        asks |= value.is_none();
        values.extend(value.map(|value| (name.clone(), value)));
    }
    let value = own.action.parameter().and_then(|name| value_of(&values, name)).map(str::to_owned);
    Suggestion { task: task.name.clone(), step, value, asks, values, is_sure: false, read, basis }
}

fn value_of<'a>(values: &'a [(String, String)], name: &str) -> Option<&'a str> {
    values.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
}
