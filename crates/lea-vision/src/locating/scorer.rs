//! Weighs the nominees, and names a winner only if it is clearly ahead and its surroundings bear it out.

use super::anchors::AnchorMatches;
use super::candidates::Proposed;
use super::relations::Relations;
use super::result::{Candidate, Evidence, Miss, Ranking};
use super::text_index::{TextIndex, is_stacked};
use crate::parsed_screen::{is_inside, same_row};
use lea_core::text::match_key;
use lea_core::{Method, Rect, Role, Target, Weights};

/// How much more the winner must score than the runner-up.
pub(super) const CLEAR_LEAD: f32 = 0.2;
/// What a button gains on plain text that says the same.
const FRAMED: f32 = 0.25;
/// The neighbours' support that ends the search, and that a candidate with no name of its own needs.
pub(super) const STRONG: f32 = 0.6;
const FAIR: f32 = 0.3;
const FAINT: f32 = 0.12;
/// How much more support a twin needs than the other one had.
const ABOVE_TWIN: f32 = 0.15;
/// A caption this long is unlikely to stand on another screen too.
const DISTINCTIVE_LETTERS: usize = 10;

pub(super) struct Scorer<'a> {
    page: &'a TextIndex<'a>,
    target: &'a Target,
    pub anchors: AnchorMatches,
    relations: Relations<'a>,
}

impl<'a> Scorer<'a> {
    pub fn new(page: &'a TextIndex<'a>, target: &'a Target) -> Self {
        let anchors = AnchorMatches::new(page, target);
        Self { page, target, relations: Relations::new(page, &target.hints, anchors.zoom), anchors }
    }

    /// Every nominee with its fate, the best first; then the winner's box, if there is one.
    pub fn decide(&self, proposals: &[Proposed]) -> (Vec<Candidate>, Result<Proposed, Miss>) {
        let all: Vec<Rect> = proposals.iter().map(|proposed| proposed.bounds).collect();
        let mut weighed: Vec<(Proposed, Candidate)> =
            proposals.iter().map(|proposed| (*proposed, self.weigh(proposed, &all))).collect();
        weighed.sort_by(|(_, a), (_, b)| {
            (b.ranking == Ranking::Behind).cmp(&(a.ranking == Ranking::Behind)).then(b.score.total_cmp(&a.score))
        });
        let running = weighed.iter().take_while(|(_, candidate)| candidate.ranking == Ranking::Behind).count();
        let outcome = match &mut weighed[..running] {
            [] if proposals.is_empty() => Err(Miss::Absent),
            [] => Err(Miss::Elsewhere),
            [(best, first), others @ ..] => {
                let mut tied = 0;
                for (_, other) in others.iter_mut().filter(|(_, other)| self.are_tied(first, other)) {
                    (other.ranking, tied) = (Ranking::Tied, tied + 1);
                }
                // A caption is found whatever its frame is taken for, but a box may be missed on one of two rows.
                let goes_by_row = self.goes_by_row(best.bounds, &all);
                if tied == 0 && goes_by_row && self.is_boxed() && self.relations.is_row_doubled(best.bounds) {
                    tied = 1;
                }
                let is_supported = self.is_supported(first, running > 1);
                let outcome;
                (first.ranking, outcome) = if tied > 0 && (is_supported || best.method != Method::Neighbours) {
                    (Ranking::Tied, Err(Miss::Ambiguous(tied + 1)))
                } else if !is_supported {
                    (Ranking::Unsupported, Err(Miss::Elsewhere))
                } else if !best.is_sure || (goes_by_row && !self.relations.is_row_sure(best.bounds)) {
                    (Ranking::Unreadable, Err(Miss::Unreadable))
                } else {
                    (Ranking::Won, Ok(*best))
                };
                outcome
            }
        };
        (weighed.into_iter().map(|(_, candidate)| candidate).collect(), outcome)
    }

    fn weigh(&self, proposed: &Proposed, all: &[Rect]) -> Candidate {
        let (bounds, relations) = (proposed.bounds, &self.relations);
        let support = (self.anchors.count() > 0).then(|| self.anchors.support(bounds));
        let proximity = match (support, relations.nearness(bounds, all)) {
            (Some(support), Some(nearness)) => Some(support * 0.6 + nearness * 0.4),
            (support, nearness) => support.or(nearness),
        };
        let alignment = relations.alignment(bounds, all);
        let evidence = Evidence {
            proximity: proximity.unwrap_or(0.0),
            alignment: alignment.unwrap_or(0.0),
            container: relations.is_contained(bounds, all).map_or_else(|| self.shares_panel(bounds), f32::from),
            overlap: relations.overlap(bounds),
        };
        // Where proximity or alignment has nothing to say, the other speaks for both. The place never does.
        let Weights { proximity: near, alignment: aligned, container, overlap } = self.target.hints.weights;
        let terms = [
            (near, proximity.or(alignment).unwrap_or(0.0)),
            (aligned, alignment.or(proximity).unwrap_or(0.0)),
            (container, evidence.container),
            (overlap, evidence.overlap),
        ];
        let score = terms.iter().map(|(weight, value)| *weight as f32 * value).sum::<f32>()
            / (near + aligned + container + overlap) as f32;
        let ranking = self.objection(bounds, all);
        let bonus = if self.target.role == Role::Button && !self.lost_its_frame(bounds) { FRAMED } else { 0.0 };
        Candidate {
            bounds,
            method: proposed.method,
            evidence,
            score: (score + bonus) / (1.0 + if self.target.role == Role::Button { FRAMED } else { 0.0 }),
            ranking: ranking.unwrap_or(Ranking::Behind),
        }
    }

