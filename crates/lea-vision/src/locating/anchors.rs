//! The texts around a target: choosing them, and letting them vouch for a candidate.

use super::candidates::is_nameless;
use super::text_index::TextIndex;
use crate::Line;
use crate::colour::contrast;
use crate::controls::quantile;
use crate::parsed_screen::{is_inside, same_column, same_row};
use lea_core::{Anchor, Point, Rect, Role, Target};

const MOST: usize = 5;
pub(super) const REACH_PIXELS: f32 = 300.0;
/// A text in another panel counts as this many times further: it may be another window's, or move apart.
const OTHER_PANEL: f32 = 3.0;
/// Text under a veil has less than this share of the contrast of the text over it.
const VEILED: f32 = 0.7;
/// In text heights. A twin further off has other neighbours.
const CLOSE_TWIN: f32 = 25.0;

fn anchor(bounds: Rect) -> Point {
    Point::new(bounds.x, bounds.centre().y)
}

/// The texts that are likely to be there next time, the nearest first: not what fields or other rows hold, and
/// not repeated ones.
pub(super) fn telling<'a>(page: &TextIndex<'a>, target: &Target) -> Vec<&'a Line> {
    let (view, bounds) = (page.view, target.bounds);
    let has_own_text = target.role != Role::Area || !target.label.is_empty();
    let is_data = |line: &Line| {
        let in_other_field =
            view.holder_of(line.bounds).is_some_and(|field| field.bounds == bounds || !field.bounds.overlaps(bounds));
        let in_other_row =
            view.header_of(line.bounds).is_some() && (target.role == Role::Row || !same_row(line.bounds, bounds));
        in_other_field
            || in_other_row
            || (has_own_text && is_inside(line.bounds, bounds))
            || is_inside(bounds, line.bounds)
    };
    // Several figures on a line are a status bar's, or a total's.
    let is_counter = |line: &Line| {
        let figures = line.words.iter().filter(|word| word.text.contains(|sign: char| sign.is_ascii_digit()));
        target.role.is_value_box() && figures.count() > 1 && !same_row(line.bounds, bounds)
    };
    let is_telling = |line: &&Line| {
        line.text.contains(char::is_alphanumeric)
            && !line.text.contains('\u{fffd}')
            && !line.is_drawing()
            && line.words.iter().filter(|word| word.confidence < 0.5).count() * 2 <= line.words.len()
            && page.is_unique(&line.text)
            && !is_data(line)
            && !is_counter(line)
    };
    let (mut lines, panel) = (view.lines.iter().filter(is_telling).collect::<Vec<_>>(), view.panel_of(bounds));
    // What shows through the veil around a dialog is the page's data.
    let is_within = |line: &Line| panel.is_none_or(|panel| is_inside(line.bounds, panel));
    let firmest = view.lines.iter().filter(|line| is_within(line)).map(|line| contrast(page.image, line.bounds)).max();
    let is_firm =
        |line: &Line| f32::from(contrast(page.image, line.bounds)) >= f32::from(firmest.unwrap_or(0)) * VEILED;
    let outside: Vec<&Line> =
        view.lines.iter().filter(|line| !is_within(line) && line.bounds.gap(bounds) <= REACH_PIXELS * 2.0).collect();
    if outside.iter().filter(|line| is_firm(line)).count() * 3 < outside.len() {
        lines.retain(|line| is_within(line) || is_firm(line));
    }
    lines.sort_by_cached_key(|line| {
        let is_outside = panel.is_some_and(|panel| !is_inside(line.bounds, panel));
        ((line.bounds.gap(bounds) + page.unit()) * if is_outside { OTHER_PANEL } else { 1.0 }) as i32
    });
    lines
}

pub(super) fn choose(page: &TextIndex, target: &Target, telling: &[&Line]) -> Vec<Anchor> {
    let bounds = target.bounds;
    // What tells twins apart, or names a spreadsheet's cell, may stand far away along the row or the column.
    let needs_more = target.has_twins || target.role == Role::Area;
    let telling = || telling.iter().copied();
    let leading = telling().filter(|line| needs_more && same_row(line.bounds, bounds) && line.bounds.x < bounds.x);
    let heading = telling()
        .filter(|line| target.role == Role::Area && same_column(line.bounds, bounds) && line.bounds.y < bounds.y);
    let mut chosen: Vec<&Line> = leading.take(2).chain(heading.take(1)).collect();
    let reach = REACH_PIXELS.max(page.unit() * 20.0);
    for line in telling() {
        let is_near = line.bounds.gap(bounds) <= reach || (needs_more && chosen.len() < 3);
        if chosen.len() < MOST && is_near && !chosen.contains(&line) {
            chosen.push(line);
        }
    }
    let in_text_heights = |pixels: i32| (f64::from(pixels) / f64::from(page.unit()) * 100.0).round() / 100.0;
    let describe = |line: &Line| {
        let offset = anchor(line.bounds) - anchor(bounds);
        let [right, down, width] = [offset.x, offset.y, line.bounds.width].map(in_text_heights);
        Anchor { text: line.text.clone(), right, down, width }
    };
    chosen.into_iter().map(describe).collect()
}

/// A target's neighbours, as they stand on today's screen.
pub(super) struct AnchorMatches {
    anchors: Vec<AnchorMatch>,
    /// Today's pixels in one text height.
    unit: f32,
    /// Today's size over the taught size.
    pub zoom: f32,
    /// When nothing but they tells the target from one beside it, only their places count, to within this.
    strictness: Option<f32>,
}

