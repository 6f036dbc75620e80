//! Putting steps in a loop or a branch. They are counted from 0.

use super::{refused, set_condition, unknown_step};
use lea_core::{Action, Code, Condition, Error, Remedy, Result, Step, Task, WindowRef, msg};
use std::collections::BTreeMap;
use std::ops::Range;

/// `steps` are done once for each of a record's lines, and the values that they enter become the lines'.
pub fn make_line_loop(task: &mut Task, steps: Range<usize>) -> Result<()> {
    check_whole(task, &steps)?;
    let count = task.line_parameters().next().map_or(1, |own| own.lines.len());
    let body = &mut task.steps[steps.clone()];
    let takes_line = |step: &Step| !step.action.fills_in() && !step.action.is_flow() && !step.is_unchecked();
    let last_entry = body.iter().rposition(|step| step.action.fills_in());
    if last_entry.is_none_or(|last| !body[last..].iter().any(takes_line)) {
        return Err(refused(
            msg!(
                "Each line would be typed over the one before: no step after its fields adds it to the record.",
                "Chaque ligne serait tapée par-dessus la précédente : aucune étape après ses champs ne l'ajoute à la fiche."
            ),
            msg!(
                "Take in the step that adds the line. For a grid, teach the task again with two lines.",
                "Incluez l'étape qui ajoute la ligne. Pour une grille, montrez de nouveau la tâche avec deux lignes."
            ),
        ));
    }
    // A field that still holds the line before was not taken by the application.
    body.iter_mut()
        .find(|step| matches!(step.action, Action::Set { .. }))
        .into_iter()
        .for_each(|step| step.blank = Some(String::new()));
    for step in &task.steps[steps.clone()] {
        let is_entered = |own: &&mut lea_core::Parameter| {
            step.action.parameter() == Some(&own.name) && own.may_be_constant() && !own.constant
        };
        for own in task.parameters.iter_mut().filter(is_entered).filter(|own| !own.is_per_line()) {
            own.lines = vec![own.value.clone().or(step.action.tick().map(str::to_owned)).unwrap_or_default(); count];
        }
    }
    enclose(task, steps, Action::EachLine {});
    Ok(())
}

/// `steps` are done only if `condition` holds, and the `otherwise` steps that follow them only if it does not.
pub fn make_branch(task: &mut Task, steps: Range<usize>, otherwise: usize, condition: Condition) -> Result<()> {
    let all = steps.start..steps.end + otherwise;
    check_whole(task, &steps).and_then(|()| check_whole(task, &all))?;
    enclose(task, all, Action::If {});
    if otherwise > 0 {
        task.steps.insert(steps.end + 1, Step::new(Action::Else {}, WindowRef::window(1), None));
    }
    set_condition(task, steps.start, condition)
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

fn enclose(task: &mut Task, steps: Range<usize>, opener: Action) {
    let place = task.steps[steps.start].place.clone();
    task.steps.insert(steps.end, Step::new(Action::End {}, WindowRef::window(1), None));
    task.steps.insert(steps.start, Step::new(opener, WindowRef { popup: false, ..place }, None));
}

/// Fails unless `steps` hold each of their loops and branches whole.
fn check_whole(task: &Task, steps: &Range<usize>) -> Result<()> {
    task.steps.get(steps.clone()).filter(|own| !own.is_empty()).ok_or_else(unknown_step)?;
    let is_cut = |at: usize| match &task.steps[at].action {
        Action::Else {} | Action::End {} => task.steps.blocks_around(at).next().is_none_or(|first| first < steps.start),
        action => action.opens_block() && task.steps.block_end(at).is_none_or(|end| end >= steps.end),
    };
    if !steps.clone().any(is_cut) {
        return Ok(());
    }
    Err(refused(
        msg!(
            "These steps hold only a part of a loop or a branch.",
            "Ces étapes ne contiennent qu'une partie d'une boucle ou d'un branchement."
        ),
        msg!("Take it in whole, or stay inside it.", "Prenez-le en entier, ou restez à l'intérieur."),
    ))
}
