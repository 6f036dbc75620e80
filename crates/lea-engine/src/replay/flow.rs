//! Which step comes next: loops, branches, and the checks that stop a run or skip its record.

use super::conditions;
use super::interpreter::Interpreter;
use super::line_places::LinePlaces;
use super::worklist::Worklist;
use crate::driver::actionability::glance_at_target;
use crate::driver::controls::scroll;
use crate::driver::{Command, Driver, StepError, StepResult, error, review};
use lea_core::text::{match_key, one_line};
use lea_core::{Action, Block, Code, Message, Remedy, Role, Step, StepStatus, msg};
use std::cell::RefCell;
use std::rc::Rc;

/// Where a run stands in its loops. It outlasts the tasks that they run.
#[derive(Default)]
pub(super) struct Flow {
    pub line_places: Rc<RefCell<LinePlaces>>,
    pub worklist: Option<Worklist>,
    /// Why a check has left the record out.
    pub skipped: Option<Message>,
}

pub(super) struct Decision {
    /// From 0.
    pub next: usize,
    pub status: StepStatus,
    /// What to report in the place of the step's own words.
    pub words: Option<Message>,
}

/// Where step `index` leads, if it is an `else` or an `end`. A loop's leads back to its first step.
pub(super) fn jump(steps: &Block, index: usize) -> Option<usize> {
    match steps[index].action {
        Action::Else {} => steps.part_end(index),
        Action::End {} => {
            steps.blocks_around(index).next().filter(|first| steps[*first].action.is_loop()).or(Some(index + 1))
        }
        _ => None,
    }
}

/// For a step that opens a block, or is a check.
pub(super) fn decide(interpreter: &mut Interpreter, index: usize, command: &Command) -> StepResult<Decision> {
    let (task, values) = (interpreter.commands.task, interpreter.commands.values);
    let (step, end) = (&task.steps[index], task.steps.part_end(index).unwrap_or(index));
    let to = |next, status| Decision { next, status, words: None };
    let is_under_way = match step.action {
        Action::EachLine {} => values.line().is_some(),
        Action::EachRow(_) => interpreter.flow.worklist.is_some(),
        _ => false,
    };
    if !is_under_way && !interpreter.is_wanted(index, command)? {
        if task.steps[end].action == (Action::Else {}) && step.action.opens_block() {
            check_given(interpreter, end)?;
        }
        return Ok(if step.action.opens_block() {
            to(end + 1, StepStatus::Skipped)
        } else {
            to(index + 1, StepStatus::Skipped)
        });
    }
    let turn = match &step.action {
        Action::EachLine {} => next_line(interpreter, step, command)?,
        Action::EachRow(rows) => Worklist::next_turn(interpreter, index, rows)?,
        Action::Stop {} => return Err(check_failed(&reason(interpreter, step))),
        Action::Skip {} => {
            let rows =
                task.steps.blocks_around(index).find(|first| matches!(task.steps[*first].action, Action::EachRow(_)));
            interpreter.flow.skipped = rows.is_none().then(|| reason(interpreter, step));
            interpreter.driver.form.forget_entries();
            values.go_to_line(values.line().filter(|_| rows.is_some_and(|first| task.steps.is_in_lines(first))));
            return Ok(to(rows.unwrap_or(task.steps.len()), StepStatus::Verified));
        }
        _ => return check_given(interpreter, index).map(|()| to(index + 1, StepStatus::Verified)),
    };
    let (next, words) = match turn {
        Turn::Next(words) => (index + 1, words),
        Turn::Over(words) => (end + 1, words),
    };
    let read = task.steps[index..end].iter().filter(|own| next < end && matches!(own.action, Action::Read { .. }));
    read.filter_map(|own| own.action.parameter()).for_each(|name| values.forget_read(name));
    interpreter.commands.renew_targets();
    Ok(Decision { next, status: StepStatus::Verified, words: Some(words) })
}

/// The part of a branch that begins at step `index` must not take its values from the demonstration.
fn check_given(interpreter: &Interpreter, index: usize) -> StepResult<()> {
    let (task, values) = (interpreter.commands.task, interpreter.commands.values);
    let own = (index + 1..task.steps.part_end(index).unwrap_or(index))
        .filter(|at| task.steps.depth(*at) == task.steps.depth(index) + 1);
    let entered = own
        .map(|at| &task.steps[at])
        .filter(|step| step.action.fills_in() && values.meet(&step.condition) != Ok(false));
    let names: Vec<String> = entered
        .filter_map(|step| step.action.parameter())
        .filter(|name| values.is_omitted(name))
        .map(str::to_owned)
        .collect();
    let listed = one_line(&names.join(" », « "));
    let cause = msg!(
        "This case needs « {listed} », which the run was not given.",
        "Ce cas demande « {listed} », que l'exécution n'a pas reçu."
    );
    if names.is_empty() {
        Ok(())
    } else {
        Err(error::refuse(Code::MissingValue, cause, Remedy::GiveValues { task: task.name.clone(), names }))
    }
}

