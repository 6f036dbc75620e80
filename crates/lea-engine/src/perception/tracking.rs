//! Follows a control from one picture to a later one by the texts around it, whatever has become of its own look.

use super::cache::PerceptionCache;
use super::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Image, Point, Rect, WindowId};
use lea_vision::{Line, changed_areas, same_row};

const MOST_WITNESSES: usize = 6;
/// A value of this many characters is unlikely to be in another box of the same name too.
const TELLING: usize = 10;
/// In pixels: how much two readings of one text may differ in place.
const SLACK: f32 = 2.5;

/// A box, with what was around it.
pub(crate) struct Place {
    window: WindowId,
    bounds: Rect,
    text_height: i32,
    around: Image,
    /// Where `around` lay in the window.
    corner: Point,
}

/// Where a box has gone.
#[derive(Clone, Copy)]
pub(crate) enum Whereabouts {
    Shown(Rect),
    /// Something is drawn over it there, or that is out of the window.
    Hidden(Rect),
}

impl Whereabouts {
    pub fn shown(self) -> Option<Rect> {
        if let Self::Shown(bounds) = self { Some(bounds) } else { None }
    }
}

impl Place {
    pub fn of(capture: &WindowCapture, bounds: Rect, text_height: i32) -> Self {
        let size = text_height;
        let (left, right) = (bounds.x - size * 50, bounds.right() + size * 12);
        let area = Rect::from_edges(left, bounds.y - size * 12, right, bounds.bottom() + size * 8);
        let area = area.intersection(capture.image.bounds());
        Self { window: capture.id(), bounds, text_height, around: capture.image.crop(area), corner: area.origin() }
    }

    /// Where it is on `now`. Its `label` must have gone with it.
    pub fn on(&self, perception: &PerceptionCache, now: &WindowCapture, label: &str) -> Option<Whereabouts> {
        (now.id() == self.window).then_some(())?;
        let lines = perception.control_parser().reader.read(&self.around);
        let lines: Vec<Line> = lines.into_iter().map(|line| line.moved(self.corner)).collect();
        let moved = self.bounds.moved(shift(&lines, self.bounds, label, &perception.view(now).lines)?);
        Some(if self.shows_at(now, moved) { Whereabouts::Shown(moved) } else { Whereabouts::Hidden(moved) })
    }

    fn shows_at(&self, now: &WindowCapture, moved: Rect) -> bool {
        let is_over_it = |area: &Rect| area.overlaps(moved.grown(-2)) && !self.halo(moved).encloses(*area);
        now.image.bounds().encloses(moved) && !self.changes(now, moved).iter().any(is_over_it)
    }

    /// Whether nothing near `moved` differs but the control itself. A plain panel shows only by its texts.
    pub fn is_clear(&self, now: &WindowCapture, moved: Rect) -> bool {
        self.changes(now, moved).iter().all(|area| self.halo(moved).encloses(*area))
    }

    /// As far as a focus ring or a label that floats up may reach.
    fn halo(&self, bounds: Rect) -> Rect {
        bounds.grown(self.text_height * 3 / 2)
    }

    /// What differs in the box, and just above and below it, now that it is at `moved`.
    fn changes(&self, now: &WindowCapture, moved: Rect) -> Vec<Rect> {
        let (reach, corner) = (self.text_height * 3, self.corner + moved.origin() - self.bounds.origin());
        let area = Rect { y: moved.y - reach, height: moved.height + reach * 2, ..moved };
        let area = area.intersection(now.image.bounds()).intersection(self.around.bounds().moved(corner));
        let areas = changed_areas(&self.around.crop(area.moved(-corner)), &now.image.crop(area));
        areas.into_iter().map(|own| own.moved(area.origin())).collect()
    }
}

