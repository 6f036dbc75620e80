//! What differs between two snapshots, in words and windows rather than pixels.

use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::text::{digits, match_key, similarity, speaks_of_saving};
use lea_core::{Element, Rect, Role};
use lea_desktop::WindowId;
use lea_vision::{Line, ParsedScreen, changed_areas, is_same_drawing};
use std::collections::HashMap;

pub(crate) const WIDEST_CARET: i32 = 3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Appeared(Text),
    Vanished(Text),
    Emptied(String),
    Filled { label: String, text: String },
    Opened(String),
    Closed(String),
    Retitled { from: String, to: String },
    MenuOpened,
    MenuClosed,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Text {
    pub text: String,
    pub window: WindowId,
    pub bounds: Rect,
    /// The text that stood in its place in the other snapshot.
    pub replaces: Option<String>,
    /// It is a table's cell or a field's content, so it may be anything.
    pub is_data: bool,
}

/// A field that Léa or the person typed in. What it then shows is no effect of a later step.
pub(crate) type Typed = (WindowId, Rect);

pub(crate) fn between(
    perception: &PerceptionCache,
    before: &Snapshot,
    after: &Snapshot,
    typed: &[Typed],
) -> Vec<Change> {
    let mut changes = Vec::new();
    for new in &after.0 {
        match before.get(new.id()) {
            None if new.tracked.part == WindowKind::Popup => changes.push(Change::MenuOpened),
            None => {
                changes.push(Change::Opened(new.title().to_owned()));
                changes.extend(message(perception, new).into_iter().map(Change::Appeared));
            }
            Some(_) if new.tracked.part == WindowKind::Popup => {}
            Some(old) => {
                if old.title() != new.title() {
                    changes.push(Change::Retitled { from: old.title().to_owned(), to: new.title().to_owned() });
                }
                if old.fingerprint != new.fingerprint {
                    changes.extend(within(perception, old, new, typed));
                }
            }
        }
    }
    for old in before.0.iter().filter(|old| after.get(old.id()).is_none()) {
        changes.push(if old.tracked.part == WindowKind::Popup {
            Change::MenuClosed
        } else {
            Change::Closed(old.title().to_owned())
        });
    }
    changes
}

/// The changed areas that are more than a caret.
pub(crate) fn changed_rects(before: &WindowCapture, after: &WindowCapture) -> Vec<Rect> {
    if before.fingerprint == after.fingerprint {
        return Vec::new();
    }
    changed_areas(&before.image, &after.image).into_iter().filter(|area| area.width > WIDEST_CARET).collect()
}

/// Whether `area` looks on `now` as it did on `then`.
pub(crate) fn is_as_at(then: &WindowCapture, now: &WindowCapture, area: Rect) -> bool {
    then.image.bounds() == now.image.bounds() && changed_areas(&then.image.crop(area), &now.image.crop(area)).is_empty()
}

/// What a new window says, since one title may head both "saved" and "refused".
fn message(perception: &PerceptionCache, dialog: &WindowCapture) -> Vec<Text> {
    let view = perception.view(dialog);
    let is_own = |line: &&Line| {
        let control = view.control_at(line.bounds.centre());
        !line.is_drawing()
            && control.is_none_or(|control| control.role == Role::Field && !is_value_holder(&view, control))
    };
    let describe = |line: &Line| Text {
        text: line.text.clone(),
        window: dialog.id(),
        bounds: line.bounds,
        replaces: None,
        is_data: false,
    };
    view.lines.iter().filter(is_own).map(describe).collect()
}

