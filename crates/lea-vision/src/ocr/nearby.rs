//! Finds the boxes near a place without looking at all of them.

use lea_core::Rect;

const CELL: i32 = 32;

pub struct Nearby {
    area: Rect,
    boxes: Vec<Rect>,
    cells: Vec<Vec<u32>>,
}

impl Nearby {
    pub fn new(boxes: impl Iterator<Item = Rect>) -> Self {
        let boxes: Vec<Rect> = boxes.collect();
        let area = boxes.iter().copied().reduce(Rect::union).unwrap_or_default();
        let mut cells = vec![Vec::new(); ((area.width / CELL + 1) * (area.height / CELL + 1)) as usize];
        for (index, &bounds) in boxes.iter().enumerate() {
            cells_of(area, bounds).for_each(|cell| cells[cell].push(index as u32));
        }
        Self { area, boxes, cells }
    }

    /// The boxes that overlap `around` once it is grown by `across` and `down`, by their index.
    pub fn search(&self, around: Rect, across: i32, down: i32) -> Vec<usize> {
        let place = Rect::new(around.x - across, around.y - down, around.width + 2 * across, around.height + 2 * down);
        let listed = cells_of(self.area, place).flat_map(|cell| &self.cells[cell]).map(|&index| index as usize);
        let mut found: Vec<usize> = listed.filter(|&index| self.boxes[index].overlaps(place)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

fn cells_of(area: Rect, place: Rect) -> impl Iterator<Item = usize> {
    let place = place.intersection(area).moved(-area.origin());
    let rows = if place.is_empty() { 0..0 } else { place.y / CELL..(place.bottom() - 1) / CELL + 1 };
    let columns = place.x / CELL..=(place.right() - 1) / CELL;
    rows.flat_map(move |row| columns.clone().map(move |column| (row * (area.width / CELL + 1) + column) as usize))
}

/// Sorts into rows from top to bottom, and each row from left to right.
pub fn sort_for_reading<T>(items: &mut [T], bounds: impl Fn(&T) -> Rect) {
    items.sort_by_key(|item| bounds(item).centre().y);
    let mut rest = items;
    while let Some(first) = rest.first().map(&bounds) {
        let beside = |other: Rect| other.centre().y - first.centre().y <= first.height.max(other.height).min(24) / 2;
        let length = rest.iter().take_while(|item| beside(bounds(item))).count();
        let (row, later) = rest.split_at_mut(length);
        row.sort_by_key(|item| bounds(item).x);
        rest = later;
    }
}
