//! Changes to a task that need no demonstration: a formula, a check, and which rows a loop takes.

use lea_core::text::{one_line, same_name};
use lea_core::{Action, Code, Condition, Error, Parameter, ParameterKind, Remedy, Result, Step, Task, msg, names_in};
use std::collections::BTreeMap;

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
    let count = task
        .line_parameters()
        .next()
        .filter(|_| user.is_some_and(|at| task.steps.is_in_lines(at)))
        .map_or(0, |own| own.lines.len());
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
pub fn add_check(task: &mut Task, action: Action, condition: Condition, number: Option<usize>) -> Result<usize> {
    let steps = &task.steps;
    // A record is skipped as soon as its search has answered.
    let searched = condition.if_listed.iter().chain(&condition.unless_listed).next().and_then(|name| {
        let typed = steps.iter().position(|step| step.action.parameter().is_some_and(|own| same_name(own, name)))?;
        let sends = |step: &Step| {
            matches!(step.action, Action::Key { .. })
                || step
                    .target
                    .iter()
                    .any(|own| own.bounds.y < steps[typed].target.as_ref().map_or(0, |field| field.bounds.bottom()))
        };
        Some(typed + 1 + usize::from(steps.get(typed + 1).is_some_and(|next| !next.action.fills_in() && sends(next))))
    });
    let saving = || {
        steps
            .iter()
            .rposition(|step| step.commits && (step.is_named_save() || step.has_saved()))
            .or_else(|| steps.iter().rposition(|step| step.commits))
    };
    let index = number.map(|own| own.wrapping_sub(1)).or(searched).or_else(saving).unwrap_or(steps.len());
    let Some(near) = steps.get(index).or(steps.last().filter(|_| index == steps.len())) else {
        let cause = msg!("The task has no such step.", "La tâche n'a pas cette étape.");
        return Err(Error::bad_input(
            Code::UnknownStep,
            cause,
            msg!("Give one of its steps' numbers.", "Donnez le numéro d'une de ses étapes."),
        ));
    };
    let check = Step { condition, ..Step::new(action, near.place.clone(), None) };
    let count = task.line_parameters().next().filter(|_| steps.is_in_lines(index)).map_or(0, |own| own.lines.len());
    check.condition.formulas().try_for_each(|formula| add_inputs(task, formula, count))?;
    task.steps.insert(index, check);
    *task = task.clone().versioned();
    task.check().map(|()| index + 1)
}

/// `only` has each (header, cell) that a row must have. What is `None` stays as it is.
pub fn choose_rows(task: &mut Task, only: Option<BTreeMap<String, String>>, next: Option<String>) -> Result<()> {
    let rows = task
        .steps
        .iter_mut()
        .find_map(|step| if let Action::EachRow(rows) = &mut step.action { Some(rows) } else { None });
    let rows = rows.ok_or_else(|| {
        let cause = msg!(
            "This task has no loop on the rows of a list.",
            "Cette tâche n'a pas de boucle sur les lignes d'une liste."
        );
        Error::bad_input(
            Code::BadTask,
            cause,
            msg!("Show her the same work on two rows.", "Montrez-lui le même travail sur deux lignes.")
                .and(Remedy::RecordTask),
        )
    })?;
    (rows.only, rows.next) = (only.unwrap_or(rows.only.clone()), next.or(rows.next.clone()));
    task.check()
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
