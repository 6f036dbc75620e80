//! Copy and paste, told again as reading and typing. The clipboard is never opened: what was copied is known
//! from what the paste made appear.

use super::Tape;
use super::editing::is_editing;
use super::evidence::takes_text;
use super::reading::{line_at, nearest};
use crate::changes::marks;
use crate::excerpt::{Excerpt, with_ones};
use crate::field::Content;
use crate::record::{Gesture, Motion};
use crate::scene::Surface;
use crate::sight::Sight;
use lea_core::{Button, Chord, Key, Message, Point, Rect, msg};

/// Gives a warning for each copy that is left as keys.
pub(super) fn trace(tape: &mut Tape, sight: &Sight) -> Vec<Message> {
    let mut warnings = Vec::new();
    // From the end, so that the numbers of the gestures that are left stay as they are.
    let mut end = tape.gestures.len();
    while let Some(copy) = (0..end).rfind(|at| is_shortcut(&tape.gestures[*at], &['c', 'x'])) {
        let pastes: Vec<usize> = (copy..end).filter(|at| is_shortcut(&tape.gestures[*at], &['v'])).collect();
        end = copy;
        if pastes.is_empty() || is_shortcut(&tape.gestures[copy], &['x']) {
            continue;
        }
        let Some((first, at, value)) = source(tape, sight, copy, pastes[0]) else {
            warnings.push(msg!(
                "Léa could not see both ends of a copy and paste, so she will press the same keys and use the clipboard.",
                "Léa n'a pas vu les deux bouts d'un copier-coller : elle pressera les mêmes touches, avec le presse-papiers."
            ));
            continue;
        };
        pastes.iter().for_each(|paste| tape.gestures[*paste].motion = Motion::Text(value.clone()));
        let read = Gesture { motion: Motion::Read { at, copied: Some(value) }, ..tape.gestures[first] };
        tape.gestures.splice(first..=copy, [read]);
        end = first;
    }
    warnings.dedup();
    warnings
}

/// What was pasted from a window that is not watched is a value like any other.
pub(super) fn type_pastes(tape: &mut Tape, sight: &Sight) {
    for paste in 0..tape.gestures.len() {
        if is_shortcut(&tape.gestures[paste], &['v'])
            && let Some(text) = appeared(tape, sight, paste).into_iter().next()
        {
            tape.gestures[paste].motion = Motion::Text(text);
        }
    }
}

pub(super) fn is_shortcut(gesture: &Gesture, letters: &[char]) -> bool {
    let Motion::Key(Chord { modifiers, key }) = gesture.motion else { return false };
    let letter = match key {
        Key::Character(letter) if modifiers.ctrl => letter,
        Key::Insert if modifiers.ctrl => 'c',
        Key::Insert if modifiers.shift => 'v',
        _ => return false,
    };
    !modifiers.alt && letters.contains(&letter)
}

/// The first gesture that selected the value, where the value stood on the screen, and the value.
fn source(tape: &Tape, sight: &Sight, copy: usize, paste: usize) -> Option<(usize, Point, String)> {
    let window = tape.gestures[copy].window;
    let earlier = |before: usize| (0..before).rev().take_while(|at| tape.gestures[*at].window == window);
    let keys = earlier(copy).take_while(|at| only_selects(&tape.gestures[*at].motion)).last().unwrap_or(copy);
    let clicked = earlier(keys).next().and_then(|click| pressed_at(&tape.gestures[click].motion));
    let (_, selected) = tape.aimed(copy)?;
    let size = sight.view(&selected).text_height;
    let is_on_it = |at: &usize| {
        let is_near =
            |(own, last): (Point, Point)| (own.y - last.y).abs() <= size && own.distance(last) <= size as f32 * 30.0;
        pressed_at(&tape.gestures[*at].motion).zip(clicked).is_some_and(is_near)
    };
    let clicks = earlier(keys).take_while(is_on_it).last();
    let pasted = appeared(tape, sight, paste);
    // The clicks are part of the task unless they were on the value, and it showed before them.
    clicks.into_iter().chain([keys]).find_map(|first| {
        let (_, surface) = tape.aimed(first)?;
        let point = clicked.filter(|_| first < keys).map(|at| surface.inside(at));
        let (excerpt, is_only_selected) = pasted.iter().find_map(|text| place_of(sight, &surface, text, point))?;
        let selects_row = matches!(tape.gestures[first].motion, Motion::Click { count: 1, .. }) && first + 1 == copy;
        (is_only_selected || !selects_row)
            .then(|| (first, surface.on_screen(excerpt.bounds().centre()), excerpt.text().to_owned()))
    })
}

