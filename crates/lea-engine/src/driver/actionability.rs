//! Waits until a control is there, alone, enabled, still and uncovered, with the pointer on it.

use super::form::{Entry, Presence};
use super::{Command, Driver, Input, InputKind, StepResult, Timing, error};
use crate::perception::diff::{changed_rects, is_progress};
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::{Button, Chord, Key, Message, Modifiers, Point, Rect, Role, WindowRef, msg};
use lea_desktop::WindowId;
use lea_vision::{Found, Line, Miss};
use std::time::Duration;

const CLOSING: Duration = Duration::from_secs(1);
/// How far a focus ring reaches beyond its control.
const RING: i32 = 6;
const AT_REST: Duration = Duration::from_secs(3);
/// A window with fewer may be an application that is still starting.
const FEWEST_LINES: usize = 5;

/// A control, and the picture that it was found in.
#[derive(Clone)]
pub(crate) struct Resolved {
    pub capture: WindowCapture,
    pub found: Found,
}

/// Looks for something in one window.
pub(crate) type Finder<'f> = &'f dyn Fn(&Driver, &WindowCapture) -> Result<Found, Miss>;

/// Something to wait for.
pub(crate) struct Query<'q> {
    pub window: &'q WindowRef,
    pub finder: Finder<'q>,
    /// What to call it if it is missing.
    pub what: &'q Message,
    pub timeout: Duration,
}

impl Resolved {
    pub fn window(&self) -> WindowId {
        self.capture.id()
    }

    pub fn on_screen(&self) -> Point {
        self.capture.on_screen(self.found.at)
    }

    /// The text in it is only a hint.
    pub fn shows_hint(&self) -> bool {
        self.found.control.as_ref().is_some_and(|field| field.states.pale)
    }
}

impl<'q> Query<'q> {
    /// In the command's window, for as long as it allows.
    pub fn new(command: &'q Command, what: &'q Message, finder: Finder<'q>) -> Self {
        Self { window: &command.window, finder, what, timeout: command.timeout }
    }
}

/// Finds the command's own control, and leaves the pointer where it is.
pub(crate) fn find_target(driver: &mut Driver, command: &Command) -> StepResult<Resolved> {
    let what = command.target()?.in_words();
    find(driver, &Query::new(command, &what, &|driver, capture| command.locate(driver, capture)))
}

pub(crate) fn aim_at_target(driver: &mut Driver, command: &Command) -> StepResult<Resolved> {
    let (what, is_drawn) = (
        command.target()?.in_words(),
        command.role().is_some_and(|role| matches!(role, Role::Icon | Role::Area) || role.is_value_box()),
    );
    aim(driver, &Query::new(command, &what, &|driver, capture| command.locate(driver, capture)), is_drawn)
}

/// Clicks the command's control, unless a person just did. Also gives the windows before the click.
pub(crate) fn click_target(
    driver: &mut Driver,
    command: &Command,
    kind: InputKind,
    (button, count, held): (Button, u8, Modifiers),
) -> StepResult<(Resolved, Snapshot)> {
    if let Some(clicked) = &command.clicked {
        return Ok(clicked.clone());
    }
    let (control, before) = (aim_at_target(driver, command)?, driver.snapshot().clone());
    driver.send_as(kind, control.window(), Input::Click { at: control.on_screen(), button, count, held })?;
    Ok((control, before))
}

pub(crate) const PLAIN_CLICK: (Button, u8, Modifiers) = (Button::Left, 1, Modifiers::NONE);

/// Brings the pointer to the command's control. One that was picked from the screen may be disabled.
pub(crate) fn approach(driver: &mut Driver, command: &Command) -> StepResult<(WindowId, Point)> {
    let Some(element) = command.element() else {
        return aim_at_target(driver, command).map(|control| (control.window(), control.on_screen()));
    };
    uncover(driver, element.window, element.at())?;
    driver.send(element.window, Input::Hover(element.at()))?;
    driver.settle(driver.timing.aftermath).map(|()| (element.window, element.at()))
}

