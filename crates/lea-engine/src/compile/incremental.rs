//! Compiling while the person works. The last gestures are explained in haste, again and again, since the next one
//! may change their meaning. Older ones are settled once, with care. An episode ends with a step that commits.

use super::clipboard::{self, is_shortcut};
use super::draft::{Draft, Source};
use super::{corrections, safety, sources};
use crate::demonstration::editing::is_editing;
use crate::demonstration::recording::{LAG, Recording};
use crate::demonstration::{GestureKind, effects};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::is_progress;
use crate::perception::snapshot::WindowKind;
use crate::prepared::parameters::Parameters;
use lea_core::text::match_key;
use lea_core::{
    Action, Effect, Format, Hints, Key, Observation, Parameter, ParameterKind, Role, Step, Target, TaskWindow,
};
use lea_desktop::WindowId;
use std::time::{Duration, Instant};

/// A step whose answer has stood this long is over, and any step is after the longer times.
const ANSWERED: Duration = Duration::from_millis(1000);
const UNANSWERED: Duration = Duration::from_secs(15);
const ABANDONED: Duration = Duration::from_secs(90);
const MOST_UNSETTLED: usize = 8;
const MOST_STEPS: usize = 40;
const MOST_FRAMES: usize = 1500;
/// A confirmation may repeat a value of an earlier episode. Such a one is marked, so that its name is free again.
const VALUES_CARRIED: usize = 12;
const EARLIER: char = '′';

#[derive(Clone)]
pub(super) struct StepContext {
    began: Instant,
    sources: Vec<Step>,
}

#[derive(Default)]
pub(crate) struct Segment {
    /// As it began, and with every gesture before `next` settled.
    start: Draft,
    settled: Draft,
    next: usize,
    /// With the rest explained in haste: for each rule that was applied, its end and whether it gave a plain step.
    sketch: Draft,
    units: Vec<(usize, bool)>,
    traced: Option<Instant>,
    /// The frame on which the last step was found to have no answer yet.
    unanswered: Option<Instant>,
    /// The texts that showed before the last episode's last step.
    in_reach: Vec<String>,
}

/// The steps of an episode that has ended.
pub(crate) struct Ended {
    pub observations: Vec<Observation>,
    /// How many of the recording's gestures they stand for.
    pub gestures: usize,
}

pub(crate) struct Setting<'a> {
    pub perception: &'a PerceptionCache,
    pub windows: &'a [TaskWindow],
    pub now: Instant,
    /// Gives milliseconds since 1970.
    pub date: &'a dyn Fn(Instant) -> i64,
}

impl Segment {
    /// Explains the gestures that are not settled. A paste may rewrite `recording`'s.
    pub fn sketch(&mut self, recording: &mut Recording, perception: &PerceptionCache, now: Instant) {
        let paste = recording.gestures.iter().rfind(|own| is_shortcut(own, &['v'])).map(|paste| paste.start);
        if let Some(paste) = paste.filter(|paste| Some(*paste) > self.traced) {
            clipboard::trace(recording, perception);
            clipboard::type_pastes(recording, perception);
            (self.settled, self.next, self.traced) =
                (self.start.clone(), 0, Some(paste).filter(|own| now - *own > LAG));
        }
        let (source, mut draft) = (Source { recording, perception, preview_at: Some(now) }, self.settled.clone());
        let mut next = self.next;
        self.units.clear();
        while next < recording.gestures.len() {
            let (first, count) = (next, draft.steps.len());
            next = advance(source, &mut draft, first);
            let is_aside = |kind: &GestureKind| {
                is_editing(kind)
                    || kind.is_tab()
                    || matches!(kind, GestureKind::Scroll { .. })
                    || matches!(kind, GestureKind::Key(chord) if matches!(chord.key, Key::Enter | Key::Up | Key::Down))
            };
            let last = draft.steps.last().filter(|_| draft.steps.len() > count);
            self.units.push((
                next,
                last.is_some_and(|step| step.action.fills_in() || !is_aside(&recording.gestures[first].kind)),
            ));
        }
        self.sketch = draft;
    }

    /// Its steps, as they look for now.
    pub fn steps(&self, setting: &Setting) -> Vec<Observation> {
        self.observations(&self.sketch, setting)
    }

    /// The field that the person has gone to, and not left.
    pub fn field(&self) -> Option<(WindowId, &Target)> {
        self.sketch.keyboard.as_ref().filter(|own| own.tabs.is_empty()).map(|own| (own.window, &own.field))
    }

