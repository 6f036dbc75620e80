//! What is known of one row of a batch, and what follows from that. Its one rule: a row that may have been saved is
//! never entered again unless a person says so.

use crate::{Code, Error, Message, msg};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowStatus {
    /// Not started, or cut off before anything could be saved.
    #[default]
    Pending,
    /// Léa is on it. If she is killed it is `Pending` or `Uncertain`, which [`Row::left_alone`] tells.
    Running,
    Done,
    /// Léa stopped at it, or the application said no.
    Refused,
    /// It may or may not have been saved.
    Uncertain,
    /// A person, or a check of its task, said to leave it out.
    Dropped,
}

/// How far a run has gone, told before each of its inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    /// Counted from 1.
    pub step: usize,
    /// An input that may save or send has left, or is about to.
    pub committed: bool,
    pub appended: Vec<Appended>,
    pub lookups: Vec<Lookup>,
}

/// What a step that saves nothing last brought up. Asked the same again, the application changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub task: String,
    pub step: crate::StepId,
    /// The values of the steps before it.
    pub asked: Vec<String>,
    pub shown: Vec<String>,
}

/// Text that a run added to a field, which must go before the form is used again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Appended {
    pub task: String,
    pub step: crate::StepId,
    /// How the field read before.
    pub earlier: String,
    /// All that was sent, with the input that is about to be.
    pub text: String,
}

/// The rows that a loop over a list on the screen has dealt with, kept until the loop ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RowProgress {
    /// By the cell that tells them apart.
    pub done: Vec<String>,
    /// A step that may save has been sent for it, and its turn has not ended.
    pub uncertain: Option<String>,
}

/// A person's word on a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// It is in the application.
    Done,
    /// It is not, and must be entered.
    Redo,
    /// It must not be entered.
    Drop,
}

/// A person's word on a file that resembles an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FileIs {
    /// A row that equals an earlier one is that row.
    Same,
    /// So is one that nearly does.
    Corrected,
    /// Only the rows of its own batch count as entered.
    Separate,
    /// None of its rows has been entered.
    New,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    /// In the file, as a spreadsheet numbers it. `None` once the file no longer has it.
    pub line: Option<u64>,
    /// Each (parameter, value), without secrets.
    pub values: Vec<(String, String)>,
    /// What its `read` steps took from the screen.
    pub read: Vec<(String, String)>,
    pub status: RowStatus,
    #[serde(rename = "headway")]
    pub checkpoint: Checkpoint,
    pub reason: Option<Message>,
    /// That of the error behind `reason`.
    pub code: Option<String>,
    /// The number of its latest run.
    pub run: Option<u32>,
    /// Whether the `verify` command passed, if one ran.
    pub verified: Option<bool>,
    /// Each (parameter, the file's value) that a person has replaced by the one in `values`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<(String, String)>,
}

impl FileIs {
    /// What Léa then does.
    pub fn in_words(self) -> Message {
        match self {
            Self::Same => msg!(
                "Skip the rows that Léa has already, and enter all the others",
                "Ignorer les lignes que Léa a déjà, et saisir toutes les autres"
            ),
            Self::Corrected => msg!(
                "Skip the rows that Léa has already, even where they were changed, and enter the others",
                "Ignorer les lignes que Léa a déjà, même modifiées, et saisir les autres"
            ),
            Self::Separate => msg!(
                "Skip only the rows of this batch, and enter those that another batch has",
                "N'ignorer que les lignes de ce lot, et saisir celles qu'a un autre lot"
            ),
            Self::New => msg!("Enter every row, as a new batch", "Saisir toutes les lignes, comme un nouveau lot"),
        }
    }
}

impl RowStatus {
    pub fn in_words(self) -> Message {
        match self {
            Self::Pending => msg!("pending", "à faire"),
            Self::Running => msg!("running", "en cours"),
            Self::Done => msg!("done", "saisie"),
            Self::Refused => msg!("refused", "refusée"),
            Self::Uncertain => msg!("uncertain", "incertaine"),
            Self::Dropped => msg!("dropped", "écartée"),
        }
    }
}

impl Row {
    /// What it is once no Léa is working on it.
    pub fn left_alone(self) -> Self {
        let step = self.checkpoint.step;
        let (status, reason) = match self.status {
            RowStatus::Running if self.checkpoint.committed => (
                RowStatus::Uncertain,
                msg!(
                    "Léa was cut off at step {step}, when it may have been saved.",
                    "Léa a été coupée à l'étape {step}, alors qu'elle était peut-être enregistrée."
                ),
            ),
            RowStatus::Running => (
                RowStatus::Pending,
                msg!(
                    "Léa was cut off at step {step}, before anything was saved.",
                    "Léa a été coupée à l'étape {step}, avant tout enregistrement."
                ),
            ),
            _ => return self,
        };
        Self { status, reason: Some(reason), code: Some(Code::CutOff.to_string()), ..self }
    }

