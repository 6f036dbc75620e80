//! A step that runs another task.

use super::commands::timeout;
use super::launch::REOPENING;
use super::runner::{Played, RunContext, RunError, RunResult, Runner, unless_closed};
use crate::driver::StepError;
use crate::prepared::task::PreparedTask;
use lea_core::text::one_line;
use lea_core::{Error, StepReport, StepStatus, Task, msg};
use std::time::Duration;

/// Step `index`, from 0, which runs another task.
pub(super) fn call(
    runner: &mut Runner,
    context: &mut RunContext,
    (prepared, task): Played,
    index: usize,
) -> RunResult<()> {
    let (step, start, outer) = (&task.steps[index], runner.services.desktop.now(), context.caller);
    let outcome = prepared.called(index).map_err(RunError::from).and_then(|called| {
        if !wants_call(runner, context, (prepared, task), index, &called)? {
            return Ok(StepStatus::Skipped);
        }
        let was_preamble = context.is_preamble;
        context.caller = outer.or(Some(index + 1));
        context.is_preamble |= outer.is_none() && prepared.is_preamble(index);
        let played = runner.play_task(context, &called);
        (context.caller, context.is_preamble) = (outer, was_preamble);
        for (name, value) in called.values.read() {
            match prepared.task.parameter(&name).is_some_and(|own| own.kind == lea_core::ParameterKind::Read) {
                true => prepared.values.give_read(&name, &value),
                false => context.run.read.push((name, value)),
            }
        }
        played.map(|()| StepStatus::Verified).map_err(|error| within(&called.task, error))
    });
    let mark = match &outcome {
        Err(RunError::Unready(_)) => return outcome.map(drop),
        Err(RunError::Step(error)) => error.status,
        Ok(mark) => *mark,
    };
    let report = StepReport {
        number: index + 1,
        within: outer.map(|_| task.name.clone()),
        action: step.action.name(),
        words: task.step_in_words(step, None),
        mark,
        unchecked: false,
        milliseconds: runner.services.desktop.since(start).as_millis() as u64,
        // Its own steps tell that.
        timeline: Default::default(),
        method: None,
        healed: None,
        found: None,
    };
    context.observer.step(&report, None);
    context.run.steps.push(report);
    outcome.map(drop)
}

fn wants_call(
    runner: &mut Runner,
    context: &mut RunContext,
    (prepared, task): Played,
    index: usize,
    called: &PreparedTask,
) -> RunResult<bool> {
    let step = &task.steps[index];
    if !prepared.values.meet(&step.condition)? {
        return Ok(false);
    } else if step.condition.needs_screen() {
        let meets = runner.interpret(context, (prepared, task), index, Duration::ZERO, |interpreter| {
            interpreter.start().and_then(|()| interpreter.meets_screen(index))
        });
        // A window that is not open shows no text.
        if !unless_closed(meets)?.unwrap_or(step.condition.if_text.is_none() && step.condition.if_listed.is_none()) {
            return Ok(false);
        }
    }
    if !step.condition.optional {
        return Ok(true);
    }
    // Whichever shows first: where that task begins, or where this one goes on.
    let (start, sequel) =
        (runner.services.desktop.now(), (index..task.steps.len()).find(|at| task.steps[*at].target.is_some()));
    let patience = if sequel.is_some() || step.timeout.is_some() { timeout(step) } else { REOPENING };
    let limit = if context.is_under_way { patience } else { Duration::ZERO };
    loop {
        let outer = context.caller.replace(index + 1);
        let is_needed = runner.shows_target(context, (called, &called.values.fill_hints(&called.task)), 0);
        context.caller = outer;
        if is_needed? {
            return Ok(true);
        } else if runner.services.desktop.since(start) >= limit
            || sequel.map_or(Ok(false), |at| runner.shows_target(context, (prepared, task), at))?
        {
            return Ok(false);
        }
        runner.check_stop()?;
        runner.services.desktop.sleep(Duration::from_millis(100));
    }
}

fn within(task: &Task, error: RunError) -> RunError {
    let placed = |error: Error| {
        let (name, cause) = (one_line(&task.name), &error.cause);
        Error { cause: msg!("In the task « {name} »: {cause}", "Dans la tâche « {name} » : {cause}"), ..error }
    };
    match error {
        RunError::Unready(error) => RunError::Unready(placed(error)),
        RunError::Step(step) => RunError::Step(StepError { error: placed(step.error), ..step }),
    }
}
