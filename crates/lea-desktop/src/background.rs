//! Input that is posted straight to a window, while the real pointer and keyboard stay with the person.

use crate::{
    Accessibility, CancelCheck, Capabilities, Capture, Clock, Desktop, Element, Input, InputLock, Listener, NodeId,
    OverlayBackend, OverlayEventHandler, Pace, Request, Tree, Window, WindowId, WindowRole, Windows, errors, locked,
};
use lea_core::{Button, Chord, Image, Modifiers, Point, Rect, Result};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// What a window's toolkit is known to take when it is posted. Nothing is tried on the off chance, since an input
/// that seemed lost could not be sent again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PostCapabilities {
    /// Moves, and single and double clicks.
    pub clicks: bool,
    /// Text, and keys with any modifiers.
    pub keys: bool,
    pub wheel: bool,
    pub drags: bool,
    /// Opening a menu, and choosing in it.
    pub popups: bool,
    /// The same for a drop-down list, for which some toolkits take the real focus.
    pub lists: bool,
}

/// Points are on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputEvent<'a> {
    Move(Point),
    Click {
        at: Point,
        button: Button,
        count: u8,
        held: Modifiers,
    },
    Drag {
        from: Point,
        to: Point,
    },
    Scroll {
        at: Point,
        notches: Point,
    },
    Key(Chord),
    /// The first character of this text. The rest is what will follow.
    Character(&'a str),
}

pub trait Background {
    fn post_capabilities(&self, window: &Window) -> PostCapabilities;
    /// A press always leaves with its release.
    fn post(&self, window: &Window, input: InputEvent) -> Result<()>;
    /// Takes back whatever posting made programs believe about the focus.
    fn end_posting(&self);
    /// Asks a window to close, as its close button does.
    fn close(&self, window: WindowId) -> Result<()>;
}

/// The desktop as if one program were alone on it, with a pointer and a keyboard of its own.
pub struct BackgroundDesktop<'a> {
    desktop: &'a dyn Desktop,
    client: u64,
    /// Where its pointer is, and which window has its keyboard.
    injector: Mutex<(Point, WindowId)>,
    should_continue: Mutex<Option<CancelCheck>>,
}

impl<'a> BackgroundDesktop<'a> {
    pub fn new(desktop: &'a dyn Desktop, window: &Window) -> Self {
        let injector = Mutex::new((window.bounds.origin() - Point::new(1, 1), window.id));
        Self { desktop, client: window.client, injector, should_continue: Mutex::default() }
    }

    /// The popups and dialogs of the window with the keyboard, then that window, from front to back.
    fn stack(&self) -> Result<Vec<Window>> {
        let (mut windows, own) = (self.desktop.windows()?, locked(&self.injector).1);
        windows.retain(|window| {
            let is_over = window.role == WindowRole::Popup || window.owner == Some(own);
            window.visible && (window.id == own || (is_over && window.client == self.client))
        });
        windows.reverse();
        Ok(windows)
    }

    fn point(&self, at: Point, input: InputEvent) -> Result<()> {
        locked(&self.injector).0 = at;
        self.send(self.stack()?.into_iter().find(|window| window.bounds.contains(at)), input)
    }

    fn keyboard(&self) -> Result<Option<Window>> {
        let own = locked(&self.injector).1;
        Ok(self.stack()?.into_iter().find(|window| window.id == own))
    }

    fn send(&self, window: Option<Window>, input: InputEvent) -> Result<()> {
        let may_continue = locked(&self.should_continue).as_ref().is_none_or(|should_continue| should_continue());
        self.desktop.post(&window.filter(|_| may_continue).ok_or_else(errors::not_posted)?, input)
    }
}

impl Windows for BackgroundDesktop<'_> {
    fn windows(&self) -> Result<Vec<Window>> {
        self.desktop.windows()
    }

    /// A dialog that comes up takes this keyboard, as it would the real one.
    fn focused(&self) -> Result<Option<WindowId>> {
        let own = locked(&self.injector).1;
        Ok(self
            .stack()?
            .iter()
            .find(|window| window.role != WindowRole::Popup || window.id == own)
            .map(|window| window.id))
    }

    fn window_at(&self, point: Point) -> Result<Option<WindowId>> {
        Ok(self.stack()?.iter().find(|window| window.bounds.contains(point)).map(|window| window.id))
    }

    fn activate(&self, window: WindowId) -> Result<()> {
        locked(&self.injector).1 = window;
        Ok(())
    }

    fn wait_input_idle(&self, window: WindowId) -> Result<()> {
        self.desktop.wait_input_idle(window)
    }

    fn screen(&self) -> Result<Rect> {
        self.desktop.screen()
    }

    fn check_session(&self) -> Result<()> {
        self.desktop.check_session()
    }

    fn check_access(&self, window: &Window) -> Result<()> {
        self.desktop.check_access(window)
    }
}

