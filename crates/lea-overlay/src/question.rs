//! A card that waits for a click. Its answers go to whoever asked, and not among the overlay's other replies.

use crate::scene::Scene;
use crate::{Card, OverlayEvent, locked};
use lea_core::{Rect, Result};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A click that was on its way to something else is no answer.
const READING_TIME: Duration = Duration::from_millis(700);

pub type OnAnswer = Box<dyn Fn(&'static str) + Send>;

#[derive(Clone, Default)]
pub struct Switchboard(Arc<Mutex<Option<Asker>>>);

struct Asker {
    ids: Vec<&'static str>,
    since: Instant,
    on_answer: OnAnswer,
}

/// Dropping it removes the question.
pub struct Asking {
    scene: Arc<Scene>,
    switchboard: Switchboard,
}

impl Switchboard {
    /// Gives back a reply that is not the question's.
    pub fn pass(&self, reply: OverlayEvent) -> Option<OverlayEvent> {
        match (reply, &*locked(&self.0)) {
            (OverlayEvent::Button(id), Some(asker)) if asker.ids.contains(&id) => {
                if asker.since.elapsed() > READING_TIME {
                    (asker.on_answer)(id);
                }
                None
            }
            _ => Some(reply),
        }
    }

    pub fn ask(&self, scene: &Arc<Scene>, card: &Card, windows: &[Rect], on_answer: OnAnswer) -> Result<Asking> {
        let ids = card.buttons.iter().map(|button| button.id).collect();
        *locked(&self.0) = Some(Asker { ids, since: Instant::now(), on_answer });
        let asking = Asking { scene: Arc::clone(scene), switchboard: self.clone() };
        scene.set_question(Some(card), windows).map(|()| asking)
    }
}

impl Drop for Asking {
    fn drop(&mut self) {
        let _ = self.scene.set_question(None, &[]);
        locked(&self.switchboard.0).take();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_counts_once_there_was_time_to_read() {
        let (early, late) = (Instant::now() + Duration::from_secs(3600), Instant::now() - READING_TIME * 2);
        for (since, expected) in [(early, None), (late, Some("yes"))] {
            let (sender, answers) = std::sync::mpsc::channel();
            let asker = Asker { ids: vec!["yes"], since, on_answer: Box::new(move |id| sender.send(id).unwrap()) };
            let switchboard = Switchboard(Arc::new(Mutex::new(Some(asker))));
            assert_eq!(
                ["yes", "pause"].map(|id| switchboard.pass(OverlayEvent::Button(id))),
                [None, Some(OverlayEvent::Button("pause"))]
            );
            assert_eq!(answers.try_recv().ok(), expected);
        }
    }
}