pub(super) enum Turn {
    Next(Message),
    Over(Message),
}

fn next_line(interpreter: &mut Interpreter, step: &Step, command: &Command) -> StepResult<Turn> {
    let values = interpreter.commands.values;
    let (line, count) = (values.line().map_or(0, |last| last + 1), values.line_count());
    if line == 0 {
        interpreter.flow.line_places.take();
        check_blank(&mut interpreter.driver, step, command)?;
    } else {
        review::before_next_line(&mut interpreter.driver)?;
    }
    values.go_to_line((line < count).then_some(line));
    let number = line + 1;
    Ok(match line < count {
        true => Turn::Next(msg!("Line {number} of {count}", "Ligne {number} sur {count}")),
        false => Turn::Over(msg!("Lines entered: {count}", "Lignes saisies : {count}")),
    })
}

/// Whether the line after the current one has its first control already, so that none need be added.
pub(super) fn has_next_line(interpreter: &Interpreter, index: usize) -> bool {
    let (commands, steps) = (&interpreter.commands, &interpreter.commands.task.steps);
    let first =
        steps.blocks_around(index).find(|first| steps[*first].action == Action::EachLine {}).map(|first| first + 1);
    let Some(first) = first.filter(|first| steps[*first].pitch > 0 && steps[index].action.click().is_some()) else {
        return false;
    };
    let next = commands.on_line(first, commands.values.line().map(|line| line + 1));
    next.role().is_some_and(Role::takes_value) && glance_at_target(&interpreter.driver, &next).is_some()
}

/// A line that an unfinished record left must not be saved with this one.
pub(super) fn check_blank(driver: &mut Driver, step: &Step, command: &Command) -> StepResult<()> {
    let Some(blank) = step.blank.as_ref().filter(|_| step.target.is_some()) else { return Ok(()) };
    if step.action.fills_in() {
        scroll::bring_into_view(driver, command)?;
    }
    let taught = command.target()?.bounds;
    let other_text = |driver: &Driver| {
        let (capture, bounds) = match glance_at_target(driver, command) {
            Some(own) => (!own.shows_hint()).then_some((own.capture, own.found.bounds))?,
            // Lines that are left may have pushed its neighbours away.
            None if !step.action.fills_in() => ((*driver.snapshot().at(&step.place).first()?).clone(), taught),
            None => return None,
        };
        let text = driver.view(&capture).text_over(bounds);
        (!text.is_empty() && match_key(&text) != match_key(blank)).then_some(text)
    };
    // The last record's form may still be on its way out.
    if driver.wait_for(conditions::MAY_COME, |driver| other_text(driver).is_none().then_some(()))?.is_some() {
        return Ok(());
    }
    let shown = one_line(&driver.redactor.text(&other_text(driver).unwrap_or_default()));
    Err(error::refuse(
        Code::Leftover,
        msg!(
            "The form has a line already, with « {shown} », and had none there when it was taught.",
            "Le formulaire a déjà une ligne, avec « {shown} », et n'en avait pas là à l'apprentissage."
        ),
        msg!(
            "Clear it or open the form afresh, then run again. A reset in the task would do that by itself.",
            "Effacez-la ou rouvrez le formulaire, puis relancez. Une remise à zéro dans la tâche le ferait d'elle-même."
        ),
    ))
}

/// The check's title or its condition, with the values that it compared.
fn reason(interpreter: &Interpreter, step: &Step) -> Message {
    let (task, values) = (interpreter.commands.task, interpreter.commands.values);
    let what = step
        .title
        .as_ref()
        .map_or_else(|| task.step_in_words(step, None), |title| Message::untranslated(one_line(title)));
    let mut compared: Vec<String> = step
        .condition
        .parameters()
        .filter_map(|name| Some(one_line(&format!("{name} = « {} »", values.get(name)?))))
        .collect();
    compared.dedup();
    match compared.join(", ") {
        none if none.is_empty() => msg!("{what}.", "{what}."),
        compared => msg!("{what} ({compared}).", "{what} ({compared})."),
    }
}

fn check_failed(reason: &Message) -> StepError {
    error::refuse(
        Code::CheckFailed,
        msg!(
            "A check of the task stopped the run: {reason}",
            "Un contrôle de la tâche a arrêté l'exécution : {reason}"
        ),
        msg!("Compare the record with the application.", "Comparez la fiche à l'application."),
    )
}
