//! The rows of a list box, and the options of a drop-down list.

use super::is_greyed;
use super::kind::{ControlKind, has};
use crate::win32::tree::add;
use crate::win32::tree::address::{Address, Source};
use crate::win32::tree::send_message::Messenger;
use crate::win32::windows::Handle;
use crate::{Abilities, Element, Tree};
use lea_core::{Rect, Role, States};
use windows::Win32::UI::WindowsAndMessaging::{
    CB_GETCOUNT, CB_GETCURSEL, CB_GETDROPPEDSTATE, CB_GETLBTEXT, CB_GETLBTEXTLEN, LB_GETCOUNT, LB_GETSEL, LB_GETTEXT,
    LB_GETTEXTLEN, LB_GETTOPINDEX, LBS_NOSEL,
};

const MOST_ITEMS: i32 = 2000;

/// Only those that show are read, however long the list.
pub fn collect_rows(messenger: Messenger, list: Handle, view: Rect, tree: &mut Tree) -> Option<()> {
    let (count, top) = (messenger.ask(list, LB_GETCOUNT, 0, 0)?, messenger.ask(list, LB_GETTOPINDEX, 0, 0)?);
    let (inside, mut unread) = (list.client(), usize::try_from(count).ok()?);
    for row in (top..count).map_while(|index| row(messenger, list, index).filter(|row| row.bounds.overlaps(inside))) {
        add(tree, row, view);
        unread = unread.saturating_sub(1);
    }
    tree.out_of_view += unread;
    Some(())
}

pub fn row(messenger: Messenger, list: Handle, index: i32) -> Option<Element> {
    let name = messenger.item_text(list, [LB_GETTEXTLEN, LB_GETTEXT], index)?;
    let (is_selected, whole) =
        (messenger.ask(list, LB_GETSEL, index as isize, 0)? > 0, messenger.item_box(list, index)?);
    let bounds = Some(whole.intersection(list.client())).filter(|shown| !shown.is_empty()).unwrap_or(whole);
    let selected = (!has(list, LBS_NOSEL)).then_some(is_selected);
    let mut row = item(list, index, Role::Row, &name, selected, bounds);
    row.states.focused = is_selected && list.has_focus();
    Some(row)
}

pub fn items(messenger: Messenger, address: &Address) -> Option<Vec<Element>> {
    let list = Some(address.window)
        .filter(|list| ControlKind::of(*list) == Some(ControlKind::Dropdown) && address.path.is_empty())?;
    let count = messenger.ask(list, CB_GETCOUNT, 0, 0).filter(|count| *count <= MOST_ITEMS)?;
    let (chosen, popup) = (messenger.ask(list, CB_GETCURSEL, 0, 0)?, popup(messenger, list));
    (0..count).map(|index| option_among(messenger, list, index, chosen, popup)).collect()
}

pub fn option(messenger: Messenger, list: Handle, index: i32) -> Option<Element> {
    option_among(messenger, list, index, messenger.ask(list, CB_GETCURSEL, 0, 0)?, popup(messenger, list))
}

/// Its box is empty unless it shows.
fn option_among(messenger: Messenger, list: Handle, index: i32, chosen: i32, popup: Option<Handle>) -> Option<Element> {
    let name = messenger.item_text(list, [CB_GETLBTEXTLEN, CB_GETLBTEXT], index)?;
    let bounds = popup.and_then(|popup| Some(messenger.item_box(popup, index)?.intersection(popup.client())));
    Some(item(list, index, Role::Menu, &name, Some(index == chosen), bounds.unwrap_or_default()))
}

/// The list box of a drop-down list that is open. `GetComboBoxInfo` would name it, but has no timeout.
fn popup(messenger: Messenger, list: Handle) -> Option<Handle> {
    messenger.ask(list, CB_GETDROPPEDSTATE, 0, 0).filter(|is_open| *is_open != 0)?;
    let mut own = Handle::all().into_iter().filter(|window| window.process() == list.process());
    own.find(|window| window.shows() && window.class() == "ComboLBox")
}

fn item(list: Handle, index: i32, role: Role, name: &str, selected: Option<bool>, bounds: Rect) -> Element {
    Element {
        node: Some(Address::new(Source::Classic, list).child(index).id(name)),
        name: name.trim().to_owned(),
        states: States { selected, disabled: is_greyed(list), ..States::default() },
        abilities: Abilities { select: selected.is_some(), ..Abilities::default() },
        ..Element::new(role, bounds)
    }
}
