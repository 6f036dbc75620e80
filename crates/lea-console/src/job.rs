//! The one run or recording in progress, or the last one.

use crate::frontend::{self, Controls, RunKind, RunRequest};
use crate::job_log::JobLog;
use crate::state::{State, locked, random_word};
use lea_app::record::{self, Lesson, RecordOptions};
use lea_app::repair::{self, Offer, RepairOptions, Stopped, Way};
use lea_app::run::{self, RunMode, RunOptions};
use lea_app::{App, Event, rows, undo};
use lea_core::{Code, Error, Message, Rect, Remedy, Result, UndoLog, msg};

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

#[derive(Default)]
pub struct Jobs {
    current: Arc<Mutex<Option<Job>>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

#[derive(Clone)]
pub enum Work {
    /// With the number of its task's steps.
    Run(RunRequest, usize),
    Record(RecordOptions),
    /// With the task that ran last.
    Undo(String),
}

#[derive(Clone)]
pub struct Job {
    /// Its buttons carry this, so that a stale page does not act on the next job.
    pub id: String,
    pub work: Work,
    pub controls: Controls,
    pub log: JobLog,
    pub ending: Option<Ending>,
    pub sent_nothing: bool,
}

#[derive(Clone, Default)]
pub struct Ending {
    pub error: Option<Error>,
    /// The number of a single run, once it is kept.
    pub run: Option<u32>,
    /// The step that a single run stopped at.
    pub step: Option<usize>,
    /// What a trial or an undo has to say.
    pub report: Vec<Message>,
    /// What a trial would have pressed: a PNG file, and the control in it.
    pub outline: Option<(Arc<[u8]>, Option<Rect>)>,
    /// The batch of a row that went in alone.
    pub batch: Option<String>,
    /// That run ended before it could have saved, or added text to a field.
    left_no_trace: bool,
}

impl Work {
    /// After an `Err`, nothing was sent.
    fn run(&self, app: App, controls: &Controls) -> Result<Ending> {
        let request = match self {
            Self::Run(request, _) => request,
            Self::Undo(_) => {
                return Ok(Ending { report: vec![undo::undo(app, UndoLog::MOST)?.in_words()], ..Ending::default() });
            }
            Self::Record(options) => {
                let options = RecordOptions { discard: controls.discard.clone(), ..options.clone() };
                let Some(recorded) = record::record(app, &options)? else { return Ok(Ending::default()) };
                recorded.warnings.into_iter().for_each(|warning| app.frontend.show(Event::Warning(warning)));
                return Ok(Ending { error: recorded.stop, ..Ending::default() });
            }
        };
        let mode = if request.kind == RunKind::Trial { RunMode::Trial } else { RunMode::Whole };
        let (on_hold, wants_repair) = (controls.on_hold.clone(), controls.wants_repair.clone());
        let options = RunOptions { on_hold, wants_repair, mode, ..request.run_options() };
        let (outcome, batch) = match (&request.kind, request.batch_options()) {
            (&RunKind::Repair { number, way }, _) => {
                let repaired = repair::repair(
                    app,
                    &RepairOptions { run: options, number, way, is_finished: controls.finish.clone() },
                )?;
                (repaired.outcome, repaired.batch)
            }
            (RunKind::Row { batch, line }, _) => {
                (rows::enter_corrected(app, &options, batch, *line)?, Some(batch.clone()))
            }
            (_, Some(batch)) => {
                return Ok(Ending { error: rows::enter(app, &options, &batch)?.error, ..Ending::default() });
            }
            (_, None) => (run::run(app, &options)?, None),
        };
        Ok(Ending {
            error: outcome.error(),
            run: outcome.number,
            step: outcome.stop().map(|stop| stop.step),
            report: outcome
                .trial()
                .map_or_else(|| Vec::from_iter(outcome.is_unconfirmed().then(unconfirmed)), run::trial_in_words),
            outline: outcome.trial().and_then(run::outline_picture).map(|(png, found)| (png.into(), found)),
            batch,
            left_no_trace: outcome.left_no_trace(),
        })
    }
}

fn unconfirmed() -> Message {
    msg!(
        "Nothing showed that it was saved, so check the record.",
        "Rien n'a montré qu'elle est enregistrée : vérifiez la fiche."
    )
}

impl Jobs {
    pub fn current(&self) -> Option<Job> {
        locked(&self.current).clone()
    }

