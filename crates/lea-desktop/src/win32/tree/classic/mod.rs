//! The system's classic controls, read by messages.

mod kind;
mod lists;
mod requests;

pub use lists::items;
pub use requests::carry_out;

use super::address::{Address, Source};
use super::line::Line;
use super::{add, names};
use crate::win32::session::metric;
use crate::win32::windows::Handle;
use crate::{Abilities, Element, Tree};
use kind::{Kind, has};
use lea_core::{Rect, Role, States};
use windows::Win32::UI::Controls::EM_GETPASSWORDCHAR;
use windows::Win32::UI::WindowsAndMessaging::{
    BM_GETCHECK, CB_GETDROPPEDSTATE, ES_MULTILINE, ES_PASSWORD, ES_READONLY, SM_CYMENU,
};

const SS_NOPREFIX: i32 = 0x80;

pub fn is_classic(window: Handle) -> bool {
    Kind::of(window).is_some()
}

/// Adds a classic control, or a list's rows, but not the windows inside it.
pub fn gather(line: Line, window: Handle, view: Rect, tree: &mut Tree) {
    match Kind::of(window) {
        Some(Kind::List) => drop(lists::gather_rows(line, window, view, tree)),
        Some(kind) => describe(line, window, kind).into_iter().for_each(|node| add(tree, node, view)),
        None => {}
    }
}

pub fn node(line: Line, address: &Address) -> Option<Element> {
    let window = Some(address.window).filter(|window| window.lineage().all(Handle::shows))?;
    let node = match (Kind::of(window)?, &address.path[..]) {
        (Kind::Dropdown, [index]) => return lists::option(line, window, *index),
        (Kind::List, [index]) => lists::row(line, window, *index)?,
        (kind, _) => describe(line, window, kind)?,
    };
    // As in the tree, unless it is out of view.
    let shown = window.lineage().skip(1).map(Handle::client).fold(node.bounds, Rect::intersection);
    Some(if shown.is_empty() { node } else { Element { bounds: shown, ..node } })
}

fn describe(line: Line, window: Handle, kind: Kind) -> Option<Element> {
    let mut node = Element {
        node: Some(Address::new(Source::Classic, window).id("")),
        states: States { disabled: is_greyed(window), focused: window.has_focus(), ..States::default() },
        ..Element::new(Role::Text, window.whole())
    };
    let text = || line.text(window).map(|units| names::value(&units));
    let caption = || text().map(|caption| names::without_mnemonic(&caption));
    match kind {
        Kind::Field => {
            node.role = Role::Field;
            node.states.masked = has(window, ES_PASSWORD) || line.ask(window, EM_GETPASSWORDCHAR, 0, 0)? != 0;
            node.states.read_only = has(window, ES_READONLY);
            node.states.multiline = has(window, ES_MULTILINE);
            node.value = if node.states.masked { None } else { text() };
            node.abilities.edit = !node.states.read_only;
        }
        Kind::Button => (node.role, node.name, node.abilities.press) = (Role::Button, caption()?, true),
        Kind::Checkbox { .. } | Kind::Radio { .. } => {
            let role = if matches!(kind, Kind::Radio { .. }) { Role::Radio } else { Role::Checkbox };
            (node.role, node.name, node.abilities.press) = (role, caption()?, true);
            // The third state is neither.
            node.states.checked = Some(line.ask(window, BM_GETCHECK, 0, 0)?).filter(|mark| *mark < 2).map(|on| on == 1);
        }
        Kind::Dropdown => {
            (node.role, node.value) = (Role::Dropdown, text());
            node.states.open = Some(line.ask(window, CB_GETDROPPEDSTATE, 0, 0)? != 0);
        }
        Kind::Label if has(window, SS_NOPREFIX) => node.name = text()?.trim().to_owned(),
        Kind::Label => node.name = caption()?,
        // Only the caption, on the upper edge of the frame.
        Kind::Group => (node.name, node.bounds.height) = (caption()?, node.bounds.height.min(metric(SM_CYMENU))),
        Kind::List => return None,
    }
    (node.role != Role::Text || !node.name.is_empty()).then_some(node)
}

/// A modal dialog disables the top-level window, which greys nothing.
fn is_greyed(control: Handle) -> bool {
    control.lineage().any(|window| window.is_disabled() && window.parent().is_some())
}
