//! A drop-down list, whether its options come up in a popup or are drawn inside its window.

use super::options::{self, Options, close_popups};
use super::{Control, Performed, Reread, menu, scroll, skip, toggle};
use crate::demonstration::typed_text::takes_text;
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown, hints, targets};
use crate::driver::actionability::{
    Finder, PLAIN_CLICK, Query, Resolved, aim, click_target, find_target, glance, glance_at_target,
};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Input, InputKind, Route, StepResult, Timing, error};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::changed_rects;
use crate::perception::field_text::option_shown;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{match_key, one_line, same_caption, similarity};
use lea_core::{
    Action, Button, Chord, Element, Key, Method, Modifiers, ParameterKind, Point, Rect, Role, StepStatus, Target,
    WindowRef, msg,
};
use lea_desktop::Request;
use lea_vision::{Extent, Line, Miss, learn_bare_list, pick_exact, same_row};
use std::ops::Range;
use std::time::Duration;

/// How long an open list is given to draw its options before it is scrolled.
const DRAWING: Duration = Duration::from_millis(700);
const OPENING: Duration = Duration::from_secs(2);
const FEWEST_TO_SCROLL: usize = 5;
const MOST_TURNS: usize = 400;

pub(super) struct Dropdown;

impl Control for Dropdown {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        matches!(action, Action::Select { .. }) && role == Some(Role::Dropdown)
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        [picked_in_popup, picked_in_window, opened_then_keyed, keyed].iter().find_map(|way| way(demo, start))
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let shown = one_line(&command.value);
        let is_chosen = match command.item.as_ref().and_then(|item| item.node.as_ref()).zip(command.element()) {
            Some((option, list)) if command.route == Route::Tree => {
                driver.send(list.window, Input::Request(option, Request::Select))?;
                let shows =
                    |driver: &Driver| driver.refreshed(list).value.filter(|now| same_caption(now, &command.value));
                driver.poll(command.timeout, shows)?.is_some()
            }
            _ if command.clicked.is_none() && holds(driver, command)? => {
                remember(driver, command);
                return Ok(skip(driver));
            }
            _ => pick(driver, command)?,
        };
        if is_chosen {
            remember(driver, command);
        }
        match is_chosen {
            true => Ok(Performed::Done(StepStatus::Verified)),
            false => Err(error::unseen(&msg!("the list shows « {shown} »", "la liste affiche « {shown} »"))),
        }
    }

    fn read(&self, perception: &PerceptionCache, _: &Command, list: &Resolved) -> Option<String> {
        Some(option_shown(perception, &list.capture, list.found.bounds)).filter(|option| !option.is_empty())
    }

    fn shows(&self, perception: &PerceptionCache, command: &Command, list: &Resolved) -> bool {
        let (Resolved { capture, found }, wanted) = (list, match_key(&command.value));
        let lines = perception.control_parser().read_inside(&capture.image, found.bounds);
        // A remembered list is not worth reading its whole window for.
        lines.iter().max_by_key(|line| line.text.len()).is_some_and(|line| match_key(&line.text) == wanted)
            || (found.method != Method::Memory && match_key(&option_shown(perception, capture, found.bounds)) == wanted)
    }

    fn recheck(&self, driver: &Driver, Entry { command, bounds, .. }: &Entry, _: bool) -> Reread {
        if let Some(shown) = command.node().and_then(|(list, _)| driver.refreshed(list).value) {
            return if same_caption(&shown, &command.value) { Reread::Holds(*bounds) } else { Reread::Differs(shown) };
        }
        let Some(list) = glance_at_target(driver, command) else { return Reread::Missing };
        match self.may_show(driver.perception(), command, &list) {
            true => Reread::Holds(list.found.bounds),
            false => Reread::Differs(option_shown(driver.perception(), &list.capture, list.found.bounds)),
        }
    }

    /// A narrow list cuts a long option short, and a letter may be misread.
    fn may_show(&self, perception: &PerceptionCache, command: &Command, list: &Resolved) -> bool {
        let (Resolved { capture, found }, wanted) = (list, match_key(&command.value));
        let is_cut = || {
            let shown = match_key(&option_shown(perception, capture, found.bounds));
            let whole_letters = &shown[..shown.char_indices().last().map_or(0, |(last, _)| last)];
            // Whole words with room after them are another option, as « Paris » for « Paris Nord ».
            let ink = perception.view(capture).lines_in(found.bounds).map(|line| line.bounds.width).max();
            let is_roomy = found.bounds.width - ink.unwrap_or(0) > found.text_height * 6;
            shown == wanted || (shown.len() > 5 && !is_roomy && wanted.starts_with(whole_letters))
        };
        let is_it = |line: &Line| {
            perception.control_parser().reader.shows(
                &capture.image,
                line.bounds.grown(2),
                &command.value,
                Extent::Whole,
            )
        };
        self.shows(perception, command, list) || is_cut() || perception.view(capture).lines_in(found.bounds).any(is_it)
    }
}

