//! A worker's life: looking for rows that its windows suit, standing aside when it cannot work, and ending.

use super::shift::Shift;
use crate::brake::Brake;
use crate::output::Output;
use crate::signals::EndRequest;
use lea_core::text::one_line;
use lea_core::{Code, Error, ErrorKind, Message, Result, WorkerState, msg};
use lea_desktop::Desktop;
use lea_engine::Brake as _;
use lea_fleet::{Queue, WorkerHandle};
use lea_store::Vault;
use serde_json::json;
use std::cell::RefCell;
use std::time::{Duration, Instant};

const LOOKING: Duration = Duration::from_millis(700);
/// After a fault, and at most after many. The rest doubles each time, so that a broken desktop spoils few rows.
const FIRST_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_secs(1800);

/// Its fields are the options of `lea worker`.
pub struct Duty {
    pub windows: Vec<String>,
    pub name: String,
    pub drain: bool,
    pub wait: Duration,
    pub allows_commands: bool,
}

pub(super) struct Worker<'a> {
    pub duty: &'a Duty,
    pub vault: &'a Vault,
    pub out: &'a Output,
    pub queue: &'a Queue,
    pub desktop: &'a dyn Desktop,
    pub end: EndRequest,
    pub post: WorkerHandle<'a>,
    pub done: u64,
    /// Since the last row that went in: how much has gone wrong with rows, and how often the desktop was at fault.
    pub setbacks: u32,
    pub faults: u32,
    /// Since when it has been unable to work, and the last reason that it told.
    pub aside: Option<(Instant, Option<Code>)>,
    warnings: RefCell<Vec<Message>>,
}

impl Duty {
    pub fn carry_out(&self, vault: &Vault, out: &Output) -> Result<()> {
        Brake::new(EndRequest::default()).check()?;
        let (queue, desktop, end) = (&super::open()?, &*lea_desktop::open()?, EndRequest::listen()?);
        let (post, (done, setbacks, faults, aside, warnings)) = (queue.register_worker(&self.name), Default::default());
        let mut worker =
            Worker { duty: self, vault, out, queue, desktop, end, post, done, setbacks, faults, aside, warnings };
        out.event("working", json!({"worker": self.name}));
        let name = one_line(&self.name);
        out.note(&msg!("« {name} » is at the queue. Ctrl+C ends it.", "« {name} » est à la file. Ctrl+C l'arrête."));
        match worker.serve() {
            // That is how a service is ended.
            Err(error) if error.code == Code::Interrupted && !self.drain => {}
            outcome => outcome?,
        }
        let done = worker.done;
        out.say(&msg!("Rows entered by this worker: {done}.", "Lignes saisies par ce poste : {done}."));
        out.answer(json!({"status": "done", "worker": self.name, "entered": done}));
        Ok(())
    }
}

impl Worker<'_> {
    pub fn warn_once(&self, warning: Message) {
        if !self.warnings.borrow().contains(&warning) {
            self.out.warn(&warning);
            self.warnings.borrow_mut().push(warning);
        }
    }

    fn serve(&mut self) -> Result<()> {
        loop {
            let rest = match self.go_round() {
                Ok(false) if self.duty.drain => return Ok(()),
                Ok(_) => {
                    self.aside = None;
                    self.post
                        .update_status(|news| (news.state, news.row, news.reason) = (WorkerState::Idle, None, None));
                    LOOKING
                }
                Err(error) if error.kind == ErrorKind::Interrupted => return Err(error),
                Err(error) => self.stand_aside(error)?,
            };
            let (start, brake) = (Instant::now(), Brake::new(self.end.clone()));
            while start.elapsed() < rest {
                brake.check()?;
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    }

    /// Works at each batch that it can. Says whether any row is still to come, or in another's hands.
    fn go_round(&mut self) -> Result<bool> {
        let (mut is_any_left, mut obstacle, before) = (false, None, self.done);
        for batch in self.queue.busy_batches()? {
            let outcome = Shift::prepare(self, &batch).map(|shift| shift.work(self));
            match outcome {
                Ok(worked) => worked?,
                // A batch that was cancelled keeps its tickets.
                Err(error) if self.queue.has_open_rows(&batch)? => obstacle = obstacle.or(Some(error)),
                Err(_) => continue,
            }
            is_any_left = true;
        }
        obstacle.filter(|_| self.done == before).map_or(Ok(is_any_left), Err)
    }

    /// Says for how long.
    fn stand_aside(&mut self, error: Error) -> Result<Duration> {
        let (since, told) = self.aside.unwrap_or((Instant::now(), None));
        let Error { code, cause, next, .. } = &error;
        let next = crate::advice::in_words(next);
        self.aside = Some((since, Some(*code)));
        self.post.update_status(|news| {
            (news.state, news.row, news.reason) = (WorkerState::Aside, None, Some(cause.clone()))
        });
        if told != Some(*code) {
            self.out.say(&msg!("Standing aside. {cause}\n{next}", "En retrait. {cause}\n{next}"));
            self.out.event("aside", json!({"code": code, "cause": cause.to_string(), "next": next.to_string()}));
        }
        let rest = self
            .faults
            .checked_sub(1)
            .map_or(LOOKING, |earlier| (FIRST_REST * 2_u32.pow(earlier.min(12))).min(LONGEST_REST));
        if self.duty.drain && since.elapsed() + rest > self.duty.wait {
            return Err(Error { kind: ErrorKind::Stopped, ..error });
        }
        Ok(rest)
    }
}
