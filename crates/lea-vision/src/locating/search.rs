//! Finds a taught target. What it is nominates the candidates, and what surrounds it decides between them.
//! Its old position never does.

use super::candidates::{CandidateFinder, Proposed, SAME_PICTURE, Tolerance, resized_icon};
use super::refine::with_faint_controls;
use super::result::{Candidate, Evidence, Found, Miss, Ranking, Search};
use super::scorer::{STRONG, Scorer};
use super::text_index::TextIndex;
use super::{cached, copies, frameless, taught_image};
use crate::colour::{background, brightness, contrast};
use lea_core::{Element, Image, Method, Point, Rect, Role, Target};

use crate::ScreenParser;

/// A control has faded when it has under this share of its taught contrast.
const FADED: f32 = 0.68;

pub fn locate(parser: &mut ScreenParser, image: &Image, target: &Target) -> Result<Found, Miss> {
    search(parser, image, target).outcome
}

/// Each of the target's appearances is looked for, and those that are found must agree.
pub fn search(parser: &mut ScreenParser, image: &Image, target: &Target) -> Search {
    if matches!(target.role, Role::Tab | Role::Item) {
        return search(parser, image, &Target { role: Role::Text, label: String::new(), ..target.clone() });
    } else if let Some(found) = cached::as_taught(parser, image, target) {
        return sole(found);
    }
    let view = parser.look(image);
    let page = TextIndex::new(image, &view);
    let search_for = |look: &Target| {
        let search = search_on(&page, look);
        let closer = search.candidates.is_empty().then(|| with_faint_controls(&page, look)).flatten();
        closer.map_or(search, |view| search_on(&TextIndex::new(image, &view), look))
    };
    let mut searches: Vec<Search> = target.looks().map(search_for).collect();
    let mut places: Vec<Rect> = Vec::new();
    for found in searches.iter().flat_map(|search| &search.outcome) {
        if !places.iter().any(|place| place.overlaps(found.bounds)) {
            places.push(found.bounds);
        }
    }
    if places.len() > 1 {
        let mut candidates: Vec<Candidate> = searches.into_iter().flat_map(|search| search.candidates).collect();
        candidates
            .iter_mut()
            .filter(|winner| winner.ranking == Ranking::Won)
            .for_each(|winner| winner.ranking = Ranking::Tied);
        return Search { outcome: Err(Miss::Ambiguous(places.len())), candidates };
    }
    searches.sort_by_key(|search| (search.outcome.is_err(), search.candidates.is_empty()));
    searches.swap_remove(0)
}

fn sole(found: Found) -> Search {
    let evidence = Evidence { proximity: 1.0, ..Evidence::default() };
    let winner = Candidate { bounds: found.bounds, method: found.method, evidence, score: 1.0, ranking: Ranking::Won };
    Search { outcome: Ok(found), candidates: vec![winner] }
}

fn search_on(page: &TextIndex, target: &Target) -> Search {
    let scorer = Scorer::new(page, target);
    let zoom = scorer.anchors.zoom;
    if target.role == Role::Area {
        let found = spot(page, target, &scorer).and_then(|spot| describe(page, target, spot, zoom));
        return found.map_or(Search { outcome: Err(Miss::Absent), candidates: Vec::new() }, sole);
    }
    let (finder, mut proposals) = (CandidateFinder::new(page, target), Vec::<Proposed>::new());
    let mut verdict = scorer.decide(&[]);
    for tolerance in Tolerance::STAGES {
        for new in finder.at(tolerance) {
            match proposals.iter_mut().find(|known| known.bounds.iou(new.bounds) > 0.3) {
                Some(known) => known.is_sure |= new.is_sure && new.method == Method::Image,
                None => proposals.push(new),
            }
        }
        verdict = scorer.decide(&proposals);
        // A misread double must be heard before anyone wins, but a nameless one only when the winner is in doubt.
        let is_final = verdict.1.is_ok_and(|winner| {
            scorer.anchors.support(winner.bounds) >= STRONG || !matches!(target.role, Role::Button | Role::Icon)
        });
        if is_final && tolerance != Tolerance::Exact {
            break;
        }
    }
    if proposals.is_empty() {
        verdict = scorer.decide(resized_icon(page, target, &scorer.anchors).as_slice());
    }
    let (candidates, winner) = verdict;
    Search { outcome: winner.and_then(|winner| describe(page, target, winner, zoom).ok_or(Miss::Absent)), candidates }
}

