//! The steps that have been made so far, and how the next gestures add to them.

use super::incremental::StepContext;
use super::tables;
use super::{banners, corrections, from_tree, headings, judging, names, reading, rehearsal, units};
use crate::demonstration::recording::Recording;
use crate::demonstration::{DemoContext, GestureKind, Keyboard, Recognition, Shown, Value, effects, targets};
use crate::driver::controls;
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::Typed;
use crate::perception::snapshot::WindowCapture;
use crate::prepared::parameters::Parameters;
use lea_core::Parameter;
use lea_core::text::match_key;
use lea_core::{Action, Effect, Message, ParameterKind, Rule, Step, Target, msg};
use std::collections::HashMap;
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
    /// For each step, the first of those that it stands for.
    pub gestures: Vec<usize>,
    pub parameters: Parameters,
    pub warnings: Vec<Message>,
    pub touched: Vec<Typed>,
    /// The values entered since the last step that commits.
    pub entered: Vec<corrections::Entered>,
    pub named: Vec<headings::Named>,
    pub keyboard: Option<Keyboard>,
    /// How banners are answered whenever they show.
    pub rules: Vec<Rule>,
    pub readings: Readings,
    /// For a click that has been looked into, what names its row, if it is in a table.
    pub row_keys: HashMap<usize, Option<String>>,
    /// While watching, one for each step.
    pub contexts: Vec<StepContext>,
}

/// How some gestures are to be taken, where that is known from the whole demonstration.
#[derive(Clone, Default)]
pub(super) struct Readings {
    /// These clicks are on rows of a table.
    pub rows: Vec<usize>,
    /// Typing in a ruled grid fills in its cells.
    pub cells: bool,
}

impl Draft {
    /// Of the whole recording. `earlier` are the parameters of the task that these steps will join.
    pub fn of(source: Source, earlier: &[Parameter], readings: Readings) -> Self {
        Self { parameters: Parameters::after(earlier), readings, ..Self::default() }.completed(source, 0)
    }

    /// With the gestures from `next` on explained too.
    pub fn completed(mut self, source: Source, mut next: usize) -> Self {
        while next < source.recording.gestures.len() {
            next = self.explain(source, next);
        }
        corrections::review(source, &mut self, source.recording.gestures.len());
        self
    }

    /// Adds what the gestures from `start` on meant, and gives the first one that is left.
    pub fn explain(&mut self, source: Source, start: usize) -> usize {
        let end = self.add_steps(source, start);
        self.gestures.resize(self.steps.len(), start);
        end
    }

    /// The window of step `index`, from 0, just before the step.
    pub fn capture_before(&self, source: Source, index: usize) -> Option<WindowCapture> {
        source.recording.aimed(*self.gestures.get(index)?).map(|(_, capture)| capture)
    }

    /// The parameter's value, or a tick's.
    pub fn value_of(&self, step: &Step) -> Option<String> {
        let taught = || self.parameters.get(step.action.parameter()?)?.value.clone();
        step.action.tick().map(str::to_owned).or_else(taught)
    }

