//! The list of windows. Questions go out in batches, so it takes a few round trips however many there are.

use super::{Title, tree, without_shadow};
use crate::x11::connection::{Atoms, Property, XConnection, Xid, rect};
use crate::x11::error::{XResult, unless_gone};
use crate::{Window, WindowId, WindowRole};
use lea_core::Rect;
use std::collections::{HashMap, HashSet};
use x11rb::cookie::Cookie;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, GetGeometryReply, GetWindowAttributesReply, MapState, QueryTreeReply,
    TranslateCoordinatesReply, WindowClass,
};
use x11rb::rust_connection::RustConnection;

/// A window no wider or taller than this is a toolkit's helper.
const HELPER_SIZE: i32 = 2;

struct ListedWindow {
    window: Window,
    xid: Xid,
    parent: Xid,
    declared_process: Option<u32>,
}

pub fn list(conn: &XConnection) -> XResult<Vec<Window>> {
    conn.discard_events()?;
    let tops = conn.query_tree(conn.root)?.reply()?.children;
    let asked =
        candidates(conn, &tops)?.into_iter().map(|xid| PendingReplies::ask(conn, xid)).collect::<XResult<Vec<_>>>()?;
    let screen = conn.screen()?;
    let mut found = Vec::new();
    for questions in asked {
        found.extend(questions.answers(conn, screen)?);
    }
    name_clients(conn, &mut found)?;
    link_relatives(&mut found);
    Ok(back_to_front(found, &tops))
}

fn candidates(conn: &XConnection, tops: &[Xid]) -> XResult<Vec<Xid>> {
    let stacked = conn.property(conn.root, conn.atoms._NET_CLIENT_LIST_STACKING)?;
    let unordered = conn.property(conn.root, conn.atoms._NET_CLIENT_LIST)?;
    let attributes = tops.iter().map(|top| conn.get_window_attributes(*top)).collect::<Result<Vec<_>, _>>()?;
    let manager = tree::manager(conn)?;
    let mut windows = Vec::new();
    if manager.is_some() {
        windows.extend(stacked.numbers()?.into_iter().chain(unordered.numbers()?));
    }
    for (&top, attributes) in tops.iter().zip(attributes) {
        let Some(attributes) = unless_gone(attributes.reply())? else { continue };
        match manager {
            _ if attributes.map_state != MapState::VIEWABLE => {}
            Some(manager) if !attributes.override_redirect || conn.creator(top) == conn.creator(manager) => {}
            Some(_) => windows.push(top),
            None => windows.extend(tree::content_of(conn, top)?),
        }
    }
    let mut seen = HashSet::new();
    windows.retain(|window| seen.insert(*window));
    Ok(windows)
}

struct PendingReplies<'a> {
    xid: Xid,
    attributes: Cookie<'a, RustConnection, GetWindowAttributesReply>,
    size: Cookie<'a, RustConnection, GetGeometryReply>,
    origin: Cookie<'a, RustConnection, TranslateCoordinatesReply>,
    tree: Cookie<'a, RustConnection, QueryTreeReply>,
    title: Title<'a>,
    class: Property<'a>,
    owner: Property<'a>,
    types: Property<'a>,
    states: Property<'a>,
    process: Property<'a>,
    overlay: Property<'a>,
    margins: Property<'a>,
}

impl<'a> PendingReplies<'a> {
    fn ask(conn: &'a XConnection, xid: Xid) -> XResult<Self> {
        Ok(Self {
            xid,
            title: Title::ask(conn, xid)?,
            class: conn.property(xid, AtomEnum::WM_CLASS)?,
            owner: conn.property(xid, AtomEnum::WM_TRANSIENT_FOR)?,
            types: conn.property(xid, conn.atoms._NET_WM_WINDOW_TYPE)?,
            states: conn.property(xid, conn.atoms._NET_WM_STATE)?,
            process: conn.property(xid, conn.atoms._NET_WM_PID)?,
            overlay: conn.property(xid, conn.atoms._LEA_OVERLAY)?,
            margins: conn.property(xid, conn.atoms._GTK_FRAME_EXTENTS)?,
            // Asked last: if these are answered, the window lived through the questions above.
            size: conn.get_geometry(xid)?,
            origin: conn.translate_coordinates(xid, conn.root, 0, 0)?,
            tree: conn.query_tree(xid)?,
            attributes: conn.get_window_attributes(xid)?,
        })
    }

