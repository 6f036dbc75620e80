//! The console as a front end of `lea-app`: what a page asks of a use case, and the buttons that steer it.

use crate::state::Host;
use lea_app::repair::Way;
use lea_app::rows::BatchOptions;
use lea_app::run::RunOptions;
use lea_app::{App, Attendance, CancelToken, Event, Frontend, Values};
use lea_core::{Error, FileIs, Result};
use lea_store::Vault;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// One run, or with `data` a batch, as its form holds it.
#[derive(Clone, Default)]
pub struct RunRequest {
    pub task: String,
    pub kind: RunKind,
    pub values: Values,
    pub window: Option<String>,
    pub data: Option<lea_sheets::Source>,
    pub sheet: Option<String>,
    pub batch: Option<String>,
    pub key: Option<String>,
    pub columns: Values,
    pub file_is: Option<FileIs>,
    pub again: bool,
    pub keep_going: bool,
}

#[derive(Clone, Default, PartialEq)]
pub enum RunKind {
    #[default]
    Whole,
    Trial,
    /// The rest of the record at which run `number` stopped.
    Repair {
        number: u32,
        way: Way,
    },
    /// A row that was corrected, from its batch's journal.
    Row {
        batch: String,
        line: u64,
    },
}

#[derive(Clone, Default)]
pub struct Controls {
    /// Stops a run, and finishes a recording or a watch.
    pub end: Arc<AtomicBool>,
    pub on_hold: Arc<AtomicBool>,
    /// A recording that ends with this set is not kept.
    pub discard: Arc<AtomicBool>,
    /// Ends the steps that a repair takes by hand.
    pub finish: Arc<AtomicBool>,
    pub wants_repair: Arc<AtomicBool>,
    /// Nobody follows it, and so nobody is asked for help.
    pub is_unattended: bool,
    /// Where a person chose to teach.
    pub desk: Option<String>,
}

struct PageFrontend<'a> {
    controls: &'a Controls,
    on_event: &'a dyn Fn(Event),
}

impl RunRequest {
    pub fn run_options(&self) -> RunOptions {
        let Self { task, values, window, .. } = self.clone();
        RunOptions { task, values, windows: Vec::from_iter(window), ..RunOptions::default() }
    }

    pub fn batch_options(&self) -> Option<BatchOptions> {
        let Self { data, sheet, batch, key, columns, file_is, again, keep_going, .. } = self.clone();
        Some(BatchOptions { sheet, batch, key, columns, file_is, again, keep_going, ..BatchOptions::of(data?) })
    }
}

impl Frontend for PageFrontend<'_> {
    fn show(&self, event: Event) {
        (self.on_event)(event);
    }

    fn cancel_token(&self) -> Result<CancelToken> {
        Ok(self.controls.end.clone().into())
    }

    fn attendance(&self) -> Attendance<'_> {
        if self.controls.is_unattended { Attendance::Nobody } else { Attendance::Screen }
    }
}

/// Calls a use case, on a thread of the caller's. The outer `Err` is a panic, after which anything may have been sent.
pub fn call<T>(
    (home, host): (&Path, Host),
    controls: &Controls,
    on_event: &dyn Fn(Event),
    work: impl FnOnce(App) -> Result<T>,
) -> Result<Result<T>> {
    let frontend = &PageFrontend { controls, on_event };
    let work = || {
        work(App {
            vault: &Vault::open(home)?,
            frontend,
            open_desktop: host.open_desktop,
            desk: controls.desk.as_deref(),
        })
    };
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::internal("panic"))
}
