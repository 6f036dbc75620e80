//! The last actions of a run, and how each can be reversed.

use crate::{Message, Step, Task};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UndoLog {
    /// Its name, windows and parameters, without steps.
    pub task: Task,
    /// The number and the last title of each window that it ran in.
    pub windows: Vec<(u64, String)>,
    /// The latest last.
    #[serde(rename = "deeds")]
    pub entries: Vec<UndoEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UndoEntry {
    /// Counted from 1.
    pub number: usize,
    pub step: Step,
    pub words: Message,
    /// What it entered, unless that is a secret.
    pub value: String,
    #[serde(rename = "reversal")]
    pub undo: UndoOp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UndoOp {
    /// The same step, with the value that was there before.
    Restore(String),
    /// Take back the text that was added.
    Erase,
    /// It may have saved or sent.
    Committed,
    /// What was there before could not be read for sure, or cannot be chosen again.
    Unknown,
    /// A click, a key or the like, which has no opposite.
    Impossible,
}

impl UndoLog {
    pub const MOST: usize = 3;
}
