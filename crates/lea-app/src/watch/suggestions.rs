//! The suggestion that is on the screen: its card, when its keys are taken, and Autopilot's countdown.

use super::cards;
use super::session::{NextStep, WatchSession};
use crate::{Answer, Event, Suggested};
use lea_core::{Chord, Key, Modifiers, Result};
use lea_learn::{KnownRoutine, Suggestion};
use lea_overlay::{Card, Overlay};
use std::time::{Duration, Instant};

const ACCEPT: Chord = Chord::plain(Key::Enter);
pub(super) const REJECT: Chord = Chord::plain(Key::Escape);
const CORRECT: Chord = Chord { modifiers: Modifiers { alt: true, ..Modifiers::NONE }, key: Key::Character('c') };
/// How long a missing control is given to appear.
const TIME_TO_APPEAR: Duration = Duration::from_secs(3);
/// Autopilot waits for the pointer to rest, or the first tremor would take it back.
const AT_REST: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct Suggestions {
    shown: Option<Shown>,
    /// It was rejected, or could not be done, and is not made again.
    silenced: Option<Suggestion>,
}

struct Shown {
    next: NextStep,
    since: Instant,
    /// When Autopilot begins.
    countdown: Option<Instant>,
    keys_taken_since: Option<Instant>,
    card: Option<Card>,
    was_announced: bool,
}

pub(super) fn answer(chord: Chord) -> Answer {
    match chord {
        ACCEPT => Answer::Accepted,
        CORRECT => Answer::Corrected,
        _ => Answer::Rejected,
    }
}

impl Suggestions {
    pub fn current(&self) -> Option<&NextStep> {
        self.shown.as_ref().map(|shown| &shown.next)
    }

    pub fn is_counting_down(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.countdown.is_some())
    }

    pub fn keys_taken_since(&self) -> Option<Instant> {
        self.shown.as_ref()?.keys_taken_since
    }

    pub fn silence(&mut self, suggestion: Suggestion) {
        self.silenced = Some(suggestion);
    }

    /// The same suggestion again keeps its card, its keys and its countdown.
    pub fn update(&mut self, session: &WatchSession, next: Option<NextStep>) -> Result<()> {
        let is_wanted = |next: &NextStep| !self.silenced.as_ref().is_some_and(|old| old.is(&next.suggestion));
        let Some(next) = next.filter(is_wanted) else {
            self.withdraw(session.overlay);
            return Ok(());
        };
        self.shown = Some(match self.shown.take() {
            Some(old) if old.next.suggestion.is(&next.suggestion) && old.next.is_found == next.is_found => {
                let keys_taken_since = old.keys_taken_since.filter(|_| old.next.takes_enter == next.takes_enter);
                Shown { next, keys_taken_since, ..old }
            }
            old => {
                session.overlay.take_keys(&[])?;
                let (since, card) = (session.desktop.now(), old.and_then(|old| old.card));
                Shown { next, since, countdown: None, keys_taken_since: None, card, was_announced: false }
            }
        });
        Ok(())
    }

    pub fn withdraw(&mut self, overlay: &Overlay) {
        if self.shown.take().is_some() {
            let _ = (overlay.take_keys(&[]), overlay.show(None));
        }
    }

    /// The overlay has freed the keys by itself.
    pub fn on_other_input(&mut self) {
        if let Some(shown) = &mut self.shown {
            (shown.keys_taken_since, shown.countdown) = (None, None);
        }
    }

    /// Takes the suggestion as far as the time allows. Says whether its countdown is over.
    pub fn advance(&mut self, session: &mut WatchSession) -> Result<bool> {
        let Some(mut shown) = self.shown.take() else { return Ok(false) };
        let WatchSession { app, desktop, overlay, .. } = *session;
        let (next, name) = (&shown.next, &shown.next.suggestion.task);
        let is_due = next.is_found || desktop.since(shown.since) > TIME_TO_APPEAR;
        let is_ready = is_due && (shown.keys_taken_since.is_some() || session.watcher.is_at_rest());
        if is_due {
            session.learner.note_shown(&next.suggestion, session.watcher.now());
        }
        if is_ready && !next.is_found {
            session.may_go_on_alone(next);
        }
        let is_autopilot = next.needs_nobody() && session.is_in_autopilot(name);
        let countdown = Duration::from_secs(app.vault.settings().watch.countdown_seconds.get().into());
        shown.countdown =
            (is_ready && is_autopilot).then(|| shown.countdown.unwrap_or_else(|| desktop.now() + countdown));
        let Some(known) = session.learner.known(name) else { return overlay.show(None).map(|()| false) };
        let left = shown.countdown.map(|end| end.saturating_duration_since(desktop.now()));
        let card = is_due.then(|| cards::suggestion(&known.task, next, left));
        if card != shown.card {
            overlay.show(card.as_ref())?;
            shown.card = card;
        }
        if is_ready && shown.keys_taken_since.is_none() {
            shown.keys_taken_since = Some(desktop.now());
            overlay.take_keys(&[REJECT, CORRECT, ACCEPT][..2 + usize::from(next.takes_enter)])?;
            if !std::mem::replace(&mut shown.was_announced, true) {
                tracing::info!(task = name, step = next.suggestion.step + 1, next.confidence, "suggested");
                app.show(Event::Suggested(describe(known, next, left.is_some())));
                session.learner.assisted_run(name).note_confidence(next.confidence);
            }
        }
        let is_time = left.is_some_and(|left| left.is_zero()) && desktop.idle()? >= AT_REST;
        self.shown = Some(shown);
        Ok(is_time)
    }
}

fn describe<'a>(
    KnownRoutine { task, mode, .. }: &'a KnownRoutine,
    next: &'a NextStep,
    is_counting_down: bool,
) -> Suggested<'a> {
    let (suggestion, step) = (&next.suggestion, &task.steps[next.suggestion.step]);
    Suggested {
        task: &task.name,
        mode: *mode,
        step: suggestion.step + 1,
        action: step.action.name(),
        target: step.target.as_ref().map(|target| target.caption()),
        bounds: next.preview.bounds,
        value: suggestion.value.as_deref(),
        asks: suggestion.asks,
        confidence: next.confidence,
        is_counting_down,
        words: cards::words(task, next),
    }
}