/// What `finder` sees right now, in the frontmost window of `place` that has it. `None` if there is no such window.
pub(crate) fn glance(driver: &Driver, place: &WindowRef, finder: Finder) -> Option<Result<Resolved, Miss>> {
    let attempt =
        |capture: &WindowCapture| finder(driver, capture).map(|found| Resolved { capture: capture.clone(), found });
    driver.snapshot().at(place).into_iter().map(attempt).min_by_key(|attempt| matches!(attempt, Err(Miss::Absent)))
}

/// The command's control, if it shows right now.
pub(crate) fn glance_at_target(driver: &Driver, command: &Command) -> Option<Resolved> {
    glance(driver, &command.window, &|driver, capture| command.locate(driver, capture))?.ok()
}

pub(crate) fn find(driver: &mut Driver, query: &Query) -> StepResult<Resolved> {
    restore(driver, query.window)?;
    settle_beside(driver, None)?;
    let (mut miss, end) = (None, driver.clock() + query.timeout);
    let control = loop {
        let left = end.saturating_duration_since(driver.clock());
        let turn = if driver.gate.awaits_nothing() { left.min(AT_REST / 8) } else { left };
        let control = driver.wait_for(turn, |driver| {
            let attempt = glance(driver, query.window, query.finder);
            miss = attempt.as_ref().and_then(|attempt| attempt.as_ref().err().copied());
            attempt?.ok()
        })?;
        if control.is_some() || turn == left || (miss.is_some() && is_at_rest(driver)?) {
            break control;
        }
    };
    match &control {
        Some(Resolved { found, .. }) => tracing::debug!(method = ?found.method, bounds = ?found.bounds, "found"),
        None => tracing::debug!(?miss, "not found"),
    }
    control.ok_or_else(|| {
        miss.map_or_else(|| error::no_window(&describe(query.window)), |miss| error::missed(query.what, miss))
    })
}

/// Waits until nothing moves. A highlight that fades in or out moves nothing: on the control that is `hovered`, or on one
/// that has its value already.
#[track_caller]
fn settle_beside(driver: &mut Driver, hovered: Option<(WindowId, Rect)>) -> StepResult<()> {
    let is_done = |entry: &&Entry| {
        entry.presence == Presence::Shown
            && driver.gate.command().is_some_and(|own| own.action.fills_in() && !own.has_same_control(&entry.command))
    };
    let filled = driver.form.entries().iter().filter(is_done).map(|entry| (entry.window, entry.bounds.grown(RING)));
    let overlooked: Vec<_> = filled.chain(hovered).collect();
    // The last value has been seen to arrive and nothing else stirs. The pointer's own rest is still to come.
    let is_calm = hovered.is_none() && !driver.gate.was_sent() && has_changed_only(driver, &overlooked);
    driver.screen.overlook(overlooked);
    let settled = driver.settle(if is_calm { Timing::FAST.quiet } else { driver.timing.quiet });
    driver.screen.overlook(Vec::new());
    settled
}

/// Whether the last input has changed something, and only within `areas`.
fn has_changed_only(driver: &Driver, areas: &[(WindowId, Rect)]) -> bool {
    let Some((_, before)) = driver.gate.last_input().filter(|_| !areas.is_empty()) else { return false };
    let is_confined = |now: &WindowCapture| {
        let is_within = |change: &Rect| areas.iter().any(|(window, own)| *window == now.id() && own.encloses(*change));
        !now.tracked.window.is_remote()
            && before.get(now.id()).is_some_and(|then| changed_rects(then, now).iter().all(is_within))
    };
    !before.is_same(driver.snapshot()) && driver.snapshot().0.iter().all(is_confined)
}

/// Whether the windows have long been whole and still, say nothing of work under way, and have programs that answer.
fn is_at_rest(driver: &mut Driver) -> StepResult<bool> {
    let is_still = |driver: &Driver| driver.desktop.since(driver.screen.last_drawn_at()) >= AT_REST;
    let is_whole = |capture: &WindowCapture| {
        let lines = &driver.view(capture).lines;
        lines.len() >= FEWEST_LINES && !lines.iter().any(|line| is_progress(&line.text))
    };
    if !is_still(driver) || !driver.snapshot().0.iter().all(is_whole) {
        return Ok(false);
    }
    let start = driver.desktop.now();
    driver.snapshot().0.iter().try_for_each(|capture| driver.await_reading(capture.id()))?;
    let has_answered = driver.desktop.since(start) < AT_REST / 8;
    driver.look(Duration::ZERO).map(|_| has_answered && is_still(driver))
}

