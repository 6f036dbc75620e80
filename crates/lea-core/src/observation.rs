//! One step that a person, or Léa for them, was seen to do.

use crate::{Parameter, Step, TaskWindow, TaughtDialog};
use serde::{Deserialize, Serialize};

/// Its patterns may have holes for the values of the steps just before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    /// Milliseconds since 1970.
    pub time: i64,
    /// Every window that was watched. The steps' places count among them.
    pub windows: Vec<TaskWindow>,
    pub step: Step,
    /// What the step entered, and the row that its hints name. A value that did not show in clear is left out.
    pub parameters: Vec<Parameter>,
    /// Each `read` step that would have given the value just before it was entered.
    pub sources: Vec<Step>,
    /// Those that showed since the last step that commits, if this is one too.
    pub dialogs: Vec<TaughtDialog>,
    /// Its control showed before the last step that commits, which therefore did not lead to it.
    pub was_in_reach: bool,
    pub by_lea: bool,
}

impl Observation {
    /// A person's step, of which nothing more is known.
    pub fn of(time: i64, windows: Vec<TaskWindow>, step: Step) -> Self {
        let (parameters, sources, dialogs, was_in_reach, by_lea) = Default::default();
        Self { time, windows, step, parameters, sources, dialogs, was_in_reach, by_lea }
    }

    pub fn parameter(&self) -> Option<&Parameter> {
        self.parameters.iter().find(|own| Some(own.name.as_str()) == self.step.action.parameter())
    }

    /// `yes` or `no` for a tick.
    pub fn value(&self) -> Option<&str> {
        self.step.action.tick().or_else(|| self.parameter()?.value.as_deref())
    }
}
