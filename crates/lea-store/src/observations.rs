//! The steps that were seen while watching, each under a number that grows with time.

use crate::Vault;
use crate::maintenance::DAY;
use lea_core::audit::{Entry, Event};
use lea_core::{Error, Observation, Result, msg};

const KIND: &str = "observation";
/// Past this, the oldest go.
const MOST: u32 = 5000;

impl Vault {
    pub fn add_observations(&self, observations: &[Observation]) -> Result<()> {
        self.database.unsynced_transaction(|| {
            for observation in observations {
                let name = getrandom::u64().map_err(Error::internal)?;
                self.put_json(&self.address(KIND, None, &format!("{} {name}", observation.time)), observation)?;
            }
            self.keep_newest(KIND, MOST)
        })?;
        self.expire_observations(crate::now())
    }

    /// Oldest first.
    pub fn observation_numbers(&self) -> Result<Vec<i64>> {
        self.ids(KIND)
    }

    /// `None` if it was erased, or cannot be read.
    pub fn observation(&self, number: i64) -> Option<Observation> {
        self.unseal_json(&self.row_numbered(KIND, number).ok()??).ok()
    }

    /// Erases those that are `unwanted` or damaged, and says how many there were.
    pub fn forget_observations(&self, unwanted: impl Fn(&Observation) -> bool) -> Result<usize> {
        let count = self.database.transaction(|| {
            let mut numbers = self.ids(KIND)?;
            numbers.retain(|number| self.observation(*number).is_none_or(|observation| unwanted(&observation)));
            numbers.iter().try_for_each(|number| self.delete(*number))?;
            let count = numbers.len();
            let text = msg!("Observed steps were erased: {count}.", "Des étapes observées ont été effacées : {count}.");
            if count > 0 {
                self.append(&Entry::new(Event::Vault, text), None, crate::now())?;
            }
            Ok(count)
        })?;
        self.database.forget_old_pages();
        Ok(count)
    }

    pub(crate) fn expire_observations(&self, now: i64) -> Result<()> {
        let expiry = now - i64::from(self.settings.watch.keep_days.get()) * DAY;
        let is_old = |row: &_| self.unseal_json::<Observation>(row).ok().is_none_or(|own| own.time < expiry);
        if !self.oldest(KIND)?.is_some_and(|row| is_old(&row)) {
            return Ok(());
        }
        self.database.transaction(|| {
            while let Some(row) = self.oldest(KIND)?.filter(is_old) {
                self.delete(row.id)?;
            }
            Ok(())
        })?;
        self.database.forget_old_pages();
        Ok(())
    }
}
