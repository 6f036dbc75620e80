//! Which texts make a row, and where a table's rows end.

use super::rules::Rules;
use crate::{ParsedScreen, Word, same_row};
use lea_core::Rect;
use std::ops::Range;

/// In text heights: the most that two rows are apart, and the tallest that one is.
const WIDEST_GAP: i32 = 5;
const TALLEST: i32 = 14;

/// The words that stand side by side.
#[derive(Clone, Debug)]
pub(super) struct Level {
    pub bounds: Rect,
    /// From the left.
    pub words: Vec<Word>,
    /// The same, joined where only a space lies between them.
    pub texts: Vec<Rect>,
}

/// The left, the middle and the right of texts.
#[derive(Clone, Debug, Default)]
pub(super) struct Edges(Vec<[i32; 3]>);

impl Level {
    pub fn of(mut words: Vec<Word>, size: i32) -> Option<Self> {
        words.sort_by_key(|word| word.bounds.x);
        let runs = words.chunk_by(|a, b| (b.bounds.x - a.bounds.right()) * 10 < size * 7);
        let texts: Vec<Rect> = runs.filter_map(|run| run.iter().map(|word| word.bounds).reduce(Rect::union)).collect();
        Some(Self { bounds: texts.iter().copied().reduce(Rect::union)?, words, texts })
    }
}

impl Edges {
    pub fn of(rows: &[Vec<Level>]) -> Self {
        let mut all: Vec<[i32; 3]> =
            rows.iter().flatten().flat_map(|level| &level.texts).map(|text| sides(*text)).collect();
        all.sort_unstable();
        all.dedup();
        Self(all)
    }

    /// How many of the texts of `row` line up with these.
    fn aligned(&self, row: &[Level]) -> usize {
        self.within(2, row)
    }

    /// A title stands a little off its cells, for the room that its sorting arrow takes.
    fn head(&self, row: &[Level], size: i32) -> bool {
        self.fit(row) || (self.within(size, row) >= 3 && self.within(size, row) * 10 >= width(row) * 6)
    }

    fn within(&self, pixels: i32, row: &[Level]) -> usize {
        let lines_up = |text: &&Rect| {
            self.0.iter().any(|known| known.iter().zip(sides(**text)).any(|(known, own)| (known - own).abs() <= pixels))
        };
        row.iter().map(|level| level.texts.iter().filter(lines_up).count()).max().unwrap_or(0)
    }

    pub fn fit(&self, row: &[Level]) -> bool {
        self.aligned(row) >= 2 && self.aligned(row) * 10 >= width(row) * 6
    }
}

fn sides(text: Rect) -> [i32; 3] {
    [text.x, text.centre().x, text.right()]
}

fn width(row: &[Level]) -> usize {
    row.iter().map(|level| level.texts.len()).max().unwrap_or(0)
}

/// From the top. Icons and lines that were read as signs are left out.
pub(super) fn levels(view: &ParsedScreen, span: &Range<i32>) -> Vec<Level> {
    let mut lines: Vec<_> =
        view.lines.iter().filter(|line| line.bounds.x < span.end && line.bounds.right() > span.start).collect();
    lines.sort_by_key(|line| line.bounds.centre().y);
    let mut groups: Vec<(Rect, Vec<Word>)> = Vec::new();
    for line in lines.into_iter().filter(|line| line.text.contains(char::is_alphanumeric)) {
        let is_text = |word: &&Word| {
            word.text != "|" && (word.text.chars().count() > 2 || word.confidence >= 0.6 || line.words.len() > 1)
        };
        let words = line.words.iter().filter(is_text).filter(|word| span.contains(&word.bounds.centre().x)).cloned();
        match groups.last_mut().filter(|(first, _)| same_row(*first, line.bounds)) {
            Some((_, all)) => all.extend(words),
            None => groups.push((line.bounds, words.collect())),
        }
    }
    groups.into_iter().filter_map(|(_, words)| Level::of(words, view.text_height)).collect()
}

/// The rows that follow a header, which ends at `top`. A lone row must line up with `known`.
pub(super) fn below(
    view: &ParsedScreen,
    rules: &Rules,
    span: &Range<i32>,
    levels: &[Level],
    top: i32,
    known: &Edges,
) -> Vec<Vec<Level>> {
    let size = view.text_height;
    let mut levels = &levels[levels.partition_point(|level| level.bounds.centre().y < top)..];
    let mut top = top;
    if let Some((filters, rest)) = levels.split_first().filter(|(first, _)| is_filters(view, first)) {
        (levels, top) = (rest, filters.bounds.bottom());
    }
    let is_near = levels.first().is_some_and(|first| first.bounds.y - top <= size * WIDEST_GAP);
    let run = levels.chunk_by(|a, b| b.bounds.y - a.bounds.bottom() <= size * WIDEST_GAP).next().filter(|_| is_near);
    let mut rows = grouped(run.unwrap_or_default(), rules, span, size);
    let fits = |index: usize| {
        let near = |others: Range<usize>| Edges::of(&rows[others.start..others.end.min(rows.len())]).fit(&rows[index]);
        let is_full = index == 0
            || width(&rows[index]) * 2 >= width(&rows[0])
            || Edges::of(&rows[..index]).aligned(&rows[index]) == width(&rows[index]);
        is_full && if index == 0 { near(1..4) || known.head(&rows[0], size) } else { near(0..index) }
    };
    let count =
        stretches((0..rows.len()).map(fits)).into_iter().find(|first| first.start == 0).map_or(0, |first| first.end);
    // The header may hide the upper half of a row that has scrolled under it.
    if let Some(cut) =
        levels.first().filter(|first| count == 0 && first.bounds.height < size && first.bounds.y - top < size)
    {
        return below(view, rules, span, &levels[1..], cut.bounds.bottom().max(top), known);
    }
    rows.truncate(count);
    without_footer(rows)
}

