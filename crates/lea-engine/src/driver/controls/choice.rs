//! A tab, or an item of a tree or a side list: one caption among others, which takes over their highlight.
//! The same goes for each level of a list that has several.

use super::row::HIGHLIGHT;
use super::{Control, Performed, Reread};
use crate::demonstration::{DemoContext, Recognition, Shown, targets};
use crate::driver::actionability::{self, Finder, Query, aim};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Input, StepResult, Timing};
use crate::perception::diff::changed_rects;
use crate::perception::field_text::backdrop;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{match_key, one_line};
use lea_core::{Action, Element, ParameterKind, Rect, Role, StepStatus, Target, msg};
use lea_vision::{ControlKind, Found, Line, Miss, ParsedScreen, colour_distance, locate, pick_exact, same_row};

/// In text heights: how far apart the levels of a tree may stand.
const INDENTS: i32 = 10;

/// What a box puts between the levels of a choice.
const LEVELS: [char; 3] = ['/', '>', '›'];
const MOST_LEVELS: usize = 4;

pub(super) struct Choice;

impl Control for Choice {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        matches!(action, Action::ChooseRow { .. }) && matches!(role, Some(Role::Tab | Role::Item))
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        let click = demo.click(start).filter(|click| click.is_plain() && click.count == 1)?;
        let before = targets::unhovered(demo, start, click.at).filter(|own| !own.is_popup())?;
        let after = demo.recording.capture(demo.recording.after(start), before.id())?;
        let target = targets::target_at(demo, &before, click.at);
        if !matches!(target.role, Role::Text | Role::Button) || target.has_twins || before.title() != after.title() {
            return None;
        }
        let (old, new, areas) = (demo.view(&before), demo.view(&after), changed_rects(&before, &after));
        let stays = |line: &&Line| {
            new.lines
                .iter()
                .any(|now| now.bounds.iou(line.bounds) > 0.5 && match_key(&now.text) == match_key(&line.text))
        };
        let has_changed = |text: Rect| areas.iter().any(|area| area.overlaps(text.grown(old.text_height * 2)));
        let others =
            |role| peers(&old, role, target.bounds).filter(|own| !own.bounds.overlaps(target.bounds)).filter(stays);
        let below = Rect::from_edges(0, target.bounds.bottom() + old.text_height, i32::MAX / 2, i32::MAX / 2);
        let gone = old.lines.iter().filter(|line| !line.is_drawing() && !stays(line));
        let is_seen_as_tab = |own: &Line| old.is_detected(ControlKind::Tab, own.bounds);
        // A button in a bar takes the focus ring from another, and replaces a status line.
        let least_replaced = if peers(&old, Role::Tab, target.bounds).any(is_seen_as_tab) { 1 } else { 2 };
        // Another tab loses its look, and only what lies under the strip is replaced.
        let is_typed =
            |own: &Line| demo.typed_in(&before).any(|field| field.grown(old.text_height).overlaps(own.bounds));
        let is_tab = !peers(&old, Role::Tab, target.bounds).any(is_typed)
            && others(Role::Tab)
                .any(|own| has_changed(own.bounds) && own.bounds.gap(target.bounds) < old.text_height as f32 * 40.0)
            && gone.clone().filter(|line| below.encloses(line.bounds)).count() >= least_replaced
            && gone.clone().all(|line| line.bounds.bottom() > target.bounds.y);

