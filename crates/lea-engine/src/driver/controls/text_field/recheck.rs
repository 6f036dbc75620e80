//! Reads a field again once it has been left, and compares whole values by what they mean.

use super::{CARET_BLINK, ENDING, click_into, is_narrow, to_end};
use crate::driver::actionability::{aim_at_target, glance_at_target};
use crate::driver::controls::Reread;
use crate::driver::form::{Entry, Presence};
use crate::driver::{Command, Driver, Input, InputKind, StepResult, following, review};
use crate::perception::field_text::{FieldText, is_part, tail};
use crate::perception::tracking::Whereabouts;
use lea_core::meaning::{same_value, split_unit};
use lea_core::text::{fold, match_key};
use lea_core::{Action, Chord, Format, Key, Rect};
use lea_vision::Extent;
use std::cell::LazyCell;

pub(super) fn recheck(driver: &Driver, entry: &Entry, is_final: bool) -> Reread {
    if entry.command.target().is_ok_and(|own| own.in_place) {
        return recheck_cell(driver, entry, is_final).unwrap_or(Reread::Missing);
    }
    let found = glance_at_target(driver, &entry.command);
    let capture = found.as_ref().map(|field| &field.capture).or(driver.snapshot().get(entry.window));
    let Some(capture) = capture else { return Reread::Missing };
    let judge = |bounds: Rect| judge(entry, &FieldText::read(driver.perception(), capture, bounds), bounds, is_final);
    // A field whose only name was its hint is not found once it is filled, and only a part of a frame may be seen.
    let followed = LazyCell::new(|| following::place_of(driver, entry, capture));
    let where_it_was = || {
        let agrees = |bounds: Rect| Some(judge(bounds)).filter(|verdict| !matches!(verdict, Reread::Differs(_)));
        agrees(entry.bounds).or_else(|| agrees((*followed)?.shown()?))
    };
    let has_moved_on = matches!(entry.presence, Presence::Navigated | Presence::Doubtful);
    let Some(field) = &found else {
        let is_boxed = |bounds: &Rect| driver.view(capture).controls.iter().any(|own| own.bounds.iou(*bounds) > 0.8);
        let is_unnamed = entry.command.target().is_ok_and(|own| own.label.is_empty());
        return match entry.presence {
            Presence::Shown if is_boxed(&entry.bounds) && is_unnamed => judge(entry.bounds),
            // Once it is wiped, it cannot be told from its blank twin by name.
            _ if has_moved_on && entry.is_on_this_page => {
                where_it_was().or_else(|| (*followed)?.shown().filter(is_boxed).map(judge)).unwrap_or(Reread::Missing)
            }
            _ => where_it_was().unwrap_or(Reread::Missing),
        };
    };
    let bounds = field.found.bounds;
    let is_unfilled =
        || field.shows_hint() || entry.command.is_no_value(&super::text_of(driver.perception(), field).text());
    match judge(bounds) {
        Reread::Differs(_) if field.shows_hint() && entry.command.value.trim().is_empty() => Reread::Holds(bounds),
        // A later screen may sum the form up, in rows that have its labels.
        Reread::Differs(_) if has_moved_on && !has_same_size(bounds, entry.bounds) => Reread::Missing,
        // Some forms add a blank field of the same name once one is filled.
        other @ Reread::Differs(_) if bounds != entry.bounds && (bounds.overlaps(entry.bounds) || is_unfilled()) => {
            where_it_was().unwrap_or_else(|| match *followed {
                Some(Whereabouts::Hidden(place)) if !place.overlaps(bounds) => Reread::Hidden,
                _ => other,
            })
        }
        verdict => verdict,
    }
}

fn has_same_size(a: Rect, b: Rect) -> bool {
    (a.width - b.width).abs() * 4 <= b.width && (a.height - b.height).abs() * 4 <= b.height
}

/// Its editor may have closed, and must not be opened again, so a cell that cuts its text short is read no further.
fn recheck_cell(driver: &Driver, entry: &Entry, is_final: bool) -> Option<Reread> {
    let capture = driver.snapshot().get(entry.window)?;
    let bounds = following::place_of(driver, entry, capture)?.shown()?;
    let content = FieldText::read(driver.perception(), capture, bounds);
    let shown = content.text();
    Some(match judge(entry, &content, bounds, is_final) {
        Reread::Cut => Reread::Holds(bounds),
        Reread::Differs(_) if shown.ends_with("...") && begins_as(&shown, &entry.command.value) => {
            Reread::Holds(bounds)
        }
        verdict => verdict,
    })
}

/// Goes to each end that is out of sight in a field that is too narrow for its value, and leaves the keyboard there.
pub(crate) fn read_ends(driver: &mut Driver, entry: &Entry) -> StepResult<()> {
    let (command, field) = (&entry.command, aim_at_target(driver, &entry.command)?);
    let (first, is_multiline) = (super::text_of(driver.perception(), &field).text(), command.target()?.multiline);
    if !click_into(driver, &field, InputKind::Cleanup, 1)? {
        return Err(review::changed(driver, command, &first));
    }
    driver.form.note_entered(command, &field);
    let mut go = |key: Chord, is_right: &dyn Fn(&FieldText) -> bool| {
        driver.send_as(InputKind::Cleanup, field.window(), Input::Key(key))?;
        let mut shown = String::new();
        let has_come = |driver: &Driver| {
            let now = driver.snapshot().get(field.window())?;
            let content = FieldText::read(driver.perception(), now, field.found.bounds);
            shown = content.text();
            is_right(&content).then_some(())
        };
        driver.wait_for(CARET_BLINK * 2, has_come)?.ok_or_else(|| review::changed(driver, command, &shown))
    };
    if needs_start(command) && !begins_as(&first, &command.value) {
        go(Chord::plain(Key::Home), &|content| begins_as(&content.text(), &command.value))?;
    }
    go(to_end(is_multiline), &|content| ends_in(content, &command.value))?;
    driver.form.note_entered(command, &field);
    Ok(())
}

