//! One window's picture: the compositor's copy, or else the screen without what lies over the window.

use super::gdi;
use crate::WindowRole;
use crate::win32::overlay::{is_kept_from_captures, is_layer};
use crate::win32::windows::{Handle, role};
use lea_core::{Image, Rect};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// `PrintWindow` waits for a busy program, for ever if need be. Léa waits this long.
const TIMEOUT: Duration = Duration::from_millis(500);
/// How often a copy may be blank while the screen is not, before the window is no longer asked for one.
const MOST_BLANKS: u8 = 3;
/// How far a shadow reaches around a popup, and a frame around a window.
const SHADOW: i32 = 6;
const FRAME: i32 = 10;
const UNSEEN: [u8; 3] = [200; 3];

#[derive(Default)]
pub struct WindowImage {
    pub image: Option<Image>,
    pub is_obscured: bool,
    blanks: u8,
    /// A copy that is still awaited. No other is asked for meanwhile.
    printing: Option<JoinHandle<()>>,
}

impl WindowImage {
    /// `area` is the window's content, on the screen.
    pub fn refresh(&mut self, window: Handle, area: Rect) {
        let earlier = self.image.take();
        self.is_obscured = false;
        if !window.shows() {
            return;
        }
        let is_asked = self.blanks < MOST_BLANKS
            && !is_stretched(window)
            && self.printing.as_ref().is_none_or(JoinHandle::is_finished);
        // A video or a game leaves its client area blank, under a menu bar that is drawn.
        let client = window.boxes().map_or(area, |(_, client, _)| client).moved(-area.origin());
        self.image = is_asked.then(|| self.print(window, area)).flatten().filter(|copy| !is_blank(copy, client));
        if self.image.is_some() {
            self.blanks = 0;
            return;
        }
        // A window may open or close during the copy.
        let (before, screen, after) = (covers(window, area), gdi::screen(area), covers(window, area));
        let Some(mut image) = screen.filter(|_| window.shows()) else { return };
        let hidden: Vec<Rect> = before.iter().chain(&after).map(|(_, part)| part.moved(-area.origin())).collect();
        self.blanks += u8::from(is_asked && hidden.is_empty() && self.printing.is_none() && !is_blank(&image, client));
        hide(&mut image, &hidden, earlier.as_ref());
        self.is_obscured = after.iter().any(|(other, _)| is_unrelated(*other, window));
        self.image = Some(image);
    }

    fn print(&mut self, window: Handle, area: Rect) -> Option<Image> {
        let (reply, copy) = mpsc::channel();
        self.printing = thread::Builder::new().spawn(move || drop(reply.send(gdi::print(window, area)))).ok();
        copy.recv_timeout(TIMEOUT).inspect(|_| self.printing = None).ok().flatten()
    }
}

/// The copy of a program that Windows enlarges would have the small size.
fn is_stretched(window: Handle) -> bool {
    window.scale_factor() != 1.0
}

/// Each window in front of `window`, with the part of `area` that it hides.
fn covers(window: Handle, area: Rect) -> Vec<(Handle, Rect)> {
    let hides = |other: Handle| {
        let margin = if other.has_caption() { FRAME } else { SHADOW };
        let whole = Some(other.whole()).filter(|whole| !whole.is_empty())?;
        if is_layer(other) {
            return (whole.overlaps(area) && !is_kept_from_captures(other)).then(|| (other, whole.intersection(area)));
        }
        // Other programs' overlays fill the screen, and let clicks and light through.
        let shared = whole.intersection(area);
        let is_glass = shared.area() * 2 > area.area()
            && Handle::at(shared.centre()) != Some(other)
            && !matches!(role(other), Some(WindowRole::Main | WindowRole::Dialog));
        // A list only touches the box that it hangs from, and a menu its title.
        let reach = Rect::from_edges(whole.x, whole.y, whole.right() + margin, whole.bottom() + margin);
        let part = if other.has_caption() { whole.grown(margin) } else { reach }.intersection(area);
        (!is_glass && whole.overlaps(area)).then_some((other, part))
    };
    window.in_front().filter(|other| other.shows()).filter_map(hides).collect()
}

fn is_unrelated(other: Handle, window: Handle) -> bool {
    match role(other) {
        Some(WindowRole::Main) => true,
        Some(WindowRole::Dialog) => other.process() != window.process(),
        _ => false,
    }
}

/// Another window's pixels are not this one's, and may be a password manager's.
fn hide(image: &mut Image, parts: &[Rect], earlier: Option<&Image>) {
    for part in parts {
        match earlier.filter(|earlier| earlier.bounds() == image.bounds()) {
            Some(earlier) => image.paste(&earlier.crop(*part), part.origin()),
            None => image.fill(*part, UNSEEN),
        }
    }
}

fn is_blank(image: &Image, area: Rect) -> bool {
    let mut pixels = image.rows(area.intersection(image.bounds())).flatten();
    pixels.next().is_none_or(|first| pixels.all(|pixel| pixel == first))
}
