//! What a repair changes in a task, and saving that as a version which can be undone.

use super::Stopped;
use crate::{App, Event};
use lea_core::text::{failure_words, one_line, same_caption};
use lea_core::{Effect, Message, Remedy, Result, Step, Task, msg};
use lea_engine::Resume;
use lea_store::Cause;

const LONGEST_WAIT: u32 = 600;

/// Says what changed, and how to go back.
pub(crate) fn save(app: App, old: &Task, new: &Task) -> Result<()> {
    if new == old {
        return Ok(());
    }
    let version = app.vault.last_version(&old.name)?.number;
    app.vault.update_task(old, new, Cause::Repaired)?;
    let changes = Message::join(&new.changes_since(old), "\n");
    let note = msg!("The task has changed.\n{changes}", "La tâche a changé.\n{changes}");
    app.show(Event::Note(note.and(Remedy::Revert { task: old.name.clone(), version })));
    new.all_steps()
        .filter_map(|step| neighbour_taken(old.step(step.id)?.1, step))
        .for_each(|warning| app.warn(warning));
    Ok(())
}

/// The step keeps its check, and gains what was seen. If nothing was, the application may only be slow.
pub(super) fn with_effect_seen(stopped: &Stopped, resume: &mut Resume) -> Task {
    let mut task = stopped.task.clone();
    let step = &mut task.steps[stopped.index];
    if let Some((old, shown)) = step.target.as_mut().zip(stopped.point.shown.clone()) {
        *old = old.replaced_by(shown);
    }
    match better_effect(stopped) {
        Some(effect) => step.effects.insert(0, effect.clone()),
        None => {
            step.timeout =
                Some(step.timeout.unwrap_or(Step::USUAL_SECONDS)).map(|old| (old * 3).min(LONGEST_WAIT).max(old))
        }
    }
    resume.from.held.retain(|_| !step.commits);
    resume.step += 1;
    task
}

pub(super) fn with_optional_step(stopped: &Stopped) -> Task {
    let mut task = stopped.task.clone();
    task.steps[stopped.index].condition.optional = true;
    task
}

/// One that would prove the step beside those that it has. A text that may be a refusal must never mean success.
pub(super) fn better_effect(stopped: &Stopped) -> Option<&Effect> {
    let has_text = stopped.step().effects.iter().any(|own| matches!(own, Effect::Appeared { .. }));
    let is_refusal = |own: &Effect| own.pattern().is_some_and(|text| !failure_words(&text.to_string()).is_empty());
    let would_count = |own: &&Effect| !has_text || !matches!(own, Effect::Opened { .. } | Effect::Emptied { .. });
    let seen = &stopped.point.seen;
    seen.iter()
        .filter(would_count)
        .find(|own| !stopped.step().effects.contains(own))
        .filter(|_| !seen.iter().any(is_refusal))
}

/// A control that already stood beside the taught one is seldom that one under a new name.
fn neighbour_taken(old: &Step, new: &Step) -> Option<Message> {
    let (old, new) = old.target.as_ref().zip(new.target.as_ref())?;
    let mut added = new.looks().filter(|look| old.looks().all(|known| !same_caption(known.caption(), look.caption())));
    let taken = added.find(|look| old.neighbours.iter().any(|near| same_caption(&near.text, look.caption())))?;
    let (taken, taught) = (one_line(taken.caption()), one_line(old.caption()));
    Some(msg!(
        "« {taken} » already stood beside « {taught} » when the task was taught, so it may do something else. If so, undo this repair.",
        "« {taken} » figurait déjà à côté de « {taught} » lors de la démonstration, et fait peut-être autre chose. Dans ce cas, annulez cette réparation."
    ))
}
