//! Cuts a caret off the end of a line. The network can see past one, but it shrinks the letters beside it.

use super::ink::Ink;
use lea_core::{Image, Rect};

const WIDEST: usize = 3;

/// The box of the ink without a bar at either end that sticks out both above and below the rest.
pub fn trimmed(image: &Image, bounds: Rect) -> Rect {
    let ink = Ink::of(image, bounds);
    let (width, height) = (ink.width, ink.height);
    let column = |x: usize| ink.levels[x..].iter().step_by(width).copied();
    // Letters may overlap a caret, so it need not be even: only unbroken.
    let is_bar = |&x: &usize| column(x).min() >= column(x).max().map(|most| (most / 2).max(24));
    let left = (0..width.min(WIDEST)).take_while(is_bar).count();
    let right = width - (left..width).rev().take(WIDEST).take_while(is_bar).count();
    let rows = || ink.levels.chunks_exact(width).map(|row| row[left..right].iter().copied().max().unwrap_or(0));
    let faint = rows().max().unwrap_or(0) / 6;
    let (Some(top), Some(bottom)) = (rows().position(|level| level > faint), rows().rposition(|level| level > faint))
    else {
        return bounds;
    };
    let rest = Rect::from_edges(left as i32, top as i32, right as i32, bottom as i32 + 1).moved(bounds.origin());
    let sticks_out = height >= 11 && rest.width < bounds.width && top > 0 && bottom < height - 1;
    // Beside low letters alone, the caret is what tells `x` from `X`.
    if sticks_out && 2 * rest.height >= bounds.height { rest } else { bounds }
}
