//! Starting each trigger's work when it is due, one at a time, and telling how it went.

use super::folder::{Sightings, try_again};
use super::work::{self, Ending};
use super::{find, run_options, schedule};
use crate::desks::{self, Purpose};
use crate::locale::language;
use crate::repair::{self, Offer, RepairOptions, Stopped};
use crate::session_lock::SessionLock;
use crate::shell::{self, Failure};
use crate::{App, Event, check_not_stopped, record};
use chrono::{DateTime, Local};
use lea_core::audit::{self, Entry};
use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Remedy, Result, msg};
use lea_desktop::Desktop;
use lea_overlay::Overlay;
use lea_store::{Trigger, TriggerReport, TriggerStatus, When};
use serde_json::json;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

const LOCK: &str = "triggers";
const POLL: Duration = Duration::from_millis(500);
/// How long the person must have left the mouse and the keyboard.
const REST: Duration = Duration::from_secs(5);
/// In milliseconds, as are the next two. Past this, a time is missed.
const LATEST_START: i64 = 3_600_000;
const FIRST_RETRY: i64 = 15_000;
const LONGEST_RETRY: i64 = 600_000;

pub struct Server<'a> {
    app: App<'a>,
    /// The person's own screen, unless Léa can work only in desks.
    desktop: Option<Box<dyn Desktop>>,
    overlay: Option<Overlay>,
    sightings: Sightings,
    /// By trigger: when to try again, and how long that wait was.
    retries: HashMap<u32, (i64, i64)>,
    /// The trigger whose last work stopped where it could be repaired.
    repairable: Option<Trigger>,
}

enum Due {
    File(PathBuf),
    Time,
    /// The first of the times that are too long past.
    Missed(i64),
    Unreadable(Error),
}

/// Until the cancel token, or another process, asks for the end.
pub fn serve(app: App) -> Result<()> {
    let session = SessionLock::named(app.vault.home(), LOCK).take()?.ok_or_else(|| {
        let cause =
            msg!("Another Léa is already running the triggers.", "Une autre Léa fait déjà tourner les déclencheurs.");
        Error::bad_input(
            Code::AlreadyServing,
            cause,
            msg!("She will take up any that you add.", "Elle prendra en charge ceux que vous ajouterez."),
        )
    })?;
    let (mut server, cancel) = (Server::open(app)?, app.frontend.cancel_token()?);
    let go_on = || !cancel.is_cancelled() && !session.is_asked_to_finish();
    app.show(Event::Waiting { triggers: app.vault.triggers()?.len() });
    while go_on() {
        match server.tick(lea_store::now()) {
            Err(error) if error.code != Code::VaultBusy => return Err(error),
            _ => server.offer_repair(&go_on),
        }
        server.desktop.as_ref().map_or_else(|| std::thread::sleep(POLL), |desktop| desktop.sleep(POLL));
    }
    Ok(())
}

pub fn is_served(home: &Path) -> bool {
    SessionLock::named(home, LOCK).is_taken().unwrap_or(false)
}

/// Whichever process serves them ends once its present work is done.
pub fn ask_to_end(home: &Path) -> Result<()> {
    SessionLock::named(home, LOCK).ask_to_finish()
}

impl<'a> Server<'a> {
    pub fn open(app: App<'a>) -> Result<Self> {
        let desktop = match (app.open_desktop)() {
            Err(error) if error.code == Code::Wayland || !app.vault.desks()?.is_empty() => None,
            own => Some(own?),
        };
        app.desk.map(|name| desks::find(app.vault, name)).transpose()?;
        let overlay = desktop.as_deref().and_then(|desktop| Overlay::open(desktop, language()).ok());
        let (sightings, retries, repairable) = Default::default();
        Ok(Self { app, desktop, overlay, sightings, retries, repairable })
    }

