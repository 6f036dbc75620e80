//! Every state that a task has had, with who changed it, why and how.
use crate::records::Id;
use crate::{Vault, log, now};
use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, Task, msg};
use serde::{Deserialize, Serialize};

const KIND: &str = "version";
/// A child of its version, so that a history opens without every picture of every version.
const CONTENT: &str = "version_content";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// Counted from 1.
    pub number: u32,
    /// Milliseconds since 1970. With `author`, it is unknown for what an earlier Léa saved.
    pub time: Option<i64>,
    pub author: Option<String>,
    pub cause: Cause,
    pub changes: Vec<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// A Léa that kept no versions saved it.
    Unknown,
    Taught,
    Imported,
    /// Léa found or changed it while she watched.
    Watched,
    Agent,
    Edited,
    /// A person showed what to do at a stop or a pause.
    Repaired,
    Columns,
    Reverted(u32),
}

impl Cause {
    pub fn in_words(self) -> Message {
        match self {
            Self::Unknown => msg!("Saved by an earlier Léa", "Enregistrée par une Léa précédente"),
            Self::Taught => msg!("Demonstration", "Démonstration"),
            Self::Imported => msg!("Import", "Importation"),
            Self::Watched => msg!("Watching", "Observation"),
            Self::Agent => msg!("AI agent", "Agent IA"),
            Self::Edited => msg!("Edit", "Modification"),
            Self::Repaired => msg!("Repair", "Réparation"),
            Self::Columns => msg!("Columns matched", "Colonnes associées"),
            Self::Reverted(number) => msg!("Back to version {number}", "Retour à la version {number}"),
        }
    }
}

impl Vault {
    /// Oldest first. The last one is the task as it is.
    pub fn versions(&self, name: &str) -> Result<Vec<Version>> {
        let (id, mut all) = (self.task_id(name)?, Vec::new());
        self.each_child(KIND, id, |row| self.unseal_json(row).map(|own| all.push(own)))?;
        all.extend(self.unrecorded_version(id, &self.task(name)?.0)?);
        Ok(all)
    }

    pub fn last_version(&self, name: &str) -> Result<Version> {
        self.versions(name)?.pop().ok_or_else(|| self.database.damaged())
    }

    /// The task as it was then.
    pub fn version(&self, name: &str, number: u32) -> Result<Task> {
        let last = self.last_version(name)?.number;
        if number == last {
            return Ok(self.task(name)?.0);
        }
        let (id, name) =
            (self.id(&self.address(KIND, Some(self.task_id(name)?), &number.to_string()))?, one_line(name));
        id.map(|id| self.content(id)).ok_or_else(|| {
            Error::bad_input(
                Code::UnknownVersion,
                msg!("« {name} » has no version {number}.", "« {name} » n'a pas de version {number}."),
                msg!("Its versions go from 1 to {last}.", "Ses versions vont de 1 à {last}."),
            )
        })?
    }

    /// Part of a transaction. `old` is what the task `id` was until now.
    pub(crate) fn add_version(&self, id: Id, (old, new): (Option<&Task>, &Task), cause: Cause) -> Result<()> {
        if let Some((old, version)) = old.zip(old.map(|old| self.unrecorded_version(id, old)).transpose()?.flatten()) {
            self.put_version(id, &version, old)?;
        }
        let number = self.newest_version(id)?.map_or(1, |(_, last)| last.number + 1);
        let changes = old.map(|old| new.changes_since(old)).unwrap_or_default();
        self.put_version(id, &Version { number, time: Some(now()), author: Some(log::user()), cause, changes }, new)
    }

    /// The version that `task` would be, if it was saved without one.
    fn unrecorded_version(&self, id: Id, task: &Task) -> Result<Option<Version>> {
        let last =
            self.newest_version(id)?.map(|(id, last)| Ok::<_, Error>((last.number, self.content(id)?))).transpose()?;
        let (number, changes) =
            last.as_ref().map_or((1, Vec::new()), |(number, old)| (number + 1, task.changes_since(old)));
        let version = Version { number, time: None, author: None, cause: Cause::Unknown, changes };
        Ok(last.is_none_or(|(_, old)| old != *task).then_some(version))
    }

    fn newest_version(&self, task: Id) -> Result<Option<(Id, Version)>> {
        self.newest_child(KIND, task)?.map(|row| Ok((row.id, self.unseal_json(&row)?))).transpose()
    }

    fn content(&self, version: Id) -> Result<Task> {
        let row = self.row(&self.address(CONTENT, Some(version), ""))?.ok_or_else(|| self.database.damaged())?;
        Task::from_toml(&self.unseal_json::<String>(&row)?)
    }

    fn put_version(&self, task: Id, version: &Version, content: &Task) -> Result<()> {
        let id = self.put_json(&self.address(KIND, Some(task), &version.number.to_string()), version)?;
        self.put_json(&self.address(CONTENT, Some(id), ""), &content.to_toml()?).map(drop)
    }
}
