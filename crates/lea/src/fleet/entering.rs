//! One claimed row after another, with the queue told before any input that may save.

use super::shift::Edition;
use super::worker::Worker;
use crate::batch::{print_row, row_as_json};
use crate::brake::Brake;
use crate::commands::run::{Bar, Ending, Progress};
use crate::signals::EndRequest;
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{
    Action, Checkpoint, Code, Error, ErrorKind, Hints, LocationCache, Result, Row, RowStatus, Step, WorkerState, msg,
};
use lea_engine::{Brake as _, Runner, Services, Stop};
use lea_fleet::ClaimOutcome::{Finished, GivenBack, Requeued};
use lea_fleet::{Batch, Claim, Lease};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// So many rows in a row cannot all be at fault. One that the application declines counts for less.
const MOST_SETBACKS: u32 = 10;
const FAILED: u32 = 4;

pub(super) struct Entering<'a> {
    pub batch: &'a Batch,
    pub edition: Edition,
    pub runner: Runner<'a>,
    pub setup: &'a Services<'a>,
    pub brake: Arc<WorkerBrake>,
    /// By task and key.
    pub memories: &'a RefCell<HashMap<(String, String), LocationCache>>,
}

/// The stop key halts at once, and so does a lease that has run out. A signal lets a row that may be saved end.
pub(super) struct WorkerBrake {
    stop: Arc<Brake>,
    signal: Arc<Brake>,
    /// With whether the row may be saved.
    lease: Mutex<Option<(Lease, bool)>>,
}

impl WorkerBrake {
    pub fn new(stop: Arc<Brake>, end: EndRequest) -> Self {
        Self { stop, signal: Brake::new(end), lease: Mutex::default() }
    }

    fn hold(&self, lease: Option<(Lease, bool)>) {
        *self.lease.lock().unwrap_or_else(PoisonError::into_inner) = lease;
    }
}

impl lea_engine::Brake for WorkerBrake {
    fn check(&self) -> Result<()> {
        let held = self.lease.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if held.as_ref().is_some_and(|(_, is_committed)| *is_committed) { &self.stop } else { &self.signal }.check()?;
        self.stop.check().and_then(|()| held.map_or(Ok(()), |(lease, _)| lease.check()))
    }

    fn pull(&self) {
        self.stop.pull();
    }
}

