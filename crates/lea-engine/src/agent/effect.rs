//! Judging an input that no demonstration has shown: by what the agent expects, or else by what changed.

use super::expect::{Expect, Unmet};
use super::messages::{LOOK_AGAIN, described, quoted, refuse, unseen};
use super::observed::Observed;
use super::spinner_filter::SpinnerFilter;
use crate::driver::{Driver, StepError, StepResult};
use crate::perception::diff::{Change, Text, between, changed_rects, tells_time};
use crate::perception::elements::{Depth, of_tree, snapshot_elements};
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowKind};
use lea_core::text::speaks_of_error;
use lea_core::{Code, Element, Rect, Role, States};
use lea_desktop::Tree;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

/// A tree is given this long to tell of a change before the pixels are read too.
const TREE_FIRST: Duration = Duration::from_millis(120);
/// A change that is no message may be followed by one that says otherwise.
const AFTERMATH: Duration = Duration::from_millis(150);

/// The state in which an input left.
pub struct Before {
    pub snapshot: Snapshot,
    told: Vec<Element>,
    /// How the expectation stood: `None` if it held, or if there is none.
    unmet: Option<Unmet>,
}

pub fn elements(driver: &Driver, depth: Depth) -> Vec<Element> {
    snapshot_elements(driver.desktop, driver.perception(), driver.snapshot(), depth)
}

impl Before {
    pub fn take(driver: &Driver, expect: Option<&Expect>) -> Self {
        let unmet = expect.and_then(|expect| expect.check(driver).err());
        Self { snapshot: driver.snapshot().clone(), told: told(driver), unmet }
    }

    /// Waits for a sign that the input worked. `goal` is one that suits its element, beside any change of text or windows.
    pub fn await_effect(
        &self,
        driver: &mut Driver,
        expect: Option<&Expect>,
        limit: Duration,
        goal: &dyn Fn(&Driver) -> bool,
        seen: &mut Observed,
    ) -> StepResult<()> {
        let (before, start, mut since, mut unmet) = (self, driver.desktop.now(), None, None);
        let mut read: Option<(Snapshot, Vec<Change>)> = None;
        let (mut flicker, mut met_since) = (SpinnerFilter::since(&before.snapshot), None);
        let verdict = driver.poll(limit, |driver| {
            *seen = told_changes(driver, before);
            let has_trees = driver.snapshot().0.iter().all(|capture| whole_tree(driver, capture).is_some());
            if seen.is_empty() && (!has_trees || driver.desktop.since(start) >= TREE_FIRST) {
                read = read.take().filter(|(snapshot, _)| snapshot.is_same(driver.snapshot()));
                let pixels = || (driver.snapshot().clone(), pixel_changes(driver, before));
                seen.changes.clone_from(&read.get_or_insert_with(pixels).1);
                flicker.follow(driver.snapshot(), driver.desktop.now());
                seen.changes.retain(|change| !flicker.explains(change));
            }
            seen.changes.retain(is_telling);
            let has_worked = !seen.is_empty() || goal(driver);
            let waited = has_worked.then(|| driver.desktop.since(*since.get_or_insert(driver.desktop.now())));
            unmet = expect.and_then(|expect| expect.check(driver).err());
            let objection = seen.objection().map(|text| format!("The application answered {}.", quoted(text)));
            let is_belied = |expect: &Expect| {
                seen.objection().is_some_and(speaks_of_error) && !expect.element.as_deref().is_some_and(speaks_of_error)
            };
            match (expect, objection) {
                // What held already proves nothing alone.
                (Some(expect), _) if unmet.is_none() && before.unmet.is_some() && !is_belied(expect) => {
                    // A tree may meet it a moment before the text that does so, maybe an error, counts as a change.
                    let met_for = driver.desktop.since(*met_since.get_or_insert(driver.desktop.now()));
                    (!seen.is_empty() || met_for >= AFTERMATH).then_some(Ok(()))
                }
                (_, Some(cause)) => waited
                    .filter(|waited| *waited >= AFTERMATH)
                    .map(|_| Err(refuse(Code::Contradicted, cause, LOOK_AGAIN))),
                _ if unmet.is_some() || seen.is_under_way() => None,
                _ => waited
                    .filter(|waited| seen.has_message() || seen.is_empty() || *waited >= AFTERMATH)
                    .map(|_| Ok(())),
            }
        })?;
        verdict.unwrap_or_else(|| {
            Err(match unmet {
                Some(unmet) => missed(&unmet, before.unmet.as_ref() != Some(&unmet)),
                None if seen.is_under_way() => unseen("the application is still at work"),
                None if expect.is_some() => unseen("nothing changed: what was expected showed before it too"),
                None => unseen("no effect was seen"),
            })
        })
    }
}

pub fn await_expected(driver: &mut Driver, expect: &Expect, limit: Duration) -> StepResult<Option<Unmet>> {
    let mut unmet = None;
    driver.poll(limit, |driver| {
        unmet = expect.check(driver).err();
        unmet.is_none().then_some(())
    })?;
    Ok(unmet)
}

/// A highlight may change how a text reads. Where a tree tells of it, or the letters are the same, it did not change.
fn pixel_changes(driver: &Driver, before: &Before) -> Vec<Change> {
    let mut changes = between(driver.perception(), &before.snapshot, driver.snapshot(), driver.form.touched());
    let letters = |is_new: bool| -> String {
        let texts = changes.iter().filter_map(|change| match change {
            Change::Appeared(line) if is_new => Some(&line.text),
            Change::Vanished(line) if !is_new => Some(&line.text),
            _ => None,
        });
        texts.flat_map(|text| text.chars()).filter(|sign| sign.is_alphanumeric()).collect()
    };
    let is_reread = letters(true) == letters(false);
    let is_told = |line: &Text| {
        let at = driver.snapshot().get(line.window).map(|capture| capture.on_screen(line.bounds.centre()));
        let is_words = |own: &&Element| !own.name.is_empty() && !matches!(own.role, Role::Icon | Role::Field);
        before
            .told
            .iter()
            .filter(is_words)
            .any(|own| own.window == line.window && at.is_some_and(|at| own.bounds.contains(at)))
    };
    changes.retain(
        |change| !matches!(change, Change::Appeared(line) | Change::Vanished(line) if is_reread || is_told(line)),
    );
    changes
}

