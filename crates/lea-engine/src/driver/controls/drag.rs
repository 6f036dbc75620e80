//! Dragging one thing to another.

use super::{Control, Performed};
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown, targets};
use crate::driver::actionability::{Query, approach, find};
use crate::driver::{Command, Destination, Driver, Input, StepResult, error};
use crate::perception::snapshot::WindowCapture;
use lea_core::{Action, Effect, Point, Role};

pub(super) struct Drag;

impl Control for Drag {
    fn takes(&self, action: &Action, _: Option<Role>) -> bool {
        matches!(action, Action::Drag { .. })
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        let (recording, end) = (demo.recording, start + 1);
        let GestureKind::Drag { from, to, .. } = *recording.kind(start)? else { return None };
        let capture = targets::unhovered(demo, start, from)?;
        let bounds = capture.tracked.window.bounds;
        // Moving or resizing the window by a title bar of its own is no work in it.
        if recording
            .capture(recording.after(start), capture.id())
            .is_some_and(|after| after.tracked.window.bounds != bounds)
        {
            return Some(Recognition::nothing(end).leaving(demo.keyboard.cloned()));
        }
        let snapshot = recording.frames()[recording.before(start)].snapshot();
        let other =
            snapshot.0.iter().rev().find(|other| other.tracked.window.bounds.contains(to) && !bounds.contains(to));
        let exactly = |capture: &WindowCapture, at: Point| match targets::target_at(demo, capture, at) {
            target if matches!(target.role, Role::Text | Role::Icon | Role::Button) => target,
            _ => targets::spot(demo, capture, capture.inside(at)),
        };
        let action = Action::Drag {
            to: Box::new(exactly(other.unwrap_or(&capture), to)),
            to_place: other.map(|other| targets::window_ref(demo, &other.tracked)),
        };
        let effects =
            Vec::from_iter(demo.changed_near(start, &capture, capture.inside(to), 20.0).then_some(Effect::Moved {}));
        let shown = Shown { effects, ..Shown::new(action, &capture, Some(exactly(&capture, from))) };
        Some(Recognition::of(shown.judged_by(start..end), end))
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        // Nothing is picked up until there is somewhere to put it.
        destination(driver, command)?;
        let (window, from) = approach(driver, command)?;
        let (to, before) = (destination(driver, command)?, driver.snapshot().clone());
        driver.send(window, Input::Drag { from, to }).map(|_| Performed::Sent(before))
    }
}

fn destination(driver: &mut Driver, command: &Command) -> StepResult<Point> {
    match command.destination.as_ref().ok_or_else(error::target_missing)? {
        Destination::OnScreen(point) => Ok(*point),
        Destination::Control(window, locator) => {
            let (what, finder) =
                (locator.target().in_words(), |driver: &Driver, own: &WindowCapture| locator.locate(driver, own));
            find(driver, &Query { window, ..Query::new(command, &what, &finder) }).map(|control| control.on_screen())
        }
    }
}
