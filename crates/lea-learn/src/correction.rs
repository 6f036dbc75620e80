//! What a correction changes in a task: the person was offered one step, and showed another control.

use crate::progress::KnownRoutine;
use crate::signature::{StepSignature, same_window};
use crate::synthesis::renamed;
use lea_core::text::{bare_label, same_name};
use lea_core::{Action, Observation, Parameter, ParameterKind, Role, Step, Target, Task, TrustRecord};

/// `None` if the task is better left as it is. `index` is the step that was offered, and `was_lost` says that its
/// control was not found for sure. `shown` may be a mere click on the control.
pub fn apply_correction(
    known: &KnownRoutine,
    index: usize,
    was_lost: bool,
    shown: &Observation,
) -> Option<(Task, TrustRecord)> {
    let (mut task, mut trust) = (known.task.clone(), known.trust.clone());
    let (offered, window) = (known.task.steps.get(index)?, &shown.windows[shown.step.place.window - 1]);
    let mut step = shown.step.clone();
    step.place.window = 1 + task.windows.iter().position(|own| same_window(own, window))?;
    let is_shown = |other: &usize| {
        let as_shown = Step { action: task.steps[*other].action.clone(), ..step.clone() };
        known.signatures[*other].is(&StepSignature::of(&task.windows, &as_shown)) && is_like(&task.steps[*other], &step)
    };
    let block = known.block((0..index).rfind(|own| known.block(*own).is_empty()).map_or(0, |closer| closer + 1));
    match (block.start..task.steps.len().min(block.end + 1)).find(is_shown) {
        Some(other) if other <= index => return None,
        // The offered step is not always wanted.
        Some(other) if other == block.end => {
            let habit = trust.habits.entry(offered.action.parameter()?.to_owned()).or_default();
            habit.is_occasional = true;
        }
        Some(other) => {
            let has_reading = |own: &Step| matches!(own.action, Action::Read { .. });
            let first = other - usize::from(has_reading(&task.steps[other - 1]));
            task.steps[index..=other].rotate_right(other + 1 - first);
        }
        None if is_like(offered, &step) && was_lost && offered.place == step.place => {
            task.steps[index].target.as_mut()?.add_appearance(step.target?);
        }
        None if is_like(offered, &step) && offered.action.parameter().is_some() => {
            let label = bare_label(step.target.as_ref()?.caption()).to_owned();
            (task.steps[index].place, task.steps[index].target) = (step.place, step.target);
            // A taught task's parameters may be named in scripts.
            if trust.found.is_some() {
                rename(&mut task, &mut trust, offered.action.parameter()?, &label);
            }
        }
        None if step.action.fills_in() => {
            let own = shown.parameter().filter(|own| task.parameter(&own.name).is_none())?;
            task.parameters.push(Parameter {
                value: own.value.clone().filter(|_| own.kind != ParameterKind::Tick),
                ..own.clone()
            });
            task.steps.insert(index, step);
        }
        None if offered.action.parameter().is_none() && step.action.parameter().is_none() => {
            let known_only = |name: &str| Some(task.parameter(name)?.name.clone());
            task.steps[index] = renamed(&step, &known_only, &[]);
        }
        None => return None,
    }
    let task = task.versioned();
    task.check().is_ok().then_some((task, trust))
}

/// Both act on the same sort of control.
fn is_like(a: &Step, b: &Step) -> bool {
    let sort = |step: &Step| {
        step.target.as_ref().map(|Target { role, .. }| match role {
            Role::Icon | Role::Text | Role::Area => Role::Button,
            other => *other,
        })
    };
    sort(a).is_some() && sort(a) == sort(b)
}

fn rename(task: &mut Task, trust: &mut TrustRecord, old: &str, new: &str) {
    if new.is_empty() || task.parameter(new).is_some() {
        return;
    }
    let name = |own: &str| Some(if same_name(own, old) { new } else { own }.to_owned());
    for step in task.steps.iter_mut().chain(&mut task.reset) {
        *step = renamed(step, &name, &[]);
        step.condition.if_parameter = step.condition.if_parameter.as_deref().and_then(name);
        step.condition.unless_parameter = step.condition.unless_parameter.as_deref().and_then(name);
    }
    task.parameters.iter_mut().filter(|own| same_name(&own.name, old)).for_each(|own| own.name = new.to_owned());
    if let Some(habit) = trust.habits.remove(old) {
        trust.habits.insert(new.to_owned(), habit);
    }
}
