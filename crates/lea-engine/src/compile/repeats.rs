//! Finds the steps that a demonstration does twice or more, and folds them into one turn of a loop.

use super::draft::{Draft, Readings, Source};
use super::{lines, row_loop};
use crate::demonstration::{DemoContext, GestureKind};
use crate::driver::controls::grid_cell;
use crate::driver::controls::row::in_table;
use lea_core::text::{match_key, same_caption};
use lea_core::{Action, Effect, Hints, Pattern, Rect, Role, Step, Target, WindowRef};
use std::mem::discriminant;
use std::ops::Range;

/// The most steps that set no value between two turns, such as Save, OK and Back.
const LONGEST_GAP: usize = 8;
const LONGEST_TURN: usize = 60;

/// Steps count from 0.
#[derive(Debug, PartialEq)]
pub(super) struct Repeat {
    pub range: Range<usize>,
    /// For each step of one turn, where it was done in each turn.
    pub body: Vec<Vec<Option<usize>>>,
    /// From this one on, the steps of `body` were done only between two turns.
    pub between: usize,
}

/// A link in a table is a part of the page until another is clicked on another row, and typing in a grid is text with
/// no field until it is done on a second line. So the demonstration may be explained again, with those readings.
pub(super) fn learn(source: Source, mut draft: Draft, earlier: &[lea_core::Parameter]) -> Draft {
    let rows = row_clicks(source, &mut draft);
    let on_rows = (rows.len() > 1).then(|| Draft::of(source, earlier, Readings { rows, ..Readings::default() }));
    let has_rows = on_rows.is_some();
    if let Some(learnt) = on_rows.and_then(|mut own| fold(source, &mut own, false).then_some(own)) {
        return learnt;
    } else if fold(source, &mut draft, !has_rows) {
        return draft;
    }
    let in_cells = has_lines_of_cells(source, &mut draft)
        .then(|| Draft::of(source, earlier, Readings { cells: true, ..Readings::default() }));
    in_cells.and_then(|mut own| fold(source, &mut own, true).then_some(own)).unwrap_or(draft)
}

/// Says whether a loop was learnt, or the person is told why not.
fn fold(source: Source, draft: &mut Draft, may_be_lines: bool) -> bool {
    find(&draft.steps).iter().any(|repeat| match row_loop::learn(source, draft, repeat) {
        Ok(()) => true,
        Err(Some(warning)) => {
            draft.warnings.push(warning);
            true
        }
        Err(None) => may_be_lines && lines::learn(source, draft, repeat),
    })
}

/// The gestures of the clicks that fell in one column of a table, two or more of them.
fn row_clicks(source: Source, draft: &mut Draft) -> Vec<usize> {
    note_row_keys(source, draft);
    let clicks = aligned_clicks(draft);
    let keys: Vec<(usize, &String)> =
        clicks.iter().filter_map(|own| Some((own.0, draft.row_keys[&own.0].as_ref()?))).collect();
    let is_plain = |gesture: &usize| clicks.iter().any(|(own, _, is_click)| own == gesture && *is_click);
    let is_needed = keys.iter().any(|own| is_plain(&own.0)) && keys.iter().any(|own| own.1 != keys[0].1);
    keys.into_iter().map(|own| own.0).filter(|_| is_needed).collect()
}

pub(super) fn note_row_keys(source: Source, draft: &mut Draft) {
    let key = |gesture: usize, demo: &DemoContext| {
        let shown = in_table::recognise(demo, gesture)?.actions.pop()?;
        Some(shown.value.or(shown.row)?.text)
    };
    draft.with(source, |demo, draft| {
        for (gesture, ..) in aligned_clicks(draft) {
            draft.row_keys.entry(gesture).or_insert_with(|| key(gesture, demo));
        }
    });
}

