//! The wheel, which serves to bring a control into view.

use super::row::{self, DOWN, UP};
use super::{Control, Performed};
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown, targets};
use crate::driver::actionability::{Query, aim, approach, dismiss_suggestions, restore, uncover};
use crate::driver::form::{Entry, Focus, Presence};
use crate::driver::{Command, Driver, Input, Scrolling, StepResult, Timing, error};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Action, Effect, Image, Point, Role, StepStatus, Target};
use lea_desktop::WindowId;
use lea_vision::{Column, Found, Miss, ParsedScreen};
use std::time::Duration;

/// How far the wheel goes in search of a control, in notches.
const MOST_NOTCHES: i32 = 300;
/// A wheel that moves nothing in this time is at the end of its range.
const RESPONSE: Duration = Duration::from_millis(700);
/// A control that is missing may only be on its way, so the wheel waits this long where it is not known to be needed.
const SLOW_SCREEN: Duration = Duration::from_millis(1200);
const SHORT_WAIT: Duration = Duration::from_millis(300);
const LONGEST_SWEEP: usize = 60;

pub(super) struct Wheel;

impl Control for Wheel {
    fn takes(&self, action: &Action, _: Option<Role>) -> bool {
        matches!(action, Action::Scroll { .. })
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        let GestureKind::Scroll { at, notches } = *demo.recording.kind(start)? else { return None };
        let (_, capture) = demo.recording.aimed(start)?;
        let has_moved = notches != Point::default() && demo.changed_near(start, &capture, capture.inside(at), 400.0);
        let action = Action::Scroll { up: notches.y.clamp(-1000, 1000), right: notches.x.clamp(-1000, 1000) };
        let shown = || Shown::new(action, &capture, Some(targets::spot(demo, &capture, capture.inside(at))));
        let actions = Vec::from_iter(has_moved.then(|| Shown { effects: vec![Effect::Moved {}], ..shown() }));
        Some(Recognition { end: start + 1, actions, keyboard: demo.keyboard.cloned() })
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let goal = command.scrolling.as_ref().and_then(|scrolling| scrolling.until.as_deref());
        let has_moved = scroll(driver, command, notches_of(command)?, goal)?;
        Ok(Performed::Done(if has_moved { StepStatus::Verified } else { StepStatus::AlreadyDone }))
    }
}

/// A control may be out of view either way: the window is smaller or the text larger than when it was taught, or the
/// last run left it scrolled.
pub(crate) fn bring_into_view(driver: &mut Driver, command: &Command) -> StepResult<()> {
    let Some((scrolling, target)) = command.scrolling.as_ref().zip(command.target().ok()) else { return Ok(()) };
    if let Some((column, value)) = &scrolling.row {
        row::reach_if_listed(driver, command, column, value)?;
    }
    // Keys need not find a field that has the keyboard, and its value may have changed its looks.
    let has_keyboard =
        matches!((&command.action, driver.form.focus()), (Action::Key { .. }, Focus::In(own)) if **own == *target);
    if command.window.popup || has_keyboard || matches!(command.action, Action::Scroll { .. }) {
        return Ok(());
    }
    restore(driver, &command.window)?;
    let is_there = |driver: &Driver| {
        (is_in_view(driver, command) || driver.snapshot().at(&command.window).is_empty()).then_some(())
    };
    if driver.wait_for(patience(driver, scrolling), is_there)?.is_some() {
        return Ok(());
    }
    dismiss_suggestions(driver, &command.window)?;
    let blank = blank_spot(target);
    // A form is filled in downwards, so a value that has gone out of view is above.
    let has_gone = |own: &Entry| own.presence == Presence::Scrolled && own.command.has_same_control(command);
    if !target.is_record() && driver.form.entries().iter().any(has_gone) {
        sweep(driver, command, (UP, 0), &blank)?;
        if is_in_view(driver, command) {
            return Ok(());
        }
    }
    if let Some(wheel) = &scrolling.wheel {
        let likelier = notches_of(wheel)?;
        scroll(driver, wheel, likelier, Some(command))?;
        scroll(driver, wheel, -likelier, Some(command))?;
    }
    if target.is_record() {
        // The list may be there, with its header scrolled away.
        sweep(driver, command, (UP, 0), &|view, _| {
            let rows: Vec<_> = view.controls.iter().filter(|row| row.role == Role::Row).collect();
            Some(view.lines_in(rows.get(rows.len() / 2)?.bounds).next()?.bounds.centre())
        })?;
    }
    let turns = sweep(driver, command, (DOWN, 0), &blank)?;
    sweep(driver, command, (UP, turns), &blank).map(drop)
}

