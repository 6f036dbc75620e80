//! Brings the form back to its start after a row that did not finish.

use super::leftovers;
use super::runner::{RunContext, RunError, RunResult, Runner, unless_closed};
use super::taught_dialogs::acts_in;
use crate::driver::actionability::close_popup;
use crate::driver::verify::{LATE_REFUSAL, changes_since, shows_line};
use crate::driver::{Driver, InputKind, StepResult, Timing};
use crate::perception::snapshot::WindowKind;
use crate::prepared::task::PreparedTask;
use lea_core::{Action, Checkpoint, Code, Effect, Pattern, Step, Task};
use std::time::Duration;

/// Seconds. A form that is already clear shows nothing when it is cleared, so no effect is waited for long.
const RESET_TIMEOUT: u32 = 3;
const SLOW_SAVE: Duration = Duration::from_secs(4);
/// For a save that this very process has already waited for in vain.
const OVERDUE_SAVE: Duration = Duration::from_secs(20);
const MOST_WINDOWS: usize = 6;

/// Waits for the answer to a save that was under way when a row was cut off, or the next row would take it for its own.
pub(super) fn await_save(
    runner: &mut Runner,
    context: &mut RunContext,
    prepared: &PreparedTask,
    cut_off: &Checkpoint,
) -> RunResult<()> {
    let (task, index) = (with_reset(prepared), cut_off.step.wrapping_sub(1));
    let Some(step) = task.steps.get(index).filter(|step| step.commits && cut_off.committed) else { return Ok(()) };
    let values = prepared.values.shown();
    let own_message = |effect: &Effect| match effect {
        Effect::Appeared { text } if text.parameters().next().is_some() => Some(text.filled(&values)),
        _ => None,
    };
    let messages: Vec<Pattern> = step.effects.iter().filter_map(own_message).collect();
    let waited = runner.interpret(context, (prepared, &task), index, Duration::ZERO, |interpreter| {
        interpreter.start()?;
        let (before, expected) = (interpreter.driver.snapshot().clone(), interpreter.expectation(index));
        let has_answered = |driver: &Driver| {
            shows_line(driver, |line| messages.iter().any(|text| text.matches_reading(line, &values)))
                || changes_since(driver, &before).iter().any(|change| expected.is_met_by(change))
        };
        let own = interpreter.commands.timeout(index);
        let usual = if step.timeout.is_some() { own } else { own.max(SLOW_SAVE) };
        let limit = if interpreter.earlier.is_owed { OVERDUE_SAVE.max(usual) } else { usual };
        let answer = interpreter.driver.wait_for(limit, |driver| has_answered(driver).then_some(()))?;
        interpreter.earlier.is_owed &= answer.is_none();
        // A refusal that follows it is not the next row's either.
        answer.map_or(Ok(()), |()| interpreter.driver.settle_from_now(LATE_REFUSAL))
    });
    unless_closed(waited).map(drop)
}

/// Closes what the row left open, does the task's `reset` steps, and takes back any text that the row added.
pub(super) fn reset_form(
    runner: &mut Runner,
    context: &mut RunContext,
    prepared: &PreparedTask,
    cut_off: &Checkpoint,
) -> RunResult<()> {
    let (task, first) = (with_reset(prepared), prepared.task.steps.len());
    let has_reset = first < task.steps.len();
    unless_closed(runner.interpret(context, (prepared, &task), 0, Duration::ZERO, |interpreter| {
        interpreter.start()?;
        close_what_is_open(&mut interpreter.driver, if has_reset { &[] } else { &task.steps })
    }))?;
    // The application may have been opened afresh since.
    if has_reset && (task.steps[first].condition.optional || runner.shows_target(context, (prepared, &task), first)?) {
        for index in first..task.steps.len() {
            match runner.play_steps(context, (prepared, &task), index..index + 1) {
                Err(RunError::Step(error)) if error.code() == Code::EffectNotSeen => {}
                played => unless_closed(played).map(drop)?,
            }
        }
    }
    for appended in cut_off.appended.iter().rev() {
        let Some((owner, task)) = prepared.named(&appended.task).map(|owner| (owner, with_reset(owner))) else {
            continue;
        };
        let is_it = |step: &Step| step.id == appended.step && matches!(step.action, Action::Type { .. });
        let Some(index) = task.steps.iter().position(is_it) else { continue };
        context.caller = (owner.task.name != prepared.task.name).then_some(cut_off.step);
        unless_closed(runner.interpret(context, (owner, &task), index, Duration::ZERO, |interpreter| {
            interpreter.start()?;
            leftovers::take_back(interpreter, index, appended, cut_off)
        }))?;
    }
    Ok(())
}

/// Closes the lists and menus that are open, and the dialogs that `steps` work in.
fn close_what_is_open(driver: &mut Driver, steps: &[Step]) -> StepResult<()> {
    driver.settle(leftovers::AT_REST)?;
    for _ in 0..MOST_WINDOWS {
        let dialog = driver.snapshot().parts(WindowKind::Dialog).next().filter(|dialog| acts_in(steps, dialog.title()));
        let Some((window, is_popup)) = driver.snapshot().popup().or(dialog).map(|own| (own.id(), own.is_popup()))
        else {
            break;
        };
        if !is_popup && !driver.has_keyboard(window) {
            driver.desktop.activate(window)?;
        }
        close_popup(driver, InputKind::Cleanup, window)?;
        driver.settle(Timing::SAFE.aftermath)?;
        if driver.snapshot().get(window).is_some() {
            break;
        }
    }
    Ok(())
}

/// The task with its reset as its last steps.
fn with_reset(prepared: &PreparedTask) -> Task {
    let mut task = prepared.values.fill_hints(&prepared.task);
    let brief =
        |step: Step| Step { timeout: step.timeout.or((!step.effects.is_empty()).then_some(RESET_TIMEOUT)), ..step };
    task.steps.extend(std::mem::take(&mut task.reset).into_iter().map(brief));
    task
}