/// Those with another in their column: the gesture, the target's box, and whether it was taken for a plain click.
fn aligned_clicks(draft: &Draft) -> Vec<(usize, Rect, bool)> {
    let is_click =
        |step: &Step| matches!(step.action, Action::CLICK | Action::DoubleClick {}) && step.row_parameter().is_none();
    let each =
        draft.steps.iter().zip(&draft.gestures).filter(|(step, _)| is_click(step) || step.row_parameter().is_some());
    let clicks: Vec<(usize, Rect, bool)> =
        each.filter_map(|(step, gesture)| Some((*gesture, step.target.as_ref()?.bounds, is_click(step)))).collect();
    let has_fellow = |(gesture, own, _): &&(usize, Rect, bool)| {
        clicks.iter().any(|(other, at, _)| other != gesture && own.x < at.right() && at.x < own.right())
    };
    clicks.iter().filter(has_fellow).copied().collect()
}

/// Two of a grid's columns were each typed in on two lines.
fn has_lines_of_cells(source: Source, draft: &mut Draft) -> bool {
    let kinds =
        |at: usize| [at.wrapping_sub(1), at].map(|at| matches!(source.recording.kind(at), Some(GestureKind::Text(_))));
    let starts: Vec<usize> = (1..source.recording.gestures.len()).filter(|at| kinds(*at) == [false, true]).collect();
    let cell = |demo: &DemoContext, start: usize| grid_cell::recognise(demo, start - 1)?.actions.pop()?.target;
    let cells: Vec<Target> = draft.with(source, |demo, _| {
        starts.iter().filter(|_| starts.len() >= 4).filter_map(|start| cell(demo, *start)).collect()
    });
    cells.iter().filter(|own| cells.iter().any(|other| is_below(own, other))).count() >= 2
}

/// Those that cover the most steps first. The wheel is no part of one, since a run scrolls as it needs to.
fn find(steps: &[Step]) -> Vec<Repeat> {
    let kept: Vec<usize> = (0..steps.len()).filter(|at| !matches!(steps[*at].action, Action::Scroll { .. })).collect();
    let has_value = |at: usize| steps[kept[at]].action.parameter().or(steps[kept[at]].row_parameter()).is_some();
    let mut all = repeats(kept.len(), &has_value, &|a, b| is_alike(&steps[kept[a]], &steps[kept[b]]));
    for repeat in &mut all {
        repeat.range = kept[repeat.range.start]..kept[repeat.range.end - 1] + 1;
        repeat.body.iter_mut().flatten().flatten().for_each(|at| *at = kept[*at]);
    }
    all
}

/// A turn's core runs from its first value to its last. Around it come the steps that lead in and out.
fn repeats(count: usize, has_value: &dyn Fn(usize) -> bool, is_alike: &dyn Fn(usize, usize) -> bool) -> Vec<Repeat> {
    let mut all = Vec::new();
    for start in (0..count).filter(|at| has_value(*at)) {
        for length in (1..=LONGEST_TURN.min((count - start) / 2)).filter(|length| has_value(start + length - 1)) {
            let next = |last: &usize| {
                let next = (last + length..count).take(LONGEST_GAP + 1).find(|at| has_value(*at))?;
                (next + length <= count && (0..length).all(|at| is_alike(start + at, next + at))).then_some(next)
            };
            let cores: Vec<usize> = std::iter::successors(Some(start), next).collect();
            all.extend((cores.len() > 1).then(|| around(&cores, length, count, is_alike)).flatten());
        }
    }
    all.sort_by_key(|own| (usize::MAX - own.range.len(), own.body.len()));
    all
}

