//! What became of a batch.

use super::messages::for_agents;
use super::snapshot_text::Picture;
use crate::driver::Route;
use lea_core::{Code, Error, Message, StepStatus};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Success,
    Unverified,
    Failed,
}

#[derive(Clone, Default)]
pub struct Report {
    pub(super) steps: Vec<StepOutcome>,
    pub(super) not_run: usize,
    pub error: Option<Error>,
    /// A token for the last step, and what the person must first be asked.
    pub offer: Option<(String, Message)>,
    pub picture: Option<Picture>,
}

#[derive(Clone, Serialize)]
pub(super) struct StepOutcome {
    /// Counted from 1.
    pub step: usize,
    pub action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_note: Option<String>,
    pub mark: StepStatus,
    pub verified: bool,
    /// Some input left, beyond a move of the pointer.
    pub sent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Route>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
    pub ms: u64,
}

impl StepOutcome {
    /// As it stands until the step has been tried.
    pub fn new(step: usize, action: &'static str) -> Self {
        let (target, target_note, verified, sent, route, changes, ms) = Default::default();
        Self { step, action, target, target_note, mark: StepStatus::Failed, verified, sent, route, changes, ms }
    }
}

impl Report {
    /// For a call that ended before any step.
    pub fn refused(error: Error) -> Self {
        Self { error: Some(for_agents(error)), ..Self::default() }
    }

    pub fn offering(self, offer: Option<(String, Message)>) -> Self {
        Self { offer, ..self }
    }

    pub fn status(&self) -> Status {
        match (&self.error, self.steps.last().map(|step| step.mark)) {
            (None, _) => Status::Success,
            (_, Some(StepStatus::Unverified)) => Status::Unverified,
            _ => Status::Failed,
        }
    }

    /// The number of the last step that was tried.
    pub fn last_step(&self) -> usize {
        self.steps.last().map_or(1, |step| step.step)
    }

    /// With the steps that `earlier` did before it stopped to ask.
    pub fn after(mut self, mut earlier: Report) -> Self {
        earlier.steps.pop();
        self.steps.splice(0..0, earlier.steps);
        self
    }

    /// The person said no to its offer.
    pub fn declined(self) -> Self {
        Self { error: Some(super::consent::declined()), offer: None, ..self }
    }

    pub fn next(&self) -> String {
        let Some(error) = &self.error else { return "Done: every step was verified.".to_owned() };
        let done = self.steps.iter().filter(|step| step.verified).count();
        let behind = match self.steps.last() {
            Some(last) if done > 0 => format!(" The steps before step {} are done: leave them out.", last.step),
            _ => String::new(),
        };
        format!("{}{behind}", super::messages::advice(&error.next)).replace('\n', ";")
    }

    pub fn json(&self) -> Value {
        let mut json =
            json!({"status": self.status(), "steps": self.steps, "not_run": self.not_run, "next": self.next()});
        if let Some(Error { code, cause, next, .. }) = &self.error {
            json["error"] = json!({"code": code, "cause": cause.to_string(), "next": super::messages::advice(next)});
            if [Code::InterruptedByUser, Code::EmergencyStop].contains(code) {
                json[code.as_str()] = true.into();
            }
        }
        if let Some((token, _)) = &self.offer {
            json["accord"] = token.as_str().into();
        }
        json
    }

    pub fn text(&self) -> String {
        let line = |step: &StepOutcome| {
            let target = step.target.as_ref().map(|target| format!(" {target}")).unwrap_or_default();
            let remarks: Vec<&str> = step.target_note.iter().chain(&step.changes).map(String::as_str).collect();
            let remarks = if remarks.is_empty() { String::new() } else { format!(": {}", remarks.join("; ")) };
            format!("{} {}. {}{target}{remarks}", step.mark.sign(), step.step, step.action)
        };
        let mut lines: Vec<String> = self.steps.iter().map(line).collect();
        lines.extend(self.error.iter().map(|error| format!("{}: {}", error.code, error.cause)));
        lines.extend((self.not_run > 0).then(|| format!("Steps not run: {}.", self.not_run)));
        lines.push(format!("status: {}", json!(self.status()).as_str().unwrap_or_default()));
        lines.push(format!("next: {}", self.next()));
        lines.join("\n")
    }
}