    /// Does one piece of work, if any is due at `now`, in milliseconds since 1970.
    pub fn tick(&mut self, now: i64) -> Result<()> {
        let Some((trigger, due)) = self.next_due(now)? else { return Ok(()) };
        let file = match (&due, &trigger.when) {
            (Due::File(file), _) | (Due::Time, When::Schedule { data: Some(file), .. }) => Some(file.clone()),
            _ => None,
        };
        let app = with_desk(self.app, &trigger);
        if matches!(due, Due::File(_) | Due::Time) {
            match self.is_desktop_free(app, &trigger) {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(error)
                    if error.code == Code::DisplayLost
                        && self.desktop.as_ref().is_some_and(|own| own.screen().is_err()) =>
                {
                    return Err(error);
                }
                Err(error) => return self.report(trigger, Ending::Postponed(error), (file, None), now),
            }
            self.app.show(Event::Triggered { trigger: &trigger, file: file.as_deref() });
        }
        let (ending, moved_to) = match due {
            Due::File(file) => work::take_file(app, &trigger, &file),
            Due::Time => (self.run_on_time(&trigger, file.as_deref(), now)?, None),
            Due::Missed(time) => {
                self.mark_done_until(&trigger, now - LATEST_START)?;
                (Ending::Failed(missed(time)), None)
            }
            Due::Unreadable(error) => (Ending::Postponed(error), None),
        };
        file.iter().filter(|_| moved_to.is_some()).for_each(|file| self.sightings.forget(file));
        self.report(trigger, ending, (file, moved_to), now)
    }

    /// A time cannot wait as a file can, so times come first.
    fn next_due(&mut self, now: i64) -> Result<Option<(Trigger, Due)>> {
        let mut all = Vec::new();
        for trigger in self.app.vault.triggers()? {
            let due = match &trigger.when {
                When::Folder(folder) => self
                    .sightings
                    .next_file(folder, now)
                    .map_or_else(|error| Some(Due::Unreadable(error)), |file| file.map(Due::File)),
                When::Schedule { cron, done_until, .. } => {
                    let first = schedule::after(cron, *done_until, &Local).filter(|first| *first <= now);
                    first.map(|first| if now - first > LATEST_START { Due::Missed(first) } else { Due::Time })
                }
            };
            let is_waiting =
                self.retries.get(&trigger.number).is_some_and(|(time, wait)| (time - wait..*time).contains(&now));
            all.extend(due.filter(|_| !is_waiting).map(|due| (trigger, due)));
        }
        Ok(all
            .into_iter()
            .min_by_key(|(trigger, due)| (matches!(due, Due::File(_)), trigger.last.as_ref().map(|last| last.time))))
    }

    /// The trigger's desk is started if need be.
    fn is_desktop_free(&self, app: App, trigger: &Trigger) -> Result<bool> {
        let home = app.vault.home();
        if record::is_on(home) || check_not_stopped(home).is_err() {
            return Ok(false);
        }
        let is_free = |desktop: &dyn Desktop| Ok(!desktop.is_locked_by_another()? && desktop.idle()? >= REST);
        match &self.desktop {
            Some(own) if app.desk.is_none() && app.vault.task_desk(&trigger.task)?.is_none() => is_free(&**own),
            _ => is_free(&*desks::open_for_task(app, &app.vault.task(&trigger.task)?.0, Purpose::Work)?),
        }
    }

    /// A file's rows have their journal. A single run has none, so its time is spent before it starts.
    fn run_on_time(&self, trigger: &Trigger, file: Option<&Path>, now: i64) -> Result<Ending> {
        let ending = match file {
            Some(file) => work::enter(with_desk(self.app, trigger), trigger, file, None).0,
            None => {
                self.mark_done_until(trigger, now).map(|()| work::run_once(with_desk(self.app, trigger), trigger))?
            }
        };
        match (&ending, &trigger.when) {
            (Ending::Postponed(_), When::Schedule { done_until, .. }) => self.mark_done_until(trigger, *done_until)?,
            _ => self.mark_done_until(trigger, now)?,
        }
        Ok(ending)
    }

    fn mark_done_until(&self, trigger: &Trigger, time: i64) -> Result<()> {
        self.app.vault.update_trigger(trigger.number, |own| {
            if let When::Schedule { done_until, .. } = &mut own.when {
                *done_until = time;
            }
        })
    }

