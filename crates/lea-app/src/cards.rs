//! What recordings, runs and agents show on the overlay, for a person who is not looking at a terminal.

use crate::locale::language;
use lea_core::{Message, Rect, Result, msg};
use lea_desktop::Desktop;
use lea_overlay::{Badge, Button, Card, OpenQuestion, Overlay, Tone};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const YES: &str = "question-yes";
const NO: &str = "question-no";
const STOP: &str = "question-stop";
const REPAIR: &str = "question-repair";

/// A recording goes on without it if it cannot be shown.
pub struct RecordingBadge(Option<Overlay>);

impl RecordingBadge {
    pub fn show(desktop: &dyn Desktop, name: &str, windows: Vec<Rect>, can_finish: bool) -> Self {
        let text = msg!("Léa is recording « {name} »", "Léa enregistre « {name} »");
        let buttons = Vec::from_iter(can_finish.then(|| Button { id: "finish", caption: msg!("Finish", "Terminer") }));
        let badge = Badge { tone: Tone::Warning, text, buttons, avoid: windows };
        Self(Overlay::open(desktop, language()).ok().filter(|overlay| overlay.badge(Some(&badge)).is_ok()))
    }

    pub fn was_clicked(&self) -> bool {
        self.0.as_ref().is_some_and(|overlay| overlay.reply(Duration::ZERO).is_some())
    }
}

pub struct Confirmation {
    _card: OpenQuestion,
    answers: Receiver<bool>,
}

impl Confirmation {
    pub fn ask(overlay: &Overlay, question: Card, windows: &[Rect]) -> Result<Self> {
        let buttons = [(NO, msg!("No", "Non")), (YES, msg!("Yes, do it", "Oui, le faire"))];
        let buttons = buttons.map(|(id, caption)| Button { id, caption }).into();
        let (card, (sender, answers)) = (Card { buttons, ..question }, channel());
        Ok(Self { _card: overlay.ask(&card, windows, move |id| _ = sender.send(id == YES))?, answers })
    }

    pub fn answer(&self, wait: Duration) -> Option<bool> {
        self.answers.recv_timeout(wait).ok()
    }
}

pub fn show_pause(
    overlay: &Overlay,
    text: Message,
    windows: &[Rect],
    wants_repair: Option<Arc<AtomicBool>>,
    stop: impl Fn() + Send + 'static,
) -> Result<OpenQuestion> {
    let repair = wants_repair.iter().map(|_| Button { id: REPAIR, caption: msg!("Repair", "Réparer") });
    let buttons = repair.chain([Button { id: STOP, caption: msg!("Stop", "Arrêter") }]).collect();
    let card = Card { buttons, ..Card::new(Tone::Warning, msg!("Léa needs you", "Léa a besoin de vous"), text) };
    overlay.ask(&card, windows, move |id| match &wants_repair {
        Some(flag) if id == REPAIR => flag.store(true, Relaxed),
        _ => stop(),
    })
}
