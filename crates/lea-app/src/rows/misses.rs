//! A control that is missing may be one row's doing, as when its search finds nothing, or the application's. Only the
//! other rows can tell which.

use lea_core::{Row, RowStatus};
use lea_store::RowKey;

/// So many in a row, at one step, are the application's doing.
const MOST: usize = 3;

/// The latest rows, if they all lacked the control of one step.
#[derive(Default)]
pub(super) struct Misses {
    rows: Vec<(RowKey, Row)>,
    /// The furthest step that a row has got past.
    passed: usize,
}

impl Misses {
    /// Notes how a row ended. Gives the earlier rows that it shows to be at fault, which are now refused.
    pub fn add(&mut self, key: RowKey, row: &Row, is_miss: bool) -> Vec<(RowKey, Row)> {
        let reached = if row.status == RowStatus::Done { usize::MAX } else { row.checkpoint.step };
        self.passed = self.passed.max(reached.saturating_sub(1));
        let at_fault = if self.rows.last().is_some_and(|(_, last)| reached > last.checkpoint.step) {
            self.take_refused()
        } else {
            Vec::new()
        };
        self.rows.extend(is_miss.then(|| (key, row.clone())));
        at_fault
    }

    /// Whether the next row would fare no better. With `is_last`, no other row is left to tell.
    pub fn blames_application(&self, is_last: bool) -> bool {
        self.rows.len() >= MOST
            || (is_last && self.rows.last().is_some_and(|(_, last)| last.checkpoint.step > self.passed))
    }

    /// The rows at whose step others have got past, once no more are to come.
    pub fn close(&mut self) -> Vec<(RowKey, Row)> {
        if self.blames_application(true) { Vec::new() } else { self.take_refused() }
    }

    fn take_refused(&mut self) -> Vec<(RowKey, Row)> {
        let pending = self.rows.drain(..).filter(|(_, row)| row.status == RowStatus::Pending);
        pending.map(|(key, row)| (key, Row { status: RowStatus::Refused, ..row })).collect()
    }
}