struct AnchorMatch {
    /// From the target to the text, in text heights.
    right: f32,
    down: f32,
    places: Vec<Rect>,
    weight: f32,
}

impl AnchorMatches {
    pub fn new(page: &TextIndex, target: &Target) -> Self {
        let anchor_match = |near: &Anchor| {
            let (right, down) = (near.right as f32, near.down as f32);
            let weight = if down.abs() <= 0.6 { 2.0 } else { 1.0 / (1.0 + right.hypot(down) / 10.0) };
            AnchorMatch { right, down, places: page.roughly(&near.text), weight }
        };
        let anchors: Vec<AnchorMatch> = target.neighbours.iter().map(anchor_match).collect();
        // A text's width tells the zoom far more finely than its height.
        let percents =
            anchors.iter().zip(&target.neighbours).filter_map(|(anchor_match, near)| match anchor_match.places[..] {
                [place] if near.width > 1.0 => {
                    Some((f64::from(place.width * 100) / near.width / f64::from(target.text_height)).round() as i32)
                }
                _ => None,
            });
        let by_height = match page.unit() / target.text_height as f32 {
            ratio if (0.72..1.39).contains(&ratio) => 1.0,
            ratio => ratio,
        };
        let zoom = quantile(percents, 0.5).map_or(by_height, |percent| percent as f32 / 100.0).clamp(0.25, 4.0);
        let strictness = match target.twin_distance as f32 {
            distance if distance > 0.0 && distance < CLOSE_TWIN => Some(distance * 0.45),
            _ => (is_nameless(target) && target.hints.same_row_as_text.is_empty()).then_some(f32::MAX),
        };
        Self { anchors, unit: target.text_height as f32 * zoom, zoom, strictness }
    }

    pub fn count(&self) -> usize {
        self.anchors.len()
    }

    /// Where those that can be seen stand.
    pub fn seen(&self) -> impl Iterator<Item = &[Rect]> {
        self.anchors.iter().map(|anchor_match| &anchor_match.places[..]).filter(|places| !places.is_empty())
    }

    /// From 0 to 1: how well they stand around `candidate`. One that is gone counts half against it.
    pub fn support(&self, candidate: Rect) -> f32 {
        let (mut agreeing, mut total) = (0.0, f32::EPSILON);
        for anchor_match in &self.anchors {
            let agreements = anchor_match.places.iter().map(|place| self.agreement(anchor_match, *place, candidate));
            agreeing += anchor_match.weight * agreements.fold(0.0, f32::max);
            total += anchor_match.weight * if anchor_match.places.is_empty() { 0.5 } else { 1.0 };
        }
        agreeing / total
    }

    /// In full where it stands as taught, and in part where it keeps its row, its column or its bearing.
    fn agreement(&self, anchor_match: &AnchorMatch, place: Rect, candidate: Rect) -> f32 {
        let offset = anchor(place) - anchor(candidate);
        let (right, down) = (offset.x as f32 / self.unit, offset.y as f32 / self.unit);
        let (across, along) = ((right - anchor_match.right).abs(), (down - anchor_match.down).abs());
        let distance = anchor_match.right.hypot(anchor_match.down);
        let is_in_place =
            across <= 1.2 + anchor_match.right.abs() * 0.15 && along <= 0.6 + anchor_match.down.abs() * 0.15;
        if let Some(limit) = self.strictness {
            f32::from(
                across.hypot(along) <= limit
                    && (is_in_place || (limit < CLOSE_TWIN && across.hypot(along) <= 1.5 + distance * 0.4)),
            )
        } else if anchor_match.down.abs() <= 0.6 {
            // Columns widen and narrow with their content, so along a row only the side matters much.
            match same_row(place, candidate) {
                true if across <= 1.2 + distance * 0.5 => 1.0,
                true if right * anchor_match.right > 0.0 && across <= 8.0 + distance => 0.8,
                true if across <= 30.0 => 0.4,
                _ => 0.0,
            }
        } else if is_in_place {
            1.0
        } else if across.hypot(along) <= 1.5 + distance * 0.5 && down * anchor_match.down > 0.0 {
            0.6
        } else if across <= 1.2 + anchor_match.right.abs() * 0.15 && along <= 40.0 {
            0.3
        } else {
            0.0
        }
    }

    /// Where a box of `size` must be, if the neighbours that can be seen are enough and nearly all say the same.
    pub fn vote(&self, size: Rect) -> Option<Rect> {
        let votes: Vec<(Point, f32)> = (self.anchors.iter())
            .filter_map(|anchor_match| match anchor_match.places[..] {
                [place] => {
                    let [x, y] =
                        [anchor_match.right, anchor_match.down].map(|length| (length * self.unit).round() as i32);
                    Some((anchor(place) - Point::new(x, y), anchor_match.weight))
                }
                _ => None,
            })
            .collect();
        let backers = |point: Point| votes.iter().filter(move |(other, _)| other.distance(point) <= self.unit * 0.6);
        let weight = |point: Point| backers(point).map(|(_, weight)| weight).sum::<f32>();
        let (best, _) = votes.iter().rev().max_by(|a, b| weight(a.0).total_cmp(&weight(b.0)))?;
        let cast: f32 = votes.iter().map(|(_, weight)| weight).sum();
        let total: f32 = self.anchors.iter().map(|anchor_match| anchor_match.weight).sum();
        let is_clear = backers(*best).count() >= self.count().min(2)
            && weight(*best) >= cast * 0.85
            && weight(*best) >= total * 0.4;
        is_clear.then(|| Rect { x: best.x, y: best.y - size.height / 2, ..size })
    }
}
