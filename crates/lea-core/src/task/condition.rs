//! When a step is done, and when it is left out.

use super::words::quoted;
use super::{is_default, names_in};
use crate::text::one_line;
use crate::{Message, msg};
use serde::{Deserialize, Serialize};

/// All that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    /// Its target, or the first one of the task that it runs, may be absent.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Words that the step's window shows. `{Name}` stands for a parameter's value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unless_text: Option<String>,
    /// A parameter that is ticked or not empty, or else has the value of `equals`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_parameter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unless_parameter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<String>,
    /// A parameter whose value is a whole cell of a list on the screen, as when a search finds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_listed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unless_listed: Option<String>,
    /// A formula that compares values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_true: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unless_true: Option<String>,
    /// Another line follows, and the form has no place for it yet.
    #[serde(skip_serializing_if = "is_default")]
    pub between_lines: bool,
}

impl Condition {
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        self.if_text.iter().chain(&self.unless_text)
    }

    pub fn formulas(&self) -> impl Iterator<Item = &String> {
        self.if_true.iter().chain(&self.unless_true)
    }

    /// Only the screen can tell whether it holds.
    pub fn needs_screen(&self) -> bool {
        self.texts().next().is_some() || self.if_listed.is_some() || self.unless_listed.is_some()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        let named = [&self.if_parameter, &self.unless_parameter, &self.if_listed, &self.unless_listed];
        let named =
            named.into_iter().flatten().map(String::as_str).chain(self.formulas().flat_map(|own| names_in(own)));
        let holes = self.texts().flat_map(|text| text.split('{').skip(1).filter_map(|rest| rest.split_once('}')));
        named.chain(holes.map(|(name, _)| name))
    }

    pub(super) fn fault(&self) -> Option<Message> {
        if self.equals.is_some() && self.if_parameter.is_some() == self.unless_parameter.is_some() {
            Some(msg!(
                "has a value to compare, and not exactly one parameter to compare it with",
                "a une valeur à comparer, sans un paramètre et un seul auquel la comparer"
            ))
        } else if self.texts().any(|text| !text.contains(char::is_alphanumeric)) {
            Some(msg!("depends on a text that has no word", "dépend d'un texte qui n'a aucun mot"))
        } else {
            None
        }
    }

    /// `None` for a step that is always done.
    pub fn in_words(&self) -> Option<Message> {
        let has_value = |name: &String| match (quoted(name), self.equals.as_ref().map(quoted)) {
            (name, Some(value)) => msg!("{name} is {value}", "{name} vaut {value}"),
            (name, None) => msg!("{name} is given", "{name} est renseigné"),
        };
        let shows = |text: &String| {
            let text = quoted(text);
            msg!("{text} shows", "{text} est affiché")
        };
        let listed = |name: &String| {
            let name = quoted(name);
            msg!("the list has {name}", "la liste contient {name}")
        };
        let formula = |text: &String| Message::untranslated(one_line(text));
        let wanted = self.if_parameter.iter().map(has_value).chain(self.if_text.iter().map(shows));
        let wanted = wanted.chain(self.if_listed.iter().map(listed)).chain(self.if_true.iter().map(formula));
        let unwanted = self.unless_parameter.iter().map(has_value).chain(self.unless_text.iter().map(shows));
        let unwanted =
            unwanted.chain(self.unless_listed.iter().map(listed)).chain(self.unless_true.iter().map(formula));
        let parts: Vec<Message> = (self.optional.then(|| msg!("optional", "facultatif")).into_iter())
            .chain(self.between_lines.then(|| msg!("between lines", "entre deux lignes")))
            .chain(wanted.map(|what| msg!("if {what}", "si {what}")))
            .chain(unwanted.map(|what| msg!("unless {what}", "sauf si {what}")))
            .collect();
        (!parts.is_empty()).then(|| Message::join(&parts, ", "))
    }
}
