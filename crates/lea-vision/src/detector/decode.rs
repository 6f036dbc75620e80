//! From cells to controls. Each cell says what covers it and how far that thing's edges are; those that agree join.

use super::network::{CELL, Scores};
use super::{ControlKind, Detection, IconName};
use crate::groups::Groups;
use ControlKind::*;
use lea_core::Rect;

/// In the order of `training/detector/labels.py`.
const KINDS: [ControlKind; 13] =
    [Field, TextArea, Dropdown, Spinner, Button, Link, Checkbox, Radio, Switch, Tab, Item, Cell, Slider];
/// A cell's outputs: a score for nothing and for each kind, four edges, the state; the same for icons; the label.
const ON: usize = 1 + KINDS.len() + 4;
const LABEL: usize = ON + 1 + 2 + 4;
/// Pixels for each unit of a distance to an edge.
const UNIT: f32 = 16.0;
/// The network only says of a further edge that it is far.
const FAR: f32 = 40.0;
/// Only the cells this near its right end can tell a field from a drop-down list or a spinner.
const END: f32 = 48.0;
/// How likely the cells of a closed box must find it, on average, to be a control.
const FAINTEST: f32 = 0.12;
const SIDE: f32 = CELL as f32;

/// One cell that something covers.
struct Vote {
    centre: [f32; 2],
    /// To the left, top, right and bottom.
    distances: [f32; 4],
    /// The probability of each kind.
    kinds: [f32; KINDS.len()],
    on: f32,
}

impl Vote {
    fn is_covered(&self) -> f32 {
        self.kinds.iter().sum()
    }

    fn edge(&self, side: usize) -> f32 {
        self.centre[side % 2] + if side < 2 { -self.distances[side] } else { self.distances[side] }
    }

    /// Whether `next`, to the right (axis 0) or below (1), is on the same control. The two then reach past each other.
    fn joins(&self, next: &Vote, axis: usize) -> bool {
        self.distances[axis + 2] + next.distances[axis] > 1.8 * SIDE
            && self.distances[axis + 2].min(next.distances[axis]) > 0.6 * SIDE
    }
}

/// The icons have no name yet.
pub fn detections(scores: &Scores) -> Vec<Detection> {
    [things(scores, 0, &KINDS), things(scores, ON + 1, &[Icon(IconName::Other)]), labels(scores)].concat()
}

/// What the cells of a closed box say of it together, however faintly. A hover or an odd theme may leave each of them
/// unsure, and the frame itself is half the proof.
pub fn framed(scores: &Scores, bounds: Rect, is_toggle_sized: bool) -> Option<Detection> {
    let cells = |start: i32, end: i32| (start as usize + CELL / 2) / CELL..(end as usize + CELL / 2) / CELL;
    let (mut sums, mut count, mut on) = ([0.0; KINDS.len()], 0.0, 0.0);
    let columns = Some(cells(bounds.x, bounds.right())).filter(|own| own.end <= scores.columns())?;
    for row in cells(bounds.y, bounds.bottom()).take_while(|row| *row < scores.rows()) {
        for cell in columns.clone().map(|column| scores.cell(row, column)) {
            sums.iter_mut().zip(probabilities(cell, KINDS.len())).for_each(|(sum, own)| *sum += own);
            (count, on) = (count + 1.0, on + cell[ON]);
        }
    }
    let of = |kinds: &[ControlKind]| {
        KINDS.iter().zip(sums).filter(|(kind, _)| kinds.contains(kind)).map(|own| own.1).sum::<f32>() / count
    };
    let [first, second] = match is_toggle_sized {
        true => [(Checkbox, of(&[Checkbox])), (Radio, of(&[Radio]))],
        false => [(Field, of(&[Field, TextArea, Dropdown, Spinner])), (Button, of(&[Button]))],
    };
    let (kind, share) = (if second.1 > first.1 { second.0 } else { first.0 }, first.1 + second.1);
    let is_on = is_toggle_sized.then_some(on > 0.0);
    (share >= FAINTEST).then_some(Detection { kind, bounds, confidence: 0.4 + share * 0.3, is_on })
}

/// Of each of the first `count` kinds.
fn probabilities(outputs: &[f32], count: usize) -> [f32; KINDS.len()] {
    let best = outputs[..=count].iter().copied().fold(f32::MIN, f32::max);
    let mut kinds = [0.0; KINDS.len()];
    kinds.iter_mut().zip(&outputs[1..=count]).for_each(|(kind, score)| *kind = (score - best).exp());
    let total = kinds.iter().sum::<f32>() + (outputs[0] - best).exp();
    kinds.map(|kind| kind / total)
}

fn things(scores: &Scores, first: usize, kinds: &[ControlKind]) -> Vec<Detection> {
    let (mut votes, mut groups) = (Vec::<Vote>::new(), Groups::default());
    let mut above = vec![None; scores.columns()];
    for row in 0..scores.rows() {
        for column in 0..scores.columns() {
            let cell = scores.cell(row, column);
            let centre = [column, row].map(|at| (at as f32 + 0.5) * SIDE);
            let Some(vote) = vote(&cell[first..], kinds.len(), centre, cell[ON]) else {
                above[column] = None;
                continue;
            };
            groups.add();
            let neighbours: [Option<usize>; 2] = [column.checked_sub(1).and_then(|left| above[left]), above[column]];
            for (axis, other) in neighbours.into_iter().enumerate() {
                if let Some(other) = other.filter(|other| votes[*other].joins(&vote, axis)) {
                    groups.join(other, votes.len());
                }
            }
            above[column] = Some(votes.len());
            votes.push(vote);
        }
    }
    let groups = groups.members().into_iter().map(|group| group.iter().map(|index| &votes[*index]).collect());
    merged(groups.collect()).iter().filter_map(|group| detection(group, kinds)).collect()
}