        let is_lit_alone =
            |own: &Line| colour_distance(backdrop(&after, own.bounds), backdrop(&after, target.bounds)) > HIGHLIGHT;
        let near = || others(Role::Item).filter(|own| own.bounds.gap(target.bounds) <= old.text_height as f32 * 6.0);
        let is_item = target.role == Role::Text
            && colour_distance(backdrop(&before, target.bounds), backdrop(&after, target.bounds)) > HIGHLIGHT
            && near().count() >= 2
            && near().all(is_lit_alone);
        let remains = new.lines.iter().any(|line| line.bounds.iou(target.bounds) > 0.4);
        let list = filled_list(demo, start, &before, &target.text).unwrap_or_default();
        let (role, name) = match (is_tab, is_item) {
            _ if !list.is_empty() => (Role::Item, list.as_str()),
            _ if opens_menu(demo, start, (&before, &after), &target) => return None,
            _ if !remains || super::row::is_typed_in(demo, start, &before, before.inside(click.at)) => return None,
            (true, _) if others(Role::Tab).any(is_seen_as_tab) => (Role::Tab, "Tab"),
            (_, true) => (Role::Item, "Item"),
            (true, _) => (Role::Tab, "Tab"),
            _ => return None,
        };
        let action = Action::ChooseRow { parameter: String::new(), double: false, highlight: None, unique: false };
        let (text, shown) =
            (target.text.clone(), Shown::new(action, &before, Some(Target { role, label: list.clone(), ..target })));
        // An item is named after its list, where that has a title.
        let names = if role == Role::Item && list.is_empty() { Vec::new() } else { vec![name] };
        let shown = shown.with_value(ParameterKind::Option, &names, &text);
        Some(Recognition::of(shown.judged_by(start..start + 1), start + 1))
    }

    fn is_there(&self, driver: &Driver, command: &Command, capture: &WindowCapture) -> bool {
        find(driver, command, capture).is_ok_and(|found| !found.greyed)
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let shown = one_line(&command.value);
        let (what, finder): (_, Finder) =
            (msg!("« {shown} »", "« {shown} »"), &|driver, own| find(driver, command, own));
        let is_item = command.role() == Some(Role::Item) && command.target()?.label.is_empty() && !command.commits;
        let was_lit = is_item && {
            let caption = actionability::find(driver, &Query::new(command, &what, finder))?;
            is_lit_alone(driver, &caption.capture, caption.found.bounds)
        };
        let caption = aim(driver, &Query::new(command, &what, finder), false)?;
        let before = driver.snapshot().clone();
        driver.send(caption.window(), Input::click(caption.on_screen()))?;
        if !command.target()?.label.is_empty() {
            driver.form.remember(Entry::new(driver, command, caption.window(), caption.found.bounds).always_read());
        }
        // What it shows is there already.
        if was_lit {
            return driver.settle_from_now(Timing::SAFE.aftermath).map(|()| Performed::Done(StepStatus::Verified));
        } else if command.has_effects || command.commits {
            return Ok(Performed::Sent(before));
        }
        driver.settle_from_now(Timing::SAFE.aftermath).map(|()| Performed::Done(StepStatus::Unverified))
    }

    /// The box of a list of several levels shows them all once the last one is chosen.
    fn recheck(&self, driver: &Driver, Entry { command, window, .. }: &Entry, is_final: bool) -> Reread {
        let Some((now, target)) = driver.snapshot().get(*window).zip(command.target().ok()).filter(|_| is_final) else {
            return Reread::Missing;
        };
        let view = driver.view(now);
        let is_it = |own: &&Element| own.role.is_value_box() && match_key(&own.label) == match_key(&target.label);
        match view.controls.iter().find(is_it) {
            Some(list) if is_level_of(list.text(), &command.value) => Reread::Holds(list.bounds),
            Some(list) => Reread::Differs(list.text().to_owned()),
            None => Reread::Missing,
        }
    }
}

/// A menu's title is lit too, but only until an item is picked in the panel that hangs from it. In a remote desktop, that
/// panel is no window.
fn opens_menu(
    demo: &DemoContext,
    click: usize,
    (before, after): (&WindowCapture, &WindowCapture),
    title: &Target,
) -> bool {
    let Some((pick, later)) =
        demo.click(click + 1).zip(demo.recording.capture(demo.recording.after(click + 1), after.id()))
    else {
        return false;
    };
    let (at, reach, view) = (after.inside(pick.at), title.text_height * 3, demo.view(before));
    let hangs = |area: &Rect| {
        area.contains(at) && area.gap(title.bounds) <= reach as f32 && (area.x - title.bounds.x).abs() <= reach
    };
    at.y > title.bounds.bottom()
        && peers(&view, Role::Tab, title.bounds).count() > 1
        && changed_rects(before, after).iter().any(hangs)
        && colour_distance(backdrop(after, title.bounds), backdrop(&later, title.bounds)) > HIGHLIGHT
}

