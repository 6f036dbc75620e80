//! Watching one demonstration, and keeping what it teaches.

use super::{rescue, session};
use crate::brake::{Brake, stopped};
use crate::cards::RecordingBadge;
use crate::commands::{approve, secret, show, windows};
use crate::output::Output;
use crate::session::Session;
use crate::signals::EndRequest;
use crate::warden::log_stop_key;
use lea_console::News;
use lea_core::text::one_line;
use lea_core::{Error, Result, Task, msg};
use lea_desktop::host::shell_word;
use lea_engine::{Brake as _, Compiled, Recorder};
use lea_store::{IfTaken, Lockout, Vault};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// Its fields are the options of `lea record`.
#[derive(Default)]
pub struct Teaching {
    pub name: String,
    pub windows: Vec<String>,
    pub replace: bool,
    pub reset: bool,
    /// A recording that ends with this set is not kept.
    pub discard: Arc<AtomicBool>,
}

impl Teaching {
    /// `listen` gives the request that finishes the recording.
    pub fn carry_out(&self, vault: &Vault, listen: impl FnOnce() -> Result<EndRequest>, out: &Output) -> Result<()> {
        let name = &self.name;
        let earlier = self.reset.then(|| vault.task(name)).transpose()?.map(|(task, _)| task);
        if self.replace || self.reset { Task::check_name(name) } else { vault.check_free(name) }?;
        let session = session::begin()?;

        let brake = Brake::new(EndRequest::default());
        let (lesson, was_stopped) = self.watch(earlier.as_ref(), &session, &brake, listen, out)?;
        log_stop_key(vault, &brake, out);
        if self.discard.load(Relaxed) {
            return Ok(());
        }
        let Compiled { task, warnings } = lesson.map_err(|error| if was_stopped { stopped() } else { error })?;
        let if_taken = if self.replace { IfTaken::Replace } else { IfTaken::Refuse };
        let kept =
            earlier.map_or_else(|| vault.add_task(&task, if_taken), |earlier| vault.update_task(&earlier, &task));
        let dropped = kept.map_err(|error| rescue::keep(&task, error))?;
        session.mark_saved();

        show::describe(&task, out);
        approve::remind(&task, vault, out);
        warnings.iter().for_each(|warning| out.warn(warning));
        secret::warn_dropped(&task, &dropped, out);
        say_what_is_next(&task, vault, out);
        if was_stopped {
            return Err(stopped());
        }
        let mut answer = show::summary(&task);
        answer["status"] = "saved".into();
        answer["warnings"] = warnings.iter().map(ToString::to_string).collect();
        out.answer(answer);
        Ok(())
    }

    /// Also says whether the stop key ended it.
    fn watch(
        &self,
        earlier: Option<&Task>,
        session: &Session,
        brake: &Brake,
        listen: impl FnOnce() -> Result<EndRequest>,
        out: &Output,
    ) -> Result<(Result<Compiled>, bool)> {
        let (name, desktop) = (&self.name, lea_desktop::open()?);
        let named = self.windows.iter().map(|title| lea_engine::find_window(&*desktop, title));
        let mut named = named.collect::<std::result::Result<Vec<_>, Error>>()?;
        if let Some(task) = earlier {
            named = lea_engine::find_windows_of(&*desktop, task, named)?;
        }
        let watched: Vec<_> = named.iter().map(|named| named.window.clone()).collect();
        let end = listen()?;

        let mut recorder = Recorder::start(&*desktop, named)?;
        let badge = RecordingBadge::show(&*desktop, name, watched.iter().map(|window| window.bounds).collect(), true);
        out.tell(|| News::Recording);
        out.event(
            "recording",
            json!({"name": name, "windows": watched.iter().map(windows::as_json).collect::<Vec<_>>()}),
        );
        let titles =
            watched.iter().map(|window| format!("« {} »", one_line(&window.title))).collect::<Vec<_>>().join(", ");
        let work = match earlier {
            Some(_) => msg!("Bring the form back to its start", "Remettez le formulaire à son point de départ"),
            None => msg!("Do the task once", "Faites la tâche une fois"),
        };
        out.note(&msg!(
            "Recording {titles}. {work}, then click Finish, or press Ctrl+Alt+Shift+F, or Ctrl+C here.\n\
             To have her read a value, point at it and press Ctrl+Alt+Shift+L.",
            "Léa regarde {titles}. {work}, puis cliquez sur Terminer, ou appuyez sur Ctrl+Alt+Maj+F, ou Ctrl+C ici.\n\
             Pour qu'elle lise une valeur, pointez-la et appuyez sur Ctrl+Alt+Maj+L."
        ));
        // Looking is allowed while an earlier stop holds.
        let (start, hold) = (Instant::now(), Lockout::of(&lea_store::home()?));
        let is_stopped = || hold.age().is_some_and(|age| age < start.elapsed());
        recorder.watch(&|| end.is_made() || session.is_asked_to_finish() || badge.was_clicked() || is_stopped());
        drop(badge);
        let was_stopped = recorder.heard_stop_key() || is_stopped();
        if recorder.heard_stop_key() {
            brake.pull();
        }
        out.note(&msg!("\nLearning from what you did…", "\nLéa apprend de ce que vous avez fait…"));
        let lesson = match earlier {
            Some(task) => recorder.compile_reset(task),
            None => recorder.compile(name),
        };
        Ok((lesson, was_stopped))
    }
}

fn say_what_is_next(task: &Task, vault: &Vault, out: &Output) {
    let name = shell_word(&task.name);
    out.say(&msg!("\nSaved. Run it with `lea run {name}`.", "\nEnregistrée. Lancez-la avec `lea run {name}`."));
    let is_stored =
        |parameter| [Some(&*task.name), None].iter().any(|task| matches!(vault.secret(*task, parameter), Ok(Some(_))));
    for parameter in secret::parameters(task).filter(|parameter| !is_stored(parameter)) {
        let (command, parameter) = (secret::set_command(Some(&task.name), parameter), one_line(parameter));
        out.say(&msg!(
            "« {parameter} » was not recorded. Each run asks for it, unless you store it with `{command}`.",
            "« {parameter} » n'a pas été enregistré. Il sera demandé à chaque fois, sauf si vous le gardez avec \
             `{command}`."
        ));
    }
}
