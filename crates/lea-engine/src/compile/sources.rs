//! The places on the screen that showed a value just before it was entered.

use super::draft::{Draft, Source};
use super::reading;
use crate::perception::text_span::TextSpan;
use lea_core::text::match_key;
use lea_core::{Action, ParameterKind, Step};

const MOST_SOURCES: usize = 3;
/// A single sign is on any screen.
const SHORTEST: usize = 2;

/// A `read` step for each, with the parameter of `step`. `earlier` is the draft before `step` began, at `gesture`.
pub(super) fn of(source: Source, draft: &Draft, step: &Step, gesture: usize, earlier: &Draft) -> Vec<Step> {
    let (Action::Set { parameter, .. } | Action::Type { parameter, .. }) = &step.action else { return Vec::new() };
    let mut all = draft.parameters.all().iter();
    let own = all.find(|own| own.name == *parameter && own.kind != ParameterKind::Secret);
    let Some(value) = own.and_then(|own| own.value.as_deref()).filter(|value| value.chars().count() >= SHORTEST) else {
        return Vec::new();
    };
    let (window, wanted, mut sources) = (source.recording.gestures[gesture].window, match_key(value), Vec::new());
    for capture in source.recording.frames()[source.recording.before(gesture)].snapshot().0 {
        let view = source.perception.view(&capture);
        let is_own = |span: &TextSpan| {
            capture.id() == window && step.target.as_ref().is_some_and(|field| field.bounds.overlaps(span.bounds()))
        };
        let lines = view.lines.iter().filter(|line| match_key(&line.text).contains(&wanted));
        for span in lines.flat_map(|line| TextSpan::saying(line, value)).filter(|own| !is_own(own)).take(MOST_SOURCES) {
            let mut trial = earlier.clone();
            trial.parameters.remove(parameter);
            let read = trial.with(source, |demo, trial| {
                reading::read(demo, trial, gesture, &capture, span.bounds().centre(), Some(value))
            });
            sources.extend(read.and_then(|()| trial.steps.pop()).map(|read| under_name(read, parameter)));
        }
    }
    sources
}

fn under_name(mut read: Step, name: &str) -> Step {
    if let Action::Read { parameter, pattern, .. } = &mut read.action {
        let old = std::mem::replace(parameter, name.to_owned());
        *pattern =
            pattern.as_ref().map(|own| own.renamed(&|hole| Some(if hole == old { name } else { hole }.to_owned())));
    }
    read
}
