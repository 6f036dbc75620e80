//! A slider that shows its value as a number. It is set with the arrow keys, and that number is read after each move.

use super::{Control, Performed, Reread};
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown, targets};
use crate::driver::actionability::{PLAIN_CLICK, click_target};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Input, InputKind, StepResult, Timing, error};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::changed_rects;
use crate::perception::field_text::{FieldText, amount_of, number_in};
use crate::perception::snapshot::WindowCapture;
use lea_core::meaning::same_value;
use lea_core::text::one_line;
use lea_core::{Action, Chord, Key, ParameterKind, Point, Rect, Role, StepStatus, msg};
use lea_vision::{Line, background, colour_distance, same_row};
use std::time::Duration;

const MOVING: Duration = Duration::from_millis(1000);
/// Keys are sent in rounds, of at most so many.
const MOST_ROUNDS: usize = 12;
const MOST_KEYS: usize = 300;
/// In text heights.
const SHORTEST_TRACK: i32 = 7;

pub(super) struct Slider;

impl Control for Slider {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        matches!(action, Action::Select { .. }) && role == Some(Role::Area)
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        let (from, to) = match *demo.recording.kind(start)? {
            GestureKind::Drag { from, to, .. } => (from, to),
            GestureKind::Click { at, .. } => (at, at),
            _ => return None,
        };
        let before = targets::unhovered(demo, start, from).filter(|own| !own.is_popup())?;
        let (view, point) = (demo.view(&before), before.inside(Point::new(to.x, from.y)));
        let size = view.text_height;
        let is_on_text = view
            .line_at(before.inside(from))
            .is_some_and(|line| !line.is_drawing() && line.bounds.grown(2).contains(before.inside(from)));
        let track = track_at(&before, point, size).filter(|_| (to.y - from.y).abs() <= size * 3 && !is_on_text)?;
        let end = demo.recording.skip(start + 1, GestureKind::is_arrow);
        let after = demo.recording.capture(demo.recording.before(end), before.id())?;
        let areas = changed_rects(&before, &after);
        let has_thumb_moved = areas.iter().any(|area| area.overlaps(track) && area.height <= size * 8);
        let (value, bounds) = reading(demo.perception, &before, &after, track).filter(|_| has_thumb_moved)?;

        let is_label = |line: &&Line| {
            line.text.contains(char::is_alphabetic)
                && line.bounds.x < track.centre().x
                && line.bounds.y < track.bottom() + size
                && line.bounds.gap(track)
                    <= size as f32 * if same_row(line.bounds, track.grown(size / 2)) { 20.0 } else { 4.0 }
        };
        let label = view.lines.iter().filter(is_label).min_by_key(|line| line.bounds.gap(track) as i32)?;
        let label = label.text.trim_end_matches(|sign: char| !sign.is_alphabetic() && sign != ')');
        let mut target = targets::spot(demo, &before, Point::new(point.x, track.centre().y));
        target.neighbours.retain(|near| !near.text.contains(|sign: char| sign.is_ascii_digit()));
        let shown = Shown::new(Action::Select { parameter: String::new() }, &before, Some(target));
        Some(Recognition::of(
            Shown { holder: Some(bounds), ..shown }.with_value(ParameterKind::Text, &[label], &value),
            end,
        ))
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let (what, value) = (msg!("the slider", "le curseur"), one_line(&command.value));
        let wrong = |shown: &str| error::wrong_value(&what, shown, &value);
        let goal = amount_of(&command.value).ok_or_else(|| wrong("…"))?;
        let (slider, _) = click_target(driver, command, InputKind::Repeatable, PLAIN_CLICK)?;
        let (window, size) = (slider.window(), slider.found.text_height);
        let track = track_at(&slider.capture, slider.found.at, size).unwrap_or(slider.found.bounds);
        driver.settle_from_now(Timing::SAFE.aftermath)?;
        // What the number is known by is that it follows the keys.
        let press = |driver: &mut Driver, key: Key, times: usize| -> StepResult<Option<(f64, String, Rect)>> {
            let Some(before) = driver.snapshot().get(window).cloned() else { return Ok(None) };
            for _ in 0..times {
                driver.send_as(InputKind::Repeatable, window, Input::Key(Chord::plain(key)))?;
            }
            driver.await_reading(window)?;
            let read = |driver: &Driver| reading(driver.perception(), &before, driver.snapshot().get(window)?, track);
            driver.wait_for(MOVING, read)?;
            driver.settle(Timing::SAFE.aftermath)?;
            Ok(read(driver).and_then(|(text, bounds)| Some((amount_of(&text)?, text, bounds))))
        };
        let first = match press(driver, Key::Left, 1)? {
            Some(first) => Some(first),
            None => press(driver, Key::Right, 1)?,
        };
        let unseen = || error::unseen(&msg!("{what} moves", "{what} bouge"));
        let ((mut now, mut shown, mut bounds), mut step) = (first.ok_or_else(unseen)?, None::<f64>);
        for _ in 0..MOST_ROUNDS {
            let times = step.map_or(1, |step| (((goal - now).abs() / step).round() as usize).min(MOST_KEYS));
            if now == goal || times == 0 {
                break;
            }
            let Some(next) = press(driver, if goal > now { Key::Right } else { Key::Left }, times)? else { break };
            step = Some((next.0 - now).abs() / times as f64).filter(|step| *step > 0.0).or(step);
            (now, shown, bounds) = next;
        }
        // 1,250 may be either of two numbers.
        if now != goal || !same_value(&command.value, &shown) {
            return Err(wrong(&shown));
        }
        driver.form.touch(window, bounds);
        driver.form.remember(Entry::new(driver, command, window, bounds));
        Ok(Performed::Done(StepStatus::Verified))
    }

    /// Some show their number only while they are in use.
    fn recheck(&self, driver: &Driver, entry: &Entry, _: bool) -> Reread {
        let shown = driver
            .snapshot()
            .get(entry.window)
            .map(|now| FieldText::read(driver.perception(), now, entry.bounds.grown(4)));
        match shown.and_then(|shown| number_in(&shown.text())) {
            Some(number) if amount_of(&number) != amount_of(&entry.command.value) => Reread::Differs(number),
            _ => Reread::Holds(entry.bounds),
        }
    }
}

