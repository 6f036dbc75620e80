//! The triggers, when the console is the one that runs them.

use crate::frontend::{self, Controls};
use crate::state::{State, locked};
use lea_app::{Event, triggers};
use lea_core::{Error, Result};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const LONGEST_START: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Scheduler {
    thread: Mutex<Option<(Controls, JoinHandle<()>)>>,
    status: Arc<Mutex<Status>>,
}

#[derive(Clone, Default)]
pub struct Status {
    /// The trigger whose work is under way.
    pub at_work: Option<u32>,
    /// Why they ceased to run.
    pub failure: Option<Error>,
}

impl Scheduler {
    pub fn status(&self) -> Status {
        locked(&self.status).clone()
    }

    pub fn is_busy(&self) -> bool {
        locked(&self.thread).as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// Returns once they run, or have failed to. It does nothing if any Léa runs them already.
    pub fn start(&self, state: &State) -> Result<()> {
        let mut thread = locked(&self.thread);
        if triggers::is_served(&state.home) {
            return Ok(());
        }
        let (controls, (started, has_started)) =
            (Controls { is_unattended: true, ..Controls::default() }, mpsc::channel());
        let (status, own, home, host) = (self.status.clone(), controls.clone(), state.home.clone(), state.host);
        *locked(&status) = Status::default();
        let body = move || {
            let on_event = |event: Event| match event {
                Event::Waiting { .. } => _ = started.send(()),
                Event::Triggered { trigger, .. } => locked(&status).at_work = Some(trigger.number),
                Event::TriggerEnded { .. } => locked(&status).at_work = None,
                _ => {}
            };
            let failure = frontend::call((&home, host), &own, &on_event, triggers::serve).flatten().err();
            *locked(&status) = Status { at_work: None, failure };
        };
        *thread = Some((controls, thread::Builder::new().stack_size(8 << 20).spawn(body).map_err(Error::internal)?));
        let _ = has_started.recv_timeout(LONGEST_START);
        Ok(())
    }

    /// Work in progress stops between two inputs, and its file stays in its folder.
    pub fn end(&self) {
        if let Some((controls, thread)) = locked(&self.thread).take() {
            controls.end.store(true, Relaxed);
            let _ = thread.join();
        }
    }
}
