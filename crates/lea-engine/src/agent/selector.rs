//! Which element an agent means. Doubt is refused, with the candidates.

use super::messages::{defused, quoted, refuse};
use super::request::Selector;
use super::session_state::{WindowState, element_refs, title_hash};
use super::snapshot_text::line;
use crate::driver::{StepError, StepResult};
use crate::perception::snapshot::Snapshot;
use lea_core::text::{fold, match_key, same_caption, similarity};
use lea_core::{Code, Element, Point, Rect, Role};
use lea_desktop::Window;

const NEGATIONS: &str =
    "no not non never without except excluding excl don t dont ne n pas sans sauf hors jamais aucun aucune ni";
const MOST_CANDIDATES: usize = 8;

pub struct Resolver<'a> {
    pub window: &'a Window,
    pub snapshot: &'a Snapshot,
    pub elements: &'a [Element],
    pub page: &'a mut WindowState,
}

pub struct Named {
    pub element: Element,
    /// Set when the name was only a part of the field's.
    pub note: Option<String>,
}

impl Resolver<'_> {
    /// `roles` are those that suit the action, and come first. None means any control.
    pub fn resolve(&mut self, selector: &Selector, roles: &[Role]) -> StepResult<Named> {
        let Rect { width, height, .. } = self.window.bounds;
        let element = match *selector {
            Selector::Label(ref label) => return self.by_label(label, roles),
            Selector::Number(number) => self.by_number(number, false)?,
            Selector::Box([top, left, bottom, right]) => {
                self.at((left + right) * f64::from(width) / 2000.0, (top + bottom) * f64::from(height) / 2000.0)?
            }
            Selector::Point(..) if self.page.is_scale_in_doubt => {
                let cause =
                    "The last picture and the last look have different scales, so a point could mean two places.";
                return Err(refuse(Code::Stale, cause, "Call `look`, and take the point from it."));
            }
            Selector::Point(x, y) => {
                let scale = f64::from(self.page.scale.unwrap_or(1.0));
                self.at((x + 0.5) / scale, (y + 0.5) / scale)?
            }
        };
        Ok(Named { element, note: None })
    }

    /// Before a batch it must be `in_place`. The batch's own steps may then move it.
    pub fn by_number(&mut self, number: usize, in_place: bool) -> StepResult<Element> {
        let stale =
            |why: &str| refuse(Code::Stale, format!("#{number} is stale: {why}."), "Call `look`, and use its numbers.");
        let known = self
            .page
            .element_refs
            .get(number.wrapping_sub(1))
            .ok_or_else(|| stale("the last look at this window had no such element"))?;
        if in_place && self.page.title != title_hash(self.window) {
            return Err(stale("the window's title has changed since the last look"));
        }
        let now = element_refs(self.window, self.elements);
        let alike: Vec<usize> = (0..now.len()).filter(|index| now[*index].identity == known.identity).collect();
        let stays = |index: &&usize| known.bounds.grown(2).contains(now[**index].bounds.centre());
        let moved = alike.first().filter(|_| alike.len() == 1 && !in_place);
        let index =
            alike.iter().find(stays).or(moved).ok_or_else(|| stale("its element has changed, moved or gone"))?;
        Ok(self.elements[*index].clone())
    }

    pub fn by_label(&mut self, label: &str, roles: &[Role]) -> StepResult<Named> {
        let all = self.elements;
        let is_suited = |element: &Element| match roles {
            // In pixels, a box with no caption of its own is named after a text that may be something else.
            [] if element.node.is_none() && element.states.checked.is_some() => !element.parts.is_empty(),
            [] => !matches!(element.role, Role::Text | Role::Dialog),
            _ => roles.contains(&element.role) || (roles.contains(&Role::Checkbox) && element.states.checked.is_some()),
        };
        let may_be_partial =
            |field: &&Element| field.role == Role::Field && is_suited(field) && is_part_of(label, &field.name);
        let exact = exactly(all, label);
        let (suited, others): (Vec<Element>, Vec<Element>) = exact.into_iter().partition(|element| is_suited(element));
        let partial: Vec<Element> = all.iter().filter(may_be_partial).cloned().collect();
        let tiers = if roles.is_empty() {
            [(suited, false), (others, false), (partial, true)]
        } else {
            [(suited, false), (partial, true), (others, false)]
        };
        // A dialog or a menu in front comes before whatever lies under it.
        let depth = |element: &Element| self.snapshot.0.iter().position(|capture| capture.id() == element.window);
        let front = tiers
            .iter()
            .filter(|(_, is_partial)| !is_partial)
            .flat_map(|(tier, _)| tier)
            .filter(|own| own.role != Role::Text)
            .map(depth)
            .max();
        let in_front = |(mut tier, is_partial): (Vec<Element>, bool)| {
            tier.retain(|element| is_partial || Some(depth(element)) >= front);
            (!tier.is_empty()).then_some((tier, is_partial))
        };
        let Some((mut found, is_partial)) = tiers.into_iter().find_map(in_front) else {
            return Err(self.not_found(label));
        };
        if found.len() > 1 {
            let cause =
                format!("{} is ambiguous: {} elements fit. {}", quoted(label), found.len(), self.candidates(&found));
            return Err(refuse(Code::Ambiguous, cause, "Name one of them by its `#N`."));
        }
        let element = found.remove(0);
        let note = is_partial.then(|| format!("{} was taken for the field {}.", quoted(label), quoted(&element.name)));
        Ok(Named { element, note })
    }

    fn not_found(&mut self, label: &str) -> StepError {
        let is_close =
            |element: &&Element| similarity(&element.name, label) >= 0.6 || fold(&element.name).contains(&fold(label));
        let close: Vec<Element> = self.elements.iter().filter(is_close).cloned().collect();
        let hint = if close.is_empty() { String::new() } else { format!(" The closest: {}", self.candidates(&close)) };
        refuse(
            Code::NotFound,
            format!("Nothing in view is named {}.{hint}", quoted(label)),
            "Use an exact name or a `#N` from `look`, or scroll to it first.",
        )
    }

    /// Each gets a number that the next batch can use.
    fn candidates(&mut self, candidates: &[Element]) -> String {
        let now = element_refs(self.window, self.elements);
        let mut told = Vec::new();
        for candidate in candidates.iter().take(MOST_CANDIDATES) {
            let holds = |whole: &Element| whole.window == candidate.window && whole.bounds.encloses(candidate.bounds);
            let own = self.elements.iter().position(|whole| whole == candidate);
            let Some(index) = own.or(self.elements.iter().rposition(holds)) else { continue };
            let (number, scale) = (self.page.number(self.window, &now[index]), self.page.scale.unwrap_or(1.0));
            told.push(format!("#{number} {}", line(self.window, &self.elements[index], scale)));
        }
        told.join("; ")
    }

    /// The innermost element at a point of the window, or the bare spot. The click goes to that very point.
    fn at(&self, x: f64, y: f64) -> StepResult<Element> {
        let at = self.window.bounds.origin() + Point::new(x.floor() as i32, y.floor() as i32);
        let outside = || refuse(Code::OutsideWindow, "That point is outside the window.", "Take a point from `look`.");
        let capture = self
            .snapshot
            .0
            .iter()
            .rev()
            .find(|capture| capture.tracked.window.bounds.contains(at))
            .ok_or_else(outside)?;
        let reach = |element: &Element| {
            let seen = element.node.is_none() && matches!(element.role, Role::Checkbox | Role::Radio);
            element
                .parts
                .iter()
                .filter(|_| seen)
                .fold(element.bounds, |reach, (_, caption)| reach.union(*caption))
                .grown(2)
        };
        let is_under = |element: &&Element| {
            element.window == capture.id() && element.role != Role::Dialog && reach(element).contains(at)
        };
        let blank = || {
            crate::perception::elements::element_in(capture.id(), Role::Text, "", Rect::new(at.x, at.y, 1, 1).grown(6))
        };
        let element = self.elements.iter().filter(is_under).min_by_key(|element| element.bounds.area());
        Ok(Element { hotspot: Some(at), ..element.cloned().unwrap_or_else(blank) })
    }
}

