//! The desktop of a Windows session, described in `docs/internals/win32.md`.
#![allow(unsafe_code, reason = "the system's interface is in C")]

mod backend;
mod background_input;
mod capture;
mod diagnose;
mod exercise_form;
mod input;
mod keyboard;
mod listen;
mod overlay;
mod posted;
mod session;
mod tree;
mod windows;

pub use backend::Win32Backend;
pub use tree::serve_if_asked;

use self::windows::{Handle, Programs};
use crate::backend::Backend;
use crate::{
    CancelCheck, Capabilities, Capture, Desktop, Input, InputLock, Listener, OverlayBackend, OverlayEventHandler, Pace,
    Viewer, Window, WindowId, Windows, locked,
};
use capture::Capturer;
use input::{Injector, Lock, Sender};
use lea_core::{Button, Chord, Image, Modifiers, Point, Rect, Result};
use overlay::Win32Overlay;
use session::Session;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub struct Win32 {
    session: Session,
    programs: Programs,
    capturer: Capturer,
    sender: Sender,
    injector: Arc<Mutex<Injector>>,
    trees: tree::Helper,
}

impl Win32 {
    pub fn open() -> Result<Self> {
        let (session, sender) = (Session::open()?, Sender::new());
        let injector = Arc::new(Mutex::new(Injector::new(sender.clone())));
        Ok(Self {
            session,
            programs: Programs::default(),
            capturer: Capturer::default(),
            sender,
            injector,
            trees: tree::Helper::default(),
        })
    }

    /// What has the keyboard, if that is a viewer.
    fn viewer(&self) -> Option<Viewer> {
        Viewer::of(&windows::in_front(&self.programs)?.program)
    }

    fn is_remote(&self) -> bool {
        self.viewer().is_some()
    }
}

impl Windows for Win32 {
    fn windows(&self) -> Result<Vec<Window>> {
        Ok(windows::list(&self.programs))
    }

    fn focused(&self) -> Result<Option<WindowId>> {
        Ok(Handle::foreground().map(Handle::id))
    }

    fn window_at(&self, point: Point) -> Result<Option<WindowId>> {
        Ok(Handle::at(point).filter(|window| windows::is_in_content(*window, point)).map(Handle::id))
    }

    fn activate(&self, window: WindowId) -> Result<()> {
        windows::activate(window.into(), &self.sender)?;
        // While an administrator's window stays in front, no input of Léa's goes anywhere.
        windows::in_front(&self.programs)
            .filter(|front| front.id != window)
            .map_or(Ok(()), |front| self.session.check_access(&front))
    }

    fn wait_input_idle(&self, window: WindowId) -> Result<()> {
        windows::wait_input_idle(window.into());
        Ok(())
    }

    fn screen(&self) -> Result<Rect> {
        Ok(session::screen())
    }

    fn check_session(&self) -> Result<()> {
        self.session.check()
    }

    fn check_access(&self, window: &Window) -> Result<()> {
        self.session.check_access(window)
    }
}

impl Capture for Win32 {
    fn capture(&self, window: &Window) -> Result<Option<Image>> {
        Ok(self.capturer.capture(window.id, window.bounds))
    }

    fn was_obscured(&self, window: WindowId) -> bool {
        self.capturer.was_obscured(window)
    }

    fn wait_for_change(&self, timeout: Duration) -> Result<bool> {
        Ok(self.capturer.wait_for_change(timeout, &|| (windows::list(&self.programs), self.session.check().is_ok())))
    }
}

impl Input for Win32 {
    fn lock_input(&self) -> Result<InputLock> {
        Ok(InputLock(Box::new(Lock::take(&self.injector)?)))
    }

    fn is_locked_by_another(&self) -> Result<bool> {
        Ok(locked(&self.injector).should_continue.is_none() && Lock::is_held())
    }

    fn set_cancel_check(&self, should_continue: CancelCheck) {
        locked(&self.injector).should_continue = Some(should_continue);
    }

    fn idle(&self) -> Result<Duration> {
        Ok(self.sender.idle())
    }

    fn pointer(&self) -> Result<Point> {
        self.session.check()?;
        input::pointer()
    }

    fn move_pointer(&self, to: Point) -> Result<()> {
        locked(&self.injector).move_pointer(to)
    }

    fn click(&self, at: Point, button: Button, count: u8, held: Modifiers, pace: Pace) -> Result<()> {
        locked(&self.injector).click(at, button, count, held, pace, self.is_remote())
    }

    fn drag(&self, from: Point, to: Point) -> Result<()> {
        locked(&self.injector).drag(from, to)
    }

    fn scroll(&self, at: Point, notches: Point) -> Result<()> {
        locked(&self.injector).scroll(at, notches)
    }

    fn press(&self, chord: Chord) -> Result<()> {
        locked(&self.injector).press(chord, self.is_remote())
    }

    fn press_if(&self, chord: Chord, should_continue: &mut dyn FnMut() -> bool) -> Result<bool> {
        input::press_if(&self.injector, chord, self.is_remote(), should_continue)
    }

    fn check_typable(&self, text: &str, through: Option<Viewer>) -> Result<()> {
        locked(&self.injector).check_typable(text, through)
    }

    fn type_text(&self, text: &str, pace: Duration, should_continue: &mut dyn FnMut() -> bool) -> Result<usize> {
        input::type_text(&self.injector, text, pace, self.viewer(), should_continue)
    }
}

impl crate::Clock for Win32 {}

impl Desktop for Win32 {
    fn capabilities(&self) -> Capabilities {
        Win32Backend.capabilities()
    }

    fn overlay(&self, on_event: OverlayEventHandler) -> Result<Box<dyn OverlayBackend>> {
        Ok(Box::new(Win32Overlay::open(on_event, self.sender.clone())?))
    }

    fn listen(&self) -> Result<Listener> {
        listen::start(self.sender.tag())
    }
}
