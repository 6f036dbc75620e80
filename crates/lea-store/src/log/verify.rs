//! Walking the log's chain, and naming the first entry that breaks it.

use super::{Head, Row};
use crate::{Vault, master_key};
use lea_core::{Code, Error, Result, msg};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LogCheck {
    /// How many entries are sound, before any fault.
    pub entries: i64,
    /// How many older ones have expired.
    pub expired: i64,
    /// The HMAC of the last sound entry, which vouches for all before it.
    pub seal: String,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    pub entry: i64,
    pub flaw: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Changed,
    Removed,
    Reordered,
    /// This entry and any after it are gone, or may be.
    Cut,
}

impl Fault {
    pub fn as_error(self) -> Error {
        let Self { entry, flaw } = self;
        let cause = match flaw {
            FaultKind::Changed => {
                msg!("Entry {entry} of the log was changed.", "L'entrée {entry} du journal a été modifiée.")
            }
            FaultKind::Removed => {
                msg!("Entry {entry} of the log was removed.", "L'entrée {entry} du journal a été retirée.")
            }
            FaultKind::Reordered => {
                msg!("Entry {entry} of the log was reordered.", "L'entrée {entry} du journal a été déplacée.")
            }
            FaultKind::Cut => msg!(
                "The log's tail was cut, from entry {entry}.",
                "La fin du journal a été coupée, à partir de l'entrée {entry}."
            ),
        };
        let next = msg!(
            "The entries before it are sound. Keep a copy of the data folder, and compare with a backup or an export.",
            "Les entrées précédentes sont saines. Gardez une copie du dossier de données, et comparez avec une sauvegarde ou un export."
        );
        Error::stopped(Code::LogBroken, cause, next)
    }
}

impl Vault {
    pub fn verify_log(&self) -> Result<LogCheck> {
        // Read first: the log only grows meanwhile.
        let anchor = self.read_anchor();
        self.database.snapshot(|| {
            let head = self.head()?;
            let start = head.as_ref().map(|head| head.expired.clone()).unwrap_or_default();
            let (mut last, mut flaw, mut after) = (start.clone(), None, i64::MIN);
            while let Some(row) = self.row_where("picture", "number > ? ORDER BY number", [after])? {
                flaw = self.flaw_of(&row, &last, head.as_ref())?;
                if flaw.is_some() {
                    break;
                }
                (after, last) = (row.number, row.link());
            }
            let is_anchored = |head: &Head| anchor.as_ref().map_or(Ok(true), |anchor| self.holds(anchor, head));
            let cut = |entry: i64| Some(Fault { entry, flaw: FaultKind::Cut });
            let fault = match (flaw, &head) {
                (Some(flaw), _) => Some(Fault { entry: last.number + 1, flaw }),
                (None, Some(head)) if head.last == last && is_anchored(head)? => None,
                // Entries were written after an older copy was put back, under the numbers of the lost ones.
                (None, Some(head)) if head.last == last => {
                    cut(anchor.as_ref().map_or(0, |anchor| anchor.0).min(last.number + 1))
                }
                (None, _) => cut(last.number + 1),
            };
            Ok(LogCheck {
                entries: last.number - start.number,
                expired: start.number,
                seal: master_key::hex(&last.mac),
                fault,
            })
        })
    }

    fn flaw_of(&self, row: &Row, previous: &super::Link, head: Option<&Head>) -> Result<Option<FaultKind>> {
        let expected = previous.number + 1;
        if head.is_some_and(|head| head.lost == Some(expected)) {
            return Ok(Some(FaultKind::Cut));
        } else if row.number == expected && self.follows(row, previous)? {
            return Ok(None);
        }
        // Each entry holds its own number, whatever row it is in.
        let own = self.open_entry(row)?.map(|logged| logged.number);
        if row.number <= expected && own.is_none_or(|own| own == expected) {
            return Ok(Some(FaultKind::Changed));
        }
        let mut after = i64::MIN;
        while let Some(other) = self.row_where("NULL", "number > ? ORDER BY number", [after])? {
            if self.open_entry(&other)?.is_some_and(|logged| logged.number == expected) {
                return Ok(Some(FaultKind::Reordered));
            }
            after = other.number;
        }
        Ok(Some(FaultKind::Removed))
    }
}