/// Where `text` stands: at `point`, or else in one place alone. Also says whether a click there only selects it.
fn place_of(sight: &Sight, surface: &Surface, text: &str, point: Option<Point>) -> Option<(Excerpt, bool)> {
    let view = sight.view(surface);
    let Some(point) = point else {
        let lines = view.lines.iter().filter_map(|line| line_at(sight, surface, line.bounds.centre()));
        let mut all: Vec<Excerpt> = lines.flat_map(|(line, _)| Excerpt::saying(&line, text)).collect();
        return all.pop().filter(|_| all.is_empty()).map(|excerpt| (excerpt, true));
    };
    // A drag starts a little before its text, and a click on a cell anywhere in it.
    let cell = view.cells.iter().copied().find(|cell| cell.contains(point));
    let around = cell.unwrap_or(
        Rect::new(point.x - view.text_height * 3, point.y, view.text_height * 6, 1).grown(view.text_height / 2),
    );
    let near = view.lines.iter().filter(|line| line.bounds.overlaps(around)).map(|line| line.bounds.centre());
    [point].into_iter().chain(near).find_map(|at| {
        let (line, field) = line_at(sight, surface, at)?;
        Some((nearest(Excerpt::saying(&line, text), point)?, field.is_some() || cell.is_some()))
    })
}

/// What `paste` may have put in a field or on a line.
fn appeared(tape: &Tape, sight: &Sight, paste: usize) -> Vec<String> {
    let Some((_, before)) = tape.aimed(paste) else { return Vec::new() };
    let mut texts = Vec::new();
    for after in tape.soon_after(paste).into_iter().filter_map(|frame| tape.surface(frame, before.id())) {
        let (areas, view) = (marks(&before, &after), sight.view(&after));
        let fields = view.controls.iter().filter(|own| takes_text(own) && view.is_one_line(own.bounds));
        let boxes = fields.map(|own| own.bounds).chain(view.lines.iter().map(|line| line.bounds.grown(2)));
        for area in boxes.filter(|own| areas.iter().any(|area| area.overlaps(*own))) {
            let (old, new) = (Content::read(sight, &before, area).text(), Content::read(sight, &after, area));
            let is_cut = view.holder_of(area).is_some_and(|own| {
                view.is_one_line(own.bounds)
                    && Content::read(sight, &after, own.bounds).whole_line(view.text_height).is_none()
            });
            let new = new.only_line().map_or_else(|| new.text(), |line| with_ones(line, &after.image).text);
            texts.extend((!is_cut && new != old).then(|| new.strip_prefix(&old).unwrap_or(&new).trim().to_owned()));
        }
    }
    texts.retain(|text| text.contains(char::is_alphanumeric));
    texts
}

fn only_selects(motion: &Motion) -> bool {
    matches!(motion, Motion::Key(chord) if !matches!(chord.key, Key::Backspace | Key::Delete)) && is_editing(motion)
}

pub(super) fn pressed_at(motion: &Motion) -> Option<Point> {
    match *motion {
        Motion::Click { at, button: Button::Left, .. } | Motion::Drag { from: at, button: Button::Left, .. } => {
            Some(at)
        }
        _ => None,
    }
}
