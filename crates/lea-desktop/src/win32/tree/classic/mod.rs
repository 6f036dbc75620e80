//! The system's classic controls, read by messages.

mod kind;
mod lists;
mod requests;

pub use lists::items;
pub use requests::perform;

use super::address::{Address, Source};
use super::send_message::Messenger;
use super::{add, names};
use crate::win32::session::metric;
use crate::win32::windows::Handle;
use crate::{Element, Tree};
use kind::{ControlKind, has};
use lea_core::{Rect, Role, States};
use windows::Win32::UI::Controls::EM_GETPASSWORDCHAR;
use windows::Win32::UI::WindowsAndMessaging::{
    BM_GETCHECK, CB_GETDROPPEDSTATE, ES_MULTILINE, ES_PASSWORD, ES_READONLY, SM_CYMENU,
};

const SS_NOPREFIX: i32 = 0x80;

pub fn is_classic(window: Handle) -> bool {
    ControlKind::of(window).is_some()
}

/// Adds a classic control, or a list's rows, but not the windows inside it.
pub fn collect_nodes(messenger: Messenger, window: Handle, view: Rect, tree: &mut Tree) {
    match ControlKind::of(window) {
        Some(ControlKind::List) => drop(lists::collect_rows(messenger, window, view, tree)),
        Some(kind) => describe(messenger, window, kind).into_iter().for_each(|node| add(tree, node, view)),
        None => {}
    }
}

pub fn node(messenger: Messenger, address: &Address) -> Option<Element> {
    let window = Some(address.window).filter(|window| window.ancestors().all(Handle::shows))?;
    let node = match (ControlKind::of(window)?, &address.path[..]) {
        (ControlKind::Dropdown, [index]) => return lists::option(messenger, window, *index),
        (ControlKind::List, [index]) => lists::row(messenger, window, *index)?,
        (kind, _) => describe(messenger, window, kind)?,
    };
    // As in the tree, unless it is out of view.
    let shown = window.ancestors().skip(1).map(Handle::client).fold(node.bounds, Rect::intersection);
    Some(if shown.is_empty() { node } else { Element { bounds: shown, ..node } })
}

fn describe(messenger: Messenger, window: Handle, kind: ControlKind) -> Option<Element> {
    let mut node = Element {
        node: Some(Address::new(Source::Classic, window).id("")),
        states: States { disabled: is_greyed(window), focused: window.has_focus(), ..States::default() },
        ..Element::new(Role::Text, window.whole())
    };
    let text = || messenger.text(window).map(|units| names::value(&units));
    let caption = || text().map(|caption| names::without_mnemonic(&caption));
    match kind {
        ControlKind::Field => {
            node.role = Role::Field;
            node.states.masked = has(window, ES_PASSWORD) || messenger.ask(window, EM_GETPASSWORDCHAR, 0, 0)? != 0;
            node.states.read_only = has(window, ES_READONLY);
            node.states.multiline = has(window, ES_MULTILINE);
            node.value = if node.states.masked { None } else { text() };
            node.abilities.edit = !node.states.read_only;
        }
        ControlKind::Button => (node.role, node.name, node.abilities.press) = (Role::Button, caption()?, true),
        ControlKind::Checkbox { .. } | ControlKind::Radio { .. } => {
            let role = if matches!(kind, ControlKind::Radio { .. }) { Role::Radio } else { Role::Checkbox };
            (node.role, node.name, node.abilities.press) = (role, caption()?, true);
            // The third state is neither.
            node.states.checked =
                Some(messenger.ask(window, BM_GETCHECK, 0, 0)?).filter(|state| *state < 2).map(|on| on == 1);
        }
        ControlKind::Dropdown => {
            (node.role, node.value) = (Role::Dropdown, text());
            node.states.open = Some(messenger.ask(window, CB_GETDROPPEDSTATE, 0, 0)? != 0);
        }
        ControlKind::Label if has(window, SS_NOPREFIX) => node.name = text()?.trim().to_owned(),
        ControlKind::Label => node.name = caption()?,
        // Only the caption, on the upper edge of the frame.
        ControlKind::Group => (node.name, node.bounds.height) = (caption()?, node.bounds.height.min(metric(SM_CYMENU))),
        ControlKind::List => return None,
    }
    (node.role != Role::Text || !node.name.is_empty()).then_some(node)
}

/// A modal dialog disables the top-level window, which greys nothing.
fn is_greyed(control: Handle) -> bool {
    control.ancestors().any(|window| window.is_disabled() && window.parent().is_some())
}
