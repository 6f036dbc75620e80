//! Types a value, and clicks the one suggestion that equals it.

use super::{Held, is_blank, joined, parts, place_of_value, scan, without_signs, wrong_value};
use crate::driver::actionability::{
    Finder, PLAIN_CLICK, Query, Resolved, aim, click_target, find_target, glance, glance_at_target,
};
use crate::driver::controls::options::{self, Options, close_popups};
use crate::driver::controls::text_field::CARET_BLINK;
use crate::driver::controls::text_field::selecting::{press, select_to_start};
use crate::driver::controls::{Performed, skip};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Input, InputKind, StepResult, Timing, error, form};
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::text::match_key;
use lea_core::{Chord, Element, Key, Rect, Role, StepStatus, Target, WindowRef, msg};
use lea_vision::{Found, Line, Miss, changed_areas, pick_exact, same_row};
use std::time::Duration;

/// A list that has stood still this long is the answer to what was typed.
const LIST_AT_REST: Duration = Duration::from_millis(250);
/// A list that still shows what does not match may be about to change under the pointer, for this long.
const FILTERING: Duration = Duration::from_millis(1200);
/// How long the value is awaited among the suggestions before fewer letters are tried.
const SEARCHING: Duration = Duration::from_millis(2500);

/// The suggestions of a box that has been clicked.
pub(super) struct List<'l> {
    pub command: &'l Command,
    target: &'l Target,
    pub options: Options<'l>,
}

/// A text that the box already shows may have been typed and never picked, so it is picked in any case.
pub(super) fn choose(driver: &mut Driver, command: &Command) -> StepResult<Performed> {
    let (closed, before) = click_target(driver, command, InputKind::Repeatable, PLAIN_CLICK)?;
    let (target, options) = (command.target()?, Options { closed: &closed, others: before.popups() });
    driver.form.touch(closed.window(), closed.found.bounds);
    let list = List { command, target, options };
    let option = list.search(driver).inspect_err(|_| close_popups(driver, &list.options.others))?;
    driver.send(option.window(), Input::click(option.on_screen()))?;
    let bounds = list.read_back(driver, &option)?;
    driver.form.note_entered(command, &closed);
    driver.form.remember(Entry::new(driver, command, closed.window(), bounds));
    // A pick is final, and the keyboard may be nowhere once a search box has gone.
    driver.form.note_left();
    Ok(Performed::Done(StepStatus::Verified))
}

pub(super) fn clear(driver: &mut Driver, command: &Command) -> StepResult<Performed> {
    let (list, target) = (find_target(driver, command)?, command.target()?);
    if is_blank(driver, command, &list) {
        return Ok(skip(driver));
    } else if !target.search_box {
        let (list, before) = click_target(driver, command, InputKind::Repeatable, PLAIN_CLICK)?;
        await_change(driver, command, &before, on_screen(&list).grown(3))?;
        select_text(driver, command, &list)?;
        press(driver, &list, Chord::plain(Key::Backspace))?;
        let is_cleared = |driver: &Driver| is_blank(driver, command, &glance_at_target(driver, command)?).then_some(());
        if driver.wait_for(CARET_BLINK, is_cleared)?.is_some() {
            driver.form.note_entered(command, &list);
            // Some lists take their last choice back when they are left.
            driver.form.remember(Entry::new(driver, command, list.window(), list.found.bounds));
            return Ok(Performed::Done(StepStatus::Verified));
        }
    }
    let shown = Held::of(driver.perception(), &list).text();
    Err(wrong_value(driver, command, &shown)?)
}

