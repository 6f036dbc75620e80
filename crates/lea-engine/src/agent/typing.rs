//! Writing in a field, and reading it back.

use super::deed::Deed;
use super::messages::{LOOK_AGAIN, described, quoted, refuse, unseen};
use super::route::Route;
use crate::perception::field_text::FieldText;
use crate::replay::door::Input;
use crate::replay::halt::{self, Attempt, Halt, Outcome, WRONG_VALUE};
use crate::replay::stage::{Keyboard, Stage};
use lea_core::text::single_spaced;
use lea_core::{Button, Chord, Code, Element, Format, Key, Modifiers, StepStatus};
use lea_desktop::Request;
use std::time::{Duration, Instant};

/// A value that differs is given this long to be finished, or tidied.
const SETTLING: Duration = Duration::from_millis(500);
const FOCUSING: Duration = Duration::from_millis(1500);

impl Deed<'_> {
    pub fn write(&mut self, stage: &mut Stage, text: &str, appends: bool) -> Outcome {
        let Some(field) = self.plan.element() else {
            return stage.type_freely(self.step, text, &Format::AsTyped).map_err(without_text);
        };
        let (mark, is_masked) = match &field.node {
            Some(node) => (self.write_told(stage, field, node, text, appends), field.states.masked),
            None => {
                let mark = stage.enter(self.step, text, false);
                let content = stage
                    .snapshot
                    .get(field.window)
                    .map(|now| FieldText::read(&stage.perception, now, now.within(field.bounds)));
                self.shown = content.as_ref().map(FieldText::text);
                let saw_bullets = stage.cue.as_ref().is_some_and(|cue| cue.saw_bullets.get());
                (mark, saw_bullets || field.states.masked || content.is_some_and(|content| content.hides(text)))
            }
        };
        self.is_masked = is_masked;
        match mark {
            Ok(_) if is_masked => Err(masked()),
            Err(halt) if is_masked => Err(without_text(halt)),
            Err(halt) if halt.error.code == WRONG_VALUE => {
                let cause =
                    format!("The {} shows {}.", described(field), quoted(self.shown.as_deref().unwrap_or_default()));
                Err(refuse(
                    WRONG_VALUE,
                    cause,
                    "If the field rewrites what it is given, say what it should show in `expect`.",
                ))
            }
            mark => mark,
        }
    }

    fn write_told(
        &mut self,
        stage: &mut Stage,
        field: &Element,
        node: &lea_core::NodeId,
        text: &str,
        appends: bool,
    ) -> Outcome {
        let wanted = format!("{}{text}", field.value.as_deref().filter(|_| appends).unwrap_or_default());
        if self.route != Route::Tree {
            self.focus(stage)?;
            self.strike(stage, field, text, appends)?;
        } else {
            // The keys of a later step must find the keyboard here, and leaving the field must be noticed.
            if stage.desktop.post_capabilities(&self.plan.capture.tracked.window).clicks || field.abilities.focus {
                self.focus(stage)?;
            }
            let request = if appends { Request::Append(text) } else { Request::SetText(text) };
            stage.send(field.window, Input::Request(node, request))?;
        }
        stage.typed.push((field.window, self.plan.capture.within(field.bounds)));
        stage.keyboard = self.step.target.clone().map_or(Keyboard::AsTaught, |target| Keyboard::In(Box::new(target)));
        if field.states.masked {
            return stage.desktop.wait_input_idle(field.window).map_err(Halt::from).map(|()| StepStatus::Verified);
        }
        let (mut shown, mut since) = (field.value.clone(), Instant::now());
        let is_right = stage.poll(self.limit, |stage| {
            let now = stage.desktop.node(node)?.value;
            if now != shown {
                (shown, since) = (now, Instant::now());
            }
            // A browser turns a last space into a hard one.
            let is_right =
                shown.as_deref().is_some_and(|shown| shown.replace('\u{a0}', " ") == wanted.replace('\u{a0}', " "));
            (is_right || (shown != field.value && since.elapsed() >= SETTLING)).then_some(is_right)
        })?;
        self.shown = shown;
        if is_right == Some(true) { Ok(StepStatus::Verified) } else { Err(refuse(WRONG_VALUE, "", "")) }
    }

    /// Ctrl+A would not do: in Tk it means "home".
    fn strike(&self, stage: &mut Stage, field: &Element, text: &str, appends: bool) -> Attempt<()> {
        let far = |key: Key| if field.states.multiline { Chord::plain(key).ctrl() } else { Chord::plain(key) };
        let mut keys = vec![far(Key::End)];
        keys.extend((!appends).then(|| far(Key::Home).shift()));
        keys.extend(text.is_empty().then(|| Chord::plain(Key::Backspace)));
        for key in keys.into_iter().filter(|_| field.value.as_deref() != Some("")) {
            stage.send(field.window, Input::Key(key))?;
        }
        match text.is_empty() || stage.send(field.window, Input::Text(text))? == text.chars().count() {
            true => Ok(()),
            false => Err(stage.blame(halt::lost_keyboard())),
        }
    }

    /// Puts the keyboard in the step's field, and sees that it is there.
    pub fn focus(&self, stage: &mut Stage) -> Outcome {
        let Some(field) = self.plan.element() else { return Ok(StepStatus::AlreadyDone) };
        let has_focus = |stage: &Stage| stage.refreshed(field).states.focused.then_some(());
        let has_come = match &field.node {
            Some(_) if field.states.focused && stage.has_keyboard(field.window) => return Ok(StepStatus::AlreadyDone),
            Some(node) if field.abilities.focus && self.route != Route::Foreground => {
                stage.send(field.window, Input::Request(node, Request::Focus))?;
                stage.poll(FOCUSING, has_focus)?.is_some()
            }
            Some(_) => {
                stage.click_target(self.step, Button::Left, 1, Modifiers::NONE)?;
                stage.poll(FOCUSING, has_focus)?.is_some()
            }
            None => {
                let aim = stage.aim_at_target(self.step)?;
                stage.click_into(&aim, false)?
            }
        };
        if has_come {
            Ok(StepStatus::Verified)
        } else {
            Err(unseen(&format!("the {} was not seen to take the keyboard", described(field))))
        }
    }
}

/// Leaving a field, or filling another, may round a value or wipe it.
pub fn recheck(stage: &Stage, written: &[Element]) -> Attempt<()> {
    for (field, now) in written.iter().map(|field| (field, stage.refreshed(field))) {
        let [then, now] = [&field.value, &now.value].map(|value| single_spaced(value.as_deref().unwrap_or_default()));
        if Format::learn(&then, &now).is_none_or(|rule| matches!(rule, Format::Mask(_)) && then != now) {
            let cause =
                format!("The {} was given {}, and now shows {}.", described(field), quoted(&then), quoted(&now));
            return Err(refuse(Code::ValueChanged, cause, LOOK_AGAIN));
        }
    }
    Ok(())
}

fn masked() -> Halt {
    let next = "Send the rest of the batch without this step.";
    Halt {
        mark: StepStatus::Unverified,
        ..refuse(Code::Masked, "The text was sent to a masked field, which is never read back.", next)
    }
}

/// Replay's message would quote what may be a password.
fn without_text(halt: Halt) -> Halt {
    match halt.error.code {
        Code::EffectNotSeen | WRONG_VALUE => unseen("the text was not seen to arrive"),
        _ => halt,
    }
}
