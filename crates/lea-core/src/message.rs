//! Text for people, always held in both of Léa's languages.

use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    French,
}

/// One sentence in English and French. It displays in English, except inside the French half of [`msg!`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[Box<str>; 2]", into = "[Box<str>; 2]")]
pub struct Message {
    english: Box<str>,
    french: Box<str>,
}

thread_local! {
    static COMPOSING: Cell<Language> = const { Cell::new(Language::English) };
}

/// Builds a [`Message`] from two format strings. A `Message` named in them takes the language of each.
#[macro_export]
macro_rules! msg {
    ($english:literal, $french:literal $(,)?) => {
        $crate::Message::compose(|| format!($english), || format!($french))
    };
}

impl Message {
    #[doc(hidden)]
    pub fn compose(english: impl FnOnce() -> String, french: impl FnOnce() -> String) -> Self {
        let outer = COMPOSING.replace(Language::English);
        let english = english().into();
        COMPOSING.set(Language::French);
        let french = french().into();
        COMPOSING.set(outer);
        Self { english, french }
    }

    /// For what only programs and AI agents read.
    pub fn untranslated(english: impl Into<Box<str>>) -> Self {
        let english = english.into();
        Self { french: english.clone(), english }
    }

    pub fn join(parts: &[Message], separator: &str) -> Self {
        let join = |language| parts.iter().map(|part| part.text(language)).collect::<Vec<_>>().join(separator).into();
        Self { english: join(Language::English), french: join(Language::French) }
    }

    /// With `next` after it, and a space between them unless either is empty or `next` begins a line.
    pub fn then(&self, next: &Message) -> Self {
        let is_joined = self.english.is_empty() || next.english.is_empty() || next.english.starts_with('\n');
        Self::join(&[self.clone(), next.clone()], if is_joined { "" } else { " " })
    }

    /// With `change` made to each language's text.
    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        Self { english: change(&self.english).into(), french: change(&self.french).into() }
    }

    /// A tick's value, which is stored in English, or any other as it is.
    pub fn of_tick(value: &str) -> Self {
        let word = |own| match own {
            "yes" => "oui",
            "no" => "non",
            other => other,
        };
        let values = crate::lines::unpack(value);
        let [english, french] =
            [values.clone().collect::<Vec<_>>(), values.map(word).collect()].map(|all| all.join(" | ").into());
        Self { english, french }
    }

    pub fn text(&self, language: Language) -> &str {
        match language {
            Language::English => &self.english,
            Language::French => &self.french,
        }
    }
}

impl From<[Box<str>; 2]> for Message {
    fn from([english, french]: [Box<str>; 2]) -> Self {
        Self { english, french }
    }
}

impl From<Message> for [Box<str>; 2] {
    fn from(message: Message) -> Self {
        [message.english, message.french]
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.text(COMPOSING.get()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_message_follows_the_outer_language() {
        let what = msg!("the button", "le bouton");
        let sentence = msg!("Click {what}", "Cliquer sur {what}");
        assert_eq!(sentence.text(Language::French), "Cliquer sur le bouton");
        assert_eq!(sentence.to_string(), "Click the button");
    }
}
