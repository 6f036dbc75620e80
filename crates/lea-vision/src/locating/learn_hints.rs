//! Fills in a new target's neighbours and hints, and notes what could be taken for it.

use super::anchors::{self, AnchorMatches, REACH_PIXELS};
use super::candidates::{CandidateFinder, HAS_SIBLING, Tolerance};
use super::copies;
use super::relations::Relations;
use super::scorer::Scorer;
use super::text_index::{TextIndex, is_stacked};

use crate::Line;
use crate::parsed_screen::{same_column, same_row};
use lea_core::text::{digits, match_key};
use lea_core::{Hints, Rect, Role, Target};

/// Another drawing this alike is the same icon again.
const TWIN_SHAPE: f32 = 0.97;
const TWIN_PICTURE: f32 = 0.98;
const SIBLING_PICTURE: f32 = 0.8;
/// A cell with this many digits, first on its row, names the record.
const IDENTIFIER_DIGITS: usize = 3;
const MOST_EXCLUDED: usize = 3;

pub(super) fn describe_surroundings(page: &TextIndex, target: &mut Target) {
    let (rivals, sibling) = rivals(page, target);
    let telling = anchors::telling(page, target);
    let scorer = Scorer::new(page, target);
    let twins: Vec<Rect> = rivals.iter().copied().filter(|rival| !scorer.lost_its_frame(*rival)).collect();
    let identifier = identifier(page, target, &telling);

    let is_sibling =
        |(place, _): &(Rect, f32)| !place.overlaps(target.bounds) && !twins.iter().any(|twin| twin.overlaps(*place));
    let has_like_picture =
        target.role == Role::Icon && copies(page.image, target, SIBLING_PICTURE).iter().any(is_sibling);
    target.sibling_likeness = rounded(sibling).max(if has_like_picture { HAS_SIBLING } else { 0.0 });
    target.has_twins = !twins.is_empty() || identifier.is_some();
    target.neighbours = anchors::choose(page, target, &telling);
    target.hints = hints(page, target, &telling, &twins);
    if let Some(identifier) = identifier {
        target.hints.same_row_as_text = vec![identifier.text.clone()];
    }
    drop_misleading_hints(page, target, &twins);

    let (scorer, all) = (Scorer::new(page, target), [&[target.bounds], &rivals[..]].concat());
    let left: Vec<Rect> = rivals.iter().copied().filter(|rival| scorer.objection(*rival, &all).is_none()).collect();
    let distances =
        left.iter().filter(|rival| twins.contains(rival)).map(|twin| twin.centre().distance(target.bounds.centre()));
    target.twin_distance =
        distances.reduce(f32::min).map_or(0.0, |pixels| (f64::from(pixels / page.unit()) * 10.0).ceil() / 10.0);
    let anchors = AnchorMatches::new(page, target);
    target.twin_support = rounded(left.iter().map(|rival| anchors.support(*rival).max(0.01)).fold(0.0, f32::max));
}

/// A text may be the target's nearest, and yet nearer to one of its twins.
fn drop_misleading_hints(page: &TextIndex, target: &mut Target, twins: &[Rect]) {
    let (bounds, hints) = (target.bounds, &mut target.hints);
    let all = [&[bounds], twins].concat();
    let favours_it = |alone: Hints| {
        let relations = Relations::new(page, &alone, 1.0);
        relations.nearness(bounds, &all).or(relations.alignment(bounds, &all)).is_some_and(|credit| credit > 0.99)
    };
    hints.near_text.retain(|text| favours_it(Hints { near_text: vec![text.clone()], ..Hints::default() }));
    if !favours_it(Hints { below_text: hints.below_text.clone(), ..Hints::default() }) {
        hints.below_text.clear();
    }
    if !favours_it(Hints { right_of_text: hints.right_of_text.clone(), ..Hints::default() }) {
        hints.right_of_text.clear();
    }
}

fn rounded(share: f32) -> f64 {
    (f64::from(share.clamp(0.0, 1.0)) * 100.0).round() / 100.0
}

/// The other places that carry the same name or drawing, and how alike the likest different drawing is.
fn rivals(page: &TextIndex, target: &Target) -> (Vec<Rect>, f32) {
    let finder = CandidateFinder::new(page, target);
    let is_other = |place: &Rect| !place.overlaps(target.bounds);
    let shapes = finder.shapes.iter().filter(|(place, _)| is_other(place));
    let (same, different): (Vec<_>, Vec<_>) = shapes.partition(|(_, score)| *score >= TWIN_SHAPE);
    let is_nameless = target.text.is_empty() && target.label.is_empty();
    let places: Vec<Rect> = match target.role {
        Role::Icon => {
            let copies = copies(page.image, target, TWIN_PICTURE);
            same.into_iter().chain(&copies).map(|(place, _)| *place).collect()
        }
        _ => finder
            .at(if is_nameless { Tolerance::Nameless } else { Tolerance::Exact })
            .iter()
            .map(|proposed| proposed.bounds)
            .collect(),
    };
    (places.into_iter().filter(is_other).collect(), different.iter().map(|(_, score)| *score).fold(0.0, f32::max))
}

/// The code that heads the table row of `target`. A name alone may be another patient's tomorrow.
fn identifier<'a>(page: &TextIndex, target: &Target, telling: &[&'a Line]) -> Option<&'a Line> {
    let is_code = |text: &str| digits(text).len() >= IDENTIFIER_DIGITS && digits(text).len() * 3 >= text.len();
    let is_beside = |line: &&&Line| {
        same_row(line.bounds, target.bounds)
            && line.bounds.x < target.bounds.x
            && page.view.header_of(line.bounds).is_some()
    };
    let first = telling.iter().filter(is_beside).filter(|line| line.text.len() > 3).min_by_key(|line| line.bounds.x)?;
    let is_cell = target.role == Role::Text && page.view.header_of(target.bounds).is_some();
    (is_cell && is_code(&first.text) && !is_code(&target.text)).then_some(*first)
}