    /// The constraint that `candidate`, one of `all`, breaks.
    pub fn objection(&self, candidate: Rect, all: &[Rect]) -> Option<Ranking> {
        let on_other_row = self.goes_by_row(candidate, all) && !self.relations.is_on_its_row(candidate);
        on_other_row.then_some(Ranking::OtherRow).or_else(|| self.relations.objection(candidate, all))
    }

    /// The share of its neighbours that stand in the candidate's own panel.
    fn shares_panel(&self, candidate: Rect) -> f32 {
        let panel = self.page.view.panel_of(candidate);
        let is_inside = |places: &&[Rect]| places.iter().any(|place| self.page.view.panel_of(*place) == panel);
        self.anchors.seen().filter(is_inside).count() as f32 / self.anchors.count().max(1) as f32
    }

    /// Between twins on several rows, then or now, only the row's texts may decide.
    fn goes_by_row(&self, candidate: Rect, all: &[Rect]) -> bool {
        let is_twin = |other: &Rect| is_stacked(*other, candidate, self.page.view.text_height);
        let is_captioned = matches!(self.target.role, Role::Button | Role::Text | Role::Icon);
        self.relations.names_a_row() && (self.target.has_twins || (is_captioned && all.iter().any(is_twin)))
    }

    /// Two items of one list that say the same are two records, however well the neighbours suit one of them.
    fn are_tied(&self, first: &Candidate, other: &Candidate) -> bool {
        let (a, b) = (first.bounds, other.bounds);
        let is_captioned = matches!(self.target.role, Role::Button | Role::Text | Role::Icon);
        let is_doubled = match self.relations.names_a_row() {
            true => self.goes_by_row(a, &[b]) && !same_row(a, b) && self.page.are_listed_together(a, b),
            false => !self.target.has_twins && is_captioned && self.page.are_listed_together(a, b),
        };
        is_doubled || first.score - other.score < CLEAR_LEAD
    }

    pub fn lost_its_frame(&self, caption: Rect) -> bool {
        let mut buttons = self.page.view.controls.iter().filter(|control| control.role == Role::Button);
        self.target.role == Role::Button && !buttons.any(|button| is_inside(caption, button.bounds))
    }

    /// The less a candidate's own looks prove, the more its surroundings must.
    fn is_supported(&self, candidate: &Candidate, has_rivals: bool) -> bool {
        let (target, anchors, bounds) = (self.target, &self.anchors, candidate.bounds);
        let support = anchors.support(bounds);
        let beats_twin = |least: f32| support >= least.max(target.twin_support as f32 + ABOVE_TWIN).min(0.95);
        let is_named = (self.goes_by_row(bounds, &[]) || !target.hints.within_container_text.is_empty())
            && (target.twin_support == 0.0 || self.is_alone_in_container(candidate, has_rivals));
        let is_elsewhere = anchors.vote(bounds).is_some_and(|place| !place.overlaps(bounds));
        let may_be_other_screen = anchors.count() >= 3 && anchors.seen().next().is_none() && self.is_common();
        if anchors.count() == 0 {
            candidate.method != Method::Neighbours || (self.is_boxed() && (is_named || !has_rivals))
        } else if candidate.method == Method::Neighbours {
            beats_twin(if is_named && self.is_boxed() { FAIR } else { STRONG })
        } else if is_named {
            true
        } else if self.is_boxed() && candidate.method == Method::Text && target.twin_support >= 0.95 {
            // Its twin had the same neighbours, so one that has changed says nothing about which is which.
            support >= STRONG
        } else if target.has_twins || (self.lost_its_frame(bounds) && target.twin_support > 0.0) {
            beats_twin(FAIR)
        } else if self.is_boxed() {
            candidate.method == Method::Text || support >= FAIR
        } else if support >= FAINT {
            true
        } else {
            let is_framed = target.role == Role::Button && !self.lost_its_frame(bounds);
            candidate.method != Method::SimilarText
                && (is_framed || !(has_rivals || is_elsewhere))
                && !may_be_other_screen
                && !self.is_missized(bounds)
        }
    }

    /// A container is a hard constraint, so it outweighs neighbours that were learnt in another one.
    fn is_alone_in_container(&self, candidate: &Candidate, has_rivals: bool) -> bool {
        !self.target.hints.within_container_text.is_empty() && candidate.method == Method::Text && !has_rivals
    }

    /// A field or a toggle, whose label and frame together leave little doubt.
    fn is_boxed(&self) -> bool {
        self.target.role.takes_value()
    }

    fn is_common(&self) -> bool {
        match_key(&self.target.text).chars().count() < DISTINCTIVE_LETTERS
    }

    /// Larger or smaller than the zoom explains, as a heading that repeats a button's caption is.
    fn is_missized(&self, bounds: Rect) -> bool {
        let ratio = bounds.width as f32 / (self.target.bounds.width as f32 * self.anchors.zoom);
        self.anchors.seen().next().is_some() && !(0.7..=1.4).contains(&ratio)
    }
}