fn vote(outputs: &[f32], count: usize, centre: [f32; 2], on: f32) -> Option<Vote> {
    let (nothing, scores) = (outputs[0], &outputs[1..=count]);
    // Most cells are plainly empty, and need no exponentials.
    if !scores.iter().fold(false, |any, score| any | (*score >= nothing - 3.0)) {
        return None;
    }
    let distances = std::array::from_fn(|side| outputs[1 + count + side].max(0.0) * UNIT);
    Some(Vote { centre, distances, kinds: probabilities(outputs, count), on }).filter(|vote| vote.is_covered() > 0.5)
}

/// Each edge is where the cells nearest to it say.
fn bounds(votes: &[&Vote]) -> Rect {
    let [left, top, right, bottom] = [0, 1, 2, 3].map(|side| {
        let outward = if side < 2 { -1.0 } else { 1.0 };
        let outermost = votes.iter().map(|vote| vote.centre[side % 2] * outward).fold(f32::MIN, f32::max);
        let near = || votes.iter().filter(|vote| vote.centre[side % 2] * outward >= outermost - 2.0 * SIDE);
        let weight = |vote: &Vote| vote.is_covered() / (SIDE + vote.distances[side].min(FAR)).powi(2);
        let total: f32 = near().map(|vote| weight(vote)).sum();
        (near().map(|vote| vote.edge(side) * weight(vote)).sum::<f32>() / total).round() as i32
    });
    Rect::from_edges(left, top, right, bottom)
}

/// Joins the groups that speak of the same place, as the pieces of one control do.
fn merged(mut groups: Vec<Vec<&Vote>>) -> Vec<Vec<&Vote>> {
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let mut wholes: Vec<(Rect, Vec<&Vote>)> = Vec::new();
    for group in groups {
        let own = bounds(&group);
        let is_same = |whole: Rect| {
            let shared = whole.intersection(own);
            let is_level = shared.height * 10 >= whole.height.max(own.height) * 7;
            shared.area() * 2 > own.area().min(whole.area()) || (is_level && shared.width >= 3 * CELL as i32)
        };
        match wholes.iter_mut().find(|(whole, _)| is_same(*whole)) {
            // A stray cell or two would only pull an edge out of place.
            Some(_) if group.len() <= 2 => {}
            Some((whole, votes)) => {
                votes.extend(group);
                *whole = bounds(votes);
            }
            None => wholes.push((own, group)),
        }
    }
    wholes.into_iter().map(|(_, votes)| votes).collect()
}

fn detection(votes: &[&Vote], kinds: &[ControlKind]) -> Option<Detection> {
    let bounds = bounds(votes);
    let mean = |index: usize, from: f32| {
        let chosen = || votes.iter().filter(|vote| vote.centre[0] >= from);
        chosen().map(|vote| vote.kinds[index]).sum::<f32>() / chosen().count() as f32
    };
    let is_box = |index: &usize| matches!(kinds[*index], Field | Dropdown | Spinner);
    let boxes = || (0..kinds.len()).filter(is_box);
    let end = votes.iter().map(|vote| vote.centre[0]).fold(0.0, f32::max) - END;
    let box_share = |from: f32| boxes().map(|index| mean(index, from)).sum::<f32>();
    let (any_box, box_at_end) = (box_share(0.0), box_share(end).max(f32::EPSILON));
    let share = |index: usize| if is_box(&index) { any_box * mean(index, end) / box_at_end } else { mean(index, 0.0) };
    let (index, share) = (0..kinds.len()).map(|index| (index, share(index))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    // The cells of its box that saw nothing count against it.
    let expected = (bounds.width / CELL as i32).max(1) * (bounds.height / CELL as i32).max(1);
    let covered = (votes.len() as f32 / expected as f32).min(1.0);
    let has_state = matches!(kinds[index], Checkbox | Radio | Switch | Tab | Item);
    let is_on = has_state.then(|| votes.iter().map(|vote| vote.on).sum::<f32>() > 0.0);
    (covered >= 0.4).then_some(Detection { kind: kinds[index], bounds, confidence: share * covered.sqrt(), is_on })
}

/// A box for each run of cells in a row.
fn labels(scores: &Scores) -> Vec<Detection> {
    let mut labels = Vec::new();
    for (y, row) in (0..).step_by(CELL).zip(0..scores.rows()) {
        let (mut x, cells) = (0, Vec::from_iter((0..scores.columns()).map(|column| scores.cell(row, column)[LABEL])));
        for run in cells.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
            let bounds = Rect::new(x, y, (run.len() * CELL) as i32, CELL as i32);
            if run[0] > 0.0 {
                let confidence = run.iter().map(|cell| 1.0 / (1.0 + (-cell).exp())).sum::<f32>() / run.len() as f32;
                labels.push(Detection { kind: Label, bounds, confidence, is_on: None });
            }
            x = bounds.right();
        }
    }
    labels
}
