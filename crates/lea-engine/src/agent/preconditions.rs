//! Whether an action suits its element, and whether that element may be reached.

use super::messages::{LOOK_AGAIN, described, quoted, refuse};
use crate::driver::controls::expander::{arrow, is_open};
use crate::driver::{Driver, StepResult, guards, refusal};
use crate::perception::dialogs::read_whole;
use lea_core::text::same_caption;
use lea_core::{Action, Code, Element, Role, Wording};

use crate::perception::snapshot::{WindowCapture, WindowKind};
use lea_desktop::WindowRole;

/// A window that says more is no system prompt.
const LONGEST_PROMPT: usize = 25;

/// Refuses an action that does not suit its element, where it could press it. Says whether it is already done.
pub fn suit(
    driver: &Driver,
    capture: &WindowCapture,
    (action, text): (&Action, &str),
    mut element: Element,
) -> StepResult<(Element, bool)> {
    use Role::*;
    let (states, what) = (element.states, described(&element));
    let unsuited = |why: &str, next: &str| Err(refuse(Code::WrongAction, format!("The {what} {why}."), next));
    let is_document = |element: &Element| {
        let view = driver.perception().view(capture);
        view.control_at(capture.inside(element.at()))
            .filter(|own| own.role == lea_core::Role::Field)
            .map(|own| capture.placed(own.bounds))
    };
    if matches!(action, Action::Set { .. } | Action::Type { .. } | Action::Key { .. } | Action::Focus {})
        && element.role == Text
        && element.node.is_none()
        && let Some(bounds) = is_document(&element)
    {
        element = crate::perception::elements::element_in(element.window, Field, "", bounds);
        element.states.multiline = !driver.perception().view(capture).is_one_line(bounds);
    }
    let holds = match action {
        Action::Focus {} if element.abilities.focus => states.focused,
        Action::Set { .. } | Action::Type { .. } | Action::Key { .. } | Action::Focus {} if element.role != Field => {
            return unsuited("is not a field", "Name a field; or `click` it, then use `type` or `key` with no target.");
        }
        Action::Set { .. } | Action::Type { .. } if states.read_only && !states.disabled => {
            return unsuited("is read-only", LOOK_AGAIN);
        }
        Action::Set { .. } | Action::Type { .. } if text.contains('\n') && !element.states.multiline => {
            return unsuited("has one line, where a line break would press Enter", "Use a `key` step for Enter.");
        }
        Action::Type { .. } => text.is_empty(),
        Action::Set { .. } => element.node.is_some() && element.value.as_deref() == Some(text),
        Action::Check { .. } | Action::Uncheck { .. } if states.checked.is_none() => {
            return unsuited("is not a checkbox or a radio button", "Use `click`.");
        }
        Action::Uncheck { .. } if element.role == Radio && states.checked == Some(true) => {
            return unsuited("cannot be unticked", "`check` another one of its group.");
        }
        Action::Check { .. } => states.checked == Some(true),
        Action::Uncheck { .. } => states.checked == Some(false),
        Action::Select { .. } if element.role == Dropdown => {
            element.node.is_some() && element.value.iter().any(|now| same_caption(now, text))
        }
        Action::Select { .. } => states.selected == Some(true),
        Action::Expand {} | Action::Collapse {} => {
            let Some(is_open) = is_open(driver, &element) else {
                return unsuited("does not show that it unfolds", "Use `click` or `double_click`, with an `expect`.");
            };
            element.hotspot = arrow(driver, &element).map(|(at, _)| at).or(element.hotspot);
            is_open == (*action == Action::Expand {})
        }
        _ => false,
    };
    if states.disabled && !holds && !matches!(action, Action::Hover {} | Action::Scroll { .. } | Action::Drag { .. }) {
        return Err(refuse(
            Code::Disabled,
            format!("The {what} is disabled."),
            "See what the application still needs.",
        ));
    }
    Ok((element, holds))
}

/// A tree takes requests even behind a dialog, and an agent must not answer the system's own prompts.
pub fn check_reachable(driver: &Driver, capture: &WindowCapture, elements: &[Element]) -> StepResult<()> {
    let (perception, catalogue) = (driver.perception(), driver.services.catalogue);
    let read = |capture: &WindowCapture| read_whole(perception, catalogue, capture);
    let blocks = |dialog: &&WindowCapture| {
        let is_modal = perception.tree(driver.desktop, dialog).map(|tree| tree.is_modal);
        dialog.tracked.part == WindowKind::Dialog
            && dialog.tracked.window.role == WindowRole::Dialog
            && is_modal.unwrap_or_else(|| read(dialog).is_message_box())
    };
    if let Some(dialog) = driver.snapshot().0.iter().rev().take_while(|over| over.id() != capture.id()).find(blocks) {
        return Err(refuse(
            Code::DialogOpen,
            format!("The dialog {} is in front.", quoted(dialog.title())),
            "Call `look`, and answer it first.",
        ));
    }
    let has_tree = perception.tree(driver.desktop, capture).is_some();
    let own: Vec<&Element> = elements.iter().filter(|element| element.window == capture.id()).collect();
    let names = |is_button: bool| {
        own.iter().filter(move |own| (own.role == Role::Button) == is_button).map(|own| own.name.clone())
    };
    let text = [capture.title().to_owned()].into_iter().chain(names(false)).collect::<Vec<_>>().join(" ");
    let told = || catalogue.classify(&Wording { text, buttons: names(true).collect(), ..Wording::default() });
    if !has_tree && guards::is_unavailable(driver, capture) {
        Err(refusal::screen_unavailable())
    } else if own.len() <= LONGEST_PROMPT && if has_tree { told() } else { read(capture).kind }.is_security() {
        Err(refuse(
            Code::SecurityDialog,
            "This is a security prompt, which only a person may answer.",
            "Ask the person.",
        ))
    } else {
        Ok(())
    }
}
