//! A field whose accessibility tree tells its exact value.

use super::{focus, to_end};
use crate::driver::controls::Reread;
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Focus, Input, InputKind, Outcome, Route, Secrecy, error, takeover};
use lea_core::meaning::same_value;
use lea_core::{Action, Chord, Element, Key, NodeId, StepStatus};
use lea_desktop::Request;
use std::time::Duration;

/// A value that differs is given this long to be finished, or tidied.
const SETTLING: Duration = Duration::from_millis(500);

pub(super) fn write(driver: &mut Driver, command: &Command, field: &Element, node: &NodeId) -> Outcome {
    let (text, appends) = (command.value.as_str(), matches!(command.action, Action::Type { .. }));
    let wanted = format!("{}{text}", field.value.as_deref().filter(|_| appends).unwrap_or_default());
    let capture = driver.snapshot().get(field.window).cloned().ok_or_else(error::covered)?;
    let kind = if appends { InputKind::Final } else { InputKind::Repeatable };
    if field.states.masked {
        command.secrecy.set(Secrecy::Masked);
    }
    // The keys of a later command must find the keyboard here, and leaving the field must be noticed.
    if command.route != Route::Tree
        || field.abilities.focus
        || driver.desktop.post_capabilities(&capture.tracked.window).clicks
    {
        focus(driver, command)?;
    }
    if command.route == Route::Tree {
        driver.send_as(
            kind,
            field.window,
            Input::Request(node, if appends { Request::Append(text) } else { Request::SetText(text) }),
        )?;
    } else {
        let mut keys = vec![to_end(field.states.multiline)];
        keys.extend((!appends).then(|| Chord { key: Key::Home, ..keys[0] }.shift()));
        keys.extend(text.is_empty().then(|| Chord::plain(Key::Backspace)));
        for key in keys.into_iter().filter(|_| field.value.as_deref() != Some("")) {
            driver.send_as(InputKind::Repeatable, field.window, Input::Key(key))?;
        }
        if !text.is_empty() && driver.send_as(kind, field.window, Input::Text(text))? < text.chars().count() {
            return Err(takeover::explain(driver, error::lost_keyboard()));
        }
    }
    let bounds = capture.within(field.bounds);
    driver.form.touch(field.window, bounds);
    driver.form.set_focus(Focus::In(Box::new(command.target()?.clone())));
    if field.states.masked {
        return driver.await_reading(field.window).map(|()| StepStatus::Verified);
    }

    let (mut shown, mut since) = (field.value.clone(), driver.desktop.now());
    let is_right = driver.poll(command.timeout, |driver| {
        let now = driver.desktop.node(node)?.value;
        if now != shown {
            (shown, since) = (now, driver.desktop.now());
        }
        // A browser turns a last space into a hard one.
        let is_right =
            shown.as_deref().is_some_and(|shown| shown.replace('\u{a0}', " ") == wanted.replace('\u{a0}', " "));
        (is_right || (shown != field.value && driver.desktop.since(since) >= SETTLING)).then_some(is_right)
    })?;
    // Whoever gave the command may yet accept what the field made of the text.
    let shown = shown.unwrap_or_default();
    let entry = Entry::new(driver, &Command { value: shown.clone(), ..command.clone() }, field.window, bounds);
    driver.form.remember(entry.always_read());
    match is_right {
        Some(true) => Ok(StepStatus::Verified),
        _ => Err(error::wrong_value(&command.target()?.in_words(), &shown, &wanted)),
    }
}

pub(super) fn recheck(driver: &Driver, entry: &Entry, field: &Element) -> Reread {
    let Some(now) = field.node.as_ref().and_then(|node| driver.desktop.node(node)) else { return Reread::Missing };
    let now = now.value.unwrap_or_default();
    if same_value(&entry.command.value, &now) { Reread::Holds(entry.bounds) } else { Reread::Differs(now) }
}