/// A bar of buttons under the rows may line up with them by chance. It stands apart, and its words lie across columns.
fn without_footer(mut rows: Vec<Vec<Level>>) -> Vec<Vec<Level>> {
    let body = &rows[..rows.len().saturating_sub(3)];
    let begins_at = |row: &&Vec<Level>, x: i32| row[0].words.iter().any(|word| (word.bounds.x - x).abs() <= 2);
    let starts = body.iter().take(1).flat_map(|row| &row[0].words).map(|word| word.bounds.x);
    let starts: Vec<i32> =
        starts.filter(|x| body.iter().filter(|row| begins_at(row, *x)).count() * 4 >= body.len() * 3).collect();
    let distance = |at: usize| rows[at][0].bounds.y - rows[at - 1][rows[at - 1].len() - 1].bounds.y;
    let usual = (1..body.len()).map(distance).max();
    let lies_across = |word: &&Word| starts.iter().any(|x| (word.bounds.x + 3..word.bounds.right() - 3).contains(x));
    let is_footer = |at: &usize| {
        usual.is_some_and(|usual| distance(*at) > usual) && rows[*at][0].words.iter().filter(lies_across).count() >= 2
    };
    let end = (body.len()..rows.len()).find(is_footer).unwrap_or(rows.len());
    rows.truncate(end);
    rows
}

/// The longest stretch of rows that line up with `known`.
pub(super) fn along(
    view: &ParsedScreen,
    rules: &Rules,
    span: &Range<i32>,
    levels: &[Level],
    known: &Edges,
) -> Vec<Vec<Level>> {
    let size = view.text_height;
    let levels = &levels[levels.iter().rposition(super::header::is_lettered).map_or(0, |letters| letters + 1)..];
    let runs = levels.chunk_by(|a, b| b.bounds.y - a.bounds.bottom() <= size * WIDEST_GAP);
    let each = runs.flat_map(|run| {
        let rows = grouped(run, rules, span, size);
        stretches(rows.iter().map(|row| known.fit(row))).into_iter().map(move |own| rows[own].to_vec())
    });
    without_footer(each.max_by_key(|rows| rows.iter().map(|row| known.aligned(row)).sum::<usize>()).unwrap_or_default())
}

/// Each begins and ends with a row that fits. One that does not, between two that do, is a row with few cells.
fn stretches(fits: impl Iterator<Item = bool>) -> Vec<Range<usize>> {
    let mut all: Vec<Range<usize>> = Vec::new();
    for (index, _) in fits.enumerate().filter(|(_, fits)| *fits) {
        match all.last_mut().filter(|last| index - last.end <= 1) {
            Some(last) => last.end = index + 1,
            None => all.push(index..index + 1),
        }
    }
    all
}

/// Boxes to type a filter in, which all show one hint.
fn is_filters(view: &ParsedScreen, level: &Level) -> bool {
    let start = |word: &Word| word.text.chars().take(3).collect::<String>();
    let starts: Vec<String> =
        level.words.iter().filter(|word| level.texts.iter().any(|text| text.x == word.bounds.x)).map(start).collect();
    let is_hint =
        |text: &Rect| view.holder_of(*text).is_some_and(|field| field.states.pale && view.is_one_line(field.bounds));
    level.texts.iter().all(is_hint)
        || (starts.len() > 1
            && starts.iter().all(|own| *own == starts[0] && own.chars().all(char::is_alphabetic) && own.len() >= 3))
}

/// The levels of one row lie between two rules or, where there are none, closer together than rows do.
fn grouped(levels: &[Level], rules: &Rules, span: &Range<i32>, size: i32) -> Vec<Vec<Level>> {
    let is_ruled = |a: &Level, b: &Level| rules.across(span, a.bounds.bottom() - 1..b.bounds.y + 2).next().is_some();
    let distance = |a: &Level, b: &Level| b.bounds.centre().y - a.bounds.centre().y;
    let widest = levels.iter().map(|level| level.texts.len()).max().unwrap_or(0);
    let is_full = |level: &&Level| level.texts.len() * 3 >= widest * 2;
    let bands: Vec<&[Level]> = levels.chunk_by(|a, b| !is_ruled(a, b)).collect();
    let is_one_row = |band: &&[Level]| {
        let is_tight = band.windows(2).all(|pair| distance(&pair[0], &pair[1]) <= size * 5 / 2);
        let is_sparse = band.iter().filter(is_full).count() <= 1 || (band.len() <= 3 && bands.len() > 5);
        bands.len() > 2 && is_tight && is_sparse && distance(&band[0], &band[band.len() - 1]) <= size * TALLEST
    };
    let mut rows: Vec<Vec<Level>> = Vec::new();
    for band in &bands {
        if is_one_row(band) {
            rows.push(band.to_vec());
            continue;
        }
        let starts = band.windows(2).filter(|pair| is_full(&&pair[1])).map(|pair| distance(&pair[0], &pair[1]));
        let pitch = crate::controls::quantile(starts, 0.5).unwrap_or(0);
        let wraps = |a: &Level, b: &Level| distance(a, b) <= pitch - 3 && !(is_full(&a) && is_full(&b));
        rows.extend(band.chunk_by(wraps).map(<[Level]>::to_vec));
    }
    rows
}
