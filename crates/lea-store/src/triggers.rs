//! Work that starts by itself: a task with a folder to watch, or with a schedule.
use crate::Vault;
use crate::records::Id;
use lea_core::audit::Event;
use lea_core::{FileIs, Message, Result, msg};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const KIND: &str = "trigger";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    /// Counted from 1 over all tasks.
    pub number: u32,
    #[serde(skip)]
    pub task: String,
    pub when: When,
    pub options: TriggerOptions,
    pub last: Option<TriggerReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    Folder(PathBuf),
    Schedule {
        cron: String,
        /// The file whose new rows are entered each time.
        data: Option<PathBuf>,
        /// Every time up to this one, in milliseconds since 1970, has been run or reported as missed.
        done_until: i64,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TriggerOptions {
    pub values: Vec<(String, String)>,
    pub windows: Vec<String>,
    /// In the place of the task's own.
    pub desk: Option<String>,
    pub columns: Vec<(String, String)>,
    pub sheet: Option<String>,
    pub key: Option<String>,
    pub file_is: Option<FileIs>,
    /// The shell command that is told of a failure.
    pub on_failure: Option<String>,
}

/// How the last file or time went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TriggerReport {
    /// Milliseconds since 1970.
    pub time: i64,
    pub status: TriggerStatus,
    pub text: Message,
    /// The name that the file was dropped under, which is that of its batch.
    pub file: Option<String>,
    pub moved_to: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TriggerStatus {
    Done,
    /// It will be tried again.
    Postponed,
    Failed,
}

impl Vault {
    /// Oldest first.
    pub fn triggers(&self) -> Result<Vec<Trigger>> {
        let names = self.task_names()?;
        let named = |row: &crate::records::Row| {
            let task = names.get(&row.parent?)?.clone();
            Some(self.unseal_json(row).map(|own| Trigger { task, ..own }))
        };
        self.rows(KIND)?.iter().filter_map(named).collect()
    }

    /// `words` describe it in the log.
    pub fn add_trigger(&self, task: &str, when: When, options: TriggerOptions, words: &Message) -> Result<Trigger> {
        self.database.transaction(|| {
            let number = self.triggers()?.iter().map(|own| own.number).max().unwrap_or(0) + 1;
            let trigger = Trigger { number, task: self.task(task)?.0.name, when, options, last: None };
            self.put_json(&self.address(KIND, Some(self.task_id(task)?), &number.to_string()), &trigger)?;
            self.note(
                Event::Task,
                &trigger.task,
                msg!("Trigger {number} was added: {words}", "Le déclencheur {number} a été ajouté : {words}"),
            )?;
            Ok(trigger)
        })
    }

    /// It is on the disk when this returns. One that was removed meanwhile stays so.
    pub fn update_trigger(&self, number: u32, change: impl FnOnce(&mut Trigger)) -> Result<()> {
        self.database.transaction(|| {
            let Some((id, mut trigger)) = self.find_trigger(number)? else { return Ok(()) };
            change(&mut trigger);
            self.put_json(&self.address(KIND, Some(id), &number.to_string()), &trigger).map(drop)
        })
    }

    pub fn remove_trigger(&self, number: u32) -> Result<()> {
        self.database.transaction(|| {
            let Some((task, trigger)) = self.find_trigger(number)? else { return Ok(()) };
            self.id(&self.address(KIND, Some(task), &number.to_string()))?
                .into_iter()
                .try_for_each(|id| self.delete(id))?;
            self.note(
                Event::Task,
                &trigger.task,
                msg!("Trigger {number} was removed.", "Le déclencheur {number} a été retiré."),
            )
        })
    }

    /// With its task's id.
    fn find_trigger(&self, number: u32) -> Result<Option<(Id, Trigger)>> {
        let found = self.triggers()?.into_iter().find(|own| own.number == number);
        found.map(|own| Ok((self.task_id(&own.task)?, own))).transpose()
    }
}
