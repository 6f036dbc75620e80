//! Reads every value again before it is saved or goes out of sight. Leaving a field, or filling another, may round a
//! value, complete it or wipe it.

use super::actionability::glance_at_target;
use super::controls::text_field::{self, CARET_BLINK};
use super::controls::{self, Reread, scroll};
use super::form::{self, Entry, Presence};
use super::{Command, Driver, Input, Route, StepError, StepResult, error, leave, look_back};
use lea_core::{Action, Point, Rect};
use lea_vision::Miss;

/// What comes before `command`'s own input.
pub(super) fn before(driver: &mut Driver, command: &Command) -> StepResult<()> {
    if command.action.fills_in() {
        take_up(driver);
    }
    let is_aside =
        command.action.fills_in() || command.pastes || matches!(command.action, Action::Hover {} | Action::Focus {});
    let is_search = matches!(command.action, Action::Scroll { .. }) && command.scrolling.is_none();
    if command.commits {
        before_commit(driver, Some(command))
    } else if is_aside || is_search || driver.form.entries().is_empty() {
        Ok(())
    } else {
        leave::last_field(driver, command)?;
        read_all(driver, false).map(drop)
    }
}

/// What `command`, which is done, may have made of the values.
pub(super) fn after(driver: &mut Driver, command: &Command) {
    let stays_put = matches!(command.action, Action::Scroll { .. } | Action::Hover {} | Action::Focus {});
    let only_selects = matches!(command.action, Action::ChooseRow { double: false, .. }) && !command.has_effects;
    if command.commits {
        move_on(driver, if command.keeps_form { Presence::Doubtful } else { Presence::Committed });
    } else if only_selects {
        // An item of a list of settings brings up its own page.
        let is_gone = |own: &Entry| {
            own.presence == Presence::Shown
                && own.command.action.fills_in()
                && !own.is_unchanged(driver)
                && glance_at_target(driver, &own.command).is_none()
        };
        let left = |own: &Entry| match is_gone(own) {
            true => Entry { presence: Presence::Navigated, is_on_this_page: false, ..own.clone() },
            false => own.clone(),
        };
        let entries = driver.form.entries().iter().map(left).collect();
        driver.form.set_entries(entries);
    } else if !(command.action.fills_in() || command.pastes || stays_put) {
        move_on(driver, Presence::Navigated);
    }
}

fn move_on(driver: &mut Driver, presence: Presence) {
    driver.form.note_moved_on(presence);
    // A click that only unfolds a section leaves the values where they were.
    if !driver.form.entries().iter().any(|own| own.is_on_this_page && own.is_unchanged(driver)) {
        driver.form.note_other_page();
    }
}

/// `command` is the commit, if it is known yet.
pub(crate) fn before_commit(driver: &mut Driver, command: Option<&Command>) -> StepResult<()> {
    form::await_input(driver);
    let start = driver.snapshot().clone();
    let leave = |driver: &mut Driver| command.map_or(Ok(false), |command| leave::last_field(driver, command));
    let has_left = leave(driver)?;
    let mut reviewed = read_all(driver, true);
    // Going back into a wide field makes the application handle it again.
    if matches!(reviewed, Ok(true)) {
        reviewed = leave(driver).and_then(|_| read_all(driver, false));
    }
    if reviewed.is_err() && has_left {
        leave::stop_if_saved(driver, &start)?;
    }
    reviewed.map(drop)
}

/// A line is read again while it is in view. It stays to be read once more before the save.
pub(crate) fn before_next_line(driver: &mut Driver) -> StepResult<()> {
    read_all(driver, false).map(drop)
}

/// The field that was `typed` in is about to be left, which may move the page. It is followed by what is around it
/// now: just after the typing, the field before it may still have been fading.
pub(super) fn note_settled(driver: &mut Driver, typed: &Command) {
    let mut entries = driver.form.entries().to_vec();
    for entry in entries.iter_mut().filter(|entry| entry.command.has_same_control(typed)) {
        if holds_in_place(driver, entry) {
            entry.note_surroundings(driver);
        }
    }
    driver.form.set_entries(entries);
}

