//! Each task's mode, and the record by which it earns one.

use crate::Vault;
use crate::records::Id;
use lea_core::audit::Event;
use lea_core::{Message, Mode, Result, TrustRecord};

const KIND: &str = "standing";

impl Vault {
    /// One that cannot be read starts again from nothing.
    pub fn trust(&self, task: &str) -> Result<TrustRecord> {
        let row = self.row(&self.address(KIND, Some(self.task_id(task)?), ""))?;
        Ok(row.and_then(|row| self.unseal_json(&row).ok()).unwrap_or_default())
    }

    /// `change` gives what is worth telling about it, which is logged and handed back.
    pub fn change_trust(
        &self,
        name: &str,
        change: impl FnOnce(&mut TrustRecord, &mut Mode) -> Result<Vec<Message>>,
    ) -> Result<Vec<Message>> {
        self.database.unsynced_transaction(|| {
            let (mut trust, mut record) = (self.trust(name)?, self.task_record(name)?);
            let old = record.entry.mode;
            let news = change(&mut trust, &mut record.entry.mode)?;
            if record.entry.mode != old {
                self.put_json(&self.task_address(name), &record)?;
            }
            self.put_trust(self.task_id(name)?, &trust)?;
            news.iter().try_for_each(|text| self.note(Event::Mode, &record.entry.name, text.clone()))?;
            Ok(news)
        })
    }

    /// Part of a transaction.
    pub(crate) fn put_trust(&self, task: Id, trust: &TrustRecord) -> Result<()> {
        self.put_json(&self.address(KIND, Some(task), ""), trust).map(drop)
    }
}
