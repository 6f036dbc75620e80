//! Takes the keyboard out of the last field. Many fields rewrite their text only then, which the click on Save would
//! otherwise do unseen.

use super::actionability::{Resolved, aim_at_target, dismiss_suggestions, glance_at_target};
use super::controls::text_field::click_into;
use super::form::{self, Entry};
use super::verify::changes_since;
use super::{Command, Driver, Focus, Input, InputKind, Route, StepResult, error, review};
use crate::perception::diff::{Change, changed_rects};
use crate::perception::snapshot::{Snapshot, WindowCapture};
use lea_core::text::{admits_saving, fold};
use lea_core::{Action, Chord, Code, Key, Modifiers, Rect, Role, msg};
use lea_vision::{Line, same_row};

/// `next` is the command that follows. Says whether a Tab was sent.
pub(super) fn last_field(driver: &mut Driver, next: &Command) -> StepResult<bool> {
    let unleft = driver.form.unleft().filter(|(typed, field)| may_leave(driver, typed, field, next));
    let Some((typed, field)) = unleft.cloned() else { return Ok(false) };
    let is_key = matches!(next.action, Action::Key { .. });
    form::await_input(driver);
    driver.settle(driver.timing.quiet)?;
    // Enter may be meant for a suggestion, and Tab would take one.
    if !is_key {
        dismiss_suggestions(driver, &next.window)?;
    }
    let window = field.window();
    let is_free = driver.has_keyboard(window) && driver.snapshot().popup().is_none();
    let Some(before) = driver.snapshot().get(window).cloned().filter(|_| is_free) else { return Ok(false) };
    let is_inside = driver.form.is_in_a_field();
    if !is_inside && has_lost_its_ring(driver, &typed) {
        driver.form.note_left();
        return Ok(false);
    }
    review::note_settled(driver, &typed);
    let was_in_view = !matches!(next.action, Action::Scroll { .. }) && glance_at_target(driver, next).is_some();
    let start = driver.snapshot().clone();
    driver.send_as(InputKind::Cleanup, window, Input::Key(way_out(driver, &before, &field)))?;
    driver.form.note_left();
    driver.await_reading(window)?;
    driver.settle_from_now(driver.timing.aftermath)?;
    // The next control may be a whole page further down, where the person scrolled.
    let has_jumped = matches!(next.action, Action::Scroll { .. }) && glance_at_target(driver, &typed).is_none();
    if !has_jumped {
        stop_if_saved(driver, &start)?;
    }
    // The next control may have opened a calendar. If it has a value, it would be left unseen in its turn.
    let is_in_the_way =
        driver.snapshot().popup().is_some() || (was_in_view && glance_at_target(driver, next).is_none());
    let must_return = is_key || is_in_the_way || is_in_other_field(driver, &typed, &before);
    if must_return && glance_at_target(driver, &typed).is_some() {
        let again = aim_at_target(driver, &typed)?;
        click_into(driver, &again, InputKind::Cleanup, 1)?;
        driver.form.set_focus(Focus::In(Box::new(typed.target()?.clone())));
        driver.settle_from_now(driver.timing.aftermath)?;
    }
    Ok(true)
}

/// Many desktop forms save on a Tab from their last field, so that one is left backwards.
fn way_out(driver: &Driver, now: &WindowCapture, field: &Resolved) -> Chord {
    let (own, view) = (field.found.bounds, driver.view(now));
    let follows = |other: Rect| other.y >= own.bottom() || (same_row(other, own) && other.x >= own.right());
    let is_last = !view.controls.iter().any(|other| other.role.takes_value() && follows(other.bounds));
    let others = view.controls.iter().filter(|other| other.role.takes_value() && !other.bounds.overlaps(own));
    let previous = others.max_by_key(|other| (other.bounds.centre().y / view.text_height, other.bounds.x));
    // A field that is entered and left again may rewrite its text a second time.
    let is_typed = |other: Rect| {
        driver
            .form
            .entries()
            .iter()
            .any(|entry| entry.bounds.overlaps(other) && entry.command.role().is_some_and(Role::takes_typing))
    };
    let shift = is_last && previous.is_some_and(|other| !is_typed(other.bounds)) && !now.tracked.window.is_browser();
    Chord { modifiers: Modifiers { shift, ..Modifiers::NONE }, key: Key::Tab }
}

