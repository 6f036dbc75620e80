//! The headings and titles that repeat a value, by which a run knows that the right record is open.

use crate::demonstration::DemoContext;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_core::binding::is_bound;
use lea_core::text::{admits_saving, has_words, match_key};
use lea_core::{Action, Pattern, Step, Target};
use lea_vision::Line;

const MOST: usize = 3;
/// In typed values. More make a record.
const LONGEST_SEARCH: usize = 3;

/// A value that may tell which record is meant.
#[derive(Clone)]
pub(super) struct Named {
    pub name: String,
    pub value: String,
    /// The frame before it was entered.
    pub frame: usize,
    /// A click or a key has followed it.
    pub was_sent: bool,
}

/// Those that show just before `gesture`, and came after their value. `steps` are the earlier ones.
pub(super) fn before(demo: &DemoContext, gesture: usize, named: &[Named], steps: &[Step]) -> Vec<Pattern> {
    let frames = demo.recording.frames();
    let mut patterns = Vec::new();
    // A notice that all is saved is only dismissed.
    let is_notice = |(_, own): (usize, WindowCapture)| {
        let view = demo.view(&own);
        own.tracked.part == WindowKind::Dialog
            && !view.controls.iter().any(|control| control.role.takes_value() && !control.label.is_empty())
            && view.lines.iter().any(|line| admits_saving(&line.text))
            && !view.lines.iter().any(|line| line.text.contains('?'))
    };
    if demo.recording.aimed(gesture).is_some_and(is_notice) {
        return patterns;
    }
    for capture in frames[demo.recording.before(gesture)].snapshot().0.iter().filter(|own| !own.is_popup()) {
        for text in texts_on(demo, capture, steps) {
            let repeats = |own: &&Named| {
                let was_there = |then: &WindowCapture| {
                    then.title() == text
                        || demo.view(then).lines.iter().any(|line| match_key(&line.text) == match_key(&text))
                };
                // « taxi.txt » repeats the path « ~/taxi.txt », and the purpose « Taxi » only by chance.
                let is_part_of =
                    |other: &Named| other.name != own.name && match_key(&other.value).contains(&match_key(&text));
                let is_anothers = match_key(&text) != match_key(&own.value) && named.iter().any(is_part_of);
                has_words(&text, &own.value) && !is_anothers && !frames[own.frame].snapshot().0.iter().any(was_there)
            };
            let own: Vec<&Named> = named.iter().filter(repeats).collect();
            let values: Vec<_> = own.iter().map(|own| (own.name.clone(), own.value.clone())).collect();
            let pattern = if own.is_empty() { continue } else { Pattern::learn(&text, &demo.values) };
            // What follows the typing alone may be a suggestion, which another value need not have.
            let is_telling = own.iter().any(|own| own.was_sent) || (pattern.letters() >= 3 && text.contains(':'));
            // A record is asked for by its first values. A later one that shows alone is only a field's.
            let is_key = |own: &&Named| named.iter().take(LONGEST_SEARCH).any(|first| first.name == own.name);
            let is_telling =
                is_telling && (pattern.letters() >= 3 || own.iter().any(is_key) || is_row_key(&own, steps));
            // The step before has checked it, and it may be gone by now.
            let is_passing = steps
                .last()
                .is_some_and(|last| last.effects.iter().any(|own| own.says_saved() && own.pattern() == Some(&pattern)));
            let is_address = text.contains(['=', '@']) || text.matches('/').count() > 2;
            let is_secret = demo.secrets.iter().any(|secret| match_key(&text).contains(&match_key(secret)));
            if is_bound(&pattern, &values)
                && is_telling
                && !is_passing
                && !is_address
                && !is_secret
                && !patterns.contains(&pattern)
            {
                patterns.push(pattern);
            }
        }
    }
    // A record that has just been saved shows in a list, and nothing is left to write under the wrong one.
    let entered = |step: &&Step| step.action.format().is_some();
    let is_saved =
        steps.iter().rev().take_while(|step| !step.action.fills_in()).any(|step| step.commits && step.has_saved());
    if is_saved && steps.iter().filter(entered).count() > LONGEST_SEARCH {
        patterns.retain(|pattern| pattern.letters() >= 3);
    }
    patterns.sort_by_key(|pattern| pattern.letters() < 3);
    patterns.truncate(MOST);
    patterns
}

fn is_row_key(own: &[&Named], steps: &[Step]) -> bool {
    let rows = steps.iter().filter(|step| matches!(step.action, Action::ChooseRow { .. }));
    rows.filter_map(|step| step.action.parameter()).any(|name| own.iter().any(|own| own.name == name))
}

/// Without a table's cells and what the person typed.
fn texts_on(demo: &DemoContext, capture: &WindowCapture, steps: &[Step]) -> Vec<String> {
    let view = demo.view(capture);
    let is_typed = |line: &Line| {
        let is_filled = |label: &str| {
            let is_it = |own: &Target| match_key(&own.label) == match_key(label);
            steps
                .iter()
                .any(|step| (step.action.fills_in() || step.is_paste()) && step.target.as_ref().is_some_and(is_it))
        };
        demo.touched.iter().any(|(window, field)| *window == capture.id() && field.overlaps(line.bounds))
            || view.holder_of(line.bounds).is_some_and(|field| !field.label.is_empty() && is_filled(&field.label))
    };
    let is_heading =
        |line: &&Line| view.header_of(line.bounds).is_none() && !view.is_in_grid(line.bounds) && !is_typed(line);
    // A browser's tab repeats the title, and cuts it short.
    let is_in_title = |line: &&Line| {
        line.bounds.y < view.text_height * 4 && match_key(capture.title()).starts_with(&match_key(&line.text))
    };
    let lines = view.lines.iter().filter(is_heading).filter(|line| !is_in_title(line)).map(|line| line.text.clone());
    [capture.title().to_owned()].into_iter().chain(lines).collect()
}
