//! What `lea undo` needs: the last actions of the latest run that sent any.

use crate::Vault;
use lea_core::{Result, UndoLog};

const KIND: &str = "deeds";

impl Vault {
    pub fn undo_log(&self) -> Result<Option<UndoLog>> {
        self.oldest(KIND)?.map(|row| self.unseal_json(&row)).transpose()
    }

    /// They go with their task.
    pub fn save_undo_log(&self, log: &UndoLog) -> Result<()> {
        self.database.unsynced_transaction(|| {
            self.drop_undo_log()?;
            let Some(task) = self.task_id(&log.task.name).ok().filter(|_| !log.entries.is_empty()) else {
                return Ok(());
            };
            self.put_json(&self.address(KIND, Some(task), ""), log).map(drop)
        })
    }

    /// Before a run's first input: if it is killed, older actions must not pass for the last ones.
    pub fn clear_undo_log(&self) -> Result<()> {
        self.database.unsynced_transaction(|| self.drop_undo_log())
    }

    pub(crate) fn drop_undo_log(&self) -> Result<()> {
        self.keep_newest(KIND, 0)
    }
}