/// Goes up the command's window until `is_done`, or to its top.
pub(crate) fn go_up(
    driver: &mut Driver,
    command: &Command,
    mut is_done: impl FnMut(&Driver) -> bool,
) -> StepResult<()> {
    sweep_until(driver, command, (UP, 0), &blank_spot(command.target()?), |driver, _| is_done(driver)).map(drop)
}

/// A blank part of the window has no value for the wheel to change.
fn blank_spot(target: &Target) -> impl Fn(&ParsedScreen, &Image) -> Option<Point> {
    move |view, image| view.blank_near(image, Point::new(target.at.x, image.height() / 2))
}

/// How long a control that does not show is waited for before the wheel is tried. Neither typing in a field nor the
/// wheel itself brings up another screen.
fn patience(driver: &Driver, scrolling: &Scrolling) -> Duration {
    match driver.form.entries().last() {
        Some(last) if last.presence == Presence::Scrolled => Timing::SAFE.aftermath,
        Some(last) if last.presence == Presence::Shown && last.command.action.format().is_some() => SHORT_WAIT,
        _ if scrolling.wheel.is_some() => SHORT_WAIT,
        _ => SLOW_SCREEN,
    }
}

/// Turns the wheel, and says whether anything but a scrollbar moved.
pub(super) fn turn_wheel(driver: &mut Driver, window: WindowId, at: Point, notches: Point) -> StepResult<bool> {
    let Some(before) = driver.snapshot().get(window).cloned() else { return Ok(false) };
    driver.send(window, Input::Scroll { at, notches })?;
    let has_moved = |driver: &Driver| {
        let now = driver.snapshot().get(window).filter(|now| !changed_rects(&before, now).is_empty())?;
        let places = |capture: &WindowCapture| -> Vec<_> {
            driver.view(capture).lines.iter().map(|line| (line.bounds.origin(), line.text.clone())).collect()
        };
        (places(&before) != places(now) || places(now).is_empty()).then_some(())
    };
    driver.await_reading(window)?;
    let moved = driver.wait_for(RESPONSE * if before.tracked.window.is_remote() { 2 } else { 1 }, has_moved)?.is_some();
    driver.settle(Timing::SAFE.quiet).map(|()| moved)
}

fn notches_of(command: &Command) -> StepResult<Point> {
    if let Action::Scroll { up, right } = command.action {
        Ok(Point::new(right, up))
    } else {
        Err(error::target_missing())
    }
}

/// With a `goal`, it goes that way until the goal shows, and no further. Says whether anything moved.
fn scroll(driver: &mut Driver, wheel: &Command, notches: Point, goal: Option<&Command>) -> StepResult<bool> {
    let shows_goal = |driver: &Driver| goal.is_some_and(|goal| is_in_view(driver, goal));
    let (window, at) = if wheel.element().is_some() {
        approach(driver, wheel)?
    } else {
        driver.settle(Timing::SAFE.quiet)?;
        if shows_goal(driver) {
            return Ok(false);
        }
        let target = wheel.target()?;
        let finder = |driver: &Driver, capture: &WindowCapture| wheel_spot(driver, wheel, target, capture);
        let spot = aim(driver, &Query::new(wheel, &target.in_words(), &finder), true)?;
        (spot.window(), spot.on_screen())
    };
    let (turns, each) =
        if goal.is_some() { (MOST_NOTCHES, Point::new(notches.x.signum(), notches.y.signum())) } else { (1, notches) };
    driver.form.forget_places();
    for turn in 0..turns {
        if !turn_wheel(driver, window, at, each)? {
            return Ok(turn > 0);
        } else if shows_goal(driver) {
            break;
        }
    }
    Ok(true)
}