/// The number near `track` that has changed between two pictures, and its box. A lone digit is read only from close.
fn reading(
    perception: &PerceptionCache,
    before: &WindowCapture,
    now: &WindowCapture,
    track: Rect,
) -> Option<(String, Rect)> {
    let view = perception.view(now);
    let size = view.text_height;
    let near =
        Rect::from_edges(track.x - size * 14, track.y - size * 5, track.right() + size * 10, track.bottom() + size * 4);
    let areas: Vec<Rect> = changed_rects(before, now).into_iter().filter(|area| area.overlaps(near)).collect();
    let has_changed = |line: &Rect| line.overlaps(near) && areas.iter().any(|area| area.overlaps(*line));
    let lines = view.lines.iter().map(|line| line.bounds).filter(has_changed);
    let unread = areas.iter().copied().filter(|area| area.width <= size * 3 && area.height <= size * 3 / 2);
    let read = |capture, bounds: Rect| number_in(&FieldText::read(perception, capture, bounds.grown(4)).text());
    let new_number =
        |bounds: Rect| Some((read(now, bounds).filter(|new| Some(new) != read(before, bounds).as_ref())?, bounds));
    lines.chain(unread).find_map(new_number)
}

/// The thin level band that runs through `point`, or close by it.
fn track_at(capture: &WindowCapture, point: Point, size: i32) -> Option<Rect> {
    let (image, around) = (&capture.image, Rect::new(point.x, point.y, 1, 1).grown(size * 3));
    if !image.bounds().grown(-size * 2).contains(point) {
        return None;
    }
    let ground = background(image, around.intersection(image.bounds()));
    let is_ink = |x: i32, y: i32| colour_distance(image.pixel(x, y), ground) >= 10;
    let through = |y: i32| {
        // A thumb may be of the page's colour, with a gap on each side.
        let end = |xs: &mut dyn Iterator<Item = i32>| {
            let mut last = point.x;
            xs.take_while(|x| {
                last = if is_ink(*x, y) { *x } else { last };
                (x - last).abs() <= size * 2
            })
            .count();
            last
        };
        let (left, right) = (end(&mut (0..point.x).rev()), end(&mut (point.x..image.width())));
        let inked = |y: i32| (left..right).filter(|x| is_ink(*x, y)).count() as i32;
        let is_thin = [y - size, y + size].iter().all(|y| inked(*y) * 3 < right - left);
        let is_track = right - left >= size * SHORTEST_TRACK && inked(y) * 4 > (right - left) * 3 && is_thin;
        is_track.then_some(Rect::from_edges(left, y - 2, right, y + 3))
    };
    (0..=size / 2).flat_map(|offset| [point.y - offset, point.y + offset]).find_map(through)
}
