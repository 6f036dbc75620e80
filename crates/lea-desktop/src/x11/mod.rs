//! The desktop of an X server, described in `docs/internals/x11.md`.

mod backend;
mod background_input;
mod capture;
mod connection;
mod diagnose;
mod error;
mod exercise_form;
mod input;
mod keyboard;
mod listen;
mod overlay;
mod private;
mod toolkit;
mod wait;
mod windows;

pub use backend::X11Backend;

use crate::atspi::Trees;
use crate::backend::Backend;
use crate::{
    CancelCheck, Capabilities, Capture, Desktop, Input, InputLock, Listener, OverlayBackend, OverlayEventHandler, Pace,
    PostCapabilities, PrivateAddress, Viewer, Window, WindowId, Windows, locked,
};
use capture::{Capturer, Changes, Repaint};
use connection::{XConnection, Xid};
use error::{XResult, unless_gone};
use input::{Injector, Lock};
use lea_core::{Button, Chord, Image, Modifiers, Point, Rect, Result};
use overlay::X11Overlay;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use windows::tree;
use x11rb::protocol::randr::{self, ConnectionExt as _};

pub struct X11 {
    conn: XConnection,
    capturer: Capturer,
    changes: Changes,
    injector: Arc<Mutex<Injector>>,
    injector_id: u32,
    trees: Mutex<Trees>,
    /// By client.
    toolkits: Mutex<HashMap<u64, PostCapabilities>>,
    /// Held while posted text borrows keycodes.
    keymap_lock: Mutex<Option<Lock>>,
    address: Option<PrivateAddress>,
}

fn connect(name: &str) -> XResult<XConnection> {
    if name.is_empty() {
        return Err(error::no_display());
    }
    let conn = XConnection::connect(name)?;
    if is_xwayland(&conn)? { Err(error::wayland()) } else { Ok(conn) }
}

/// Before version 23 it has no extension of its own, and shows only in the names of its outputs.
fn is_xwayland(conn: &XConnection) -> XResult<bool> {
    if conn.has("XWAYLAND")? {
        return Ok(true);
    }
    if !conn.has(randr::X11_EXTENSION_NAME)? {
        return Ok(false);
    }
    let resources = unless_gone(conn.randr_get_screen_resources_current(conn.root)?.reply())?;
    let Some(&output) = resources.as_ref().and_then(|resources| resources.outputs.first()) else { return Ok(false) };
    let output = unless_gone(conn.randr_get_output_info(output, x11rb::CURRENT_TIME)?.reply())?;
    Ok(output.is_some_and(|output| output.name.starts_with(b"XWAYLAND")))
}

fn process_of(window: &Window) -> u32 {
    (window.client >> 32) as u32
}

fn window_id(xid: Xid) -> WindowId {
    WindowId(xid.into())
}

impl X11 {
    pub fn open(name: &str) -> XResult<Self> {
        Self::over(connect(name)?, None)
    }

    fn over(conn: XConnection, address: Option<PrivateAddress>) -> XResult<Self> {
        let injector = Injector::new(conn.connect_again()?)?;
        Ok(Self {
            capturer: Capturer::new(&conn)?,
            changes: Changes::start(conn.connect_again()?)?,
            injector_id: injector.identity(),
            injector: Arc::new(Mutex::new(injector)),
            trees: Mutex::default(),
            toolkits: Mutex::default(),
            keymap_lock: Mutex::default(),
            address,
            conn,
        })
    }
}

impl Windows for X11 {
    fn windows(&self) -> Result<Vec<Window>> {
        Ok(windows::list(&self.conn)?)
    }

    fn focused(&self) -> Result<Option<WindowId>> {
        Ok(tree::focused(&self.conn)?.map(window_id))
    }

    fn window_at(&self, point: Point) -> Result<Option<WindowId>> {
        Ok(tree::window_at(&self.conn, point)?.map(window_id))
    }

    fn activate(&self, window: WindowId) -> Result<()> {
        Ok(Xid::try_from(window.0).map_or(Ok(()), |xid| windows::activate(&self.conn, xid))?)
    }

