//! Bringing the form back to its start after a row that did not finish.

use super::calls::unless_closed;
use super::halt::Halt;
use super::runner::{Played, Playing, Runner, Trouble};
use super::setup::Observer;
use super::stage::{Stage, patience};
use super::verify::fulfils;
use crate::perception::diff::between;
use crate::prepared::task::PreparedTask;
use lea_core::{Action, Checkpoint, Code, Effect, Error, Pattern, Result, Step, Task, msg};
use std::time::Duration;

/// Seconds. A form that is already clear shows nothing when it is cleared, so no effect is waited for long.
const RESET_PATIENCE: u32 = 3;
const SLOW_SAVE: Duration = Duration::from_secs(4);

impl Runner<'_> {
    /// Closes what that row left open, does the task's `reset` steps, and takes back any text that the row added.
    pub fn tidy(&mut self, script: &PreparedTask, headway: &Checkpoint, observer: &mut dyn Observer) -> Result<()> {
        self.clear_away(&mut Playing::new(observer), script, headway).map_err(|trouble| {
            let error = Halt::from(trouble).error;
            let cause = &error.cause;
            let cause = msg!(
                "The form could not be brought back to its start. {cause}",
                "Le formulaire n'a pas pu être remis à son point de départ. {cause}"
            );
            Error { cause, ..error }
        })
    }

    /// Waits for the answer to a save that was under way when a row was cut off, or the next row would take it for its own.
    pub fn await_save(
        &mut self,
        script: &PreparedTask,
        headway: &Checkpoint,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let (task, index) = (for_tidying(script), headway.step.wrapping_sub(1));
        let Some(step) = task.steps.get(index).filter(|step| step.commits && headway.committed) else { return Ok(()) };
        let values = script.values.shown();
        let messages = step
            .effects
            .iter()
            .filter_map(|effect| if let Effect::Appeared { text } = effect { Some(text) } else { None });
        let own: Vec<Pattern> =
            messages.filter(|text| text.parameters().next().is_some()).map(|text| text.filled(&values)).collect();
        let waited = self.on_stage(&mut Playing::new(observer), script, &task, index, Duration::ZERO, |stage| {
            stage.start()?;
            let (before, limit) = (stage.snapshot.clone(), step.timeout.map_or(SLOW_SAVE, |_| patience(step)));
            let has_answered = |stage: &Stage| {
                let changes = between(&stage.perception, &before, &stage.snapshot, &[]);
                stage.shows_line(|line| own.iter().any(|text| text.matches_reading(line, &values)))
                    || changes.iter().any(|change| step.effects.iter().any(|effect| fulfils(change, effect, &values)))
            };
            stage.wait_for(limit, |stage| has_answered(stage).then_some(()))
        });
        unless_closed(waited).map(drop).map_err(|trouble| Halt::from(trouble).error)
    }

    fn clear_away(&mut self, playing: &mut Playing, script: &PreparedTask, headway: &Checkpoint) -> Played<()> {
        let (task, first) = (for_tidying(script), script.task.steps.len());
        let has_reset = first < task.steps.len();
        unless_closed(self.on_stage(playing, script, &task, 0, Duration::ZERO, |stage| {
            stage.start().and_then(|()| stage.close_what_is_open(!has_reset))
        }))?;
        // The application may have been opened afresh since.
        if has_reset && (task.steps[first].condition.optional || self.shows_target(playing, script, &task, first)?) {
            for index in first..task.steps.len() {
                match self.play_steps(playing, script, &task, index..index + 1) {
                    Err(Trouble::Halted(halt)) if halt.error.code == Code::EffectNotSeen => {}
                    played => unless_closed(played).map(drop)?,
                }
            }
        }
        for appended in headway.appended.iter().rev() {
            let Some(owner) = script.named(&appended.task) else { continue };
            let (task, index) = (for_tidying(owner), appended.step.wrapping_sub(1));
            let Some(step) = task.steps.get(index).filter(|step| matches!(step.action, Action::Type { .. })) else {
                continue;
            };
            playing.caller = (owner.task.name != script.task.name).then_some(headway.step);
            unless_closed(self.on_stage(playing, owner, &task, index, Duration::ZERO, |stage| {
                stage.start().and_then(|()| stage.take_back(step, appended, headway))
            }))?;
        }
        Ok(())
    }
}

/// The task with its reset as its last steps.
fn for_tidying(script: &PreparedTask) -> Task {
    let mut task = script.values.fill_hints(&script.task);
    let brief =
        |step: Step| Step { timeout: step.timeout.or((!step.effects.is_empty()).then_some(RESET_PATIENCE)), ..step };
    task.steps.extend(std::mem::take(&mut task.reset).into_iter().map(brief));
    task
}
