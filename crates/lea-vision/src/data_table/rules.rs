//! The lines that a table draws, and the edges of its stripes.

use crate::{ParsedScreen, colour_distance};
use lea_core::{Image, Rect};
use std::ops::Range;

/// In text heights.
const SHORTEST: i32 = 12;
/// Where an upright line crosses, in pixels.
const WIDEST_BREAK: i32 = 4;

/// Each long level edge, from the top: its row of pixels, and how far it runs.
pub(super) struct Rules(Vec<(i32, Range<i32>)>);

impl Rules {
    pub fn of(image: &Image, view: &ParsedScreen) -> Self {
        let (least, mut all) = (faintest(view), Vec::new());
        for y in 1..image.height() {
            let (mut run, mut count) = (0..0, 0);
            let differing = (0..)
                .zip(image.row(y - 1).iter().zip(image.row(y)))
                .filter(|(_, (a, b))| colour_distance(**a, **b) >= least);
            for x in differing.map(|(x, _)| x).chain([i32::MAX]) {
                if x - run.end > WIDEST_BREAK {
                    // The top of a line of text is an edge too, with many more breaks.
                    let is_rule = run.len() as i32 >= view.text_height * SHORTEST && count * 10 >= run.len() * 9;
                    all.extend(is_rule.then_some((y, run.clone())));
                    (run.start, count) = (x, 0);
                }
                (run.end, count) = (x.saturating_add(1), count + 1);
            }
        }
        Self(all)
    }

    pub fn within(&self, rows: Range<i32>) -> impl DoubleEndedIterator<Item = &(i32, Range<i32>)> {
        self.0.iter().filter(move |(y, _)| rows.contains(y))
    }

    /// Those in `rows` that run across most of `span`.
    pub fn across(&self, span: &Range<i32>, rows: Range<i32>) -> impl DoubleEndedIterator<Item = i32> {
        let covers =
            move |run: &Range<i32>| (run.end.min(span.end) - run.start.max(span.start)) * 10 >= span.len() as i32 * 6;
        self.within(rows).filter(move |(_, run)| covers(run)).map(|(y, _)| *y)
    }

    /// Within `area`, several rules run over `x`, and each of them leaves a gap before `span`.
    pub fn is_boxed_apart(&self, x: i32, span: &Range<i32>, area: Rect, size: i32) -> bool {
        let over = || self.within(area.y..area.bottom() + size * 2).filter(|(_, run)| run.contains(&x));
        over().count() >= 2 && over().all(|(_, run)| run.end + size < span.start || span.end + size < run.start)
    }

    /// `room`, less what lies beyond a rule on either side of `text`.
    pub fn between(&self, span: &Range<i32>, text: Rect, room: Range<i32>) -> Range<i32> {
        let top = self.across(span, room.start..text.y + 1).next_back().unwrap_or(room.start);
        top..self.across(span, text.bottom()..room.end).next().unwrap_or(room.end)
    }
}

/// The upright lines that run down the whole `body`, or through the `header` and beyond its text.
pub(super) fn upright(image: &Image, view: &ParsedScreen, span: &Range<i32>, header: Rect, body: Rect) -> Vec<i32> {
    let least = faintest(view) * 2;
    let runs = |x: i32, rows: Range<i32>, tenths: usize| {
        let rows = rows.start.max(0)..rows.end.min(image.height());
        let differs = |y: &i32| colour_distance(image.pixel(x - 1, *y), image.pixel(x, *y)) >= least;
        rows.clone().filter(differs).count() * 10 >= rows.len() * tenths
    };
    let is_in_a_title = |x: i32| {
        let words = view.lines.iter().filter(|line| line.bounds.overlaps(header)).flat_map(|line| &line.words);
        words.filter(|word| word.text.len() > 1).any(|word| (word.bounds.x + 2..word.bounds.right() - 2).contains(&x))
    };
    let is_crossed = |x: i32| {
        let words = view.lines.iter().filter(|line| line.bounds.overlaps(body)).flat_map(|line| &line.words);
        words.filter(|word| (word.bounds.x + 2..word.bounds.right() - 2).contains(&x)).count() > 1
    };
    let is_line = |x: &i32| {
        (body.height > view.text_height * 3 && runs(*x, body.y..body.bottom(), 9))
            || (runs(*x, header.y - 2..header.bottom() + 2, 10) && !is_in_a_title(*x) && !is_crossed(*x))
    };
    let mut all: Vec<i32> = (span.start.max(1)..span.end.min(image.width())).filter(is_line).collect();
    all.dedup_by(|next, first| *next - *first <= 3);
    all
}

fn faintest(view: &ParsedScreen) -> u8 {
    if view.is_lossy { 8 } else { 3 }
}
