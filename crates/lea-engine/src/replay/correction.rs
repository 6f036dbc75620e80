//! When a target is not found and a person is there: they click it, and Léa keeps how it looks now.

use crate::driver::actionability::{Resolved, glance_at_target};
use crate::driver::{Command, Driver, StepError, StepResult, Timing, error, takeover};
use crate::perception::snapshot::Snapshot;
use crate::prepared::values::Values;
use lea_core::audit::Event as Logged;
use lea_core::{Action, Button, Chord, Code, Key, Message, Method, Point, Role, Target, msg};
use lea_desktop::{Event, UserEvent, WindowId};
use lea_vision::{Found, ParsedScreen, learn_at, learn_control};
use std::collections::VecDeque;
use std::time::Duration;

/// A press is heard a moment after the application got it, so the picture to learn from is an earlier one.
const HEARING_DELAY: Duration = Duration::from_millis(40);
const PICTURES_KEPT: usize = 8;
const RELEASE: Duration = Duration::from_secs(5);
const DOUBLE_CLICK: Duration = Duration::from_millis(450);

pub(super) struct Question<'q> {
    pub command: &'q Command,
    /// The other steps in its window, each with its number.
    pub others: Vec<(usize, Command)>,
    pub values: &'q Values,
}

pub(super) enum Answer {
    Clicked(Box<Shown>),
    /// They brought the taught target back, by scrolling or otherwise.
    Found,
}

/// A person's click, which stands for the one that Léa could not send.
pub(super) struct Shown {
    pub control: Resolved,
    pub before: Snapshot,
    pub appearance: Target,
}

/// Whether the command has sent nothing, and its own control is what cannot be seen.
pub(super) fn is_missing(driver: &Driver, command: &Command) -> bool {
    command.locator.is_some() && !driver.gate.was_sent() && glance_at_target(driver, command).is_none()
}

/// Why a run that was to ask for `command`'s control stops, if nobody shows it.
pub(super) fn unshown(command: &Command) -> StepError {
    let what = command.target().map(Target::in_words).unwrap_or_default();
    let cause = msg!(
        "Léa needs to be shown what takes the place of {what}.",
        "Léa attend qu'on lui montre ce qui remplace {what}."
    );
    error::refuse(Code::NotFound, cause, Message::default())
}