/// `hover_may_hide_it` is for a control known by its picture or outline, which a highlight may alter beyond recognition.
pub(crate) fn aim(driver: &mut Driver, query: &Query, hover_may_hide_it: bool) -> StepResult<Resolved> {
    let (start, mut was_raised) = (driver.desktop.now(), false);
    loop {
        dismiss_suggestions(driver, query.window)?;
        let control =
            find(driver, &Query { timeout: query.timeout.saturating_sub(driver.desktop.since(start)), ..*query })?;
        let obstacle = if control.found.greyed || is_disabled_in_tree(driver, &control) {
            driver.look(Timing::SAFE.quiet)?;
            error::disabled(query.what)
        } else if expose(driver, &control, &mut was_raised)? {
            driver.send(control.window(), Input::Hover(control.on_screen()))?;
            settle_beside(driver, Some((control.window(), control.found.bounds.grown(control.found.text_height * 2))))?;
            dismiss_suggestions(driver, query.window)?;
            match confirm(driver, &control, hover_may_hide_it, query.finder) {
                Some(control) => return Ok(control),
                None => error::restless(query.what),
            }
        } else {
            driver.look(Timing::SAFE.quiet)?;
            error::covered()
        };
        tracing::debug!(obstacle = ?obstacle.code(), "not actionable");
        if driver.desktop.since(start) >= query.timeout {
            return Err(obstacle);
        }
        driver.timing = Timing::SAFE;
    }
}

/// Suggestions that opened under the field just typed in would cover the next control, or swallow its click.
pub(crate) fn dismiss_suggestions(driver: &mut Driver, next: &WindowRef) -> StepResult<()> {
    if !driver.form.is_in_a_field() || next.popup {
        return Ok(());
    }
    // The last of them may be the field that is about to be typed in.
    let fields = driver.form.touched().iter().rev().take(2);
    let mut fields = fields.filter_map(|(window, field)| Some(driver.snapshot().get(*window)?.placed(*field)));
    let attached = fields.find_map(|field| driver.snapshot().popup_at(field)).map(WindowCapture::id);
    attached.map_or(Ok(()), |popup| close_popup(driver, InputKind::Cleanup, popup))
}

pub(crate) fn close_popup(driver: &mut Driver, kind: InputKind, popup: WindowId) -> StepResult<()> {
    driver.send_as(kind, popup, Input::Key(Chord::plain(Key::Escape)))?;
    driver.wait_for(CLOSING, |driver| driver.snapshot().get(popup).is_none().then_some(())).map(drop)
}

pub(crate) fn uncover(driver: &Driver, window: WindowId, at: Point) -> StepResult<()> {
    if driver.desktop.window_at(at)? != Some(window) {
        driver.desktop.activate(window)?;
    }
    Ok(())
}

/// A minimised window cannot be captured until it is brought back, nor on some systems a covered one.
pub(crate) fn restore(driver: &Driver, place: &WindowRef) -> StepResult<()> {
    let (desktop, snapshot) = (driver.desktop, driver.snapshot());
    if let Some(id) =
        snapshot.at(place).first().map(|own| own.id()).filter(|id| !place.popup && desktop.was_obscured(*id))
    {
        desktop.activate(id)?;
    }
    let is_main = place.dialog.is_none() && !place.popup;
    if let Some(id) = driver.screen.windows().named(place.window).filter(|id| is_main && snapshot.get(*id).is_none())
        && desktop.windows()?.iter().any(|window| window.id == id && !window.visible)
    {
        desktop.activate(id)?;
    }
    Ok(())
}

/// The command's window, holding the keyboard.
pub(crate) fn take_keyboard(driver: &mut Driver, command: &Command) -> StepResult<WindowCapture> {
    let whole = |_: &Driver, capture: &WindowCapture| Ok(Found::text(capture.image.bounds(), 0));
    let capture = find(driver, &Query::new(command, &describe(&command.window), &whole))?.capture;
    if !driver.has_keyboard(capture.id()) && !capture.is_popup() {
        driver.desktop.activate(capture.id())?;
        driver.settle_from_now(driver.timing.quiet)?;
    }
    Ok(driver.snapshot().get(capture.id()).cloned().unwrap_or(capture))
}

