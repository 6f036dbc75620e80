//! Reaching a field and typing in it, as one action.

use crate::demonstration::editing::is_editing;
use crate::demonstration::typed_text::{self, Outcome, TypedText, takes_text};
use crate::demonstration::{DemoContext, GestureKind, Keyboard, Recognition, Shown, hints, targets};
use crate::driver::controls::{editor, row};
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowKind;
use lea_core::text::{fold, match_key};
use lea_core::{Action, Chord, Element, Format, Key, ParameterKind, Point, Rect, Role, Target};
use lea_vision::{ParsedScreen, same_row};
use std::ops::Range;

/// Labels, folded, whose field holds a secret even when it shows it.
const SECRET_LABELS: [&str; 5] = ["password", "passphrase", "mot de passe", "code secret", "code confidentiel"];

pub(super) fn entry(demo: &DemoContext, start: usize) -> Option<Recognition> {
    let window = demo.recording.gestures[start].window;
    let (reached, clicked) = typed_text::reach(demo, start).filter(|_| !starts_in_bare_cell(demo, start))?;
    let moved = demo.recording.skip(reached, |kind| matches!(kind, GestureKind::Key(chord) if is_editing(kind) || is_vertical(*chord) || *chord == Chord::plain(Key::Enter)));
    let mut keys = reached..demo.recording.skip(reached, is_editing);
    let lead_in = reached..moved;
    // In a note, people move down and press Enter before they type.
    let is_note = moved > keys.end;
    if is_note {
        keys = moved..demo.recording.skip(moved, is_editing);
    }
    let editing = demo.recording.editing(&keys);
    if keys.is_empty()
        || demo.recording.gestures[keys.start].window != window
        || (editing.text().trim().is_empty() && !editing.erased_earlier_text)
    {
        return None;
    }
    let mut typed = typed_text::find(demo, start, &keys, clicked).or_else(|| silent_field(demo, &keys, clicked))?;
    let one_line = is_one_line(demo, &keys, &typed);
    if (is_note && (one_line || had_effect(demo, &lead_in))) || is_list_search(demo, &typed) {
        return None;
    }
    while !one_line && let Some((longer, whole)) = more_lines(demo, &keys, &typed) {
        (keys, typed) = (longer, whole);
    }
    let new_line = is_note && demo.recording.editing(&lead_in).text().contains('\n');
    enter(demo, start, &keys, &typed, new_line)
}

/// The click on a cell is a step of its own, and so is typing that alone brings up the cell's editor.
fn starts_in_bare_cell(demo: &DemoContext, start: usize) -> bool {
    let has_no_editor = |click: usize| {
        let aimed = demo.click(click).zip(demo.recording.aimed(start));
        aimed.is_some_and(|(click, (_, now))| editor::at(&demo.view(&now), now.inside(click.at)).is_none())
    };
    row::opens_cell(demo, start)
        || start.checked_sub(1).is_some_and(|last| has_no_editor(last) && row::opens_cell(demo, last))
}

/// A clicked field that shows nothing of what is typed, as some password prompts do.
fn silent_field(demo: &DemoContext, keys: &Range<usize>, clicked: Option<Point>) -> Option<TypedText> {
    let (_, capture) = demo.recording.aimed(keys.start)?;
    let view = demo.view(&capture);
    let field =
        view.control_at(clicked?).filter(|control| control.role == Role::Field && view.is_one_line(control.bounds))?;
    let is_silent = !view.is_in_grid(field.bounds)
        && demo.recording.editing(keys).text().chars().count() > 2
        && typed_text::echo(demo, keys).is_none()
        && typed_text::in_frame(demo, keys, None).is_none();
    is_silent.then(|| TypedText::unseen(field.bounds, capture.clone()))
}

