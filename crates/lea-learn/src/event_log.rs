//! Which events count as the same step.

use crate::stream::{Stream, Symbol};
use lea_core::text::fold;
use std::collections::HashMap;

/// A target that is met less often is data, such as the name of a row.
const RARE: usize = 3;
/// No form has more controls whose names differ only by a number.
const MOST_NUMBERED: usize = 30;
const CLOSING_WORDS: [&str; 11] =
    ["submit", "save", "ok", "confirm", "send", "apply", "valider", "enregistrer", "confirmer", "envoyer", "appliquer"];

/// Events in their order. Values play no part, since they are what varies.
#[derive(Default)]
pub struct EventLog {
    /// Each distinct application, action and target, with how often it came.
    kinds: Vec<([String; 3], usize)>,
    numbers: HashMap<[String; 3], u32>,
    events: Vec<u32>,
    is_unfinished: bool,
}

impl EventLog {
    /// One that is still being written, so that its end says nothing of where a routine ends.
    pub(crate) fn unfinished() -> Self {
        Self { is_unfinished: true, ..Self::default() }
    }

    pub fn push(&mut self, application: String, action: String, target: String) {
        let number = *self.numbers.entry([application, action, target]).or_insert_with_key(|kind| {
            self.kinds.push((kind.clone(), 0));
            self.kinds.len() as u32 - 1
        });
        self.kinds[number as usize].1 += 1;
        self.events.push(number);
    }

    pub fn count(&self) -> usize {
        self.events.len()
    }

    /// The application, the action and the target of an event.
    pub fn event(&self, index: usize) -> &[String; 3] {
        &self.kinds[self.events[index] as usize].0
    }

    pub(crate) fn stream(&self) -> Stream {
        let family =
            |[application, action, target]: &[String; 3]| [application.clone(), action.clone(), unnumbered(target)];
        let mut families: HashMap<[String; 3], (usize, usize)> = HashMap::new();
        for (kind, count) in &self.kinds {
            let (variants, events) = families.entry(family(kind)).or_default();
            (*variants, *events) = (*variants + 1, *events + count);
        }
        let (mut symbols, mut closes) = (HashMap::new(), Vec::new());
        let mut symbol = |kind: &[String; 3]| {
            let key = match families[&family(kind)] {
                (_, events) if events < RARE => [kind[0].clone(), kind[1].clone(), "*".into()],
                // The cells A2, A3 and A4 are one step; the buttons 1 and 2 are two.
                (variants, events) if variants > MOST_NUMBERED || variants * RARE > events => family(kind),
                _ => kind.clone(),
            };
            *symbols.entry(key).or_insert_with(|| {
                closes.push(
                    fold(&kind[2]).split(|sign: char| !sign.is_alphabetic()).any(|word| CLOSING_WORDS.contains(&word)),
                );
                closes.len() as Symbol - 1
            })
        };
        let of_kind: Vec<Symbol> = self.kinds.iter().map(|(kind, _)| symbol(kind)).collect();
        Stream::new(self.events.iter().map(|kind| of_kind[*kind as usize]).collect(), closes, self.is_unfinished)
    }
}

fn unnumbered(target: &str) -> String {
    let mut signs: Vec<char> = target.chars().map(|sign| if sign.is_ascii_digit() { '#' } else { sign }).collect();
    signs.dedup_by(|a, b| *a == '#' && *b == '#');
    signs.into_iter().collect()
}
