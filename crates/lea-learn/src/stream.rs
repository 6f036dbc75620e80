//! Events reduced to symbols, and the thresholds that every stage shares.

use std::ops::Range;

pub type Symbol = u32;

pub const FEWEST_OCCURRENCES: usize = 3;
pub const FEWEST_STEPS: usize = 3;
/// Each question about a routine is put to this many of its occurrences, so that the work grows linearly.
const SAMPLE: usize = 120;

pub struct Stream {
    pub symbols: Vec<Symbol>,
    /// By symbol: its name says that it saves or sends.
    pub closes: Vec<bool>,
    pub is_unfinished: bool,
    places: Vec<Vec<usize>>,
}

impl Stream {
    pub fn new(symbols: Vec<Symbol>, closes: Vec<bool>, is_unfinished: bool) -> Self {
        let mut places = vec![Vec::new(); closes.len()];
        symbols.iter().enumerate().for_each(|(at, symbol)| places[*symbol as usize].push(at));
        Self { symbols, closes, is_unfinished, places }
    }

    pub fn places(&self, symbol: Symbol) -> &[usize] {
        &self.places[symbol as usize]
    }

    pub fn places_in(&self, symbol: Symbol, range: Range<usize>) -> &[usize] {
        let places = self.places(symbol);
        &places[places.partition_point(|at| *at < range.start)..places.partition_point(|at| *at < range.end)]
    }
}

/// The indexes of a sample of `count` things. Its step is irregular, so that it keeps time with no pattern.
pub fn sample(count: usize) -> impl Iterator<Item = usize> + Clone {
    let taken = count.min(SAMPLE);
    (0..taken).map(move |index| index * count / taken + index * index % (count / taken))
}

/// Whether `hits` are enough of `count` to be a rule, given that people skip and redo steps.
pub fn is_usual(hits: usize, count: usize) -> bool {
    hits * 5 >= count * 4 && hits > 0
}

/// The commonest of `items`, and how often it comes.
pub fn commonest<T: Ord + Copy>(items: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).max_by_key(|(_, count)| *count)
}
