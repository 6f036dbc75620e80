//! Weighing the effects that were seen, when the screen still shows what an earlier run left.

use super::stage::{Stage, patience};
use super::verify::{Values, fulfils};
use crate::perception::diff::Change;
use crate::perception::snapshot::WindowKind;
use lea_core::text::{fold, match_key};
use lea_core::{Effect, Lookup, Pattern, Step};
use std::time::Duration;

/// How long an answer may take, until one has been timed, and at the least.
const UNTIMED_ANSWER: Duration = Duration::from_secs(1);
const QUICKEST_ANSWER: Duration = Duration::from_millis(300);
/// A new text with this many words of its own is a message.
const SENTENCE: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Proof {
    None,
    /// The screen is as a success would leave it, but was so before. A refusal may yet come.
    Old,
    Plain,
}

impl Stage<'_> {
    /// One taught change is enough. But where a confirmation was taught, fields that empty, or a window that opens
    /// or closes, prove nothing without it.
    pub(super) fn proof(&self, step: &Step, seen: &[bool], changes: &[Change], values: &Values) -> Proof {
        let is_text = |effect: &Effect| matches!(effect, Effect::Appeared { .. });
        let is_decisive = |effect: &Effect| match effect {
            Effect::Appeared { .. } | Effect::Retitled { .. } | Effect::Filled { .. } | Effect::Moved {} => true,
            Effect::Opened { .. } => !step.effects.iter().any(is_text),
            // Effects are listed by weight, so a text that comes first is a message and not just data.
            Effect::Closed { .. } => !step.effects.first().is_some_and(is_text),
            _ => false,
        };
        let mut effects = step.effects.iter().zip(seen);
        if step.effects.is_empty()
            || effects.any(|(effect, seen)| *seen && (is_decisive(effect) || !step.effects.iter().any(is_decisive)))
        {
            return Proof::Plain;
        }
        let is_as_before = (seen.contains(&true) && self.still_confirms(step, values)) || self.still_answers(step);
        if is_as_before && self.lookout.notice.is_none() && self.news(changes).is_none() {
            Proof::Old
        } else {
            Proof::None
        }
    }

    /// The taught confirmation shows, and would read the same for this run: it has its values, and no counter.
    fn still_confirms(&self, step: &Step, values: &Values) -> bool {
        let own = [self.values.shown(), self.values.read()].concat();
        step.effects.iter().any(|effect| {
            let Effect::Appeared { text } = effect else { return false };
            let filled = text.filled(&own);
            self.shows_line(|line| filled.matches_reading(line, values) && !filled.counts_in(line))
        })
    }

    /// The step was last asked the same, and its answer still shows.
    fn still_answers(&self, step: &Step) -> bool {
        let is_own =
            |old: &&Lookup| old.step == self.step + 1 && old.task == self.task.name && old.asked == self.asked();
        let is_shown = |text: &String| self.shows_line(|line| match_key(line) == match_key(text));
        !step.commits && self.headway.lookups.iter().filter(is_own).any(|old| old.shown.iter().all(is_shown))
    }

    /// Keeps how long a step took to answer and, unless it saves, what it answered.
    pub(super) fn note_answer(&mut self, step: &Step, changes: &[Change], took: Duration) {
        if step.commits {
            self.slowest_answer = self.slowest_answer.max(Some(took));
            return;
        }
        let (values, (task, number)) = (self.values.echoes(), (self.task.name.clone(), self.step + 1));
        let taught = changes.iter().filter(|change| step.effects.iter().any(|effect| fulfils(change, effect, &values)));
        let text = |change: &Change| match change {
            Change::Appeared(line) => Some(line.text.clone()),
            Change::Filled { text, .. } => Some(text.clone()),
            _ => None,
        };
        let shown: Vec<String> = taught.filter_map(text).map(|text| self.without_secrets(&text)).collect();
        self.headway.lookups.retain(|old| (&old.task, old.step) != (&task, number));
        let asked = self.asked();
        self.headway.lookups.extend((!shown.is_empty()).then_some(Lookup { task, step: number, asked, shown }));
    }

    /// How long an old proof must stand.
    pub(super) fn answer_limit(&self, step: &Step) -> Duration {
        self.slowest_answer.map_or(UNTIMED_ANSWER, |slowest| QUICKEST_ANSWER.max(slowest * 3)).min(patience(step) / 2)
    }

    /// A message that was not there before the input. A counter that moved and a line of this run's values are none.
    pub(super) fn news(&self, changes: &[Change]) -> Option<String> {
        let (values, shape) = (self.values.shown(), |text: &str| Pattern::learn(text, &[]));
        changes.iter().find_map(|change| {
            let Change::Appeared(line) = change else { return None };
            let own = values
                .iter()
                .filter(|(_, value)| value.len() > 1)
                .fold(fold(&line.text), |text, (_, value)| text.replace(&fold(value), " "));
            let words =
                own.split(' ').filter(|word| word.chars().filter(|sign| sign.is_alphabetic()).count() > 1).count();
            let is_update = line.replaces.as_deref().map(shape) == Some(shape(&line.text));
            (words >= SENTENCE && !line.is_data && !is_update).then(|| self.without_secrets(&line.text))
        })
    }

    pub(super) fn shows_line(&self, fits: impl Fn(&str) -> bool) -> bool {
        let mut captures = self.snapshot.0.iter().filter(|capture| capture.tracked.part != WindowKind::Popup);
        captures.any(|capture| self.perception.view(capture).lines.iter().any(|line| fits(&line.text)))
    }

    fn asked(&self) -> Vec<String> {
        let names = self.task.steps[..self.step].iter().filter_map(|step| step.action.parameter());
        names
            .filter(|name| !self.values.is_secret(name))
            .map(|name| self.values.get(name).unwrap_or_default().to_owned())
            .collect()
    }
}