    fn wait_input_idle(&self, window: WindowId) -> Result<()> {
        Ok(Xid::try_from(window.0).map_or(Ok(()), |xid| wait::until_input_read(&self.conn, xid).map(drop))?)
    }

    fn screen(&self) -> Result<Rect> {
        Ok(self.conn.screen()?)
    }
}

impl X11 {
    fn picture(&self, window: &Window, repaint: Repaint) -> Result<Option<Image>> {
        let Ok(xid) = Xid::try_from(window.id.0) else { return Ok(None) };
        self.changes.watch(xid)?;
        Ok(self.capturer.capture(&self.conn, xid, window.bounds, repaint)?)
    }
}

impl Capture for X11 {
    fn capture(&self, window: &Window) -> Result<Option<Image>> {
        self.picture(window, Repaint::Finished)
    }

    fn capture_now(&self, window: &Window) -> Result<Option<Image>> {
        self.picture(window, Repaint::Begun)
    }

    fn wait_for_change(&self, timeout: Duration) -> Result<bool> {
        Ok(self.changes.wait(timeout)?)
    }
}

impl Input for X11 {
    fn lock_input(&self) -> Result<InputLock> {
        Ok(InputLock(Box::new(Lock::take(self.conn.connect_again()?, &self.injector)?)))
    }

    fn is_locked_by_another(&self) -> Result<bool> {
        Ok(Lock::is_held(&self.conn)? && !locked(&self.injector).is_locked)
    }

    fn set_cancel_check(&self, should_continue: CancelCheck) {
        locked(&self.injector).should_continue = Some(should_continue);
    }

    fn idle(&self) -> Result<Duration> {
        Ok(input::idle(&self.conn)?)
    }

    fn pointer(&self) -> Result<Point> {
        Ok(self.conn.pointer()?)
    }

    fn move_pointer(&self, to: Point) -> Result<()> {
        Ok(locked(&self.injector).move_pointer(to)?)
    }

    fn click(&self, at: Point, button: Button, count: u8, held: Modifiers, pace: Pace) -> Result<()> {
        Ok(locked(&self.injector).click(at, button, count, held, pace)?)
    }

    fn drag(&self, from: Point, to: Point) -> Result<()> {
        Ok(locked(&self.injector).drag(from, to)?)
    }

    fn scroll(&self, at: Point, notches: Point) -> Result<()> {
        Ok(locked(&self.injector).scroll(at, notches)?)
    }

    fn press(&self, chord: Chord) -> Result<()> {
        Ok(locked(&self.injector).press(chord)?)
    }

    fn press_if(&self, chord: Chord, should_continue: &mut dyn FnMut() -> bool) -> Result<bool> {
        Ok(input::press_if(&self.injector, chord, should_continue)?)
    }

    fn check_typable(&self, text: &str, through: Option<Viewer>) -> Result<()> {
        Ok(locked(&self.injector).check_typable(text, through).map(drop)?)
    }

    fn type_text(&self, text: &str, pace: Duration, should_continue: &mut dyn FnMut() -> bool) -> Result<usize> {
        Ok(input::type_text(&self.injector, text, pace, should_continue)?)
    }
}

impl crate::Clock for X11 {}

impl Desktop for X11 {
    fn capabilities(&self) -> Capabilities {
        X11Backend.capabilities()
    }

    fn private_address(&self) -> Option<&PrivateAddress> {
        self.address.as_ref()
    }

    fn blank_clipboard(&self) -> Result<()> {
        if self.conn.is_private() { Ok(private::clipboard::blank(&self.conn)?) } else { crate::clipboard::blank() }
    }

    fn clipboard_text(&self) -> Option<String> {
        if self.conn.is_private() { private::clipboard::text(&self.conn).ok()? } else { crate::clipboard::text() }
    }

    fn overlay(&self, on_event: OverlayEventHandler) -> Result<Box<dyn OverlayBackend>> {
        Ok(Box::new(X11Overlay::open(self.conn.connect_again()?, self.desk().is_some(), on_event)?))
    }

    fn listen(&self) -> Result<Listener> {
        Ok(listen::start(&self.conn, self.injector_id)?)
    }
}
