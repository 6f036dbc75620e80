//! Where a run stopped and how the application then stood, so that it can be repaired and taken up again.
use crate::{Checkpoint, Effect, Rect, StepId, Target, TaughtDialog};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StopPoint {
    pub step: StepId,
    /// That step's input had left.
    pub was_sent: bool,
    /// What changed on the screen after it.
    pub seen: Vec<Effect>,
    /// The one that Léa could not answer.
    pub dialog: Option<TaughtDialog>,
    /// The control that a person showed for it, and that did not have the taught effect.
    pub shown: Option<Target>,
    /// The values that the form held, unsaved.
    pub held: Vec<HeldValue>,
    /// The parameters that the run was not given, and may not take from the demonstration.
    pub omitted: Vec<String>,
    /// In a loop on lines, from 0.
    pub line: Option<usize>,
    /// In a loop on a list: the key of its journal, and the row's own cell.
    pub list_row: Option<(String, String)>,
    pub checkpoint: Checkpoint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldValue {
    pub step: StepId,
    pub bounds: Rect,
    /// No click has been made since that could have led to another screen.
    pub is_on_screen: bool,
}
