//! Checkboxes, switches and radio buttons, whether clicked or keyed.

use super::{Control, Performed, Reread, button, dropdown, options, row, skip};
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown, targets};
use crate::driver::actionability::{Finder, PLAIN_CLICK, Query, Resolved, aim, find, glance};
use crate::driver::form::{Entry, Presence};
use crate::driver::{Command, Driver, Input, StepResult, error, following};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Action, Element, Key, ParameterKind, Point, Rect, Role, StepStatus, msg};
use lea_vision::{
    Found, Line, Miss, colour_distance, is_same_drawing, is_ticked, learn_control, pick_exact, same_row, was_as_clear,
};
use std::time::Duration;

/// How long a toolkit may take to fade a tick in or out.
pub(crate) const TICK_DRAWN: Duration = Duration::from_millis(400);
/// More than a highlight changes a toggle by.
const MARK_CONTRAST: u8 = 60;

pub(super) struct Toggle;

impl Control for Toggle {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        action.tick().is_some() || (matches!(action, Action::Select { .. }) && role.is_some_and(Role::is_toggle))
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        clicked(demo, start).or_else(|| keyed(demo, start))
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let (wanted, is_option) = (wanted(command), matches!(command.action, Action::Select { .. }));
        let what = if is_option { options::in_words(&command.value) } else { command.target()?.in_words() };
        let holds = |found: &Found| found.control.as_ref().and_then(|toggle| toggle.states.checked) == Some(wanted);
        let finder: Finder = &|driver, capture| {
            if is_option { locate_option(driver, command, capture) } else { command.locate(driver, capture) }
        };
        let keep = |driver: &mut Driver, toggle: &Resolved| {
            driver.form.remember(Entry::new(driver, command, toggle.window(), toggle.found.bounds));
            skip(driver)
        };
        let clicked;
        let has_flipped = if let Some((element, _)) = command.node() {
            button::press(driver, command, PLAIN_CLICK)?;
            clicked = (element.window, element.bounds);
            driver.poll(command.timeout, |driver| {
                (driver.refreshed(element).states.checked == Some(wanted)).then_some(())
            })?
        } else {
            let query = Query::new(command, &what, finder);
            let toggle = find(driver, &query)?;
            if holds(&toggle.found) {
                return Ok(keep(driver, &toggle));
            }
            let toggle = aim(driver, &query, true)?;
            if holds(&toggle.found) {
                return Ok(keep(driver, &toggle));
            }
            clicked = (toggle.window(), toggle.found.bounds);
            driver.send(toggle.window(), Input::click(toggle.on_screen()))?;
            driver.wait_for(command.timeout, |driver| {
                let is_seen = || {
                    glance(driver, &command.window, finder).is_some_and(|now| now.is_ok_and(|now| holds(&now.found)))
                };
                let now = driver.snapshot().get(toggle.window()).zip(toggle.found.control.as_ref());
                let has_flipped =
                    |(now, own)| flips_in_place([&toggle.capture, now], own, toggle.found.text_height, wanted);
                (now.is_some_and(has_flipped) || is_seen()).then_some(())
            })?
        };
        if let Some((window, bounds)) = has_flipped.map(|()| clicked) {
            let entry = Entry::new(driver, command, window, bounds);
            driver.form.remember(if command.node().is_some() { entry.always_read() } else { entry });
        }
        let unseen = || error::unseen(&msg!("{what} changes state", "{what} change d'état"));
        has_flipped.map(|()| Performed::Done(StepStatus::Verified)).ok_or_else(unseen)
    }

    fn read(&self, perception: &PerceptionCache, command: &Command, own: &Resolved) -> Option<String> {
        let toggle = own.found.control.as_ref()?;
        if !matches!(command.action, Action::Select { .. }) {
            return Some(if toggle.states.checked? { "yes" } else { "no" }.to_owned());
        }
        let view = perception.view(&own.capture);
        Some(view.radio_group(toggle).into_iter().find(|radio| radio.states.checked == Some(true))?.name.clone())
    }

    fn recheck(&self, driver: &Driver, entry @ Entry { command, bounds, .. }: &Entry, _: bool) -> Reread {
        let is_option = matches!(command.action, Action::Select { .. });
        let finder: Finder = &|driver, capture| {
            if is_option { locate_option(driver, command, capture) } else { command.locate(driver, capture) }
        };
        let seen = || glance(driver, &command.window, finder)?.ok();
        let state = match command.node() {
            Some((element, _)) => driver.refreshed(element).states.checked.map(|checked| (checked, *bounds)),
            None => (seen().and_then(|own| Some((own.found.control?.states.checked?, own.found.bounds))))
                .or_else(|| state_in_place(driver, entry)),
        };
        match state {
            Some((checked, bounds)) if checked == wanted(command) => Reread::Holds(bounds),
            Some(_) if is_option => Reread::Differs(
                seen().and_then(|own| self.read(driver.perception(), command, &own)).unwrap_or_default(),
            ),
            Some((checked, _)) => Reread::Differs(if checked { "yes" } else { "no" }.into()),
            None => Reread::Missing,
        }
    }

    fn shows(&self, _: &PerceptionCache, command: &Command, own: &Resolved) -> bool {
        own.found.control.as_ref().is_some_and(|toggle| toggle.states.checked == Some(wanted(command)))
    }
}