impl List<'_> {
    /// Brings the pointer to the value's suggestion.
    fn search(&self, driver: &mut Driver) -> StepResult<Resolved> {
        let (Self { command, options, .. }, queries) = (self, queries(&self.command.value));
        let (closed, what) = (options.closed, options::in_words(&command.value));
        self.type_in(driver, queries[0])?;
        for (index, query) in queries.iter().enumerate() {
            let typed = queries[index.saturating_sub(1)].chars().count();
            (query.chars().count()..typed).try_for_each(|_| press(driver, closed, Chord::plain(Key::Backspace)))?;
            form::await_input(driver);
            let is_last = index + 1 == queries.len();
            let patience = if is_last {
                command.timeout.saturating_sub(SEARCHING * index as u32).max(SEARCHING)
            } else {
                SEARCHING
            };
            let is_popup = |driver: &Driver| {
                self.windows(driver)
                    .find(|own| !matches!(self.find(driver, own), Err(Miss::Absent)))
                    .map(WindowCapture::is_popup)
            };
            let is_shown = driver.wait_for(patience, is_popup)?.is_some();
            if is_shown {
                driver.wait_for(FILTERING, |driver| self.is_filtered(driver, query).then_some(()))?;
                driver.settle(LIST_AT_REST)?;
            }
            if !scan::look_through(driver, self)? && !is_shown {
                continue;
            }
            let Some(popup) = driver.wait_for(SEARCHING, is_popup)? else { continue };
            let (window, finder): (_, Finder) =
                (&WindowRef { popup, ..command.window.clone() }, &|driver, capture| self.find(driver, capture));
            return aim(driver, &Query { window, finder, what: &what, timeout: SEARCHING }, false);
        }
        Err(error::missed(&what, Miss::Absent))
    }

    /// One character goes first, and the rest only if that shows: a space could press a button.
    fn type_in(&self, driver: &mut Driver, text: &str) -> StepResult<()> {
        let (closed, window) = (self.options.closed, self.options.closed.window());
        let mut input = on_screen(closed);
        if self.target.search_box {
            input = self.enter_search_box(driver)?.unwrap_or(input.grown(input.height * 2));
        } else if Held::of(driver.perception(), closed).line.is_some() {
            driver.settle(driver.timing.quiet)?;
            select_text(driver, self.command, closed)?;
        }
        let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
        driver.settle(driver.timing.quiet)?;
        let before = driver.snapshot().clone();
        driver.send_as(InputKind::Repeatable, window, Input::Text(first))?;
        await_change(driver, self.command, &before, input)?;
        match driver.send_as(InputKind::Repeatable, window, Input::Text(rest))? == rest.chars().count() {
            true => Ok(()),
            false => Err(error::lost_keyboard()),
        }
    }

    /// Most search boxes take the keyboard as they open, and a click does those no harm. Gives its box on the screen.
    fn enter_search_box(&self, driver: &mut Driver) -> StepResult<Option<Rect>> {
        let closed = self.options.closed;
        // Some lists open only with the first letter.
        let Some(panel) = driver.wait_for(CARET_BLINK, |driver| self.options.panel(driver))? else { return Ok(None) };
        driver.settle(driver.timing.aftermath)?;
        let panel = driver.snapshot().get(panel.id()).cloned().unwrap_or(panel);
        let (view, earlier) = (driver.view(&panel), driver.view(&closed.capture));
        let (list, size) = (on_screen(closed), closed.found.text_height);
        let is_new =
            |own: &&Element| panel.is_popup() || earlier.controls.iter().all(|old| old.bounds.iou(own.bounds) < 0.8);
        let is_blank = |own: &&Element| {
            own.role == Role::Field
                && view.is_one_line(own.bounds)
                && (own.states.pale || own.text().chars().count() <= 1)
        };
        let is_just_below =
            |own: &Rect| (0..=size * 2).contains(&(own.y - list.bottom())) && (own.x - list.x).abs() <= size * 3;
        let boxes = view.controls.iter().filter(is_new).filter(is_blank).map(|own| panel.placed(own.bounds));
        let Some(search_box) = boxes.filter(is_just_below).min_by_key(|own| own.area()) else { return Ok(None) };
        driver.send_as(InputKind::Repeatable, panel.id(), Input::click(search_box.centre()))?;
        Ok(Some(search_box))
    }

    /// Those that may show the list.
    pub fn windows<'d>(&self, driver: &'d Driver) -> impl Iterator<Item = &'d WindowCapture> {
        driver.snapshot().parts(WindowKind::Popup).chain(driver.snapshot().get(self.options.closed.window()))
    }

    /// Whether the suggestions above the value's all hold `query`, so that filtering would not move it.
    fn is_filtered(&self, driver: &Driver, query: &str) -> bool {
        self.windows(driver).any(|capture| {
            let Ok(wanted) = self.find(driver, capture) else { return false };
            let (lines, query) = (self.lines(driver, capture), match_key(query));
            let matches = |line: &Line| {
                lines.iter().any(|own| same_row(own.bounds, line.bounds) && match_key(&own.text).contains(&query))
            };
            lines.iter().filter(|line| line.bounds.y < wanted.bounds.y).all(matches)
        })
    }

    /// The suggestions on `capture`, without the text that was typed.
    pub fn lines(&self, driver: &Driver, capture: &WindowCapture) -> Vec<Line> {
        let (closed, mut lines) = (self.options.closed, joined(self.options.on(driver, capture)));
        let list = capture.within(on_screen(closed));
        lines.retain(|line| {
            let is_label = match_key(&line.text) == match_key(&self.target.label);
            !line.is_drawing() && !is_label && (capture.is_popup() || !same_row(line.bounds, list))
        });
        if self.target.search_box {
            let is_below = lines.iter().any(|line| line.bounds.y > list.y);
            lines.retain(|line| capture.is_popup() || (line.bounds.y > list.y) == is_below);
            let typed = lines.iter().map(|line| line.bounds).min_by_key(|bounds| bounds.y);
            lines.retain(|line| typed.is_none_or(|typed| !same_row(line.bounds, typed)));
        }
        lines
    }

    pub fn find(&self, driver: &Driver, capture: &WindowCapture) -> Result<Found, Miss> {
        let lines = self.lines(driver, capture);
        let texts: Vec<Line> = match self.target.details {
            true => lines.iter().flat_map(parts).collect(),
            false => lines.iter().filter_map(without_signs).collect(),
        };
        pick_exact(&capture.image, &driver.view(capture), &texts.iter().collect::<Vec<_>>(), &self.command.value)
    }

    /// The box showed the typed value already, so the list must also have closed. Gives where the box is.
    fn read_back(&self, driver: &mut Driver, option: &Resolved) -> StepResult<Rect> {
        let (command, closed) = (self.command, self.options.closed);
        // A focus ring may hide the box's frame, and it is then read where it was.
        let finder: Finder = &|driver, capture| command.locate(driver, capture).or(Ok(closed.found.clone()));
        let mut shown = None;
        let mut is_taken = |driver: &Driver| {
            let is_open = driver.snapshot().get(option.window()).is_some_and(|now| {
                self.find(driver, now).is_ok_and(|still| still.bounds.overlaps(option.found.bounds))
            });
            let now = (!is_open).then(|| glance(driver, &command.window, finder))??.ok()?;
            shown = Some(Held::of(driver.perception(), &now).text());
            place_of_value(driver, command, &now, closed.found.bounds)
        };
        let mut taken = driver.wait_for(command.timeout, &mut is_taken)?;
        // A list that redraws looks closed for a moment.
        if taken.is_some() {
            driver.settle(Timing::SAFE.aftermath)?;
            taken = driver.wait_for(CARET_BLINK, &mut is_taken)?;
        }
        match (taken, shown) {
            (Some(bounds), _) => Ok(bounds),
            (None, Some(shown)) => Err(wrong_value(driver, command, &shown)?),
            (None, None) => Err(error::unseen(&msg!("the list closes", "la liste se ferme"))),
        }
    }
}

