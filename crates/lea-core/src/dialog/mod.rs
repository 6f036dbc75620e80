//! The kinds of dialog, what Léa may do about each, and what a task says of them.

mod catalogue;
#[cfg(test)]
mod tests;

pub use catalogue::{Catalogue, Wording};

use crate::text::one_line;
use crate::{Message, Phrase, Words, msg};
use serde::{Deserialize, Serialize};

/// Where two fit, the earlier one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DialogKind {
    Uac,
    Hello,
    Smartscreen,
    BrowserPermission,
    Save,
    Overwrite,
    Destructive,
    Notice,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    AutoDismiss,
    Declarative,
    AskHuman,
    EscalateSecurity,
}

/// How a task answers a dialog that its demonstration did not show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub kind: DialogKind,
    /// A [`Phrase`] that the dialog must hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The caption of the button to click.
    pub answer: String,
}

/// A dialog that the demonstration showed, and that is therefore no surprise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaughtDialog {
    pub kind: DialogKind,
    pub text: String,
}

impl TaughtDialog {
    /// With a hole for each of `values`, as (name, value).
    pub fn learn(kind: DialogKind, message: &str, values: &[(String, String)]) -> Self {
        let start = message.split(' ').take(Self::MOST_WORDS).collect::<Vec<_>>().join(" ");
        Self { kind, text: crate::Pattern::learn(&start, values).to_string() }
    }

    /// Enough to know a dialog again, and little of anyone's data.
    pub const MOST_WORDS: usize = 40;
}

impl DialogKind {
    pub fn policy(self) -> Policy {
        match self {
            Self::Uac | Self::Smartscreen => Policy::EscalateSecurity,
            Self::BrowserPermission | Self::Save | Self::Overwrite => Policy::Declarative,
            Self::Notice => Policy::AutoDismiss,
            Self::Hello | Self::Destructive | Self::Unknown => Policy::AskHuman,
        }
    }

    /// Only a person may answer it, even if the demonstration showed it.
    pub fn is_security(self) -> bool {
        self <= Self::Smartscreen
    }

    pub fn takes_rules(self) -> bool {
        self.policy() == Policy::Declarative || self == Self::Unknown
    }

    pub fn in_words(self) -> Message {
        match self {
            Self::Uac => msg!("a request for administrator rights", "une demande de droits d'administrateur"),
            Self::Hello => msg!("a request to prove who you are", "une demande de preuve d'identité"),
            Self::Smartscreen => msg!("a SmartScreen warning", "un avertissement SmartScreen"),
            Self::BrowserPermission => {
                msg!("a site's request for a permission", "une demande d'autorisation d'un site")
            }
            Self::Save => {
                msg!("a question about unsaved changes", "une question sur des modifications non enregistrées")
            }
            Self::Overwrite => {
                msg!("a question about replacing a file", "une question sur le remplacement d'un fichier")
            }
            Self::Destructive => {
                msg!("a dialog about deletion or loss", "un dialogue qui parle de suppression ou de perte")
            }
            Self::Notice => msg!("a notice", "un message d'information"),
            Self::Unknown => msg!("an unknown dialog", "un dialogue inconnu"),
        }
    }
}

impl Rule {
    /// Why it cannot be part of a task.
    pub fn fault(&self) -> Option<Message> {
        let kind = self.kind.in_words();
        if !self.kind.takes_rules() {
            Some(msg!("no rule may answer {kind}", "aucune règle ne peut répondre à {kind}"))
        } else if self.answer.trim().is_empty() {
            Some(msg!("a rule needs the caption of a button", "une règle demande le libellé d'un bouton"))
        } else if self.phrase().is_none() && (self.text.is_some() || self.kind == DialogKind::Unknown) {
            Some(msg!(
                "this rule needs a `text` that the dialog holds",
                "cette règle demande un `text` tiré du dialogue"
            ))
        } else {
            None
        }
    }

    pub fn fits(&self, kind: DialogKind, says: &Words) -> bool {
        self.kind == kind && self.fault().is_none() && self.phrase().is_none_or(|phrase| phrase.is_in(says))
    }

    pub fn in_words(&self) -> Message {
        let (kind, answer) = (self.kind.in_words(), one_line(&self.answer));
        match self.text.as_deref().map(one_line) {
            Some(text) => {
                msg!(
                    "Answer « {answer} » to {kind} that says « {text} »",
                    "Répondre « {answer} » à {kind} qui dit « {text} »"
                )
            }
            None => msg!("Answer « {answer} » to {kind}", "Répondre « {answer} » à {kind}"),
        }
    }

    fn phrase(&self) -> Option<Phrase> {
        self.text.clone()?.try_into().ok()
    }
}
