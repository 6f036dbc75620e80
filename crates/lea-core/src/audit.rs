//! What the audit log says of one event.

use crate::{DialogKind, Message, Policy};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub event: Event,
    pub text: Message,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// Counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// The title of the window concerned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub window: Option<String>,
    /// That of the error, for a refusal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<DialogReport>,
    /// On the entry that ends a run: the number that it is kept under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A run or an undo began or ended.
    Run,
    /// An input, written before it is sent.
    Action,
    /// What became of a step.
    Step,
    Refusal,
    Dialog,
    Security,
    Correction,
    TargetLearnt,
    TargetFailed,
    Mode,
    Approval,
    /// A task was saved, changed, exported or erased.
    Task,
    Stop,
    Resume,
    /// A rotation, an expiry, a backup or a restore.
    Vault,
    /// Watching began or ended.
    Watch,
    /// A model proposed something, or failed.
    Model,
    /// A desk was started or closed.
    Desk,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DialogReport {
    pub kind: DialogKind,
    pub policy: Policy,
    pub action: Response,
    pub text: String,
    pub buttons: Vec<String>,
    /// The one that Léa or the person clicked.
    pub button: Option<String>,
    pub ms: u64,
}

/// What became of a dialog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// Léa clicked a notice's one button.
    Dismissed,
    /// Léa clicked as a rule says.
    Answered,
    /// A person dealt with it during a pause.
    Person,
    /// It went away by itself.
    Vanished,
    /// It asks nothing, and was left there.
    Passed,
    Stopped,
}

impl Entry {
    pub fn new(event: Event, text: Message) -> Self {
        Self { event, text, task: None, step: None, window: None, code: None, dialog: None, run: None }
    }

    pub fn about(self, task: &str) -> Self {
        Self { task: Some(task.to_owned()), ..self }
    }

    pub fn refusal(error: &crate::Error) -> Self {
        Self { code: Some(error.code.to_string()), ..Self::new(Event::Refusal, error.cause.clone()) }
    }
}
