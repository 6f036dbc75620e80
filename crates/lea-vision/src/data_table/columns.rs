//! Which texts make a column, and which title is theirs.

use super::rows::Level;
use crate::Word;
use lea_core::Rect;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(super) struct Title {
    pub text: String,
    /// For an untitled column, around its cells.
    pub bounds: Rect,
    pub words: Vec<Word>,
}

/// With how many columns they explain, less those that they do not. `lines` are the table's upright lines.
pub(super) fn titles(header: &Level, body: &[Vec<Level>], lines: &[i32], size: i32) -> (Vec<Title>, i32) {
    let blocks = blocks(body, lines, size);
    let has_cells = |word: &Word| blocks.iter().position(|block| overlap(block, word.bounds) > 0);
    let is_one_title = |a: &Word, b: &Word| {
        let gap = b.bounds.x - a.bounds.right();
        let is_ruled = lines.iter().any(|x| (a.bounds.centre().x..b.bounds.centre().x).contains(x));
        let head_others = has_cells(a).zip(has_cells(b)).is_some_and(|(a, b)| a != b);
        gap <= 0 || (!is_ruled && gap * 10 < size * 13 && !(head_others && gap * 2 > size))
    };
    let mut titles: Vec<Title> = Vec::new();
    for word in &header.words {
        match titles.last_mut().filter(|title| title.words.iter().any(|own| is_one_title(own, word))) {
            Some(title) => title.words.push(word.clone()),
            None => titles.push(Title { text: String::new(), bounds: word.bounds, words: vec![word.clone()] }),
        }
    }
    titles.iter_mut().for_each(Title::spell);
    // A spreadsheet's row number, a sorting arrow or a checkbox.
    titles.retain(|title| {
        title.text.chars().count() > 2 || (title.words[0].confidence >= 0.9 && title.text.parse::<u32>().is_err())
    });
    let owners = owners(&titles, &blocks, lines, size);
    let shared = blocks
        .iter()
        .filter(|block| titles.iter().filter(|title| overlap(block, title.bounds) > 0).count() > 1)
        .count();
    let explained = (0..titles.len()).filter(|title| owners.contains(&Some(*title))).count();
    let is_gutter = |block: &Range<i32>| {
        let mut words =
            body.iter().flatten().flat_map(|level| &level.words).filter(|word| overlap(block, word.bounds) > 0);
        let is_first = titles.first().is_some_and(|first| block.end <= first.bounds.x);
        words.all(|word| word.text.chars().count() <= 2 || (is_first && word.text.parse::<u32>().is_ok()))
    };
    let untitled: Vec<&Range<i32>> = blocks
        .iter()
        .zip(&owners)
        .filter(|(block, owner)| owner.is_none() && !is_gutter(block))
        .map(|own| own.0)
        .collect();
    let merit = explained as i32 - shared as i32 - (untitled.len() as i32 - 1).max(0);
    let blank = |block: &Range<i32>| Title {
        text: String::new(),
        bounds: Rect { x: block.start, width: block.len() as i32, ..header.bounds },
        words: Vec::new(),
    };
    titles.extend(untitled.into_iter().map(blank));
    titles.sort_by_key(|title| title.bounds.x);
    (titles, merit)
}

/// The room of each column, and whether a line closes it on the right.
pub(super) fn extents(
    titles: &[Title],
    body: &[Vec<Level>],
    lines: &[i32],
    span: &Range<i32>,
    size: i32,
) -> Vec<(Range<i32>, bool)> {
    let blocks = blocks(body, lines, size);
    let mut own: Vec<Range<i32>> = titles.iter().map(|title| title.bounds.x..title.bounds.right()).collect();
    let mut others: Vec<Range<i32>> = Vec::new();
    for (block, owner) in blocks.iter().zip(owners(titles, &blocks, lines, size)) {
        let covered: Vec<usize> = (0..titles.len()).filter(|at| overlap(block, titles[*at].bounds) > 0).collect();
        // A text between two titles is no less a cell for having neither above it.
        let between = titles.iter().rposition(|title| title.bounds.x < block.start).filter(|at| at + 1 < titles.len());
        match (&covered[..], owner.or(between)) {
            ([first, .., last], _) => {
                (own[*first].start, own[*last].end) =
                    (own[*first].start.min(block.start), own[*last].end.max(block.end))
            }
            (_, Some(owner)) => own[owner] = own[owner].start.min(block.start)..own[owner].end.max(block.end),
            _ => others.push(block.clone()),
        }
        for pair in covered.windows(2) {
            let cut = thinnest(body, titles[pair[0]].bounds.right()..titles[pair[1]].bounds.x);
            (own[pair[0]].end, own[pair[1]].start) = (cut, cut);
        }
    }
    let extent = |(index, column): (usize, &Range<i32>)| {
        let neighbours =
            || own.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, other)| other).chain(&others);
        let before = neighbours().map(|other| other.end).filter(|end| *end <= column.start + 2).max();
        let after = neighbours().map(|other| other.start).filter(|start| *start >= column.end - 2).min();
        let left = lines.iter().rfind(|x| (before.map_or(span.start, |end| end - 2)..=column.start + 2).contains(x));
        let right = lines.iter().find(|x| (column.end - 2..=after.map_or(span.end, |start| start + 2)).contains(x));
        let start = before.map_or(span.start, |end| (end + column.start) / 2).max(column.start - size * 3 / 2);
        let end = after.map_or(span.end, |start| (column.end + start + 1) / 2).min(column.end + size * 2);
        (left.map_or(start, |x| x + 2)..right.map_or(end, |x| *x), right.is_some())
    };
    own.iter().enumerate().map(extent).collect()
}

