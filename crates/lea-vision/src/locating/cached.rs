//! Knowing a target again at a known place, by looking only at it and at a few landmarks, the nearest first.

use super::candidates::{CandidateFinder, SAME_PICTURE, Tolerance};
use super::result::Found;
use super::search::describe;
use super::text_index::TextIndex;
use super::{anchors, copies};
use crate::colour::{background, colour_distance, contrast};
use crate::controls::TextMetrics;
use crate::matching::find_picture;
use crate::tiles::hash_of;
use crate::{Line, ParsedScreen, ScreenParser};
use lea_core::text::{digits, match_key};
use lea_core::{Anchor, CachedAnchor, CachedLocation, Image, Method, Rect, Role, Target};

const MOST_LANDMARKS: usize = 12;
/// Alike enough to be the same text on another background, or drawn between other pixels.
const COPY: f32 = 0.8;

/// What to remember of `found`. `is_data` tells the texts that belong to this run alone.
pub fn trace(
    image: &Image,
    view: &ParsedScreen,
    target: &Target,
    found: &Found,
    is_data: &dyn Fn(&str) -> bool,
) -> CachedLocation {
    let page = TextIndex::new(image, view);
    let nearest = |places: Vec<Rect>| places.into_iter().min_by_key(|place| place.gap(found.bounds) as i32);
    let names = || target.looks().flat_map(|look| [&look.label].into_iter().chain(look.hints.companions()));
    let named: Vec<Rect> = names().filter_map(|name| nearest(page.roughly(name))).collect();
    let here = Target { bounds: found.bounds, ..target.clone() };
    let is_named = |line: &Line| named.iter().any(|place| place.overlaps(line.bounds));
    let is_stable = |line: &&Line| digits(&line.text).is_empty() && !is_named(line) && !is_data(&line.text);
    let stable = anchors::telling(&page, &here).into_iter().filter(is_stable);
    let landmark = |line: &Line| {
        let (text, bounds, around) = (match_key(&line.text), line.bounds, around(image, line.bounds, view.text_height));
        CachedAnchor { text, bounds, around, pixels: hash_of(image, around), contrast: contrast(image, bounds) }
    };
    let lines = view.lines.iter().filter(|line| is_named(line) && !is_data(&line.text)).chain(stable);

    let label =
        target.looks().filter(|look| !look.label.is_empty()).find_map(|look| nearest(page.roughly(&look.label)));
    let frame = view
        .control_at(found.bounds.centre())
        .filter(|control| view.is_one_line(control.bounds) && control.role != Role::Row);
    CachedLocation {
        landmarks: lines.take(MOST_LANDMARKS).map(landmark).collect(),
        bounds: found.bounds,
        at: found.at,
        extent: label.into_iter().chain(frame.map(|frame| frame.extent())).fold(found.bounds, Rect::union),
        text_height: view.text_height,
        contrast: view.contrast,
        is_lossy: view.is_lossy,
        copies: count_copies(image, target, found.bounds),
        ..CachedLocation::default()
    }
}

/// The target, if the screen is the remembered one and the control at the remembered place is still that one.
pub fn recall(parser: &mut ScreenParser, image: &Image, target: &Target, trace: &CachedLocation) -> Option<Found> {
    let found = shows_landmarks(parser, image, trace).then(|| identify(parser, image, target, trace))??;
    (count_copies(image, target, found.bounds) <= trace.copies).then_some(Found { method: Method::Memory, ..found })
}

/// A landmark is read only if its pixels changed. One that has paled lies behind a dialog.
pub fn shows_landmarks(parser: &mut ScreenParser, image: &Image, trace: &CachedLocation) -> bool {
    trace.landmarks.iter().all(|landmark| {
        let is_bright = || u32::from(contrast(image, landmark.bounds)) * 4 >= u32::from(landmark.contrast) * 3;
        hash_of(image, landmark.around) == landmark.pixels || (is_bright() && reads(parser, image, landmark))
    })
}