fn holds_in_place(driver: &Driver, entry: &Entry) -> bool {
    let recheck = || controls::of(&entry.command).map(|control| control.recheck(driver, entry, false));
    entry.is_unchanged(driver) || matches!(recheck(), Ok(Reread::Holds(bounds)) if bounds.iou(entry.bounds) > 0.5)
}

/// Whether a value has changed in the moment since the review, while the pointer was on its way.
pub(super) fn is_outdated(driver: &Driver) -> bool {
    let has_changed = |entry: &Entry| {
        let recheck = || controls::of(&entry.command).map(|control| control.recheck(driver, entry, true));
        matches!(entry.presence, Presence::Shown | Presence::Navigated)
            && !entry.is_unchanged(driver)
            && match recheck() {
                Ok(Reread::Differs(_) | Reread::Several(_)) => true,
                // A completion's highlight may hide the very field.
                Ok(Reread::Missing | Reread::Hidden) => must_be_found(driver, entry),
                _ => false,
            }
    };
    driver.form.entries().iter().any(has_changed)
}

/// Whether the form still has every text that was entered in it.
pub(super) fn all_hold(driver: &Driver) -> bool {
    let mut texts = driver.form.entries().iter().filter(|entry| entry.command.action.format().is_some()).peekable();
    texts.peek().is_some() && texts.all(|entry| holds(driver, entry))
}

fn holds(driver: &Driver, entry: &Entry) -> bool {
    let is_compared = !matches!(entry.command.action, Action::Set { stays: false, .. });
    let recheck = || controls::of(&entry.command).map(|control| control.recheck(driver, entry, false));
    entry.is_unchanged(driver) || (is_compared && matches!(recheck(), Ok(Reread::Holds(_))))
}

/// The form is being filled in further, so a commit that left its values in place did not end it.
fn take_up(driver: &mut Driver) {
    let mut entries = Vec::new();
    for entry in driver.form.entries().iter().filter(|entry| entry.command.locator.is_some()) {
        if matches!(entry.presence, Presence::Committed | Presence::Doubtful) && holds(driver, entry) {
            entries.push(Entry { presence: Presence::Navigated, is_on_this_page: true, ..entry.clone() });
        } else if entry.presence != Presence::Committed {
            entries.push(entry.clone());
        }
    }
    driver.form.set_entries(entries);
}

/// With `is_thorough`, also what is out of view. Says whether the keyboard was put in a field for that.
fn read_all(driver: &mut Driver, is_thorough: bool) -> StepResult<bool> {
    driver.settle(driver.timing.quiet)?;
    let mut entries = driver.form.entries().to_vec();
    entries.retain(|entry| entry.presence != Presence::Committed);
    let (mut has_entered, mut hidden, mut above) = (false, Vec::new(), Vec::new());
    for (index, entry) in entries.iter_mut().enumerate() {
        match read(driver, entry, is_thorough)? {
            Seen::Whole(bounds) => entry.note_seen(driver, bounds),
            Seen::Cut if is_thorough => text_field::read_ends(driver, entry).map(|()| has_entered = true)?,
            Seen::Nothing | Seen::Hidden if is_thorough && must_be_found(driver, entry) => hidden.push(index),
            Seen::Nothing if is_thorough && look_back::may_be_above(driver, entry) => above.push(entry.clone()),
            Seen::Hidden if is_thorough => above.push(entry.clone()),
            Seen::Cut | Seen::Hidden | Seen::Nothing => {}
        }
    }
    // From the nearest, since a form is mostly filled in downwards.
    for entry in hidden.iter().rev().map(|index| Entry { presence: Presence::Scrolled, ..entries[*index].clone() }) {
        scroll::bring_into_view(driver, &entry.command)?;
        match read(driver, &entry, true)? {
            Seen::Whole(_) => {}
            Seen::Cut => text_field::read_ends(driver, &entry).map(|()| has_entered = true)?,
            Seen::Hidden => look_back::read(driver, &[entry])?,
            Seen::Nothing => return Err(error::not_reread(&entry.command.target()?.in_words())),
        }
    }
    look_back::read(driver, &above)?;
    driver.form.set_entries(entries);
    if !(hidden.is_empty() && above.is_empty()) {
        driver.form.forget_places();
    }
    Ok(has_entered)
}

