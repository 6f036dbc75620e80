//! What each step did, and how grave that is.

use super::{navigation, safety};
use crate::demonstration::{DemoContext, effects, marks};
use crate::perception::diff::changed_rects;
use crate::prepared::commits::may_commit;
use lea_core::{Action, Chord, Effect, Key, Role, Step};
use std::ops::Range;

/// In letters. A longer text that a choice brings up explains it.
const LONGEST_CONFIRMATION: usize = 40;

/// A tick or a choice may save by itself.
pub(super) fn entry(demo: &DemoContext, step: &mut Step, gestures: &Range<usize>) {
    if step.action.format().is_none() && step.action.fills_in() {
        let is_new = |effect: &Effect| {
            effect.says_saved() && effect.pattern().is_some_and(|text| text.letters() <= LONGEST_CONFIRMATION)
        };
        step.effects.extend(effects::of(demo, gestures.clone()).into_iter().take(1).filter(is_new));
        step.commits = !step.effects.is_empty();
    }
}

/// For a click or a key, which follows the `earlier` steps.
pub(super) fn input(demo: &DemoContext, step: &mut Step, gestures: &Range<usize>, earlier: &[Step]) {
    // What a paste shows is its own text, which is read back.
    if step.is_paste() {
        step.needs_approval = safety::needs_approval(demo, step, gestures.clone(), false);
        step.commits = step.target.is_none();
        return;
    }
    let mut effects = effects::of(demo, gestures.clone());
    let only_moves = only_moves(demo, step, gestures.start) && !effects.iter().any(Effect::says_saved);
    if only_moves {
        keep_movement(demo, step, gestures, &mut effects);
    }
    step.timeout = effects::timeout(demo, gestures, &effects).filter(|_| !only_moves);
    step.effects.splice(0..0, effects);

    let unsaved = || earlier.iter().rev().take_while(|own| !own.effects.iter().any(Effect::says_saved));
    let has_values = earlier.iter().rev().take_while(|own| !own.commits).any(|own| own.action.parameter().is_some());
    let is_after_save = unsaved().count() < earlier.len() && !unsaved().any(|own| own.action.parameter().is_some());
    let only_leads = || {
        navigation::only_leads(demo, step, gestures.end - 1, has_values)
            || (is_after_save && navigation::only_leaves(step))
    };
    let may_save = !only_moves && may_commit(&step.action, step.target.as_ref(), &step.effects) && !only_leads();
    let is_icon = step.action.click().is_some() && step.target.iter().any(|own| own.role == Role::Icon);
    if may_save && (step.is_named_save() || is_icon) && step.effects.iter().all(says_nothing) {
        let marks = marks::cleared_by(demo, gestures.end - 1);
        step.effects = if marks.is_empty() { std::mem::take(&mut step.effects) } else { marks };
    }
    step.needs_approval = safety::needs_approval(demo, step, gestures.clone(), may_save);
    let is_key = matches!(step.action, Action::Key { .. });
    step.commits =
        step.needs_approval || may_save || step.effects.iter().any(Effect::says_saved) || (is_key && step.has_saved());
}

/// A row is chosen by the one value that was typed, so what came between the two was a search.
pub(super) fn search(step: &Step, earlier: &mut [Step]) {
    let [.., typing, input] = earlier else { return };
    let name = typing.action.parameter().filter(|_| typing.action.format().is_some());
    let names_row = |name: &str| match &step.action {
        Action::ChooseRow { parameter, .. } => parameter == name,
        _ => step.target.iter().any(|own| own.hints.same_row_as_text == [format!("{{{name}}}")]),
    };
    let is_unnamed =
        matches!(input.action, Action::Key { .. }) || input.target.iter().any(|own| own.role == Role::Icon);
    if name.is_some_and(names_row) && is_unnamed && !input.has_saved() && !input.needs_approval {
        input.commits &= matches!(&input.action, Action::Key { keys } if keys.iter().any(|own| own.modifiers.ctrl));
    }
}

/// Keys that go from one place to the next. Enter does in a grid.
fn only_moves(demo: &DemoContext, step: &Step, gesture: usize) -> bool {
    let Action::Key { keys } = &step.action else { return false };
    let is_in_cell = || {
        let typed =
            gesture.checked_sub(1).and_then(|last| demo.recording.aimed(last)).zip(demo.recording.aimed(gesture));
        step.target.is_none()
            && typed.is_some_and(|((_, then), (_, now))| {
                let view = demo.view(&now);
                changed_rects(&then, &now).iter().any(|area| view.is_in_grid(*area) && view.is_one_line(*area))
            })
    };
    keys.iter().all(|Chord { key, modifiers }| match key {
        Key::Up | Key::Down | Key::Left | Key::Right | Key::Home | Key::End => !modifiers.alt,
        Key::Tab | Key::PageUp | Key::PageDown => !modifiers.alt && !modifiers.ctrl,
        Key::Enter => modifiers.is_empty() && is_in_cell(),
        _ => false,
    })
}

/// A cell's name, its content in a bar and a sum in the status bar follow the keyboard, and are data.
fn keep_movement(demo: &DemoContext, step: &Step, gestures: &Range<usize>, effects: &mut Vec<Effect>) {
    let is_in_grid = demo.recording.aimed(gestures.start).is_some_and(|(_, own)| !demo.view(&own).cells.is_empty());
    effects.retain(|effect| match effect {
        Effect::Appeared { .. } => effects::is_telling(effect) && !is_in_grid,
        Effect::Vanished { .. } => false,
        Effect::Filled { .. } | Effect::Emptied { .. } => !is_in_grid,
        _ => true,
    });
    // A key that jumps to an end finds the keyboard there already in some runs.
    let jumps =
        |chord: &Chord| chord.modifiers.ctrl || matches!(chord.key, Key::Home | Key::End | Key::PageUp | Key::PageDown);
    let may_stay = matches!(&step.action, Action::Key { keys } if keys.iter().any(jumps));
    let has_moved = demo.recording.aimed(gestures.start).is_some_and(|(_, before)| {
        let after = demo.recording.capture(demo.recording.after(gestures.end - 1), before.id());
        after.is_some_and(|after| changed_rects(&before, &after).iter().any(|area| area.area() > 150))
    });
    effects.extend((effects.is_empty() && has_moved && !may_stay).then_some(Effect::Moved {}));
}

fn says_nothing(effect: &Effect) -> bool {
    match effect {
        Effect::Appeared { text } => text.letters() < 3 && text.parameters().next().is_none(),
        _ => matches!(effect, Effect::Vanished { .. } | Effect::MenuClosed {}),
    }
}
