//! How far a table has scrolled between two pictures, by the rows that they share.

/// Each row's top, and what it says.
pub(super) type Rows = [(i32, String)];

const SLACK: i32 = 3;

#[derive(Debug, PartialEq)]
pub(super) enum Join {
    /// The rows have moved up by this many pixels.
    Moved(i32),
    /// They share too few rows.
    Apart,
    /// Rows that repeat fit in several ways.
    Unsure,
}

/// `expected` is how far they should have moved, unless the list ended first.
pub(super) fn of(old: &Rows, new: &Rows, expected: Option<i32>) -> Join {
    let pairs =
        old.iter().flat_map(|(y, text)| new.iter().filter(move |(_, own)| own == text).map(move |(now, _)| y - now));
    let mut shifts: Vec<i32> = pairs.filter(|shift| fits(old, new, *shift)).collect();
    shifts.sort_unstable();
    shifts.dedup_by(|next, first| *next - *first <= SLACK);
    if let Some(expected) = expected.filter(|expected| shifts.iter().any(|own| (own - expected).abs() <= SLACK)) {
        shifts.retain(|own| (-SLACK..=expected + SLACK).contains(own));
    }
    match shifts[..] {
        [] => Join::Apart,
        [shift] => Join::Moved(if shift.abs() <= 1 { 0 } else { shift }),
        _ => Join::Unsure,
    }
}

fn fits(old: &Rows, new: &Rows, shift: i32) -> bool {
    let has =
        |rows: &Rows, y: i32, text: &str| rows.iter().any(|(own, other)| (own - y).abs() <= SLACK && other == text);
    // A row at either end may be half hidden.
    let inner = |rows: &Rows| {
        rows.get(1).zip(rows.iter().nth_back(1)).map_or(0..0, |(first, last)| first.0 - SLACK..last.0 + SLACK)
    };
    let misses = |from: &Rows, to: &Rows, shift: i32| {
        from.iter()
            .filter(|(y, text)| {
                inner(from).contains(y) && inner(to).contains(&(y - shift)) && !has(to, y - shift, text)
            })
            .count()
    };
    let shared = old.iter().filter(|(y, text)| has(new, y - shift, text)).count();
    shared >= old.len().min(2) && misses(old, new, shift).max(misses(new, old, -shift)) * 4 <= shared
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(list: &[u32], scrolled: i32) -> Vec<(i32, String)> {
        let rows = (0..).zip(list).map(|(index, row)| (index * 20 - scrolled, row.to_string()));
        rows.filter(|(y, _)| (0..240).contains(y)).collect()
    }

    #[test]
    fn a_join_is_the_true_one_or_none() {
        let (mut random, mut joined) = (fastrand::Rng::with_seed(18), 0);
        for _ in 0..3000 {
            // From all alike to all different.
            let variety = random.u32(1..40);
            let list: Vec<u32> = (0..40).map(|_| random.u32(..variety)).collect();
            let (from, shift) = (random.i32(0..200), random.i32(0..160));
            let expected = random.bool().then(|| shift + random.i32(0..2) * random.i32(0..100));
            if let Join::Moved(found) = of(&screen(&list, from), &screen(&list, from + shift), expected) {
                assert!((found - shift).abs() <= 1, "{list:?} from {from} by {shift}: {found}");
                joined += 1;
            }
        }
        assert!(joined > 2500, "{joined}");
    }

    #[test]
    fn rows_that_are_all_alike_cannot_be_joined() {
        assert_eq!(of(&screen(&[7; 40], 0), &screen(&[7; 40], 60), Some(60)), Join::Unsure);
    }

    #[test]
    fn screens_that_share_no_row_are_apart() {
        let list: Vec<u32> = (0..40).collect();
        assert_eq!(of(&screen(&list, 0), &screen(&list, 240), None), Join::Apart);
    }
}
