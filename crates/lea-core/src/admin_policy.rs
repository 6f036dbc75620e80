//! What an administrator lays down: the windows to which Léa is confined, and how far agents are trusted.

use crate::text::fold_title;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdminPolicy {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allow: Option<Vec<AllowedWindow>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agents: Option<AgentPolicy>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentPolicy {
    /// `LEA_CONFIRM=off` has no effect.
    pub always_confirm: bool,
    /// What pays, sends or destroys needs a yes on the desktop, whatever the agent or `LEA_CONFIRM` says.
    pub desktop_yes: bool,
}

/// Case and accents do not count. One with neither field allows nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AllowedWindow {
    /// The program's whole name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// A part of the title.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

impl AdminPolicy {
    /// `None` when it speaks of agents alone. An empty file allows nothing.
    pub fn windows(&self) -> Option<&[AllowedWindow]> {
        self.allow.as_deref().or(self.agents.is_none().then_some(&[]))
    }

    pub fn includes(&self, program: &str, title: &str) -> bool {
        let Some(windows) = self.windows() else { return true };
        windows.iter().any(|window| {
            let [wanted, part] =
                [&window.program, &window.title].map(|text| fold_title(text.as_deref().unwrap_or_default()));
            !(wanted.is_empty() && part.is_empty())
                && (wanted.is_empty() || wanted == fold_title(program))
                && fold_title(title).contains(&part)
        })
    }
}