/// The label of the box that came to show `caption` as one of several levels, as in « Médecine / Pneumologie ».
fn filled_list(demo: &DemoContext, click: usize, before: &WindowCapture, caption: &str) -> Option<String> {
    let showing = |capture: &WindowCapture| {
        let shows = |own: &&Element| {
            own.role.is_value_box()
                && !own.label.is_empty()
                && own.text().contains(LEVELS)
                && is_level_of(own.text(), caption)
        };
        demo.view(capture).controls.iter().find(shows).map(|own| own.label.clone())
    };
    let clicks = (click..click + MOST_LEVELS).take_while(|own| demo.click(*own).is_some());
    let mut later = clicks.filter_map(|own| demo.recording.capture(demo.recording.after(own), before.id()));
    later.find_map(|own| showing(&own)).filter(|_| showing(before).is_none())
}

fn is_level_of(shown: &str, caption: &str) -> bool {
    shown.split(LEVELS).any(|level| match_key(level) == match_key(caption))
}

/// The taught caption is found as any text is, and tells where the others are.
fn find(driver: &Driver, command: &Command, capture: &WindowCapture) -> Result<Found, Miss> {
    let taught = command.target().map_err(|_| Miss::Absent)?;
    let found = locate(&mut driver.perception().parser(), &capture.image, taught);
    if match_key(&command.value) == match_key(&taught.text) {
        return found;
    }
    let view = driver.view(capture);
    let pick = |place: Rect| {
        let all: Vec<&Line> = peers(&view, taught.role, place).collect();
        let among = |lines: &[&Line]| pick_exact(&capture.image, &view, lines, &command.value);
        // A heading over the list may repeat its current item.
        let lists = all.chunk_by(|upper, lower| upper.bounds.gap(lower.bounds) <= view.text_height as f32 * 3.0);
        let mut own = lists.filter(|list| list.iter().any(|line| line.bounds.overlaps(place)));
        among(&all).or_else(|miss| own.next().and_then(|list| among(list).ok()).ok_or(miss))
    };
    // A level of a list shows other captions under another parent, and the taught one may stand elsewhere as data.
    pick(found.ok().filter(|_| taught.label.is_empty()).map_or(taught.bounds, |own| own.bounds))
}

/// Whether the item at `caption` has a highlight that those around it lack, and not from the pointer.
fn is_lit_alone(driver: &Driver, capture: &WindowCapture, caption: Rect) -> bool {
    let (view, own) = (driver.view(capture), backdrop(capture, caption));
    let is_near =
        |line: &&Line| !line.bounds.overlaps(caption) && line.bounds.gap(caption) <= view.text_height as f32 * 4.0;
    let mut near = peers(&view, Role::Item, caption).filter(is_near).peekable();
    let is_hovered = |at| (capture.inside(at).y - caption.centre().y).abs() <= view.text_height * 3 / 2;
    !driver.desktop.pointer().is_ok_and(is_hovered)
        && near.peek().is_some()
        && near.all(|line| colour_distance(backdrop(capture, line.bounds), own) > HIGHLIGHT * 3)
}

/// The captions in the same strip or column as the one at `place`.
fn peers(view: &ParsedScreen, role: Role, place: Rect) -> impl Iterator<Item = &Line> {
    view.lines.iter().filter(move |line| {
        let is_in_line = match role {
            Role::Tab => same_row(line.bounds, place),
            _ => (line.bounds.x - place.x).abs() <= view.text_height * INDENTS,
        };
        is_in_line && !line.is_drawing()
    })
}