fn on_screen(list: &Resolved) -> Rect {
    list.capture.placed(list.found.bounds)
}

/// Fails unless something in `input`, a box on the screen, is seen to change from `before`.
fn await_change(driver: &mut Driver, command: &Command, before: &Snapshot, input: Rect) -> StepResult<()> {
    let has_changed = |driver: &Driver| {
        let differs = |now: &WindowCapture| {
            let areas =
                before.get(now.id()).map_or(vec![now.image.bounds()], |old| changed_areas(&old.image, &now.image));
            areas.into_iter().any(|area| now.placed(area).overlaps(input))
        };
        driver.snapshot().0.iter().any(differs).then_some(())
    };
    let deaf = error::field_is_deaf(&command.target()?.in_words());
    driver.wait_for(CARET_BLINK, has_changed)?.ok_or(deaf)
}

fn select_text(driver: &mut Driver, command: &Command, list: &Resolved) -> StepResult<()> {
    press(driver, list, Chord::plain(Key::End))?;
    select_to_start(driver, command, list)
}

/// What to type, each a start of the one before. Some lists hide a suggestion that is typed whole, and some search
/// only the first word. A line break or a Tab would pick whatever comes first.
fn queries(value: &str) -> Vec<&str> {
    let whole = value.trim().split(char::is_control).next().unwrap_or_default();
    let all_but_last = &whole[..whole.char_indices().last().map_or(0, |(last, _)| last)];
    // A list that marks the typed letters leaves a single last one hard to read.
    let half = &whole[..whole.char_indices().nth((whole.chars().count() / 2).max(3)).map_or(0, |(at, _)| at)];
    let first_word = all_but_last.split_once(' ').map_or(half, |(word, _)| word);
    let mut queries = vec![whole];
    queries.extend([all_but_last, first_word].into_iter().filter(|query| !query.is_empty()));
    queries.dedup();
    queries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_query_starts_the_one_before_and_holds_no_key() {
        assert_eq!(queries(" Garage Noël"), ["Garage Noël", "Garage Noë", "Garage"]);
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let value: String =
                (0..random.usize(..8)).map(|_| ['a', 'é', ' ', '\n', '\t'][random.usize(..5)]).collect();
            let queries = queries(&value);
            assert!(!queries[0].contains(char::is_control), "{value:?}");
            assert!(queries.windows(2).all(|pair| pair[0].starts_with(pair[1]) && pair[0] != pair[1]), "{value:?}");
        }
    }
}
