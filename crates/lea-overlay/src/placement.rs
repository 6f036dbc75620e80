//! Where things stand. A size is given as a point.

use lea_core::{Point, Rect};
use lea_desktop::Monitor;

/// The one that holds most of `subject`, or else the nearest; the first when there is no subject.
pub fn monitor_of(monitors: &[Monitor], subject: Option<Rect>) -> Monitor {
    let distance = |area: Rect| subject.map(|subject| (-area.intersection(subject).area(), area.gap(subject) as i64));
    *monitors.iter().min_by_key(|monitor| distance(monitor.area)).expect("a desktop has a monitor")
}

/// Next to `subject`, hiding as little as it can of it, and then of `others`.
pub fn beside(size: Point, subject: Rect, others: &[Rect], screen: Rect) -> Rect {
    let wider = others.iter().scan(subject, |all, other| {
        *all = all.union(*other);
        Some(*all)
    });
    let places = [subject].into_iter().chain(wider).flat_map(|area| around(size, area, screen));
    places.min_by_key(|place| (hidden(*place, &[subject]), hidden(*place, others))).unwrap_or_default()
}

fn around(size: Point, subject: Rect, screen: Rect) -> [Rect; 8] {
    let (left, above) = (subject.x - size.x, subject.y - size.y);
    let (flush_right, flush_bottom) = (subject.right() - size.x, subject.bottom() - size.y);
    // The right comes first, since a form goes on below and has its labels on the left.
    let corners = [
        (subject.right(), subject.y),
        (subject.x, subject.bottom()),
        (subject.x, above),
        (left, subject.y),
        (subject.right(), flush_bottom),
        (flush_right, subject.bottom()),
        (flush_right, above),
        (left, flush_bottom),
    ];
    corners.map(|(x, y)| kept_in(Rect::new(x, y, size.x, size.y), screen))
}

/// At the top, as near the middle as `avoid` allows. With `may_sink`, at the bottom if only that is clear.
pub fn at_edge(size: Point, avoid: &[Rect], screen: Rect, may_sink: bool) -> Rect {
    let middle = screen.centre().x - size.x / 2;
    let best_at = |y: i32| {
        let lefts = avoid.iter().flat_map(|area| [area.x - size.x, area.right()]).chain([middle]);
        let places = lefts.map(|x| kept_in(Rect::new(x, y, size.x, size.y), screen));
        places.min_by_key(|place| (hidden(*place, avoid), (place.x - middle).abs())).unwrap_or_default()
    };
    let (top, bottom) = (best_at(screen.y), best_at(screen.bottom() - size.y));
    if may_sink && hidden(top, avoid) > 0 && hidden(bottom, avoid) == 0 { bottom } else { top }
}

/// Centred under `subject`, or over it at the bottom of the screen.
pub fn under(size: Point, subject: Rect, screen: Rect) -> Rect {
    let y = if subject.bottom() + size.y <= screen.bottom() { subject.bottom() } else { subject.y - size.y };
    kept_in(Rect::new(subject.centre().x - size.x / 2, y, size.x, size.y), screen)
}

pub fn kept_in(area: Rect, screen: Rect) -> Rect {
    let x = area.x.min(screen.right() - area.width).max(screen.x);
    Rect { x, y: area.y.min(screen.bottom() - area.height).max(screen.y), ..area }
}

fn hidden(place: Rect, areas: &[Rect]) -> i64 {
    areas.iter().map(|area| area.intersection(place).area()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    fn screen(random: &mut Rng) -> Rect {
        Rect::new(random.i32(-2000..2000), random.i32(-999..999), random.i32(640..2000), random.i32(480..1200))
    }

    fn area_on(screen: Rect, random: &mut Rng) -> Rect {
        let (x, y) = (random.i32(-99..screen.width), random.i32(-99..screen.height));
        Rect::new(x, y, random.i32(1..screen.width), random.i32(1..screen.height)).moved(screen.origin())
    }

    #[test]
    fn a_card_stays_on_the_screen_and_off_its_control_wherever_there_is_room() {
        let mut random = Rng::with_seed(6);
        for _ in 0..3000 {
            let (screen, size) = (screen(&mut random), Point::new(random.i32(99..600), random.i32(40..400)));
            let (control, other) = (area_on(screen, &mut random), area_on(screen, &mut random));
            let place = beside(size, control, &[other], screen);
            let has_room = (control.x - screen.x).max(screen.right() - control.right()) >= size.x
                || (control.y - screen.y).max(screen.bottom() - control.bottom()) >= size.y;
            assert!(screen.encloses(place) && (place.width, place.height) == (size.x, size.y));
            assert!(!has_room || !place.overlaps(control), "{place:?} covers {control:?} on {screen:?}");
            assert!(!screen.overlaps(control) || beside(size, control, &[], screen).gap(control) == 0.0);
            let both = control.union(other);
            assert!(screen.bottom() - both.bottom() < size.y || !place.overlaps(other));
        }
    }

    #[test]
    fn a_badge_takes_the_clear_place_nearest_the_middle() {
        let mut random = Rng::with_seed(7);
        for _ in 0..300 {
            let (screen, size) = (screen(&mut random), Point::new(random.i32(99..400), 30));
            let avoid: Vec<Rect> = (0..random.usize(..6)).map(|_| area_on(screen, &mut random)).collect();
            let off_centre = |place: Rect| (place.centre().x - screen.centre().x).abs();
            let clear = |y| {
                let places = (screen.x..=screen.right() - size.x).map(|x| Rect::new(x, y, size.x, size.y));
                places.filter(|place| hidden(*place, &avoid) == 0).map(off_centre).min()
            };
            let (top, bottom) = (clear(screen.y), clear(screen.bottom() - size.y));
            for (may_sink, nearest) in [(false, top), (true, top.or(bottom))] {
                let place = at_edge(size, &avoid, screen, may_sink);
                assert!(screen.encloses(place) && (place.y == screen.y || (may_sink && top.is_none())));
                assert_eq!((hidden(place, &avoid) == 0).then(|| off_centre(place)), nearest);
                assert!(!under(Point::new(300, 99), place, screen).overlaps(place));
            }
        }
    }

    #[test]
    fn the_monitor_is_the_one_with_most_of_the_subject() {
        let monitors = [0, -1000].map(|x| Monitor { area: Rect::new(x, 0, 1000, 800), scale: 1.0 });
        let at = |x| Some(Rect::new(x, 50, 100, 20));
        for (subject, expected) in [(None, 0), (at(-40), 0), (at(-60), 1), (at(-5000), 1), (at(5000), 0)] {
            assert_eq!(monitor_of(&monitors, subject), monitors[expected]);
        }
    }
}
