//! A row of buttons under one label, of which the chosen one stays lit.

use super::row::HIGHLIGHT;
use super::{Control, Performed, Reread, options, skip};
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown, targets};
use crate::driver::actionability::{Finder, Query, Resolved, aim, find, glance};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Input, StepResult, error};
use crate::perception::field_text::backdrop;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Action, ParameterKind, Rect, Role, StepStatus, Target, msg};
use lea_vision::{ControlKind, Found, Line, Miss, ParsedScreen, colour_distance, learn_text, pick_exact, same_row};

/// In text heights: the most room between two captions.
const SPACING: f32 = 6.0;

pub(super) struct Segments;

impl Control for Segments {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        matches!(action, Action::ChooseRow { highlight: Some(_), .. }) && role == Some(Role::Tab)
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        let click = demo.click(start).filter(|click| click.is_plain() && click.count == 1)?;
        let before = targets::unhovered(demo, start, click.at).filter(|own| !own.is_popup())?;
        let after = demo.recording.capture(demo.recording.after(start), before.id())?;
        let (old, new) = (demo.view(&before), demo.view(&after));
        let own = old.line_at(before.inside(click.at)).filter(|own| old.header_of(own.bounds).is_none())?;
        let (all, lit) = (strip(&old, own.bounds), backdrop(&after, own.bounds));
        let label = label_of(&old, all.iter().map(|line| line.bounds).reduce(Rect::union)?)?;
        let stays = |line: &Line| new.lines.iter().any(|now| now.bounds.iou(line.bounds) > 0.5);
        let is_unlit = |line: &&&Line| colour_distance(backdrop(&after, line.bounds), lit) > HIGHLIGHT;
        let is_chosen = all.len() > 1
            && all.iter().filter(is_unlit).count() == all.len() - 1
            && colour_distance(backdrop(&before, own.bounds), lit) > HIGHLIGHT
            && old.lines.iter().filter(|line| !line.is_drawing() && !stays(line)).count() <= 1
            && all.iter().all(|line| stays(line))
            && !matches!(demo.recording.kind(start + 1), Some(GestureKind::Text(_)));
        is_chosen.then_some(())?;
        let view = targets::steady_view(demo, &before, Some(own.bounds.centre()));
        let target = learn_text(&before.image, &view, own, own.bounds.centre());
        let target = Target { role: Role::Tab, label: label.text.clone(), ..target };
        let action = Action::ChooseRow { parameter: String::new(), double: false, highlight: Some(lit), unique: false };
        let shown = Shown::new(action, &before, Some(target));
        Some(Recognition::of(shown.with_value(ParameterKind::Option, &[&label.text], &own.text), start + 1))
    }

    fn is_there(&self, driver: &Driver, command: &Command, capture: &WindowCapture) -> bool {
        locate(driver, command, capture).is_ok()
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let (what, finder): (_, Finder) =
            (options::in_words(&command.value), &|driver, capture| locate(driver, command, capture));
        let query = Query::new(command, &what, finder);
        let own = find(driver, &query)?;
        let entry = |driver: &Driver| Entry::new(driver, command, own.window(), own.found.bounds).always_read();
        // A second click may turn it off.
        if has_taught_colour(command, &own) {
            driver.form.remember(entry(driver));
            return Ok(skip(driver));
        }
        let aimed = aim(driver, &query, false)?;
        driver.send(aimed.window(), Input::click(aimed.on_screen()))?;
        let has_lit = |driver: &Driver| {
            let now = Resolved { capture: driver.snapshot().get(aimed.window())?.clone(), ..aimed.clone() };
            is_lit(driver, command, &now).then_some(())
        };
        let unseen = || error::unseen(&msg!("{what} is selected", "{what} est sélectionnée"));
        driver.wait_for(command.timeout, has_lit)?.ok_or_else(unseen)?;
        driver.form.remember(entry(driver));
        Ok(Performed::Done(StepStatus::Verified))
    }

    fn recheck(&self, driver: &Driver, Entry { command, .. }: &Entry, _: bool) -> Reread {
        match glance(driver, &command.window, &|driver, capture| locate(driver, command, capture)) {
            Some(Ok(own)) if is_lit(driver, command, &own) => Reread::Holds(own.found.bounds),
            Some(Ok(_)) => Reread::Differs(String::new()),
            _ => Reread::Missing,
        }
    }
}