enum Seen {
    Whole(Rect),
    Cut,
    Hidden,
    Nothing,
}

fn read(driver: &mut Driver, entry: &Entry, is_final: bool) -> StepResult<Seen> {
    if entry.is_unchanged(driver) {
        return Ok(Seen::Whole(entry.bounds));
    }
    // It is the same form if another text that was entered before the click is still in it.
    let is_witness = |other: &Entry| {
        matches!(other.presence, Presence::Navigated | Presence::Doubtful)
            && matches!(other.command.action, Action::Set { .. })
            && !other.command.value.trim().is_empty()
            && !other.command.has_same_control(&entry.command)
            && holds(driver, other)
    };
    if entry.presence == Presence::Doubtful && !driver.form.entries().iter().any(is_witness) {
        return Ok(Seen::Nothing);
    }
    let (control, mut last) = (controls::of(&entry.command)?, Reread::Missing);
    let mut is_settled = |driver: &Driver| {
        last = control.recheck(driver, entry, is_final);
        (!matches!(last, Reread::Differs(_))).then_some(())
    };
    // A caret may spoil a reading, and a field may be busy with its text.
    if driver.wait_for(CARET_BLINK, &mut is_settled)?.is_none() && dismiss_tip(driver, entry)? {
        driver.wait_for(CARET_BLINK, is_settled)?;
    }
    match last {
        Reread::Holds(bounds) => Ok(Seen::Whole(bounds)),
        Reread::Cut => Ok(Seen::Cut),
        Reread::Hidden => Ok(Seen::Hidden),
        Reread::Missing => Ok(Seen::Nothing),
        Reread::Several(count) => {
            Err(error::missed(&error::row_in_words(&entry.command.value), Miss::Ambiguous(count)))
        }
        Reread::Differs(shown) => Err(changed(driver, &entry.command, &shown)),
    }
}

/// The tip of the control under the pointer may lie over `entry`. Says whether the pointer was moved away.
fn dismiss_tip(driver: &mut Driver, entry: &Entry) -> StepResult<bool> {
    let capture = driver.snapshot().get(entry.window).filter(|_| entry.command.route == Route::Foreground);
    let Some(capture) = capture.cloned() else { return Ok(false) };
    let (view, pointer) = (driver.view(&capture), capture.inside(driver.desktop.pointer()?));
    let is_near = entry.bounds.grown(view.text_height * 8).contains(pointer);
    let aside = Point::new(capture.image.width(), pointer.y);
    let Some(rest) = view.blank_near(&capture.image, aside).filter(|_| is_near) else { return Ok(false) };
    driver.send(entry.window, Input::Hover(capture.on_screen(rest))).map(|_| true)
}

/// A choice may hide its own control, as in a wizard. A field that `stays` was there when it was taught.
fn must_be_found(driver: &Driver, Entry { command, presence, window, .. }: &Entry) -> bool {
    let is_expected = match command.action {
        _ if command.target().is_ok_and(|own| own.in_place) => false,
        Action::Set { stays, .. } => stays && matches!(presence, Presence::Shown | Presence::Scrolled),
        Action::Type { .. } | Action::ChooseRow { .. } => false,
        _ => *presence == Presence::Scrolled,
    };
    is_expected && command.scrolling.is_some() && driver.snapshot().get(*window).is_some()
}

pub(super) fn changed(driver: &Driver, command: &Command, shown: &str) -> StepError {
    let what = command.target().map_or_else(|_| error::where_typed(), |target| target.in_words());
    // What was pasted may be a secret.
    let (shown, value) = match command.pastes {
        true => ("…".to_owned(), "•••"),
        false => (driver.redactor.text(shown), controls::toggle::value_of(command)),
    };
    match command.node() {
        Some(_) => error::value_changed(&what, value, &shown),
        None if command.action.tick().is_some() => error::wrong_tick(&what, value == "yes"),
        None => error::wrong_value(&what, &shown, value),
    }
}
