//! The steps that keep time with one another: between two of one, there are always as many of the other. That
//! holds whatever their order, and whatever else comes between.

use crate::stream::{Stream, Symbol, commonest, is_usual, sample};
use std::collections::{BTreeMap, BTreeSet};

/// In events: how far apart two steps of a routine may be.
const REACH: usize = 200;
const PLACES_SEARCHED: usize = 4;
/// Most steps are ruled out on this many cycles.
const QUICK_LOOK: usize = 7;

/// Each step, with how often an occurrence has it.
pub type Group = BTreeMap<Symbol, usize>;

pub fn around(stream: &Stream, anchor: Symbol) -> Group {
    let places = stream.places(anchor);
    let near = |at: usize| at.saturating_sub(REACH)..stream.symbols.len().min(at + REACH);
    let searched = places.iter().step_by(places.len().div_ceil(PLACES_SEARCHED));
    let met: BTreeSet<Symbol> = searched.flat_map(|at| &stream.symbols[near(*at)]).copied().collect();
    let cycles = sample(places.len() - 1);
    let beat = |symbol: Symbol| {
        let total = stream.places(symbol).len();
        let times = (total + places.len() / 2) / places.len();
        let expected = times * places.len();
        is_usual(total.min(expected), total.max(expected)).then_some(())?;
        let is_near = |cycle: &usize| !stream.places_in(symbol, near(places[*cycle])).is_empty();
        let tried = cycles.clone().take(QUICK_LOOK);
        (tried.clone().filter(is_near).count() * 2 > tried.count()).then_some(())?;
        let counts = cycles.clone().map(|cycle| stream.places_in(symbol, places[cycle]..places[cycle + 1]).len());
        let (count, (usual, hits)) = (cycles.clone().count(), commonest(counts)?);
        (usual == times && is_usual(hits, count) && is_usual(cycles.clone().filter(is_near).count(), count))
            .then_some((symbol, times))
    };
    met.into_iter().filter_map(beat).collect()
}

/// The steps that keep time with any of those that `anchor` does. A field that is filled now before the anchor and
/// now after it keeps time only with a step whose place is fixed, such as Save.
pub fn of(stream: &Stream, anchor: Symbol) -> Group {
    let mut group = around(stream, anchor);
    let once: Vec<Symbol> = group.iter().filter(|(_, times)| **times == 1).map(|(symbol, _)| *symbol).collect();
    for other in once.into_iter().filter(|other| *other != anchor && stream.places(*other).len() > 1) {
        group = around(stream, other).into_iter().chain(group).collect();
    }
    group
}