/// What a deadline cut from a tree would seem to have come or gone.
fn whole_tree(driver: &Driver, capture: &WindowCapture) -> Option<Arc<Tree>> {
    driver.perception().tree(driver.desktop, capture).filter(|tree| !tree.is_partial)
}

fn told(driver: &Driver) -> Vec<Element> {
    let of = |capture: &WindowCapture| Some(of_tree(capture.id(), &*whole_tree(driver, capture)?));
    driver.snapshot().0.iter().filter_map(of).flatten().collect()
}

/// Nothing, unless the same windows have whole trees now as before: the pixels then say it all.
fn told_changes(driver: &Driver, before: &Before) -> Observed {
    let (now, mut seen) = (told(driver), Observed::default());
    let windows = |snapshot: &Snapshot| {
        let own = snapshot.0.iter().filter(|capture| capture.tracked.part != WindowKind::Popup);
        own.map(|capture| (capture.id(), capture.title().to_owned())).collect::<Vec<_>>()
    };
    let tellers = |told: &[Element]| told.iter().map(|element| element.window).collect::<HashSet<_>>();
    if driver.snapshot().parts(WindowKind::Popup).any(|popup| before.snapshot.get(popup.id()).is_none()) {
        seen.changes.push(Change::MenuOpened);
    }
    if windows(&before.snapshot) != windows(driver.snapshot()) {
        seen.changes = between(driver.perception(), &before.snapshot, driver.snapshot(), driver.form.touched());
        return seen;
    } else if tellers(&before.told) != tellers(&now) {
        return seen;
    }
    // A browser's tree may only now be telling of what was drawn before the input.
    let drawn: Vec<Rect> = (driver.snapshot().0.iter().filter_map(|now| Some((before.snapshot.get(now.id())?, now))))
        .flat_map(|(then, now)| match now.tracked.window.is_browser() {
            true => changed_rects(then, now).into_iter().map(|area| now.placed(area)).collect(),
            false => vec![now.tracked.window.bounds],
        })
        .collect();
    let is_drawn = |element: &Element| drawn.iter().any(|area| area.overlaps(element.bounds));
    let only_in = |these: &[Element], those: &[Element]| -> Vec<Text> {
        let count = |all: &[Element], own: &Element| all.iter().filter(|other| other.name == own.name).count();
        let is_new = |own: &&Element| {
            !own.name.is_empty()
                && is_drawn(own)
                && !those.iter().any(|other| other.name == own.name && other.bounds == own.bounds)
                && count(these, own) > count(those, own)
        };
        let text = |own: &Element| Text {
            text: own.name.clone(),
            window: own.window,
            bounds: own.bounds,
            replaces: None,
            is_data: own.role != Role::Text,
        };
        these.iter().filter(is_new).map(text).collect()
    };
    seen.changes.extend(only_in(&now, &before.told).into_iter().map(Change::Appeared));
    seen.changes.extend(only_in(&before.told, &now).into_iter().map(Change::Vanished));
    let id = |element: &Element| element.node.clone();
    for (old, new) in now
        .iter()
        .filter(|new| is_drawn(new))
        .filter_map(|new| Some((before.told.iter().find(|old| id(old) == id(new))?, new)))
    {
        let was_typed_in = driver.snapshot().get(new.window).is_some_and(|capture| {
            driver
                .form
                .touched()
                .iter()
                .any(|(window, field)| *window == new.window && field.contains(capture.inside(new.at())))
        });
        match new.value.as_deref().filter(|_| old.value != new.value) {
            Some("") => seen.changes.push(Change::Emptied(new.name.clone())),
            // A field that is left may tidy its text, whatever was clicked.
            Some(text) if !was_typed_in => {
                seen.changes.push(Change::Filled { label: new.name.clone(), text: text.to_owned() })
            }
            _ => {}
        }
        let lasting = |states: States| [states.checked, states.selected, states.open, Some(!states.disabled)];
        let turns =
            lasting(old.states).into_iter().zip(lasting(new.states)).zip(["checked", "selected", "open", "enabled"]);
        for ((_, now), state) in turns.filter(|((then, now), _)| then != now) {
            seen.turns.push(format!(
                "{} is {} {state}",
                described(new),
                if now == Some(true) { "now" } else { "no longer" }
            ));
        }
    }
    seen
}

pub fn missed(Unmet { why, is_contradicted }: &Unmet, has_changed: bool) -> StepError {
    match *is_contradicted && has_changed {
        true => refuse(Code::Contradicted, format!("The expectation is not met: {why}."), LOOK_AGAIN),
        false => unseen(&format!("the expectation is not met: {why}")),
    }
}

/// A clock moves by itself, and every choice in a menu closes it.
fn is_telling(change: &Change) -> bool {
    match change {
        Change::Appeared(line) | Change::Vanished(line) => {
            !tells_time(&line.text) || line.text.matches(char::is_alphabetic).count() > 6
        }
        Change::Retitled { from, to } => to.replace('*', "").trim() != from.trim(),
        Change::MenuClosed => false,
        _ => true,
    }
}