fn around(cores: &[usize], length: usize, count: usize, is_alike: &dyn Fn(usize, usize) -> bool) -> Option<Repeat> {
    let gaps: Vec<Range<usize>> = cores.windows(2).map(|pair| pair[0] + length..pair[1]).collect();
    let (longest, shortest) = (gaps.iter().max_by_key(|gap| gap.len())?, gaps.iter().map(Range::len).min()?);
    let (first, end) = (cores[0], cores[cores.len() - 1] + length);
    let follows = |at: &usize| end + at < count && gaps.iter().all(|gap| is_alike(gap.start + at, end + at));
    let tail = (0..shortest).take_while(follows).count();
    let leads = |back: &usize| *back <= first && gaps.iter().all(|gap| is_alike(first - back, gap.end - back));
    let lead = (1..=shortest - tail).take_while(leads).count();
    let between = longest.len() - tail - lead;
    let is_like_longest = |gap: &Range<usize>| {
        gap.len() == longest.len() && gap.clone().zip(longest.clone()).all(|(a, b)| is_alike(a, b))
    };
    gaps.iter().all(|gap| gap.len() == tail + lead || is_like_longest(gap)).then_some(())?;
    let always = (0..lead + length + tail).map(|at| cores.iter().map(|core| Some(core - lead + at)).collect());
    let sometimes = (0..between)
        .map(|at| gaps.iter().map(|gap| is_like_longest(gap).then_some(gap.start + tail + at)).chain([None]).collect());
    Some(Repeat {
        range: first - lead..end + tail,
        body: always.chain(sometimes).collect(),
        between: lead + length + tail,
    })
}

/// The same action on the same control, or on its like in another row or line.
fn is_alike(a: &Step, b: &Step) -> bool {
    is_same_action(a, b)
        && match (&a.target, &b.target) {
            (Some(own), Some(other)) if a.row_parameter().is_some() && b.row_parameter().is_some() => {
                (own.role, &own.label, &own.text, &own.column) == (other.role, &other.label, &other.text, &other.column)
                    && (own.role == Role::Row || is_in_column(own, other))
            }
            (Some(own), Some(other)) => is_same_control(own, other) || is_below(own, other),
            (None, None) => a.beside.as_deref().map(match_key) == b.beside.as_deref().map(match_key),
            _ => false,
        }
}

/// Whatever its values, in the same window.
pub(super) fn is_same_action(a: &Step, b: &Step) -> bool {
    let open =
        |place: &WindowRef| (place.window, place.popup, place.dialog.as_ref().map(|title| title.renamed(&|_| None)));
    open(&a.place) == open(&b.place)
        && match (&a.action, &b.action) {
            (own, other) if own.tick().is_some() => other.tick().is_some(),
            (own, other) if own.parameter().is_some() => discriminant(own) == discriminant(other),
            (own, other) => own == other,
        }
}

pub(super) fn is_same_control(a: &Target, b: &Target) -> bool {
    let is_named_alike = same_caption(a.caption(), b.caption()) && a.column == b.column;
    let is_alone = !a.caption().is_empty() && ((!a.has_twins && !b.has_twins) || a.in_place || a.role == Role::Row);
    is_same_kind(a, b) && is_named_alike && (is_alone || a.bounds.iou(b.bounds) > 0.5)
}

/// A control of the next line has the label of the first, or none.
pub(super) fn is_below(a: &Target, b: &Target) -> bool {
    let is_named_alike = same_caption(a.caption(), b.caption()) || (a.role.takes_value() && b.caption().is_empty());
    is_same_kind(a, b) && is_named_alike && is_in_column(a, b) && b.bounds.y >= a.bounds.bottom() - 4
}

fn is_same_kind(a: &Target, b: &Target) -> bool {
    a.role == b.role || [a, b].iter().all(|own| matches!(own.role, Role::Button | Role::Text))
}

fn is_in_column(a: &Target, b: &Target) -> bool {
    a.bounds.iou(Rect { y: a.bounds.y, ..b.bounds }) > 0.6
}

impl Repeat {
    /// One turn, with the parameters of the first, and the effects that every turn had.
    pub fn folded(&self, steps: &[Step]) -> Vec<Step> {
        let fold = |places: &Vec<Option<usize>>| {
            let mut each = places.iter().enumerate().filter_map(|(turn, at)| Some(self.as_first(steps, turn, (*at)?)));
            let first = each.next()?;
            Some(each.fold(first, |step, other| Step {
                effects: shared(&step.effects, &other.effects),
                ..common(step, &other)
            }))
        };
        self.body.iter().filter_map(fold).collect()
    }

