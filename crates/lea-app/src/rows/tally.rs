//! How many rows have each status.

use lea_core::{Message, RowStatus, msg};

use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Tally(BTreeMap<RowStatus, u64>);

impl Tally {
    pub fn count(&mut self, status: RowStatus) {
        self.add(status, 1);
    }

    pub fn add(&mut self, status: RowStatus, count: u64) {
        *self.0.entry(status).or_default() += count;
    }

    pub fn change(&mut self, from: RowStatus, to: RowStatus) {
        self.0.entry(from).and_modify(|count| *count = count.saturating_sub(1));
        self.count(to);
    }

    pub fn of(&self, status: RowStatus) -> u64 {
        self.0.get(&status).copied().unwrap_or(0)
    }

    pub fn counts(&self) -> BTreeMap<RowStatus, u64> {
        self.0.clone()
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// With the rows of `other`, and as pending those of `total` that neither has.
    pub fn completed(mut self, other: &Tally, total: u64) -> Self {
        other.0.iter().for_each(|(status, count)| self.add(*status, *count));
        self.add(RowStatus::Pending, total.saturating_sub(self.total()));
        self
    }

    pub fn needs_a_person(&self) -> bool {
        self.of(RowStatus::Refused) + self.of(RowStatus::Uncertain) > 0
    }

    pub fn in_words(&self) -> Message {
        let part = |(status, count): (&RowStatus, &u64)| {
            let (status, is_plural) = (status.in_words(), *count > 1 && *status > RowStatus::Running);
            let ending = if is_plural { "s" } else { "" };
            msg!("{count} {status}", "{count} {status}{ending}")
        };
        let (open, closed): (Vec<_>, Vec<_>) =
            self.0.iter().filter(|(_, count)| **count > 0).partition(|(status, _)| **status <= RowStatus::Running);
        Message::join(&closed.into_iter().chain(open).map(part).collect::<Vec<_>>(), ", ")
    }
}
