//! Moving, changing and deleting steps, which are counted from 0 through a task's reset.

use super::mentions::{is_mentioned, with_hole_renamed};
use super::references::check_parameter_name;
use super::{refused, unknown_step};
use lea_core::Action;
use lea_core::text::same_name;
use lea_core::{Code, Effect, Error, Parameter, ParameterKind, Pattern, Result, Role, Step, Target, Task, msg};

pub fn step_mut(task: &mut Task, index: usize) -> Result<&mut Step> {
    task.steps.iter_mut().chain(&mut task.reset).nth(index).ok_or_else(unknown_step)
}

pub fn swap_steps(task: &mut Task, one: usize, other: usize) -> Result<()> {
    let (steps, first) = list_of(task, one);
    let places = [one, other].map(|index| index.wrapping_sub(first));
    let [one, other] = steps.get_disjoint_mut(places).map_err(|_| unknown_step())?;
    let (earlier, later) = if places[0] < places[1] { (&one, &other) } else { (&other, &one) };
    if (later.commits || later.action.called_task().is_some()) && !matches!(earlier.action, Action::Scroll { .. }) {
        let number = first + places[0].max(places[1]) + 1;
        let before = number - 1;
        return Err(refused(
            msg!(
                "Step {number} may save, and would then come before step {before}: the record would be saved without it.",
                "L'étape {number} peut enregistrer, et passerait avant l'étape {before} : la fiche serait enregistrée sans elle."
            ),
            msg!(
                "Nothing was changed. If the order is wrong, teach the task again from step {before}.",
                "Rien n'a été modifié. Si l'ordre est faux, montrez de nouveau la tâche à partir de l'étape {before}."
            ),
        ));
    }
    std::mem::swap(one, other);
    Ok(())
}

/// Whether `step` clicks a text that others like it could take the place of: a tab, a link, an item of a list.
pub fn is_choice(step: &Step) -> bool {
    let is_text = |target: &Target| {
        matches!(target.role, Role::Text | Role::Button) && target.text.contains(char::is_alphanumeric)
    };

    step.action == Action::CLICK && step.target.as_ref().is_some_and(is_text) && !step.saves_or_is_hazardous()
}

/// The click of step `index` then goes to whichever of the texts beside it a run names.
pub fn make_parameter(task: &mut Task, index: usize, name: &str) -> Result<()> {
    check_parameter_name(name)?;
    let is_taken = task.parameter(name).is_some();
    let step = step_mut(task, index)?;
    let is_possible = is_choice(step);
    let Some(target) = step.target.as_mut().filter(|_| is_possible && !is_taken) else {
        return Err(refused(
            msg!(
                "Only a click on a text that saves nothing can become a parameter, under a name that is free.",
                "Seul un clic sur un texte qui n'enregistre rien peut devenir un paramètre, sous un nom encore libre."
            ),
            msg!("Choose another step, or another name.", "Choisissez une autre étape, ou un autre nom."),
        ));
    };
    let is_in_strip = target.neighbours.iter().any(|near| near.down.abs() < 0.8)
        && !target.neighbours.iter().any(|near| near.right.abs() < 1.0 && (0.8..3.5).contains(&near.down.abs()));
    let taught = target.text.clone();
    (target.role, target.label, target.appearances) =
        (if is_in_strip { Role::Tab } else { Role::Item }, String::new(), Vec::new());
    step.action = Action::ChooseRow { parameter: name.to_owned(), double: false, highlight: None, unique: false };
    for pattern in task.steps.iter_mut().skip(index).flat_map(Step::patterns_mut) {
        *pattern = pattern.opened(name, &taught);
    }
    let count = task.line_count_at(index);
    task.parameters.push(Parameter {
        lines: vec![taught.clone(); count],
        ..Parameter::new(name, ParameterKind::Row, Some(taught))
    });
    Ok(())
}

/// Its parameter goes with it unless another step needs it, or else every file would still need that column.
pub fn remove_step(task: &mut Task, index: usize) -> Result<()> {
    if index == 0 && task.steps.len() == 1 {
        return Err(Error::bad_input(
            Code::LastStep,
            msg!("A task keeps at least one step.", "Une tâche garde au moins une étape."),
            msg!("Delete the whole task instead, in its settings.", "Supprimez plutôt la tâche, dans ses réglages."),
        ));
    }
    let name = step_mut(task, index)?.action.parameter().map(str::to_owned);
    let task_steps = task.steps.clone();
    let (steps, first) = list_of(task, index);
    let closing: Vec<usize> = std::iter::successors(Some(index), |at| {
        task_steps.part_end(*at).filter(|_| task_steps[*at].action != Action::End {})
    })
    .collect();
    // A loop or a branch goes with its `else` and its `end`, and leaves its steps.
    match task_steps.get(index).is_some_and(|step| step.action.opens_block()) {
        true => closing.into_iter().rev().for_each(|at| drop(steps.remove(at))),
        false => drop(steps.remove(index - first)),
    }
    let Some(name) = name.and_then(|name| Some(task.parameter(&name)?.name.clone())) else { return Ok(()) };
    let mut without = task.clone();
    without.parameters.retain(|parameter| parameter.name != name);
    for step in without.steps.iter_mut().chain(&mut without.reset) {
        step.effects.retain_mut(|effect| stop_expecting(effect, &name));
        step.shows.retain(|pattern| pattern.parameters().all(|own| !same_name(own, &name)));
    }
    if !is_mentioned(&without, &name)? {
        *task = without;
    }
    Ok(())
}

/// The list that holds step `index`, and the index of its first step.
fn list_of(task: &mut Task, index: usize) -> (&mut Vec<Step>, usize) {
    match task.steps.len() {
        count if index < count => (&mut task.steps, 0),
        count => (&mut task.reset, count),
    }
}

/// Lets anything stand where `parameter` was expected. Gives whether the effect still proves something.
fn stop_expecting(effect: &mut Effect, parameter: &str) -> bool {
    let (Effect::Appeared { text: pattern }
    | Effect::Vanished { text: pattern }
    | Effect::Opened { title: pattern }
    | Effect::Closed { title: pattern }
    | Effect::Retitled { title: pattern }) = effect
    else {
        return true;
    };
    match Pattern::try_from(with_hole_renamed(&pattern.to_string(), parameter, "*")) {
        Ok(open) if open != *pattern => {
            *pattern = open;
            pattern.letters() >= 3 || pattern.parameters().next().is_some()
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_leaves_with_its_step_unless_it_is_still_needed() {
        let mut task = Task::from_toml(include_str!("../../../lea-core/tests/task-v1.toml")).unwrap();
        remove_step(&mut task, 0).unwrap();
        assert!(task.parameter("Client").is_none());
        assert!(task.to_toml().unwrap().contains("Invoice {#} saved for {*}"));
        // A hint of the last step names it.
        remove_step(&mut task, 3).unwrap();
        assert!(task.parameter("Reference").is_some());
        task.check().unwrap();
        assert!(swap_steps(&mut task, 7, 8).is_err() && swap_steps(&mut task, 0, usize::MAX).is_err());
    }
}
