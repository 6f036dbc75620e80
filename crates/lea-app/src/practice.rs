//! Teaching and running a task with no vault, for the demo and the exercise. It uses the same recorder and engine as any task.

use crate::cards::RecordingBadge;
use crate::run::{ObserverOptions, explained};
use crate::stop_switch::StopSwitch;
use crate::{CancelToken, Event, Frontend, services};
use lea_core::audit::Entry;
use lea_core::{Catalogue, Image, Result, Task};
use lea_desktop::{Desktop, Window};
use lea_engine::{InputPolicy, PreparedTask, Recorder, Runner, StopSignal as _};
use std::sync::Arc;
use std::thread;

pub use lea_overlay::text_picture;

/// It acts only in windows that Léa has opened for it, and has nowhere to keep a log.
struct NoPolicy;

impl InputPolicy for NoPolicy {
    fn allows(&self, _: &Window) -> Result<()> {
        Ok(())
    }

    fn log(&self, _: &Entry, _: Option<&Image>, _: bool) -> Result<()> {
        Ok(())
    }
}

/// Records the window named `title` while `demonstrate` runs on another thread.
pub fn teach(
    frontend: &dyn Frontend,
    desktop: &dyn Desktop,
    (name, title): (&str, &str),
    demonstrate: impl FnOnce() -> Result<()> + Send,
) -> Result<Task> {
    let page = lea_engine::find_window(desktop, title)?;
    let (bounds, mut recorder) = (page.window.bounds, Recorder::start(desktop, vec![page])?);
    let badge = RecordingBadge::show(desktop, name, vec![bounds], false);
    thread::scope(|scope| {
        let demonstration = scope.spawn(demonstrate);
        recorder.watch(&|| demonstration.is_finished());
        if recorder.heard_stop_key() {
            stop_switch(CancelToken::default()).raise();
        }
        demonstration.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    drop(badge);
    let compiled = recorder.finish().compile(name)?;
    compiled.warnings.into_iter().for_each(|warning| frontend.show(Event::Warning(warning.into())));
    // As if it had been saved and opened again.
    Task::from_toml(&compiled.task.to_toml()?)
}

pub fn run(
    frontend: &dyn Frontend,
    desktop: &dyn Desktop,
    task: Task,
    values: &[(String, String)],
    cancel: CancelToken,
) -> Result<()> {
    let (mut prepared, stop) = (PreparedTask::new(task), stop_switch(cancel));
    prepared.give(values)?;
    frontend.show(Event::RunStarted { task: &prepared.task.name, values: &prepared.shown() });
    let mut observer = ObserverOptions::unattended(frontend, desktop, stop.clone()).observer();
    let services = services(desktop, Catalogue::built_in(), &NoPolicy, stop);
    let run = Runner::new(&services, Vec::new())?.play(&prepared, &mut observer)?;
    run.stop.map_or(Ok(()), |stop| Err(explained(&stop)))
}

/// Where a window shows `text`, on the screen.
pub fn find_text(desktop: &dyn Desktop, window: &Window, text: &str) -> Result<Option<lea_core::Rect>> {
    let found = desktop
        .capture(window)?
        .and_then(|image| lea_vision::ScreenParser::default().look(&image).find_text(text).last().copied());
    Ok(found.map(|area| area.moved(window.bounds.origin())))
}

fn stop_switch(cancel: CancelToken) -> Arc<StopSwitch> {
    StopSwitch::new(lea_store::home().ok().as_deref(), cancel)
}
