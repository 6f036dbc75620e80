//! The offer that is on the screen: which one, when its keys are taken, and what an answer does.

use super::{Apprentice, cards};
use crate::brake::Brake;
use crate::commands::run::give_known_secrets;
use crate::warden::log_or_warn;
use lea_core::audit::{Entry, Event};
use lea_core::{Action, Chord, Key, Mode, Modifiers, Observation, Result, Task};
use lea_engine::{Brake as _, Models, PreparedTask, Preview};
use lea_learn::{KnownRoutine, Screen, Suggestion, TargetState, concordance, confidence};
use serde_json::json;
use std::time::{Duration, Instant};

const ACCEPT: Chord = Chord::plain(Key::Enter);
pub(super) const REJECT: Chord = Chord::plain(Key::Escape);
const CORRECT: Chord = Chord { modifiers: Modifiers { alt: true, ..Modifiers::NONE }, key: Key::Character('c') };
/// How long a missing control is given to appear.
const ON_ITS_WAY: Duration = Duration::from_secs(3);
/// Autopilot waits for the pointer to rest, or the first tremor would take it back.
const AT_REST: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub(super) struct Showing {
    pub offer: Suggestion,
    pub prospect: Preview,
    pub confidence: f64,
    /// Whether there is a control to act on, if the step has one.
    pub is_found: bool,
    /// Whether Enter is an answer, and not the person's own next key.
    pub takes_enter: bool,
    /// When Autopilot begins.
    pub countdown: Option<Instant>,
    since: Instant,
    /// Since when its keys are taken.
    armed: Option<Instant>,
    card: Option<lea_overlay::Card>,
    was_announced: bool,
}

impl Screen for Apprentice<'_> {
    fn state(&self, task: &Task, step: usize, values: &[(String, String)]) -> TargetState {
        match self.watcher.prospect(task, step, values) {
            None => TargetState::Away,
            Some(Preview { bounds: None, vision: 0.0, .. }) => TargetState::Missing,
            Some(Preview { holds: true, .. }) => TargetState::Holds,
            Some(Preview { is_empty: true, .. }) => TargetState::Empty,
            Some(_) => TargetState::Ready,
        }
    }

    fn read(&self, task: &Task, step: usize, values: &[(String, String)]) -> Option<String> {
        self.watcher.read(task, step, values)
    }

    fn has_secret(&self, task: &Task, parameter: &str) -> bool {
        let mut values = PreparedTask::new(task.clone()).values;
        give_known_secrets(Some(&task.name), &mut values, self.vault).is_ok()
            && !values.missing_secrets().iter().any(|own| own == parameter)
    }
}

