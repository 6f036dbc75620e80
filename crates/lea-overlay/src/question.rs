//! A card that waits for a click. Its answers go to whoever asked, and not among the overlay's other replies.

use crate::compositor::Compositor;
use crate::{Card, OverlayEvent, locked};
use lea_core::{Rect, Result};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A click that was on its way to something else is no answer.
const READING_TIME: Duration = Duration::from_millis(700);

pub type OnAnswer = Box<dyn Fn(&'static str) + Send>;

#[derive(Clone, Default)]
pub struct ReplyRouter(Arc<Mutex<Option<Prompter>>>);

struct Prompter {
    ids: Vec<&'static str>,
    since: Instant,
    on_answer: OnAnswer,
}

/// Dropping it removes the question.
pub struct OpenQuestion {
    compositor: Arc<Compositor>,
    router: ReplyRouter,
}

impl ReplyRouter {
    /// Gives back a reply that is not the question's.
    pub fn pass(&self, reply: OverlayEvent) -> Option<OverlayEvent> {
        match (reply, &*locked(&self.0)) {
            (OverlayEvent::Button(id), Some(prompter)) if prompter.ids.contains(&id) => {
                if prompter.since.elapsed() > READING_TIME {
                    (prompter.on_answer)(id);
                }
                None
            }
            _ => Some(reply),
        }
    }

    pub fn ask(
        &self,
        compositor: &Arc<Compositor>,
        card: &Card,
        windows: &[Rect],
        on_answer: OnAnswer,
    ) -> Result<OpenQuestion> {
        let ids = card.buttons.iter().map(|button| button.id).collect();
        *locked(&self.0) = Some(Prompter { ids, since: Instant::now(), on_answer });
        let asking = OpenQuestion { compositor: Arc::clone(compositor), router: self.clone() };
        compositor.set_question(Some(card), windows).map(|()| asking)
    }
}

impl Drop for OpenQuestion {
    fn drop(&mut self) {
        let _ = self.compositor.set_question(None, &[]);
        locked(&self.router.0).take();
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
            let prompter =
                Prompter { ids: vec!["yes"], since, on_answer: Box::new(move |id| sender.send(id).unwrap()) };
            let router = ReplyRouter(Arc::new(Mutex::new(Some(prompter))));
            assert_eq!(
                ["yes", "pause"].map(|id| router.pass(OverlayEvent::Button(id))),
                [None, Some(OverlayEvent::Button("pause"))]
            );
            assert_eq!(answers.try_recv().ok(), expected);
        }
    }
}
