//! A list that is typed in, then picked from. Its value is the picked text, never the typed letters.

mod pick;
mod recognise;
mod scan;

use super::{Control, Performed, Reread};
use crate::demonstration::{DemoContext, Recognition};
use crate::driver::actionability::{Resolved, glance_at_target};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, StepResult, error};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::is_progress;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{has_words, match_key};
use lea_core::{Action, Rect, Role};
use lea_vision::{Extent, Line, Word, same_row};

pub(super) struct Combobox;

impl Control for Combobox {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        matches!(action, Action::Select { .. }) && role == Some(Role::Combobox)
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        recognise::typed_then_picked(demo, start)
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        if command.value.trim().is_empty() { pick::clear(driver, command) } else { pick::choose(driver, command) }
    }

    fn read(&self, perception: &PerceptionCache, _: &Command, list: &Resolved) -> Option<String> {
        let held = Held::of(perception, list);
        if list.shows_hint() { Some(String::new()) } else { (!held.is_cut).then(|| held.text()) }
    }

    fn shows(&self, perception: &PerceptionCache, command: &Command, list: &Resolved) -> bool {
        self.read(perception, command, list).is_some_and(|held| match_key(&held) == match_key(&command.value))
    }

    fn may_show(&self, perception: &PerceptionCache, command: &Command, list: &Resolved) -> bool {
        Held::of(perception, list).gives(command)
    }

    fn recheck(&self, driver: &Driver, Entry { command, bounds, .. }: &Entry, _: bool) -> Reread {
        let Some(list) = glance_at_target(driver, command) else { return Reread::Missing };
        let is_cleared = command.value.trim().is_empty() && is_blank(driver, command, &list);
        let place = place_of_value(driver, command, &list, *bounds).or(is_cleared.then_some(list.found.bounds));
        place.map_or_else(|| Reread::Differs(Held::of(driver.perception(), &list).text()), Reread::Holds)
    }
}

/// The box that shows the command's value. Only a part of its frame may be seen this time, so it is also read where
/// it `was`.
fn place_of_value(driver: &Driver, command: &Command, list: &Resolved, was: Rect) -> Option<Rect> {
    let Resolved { capture, found } = list;
    let mut places = [found.bounds, was].into_iter().filter(|place| place.overlaps(found.bounds));
    places.find(|place| Held::read(driver.perception(), capture, *place, found.text_height).gives(command))
}

fn is_blank(driver: &Driver, command: &Command, list: &Resolved) -> bool {
    list.shows_hint() || command.is_no_value(&Held::of(driver.perception(), list).text())
}

fn wrong_value(driver: &Driver, command: &Command, shown: &str) -> StepResult<error::StepError> {
    Ok(error::wrong_value(&command.target()?.in_words(), &driver.redactor.text(shown), &command.value))
}

/// What the closed box shows, less its arrow and the cross that clears it.
struct Held<'a> {
    perception: &'a PerceptionCache,
    capture: &'a WindowCapture,
    line: Option<Line>,
    /// The box may hide a part of it.
    is_cut: bool,
    /// Its text leaves no room for another word.
    is_full: bool,
}

impl<'a> Held<'a> {
    fn of(perception: &'a PerceptionCache, list: &'a Resolved) -> Self {
        Self::read(perception, &list.capture, list.found.bounds, list.found.text_height)
    }

    fn read(perception: &'a PerceptionCache, capture: &'a WindowCapture, bounds: Rect, text_height: i32) -> Self {
        let content = FieldText::read(perception, capture, bounds);
        // A label may float inside the box, above the value.
        let lines = content.lines().iter().filter(|line| !line.is_drawing());
        let line = lines
            .max_by_key(|line| (line.bounds.bottom() > bounds.centre().y, line.bounds.width))
            .and_then(without_signs);
        let room = bounds.width - line.as_ref().map_or(0, |line| line.bounds.width);
        let [is_cut, is_full] = [6, 3].map(|heights| line.is_some() && room < text_height * heights);
        Self { perception, capture, line, is_cut, is_full }
    }

    fn text(&self) -> String {
        self.line.as_ref().map(|line| line.text.clone()).unwrap_or_default()
    }

    /// Whether it stands for the command's value. Where suggestions and box differ by details, it may have those.
    fn gives(&self, command: &Command) -> bool {
        self.is(&command.value) || (command.target().is_ok_and(|list| list.details) && self.has_part(&command.value))
    }

    fn has_part(&self, value: &str) -> bool {
        self.line.iter().flat_map(parts).any(|part| match_key(&part.text) == match_key(value))
    }

    fn is(&self, value: &str) -> bool {
        let Some(line) = &self.line else { return value.trim().is_empty() };
        let (shown, wanted) = (match_key(&line.text), match_key(value));
        // A narrow box shows the start or the end, with a letter cut in half.
        let inner: String = shown.chars().skip(1).take(shown.chars().count().saturating_sub(2)).collect();
        // Whole words with room after them are another value, as « Garage Martin » for « Garage Martin et Fils ».
        let is_other = !self.is_full && !is_progress(&line.text) && has_words(value, &line.text);
        shown == wanted
            || (self.is_cut && !is_other && shown.len() < wanted.len() && inner.len() > 4 && wanted.contains(&inner))
            || self.perception.control_parser().reader.shows(
                &self.capture.image,
                line.bounds.grown(2),
                value,
                Extent::Whole,
            )
    }
}

