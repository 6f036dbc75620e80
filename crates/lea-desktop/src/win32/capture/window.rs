//! One window's picture: the compositor's copy, or else the screen without what lies over the window.

use super::gdi;
use crate::WindowRole;
use crate::win32::overlay::{is_kept_from_captures, is_layer};
use crate::win32::session;
use crate::win32::windows::{Handle, role};
use lea_core::{Image, Point, Rect};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// `PrintWindow` waits for a busy program, for ever if need be. Léa waits this long.
const TIMEOUT: Duration = Duration::from_millis(500);
/// How often a copy may be blank while the screen is not, before the window is no longer asked for one.
const MOST_BLANKS: u8 = 3;
/// How far a shadow reaches around a popup, and a frame around a window.
const SHADOW: i32 = 6;
const FRAME: i32 = 10;
const UNSEEN: [u8; 3] = [200; 3];

/// A copy keeps the window's program busy, so it then rests for so many times as long, or else ten times as long if the
/// screen shows no change.
const REST: u32 = 3;
/// The classes of the browsers, which stop painting while they are wholly covered.
const BROWSERS: [&str; 2] = ["Chrome_WidgetWin_", "MozillaWindowClass"];

pub struct WindowImage {
    pub image: Option<Image>,
    pub is_obscured: bool,
    blanks: u8,
    printer: fn(Handle, Rect) -> Option<Image>,
    /// A copy that is still awaited. No other is asked for meanwhile.
    printing: Option<JoinHandle<()>>,
    /// How `image` was had, if it is a copy.
    printed: Option<Printed>,
}

struct Printed {
    area: Rect,
    /// A hash of the screen there, just before.
    screen: Option<u64>,
    ended: Instant,
    cost: Duration,
}

impl Default for WindowImage {
    fn default() -> Self {
        Self { image: None, is_obscured: false, blanks: 0, printer: gdi::print, printing: None, printed: None }
    }
}

impl WindowImage {
    /// As `refresh`, for a caller that only waits for a change, and will ask again.
    pub fn poll(&mut self, window: Handle, area: Rect) {
        let is_resting = self.printed.as_ref().is_some_and(|last| {
            let rested = last.ended.elapsed();
            last.area == area
                && (rested < last.cost * REST || (rested < last.cost * 10 && last.screen == screen_hash(area)))
        });
        if !is_resting {
            self.refresh(window, area);
        }
    }

