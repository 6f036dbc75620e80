//! A worker's life: looking for rows that its windows suit, standing aside when it cannot work, and ending.

use super::health::Health;
use super::session::BatchSession;
use crate::stop_switch::StopSwitch;
use crate::{App, CancelToken, Event};
use lea_core::{Advice, Code, Error, ErrorKind, Result, WorkerState};
use lea_desktop::Desktop;
use lea_engine::StopSignal as _;
use lea_fleet::{Queue, WorkerHandle};
use std::cell::RefCell;
use std::time::{Duration, Instant};

const BETWEEN_LOOKS: Duration = Duration::from_millis(700);
const POLL: Duration = Duration::from_millis(50);

pub struct WorkerOptions {
    /// The only windows that it may work in.
    pub windows: Vec<String>,
    pub name: String,
    /// End once no row is left.
    pub drain: bool,
    /// With `drain`, give up after being unable to work for so long.
    pub wait: Duration,
    /// Let queued tasks run their `start` and `verify` commands.
    pub allows_commands: bool,
}

/// What stays the same while a worker lives.
pub(super) struct WorkerContext<'a> {
    pub app: App<'a>,
    pub options: &'a WorkerOptions,
    pub queue: &'a Queue,
    pub desktop: &'a dyn Desktop,
    pub cancel: CancelToken,
    warnings: RefCell<Vec<Advice>>,
}

struct Worker<'a> {
    context: WorkerContext<'a>,
    handle: WorkerHandle<'a>,
    health: Health,
    /// Since when it has been unable to work, and the last reason that it told.
    aside: Option<(Instant, Code)>,
}

/// Gives how many rows it entered.
pub fn work(app: App, queue: &Queue, options: &WorkerOptions) -> Result<u64> {
    let _span = tracing::info_span!("worker").entered();
    let (desktop, cancel) = (&*app.desktop()?, app.frontend.cancel_token()?);
    let context = WorkerContext { app, options, queue, desktop, cancel, warnings: RefCell::default() };
    let mut worker =
        Worker { context, handle: queue.register_worker(&options.name), health: Health::default(), aside: None };
    app.show(Event::WorkerStarted { name: &options.name });
    match worker.serve() {
        // That is how a service is ended.
        Err(error) if error.code == Code::Interrupted && !options.drain => {}
        outcome => outcome?,
    }
    Ok(worker.health.entered())
}

impl WorkerContext<'_> {
    pub fn warn_once(&self, warning: impl Into<Advice>) {
        let warning = warning.into();
        if !self.warnings.borrow().contains(&warning) {
            self.app.warn(warning.clone());
            self.warnings.borrow_mut().push(warning);
        }
    }
}

impl Worker<'_> {
    fn serve(&mut self) -> Result<()> {
        let WorkerContext { app, options, desktop, .. } = self.context;
        loop {
            let before = self.health.entered();
            let outcome = self.work_each_batch();
            if outcome.is_ok() || self.health.entered() > before {
                self.aside = None;
            }
            let rest = match outcome {
                Ok(false) if options.drain => return Ok(()),
                Ok(_) => {
                    self.handle.update_status(|status| {
                        (status.state, status.row, status.reason) = (WorkerState::Idle, None, None)
                    });
                    BETWEEN_LOOKS
                }
                Err(error) if error.kind == ErrorKind::Interrupted || error.code == Code::QueueReplaced => {
                    return Err(error);
                }
                Err(error) => self.stand_aside(error)?,
            };
            let (start, stop) = (desktop.now(), StopSwitch::of(app, self.context.cancel.clone()));
            while desktop.since(start) < rest {
                stop.check()?;
                desktop.sleep(POLL);
            }
        }
    }

    /// Says whether any row is still to come, or in another's hands.
    fn work_each_batch(&mut self) -> Result<bool> {
        let (mut is_any_left, mut obstacle, before) = (false, None, self.health.entered());
        self.context.queue.check(self.context.app.vault)?;
        for batch in self.context.queue.busy_batches()? {
            let _span = tracing::info_span!("batch", task = batch.task).entered();
            match BatchSession::prepare(&self.context, &batch) {
                Ok(session) => session.work(&self.context, &mut self.handle, &mut self.health)?,
                // A batch that was cancelled keeps its tickets.
                Err(error) if self.context.queue.has_open_rows(&batch)? => obstacle = obstacle.or(Some(error)),
                Err(_) => continue,
            }
            is_any_left = true;
        }
        obstacle.filter(|_| self.health.entered() == before).map_or(Ok(is_any_left), Err)
    }

    /// Says for how long.
    fn stand_aside(&mut self, error: Error) -> Result<Duration> {
        let WorkerContext { app, options, desktop, .. } = self.context;
        let (since, told) = self.aside.unzip();
        let (since, rest) = (since.unwrap_or_else(|| desktop.now()), self.health.rest().unwrap_or(BETWEEN_LOOKS));
        self.aside = Some((since, error.code));
        let reason = Some(error.cause.clone());
        self.handle
            .update_status(|status| (status.state, status.row, status.reason) = (WorkerState::Aside, None, reason));
        tracing::info!(code = %error.code, ?rest, "standing aside");
        if told != Some(error.code) {
            app.show(Event::WorkerAside(&error));
        }
        if options.drain && desktop.since(since) + rest > options.wait {
            return Err(Error { kind: ErrorKind::Stopped, ..error });
        }
        Ok(rest)
    }
}
