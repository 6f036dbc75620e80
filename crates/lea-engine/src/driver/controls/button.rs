//! Whatever is clicked for what it does: a button, a link, a tab, an icon or a bare spot.

use super::{Control, Performed, row};
use crate::demonstration::{Click, DemoContext, GestureKind, Keyboard, Recognition, Shown, effects, targets};
use crate::driver::actionability::{Resolved, aim_at_target, approach, click_target, find_target};
use crate::driver::{Command, Driver, Input, InputKind, Route, StepResult, error};
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::{Snapshot, WindowCapture};
use lea_core::text::one_line;
use lea_core::{Action, Button as MouseButton, Code, Effect, Element, Key, Modifiers, Rect, Role, msg};
use lea_desktop::Request;
use lea_vision::{Line, learn_control, learn_text, same_row};
use std::time::Duration;

const LISTING: Duration = Duration::from_millis(600);

pub(super) struct Button;

impl Control for Button {
    fn takes(&self, action: &Action, _: Option<Role>) -> bool {
        action.click().is_some() || matches!(action, Action::Hover {})
    }

    fn recognise(&self, demo: &DemoContext, start: usize) -> Option<Recognition> {
        match demo.click(start) {
            Some(click) => clicked(demo, start, click),
            None => pressed_by_key(demo, start),
        }
    }

    fn perform(&self, driver: &mut Driver, command: &Command) -> StepResult<Performed> {
        let Some(click) = command.action.click() else {
            let before = driver.snapshot().clone();
            return approach(driver, command).map(|_| Performed::Sent(before));
        };
        if command.role() == Some(Role::Area) && command.element().is_none() && command.clicked.is_none() {
            refuse_choice_by_place(driver, command)?;
        }
        let before = press(driver, command, click)?;
        if let Some(spot) = driver.gate.sighting().filter(|_| command.role() == Some(Role::Area)) {
            driver.form.note_cell(spot.window(), spot.found.at);
        }
        Ok(Performed::Sent(before))
    }
}

/// In a list, another value stands at the same spot each time.
fn refuse_choice_by_place(driver: &mut Driver, command: &Command) -> StepResult<()> {
    if !command.window.popup && driver.form.unleft().is_none() {
        return Ok(());
    }
    // Suggestions take their time.
    driver.settle_from_now(LISTING)?;
    let Resolved { capture, found } = find_target(driver, command)?;
    let (view, spot) = (driver.view(&capture), Rect::new(found.at.x, found.at.y, 1, 1).grown(found.text_height));
    let typed = driver.form.unleft().map(|(_, field)| field).filter(|field| field.window() == capture.id());
    let is_suggested = |line: &&Line| {
        typed.is_some_and(|field| {
            let is_panel = |area: &Rect| {
                area.overlaps(line.bounds) && (area.overlaps(spot) || same_column(field.found.bounds, spot))
            };
            !line.bounds.overlaps(field.found.bounds) && changed_rects(&field.capture, &capture).iter().any(is_panel)
        })
    };
    let mut level = view.lines.iter().filter(|line| same_row(line.bounds, spot) && !view.is_in_grid(line.bounds));
    let Some(item) = level.find(|line| capture.is_popup() || is_suggested(line)) else { return Ok(()) };
    let item = one_line(&driver.redactor.text(&item.text));
    Err(error::refuse(
        Code::Ambiguous,
        msg!(
            "This click would choose « {item} » only because of its place in a list.",
            "Ce clic choisirait « {item} » pour sa seule place dans une liste."
        ),
        msg!(
            "Record the task again, and click on the text itself.",
            "Réenregistrez la tâche, en cliquant sur le texte lui-même."
        )
        .and(lea_core::Remedy::TeachAgain),
    ))
}

fn same_column(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right()
}

/// Clicks the command's control, by its route. Gives the windows just before, with the pointer already there.
pub(super) fn press(
    driver: &mut Driver,
    command: &Command,
    click: (MouseButton, u8, Modifiers),
) -> StepResult<Snapshot> {
    let (element, node) = match command.node() {
        Some(told) if command.route != Route::Foreground => told,
        _ => return click_target(driver, command, InputKind::Final, click).map(|(_, before)| before),
    };
    if command.route == Route::Tree {
        let (before, request) =
            (driver.snapshot().clone(), if element.abilities.press { Request::Press } else { Request::Select });
        return driver.send(element.window, Input::Request(node, request)).map(|_| before);
    }
    // A tree has just said where the element is, and a posted click needs no approach.
    let told = find_target(driver, command)?;
    let is_ready = |own: &Resolved| {
        !own.found.greyed && driver.snapshot().0.last().is_some_and(|front| front.id() == own.window())
    };
    let control = if is_ready(&told) { told } else { aim_at_target(driver, command)? };
    let (before, (button, count, held)) = (driver.snapshot().clone(), click);
    driver.send(element.window, Input::Click { at: control.on_screen(), button, count, held }).map(|_| before)
}

