//! What a task launches: its application, and other tasks.

use super::halt::Halt;
use super::runner::{NO_WINDOW, Played, Playing, Runner, Trouble};
use crate::prepared::task::PreparedTask;
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{Code, Error, Remedy, Result, StepReport, StepStatus, Task, msg};
use lea_desktop::host;
use std::time::{Duration, Instant};

const STARTING: Duration = Duration::from_secs(60);
/// An application that was just worked in may be about to show its window again.
const REOPENING: Duration = Duration::from_secs(1);

impl Runner<'_> {
    /// Runs the task's `start` command if no window shows in which it could begin.
    pub(super) fn open_application(&mut self, playing: &mut Playing, script: &PreparedTask) -> Result<()> {
        let (task, Some(command)) = (&script.task, &script.task.start) else { return Ok(()) };
        let grace = if playing.is_under_way { REOPENING } else { Duration::ZERO };
        let missing = match self.wait(grace, |runner| runner.find_opening(playing, script)) {
            Err(error) if error.code == NO_WINDOW => error,
            other => return other,
        };
        let shown = one_line(command);
        if !script.may_start {
            let next = msg!(
                "The task would start it with `{shown}`, but its commands are off.",
                "La tâche la lancerait avec `{shown}`, mais ses commandes sont désactivées."
            )
            .and(Remedy::ApproveCommands { task: task.name.clone() });
            return Err(Error { next, ..missing });
        }
        let text = msg!("Starting the application: {shown}", "Lancement de l'application : {shown}");
        self.setup.warden.log(&Entry::new(Event::Action, text.clone()).about(&task.name), None, false)?;
        playing.observer.remark(&text);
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
                    "Try it in a terminal, and correct the task's `start`.",
                    "Essayez-la dans un terminal, et corrigez le `start` de la tâche."
                )
                .and(Remedy::EditTask),
            )
        };
        let ending = host::launch(command).map_err(|error| not_started(error.to_string()))?;
        playing.is_under_way = true;
        // A launcher may end at once, and leave the application running.
        let opened = self.wait(STARTING, |runner| match ending.try_recv() {
            Ok(status) if !status.success() => Err(not_started(status.to_string())),
            _ => runner.find_opening(playing, script),
        });
        opened.map_err(|error| if error.code == NO_WINDOW { not_started(String::new()) } else { error })
    }

    /// An application may open on its login, which a task at the start deals with.
    fn find_opening(&mut self, playing: &mut Playing, script: &PreparedTask) -> Result<()> {
        let own = self.windows_of(&script.task, playing.caller.is_none(), playing.observer);
        let mut leading = (0..).map_while(|index| script.calls.get(&index));
        let is_open = |called: &PreparedTask| self.windows_of(&called.task, false, playing.observer).is_ok();
        if own.is_ok() || leading.any(is_open) { Ok(()) } else { own.map(drop) }
    }

    /// Step `index`, from 0, which runs another task.
    pub(super) fn call(
        &mut self,
        playing: &mut Playing,
        script: &PreparedTask,
        task: &Task,
        index: usize,
    ) -> Played<()> {
        let (step, start, outer) = (&task.steps[index], Instant::now(), playing.caller);
        let outcome = script.called(index).map_err(Trouble::from).and_then(|called| {
            if !self.wants_call(playing, script, task, index, &called)? {
                return Ok(StepStatus::Skipped);
            }
            let was_preamble = playing.is_preamble;
            playing.caller = outer.or(Some(index + 1));
            playing.is_preamble |= outer.is_none() && script.is_preamble(index);
            let played = self.play_task(playing, &called);
            (playing.caller, playing.is_preamble) = (outer, was_preamble);
            for (name, value) in called.values.read() {
                match script.values.is_unread(&name) {
                    true => script.values.give_read(&name, &value),
                    false => playing.run.read.push((name, value)),
                }
            }
            played.map(|()| StepStatus::Verified).map_err(|trouble| within(&called.task, trouble))
        });
        let mark = match &outcome {
            Err(Trouble::Unready(_)) => return outcome.map(drop),
            Err(Trouble::Halted(halt)) => halt.mark,
            Ok(mark) => *mark,
        };
        let report = StepReport {
            number: index + 1,
            within: outer.map(|_| task.name.clone()),
            action: step.action.name(),
            words: task.step_in_words(step, None),
            mark,
            unchecked: false,
            milliseconds: start.elapsed().as_millis() as u64,
            waited_milliseconds: 0,
            method: None,
            healed: None,
            found: None,
        };
        playing.observer.step(&report, None);
        playing.run.steps.push(report);
        outcome.map(drop)
    }

    fn wants_call(
        &mut self,
        playing: &mut Playing,
        script: &PreparedTask,
        task: &Task,
        index: usize,
        called: &PreparedTask,
    ) -> Played<bool> {
        let step = &task.steps[index];
        if !script.values.meet(&step.condition) {
            return Ok(false);
        } else if step.condition.texts().next().is_some() {
            let meets = self.on_stage(playing, script, task, index, Duration::ZERO, |stage| {
                stage.start().and_then(|()| stage.meets_texts(step))
            });
            // A window that is not open shows no text.
            if !unless_closed(meets)?.unwrap_or(step.condition.if_text.is_none()) {
                return Ok(false);
            }
        }
        if !step.condition.optional {
            return Ok(true);
        }
        // Whichever shows first: where that task begins, or where this one goes on.
        let (start, sequel) = (Instant::now(), (index..task.steps.len()).find(|at| task.steps[*at].target.is_some()));
        let patience =
            if sequel.is_some() || step.timeout.is_some() { super::stage::patience(step) } else { REOPENING };
        let limit = if playing.is_under_way { patience } else { Duration::ZERO };
        loop {
            let outer = playing.caller.replace(index + 1);
            let is_needed = self.shows_target(playing, called, &called.values.fill_hints(&called.task), 0);
            playing.caller = outer;
            if is_needed? {
                return Ok(true);
            } else if start.elapsed() >= limit
                || sequel.map_or(Ok(false), |at| self.shows_target(playing, script, task, at))?
            {
                return Ok(false);
            }
            self.setup.brake.check()?;
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    pub(super) fn shows_target(
        &mut self,
        playing: &mut Playing,
        script: &PreparedTask,
        task: &Task,
        index: usize,
    ) -> Played<bool> {
        let step = &task.steps[index];
        let shows = self.on_stage(playing, script, task, index, Duration::ZERO, |stage| {
            stage.restore(&step.place)?;
            stage.capture().map(|_| stage.has_target(step))
        });
        Ok(unless_closed(shows)? == Some(true))
    }
}

/// `None` if the task's window is not open.
pub(super) fn unless_closed<T>(played: Played<T>) -> Played<Option<T>> {
    match played {
        Err(Trouble::Unready(error)) if error.code == NO_WINDOW => Ok(None),
        other => other.map(Some),
    }
}

fn within(task: &Task, trouble: Trouble) -> Trouble {
    let placed = |error: Error| {
        let (name, cause) = (one_line(&task.name), &error.cause);
        Error { cause: msg!("In the task « {name} »: {cause}", "Dans la tâche « {name} » : {cause}"), ..error }
    };
    match trouble {
        Trouble::Unready(error) => Trouble::Unready(placed(error)),
        Trouble::Halted(Halt { mark, error }) => Trouble::Halted(Halt { mark, error: placed(error) }),
    }
}