    fn answers(self, conn: &XConnection, screen: Rect) -> XResult<Option<ListedWindow>> {
        let atoms = &conn.atoms;
        let (Some(size), Some(origin), Some(tree), Some(attributes)) = (
            unless_gone(self.size.reply())?,
            unless_gone(self.origin.reply())?,
            unless_gone(self.tree.reply())?,
            unless_gone(self.attributes.reply())?,
        ) else {
            return Ok(None);
        };
        let bounds = rect(origin.dst_x, origin.dst_y, size.width, size.height);
        let visible = attributes.map_state == MapState::VIEWABLE
            && bounds.overlaps(screen)
            && !self.states.numbers()?.contains(&atoms._NET_WM_STATE_HIDDEN);
        let is_helper = attributes.class == WindowClass::INPUT_ONLY
            || bounds.width.min(bounds.height) <= HELPER_SIZE
            || (attributes.override_redirect && !visible)
            || self.overlay.exists()?;
        let owner = self.owner.number()?.filter(|owner| *owner != x11rb::NONE);
        let role = role(atoms, &self.types.numbers()?, attributes.override_redirect, owner.is_some());
        let Some(role) = role.filter(|_| !is_helper) else { return Ok(None) };
        let bounds = without_shadow(conn, self.xid, bounds, &self.margins.numbers()?, attributes.override_redirect)?;
        let window = Window {
            id: WindowId(self.xid.into()),
            title: self.title.read()?,
            program: self.class.strings()?.into_iter().nth(1).unwrap_or_default(),
            client: 0,
            role,
            owner: owner.map(|owner| WindowId(owner.into())),
            bounds,
            visible,
        };
        Ok(Some(ListedWindow { window, xid: self.xid, parent: tree.parent, declared_process: self.process.number()? }))
    }
}

/// `None` for the furniture of the desktop.
fn role(atoms: &Atoms, types: &[Atom], unmanaged: bool, has_owner: bool) -> Option<WindowRole> {
    let is = |wanted: &[Atom]| types.iter().any(|kind| wanted.contains(kind));
    let menus = [
        atoms._NET_WM_WINDOW_TYPE_POPUP_MENU,
        atoms._NET_WM_WINDOW_TYPE_DROPDOWN_MENU,
        atoms._NET_WM_WINDOW_TYPE_COMBO,
    ];
    if is(&[atoms._NET_WM_WINDOW_TYPE_DOCK, atoms._NET_WM_WINDOW_TYPE_DESKTOP]) {
        None
    } else if is(&[atoms._NET_WM_WINDOW_TYPE_TOOLTIP, atoms._NET_WM_WINDOW_TYPE_DND, atoms._NET_WM_WINDOW_TYPE_SPLASH])
    {
        Some(WindowRole::Tooltip)
    } else if unmanaged || is(&menus) {
        Some(WindowRole::Popup)
    } else if has_owner || is(&[atoms._NET_WM_WINDOW_TYPE_DIALOG]) {
        Some(WindowRole::Dialog)
    } else {
        Some(WindowRole::Main)
    }
}

/// A client is a process when the server and the program agree on its number, and a connection otherwise:
/// programs forwarded by ssh all have the process of ssh. The process also tells apart reused connection numbers.
fn name_clients(conn: &XConnection, found: &mut [ListedWindow]) -> XResult<()> {
    let processes = conn.processes()?;
    let confirmed: HashSet<u32> = (found.iter().map(|found| (conn.creator(found.xid), found.declared_process)))
        .filter(|(connection, declared)| declared.is_some() && processes.get(connection) == declared.as_ref())
        .map(|(connection, _)| connection)
        .collect();
    for found in found {
        let connection = conn.creator(found.xid);
        let process = processes.get(&connection).copied().unwrap_or(0);
        let part = if confirmed.contains(&connection) { 0 } else { connection };
        found.window.client = u64::from(process) << 32 | u64::from(part);
    }
    Ok(())
}

/// Forgets owners that are not listed, and gives popups their program's name, which they often lack.
fn link_relatives(found: &mut [ListedWindow]) {
    let listed: HashSet<WindowId> = found.iter().map(|found| found.window.id).collect();
    let programs: HashMap<u64, String> = (found.iter().map(|found| &found.window))
        .filter(|window| window.role == WindowRole::Main)
        .map(|window| (window.client, window.program.clone()))
        .collect();
    for ListedWindow { window, .. } in found {
        window.owner = window.owner.filter(|owner| *owner != window.id && listed.contains(owner));
        if let (WindowRole::Popup | WindowRole::Tooltip, Some(program)) = (window.role, programs.get(&window.client)) {
            window.program.clone_from(program);
        }
    }
}

/// Follows the server's stacking. A window nested deep in its frame keeps the place that the manager gave it.
fn back_to_front(found: Vec<ListedWindow>, tops: &[Xid]) -> Vec<Window> {
    let mut height = 0;
    let mut stacked = Vec::new();
    for found in found {
        height = tops.iter().position(|top| *top == found.xid || *top == found.parent).unwrap_or(height);
        stacked.push((height, found.window));
    }
    stacked.sort_by_key(|(height, _)| *height);
    stacked.into_iter().map(|(_, window)| window).collect()
}
