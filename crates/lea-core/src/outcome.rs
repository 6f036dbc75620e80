//! What became of a step.

use crate::{Message, Point, Rect};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepStatus {
    /// Its effect was seen.
    #[serde(rename = "✓")]
    Verified,
    /// What it asks for already held, so nothing was changed.
    #[serde(rename = "=")]
    AlreadyDone,
    /// It was sent, and no effect was seen.
    #[serde(rename = "~")]
    Unverified,
    /// It was refused, or the screen contradicts it.
    #[serde(rename = "✗")]
    Failed,
    /// Its condition did not hold, so it was left out.
    #[serde(rename = "-")]
    Skipped,
}

impl StepStatus {
    pub fn sign(self) -> char {
        match self {
            StepStatus::Verified => '✓',
            StepStatus::AlreadyDone => '=',
            StepStatus::Unverified => '~',
            StepStatus::Failed => '✗',
            StepStatus::Skipped => '-',
        }
    }
}

#[derive(Clone, Debug)]
pub struct StepReport {
    /// Counted from 1.
    pub number: usize,
    /// The task that it belongs to, when another one runs that.
    pub within: Option<String>,
    pub action: &'static str,
    /// The step in plain words, with this run's values and no secret.
    pub words: Message,
    pub mark: StepStatus,
    /// The demonstration showed no effect for it, so `~` does not stop the run.
    pub unchecked: bool,
    pub milliseconds: u64,
    pub timeline: Timeline,
    /// How its target was found.
    pub method: Option<Method>,
    pub healed: Option<Healing>,
    /// Its target's box on the picture of the task's windows.
    pub found: Option<Rect>,
}

/// Where the time of a step or of a run went, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    /// Capturing and reading the windows, and writing the log.
    pub looking: u64,
    /// Léa's own waits, after which nothing had changed.
    pub waiting: u64,
    /// Sending keys and clicks.
    pub typing: u64,
    /// Waits that ended in something being drawn, or in the application having read its input.
    pub application: u64,
}

impl Timeline {
    pub fn total(&self) -> u64 {
        self.looking + self.waiting + self.typing + self.application
    }
}

impl std::iter::Sum for Timeline {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            looking: sum.looking + part.looking,
            waiting: sum.waiting + part.waiting,
            typing: sum.typing + part.typing,
            application: sum.application + part.application,
        })
    }
}

/// How a target was found, from the cheapest evidence to the widest tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Memory,
    /// By its picture, unchanged.
    Image,
    Text,
    /// By its drawing, at any size or colour scheme.
    Shape,
    /// By its text, read a little differently.
    SimilarText,
    /// By the texts around it.
    Neighbours,
    /// By its name in the accessibility tree.
    Accessibility,
    /// A person showed it.
    Correction,
    /// A model proposed it.
    Model,
}

/// A target that was not where it was expected, and was learnt again.
#[derive(Clone, Debug)]
pub struct Healing {
    pub target: Message,
    /// In its window.
    pub from: Point,
    pub to: Point,
}
