//! What the console remembers between two requests. None of it touches the disk.

use crate::frontend::RunRequest;
use crate::job::Jobs;
use crate::scheduler::Scheduler;
use crate::watcher::Watcher;
use axum::body::Bytes;
use lea_app::OpenDesktop;
use lea_app::queue::QueueMonitor;
use lea_app::rows::{Columns, Preview};
use lea_core::{Error, Language, Message, Result, Task};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// What the console needs of the platform.
#[derive(Clone, Copy)]
pub struct Host {
    pub open_desktop: &'static OpenDesktop,
    /// Whether the connection between these ports of loopback is known to come from another user.
    pub is_foreign_connection: fn(u16, u16) -> bool,
}

pub struct State {
    pub home: PathBuf,
    pub host: Host,
    pub queue: QueueMonitor,
    pub token: String,
    pub port: u16,
    /// It buys the token, once.
    pub ticket: Mutex<Option<(String, Instant)>>,
    /// `None` follows the browser.
    pub language: Mutex<Option<Language>>,
    pub theme: Mutex<&'static str>,
    /// Shown once, on the next page.
    pub notice: Mutex<Option<Message>>,
    pub draft: Mutex<Option<Draft>>,
    pub jobs: Jobs,
    pub watcher: Watcher,
    pub scheduler: Scheduler,
    /// A task or a backup that was sent, and waits for its passphrase or a person's word.
    pub upload: Mutex<Option<(String, Bytes)>>,
    /// The stamps of the tasks that were tried since the console started.
    pub tried: Mutex<HashSet<String>>,
    pub last_request: Mutex<Instant>,
    pub is_asked_to_quit: AtomicBool,
    hasher: RandomState,
}

/// An uploaded file that waits for a person to start it.
#[derive(Clone)]
pub struct Draft {
    /// New with each change, so that a page starts only what it showed.
    pub id: String,
    pub request: RunRequest,
    pub preview: Result<Preview>,
    pub columns: Columns,
}

impl State {
    pub fn new(home: PathBuf, port: u16, language: Option<Language>, host: Host) -> Result<Self> {
        let (queue, ticket, notice, draft, jobs, watcher, scheduler, upload, tried, is_asked_to_quit, hasher) =
            Default::default();
        let (language, theme, last_request) = (language.into(), "auto".into(), Instant::now().into());
        let token = random_word()?;
        Ok(Self {
            home,
            host,
            queue,
            token,
            port,
            ticket,
            language,
            theme,
            notice,
            draft,
            jobs,
            watcher,
            scheduler,
            upload,
            tried,
            last_request,
            is_asked_to_quit,
            hasher,
        })
    }

    /// Every form about a task carries this, so that a stale page changes nothing.
    pub fn stamp(&self, task: &Task) -> Result<String> {
        Ok(format!("{:016x}", self.hasher.hash_one(task.to_toml()?)))
    }
}

pub fn random_word() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes)))
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