/// How far the texts around `bounds` have moved, if they agree.
fn shift(old: &[Line], bounds: Rect, label: &str, new: &[Line]) -> Option<Point> {
    let keys: Vec<String> = new.iter().map(|line| match_key(&line.text)).collect();
    let moves = |line: &Line| -> Vec<Point> {
        let key = match_key(&line.text);
        let same = new.iter().zip(&keys).filter(|(_, own)| **own == key);
        same.map(|(own, _)| own.bounds.origin() - line.bounds.origin()).collect()
    };
    let backs = |line: &&Line, by: Point| moves(line).iter().any(|own| own.distance(by) <= SLACK);
    let is_level = |line: &&Line| same_row(line.bounds, bounds) && line.bounds.right() <= bounds.x;

    let mut near: Vec<&Line> = old.iter().filter(|line| !line.is_drawing()).collect();
    near.sort_by_key(|line| (line.bounds.gap(bounds) / if is_level(line) { 8.0 } else { 1.0 }) as i32);
    let name = near.iter().copied().find(|line| !label.is_empty() && match_key(&line.text) == match_key(label));
    let row: Vec<&Line> = near.iter().copied().filter(is_level).take(2).collect();
    // A form grows downwards, so what follows a control may move without it.
    let (mut witnesses, later): (Vec<&Line>, Vec<&Line>) =
        near.into_iter().partition(|line| line.bounds.y < bounds.bottom() && line.bounds.x < bounds.right());
    witnesses.truncate(MOST_WITNESSES);
    witnesses.retain(|line| !moves(line).is_empty());
    if witnesses.len() < 2 {
        witnesses.extend(later.into_iter().take(MOST_WITNESSES).filter(|line| !moves(line).is_empty()));
    }

    // A side pane stays where it is while the form scrolls, and may outnumber the form's own texts.
    let with_its_value = || {
        let inside = || old.iter().filter(|line| bounds.contains(line.bounds.centre()));
        let is_alone = |line: &&Line| old.iter().filter(|own| own.text == line.text).count() == 1;
        let mut telling = inside().filter(|line| line.text.chars().count() >= TELLING).filter(is_alone).map(moves);
        let by = telling.find(|moves| moves.len() == 1)?[0];
        (inside().count() > 1 && inside().all(|line| backs(&line, by))).then_some(by)
    };
    let support = |by: &Point| witnesses.iter().filter(|line| backs(line, *by)).count();
    let mut shifts = moves(name.or(witnesses.first().copied())?);
    shifts.retain(|by| row.is_empty() || row.iter().any(|line| backs(line, *by)));
    let most = shifts.iter().map(support).max().filter(|most| *most >= 2 && most * 2 >= witnesses.len());
    let Some(most) = most else { return with_its_value() };
    shifts.retain(|by| support(by) == most);
    if let [by] = shifts[..] { Some(by) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use lea_vision::Word;

    fn lines(texts: &[(&str, i32, i32)], down: i32) -> Vec<Line> {
        let line = |&(text, x, y): &(&str, i32, i32)| {
            Line::of(vec![Word { text: text.into(), bounds: Rect::new(x, y + down, 60, 12), confidence: 1.0 }], 1.0)
        };
        texts.iter().filter_map(line).filter(|line| line.bounds.y >= 0).collect()
    }

    const FORM: [(&str, i32, i32); 6] = [
        ("Name", 10, 10),
        ("Roy", 110, 10),
        ("Town", 10, 50),
        ("Brest", 110, 50),
        ("Note", 10, 90),
        ("Save", 110, 130),
    ];
    const TOWN: Rect = Rect::new(100, 44, 200, 24);

    #[test]
    fn a_box_goes_with_its_page_however_far_that_scrolls() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let down = random.i32(-50..300);
            assert_eq!(shift(&lines(&FORM, 0), TOWN, "Town", &lines(&FORM, down)), Some(Point::new(0, down)));
        }
    }

    #[test]
    fn a_box_stays_when_a_blank_twin_is_added_under_it() {
        let old = [("Payee", 110, 10), ("Date", 10, 10), ("Rent", 110, 50), ("Amount", 320, 50), ("Save", 320, 90)];
        let new = [("Payee", 110, 10), ("Date", 10, 10), ("Rent", 110, 50), ("Amount", 320, 90), ("Save", 320, 130)];
        assert_eq!(shift(&lines(&old, 0), TOWN, "", &lines(&new, 0)), Some(Point::new(0, 0)));
    }

    #[test]
    fn a_box_goes_with_its_label_and_a_long_value_though_a_side_pane_stays() {
        let pane = lines(&[("Alice", 0, 10), ("Bruno", 0, 30), ("Chloé", 0, 50)], 0);
        let page = |value, down| [lines(&[("Town", 110, 44), (value, 110, 56)], down), pane.clone()].concat();
        assert_eq!(shift(&page("Saint-Brieuc", 0), TOWN, "", &page("Saint-Brieuc", 70)), Some(Point::new(0, 70)));
        assert_eq!(shift(&page("Saint-Brieuc", 0), TOWN, "Town", &page("Saint-Nazaire", 70)), None);
        assert_eq!(shift(&page("Pau", 0), TOWN, "Town", &page("Pau", 70)), None);
    }

    #[test]
    fn a_box_is_lost_with_its_label_or_its_row() {
        let mut other = FORM;
        other[2].0 = "Country";
        for label in ["Town", ""] {
            assert_eq!(shift(&lines(&FORM, 0), TOWN, label, &lines(&other, 0)), None);
        }
    }
}
