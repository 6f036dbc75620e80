//! From groups of steps to whole routines, without their fragments.

mod boundary;
mod cooccurrence;
mod occurrence;

use crate::EventLog;
use crate::stream::{FEWEST_OCCURRENCES, FEWEST_STEPS, Stream, Symbol, commonest, is_usual, sample};
use cooccurrence::Group;
use occurrence::{Span, holding};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The commonest steps, from which routines are looked for.
const MOST_ANCHORS: usize = 3000;
/// The least percentage of an occurrence's events that are its own, other routines aside. With few occurrences, some
/// scattered events keep time by chance.
const PURE: usize = 66;
const SPARSE: usize = 25;
const BEYOND_CHANCE: usize = 12;

#[derive(Debug, PartialEq)]
pub struct Routine {
    /// The events of a typical occurrence, without its noise.
    pub steps: Vec<usize>,
    pub occurrences: Vec<Span>,
}

struct Found {
    spans: Vec<Span>,
    steps: BTreeSet<Symbol>,
    stands_alone: bool,
}

/// The routine that covers most events comes first.
pub fn mine(log: &EventLog) -> Vec<Routine> {
    let (stream, mut found) = (log.stream(), Vec::<Found>::new());
    for group in groups(&stream) {
        let Some(new) = grow(&stream, &group, &found) else { continue };
        found.iter_mut().for_each(|old| old.give_way_to(&new));
        found.retain(|old| !old.spans.is_empty());
        match found.iter_mut().find(|old| old.is_variant_of(&new)) {
            Some(old) => old.join(new),
            None => found.push(new),
        }
    }
    found.retain(|own| own.spans.len() >= FEWEST_OCCURRENCES);
    found.sort_by_key(|own| Reverse(own.spans.len() * own.steps.len()));
    found.into_iter().map(|own| own.into_routine(&stream)).collect()
}

/// The commonest first. A lone step, such as an OK that several routines share, says least and comes last.
fn groups(stream: &Stream) -> Vec<Group> {
    let mut anchors: Vec<Symbol> = (0..stream.closes.len() as Symbol).collect();
    anchors.retain(|symbol| stream.places(*symbol).len() >= FEWEST_OCCURRENCES);
    anchors.sort_by_key(|symbol| Reverse(stream.places(*symbol).len()));
    let (mut groups, mut taken) = (Vec::new(), BTreeSet::new());
    for anchor in anchors.into_iter().take(MOST_ANCHORS) {
        if !taken.contains(&anchor) {
            let group = cooccurrence::of(stream, anchor);
            taken.extend(group.iter().filter(|(_, times)| **times == 1).map(|(symbol, _)| *symbol));
            groups.push(group);
        }
    }
    groups.sort_by_key(|group| group.len() == 1);
    groups
}

fn grow(stream: &Stream, group: &Group, earlier: &[Found]) -> Option<Found> {
    let mut spans = occurrence::ending_in(stream, group, boundary::last_step(stream, group)?);
    let mut own: BTreeSet<Symbol> = group.keys().copied().collect();
    let owners = |at: usize| earlier.iter().filter(move |old| old.owns(stream, at));
    let known = sample(spans.len()).filter(|index| owners(spans[*index].start).next().is_some());
    if is_usual(known.count(), sample(spans.len()).count()) {
        // One that comes after every third of another keeps time with it, and is no part of it.
        let is_turn = |symbol: &Symbol, times: usize| {
            times > 1 && earlier.iter().any(|old| old.stands_alone && old.steps.contains(symbol))
        };
        let rest: Group = group.clone().into_iter().filter(|(symbol, times)| !is_turn(symbol, *times)).collect();
        return (FEWEST_STEPS..group.len()).contains(&rest.len()).then(|| grow(stream, &rest, earlier)).flatten();
    } else if let Some(stray) = stray_opening(stream, group, &spans, earlier) {
        return grow(stream, &group.clone().into_iter().filter(|(symbol, _)| *symbol != stray).collect(), earlier);
    }
    let outer = |span: &Span| {
        earlier
            .iter()
            .find_map(|old| Some((old, holding(&old.spans, span.start).filter(|outer| span.end <= outer.end)?)))
    };
    let sampled = sample(spans.len()).map(|index| &spans[index]);
    let sizes: Vec<usize> = sampled.clone().filter_map(outer).map(|(old, _)| old.steps.len()).collect();
    match sizes.iter().max().filter(|_| is_usual(sizes.len(), sampled.count())) {
        // An interruption comes anywhere, and is a routine of its own.
        Some(_) if !has_its_place(stream, &spans) => {}
        // An optional part, or a small branch.
        Some(size) if group.len() < *size.max(&FEWEST_STEPS) => return None,
        // One of several routines that share their beginning or their end.
        Some(_) => {
            spans = spans.iter().filter_map(outer).map(|(_, span)| span.clone()).collect();
            spans.dedup();
            own.extend(spans.iter().flat_map(|span| &stream.symbols[span.clone()]));
        }
        None => own.extend(occurrence::widen(stream, &mut spans, &|at| owners(at).all(|old| !old.stands_alone))),
    }
    let least = if spans.len() < BEYOND_CHANCE { PURE } else { SPARSE };
    let is_dense = |index: &usize| {
        let events = spans[*index].clone();
        let count = events.clone().filter(|at| own.contains(&stream.symbols[*at])).count();
        let mut others = events.filter(|at| !own.contains(&stream.symbols[*at]) && owners(*at).next().is_none());
        others.nth(count * (100 - least) / least).is_none()
    };
    let is_routine = spans.len() >= FEWEST_OCCURRENCES
        && sample(spans.len()).filter(is_dense).count() * 2 > sample(spans.len()).count();
    is_routine.then(|| Found::of(stream, spans)).filter(|new| new.steps.len().max(own.len()) >= FEWEST_STEPS)
}

