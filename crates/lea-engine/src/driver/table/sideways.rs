//! A table that is wider than its window is read in strips, each at its own turn of the wheel.

use super::list::{keys, legible};
use super::{unsure_join, wheel};
use crate::driver::controls::row::UP;
use crate::driver::{Driver, StepResult, Timing};
use lea_core::Point;
use lea_core::text::similarity;
use lea_desktop::WindowId;
use lea_vision::DataTable;

const MOST_NOTCHES: i32 = 200;
pub(super) const LEFT: Point = Point { x: -1, y: 0 };

pub(super) struct Strip {
    /// From the left end.
    pub notches: i32,
    pub table: DataTable,
    /// Those of `table` that are read from it.
    pub columns: Vec<usize>,
}

/// `first` shows now, from its left end and with its header. It is left so.
pub(super) fn strips(driver: &mut Driver, window: WindowId, first: &DataTable) -> StepResult<Vec<Strip>> {
    let (area, mut seen, mut has_moved) = (first.bounds(), vec![first.clone()], false);
    while let Some(last) = seen.last().filter(|last| last.header.is_some()) {
        // A spreadsheet scrolls on over empty columns.
        let has_ended = last.title_bounds(last.titles().len() - 1).right() < area.x + area.width / 2;
        if (has_ended && seen.len() > 1) || !wheel::turn(driver, window, area, Point::new(1, 0))? {
            break;
        }
        // Each place is gone back to later, so one in mid-glide would never be found again.
        driver.settle_from_now(Timing::SAFE.aftermath * 2)?;
        let capture = legible(&wheel::capture(driver, window)?);
        let is_it = |own: &DataTable| own.header.zip(first.header).is_some_and(|(own, first)| own.overlaps(first));
        let now = DataTable::all(&capture.image, &driver.view(&capture)).into_iter().find(is_it);
        // A terminal passes a sideways turn on as a turn down.
        let stays = |now: &&DataTable| {
            (0..last.titles().len()).all(|own| {
                now.column(last.titles()[own]).is_some_and(|at| now.title_bounds(at).x == last.title_bounds(own).x)
            })
        };
        if now.as_ref().filter(stays).is_some_and(|now| keys(now) != keys(last)) && seen.len() == 1 {
            wheel::to_end(driver, window, area, Point::new(0, UP))?;
            break;
        }
        has_moved = true;
        match now.filter(|_| (seen.len() as i32) < MOST_NOTCHES) {
            Some(now) => seen.push(now),
            None if has_ended => break,
            None => return Err(unsure_join()),
        }
    }
    if has_moved {
        wheel::to_end(driver, window, area, LEFT)?;
    }
    let titles: Vec<Vec<&str>> = seen.iter().map(DataTable::titles).collect();
    tracing::debug!(positions = seen.len(), "looked sideways");
    let chosen = cover(&titles).ok_or_else(unsure_join)?;
    Ok(chosen.into_iter().map(|(at, columns)| Strip { notches: at as i32, table: seen[at].clone(), columns }).collect())
}

/// Given the titles at each position, the fewest positions that show every column whole, and which to take from each.
fn cover(positions: &[Vec<&str>]) -> Option<Vec<(usize, Vec<usize>)>> {
    // For each position, the number in the whole table of its first column that can be told, and where that stands.
    let (mut starts, mut count) = (vec![(0, 0)], positions[0].len());
    for pair in positions.windows(2) {
        let (number, from) = starts[starts.len() - 1];
        let place =
            |old: usize| pair[1].iter().rposition(|new| !new.is_empty() && similarity(new, pair[0][old]) > 0.85);
        let (mut old, mut new) = (from..pair[0].len()).rev().find_map(|old| Some((old, place(old)?)))?;
        count = count.max(number + old - from + pair[1].len() - new);
        // Columns that are frozen at the left stay, whatever scrolls by.
        while old > from && new > 0 && (place(old - 1) == Some(new - 1) || pair[0][old - 1].is_empty()) {
            (old, new) = (old - 1, new - 1);
        }
        starts.push((number + old - from, new));
    }
    let column = |at: usize, number: usize| {
        Some(number.checked_sub(starts[at].0)? + starts[at].1).filter(|own| *own < positions[at].len())
    };
    let is_last = |at: usize| at + 1 == positions.len();
    let ends_in_view =
        |at: usize, number: usize| column(at, number).is_some_and(|own| own + 1 < positions[at].len() || is_last(at));
    let is_whole = |at: usize, number: usize| ends_in_view(at, number) && (at == 0 || number > starts[at].0);
    let mut chosen: Vec<(usize, Vec<usize>)> = vec![(0, Vec::new())];
    for number in 0..count {
        let current = chosen[chosen.len() - 1].0;
        let mut later = current..positions.len();
        let whole = Some(current)
            .filter(|at| is_whole(*at, number))
            .or_else(|| later.clone().rfind(|at| is_whole(*at, number)));
        let at = whole.or_else(|| later.find(|at| ends_in_view(*at, number)))?;
        if at != current {
            chosen.push((at, Vec::new()));
        }
        chosen.last_mut()?.1.push(column(at, number)?);
    }
    Some(chosen)
}

#[cfg(test)]
mod tests {
    use super::cover;

    fn titles(positions: &[&'static str]) -> Option<String> {
        let positions: Vec<Vec<&str>> = positions.iter().map(|own| own.split(' ').collect()).collect();
        let taken = cover(&positions)?
            .into_iter()
            .map(|(at, columns)| columns.iter().map(|own| positions[at][*own]).collect::<String>());
        Some(taken.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn each_column_is_taken_once_and_never_from_an_edge() {
        assert_eq!(titles(&["a b c"]).as_deref(), Some("abc"));
        assert_eq!(titles(&["a b c d", "b c d e", "c d e f", "d e f g"]).as_deref(), Some("abc de fg"));
        assert_eq!(titles(&["k a b c", "k b c d", "k c d e"]).as_deref(), Some("kab c de"));
        assert_eq!(titles(&["a b c", "e f g"]), None);
    }
}
