//! The values that a task works out, and the checks that it makes.

use lea_core::text::{one_line, same_name};
use lea_core::{Action, Code, Condition, Error, Parameter, ParameterKind, Result, Step, Target, Task, msg, names_in};

/// With `None`, the parameter is given again, as any other.
pub fn set_formula(task: &mut Task, name: &str, formula: Option<&str>) -> Result<()> {
    let old = task
        .parameter(name)
        .filter(|own| !matches!(own.kind, ParameterKind::Secret | ParameterKind::Read))
        .cloned()
        .ok_or_else(|| {
            let name = one_line(name);
            let cause =
                msg!("This task enters no value « {name} ».", "Cette tâche ne saisit pas de valeur « {name} ».");
            Error::bad_input(
                Code::UnknownParameter,
                cause,
                msg!("Choose one of its parameters.", "Choisissez l'un de ses paramètres."),
            )
        })?;
    let uses = |step: &Step| step.action.parameter().is_some_and(|own| same_name(own, &old.name));
    let user = task.steps.iter().position(uses);
    let count = user.map_or(0, |at| task.line_count_at(at));
    formula.into_iter().try_for_each(|formula| add_inputs(task, formula, count))?;
    let kind = if formula.is_some() {
        ParameterKind::Computed
    } else {
        user.map_or(ParameterKind::Text, |at| task.steps[at].action.kind_taken())
    };
    let lines = vec![old.value.clone().unwrap_or_default(); if formula.is_some() { 0 } else { count }];
    let new = Parameter { kind, lines, formula: formula.map(str::to_owned), constant: false, ..old.clone() };
    task.parameters.iter_mut().filter(|own| **own == old).for_each(|own| *own = new.clone());
    task.check()
}

/// Puts `action`, which stops or skips, before step `number`, from 1. By default that is the step that saves. Gives
/// the check's own number.
pub fn add_check(task: &mut Task, action: Action, mut condition: Condition, number: Option<usize>) -> Result<usize> {
    let mut searched = None;
    if let Some(name) = condition.if_listed.as_mut().filter(|_| number.is_none()) {
        let (after, own) = search_of(task, name)?;
        // A search saves nothing, so a record that it leaves out is not in doubt.
        (task.steps[after - 1].commits, searched, *name) = (false, Some(after), own);
    }
    let steps = &task.steps;
    let saving = || {
        steps
            .iter()
            .rposition(|step| step.commits && (step.is_named_save() || step.has_saved()))
            .or_else(|| steps.iter().rposition(|step| step.commits))
    };
    let index = number.map(|own| own.wrapping_sub(1)).or(searched).or_else(saving).unwrap_or(steps.len());
    let Some(near) = steps.get(index).or(steps.last().filter(|_| index == steps.len())) else {
        return Err(super::unknown_step());
    };
    let check = Step { condition, ..Step::new(action, near.place.clone(), None) };
    let count = task.line_count_at(index);
    check.condition.formulas().try_for_each(|formula| add_inputs(task, formula, count))?;
    task.steps.insert(index, check);
    *task = task.clone().with_ids_after(task);
    task.check().map(|()| index + 1)
}

/// For step `index`, counted from 0 through the reset.
pub fn set_condition(task: &mut Task, index: usize, condition: Condition) -> Result<()> {
    let count = task.line_count_at(index);
    condition.formulas().try_for_each(|formula| add_inputs(task, formula, count))?;
    super::step_mut(task, index).map(|step| step.condition = condition)
}

/// The step after the search for `name`, from 0, and the parameter that it types. A form may have asked for the same
/// value under another name.
fn search_of(task: &Task, name: &str) -> Result<(usize, String)> {
    let (steps, taught) = (&task.steps, task.parameter(name).and_then(|own| own.value.as_ref()));
    let is_it = |own: &&str| {
        same_name(own, name) || (taught.is_some() && task.parameter(own).and_then(|own| own.value.as_ref()) == taught)
    };
    let search = |(at, step): (usize, &Step)| {
        let (own, next) = (step.action.parameter().filter(is_it)?, steps.get(at + 1)?);
        let is_beside = |(field, button): (&Target, &Target)| {
            button.bounds.y < field.bounds.bottom() && field.bounds.y < button.bounds.bottom()
        };
        let sends = matches!(next.action, Action::Key { .. })
            || step.target.as_ref().zip(next.target.as_ref()).is_some_and(is_beside);
        let is_search = !next.action.fills_in() && !next.has_saved() && !next.is_named_save();
        let goes_on = steps[at + 2..].iter().any(|later| later.commits || later.action.fills_in());
        (is_search && goes_on).then(|| (at + 1 + usize::from(sends), own.to_owned()))
    };
    steps.iter().enumerate().find_map(search).ok_or_else(|| {
        let name = one_line(name);
        Error::bad_input(
            Code::BadTask,
            msg!("This task has no search for « {name} ».", "Cette tâche ne recherche pas « {name} »."),
            msg!(
                "Name the parameter of its search box, or teach it again with the search first.",
                "Nommez le paramètre de sa zone de recherche, ou montrez-la de nouveau en commençant par la recherche."
            ),
        )
    })
}

/// A name that is no parameter yet becomes one, to be given or to come from a column. `lines` is how many were taught.
fn add_inputs(task: &mut Task, formula: &str, lines: usize) -> Result<()> {
    lea_engine::check_formula(formula)?;
    for name in names_in(formula) {
        if task.parameter(name).is_none() {
            task.parameters.push(Parameter {
                lines: vec![String::new(); lines],
                ..Parameter::new(name, ParameterKind::Text, None)
            });
        }
    }
    Ok(())
}
