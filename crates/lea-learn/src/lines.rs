//! The lines of a record, such as an order's. Routines are mined on the first line alone, and get their loop after.

use crate::signature::StepSignature;
use lea_core::{Action, Observation, Rect, Step, StepId, Task, WindowRef};
use std::collections::HashMap;
use std::ops::Range;

/// In steps: the most that one line may take, with what adds the next.
const LONGEST_LINE: usize = 24;
/// In heights of a control: the farthest that its like on the next line may be.
const FARTHEST: i32 = 4;

/// One observed step.
pub(crate) struct Placed<'p> {
    pub kind: usize,
    pub signature: &'p StepSignature,
    /// Its control's, if it has one.
    pub bounds: Option<Rect>,
    pub fills_in: bool,
}

/// The steps of each line of one record, in order. What lies between two of them adds a line.
#[derive(Debug, PartialEq)]
pub(crate) struct Lines(Vec<Range<usize>>);

/// Two addresses are filled in alike too. Only lines whose number differs from record to record count.
pub(crate) fn find(steps: &[Placed]) -> Vec<Lines> {
    let (mut all, mut start) = (Vec::new(), 0);
    while start < steps.len() {
        let found = starting_at(steps, start);
        start = found.as_ref().map_or(start + 1, |own| own.span().end);
        all.extend(found);
    }
    // The last record may be unfinished.
    let is_over = |end: usize| end + 1 < steps.len();
    let mut counts: HashMap<usize, Vec<usize>> = HashMap::new();
    for at in (0..steps.len()).filter(|at| all.iter().any(|own| steps[own.0[0].start].kind == steps[*at].kind)) {
        match all.iter().find(|own| own.span().contains(&at)) {
            Some(own) if own.span().start != at || !is_over(own.span().end) => {}
            None if !is_over(at + LONGEST_LINE / 4) => {}
            own => counts.entry(steps[at].kind).or_default().push(own.map_or(1, |own| own.0.len())),
        }
    }
    let varies = |counts: &Vec<usize>| counts.iter().any(|own| *own != counts[0]);
    all.retain(|own| counts.get(&steps[own.0[0].start].kind).is_some_and(varies));
    all
}

fn starting_at(steps: &[Placed], start: usize) -> Option<Lines> {
    steps[start].fills_in.then_some(())?;
    let is_below = |upper: usize, lower: usize| steps.get(lower).is_some_and(|own| steps[upper].is_above(own));
    let second = (start + 2..start + LONGEST_LINE).find(|at| is_below(start, *at))?;
    let is_again = |upper: usize, lower: usize| {
        is_below(upper, lower) || steps.get(lower).is_some_and(|own| own.kind == steps[upper].kind)
    };
    let alike = (0..second - start).take_while(|at| is_again(start + at, second + at));
    let length = alike.filter(|at| is_below(start + at, second + at)).last()? + 1;
    let is_level =
        |own: &&Placed| own.bounds.zip(steps[start].bounds).is_some_and(|(a, b)| (a.y - b.y).abs() < b.height);
    (steps[start..start + length].iter().filter(|own| own.fills_in).filter(is_level).count() >= 2).then_some(())?;
    (!steps[start + length..second].iter().any(|own| own.fills_in)).then_some(())?;
    let next = |last: &Range<usize>| {
        let first = (last.end..steps.len()).take(second - start - length + 3).find(|at| steps[*at].fills_in)?;
        // The page may have scrolled, so a later line need only be in the same columns.
        let is_like = |at: usize| steps.get(first + at).is_some_and(|own| steps[last.start + at].is_in_column(own));
        let gap = |line: &Range<usize>, end: usize| steps[line.end..end].iter().map(|own| own.kind).collect::<Vec<_>>();
        let is_added_alike = gap(last, first) == gap(&(start..start + length), second);
        ((0..length).all(is_like)
            && (is_below(last.start, first) || is_added_alike && steps[first].bounds != steps[start].bounds))
            .then_some(first..first + length)
    };
    let lines: Vec<Range<usize>> = std::iter::successors(Some(start..start + length), next).collect();
    (lines.len() > 1).then_some(Lines(lines))
}

impl Placed<'_> {
    fn is_in_column(&self, other: &Self) -> bool {
        let places = self.bounds.zip(other.bounds);
        self.kind == other.kind
            || (places.is_some_and(|(a, b)| a.iou(Rect { y: a.y, ..b }) > 0.6)
                && self.signature.is_named_as(other.signature))
    }

    fn is_above(&self, other: &Self) -> bool {
        let is_near = |(a, b): (Rect, Rect)| (a.height - 4..=a.height * FARTHEST).contains(&(b.y - a.y));
        self.bounds.zip(other.bounds).is_some_and(is_near) && self.is_in_column(other)
    }
}

impl Lines {
    pub fn span(&self) -> Range<usize> {
        self.0[0].start..self.0[self.0.len() - 1].end
    }

    /// The steps after the first line, to the end of the last.
    pub fn later(&self) -> Range<usize> {
        self.0[0].end..self.span().end
    }

    /// `task`, with its steps of the first line repeated for each line. `load` gives an observed step.
    pub fn looped(&self, task: &Task, load: &dyn Fn(usize) -> Option<Observation>) -> Option<Task> {
        let all = |steps: Range<usize>| steps.map(load).collect::<Option<Vec<_>>>();
        let [first, between, second] = [self.0[0].clone(), self.0[0].end..self.0[1].start, self.0[1].clone()].map(all);
        let (first, between, second, mut task) = (first?, between?, second?, task.clone());
        let index_of = |seen: &Observation| {
            task.steps.iter().position(|own| StepSignature::of(&task.windows, own).is(&StepSignature::seen(seen)))
        };
        let places: Vec<usize> = first.iter().map(index_of).collect::<Option<_>>()?;
        let body = *places.iter().min()?..places.iter().max()? + 1;
        (body.len() == places.len() && task.is_plain()).then_some(())?;
        for ((upper, lower), at) in first.iter().zip(&second).zip(places) {
            let targets = upper.step.target.as_ref().zip(lower.step.target.as_ref());
            task.steps[at].pitch = targets.and_then(|(a, b)| u16::try_from(b.bounds.y - a.bounds.y).ok()).unwrap_or(0);
            if let Some(name) = task.steps[at].action.parameter() {
                let own =
                    task.parameters.iter_mut().find(|own| own.name == name).filter(|own| own.may_be_constant())?;
                own.lines = vec![upper.value()?.to_owned(), lower.value()?.to_owned()];
                own.value = own.value.as_ref().map(|_| own.lines[0].clone());
            }
        }
        let place = task.steps[body.start].place.clone();
        let adding = between.into_iter().map(|Observation { mut step, .. }| {
            step.effects.retain(|own| own.pattern().is_none_or(|own| own.parameters().next().is_none()));
            (step.place.window, step.shows, step.id) = (place.window, Vec::new(), StepId::default());
            step.condition.between_lines = true;
            step
        });
        let end = Step::new(Action::End {}, WindowRef::window(1), None);
        task.steps.splice(body.end..body.end, adding.chain([end]).collect::<Vec<_>>());
        task.steps.insert(body.start, Step::new(Action::EachLine {}, place, None));
        let task = task.versioned();
        task.check().is_ok().then_some(task)
    }
}