fn remember(driver: &mut Driver, command: &Command) {
    if let Some(list) = glance_at_target(driver, command).or_else(|| driver.gate.sighting()) {
        driver.form.remember(Entry::new(driver, command, list.window(), list.found.bounds));
    }
}

fn holds(driver: &mut Driver, command: &Command) -> StepResult<bool> {
    let list = find_target(driver, command)?;
    Ok(Dropdown.shows(driver.perception(), command, &list))
}

/// Opens the list, clicks the option, and says whether the list then shows it.
fn pick(driver: &mut Driver, command: &Command) -> StepResult<bool> {
    let (list, before) = click_target(driver, command, InputKind::Repeatable, PLAIN_CLICK)?;
    driver.form.touch(list.window(), list.found.bounds);
    let options = Options { closed: &list, others: before.popups() };
    // In a PDF form or a grid, the first click only turns the box into a list.
    let is_closed =
        |driver: &mut Driver| driver.wait_for(OPENING, |driver| options.panel(driver)).map(|own| own.is_none());
    if is_closed(driver)? && has_only_woken(driver, &list) {
        driver.send_as(InputKind::Repeatable, list.window(), Input::click(list.on_screen()))?;
    }
    // The click may have gone to the text of a list that can be typed in, and missed its arrow.
    if is_closed(driver)? && driver.snapshot().popup().is_none() && driver.still_for() >= OPENING {
        let open = Chord { modifiers: Modifiers { alt: true, ..Modifiers::NONE }, key: Key::Down };
        driver.send_as(InputKind::Repeatable, list.window(), Input::Key(open))?;
    }
    let option = find_option(driver, command, &options).inspect_err(|_| close_popups(driver, &options.others))?;
    driver.send(option.window(), Input::click(option.on_screen()))?;
    // A focus ring may hide a tight list's frame, and the list is then read where it was.
    let finder: Finder = &|driver, capture| command.locate(driver, capture).or(Ok(list.found.clone()));
    let is_chosen = |driver: &Driver| {
        let has_closed = !option.capture.is_popup() || driver.snapshot().get(option.window()).is_none();
        let now = has_closed.then(|| glance(driver, &command.window, finder))??.ok()?;
        Dropdown.may_show(driver.perception(), command, &now).then_some(())
    };
    let has_come = driver.wait_for(command.timeout, is_chosen)?.is_some();
    // A list that is still fading out would take the next click.
    if !option.capture.is_popup() {
        driver.settle_from_now(Timing::SAFE.quiet)?;
    }
    Ok(has_come)
}

fn has_only_woken(driver: &Driver, Resolved { capture, found }: &Resolved) -> bool {
    let changes = driver.snapshot().get(capture.id()).map(|now| changed_rects(capture, now)).unwrap_or_default();
    driver.snapshot().popup().is_none()
        && changes.iter().any(|area| area.overlaps(found.bounds))
        && driver.still_for() >= OPENING / 2
}