impl Title {
    /// A wrapped title is read line by line.
    fn spell(&mut self) {
        self.bounds = self.words.iter().map(|word| word.bounds).fold(self.bounds, Rect::union);
        let lines = super::cells::lines_of(&self.words);
        self.text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
    }
}

/// The stretches that the body's words cover, from the left. A line of the table cuts one, and a space does not.
fn blocks(body: &[Vec<Level>], lines: &[i32], size: i32) -> Vec<Range<i32>> {
    let mut pieces: Vec<Range<i32>> = Vec::new();
    for word in body.iter().flatten().flat_map(|level| &level.words) {
        let cuts = lines.iter().copied().filter(|x| (word.bounds.x..word.bounds.right()).contains(x));
        let ends: Vec<i32> = [word.bounds.x].into_iter().chain(cuts).chain([word.bounds.right()]).collect();
        pieces.extend(
            ends.windows(2).map(|pair| pair[0]..pair[1]).filter(|own| ends.len() == 2 || own.len() as i32 > size / 2),
        );
    }
    pieces.sort_by_key(|piece| piece.start);
    let mut all: Vec<Range<i32>> = Vec::new();
    for piece in pieces {
        let joins = |last: &&mut Range<i32>| {
            (piece.start - last.end) * 2 <= size && !lines.iter().any(|x| (last.end..=piece.start).contains(x))
        };
        match all.last_mut().filter(joins) {
            Some(last) => last.end = last.end.max(piece.end),
            None => all.push(piece),
        }
    }
    all
}

/// The title of each block: the one between the same lines, the one above it, or a near one that has none.
fn owners(titles: &[Title], blocks: &[Range<i32>], lines: &[i32], size: i32) -> Vec<Option<usize>> {
    let lane = |x: i32| lines.partition_point(|line| *line <= x);
    let is_in_lane = |block: &Range<i32>, title: &usize| {
        lane(titles[*title].bounds.centre().x) == lane((block.start + block.end) / 2)
    };
    let mut owners: Vec<Option<usize>> = (blocks.iter())
        .map(|block| {
            let own: Vec<usize> = (0..titles.len()).filter(|title| is_in_lane(block, title)).collect();
            let above = own.iter().copied().filter(|title| overlap(block, titles[*title].bounds) > 0);
            above
                .max_by_key(|title| overlap(block, titles[*title].bounds))
                .or(own.first().copied().filter(|_| own.len() == 1))
        })
        .collect();
    for (index, block) in blocks.iter().enumerate() {
        let is_free = |title: &usize| !owners.contains(&Some(*title)) && is_in_lane(block, title);
        let next = titles.partition_point(|title| title.bounds.x < block.start);
        let sides = [next.checked_sub(1), Some(next).filter(|next| *next < titles.len())];
        let free =
            sides.into_iter().flatten().filter(is_free).max_by_key(|title| overlap(block, titles[*title].bounds));
        // The words of a date, or the groups of a number, may stand apart in every row.
        let gap = |other: usize| (blocks[other].start - block.end).max(block.start - blocks[other].end);
        let near = [index.wrapping_sub(1), index + 1]
            .into_iter()
            .filter(|other| *other < blocks.len() && gap(*other) * 10 < size * 13);
        let joined = near
            .filter_map(|other| owners[other].filter(|title| is_in_lane(block, title)).map(|title| (gap(other), title)))
            .min();
        owners[index] = owners[index].or(free).or(joined.map(|(_, title)| title));
    }
    owners
}

/// Where the fewest words lie, the furthest right.
fn thinnest(body: &[Vec<Level>], among: Range<i32>) -> i32 {
    let words = || body.iter().flatten().flat_map(|level| &level.words);
    let covering = |x: &i32| words().filter(|word| (word.bounds.x - 1..=word.bounds.right()).contains(x)).count();
    among.clone().rev().min_by_key(covering).unwrap_or(among.start)
}

fn overlap(block: &Range<i32>, text: Rect) -> i32 {
    block.end.min(text.right()) - block.start.max(text.x)
}
