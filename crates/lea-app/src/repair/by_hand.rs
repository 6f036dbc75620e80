//! The steps that a person does by hand at a stop. She may save the record meanwhile, so it is in doubt until Léa has
//! seen what she did.

use super::{RepairOptions, Stopped, save};
use crate::desks::{self, Purpose};
use crate::record::{self, Lesson, RecordOptions};
use crate::rows::JournalRow;
use crate::stop_switch;
use crate::{App, Event, Values};
use lea_core::{Code, Error, Message, Result, RowProgress, msg};
use lea_engine::{Compiled, Resume};
use std::sync::atomic::Ordering::Relaxed;

/// Saves the task with those steps, and moves `resume` past them. Gives the values that they bring.
pub(super) fn learn(
    app: App,
    options: &RepairOptions,
    stopped: &Stopped,
    mut row: Option<&mut JournalRow>,
    resume: &mut Resume,
) -> Result<Values> {
    let (session, task) = (record::lock(app.vault.home())?, &stopped.task);
    let recording = RecordOptions {
        task: task.name.clone(),
        windows: options.run.windows.clone(),
        lesson: Lesson::Repair,
        ..RecordOptions::default()
    };
    let mut mark = |is_in_doubt: bool| {
        row.iter_mut().try_for_each(|row| row.put_in_doubt(app.vault, is_in_doubt))?;
        mark_list_row(app, stopped, is_in_doubt)
    };
    mark(true)?;
    let shown = record::watch(
        app,
        &*desks::open_for_task(app, &stopped.task, Purpose::Teach)?,
        &recording,
        Some(task),
        (&session, &|| options.is_finished.load(Relaxed)),
    );
    let (demonstration, was_stopped) = match shown {
        Ok((demonstration, was_stopped)) if demonstration.has_input() => (demonstration, was_stopped),
        untouched => return mark(false).and(untouched).and(Err(nothing_shown())),
    };
    if was_stopped {
        return Err(stop_switch::stopped());
    } else if app.frontend.cancel_token()?.is_cancelled() {
        let cause = msg!(
            "The repair was given up, and the task is unchanged.",
            "La réparation est abandonnée, et la tâche est inchangée."
        );
        return Err(Error::interrupted(Code::Interrupted, cause, check_record()));
    }

    app.show(Event::Compiling);
    let values = [stopped.values(), resume.read.clone()].concat();
    let Compiled { task: new, warnings, mended } = demonstration.compile_repair(task, &stopped.point, &values)?;
    let mended = mended.ok_or_else(|| Error::internal("a repair has no step to go on with"))?;
    save(app, task, &new)?;
    session.mark_saved();
    warnings.into_iter().for_each(|warning| app.warn(warning));
    if let Some(cause) = mended.doubt {
        return Err(Error::stopped(Code::CannotRepair, cause, check_record()));
    }
    (resume.step, resume.is_unconfirmed) = (mended.next, mended.is_unconfirmed);
    resume.from.checkpoint.committed |= mended.has_committed;
    // What may be out of sight is still read again, if it shows.
    resume.from.held.retain(|_| mended.is_same_form || !mended.has_committed);
    resume.from.held.iter_mut().for_each(|own| own.is_on_screen &= mended.is_same_form);
    Ok(mended.values)
}

/// The same, for the row of a list on the screen.
fn mark_list_row(app: App, stopped: &Stopped, is_in_doubt: bool) -> Result<()> {
    let Some((key, row)) = stopped.point.list_row.as_ref().filter(|_| !stopped.point.checkpoint.committed) else {
        return Ok(());
    };
    let progress =
        RowProgress { uncertain: is_in_doubt.then(|| row.clone()), ..app.vault.row_progress(&stopped.task.name, key)? };
    app.vault.save_row_progress(&stopped.task.name, key, &progress)
}

fn nothing_shown() -> Error {
    Error::stopped(
        Code::NothingRecorded,
        msg!(
            "Nothing was done in the application, so the task is unchanged.",
            "Rien n'a été fait dans l'application : la tâche est inchangée."
        ),
        msg!(
            "Start the repair again, and do the steps before you finish.",
            "Recommencez la réparation, et faites les étapes avant de terminer."
        ),
    )
}

fn check_record() -> Message {
    msg!(
        "Check this record in the application, and finish it by hand if need be.",
        "Vérifiez cette fiche dans l'application, et terminez-la à la main au besoin."
    )
}
