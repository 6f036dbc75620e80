//! Where a routine that is done over and over ends, since any rotation of it repeats as well.

use crate::mining::cooccurrence::Group;
use crate::stream::{Stream, Symbol, sample};

/// The stream's two ends outweigh any one other sign when they agree, and neither does alone.
const AT_AN_END: f32 = 1.0;
const CLOSES: f32 = 1.2;
const OTHER_WORK: f32 = 1.5;

pub fn last_step(stream: &Stream, group: &Group) -> Option<Symbol> {
    let once = || group.iter().filter(|(_, times)| **times == 1).map(|(symbol, _)| *symbol);
    let ends_first = once().max_by_key(|symbol| stream.places(*symbol).first());
    // Watching is most often started between two pieces of work.
    let ends_last =
        if stream.is_unfinished { ends_first } else { once().max_by_key(|symbol| stream.places(*symbol).last()) };
    let before_other_work =
        once().map(|symbol| (other_work_after(stream, group, symbol), symbol)).max().filter(|(work, _)| *work > 0);
    let score = |symbol: Symbol| {
        let signs = [
            (ends_first == Some(symbol), AT_AN_END),
            (ends_last == Some(symbol), AT_AN_END),
            (stream.closes[symbol as usize], CLOSES),
            (before_other_work.is_some_and(|(_, own)| own == symbol), OTHER_WORK),
        ];
        signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<f32>()
    };
    once().max_by(|a, b| score(*a).total_cmp(&score(*b)))
}

/// Between two occurrences there is at times nothing, and at times several other routines. An optional step or a loop
/// within one is never both.
fn other_work_after(stream: &Stream, group: &Group, symbol: Symbol) -> usize {
    let places = stream.places(symbol);
    let gap =
        |index: usize| stream.symbols[places[index] + 1..].iter().take_while(|next| !group.contains_key(next)).count();
    let mut gaps: Vec<usize> = sample(places.len() - 1).map(gap).collect();
    gaps.sort_unstable();
    let share = |percent: usize| gaps.get(gaps.len() * percent / 100).copied().unwrap_or(0);
    if share(10) <= 2 && share(90) >= 2 * share(60).max(3) { share(90) } else { 0 }
}