    /// Settles one more of the sketch's rules if it is time, or with `at_once` in any case. Says whether it did.
    pub fn settle(&mut self, recording: &Recording, setting: &Setting, at_once: bool) -> bool {
        let Setting { perception, now, .. } = *setting;
        let Some(((end, _), later)) = self.units.split_first() else { return false };
        let is_followed = later.iter().any(|(_, is_plain)| *is_plain) || later.len() >= MOST_UNSETTLED;
        // What follows may be a part of it, as the pick after the click that opens a list, which only its effect shows.
        let starts = [*end].into_iter().chain(later.iter().map(|(end, _)| *end));
        let follower = starts.zip(later).find(|(_, (_, is_plain))| *is_plain).map_or(end - 1, |(start, _)| start);
        let is_due = is_followed && now - recording.gestures[follower].end > LAG;
        if !(at_once || is_due || self.is_over(recording, perception, now)) {
            return false;
        }
        self.next = advance(Source { recording, perception, preview_at: None }, &mut self.settled, self.next);
        self.units.retain(|(end, _)| *end > self.next);
        true
    }

    /// Ends the episode at what is settled if it is time, or with `at_once` in any case.
    pub fn end(&mut self, recording: &Recording, setting: &Setting, at_once: bool) -> Option<Ended> {
        let now = setting.now;
        let (gestures, last) = (self.next, &recording.gestures[self.next.checked_sub(1)?]);
        let is_answered = self.settled.steps.last().is_some_and(|step| step.commits && !step.effects.is_empty());
        let awaits_paste = recording.gestures.iter().any(|own| is_shortcut(own, &['c']));
        let is_long = self.settled.steps.len() >= MOST_STEPS || recording.frames().len() >= MOST_FRAMES;
        let is_left = self.units.is_empty() && now - last.end > ABANDONED;
        if !(at_once || (is_answered && !awaits_paste) || is_long || is_left) {
            return None;
        }
        let (source, mut draft) =
            (Source { recording, perception: setting.perception, preview_at: None }, std::mem::take(&mut self.settled));
        corrections::review(source, &mut draft, gestures);
        let mut observations = self.observations(&draft, setting);
        if let Some(last) = observations.last_mut() {
            last.dialogs = draft.with(source, |demo, _| safety::dialogs_shown(demo, Vec::new(), 0..gestures + 1));
        }
        let views: Vec<_> = recording.frames()[recording.before(gestures - 1)]
            .snapshot()
            .0
            .iter()
            .map(|own| setting.perception.view(own))
            .collect();
        let in_reach = views.iter().flat_map(|view| &view.lines).map(|line| match_key(&line.text)).collect();
        let Draft { parameters, keyboard, .. } = draft;
        let start = Draft { parameters: carried(&parameters), keyboard, ..Draft::default() };
        *self = Self { settled: start.clone(), sketch: start.clone(), start, in_reach, ..Self::default() };
        Some(Ended { observations, gestures })
    }

    /// The person has stopped, and nothing more is expected of their last gestures.
    fn is_over(&mut self, recording: &Recording, perception: &PerceptionCache, now: Instant) -> bool {
        let Some(last) = recording.gestures.last() else { return false };
        let (idle, step) =
            (now - last.end, self.sketch.steps.last().filter(|_| self.sketch.steps.len() > self.settled.steps.len()));
        let changed = recording.frames().iter().rfind(|frame| !frame.changes.is_empty()).map(|frame| frame.time);
        let is_choosing = recording
            .frames()
            .last()
            .is_some_and(|frame| frame.tracked_windows().any(|own| own.part == WindowKind::Popup));
        let may_answer = step.is_some_and(|step| {
            let is_on_a_box = step.target.as_ref().is_some_and(|own| own.role == Role::Dropdown || own.multiline);
            !step.action.fills_in() && !is_on_a_box && !last.kind.is_tab() && !is_editing(&last.kind)
        });
        if idle > ABANDONED || (may_answer && !is_choosing && idle > UNANSWERED) {
            return true;
        }
        // A clock on the screen never lets it be still.
        let is_still = changed.is_none_or(|changed| now - changed > ANSWERED) || idle > ANSWERED * 3;
        if !may_answer || is_choosing || idle < ANSWERED || !is_still || self.unanswered == changed {
            return false;
        }
        let (source, last) = (Source { recording, perception, preview_at: None }, recording.gestures.len() - 1);
        let effects = self.sketch.with(source, |demo, _| effects::of(demo, last..last + 1));
        let is_waiting =
            |effect: &Effect| matches!(effect, Effect::Appeared { text } if is_progress(&text.to_string()));
        let is_answered = effects.first().is_some_and(|main| !is_waiting(main));
        self.unanswered = changed.filter(|_| !is_answered);
        is_answered
    }

