//! Where each target of a task was found. It is only a shortcut, so whatever cannot be read counts as unknown.

use crate::Vault;
use crate::records::Id;
use lea_core::{LocationCache, Result, Task};
use std::collections::HashSet;

const KIND: &str = "memory";

impl Vault {
    /// `key` is a [`Task::memory_key`].
    pub fn recall(&self, task: &str, key: &str) -> LocationCache {
        let row = self.task_id(task).and_then(|task| self.row(&self.address(KIND, Some(task), key)));
        row.ok().flatten().and_then(|row| self.unseal_json(&row).ok()).unwrap_or_default()
    }

    pub fn remember(&self, task: &str, memories: &[(String, LocationCache)]) -> Result<()> {
        self.database.unsynced_transaction(|| {
            let task = Some(self.task_id(task)?);
            memories
                .iter()
                .try_for_each(|(key, memory)| self.put_json(&self.address(KIND, task, key), memory).map(drop))
        })
    }

    /// Erases what was remembered of the targets that `task` no longer has.
    pub(crate) fn drop_stale_memory(&self, id: Id, task: &Task) -> Result<()> {
        let keys = task.all_steps().filter_map(|step| task.memory_key(step));
        let in_use = keys.map(|key| self.id(&self.address(KIND, Some(id), &key)));
        let in_use: HashSet<Option<Id>> = in_use.collect::<Result<_>>()?;
        let mut stale = self.children(KIND, id)?.into_iter().filter(|child| !in_use.contains(&Some(*child)));
        stale.try_for_each(|child| self.delete(child))
    }
}
