//! The hands of a scripted person: the real pointer and keyboard, at a person's pace, and only in the window meant.

use super::practice_page::check_not_interrupted;
use lea_app::CancelToken;
use lea_core::{Button, Code, Error, Modifiers, Point, Result, msg};
use lea_desktop::{Desktop, Pace, WindowId};
use std::thread::sleep;
use std::time::Duration;

const GLIDE_STEPS: i32 = 22;
const GLIDE_STEP: Duration = Duration::from_millis(20);
const KEYSTROKE: Duration = Duration::from_millis(70);
pub const GLANCE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub struct Hand<'a> {
    pub desktop: &'a dyn Desktop,
    pub end: &'a CancelToken,
}

impl Hand<'_> {
    pub fn click(&self, window: WindowId, at: Point) -> Result<()> {
        self.glide(at)?;
        check_not_interrupted(self.end)?;
        // On the user's own desktop, anything could have come in front.
        if self.desktop.window_at(at)? != Some(window) {
            return Err(disturbed());
        }
        self.desktop.click(at, Button::Left, 1, Modifiers::NONE, Pace::Careful)?;
        sleep(GLANCE);
        Ok(())
    }

    pub fn type_text(&self, window: WindowId, text: &str) -> Result<()> {
        let sent = self.desktop.type_text(text, KEYSTROKE, &mut || self.may_type(window))?;
        self.after_keys(sent == text.chars().count())
    }

    pub fn press(&self, window: WindowId, chord: &str) -> Result<()> {
        let chord = chord.parse().map_err(|_| Error::internal(chord))?;
        self.after_keys(self.desktop.press_if(chord, &mut || self.may_type(window))?)
    }

    fn may_type(&self, window: WindowId) -> bool {
        !self.end.is_cancelled() && self.desktop.focused() == Ok(Some(window))
    }

    fn after_keys(&self, were_all_sent: bool) -> Result<()> {
        check_not_interrupted(self.end)?;
        sleep(GLANCE);
        if were_all_sent { Ok(()) } else { Err(disturbed()) }
    }

    /// Speeds up and slows down, as a hand does.
    pub fn glide(&self, to: Point) -> Result<()> {
        let from = self.desktop.pointer()?;
        for step in 1..=GLIDE_STEPS {
            let time = step as f32 / GLIDE_STEPS as f32;
            let along = |distance: i32| (distance as f32 * time * time * (3.0 - 2.0 * time)).round() as i32;
            self.desktop.move_pointer(from + Point::new(along(to.x - from.x), along(to.y - from.y)))?;
            sleep(GLIDE_STEP);
        }
        Ok(())
    }
}

pub fn disturbed() -> Error {
    Error::stopped(
        Code::DemoDisturbed,
        msg!(
            "The practice page was closed, covered or lost the keyboard.",
            "La page d'essai a été fermée, recouverte ou a perdu le clavier."
        ),
        msg!(
            "Try again without touching anything, or use `lea demo --headless`.",
            "Réessayez sans toucher à rien, ou utilisez `lea demo --headless`."
        ),
    )
}
