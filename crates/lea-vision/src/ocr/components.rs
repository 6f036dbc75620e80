//! Connected cracks: a letter, an accent, letters that touch, or part of an icon.

use super::edges::{BY_WALL, EdgeMap, ON_RULE, SEEN, WALL, next_crack};
use lea_core::Rect;

const TALLEST: i32 = 72;
const LARGEST_CORNER: i32 = 12;
/// The most that the round end of a box spreads along one row.
const SIDE_THICKNESS: i32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Component {
    pub bounds: Rect,
    /// The largest step in grey on its outline.
    pub contrast: u8,
}

/// Also marks the rounded sides of boxes as walls.
pub fn find(cracks: &mut EdgeMap) -> Vec<Component> {
    let (mut pieces, mut outline, mut part, mut at) = (Vec::new(), Vec::new(), Vec::new(), 0);
    while let Some(start) = next_crack(&cracks.down, at) {
        at = start + 1;
        if cracks.marks[start] & SEEN != 0 {
            continue;
        }
        let whole = trace(cracks, start, &mut outline);
        if take_border(cracks, &outline, whole.bounds) {
            continue;
        }
        drop_faint(cracks, &outline, whole.contrast);
        for corner in outline.iter().map(|&corner| corner as usize) {
            if cracks.down[corner] != 0 && cracks.marks[corner] & SEEN == 0 {
                let piece = trace(cracks, corner, &mut part);
                let fits = !piece.bounds.is_empty() && piece.bounds.height <= TALLEST;
                if !take_border(cracks, &part, piece.bounds) && fits {
                    pieces.push(piece);
                }
            }
        }
    }
    pieces
}

/// Erases what is faint beside the outline's strongest crack: a shadow, or noise. The rest is to be traced again.
fn drop_faint(cracks: &mut EdgeMap, outline: &[u32], contrast: u8) {
    let corners = || outline.iter().map(|&corner| corner as usize);
    let steps = || corners().flat_map(|at| [cracks.right[at], cracks.down[at]]).filter(|&step| step != 0);
    let under = |step: i8, share: u8| 2 * step.unsigned_abs() < contrast / share;
    let noisy = 3 * steps().filter(|&step| under(step, 6)).count() > steps().count();
    for corner in corners() {
        cracks.marks[corner] &= !SEEN;
        for crack in [&mut cracks.right[corner], &mut cracks.down[corner]] {
            if under(*crack, if noisy { 4 } else { 6 }) {
                *crack = 0;
            }
        }
    }
}

/// Collects in `outline` the corners connected to `start`.
fn trace(cracks: &mut EdgeMap, start: usize, outline: &mut Vec<u32>) -> Component {
    let stride = cracks.stride;
    let (mut left, mut right, mut first, mut last, mut strongest, mut next) = (stride, 0, start, start, 0, 0);
    outline.clear();
    outline.push(start as u32);
    cracks.marks[start] |= SEEN;
    while let Some(&corner) = outline.get(next) {
        next += 1;
        let (x, corner) = ((corner % stride as u32) as usize, corner as usize);
        (left, right, first, last) = (left.min(x), right.max(x), first.min(corner), last.max(corner));
        let (before, above) = (corner.wrapping_sub(1), corner.wrapping_sub(stride));
        let ways = [
            (cracks.right.get(corner), corner + 1),
            (cracks.down.get(corner), corner + stride),
            (cracks.right.get(before), before),
            (cracks.down.get(above), above),
        ];
        for (crack, other) in ways {
            let step = crack.map_or(0, |crack| crack.unsigned_abs());
            strongest = strongest.max(step);
            if step != 0 && cracks.marks[other] & SEEN == 0 {
                cracks.marks[other] |= SEEN;
                outline.push(other as u32);
            }
        }
    }
    let bounds = Rect::from_edges(left as i32, (first / stride) as i32, right as i32, (last / stride) as i32);
    Component { bounds, contrast: 2 * strongest }
}

/// Whether `outline` belongs to a box. A side becomes a wall.
fn take_border(cracks: &mut EdgeMap, outline: &[u32], bounds: Rect) -> bool {
    let side = is_side(cracks, outline, bounds);
    if side {
        outline.iter().for_each(|&corner| cracks.marks[corner as usize] |= WALL);
    }
    let hollow = bounds.width >= 40 && bounds.width >= 2 * bounds.height && 7 * (outline.len() as i64) < bounds.area();
    side || hollow || is_corner(cracks, outline, bounds)
}

/// A thin curve from one rule to another.
fn is_side(cracks: &EdgeMap, outline: &[u32], bounds: Rect) -> bool {
    if bounds.height < 10 || bounds.width > bounds.height {
        return false;
    }
    let row = |corner: u32| (corner as usize / cracks.stride) as i32 - bounds.y;
    let on_rules = || outline.iter().filter(|&&corner| cracks.marks[corner as usize] & ON_RULE != 0);
    if !on_rules().any(|&corner| row(corner) <= 1) || !on_rules().any(|&corner| row(corner) >= bounds.height - 1) {
        return false;
    }
    let mut spans = vec![(u32::MAX, 0); bounds.height as usize + 1];
    for &corner in outline {
        let span = &mut spans[row(corner) as usize];
        *span = (span.0.min(corner), span.1.max(corner));
    }
    let middle = &spans[spans.len() / 3..spans.len() * 2 / 3];
    let thickness = middle.iter().map(|&(first, last)| (last - first) as i32).max().unwrap_or(0);
    // A letter that touches the edge of a selection is widest in the middle instead.
    thickness <= SIDE_THICKNESS && (thickness < bounds.width || thickness <= 2)
}

/// What is left of a rounded corner once its rule and its wall are gone.
fn is_corner(cracks: &EdgeMap, outline: &[u32], bounds: Rect) -> bool {
    let touched = outline.iter().fold(0, |marks, &corner| marks | cracks.marks[corner as usize]);
    bounds.width.max(bounds.height) <= LARGEST_CORNER && touched & ON_RULE != 0 && touched & BY_WALL != 0
}
