//! A window's classic menu bar, read and chosen from without opening it.

use super::address::{Address, Source};
use super::names;
use super::send_message::Messenger;
use crate::win32::windows::{Handle, rect};
use crate::{Abilities, Element};
use lea_core::{Rect, Role, States};
use windows::Win32::Foundation::RECT;
use windows::Win32::UI::WindowsAndMessaging::{
    GetMenu, GetMenuInfo, GetMenuItemCount, GetMenuItemInfoW, GetMenuItemRect, HMENU, MENUINFO, MENUITEMINFOW,
    MFS_CHECKED, MFS_DISABLED, MIIM_ID, MIIM_STATE, MIIM_STRING, MIIM_SUBMENU, MIM_STYLE, MNS_NOTIFYBYPOS, WM_COMMAND,
    WM_INITMENU, WM_INITMENUPOPUP, WM_MENUCOMMAND,
};
use windows::core::PWSTR;

struct Item {
    /// The menu that holds it.
    menu: HMENU,
    position: u32,
    name: String,
    command: u32,
    submenu: Option<HMENU>,
    is_checked: bool,
    /// It, or an item on the way to it.
    is_disabled: bool,
}

pub fn titles(window: Handle, view: Rect) -> Vec<Element> {
    let mut titles = bar(window).map(|bar| list(&Address::new(Source::Menu, window), bar)).unwrap_or_default();
    titles.retain(|title| title.bounds.overlaps(view));
    titles
}

/// `None` as well for a separator, and for an item that its program draws without giving its text.
pub fn node(address: &Address) -> Option<Element> {
    let item = find(address).filter(|item| !item.name.is_empty())?;
    // A popup is found by the system, and only while it shows.
    let (mut place, holder) = (RECT::default(), (address.path.len() == 1).then(|| address.window.raw()));
    // SAFETY: `place` outlives the call.
    let is_placed = unsafe { GetMenuItemRect(holder, item.menu, item.position, &mut place) }.is_ok();
    Some(Element {
        node: Some(address.id(&item.name)),
        // Nothing tells an item that is not ticked from one that cannot be.
        states: States { checked: item.is_checked.then_some(true), disabled: item.is_disabled, ..States::default() },

        abilities: Abilities { press: item.submenu.is_none(), ..Abilities::default() },
        name: item.name,
        ..Element::new(Role::Menu, if is_placed { rect(place) } else { Rect::default() })
    })
}

pub fn items(messenger: Messenger, address: &Address) -> Option<Vec<Element>> {
    let (item, window) = (find(address)?, address.window);
    let submenu = item.submenu?;
    // Programs fill, tick and grey a menu when they hear that it is about to open.
    if address.path.len() == 1 {
        messenger.ask(window, WM_INITMENU, item.menu.0 as isize, 0)?;
    }
    messenger.ask(window, WM_INITMENUPOPUP, submenu.0 as isize, item.position as isize)?;
    Some(list(address, find(address)?.submenu?))
}

pub fn press(address: &Address) -> Option<()> {
    let (item, window) = (find(address).filter(|item| item.submenu.is_none())?, address.window);
    let mut info = MENUINFO { cbSize: size_of::<MENUINFO>() as u32, fMask: MIM_STYLE, ..Default::default() };
    // SAFETY: `info` states its size.
    let _ = unsafe { GetMenuInfo(bar(window)?, &mut info) };
    let is_posted = match info.dwStyle.contains(MNS_NOTIFYBYPOS) {
        true => window.post(WM_MENUCOMMAND, item.position as usize, item.menu.0 as isize),
        false => window.post(WM_COMMAND, item.command as usize, 0),
    };
    is_posted.then_some(())
}

fn bar(window: Handle) -> Option<HMENU> {
    // SAFETY: it takes plain values.
    Some(unsafe { GetMenu(window.raw()) }).filter(|bar| !bar.is_invalid())
}

fn list(address: &Address, menu: HMENU) -> Vec<Element> {
    // SAFETY: the system checks the handle.
    (0..unsafe { GetMenuItemCount(Some(menu)) }).filter_map(|position| node(&address.child(position))).collect()
}

