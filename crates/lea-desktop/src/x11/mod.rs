//! The desktop of an X server, described in `docs/x11.md`.

mod backdoor;
mod backend;
mod capture;
mod diagnose;
mod failure;
mod glass;
mod input;
mod keyboard;
mod link;
mod listen;
mod toolkit;
mod wait;
mod windows;
mod xvfb;

pub use backend::X11Backend;

use crate::atspi::Trees;
use crate::backend::Backend;
use crate::{
    Capabilities, Capture, Desktop, GoOn, Input, InputLock, Listener, OverlayBackend, Pace, PostCapabilities, Replies,
    Window, WindowId, Windows, locked,
};
use capture::{Camera, Changes, Repaint};
use failure::{Outcome, unless_gone};
use glass::X11Glass;
use input::{Hands, Lock};
use lea_core::{Button, Chord, Image, Modifiers, Point, Rect, Result};
use link::{Link, Xid};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use windows::tree;
use x11rb::protocol::randr::{self, ConnectionExt as _};

pub struct X11 {
    link: Link,
    camera: Camera,
    changes: Changes,
    hands: Arc<Mutex<Hands>>,
    hands_identity: u32,
    trees: Mutex<Trees>,
    /// By client.
    toolkits: Mutex<HashMap<u64, PostCapabilities>>,
    /// Held while posted text borrows keycodes.
    keymap_lock: Mutex<Option<Lock>>,
}

fn connect(name: &str) -> Outcome<Link> {
    if name.is_empty() {
        return Err(failure::no_display());
    }
    let link = Link::connect(name)?;
    if is_xwayland(&link)? { Err(failure::wayland()) } else { Ok(link) }
}

/// Before version 23 it has no extension of its own, and shows only in the names of its outputs.
fn is_xwayland(link: &Link) -> Outcome<bool> {
    if link.has("XWAYLAND")? {
        return Ok(true);
    }
    if !link.has(randr::X11_EXTENSION_NAME)? {
        return Ok(false);
    }
    let resources = unless_gone(link.randr_get_screen_resources_current(link.root)?.reply())?;
    let Some(&output) = resources.as_ref().and_then(|resources| resources.outputs.first()) else { return Ok(false) };
    let output = unless_gone(link.randr_get_output_info(output, x11rb::CURRENT_TIME)?.reply())?;
    Ok(output.is_some_and(|output| output.name.starts_with(b"XWAYLAND")))
}

fn window_id(xid: Xid) -> WindowId {
    WindowId(xid.into())
}

impl X11 {
    pub fn open(name: &str) -> Outcome<Self> {
        let link = connect(name)?;
        let hands = Hands::new(link.another()?)?;
        Ok(Self {
            camera: Camera::new(&link)?,
            changes: Changes::start(link.another()?)?,
            hands_identity: hands.identity(),
            hands: Arc::new(Mutex::new(hands)),
            trees: Mutex::default(),
            toolkits: Mutex::default(),
            keymap_lock: Mutex::default(),
            link,
        })
    }
}

impl Windows for X11 {
    fn windows(&self) -> Result<Vec<Window>> {
        Ok(windows::list(&self.link)?)
    }

    fn focused(&self) -> Result<Option<WindowId>> {
        Ok(tree::focused(&self.link)?.map(window_id))
    }

    fn window_at(&self, point: Point) -> Result<Option<WindowId>> {
        Ok(tree::window_at(&self.link, point)?.map(window_id))
    }

    fn activate(&self, window: WindowId) -> Result<()> {
        Ok(Xid::try_from(window.0).map_or(Ok(()), |xid| windows::activate(&self.link, xid))?)
    }

    fn wait_input_idle(&self, window: WindowId) -> Result<()> {
        Ok(Xid::try_from(window.0).map_or(Ok(()), |xid| wait::until_caught_up(&self.link, xid).map(drop))?)
    }

    fn screen(&self) -> Result<Rect> {
        Ok(self.link.screen()?)
    }
}

impl X11 {
    fn picture(&self, window: &Window, repaint: Repaint) -> Result<Option<Image>> {
        let Ok(xid) = Xid::try_from(window.id.0) else { return Ok(None) };
        self.changes.watch(xid)?;
        Ok(self.camera.capture(&self.link, xid, window.bounds, repaint)?)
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
        Ok(InputLock(Box::new(Lock::take(self.link.another()?, &self.hands)?)))
    }

    fn is_driven(&self) -> Result<bool> {
        Ok(Lock::is_held(&self.link)? && !locked(&self.hands).is_locked)
    }

    fn set_cancel_check(&self, go_on: GoOn) {
        locked(&self.hands).go_on = Some(go_on);
    }

    fn idle(&self) -> Result<Duration> {
        Ok(input::idle(&self.link)?)
    }

    fn pointer(&self) -> Result<Point> {
        Ok(self.link.pointer()?)
    }

    fn move_pointer(&self, to: Point) -> Result<()> {
        Ok(locked(&self.hands).move_pointer(to)?)
    }

    fn click(&self, at: Point, button: Button, count: u8, held: Modifiers, pace: Pace) -> Result<()> {
        Ok(locked(&self.hands).click(at, button, count, held, pace)?)
    }

    fn drag(&self, from: Point, to: Point) -> Result<()> {
        Ok(locked(&self.hands).drag(from, to)?)
    }

    fn scroll(&self, at: Point, notches: Point) -> Result<()> {
        Ok(locked(&self.hands).scroll(at, notches)?)
    }

    fn press(&self, chord: Chord) -> Result<()> {
        Ok(locked(&self.hands).press(chord)?)
    }

    fn press_if(&self, chord: Chord, go_on: &mut dyn FnMut() -> bool) -> Result<bool> {
        Ok(input::press_if(&self.hands, chord, go_on)?)
    }

    fn check_typable(&self, text: &str) -> Result<()> {
        Ok(locked(&self.hands).check_typable(text).map(drop)?)
    }

    fn type_text(&self, text: &str, pace: Duration, go_on: &mut dyn FnMut() -> bool) -> Result<usize> {
        Ok(input::type_text(&self.hands, text, pace, go_on)?)
    }
}

impl crate::Clock for X11 {}

impl Desktop for X11 {
    fn capabilities(&self) -> Capabilities {
        X11Backend.capabilities()
    }

    fn glass(&self, replies: Replies) -> Result<Box<dyn OverlayBackend>> {
        Ok(Box::new(X11Glass::open(self.link.another()?, replies)?))
    }

    fn listen(&self) -> Result<Listener> {
        Ok(listen::start(&self.link, self.hands_identity)?)
    }
}