/// The same control on the latest picture, unless it moved or changed in the meantime.
fn confirm(driver: &Driver, control: &Resolved, hover_may_hide_it: bool, finder: Finder) -> Option<Resolved> {
    let Resolved { capture: then, found } = control;
    let now = driver.snapshot().get(then.id()).filter(|now| now.tracked.window.bounds == then.tracked.window.bounds)?;
    let (changes, halo) = (changed_rects(then, now), found.bounds.grown(found.text_height * 2));
    // The highlight of a large button reaches further, and leaves any caption where it is.
    let is_lit = |area: Rect| {
        let [old, new] = [then, now].map(|own| driver.view(own));
        let stays = |line: &Line| new.lines_in(area).any(|own| own.bounds.iou(line.bounds) > 0.6);
        let mut texts = old.lines_in(area).filter(|line| !line.is_drawing());
        area.height.max(area.width) <= found.text_height * 12 && area.encloses(found.bounds) && texts.all(stays)
    };
    let is_still = changes.is_empty()
        || match finder(driver, now) {
            // Once it is lost, its name may seem to be another control's.
            Ok(again) if !hover_may_hide_it || again.bounds.overlaps(found.bounds) => {
                again.at.distance(found.at) <= 1.5 && !again.greyed
            }
            _ => {
                hover_may_hide_it
                    && changes.iter().all(|area| halo.encloses(*area) || !halo.overlaps(*area) || is_lit(*area))
            }
        };
    is_still.then(|| Resolved { capture: now.clone(), found: found.clone() })
}

/// Brings the window to the front, once, if it is covered or lacks the keyboard. Says whether the control is exposed.
fn expose(driver: &mut Driver, control: &Resolved, was_raised: &mut bool) -> StepResult<bool> {
    let (Resolved { capture, found }, id) = (control, control.window());
    let is_on_top = |driver: &Driver| driver.desktop.window_at(control.on_screen()).map(|under| under == Some(id));
    let has_menu = driver.snapshot().parts(WindowKind::Popup).next().is_some();
    if !*was_raised && !capture.is_popup() && !(is_on_top(driver)? && (has_menu || driver.has_keyboard(id))) {
        *was_raised = true;
        driver.desktop.activate(id)?;
    }
    if !is_on_top(driver)? {
        // A tooltip stays only while the pointer does, and another control could bring up its own.
        let (view, step) = (driver.view(capture), found.text_height * 6);
        let wishes = [(0, step), (0, -step), (step * 4, 0), (-step * 4, 0)].map(|(x, y)| found.at + Point::new(x, y));
        let mut blanks = wishes.into_iter().filter_map(|wish| view.blank_near(&capture.image, wish));
        let is_exposed =
            |at: &Point| driver.desktop.window_at(capture.on_screen(*at)).is_ok_and(|under| under == Some(id));
        let rest = blanks.find(is_exposed).unwrap_or(capture.image.bounds().clamp(wishes[0]));
        driver.send(id, Input::Hover(capture.on_screen(rest)))?;
    }
    Ok(is_on_top(driver)?)
}

/// Some themes hardly fade what they disable. A remembered control has been seen at work as it looks now.
fn is_disabled_in_tree(driver: &Driver, control: &Resolved) -> bool {
    let tree = (driver.timing == Timing::SAFE).then(|| driver.perception().tree(driver.desktop, &control.capture));
    let nodes = tree.iter().flatten().flat_map(|tree| &tree.nodes);
    let innermost =
        nodes.filter(|node| node.bounds.contains(control.on_screen())).min_by_key(|node| node.bounds.area());
    innermost
        .filter(|node| node.states.disabled && !matches!(node.role, Role::Cell | Role::Row | Role::Icon))
        .and_then(|node| driver.desktop.node(node.node.as_ref()?))
        .is_some_and(|now| now.states.disabled)
}

fn describe(place: &WindowRef) -> Message {
    match &place.dialog {
        _ if place.popup => msg!("a menu", "un menu"),
        Some(title) => msg!("the window « {title} »", "la fenêtre « {title} »"),
        None => msg!("the task's window", "la fenêtre de la tâche"),
    }
}
