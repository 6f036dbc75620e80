//! Has the driver carry out one planned step, and judges it with no demonstration to compare with.

use super::effect::{Before, await_expected, elements, missed};
use super::expect::Expect;
use super::messages::{described, quoted, refuse, unseen};
use super::observed::Observed;
use super::plan::Plan;
use super::selector::{exactly, is_part_of};
use crate::driver::{Command, Driver, Focus, Outcome, Route, Secrecy, StepError, Timing, action, takeover};
use crate::perception::diff::changed_rects;
use crate::perception::elements::Depth;
use crate::perception::field_text::{FieldText, backdrop};
use crate::perception::snapshot::Snapshot;
use lea_core::{Action, Button, Chord, Code, Element, Key, Rect, Role, StepStatus};
use lea_vision::colour_distance;

pub struct Execution<'e> {
    plan: &'e Plan,
    expect: Option<&'e Expect>,
    pub observed: Observed,
    /// What a field showed once it was written in.
    pub shown: Option<String>,
    pub is_masked: bool,
    has_scrolled: bool,
}

impl<'e> Execution<'e> {
    pub fn new(plan: &'e Plan, expect: Option<&'e Expect>) -> Self {
        Self { plan, expect, observed: Observed::default(), shown: None, is_masked: false, has_scrolled: false }
    }

    pub fn run(&mut self, driver: &mut Driver, command: &Command) -> Outcome {
        let command = &Command { action: self.simplest_action(), ..command.clone() };
        // An agent that sends keys with no target has said that they go wherever the keyboard is.
        if *driver.form.focus() == Focus::Unknown
            || (matches!(command.action, Action::Key { .. }) && command.locator.is_none())
        {
            driver.form.set_focus(Focus::AsLeft);
        }
        driver.begin(command);
        let is_gesture = !command.action.fills_in()
            && !matches!(
                command.action,
                Action::Focus {} | Action::Expand {} | Action::Collapse {} | Action::Scroll { .. }
            );
        let mut before = is_gesture.then(|| Before::take(driver, self.expect));
        let mut judge = |driver: &mut Driver, snapshot: Snapshot| {
            let before = before.as_mut().ok_or_else(|| unseen("nothing tells how it went"))?;
            before.snapshot = snapshot;
            self.judge(driver, command, before)
        };
        let outcome = action::run(driver, command, &mut judge).map_err(|error| takeover::explain(driver, error));
        if is_gesture { outcome } else { self.conclude(driver, command, outcome) }
    }

    /// Some input left, beyond a move of the pointer.
    pub fn was_sent(&self, driver: &Driver) -> bool {
        driver.gate.was_sent() || self.has_scrolled
    }

    fn simplest_action(&self) -> Action {
        let is_unfocused =
            |field: &Element| field.role == Role::Field && !field.states.focused && !field.name.is_empty();
        match (&self.plan.action, self.plan.element()) {
            (Action::Select { .. }, Some(option)) if option.role != Role::Dropdown => Action::CLICK,
            (Action::Click { .. }, Some(field)) if is_unfocused(field) && self.expect.is_none() => Action::Focus {},
            (action, _) => action.clone(),
        }
    }

    /// Waits for a sign that a click or a key worked.
    fn judge(&mut self, driver: &mut Driver, command: &Command, before: &Before) -> Outcome {
        let (plan, then) = (self.plan, &before.snapshot);
        let only_edits =
            matches!(&plan.action, Action::Key { keys } if keys.iter().all(|key| only_edits(*key, plan.element())));
        if only_edits {
            driver.form.forget_places();
        }
        let goal = |driver: &Driver| match (&command.action, plan.element()) {
            (Action::Key { .. }, _) => {
                only_edits
                    && (drawn(driver, then).next().is_some()
                        || then.popup().is_some() != driver.snapshot().popup().is_some())
            }
            (Action::Menu { .. }, _) => plan.item.iter().any(|leaf| {
                command.route == Route::Tree && driver.refreshed(leaf).states.checked != leaf.states.checked
            }),
            (Action::Drag { .. }, Some(element)) => {
                let way = [element.at()]
                    .into_iter()
                    .chain(plan.end)
                    .map(|at| Rect::new(at.x, at.y, 1, 1))
                    .reduce(Rect::union);
                drawn(driver, then).any(|area| way.is_some_and(|way| area.overlaps(way.grown(8))))
            }
            // Only the real pointer is sure to have arrived.
            (Action::Hover {}, _) => command.route == Route::Foreground || drawn(driver, then).next().is_some(),
            (_, element) => element.is_some_and(|element| click_shows(driver, plan, element, then)),
        };
        before.await_effect(driver, self.expect, command.timeout, &goal, &mut self.observed)?;
        if plan.element().is_some_and(|element| element.role == Role::Row) {
            // A saved task knows a chosen row by its colour, which may be drawn after the tree has told of it.
            driver.settle_from_now(Timing::SAFE.quiet)?;
        }
        Ok(StepStatus::Verified)
    }

