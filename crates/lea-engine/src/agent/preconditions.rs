//! Whether an action suits its element, and whether that element may be reached.

use super::messages::{LOOK_AGAIN, described, quoted, refuse};
use super::plan::DISABLED;
use super::request::Act;
use super::selector::same_caption;
use crate::perception::dialogs::DialogFinder;
use crate::perception::snapshot::{WindowCapture, WindowKind};
use crate::replay::halt::Attempt;
use crate::replay::refusal;
use crate::replay::stage::Stage;
use lea_core::{Code, Element, Point, Rect, Role, Wording};
use lea_desktop::{WindowId, WindowRole};
use lea_vision::disclosure;

/// A window that says more is no system prompt.
const LONGEST_PROMPT: usize = 25;

/// Refuses an action that does not suit its element, where it could press it. Says whether it is already done.
pub fn suit(stage: &Stage, capture: &WindowCapture, act: &Act, mut element: Element) -> Attempt<(Element, bool)> {
    use Role::*;
    let (states, what) = (element.states, described(&element));
    let unsuited = |why: &str, next: &str| Err(refuse(Code::WrongAction, format!("The {what} {why}."), next));
    let is_document = |element: &Element| {
        let view = stage.perception.view(capture);
        view.control_at(capture.inside(element.at()))
            .filter(|own| own.role == lea_core::Role::Field)
            .map(|own| capture.placed(own.bounds))
    };
    if matches!(act, Act::Write { .. } | Act::Key(_) | Act::Focus)
        && element.role == Text
        && element.node.is_none()
        && let Some(bounds) = is_document(&element)
    {
        element = crate::perception::elements::element_in(element.window, Field, "", bounds);
        element.states.multiline = !stage.perception.view(capture).is_one_line(bounds);
    }
    let holds = match act {
        Act::Focus if element.abilities.focus => states.focused,
        Act::Write { .. } | Act::Key(_) | Act::Focus if element.role != Field => {
            return unsuited("is not a field", "Name a field; or `click` it, then use `type` or `key` with no target.");
        }
        Act::Write { .. } if states.read_only && !states.disabled => return unsuited("is read-only", LOOK_AGAIN),
        Act::Write { text, .. } if text.contains('\n') && !element.states.multiline => {
            return unsuited("has one line, where a line break would press Enter", "Use a `key` step for Enter.");
        }
        Act::Write { text, appends: true } => text.is_empty(),
        Act::Write { text, .. } => element.node.is_some() && element.value.as_ref() == Some(text),
        Act::Tick(_) if states.checked.is_none() => {
            return unsuited("is not a checkbox or a radio button", "Use `click`.");
        }
        Act::Tick(false) if element.role == Radio && states.checked == Some(true) => {
            return unsuited("cannot be unticked", "`check` another one of its group.");
        }
        Act::Tick(wanted) => states.checked == Some(*wanted),
        Act::Select(option) if element.role == Dropdown => {
            element.node.is_some() && element.value.iter().any(|now| same_caption(now, option))
        }
        Act::Select(_) => states.selected == Some(true),
        Act::Unfold(wanted) if matches!(element.role, Dropdown | Menu) => {
            (list_of(stage, &element).is_some() || states.open == Some(true)) == *wanted
        }
        Act::Unfold(wanted) => {
            let sign = sign_of(stage, capture, &element);
            element.hotspot = sign.map(|(at, _)| at).or(element.hotspot);
            let Some(open) = states.open.or(sign.map(|(_, open)| open)) else {
                return unsuited("does not show that it unfolds", "Use `click` or `double_click`, with an `expect`.");
            };
            open == *wanted
        }
        _ => false,
    };
    if states.disabled && !holds && !matches!(act, Act::Hover | Act::Scroll(_) | Act::Drag(_)) {
        return Err(refuse(DISABLED, format!("The {what} is disabled."), "See what the application still needs."));
    }
    Ok((element, holds))
}

/// The open popup that hangs from `element`.
pub fn list_of(stage: &Stage, element: &Element) -> Option<WindowId> {
    stage
        .snapshot
        .parts(WindowKind::Popup)
        .find(|popup| popup.tracked.window.bounds.gap(element.bounds) <= 12.0)
        .map(WindowCapture::id)
}

/// The arrow before an item that unfolds, on the screen, and whether it says "open".
pub fn sign_of(stage: &Stage, capture: &WindowCapture, element: &Element) -> Option<(Point, bool)> {
    let (view, own) = (stage.perception.view(capture), capture.within(element.bounds));
    let line = view
        .lines
        .iter()
        .filter(|line| line.bounds.overlaps(own) && !line.is_drawing())
        .min_by_key(|line| line.bounds.x)?;
    // The arrow may have been read as a character.
    let word = line.words.iter().find(|word| word.text.chars().filter(|sign| sign.is_alphanumeric()).count() > 1)?;
    let caption = Rect::from_edges(word.bounds.x, line.bounds.y, line.bounds.right(), line.bounds.bottom());
    disclosure(&capture.image, caption, view.text_height).map(|(at, open)| (capture.on_screen(at), open))
}

/// A tree takes requests even behind a dialog, and an agent must not answer the system's own prompts.
pub fn check_reachable(stage: &Stage, capture: &WindowCapture, elements: &[Element]) -> Attempt<()> {
    let (perception, catalogue) = (&stage.perception, stage.setup.catalogue);
    let read = |capture: &WindowCapture| {
        DialogFinder { perception, catalogue, before: &stage.snapshot, familiar: &[], busy: &[] }.whole(capture)
    };
    let blocks = |dialog: &&WindowCapture| {
        let is_modal = perception.tree(stage.desktop, dialog).map(|tree| tree.is_modal);
        dialog.tracked.part == WindowKind::Dialog
            && dialog.tracked.window.role == WindowRole::Dialog
            && is_modal.unwrap_or_else(|| read(dialog).is_message_box())
    };
    if let Some(dialog) = stage.snapshot.0.iter().rev().take_while(|over| over.id() != capture.id()).find(blocks) {
        return Err(refuse(
            Code::DialogOpen,
            format!("The dialog {} is in front.", quoted(dialog.title())),
            "Call `look`, and answer it first.",
        ));
    }
    let has_tree = perception.tree(stage.desktop, capture).is_some();
    let own: Vec<&Element> = elements.iter().filter(|element| element.window == capture.id()).collect();
    let names = |is_button: bool| {
        own.iter().filter(move |own| (own.role == Role::Button) == is_button).map(|own| own.name.clone())
    };
    let text = [capture.title().to_owned()].into_iter().chain(names(false)).collect::<Vec<_>>().join(" ");
    let told = || catalogue.classify(&Wording { text, buttons: names(true).collect(), ..Wording::default() });
    if !has_tree && stage.is_unavailable(capture) {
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