    pub fn is_busy(&self) -> bool {
        locked(&self.current).as_ref().is_some_and(|job| job.ending.is_none())
    }

    /// With `after`, only if that job is still the last one.
    pub fn start(&self, state: &Arc<State>, work: Work, after: Option<&str>) -> Result<()> {
        self.start_in(None, state, work, after)
    }

    pub fn start_in(&self, desk: Option<String>, state: &Arc<State>, work: Work, after: Option<&str>) -> Result<()> {
        let mut current = locked(&self.current);
        if current.as_ref().is_some_and(|job| job.ending.is_none() || after.is_some_and(|id| id != job.id)) {
            return Err(Error::bad_input(
                Code::Busy,
                msg!("Léa is already at work.", "Léa est déjà au travail."),
                msg!("Let her finish, or stop her first.", "Laissez-la finir, ou arrêtez-la d'abord."),
            ));
        }
        let (controls, log) = (Controls { desk, ..Controls::default() }, JobLog::default());
        let job = Job { id: random_word()?, work, controls, log, ending: None, sent_nothing: false };
        let (shared, own, state) = (self.current.clone(), job.clone(), state.clone());
        let body = move || {
            let on_event = |event: Event| locked(&shared).as_mut().map_or((), |job| job.log.add(event));
            let outcome = frontend::call((&state.home, state.host), &own.controls, &on_event, |app| {
                own.work.run(app, &own.controls)
            });
            if let Some(job) = locked(&shared).as_mut() {
                job.sent_nothing = matches!(outcome, Ok(Err(_)));
                job.ending =
                    Some(outcome.flatten().unwrap_or_else(|error| Ending { error: Some(error), ..Ending::default() }));
            }
            state.jobs.offer_repair(&state, &own.id);
        };
        *locked(&self.thread) = Some(thread::Builder::new().stack_size(8 << 20).spawn(body).map_err(Error::internal)?);
        *current = Some(job);
        Ok(())
    }

    /// Takes the windows, the secrets and the file from the job that stopped, if that is the last one.
    pub fn repair(&self, state: &Arc<State>, stopped: &Stopped, way: Way) -> Result<()> {
        let own = self
            .current()
            .filter(|job| job.stopped_run() == Some(stopped.run.number) || job.is_repair_of(stopped.run.number));
        let earlier = own.and_then(|job| job.request().cloned()).unwrap_or_default();
        let (task, kind) = (stopped.task.name.clone(), RunKind::Repair { number: stopped.run.number, way });
        self.start(
            state,
            Work::Run(RunRequest { task, kind, again: false, file_is: None, ..earlier }, stopped.task.steps.len()),
            None,
        )
    }

    /// Tells of the stop of job `id` on the desktop, where the application may hide this console.
    fn offer_repair(&self, state: &Arc<State>, id: &str) {
        let Some(job) = self.current().filter(|job| job.id == id && job.stopped_run().is_some()) else { return };
        let go_on =
            || !job.controls.end.load(Relaxed) && locked(&self.current).as_ref().is_some_and(|last| last.id == id);
        let first = if job.controls.wants_repair.load(Relaxed) { Offer::Ways } else { Offer::Stop };
        // The page has the same choices, so nothing is lost if the card cannot be shown.
        let _ = frontend::call((&state.home, state.host), &job.controls, &|_| {}, |app| {
            let stopped = Stopped::of(app.vault, job.task())?;
            repair::offer(app, &stopped, first, &go_on)?.map_or(Ok(()), |way| self.repair(state, &stopped, way))
        });
    }