    /// Puts `body` in the place of the repeated steps. The parameters that only those used go with them.
    pub fn replace(&self, draft: &mut Draft, body: Vec<Step>, gestures: Vec<usize>) {
        let names = |step: &Step| {
            step.action.parameter().into_iter().chain(step.row_parameter()).map(str::to_owned).collect::<Vec<_>>()
        };
        let (old, end) =
            (draft.steps[self.range.clone()].iter().flat_map(names).collect::<Vec<_>>(), self.range.start + body.len());
        draft.steps.splice(self.range.clone(), body);
        draft.gestures.splice(self.range.clone(), gestures);
        let has_cell =
            |step: &Step, name: &String| matches!(&step.action, Action::EachRow(rows) if rows.cells.contains_key(name));
        for name in
            old.iter().filter(|name| !draft.steps.iter().any(|step| names(step).contains(name) || has_cell(step, name)))
        {
            draft.parameters.remove(name);
        }
        // What the later steps saw of the turns' values is another run's data.
        let outer: Vec<String> =
            draft.steps[..self.range.start].iter().chain(&draft.steps[end..]).flat_map(names).collect();
        for (index, step) in draft.steps.iter_mut().enumerate().skip(self.range.start) {
            let is_known = |name: &str| {
                draft.parameters.get(name).is_some() && (index < end || outer.iter().any(|own| own == name))
            };
            let was_value = |pattern: &Pattern| pattern.parameters().any(|name| !is_known(name));
            step.shows.retain(|own| !was_value(own));
            step.effects.retain(|own| own.pattern().is_none_or(|own| !was_value(own) || own.letters() >= 3));
            step.patterns_mut().for_each(|own| *own = own.renamed(&|name| is_known(name).then(|| name.to_owned())));
        }
    }

    /// For each step of one turn, the gesture that first did it.
    pub fn gestures(&self, draft: &Draft) -> Vec<usize> {
        self.body.iter().filter_map(|places| places.iter().flatten().next()).map(|at| draft.gestures[*at]).collect()
    }

    /// Step `index` of `turn`, with the first turn's names for its values.
    fn as_first(&self, steps: &[Step], turn: usize, index: usize) -> Step {
        let name =
            |at: Option<usize>| steps[at?].action.parameter().into_iter().chain(steps[at?].row_parameter()).last();
        let own = |at: Option<usize>| steps[at?].action.parameter();
        let pairs = self
            .body
            .iter()
            .flat_map(|places| [name(places[turn]).zip(name(places[0])), own(places[turn]).zip(own(places[0]))]);
        let pairs: Vec<(&str, &str)> = pairs.flatten().collect();
        let mut step = steps[index].clone();
        rename(&mut step, &|name| {
            pairs.iter().find(|(own, _)| *own == name).map_or(name, |(_, first)| first).to_owned()
        });
        step
    }
}

pub(super) fn rename(step: &mut Step, new: &dyn Fn(&str) -> String) {
    step.patterns_mut().for_each(|own| *own = own.renamed(&|name| Some(new(name))));
    if let Action::Read { pattern, row, .. } = &mut step.action {
        pattern.iter_mut().for_each(|own| *own = own.renamed(&|name| Some(new(name))));
        row.iter_mut().for_each(|name| *name = new(name));
    }
    step.action.parameter_mut().into_iter().for_each(|name| *name = new(name));
    for text in step.target.iter_mut().flat_map(|target| target.hints.texts_mut()) {
        Hints::parameter_in(&text.clone()).inspect(|name| *text = format!("{{{}}}", new(name)));
    }
}