    fn report(
        &mut self,
        trigger: Trigger,
        ending: Ending,
        (file, moved_to): (Option<PathBuf>, Option<PathBuf>),
        now: i64,
    ) -> Result<()> {
        let earlier_wait = self.retries.remove(&trigger.number).map(|(_, wait)| wait);
        let (status, text, error) = match ending {
            Ending::Done(text) => (TriggerStatus::Done, text, None),
            Ending::Failed(error) => (TriggerStatus::Failed, error.cause.then(&error.next.text), Some(error)),
            Ending::Postponed(error) => {
                let wait = earlier_wait
                    .filter(|_| !work::is_passing(&error))
                    .map_or(FIRST_RETRY, |wait| (wait * 2).min(LONGEST_RETRY));
                self.retries.insert(trigger.number, (now.max(lea_store::now()) + wait, wait));
                let is_news =
                    !work::is_passing(&error) && trigger.last.as_ref().is_none_or(|last| last.text != error.cause);
                (TriggerStatus::Postponed, error.cause.clone(), is_news.then_some(error))
            }
        };
        let name = file.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        let moved_to = moved_to.map(|path| path.to_string_lossy().into_owned().into());
        let report = TriggerReport { time: now, status, text, file: name, moved_to };
        self.app.vault.update_trigger(trigger.number, |own| own.last = Some(report.clone()))?;
        self.app.show(Event::TriggerEnded { trigger: &trigger, report: &report });
        if let Some(error) = error {
            self.notify(&trigger, &report, &error);
            self.repairable =
                error.next.remedies.iter().any(|own| matches!(own, Remedy::Repair { .. })).then_some(trigger);
        }
        Ok(())
    }

    fn notify(&self, trigger: &Trigger, report: &TriggerReport, error: &Error) {
        let name = one_line(&trigger.task);
        let title = match report.status {
            TriggerStatus::Postponed => msg!("« {name} » is waiting", "« {name} » est en attente"),
            _ => msg!("« {name} » needs you", "« {name} » a besoin de vous"),
        };
        self.tell(&title, &error.cause);
        self.app.log_or_warn(&Entry { event: audit::Event::Task, ..Entry::refusal(error).about(&trigger.task) });
        let Some(command) = &trigger.options.on_failure else { return };
        let told = json!({
        "trigger": trigger.number, "name": trigger.task, "status": report.status, "code": error.code, "cause": error.cause.to_string(),
        "file": report.file, "moved_to": report.moved_to.as_deref().map(Path::to_string_lossy),
        });
        if let Err(Failure::Failed(why) | Failure::NoSuchCommand(why)) = shell::run(command, &told, &|| Ok(())) {
            self.app.warn(msg!(
                "the command that is told of failures has failed: {why}.",
                "la commande prévenue des échecs a échoué : {why}."
            ));
        }
    }

    fn tell(&self, title: &Message, text: &Message) {
        match &self.overlay {
            Some(overlay) => overlay.notify(title, text),
            None => _ = lea_desktop::notify(title.text(language()), text.text(language())),
        }
    }

    /// The card stays until other work is due. After a repair, the file goes on.
    fn offer_repair(&mut self, go_on: &dyn Fn() -> bool) {
        let Some(trigger) = self.repairable.take() else { return };
        let app = with_desk(self.app, &trigger);
        let Ok(stopped) = Stopped::of(app.vault, &trigger.task) else { return };
        let server = RefCell::new(self);
        let is_idle = || go_on() && matches!(server.borrow_mut().next_due(lea_store::now()), Ok(None));
        let Ok(Some(way)) = repair::offer(app, &stopped, Offer::Stop, &is_idle) else { return };
        let options = RepairOptions {
            run: run_options(&trigger.task, &trigger.options),
            number: stopped.run.number,
            way,
            is_finished: Default::default(),
        };
        let repaired = repair::repair(app, &options).and_then(|repaired| repaired.outcome.error().map_or(Ok(()), Err));
        let is_dropped = matches!(trigger.when, When::Folder(_));
        if let Err(error) = repaired
            .and_then(|()| if is_dropped { try_again(app.vault, &find(app.vault, trigger.number)?) } else { Ok(()) })
        {
            let server = server.into_inner();
            server.tell(&Message::untranslated(one_line(&trigger.task)), &error.cause);
            server.repairable =
                error.next.remedies.iter().any(|own| matches!(own, Remedy::Repair { .. })).then(|| trigger.clone());
            app.warn(error.cause);
        }
    }
}

fn with_desk<'a>(app: App<'a>, trigger: &'a Trigger) -> App<'a> {
    App { desk: trigger.options.desk.as_deref().or(app.desk), ..app }
}

fn missed(time: i64) -> Error {
    let time = DateTime::from_timestamp_millis(time).unwrap_or_default().with_timezone(&Local).format("%Y-%m-%d %H:%M");
    Error::stopped(
        Code::Missed,
        msg!(
            "The run of {time} could not start within an hour, and is left out, as is any other that is as late.",
            "L'exécution du {time} n'a pas pu commencer dans l'heure, et n'a pas lieu, comme toute autre aussi tardive."
        ),
        msg!("Run the task yourself if it is still needed.", "Lancez la tâche vous-même si elle est encore utile."),
    )
}