/// The elements that bear `label`. A row also answers to each of its cells, and a list to each of its lines.
pub fn exactly(elements: &[Element], label: &str) -> Vec<Element> {
    let named = |element: &Element| {
        if is_name(element, &element.name, label) {
            return vec![element.clone()];
        }
        let parts = element.parts.iter().filter(|(text, _)| is_name(element, text, label));
        let part = |(text, bounds): &(String, Rect)| match element.role {
            Role::Row => Element { hotspot: Some(bounds.centre()), ..element.clone() },
            _ => crate::perception::elements::element_in(element.window, Role::Text, text, *bounds),
        };
        parts.take(if element.role == Role::Row { 1 } else { usize::MAX }).map(part).collect()
    };
    elements.iter().flat_map(named).collect()
}

/// Case, accents, a final colon and a menu's dots do not count; nor, in pixels, what looks alike.
pub fn is_name(element: &Element, name: &str, label: &str) -> bool {
    let (name, label) = (defused(name), defused(label));
    // The arrow or the icon before a caption may be read as a sign.
    let is_sign = |word: &str| word.chars().count() == 1 && (word == "v" || !word.contains(char::is_alphanumeric));
    let caption = name.split_once(' ').filter(|(first, rest)| is_sign(first) && rest.starts_with(char::is_alphabetic));
    let reads =
        || [&*name].into_iter().chain(caption.map(|(_, rest)| rest)).any(|text| match_key(text) == match_key(&label));
    !name.is_empty() && (same_caption(&name, &label) || (element.node.is_none() && reads()))
}

/// Whether `label` is whole words of `name`, whose other words do not turn it into its opposite.
pub fn is_part_of(label: &str, name: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        // A number stays whole: 12 is no part of 12,50, nor FAC of FAC-1033.
        let is_break = |signs: &[char], index: usize| {
            let is_in_code = "-.,/".contains(signs[index]) && signs.get(index + 1).is_some_and(char::is_ascii_digit);
            !signs[index].is_alphanumeric() && !is_in_code
        };
        let signs: Vec<char> = fold(text).chars().collect();
        let spaced: String =
            (0..signs.len()).map(|index| if is_break(&signs, index) { ' ' } else { signs[index] }).collect();
        spaced.split_whitespace().map(str::to_owned).collect()
    };
    let negations =
        |words: &[String]| words.iter().filter(|word| NEGATIONS.split(' ').any(|negation| negation == *word)).count();
    let (label, name) = (words(label), words(name));
    !label.is_empty() && name.windows(label.len()).any(|part| part == label) && negations(&name) == negations(&label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_whole_words_and_adds_no_negation() {
        for (label, name, fits) in [
            ("city", "Billing city :", true),
            ("duree", "Durée (min)", true),
            ("Order 12 saved", "Order 12 saved for Roy", true),
            ("Name", "Surname", false),
            ("Order 1", "Order 12", false),
            ("Total 12", "Total 12,50", false),
            ("12", "-12", false),
            ("contact", "Do not contact", false),
            ("contact", "Don't contact", false),
            ("payé", "Montant non payé", false),
            ("TVA", "Prix hors TVA", false),
            ("not contact", "Do not contact", true),
            (":", "City :", false),
        ] {
            assert_eq!(is_part_of(label, name), fits, "{label} in {name}");
        }
    }
}
