//! All that a use case tells while it works. No event holds a secret, and steps are counted from 1.

use crate::record::Lesson;
use crate::rows::{BatchProgress, Plan};
use lea_core::audit::Entry;
use lea_core::{Advice, Error, Message, Mode, Rect, Row, StepReport};
use lea_desktop::Window;
use lea_store::{Trigger, TriggerReport};
use std::path::Path;

pub enum Event<'a> {
    /// Something went wrong, and the work goes on.
    Warning(Advice),
    /// Léa changed something that the person may want to know of.
    Note(Advice),
    /// The request itself held the value of this secret.
    SecretInRequest {
        task: &'a str,
        name: &'a str,
    },

    RunStarted {
        task: &'a str,
        values: &'a [(String, String)],
    },
    Step(&'a StepReport),
    /// Something that the run did beside its steps.
    Remark(&'a Message),
    /// A dialog came up, and is done with.
    Dialog(&'a Entry),
    /// The run waits for a person to do as `request` says.
    Paused {
        step: usize,
        cause: &'a Message,
        request: &'a Message,
        seconds: u64,
    },

    /// A file is checked, and its rows are about to go in.
    Planned(&'a Plan),
    /// The steps that follow clear away what an unfinished row left.
    ResettingForm,
    /// The steps that follow are this row's.
    RowStarted {
        line: u64,
    },
    FileRowEnded {
        row: &'a Row,
        progress: BatchProgress,
    },
    QueueRowEnded {
        task: &'a str,
        batch: &'a str,
        row: &'a Row,
    },

    Pushing {
        done: u64,
        total: u64,
    },
    WorkerStarted {
        name: &'a str,
    },
    /// The worker takes no row for a while.
    WorkerAside(&'a Error),

    RecordingStarted {
        task: &'a str,
        windows: &'a [Window],
        lesson: Lesson,
    },
    Compiling,

    /// From now on, triggers start their work.
    Waiting {
        triggers: usize,
    },
    /// One of them starts, with this file if it has one.
    Triggered {
        trigger: &'a Trigger,
        file: Option<&'a Path>,
    },
    TriggerEnded {
        trigger: &'a Trigger,
        report: &'a TriggerReport,
    },
    WatchStarted {
        windows: &'a [Window],
    },
    WatchPaused(bool),
    RoutineFound {
        task: &'a str,
        steps: usize,
        observations: u32,
        text: &'a Message,
    },
    ModeChanged {
        task: &'a str,
        mode: Mode,
        text: &'a Message,
    },
    Suggested(Suggested<'a>),
    Answered {
        task: &'a str,
        step: usize,
        answer: Answer,
    },
    /// The controls that the person may choose from, with their captions.
    Candidates {
        task: &'a str,
        candidates: Vec<(&'a str, Rect)>,
    },
    Corrected {
        task: &'a str,
        step: usize,
        has_changed_task: bool,
        text: &'a Message,
    },
    TakenOver {
        task: &'a str,
        step: usize,
    },
    /// A step that Léa was to do for the person did not work. She goes on watching.
    AssistStopped {
        task: &'a str,
        error: &'a Error,
    },
}

pub struct Suggested<'a> {
    pub task: &'a str,
    pub mode: Mode,
    pub step: usize,
    pub action: &'static str,
    pub target: Option<&'a str>,
    pub bounds: Option<Rect>,
    pub value: Option<&'a str>,
    /// The person has to give the value.
    pub asks: bool,
    pub confidence: f64,
    pub is_counting_down: bool,
    pub words: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Accepted,
    Rejected,
    Corrected,
}
