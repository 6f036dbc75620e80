//! Starts a task's application.

use super::runner::{RunContext, Runner};
use crate::prepared::task::PreparedTask;
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{Code, Error, Remedy, Result, msg};
use lea_desktop::host;
use std::time::Duration;

const STARTING: Duration = Duration::from_secs(60);
/// An application that was just worked in may be about to show its window again.
pub(super) const REOPENING: Duration = Duration::from_secs(1);

/// Runs the task's `start` command if no window shows in which it could begin.
pub(super) fn open_application(runner: &mut Runner, context: &mut RunContext, prepared: &PreparedTask) -> Result<()> {
    let (task, Some(command)) = (&prepared.task, &prepared.task.start) else { return Ok(()) };
    let grace = if context.is_under_way { REOPENING } else { Duration::ZERO };
    let missing = match runner.wait(grace, |runner| find_opening(runner, context, prepared)) {
        Err(error) if error.code == Code::NoWindow => error,
        other => return other,
    };
    let shown = one_line(command);
    if !prepared.may_start {
        let next = msg!(
            "The task would start it with `{shown}`, but its commands are off.",
            "La tâche la lancerait avec `{shown}`, mais ses commandes sont désactivées."
        )
        .and(Remedy::ApproveCommands { task: task.name.clone() });
        return Err(Error { next, ..missing });
    }
    let text = msg!("Starting the application: {shown}", "Lancement de l'application : {shown}");
    runner.services.input_policy.log(&Entry::new(Event::Action, text.clone()).about(&task.name), None, false)?;
    context.observer.remark(&text);
    let not_started = |why: String| {
        let seconds = STARTING.as_secs();
        Error::stopped(
            Code::NotStarted,
            match why.is_empty() {
                true => msg!(
                    "`{shown}` opened no window of the task within {seconds} s.",
                    "`{shown}` n'a ouvert aucune fenêtre de la tâche en {seconds} s."
                ),
                false => msg!("`{shown}` failed ({why}).", "`{shown}` a échoué ({why})."),
            },
            msg!(
                "Open the application yourself, or correct the task's start command.",
                "Ouvrez l'application vous-même, ou corrigez la commande de démarrage de la tâche."
            )
            .and(Remedy::EditTask),
        )
    };
    let ending = host::launch(command, runner.services.desktop.private_address())
        .map_err(|error| not_started(error.to_string()))?;
    context.is_under_way = true;
    // A launcher may end at once, and leave the application running.
    let opened = runner.wait(STARTING, |runner| match ending.try_recv() {
        Ok(status) if !status.success() => Err(not_started(status.to_string())),
        _ => find_opening(runner, context, prepared),
    });
    opened.map_err(|error| if error.code == Code::NoWindow { not_started(String::new()) } else { error })
}

/// An application may open on its login, which a task at the start deals with.
fn find_opening(runner: &mut Runner, context: &mut RunContext, prepared: &PreparedTask) -> Result<()> {
    let own = runner.windows_of(&prepared.task, context.caller.is_none(), context.observer);
    let mut leading = (0..).map_while(|index| prepared.calls.get(&index));
    let is_open = |called: &PreparedTask| runner.windows_of(&called.task, false, context.observer).is_ok();
    if own.is_ok() || leading.any(is_open) { Ok(()) } else { own.map(drop) }
}
