//! A code that is typed over a row of small boxes, each of which hands the keyboard to the next.

use super::{Control, Performed, Reread};
use crate::demonstration::editing::is_editing;
use crate::demonstration::{DemoContext, Recognition, Shown, targets, typed_text};
use crate::driver::actionability::{Resolved, aim_at_target, glance_at_target};
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Input, InputKind, StepResult, Timing, error};
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::changed_rects;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::similarity;
use lea_core::{Action, Button, Chord, Format, Key, Modifiers, ParameterKind, Point, Rect, Role, StepStatus, Target};
use lea_vision::{Extent, enclosure, learn_boxed};

/// In text heights: the widest gap between two boxes, in which a dash may stand.
const WIDEST_GAP: i32 = 4;

pub(super) struct SplitField;

impl Control for SplitField {
    fn takes(&self, action: &Action, role: Option<Role>) -> bool {
        matches!(action, Action::Set { .. }) && role == Some(Role::SplitField)
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        let (reached, clicked) = typed_text::reach(demo, start)?;
        let keys = reached..demo.recording.skip(reached, is_editing);
        let typed = Some(demo.recording.editing(&keys).text()).filter(|typed| typed.chars().count() >= 3)?;
        let ((_, untouched), (_, before)) = (demo.recording.aimed(start)?, demo.recording.aimed(keys.start)?);
        let view = targets::steady_view(demo, &untouched, None);
        let size = view.text_height;
        let first_key = demo.recording.capture(demo.recording.after(keys.start), before.id());
        let first_change = || changed_rects(&before, first_key.as_ref()?).into_iter().min_by_key(|own| own.x);
        let inside = clicked.or_else(|| first_change().map(|own| Point::new(own.x + size, own.centre().y)))?;
        let boxes = Some(boxes_from(&untouched, enclosure(&untouched.image, inside, size)?, size))
            .filter(|all| all.len() > 1)?;
        let is_spread = |after: WindowCapture| {
            let parts = parts(demo.perception, &after, &boxes);
            let filled = parts.iter().filter(|part| !part.is_empty()).count();
            filled > 1 && similarity(&parts.concat(), &typed) >= 0.7 && parts[0].chars().count() < typed.chars().count()
        };
        demo.recording.captures_after(keys.end - 1, before.id()).any(is_spread).then_some(())?;
        let target = Target {
            role: Role::SplitField,
            ..learn_boxed(&untouched.image, &view, boxes[0], boxes[0].centre(), None)?
        };
        let action = Action::Set { parameter: String::new(), format: Format::AsTyped, stays: true };
        let shown = Shown::new(action, &untouched, Some(target.clone()));
        Some(Recognition::of(shown.with_value(ParameterKind::Text, &[&target.label], &typed), keys.end))
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let Resolved { capture, found } = aim_at_target(driver, command)?;
        let (window, boxes) = (capture.id(), boxes_from(&capture, found.bounds, found.text_height));
        let click = |at: Rect, count| Input::Click {
            at: capture.on_screen(at.centre()),
            button: Button::Left,
            count,
            held: Modifiers::NONE,
        };
        for (own, _) in
            boxes.iter().zip(parts(driver.perception(), &capture, &boxes)).rev().filter(|(_, old)| !old.is_empty())
        {
            driver.send_as(InputKind::Repeatable, window, click(*own, 3))?;
            driver.send_as(InputKind::Repeatable, window, Input::Key(Chord::plain(Key::Backspace)))?;
            driver.settle_from_now(Timing::SAFE.quiet)?;
        }
        driver.send_as(InputKind::Repeatable, window, click(boxes[0], 1))?;
        // Each box must have handed over before the next character comes.
        for sign in signs(&command.value).chars() {
            driver.settle_from_now(Timing::SAFE.quiet)?;
            driver.send(window, Input::Text(&sign.to_string()))?;
        }
        let whole = boxes.iter().copied().reduce(Rect::union).unwrap_or(found.bounds);
        let verdict = |driver: &Driver| {
            driver.snapshot().get(window).map_or(Some(String::new()), |now| judge(driver, command, now, &boxes))
        };
        if driver.wait_for(command.timeout, |driver| verdict(driver).is_none().then_some(()))?.is_none() {
            return Err(error::wrong_value(
                &command.target()?.in_words(),
                &verdict(driver).unwrap_or_default(),
                &command.value,
            ));
        }
        driver.form.touch(window, whole);
        driver.form.remember(Entry::new(driver, command, window, whole));
        Ok(Performed::Done(StepStatus::Verified))
    }

    fn recheck(&self, driver: &Driver, Entry { command, .. }: &Entry, _: bool) -> Reread {
        let Some(Resolved { capture, found }) = glance_at_target(driver, command) else { return Reread::Missing };
        let boxes = boxes_from(&capture, found.bounds, found.text_height);
        let whole = boxes.iter().copied().reduce(Rect::union).unwrap_or(found.bounds);
        judge(driver, command, &capture, &boxes).map_or(Reread::Holds(whole), Reread::Differs)
    }
}

/// What `boxes` show, unless that is the command's value.
fn judge(driver: &Driver, command: &Command, capture: &WindowCapture, boxes: &[Rect]) -> Option<String> {
    let (parts, value) = (parts(driver.perception(), capture, boxes), signs(&command.value));
    let mut rest = value.chars();
    let fits = |(bounds, part): (&Rect, &String)| {
        let own: String = rest.by_ref().take(part.chars().count()).collect();
        let content = FieldText::read(driver.perception(), capture, *bounds);
        own.eq_ignore_ascii_case(part) || content.shows(&own, Extent::Whole, &[])
    };
    let holds = boxes.iter().zip(&parts).all(fits);
    (!holds || rest.next().is_some()).then(|| parts.join(" "))
}

/// Without the spaces and dashes that stand between the boxes.
fn signs(code: &str) -> String {
    code.replace([' ', '-'], "")
}

fn parts(perception: &PerceptionCache, capture: &WindowCapture, boxes: &[Rect]) -> Vec<String> {
    let part = |bounds: &Rect| {
        FieldText::read(perception, capture, *bounds).text().replace(|own: char| !own.is_alphanumeric(), "")
    };
    boxes.iter().map(part).collect()
}

/// `first`, and the boxes as tall that follow it.
fn boxes_from(capture: &WindowCapture, first: Rect, size: i32) -> Vec<Rect> {
    let next = |last: &Rect| {
        let xs = (last.right() + size..last.right() + size * (WIDEST_GAP + 1)).step_by(3);
        let mut frames = xs.filter_map(|x| enclosure(&capture.image, Point::new(x, last.centre().y), size));
        frames.find(|own| own.x > last.right() && (own.height - first.height).abs() <= 4 && own.width <= size * 12)
    };
    std::iter::successors(Some(first), next).collect()
}