/// The taught caption tells where the others are.
fn locate(driver: &Driver, command: &Command, capture: &WindowCapture) -> Result<Found, Miss> {
    let taught = command.locate(driver, capture)?;
    if command.target().is_ok_and(|own| match_key(&own.text) == match_key(&command.value)) {
        return Ok(taught);
    }
    let view = driver.view(capture);
    let row: Vec<&Line> = view.lines.iter().filter(|line| same_row(line.bounds, taught.bounds)).collect();
    pick_exact(&capture.image, &view, &chain(row, taught.bounds, view.text_height), &command.value)
}

fn off_taught_colour(command: &Command, capture: &WindowCapture, caption: Rect) -> u8 {
    let Action::ChooseRow { highlight: Some(lit), .. } = command.action else { return u8::MAX };
    colour_distance(backdrop(capture, caption), lit)
}

fn has_taught_colour(command: &Command, own: &Resolved) -> bool {
    off_taught_colour(command, &own.capture, own.found.bounds) <= HIGHLIGHT / 2
}

/// The pointer may shade it, but it is then still much nearer to the taught colour than the others are.
fn is_lit(driver: &Driver, command: &Command, own: &Resolved) -> bool {
    let (view, off) = (driver.view(&own.capture), |caption| off_taught_colour(command, &own.capture, caption));
    let row = view.lines.iter().filter(|line| same_row(line.bounds, own.found.bounds)).collect();
    let others = chain(row, own.found.bounds, view.text_height).into_iter().map(|line| line.bounds);
    let nearest = others.filter(|other| !other.overlaps(own.found.bounds)).map(off).min();
    has_taught_colour(command, own) || nearest.is_some_and(|other| off(own.found.bounds) < other / 2)
}

/// The framed captions that follow each other on both sides of `own`, itself included.
fn strip(view: &ParsedScreen, own: Rect) -> Vec<&Line> {
    let is_framed = |line: &Line| {
        view.has_frame(line.bounds)
            || view.holder_of(line.bounds).is_some_and(|holder| view.is_one_line(holder.bounds))
            || [ControlKind::Tab, ControlKind::Button].iter().any(|kind| view.is_detected(*kind, line.bounds))
    };
    let row = view.lines.iter().filter(|line| same_row(line.bounds, own) && is_framed(line));
    chain(row.filter(|line| !line.text.ends_with([':', '*'])).collect(), own, view.text_height)
}

fn chain(mut row: Vec<&Line>, own: Rect, text_height: i32) -> Vec<&Line> {
    row.retain(|line| !line.is_drawing());
    row.sort_by_key(|line| line.bounds.x);
    let mut runs = row.chunk_by(|left, right| left.bounds.gap(right.bounds) <= text_height as f32 * SPACING);
    runs.find(|run| run.iter().any(|line| line.bounds.overlaps(own))).unwrap_or_default().to_vec()
}

/// To the left of the whole `strip`, or just over its start.
fn label_of(view: &ParsedScreen, strip: Rect) -> Option<&Line> {
    let size = view.text_height;
    let names = |line: &&Line| {
        let own = line.bounds;
        let is_left = same_row(own, strip) && (1..=size * 16).contains(&(strip.x - own.right()));
        let is_over = (0..=size * 3).contains(&(strip.y - own.bottom())) && (0..=size * 3).contains(&(strip.x - own.x));
        (is_left || is_over)
            && line.words.len() <= 6
            && !line.is_drawing()
            && !view.has_frame(own)
            && view.holder_of(own).is_none_or(|holder| !view.is_one_line(holder.bounds))
    };
    view.lines.iter().filter(names).min_by_key(|line| line.bounds.gap(strip) as i32)
}
