//! The scripted person who gives the demonstration, with the real pointer and keyboard.

use super::content::Invoice;
use super::practice_page::PracticePage;
use lea_core::{Button, Code, Error, Modifiers, Point, Result, msg};
use lea_desktop::{Desktop, Pace};
use std::thread::sleep;
use std::time::Duration;

const GLIDE_STEPS: i32 = 22;
const GLIDE_STEP: Duration = Duration::from_millis(20);
const KEYSTROKE: Duration = Duration::from_millis(70);
const GLANCE: Duration = Duration::from_millis(400);

pub struct Person<'a> {
    pub desktop: &'a dyn Desktop,
    pub practice_page: &'a PracticePage,
}

impl Person<'_> {
    /// Brings the pointer over the page, which can then say where its controls are.
    pub fn prepare(&self) -> Result<()> {
        let _hold = self.desktop.lock_input()?;
        self.practice_page.wait(&msg!("the page to see the pointer", "que la page voie le pointeur"), || {
            self.desktop.activate(self.practice_page.window)?;
            let bounds = self.practice_page.window_on(self.desktop)?.bounds;
            let rest = Point::new(bounds.right() - bounds.width / 6, bounds.bottom() - bounds.height / 4);
            self.desktop.move_pointer(rest - Point::new(8, 8))?;
            self.glide(rest)?;
            Ok((!self.practice_page.server.state().report.boxes.is_empty()).then_some(()))
        })
    }

    pub fn enter(&self, invoice: &Invoice) -> Result<()> {
        let _hold = self.desktop.lock_input()?;
        sleep(GLANCE);
        for (field, value) in invoice.fields() {
            self.click(field)?;
            self.type_text(value)?;
        }
        if invoice.paid {
            self.click("paid")?;
        }
        self.click("save")?;
        self.practice_page.wait(&msg!("the invoice to be saved", "que la facture soit enregistrée"), || {
            Ok((!self.practice_page.server.state().invoices.is_empty()).then_some(()))
        })?;
        sleep(GLANCE * 3);
        Ok(())
    }

    fn click(&self, control: &str) -> Result<()> {
        let bounds = self.practice_page.server.state().report.boxes.get(control).copied();
        let at = bounds.ok_or_else(disturbed)?.centre();
        self.glide(at)?;
        self.practice_page.check_not_interrupted()?;
        // On the user's own desktop, anything could have come in front.
        if self.desktop.window_at(at)? != Some(self.practice_page.window) {
            return Err(disturbed());
        }
        self.desktop.click(at, Button::Left, 1, Modifiers::NONE, Pace::Careful)?;
        sleep(GLANCE);
        Ok(())
    }

    fn type_text(&self, text: &str) -> Result<()> {
        let mut go_on =
            || !self.practice_page.end.is_cancelled() && self.desktop.focused() == Ok(Some(self.practice_page.window));
        let sent = self.desktop.type_text(text, KEYSTROKE, &mut go_on)?;
        self.practice_page.check_not_interrupted()?;
        if sent < text.chars().count() {
            return Err(disturbed());
        }
        sleep(GLANCE);
        Ok(())
    }

    /// Speeds up and slows down, as a hand does.
    fn glide(&self, to: Point) -> Result<()> {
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
