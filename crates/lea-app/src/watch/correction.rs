//! After Alt+C: the person picks another control, or clicks it, and the task follows.

use super::cards;
use super::session::{NextStep, WatchSession};
use super::suggestions::REJECT;
use crate::Event;
use lea_core::audit::{self, Entry};
use lea_core::{Action, Chord, Key, Observation, Result, Role, Step, Target, Task, msg};
use lea_learn::{Suggestion, apply_correction};
use std::time::{Duration, Instant};

/// How long the application is given to answer the control that was shown, and the person to show one.
const TIME_TO_ANSWER: Duration = Duration::from_millis(1200);
const TIME_TO_SHOW: Duration = Duration::from_secs(60);

pub(super) struct Correction {
    suggestion: Suggestion,
    was_lost: bool,
    candidates: Vec<Target>,
    since: Instant,
    /// The same, on the observations' clock.
    time: i64,
    /// When a control was first seen to be shown.
    shown: Option<Instant>,
}

pub(super) enum Progress {
    Waiting,
    Expired,
    /// A box or a field, which is known at once.
    Shown(Box<Observation>),
    /// A button, which the application has answered. It is known once the steps are settled.
    Answered,
}

impl Correction {
    pub fn begin(session: &mut WatchSession, NextStep { suggestion, preview, .. }: NextStep) -> Result<Option<Self>> {
        let Some(known) = session.learner.known(&suggestion.task) else { return Ok(None) };
        let (boxes, candidates): (Vec<_>, Vec<_>) =
            session.watcher.candidates(&known.task, suggestion.step, &suggestion.values).into_iter().unzip();
        let (since, time) = (session.desktop.now(), session.watcher.now());
        session.overlay.take_keys(&digits().take(boxes.len()).chain([REJECT]).collect::<Vec<_>>())?;
        session.overlay.show(Some(&cards::choice(preview.window, boxes.clone())))?;
        let listed = candidates.iter().map(Target::caption).zip(boxes).collect();
        session.app.show(Event::Candidates { task: &suggestion.task, candidates: listed });
        let was_lost = preview.vision < session.app.vault.settings().watch.least_confidence.0;
        Ok(Some(Self { suggestion, was_lost, candidates, since, time, shown: None }))
    }

    pub fn suggestion(&self) -> &Suggestion {
        &self.suggestion
    }

    pub fn since(&self) -> Instant {
        self.since
    }

    pub fn chosen_by(&self, chord: Chord) -> Option<Target> {
        digits().zip(&self.candidates).find(|(digit, _)| *digit == chord).map(|(_, target)| target.clone())
    }

    pub fn is_shown_by(&self, seen: &Observation) -> bool {
        seen.time >= self.time && seen.step.target.is_some() && !matches!(seen.step.action, Action::Scroll { .. })
    }

    /// Looks at what the person has done since it began.
    pub fn follow(&mut self, session: &WatchSession) -> Result<Progress> {
        let WatchSession { desktop, overlay, watcher, learner, .. } = session;
        if desktop.since(self.since) >= TIME_TO_SHOW {
            return Ok(Progress::Expired);
        }
        let open: Vec<_> = watcher.open_steps().into_iter().filter(|own| self.is_shown_by(own)).collect();
        let Some(first) = open.first() else { return Ok(Progress::Waiting) };
        if self.shown.is_none() {
            overlay.show(None)?;
        }
        let shown = *self.shown.get_or_insert_with(|| desktop.now());
        let role = |step: &Step| step.target.as_ref().map(|target| target.role);
        let offered = learner.known(&self.suggestion.task).and_then(|known| known.task.steps.get(self.suggestion.step));
        let awaits_value = role(&first.step).is_some_and(Role::is_value_box) && !first.step.action.fills_in();
        Ok(if offered.is_some_and(|offered| offered.action.fills_in() && role(offered) == role(&first.step)) {
            Progress::Shown(first.clone().into())
        } else if open.len() > 1 || (!awaits_value && desktop.since(shown) > TIME_TO_ANSWER && watcher.is_at_rest()) {
            Progress::Answered
        } else {
            Progress::Waiting
        })
    }

    pub fn apply(self, WatchSession { app, learner, .. }: &mut WatchSession, shown: &Observation) {
        let Suggestion { task, step: index, .. } = &self.suggestion;
        let Some(known) = learner.known(task).filter(|own| *index < own.task.steps.len()) else { return };
        let in_words =
            |step: &Step| step.target.as_ref().map_or_else(|| known.task.step_in_words(step, None), Target::in_words);
        let (old, new, step) = (in_words(&known.task.steps[*index]), in_words(&shown.step), index + 1);
        let text = msg!(
            "Léa offered {old}, and the person showed {new}.",
            "Léa proposait {old}, et la personne a montré {new}."
        );
        let corrected = apply_correction(known, *index, self.was_lost, shown);
        let has_changed_task = corrected.is_some_and(|(task, trust)| learner.rewrite(&task, trust));
        app.log_or_warn(&Entry { step: Some(step), ..Entry::new(audit::Event::Correction, text.clone()).about(task) });
        learner.assisted_run(task).was_corrected = true;
        learner.change(task, |policy| {
            policy.note_correction(step, text.clone());
            Vec::new()
        });
        app.show(Event::Corrected { task, step, has_changed_task, text: &text });
    }
}

/// As if the person had clicked `target` in the place of `offered`.
pub(super) fn as_click(session: &WatchSession, task: &Task, offered: &Step, target: Target) -> Observation {
    let step = Step::new(Action::Click { ctrl: false, shift: false }, offered.place.clone(), Some(target));
    Observation::of(session.watcher.now(), task.windows.clone(), step)
}

fn digits() -> impl Iterator<Item = Chord> {
    ('1'..='9').map(|digit| Chord::plain(Key::Character(digit)))
}
