//! What an input was seen to do, when that was not what it was expected to.
use super::changes_since;
use crate::demonstration::effects::{effects_of, is_telling};
use crate::driver::Driver;
use crate::perception::diff::{Change, is_progress, tells_time};
use lea_core::Effect;

/// Only what could tell another run that it has worked, the most telling first.
pub(crate) fn seen_since_input(driver: &Driver, values: &[(String, String)]) -> Vec<Effect> {
    let Some((_, before)) = driver.gate.last_input() else { return Vec::new() };
    let mut changes = changes_since(driver, before);
    changes.retain(|change| match change {
        Change::Appeared(line) => {
            !(line.is_data
                || is_progress(&line.text)
                || tells_time(&line.text)
                || driver.redactor.shows_secret(&line.text))
        }
        Change::Opened(title) | Change::Closed(title) | Change::Retitled { to: title, .. } => {
            !driver.redactor.shows_secret(title)
        }
        Change::Emptied(_) => true,
        _ => false,
    });
    let mut effects = effects_of(changes, values, false);
    effects.retain(|effect| !matches!(effect, Effect::Appeared { text } if text.letters() < 3));
    effects.sort_by_key(|effect| (!matches!(effect, Effect::Opened { .. }), !effect.says_saved(), !is_telling(effect)));
    effects
}