    /// `None` too if a later Léa wrote a code that this one does not know.
    pub fn error_code(&self) -> Option<Code> {
        self.code.as_ref()?.parse().ok()
    }

    /// Whether the same command enters it.
    pub fn is_due(&self) -> bool {
        matches!(self.status, RowStatus::Pending | RowStatus::Running | RowStatus::Refused)
            && !self.checkpoint.committed
    }

    /// Its run stopped. `is_about_row` when the row itself, and not a person or the desktop, was the obstacle.
    pub fn stop(&mut self, error: &Error, is_about_row: bool, was_declined: bool) {
        self.status = match (self.checkpoint.committed, is_about_row) {
            (true, _) if !was_declined => RowStatus::Uncertain,
            (false, false) => RowStatus::Pending,
            _ => RowStatus::Refused,
        };
        (self.reason, self.code) = (Some(error.cause.clone()), Some(error.code.to_string()));
    }

    /// All its steps were done. `doubt` is why that is not enough.
    pub fn finish(&mut self, doubt: Option<&Error>) {
        self.status = if doubt.is_some() { RowStatus::Uncertain } else { RowStatus::Done };
        (self.checkpoint.committed, self.checkpoint.appended) = (true, Vec::new());
        (self.reason, self.code) = doubt.map(|error| (error.cause.clone(), error.code.to_string())).unzip();
    }

    /// A check of its task left it out, unless something may have been saved by then.
    pub fn skip(&mut self, reason: Message) {
        self.status = if self.checkpoint.committed { RowStatus::Uncertain } else { RowStatus::Dropped };
        (self.reason, self.code) = (Some(reason), None);
    }

    /// Nothing of it is saved, so its values may be changed.
    pub fn is_correctable(&self) -> bool {
        (self.status == RowStatus::Refused || self.is_due()) && !self.values.is_empty()
    }

    /// What a person put in the place of `value`, if the file still gives that for this parameter.
    pub fn correction(&self, name: &str, value: &str) -> Option<&str> {
        let is_corrected = self.corrected.iter().any(|(own, old)| own == name && old == value);
        self.values.iter().find(|(own, _)| is_corrected && own == name).map(|(_, new)| new.as_str())
    }

    /// It is then due again.
    pub fn correct(&mut self, name: &str, value: &str) {
        let Some((_, old)) = self.values.iter_mut().find(|(own, old)| own == name && old != value) else { return };
        let old = std::mem::replace(old, value.to_owned());
        if self.corrected.iter().all(|(own, _)| own != name) {
            self.corrected.push((name.to_owned(), old));
        }
        self.settle(Resolution::Redo);
        self.reason = Some(msg!("A person corrected it.", "Une personne l'a corrigée."));
    }

    pub fn settle(&mut self, settlement: Resolution) {
        let (status, reason) = match settlement {
            Resolution::Done => (
                RowStatus::Done,
                msg!("A person found it in the application.", "Une personne l'a trouvée dans l'application."),
            ),
            Resolution::Redo => (
                RowStatus::Pending,
                msg!("A person asked to enter it again.", "Une personne a demandé de la ressaisir."),
            ),
            Resolution::Drop => (RowStatus::Dropped, msg!("A person left it out.", "Une personne l'a écartée.")),
        };
        // The text of a saved row is the record's own.
        if settlement == Resolution::Done {
            self.checkpoint.appended.clear();
        }
        self.checkpoint.committed = settlement != Resolution::Redo;
        (self.status, self.reason, self.code, self.verified) = (status, Some(reason), None, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_that_may_be_saved_is_due_again_only_on_a_persons_word() {
        let (mut random, error) = (fastrand::Rng::with_seed(7), Error::internal("x"));
        for _ in 0..2000 {
            let (mut row, mut is_closed) = (Row::default(), false);
            for _ in 0..6 {
                assert_eq!(row.is_due(), !is_closed, "{row:?}");
                assert_ne!(row.status, RowStatus::Running);
                if is_closed {
                    let settlement = [Resolution::Done, Resolution::Redo, Resolution::Drop][random.usize(..3)];
                    row.settle(settlement);
                    is_closed = settlement != Resolution::Redo;
                    continue;
                }
                (row.status, row.checkpoint.committed) = (RowStatus::Running, random.bool());
                is_closed = row.checkpoint.committed;
                match random.u8(..3) {
                    0 => row = row.left_alone(),
                    1 => row.stop(&error, random.bool(), random.bool()),
                    _ => {
                        row.finish(Some(&error).filter(|_| random.bool()));
                        is_closed = true;
                    }
                }
                assert!(!(is_closed && row.status == RowStatus::Pending));
            }
        }
    }
}
