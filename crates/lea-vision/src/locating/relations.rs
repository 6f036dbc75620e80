//! What a target's hints say about each candidate.

use super::anchors::REACH_PIXELS;
use super::result::Ranking;
use super::text_index::TextIndex;
use crate::parsed_screen::{is_inside, same_column, same_row};
use lea_core::text::digits;
use lea_core::{Hints, Rect};

/// What a relation counts for when another candidate stands between the text and this one.
const SECOND_IN_LINE: f32 = 0.3;

/// The hints' texts, each with where it stands today.
pub(super) struct Relations<'a> {
    page: &'a TextIndex<'a>,
    hints: &'a Hints,
    zoom: f32,
    near: Vec<Vec<Rect>>,
    above: Option<Vec<Rect>>,
    left: Option<Vec<Rect>>,
    row: Vec<Vec<Rect>>,
    excluded: Vec<Vec<Rect>>,
    title: Option<Vec<Rect>>,
}

impl<'a> Relations<'a> {
    pub fn new(page: &'a TextIndex<'a>, hints: &'a Hints, zoom: f32) -> Self {
        let all = |texts: &[String]| texts.iter().map(|text| page.roughly(text)).collect();
        let one = |text: &str| (!text.trim().is_empty()).then(|| page.roughly(text));
        // These name a record, so no letter is forgiven.
        let exactly = |text: &String| {
            let cut_otherwise = page.nearly(text, &[]).into_iter().filter(|phrase| page.bears_out(phrase, text));
            page.exactly(text).into_iter().chain(cut_otherwise.map(|phrase| phrase.bounds)).collect()
        };
        Self {
            page,
            hints,
            zoom,
            near: all(&hints.near_text),
            above: one(&hints.below_text),
            left: one(&hints.right_of_text),
            row: hints.same_row_as_text.iter().map(exactly).collect(),
            excluded: all(&hints.exclude_near_text),
            title: one(&hints.within_container_text),
        }
    }

    pub fn names_a_row(&self) -> bool {
        !self.row.is_empty()
    }

    pub fn is_on_its_row(&self, candidate: Rect) -> bool {
        self.row.iter().all(|places| places.iter().any(|place| same_row(*place, candidate)))
    }

    /// Whether another row of the same name has a control like `candidate`, whatever that was taken for.
    pub fn is_row_doubled(&self, candidate: Rect) -> bool {
        self.page.view.controls.iter().map(|other| other.bounds).any(|other| {
            !same_row(other, candidate)
                && Rect { y: candidate.y, ..other }.iou(candidate) > 0.8
                && self.is_on_its_row(other)
                && self.page.are_listed_together(candidate, other)
        })
    }

    /// Whether the texts that name the row of `candidate` could be no others.
    pub fn is_row_sure(&self, candidate: Rect) -> bool {
        self.row.iter().zip(&self.hints.same_row_as_text).all(|(places, text)| {
            let is_sure = |place: &Rect| {
                let is_record = !digits(text).is_empty() || self.page.view.header_of(*place).is_some();
                !is_record || self.page.confirms(*place, text)
            };
            places.iter().filter(|place| same_row(**place, candidate)).any(is_sure)
        })
    }

    /// The constraint that `candidate`, one of `all`, breaks.
    pub fn objection(&self, candidate: Rect, all: &[Rect]) -> Option<Ranking> {
        if (candidate.area() as f32) < self.hints.min_area as f32 * self.zoom * self.zoom {
            Some(Ranking::TooSmall)
        } else if self.is_contained(candidate, all) == Some(false) {
            Some(Ranking::OutsideContainer)
        } else {
            self.is_excluded(candidate, all).then_some(Ranking::Excluded)
        }
    }

    /// A title heads the panel that it stands in or on. In a panel that holds several sections, it heads the
    /// candidates nearest under it.
    pub fn is_contained(&self, candidate: Rect, all: &[Rect]) -> Option<bool> {
        let heads = |title: &Rect| {
            let panel = panel_titled(self.page, *title);
            let is_within = |other: Rect| panel.is_none_or(|panel| is_inside(other, panel));
            let distance = |other: Rect| self.distance_from(*title, other).filter(|_| is_within(other));
            let nearest = all
                .iter()
                .copied()
                .filter_map(|other| Some((distance(other)?, other)))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let is_in_first_section = |first: Rect| {
                first == candidate
                    || (same_column(first, candidate) && !is_heading_between(self.page, *title, first, candidate))
            };
            distance(candidate).is_some() && nearest.is_some_and(|(_, first)| is_in_first_section(first))
        };
        self.title.as_ref().map(|titles| titles.iter().any(heads))
    }

