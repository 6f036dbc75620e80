//! The first and the last event of each occurrence.

use crate::mining::cooccurrence::Group;
use crate::stream::{FEWEST_OCCURRENCES, Stream, Symbol, is_usual, sample};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub type Span = Range<usize>;

/// How many events beyond an end are searched for one more step, so that noise hides none.
const WINDOW: usize = 4;

/// From each `last` step back to where all the others have been met.
pub fn ending_in(stream: &Stream, group: &Group, last: Symbol) -> Vec<Span> {
    let (places, all) = (stream.places(last), group.values().sum::<usize>());
    let span = |(index, end): (usize, &usize)| {
        let room = index.checked_sub(1).map_or(0, |before| places[before] + 1)..end + 1;
        let (mut start, mut met) = (*end, 0);
        for (symbol, times) in group {
            let own = stream.places_in(*symbol, room.clone());
            let own = &own[own.len().saturating_sub(*times)..];
            (start, met) = (own.first().map_or(start, |first| start.min(*first)), met + own.len());
        }
        (met * 3 >= all * 2).then_some(start..end + 1)
    };
    places.iter().enumerate().filter_map(span).collect()
}

/// Takes in the steps that usually come just before or after, though other routines have them too. Then, unless the
/// routine is whole already, those of its branches, which come nowhere else. Gives them all.
pub fn widen(stream: &Stream, spans: &mut [Span], is_free: &dyn Fn(usize) -> bool) -> Vec<Symbol> {
    let side = |forwards| Side { stream, is_free, forwards };
    let all: Vec<usize> = (0..spans.len()).collect();
    let mut steps = [side(false).take_usual(spans, &all), side(true).take_usual(spans, &all)].concat();
    let has_head = spans.first().is_some_and(|first| first.start > 0)
        && spans.last().is_some_and(|last| last.end == stream.symbols.len());
    for forwards in [!has_head, has_head] {
        if !stands_alone(spans) {
            steps.extend(side(forwards).take_branches(spans));
        }
    }
    steps
}

struct Side<'a> {
    stream: &'a Stream,
    is_free: &'a dyn Fn(usize) -> bool,
    forwards: bool,
}

impl Side<'_> {
    /// For the spans whose indexes are `among`.
    fn take_usual(&self, spans: &mut [Span], among: &[usize]) -> Vec<Symbol> {
        let mut steps = Vec::new();
        while let Some(step) = nearest_usual(self.stream, sample(among.len()).map(|at| self.beyond(spans, among[at]))) {
            self.take(spans, among, &[step]);
            steps.push(step);
        }
        steps
    }

    /// Nearly every occurrence must take one branch or another, or else they are chance.
    fn take_branches(&self, spans: &mut [Span]) -> Vec<Symbol> {
        let (trunks, all) = (spans.to_vec(), (0..spans.len()).collect::<Vec<_>>());
        let mut met = BTreeSet::new();
        let mut steps = loop {
            met.extend(all.iter().flat_map(|index| self.beyond(spans, *index)));
            let steps = only_there(self.stream, met.iter().copied());
            if !self.take(spans, &all, &steps) {
                break steps;
            }
        };
        let mut branches = BTreeMap::<Symbol, Vec<usize>>::new();
        for index in all.into_iter().filter(|index| spans[*index] != trunks[*index]) {
            let tip = if self.forwards { spans[index].end - 1 } else { spans[index].start };
            branches.entry(self.stream.symbols[tip]).or_default().push(index);
        }
        if !is_usual(branches.values().map(Vec::len).sum(), spans.len()) {
            spans.clone_from_slice(&trunks);
            return Vec::new();
        }
        let told = branches.values().filter(|branch| branch.len() > FEWEST_OCCURRENCES);
        told.for_each(|branch| steps.extend(self.take_usual(spans, branch)));
        steps
    }

    /// Extends each span to the nearest of `steps`, which are sorted, and says whether any grew.
    fn take(&self, spans: &mut [Span], among: &[usize], steps: &[Symbol]) -> bool {
        let mut has_grown = false;
        for &index in among {
            let is_step = |at: &usize| steps.binary_search(&self.stream.symbols[*at]).is_ok();
            if let Some(at) = self.beyond(spans, index).into_iter().find(is_step) {
                (spans[index], has_grown) = (spans[index].start.min(at)..spans[index].end.max(at + 1), true);
            }
        }
        has_grown
    }

    /// The next few events, the nearest first, short of the neighbouring span.
    fn beyond(&self, spans: &[Span], index: usize) -> Vec<usize> {
        let (own, is_free) = (&spans[index], |at: &usize| (self.is_free)(*at));
        if self.forwards {
            let next = spans.get(index + 1).map_or(self.stream.symbols.len(), |next| next.start);
            (own.end..next).take(WINDOW).filter(is_free).collect()
        } else {
            let before = index.checked_sub(1).map_or(0, |before| spans[before].end);
            (before..own.start).rev().take(WINDOW).filter(is_free).collect()
        }
    }
}

/// It is at times done twice in a row, so it is no mere beginning or end of something else.
pub fn stands_alone(spans: &[Span]) -> bool {
    spans.windows(2).filter(|pair| pair[1].start == pair[0].end).count() * 10 > spans.len()
}

/// The steps that seldom come anywhere but at `places`.
fn only_there(stream: &Stream, places: impl Iterator<Item = usize>) -> Vec<Symbol> {
    let mut hits = BTreeMap::<Symbol, usize>::new();
    places.for_each(|at| *hits.entry(stream.symbols[at]).or_default() += 1);
    hits.retain(|symbol, hits| *hits >= FEWEST_OCCURRENCES && is_usual(*hits, stream.places(*symbol).len()));
    hits.into_keys().collect()
}

fn nearest_usual(stream: &Stream, windows: impl Iterator<Item = Vec<usize>>) -> Option<Symbol> {
    let (mut tally, mut count) = (BTreeMap::<Symbol, (usize, usize)>::new(), 0);
    for window in windows {
        let symbols: Vec<Symbol> = window.iter().map(|at| stream.symbols[*at]).collect();
        for (far, symbol) in symbols.iter().enumerate().filter(|(far, symbol)| !symbols[..*far].contains(symbol)) {
            let (hits, distance) = tally.entry(*symbol).or_default();
            (*hits, *distance) = (*hits + 1, *distance + far);
        }
        count += 1;
    }
    let usual = tally.into_iter().filter(|(_, (hits, _))| is_usual(*hits, count));
    usual.min_by_key(|(_, (hits, distance))| distance * 100 / hits).map(|(symbol, _)| symbol)
}

/// The span of `sorted` that `at` lies in.
pub fn holding(sorted: &[Span], at: usize) -> Option<&Span> {
    sorted.get(sorted.partition_point(|span| span.end <= at)).filter(|span| span.contains(&at))
}
