//! The watching that the console started. It is no job: runs and recordings go on beside it.

use crate::frontend::{self, Controls};
use crate::state::{State, locked};
use lea_app::{Event, Window, watch};
use lea_core::{Advice, Code, Error, Result, msg};

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// After this the page is shown all the same, and follows the rest.
const LONGEST_START: Duration = Duration::from_secs(10);
const LATEST_WARNINGS: usize = 3;

#[derive(Default)]
pub struct Watcher {
    last: Arc<Mutex<Watch>>,
    thread: Mutex<Option<(Controls, JoinHandle<()>)>>,
}

#[derive(Clone, Default)]
pub struct Watch {
    pub phase: Phase,
    pub titles: Vec<String>,
    pub warnings: Vec<Advice>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Phase {
    #[default]
    Off,
    Starting,
    On,
    /// Another process is watching, such as `lea watch` in a terminal.
    Elsewhere,
    Failed(Error),
}

impl Phase {
    pub fn is_on(&self) -> bool {
        !matches!(self, Self::Off | Self::Failed(_))
    }
}

impl Watcher {
    pub fn current(&self, state: &State) -> Watch {
        let mut last = locked(&self.last);
        if last.phase.is_on() || !watch::is_on(&state.home) {
            return last.clone();
        }
        // How the console's own ended is no longer news.
        *last = Watch::default();
        Watch { phase: Phase::Elsewhere, ..Watch::default() }
    }

    /// Whether the console itself is watching.
    pub fn is_busy(&self) -> bool {
        locked(&self.last).phase.is_on()
    }

    /// Returns once she listens, or has failed to.
    pub fn start(&self, state: &State, windows: Vec<Window>, desk: Option<String>) -> Result<()> {
        let mut thread = locked(&self.thread);
        if self.current(state).phase.is_on() {
            return Err(Error::bad_input(
                Code::Busy,
                msg!("Léa is already watching.", "Léa observe déjà."),
                msg!("To choose other windows, stop her first.", "Pour changer de fenêtres, arrêtez-la d'abord."),
            ));
        }
        let (numbers, titles): (Vec<_>, _) =
            windows.into_iter().map(|window| (window.id.0.to_string(), window.title)).unzip();
        let (controls, (started, has_started)) = (Controls { desk, ..Controls::default() }, mpsc::channel());
        let (last, own, home, host) = (self.last.clone(), controls.clone(), state.home.clone(), state.host);
        let body = move || {
            let on_event = |event: Event| {
                locked(&last).add(event);
                let _ = started.send(());
            };
            let outcome = frontend::call((&home, host), &own, &on_event, |app| watch::watch(app, &numbers));
            locked(&last).phase = outcome.flatten().map_or_else(Phase::Failed, |_| Phase::Off);
            let _ = started.send(());
        };
        // Held until it is filled, so that the thread's first event comes after.
        let mut last = locked(&self.last);
        *thread = Some((controls, thread::Builder::new().stack_size(8 << 20).spawn(body).map_err(Error::internal)?));
        *last = Watch { phase: Phase::Starting, titles, warnings: Vec::new() };
        drop((last, thread));
        let _ = has_started.recv_timeout(LONGEST_START);
        Ok(())
    }

    pub fn ask_to_end(&self) {
        locked(&self.thread).as_ref().inspect(|(controls, _)| controls.end.store(true, Relaxed));
    }

    /// The same, and waits until what she learnt is kept.
    pub fn end(&self) {
        let mut held = locked(&self.thread);
        if let Some((controls, thread)) = held.take() {
            controls.end.store(true, Relaxed);
            let _ = thread.join();
        }
    }
}

impl Watch {
    fn add(&mut self, event: Event) {
        match event {
            Event::WatchStarted { .. } => self.phase = Phase::On,
            Event::Warning(warning) if !self.warnings.contains(&warning) => {
                self.warnings.truncate(LATEST_WARNINGS - 1);
                self.warnings.insert(0, warning);
            }
            _ => {}
        }
    }
}