/// A list may highlight the typed letters, which are then read apart from the rest of their suggestion.
fn joined(mut lines: Vec<Line>) -> Vec<Line> {
    lines.sort_by_key(|line| line.bounds.x);
    let mut whole: Vec<Line> = Vec::new();
    for line in lines {
        let leads = |start: &&mut Line| {
            same_row(start.bounds, line.bounds)
                && line.bounds.x - start.bounds.right() <= start.bounds.height.max(line.bounds.height)
        };
        match whole.iter_mut().find(leads) {
            Some(start) => {
                (start.text, start.bounds) = (format!("{} {}", start.text, line.text), start.bounds.union(line.bounds));
                start.confidence = start.confidence.min(line.confidence);
                start.words.extend(line.words);
            }
            None => whole.push(line),
        }
    }
    whole
}

/// `line` less the icons at its ends that were read as characters. « Premium + » and « Block B » stay whole.
fn without_signs(line: &Line) -> Option<Line> {
    let is_short = |word: &Word| word.text.chars().count() <= 2;
    let is_icon = |word: &Word, next: &Word, leads: bool| {
        let gap = word.bounds.gap(next.bounds) / line.bounds.height as f32;
        // An initial or a number is one space away.
        let may_be_initial = gap < 0.55 && word.text.starts_with(|sign: char| sign.is_uppercase() || sign.is_numeric());
        let is_apart = gap > 0.8;
        let is_doubtful = word.confidence < 0.8 && word.text.chars().count() == 1;
        let is_sign = !word.text.contains(char::is_alphanumeric);
        is_short(word)
            && (word.text == "×" || (is_doubtful && leads && !may_be_initial) || (is_apart && (is_doubtful || is_sign)))
    };
    let mut words = &line.words[..];
    while let [first, next, ..] = words
        && is_icon(first, next, true)
    {
        words = &words[1..];
    }
    while let [.., before, last] = words
        && is_icon(last, before, false)
    {
        words = &words[..words.len() - 1];
    }
    Line::of(words.to_vec(), line.confidence)
}

/// The runs of words that punctuation or a number sets apart in a suggestion, as « Morel » in « Morel (Nantes) ».
fn parts(suggestion: &Line) -> Vec<Line> {
    let words = &suggestion.words;
    let is_edge = |at: &usize| {
        let is_name = |word: &Word| word.text.starts_with(char::is_alphabetic) && !word.text.contains(char::is_numeric);
        *at == 0
            || *at == words.len()
            || !is_name(&words[*at])
            || !is_name(&words[at - 1])
            || words[at - 1].text.ends_with([',', ':', ';'])
    };
    let edges: Vec<usize> = (0..=words.len()).filter(is_edge).collect();
    let spans =
        edges.iter().flat_map(|start| edges.iter().filter(move |end| *end > start).map(move |end| *start..*end));
    let part = |span: std::ops::Range<usize>| {
        let line = Line::of(words[span].to_vec(), suggestion.confidence)?;
        let is_word = |word: &Word| word.text.contains(char::is_alphanumeric);
        let is_bare = line.words.len() == words.len()
            || [line.words.first(), line.words.last()].into_iter().flatten().all(is_word);
        is_bare.then(|| Line { text: line.text.trim_end_matches([',', ':', ';']).to_owned(), ..line })
    };
    spans.filter_map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts_of(text: &str) -> Vec<String> {
        let word = |text: &str| Word { text: text.into(), bounds: Rect::new(0, 0, 9, 9), confidence: 1.0 };
        parts(&Line::of(text.split(' ').map(word).collect(), 1.0).unwrap()).into_iter().map(|part| part.text).collect()
    }

    #[test]
    fn a_name_is_set_apart_by_punctuation_or_a_number_and_never_by_a_space_alone() {
        for suggestion in
            ["Garage Morel (Nantes)", "Garage Morel - Nantes", "Garage Morel, Nantes", "C042 Garage Morel"]
        {
            let parts = parts_of(suggestion);
            assert_eq!(parts.iter().filter(|part| *part == "Garage Morel").count(), 1, "{parts:?}");
            assert!(!parts.contains(&"Morel".into()), "{parts:?}");
        }
        assert_eq!(parts_of("Garage Morel et Fils"), ["Garage Morel et Fils"]);
    }

    #[test]
    fn a_doubtful_initial_stays_and_an_icon_goes() {
        for (first, gap, text) in [("J", 4, "J Martin"), ("J", 9, "Martin"), ("o", 4, "Martin")] {
            let first = Word { text: first.into(), bounds: Rect::new(0, 0, 6, 12), confidence: 0.6 };
            let name = Word { text: "Martin".into(), bounds: Rect::new(6 + gap, 0, 40, 12), confidence: 1.0 };
            assert_eq!(without_signs(&Line::of(vec![first, name], 1.0).unwrap()).unwrap().text, text);
        }
    }
}