fn spot(page: &TextIndex, target: &Target, scorer: &Scorer) -> Option<Proposed> {
    let voted = scorer.anchors.vote(target.bounds.zoomed(scorer.anchors.zoom)).map(|place| (place, Method::Neighbours));
    let pictured = || match copies(page.image, target, SAME_PICTURE)[..] {
        [(place, _)] if target.neighbours.is_empty() => Some((place, Method::Image)),
        _ => None,
    };
    voted.or_else(pictured).map(|(bounds, method)| Proposed { bounds, method, is_sure: true })
}

/// `None` when the point to click is outside the picture.
pub(super) fn describe(page: &TextIndex, target: &Target, winner: Proposed, zoom: f32) -> Option<Found> {
    let Proposed { bounds, method, .. } = winner;
    let control = page.view.controls.iter().rfind(|control| control.bounds == bounds).cloned();
    let control = control.or_else(|| target.frameless.map(|_| frameless::element(page, bounds)));
    let greyed = !target.pale && is_greyed(page, target, bounds, control.as_ref());
    let (mut at, text_height) = (point_in(bounds, target, zoom), page.view.text_height);
    // An icon at the start of a field may take no click for it.
    let hint = control.as_ref().filter(|own| own.states.pale && target.role.takes_typing()).and_then(|own| own.caption);
    at.x = hint.filter(|hint| hint.x - bounds.x < bounds.width / 3).map_or(at.x, |hint| at.x.max(hint.x + 2));
    page.image.bounds().contains(at).then_some(Found { bounds, at, method, greyed, control, text_height })
}

/// Where to click in `target`, which is now at `bounds`.
pub fn point_in(bounds: Rect, target: &Target, zoom: f32) -> Point {
    let (taught, offset) = (target.bounds, target.at - target.bounds.origin());
    let zoomed = |length: i32| (length as f32 * zoom).round() as i32;
    let in_proportion = bounds.x + (i64::from(offset.x) * i64::from(bounds.width) / i64::from(taught.width)) as i32;
    let inner = bounds.grown(-(bounds.height / 4).min(bounds.width / 4).min(6));
    match target.role {
        Role::Area => bounds.origin() + Point::new(zoomed(offset.x), zoomed(offset.y)),
        Role::Text | Role::Button => inner.clamp(Point::new(in_proportion, bounds.centre().y)),
        // An editable list opens only from its arrow, at the right end.
        Role::Dropdown if taught.width - offset.x <= target.text_height * 3 => {
            Point::new(bounds.right() - zoomed(taught.width - offset.x).min(bounds.width / 2), bounds.centre().y)
        }
        // The icon that opens a calendar is at the right end, or just past it.
        Role::DatePicker if taught.width - offset.x <= target.text_height * 4 => {
            Point::new(bounds.right() - zoomed(taught.width - offset.x), bounds.centre().y)
        }
        // A narrower field may have a button of its own where the taught offset would fall.
        role if role.is_value_box() => {
            let y = if target.multiline { bounds.y + zoomed(offset.y) } else { bounds.centre().y };
            // In some toolkits the padding inside a frame takes no click.
            let past_padding = bounds.x + zoomed(target.text_height * 3 / 2).min(bounds.width / 2);
            inner.clamp(Point::new(in_proportion.min(bounds.x + zoomed(offset.x)).max(past_padding), y))
        }
        _ => bounds.centre(),
    }
}

fn is_greyed(page: &TextIndex, target: &Target, bounds: Rect, control: Option<&Element>) -> bool {
    match target.role {
        Role::Dropdown | Role::Checkbox | Role::Radio => control.is_some_and(|control| control.states.pale),
        // Pale text in a field is as likely a hint, and typing there is read back anyway.
        role if role.is_value_box() || role == Role::Area => false,
        Role::Button => page.view.looks_greyed(page.image, bounds) || has_faded(page, target, bounds) == Some(true),
        Role::Icon => has_faded(page, target, bounds).unwrap_or_else(|| page.view.looks_greyed(page.image, bounds)),
        _ => page.view.looks_greyed(page.image, bounds),
    }
}

/// A coloured control that is disabled only fades, so it is compared with how it was taught. `None` on a
/// ground too different for that.
fn has_faded(page: &TextIndex, target: &Target, bounds: Rect) -> Option<bool> {
    let taught = taught_image(target)?;
    let grounds = [background(&taught, taught.bounds()), background(page.image, bounds.grown(2))].map(brightness);
    // Blur or a softer theme makes all text paler.
    let softer = (f32::from(page.view.contrast.max(1)) / f32::from(target.contrast.max(1))).clamp(0.6, 1.0);
    let (then, now) = (contrast(&taught, taught.bounds().grown(-2)), contrast(page.image, bounds));
    (grounds[0].abs_diff(grounds[1]) < 100).then(|| f32::from(now) < f32::from(then) * softer * FADED)
}
