//! After Alt+C: the person picks another control, or clicks it, and the task follows.

use super::offering::{REJECT, Showing};
use super::{Apprentice, cards};
use crate::warden::log_or_warn;
use lea_core::audit::{Entry, Event};
use lea_core::{Action, Chord, Key, Observation, Result, Role, Step, Target, msg};
use lea_learn::{Suggestion, apply_correction};
use serde_json::json;
use std::time::{Duration, Instant};

/// How long the application is given to answer the control that was shown, and the person to show one.
const ANSWERED: Duration = Duration::from_millis(1200);
const LONGEST: Duration = Duration::from_secs(60);

pub(super) struct Correcting {
    offer: Suggestion,
    was_lost: bool,
    candidates: Vec<Target>,
    pub since: Instant,
    /// The same, on the observations' clock.
    time: i64,
    /// When a control was first seen to be shown.
    shown: Option<Instant>,
}

impl Apprentice<'_> {
    pub fn begin_correction(&mut self, Showing { offer, prospect, .. }: Showing) -> Result<()> {
        let Some(known) = self.study.predictor.known(&offer.task) else { return Ok(()) };
        let (boxes, candidates): (Vec<_>, Vec<_>) =
            self.watcher.candidates(&known.task, offer.step, &offer.values).into_iter().unzip();
        let (since, time) = (Instant::now(), self.watcher.now());
        self.overlay.take_keys(&digits().take(boxes.len()).chain([REJECT]).collect::<Vec<_>>())?;
        self.overlay.show(Some(&cards::choice(prospect.window, boxes.clone())))?;
        let listed = candidates.iter().zip(&boxes).map(|(own, area)| json!({"target": own.caption(), "box": area}));
        self.out.event("candidates", json!({"name": offer.task, "candidates": listed.collect::<Vec<_>>()}));
        let was_lost = prospect.vision < self.vault.settings().watch.least_confidence.0;
        self.correcting = Some(Correcting { offer, was_lost, candidates, since, time, shown: None });
        Ok(())
    }

    pub fn hear_choice(&mut self, chord: Chord) -> Result<()> {
        let Some(Correcting { offer, candidates, .. }) = &self.correcting else { return Ok(()) };
        let chosen = digits().zip(candidates).find(|(digit, _)| *digit == chord).map(|(_, own)| own.clone());
        let (offer, known) = (offer.clone(), self.study.predictor.known(&offer.task));
        let Some((target, task)) = chosen.zip(known.map(|known| &known.task)) else { return self.drop_correction() };
        self.overlay.show(None)?;
        if !task.steps[offer.step].action.fills_in() {
            // Only a click can tell what a button does.
            return self.click(&offer, target);
        }
        let step =
            Step::new(Action::Click { ctrl: false, shift: false }, task.steps[offer.step].place.clone(), Some(target));
        self.correct(&Observation::of(self.watcher.now(), task.windows.clone(), step));
        self.watcher.refresh()
    }

    /// A box or a field is known at once, and a button once the application has answered it.
    pub fn follow_correction(&mut self) -> Result<()> {
        let Some(correcting) = &mut self.correcting else { return Ok(()) };
        let open: Vec<_> = self.watcher.open_steps().into_iter().filter(|own| correcting.is_shown_by(own)).collect();
        let Some(first) = open.first().filter(|_| correcting.since.elapsed() < LONGEST) else {
            return if correcting.since.elapsed() < LONGEST { Ok(()) } else { self.drop_correction() };
        };
        if correcting.shown.is_none() {
            self.overlay.show(None)?;
        }
        let (shown, offer) = (*correcting.shown.get_or_insert_with(Instant::now), &correcting.offer);
        let kind = |step: &Step| step.target.as_ref().map(|target| target.role);
        let offered = self.study.predictor.known(&offer.task).and_then(|known| known.task.steps.get(offer.step));
        let awaits_value =
            matches!(kind(&first.step), Some(Role::Field | Role::Dropdown)) && !first.step.action.fills_in();
        if offered.is_some_and(|offered| offered.action.fills_in() && kind(offered) == kind(&first.step)) {
            self.correct(first);
        } else if open.len() > 1 || (!awaits_value && shown.elapsed() > ANSWERED && self.watcher.is_at_rest()) {
            self.settle();
            self.correcting = None;
        } else {
            return Ok(());
        }
        self.watcher.refresh()
    }

    pub fn take_correction(&mut self, settled: &[Observation]) {
        let shown =
            self.correcting.as_ref().and_then(|correcting| settled.iter().find(|own| correcting.is_shown_by(own)));
        shown.inspect(|shown| self.correct(shown));
    }

    fn drop_correction(&mut self) -> Result<()> {
        self.silenced = self.correcting.take().map(|correcting| correcting.offer);
        self.overlay.take_keys(&[]).and(self.overlay.show(None))
    }

    fn correct(&mut self, shown: &Observation) {
        let Some(Correcting { offer, was_lost, .. }) = self.correcting.take() else { return };
        let Some(known) = self.study.predictor.known(&offer.task).filter(|own| offer.step < own.task.steps.len())
        else {
            return;
        };
        let in_words =
            |step: &Step| step.target.as_ref().map_or_else(|| known.task.step_in_words(step, None), Target::in_words);
        let (old, new, number) = (in_words(&known.task.steps[offer.step]), in_words(&shown.step), offer.step + 1);
        let text = msg!(
            "Léa offered {old}, and the person showed {new}.",
            "Léa proposait {old}, et la personne a montré {new}."
        );
        let amended = apply_correction(known, offer.step, was_lost, shown)
            .map(|(task, standing)| self.study.rewrite(&task, standing));
        let is_changed = amended.and_then(|outcome| self.study.warn(outcome)).is_some();
        let entry = Entry { step: Some(number), ..Entry::new(Event::Correction, text.clone()).about(&offer.task) };
        log_or_warn(self.vault, &entry, self.out);
        self.out.say(&text);
        self.study.outing(&offer.task).was_corrected = true;
        self.study.change(&offer.task, |policy| {
            policy.note_correction(number, text.clone());
            Vec::new()
        });
        self.out.event(
            "correction",
            json!({"name": offer.task, "step": number, "changed": is_changed, "text": text.to_string()}),
        );
    }
}

impl Correcting {
    fn is_shown_by(&self, seen: &Observation) -> bool {
        seen.time >= self.time && seen.step.target.is_some() && !matches!(seen.step.action, Action::Scroll { .. })
    }
}

fn digits() -> impl Iterator<Item = Chord> {
    ('1'..='9').map(|digit| Chord::plain(Key::Character(digit)))
}
