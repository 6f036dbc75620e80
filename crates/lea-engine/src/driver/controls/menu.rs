//! A walk through menus, as one action.

use super::options::close_popups;
use super::{Control, Performed};
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown, targets};
use crate::driver::actionability::{Finder, Query, aim, click_target};
use crate::driver::{Command, Driver, Input, InputKind, Route, StepResult, error};
use crate::perception::field_text::without_shortcut;
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::text::one_line;
use lea_core::{Action, Button, Effect, Modifiers, Point, Rect, Role, WindowRef, msg};
use lea_desktop::{Request, WindowId};
use lea_vision::{Found, Line, Miss, pick_exact};
use std::time::Duration;

/// How long a submenu is given to open under the pointer.
const HOVER: Duration = Duration::from_millis(450);

pub(super) struct Menu;

/// A click that opened popups, or came in one, and the pick that ended it.
pub(super) struct Walk {
    /// Where it began, on the screen.
    pub at: Point,
    pub button: Button,
    pub items: Vec<String>,
    /// The first popup, and the frame in which it came up.
    pub first: (usize, WindowCapture),
    /// The last gesture: a click in a popup, or the release of a button held since the menu opened.
    pub pick: usize,
}

impl Control for Menu {
    fn takes(&self, action: &Action, _: Option<Role>) -> bool {
        matches!(action, Action::Menu { .. })
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        let Walk { at, button, items, first: (opened, first), pick } = walk(demo, start)?;
        let (action, mut actions) = (Action::Menu { items, context: false }, Vec::new());
        let shown = if demo.recording.is_in_popup(start) {
            Shown::new(action, &first, None)
        } else if let capture = targets::unhovered(demo, start, at)?
            && button == Button::Left
        {
            // The person may have slid along the menu bar to another title.
            let bar = Rect::new(capture.tracked.window.bounds.x, at.y - 12, capture.image.width(), 24);
            let title = resting(demo, opened, bar).filter(|title| !first.tracked.window.bounds.contains(*title));
            Shown::new(action, &capture, Some(targets::target_at(demo, &capture, title.unwrap_or(at))))
        } else {
            let capture = targets::unhovered(demo, start, at)?;
            let opening = Shown::new(Action::RightClick {}, &capture, Some(targets::target_at(demo, &capture, at)));
            actions.push(Shown { effects: vec![Effect::MenuOpened {}], ..opening });
            Shown::new(action, &first, None)
        };
        actions.push(shown.judged_by(start..pick + 1));
        Some(Recognition { end: pick + 1, actions, keyboard: None })
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let Action::Menu { items, context } = &command.action else { return Err(error::target_missing()) };
        let leaf = command.item.as_ref().and_then(|item| item.node.as_ref()).filter(|_| command.route == Route::Tree);
        if let Some((leaf, title)) = leaf.zip(command.element()) {
            let before = driver.snapshot().clone();
            return driver.send(title.window, Input::Request(leaf, Request::Press)).map(|_| Performed::Sent(before));
        }
        let mut open = Vec::new();
        if command.locator.is_some() {
            let click = (if *context { Button::Right } else { Button::Left }, 1, Modifiers::NONE);
            open = click_target(driver, command, InputKind::Repeatable, click)?.1.popups();
        }
        choose(driver, command, items, open.clone()).map(Performed::Sent).inspect_err(|_| close_popups(driver, &open))
    }
}

