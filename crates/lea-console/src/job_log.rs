//! What a run or a recording has told so far.

use crate::desktop::{Controls, Counts, News, Order, Plan, Question};
use crate::state::{State, locked};
use lea_core::{Error, Message, Result, Row, RowStatus, StepStatus};
use lea_store::Vault;
use std::sync::{Arc, Mutex};

const LATEST_ROWS: usize = 8;
const MOST_WARNINGS: usize = 20;

#[derive(Clone, Default)]
pub struct JobLog {
    pub is_recording: bool,
    pub plan: Option<Plan>,
    pub next_rows: Vec<(u64, Vec<(String, String)>)>,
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
    pub warnings: Vec<Message>,
    /// The number of a single run, once it is kept.
    pub run: Option<u32>,
    pub left_no_trace: bool,
    pub stop: Option<Error>,
}

impl JobLog {
    /// Sends nothing.
    pub fn of_dry_run(state: &State, vault: &Vault, order: &Order) -> Result<Self> {
        let log = Arc::new(Mutex::new(Self::default()));
        let (listener, dry) = (log.clone(), Order { dry_run: true, ..order.clone() });
        state.desktop.run(vault, &dry, &Controls::default(), Arc::new(move |news| locked(&listener).add(news)))?;
        Ok(locked(&log).clone())
    }

    pub fn rows_ended(&self) -> u64 {
        self.counts.iter().filter(|(status, _)| **status > RowStatus::Running).map(|(_, count)| count).sum()
    }

    pub fn add(&mut self, news: News) {
        self.question = None;
        match news {
            News::Recording => self.is_recording = true,
            News::Plan(plan) => (self.counts, self.plan) = (plan.skipped.clone(), Some(plan)),
            News::NextRow { line, values } => self.next_rows.push((line, values)),
            News::Ran { run, left_no_trace } => (self.run, self.left_no_trace) = (run, left_no_trace),
            News::Stopped(error) => self.stop = Some(error),
            News::Step { number, mark, words } => {
                self.step = number.unwrap_or(self.step);
                self.steps.push((Some(mark), words));
            }
            News::Row { row, seconds_left } => {
                *self.counts.entry(row.status).or_default() += 1;
                self.rows.truncate(LATEST_ROWS - 1);
                self.rows.insert(0, row);
                (self.steps, self.step, self.seconds_left) = (Vec::new(), 0, seconds_left);
            }
            News::Question(question) => (self.question, self.has_asked) = (Some(question), true),
            News::Remark(remark) => self.steps.push((None, remark)),
            News::Warning(warning) if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) => {
                self.warnings.push(warning)
            }
            News::Warning(_) => {}
        }
    }
}