    fn add_steps(&mut self, source: Source, start: usize) -> usize {
        let gesture = &source.recording.gestures[start];
        self.keyboard.take_if(|keyboard| keyboard.window != gesture.window && !gesture.kind.chords().is_empty());
        if self.with(source, |demo, draft| reading::explain(demo, draft, start) || tables::explain(demo, draft, start))
        {
            return start + 1;
        }
        let Some(Recognition { end, actions, keyboard }) = self.with(source, |demo, Self { readings, .. }| {
            let on_row = || readings.rows.contains(&start).then(|| controls::row::in_table::recognise(demo, start))?;
            let in_cell = || readings.cells.then(|| controls::grid_cell::recognise(demo, start))?;
            saving_tab(demo, start).or_else(on_row).or_else(in_cell).or_else(|| controls::recognise(demo, start))
        }) else {
            let step = self.steps.len();
            self.warnings.push(msg!(
                "After step {step}, an input went to a window that closed before it could be seen. Check the task, or teach it more slowly.",
                "Après l'étape {step}, une action a visé une fenêtre fermée avant d'avoir pu être vue. Vérifiez la tâche, ou enseignez-la plus lentement."
            ));
            return start + 1;
        };
        tracing::debug!(gestures = ?(start..end), actions = ?actions.iter().map(|own| own.action.name()).collect::<Vec<_>>(), "recognised");
        self.keyboard = keyboard;
        if actions.is_empty() && source.preview_at.is_none() {
            self.with(source, |demo, draft| rehearsal::check_dropped(demo, draft, start..end));
        }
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
            searched: self.searched(),
            touched: &touched,
            keyboard: keyboard.as_ref(),
        };
        work(&demo, self)
    }

    /// The texts set in fields since the last save.
    fn searched(&self) -> Vec<String> {
        let unsaved = self.steps.iter().rev().take_while(|step| !step.effects.iter().any(Effect::says_saved));
        let names = unsaved.filter(|step| step.action.format().is_some()).filter_map(|step| step.action.parameter());
        let typed = names.filter_map(|name| self.parameters.all().iter().find(|own| own.name == name));
        let texts = typed.filter(|own| own.kind != ParameterKind::Secret).filter_map(|own| own.value.clone());
        let mut texts: Vec<String> = texts.filter(|text| text.chars().count() > 2).collect();
        texts.reverse();
        texts
    }

    fn add(&mut self, source: Source, mut shown: Shown, gestures: Range<usize>) {
        from_tree::correct(source.recording, &mut shown, &gestures);
        if corrections::is_retyped_secret(self, &shown) {
            return;
        }
        corrections::forget_earlier_value(self, &shown);
        let Shown { window, mut action, mut target, mut value, holder, empty_cell, beside, row, effects, judged_by } =
            shown;
        if let Some(editor) = target.as_ref().and_then(|own| self.as_editor(source, own, gestures.start)) {
            value.iter_mut().for_each(|value| value.names = vec![editor.label.clone()]);
            target = Some(editor);
        }
        if let Some((row, target)) = row.zip(target.as_mut()) {
            let name = self.holding(&row.text).unwrap_or_else(|| self.name(&row, &[]));
            target.hints.same_row_as_text = vec![format!("{{{name}}}")];
        }
        let (mut unit, is_typed) = (None, action.format().is_some());
        let is_row = matches!(action, Action::ChooseRow { .. });
        if let Some((value, parameter)) = value.as_ref().zip(action.parameter_mut()) {
            let is_text = value.kind == ParameterKind::Text;
            let read = (is_typed && is_text).then(|| units::read_value(self, &value.text)).flatten();
            let searched = (is_row && is_text).then(|| self.holding(&value.text)).flatten().map(|name| (name, None));
            (*parameter, unit) = read.or(searched).unwrap_or_else(|| {
                let (value, spare) = self
                    .with(source, |demo, draft| names::of(demo, gestures.start, value, target.as_ref(), &draft.steps));
                (self.name(&value, &spare), None)
            });
            self.parameters.set_options(parameter, &value.options);
        }
        let place = self.with(source, |demo, _| match action.fills_in() {
            true => targets::form_ref(demo, &window, &gestures),
            false => targets::window_ref(demo, &window),
        });
        let mut step = Step { effects, empty_cell, beside, unit, ..Step::new(action, place, target) };
        if source.preview_at.is_none() {
            self.with(source, |demo, draft| {
                match &judged_by {
                    Some(gestures) => judging::input(demo, &mut step, gestures, &draft.steps),
                    None => judging::entry(demo, &mut step, &gestures),
                }
                judging::search(&step, &mut draft.steps);
                banners::learn(demo, draft, &mut step, gestures.start);
                rehearsal::check_target(demo, draft, &mut step, &gestures);
            });
            self.learn_headings(source, &mut step, value.as_ref(), gestures.start);
            if step.commits {
                corrections::review(source, self, judged_by.unwrap_or(gestures.clone()).start);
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

    /// `target` as the editor of an item, if the gesture before `start` opened it as one.
    fn as_editor(&mut self, source: Source, target: &Target, start: usize) -> Option<Target> {
        let last = self.steps.last()?.clone();
        if let Some(editor) = last.target.as_ref().filter(|own| own.in_place && own.bounds.iou(target.bounds) > 0.6) {
            return Some(editor.clone());
        }
        self.with(source, |demo, _| {
            controls::editor::learn(demo, target, (&last.action, last.target.as_ref()), start.checked_sub(1)?)
        })
    }

    /// The first step that writes on a screen checks its headings, and each commit does again.
    fn learn_headings(&mut self, source: Source, step: &mut Step, value: Option<&Value>, gesture: usize) {
        let is_first = step.action.fills_in() && self.steps.last().is_some_and(|last| !last.action.fills_in());
        if step.commits || is_first {
            step.shows = self.with(source, |demo, draft| headings::before(demo, gesture, &draft.named, &draft.steps));
        }
        let is_telling =
            |own: &&Value| matches!(own.kind, ParameterKind::Text | ParameterKind::Row) && own.text.chars().count() > 1;
        if let Some((name, value)) = step.action.parameter().zip(value.filter(is_telling)) {
            let frame = source.recording.before(gesture);
            self.named.push(headings::Named { name: name.into(), value: value.text.clone(), frame, was_sent: false });
        }
        if !step.action.fills_in() && !matches!(step.action, Action::Scroll { .. }) {
            self.named.iter_mut().for_each(|own| own.was_sent = true);
        }
    }

    /// `spare` are names for a value whose control has none.
    fn name(&mut self, value: &Value, spare: &[String]) -> String {
        let [names, spare] = [&value.names[..], spare].map(|all| all.iter().map(String::as_str).collect::<Vec<_>>());
        self.parameters.add_or_else(&names, &spare, value.kind, &value.text)
    }

    /// The latest parameter whose value is `text`.
    fn holding(&self, text: &str) -> Option<String> {
        self.parameters.values().into_iter().rfind(|(_, value)| match_key(value) == match_key(text)).map(|own| own.0)
    }
}

/// A Tab that saved, as at the end of a datasheet's row.
fn saving_tab(demo: &DemoContext, start: usize) -> Option<Recognition> {
    demo.recording.kind(start).filter(|kind| kind.is_tab() && demo.preview_at.is_none())?;
    let end = demo.recording.skip(start, GestureKind::is_tab);
    let effects = effects::of(demo, end - 1..end);
    let emptied = effects.iter().filter(|effect| matches!(effect, Effect::Emptied { .. })).count();
    (effects.iter().any(Effect::says_saved) || emptied > 1).then(|| controls::recognise_keys(demo, start))?
}
