//! Watching one demonstration, and saving what it teaches. There is one recording at a time.

mod fallback_save;
mod kept;

use crate::desks::{self, Purpose};
pub use kept::{Keep, compile_file};
pub use lea_engine::Splice;

use crate::cards::RecordingBadge;
use crate::session_lock::{SessionGuard, SessionLock};
use crate::stop_switch::{StopSwitch, new_stops, stopped};
use crate::{App, CancelToken, Event, find_windows};
use lea_core::{Advice, Code, Error, Remedy, Result, Task, msg};
use lea_engine::{Compiled, Demonstration, Recorder, StopSignal as _};
use lea_store::{Cause, IfTaken};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const LOCK: &str = "recording";

/// What a demonstration is to teach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lesson {
    #[default]
    NewTask,
    /// How an existing task brings its form back to its start.
    Reset,
    /// Another case of it.
    OtherCase,
    /// Some of its steps, or all of them.
    Steps(Splice),
    /// What it lacked where a run stopped.
    Repair,
}

#[derive(Clone, Default)]
pub struct RecordOptions {
    pub task: String,
    pub windows: Vec<String>,
    /// Give up a task of the same name.
    pub replace: bool,
    pub lesson: Lesson,
    /// Also write the demonstration itself to a file, whatever comes of it.
    pub keep: Option<Keep>,
    /// A recording that ends with this set is not kept.
    pub discard: Arc<AtomicBool>,
}

pub struct Recorded {
    pub task: Task,
    pub warnings: Vec<Advice>,
    /// The parameters whose stored secrets went with the task that it replaced.
    pub erased_secrets: Vec<String>,
    /// The stop key ended the recording, or its file could not be written. Its task is saved all the same.
    pub stop: Option<Error>,
}

/// The cancel token finishes the recording. `None` if it was discarded.
pub fn record(app: App, options: &RecordOptions) -> Result<Option<Recorded>> {
    let (vault, name) = (app.vault, &options.task);
    let _span = tracing::info_span!("record", task = name, lesson = ?options.lesson).entered();
    let earlier = (options.lesson != Lesson::NewTask).then(|| vault.task(name)).transpose()?.map(|(task, _)| task);
    if options.replace || earlier.is_some() { Task::check_name(name) } else { vault.check_free(name) }?;
    if let (Lesson::Steps(place), Some(task)) = (options.lesson, &earlier) {
        place.check(task)?;
    }
    let session = lock(vault.home())?;

    let desktop = &*match &earlier {
        Some(task) => desks::open_for_task(app, task, Purpose::Teach),
        None => desks::open(app, Purpose::Teach),
    }?;
    let (demonstration, was_stopped) = watch(app, desktop, options, earlier.as_ref(), (&session, &|| false))?;
    if options.discard.load(Relaxed) {
        return Ok(None);
    }
    app.show(Event::Compiling);
    let compiled = match (&earlier, options.lesson) {
        (None, _) => kept::compile(&demonstration, name),
        (Some(task), Lesson::OtherCase) => demonstration.compile_also(task),
        (Some(task), Lesson::Steps(place)) => demonstration.compile_into(task, place),
        (Some(task), _) => demonstration.compile_reset(task),
    };
    let compiled = compiled.map_err(|error| if was_stopped { stopped() } else { error });
    let task = compiled.as_ref().ok().map(|compiled| compiled.task.clone());
    let saved = compiled.and_then(|compiled| save(app, options, earlier.as_ref(), compiled));
    if saved.is_ok() {
        if matches!(options.lesson, Lesson::NewTask | Lesson::Steps(Splice::From(0))) {
            vault.set_task_desk(name, desktop.desk()).unwrap_or_else(|error| app.warn(error.cause));
        }
        session.mark_saved();
    }
    let not_kept = options.keep.as_ref().and_then(|keep| kept::write(app, keep, &demonstration, task.as_ref()).err());
    let not_kept = not_kept.map(|error| {
        let cause = &error.cause;
        let cause = msg!("The demonstration was not kept. {cause}", "La démonstration n'a pas été gardée. {cause}");
        Error { cause, ..error }
    });
    if saved.is_err() || was_stopped {
        not_kept.iter().for_each(|error| app.warn(error.cause.clone()));
    }
    Ok(Some(Recorded { stop: was_stopped.then(stopped).or(not_kept), ..saved? }))
}

fn save(app: App, options: &RecordOptions, earlier: Option<&Task>, compiled: Compiled) -> Result<Recorded> {
    let Compiled { task, warnings, .. } = compiled;
    tracing::info!(steps = task.steps.len(), warnings = warnings.len(), "compiled");
    let if_taken = if options.replace { IfTaken::Replace } else { IfTaken::Refuse };
    let saved = match earlier {
        Some(earlier) => app.vault.update_task(earlier, &task, Cause::Taught),
        None => app.vault.add_task(&task, if_taken, Cause::Taught),
    };
    let erased_secrets = saved.map_err(|error| fallback_save::save(app.vault, &task, error))?;
    Ok(Recorded { task, warnings: warnings.into_iter().map(Advice::from).collect(), erased_secrets, stop: None })
}

/// Ends the recording of whichever process, and says whether its task was saved. `None` if there is none.
pub fn finish(home: &Path) -> Result<Option<bool>> {
    SessionLock::named(home, LOCK).finish()
}

pub(crate) fn is_on(home: &Path) -> bool {
    SessionLock::named(home, LOCK).is_taken().unwrap_or(false)
}

pub(crate) fn lock(home: &Path) -> Result<SessionGuard> {
    SessionLock::named(home, LOCK).take()?.ok_or_else(already_recording)
}

/// Also says whether the stop key ended it.
pub(crate) fn watch(
    app: App,
    desktop: &dyn lea_desktop::Desktop,
    options: &RecordOptions,
    earlier: Option<&Task>,
    (session, is_finished): (&SessionGuard, &dyn Fn() -> bool),
) -> Result<(Demonstration, bool)> {
    let name = &options.task;
    let mut named = find_windows(desktop, &options.windows)?;
    // A task that is shown again whole may have other windows.
    if let Some(task) = earlier.filter(|_| named.is_empty() || options.lesson != Lesson::Steps(Splice::From(0))) {
        named = lea_engine::find_windows_of(desktop, task, named)?;
    }
    let windows: Vec<_> = named.iter().map(|named| named.window.clone()).collect();
    let cancel = app.frontend.cancel_token()?;

    let mut recorder = Recorder::start(desktop, named)?;
    let badge = RecordingBadge::show(desktop, name, windows.iter().map(|window| window.bounds).collect(), true);
    tracing::info!(windows = windows.len(), "recording");
    app.show(Event::RecordingStarted { task: name, windows: &windows, lesson: options.lesson });
    let is_stopped = new_stops(app.vault.home());
    recorder.watch(&|| {
        cancel.is_cancelled() || is_finished() || session.is_asked_to_finish() || badge.was_clicked() || is_stopped()
    });
    drop(badge);
    let was_stopped = recorder.heard_stop_key() || is_stopped();
    if recorder.heard_stop_key() {
        let stop = StopSwitch::of(app, CancelToken::default());
        stop.raise();
        stop.log_stop_key(app);
    }
    Ok((recorder.finish(), was_stopped))
}

fn already_recording() -> Error {
    let cause = msg!("Another recording is in progress.", "Un autre enregistrement est en cours.");
    Error::bad_input(Code::AlreadyRecording, cause, Remedy::FinishRecording)
}
