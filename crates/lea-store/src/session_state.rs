//! What `lea look`, `lea act` and `lea worker` remember from one command to the next.

use crate::Vault;
use lea_core::RowProgress;
use lea_core::text::fold;
use lea_core::{Leftovers, Result, Row};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const KIND: &str = "agent_notes";
const UNFINISHED_ROW: &str = "leftover";
const LEFTOVERS: &str = "form_leftovers";
const ROW_PROGRESS: &str = "row_progress";
const MOST_UNFINISHED_ROWS: u32 = 1000;

#[derive(Serialize, Deserialize)]
struct UnfinishedRow {
    #[serde(flatten)]
    row: Row,
    /// A worker's task may be in the queue alone, and so cannot be this record's parent.
    #[serde(default)]
    task: String,
}

impl Vault {
    /// The row whose text the form at `desktop` may still hold.
    pub fn unfinished_row(&self, desktop: &str) -> Option<Row> {
        self.unseal_json(&self.row(&self.address(UNFINISHED_ROW, None, desktop)).ok()??).ok()
    }

    pub fn save_unfinished_row(&self, task: &str, desktop: &str, row: Option<&Row>) -> Result<()> {
        let address = self.address(UNFINISHED_ROW, None, desktop);
        self.database.unsynced_transaction(|| match row {
            Some(row) => self
                .put_json(&address, &UnfinishedRow { row: row.clone(), task: fold(task) })
                .and_then(|_| self.keep_newest(UNFINISHED_ROW, MOST_UNFINISHED_ROWS)),
            None => self.id(&address)?.map_or(Ok(()), |id| self.delete(id)),
        })
    }

    pub(crate) fn forget_unfinished_rows(&self, task: &str) -> Result<()> {
        let is_own = |record: &&_| self.unseal_json(record).is_ok_and(|own: UnfinishedRow| own.task == fold(task));
        self.rows(UNFINISHED_ROW)?.iter().filter(is_own).try_for_each(|record| self.delete(record.id))
    }

    /// What the last run of `task` at `desktop` left in its form.
    pub fn leftovers(&self, task: &str, desktop: &str) -> Result<Leftovers> {
        let row = self.row(&self.address(LEFTOVERS, self.task_id(task).ok(), desktop))?;
        row.map_or(Ok(Leftovers::default()), |row| self.unseal_json(&row))
    }

    pub fn save_leftovers(&self, task: &str, desktop: &str, leftovers: &Leftovers) -> Result<()> {
        let address = self.address(LEFTOVERS, self.task_id(task).ok(), desktop);
        self.database.unsynced_transaction(|| match leftovers.is_empty() {
            true => self.id(&address)?.map_or(Ok(()), |id| self.delete(id)),
            false => self.put_json(&address, leftovers).and_then(|_| self.keep_newest(LEFTOVERS, MOST_UNFINISHED_ROWS)),
        })
    }

    /// How far an unfinished run of `task` went through the list that `key` names.
    pub fn row_progress(&self, task: &str, key: &str) -> Result<RowProgress> {
        let row = self.row(&self.address(ROW_PROGRESS, self.task_id(task).ok(), key))?;
        row.map_or(Ok(RowProgress::default()), |row| self.unseal_json(&row))
    }

    /// It is on the disk when this returns.
    pub fn save_row_progress(&self, task: &str, key: &str, progress: &RowProgress) -> Result<()> {
        let address = self.address(ROW_PROGRESS, self.task_id(task).ok(), key);
        self.database.transaction(|| match *progress == RowProgress::default() {
            true => self.id(&address)?.map_or(Ok(()), |id| self.delete(id)),
            false => self.put_json(&address, progress).map(drop),
        })
    }

    /// Notes that cannot be read are no loss: the agent is told to look again.
    pub fn agent_state<T: DeserializeOwned + Default>(&self) -> Result<T> {
        Ok(self.row(&self.address(KIND, None, ""))?.and_then(|row| self.unseal_json(&row).ok()).unwrap_or_default())
    }

    /// Takes them out, so that no other process uses the same token, even if this one is killed.
    pub fn take_agent_state<T: DeserializeOwned + Default>(&self) -> Result<T> {
        self.database.unsynced_transaction(|| {
            let state = self.agent_state()?;
            self.keep_newest(KIND, 0).map(|()| state)
        })
    }

    pub fn save_agent_state(&self, state: &impl Serialize) -> Result<()> {
        self.database.unsynced_transaction(|| self.put_json(&self.address(KIND, None, ""), state).map(drop))
    }
}
