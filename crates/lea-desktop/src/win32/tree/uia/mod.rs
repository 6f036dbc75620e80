//! UI Automation. Its nodes claim no ability, since WPF, XAML and browsers may take the foreground over a request.

mod client;
mod element;
mod walk;

pub use client::Client;

use super::address::Address;
use super::com::StrictVariant;
use super::send_message::Messenger;
use crate::win32::windows::Handle;
use crate::{Element, Request, Tree};
use element::UiaElement;
use lea_core::{Rect, Role};
use walk::Walk;
use windows::Win32::UI::Accessibility::*;
use windows::core::{BSTR, Interface};

const MOST_ITEMS: usize = 2000;

/// `has_menu` says that the menu bar has been read already.
pub fn tree(messenger: Messenger, top: Handle, view: Rect, has_menu: bool) -> Option<Tree> {
    element::forget_if_many();
    let client = Client::new(messenger)?;
    let root = client.root(top)?;
    let is_modal = root.flag(UIA_WindowIsModalPropertyId) == Some(true);
    // One request cannot be limited, and would have a grid make an element of each of its cells.
    let whole = client.is_free_of_lists(&root).then(|| client.with(&root, TreeScope_Subtree)).flatten();
    let mut walk = Walk { client: &client, top, has_menu, is_cached: whole.is_some(), tree: Tree::default() };
    walk.below(&whole.unwrap_or(root), view, 0)?;
    Some(Tree { is_modal, ..walk.tree })
}

pub fn node(messenger: Messenger, address: &Address) -> Option<Element> {
    let (element, role) = element::from_cache(address)?;
    Client::new(messenger)?.with(&element, TreeScope_Element)?.describe(address.window, role)
}

pub fn items(messenger: Messenger, address: &Address) -> Option<Vec<Element>> {
    let (client, mut items) = (Client::new(messenger)?, Vec::new());
    let mut holders = vec![element::from_cache(address)?.0];
    // A popup or a list may lie between a menu and its items.
    while let Some(holder) = holders.pop() {
        for child in client.one_by_one(&holder, MOST_ITEMS + 1) {
            match child.kind() {
                kind if [UIA_MenuItemControlTypeId, UIA_ListItemControlTypeId].contains(&kind) => {
                    items.extend(child.describe(address.window, Role::Menu));
                }
                _ if child.role().is_none() => holders.push(child),
                _ => {}
            }
        }
    }
    (items.len() <= MOST_ITEMS && !messenger.is_late()).then_some(items)
}

pub fn perform(messenger: Messenger, address: &Address, request: Request) -> Option<()> {
    let element = Client::new(messenger)?.with(&element::from_cache(address)?.0, TreeScope_Element)?;
    let choice = || pattern::<IUIAutomationSelectionItemPattern>(messenger, &element, UIA_SelectionItemPatternId);
    let value = || pattern::<IUIAutomationValuePattern>(messenger, &element, UIA_ValuePatternId);
    let fold = || pattern::<IUIAutomationExpandCollapsePattern>(messenger, &element, UIA_ExpandCollapsePatternId);
    // SAFETY: the texts outlive their calls, and the others take nothing.
    let outcome = unsafe {
        match request {
            Request::Press => match pattern::<IUIAutomationInvokePattern>(messenger, &element, UIA_InvokePatternId) {
                Some(button) => button.Invoke(),
                None => match pattern::<IUIAutomationTogglePattern>(messenger, &element, UIA_TogglePatternId) {
                    Some(toggle) => toggle.Toggle(),
                    None => choice()?.Select(),
                },
            },
            Request::SetText(text) => value()?.SetValue(&text.into()),
            Request::Append(_) if element.is_masked() => return None,
            Request::Append(text) => {
                let old = element.live(UIA_ValueValuePropertyId);
                let units: Vec<u16> = old.units()?.iter().copied().chain(text.encode_utf16()).collect();
                value()?.SetValue(&BSTR::from_wide(&units))
            }
            Request::Focus => element.0.SetFocus(),
            Request::Select => choice()?.Select(),
            Request::Open(true) => fold()?.Expand(),
            Request::Open(false) => fold()?.Collapse(),
        }
    };
    outcome.ok()
}

/// `None` as well when the caller has stopped waiting, so that nothing is done long after it was asked for.
fn pattern<T: Interface>(messenger: Messenger, element: &UiaElement, id: UIA_PATTERN_ID) -> Option<T> {
    // SAFETY: the system is told which interface is wanted.
    unsafe { element.0.GetCurrentPatternAs(id) }.ok().filter(|_| !messenger.is_late())
}
