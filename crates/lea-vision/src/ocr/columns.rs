//! Splits table cells that are only a space apart, on the evidence of the rows around them.

use super::nearby::Nearby;
use super::{Line, Word};
use lea_core::Rect;

/// How far to look for other rows, in line heights.
const REACH: i32 = 5;
const WITNESSES: usize = 2;

pub fn split(lines: Vec<Line>) -> Vec<Line> {
    let lines = split_at_wide_spaces(lines);
    let nearby = Nearby::new(lines.iter().map(|line| line.bounds));
    let mut cells = Vec::with_capacity(lines.len());
    for line in &lines {
        let same_cell = |left: &Word, right: &Word| {
            // It belongs to a label further left, and is no part of the value.
            if left.text == ":" && left.bounds.x == line.bounds.x {
                return false;
            }
            let (left, right, height) = (left.bounds, right.bounds, line.bounds.height);
            let space = Rect::new(left.right(), line.bounds.y, (right.x - left.right()).max(1), height);
            let around = nearby.search(space, 12 * height, REACH * height).into_iter().map(|index| &lines[index]);
            !is_gutter(space, &around.filter(|&other| !std::ptr::eq(other, line)).collect::<Vec<_>>())
        };
        cells.extend(line.words.chunk_by(same_cell).filter_map(|words| Line::of(words.to_vec(), line.confidence)));
    }
    cells
}

/// Other rows break at `space`, with a cell that lines up with it, and no word crosses it.
fn is_gutter(space: Rect, others: &[&Line]) -> bool {
    let middle = space.centre().x;
    let crosses = |bounds: Rect| bounds.x < middle && middle < bounds.right();
    let beside = |a: Rect, b: Rect| (a.centre().y - b.centre().y).abs() <= space.height / 3;
    let rows = || others.iter().map(|line| line.bounds);
    let starts = rows().filter(|cell| (cell.x - space.right()).abs() <= 1);
    let starts = starts.filter(|&cell| rows().any(|other| beside(cell, other) && other.right() <= middle));
    let ends = rows().filter(|cell| (cell.right() - space.x).abs() <= 1);
    let ends = ends.filter(|&cell| rows().any(|other| beside(cell, other) && other.x >= middle));
    let lined_up = |cells: Vec<Rect>| {
        cells.len() >= WITNESSES && cells.iter().any(|cell| (cell.y - space.y).abs() <= 5 * space.height / 2)
    };
    (lined_up(starts.collect()) || lined_up(ends.collect()))
        && !others.iter().flat_map(|line| &line.words).any(|word| crosses(word.bounds))
}

/// Splits the lines whose words, after a wide space, start where those of the rows around them do.
fn split_at_wide_spaces(lines: Vec<Line>) -> Vec<Line> {
    let is_wide = |line: &Line, left: &Word, right: &Word| {
        (right.bounds.x - left.bounds.right()) * 100 >= line.bounds.height * 55
    };
    let mut starts: Vec<(i32, i32, &str)> = Vec::new();
    for line in &lines {
        let wide = line.words.windows(2).filter(|pair| is_wide(line, &pair[0], &pair[1]));
        starts.extend(wide.map(|pair| (pair[1].bounds.x, line.bounds.centre().y, pair[0].text.as_str())));
    }
    starts.sort_unstable();
    let mut cells = Vec::new();
    for line in &lines {
        // After the same word, as in "Phone 1" and "Phone 2", the next ones line up by chance.
        let is_column = |left: &Word, x: i32| {
            let near =
                starts[starts.partition_point(|start| start.0 < x - 1)..].iter().take_while(|start| start.0 <= x + 1);
            near.filter(|(_, y, before)| {
                (y - line.bounds.centre().y).abs() <= line.bounds.height * 7 && *before != left.text
            })
            .count()
                >= 2
        };
        for words in line.words.chunk_by(|left, right| !(is_wide(line, left, right) && is_column(left, right.bounds.x)))
        {
            let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
            let bounds = words.iter().map(|word| word.bounds).reduce(Rect::union).unwrap_or(line.bounds);
            cells.push(Line { text, bounds, confidence: line.confidence, words: words.to_vec() });
        }
    }
    cells
}
