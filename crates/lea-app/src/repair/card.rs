//! The card on the desktop that tells of a stop, and offers the ways to repair it.

use super::{Stopped, Way};
use crate::App;
use crate::desks::{self, Purpose};
use crate::locale::language;
use lea_core::text::one_line;
use lea_core::{Message, Rect, Result, msg};
use lea_overlay::{Button, Card, Overlay, Tone};
use std::sync::mpsc::channel;
use std::time::Duration;

const REPAIR: &str = "stop-repair";
const CLOSE: &str = "stop-close";
const POLL: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// What the card begins with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    /// The stop, and a Repair button.
    Stop,
    /// The person has asked for a repair already.
    Ways,
}

/// Waits for the person's choice, while `go_on` and no other Léa is at work.
pub fn offer(app: App, stopped: &Stopped, first: Offer, go_on: &dyn Fn() -> bool) -> Result<Option<Way>> {
    let desktop = &*desks::open_for_task(app, &stopped.task, Purpose::Work)?;
    let (overlay, start) = (Overlay::open(desktop, language())?, desktop.now());
    let own = lea_engine::find_windows_of(desktop, &stopped.task, Vec::new()).unwrap_or_default();
    let windows: Vec<Rect> = own.iter().map(|named| named.window.bounds).collect();
    let ask = |heading: Message, text: Message, mut buttons: Vec<Button>| -> Result<Option<&str>> {
        buttons.push(Button { id: CLOSE, caption: msg!("Close", "Fermer") });
        let (sender, answers) = channel();
        let _card = overlay.ask(&Card { buttons, ..Card::new(Tone::Warning, heading, text) }, &windows, move |id| {
            _ = sender.send(id)
        })?;
        while go_on() && desktop.since(start) < LONGEST_WAIT && !desktop.is_locked_by_another()? {
            match answers.try_recv() {
                Ok(id) => return Ok(Some(id)),
                Err(_) => desktop.sleep(POLL),
            }
        }
        Ok(None)
    };
    let (name, step) = (one_line(&stopped.task.name), stopped.index + 1);
    let heading = msg!("« {name} » stopped at step {step}", "« {name} » s'est arrêtée à l'étape {step}");
    let repair = vec![Button { id: REPAIR, caption: msg!("Repair", "Réparer") }];
    if first == Offer::Stop && ask(heading, stopped.cause.clone(), repair)? != Some(REPAIR) {
        return Ok(None);
    }
    let buttons = stopped.ways().into_iter().map(|way| Button { id: way.name(), caption: way.in_words() }).collect();
    Ok(ask(
        msg!("How should step {step} be repaired?", "Comment réparer l'étape {step} ?"),
        stopped.cause.clone(),
        buttons,
    )?
    .and_then(Way::named))
}