/// Letters typed on a closed list jump to an option, which is a choice and not text.
fn is_list_search(demo: &DemoContext, typed: &TypedText) -> bool {
    let view = demo.view(&typed.capture);
    let is_list = view.controls.iter().any(|control| control.bounds == typed.bounds && control.role == Role::Dropdown);
    is_list && matches!(typed.outcome, Outcome::Among(_) | Outcome::Other)
}

fn had_effect(demo: &DemoContext, keys: &Range<usize>) -> bool {
    let windows = |frame: usize| {
        demo.recording.frames()[frame].tracked_windows().filter(|tracked| tracked.part != WindowKind::Popup).count()
    };
    windows(demo.recording.before(keys.start)) != windows(demo.recording.after(keys.end - 1))
}

/// Extends the typing over Enter or Tab, if what follows went on in the same field.
fn more_lines(demo: &DemoContext, keys: &Range<usize>, typed: &TypedText) -> Option<(Range<usize>, TypedText)> {
    let is_break = |kind: &GestureKind| matches!(kind, GestureKind::Key(chord) if chord.modifiers.is_empty() && matches!(chord.key, Key::Enter | Key::Tab));
    let resumed = demo.recording.skip(keys.end, is_break);
    let longer = keys.start..demo.recording.skip(resumed, is_editing);
    if resumed == keys.end || longer.end == resumed || demo.recording.gestures[resumed].window != typed.capture.id() {
        return None;
    }
    let next = typed_text::in_frame(demo, &(resumed..longer.end), None)?;
    // In a chat box Enter sends, and the next text stands alone.
    let goes_on = next.bounds.iou(typed.bounds) > 0.6 && !matches!(next.outcome, Outcome::Alone(_));
    let whole = typed_text::in_frame(demo, &longer, Some(typed.bounds.centre())).filter(|_| goes_on)?;
    Some((longer, whole))
}

fn enter(
    demo: &DemoContext,
    start: usize,
    keys: &Range<usize>,
    typed: &TypedText,
    new_line: bool,
) -> Option<Recognition> {
    let (window, editing) = (typed.capture.id(), demo.recording.editing(keys));
    let view = demo.view(&typed.capture);
    let (size, bounds, one_line) = (view.text_height, typed.bounds, is_one_line(demo, keys, typed));
    let at = if one_line { start_of_text(demo, keys, typed, size) } else { bounds.centre() };
    let target = Target { multiline: !one_line, ..typed.target(demo, start, Role::Field, at)? };

    let is_hint = || {
        demo.recording
            .aimed(start)
            .is_some_and(|(_, before)| hints::of(demo, bounds, &before, &typed.capture).is_some())
    };
    let had_text = had_text(demo, keys, bounds) && !(one_line && is_hint());
    let (mut value, mut format) = (typed.completed.clone().unwrap_or_else(|| editing.text()), Format::AsTyped);
    let kept = match &typed.outcome {
        Outcome::Alone(rule) => {
            format = rule.clone();
            false
        }
        // An edit inside a short value is only meaningful as the value that it leaves.
        Outcome::Among(shown)
            if one_line
                && had_text
                && (editing.erased_earlier_text || !match_key(shown).ends_with(&match_key(&value)))
                && is_roomy(demo, typed) =>
        {
            value = shown.clone();
            false
        }
        Outcome::Among(_) => had_text,
        Outcome::Partly => had_text && typed_text::kept_earlier_text(demo, keys, bounds),
        Outcome::Bullets => false,
        Outcome::Other | Outcome::Unseen => {
            format = Format::Unchecked;
            had_text && !one_line
        }
    };
    let is_hidden = matches!(typed.outcome, Outcome::Bullets | Outcome::Unseen);
    let is_secret = is_hidden
        || SECRET_LABELS.iter().any(|label| fold(&target.label).trim_end_matches([' ', ':', '*']).ends_with(label));
    if is_secret && !is_hidden {
        format = Format::Unchecked;
    }

    let kind = if is_secret { ParameterKind::Secret } else { ParameterKind::Text };
    let parameter = String::new();
    let action = if kept || new_line {
        Action::Type { parameter, format, new_line }
    } else {
        Action::Set { parameter, format, stays: true }
    };
    let empty_cell = !had_text && one_line && typed.frameless.is_none() && is_cell(&view, bounds);
    let shown = Shown { holder: Some(bounds), empty_cell, ..Shown::new(action, &typed.capture, Some(target.clone())) };
    let shown = shown.with_value(kind, &[&target.label, &target.text], &value);
    Some(Recognition::of(shown, keys.end).leaving(Some(Keyboard::in_field(target, window))))
}

