//! The one run or recording in progress, or the last one.

use crate::desktop::{Controls, Lesson, Order, Tell};
use crate::job_log::JobLog;
use crate::state::{State, locked, random_word};
use lea_core::{Code, Error, Result, msg};
use lea_store::Vault;
use std::panic::{self, AssertUnwindSafe};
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
    Run(Order, usize),
    Record(Lesson),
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

#[derive(Clone)]
pub struct Ending {
    pub error: Option<Error>,
}

impl Jobs {
    pub fn current(&self) -> Option<Job> {
        locked(&self.current).clone()
    }

    pub fn is_busy(&self) -> bool {
        locked(&self.current).as_ref().is_some_and(|job| job.ending.is_none())
    }

    /// With `after`, only if that job is still the last one.
    pub fn start(&self, state: &State, work: Work, after: Option<&str>) -> Result<()> {
        let mut current = locked(&self.current);
        if current.as_ref().is_some_and(|job| job.ending.is_none() || after.is_some_and(|id| id != job.id)) {
            return Err(Error::bad_input(
                Code::Busy,
                msg!("Léa is already at work.", "Léa est déjà au travail."),
                msg!("Let her finish, or stop her first.", "Laissez-la finir, ou arrêtez-la d'abord."),
            ));
        }
        let (controls, log) = Default::default();
        let job = Job { id: random_word()?, work, controls, log, ending: None, sent_nothing: false };
        let (shared, own, home, desktop) =
            (self.current.clone(), job.clone(), state.home.clone(), state.desktop.clone());
        let body = move || {
            let listener = shared.clone();
            let tell: Tell = Arc::new(move |news| locked(&listener).as_mut().map_or((), |job| job.log.add(news)));
            let work = || match (&own.work, &Vault::open(&home)?) {
                (Work::Run(order, _), vault) => desktop.run(vault, order, &own.controls, tell),
                (Work::Record(lesson), vault) => desktop.record(vault, lesson, &own.controls, tell),
            };
            let outcome = panic::catch_unwind(AssertUnwindSafe(work));
            if let Some(job) = locked(&shared).as_mut() {
                job.sent_nothing = matches!(outcome, Ok(Err(_)));
                let error = outcome.unwrap_or_else(|_| Err(Error::internal("panic"))).err();
                job.ending = Some(Ending { error: error.or(job.log.stop.take()) });
            }
        };
        *locked(&self.thread) = Some(thread::Builder::new().stack_size(8 << 20).spawn(body).map_err(Error::internal)?);
        *current = Some(job);
        Ok(())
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
            Work::Run(order, _) => &order.task,
            Work::Record(lesson) => &lesson.task,
        }
    }

    pub fn teaches_reset(&self) -> bool {
        matches!(&self.work, Work::Record(lesson) if lesson.reset)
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
        let (Work::Run(order, steps), Some(ending)) = (&self.work, &self.ending) else { return None };
        // Someone who was asked for help may have saved the form themselves.
        let is_safe = order.data.is_some() || self.sent_nothing || (self.log.left_no_trace && !self.log.has_asked);
        // Once a batch has begun afresh, `again` would forget the rows that it has just entered.
        let order = Order { again: order.again && self.sent_nothing, ..order.clone() };
        (ending.error.is_some() && is_safe).then_some(Work::Run(order, *steps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stopped(order: Order, left_no_trace: bool, has_asked: bool, sent_nothing: bool) -> Option<Order> {
        let ending = Some(Ending { error: Some(Error::internal("x")) });
        let (id, controls, log) =
            (String::new(), Controls::default(), JobLog { has_asked, left_no_trace, ..JobLog::default() });
        let continuation = Job { id, work: Work::Run(order, 1), controls, log, ending, sent_nothing }.continuation();
        continuation.and_then(|work| if let Work::Run(order, _) = work { Some(order) } else { None })
    }

    #[test]
    fn going_on_never_enters_anything_twice() {
        assert!(stopped(Order::default(), true, false, false).is_some());
        assert!(stopped(Order::default(), false, false, false).is_none());
        assert!(stopped(Order::default(), true, true, false).is_none());
        let afresh = Order { data: Some(lea_sheets::Source::File("rows.csv".into())), again: true, ..Order::default() };
        assert!(!stopped(afresh.clone(), false, false, false).unwrap().again);
        assert!(stopped(afresh, false, false, true).unwrap().again);
    }
}
