//! Everything on a screen that carries a target's own text, label or drawing, in stages of growing tolerance.

mod captions;
mod controls;
mod icons;

use super::text_index::{Phrase, TextIndex};
use crate::matching::SAME_SHAPE;
use lea_core::text::{digits, match_key};
use lea_core::{Method, Rect, Role, Target};

pub(super) use icons::{HAS_SIBLING, resized_icon};

/// Text must look nearly the same to the pixel, or one digit could pass for another.
pub(super) const SAME_PICTURE: f32 = 0.995;
const UNREAD: char = char::REPLACEMENT_CHARACTER;

#[derive(Clone, Copy, Debug)]
pub(super) struct Proposed {
    pub bounds: Rect,
    pub method: Method,
    /// No other text could have been read as this one. One that is in doubt cannot win, but is still a rival.
    pub is_sure: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tolerance {
    Exact,
    Misread,
    /// Its name or drawing says little, so its neighbours must say the rest.
    Nameless,
}

impl Tolerance {
    pub const STAGES: [Tolerance; 3] = [Tolerance::Exact, Tolerance::Misread, Tolerance::Nameless];
}

pub(super) struct CandidateFinder<'a> {
    page: &'a TextIndex<'a>,
    target: &'a Target,
    /// For an icon: the drawings that resemble it, the likest first.
    pub shapes: Vec<(Rect, f32)>,
}

impl<'a> CandidateFinder<'a> {
    pub fn new(page: &'a TextIndex<'a>, target: &'a Target) -> Self {
        let is_drawn = target.role == Role::Icon || is_signed(target);
        Self { page, target, shapes: if is_drawn { icons::shapes(page, target) } else { Vec::new() } }
    }

    pub fn at(&self, tolerance: Tolerance) -> Vec<Proposed> {
        let all = |places: Vec<Rect>, method: Method| -> Vec<Proposed> {
            places.into_iter().map(|bounds| Proposed { bounds, method, is_sure: true }).collect()
        };
        match (self.target.role, tolerance) {
            (_, Tolerance::Exact) if is_signed(self.target) => all(self.signed_buttons(), Method::Text),
            (_, Tolerance::Misread) if is_signed(self.target) => all(self.drawings(SAME_SHAPE, 0.5), Method::Shape),
            // Every word in another script is read alike.
            (Role::Button | Role::Text, Tolerance::Exact) if self.name().contains(UNREAD) => {
                all(self.pictures().into_iter().filter(|place| self.is_whole_line(*place)).collect(), Method::Image)
            }
            (Role::Button | Role::Text, _) if self.name().contains(UNREAD) => Vec::new(),
            (Role::Button | Role::Text | Role::Row, Tolerance::Exact) => self.captions(),
            (Role::Button | Role::Text | Role::Row, Tolerance::Misread) => self.misread_captions(),
            (Role::Button | Role::Text | Role::Row, Tolerance::Nameless) => all(self.misspelt(), Method::Neighbours),
            (Role::Icon, Tolerance::Exact) => all(self.pictures(), Method::Image),
            (Role::Icon, Tolerance::Misread) => all(self.drawings(SAME_SHAPE, 0.5), Method::Shape),
            (Role::Icon, Tolerance::Nameless) => all(self.loose_drawings(), Method::Neighbours),
            (Role::Area, _) => Vec::new(),
            (_, Tolerance::Nameless) if self.target.frameless.is_some() => Vec::new(),
            _ if self.target.frameless.is_some() => self.frameless_controls(tolerance == Tolerance::Misread),
            (_, Tolerance::Exact) => self.named_controls(),
            (_, Tolerance::Misread) => self.misread_controls(),
            (_, Tolerance::Nameless) => all(self.nameless_controls(), Method::Neighbours),
        }
    }

    /// The text by which the target is known.
    fn name(&self) -> &str {
        let Target { role: kind, text, label, .. } = self.target;
        let goes_by_label = text.is_empty() || (kind.is_value_box() && !label.is_empty());
        if goes_by_label { label } else { text }
    }

    /// One digit, or one letter of an item in a list, may be all that tells a record from another.
    fn is_sure(&self, place: Rect) -> bool {
        let is_record = !digits(self.name()).is_empty() || self.page.view.header_of(place).is_some();
        !is_record || self.page.confirms(place, self.name())
    }

    fn near_names(&self) -> Vec<Phrase> {
        let companions: Vec<&str> = (self.target.neighbours.iter())
            .filter(|near| near.down.abs() <= 0.6 && match_key(&near.text) != match_key(self.name()))
            .map(|near| near.text.as_str())
            .collect();
        self.page.nearly(self.name(), &companions)
    }
}

/// A button whose caption is only a sign, such as `>>` or `...`.
fn is_signed(target: &Target) -> bool {
    target.role == Role::Button && !target.text.contains(|sign: char| sign.is_alphanumeric() || sign == UNREAD)
}

/// A field, list or toggle that may show nothing to know it by. A field's hint goes when it is filled.
pub(super) fn is_nameless(target: &Target) -> bool {
    match target.role {
        role if role.is_value_box() => target.label.is_empty(),
        Role::Checkbox | Role::Radio => target.label.is_empty() && target.text.is_empty(),
        _ => false,
    }
}
