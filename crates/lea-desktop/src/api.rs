//! What every platform provides. All points and boxes are in screen pixels.

use crate::{Accessibility, Background, Capabilities, Clock, OverlayBackend, OverlayEventHandler, PrivateAddress};
use lea_core::{Button, Chord, Image, Modifiers, Point, Rect, Result, WindowId};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const BROWSERS: [&str; 6] = ["chrom", "firefox", "microsoft-edge", "msedge", "brave", "electron"];
/// Parts of the program names of remote-desktop and virtual-machine viewers.
const VIEWERS: [(Viewer, &str); 2] = [
    (Viewer::Characters, "vnc tvnviewer remmina mstsc msrdc rdcman mremoteng anydesk teamviewer rustdesk"),
    (
        Viewer::Keys,
        "freerdp rdesktop wfica cdviewer citrix remote-viewer virt- virtualbox vmware vmplayer vmconnect qemu x2go",
    ),
];

/// What a program that shows another computer's screen passes on to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// Only which keys were pressed, as FreeRDP and Citrix do.
    Keys,
    /// At least in some of its modes, the characters that they gave, as VNC does.
    Characters,
}

impl Viewer {
    /// `None` for any other program.
    pub fn of(program: &str) -> Option<Self> {
        let program = program.to_lowercase();
        VIEWERS
            .iter()
            .find(|(_, parts)| parts.split_whitespace().any(|part| program.contains(part)))
            .map(|(viewer, _)| *viewer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowRole {
    Main,
    Dialog,
    /// A menu or a drop-down list.
    Popup,
    Tooltip,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    pub id: WindowId,
    pub title: String,
    /// The program's class or file name, which stays the same from one launch to the next.
    pub program: String,
    /// The same for all windows of one running program.
    pub client: u64,
    pub role: WindowRole,
    /// The window that this dialog or popup says it belongs to.
    pub owner: Option<WindowId>,
    /// The content with its menu bar, without the system's frame and title.
    pub bounds: Rect,
    /// False when minimised or on another workspace.
    pub visible: bool,
}

impl Window {
    pub fn is_browser(&self) -> bool {
        BROWSERS.iter().any(|part| self.program.to_lowercase().contains(part))
    }

    /// Whether it shows another computer's screen, where keys get lost and answers come late.
    pub fn is_remote(&self) -> bool {
        Viewer::of(&self.program).is_some()
    }
}

pub trait Windows {
    /// Every application window and open popup, from back to front.
    fn windows(&self) -> Result<Vec<Window>>;
    /// The window that holds the keyboard.
    fn focused(&self) -> Result<Option<WindowId>>;
    /// The window whose content would receive a click at `point`.
    fn window_at(&self, point: Point) -> Result<Option<WindowId>>;
    /// Restores, raises and focuses a window, and waits briefly for that to happen.
    fn activate(&self, window: WindowId) -> Result<()>;
    /// Waits until the window's program has read the input sent so far, as far as the platform can tell.
    fn wait_input_idle(&self, window: WindowId) -> Result<()>;
    /// The box around all monitors.
    fn screen(&self) -> Result<Rect>;
    /// Fails while the session is locked or disconnected, or shows a screen that only a person may use.
    fn check_session(&self) -> Result<()> {
        Ok(())
    }
    /// Fails if the system keeps Léa from hearing and driving this window.
    fn check_access(&self, _window: &Window) -> Result<()> {
        Ok(())
    }
}

pub trait Capture {
    /// The window's own content, covered or not, at the size of its bounds. `None` when it is hidden or has gone.
    fn capture(&self, window: &Window) -> Result<Option<Image>>;
    /// For a recording, which must not miss a menu that soon closes: as `capture`, but hardly waiting for a window that is
    /// still being painted. The rest of its painting counts as a change.
    fn capture_now(&self, window: &Window) -> Result<Option<Image>> {
        self.capture(window)
    }
    /// Whether its last picture had to be taken from the screen, where an unrelated window hid a part of it. That
    /// part was then as it had last been seen.
    fn was_obscured(&self, _window: WindowId) -> bool {
        false
    }
    /// Waits until something is drawn, or a window opens, closes, moves or changes title.
    /// A change since the last call counts at once. False after `timeout` without one.
    fn wait_for_change(&self, timeout: Duration) -> Result<bool>;
}

/// How long the parts of a click last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// As a quick hand's, which slow programs and remote desktops may need.
    Careful,
    /// The same press, for a pointer that has rested on its place already.
    Rested,
    Brisk,
}

pub type CancelCheck = Box<dyn Fn() -> bool + Send>;

/// Each call plans its whole input first, and leaves no key or button down.
pub trait Input {
    /// Takes this display's real pointer and keyboard, or fails if another Léa has them.
    fn lock_input(&self) -> Result<InputLock>;
    /// Whether another Léa has them.
    fn is_locked_by_another(&self) -> Result<bool> {
        Ok(false)
    }
    /// Until the lock is dropped, `should_continue` is asked at the last instant before each input, which fails if it says no.
    fn set_cancel_check(&self, should_continue: CancelCheck);
    /// How long ago anyone but Léa last touched the pointer or the keyboard, as far as the platform can tell.
    fn idle(&self) -> Result<Duration>;
    fn pointer(&self) -> Result<Point>;
    fn move_pointer(&self, to: Point) -> Result<()>;
    fn click(&self, at: Point, button: Button, count: u8, held: Modifiers, pace: Pace) -> Result<()>;
    fn drag(&self, from: Point, to: Point) -> Result<()>;
    /// Turns the wheel by notches: positive `y` is up, positive `x` is right.
    fn scroll(&self, at: Point, notches: Point) -> Result<()>;
    fn press(&self, chord: Chord) -> Result<()>;
    /// As `press`, but asks `should_continue` once all is ready. False, with nothing sent, if it says no.
    fn press_if(&self, chord: Chord, should_continue: &mut dyn FnMut() -> bool) -> Result<bool> {
        if should_continue() { self.press(chord).map(|()| true) } else { Ok(false) }
    }
    /// Fails, sending nothing, if some character of `text` cannot be typed, here or through that viewer.
    fn check_typable(&self, text: &str, through: Option<Viewer>) -> Result<()>;
    /// Types `text`, a line break as Enter, with `pace` between characters. It asks `should_continue` before each one,
    /// and returns how many were sent.
    fn type_text(&self, text: &str, pace: Duration, should_continue: &mut dyn FnMut() -> bool) -> Result<usize>;
}

/// Holds the pointer and keyboard. Dropping it undoes any change to the keymap and lets them go.
pub struct InputLock(#[expect(dead_code, reason = "held for its Drop")] pub(crate) Box<dyn Send>);

impl InputLock {
    pub fn new(release_on_drop: impl Send + 'static) -> Self {
        Self(Box::new(release_on_drop))
    }
}

/// Something that a person did. Léa's own input is never heard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Moved(Point),
    Pressed {
        at: Point,
        button: Button,
        held: Modifiers,
    },
    Released {
        at: Point,
        button: Button,
    },
    Scrolled {
        at: Point,
        notches: Point,
    },
    /// Printable text, after dead keys and Compose.
    Typed(String),
    /// A key that gives no text, or a shortcut.
    Key(Chord),
    /// A key that is nothing yet, such as Ctrl or a dead key.
    Started,
    /// The system kept some input from Léa.
    Missed,
}

#[derive(Clone, Debug)]
pub struct UserEvent {
    pub event: Event,
    pub time: Instant,
    /// Where it went: the window under a press or the wheel, the focused one for a key. `None` for a move.
    pub window: Option<WindowId>,
}

/// A live feed of the person's input, which ends when this is dropped.
/// A closure must be given the whole value: one that names only `events` leaves the rest behind to be dropped.
pub struct Listener {
    pub events: Box<dyn Feed>,
    _stop: Box<dyn Send>,
}

impl Listener {
    pub fn new(events: impl Feed + 'static, stop_on_drop: impl Send + 'static) -> Self {
        Self { events: Box::new(events), _stop: Box::new(stop_on_drop) }
    }
}

/// A queue of events, whose timeouts run on its desktop's clock.
pub trait Feed: Send {
    fn recv_timeout(&self, timeout: Duration) -> std::result::Result<UserEvent, RecvTimeoutError>;

    /// Those that have come already.
    fn try_iter(&self) -> Box<dyn Iterator<Item = UserEvent> + '_> {
        Box::new(std::iter::from_fn(|| self.recv_timeout(Duration::ZERO).ok()))
    }
}

impl Feed for Receiver<UserEvent> {
    fn recv_timeout(&self, timeout: Duration) -> std::result::Result<UserEvent, RecvTimeoutError> {
        Receiver::recv_timeout(self, timeout)
    }
}

pub trait Desktop: Windows + Capture + Input + Accessibility + Background + Clock + Send + Sync {
    fn capabilities(&self) -> Capabilities;
    /// Starts listening, and returns once no later event can be missed. What applications receive is unchanged.
    fn listen(&self) -> Result<Listener>;
    /// That of a display which Léa started. `None` for the person's own.
    fn private_address(&self) -> Option<&PrivateAddress> {
        None
    }

    /// The name of the desk that this is.
    fn desk(&self) -> Option<&str> {
        Some(&self.private_address()?.desk.as_ref()?.name)
    }

    /// Tells it from this computer's other desktops.
    fn name(&self) -> String {
        self.desk().map_or_else(crate::display_name, |desk| format!("desk {desk}"))
    }

    /// Makes the clipboard blank, so that what it holds later is known to have been copied since.
    fn blank_clipboard(&self) -> Result<()> {
        crate::clipboard::blank()
    }
    fn clipboard_text(&self) -> Option<String> {
        crate::clipboard::text()
    }
    /// An overlay that shows nothing yet.
    fn overlay(&self, on_event: OverlayEventHandler) -> Result<Box<dyn OverlayBackend>>;
}