impl Apprentice<'_> {
    /// What she would offer after `open`, the steps that are not settled yet.
    pub fn consider(&self, open: &[Observation]) -> Option<Showing> {
        let offer = self.study.predictor.suggestion(open, self.watcher.now(), self)?;
        let KnownRoutine { task, standing, .. } = self.study.predictor.known(&offer.task)?;
        let (step, prospect) = (&task.steps[offer.step], self.watcher.prospect(task, offer.step, &offer.values)?);
        let is_found = step.target.is_none() || prospect.bounds.is_some();
        let is_enter = matches!(&step.action, Action::Key { keys } if keys[..] == [ACCEPT]);
        let is_a_field = matches!(step.action, Action::Set { .. } | Action::Type { .. }) && step.target.is_some();
        let can_help = !offer.asks || (is_a_field && !prospect.has_keyboard);
        let takes_enter = is_found && can_help && !is_enter && !prospect.is_bypassed && !prospect.is_greyed;
        let confidence = confidence(prospect.vision, None, concordance(standing, &self.vault.settings().watch));
        let (since, (countdown, armed, card, was_announced)) = (Instant::now(), Default::default());
        Some(Showing {
            offer,
            prospect,
            confidence,
            is_found,
            takes_enter,
            countdown,
            since,
            armed,
            card,
            was_announced,
        })
    }

    pub fn reconsider(&mut self, open: &[Observation]) -> Result<()> {
        let is_wanted = |new: &Showing| !self.silenced.as_ref().is_some_and(|old| old.is(&new.offer));
        let Some(new) = self.correcting.is_none().then(|| self.consider(open)).flatten().filter(is_wanted) else {
            self.withdraw();
            return Ok(());
        };
        self.showing = Some(match self.showing.take() {
            Some(old) if old.offer.is(&new.offer) && old.is_found == new.is_found => {
                let armed = old.armed.filter(|_| old.takes_enter == new.takes_enter);
                let Showing { countdown, since, card, was_announced, .. } = old;
                Showing { countdown, since, armed, card, was_announced, ..new }
            }
            old => {
                self.overlay.take_keys(&[])?;
                Showing { card: old.and_then(|old| old.card), ..new }
            }
        });
        Ok(())
    }

    pub fn withdraw(&mut self) {
        if self.showing.take().is_some() {
            let _ = (self.overlay.take_keys(&[]), self.overlay.show(None));
        }
    }

    pub fn has_keys(&self) -> bool {
        self.correcting.is_some() || self.showing.as_ref().is_some_and(|showing| showing.armed.is_some())
    }

    /// The overlay has freed the keys by itself.
    pub fn hear_input(&mut self) {
        if let Some(showing) = &mut self.showing {
            (showing.armed, showing.countdown) = (None, None);
        }
    }

    /// Takes the offer as far as the time allows.
    pub fn pursue(&mut self) -> Result<()> {
        let Some(mut showing) = self.showing.take() else { return Ok(()) };
        let name = showing.offer.task.clone();
        let is_due = showing.is_found || showing.since.elapsed() > ON_ITS_WAY;
        let is_ready = is_due && (showing.armed.is_some() || self.watcher.is_at_rest());
        if is_due {
            self.study.predictor.show(&showing.offer, self.watcher.now());
        }
        if is_ready && !showing.is_found {
            self.may_fly(&showing);
        }
        let is_hers = showing.is_hers() && self.is_in_autopilot(&name);
        let seconds = Duration::from_secs(self.vault.settings().watch.countdown_seconds.get().into());
        showing.countdown =
            (is_ready && is_hers).then(|| showing.countdown.unwrap_or_else(|| Instant::now() + seconds));
        let Some(known) = self.study.predictor.known(&name) else { return self.overlay.show(None) };
        let card = is_due.then(|| cards::offer(&known.task, &showing));
        if card != showing.card {
            self.overlay.show(card.as_ref())?;
            showing.card = card;
        }
        if is_ready && showing.armed.is_none() {
            showing.armed = Some(Instant::now());
            self.overlay.take_keys(&[REJECT, CORRECT, ACCEPT][..2 + usize::from(showing.takes_enter)])?;
            if !std::mem::replace(&mut showing.was_announced, true) {
                self.announce(known, &showing);
                self.note_confidence(&showing);
            }
        }
        let is_time = showing.countdown.is_some_and(|end| end <= Instant::now()) && self.desktop.idle()? >= AT_REST;
        self.showing = Some(showing);
        if is_time { self.accept() } else { Ok(()) }
    }

    pub fn hear_answer(&mut self, chord: Chord) -> Result<()> {
        let armed = self.showing.as_ref().and_then(|showing| showing.armed);
        let since = armed.or(self.correcting.as_ref().map(|own| own.since));
        self.overlay.wait_for_release();
        self.watcher.unhear(chord, since.unwrap_or_else(Instant::now));
        if self.correcting.is_some() {
            return self.hear_choice(chord);
        }
        let Some(showing) = self.showing.clone() else { return Ok(()) };
        let Suggestion { task, step, .. } = &showing.offer;
        let answer = [(ACCEPT, "accepted"), (CORRECT, "corrected")].into_iter().find(|(key, _)| *key == chord);
        self.out.event(
            "answer",
            json!({"name": task, "step": step + 1, "answer": answer.map_or("rejected", |(_, word)| word)}),
        );
        if chord == ACCEPT {
            return self.accept();
        }
        self.withdraw();
        self.settle();
        self.study.predictor.withdraw(&showing.offer);
        self.study.change(task, |policy| policy.judge(false));
        if chord == CORRECT {
            return self.begin_correction(showing);
        }
        self.study.outing(task).is_cancelled = true;
        self.silenced = Some(showing.offer);
        Ok(())
    }

    pub fn is_in_autopilot(&mut self, task: &str) -> bool {
        let is_trusted = self.study.predictor.known(task).is_some_and(|known| known.mode == Mode::Autopilot);
        is_trusted && !self.study.outing(task).is_cancelled
    }

    /// Asked before each of Autopilot's steps. She falls back to Assist if she is not sure enough.
    pub fn may_fly(&mut self, showing: &Showing) -> bool {
        let task = &showing.offer.task;
        if self.is_in_autopilot(task) {
            let showing =
                &Showing { confidence: self.with_model(showing).unwrap_or(showing.confidence), ..showing.clone() };
            self.note_confidence(showing);
            self.study.change(task, |policy| policy.check(showing.confidence));
        }
        self.is_in_autopilot(task)
    }

    /// A model is asked only when its answer could keep her in Autopilot.
    fn with_model(&self, Showing { offer, prospect, confidence: alone, .. }: &Showing) -> Option<f64> {
        let (KnownRoutine { task, standing, .. }, limits) =
            (self.study.predictor.known(&offer.task)?, &self.vault.settings().watch);
        let with = |model: f64| confidence(prospect.vision, Some(model), concordance(standing, limits));
        (*alone < limits.least_confidence.0 && with(1.0) >= limits.least_confidence.0).then_some(())?;
        let (is_undisturbed, brake) = (self.watcher.is_undisturbed(), Brake::new(self.end.clone()));
        let go_on = &|| is_undisturbed() && brake.check().is_ok();
        let share = self.watcher.second_opinion(&self.counsel, task, offer.step, &offer.values, go_on);
        for trouble in self.counsel.take_troubles() {
            log_or_warn(self.vault, &Entry::new(Event::Model, trouble.clone()).about(&task.name), self.out);
            self.out.warn(&trouble);
        }
        share.map(with)
    }

    fn note_confidence(&mut self, showing: &Showing) {
        let lowest = &mut self.study.outing(&showing.offer.task).lowest_confidence;
        *lowest = Some(lowest.map_or(showing.confidence, |lowest| lowest.min(showing.confidence)));
    }

    fn announce(&self, KnownRoutine { task, mode, .. }: &KnownRoutine, showing: &Showing) {
        let (offer, step) = (&showing.offer, &task.steps[showing.offer.step]);
        let words = cards::words(task, showing);
        self.out.event(
            "suggestion",
            json!({
                "name": task.name,
                "mode": mode,
                "step": offer.step + 1,
                "action": step.action.name(),
                "target": step.target.as_ref().map(|target| target.caption()),
                "box": showing.prospect.bounds,
                "value": offer.value,
                "asks": offer.asks,
                "confidence": showing.confidence,
                "countdown": showing.countdown.is_some(),
                "description": words.to_string(),
            }),
        );
    }
}

impl Showing {
    /// Autopilot could do it with no word from the person.
    pub fn is_hers(&self) -> bool {
        self.is_found && self.offer.is_sure && !self.offer.asks && !self.prospect.is_greyed
    }
}
