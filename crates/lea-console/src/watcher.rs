//! The watching that the console started. It is no job: runs and recordings go on beside it.

use crate::desktop::{Controls, News, OpenWindow, Tell};
use crate::state::{State, locked};
use lea_core::{Code, Error, Message, Result, msg};
use lea_store::Vault;
use std::panic::{self, AssertUnwindSafe};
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
    pub warnings: Vec<Message>,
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
        if last.phase.is_on() || !state.desktop.is_watching() {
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
    pub fn start(&self, state: &State, windows: Vec<OpenWindow>) -> Result<()> {
        let mut thread = locked(&self.thread);
        if self.current(state).phase.is_on() {
            return Err(Error::bad_input(
                Code::Busy,
                msg!("Léa is already watching.", "Léa observe déjà."),
                msg!("To choose other windows, stop her first.", "Pour changer de fenêtres, arrêtez-la d'abord."),
            ));
        }
        let (numbers, titles): (Vec<_>, _) = windows.into_iter().map(|window| (window.number, window.title)).unzip();
        let (controls, (started, has_started)) = (Controls::default(), mpsc::channel());
        let (last, own, home, desktop) =
            (self.last.clone(), controls.clone(), state.home.clone(), state.desktop.clone());
        let body = move || {
            let (listener, listens) = (last.clone(), started.clone());
            let tell: Tell = Arc::new(move |news| {
                locked(&listener).add(news);
                let _ = listens.send(());
            });
            let work = || desktop.watch(&Vault::open(&home)?, &numbers, &own, tell);
            let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::internal("panic")));
            locked(&last).phase = outcome.map_or_else(Phase::Failed, |()| Phase::Off);
            let _ = started.send(());
        };
        // Held until it is filled, so that the thread's first news comes after.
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
    fn add(&mut self, news: News) {
        match news {
            News::Recording => self.phase = Phase::On,
            News::Warning(warning) if !self.warnings.contains(&warning) => {
                self.warnings.truncate(LATEST_WARNINGS - 1);
                self.warnings.insert(0, warning);
            }
            _ => {}
        }
    }
}
