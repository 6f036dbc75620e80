//! The steps that have been made so far, and how the next gestures add to them.

use super::incremental::StepContext;
use super::{corrections, reading, safety};
use crate::demonstration::recording::Recording;
use crate::demonstration::{DemoContext, Keyboard, Recognition, Shown, Value, effects, targets};
use crate::driver::controls;
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::Typed;
use crate::prepared::commits::may_commit;
use crate::prepared::parameters::Parameters;
use lea_core::text::match_key;
use lea_core::{Action, Message, ParameterKind, Step, msg};
use std::ops::Range;
use std::time::Instant;

/// What is being compiled.
#[derive(Clone, Copy)]
pub(super) struct Source<'s> {
    pub recording: &'s Recording,
    pub perception: &'s PerceptionCache,
    /// The time now, when only what each step is matters, and not yet what it did.
    pub preview_at: Option<Instant>,
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub steps: Vec<Step>,
    pub parameters: Parameters,
    pub warnings: Vec<Message>,
    pub touched: Vec<Typed>,
    /// The values entered since the last step that commits.
    pub entered: Vec<corrections::Entered>,
    pub keyboard: Option<Keyboard>,
    /// While watching, one for each step.
    pub contexts: Vec<StepContext>,
}

impl Draft {
    /// Adds what the gestures from `start` on meant, and gives the first one that is left.
    pub fn explain(&mut self, source: Source, start: usize) -> usize {
        let gesture = &source.recording.gestures[start];
        self.keyboard.take_if(|keyboard| keyboard.window != gesture.window && !gesture.kind.chords().is_empty());
        if self.with(source, |demo, draft| reading::explain(demo, draft, start)) {
            return start + 1;
        }
        let Some(Recognition { end, actions, keyboard }) =
            self.with(source, |demo, _| controls::recognise(demo, start))
        else {
            let step = self.steps.len();
            self.warnings.push(msg!(
                "After step {step}, an input went to a window that closed before it could be seen. Check the task, or teach it more slowly.",
                "Après l'étape {step}, une action a visé une fenêtre fermée avant d'avoir pu être vue. Vérifiez la tâche, ou enseignez-la plus lentement."
            ));
            return start + 1;
        };
        tracing::debug!(gestures = ?(start..end), actions = ?actions.iter().map(|own| own.action.name()).collect::<Vec<_>>(), "recognised");
        self.keyboard = keyboard;
        actions.into_iter().for_each(|shown| self.add(source, shown, start..end));
        end
    }

    /// Does `work` with the demonstration as it is known so far.
    pub fn with<T>(&mut self, source: Source, work: impl FnOnce(&DemoContext, &mut Self) -> T) -> T {
        let (Source { recording, perception, preview_at }, touched, keyboard) =
            (source, self.touched.clone(), self.keyboard.clone());
        let demo = DemoContext {
            recording,
            perception,
            preview_at,
            values: self.parameters.values(),
            echoes: self.parameters.echoes(),
            secrets: self.parameters.secrets().filter_map(|secret| secret.value.clone()).collect(),
            touched: &touched,
            keyboard: keyboard.as_ref(),
        };
        work(&demo, self)
    }

    fn add(&mut self, source: Source, shown: Shown, gestures: Range<usize>) {
        if corrections::is_retyped_secret(self, &shown) {
            return;
        }
        corrections::forget_earlier_value(self, &shown);
        let Shown { window, mut action, mut target, value, holder, row, effects, judged_by } = shown;
        if let Some((row, target)) = row.zip(target.as_mut()) {
            let typed =
                self.parameters.values().into_iter().find(|(_, value)| match_key(value) == match_key(&row.text));
            target.hints.same_row_as_text =
                vec![format!("{{{}}}", typed.map_or_else(|| self.name(&row), |(name, _)| name))];
        }
        if let Some((value, parameter)) = value.as_ref().zip(action.parameter_mut()) {
            *parameter = self.name(value);
        }
        let place = self.with(source, |demo, _| match action.fills_in() {
            true => targets::form_ref(demo, &window, &gestures),
            false => targets::window_ref(demo, &window),
        });
        let mut step = Step { effects, ..Step::new(action, place, target) };
        if let Some(gestures) = judged_by.filter(|_| source.preview_at.is_none()) {
            self.with(source, |demo, _| judge(demo, &mut step, &gestures));
            if step.commits {
                corrections::review(source, self, gestures.start);
            }
        }
        match (&step.action, holder, value) {
            (Action::Set { .. }, Some(bounds), Some(Value { kind: ParameterKind::Text, text, .. })) => {
                let (step, window) = (self.steps.len(), window.window.id);
                self.entered.push(corrections::Entered { step, window, bounds, value: text, next: gestures.end });
            }
            // The fields entered so far are no longer where they were.
            (Action::Scroll { .. }, ..) => {
                corrections::review(source, self, gestures.start);
                self.touched.clear();
            }
            _ => {}
        }
        self.touched.extend(holder.map(|bounds| (window.window.id, bounds)));
        self.steps.push(step);
    }

    fn name(&mut self, value: &Value) -> String {
        self.parameters.add(&value.names.iter().map(String::as_str).collect::<Vec<_>>(), value.kind, &value.text)
    }
}

/// Learns what `step` did, and how grave that is.
fn judge(demo: &DemoContext, step: &mut Step, gestures: &Range<usize>) {
    let effects = effects::of(demo, gestures.clone());
    step.timeout = effects::timeout(demo, gestures, &effects);
    step.effects.splice(0..0, effects);
    step.needs_approval = safety::needs_approval(demo, step, gestures.clone());
    step.commits = step.needs_approval || may_commit(&step.action, step.target.as_ref(), &step.effects);
}