/// For a box or a disc that is no longer recognised, as under a focus mark.
fn state_in_place(driver: &Driver, entry: &Entry) -> Option<(bool, Rect)> {
    let is_plain = entry.presence == Presence::Shown && !is_switch(entry.bounds);
    let now = driver.snapshot().get(entry.window).filter(|_| is_plain)?;
    following::place_of(driver, entry, now)?.shown().map(|bounds| (is_ticked(&now.image, bounds), bounds))
}

fn is_switch(bounds: Rect) -> bool {
    bounds.width > bounds.height * 5 / 4
}

/// The command's value, which for a tick may be only in its verb.
pub(crate) fn value_of(command: &Command) -> &str {
    command.action.tick().map_or(&command.value, |_| if wanted(command) { "yes" } else { "no" })
}

/// A value, yes or no, overrides the action's verb.
fn wanted(command: &Command) -> bool {
    match command.action {
        Action::Check { .. } => command.value != "no",
        Action::Uncheck { .. } => command.value == "yes",
        _ => true,
    }
}

/// Another option is looked for among the taught one's group, and never in a group with the same captions.
fn locate_option(driver: &Driver, command: &Command, capture: &WindowCapture) -> Result<Found, Miss> {
    let (found, target) = (command.locate(driver, capture)?, command.target().or(Err(Miss::Absent))?);
    if match_key(&command.value) == match_key(&target.text) && target.appearances.is_empty() {
        return Ok(found);
    }
    let (taught, view) = (found.control.ok_or(Miss::Absent)?, driver.view(capture));
    let group = view.radio_group(&taught);
    let captions: Vec<&Line> =
        view.lines.iter().filter(|line| group.iter().any(|radio| radio.caption == Some(line.bounds))).collect();
    let caption = pick_exact(&capture.image, &view, &captions, &command.value)?.bounds;
    let radio = group.into_iter().find(|radio| radio.caption == Some(caption)).ok_or(Miss::Absent)?;
    Ok(Found {
        greyed: radio.states.pale && !target.pale,
        control: Some(radio.clone()),
        ..Found::text(radio.bounds, view.text_height)
    })
}

