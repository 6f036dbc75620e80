//! What a run or a recording has told so far.

use crate::view::Counts;
use lea_app::Event;
use lea_app::rows::Plan;
use lea_core::{Advice, Message, Remedy, Row, RowStatus, StepStatus};

const LATEST_ROWS: usize = 8;
const MOST_WARNINGS: usize = 20;

#[derive(Clone, Default)]
pub struct JobLog {
    pub is_recording: bool,
    pub is_compiling: bool,
    pub plan: Option<Plan>,
    /// Those of the run, or of the row in progress. A remark has no mark.
    pub steps: Vec<(Option<StepStatus>, Message)>,
    pub step: usize,
    /// The latest first.
    pub rows: Vec<Row>,
    /// Of the whole file.
    pub counts: Counts,
    pub seconds_left: Option<u64>,
    pub question: Option<Question>,
    pub has_asked: bool,
    pub warnings: Vec<Advice>,
    /// Each change that it made to its task.
    pub notes: Vec<Advice>,
}

/// Léa waits for a person to act in the application.
#[derive(Clone)]
pub struct Question {
    pub cause: Message,
    pub request: Message,
}

impl JobLog {
    pub fn rows_ended(&self) -> u64 {
        self.counts.iter().filter(|(status, _)| **status > RowStatus::Running).map(|(_, count)| count).sum()
    }

    /// The version before the first change that it made to `task`.
    pub fn earlier_version(&self, task: &str) -> Option<u32> {
        self.notes.iter().flat_map(|note| &note.remedies).find_map(|remedy| match remedy {
            Remedy::Revert { task: own, version } if own == task => Some(*version),
            _ => None,
        })
    }

    pub fn add(&mut self, event: Event) {
        self.question = None;
        match event {
            Event::RecordingStarted { .. } => self.is_recording = true,
            Event::Compiling => (self.is_recording, self.is_compiling) = (false, true),
            Event::Note(note) if self.notes.len() < MOST_WARNINGS => self.notes.push(note),
            Event::Planned(plan) => (self.counts, self.plan) = (plan.skipped.counts(), Some(plan.clone())),
            Event::Step(report) => {
                self.step = if report.within.is_none() { report.number } else { self.step };
                self.steps.push((Some(report.mark), report.words.clone()));
            }
            Event::FileRowEnded { row, progress } => {
                *self.counts.entry(row.status).or_default() += 1;
                self.rows.truncate(LATEST_ROWS - 1);
                self.rows.insert(0, row.clone());
                (self.steps, self.step, self.seconds_left) = (Vec::new(), 0, progress.seconds_left);
            }
            Event::Paused { cause, request, .. } => {
                (self.question, self.has_asked) =
                    (Some(Question { cause: cause.clone(), request: request.clone() }), true)
            }
            Event::Remark(remark) => self.steps.push((None, remark.clone())),
            Event::Dialog(entry) => self.steps.push((None, entry.text.clone())),
            Event::Warning(warning) if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) => {
                self.warnings.push(warning)
            }
            _ => {}
        }
    }
}