    /// `area` is the window's content, on the screen.
    pub fn refresh(&mut self, window: Handle, area: Rect) {
        let is_shown = window.shows();
        let over = covers(window, area);
        let is_asked = is_shown
            && self.blanks < MOST_BLANKS
            && !is_stretched(window)
            && !is_dormant(window, area, &over)
            && self.printing.as_ref().is_none_or(JoinHandle::is_finished);
        let on_screen = is_asked.then(|| screen_hash(area)).flatten();
        // The screen tells, at no cost to the program, that the last copy still holds.
        let is_in_sight = over.is_empty() && session::screen().encloses(area) && on_screen.is_some();
        if is_in_sight && self.printed.as_ref().is_some_and(|last| (last.area, last.screen) == (area, on_screen)) {
            return;
        }
        let (earlier, start) = (self.image.take(), Instant::now());
        (self.is_obscured, self.printed) = (false, None);
        if !is_shown {
            return;
        }
        // A video or a game leaves its client area blank, under a menu bar that is drawn.
        let client = window.boxes().map_or(area, |(_, client, _)| client).moved(-area.origin());
        self.image = is_asked.then(|| self.print(window, area)).flatten().filter(|copy| !is_blank(copy, client));
        if self.image.is_some() {
            self.printed = Some(Printed { area, screen: on_screen, ended: Instant::now(), cost: start.elapsed() });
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
        let ((reply, copy), printer) = (mpsc::channel(), self.printer);
        self.printing = thread::Builder::new().spawn(move || drop(reply.send(printer(window, area)))).ok();
        copy.recv_timeout(TIMEOUT).inspect(|_| self.printing = None).ok().flatten()
    }
}

fn screen_hash(area: Rect) -> Option<u64> {
    gdi::screen(area).map(|image| image.fingerprint())
}

/// Its copy would be an old one, or its toolbar over a white page.
fn is_dormant(window: Handle, area: Rect, over: &[(Handle, Rect)]) -> bool {
    let is_hidden = |point| over.iter().any(|(other, part)| is_unrelated(*other, window) && part.contains(point));
    let point = |index: i32| {
        area.origin() + Point::new(area.width * (index % 8 * 2 + 1) / 16, area.height * (index / 8 * 2 + 1) / 16)
    };
    (0..64).map(point).all(is_hidden) && BROWSERS.iter().any(|start| window.class().starts_with(start))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::win32::windows::content;
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
    use windows::Win32::UI::WindowsAndMessaging::*;
    use windows::core::HSTRING;

    static COPIES: AtomicU32 = AtomicU32::new(0);

    /// Stands for `PrintWindow`, which Wine lacks: a toolbar over a white page, after 50 ms.
    fn toolbar(_: Handle, area: Rect) -> Option<Image> {
        COPIES.fetch_add(1, Relaxed);
        thread::sleep(Duration::from_millis(50));
        let mut image = Image::filled(area.width, area.height, [255; 3]);
        image.fill(Rect::new(0, 0, area.width, 40), [60; 3]);
        Some(image)
    }

    struct Shown(Handle);

    impl Shown {
        fn new(class: &str, [x, y, width, height]: [i32; 4]) -> Self {
            extern "system" fn on_message(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
                // SAFETY: the message is passed on as it came.
                unsafe { DefWindowProcW(window, message, first, second) }
            }
            let (name, style) = (HSTRING::from(class), WS_OVERLAPPEDWINDOW | WS_VISIBLE);
            let class = WNDCLASSW {
                lpfnWndProc: Some(on_message),
                lpszClassName: windows::core::PCWSTR(name.as_ptr()),
                ..Default::default()
            };
            // SAFETY: the name outlives both calls.
            let made = unsafe {
                RegisterClassW(&class);
                CreateWindowExW(WS_EX_TOPMOST, &name, &name, style, x, y, width, height, None, None, None, None)
            };
            Self(Handle::new(made.unwrap()).unwrap())
        }
    }

    impl Drop for Shown {
        fn drop(&mut self) {
            // SAFETY: this thread made it.
            let _ = unsafe { DestroyWindow(self.0.raw()) };
        }
    }

    #[test]
    fn a_wholly_covered_browser_is_not_trusted_to_paint() {
        for (class, cover, is_obscured) in
            [("Chrome_WidgetWin_1", 600, true), ("Chrome_WidgetWin_1", 300, false), ("Notepad", 600, false)]
        {
            let (window, _cover) = (Shown::new(class, [100, 100, 400, 300]), Shown::new("Cover", [50, 50, cover, 500]));
            let mut picture = WindowImage { printer: toolbar, ..WindowImage::default() };
            picture.refresh(window.0, content(window.0));
            assert_eq!((picture.is_obscured, picture.printed.is_none()), (is_obscured, is_obscured), "{class} {cover}");
        }
    }

    #[test]
    fn a_still_window_is_not_asked_for_copies() {
        let window = Shown::new("Notepad", [100, 100, 400, 300]);
        let mut picture = WindowImage { printer: toolbar, ..WindowImage::default() };
        let before = COPIES.load(Relaxed);
        for _ in 0..40 {
            picture.refresh(window.0, content(window.0));
            picture.poll(window.0, content(window.0));
        }
        // The window manager may still draw its frame at first.
        assert!((1..=5).contains(&(COPIES.load(Relaxed) - before)));
    }
}
