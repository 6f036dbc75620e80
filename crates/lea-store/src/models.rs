//! What is remembered with the models. It only saves asking, so whatever cannot be read counts as unknown.

use crate::Vault;
use lea_core::{AppearanceChange, Error, Result};
use serde_json::Value;

const APPEARANCE_CHANGE: &str = "restyling";
const ANSWER: &str = "answer";
const MOST_APPEARANCE_CHANGES: u32 = 100_000;
const MOST_ANSWERS: u32 = 1000;

impl Vault {
    /// It is erased with `task`, and serves every task until then.
    pub fn add_appearance_change(&self, task: &str, restyling: &AppearanceChange) -> Result<()> {
        self.database.unsynced_transaction(|| {
            let name = getrandom::u64().map_err(Error::internal)?.to_string();
            self.put_json(&self.address(APPEARANCE_CHANGE, Some(self.task_id(task)?), &name), restyling)?;
            self.keep_newest(APPEARANCE_CHANGE, MOST_APPEARANCE_CHANGES)
        })
    }

    /// Oldest first. `renew` gives what must be kept in the place of one, if anything.
    pub fn appearance_changes(
        &self,
        renew: impl Fn(&AppearanceChange) -> Option<AppearanceChange>,
    ) -> Vec<AppearanceChange> {
        let read = |row| {
            let old: AppearanceChange = self.unseal_json(row).ok()?;
            let keep = |new: &AppearanceChange| {
                drop(self.database.unsynced_transaction(|| self.rewrite_json(APPEARANCE_CHANGE, row, new)))
            };
            Some(renew(&old).inspect(keep).unwrap_or(old))
        };
        self.rows(APPEARANCE_CHANGE).unwrap_or_default().iter().filter_map(read).collect()
    }

    pub fn answer(&self, question: &str) -> Option<Value> {
        self.unseal_json(&self.row(&self.address(ANSWER, None, question)).ok()??).ok()
    }

    pub fn save_answer(&self, question: &str, answer: &Value) -> Result<()> {
        self.database.unsynced_transaction(|| {
            self.put_json(&self.address(ANSWER, None, question), answer)?;
            self.keep_newest(ANSWER, MOST_ANSWERS)
        })
    }
}