/// Whether the clicked toggle's mark came or went, with nothing moved around it. A focus ring or compression may
/// keep it from being recognised again as a whole.
fn flips_in_place([then, now]: [&WindowCapture; 2], toggle: &Element, text_height: i32, wanted: bool) -> bool {
    if then.image.bounds() != now.image.bounds() {
        return false;
    }
    let changed_percent = |area: Rect| {
        let pairs = then.image.rows(area).flatten().zip(now.image.rows(area).flatten());
        pairs.filter(|(old, new)| colour_distance(**old, **new) >= MARK_CONTRAST).count() as i64 * 100
            / area.area().max(1)
    };
    let bounds = toggle.bounds;
    let is_alone = |area: &Rect| !area.overlaps(bounds) || area.height <= text_height * 5;
    let is_unmoved = toggle
        .caption
        .map_or_else(|| changed_rects(then, now).iter().all(is_alone), |caption| changed_percent(caption) <= 5);

    changed_percent(bounds.grown(-bounds.width / 5)) >= 15
        && !is_switch(bounds)
        && is_unmoved
        && (toggle.role == Role::Radio || is_ticked(&now.image, bounds) == wanted)
}

fn clicked(demo: &DemoContext, gesture: usize) -> Option<Recognition> {
    let click = demo.click(gesture).filter(|click| click.is_plain() && click.count == 1)?;
    let capture = targets::unhovered(demo, gesture, click.at)?;
    let (view, point) = (demo.view(&capture), capture.inside(click.at));
    let is_under = |toggle: &Element| {
        toggle.extent().grown(view.text_height / 2).contains(point)
            || (same_row(toggle.bounds, Rect::new(0, point.y, 1, 1).grown(2)) && view.control_at(point).is_none())
    };
    let is_chosen = |radio: &&Element| {
        radio.role == Role::Radio && radio.states.checked == Some(true) && view.radio_group(radio).len() > 1
    };
    let toggle = (presumed_to_flip(demo, gesture, &capture, point)
        .or_else(|| flipped(demo, gesture, &capture, is_under)))
    .or_else(|| view.control_at(point).filter(is_chosen).cloned())?;
    // The round icons of a tree look like buttons that are all on.
    let group = view.radio_group(&toggle);
    (group.len() < 2 || group.iter().any(|own| own.states.checked != Some(true))).then_some(())?;
    // Enter still submits from the last field, but Tabs would start from here.
    let keyboard = demo.keyboard.filter(|_| !demo.recording.kind(gesture + 1).is_some_and(GestureKind::is_tab));
    Some(Recognition::of(flipping(demo, &capture, &toggle), gesture + 1).leaving(keyboard.cloned()))
}

/// Tabs, then Space on a box or arrows among radio buttons. It is replayed with the pointer, so later keys must count
/// their Tabs from the last field.
fn keyed(demo: &DemoContext, start: usize) -> Option<Recognition> {
    let (recording, key) = (demo.recording, demo.recording.skip(start, GestureKind::is_tab));
    recording
        .gestures
        .get(key)
        .filter(|own| own.window == recording.gestures[start].window && !own.kind.chords().is_empty())?;
    let (_, before) = recording.aimed(key)?;
    let by_arrows = || {
        let end = dropdown::keys_after_tabs(demo, start)?.end;
        Some((flipped(demo, end - 1, &before, |toggle| toggle.role == Role::Radio && !toggle.name.is_empty())?, end))
    };
    // The focus mark may hide it, so it is also looked for as it was before the Tabs.
    let first = recording.aimed(start).map(|(_, first)| first).filter(|_| start < key && is_tick_key(demo, key));
    let ticked = ticked_by_key(demo, key);
    if ticked.is_none()
        && let Some(first) = first
        && let Some(toggle) = flipped(demo, key, &first, |_| true)
    {
        return Some(
            Recognition::of(flipping(demo, &first, &toggle), key + 1).leaving(demo.keyboard_after(start..key)),
        );
    }
    let (toggle, end) = ticked.map(|toggle| (toggle, key + 1)).or_else(by_arrows)?;
    Some(Recognition::of(flipping(demo, &before, &toggle), end).leaving(demo.keyboard_after(start..key)))
}

