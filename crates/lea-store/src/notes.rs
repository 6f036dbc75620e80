//! What `lea look` and `lea act` remember from one command to the next.

use crate::Vault;
use lea_core::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

const KIND: &str = "agent_notes";

impl Vault {
    /// Notes that cannot be read are no loss: the agent is told to look again.
    pub fn agent_notes<T: DeserializeOwned + Default>(&self) -> Result<T> {
        Ok(self.row(&self.address(KIND, None, ""))?.and_then(|row| self.unseal_json(&row).ok()).unwrap_or_default())
    }

    /// Takes them out, so that no other process uses the same token, even if this one is killed.
    pub fn take_agent_notes<T: DeserializeOwned + Default>(&self) -> Result<T> {
        self.database.hasty_transaction(|| {
            let notes = self.agent_notes()?;
            self.keep_newest(KIND, 0).map(|()| notes)
        })
    }

    pub fn keep_agent_notes(&self, notes: &impl Serialize) -> Result<()> {
        self.database.hasty_transaction(|| self.put_json(&self.address(KIND, None, ""), notes).map(drop))
    }
}