/// Finds the command's value in the list that has been clicked open, scrolling through it if need be.
fn find_option(driver: &mut Driver, command: &Command, options: &Options) -> StepResult<Resolved> {
    let panel = driver.wait_for(command.timeout, |driver| options.panel(driver))?;
    let panel = panel.ok_or_else(|| error::unseen(&msg!("the list opens", "la liste s'ouvre")))?;
    // A list that is drawn in its window slides or fades in, and may ignore a click until it has.
    if !panel.is_popup() {
        driver.timing = Timing::SAFE;
    }
    let window =
        &WindowRef { popup: command.window.popup || panel.id() != options.closed.window(), ..command.window.clone() };
    let finder: Finder = &|driver, capture| {
        pick_exact(
            &capture.image,
            &driver.view(capture),
            &options.on(driver, capture).iter().collect::<Vec<_>>(),
            &command.value,
        )
    };
    let is_shown =
        |driver: &Driver| glance(driver, window, finder).filter(|own| !matches!(own, Err(Miss::Absent))).map(drop);
    // A list that has drawn several options and keeps still has drawn them all.
    let is_drawn = |driver: &Driver| {
        let options = options.panel(driver).map_or(0, |panel| options.on(driver, &panel).len());
        (options >= FEWEST_TO_SCROLL && driver.still_for() >= Timing::SAFE.aftermath).then_some(())
    };
    driver.poll(DRAWING, |driver| is_shown(driver).or_else(|| is_drawn(driver)))?;
    if is_shown(driver).is_none() {
        // What changed in the window was not the list, whose popup has come since.
        if !panel.is_popup() && options.panel(driver).is_some_and(|now| now.is_popup()) {
            return find_option(driver, command, options);
        }
        let panel = driver.snapshot().get(panel.id()).cloned().unwrap_or(panel);
        let lines = options.on(driver, &panel);
        let middle =
            panel.on_screen(lines.get(lines.len() / 2).map_or(panel.image.bounds(), |line| line.bounds).centre());
        for notch in [-1, 1] {
            for _ in 0..MOST_TURNS {
                if is_shown(driver).is_some() || !scroll::turn_wheel(driver, panel.id(), middle, Point::new(0, notch))?
                {
                    break;
                }
            }
        }
    }
    aim(driver, &Query { window, finder, what: &options::in_words(&command.value), timeout: DRAWING * 4 }, false)
}

/// A popup of one level is a list's if the box then shows the pick. A menu button does not.
fn picked_in_popup(demo: &DemoContext, start: usize) -> Option<Recognition> {
    let walk =
        menu::walk(demo, start).filter(|walk| walk.button == Button::Left && !demo.recording.is_in_popup(start))?;
    let ([option], closed) = (&walk.items[..], targets::unhovered(demo, start, walk.at)?) else { return None };
    let list = list_showing(demo, &closed, walk.at, walk.pick, option)
        .or_else(|| bare_list_showing(demo, &closed, walk.at, walk.pick, option))?;
    Some(selection(demo, &closed, list, option, walk.pick + 1))
}

/// As in a web page or a remote desktop: one click shows the options, and the next one picks.
fn picked_in_window(demo: &DemoContext, start: usize) -> Option<Recognition> {
    let click = |gesture: usize| match *demo.recording.kind(gesture)? {
        GestureKind::Click { at, button: Button::Left, count: 1, .. } => Some(at),
        _ => None,
    };
    let opened_at = click(start)?;
    let pick = demo.recording.skip(start + 1, |kind| matches!(kind, GestureKind::Scroll { .. }));
    let (picked_at, closed) = (click(pick)?, targets::unhovered(demo, start, opened_at)?);
    let (_, open) = demo.recording.aimed(pick).filter(|(_, open)| open.id() == closed.id())?;
    let (view, list, point) = (demo.view(&open), box_at(demo, &closed, opened_at)?, open.inside(picked_at));
    let option =
        view.line_beside(point, Rect::new(list.x - 8, 0, list.width.max(point.x - list.x) + 160, open.image.height()))?;
    let was_there = demo.view(&closed).lines.iter().any(|line| line.bounds.iou(option.bounds) > 0.7);
    let list = list_showing(demo, &closed, opened_at, pick, &option.text).filter(|_| !was_there)?;
    Some(selection(demo, &closed, list, &option.text, pick + 1))
}

