//! Fields, lists and toggles, which are known by the text beside their frame.

use super::{CandidateFinder, Proposed, UNREAD, is_nameless};
use crate::Line;
use crate::locating::frameless;
use crate::locating::text_index::{Phrase, is_misspelt};
use crate::parsed_screen::same_row;
use lea_core::text::{digits, match_key};
use lea_core::{Element, Method, Rect, Role};

impl CandidateFinder<'_> {
    /// A frame that the field has gained is believed, and an underline is surer than what was made of it.
    pub(super) fn frameless_controls(&self, is_misread: bool) -> Vec<Proposed> {
        let (labels, method, detected) = match is_misread {
            false => (self.page.exactly(self.name()), Method::Text, self.named_controls()),
            true => {
                (self.misread_names().map(|own| own.bounds).collect(), Method::SimilarText, self.misread_controls())
            }
        };
        let proposed = |label: Rect| {
            Some(Proposed {
                bounds: frameless::place(self.page, self.target, label)?,
                method,
                is_sure: self.is_sure(label),
            })
        };
        let placed: Vec<Proposed> = labels.into_iter().filter_map(proposed).collect();
        let is_underlined = self.target.frameless.is_some_and(|own| own.underlined) && !placed.is_empty();
        let is_framed = |own: &Proposed| self.page.view.is_one_line(own.bounds);
        let framed: Vec<Proposed> = detected.into_iter().filter(is_framed).collect();
        // The detected control beside such a label is the one that stood between the two.
        let is_boxed = self.target.frameless.is_some_and(|own| own.boxed);
        if is_underlined || is_boxed || framed.is_empty() { placed } else { framed }
    }

    fn misread_names(&self) -> impl Iterator<Item = Phrase> {
        let name = self.name();
        let is_close = move |phrase: &Phrase| self.page.may_name(phrase, name) || is_misspelt(&phrase.text, name);
        self.near_names().into_iter().filter(move |phrase| !name.is_empty() && is_close(phrase))
    }

    pub(super) fn named_controls(&self) -> Vec<Proposed> {
        let wanted = match_key(self.name());
        let named = self.controls().filter(|control| match_key(self.name_of(control)) == wanted);
        let mut controls: Vec<&Element> = named.collect();
        if controls.is_empty() && (self.target.role.takes_typing() || self.target.role == Role::DatePicker) {
            // A floating label lies inside its field while that is empty.
            let floats = |field: &&Element| {
                let first = self.page.view.lines_in(field.bounds).find(|line| line.text.chars().count() > 2);
                // A table's header may pass for a field that has several texts, far apart.
                let is_far = |line: &Line| {
                    line.text.len() > 3
                        && first.is_some_and(|own| {
                            same_row(own.bounds, line.bounds) && own.bounds.gap(line.bounds) > self.page.unit() * 3.0
                        })
                };
                let is_bar = field.bounds.width > self.target.bounds.width * 2
                    && self.page.view.lines_in(field.bounds).any(is_far);
                !is_bar
                    && field
                        .text()
                        .lines()
                        .take(1)
                        .chain(first.map(|line| &*line.text))
                        .any(|text| match_key(text) == wanted)
            };
            controls = self.controls().filter(floats).collect();
        }
        let has_digits = !digits(self.name()).is_empty();
        let names = if has_digits { self.page.exactly(self.name()) } else { Vec::new() };
        let proposed = |control: &Element| {
            let name = names.iter().min_by(|a, b| a.gap(control.bounds).total_cmp(&b.gap(control.bounds)));
            Proposed {
                bounds: control.bounds,
                method: if self.name().contains(UNREAD) { Method::Neighbours } else { Method::Text },
                is_sure: name.is_none_or(|name| self.is_sure(*name)),
            }
        };
        controls.into_iter().filter(|_| !wanted.is_empty()).map(proposed).collect()
    }

    pub(super) fn misread_controls(&self) -> Vec<Proposed> {
        let mut proposals = Vec::new();
        for phrase in self.misread_names() {
            let bears_it = |control: &&Element| {
                let is_its_name =
                    |line: &Line| line.bounds.overlaps(phrase.bounds) && line.text == self.name_of(control);
                let is_beside = same_row(phrase.bounds, control.bounds)
                    || phrase.bounds.gap(control.bounds) <= self.page.unit() * 2.0;
                is_beside && self.page.view.lines.iter().any(is_its_name)
            };
            let is_sure = self.is_sure(phrase.bounds);
            let proposed =
                |control: &Element| Proposed { bounds: control.bounds, method: Method::SimilarText, is_sure };
            proposals.extend(self.controls().filter(bears_it).map(proposed));
        }
        proposals
    }

    /// Those that had no name, that lost their hint when they were filled, or whose label stands unattached.
    pub(super) fn nameless_controls(&self) -> Vec<Rect> {
        let target = self.target;
        let (is_toggle, has_no_name) = (matches!(target.role, Role::Checkbox | Role::Radio), is_nameless(target));
        let names = if has_no_name { Vec::new() } else { self.page.roughly(self.name()) };
        let fits = |control: &&Element| {
            let is_beside =
                |name: &Rect| same_row(*name, control.bounds) || name.gap(control.bounds) <= self.page.unit() * 3.0;

            let is_alike = self.page.view.is_one_line(control.bounds) != target.multiline
                && (0.4..2.5).contains(&(proportion(control.bounds) / proportion(target.bounds)));
            let is_other_sort = target.role == Role::Field && control.role == Role::Dropdown;
            let own_name = if is_toggle && !target.text.is_empty() { control.text() } else { &control.label };
            (own_name.is_empty() || (has_no_name && !target.hints.same_row_as_text.is_empty()))
                && if has_no_name { is_alike } else { !is_other_sort && names.iter().any(is_beside) }
        };
        self.controls().filter(fits).map(|control| control.bounds).collect()
    }

    fn name_of<'c>(&self, control: &'c Element) -> &'c str {
        if self.name() == self.target.label { &control.label } else { control.text() }
    }

    fn controls(&self) -> impl Iterator<Item = &Element> {
        self.page.view.controls.iter().filter(|control| self.is_same_sort(control))
    }

    /// A box full of text can pass for a button, so one of the taught size is still a candidate field.
    fn is_same_sort(&self, control: &Element) -> bool {
        let taught = self.target.bounds;
        let stretch = proportion(control.bounds) / proportion(taught);
        let is_as_tall = (control.bounds.height - taught.height).abs() <= 4;
        match (self.target.role, control.role) {
            (role, seen) if role.is_value_box() && seen.is_value_box() => true,
            (role, seen) if role.is_toggle() && seen.is_toggle() => true,
            (role, Role::Button) if role.takes_typing() || role == Role::DatePicker => {
                (is_as_tall && (control.bounds.width - taught.width).abs() <= 4)
                    || (control.label.ends_with(':') && (0.75..1.33).contains(&stretch))
            }
            // Some lists have no arrow, and take the width of their text.
            (Role::Dropdown, Role::Button) => (control.bounds.height - taught.height).abs() <= 2,
            _ => false,
        }
    }
}

fn proportion(bounds: Rect) -> f32 {
    bounds.width as f32 / bounds.height as f32
}
