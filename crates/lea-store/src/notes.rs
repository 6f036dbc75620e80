//! What `lea look`, `lea act` and `lea worker` remember from one command to the next.

use crate::Vault;
use lea_core::{Result, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

const KIND: &str = "agent_notes";
const LEFTOVER: &str = "leftover";
const MOST_LEFTOVERS: u32 = 1000;

impl Vault {
    /// The row whose text the form at `desk` may still hold.
    pub fn leftover(&self, desk: &str) -> Option<Row> {
        self.unseal_json(&self.row(&self.address(LEFTOVER, None, desk)).ok()??).ok()
    }

    pub fn keep_leftover(&self, desk: &str, row: Option<&Row>) -> Result<()> {
        let address = self.address(LEFTOVER, None, desk);
        self.database.hasty_transaction(|| match row {
            Some(row) => self.put_json(&address, row).and_then(|_| self.keep_newest(LEFTOVER, MOST_LEFTOVERS)),
            None => self.id(&address)?.map_or(Ok(()), |id| self.delete(id)),
        })
    }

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
