//! Goes up a page to read the values that cannot be found by their control's name alone: a twin shows in their stead,
//! or a click may have removed them.

use super::controls::{self, Reread, scroll};
use super::form::{Entry, Presence};
use super::{Driver, StepResult, error, review};
use lea_core::Action;

/// Whether a value that does not show may only have scrolled away, though there has been a click since.
pub(super) fn may_be_above(driver: &Driver, entry: &Entry) -> bool {
    let is_lasting = match entry.command.action {
        Action::Set { stays, .. } => stays,
        Action::Type { .. } | Action::ChooseRow { .. } => false,
        _ => true,
    };
    is_lasting
        && entry.is_on_this_page
        && matches!(entry.presence, Presence::Navigated | Presence::Doubtful)
        && entry.command.scrolling.is_some()
        && entry.command.target().is_ok_and(|own| !own.in_place)
        && driver.form.has_scrolled()
        && driver.has_keyboard(entry.window)
}

/// One that is nowhere on the way is let go. A wrong reading counts only at the end, since it may be a twin's, or
/// that of a control that is still partly hidden.
pub(super) fn read(driver: &mut Driver, entries: &[Entry]) -> StepResult<()> {
    let Some(first) = entries.first() else { return Ok(()) };
    let mut open = Vec::new();
    for entry in entries {
        open.push((entry, controls::of(&entry.command)?, Reread::Missing));
    }
    scroll::go_up(driver, &first.command, |driver| {
        open.retain_mut(|(entry, control, last)| {
            match control.recheck(driver, entry, true) {
                Reread::Holds(_) | Reread::Cut => return false,
                Reread::Missing => {}
                other => *last = other,
            }
            true
        });
        open.is_empty()
    })?;
    open.into_iter().try_for_each(|(entry, _, last)| match last {
        Reread::Missing => Ok(()),
        Reread::Differs(shown) => Err(review::changed(driver, &entry.command, &shown)),
        _ => Err(error::not_reread(&entry.command.target()?.in_words())),
    })
}