/// A form may save on that Tab, though the demonstration used its button.
pub(super) fn stop_if_saved(driver: &mut Driver, before: &Snapshot) -> StepResult<()> {
    let changes = changes_since(driver, before);
    // A calendar that closes may uncover a note, which may speak of something updated.
    let is_in_field = |window, bounds| {
        driver
            .snapshot()
            .get(window)
            .is_some_and(|own| driver.view(own).holder_of(bounds).is_some_and(|field| field.role.takes_typing()))
    };
    let news = |change: &Change| match change {
        Change::Appeared(line) if !is_in_field(line.window, line.bounds) => Some(fold(&line.text)),
        _ => None,
    };
    let lines: Vec<String> = changes.iter().filter_map(news).collect();
    let says_so = |text: &String| admits_saving(text) && !text.contains("draft") && !text.contains("brouillon");

    let is_cleared = changes.iter().filter(|change| matches!(change, Change::Emptied(_))).count() > 1;
    if !(is_cleared || lines.iter().any(says_so)) || has_scrolled(driver, before) {
        return Ok(());
    }
    driver.supervisor.sending(true);
    driver.gate.note_sent();
    driver.supervisor.before_input(true)?;
    let cause = msg!(
        "The form seems to have saved when Léa left its last field, before she had checked it.",
        "Le formulaire semble s'être enregistré quand Léa a quitté son dernier champ, avant sa vérification."
    );
    let next = msg!(
        "Check that record. Then record the task again, and save with Tab.",
        "Vérifiez cette fiche. Puis réenregistrez la tâche, en validant par Tab."
    )
    .and(lea_core::Remedy::TeachAgain);
    Err(error::in_doubt(error::refuse(Code::ValueChanged, cause, next)))
}

/// A browser scrolls to the control that takes the keyboard, which may bring an old message into view.
fn has_scrolled(driver: &Driver, before: &Snapshot) -> bool {
    let mut pairs = before.0.iter().filter_map(|then| Some((then, driver.snapshot().get(then.id())?)));
    pairs.any(|(then, now)| {
        let (old, new) = (driver.view(then), driver.view(now));
        let has_moved = |line: &&Line| {
            let mut same = new.lines.iter().filter(|own| own.text == line.text).peekable();
            same.peek().is_some() && same.all(|own| own.bounds.y < line.bounds.y - 2)
        };
        old.lines.iter().filter(has_moved).count() > 2
    })
}

fn may_leave(driver: &Driver, typed: &Command, field: &Resolved, next: &Command) -> bool {
    // Tab is text in a note, and may add a row to a grid.
    let is_plain =
        typed.target().is_ok_and(|own| !own.multiline && !own.in_place) && !typed.empty_cell && !typed.is_secret();
    let is_about_it = |target: Role| matches!(target, Role::Field | Role::Area | Role::Row) || next.window.popup;
    let follows = match (&next.action, &next.locator) {
        // A lone field is a search box or an editor in place, which leaving would close.
        (Action::Key { keys }, _) => {
            let submits = |last: &Chord| last.key != Key::Tab && (next.locator.is_some() || last.modifiers.ctrl);
            next.commits && keys.last().is_some_and(submits) && driver.form.entries().len() > 1
        }
        (Action::Scroll { .. }, _) => !next.window.popup,
        (_, None) => false,
        (_, Some(locator)) if is_about_it(locator.target().role) => false,
        // What came up with the typing, as a suggestion does, would go with the keyboard.
        (_, Some(locator)) => locator.target().role == Role::Button || locator.locate(driver, &field.capture).is_ok(),
    };
    is_plain && follows && [typed, next].iter().all(|own| own.route == Route::Foreground && own.node().is_none())
}

/// A click on a list or a box takes the keyboard in most toolkits, and the field then looks different.
fn has_lost_its_ring(driver: &Driver, typed: &Command) -> bool {
    let entry = driver.form.entries().iter().find(|entry| entry.command.has_same_control(typed));
    entry.is_none_or(|entry| entry.has_changed_beyond_caret(driver))
}

fn is_in_other_field(driver: &Driver, typed: &Command, before: &WindowCapture) -> bool {
    let changes = driver.snapshot().get(before.id()).map(|now| changed_rects(before, now)).unwrap_or_default();
    let is_entered = |entry: &Entry| {
        let is_field = entry.command.role().is_some_and(Role::takes_typing) && entry.window == before.id();
        // A change that reaches far beyond it is a page that has moved.
        let is_on_it = |area: &Rect| area.overlaps(entry.bounds) && area.height <= entry.bounds.height * 3;
        is_field && !entry.command.has_same_control(typed) && changes.iter().any(is_on_it)
    };
    driver.form.entries().iter().any(is_entered)
}