fn within(perception: &PerceptionCache, old: &WindowCapture, new: &WindowCapture, typed: &[Typed]) -> Vec<Change> {
    let areas = changed_rects(old, new);
    if areas.is_empty() {
        return Vec::new();
    }
    let (before, after) = (perception.view(old), perception.view(new));
    let was_typed_in =
        |area: Rect| typed.iter().any(|(window, field)| *window == new.id() && field.contains(area.centre()));
    // A message that comes where a field was runs far beyond it.
    let is_typed_text = |line: Rect| {
        typed.iter().any(|(window, field)| *window == new.id() && field.intersection(line).area() * 2 > line.area())
    };
    let is_touched = |area: Rect| areas.iter().any(|changed| changed.overlaps(area));
    let mut growth = HashMap::<String, i32>::new();
    for (view, sign) in [(&after, 1), (&before, -1)] {
        view.lines.iter().for_each(|line| *growth.entry(match_key(&line.text)).or_default() += sign);
    }
    let only_in = |view: &ParsedScreen, other: &ParsedScreen, sign: i32| -> Vec<Text> {
        // A line that only moved is not new.
        let is_extra = |line: &Line| growth[&match_key(&line.text)] * sign > 0;
        let is_value = |line: &Line| {
            // A toast has a frame, and may come up beside any text.
            let is_toast = || speaks_of_saving(&line.text) && other.holder_of(line.bounds).is_none();
            (view.holder_of(line.bounds).is_some_and(|field| is_value_holder(view, field)) && !is_toast())
                || (is_typed_text(line.bounds) && is_boxed(view, line.bounds))
        };
        // A caption that turns grey, or is underlined by the pointer, may be read in part or not at all.
        let is_recoloured = |line: &Line| {
            let mut there = other.lines.iter().filter(|own| own.bounds.overlaps(line.bounds));
            let is_part = |own: &Line| {
                let [own, text] = [own, line].map(|line| match_key(&line.text));
                own.contains(&text)
                    || text.contains(&own) && digits(&own) == digits(&text) && own.len() * 2 > text.len()
            };
            there.all(is_part) && is_same_drawing(&old.image, &new.image, line.bounds)
        };
        let lines = view.lines.iter().filter(|line| {
            is_touched(line.bounds) && is_extra(line) && !is_value(line) && is_new(line, other) && !is_recoloured(line)
        });
        let describe = |line: &Line| Text {
            text: line.text.clone(),
            window: new.id(),
            bounds: line.bounds,
            replaces: other
                .lines
                .iter()
                .find(|other| other.bounds.overlaps(line.bounds))
                .map(|other| other.text.clone()),
            is_data: view.header_of(line.bounds).is_some(),
        };
        lines.map(describe).collect()
    };
    let mut changes: Vec<Change> = only_in(&after, &before, 1).into_iter().map(Change::Appeared).collect();
    changes.extend(only_in(&before, &after, -1).into_iter().map(Change::Vanished));
    for field in after.controls.iter().filter(|field| field.role == Role::Field && is_touched(field.bounds)) {
        let Some(earlier) = before
            .controls
            .iter()
            .filter(|earlier| {
                let is_named_alike = if field.label.is_empty() || earlier.label.is_empty() {
                    earlier.bounds.iou(field.bounds) > 0.7
                } else {
                    match_key(&earlier.label) == match_key(&field.label)
                };
                earlier.role != Role::Row
                    && is_named_alike
                    && (earlier.bounds.x - field.bounds.x).abs() <= 4
                    && (earlier.bounds.height - field.bounds.height).abs() <= 6
            })
            .min_by_key(|earlier| (earlier.bounds.y - field.bounds.y).abs())
        else {
            continue;
        };
        let value = |field: &Element| if field.states.pale { String::new() } else { match_key(field.text()) };
        match (value(earlier), value(field)) {
            (old, new) if old == new => {}
            (_, new) if new.is_empty() && (is_value_holder(&after, field) || was_typed_in(field.bounds)) => {
                changes.push(Change::Emptied(field.label.clone()))
            }
            _ if is_value_holder(&after, field) && !was_typed_in(earlier.bounds) => {
                changes.push(Change::Filled { label: field.label.clone(), text: field.text().to_owned() })
            }
            _ => {}
        }
    }
    changes
}

/// A page may shift, and put a message where a field was.
fn is_boxed(view: &ParsedScreen, line: Rect) -> bool {
    view.controls.iter().any(|control| control.bounds.contains(line.centre()))
}

/// A banner or a status bar also looks like a field, but it has no label beside it.
fn is_value_holder(view: &ParsedScreen, field: &Element) -> bool {
    view.is_one_line(field.bounds) && !field.label.is_empty()
}

/// A line that a highlight made the reader see a little differently, is not new.
fn is_new(line: &Line, other: &ParsedScreen) -> bool {
    let text = match_key(&line.text);
    let in_place: Vec<&str> = other
        .lines
        .iter()
        .filter(|other| other.bounds.overlaps(line.bounds))
        .map(|other| other.text.as_str())
        .collect();
    let is_reread = |old: &Line| {
        old.bounds.iou(line.bounds) > 0.8
            && (old.bounds.width - line.bounds.width).abs() <= 1
            && digits(&old.text) == digits(&line.text)
            && similarity(&old.text, &line.text) >= 0.88
    };
    (line.confidence >= 0.5 || text.len() >= 8)
        && !text.starts_with('\u{fffd}')
        && text.contains(char::is_alphanumeric)
        && match_key(&in_place.concat()) != text
        && !other.lines.iter().any(is_reread)
}

/// A time of day, such as `9:05` or `14:30:12`.
pub(crate) fn tells_time(text: &str) -> bool {
    let signs: Vec<char> = text.chars().collect();
    signs.windows(4).any(|four| four[1] == ':' && [four[0], four[2], four[3]].iter().all(char::is_ascii_digit))
}

/// `text` less its times of day, which move by themselves.
pub(crate) fn without_times(text: &str) -> String {
    text.split(' ').filter(|word| !tells_time(word)).collect::<Vec<_>>().join(" ")
}

/// « Saving… » says that an answer is on its way, and « Save as… » that a dialog follows.
pub(crate) fn is_progress(text: &str) -> bool {
    text.ends_with('…') || text.ends_with("...")
}
