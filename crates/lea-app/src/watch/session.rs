//! What the parts of a watch share, and the two questions that they ask of it: which step comes next, and whether
//! Autopilot may do it.

use super::learner::Learner;
use crate::models::ModelProvider;
use crate::run::secrets;
use crate::stop_switch::StopSwitch;
use crate::{App, CancelToken};
use lea_core::audit::{Entry, Event};
use lea_core::{Action, Chord, Key, Mode, Observation, Task};
use lea_desktop::Desktop;
use lea_engine::{Models, PreparedTask, Preview, StopSignal as _, Watcher};
use lea_learn::{KnownRoutine, Screen, Suggestion, TargetState, concordance, confidence};
use lea_overlay::Overlay;

pub(super) struct WatchSession<'a> {
    pub app: App<'a>,
    pub desktop: &'a dyn Desktop,
    pub overlay: &'a Overlay,
    pub cancel: CancelToken,
    pub watcher: Watcher,
    pub learner: Learner<'a>,
    models: ModelProvider<'a>,
}

/// A suggestion, as the screen bears it out.
#[derive(Clone)]
pub(super) struct NextStep {
    pub suggestion: Suggestion,
    pub preview: Preview,
    pub confidence: f64,
    /// Whether there is a control to act on, if the step has one.
    pub is_found: bool,
    /// Whether Enter is an answer, and not the person's own next key.
    pub takes_enter: bool,
}

impl NextStep {
    /// Autopilot could do it with no word from the person.
    pub fn needs_nobody(&self) -> bool {
        self.is_found && self.suggestion.is_sure && !self.suggestion.asks && !self.preview.is_greyed
    }
}

impl<'a> WatchSession<'a> {
    pub fn new(
        app: App<'a>,
        desktop: &'a dyn Desktop,
        overlay: &'a Overlay,
        cancel: CancelToken,
        watcher: Watcher,
        learner: Learner<'a>,
    ) -> Self {
        Self { app, desktop, overlay, cancel, watcher, learner, models: ModelProvider::of(app.vault) }
    }

    /// What she would suggest after `open`, the steps that are not settled yet.
    pub fn next_step(&self, open: &[Observation]) -> Option<NextStep> {
        let suggestion = self.learner.predictor().suggestion(open, self.watcher.now(), self)?;
        let KnownRoutine { task, trust, .. } = self.learner.known(&suggestion.task)?;
        let step = &task.steps[suggestion.step];
        let preview = self.watcher.preview(task, suggestion.step, &suggestion.values)?;
        let is_found = step.target.is_none() || preview.bounds.is_some();
        let is_enter = matches!(&step.action, Action::Key { keys } if keys[..] == [Chord::plain(Key::Enter)]);
        let is_a_field = matches!(step.action, Action::Set { .. } | Action::Type { .. }) && step.target.is_some();
        let can_help = !suggestion.asks || (is_a_field && !preview.has_keyboard);
        let takes_enter = is_found && can_help && !is_enter && !preview.is_bypassed && !preview.is_greyed;
        let confidence = confidence(preview.vision, None, concordance(trust, &self.app.vault.settings().watch));
        Some(NextStep { suggestion, preview, confidence, is_found, takes_enter })
    }

    pub fn is_in_autopilot(&mut self, task: &str) -> bool {
        let is_trusted = self.learner.known(task).is_some_and(|known| known.mode == Mode::Autopilot);
        is_trusted && !self.learner.assisted_run(task).is_cancelled
    }

    /// Asked before each of Autopilot's steps. She falls back to Assist if she is not sure enough.
    pub fn may_go_on_alone(&mut self, next: &NextStep) -> bool {
        let task = &next.suggestion.task;
        if self.is_in_autopilot(task) {
            let confidence = self.confidence_with_model(next).unwrap_or(next.confidence);
            self.learner.assisted_run(task).note_confidence(confidence);
            self.learner.change(task, |policy| policy.check(confidence));
        }
        self.is_in_autopilot(task)
    }

    /// A model is asked only when its answer could keep her in Autopilot.
    fn confidence_with_model(&self, NextStep { suggestion, preview, confidence: alone, .. }: &NextStep) -> Option<f64> {
        let KnownRoutine { task, trust, .. } = self.learner.known(&suggestion.task)?;
        let limits = &self.app.vault.settings().watch;
        let with = |model: f64| confidence(preview.vision, Some(model), concordance(trust, limits));
        (*alone < limits.least_confidence.0 && with(1.0) >= limits.least_confidence.0).then_some(())?;
        let (is_undisturbed, stop) = (self.watcher.is_undisturbed(), StopSwitch::of(self.app, self.cancel.clone()));
        let go_on = &|| is_undisturbed() && stop.check().is_ok();
        let share = self.watcher.second_opinion(&self.models, task, suggestion.step, &suggestion.values, go_on);
        for trouble in self.models.take_troubles() {
            self.app.log_or_warn(&Entry::new(Event::Model, trouble.clone()).about(&task.name));
            self.app.warn(trouble);
        }
        share.map(with)
    }
}

impl Screen for WatchSession<'_> {
    fn state(&self, task: &Task, step: usize, values: &[(String, String)]) -> TargetState {
        match self.watcher.preview(task, step, values) {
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
        secrets::give_known(Some(&task.name), &mut values, self.app.vault).is_ok()
            && !values.missing_secrets().iter().any(|own| own == parameter)
    }
}