/// The content that surrounded the spot may have scrolled away. The wheel clicks nothing, so its old place will do,
/// unless a list or a spinner now lies there, whose value the wheel would change.
fn wheel_spot(driver: &Driver, wheel: &Command, target: &Target, capture: &WindowCapture) -> Result<Found, Miss> {
    let (whole, view) = (capture.image.bounds(), driver.view(capture));
    let old = Found {
        at: whole.grown(-target.text_height * 2).clamp(target.at),
        ..Found::text(target.bounds, target.text_height)
    };
    let found = wheel.locate(driver, capture).unwrap_or(old);
    let takes_wheel =
        |at: Point| view.control_at(at).is_some_and(|own| own.role.is_value_box() && view.is_one_line(own.bounds));
    let mut spots = (0..12).chain((1..12).map(|shift| -shift)).map(|shift| found.at + Point::new(shift * 40, 0));
    let at = spots.find(|at| whole.contains(*at) && !takes_wheel(*at)).ok_or(Miss::Absent)?;
    Ok(Found { at, ..found })
}

type Spot<'s> = &'s dyn Fn(&ParsedScreen, &Image) -> Option<Point>;

/// Turns the wheel until the command's control shows.
fn sweep(driver: &mut Driver, command: &Command, (way, blind): (i32, usize), spot: Spot) -> StepResult<usize> {
    // Once it scrolls anyway, it leaves room for the answer that may appear beside the control.
    let shows = |driver: &Driver, turns: usize| {
        is_in_view(driver, command) && (turns == 0 || way != DOWN || !is_near_bottom(driver, command))
    };
    sweep_until(driver, command, (way, blind), spot, shows)
}

/// Turns the wheel a notch at a time, at a `spot` chosen afresh each time. The first `blind` turns need not move
/// anything, as at the blank end of a page. Gives how many were made.
fn sweep_until(
    driver: &mut Driver,
    command: &Command,
    (way, blind): (i32, usize),
    spot: Spot,
    mut is_done: impl FnMut(&Driver, usize) -> bool,
) -> StepResult<usize> {
    for turns in 0..LONGEST_SWEEP {
        let is_done = is_done(driver, turns);
        let capture = driver
            .snapshot()
            .at(&command.window)
            .first()
            .copied()
            .filter(|_| driver.snapshot().popup().is_none() && !is_done);
        let place = |capture: &WindowCapture| {
            Some((capture.id(), capture.on_screen(spot(&driver.view(capture), &capture.image)?)))
        };
        let Some((window, at)) = capture.and_then(place) else { return Ok(turns) };
        uncover(driver, window, at)?;
        if driver.desktop.window_at(at)? != Some(window)
            || !(turn_wheel(driver, window, at, Point::new(0, way))? || turns < blind)
        {
            return Ok(turns);
        }
        driver.form.forget_places();
    }
    Ok(LONGEST_SWEEP)
}

fn is_near_bottom(driver: &Driver, command: &Command) -> bool {
    driver.snapshot().at(&command.window).into_iter().any(|capture| {
        command
            .locate(driver, capture)
            .is_ok_and(|found| capture.image.height() - found.bounds.bottom() < found.text_height * 7)
    })
}

/// Whether the command's control shows whole, clear of the window's edge. For a row, its list is enough.
fn is_in_view(driver: &Driver, command: &Command) -> bool {
    let Ok(target) = command.target() else { return false };
    driver.snapshot().at(&command.window).into_iter().any(|capture| match target.role {
        Role::Row => !Column::find(&capture.image, &driver.view(capture), target, None).cells.is_empty(),
        Role::Tab | Role::Item if super::of(command).is_ok_and(|own| own.is_there(driver, command, capture)) => true,
        _ => match command.locate(driver, capture) {
            Ok(Found { bounds, text_height, control, .. }) => {
                let is_squat = bounds.height < text_height.min(target.bounds.height * 3 / 5);
                // A document fills its window, and the wheel would show no more of it.
                let fills_window = target.multiline && bounds.height * 2 > capture.image.height();
                (fills_window || capture.image.bounds().grown(-2).encloses(bounds))
                    && !(is_squat && control.is_some_and(|own| own.role.is_value_box()))
            }
            Err(miss) => matches!(miss, Miss::Ambiguous(_)),
        },
    })
}
