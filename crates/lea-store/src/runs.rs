//! What happened in the latest runs, and the pictures kept of them.

use crate::Vault;
use crate::records::Id;
use lea_core::Timeline;
use lea_core::{Code, Message, Method, Rect, Remedy, Result, StepStatus, StopPoint};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const RUN: &str = "run";
const PICTURE: &str = "picture";
const DETAILS: &str = "run_details";

/// What lists and charts need, kept small since they open thousands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    /// Seconds since 1970, in UTC.
    pub started: i64,
    pub status: RunStatus,
    pub marks: Vec<StepStatus>,
    pub stop: Option<RunStop>,
    /// Unknown for the runs of an older Léa.
    #[serde(default)]
    pub milliseconds: Option<u64>,
    /// How many targets a person had to show.
    #[serde(default)]
    pub corrections: u32,
    /// How many had moved, and were learnt again.
    #[serde(default)]
    pub healed: u32,
    #[serde(default)]
    pub row: Option<RunRow>,
}

/// The row of a batch that a run entered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRow {
    pub batch: String,
    pub line: u64,
}

/// A run step by step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunDetails {
    /// Each (parameter, value), without secrets.
    pub values: Vec<(String, String)>,
    pub read: Vec<(String, String)>,
    pub steps: Vec<RunStep>,
    /// Dialogs and remarks, each with the number of steps that came before it.
    pub remarks: Vec<(usize, Message)>,
    /// After a stop: what may already have changed, and what to do.
    pub changed: Option<Message>,
    pub next: Option<Message>,
    #[serde(default)]
    pub remedies: Vec<Remedy>,
    /// With the version of the task that it holds for.
    pub stop_point: Option<(u32, StopPoint)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunStep {
    pub number: usize,
    /// The task that it belongs to, when the run's own task runs that. Its picture is then the `run` step's.
    pub within: Option<String>,
    pub words: Message,
    pub mark: StepStatus,
    pub milliseconds: u64,
    #[serde(default)]
    pub timeline: Timeline,
    pub method: Option<Method>,
    /// Its target's box on its picture.
    pub found: Option<Rect>,
    pub healed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    #[default]
    Done,
    Stopped,
    Interrupted,
    /// Léa met an error of her own.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunStop {
    pub step: usize,
    pub code: String,
    pub cause: Message,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredRun {
    /// Counted from 1 over all tasks, and never reused.
    pub number: u32,
    pub task: String,
    pub record: RunRecord,
    /// The steps that have a picture.
    pub pictures: Vec<usize>,
    id: Id,
}

#[derive(Serialize, Deserialize)]
struct Record {
    number: u32,
    #[serde(flatten)]
    run: RunRecord,
    pictures: Vec<usize>,
}

impl RunStop {
    /// `None` if a later Léa wrote a code that this one does not know.
    pub fn error_code(&self) -> Option<Code> {
        self.code.parse().ok()
    }
}

impl Vault {
    /// Saves a run with its PNG pictures, by step, and drops the oldest runs. Returns its number.
    pub fn add_run(
        &self,
        task: &str,
        run: &RunRecord,
        details: &RunDetails,
        pictures: &BTreeMap<usize, Vec<u8>>,
    ) -> Result<u32> {
        self.database.unsynced_transaction(|| {
            let task = self.task_id(task)?;
            let count = "UPDATE vault SET last_run = last_run + 1 RETURNING last_run";
            let number: u32 = self.database.sql(|sql| sql.query_row(count, [], |row| row.get(0)))?;
            let record = Record { number, run: run.clone(), pictures: pictures.keys().copied().collect() };
            let id = self.put_json(&self.address(RUN, Some(task), &number.to_string()), &record)?;
            self.put_json(&self.address(DETAILS, Some(id), ""), details)?;
            for (step, png) in pictures {
                self.put(&self.address(PICTURE, Some(id), &step.to_string()), png)?;
            }
            self.keep_newest(RUN, self.settings.keep_runs.get())?;
            Ok(number)
        })
    }

    /// The runs of one task or of all, oldest first.
    pub fn runs(&self, task: Option<&str>) -> Result<Vec<StoredRun>> {
        let only = task.map(|name| self.task_id(name)).transpose()?;
        let (rows, names) = (self.rows(RUN)?, self.task_names()?);
        let mut runs = Vec::new();
        for row in rows.iter().filter(|row| only.is_none() || row.parent == only) {
            let Some(task) = row.parent.and_then(|id| names.get(&id)).cloned() else { continue };
            let Record { number, run, pictures } = self.unseal_json(row)?;
            runs.push(StoredRun { number, task, record: run, pictures, id: row.id });
        }
        Ok(runs)
    }

    pub fn last_run(&self, task: &str) -> Result<Option<StoredRun>> {
        let row = self.newest_child(RUN, self.task_id(task)?)?;
        row.map_or(Ok(None), |row| self.run(self.unseal_json::<Record>(&row)?.number))
    }

    /// `time` is in milliseconds.
    pub(crate) fn has_runs_before(&self, time: i64) -> Result<bool> {
        Ok(self.oldest_run_before(time)?.is_some())
    }

    pub(crate) fn expire_runs(&self, before: i64) -> Result<()> {
        while let Some(id) = self.oldest_run_before(before)? {
            self.delete(id)?;
        }
        if self.oldest(RUN)?.is_none() { self.drop_undo_log() } else { Ok(()) }
    }

    fn oldest_run_before(&self, time: i64) -> Result<Option<Id>> {
        let is_old = |row: &_| self.unseal_json::<Record>(row).is_ok_and(|record| record.run.started * 1000 < time);
        Ok(self.oldest(RUN)?.filter(is_old).map(|row| row.id))
    }

    pub fn run(&self, number: u32) -> Result<Option<StoredRun>> {
        for (id, task) in self.task_names()? {
            if let Some(row) = self.row(&self.address(RUN, Some(id), &number.to_string()))? {
                let Record { number, run, pictures } = self.unseal_json(&row)?;
                return Ok(Some(StoredRun { number, task, record: run, pictures, id: row.id }));
            }
        }
        Ok(None)
    }

    /// `None` for the run of an older Léa, which kept only its marks.
    pub fn run_details(&self, run: &StoredRun) -> Result<Option<RunDetails>> {
        self.row(&self.address(DETAILS, Some(run.id), ""))?.map(|row| self.unseal_json(&row)).transpose()
    }

    pub fn picture(&self, run: &StoredRun, step: usize) -> Result<Option<Vec<u8>>> {
        let row = self.row(&self.address(PICTURE, Some(run.id), &step.to_string()))?;
        row.map(|row| self.unseal(&row)).transpose()
    }
}