/// A click that opens a list, then keys that pick in it.
fn opened_then_keyed(demo: &DemoContext, click: usize) -> Option<Recognition> {
    let GestureKind::Click { at, .. } = *demo.recording.kind(click)? else { return None };
    let end = Some(choosing_keys(demo, click + 1)).filter(|end| *end > click + 1)?;
    let ((_, capture), (list, option)) = (demo.recording.aimed(click)?, changed_list(demo, &(click..end))?);
    let (point, reach) = (capture.inside(at), Rect { width: list.bounds.width + list.bounds.height, ..list.bounds });
    let list = targets::box_target(demo, &capture, list.bounds, Role::Dropdown, point)
        .filter(|_| reach.grown(3).contains(point))?;
    Some(selection(demo, &capture, list, &option, end).leaving(None))
}

/// Tabs to a closed list, then arrows or letters. It is replayed with the pointer, so later keys must count their
/// Tabs from the last field.
fn keyed(demo: &DemoContext, start: usize) -> Option<Recognition> {
    let keys = keys_after_tabs(demo, start)?;
    let ((_, before), (list, option)) = (demo.recording.aimed(keys.start)?, changed_list(demo, &keys)?);
    // Space on a checkbox may change a list that depends on it.
    toggle::ticked_by_key(demo, keys.start).is_none().then_some(())?;
    let arrow = Point::new(list.bounds.right() - 4, list.bounds.centre().y);
    let list = targets::box_target(demo, &before, list.bounds, Role::Dropdown, arrow)?;
    Some(selection(demo, &before, list, &option, keys.end).leaving(demo.keyboard_after(start..keys.start)))
}

/// The keys that would move through a closed list or a group of radio buttons, after any Tabs from `start`.
pub(super) fn keys_after_tabs(demo: &DemoContext, start: usize) -> Option<Range<usize>> {
    let (recording, first) = (demo.recording, demo.recording.skip(start, GestureKind::is_tab));
    recording
        .gestures
        .get(first)
        .filter(|key| key.window == recording.gestures[start].window && !recording.has_popup_before(first))?;
    Some(first..choosing_keys(demo, first)).filter(|keys| !keys.is_empty())
}

/// The end of the keys that move through a list from `start`, with the Enter that closes it if it is open.
fn choosing_keys(demo: &DemoContext, start: usize) -> usize {
    let is_choosing = |kind: &GestureKind| {
        matches!(kind, GestureKind::Text(_))
            || kind.is_arrow()
            || kind.is_one_of(&[Key::Home, Key::End, Key::Function(4)])
    };
    let end = start + demo.recording.gestures[start..].iter().take_while(|gesture| is_choosing(&gesture.kind)).count();
    let closes = demo.recording.kind(end).is_some_and(|kind| kind.is_one_of(&[Key::Enter]));
    end + usize::from(end > start && closes && demo.recording.has_popup_before(end))
}

/// The one drop-down list that `keys` changed, and what it then showed.
pub(super) fn changed_list(demo: &DemoContext, keys: &Range<usize>) -> Option<(Element, String)> {
    let (_, before) = demo.recording.aimed(keys.start)?;
    let earlier = demo.view(&before);
    // A spreadsheet's formula bar looks like a list, and follows the active cell.
    let is_outside_grid = |list: &Element| !earlier.is_in_grid(list.bounds);
    demo.recording.captures_after(keys.end - 1, before.id()).rev().find_map(|after| {
        let view = demo.view(&after);
        let is_in_sheet =
            changed_rects(&before, &after).iter().any(|area| earlier.cells.iter().any(|cell| cell.overlaps(*area)));
        let mut changed = earlier.controls.iter().filter(|list| list.role == Role::Dropdown).filter_map(|list| {
            let now = view.controls.iter().find(|now| now.bounds.iou(list.bounds) > 0.6)?.text();
            (!now.is_empty() && match_key(now) != match_key(list.text())).then(|| (list.clone(), now.to_owned()))
        });
        changed.next().filter(|(list, _)| changed.next().is_none() && !(is_in_sheet && is_outside_grid(list)))
    })
}

fn selection(demo: &DemoContext, capture: &WindowCapture, list: Target, option: &str, end: usize) -> Recognition {
    let (label, hint, holder) = (list.label.clone(), list.text.clone(), Some(list.bounds));
    let shown = Shown { holder, ..Shown::new(Action::Select { parameter: String::new() }, capture, Some(list)) };
    let options = listed(demo, capture, holder.unwrap_or_default(), end - 1);
    Recognition::of(shown.with_value(ParameterKind::Option, &[&label, &hint], option).among(options), end)
        .leaving(demo.keyboard.cloned())
}