fn clicked(demo: &DemoContext, gesture: usize, click: Click) -> Option<Recognition> {
    let capture = targets::unhovered(demo, gesture, click.at)?;
    let (view, point, end) = (demo.view(&capture), capture.inside(click.at), gesture + 1);
    let next = demo.recording.gestures.get(end);
    let keys_follow = next.is_some_and(|next| next.window == capture.id() && !next.kind.chords().is_empty());
    let text_follows = next.is_some_and(|next| matches!(next.kind, GestureKind::Text(_)));
    let is_cell = row::is_typed_in(demo, gesture, &capture, point);
    let mut target =
        if is_cell { targets::spot(demo, &capture, point) } else { targets::target_at(demo, &capture, click.at) };

    // What did not flip is an icon beside a caption.
    if target.role.is_toggle()
        && let Some(caption) = view.line_at(point).filter(|own| own.text == target.text)
    {
        target = learn_text(&capture.image, &targets::steady_view(demo, &capture, Some(point)), caption, point);
    }
    // A click that only puts the keyboard in a field, or in the window, is no action of its own. But a box with a
    // text and no label may be a flat button.
    let is_idle = || click.is_plain() && click.count == 1 && !is_cell && effects::of(demo, gesture..end).is_empty();
    // In a run, a calendar that is in the way is closed as it comes.
    let only_closes_panel = || {
        let is_uncovered = |effect: &Effect| {
            matches!(effect, Effect::Appeared { .. } | Effect::Vanished { .. }) && !effect.says_saved()
        };
        demo.keyboard.is_some()
            && click.is_plain()
            && click.count == 1
            && !is_cell
            && view.control_at(point).is_none_or(|own| own.text().is_empty() && !view.is_one_line(own.bounds))
            && effects::of(demo, gesture..end).iter().all(is_uncovered)
    };
    let is_field = |control: &&Element| {
        let may_be_button = control.label.is_empty()
            && !control.text().is_empty()
            && !control.states.pale
            && view.is_one_line(control.bounds);
        control.role == Role::Field && !view.is_in_grid(control.bounds) && (keys_follow || !may_be_button)
    };
    if let Some(field) = view.control_at(point).filter(is_field)
        && !text_follows
        && is_idle()
        && (keys_follow || view.is_one_line(field.bounds) || !demo.changed_near(gesture, &capture, point, 0.0))
    {
        let field = targets::box_target(demo, &capture, field.bounds, Role::Field, point);
        return Some(Recognition::nothing(end).leaving(field.map(|field| Keyboard::in_field(field, capture.id()))));
    } else if !keys_follow
        && target.role == Role::Area
        && (is_idle() || only_closes_panel())
        && !demo.changed_near(gesture, &capture, point, 40.0)
    {
        return Some(Recognition::nothing(end));
    }

    let action = match (click.button, click.count) {
        (MouseButton::Right, _) => Action::RightClick {},
        (MouseButton::Middle, _) => Action::MiddleClick {},
        (MouseButton::Left, 1) => Action::Click { ctrl: click.held.ctrl, shift: click.held.shift },
        (MouseButton::Left, _) => Action::DoubleClick {},
    };
    let row = row::tie_to_row(demo, &capture, &mut target);
    let shown = Shown { row, ..Shown::new(action, &capture, Some(target)) };
    // Going to a cell only changes how the cells around it are read.
    Some(Recognition::of(if is_cell { shown } else { shown.judged_by(gesture..end) }, end))
}

/// Tabs that end on a button, then Enter or Space, mean that button: it is the one that took the focus ring.
fn pressed_by_key(demo: &DemoContext, start: usize) -> Option<Recognition> {
    let (recording, key) = (demo.recording, demo.recording.skip(start, GestureKind::is_tab));
    let window = recording.gestures[start].window;
    recording
        .gestures
        .get(key)
        .filter(|own| key > start && own.window == window && own.kind.is_one_of(&[Key::Enter, Key::Space]))?;
    let before = |gesture: usize| recording.capture(recording.before(gesture), window);
    let (first, last_tab, ready) = (before(start)?, before(key - 1)?, before(key)?);
    let view = targets::steady_view(demo, &first, None);
    let has_changed = |button: &Element, from: &WindowCapture| {
        changed_rects(from, &ready)
            .iter()
            .any(|area| area.grown(4).intersection(button.bounds).area() * 2 > button.bounds.area())
    };
    let buttons = || view.controls.iter().filter(|own| own.role == Role::Button);
    let mut ringed = buttons().filter(|button| has_changed(button, &first) && has_changed(button, &last_tab));
    let button = ringed.next().filter(|_| ringed.next().is_none())?;
    // A screen that lags could still show the ring of the Tab before; then the keys are kept as they are.
    let pause = recording.gestures[key].start - recording.gestures[key - 1].start;
    if buttons().count() > 1 && key - start > 1 && pause.as_millis() < 150 {
        return None;
    }
    let target = learn_control(&first.image, &view, button, button.bounds.centre());
    Some(Recognition::of(Shown::new(Action::CLICK, &first, Some(target)).judged_by(key..key + 1), key + 1))
}