fn find(address: &Address) -> Option<Item> {
    let (first, rest) = address.path.split_first()?;
    rest.iter().try_fold(read(bar(address.window)?, *first as u32)?, |above, position| {
        let item = read(above.submenu?, *position as u32)?;
        Some(Item { is_disabled: item.is_disabled || above.is_disabled, ..item })
    })
}

fn read(menu: HMENU, position: u32) -> Option<Item> {
    let mut buffer = [0; 512];
    let mut info = MENUITEMINFOW {
        cbSize: size_of::<MENUITEMINFOW>() as u32,
        fMask: MIIM_ID | MIIM_STATE | MIIM_STRING | MIIM_SUBMENU,
        dwTypeData: PWSTR(buffer.as_mut_ptr()),
        cch: buffer.len() as u32,
        ..Default::default()
    };
    // SAFETY: `info` states its size, and that of the buffer.
    unsafe { GetMenuItemInfoW(menu, position, true, &mut info) }.ok()?;
    let caption = String::from_utf16_lossy(buffer.split(|unit| *unit == 0).next()?);
    Some(Item {
        menu,
        position,
        name: names::without_mnemonic(names::without_shortcut(&caption)),
        command: info.wID,
        submenu: Some(info.hSubMenu).filter(|submenu| !submenu.is_invalid()),
        is_checked: info.fState.contains(MFS_CHECKED),
        is_disabled: info.fState.0 & MFS_DISABLED.0 != 0,
    })
}

#[cfg(test)]
mod tests {
    use crate::win32::Win32;
    use crate::{Accessibility, Element, Request, Windows};
    use windows::Win32::UI::WindowsAndMessaging::*;
    use windows::core::w;

    /// The window is this process's own, since Wine shows no other's menu.
    #[test]
    fn a_leaf_is_chosen_without_opening_its_menu() {
        // SAFETY: the texts are constants.
        let form = unsafe {
            let (bar, file, more) = (CreateMenu().unwrap(), CreatePopupMenu().unwrap(), CreatePopupMenu().unwrap());
            AppendMenuW(more, MF_CHECKED, 9, w!("R&&&D")).unwrap();
            AppendMenuW(file, MF_GRAYED, 7, w!("&Print\tCtrl+P")).unwrap();
            AppendMenuW(file, MF_SEPARATOR, 0, None).unwrap();
            AppendMenuW(file, MF_POPUP, more.0 as usize, w!("&Send to")).unwrap();
            AppendMenuW(bar, MF_POPUP, file.0 as usize, w!("&File")).unwrap();
            let (plain, style) = (WINDOW_EX_STYLE(0), WS_OVERLAPPEDWINDOW | WS_VISIBLE);
            CreateWindowExW(plain, w!("#32770"), w!("Menus"), style, 99, 99, 300, 200, None, Some(bar), None, None)
        };
        let (form, desktop) = (form.unwrap(), Win32::open().unwrap());
        let window = desktop.windows().unwrap().into_iter().find(|window| window.title == "Menus").unwrap();
        // This thread cannot answer COM while it waits for it.
        desktop.trees.own.slow.start(window.id.into());
        let names = |nodes: &[Element]| nodes.iter().map(|node| node.name.clone()).collect::<Vec<_>>();
        let titles = desktop.tree(&window, None).unwrap().nodes;
        let items = desktop.items(titles[0].node.as_ref().unwrap());
        let leaves = desktop.items(items[1].node.as_ref().unwrap());
        assert_eq!([names(&titles), names(&items), names(&leaves)].concat(), ["File", "Print", "Send to", "R&D"]);
        assert!(window.bounds.contains(titles[0].bounds.centre()) && items[0].states.disabled);
        assert!(leaves[0].abilities.press && !items[1].abilities.press && leaves[0].states.checked == Some(true));

        [&items[0], &items[1], &leaves[0]]
            .iter()
            .for_each(|item| desktop.request(item.node.as_ref().unwrap(), Request::Press));
        let mut message = MSG::default();
        let mut take = || {
            // SAFETY: `message` outlives the call.
            unsafe { PeekMessageW(&mut message, Some(form), WM_COMMAND, WM_COMMAND, PM_REMOVE) }
                .as_bool()
                .then_some(message.wParam.0)
        };
        assert_eq!([take(), take()], [Some(9), None]);
        // SAFETY: it takes plain values.
        unsafe { DestroyWindow(form) }.unwrap();
    }
}
