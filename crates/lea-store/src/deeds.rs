//! What `lea undo` needs: the last actions of the latest run that sent any.

use crate::Vault;
use lea_core::{Result, UndoLog};

const KIND: &str = "deeds";

impl Vault {
    pub fn deeds(&self) -> Result<Option<UndoLog>> {
        self.oldest(KIND)?.map(|row| self.unseal_json(&row)).transpose()
    }

    /// They go with their task.
    pub fn keep_deeds(&self, deeds: &UndoLog) -> Result<()> {
        self.database.hasty_transaction(|| {
            self.drop_deeds()?;
            let Some(task) = self.task_id(&deeds.task.name).ok().filter(|_| !deeds.deeds.is_empty()) else {
                return Ok(());
            };
            self.put_json(&self.address(KIND, Some(task), ""), deeds).map(drop)
        })
    }

    /// Before a run's first input: if it is killed, older actions must not pass for the last ones.
    pub fn forget_deeds(&self) -> Result<()> {
        self.database.hasty_transaction(|| self.drop_deeds())
    }

    pub(crate) fn drop_deeds(&self) -> Result<()> {
        self.keep_newest(KIND, 0)
    }
}