/// The options that showed just before gesture `pick`, if the list at `bounds` of `closed` was open then.
fn listed(demo: &DemoContext, closed: &WindowCapture, bounds: Rect, pick: usize) -> Vec<String> {
    let snapshot = demo.recording.frames()[demo.recording.before(pick)].snapshot();
    let Some(open) = snapshot.popup().or(snapshot.get(closed.id())) else { return Vec::new() };
    let (earlier, view) = (demo.view(closed), demo.view(open));
    let is_new =
        |line: &&Line| earlier.lines.iter().all(|old| old.text != line.text || old.bounds.iou(line.bounds) < 0.6);
    let is_option =
        |line: &&Line| open.is_popup() || (is_new(line) && (bounds.x - 20..bounds.right()).contains(&line.bounds.x));
    view.lines.iter().filter(|line| !line.is_drawing()).filter(is_option).map(|line| line.text.clone()).collect()
}

/// The box that a click at `at`, on the screen, opens. Its arrow may lie just outside it.
pub(super) fn box_at(demo: &DemoContext, capture: &WindowCapture, at: Point) -> Option<Rect> {
    let (view, point) = (demo.view(capture), capture.inside(at));
    let reaches = |bounds: Rect, arrow: i32| Rect { width: bounds.width + arrow, ..bounds }.grown(2).contains(point);
    let boxes = view.controls.iter().filter(|control| takes_text(control) && view.is_one_line(control.bounds));
    let under =
        boxes.filter(|own| reaches(own.bounds, if own.role == Role::Button { 0 } else { view.text_height * 3 }));
    under.map(|own| own.bounds).max_by_key(|own| (own.width > own.height * 3 / 2, reaches(*own, 0)))
}

/// A text with no box, beside `at`, that `option` has replaced once that was picked.
fn bare_list_showing(
    demo: &DemoContext,
    closed: &WindowCapture,
    at: Point,
    pick: usize,
    option: &str,
) -> Option<Target> {
    let (view, point) = (demo.view(closed), closed.inside(at));
    let near = Rect::new(point.x, point.y, 1, 1).grown(view.text_height / 2);
    let is_near = |line: &&Line| same_row(line.bounds, near) && line.bounds.gap(near) <= view.text_height as f32 * 8.0;
    let ink = demo.recording.captures_after(pick, closed.id()).find_map(|after| {
        let is_it = |line: &&Line| match_key(&line.text) == match_key(option);
        let new = demo.view(&after).lines.iter().filter(is_near).find(is_it)?.bounds;
        Some(view.lines.iter().find(|old| old.bounds.overlaps(new) && !is_it(old))?.bounds.union(new))
    })?;
    learn_bare_list(&closed.image, &targets::steady_view(demo, closed, None), ink, point)
}

/// The box clicked at `at`, if it shows `option` once that was picked.
fn list_showing(demo: &DemoContext, closed: &WindowCapture, at: Point, pick: usize, option: &str) -> Option<Target> {
    let bounds = box_at(demo, closed, at)?;
    let shows = |after: &WindowCapture| {
        // Some lists take the width of their text.
        let now = box_at(demo, after, closed.on_screen(Point::new(bounds.x + 4, bounds.centre().y))).unwrap_or(bounds);
        let shown = option_shown(demo.perception, after, now);
        similarity(&shown, option) >= 0.75 || (shown.len() > 5 && match_key(option).starts_with(&match_key(&shown)))
    };
    // The next control's tip may cover it for a while.
    let later = (pick + 1..demo.recording.gestures.len()).filter(|own| demo.click(*own).is_some()).take(4);
    let later = later.filter_map(|own| demo.recording.capture(demo.recording.before(own), closed.id()));
    let was_shown = similarity(&option_shown(demo.perception, closed, bounds), option) >= 0.75;
    let filled = demo.recording.captures_after(pick, closed.id()).chain(later.filter(|_| !was_shown)).find(shows)?;
    let list = targets::box_target(demo, closed, bounds, Role::Dropdown, closed.inside(at))?;
    Some(hints::named(demo, list, closed, &filled))
}