pub(super) fn ticked_by_key(demo: &DemoContext, key: usize) -> Option<Element> {
    is_tick_key(demo, key).then(|| flipped(demo, key, &demo.recording.aimed(key)?.1, |_| true))?
}

fn is_tick_key(demo: &DemoContext, key: usize) -> bool {
    let chords = demo.recording.kind(key).map(GestureKind::chords).unwrap_or_default();
    chords.first().is_some_and(|chord| chord.key == Key::Space || chord.modifiers.alt)
}

/// The one `wanted` checkbox that changed, or radio button that came on, as it was before `gesture`.
fn flipped(
    demo: &DemoContext,
    gesture: usize,
    before: &WindowCapture,
    wanted: impl Fn(&Element) -> bool,
) -> Option<Element> {
    let earlier = demo.view(before);
    let toggles: Vec<&Element> =
        earlier.controls.iter().filter(|toggle| toggle.states.checked.is_some() && wanted(toggle)).collect();
    toggles.first()?;
    demo.recording.captures_after(gesture, before.id()).find_map(|after| {
        let view = demo.view(&after);
        let has_flipped = |old: &&&Element| {
            let has_its_caption =
                |new: &Element| !old.name.is_empty() && new.name == old.name && same_row(new.bounds, old.bounds);
            let is_same = |new: &&Element| {
                new.states.checked.is_some() && (new.bounds.overlaps(old.bounds) || has_its_caption(new))
            };
            let now = view.controls.iter().find(is_same).and_then(|new| new.states.checked);
            // A button's icon looks like a box that is emptied, when its click dims the page.
            let is_dimmed = || {
                old.caption.is_some_and(|own| !was_as_clear(&after.image, own, &before.image, own))
                    && is_same_drawing(&before.image, &after.image, old.bounds)
            };
            let is_marked_in_place = || {
                let wanted = old.states.checked == Some(false);
                old.role == Role::Checkbox
                    && old.caption.is_some()
                    && flips_in_place([before, &after], old, earlier.text_height, wanted)
            };
            now.map_or_else(is_marked_in_place, |now| {
                Some(now) != old.states.checked && (old.role == Role::Checkbox || now)
            }) && !is_dimmed()
        };
        toggles.iter().find(has_flipped).map(|toggle| (*toggle).clone())
    })
}

/// A preview does not wait for the tick of a box that has just been clicked at `point`.
fn presumed_to_flip(demo: &DemoContext, gesture: usize, before: &WindowCapture, point: Point) -> Option<Element> {
    demo.preview_at.filter(|now| *now < demo.recording.gestures[gesture].end + TICK_DRAWN)?;
    demo.view(before).control_at(point).filter(|toggle| toggle.states.checked.is_some() && !toggle.states.pale).cloned()
}

/// The action that flips `toggle` from the state that it has on `capture`.
fn flipping(demo: &DemoContext, capture: &WindowCapture, toggle: &Element) -> Shown {
    let mut target =
        learn_control(&capture.image, &targets::steady_view(demo, capture, None), toggle, toggle.bounds.centre());
    let (row, parameter) = (row::tie_to_row(demo, capture, &mut target), String::new());
    let shown = |action: Action| Shown { row, ..Shown::new(action, capture, Some(target.clone())) };
    if toggle.role == Role::Radio && !toggle.name.is_empty() {
        let group: Vec<String> =
            demo.view(capture).radio_group(toggle).into_iter().map(|own| own.name.clone()).collect();
        return shown(Action::Select { parameter })
            .with_value(ParameterKind::Option, &[&toggle.label], &toggle.name)
            .among(group);
    }
    let was_ticked = toggle.states.checked == Some(true) && toggle.role == Role::Checkbox;
    let action = if was_ticked { Action::Uncheck { parameter } } else { Action::Check { parameter } };
    shown(action).with_value(ParameterKind::Tick, &[&target.text, &target.label, &target.column], "")
}