impl Question<'_> {
    /// `None` if nobody answered in time.
    pub fn ask(&self, driver: &mut Driver, cause: &Message) -> StepResult<Option<Answer>> {
        driver.gate.forbid_restart();
        let Some(answer) =
            takeover::pause(driver, (cause, &request(&self.command.action)), None, |driver| self.wait(driver))?
        else {
            return Ok(None);
        };
        takeover::hear_until_rest(driver)?;
        if let Answer::Clicked(shown) = &answer {
            let (what, Point { x, y }) = (self.command.target()?.in_words(), shown.control.found.at);
            driver.note(
                Logged::Correction,
                msg!("A person showed {what}, at {x},{y}.", "Une personne a montré {what}, en {x},{y}."),
            );
        }
        Ok(Some(answer))
    }

    fn wait(&self, driver: &mut Driver) -> StepResult<Option<Answer>> {
        // One that shows from the start is the very one that the person says is wrong.
        let (start, is_wrong) = (driver.desktop.now(), glance_at_target(driver, self.command).is_some());
        let can_see = |driver: &Driver| !is_wrong && glance_at_target(driver, self.command).is_some();
        let mut pictures = VecDeque::from([(start, driver.snapshot().clone())]);
        while driver.desktop.since(start) < driver.supervisor.patience().unwrap_or_default() {
            let has_changed = driver.look(Duration::from_millis(20))?;
            if has_changed {
                pictures.truncate(PICTURES_KEPT);
                pictures.push_front((driver.desktop.now(), driver.snapshot().clone()));
            }
            // Reading takes time, and a press made meanwhile must be heard before Léa acts on what she read.
            let is_back = has_changed && can_see(driver);
            let is_shortcut = |heard: &UserEvent| {
                let is_own = heard.window.is_some_and(|window| driver.screen.windows().has(window));
                let saves =
                    |Chord { key, modifiers }| key == Key::Enter || (modifiers.ctrl && key == Key::Character('s'));
                is_own && matches!(heard.event, Event::Key(chord) if saves(chord))
            };
            // The person may save the record herself, and then leave Léa's question unanswered.
            let mut heard = driver.user.events().inspect(|heard| driver.supervisor.sending(is_shortcut(heard)));
            let press = heard.find(|heard| matches!(heard.event, Event::Pressed { .. }));
            drop(heard);
            let Some(UserEvent { event: Event::Pressed { at, button, .. }, time, window: Some(window) }) = press else {
                if is_back {
                    return Ok(Some(Answer::Found));
                }
                continue;
            };
            let earlier = pictures.iter().find(|(taken, _)| *taken + HEARING_DELAY <= time).or(pictures.back());
            let shown = earlier.and_then(|(_, before)| self.learn_click(driver, before, window, at));
            let (wanted, count, _) = self.command.action.click().unwrap_or((Button::Left, 1, Default::default()));
            [RELEASE, DOUBLE_CLICK].into_iter().take(count.into()).for_each(|limit| wait_for_release(driver, limit));
            driver.settle_from_now(Timing::SAFE.aftermath)?;
            let taken = shown.as_ref().and_then(|shown| self.other_step_at(driver, &shown.control));
            if let Some(number) = taken {
                driver.supervisor.remark(&msg!(
                    "That control belongs to step {number}, so Léa does not learn it. She is still waiting.",
                    "Ce contrôle est celui de l'étape {number} : Léa ne l'apprend pas. Elle attend toujours."
                ));
            }
            match shown.filter(|_| button == wanted && taken.is_none()) {
                // After a click that may have saved, sending another could save twice.
                Some(shown) if self.command.commits || !can_see(driver) => {
                    return Ok(Some(Answer::Clicked(Box::new(shown))));
                }
                _ => driver
                    .supervisor
                    .sending(earlier.is_some_and(|(_, before)| is_on_button(driver, before, window, at))),
            }
            if can_see(driver) {
                return Ok(Some(Answer::Found));
            }
        }
        Ok(None)
    }

    /// The number of a step whose own field or toggle `clicked` is on: two of them are never one control.
    fn other_step_at(&self, driver: &Driver, clicked: &Resolved) -> Option<usize> {
        let own = self.command.target().ok()?;
        let is_there = |other: &Command| {
            other.target().is_ok_and(|target| {
                target.role.takes_value() && (&own.label, &own.text) != (&target.label, &target.text)
            }) && other.locate(driver, &clicked.capture).is_ok_and(|found| found.bounds.contains(clicked.found.at))
        };
        self.others.iter().find(|(_, other)| is_there(other)).map(|(number, _)| *number)
    }

    /// `None` for a click outside the step's window, or on another sort of control.
    fn learn_click(&self, driver: &Driver, before: &Snapshot, window: WindowId, at: Point) -> Option<Shown> {
        let capture = before.at(&self.command.window).into_iter().find(|capture| capture.id() == window)?.clone();
        let (mut view, point, role) =
            (ParsedScreen::clone(&driver.view(&capture)), capture.inside(at), self.command.role()?);
        let is_data = |text: &str| self.values.is_repeated_in(text) || driver.redactor.shows_secret(text);
        view.lines.retain(|line| !is_data(&line.text) || line.bounds.grown(4).contains(point));
        let under = view.control_at(point).cloned();
        let control = match role {
            _ if role.is_value_box() => Some(under.filter(|own| own.role.is_value_box())?.with_role(role)),
            _ if role.is_toggle() => Some(under.filter(|own| own.role.is_toggle())?),
            _ => None,
        };
        let appearance = match &control {
            Some(control) => learn_control(&capture.image, &view, control, point),
            None => learn_at(&capture.image, &view, point),
        };
        // A click on a blank part of the window only brings it forward.
        if appearance.role == Role::Area && role != Role::Area {
            return None;
        }
        let found = Found {
            at: point,
            method: Method::Correction,
            control,
            ..Found::text(appearance.bounds, view.text_height)
        };
        Some(Shown { control: Resolved { capture, found }, before: before.clone(), appearance })
    }
}

fn is_on_button(driver: &Driver, before: &Snapshot, window: WindowId, at: Point) -> bool {
    before.get(window).is_some_and(|own| {
        driver
            .view(own)
            .control_at(own.inside(at))
            .is_some_and(|control| matches!(control.role, Role::Button | Role::Icon))
    })
}

fn wait_for_release(driver: &Driver, limit: Duration) {
    let start = driver.desktop.now();
    while !driver.user.events().any(|heard| matches!(heard.event, Event::Released { .. }))
        && driver.desktop.since(start) < limit
    {
        driver.pause(takeover::POLL);
    }
}

fn request(action: &Action) -> Message {
    let gesture = match action {
        Action::DoubleClick {} => msg!("Double-click", "Double-cliquez sur"),
        Action::RightClick {} => msg!("Right-click", "Faites un clic droit sur"),
        Action::MiddleClick {} => msg!("Middle-click", "Faites un clic du milieu sur"),
        _ => msg!("Click", "Cliquez sur"),
    };
    msg!(
        "{gesture} the right control in the application: Léa will go on, and know it next time.",
        "{gesture} le bon contrôle dans l'application : Léa continuera, et le reconnaîtra la prochaine fois."
    )
}