/// A first step that a whole other routine mostly parts from the rest only keeps time with it by chance. One that
/// is always parted so opens a loop.
fn stray_opening(stream: &Stream, group: &Group, spans: &[Span], earlier: &[Found]) -> Option<Symbol> {
    let sampled = || sample(spans.len()).map(|index| &spans[index]);
    let is_parted = |span: &&Span| {
        let mut gap = (span.start + 1..span.end).take_while(|at| group.get(&stream.symbols[*at]) != Some(&1));
        let is_whole_at = |old: &Found, at: usize| {
            holding(&old.spans, at).is_some_and(|own| own.start > span.start && own.end == at + 1)
        };
        gap.any(|at| earlier.iter().any(|old| old.stands_alone && is_whole_at(old, at)))
    };
    let (first, parted) = commonest(sampled().filter(is_parted).map(|span| stream.symbols[span.start]))?;
    let all = sampled().filter(|span| stream.symbols[span.start] == first).count();
    (parted * 2 > all && parted < all).then_some(first)
}

fn has_its_place(stream: &Stream, spans: &[Span]) -> bool {
    let before = sample(spans.len()).map(|index| stream.symbols[spans[index].start.saturating_sub(1)]);
    let after = sample(spans.len()).filter_map(|index| stream.symbols.get(spans[index].end).copied());
    [commonest(before), commonest(after)].into_iter().flatten().any(|(_, hits)| hits * 2 >= sample(spans.len()).count())
}

impl Found {
    fn of(stream: &Stream, spans: Vec<Span>) -> Self {
        let (mut hits, count) = (BTreeMap::<Symbol, usize>::new(), sample(spans.len()).count());
        for index in sample(spans.len()) {
            let own: BTreeSet<&Symbol> = stream.symbols[spans[index].clone()].iter().collect();
            own.into_iter().for_each(|symbol| *hits.entry(*symbol).or_default() += 1);
        }
        let steps = hits.into_iter().filter(|(_, hits)| is_usual(*hits, count)).map(|(symbol, _)| symbol).collect();
        Self { stands_alone: occurrence::stands_alone(&spans), spans, steps }
    }

    fn owns(&self, stream: &Stream, at: usize) -> bool {
        self.steps.contains(&stream.symbols[at]) && holding(&self.spans, at).is_some()
    }

    /// What was taken for a routine may be a part of `new`.
    fn give_way_to(&mut self, new: &Found) {
        let is_part = is_usual(self.steps.intersection(&new.steps).count(), self.steps.len());
        self.spans.retain(|span| {
            holding(&new.spans, (span.start + span.end) / 2).is_none_or(|other| !is_part && other != span)
        });
    }

    fn is_variant_of(&self, other: &Found) -> bool {
        let is_alike = self.steps.intersection(&other.steps).count() * 4 >= self.steps.union(&other.steps).count() * 3;
        is_alike
            && other
                .spans
                .iter()
                .all(|span| holding(&self.spans, span.start).is_none() && holding(&self.spans, span.end - 1).is_none())
    }

    fn join(&mut self, other: Found) {
        self.spans.extend(other.spans);
        self.spans.sort_by_key(|span| span.start);
    }

    fn into_routine(self, stream: &Stream) -> Routine {
        let own = |span: &Span| span.clone().filter(|at| self.steps.contains(&stream.symbols[*at])).collect::<Vec<_>>();
        let mut typical: Vec<Vec<usize>> = sample(self.spans.len()).map(|index| own(&self.spans[index])).collect();
        typical.sort_by_key(Vec::len);
        Routine { steps: typical.swap_remove(typical.len() / 2), occurrences: self.spans }
    }
}
