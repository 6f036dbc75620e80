//! What followed an input, and what it says of that input.

use super::messages::quoted;
use crate::perception::diff::{Change, is_progress};
use lea_core::text::{failure_words, speaks_of_error};

/// More new lines than this are a new page, which may say anything.
const LONGEST_MESSAGE: usize = 6;

/// What followed an input.
#[derive(Default)]
pub struct Observed {
    pub changes: Vec<Change>,
    /// Changes of state, which only a tree tells of, in words.
    pub turns: Vec<String>,
}

impl Observed {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.turns.is_empty()
    }

    fn messages(&self) -> impl Iterator<Item = &str> {
        self.changes.iter().filter_map(|change| match change {
            Change::Appeared(line) if !line.is_data => Some(line.text.as_str()),
            _ => None,
        })
    }

    pub fn has_message(&self) -> bool {
        self.messages().next().is_some() || self.changes.contains(&Change::MenuOpened)
    }

    pub fn is_under_way(&self) -> bool {
        self.messages().count() == 1 && self.messages().all(is_progress)
    }

    /// A dialog that asks a question may well hold a "not".
    pub fn objection(&self) -> Option<&str> {
        let is_asking = self.messages().any(|text| text.contains('?'));
        let count = self.messages().count();
        let objects =
            |text: &&str| speaks_of_error(text) || (count <= 2 && !is_asking && !failure_words(text).is_empty());
        self.messages().find(objects).filter(|_| count <= LONGEST_MESSAGE)
    }

    pub fn in_words(&self) -> Vec<String> {
        let words = |change: &Change| match change {
            Change::Appeared(line) => format!("{} appeared", quoted(&line.text)),
            Change::Vanished(line) => format!("{} went", quoted(&line.text)),
            Change::Emptied(label) => format!("{} was emptied", quoted(label)),
            Change::Filled { label, text } => format!("{} now shows {}", quoted(label), quoted(text)),
            Change::Opened(title) => format!("the window {} opened", quoted(title)),
            Change::Closed(title) => format!("the window {} closed", quoted(title)),
            Change::Retitled { to, .. } => format!("the title became {}", quoted(to)),
            Change::MenuOpened => "a menu opened".to_owned(),
            Change::MenuClosed => "a menu closed".to_owned(),
        };
        let mut all: Vec<String> = self.changes.iter().map(words).chain(self.turns.iter().cloned()).collect();
        if all.len() > LONGEST_MESSAGE {
            let more = all.split_off(LONGEST_MESSAGE).len();
            all.push(format!("and {more} more changes"));
        }
        all
    }
}
