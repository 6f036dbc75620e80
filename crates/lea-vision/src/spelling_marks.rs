//! The red waves under words that a spelling checker does not know. They turn an O into a Q.

use lea_core::{Image, Point, Rect, Rgb};
use std::collections::HashSet;

/// In pixels. Red text is taller, and a red dot is shorter.
const TALLEST: i32 = 5;
const SHORTEST: i32 = 10;

/// `None` if it has none. Only those on a light background are taken away.
pub fn without_spelling_marks(image: &Image) -> Option<Image> {
    let is_red = |[red, green, blue]: Rgb| red.saturating_sub(green) > 50 && green.abs_diff(blue) < 20;
    let row = |y: i32| (0..).zip(image.row(y)).filter(|(_, own)| is_red(**own)).map(move |(x, _)| (x, y));
    let all: Vec<(i32, i32)> = (0..image.height()).flat_map(row).collect();
    let (mut left, mut clean): (HashSet<_>, Option<Image>) = (all.iter().copied().collect(), None);
    for first in all {
        let (mut open, mut area) = (Vec::from_iter(left.take(&first)), Rect::new(first.0, first.1, 1, 1));
        while let Some((x, y)) = open.pop() {
            area = area.union(Rect::new(x, y, 1, 1));
            // A letter's tail may cut the wave.
            open.extend(
                (-2..=2).flat_map(|right| (-1..=1).map(move |down| (x + right, y + down))).filter(|at| left.remove(at)),
            );
        }
        let is_light = || crate::background(image, area.grown(TALLEST).intersection(image.bounds()))[1] > 160;
        if (2..=TALLEST).contains(&area.height) && area.width >= SHORTEST && is_light() {
            let (clean, area) =
                (clean.get_or_insert_with(|| image.clone()), area.grown(1).intersection(image.bounds()));
            for at in (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| Point::new(x, y))) {
                // Its red channel is what the page was before the wave.
                let own = &mut clean.row_mut(at.y)[at.x as usize];
                *own = if own[0] > own[1] { [own[0]; 3] } else { *own };
            }
        }
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wave_goes_and_red_strokes_stay() {
        let mut page = Image::filled(80, 40, [255; 3]);
        page.fill(Rect::new(5, 5, 2, 10), [0; 3]);
        page.fill(Rect::new(50, 5, 12, 10), [255, 0, 0]);
        page.fill(Rect::new(66, 10, 5, 2), [255, 0, 0]);
        assert!(without_spelling_marks(&page).is_none());
        let mut marked = page.clone();
        (0..30).for_each(|x| marked.fill(Rect::new(4 + x, 16 + (x % 4 - 2).abs(), 1, 1), [255, 0, 0]));
        assert!(without_spelling_marks(&marked) == Some(page));
    }
}