/// `step`, less the texts around it that `other`, the same step done again, shows to be data.
pub(super) fn common(mut step: Step, other: &Step) -> Step {
    (step.commits, step.timeout) = (step.commits || other.commits, step.timeout.max(other.timeout));
    step.needs_approval |= other.needs_approval;
    if step.shows.iter().any(|own| other.shows.contains(own)) {
        step.shows.retain(|own| other.shows.contains(own));
    }
    if let Some((own, other)) =
        step.target.as_mut().zip(other.target.as_ref()).filter(|(own, other)| is_same_control(own, other))
    {
        let is_shared = |text: &String| {
            other
                .neighbours
                .iter()
                .map(|near| &near.text)
                .chain(other.hints.texts())
                .any(|own| match_key(own) == match_key(text))
        };
        let is_data = |text: &String| !is_shared(text) && Hints::parameter_in(text).is_none();
        if own.neighbours.iter().filter(|near| is_shared(&near.text)).count() >= 2 {
            own.neighbours.retain(|near| is_shared(&near.text));
            own.hints.texts_mut().filter(|text| is_data(text)).for_each(String::clear);
            for list in [&mut own.hints.near_text, &mut own.hints.same_row_as_text, &mut own.hints.exclude_near_text] {
                list.retain(|text| !text.is_empty());
            }
        }
    }
    step
}

/// What two lists of effects have in common. Two texts that differ only in the middle become one with a hole.
pub(super) fn shared(own: &[Effect], other: &[Effect]) -> Vec<Effect> {
    let with = |effect: &Effect, other: &Effect| {
        if effect == other {
            return Some(effect.clone());
        }
        let (mut merged, texts) = (effect.clone(), [effect.pattern()?, other.pattern()?].map(Pattern::to_string));
        let [a, b] = [&texts[0], &texts[1]].map(|text| text.split(' ').collect::<Vec<_>>());
        let head = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let pattern = Pattern::try_from([&a[..head], &["{*}"], &a[a.len() - tail..]].concat().join(" ")).ok()?;
        let is_telling = pattern.letters() >= 6 && pattern.letters() * 2 >= effect.pattern()?.letters();
        let says_the_same =
            |merged: &Effect| merged.says_saved() == effect.says_saved() && merged.says_saved() == other.says_saved();
        *merged.pattern_mut()? = pattern;
        (is_telling && discriminant(effect) == discriminant(other) && says_the_same(&merged)).then_some(merged)
    };
    own.iter()
        .filter_map(|effect| {
            other.iter().find(|own| *own == effect).cloned().or_else(|| other.iter().find_map(|own| with(effect, own)))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::repeats;

    /// Letters set values, and signs do not. Gives the turn, with `/` before what is done only between two.
    fn turn(signs: &str) -> Option<(String, usize, String)> {
        let signs: Vec<char> = signs.chars().collect();
        let best =
            repeats(signs.len(), &|at| signs[at].is_alphabetic(), &|a, b| signs[a] == signs[b]).into_iter().next()?;
        let mut body: String =
            best.body.iter().map(|places| signs[places.iter().flatten().copied().next().unwrap()]).collect();
        body.insert(best.between, '/');
        Some((body, best.body[0].len(), signs[best.range.end..].iter().collect()))
    }

    #[test]
    fn what_adds_a_line_is_found_before_after_or_between_them() {
        for (signs, body, turns) in [
            ("h+ab+ab!", "+ab/", 2),
            ("hab+ab+!", "ab+/", 2),
            ("hab+ab!", "ab/+", 2),
            ("habab+ab!", "ab/+", 3),
            ("habab!", "ab/", 2),
        ] {
            assert_eq!(turn(signs), Some((body.to_owned(), turns, "!".to_owned())), "{signs}");
        }
        assert_eq!(turn("hab+ac!"), None);
    }

    #[test]
    fn any_turn_done_several_times_is_found_whole() {
        let mut random = fastrand::Rng::with_seed(18);
        for _ in 0..500 {
            let [lead, core, tail, between] =
                ["(<", "a.b.c", ">)", "+*"].map(|signs| &signs[..random.usize(0..=signs.len())]);
            let (core, turns) = (core.trim_end_matches('.'), random.usize(2..7));
            let signs = format!("h{}!", vec![format!("{lead}{core}{tail}"); turns].join(between));
            let expected = (format!("{lead}{core}{tail}/{between}"), turns, "!".to_owned());
            assert_eq!(turn(&signs), (!core.is_empty()).then_some(expected), "{signs}");
        }
    }
}