    /// An excluded text claims the candidate nearest to it, unless one of the target's own texts is as near.
    fn is_excluded(&self, candidate: Rect, all: &[Rect]) -> bool {
        let companions = self.row.iter().chain(&self.near).chain(&self.left).chain(&self.above).chain(&self.title);
        let distances = companions.flatten().filter_map(|text| self.distance_from(*text, candidate));
        let companion = distances.fold(f32::MAX, f32::min);
        self.excluded.iter().flatten().any(|text| {
            // One that a person wrote may also be a note under the control, or after it.
            let distance = |other: Rect| self.distance_from(*text, other);
            match distance(candidate) {
                Some(own) => own < companion && all.iter().all(|other| distance(*other).is_none_or(|far| far >= own)),
                None => {
                    all.iter().all(|other| distance(*other).is_none() && text.gap(*other) >= text.gap(candidate))
                        && all.len() > 1
                        && text.gap(candidate) <= self.reach()
                }
            }
        })
    }

    /// A text speaks of what is on its row or under it, never of what is above. Along the row it carries far.
    fn distance_from(&self, text: Rect, other: Rect) -> Option<f32> {
        let across = (other.x - text.right()).max(text.x - other.right()).max(0) as f32;
        let across = across * if other.right() < text.x { 3.0 } else { 1.0 };
        if same_row(text, other) {
            Some(across * 0.02)
        } else {
            (other.y > text.y).then(|| self.page.unit() + (other.y - text.bottom()).max(0) as f32 + across * 0.5)
        }
    }

    fn reach(&self) -> f32 {
        (REACH_PIXELS * self.zoom).max(self.page.unit() * 20.0)
    }

    /// In full for the candidate nearest to each `near_text`, and much less for the others.
    pub fn nearness(&self, candidate: Rect, all: &[Rect]) -> Option<f32> {
        let to = |place: &Rect| {
            let distance =
                |other: Rect| place.gap(other) + self.page.unit() * if same_row(*place, other) { 0.5 } else { 4.0 };
            let distance = |other: Rect| distance(other) * if same_row(*place, other) { 0.4 } else { 1.0 };
            let nearest = all.iter().copied().map(distance).fold(f32::MAX, f32::min);
            if place.gap(candidate) <= self.reach() { (nearest / distance(candidate)).powi(4) } else { 0.0 }
        };
        mean(
            self.near
                .iter()
                .filter(|places| !places.is_empty())
                .map(|places| places.iter().map(to).fold(0.0, f32::max)),
        )
    }

    pub fn alignment(&self, candidate: Rect, all: &[Rect]) -> Option<f32> {
        let in_line = |places: &Vec<Rect>, leads: &dyn Fn(Rect, Rect) -> bool| {
            let credit = |text: &Rect| {
                let is_before = |other: &Rect| leads(*text, *other) && text.gap(*other) < text.gap(candidate);
                if all.iter().any(is_before) { SECOND_IN_LINE } else { 1.0 }
            };
            places.iter().filter(|text| leads(**text, candidate)).map(credit).fold(0.0, f32::max)
        };
        let slack = self.page.view.text_height * 12;
        let is_above = |text: Rect, other: Rect| {
            !same_row(text, other) && text.y < other.y && same_column(Rect { width: text.width + slack, ..text }, other)
        };
        let is_left = |text: Rect, other: Rect| same_row(text, other) && text.x < other.x;
        // A text that has gone says nothing against anyone.
        let above = self.above.iter().filter(|places| !places.is_empty()).map(|places| in_line(places, &is_above));
        let left = self.left.iter().filter(|places| !places.is_empty()).map(|places| in_line(places, &is_left));
        let on_row = |places: &Vec<Rect>| f32::from(places.iter().any(|place| same_row(*place, candidate)));
        mean(above.chain(left).chain(self.row.iter().filter(|places| !places.is_empty()).map(on_row)))
    }

    pub fn overlap(&self, candidate: Rect) -> f32 {
        let shared = |region: Rect| region.zoomed(self.zoom).intersection(candidate).area() as f32;
        self.hints.within_region.map_or(0.0, |region| shared(region) / candidate.area().max(1) as f32)
    }
}

/// The frame that starts just under `title` or that it stands on, or else the panel around it.
fn panel_titled(page: &TextIndex, title: Rect) -> Option<Rect> {
    let size = page.view.text_height;
    let is_under = |panel: &&Rect| {
        panel.height > size * 3
            && same_column(**panel, title)
            && (title.y..=title.bottom() + size).contains(&panel.y)
            && !page.view.controls.iter().any(|control| control.bounds == **panel)
    };
    page.view.boxes.iter().filter(is_under).max_by_key(|panel| panel.area()).copied().or(page.view.panel_of(title))
}

/// Whether a line that stands like `title`, alone on its row, parts `first` from `later`.
fn is_heading_between(page: &TextIndex, title: Rect, first: Rect, later: Rect) -> bool {
    let lines = || page.view.lines.iter().map(|line| line.bounds);
    let is_alone = |line: Rect| {
        let others = lines().chain(page.view.controls.iter().map(|control| control.bounds));
        !others
            .filter(|other| *other != line && page.view.is_one_line(*other))
            .any(|other| same_row(other, line) && (title.x..later.right()).contains(&other.x))
    };
    let is_aligned = |line: Rect| (line.x - title.x).abs().min((line.centre().x - title.centre().x).abs()) <= 3;
    lines().any(|line| line.y > first.bottom() && line.bottom() < later.y && is_aligned(line) && is_alone(line))
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}
