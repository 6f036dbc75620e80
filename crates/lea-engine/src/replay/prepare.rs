//! What must hold before the first input: the task's windows are there, and its values can be typed.

use super::Observer;
use crate::prepared::task::PreparedTask;
use crate::prepared::values::Values;
use crate::prepared::windows::{NamedWindow, find_successor, find_task_window};
use lea_core::text::one_line;
use lea_core::{Action, Code, Error, Remedy, Result, Step, Task, msg};
use lea_desktop::{Desktop, Viewer, Window};
use std::ops::Range;

pub(crate) fn resolve(
    desktop: &dyn Desktop,
    task: &Task,
    given: &[NamedWindow],
    observer: &mut dyn Observer,
) -> Result<Vec<Window>> {
    let count = task.windows.len();
    if given.len() > count {
        return Err(Error::bad_input(
            Code::TooManyWindows,
            msg!(
                "This task acts in {count} window(s), and more were named.",
                "Cette tâche agit dans {count} fenêtre(s), et davantage sont nommées."
            ),
            Remedy::NameEachWindow,
        ));
    }
    let mut windows: Vec<Window> = given.iter().map(|named| named.window.clone()).collect();
    for (number, wanted) in (1..).zip(&task.windows).skip(given.len()) {
        let window = find_task_window(desktop, wanted, &windows).or_else(|error| {
            let heir = find_successor(desktop, task, number, &windows)
                .filter(|_| error.code == Code::NoWindow)
                .ok_or(error)?;
            let (old, new) = (one_line(&wanted.program), one_line(&heir.program));
            observer.remark(&msg!(
                "Healed: the task's window now belongs to « {new} », and no longer to « {old} ».",
                "Réparé : la fenêtre de la tâche appartient maintenant à « {new} », et non plus à « {old} »."
            ));
            Ok::<_, Error>(heir)
        })?;
        windows.push(window);
    }
    Ok(windows)
}

pub(crate) fn check_values(desktop: &dyn Desktop, task: &Task, values: &Values) -> Result<()> {
    values.missing_secrets().first().map_or(Ok(()), |name| Err(no_secret(name)))?;
    task.steps.iter().try_for_each(|step| check_value(desktop, task, step, values))
}

/// The same, for the last `steps` alone, and the tasks that they run.
pub(super) fn check_steps(desktop: &dyn Desktop, prepared: &PreparedTask, steps: Range<usize>) -> Result<()> {
    let missing = prepared.values.missing_secrets();
    for step in &prepared.task.steps[steps.clone()] {
        missing
            .iter()
            .find(|name| step.action.parameter() == Some(name))
            .map_or(Ok(()), |name| Err(no_secret(name)))?;
        check_value(desktop, &prepared.task, step, &prepared.values)?;
    }
    let mut called = prepared.calls.range(steps).flat_map(|(_, own)| own.all());
    called.try_for_each(|own| check_values(desktop, &own.task, &own.values))
}

fn no_secret(name: &str) -> Error {
    let cause = msg!("The secret « {name} » was not given.", "Le secret « {name} » n'a pas été donné.");
    Error::stopped(Code::MissingSecret, cause, Remedy::StoreSecret)
}

pub(crate) fn check_value(desktop: &dyn Desktop, task: &Task, step: &Step, values: &Values) -> Result<()> {
    let (Action::Set { parameter: name, .. } | Action::Type { parameter: name, .. }) = &step.action else {
        return Ok(());
    };
    let viewer = task.window_of(step).and_then(|window| Viewer::of(&window.program));
    let whole =
        values.inputs().into_iter().find(|(own, _)| own == name).map(|(_, all)| lea_core::lines::in_words(&all));
    desktop.check_typable(&whole.or_else(|| values.get(name)).unwrap_or_default(), viewer).map_err(|error| {
        match values.is_secret(name) {
            // The platform's message would quote the character.
            true => Error {
                cause: msg!(
                    "The secret « {name} » holds a character that cannot be typed.",
                    "Le secret « {name} » contient un caractère impossible à taper."
                ),
                ..error
            },
            false => error,
        }
    })
}