impl Entering<'_> {
    pub fn go_on(mut self, worker: &mut Worker) -> Result<()> {
        loop {
            self.brake.check()?;
            self.tidy(worker).inspect_err(|_| worker.faults += 1)?;
            let Some(mut claim) = worker.post.claim(self.batch)? else { return Ok(()) };
            let (line, is_fresh) = (claim.entry.row.line.unwrap_or_default(), claim.entry.is_fresh());
            worker.post.update_status(|news| {
                (news.state, news.row, news.reason) =
                    (WorkerState::Working, Some((self.batch.name.clone(), line)), None)
            });
            self.brake.hold(Some((claim.lease.clone(), false)));
            let (row, how, fault) = self.enter(worker, &mut claim);
            self.brake.hold(None);
            // For as long as it takes: nobody else knows how this row ended.
            let told = loop {
                match claim.end(&row, how) {
                    Err(error) if self.brake.check().is_ok() && !worker.duty.drain => worker.warn_once(error.cause),
                    outcome => break outcome?,
                }
            };
            told.inspect(|row| tell(worker, self.batch, row));
            match fault {
                Some(error) if [Code::ClaimLost, Code::QueueUnreachable].contains(&error.code) => return Err(error),
                Some(error) => {
                    worker.faults += 1;
                    return Err(error);
                }
                None => take_stock(worker, &row, is_fresh)?,
            }
        }
    }

    /// Also gives the error if the desktop or the server, and not the row, was the obstacle.
    fn enter(&mut self, worker: &Worker, claim: &mut Claim) -> (Row, lea_fleet::ClaimOutcome, Option<Error>) {
        let mut row = claim.entry.row.clone();
        let ending = match self.play(worker, claim) {
            Ok(ending) => ending,
            Err(error) => {
                let is_about_row = Stop::blames_row(error.code) || error.code == Code::Untypable;
                row.stop(&error, is_about_row, false);
                return if is_about_row { (row, Finished, None) } else { (row, GivenBack, Some(error)) };
            }
        };
        (row.headway, row.read, row.verified) = (ending.run.headway.clone(), ending.run.read.clone(), ending.verified);
        for learnt in &ending.run.learnt {
            let memories =
                learnt.memories.iter().map(|(key, memory)| ((learnt.task.clone(), key.clone()), memory.clone()));
            self.memories.borrow_mut().extend(memories);
            let script = &mut self.edition.script;
            script.named(&learnt.task).and_then(|old| learnt.corrected(&old.task)).inspect(|new| script.correct(new));
        }
        let (stop, mut fault) = (ending.run.stop.as_ref(), None);
        match stop.filter(|_| ending.verified.is_none()) {
            Some(stop) => {
                let entry = Entry { step: Some(stop.step), ..Entry::refusal(&stop.error).about(&ending.task) };
                let _ = self.setup.warden.log(&entry, stop.picture.as_ref(), false);
                // A first control that is not there is no row's doing, unless the row names it.
                let is_chosen =
                    self.edition.script.task.steps.get(stop.step.wrapping_sub(1)).is_some_and(is_aimed_by_a_value);
                let is_about_row = stop.is_about_row() && (ending.run.has_sent() || is_chosen);
                row.stop(&stop.error, is_about_row, stop.was_declined());
                fault = (!is_about_row).then(|| stop.error.clone());
            }
            None => row.finish(stop.map(|stop| &stop.error)),
        }
        let is_clear = row.status == RowStatus::Done || row.error_code() == Some(Code::NotVerified);
        let _ =
            worker.vault.save_unfinished_row(&self.desk(worker), (!is_clear && ending.run.has_sent()).then_some(&row));
        let how = match &fault {
            None => Finished,
            Some(error) if ending.run.has_sent() && error.kind != ErrorKind::Interrupted => Requeued,
            Some(_) => GivenBack,
        };
        (row, how, fault)
    }

    /// After an `Err`, nothing was sent.
    fn play(&mut self, worker: &Worker, claim: &mut Claim) -> Result<Ending> {
        if claim.entry.version != self.edition.version {
            let edition = Edition::fetch(worker, &claim.entry.version)?;
            if edition.script.task.windows != self.edition.script.task.windows {
                return Err(other_windows());
            }
            self.edition = edition;
        }
        let (started, cells, desk) = (claim.entry.row.clone(), claim.entry.cells.clone(), self.desk(worker));
        let (Edition { script, verify, .. }, brake) = (&mut self.edition, &self.brake);
        script.give(&started.values)?;
        let (line, name) = (started.line.unwrap_or_default(), one_line(&self.batch.name));
        let text = msg!(
            "A run began, for line {line} of the queued « {name} ».",
            "Une exécution a commencé, pour la ligne {line} de « {name} », en file."
        );
        worker.vault.log_unsynced(&Entry::new(Event::Run, text).about(&script.task.name))?;
        let claim = RefCell::new(claim);
        let journal = |headway: &Checkpoint| {
            let mut claim = claim.borrow_mut();
            worker.vault.save_unfinished_row(&desk, Some(&Row { headway: headway.clone(), ..started.clone() }))?;
            if headway.committed && !claim.entry.row.headway.committed {
                claim.commit(headway)?;
                brake.hold(Some((claim.lease.clone(), true)));
            }
            Ok(())
        };
        let (bar, mut progress) = (Bar::new(0, false), Progress::new(worker.out, brake.signal.clone(), false));
        (progress.bar, progress.line) = (Some(&bar), Some(line));
        progress.journal = Some(&journal);
        let run = self.runner.play(script, &mut progress)?;
        let ending =
            Ending { task: script.task.name.clone(), run, values: started.values.clone(), ..Ending::default() };
        Ok(ending.verified_by(verify.as_deref(), &*brake.stop, &cells))
    }

    /// Brings the form back to its start if a row was left in it, even by an earlier worker here.
    fn tidy(&mut self, worker: &Worker) -> Result<()> {
        let desk = self.desk(worker);
        let Some(row) = worker.vault.unfinished_row(&desk) else { return Ok(()) };
        let (mut script, bar) = (self.edition.script.clone(), Bar::new(0, false));
        row.values.chunks(1).for_each(|value| drop(script.give(value)));
        let mut progress = Progress::new(worker.out, self.brake.signal.clone(), false);
        progress.bar = Some(&bar);
        self.runner.follow(&row.headway);
        if row.error_code().is_none_or(|code| !Stop::blames_row(code)) {
            self.runner.await_save(&script, &row.headway, &mut progress)?;
        }
        self.runner.tidy(&script, &row.headway, &mut progress)?;
        worker.vault.save_unfinished_row(&desk, None)
    }

    /// Several displays may share one vault.
    fn desk(&self, worker: &Worker) -> String {
        format!("{}\n{:?}\n{}", lea_desktop::display_name(), worker.duty.windows, self.batch.task)
    }
}

fn is_aimed_by_a_value(step: &Step) -> bool {
    let mut hints = step.target.iter().flat_map(|target| target.hints.texts());
    matches!(step.action, Action::ChooseRow { .. }) || hints.any(|text| Hints::parameter_in(text).is_some())
}

fn take_stock(worker: &mut Worker, row: &Row, is_fresh: bool) -> Result<()> {
    match row.status {
        RowStatus::Done => {
            (worker.done, worker.setbacks, worker.faults, worker.aside) = (worker.done + 1, 0, 0, None);
            worker.post.update_status(|news| news.done += 1);
        }
        RowStatus::Refused if row.headway.committed => worker.setbacks += 1,
        // One that has failed before says nothing more of this desktop.
        _ if is_fresh => worker.setbacks += FAILED,
        _ => {}
    }
    if worker.setbacks < MOST_SETBACKS {
        return Ok(());
    }
    // One more failure, after a longer rest, is enough to stand aside again.
    (worker.setbacks, worker.faults) = (MOST_SETBACKS - 1, worker.faults.max(4) + 1);
    let last = row.reason.clone().unwrap_or_default();
    Err(Error::stopped(
        Code::KeepsFailing,
        msg!(
            "One row after another fails on this desktop. The last: {last}",
            "Les lignes échouent l'une après l'autre sur ce poste. La dernière : {last}"
        ),
        msg!(
            "Look at the application here, and at `lea queue results`.",
            "Regardez l'application ici, et `lea queue results`."
        ),
    ))
}

fn tell(worker: &Worker, batch: &Batch, row: &Row) {
    print_row(row, worker.out);
    let mut event = row_as_json(row);
    (event["name"], event["batch"]) = (batch.task.as_str().into(), batch.name.as_str().into());
    worker.out.event("row", event);
}

fn other_windows() -> Error {
    Error::stopped(
        Code::BadValue,
        msg!(
            "It came with a version of the task that works in other windows.",
            "Elle est venue avec une version de la tâche qui travaille dans d'autres fenêtres."
        ),
        msg!("Push its file again.", "Renvoyez son fichier."),
    )
}
