//! Puts the steps of a demonstration into a task: between two of its own, or in the place of its last ones.
use super::repeats::{is_same_action, is_same_control, rename};
use lea_core::{
    Action, Code, Effect, Error, Message, Parameter, ParameterKind, Pattern, Result, Step, StepId, Task, msg, names_in,
};

/// Steps count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splice {
    Before(usize),
    /// This step and all that follow give way.
    From(usize),
}

impl Splice {
    /// Fails if nothing could be put there, before a person shows anything.
    pub fn check(self, task: &Task) -> Result<()> {
        match self {
            Self::Before(index) | Self::From(index) if index > task.steps.len() => Err(Error::bad_input(
                Code::UnknownStep,
                msg!("The task has no such step.", "La tâche n'a pas cette étape."),
                msg!("Give one of its steps' numbers.", "Donnez le numéro d'une de ses étapes."),
            )),
            Self::From(index) if let Some(number) = task.steps.blocks_around(index).last().map(|first| first + 1) => {
                Err(Error::bad_input(
                    Code::BadEdit,
                    msg!(
                        "That step is inside a loop or a branch.",
                        "Cette étape est dans une boucle ou un branchement."
                    ),
                    msg!(
                        "Teach the task again from step {number}, where that begins.",
                        "Montrez-la de nouveau à partir de l'étape {number}, où cela commence."
                    ),
                ))
            }
            _ => Ok(()),
        }
    }

    /// Those that keep their names and their values, whatever is shown.
    pub(crate) fn kept_parameters(self, task: &Task) -> Vec<Parameter> {
        let Self::From(first) = self else { return task.parameters.clone() };
        task.parameters
            .iter()
            .filter(|own| is_used(task, task.steps[..first].iter().chain(&task.reset), own))
            .cloned()
            .collect()
    }
}

pub(super) fn splice(task: &Task, place: Splice, mut part: Task) -> Result<Task> {
    part.steps.iter_mut().for_each(|step| step.id = StepId::default());
    let mut new = task.clone();
    match place {
        Splice::Before(_)
            if part.steps.iter().any(|new| {
                new.has_confirmation() && task.steps.iter().any(|old| old.commits && is_same_step(old, new))
            }) =>
        {
            return Err(unchanged(msg!(
                "it saves the record, which the task does already",
                "cela enregistre la fiche, ce que la tâche fait déjà"
            )));
        }
        Splice::Before(index) => insert(&mut new, index, std::mem::take(&mut part.steps), &part)?,
        Splice::From(first) => teach_again(&mut new, first, &mut part, &place.kept_parameters(task)),
    }
    add_dialogs(&mut new, &part);
    Ok(new.with_ids_after(task))
}

pub(super) fn is_same_step(old: &Step, new: &Step) -> bool {
    let is_same_target = |(old, new): (&lea_core::Target, _)| old.looks().any(|look| is_same_control(look, new));
    is_same_action(old, new)
        && old.target.as_ref().zip(new.target.as_ref()).map_or(old.target == new.target, is_same_target)
}

pub(super) fn add_dialogs(task: &mut Task, part: &Task) {
    for dialog in &part.taught_dialogs {
        task.taught_dialogs.extend((!task.taught_dialogs.contains(dialog)).then(|| dialog.clone()));
    }
    for rule in &part.rules {
        task.rules.extend((!task.rules.contains(rule)).then(|| rule.clone()));
    }
}

/// Puts `steps` before step `index`, with the parameters of `part` that they bring.
pub(super) fn insert(task: &mut Task, index: usize, steps: impl IntoIterator<Item = Step>, part: &Task) -> Result<()> {
    let mut steps: Vec<Step> = steps.into_iter().collect();
    let line_count = task.line_count_at(index);
    for step in steps.iter_mut().filter(|step| line_count > 0 && step.action.fills_in()) {
        step.pitch = pitch_beside(task, index, step)?;
    }
    for own in part.parameters.iter().filter(|own| is_used(part, steps.iter(), own)) {
        let taught = own.value.clone().unwrap_or_else(|| "yes".into());
        let lines = if own.may_be_constant() { vec![taught; line_count] } else { Vec::new() };
        task.parameters.extend(task.parameter(&own.name).is_none().then(|| Parameter { lines, ..own.clone() }));
    }
    for pattern in steps.iter_mut().flat_map(Step::patterns_mut) {
        *pattern = pattern.renamed(&|name| task.parameter(name).map(|own| own.name.clone()));
    }
    task.steps.splice(index..index, steps);
    Ok(())
}

/// A control of a loop's lines is taught on the first one, or it would be filled in there on every turn.
fn pitch_beside(task: &Task, index: usize, step: &Step) -> Result<u16> {
    let first =
        task.steps.blocks_around(index).find(|own| task.steps[*own].action == Action::EachLine {}).unwrap_or(index);
    let mut others =
        task.steps[first..task.steps.block_end(first).unwrap_or(first)].iter().filter(|own| own.pitch > 0).peekable();
    let is_level = |other: &&Step| {
        let pair = other.target.as_ref().zip(step.target.as_ref());
        pair.is_some_and(|(a, b)| (a.bounds.centre().y - b.bounds.centre().y).abs() < i32::from(other.pitch) / 2)
    };
    match others.peek() {
        None => Ok(0),
        Some(_) => others.find(is_level).map(|other| other.pitch).ok_or_else(|| {
            unchanged(msg!(
                "it was not shown on the first of the lines",
                "cela n'a pas été montré sur la première des lignes"
            ))
        }),
    }
}