/// Goes through `items`, each in a popup that is not yet among `open`. Gives the windows before the last click.
fn choose(driver: &mut Driver, command: &Command, items: &[String], mut open: Vec<WindowId>) -> StepResult<Snapshot> {
    let (window, mut before) = (&WindowRef { popup: true, ..command.window.clone() }, driver.snapshot().clone());
    for (index, item) in items.iter().enumerate() {
        let shown = one_line(item);
        let what = msg!("the menu item « {shown} »", "l'entrée de menu « {shown} »");
        let finder: Finder = &|driver, capture| match open.contains(&capture.id()) {
            true => Err(Miss::Absent),
            false => find_item(driver, capture, item),
        };
        let control = aim(driver, &Query { window, ..Query::new(command, &what, finder) }, false)?;
        open.push(control.window());
        before = driver.snapshot().clone();
        // In some toolkits a click on a submenu that has just opened by hover closes it again.
        let opens = |driver: &Driver| driver.snapshot().popups().into_iter().find(|popup| !open.contains(popup));
        let is_last = index + 1 == items.len();
        if is_last || driver.wait_for(HOVER, opens)?.is_none() {
            let kind = if is_last || command.locator.is_none() { InputKind::Final } else { InputKind::Repeatable };
            driver.send_as(kind, control.window(), Input::click(control.on_screen()))?;
        }
    }
    Ok(before)
}

fn find_item(driver: &Driver, menu: &WindowCapture, item: &str) -> Result<Found, Miss> {
    let view = driver.view(menu);
    let pick = |lines: &[Line]| pick_exact(&menu.image, &view, &lines.iter().collect::<Vec<_>>(), item);
    let bare = || view.lines.iter().map(without_shortcut).collect::<Vec<_>>();
    let found = pick(&view.lines).or_else(|miss| pick(&bare()).or(Err(miss)))?;
    Ok(Found { greyed: view.looks_greyed(&menu.image, found.bounds), ..found })
}

pub(super) fn walk(demo: &DemoContext, start: usize) -> Option<Walk> {
    let recording = demo.recording;
    let (GestureKind::Click { at, button, count: 1, .. } | GestureKind::Drag { from: at, button, .. }) =
        *recording.kind(start)?
    else {
        return None;
    };
    let (pick, frame, picked_at) = last_pick(demo, start)?;
    let snapshot = recording.frames()[frame].snapshot();
    let mut popups: Vec<_> =
        snapshot.parts(WindowKind::Popup).map(|popup| (recording.opening(frame, popup.id()), popup)).collect();
    let (last, _) = *popups.iter().find(|(_, popup)| popup.tracked.window.bounds.contains(picked_at))?;
    popups.retain(|(opened, _)| *opened <= last && (recording.is_in_popup(start) || *opened > recording.before(start)));
    popups.sort_by_key(|(opened, _)| *opened);
    let mut items = Vec::new();
    for (index, (_, popup)) in popups.iter().enumerate() {
        // Each submenu was opened by the item where the pointer rested as it came up.
        let at = popups
            .get(index + 1)
            .map_or(Some(picked_at), |(opened, _)| resting(demo, *opened, popup.tracked.window.bounds))?;
        items.push(demo.view(popup).line_beside(popup.inside(at), popup.image.bounds())?.text.clone());
    }
    let (opened, first) = *popups.first()?;
    Some(Walk { at, button, items, first: (opened, first.clone()), pick })
}

/// The gesture, the frame that it was made on, and its point.
fn last_pick(demo: &DemoContext, start: usize) -> Option<(usize, usize, Point)> {
    let (recording, mut pick) = (demo.recording, None);
    if let GestureKind::Drag { to, .. } = recording.gestures[start].kind {
        return Some((start, recording.showing_at(recording.gestures[start].end), to));
    }
    for gesture in (start + usize::from(!recording.is_in_popup(start))..).take_while(|own| recording.is_in_popup(*own))
    {
        match recording.gestures[gesture].kind {
            GestureKind::Click { at, button: Button::Left, .. } => {
                pick = Some((gesture, recording.aimed(gesture)?.0, at))
            }
            GestureKind::Scroll { .. } | GestureKind::Drag { .. } => {}
            _ => break,
        }
    }
    pick
}

/// Where the pointer last was within `area` by the time of `frame`.
fn resting(demo: &DemoContext, frame: usize, area: Rect) -> Option<Point> {
    demo.recording.path_until(demo.recording.frames()[frame].time).map(|(_, at)| *at).find(|at| area.contains(*at))
}