fn hints(page: &TextIndex, target: &Target, telling: &[&Line], twins: &[Rect]) -> Hints {
    let (bounds, size) = (target.bounds, page.view.text_height);
    let is_own_name =
        |line: &Line| [&target.text, &target.label].iter().any(|name| match_key(name) == match_key(&line.text));
    let others = || telling.iter().copied().filter(|line| !is_own_name(line));
    let is_near = |line: &&Line| line.bounds.gap(bounds) <= REACH_PIXELS;
    let text = |line: Option<&Line>| line.map(|line| line.text.clone()).unwrap_or_default();
    let is_above = |line: &&Line| line.bounds.bottom() <= bounds.y && same_column(line.bounds, bounds);
    let area = (bounds.area() / 4).min(i64::from(size * size * 2));
    let mut hints = Hints {
        near_text: others().find(is_near).map(|line| line.text.clone()).into_iter().collect(),
        below_text: text(others().filter(is_near).find(is_above)),
        right_of_text: text(
            leading(telling, bounds).find(|line| line.bounds.gap(bounds) <= REACH_PIXELS || target.has_twins),
        ),
        within_region: Some(bounds.grown(REACH_PIXELS as i32 / 2).intersection(page.image.bounds()))
            .filter(|region| !region.is_empty()),
        min_area: if target.role == Role::Area { 0 } else { area as u32 },
        ..Hints::default()
    };
    // Twins far apart may only chance to share a row with some text, which must then not be demanded.
    if !target.has_twins || twins.iter().any(|twin| is_stacked(*twin, bounds, size)) {
        hints.same_row_as_text = row_names(page, target, telling)
            .into_iter()
            .filter(|line| !is_own_name(line))
            .map(|line| line.text.clone())
            .collect();
    }
    if hints.same_row_as_text.is_empty() {
        tell_sections_apart(page, &mut hints, telling, bounds, twins);
    } else {
        let in_line = twins.iter().filter(|twin| same_row(**twin, bounds));
        let names = in_line.filter_map(|twin| leading(telling, *twin).next()).map(|line| line.text.clone());
        hints.exclude_near_text = names.filter(|name| *name != hints.right_of_text).take(MOST_EXCLUDED).collect();
    }
    hints
}

/// The texts to the left of `bounds`, the nearest first.
fn leading<'a>(telling: &[&'a Line], bounds: Rect) -> impl Iterator<Item = &'a Line> {
    let mut lines: Vec<&Line> =
        telling.iter().copied().filter(|line| same_row(line.bounds, bounds) && line.bounds.x < bounds.x).collect();
    lines.sort_by_key(|line| -line.bounds.x);
    lines.into_iter()
}

/// In a table, the first two cells that no other row repeats. Elsewhere, the nearest text on the row.
fn row_names<'a>(page: &TextIndex, target: &Target, telling: &[&'a Line]) -> Vec<&'a Line> {
    let on_row = || telling.iter().copied().filter(|line| same_row(line.bounds, target.bounds));
    let is_rank = |line: &Line| line.text.len() <= 3 && digits(&line.text) == line.text;
    let mut cells: Vec<&Line> = on_row()
        .filter(|line| target.has_twins && page.view.header_of(line.bounds).is_some() && !is_rank(line))
        .collect();
    cells.sort_by_key(|line| line.bounds.x);
    let has_code = cells.first().is_some_and(|first| digits(&first.text).len() >= IDENTIFIER_DIGITS);
    cells.truncate(if has_code { 1 } else { 2 });
    if cells.is_empty() {
        let is_near = |line: &&Line| target.has_twins || line.bounds.gap(target.bounds) <= REACH_PIXELS;
        cells.extend(leading(telling, target.bounds).chain(on_row()).find(is_near));
    }
    cells
}

/// Names the title that heads the target and none of its twins, and excludes theirs.
fn tell_sections_apart(page: &TextIndex, hints: &mut Hints, telling: &[&Line], bounds: Rect, twins: &[Rect]) {
    let all = [&[bounds], twins].concat();
    let title_of = |place: Rect| {
        let is_heading = |line: &&Line| {
            let mut controls = page.view.controls.iter().filter(|control| page.view.is_one_line(control.bounds));
            line.bounds.bottom() <= place.y
                && line.bounds.x < place.right()
                && page.view.header_of(line.bounds).is_none()
                && !controls.any(|control| same_row(control.bounds, line.bounds))
        };
        let mut titles: Vec<&Line> = telling.iter().copied().filter(is_heading).collect();
        titles.sort_by_key(|line| line.bounds.gap(place) as i32);
        titles.into_iter().take(4).find(|title| {
            let hints = Hints { within_container_text: title.text.clone(), ..Hints::default() };
            let relations = Relations::new(page, &hints, 1.0);
            all.iter().all(|other| relations.is_contained(*other, &all) == Some(*other == place))
        })
    };
    // Only twins that repeat a layout are in sections. Others are told apart by their neighbours alone.
    let repeats = |twin: &&Rect| is_stacked(**twin, bounds, page.view.text_height) || same_row(**twin, bounds);
    let theirs: Vec<&Line> =
        twins.iter().filter(repeats).take(MOST_EXCLUDED).filter_map(|twin| title_of(*twin)).collect();
    if let Some(own) = (!theirs.is_empty()).then(|| title_of(bounds)).flatten() {
        hints.within_container_text = own.text.clone();
        hints.exclude_near_text = theirs.into_iter().map(|title| title.text.clone()).collect();
    }
}