/// A field that has dropped a leading zero or a prefix ends as it should.
fn needs_start(command: &Command) -> bool {
    matches!(command.action, Action::Set { .. }) && command.target().is_ok_and(|own| !own.multiline)
}

/// An icon before the text may be read as a sign, and the last letter that shows may be cut.
fn begins_as(shown: &str, value: &str) -> bool {
    let (shown, value) = (match_key(shown), match_key(value));
    let start: String = value.chars().take((shown.chars().count().max(3) - 1).min(4)).collect();
    shown.find(&start).is_some_and(|at| !shown[..at].contains(char::is_numeric) && shown[..at].chars().count() <= 1)
}

fn judge(Entry { command, earlier, .. }: &Entry, content: &FieldText, bounds: Rect, is_final: bool) -> Reread {
    let (value, shown, Ok(target)) = (&command.value, content.text(), command.target()) else { return Reread::Missing };
    let format = command.action.format().unwrap_or(&Format::AsTyped);
    let may_hide = content.is_full(target.text_height) || is_narrow(bounds, target.text_height) || target.multiline;
    let holds = match command.action {
        Action::Type { .. } if ends_in(content, value) => true,
        Action::Type { .. } if may_hide => return Reread::Cut,
        Action::Type { .. } => false,
        Action::Set { stays: false, .. } if may_hide && is_other_amount(value, &shown) && ends_in(content, value) => {
            return Reread::Cut;
        }
        // The field put another text in its place when it was taught, so only a near one is known to be wrong.
        Action::Set { stays: false, .. } => !is_other_amount(value, &shown) && !is_longer_name(value, &shown),
        _ if value.trim().is_empty() => command.is_no_value(&shown) || is_blank(&shown) || earlier.contains(&shown),
        _ => {
            // A unit or a floating label stays in the field whatever it holds.
            let is_fixture =
                |line: &&String| !target.multiline && content.lines().len() > 1 && !same_value(value, line);
            let fixtures = &earlier.iter().filter(is_fixture).cloned().collect::<Vec<_>>();
            let is_own = |line: &String| !fixtures.contains(line) && !command.is_no_value(line) && !is_blank(line);
            let own = content.line_texts().into_iter().filter(is_own).collect::<Vec<_>>().join(" ");
            // Where a unit was taught, no other will do.
            let has_other_unit =
                |text: &str| matches!(format, Format::Affixed { .. }) && split_unit(text).1 != split_unit(value).1;
            let means_it =
                |text: &String| (same_value(value, text) && !has_other_unit(text)) || format.accepts(value, text);
            // The edge of a selection may be read as a sign of its own.
            let words = own.split(' ').filter(|word| !matches!(*word, "." | "," | "'" | "|" | ":"));
            let plain = words.collect::<Vec<_>>().join(" ");
            let holds = content.shows_as(value, format, fixtures)
                || [&shown, &own].into_iter().any(means_it)
                || plain == *value;
            let is_end = own.chars().count() < value.chars().count() && ends_in(content, value);
            if !holds && may_hide && !format.is_amount() && (is_part(&own, value) || is_end) {
                let is_whole = target.multiline && ends_in(content, value);
                return if is_whole { Reread::Holds(bounds) } else { Reread::Cut };
            }
            // A minus sign is so small that the pixels may also fit the amount without it.
            let is_negated = *format != Format::Negative && Format::learn(value, &own) == Some(Format::Negative);
            holds && !is_negated && (!is_final || format.is_final(&shown))
        }
    };
    if holds { Reread::Holds(bounds) } else { Reread::Differs(shown) }
}

fn ends_in(content: &FieldText, value: &str) -> bool {
    let ending = tail(value.trim_end(), ENDING);
    let (shown, wanted) = (match_key(&content.text()), match_key(ending));
    // The first letter that shows may be cut.
    let is_all_that_fits = || {
        let whole = shown.get(usize::from(shown.len() > 3)..).filter(|whole| whole.len() >= 3);
        is_narrow(content.bounds(), content.ink().map_or(0, |ink| ink.height * 6 / 5))
            && whole.is_some_and(|whole| wanted.ends_with(whole))
    };
    content.shows(ending, Extent::Tail, &[]) || shown.ends_with(&wanted) || is_all_that_fits()
}

/// An emptied field may show its mask, or a spinner's signs.
fn is_blank(shown: &str) -> bool {
    !shown.contains(char::is_alphanumeric)
}

fn is_longer_name(typed: &str, shown: &str) -> bool {
    let is_more = |rest: &str| rest.trim_start().starts_with(char::is_alphabetic);
    typed.len() > 2 && !typed.contains(char::is_numeric) && fold(shown).strip_prefix(&fold(typed)).is_some_and(is_more)
}

/// Both begin with a number, before any unit, and the two differ.
fn is_other_amount(typed: &str, shown: &str) -> bool {
    let unit = shown.find(char::is_alphabetic).unwrap_or(shown.len());
    let is_amount = |text: &str| Format::Number.accepts(text, text);
    !typed.starts_with(char::is_alphabetic)
        && is_amount(typed)
        && is_amount(&shown[..unit])
        && !Format::Negative.accepts(typed, &shown[..unit])
}