/// A button or icon whose picture shows once and unchanged, with every neighbour in place, needs no more reading.
pub(super) fn as_taught(parser: &mut ScreenParser, image: &Image, target: &Target) -> Option<Found> {
    let is_plain = matches!(target.role, Role::Button | Role::Icon)
        && !target.has_twins
        && target.appearances.is_empty()
        && target.neighbours.len() >= 2
        && target.hints.within_container_text.is_empty()
        && target.hints.exclude_near_text.is_empty()
        && i64::from(target.hints.min_area) <= target.bounds.area();
    let [(bounds, SAME_PICTURE..)] = is_plain.then(|| copies(image, target, COPY))?[..] else { return None };
    let size = target.text_height;
    let landmark = |near: &Anchor| {
        let [right, down, width] =
            [near.right, near.down, near.width].map(|length| (length * f64::from(size)).round() as i32);
        let bounds = Rect::new(bounds.x + right, bounds.centre().y + down - size * 3 / 4, width, size * 3 / 2);
        CachedAnchor { text: match_key(&near.text), bounds, around: bounds.grown(2), pixels: 0, contrast: 0 }
    };
    let (landmarks, at) =
        (target.neighbours.iter().map(landmark).collect(), target.at + bounds.origin() - target.bounds.origin());
    let trace = CachedLocation {
        landmarks,
        bounds,
        at,
        extent: bounds,
        text_height: size,
        contrast: target.contrast,
        ..CachedLocation::default()
    };
    let found = shows_landmarks(parser, image, &trace).then(|| identify(parser, image, target, &trace))??;
    Some(Found { method: Method::Image, ..found })
}

/// Looks at the control and its name alone, with the same parser and rules as on a whole screen.
fn identify(parser: &mut ScreenParser, image: &Image, target: &Target, trace: &CachedLocation) -> Option<Found> {
    let area = trace.extent.grown(trace.text_height * 2).intersection(image.bounds());
    let (piece, expected) = (image.crop(area), trace.bounds.moved(-area.origin()));
    let view = parser.glance(
        &piece,
        TextMetrics { text_height: trace.text_height, contrast: trace.contrast, is_lossy: trace.is_lossy },
    );
    let page = TextIndex::new(&piece, &view);
    let found = target.looks().find_map(|look| {
        let finder = CandidateFinder::new(&page, look);
        let mut proposals = Tolerance::STAGES.into_iter().flat_map(|tolerance| finder.at(tolerance));
        // A frame thickens when its control takes the keyboard.
        let is_there = |bounds: Rect| bounds.grown(3).encloses(expected) && expected.grown(3).encloses(bounds);
        describe(&page, look, proposals.find(|proposed| proposed.is_sure && is_there(proposed.bounds))?, 1.0)
    })?;
    Some(Found { at: trace.at, ..found.moved(area.origin()) })
}

fn around(image: &Image, text: Rect, text_height: i32) -> Rect {
    let ground = background(image, text.grown(1));
    let is_blank =
        |x: &i32| image.rows(Rect { x: *x, width: 1, ..text }).all(|row| colour_distance(row[0], ground) <= 24);
    let left = (text.x - text_height..text.x - 1).rev().take_while(is_blank).count() as i32;
    let right = (text.right() + 1..text.right() + text_height).take_while(is_blank).count() as i32;
    // What ends the blank may grow a little, as a frame that takes the keyboard does.
    Rect::from_edges(text.x - (left - 2).max(1), text.y - 2, text.right() + (right - 2).max(1), text.bottom() + 2)
}

fn reads(parser: &mut ScreenParser, image: &Image, landmark: &CachedAnchor) -> bool {
    let area = landmark.around.intersection(image.bounds());
    let place = landmark.bounds.moved(-area.origin());
    let is_it = |line: &Line| line.bounds.iou(place) > 0.4 && match_key(&line.text) == landmark.text;
    parser.reader.read(&image.crop(area)).iter().any(is_it)
}

/// A caption that now shows once more may be a second record of the same name.
fn count_copies(image: &Image, target: &Target, bounds: Rect) -> usize {
    match target.role {
        Role::Text | Role::Button | Role::Icon => {
            let column = Rect::new(bounds.x - bounds.height * 2, 0, bounds.width + bounds.height * 4, image.height());
            find_picture(&image.crop(column), &image.crop(super::pictured(bounds)), COPY).len()
        }
        _ => 0,
    }
}