    /// For an action whose control tells how it went. The agent's expectation must then hold too.
    fn conclude(&mut self, driver: &mut Driver, command: &Command, outcome: Outcome) -> Outcome {
        let outcome = match (&command.action, outcome) {
            (Action::Scroll { .. }, Ok(status)) => {
                self.has_scrolled = true;
                if status == StepStatus::Verified {
                    Ok(status)
                } else {
                    Err(unseen("nothing moved: this may be the end"))
                }
            }
            (Action::Set { .. } | Action::Type { .. }, outcome) => self.conclude_typing(driver, command, outcome),
            (_, outcome) => outcome,
        };
        let Some(expect) = self.expect else { return outcome };
        // The agent may know that the field rewrites its text.
        let is_about_it = || {
            let named = self.plan.element().zip(expect.element.as_ref());
            named.is_some_and(|(own, label)| {
                !exactly(std::slice::from_ref(own), label).is_empty() || is_part_of(label, &own.name)
            })
        };
        let status = match outcome {
            Err(error) if error.code() == Code::WrongValue && expect.tells_value() && is_about_it() => {
                StepStatus::Verified
            }
            outcome => outcome?,
        };
        driver.gate.forbid_restart();
        await_expected(driver, expect, command.timeout)?.map_or(Ok(status), |unmet| Err(missed(&unmet, true)))
    }

    fn conclude_typing(&mut self, driver: &Driver, command: &Command, outcome: Outcome) -> Outcome {
        let Some(field) = self.plan.element() else { return outcome.map_err(without_text) };
        let now = driver.snapshot().get(field.window).filter(|_| field.node.is_none());
        let content = now.map(|now| FieldText::read(driver.perception(), now, now.within(field.bounds)));
        self.shown =
            if field.node.is_some() { driver.refreshed(field).value } else { content.as_ref().map(FieldText::text) };
        self.is_masked = command.secrecy.get() == Secrecy::Masked
            || field.states.masked
            || content.is_some_and(|own| own.hides(&command.value));
        match outcome {
            Ok(_) if self.is_masked => {
                let (cause, next) = (
                    "The text was sent to a masked field, which is never read back.",
                    "Send the rest of the batch without this step.",
                );
                Err(StepError { status: StepStatus::Unverified, ..refuse(Code::Masked, cause, next) })
            }
            Err(error) if self.is_masked => Err(without_text(error)),
            Err(error) if error.code() == Code::WrongValue && driver.gate.was_sent() => {
                let cause =
                    format!("The {} shows {}.", described(field), quoted(self.shown.as_deref().unwrap_or_default()));
                Err(refuse(
                    Code::WrongValue,
                    cause,
                    "If the field rewrites what it is given, say what it should show in `expect`.",
                ))
            }
            outcome => outcome,
        }
    }
}

/// The driver's message would quote what may be a password.
fn without_text(error: StepError) -> StepError {
    match error.code() {
        Code::EffectNotSeen | Code::WrongValue | Code::SecretNotTaken => unseen("the text was not seen to arrive"),
        _ => error,
    }
}

/// A key that only edits or moves shows in the pixels alone. One that may save must show in words.
fn only_edits(chord: Chord, field: Option<&Element>) -> bool {
    match chord.key {
        Key::Enter => field.is_some_and(|field| field.states.multiline),
        Key::Function(_) => false,
        Key::Character(letter) => !chord.modifiers.alt && (!chord.modifiers.ctrl || "avxyz".contains(letter)),
        _ => true,
    }
}

/// Whether a click did to `element` what a click does to its sort.
fn click_shows(driver: &Driver, plan: &Plan, element: &Element, before: &Snapshot) -> bool {
    let is_choice = matches!(plan.action, Action::Select { .. });
    let (button, count) = plan.action.click().map_or((Button::Left, 1), |(button, count, _)| (button, count));
    let Some((then, now)) = before.get(element.window).zip(driver.snapshot().get(element.window)) else {
        return is_choice;
    };
    let (own, told) = (now.within(element.bounds), driver.refreshed(element).states);
    let is_lit = || colour_distance(backdrop(then, own), backdrop(now, own)) > 10;
    let shows = |fits: &dyn Fn(&Element) -> bool| elements(driver, Depth::Quick).iter().any(fits);
    match (element.role, &element.node) {
        (Role::Field, None) => {
            button == Button::Left
                && then.fingerprint != now.fingerprint
                && element.value.iter().all(|text| text.is_empty() || !element.name.is_empty())
        }
        (Role::Field, Some(_)) => button == Button::Left && told.focused,
        _ if (button, count) != (Button::Left, 1) => false,
        (Role::Radio, _) if element.states.checked == Some(true) => true,
        (Role::Checkbox | Role::Radio, _) => shows(&|now| {
            now.role == element.role
                && now.bounds.overlaps(element.bounds)
                && now.states.checked != element.states.checked
        }),
        (_, Some(_)) => told.selected == Some(true) && element.role != Role::Menu,
        // A highlight may be the pointer's, so the click itself must have changed it.
        _ if element.states.selected.is_some() => {
            let stands_out = || shows(&|now| now.bounds.contains(element.at()) && now.states.selected == Some(true));
            (element.role == Role::Row && element.states.selected == Some(true))
                || (is_lit() && (is_choice || stands_out()))
        }
        _ => is_choice && is_lit(),
    }
}

/// Where on the screen anything but a caret was drawn.
fn drawn(driver: &Driver, before: &Snapshot) -> impl Iterator<Item = Rect> {
    let pairs = driver.snapshot().0.iter().filter_map(|now| Some((before.get(now.id())?, now)));
    pairs.flat_map(|(then, now)| changed_rects(then, now).into_iter().map(|area| now.placed(area)))
}
