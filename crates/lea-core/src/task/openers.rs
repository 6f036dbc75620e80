//! The New or Edit button that only brings up the form which a later step saves.

use super::{Action, Block, Effect, Step};
use crate::text::fold;

const OPENING: [&str; 17] = [
    "add",
    "new",
    "create",
    "edit",
    "modify",
    "open",
    "ajouter",
    "ajout",
    "nouveau",
    "nouvel",
    "nouvelle",
    "creer",
    "creation",
    "editer",
    "modifier",
    "modification",
    "ouvrir",
];

impl Block {
    /// Whether step `index`, though it is marked as a commit, cannot save anything of the record: no value has been
    /// entered but a search's, and the task ends with a Save of its own.
    pub fn only_opens_form(&self, index: usize) -> bool {
        let Some(step) = self.get(index).filter(|step| step.commits && says_it_opens(step)) else { return false };
        let is_searched = |at: usize| {
            let next = &self[at + 1];
            !next.commits
                && !next.effects.is_empty()
                && matches!(next.action, Action::Key { .. } | Action::Click { .. })
        };
        let may_have_entered =
            |at: usize| (self[at].action.fills_in() && !is_searched(at)) || self[at].action.called_task().is_some();
        let mut later = self[index + 1..].iter().skip_while(|own| !own.action.fills_in());
        let is_harmless = !step.saves_or_is_hazardous();
        is_harmless && !(0..index).any(may_have_entered) && later.any(|own| own.commits && own.is_named_save())
    }
}

/// By its caption or, for an icon, by what it brought up.
fn says_it_opens(step: &Step) -> bool {
    let says_so = |text: &str| {
        fold(text)
            .split(|sign: char| !sign.is_alphabetic())
            .find(|word| word.len() > 1)
            .is_some_and(|first| OPENING.contains(&first))
    };
    let brings_up = |effect: &Effect| {
        !matches!(effect, Effect::Vanished { .. } | Effect::Closed { .. })
            && effect.pattern().is_some_and(|text| says_so(&text.to_string()))
    };
    match (&step.action, &step.target) {
        (Action::Menu { items, .. }, _) => items.last().is_some_and(|last| says_so(last)),
        (Action::Click { .. }, Some(target)) if target.text.chars().filter(|sign| sign.is_alphabetic()).count() > 1 => {
            says_so(&target.text)
        }
        (Action::Click { .. }, _) => step.effects.iter().any(brings_up),
        _ => false,
    }
}