    fn observations(&self, draft: &Draft, setting: &Setting) -> Vec<Observation> {
        let observe = |(index, (step, StepContext { began, sources })): (usize, (&Step, &StepContext))| {
            let is_leading = draft.steps.get(index + 1).is_none_or(|next| next.target.is_none());
            if !is_worth_keeping(step, is_leading) {
                return None;
            }
            let hinted =
                step.target.iter().flat_map(|own| own.hints.texts()).filter_map(|text| Hints::parameter_in(text));
            let find = |name: &str| draft.parameters.all().iter().find(|own| own.name == name);
            let parameters =
                step.action.parameter().into_iter().chain(hinted).filter_map(find).map(|own| kept(own, step));
            let caption = step.target.as_ref().map(|target| match_key(target.caption())).filter(|own| !own.is_empty());
            Some(Observation {
                time: (setting.date)(*began),
                windows: setting.windows.to_vec(),
                step: unmarked(step),
                parameters: parameters.collect(),
                sources: sources.iter().map(unmarked).collect(),
                dialogs: Vec::new(),
                was_in_reach: caption.is_some_and(|own| self.in_reach.iter().any(|text| text.contains(&own)))
                    && !matches!(step.action, Action::ChooseRow { .. }),
                by_lea: false,
            })
        };
        draft.steps.iter().zip(&draft.contexts).enumerate().filter_map(observe).collect()
    }
}

fn advance(source: Source, draft: &mut Draft, gesture: usize) -> usize {
    let earlier = source.preview_at.is_none().then(|| draft.clone());
    let next = draft.explain(source, gesture);
    while let Some(step) = draft.steps.get(draft.contexts.len()) {
        let sources =
            earlier.as_ref().map(|earlier| sources::of(source, draft, step, gesture, earlier)).unwrap_or_default();
        draft.contexts.push(StepContext { began: source.recording.gestures[gesture].start, sources });
    }
    next
}

/// `is_leading` says that the next step may count on where this one leaves the keyboard.
fn is_worth_keeping(step: &Step, is_leading: bool) -> bool {
    let Action::Key { keys } = &step.action else {
        return !matches!(step.action, Action::Read { .. } | Action::Extract { .. });
    };
    // Letters that showed nowhere may be the start of a password.
    let spells =
        keys.iter().any(|key| matches!(key.key, Key::Character(_)) && !key.modifiers.ctrl && !key.modifiers.alt);
    let motions = || keys.iter().map(|key| GestureKind::Key(*key));
    let only_moves = motions().all(|kind| kind.is_tab() || is_editing(&kind));
    !spells && (!only_moves || (is_leading && motions().all(|kind| kind.is_tab())) || !step.effects.is_empty())
}

/// Only what the screen showed in clear is kept.
fn kept(parameter: &Parameter, step: &Step) -> Parameter {
    let is_hidden = matches!(parameter.kind, ParameterKind::Secret | ParameterKind::Tick)
        || matches!(
            step.action,
            Action::Set { format: Format::Unchecked, .. } | Action::Type { format: Format::Unchecked, .. }
        );
    let kind = if parameter.kind == ParameterKind::Read { ParameterKind::Text } else { parameter.kind };
    Parameter::new(parameter.name.replace(EARLIER, ""), kind, parameter.value.clone().filter(|_| !is_hidden))
}

fn carried(parameters: &Parameters) -> Parameters {
    let mut all: Vec<Parameter> = Vec::new();
    for own in parameters.all().iter().filter(|own| own.kind != ParameterKind::Tick) {
        let name = format!("{}{EARLIER}", own.name.replace(EARLIER, ""));
        all.retain(|other| other.name != name);
        let kind = if own.kind == ParameterKind::Read { ParameterKind::Text } else { own.kind };
        all.push(Parameter::new(name, kind, own.value.clone()));
    }
    Parameters::after(&all[all.len().saturating_sub(VALUES_CARRIED)..])
}

fn unmarked(step: &Step) -> Step {
    let (mut step, plain) = (step.clone(), |name: &str| Some(name.replace(EARLIER, "")));
    let (pattern, row) = match &mut step.action {
        Action::Read { pattern, row, .. } => (pattern.as_mut(), row.as_mut()),
        _ => (None, None),
    };
    for own in step
        .effects
        .iter_mut()
        .filter_map(Effect::pattern_mut)
        .chain(&mut step.place.dialog)
        .chain(&mut step.shows)
        .chain(pattern)
    {
        *own = own.renamed(&plain);
    }
    let hints = step.target.iter_mut().flat_map(|target| target.hints.texts_mut());
    hints.chain(row).for_each(|text| text.retain(|sign| sign != EARLIER));
    step.action.parameter_mut().into_iter().for_each(|name| name.retain(|sign| sign != EARLIER));
    step
}
