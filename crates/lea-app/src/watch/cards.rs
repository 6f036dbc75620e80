//! What the cards of a watch say.

use super::session::NextStep;
use lea_core::text::one_line;
use lea_core::{Action, Message, Rect, Target, Task, msg};
use lea_overlay::{Card, Tone};
use std::time::Duration;

pub fn words(task: &Task, NextStep { suggestion, is_found, .. }: &NextStep) -> Message {
    let step = &task.steps[suggestion.step];
    let target = step.target.as_ref().map(Target::in_words).unwrap_or_default();
    let name = one_line(step.action.parameter().or(step.target.as_ref().map(Target::caption)).unwrap_or_default());
    match step.action {
        _ if !is_found => msg!("I cannot find {target}.", "Je ne trouve pas {target}."),
        _ if !suggestion.asks => task.step_in_words(step, suggestion.value.as_deref()),
        Action::Set { .. } | Action::Type { .. } => {
            msg!("What goes in « {name} »? Please type it.", "Que faut-il dans « {name} » ? Tapez-le.")
        }
        Action::Check { .. } | Action::Uncheck { .. } => {
            msg!("Tick « {name} » if it applies.", "Cochez « {name} » s'il y a lieu.")
        }
        _ => msg!("Which « {name} »? Please choose it.", "Quel choix pour « {name} » ? À vous."),
    }
}

/// `countdown` is the time left before Autopilot begins.
pub fn suggestion(task: &Task, next: &NextStep, countdown: Option<Duration>) -> Card {
    let (name, words) = (one_line(&task.name), words(task, next));
    let left = countdown.map(|left| left.as_secs() + 1);
    let (tone, heading, enter, escape) = match left {
        Some(left) => (
            Tone::Acting,
            msg!("Léa goes on in {left} s · {name}", "Léa continue dans {left} s · {name}"),
            msg!("Now", "Maintenant"),
            msg!("Cancel", "Annuler"),
        ),
        None => (
            if next.is_found { Tone::Offer } else { Tone::Warning },
            Message::untranslated(name),
            if next.suggestion.asks { msg!("Go there", "Y aller") } else { msg!("Do it", "Le faire") },
            msg!("No", "Non"),
        ),
    };
    let correct = if next.is_found { msg!("Correct", "Corriger") } else { msg!("Show me", "Me montrer") };
    let enter = next.takes_enter.then(|| (msg!("Enter", "Entrée"), enter));
    let keys = enter.into_iter().chain([(escape_key(), escape), (msg!("Alt+C", "Alt+C"), correct)]).collect();
    Card { outline: next.preview.bounds, near: Some(next.preview.window), keys, ..Card::new(tone, heading, words) }
}

pub fn acting(task: &Task, next: &NextStep) -> Card {
    let name = one_line(&task.name);
    let heading = msg!("Léa is working · {name}", "Léa travaille · {name}");
    let text =
        msg!("Touch the mouse or a key to take over.", "Touchez la souris ou une touche pour reprendre la main.");
    Card { near: Some(next.preview.window), ..Card::new(Tone::Acting, heading, text) }
}

pub fn choice(window: Rect, candidates: Vec<Rect>) -> Card {
    let heading = msg!("Which control is it?", "De quel contrôle s'agit-il ?");
    let (text, numbers) = match candidates.len() {
        0 => (msg!("Click the right one.", "Cliquez sur le bon."), None),
        count => (
            msg!("Click the right one, or type its number.", "Cliquez sur le bon, ou tapez son numéro."),
            Some(if count == 1 { "1".to_owned() } else { format!("1–{count}") }),
        ),
    };
    let numbers = numbers.map(|numbers| (Message::untranslated(numbers), msg!("Choose", "Choisir")));
    let keys = numbers.into_iter().chain([(escape_key(), msg!("Cancel", "Annuler"))]).collect();
    Card { near: Some(window), candidates, keys, ..Card::new(Tone::Offer, heading, text) }
}

fn escape_key() -> Message {
    msg!("Esc", "Échap")
}