impl Capture for BackgroundDesktop<'_> {
    fn capture(&self, window: &Window) -> Result<Option<Image>> {
        self.desktop.capture(window)
    }

    fn wait_for_change(&self, timeout: Duration) -> Result<bool> {
        self.desktop.wait_for_change(timeout)
    }
}

impl Input for BackgroundDesktop<'_> {
    fn lock_input(&self) -> Result<InputLock> {
        Ok(InputLock(Box::new(())))
    }

    fn set_cancel_check(&self, should_continue: CancelCheck) {
        *locked(&self.should_continue) = Some(should_continue);
    }

    fn idle(&self) -> Result<Duration> {
        self.desktop.idle()
    }

    fn pointer(&self) -> Result<Point> {
        Ok(locked(&self.injector).0)
    }

    fn move_pointer(&self, to: Point) -> Result<()> {
        self.point(to, InputEvent::Move(to))
    }

    fn click(&self, at: Point, button: Button, count: u8, held: Modifiers, _: Pace) -> Result<()> {
        self.point(at, InputEvent::Click { at, button, count, held })
    }

    fn drag(&self, from: Point, to: Point) -> Result<()> {
        self.point(from, InputEvent::Drag { from, to })
    }

    fn scroll(&self, at: Point, notches: Point) -> Result<()> {
        self.point(at, InputEvent::Scroll { at, notches })
    }

    fn press(&self, chord: Chord) -> Result<()> {
        self.send(self.keyboard()?, InputEvent::Key(chord))
    }

    fn check_typable(&self, text: &str, through: Option<crate::Viewer>) -> Result<()> {
        self.desktop.check_typable(text, through)
    }

    fn type_text(&self, text: &str, pace: Duration, should_continue: &mut dyn FnMut() -> bool) -> Result<usize> {
        let window = self.keyboard()?;
        for (sent, (start, _)) in text.char_indices().enumerate() {
            std::thread::sleep(if sent > 0 { pace } else { Duration::ZERO });
            if !should_continue() {
                return Ok(sent);
            }
            self.send(window.clone(), InputEvent::Character(&text[start..]))?;
        }
        Ok(text.chars().count())
    }
}

impl Accessibility for BackgroundDesktop<'_> {
    fn tree(&self, window: &Window, changed: Option<&[Rect]>) -> Option<Tree> {
        self.desktop.tree(window, changed)
    }

    fn node(&self, id: &NodeId) -> Option<Element> {
        self.desktop.node(id)
    }

    fn items(&self, id: &NodeId) -> Vec<Element> {
        self.desktop.items(id)
    }

    fn request(&self, id: &NodeId, request: Request) {
        self.desktop.request(id, request);
    }
}

impl Background for BackgroundDesktop<'_> {
    fn post_capabilities(&self, window: &Window) -> PostCapabilities {
        self.desktop.post_capabilities(window)
    }

    fn post(&self, window: &Window, input: InputEvent) -> Result<()> {
        self.desktop.post(window, input)
    }

    fn end_posting(&self) {
        self.desktop.end_posting();
    }

    fn close(&self, window: WindowId) -> Result<()> {
        self.desktop.close(window)
    }
}

impl Clock for BackgroundDesktop<'_> {
    fn now(&self) -> Instant {
        self.desktop.now()
    }

    fn sleep(&self, time: Duration) {
        self.desktop.sleep(time);
    }
}

impl Desktop for BackgroundDesktop<'_> {
    fn capabilities(&self) -> Capabilities {
        self.desktop.capabilities()
    }

    fn private_address(&self) -> Option<&crate::PrivateAddress> {
        self.desktop.private_address()
    }

    fn blank_clipboard(&self) -> Result<()> {
        self.desktop.blank_clipboard()
    }

    fn clipboard_text(&self) -> Option<String> {
        self.desktop.clipboard_text()
    }

    fn overlay(&self, on_event: OverlayEventHandler) -> Result<Box<dyn OverlayBackend>> {
        self.desktop.overlay(on_event)
    }

    fn listen(&self) -> Result<Listener> {
        self.desktop.listen()
    }
}
