//! All that the console asks of the program around it.

use lea_core::{Error, Fleet, Language, Message, Parameter, Resolution, Result, Row, RowStatus, StepStatus};
use lea_store::{Batch, Vault};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A header, and the rows under it.
pub type Table = (Vec<String>, Vec<Vec<String>>);
pub type Counts = BTreeMap<RowStatus, u64>;
pub type Tell = Arc<dyn Fn(News) + Send + Sync>;

/// `run` and `record` block until they end, on a thread of their own, and never two at once. So does `watch`, beside them.
pub trait Desktop: Send + Sync {
    fn windows(&self) -> Result<Vec<OpenWindow>>;
    /// What a run of `task` can be given, each with the task that it belongs to and its default as `value`.
    fn parameters(&self, vault: &Vault, task: &str) -> Result<Vec<(String, Parameter)>>;
    /// After an `Err`, nothing was sent. A later stop is told.
    fn run(&self, vault: &Vault, order: &Order, controls: &Controls, tell: Tell) -> Result<()>;
    fn record(&self, vault: &Vault, lesson: &Lesson, controls: &Controls, tell: Tell) -> Result<()>;
    fn watch(&self, vault: &Vault, windows: &[String], controls: &Controls, tell: Tell) -> Result<()>;
    /// In any process that shares the data folder.
    fn is_watching(&self) -> bool;
    /// Ends it in whichever process, and waits.
    fn end_watching(&self) -> Result<()>;
    /// `None` when no queue is configured.
    fn fleet(&self) -> Result<Option<Fleet>>;
    /// A row of the queue, by its batch, its id and the revision that was shown. Says whether it still was so.
    fn settle_queued(&self, batch: &str, row: (&str, u64), resolution: Resolution) -> Result<bool>;
    fn results(&self, vault: &Vault, batch: &Batch, language: Language) -> Result<Table>;
    /// Whether the connection between these ports of loopback is known to come from another user.
    fn is_foreign(&self, from: u16, to: u16) -> bool;
}

pub struct OpenWindow {
    pub number: String,
    pub title: String,
    pub program: String,
}

/// One run, or with `data` a batch.
#[derive(Clone, Default)]
pub struct Order {
    pub task: String,
    pub values: Vec<(String, String)>,
    pub window: Option<String>,
    pub data: Option<lea_sheets::Source>,
    pub sheet: Option<String>,
    pub batch: Option<String>,
    pub key: Option<String>,
    pub again: bool,
    pub keep_going: bool,
    pub dry_run: bool,
}

/// A new task, or with `reset` the steps that bring an old one's form back to its start.
#[derive(Clone)]
pub struct Lesson {
    pub task: String,
    pub windows: Vec<String>,
    pub reset: bool,
}

#[derive(Clone, Default)]
pub struct Controls {
    /// Stops a run, and finishes a recording or a watch.
    pub end: Arc<AtomicBool>,
    pub on_hold: Arc<AtomicBool>,
    /// A recording that ends with this set is not kept.
    pub discard: Arc<AtomicBool>,
}

/// What a batch is about to do.
#[derive(Clone, Default)]
pub struct Plan {
    pub batch: String,
    pub total: u64,
    pub due: u64,
    /// The rows that were dealt with earlier.
    pub skipped: Counts,
    pub mapping: Vec<(String, Source)>,
    pub remarks: Vec<Message>,
}

/// Where a parameter's value comes from.
#[derive(Clone)]
pub enum Source {
    Column { letters: String, header: String },
    Given(String),
    Taught(String),
    Secret,
}

pub enum News {
    Recording,
    Plan(Plan),
    /// One of the first rows of a dry run, with each (parameter, value).
    NextRow {
        line: u64,
        values: Vec<(String, String)>,
    },
    /// `number` is `None` inside a task that the run's own task runs.
    Step {
        number: Option<usize>,
        mark: StepStatus,
        words: Message,
    },
    Row {
        row: Row,
        seconds_left: Option<u64>,
    },
    Question(Question),
    Remark(Message),
    Warning(Message),
    /// A single run has ended. With `left_no_trace`, before it could have saved, or added text to a field.
    Ran {
        run: Option<u32>,
        left_no_trace: bool,
    },
    Stopped(Error),
}

/// Léa waits for a person to act in the application.
#[derive(Clone)]
pub struct Question {
    pub cause: Message,
    pub request: Message,
}
