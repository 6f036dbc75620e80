//! What time asks of the vault: a new key, and the erasing of what has expired.

use crate::Vault;
use lea_core::Result;

pub(crate) const DAY: i64 = 24 * 3600 * 1000;

impl Vault {
    pub(crate) fn maintain(&self, now: i64) -> Result<()> {
        let expiry = now - i64::from(self.settings.keep_days.get()) * DAY;
        let retirement = now - i64::from(self.settings.rotate_days.get()) * DAY;
        let is_key_old = || Ok(self.head()?.is_some_and(|head| head.key_born <= retirement));
        self.expire_batches(expiry)?;
        self.expire_observations(now)?;
        if !(is_key_old()? || self.has_entries_before(expiry)? || self.has_runs_before(expiry)?) {
            return Ok(());
        }
        self.database.transaction(|| {
            self.expire_runs(expiry)?;
            if is_key_old()? {
                self.renew_sealing_key(now)?;
            }
            self.expire_entries(expiry, now)?;
            self.drop_unused_keys()
        })?;
        self.database.forget_old_pages();
        Ok(())
    }
}