/// An icon before the text may be a button of its own.
fn start_of_text(demo: &DemoContext, keys: &Range<usize>, typed: &TypedText, text_height: i32) -> Point {
    let (start, text) = (targets::start_of(typed.bounds, text_height), demo.recording.editing(keys).text());
    let first_word = || {
        let now = demo.recording.capture(demo.recording.before(keys.end), typed.capture.id())?;
        let (shown, word) = (FieldText::read(demo.perception, &now, typed.bounds), text.split_whitespace().next()?);
        shown.lines().iter().find_map(|line| line.place_of(word))
    };
    let x = first_word().map(|word| word.x + 2).filter(|x| *x < typed.bounds.x + typed.bounds.width / 3);
    Point::new(start.x.max(x.unwrap_or(0)), start.y)
}

/// A box of middling height may be either sort: a lone line sits in its middle, the first of several at its top.
fn is_one_line(demo: &DemoContext, keys: &Range<usize>, typed: &TypedText) -> bool {
    if typed.frameless.is_some() {
        return true;
    }
    let (bounds, view) = (typed.bounds, demo.view(&typed.capture));
    let typed = demo.recording.capture(demo.recording.after(keys.end - 1), typed.capture.id());
    let ink = typed.and_then(|typed| FieldText::read(demo.perception, &typed, bounds).ink());
    match ink.filter(|ink| ink.height < view.text_height * 2 && bounds.height <= view.text_height * 7) {
        Some(ink) => (bounds.bottom() - ink.bottom()) - (ink.y - bounds.y) < view.text_height,
        None => view.is_one_line(bounds),
    }
}

fn had_text(demo: &DemoContext, keys: &Range<usize>, bounds: Rect) -> bool {
    demo.recording.aimed(keys.start).is_some_and(|(_, before)| {
        let view = demo.view(&before);
        let is_hint = view
            .controls
            .iter()
            .any(|control| takes_text(control) && control.states.pale && control.bounds.iou(bounds) > 0.6);
        !is_hint && !FieldText::read(demo.perception, &before, bounds).is_empty()
    })
}

/// A field among others on two sides, with no room for a label between them, as on the lines of an order.
fn is_cell(view: &ParsedScreen, field: Rect) -> bool {
    let others = || view.controls.iter().filter(|own| own.role.is_value_box() && !own.bounds.overlaps(field));
    let is_near = |own: Rect| own.gap(field) <= view.text_height as f32 * 1.5;
    let is_beside = |own: &Element| same_row(own.bounds, field) && is_near(own.bounds);
    let is_in_column = |own: &Element| {
        (own.bounds.x - field.x).abs() <= 2 && (own.bounds.width - field.width).abs() <= 2 && is_near(own.bounds)
    };
    let has_label = view.lines.iter().any(|line| {
        same_row(line.bounds, field)
            && line.bounds.right() <= field.x
            && line.text.contains(char::is_alphabetic)
            && view.holder_of(line.bounds).is_none()
    });
    others().any(is_beside) && others().any(is_in_column) && !has_label
}

fn is_roomy(demo: &DemoContext, typed: &TypedText) -> bool {
    !FieldText::read(demo.perception, &typed.capture, typed.bounds).is_full(demo.view(&typed.capture).text_height)
}

fn is_vertical(chord: Chord) -> bool {
    matches!(chord.key, Key::Up | Key::Down | Key::PageUp | Key::PageDown) && !chord.modifiers.alt
}
