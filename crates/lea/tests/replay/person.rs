//! Plays the person with xdotool. Like one, it waits for the screen to answer before it goes on.

use crate::desk::App;
use lea_core::{Point, Rect};
use lea_desktop::{Desktop, WindowRole};
use lea_testkit::{Display, wait_for, wait_until};
use lea_vision::ScreenParser;
use std::time::{Duration, Instant};

/// Shorter than a caret's blink.
const QUIET: Duration = Duration::from_millis(300);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// For [`Person::answers`]: Yes, Stop or Finish, and No.
pub const LAST_BUTTON: i32 = 40;
pub const NO_BUTTON: i32 = 135;

pub struct Person<'a> {
    display: &'a Display,
    desktop: Box<dyn Desktop>,
}

impl<'a> Person<'a> {
    pub fn new(display: &'a Display) -> Self {
        Self { display, desktop: lea_desktop::open_display(display.name()).unwrap() }
    }

    pub fn pause(&self) {
        let start = Instant::now();
        // Drawing is only reported for windows that have been captured.
        for window in self.desktop.windows().unwrap() {
            self.desktop.capture(&window).unwrap();
        }
        while self.desktop.wait_for_change(QUIET).unwrap() && start.elapsed() < LONGEST_PAUSE {
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    pub fn does(&self, arguments: &[&str]) -> &Self {
        self.display.xdotool(arguments);
        self.pause();
        self
    }

    pub fn points_at(&self, at: Point) -> &Self {
        self.does(&["mousemove", &at.x.to_string(), &at.y.to_string()])
    }

    pub fn clicks_at(&self, at: Point) -> &Self {
        self.points_at(at).does(&["click", "1"])
    }

    pub fn clicks(&self, app: &App, control: &str) -> &Self {
        self.clicks_at(app.place(control).centre())
    }

    /// The newest of the overlay's windows.
    pub fn sees_overlay(&self) -> Option<Rect> {
        let mut search = self.display.command("xdotool");
        search.args(["search", "--name", "^lea-overlay$", "getwindowgeometry", "--shell", "%@"]);
        let found = String::from_utf8(search.output().unwrap().stdout).unwrap();
        let number = |name| found.lines().rev().find_map(|line| line.strip_prefix(name)?.parse().ok());
        Some(Rect::new(number("X=")?, number("Y=")?, number("WIDTH=")?, number("HEIGHT=")?))
    }

    /// Clicks the overlay's button that lies `inset` from its right edge, until the overlay goes.
    pub fn answers(&self, inset: i32) {
        let area = wait_for("the overlay", || self.sees_overlay());
        let [x, y] = [area.right() - inset, area.bottom() - 18].map(|length| length.to_string());
        wait_until("the answer to be taken", || {
            self.display.xdotool(&["mousemove", &x, &y, "click", "1", "sleep", "0.4"]);
            self.sees_overlay().is_none()
        });
    }

    /// Accents need a layout that has them. xdotool would change the keymap for an instant, and a busy desktop then
    /// loses that letter or the next click.
    pub fn types(&self, text: &str) -> &Self {
        self.does(&["type", "--delay", "50", "--", text])
    }

    pub fn presses(&self, keys: &str) -> &Self {
        keys.split(' ').fold(self, |person, key| person.does(&["key", key]))
    }

    /// Where `text` shows in the frontmost window that has it, for programs that do not tell their layout.
    pub fn finds(&self, text: &str) -> Rect {
        let mut eyes = ScreenParser::default();
        wait_for(text, || {
            let windows = self.desktop.windows().unwrap().into_iter().rev();
            windows.filter(|window| window.visible && window.role != WindowRole::Tooltip).find_map(|window| {
                let view = eyes.look(&self.desktop.capture(&window).unwrap()?);
                Some(view.find_text(text).last()?.moved(window.bounds.origin()))
            })
        })
    }

    pub fn clicks_text(&self, text: &str) -> &Self {
        self.clicks_at(self.finds(text).centre())
    }
}