/// A control that is shown again keeps its step's id, name and condition, and its parameter's name and formula.
fn teach_again(task: &mut Task, first: usize, part: &mut Task, kept: &[Parameter]) {
    let (mut old, mut names) = (task.steps.split_off(first), Vec::<(String, String)>::new());
    let bound: Vec<Pattern> = old
        .iter()
        .flat_map(|step| &step.effects)
        .filter_map(Effect::pattern)
        .filter(|own| own.parameters().next().is_some() && own.letters() >= 6)
        .cloned()
        .collect();
    let mut pairs = Vec::new();
    for (index, step) in part.steps.iter().enumerate().filter(|(_, step)| !step.action.is_flow()) {
        let Some(then) = old.iter().position(|then| is_same_step(then, step)).map(|at| old.remove(at)) else {
            continue;
        };
        let renamed =
            step.action.parameter().zip(then.action.parameter()).map(|(new, old)| (new.to_owned(), old.to_owned()));
        let is_free = |(new, old): &(String, String)| {
            let is_taken =
                part.parameters.iter().any(|own| own.name == *old && own.name != *new && !kept.contains(own));
            !is_taken && names.iter().all(|pair| pair.0 != *new && pair.1 != *old)
        };
        names.extend(renamed.filter(is_free));
        pairs.push((index, then));
    }
    let name = |new: &str| names.iter().find(|(own, _)| own == new).map_or(new, |(_, old)| old).to_owned();
    part.steps.iter_mut().for_each(|step| rename(step, &name));
    // The record that was on the screen gave its values to the messages, where they would stay as fixed words.
    for pattern in
        part.steps.iter_mut().filter(|_| first > 0).flat_map(|step| &mut step.effects).filter_map(Effect::pattern_mut)
    {
        let shown = pattern.to_string().replace("{#}", "1");
        bound
            .iter()
            .find(|own| !shown.contains('{') && own.matches(&shown))
            .into_iter()
            .for_each(|own| *pattern = own.clone());
    }
    for (index, then) in pairs {
        let step = &mut part.steps[index];
        (step.id, step.title) = (then.id, then.title);
        step.condition = if step.condition == Default::default() { then.condition } else { step.condition.clone() };
        // The application may have held other values than the taught ones, which then show as fixed words.
        if first > 0 {
            let is_bound = |own: &Effect| own.pattern().is_some_and(|text| text.parameters().next().is_some());
            step.effects.extend(
                then.effects.into_iter().filter(|own| is_bound(own) && !step.effects.contains(own)).collect::<Vec<_>>(),
            );
            step.shows = if step.shows.is_empty() { then.shows } else { std::mem::take(&mut step.shows) };
        }
    }
    let mut parameters: Vec<Parameter> = Vec::new();
    for own in &part.parameters {
        let shown = Parameter { name: name(&own.name), ..own.clone() };
        let merged = match task.parameters.iter().find(|then| then.name == shown.name) {
            Some(then) if kept.contains(then) || then.kind == ParameterKind::Computed => then.clone(),
            Some(then) => Parameter { constant: then.constant && shown.may_be_constant(), ..shown },
            None => shown,
        };
        parameters.extend(parameters.iter().all(|other| other.name != merged.name).then_some(merged));
    }
    task.steps.append(&mut part.steps);
    let others = task.parameters.iter().filter(|then| parameters.iter().all(|own| own.name != then.name));
    let in_formulas = |then: &&Parameter| {
        let conditions = task.steps.iter().flat_map(|step| step.condition.parameters());
        parameters
            .iter()
            .flat_map(|own| &own.formula)
            .flat_map(|own| names_in(own))
            .chain(conditions)
            .any(|name| name == then.name)
    };
    let needed: Vec<Parameter> = others.filter(in_formulas).cloned().collect();
    parameters.extend(needed);
    for pattern in task.steps.iter_mut().flat_map(Step::patterns_mut) {
        *pattern = pattern.renamed(&|name| parameters.iter().find(|own| own.name == name).map(|own| own.name.clone()));
    }
    task.parameters = parameters;
    if first == 0 {
        (task.windows, task.taught_dialogs) = (part.windows.clone(), Vec::new());
    }
}

fn is_used<'s>(task: &Task, mut steps: impl Iterator<Item = &'s Step>, parameter: &Parameter) -> bool {
    steps.any(|step| {
        let cells = if let Action::EachRow(rows) = &step.action { Some(rows.cells.keys()) } else { None };
        let names = step.action.parameter().into_iter().chain(step.row_parameter()).chain(step.condition.parameters());
        names.chain(cells.into_iter().flatten().map(String::as_str)).any(|name| task.sources(name).contains(&parameter))
    })
}

pub(super) fn unchanged(why: Message) -> Error {
    Error::stopped(
        Code::BadEdit,
        msg!(
            "Léa cannot add what you showed: {why}. The task is unchanged.",
            "Léa ne peut pas ajouter ce que vous avez montré : {why}. La tâche est inchangée."
        ),
        lea_core::Remedy::TeachAgain,
    )
}