    /// Stops a run between two inputs, or saves a recording.
    pub fn ask_to_end(&self) {
        self.current().inspect(|job| job.controls.end.store(true, Relaxed));
    }

    /// The same, and waits for it.
    pub fn end(&self) {
        self.ask_to_end();
        let thread = locked(&self.thread).take();
        thread.map(JoinHandle::join);
    }
}

impl Job {
    pub fn task(&self) -> &str {
        match &self.work {
            Work::Run(request, _) => &request.task,
            Work::Record(options) => &options.task,
            Work::Undo(task) => task,
        }
    }

    pub fn request(&self) -> Option<&RunRequest> {
        if let Work::Run(request, _) = &self.work { Some(request) } else { None }
    }

    /// What a person is showing, or has shown.
    pub fn lesson(&self) -> Option<Lesson> {
        match &self.work {
            Work::Record(options) => Some(options.lesson),
            _ => self.log.is_recording.then_some(Lesson::Repair),
        }
    }

    /// The run that it stopped at, if that can be repaired.
    pub fn stopped_run(&self) -> Option<u32> {
        let remedies = &self.ending.as_ref()?.error.as_ref()?.next.remedies;
        remedies.iter().find_map(|own| if let Remedy::Repair { run, .. } = own { Some(*run) } else { None })
    }

    fn is_repair_of(&self, run: u32) -> bool {
        self.request().is_some_and(|request| matches!(request.kind, RunKind::Repair { number, .. } if number == run))
    }

    /// A person's hand is no failure: it only pauses her.
    pub fn is_paused(&self) -> bool {
        match &self.ending {
            Some(ending) => {
                ending.error.as_ref().is_some_and(|error| [Code::TakenOver, Code::PersonBusy].contains(&error.code))
            }
            None => self.controls.on_hold.load(Relaxed),
        }
    }

    /// What takes up the work after a stop. A single run that may have saved has none.
    pub fn continuation(&self) -> Option<Work> {
        let (Work::Run(request, steps), Some(ending)) = (&self.work, &self.ending) else { return None };
        let (is_whole, is_trial) = (request.kind == RunKind::Whole, request.kind == RunKind::Trial);
        // Someone who was asked for help may have saved the form themselves.
        let is_untouched = self.sent_nothing || (ending.left_no_trace && !self.log.has_asked);
        let is_safe = request.data.is_some() || is_trial || (is_whole && is_untouched);
        // Once a batch has begun afresh, `again` would forget the rows that it has just entered.
        let (again, file_is) = (request.again && self.sent_nothing, request.file_is.filter(|_| self.sent_nothing));
        let kind = if is_trial { RunKind::Trial } else { RunKind::Whole };
        let is_unfinished = ending.error.is_some() || !(is_whole || is_trial);
        let request = RunRequest { again, file_is, kind, ..request.clone() };
        (is_unfinished && is_safe).then_some(Work::Run(request, *steps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stopped(request: RunRequest, left_no_trace: bool, has_asked: bool, sent_nothing: bool) -> Option<RunRequest> {
        let ending = Some(Ending { error: Some(Error::internal("x")), left_no_trace, ..Ending::default() });
        let (id, controls, log) = (String::new(), Controls::default(), JobLog { has_asked, ..JobLog::default() });
        let continuation = Job { id, work: Work::Run(request, 1), controls, log, ending, sent_nothing }.continuation();
        continuation.and_then(|work| if let Work::Run(request, _) = work { Some(request) } else { None })
    }

    #[test]
    fn going_on_never_enters_anything_twice() {
        assert!(stopped(RunRequest::default(), true, false, false).is_some());
        assert!(stopped(RunRequest::default(), false, false, false).is_none());
        assert!(stopped(RunRequest::default(), true, true, false).is_none());
        let afresh = RunRequest {
            data: Some(lea_sheets::Source::File("rows.csv".into())),
            again: true,
            ..RunRequest::default()
        };
        assert!(!stopped(afresh.clone(), false, false, false).unwrap().again);
        assert!(stopped(afresh, false, false, true).unwrap().again);
    }
}
