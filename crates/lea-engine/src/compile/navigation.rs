//! Whether a click or Enter only led somewhere: a search, a tab, or a link to a blank form.

use crate::demonstration::DemoContext;
use lea_core::text::{fold, match_key};
use lea_core::{Action, Effect, Element, Key, Role, Step};
use lea_vision::{ParsedScreen, same_row};

const SEARCHING: [&str; 9] =
    ["search", "find", "filter", "look up", "lookup", "recherche", "chercher", "filtre", "trouver"];

/// `gesture` is `step`'s last. `has_values` when some have been entered and not yet committed.
pub(super) fn only_leads(demo: &DemoContext, step: &Step, gesture: usize, has_values: bool) -> bool {
    let Some(target) = step.target.as_ref().filter(|_| !step.effects.iter().any(|effect| effect.says_saved())) else {
        return false;
    };
    let starts_as = |text: &str, starts: &[&str]| starts.iter().any(|start| fold(text).starts_with(start));
    match &step.action {
        Action::Key { keys } => {
            keys.iter().all(|own| own.key == Key::Enter && own.modifiers.is_empty())
                && [&target.label, &target.text].iter().any(|name| starts_as(name, &SEARCHING))
        }
        Action::Click { .. } if starts_as(&target.text, &SEARCHING) => {
            !target.text.contains(['&', '+']) && target.text.split(' ').count() <= 2
        }
        Action::Click { .. }
            if matches!(target.role, Role::Text | Role::Button | Role::Icon) && !step.is_named_save() =>
        {
            let Some((_, before)) = demo.recording.aimed(gesture) else { return false };
            let Some(after) = demo.recording.capture(demo.recording.after(gesture), before.id()) else { return false };
            let (old, new) = (demo.view(&before), demo.view(&after));
            let (came, went) = (only_in(&new, &old), only_in(&old, &new));
            let strip: Vec<_> = new.lines.iter().filter(|line| same_row(line.bounds, target.bounds)).collect();
            let is_tab = strip.len() > 1
                && strip.iter().any(|line| {
                    line.bounds.overlaps(target.bounds) && match_key(&line.text) == match_key(&target.text)
                })
                && !went.is_empty()
                && came.iter().chain(&went).all(|own| own.bounds.y > target.bounds.bottom());
            let is_link_to_form = target.role != Role::Button && !has_values && !step.has_saved();
            // Such as « Today » beside a date.
            let only_fills = target.role == Role::Text && matches!(step.effects[..], [Effect::Filled { .. }]);
            only_fills || (!came.is_empty() && (is_tab || is_link_to_form))
        }
        _ => false,
    }
}

/// For a step that follows a confirmed save, with nothing entered since: whether it only goes back to the start.
pub(super) fn only_leaves(step: &Step) -> bool {
    let is_link = step.target.as_ref().is_some_and(|own| own.role == Role::Text);
    is_link && !step.is_named_save() && !step.effects.iter().any(Effect::says_saved)
}

/// The named controls that take a value.
fn only_in<'v>(view: &'v ParsedScreen, other: &ParsedScreen) -> Vec<&'v Element> {
    let name = |own: &Element| match own.role {
        role if role.is_toggle() => match_key(&own.name),
        _ if own.label.is_empty() && own.states.pale => match_key(own.text()),
        _ => match_key(&own.label),
    };
    let is_own = |own: &&Element| {
        own.role.takes_value() && !name(own).is_empty() && other.controls.iter().all(|old| name(old) != name(own))
    };
    view.controls.iter().filter(is_own).collect()
}
