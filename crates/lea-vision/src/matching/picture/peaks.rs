//! Keeps one place for each copy, out of the many neighbouring ones that match.

use crate::matching::SAME_PLACE;
use lea_core::{Point, Rect};

/// The best of each group of overlapping places, the best first. All have the size of `picture`, and lie in `screen`.
///
/// Each peak marks the corners that it hides, so that thousands of copies need not be compared two by two.
pub fn peaks(mut found: Vec<(Rect, f32)>, picture: Rect, screen: Rect) -> Vec<(Rect, f32)> {
    found.sort_by(|a, b| b.1.total_cmp(&a.1).then((a.0.y, a.0.x).cmp(&(b.0.y, b.0.x))));
    let overlaps = |x: i32, y: i32| picture.iou(picture.moved(Point::new(x, y))) > SAME_PLACE;
    let reaches: Vec<i32> = (0..picture.height).map(|y| (0..).take_while(|x| overlaps(*x, y)).count() as i32).collect();

    let mut hidden: Vec<Vec<bool>> = vec![Vec::new(); screen.height as usize];
    found.retain(|(place, _)| {
        if hidden[place.y as usize].get(place.x as usize) == Some(&true) {
            return false;
        }
        for y in (place.y - picture.height + 1).max(0)..place.bottom() {
            let (row, reach) = (&mut hidden[y as usize], reaches[y.abs_diff(place.y) as usize]);
            if reach > 0 {
                row.resize(screen.width as usize, false);
                row[(place.x + 1 - reach).max(0) as usize..(place.x + reach) as usize].fill(true);
            }
        }
        true
    });
    found
}
