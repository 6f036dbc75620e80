//! The scripted person who gives the demonstration, with the real pointer and keyboard.

use super::script::Invoice;
use super::stage::Stage;
use lea_core::{Button, Code, Error, Modifiers, Point, Result, msg};
use lea_desktop::{Desktop, Pace};
use std::thread::sleep;
use std::time::Duration;

const GLIDE_STEPS: i32 = 22;
const GLIDE_STEP: Duration = Duration::from_millis(20);
const KEYSTROKE: Duration = Duration::from_millis(70);
const GLANCE: Duration = Duration::from_millis(400);

pub struct Person<'a> {
    pub hands: &'a dyn Desktop,
    pub stage: &'a Stage,
}

impl Person<'_> {
    /// Brings the pointer over the page, which can then say where its controls are.
    pub fn sit_down(&self) -> Result<()> {
        let _hold = self.hands.lock_input()?;
        self.stage.wait(&msg!("the page to see the pointer", "que la page voie le pointeur"), || {
            self.hands.activate(self.stage.window)?;
            let bounds = self.stage.window_on(self.hands)?.bounds;
            let rest = Point::new(bounds.right() - bounds.width / 6, bounds.bottom() - bounds.height / 4);
            self.hands.move_pointer(rest - Point::new(8, 8))?;
            self.glide(rest)?;
            Ok((!self.stage.server.state().report.boxes.is_empty()).then_some(()))
        })
    }

    pub fn enter(&self, invoice: &Invoice) -> Result<()> {
        let _hold = self.hands.lock_input()?;
        sleep(GLANCE);
        for (field, value) in invoice.fields() {
            self.click(field)?;
            self.type_text(value)?;
        }
        if invoice.paid {
            self.click("paid")?;
        }
        self.click("save")?;
        self.stage.wait(&msg!("the invoice to be saved", "que la facture soit enregistrée"), || {
            Ok((!self.stage.server.state().invoices.is_empty()).then_some(()))
        })?;
        sleep(GLANCE * 3);
        Ok(())
    }

    fn click(&self, control: &str) -> Result<()> {
        let bounds = self.stage.server.state().report.boxes.get(control).copied();
        let at = bounds.ok_or_else(disturbed)?.centre();
        self.glide(at)?;
        self.stage.check_not_interrupted()?;
        // On the user's own desktop, anything could have come in front.
        if self.hands.window_at(at)? != Some(self.stage.window) {
            return Err(disturbed());
        }
        self.hands.click(at, Button::Left, 1, Modifiers::NONE, Pace::Careful)?;
        sleep(GLANCE);
        Ok(())
    }

    fn type_text(&self, text: &str) -> Result<()> {
        let mut go_on = || !self.stage.end.is_cancelled() && self.hands.focused() == Ok(Some(self.stage.window));
        let sent = self.hands.type_text(text, KEYSTROKE, &mut go_on)?;
        self.stage.check_not_interrupted()?;
        if sent < text.chars().count() {
            return Err(disturbed());
        }
        sleep(GLANCE);
        Ok(())
    }

    /// Speeds up and slows down, as a hand does.
    fn glide(&self, to: Point) -> Result<()> {
        let from = self.hands.pointer()?;
        for step in 1..=GLIDE_STEPS {
            let time = step as f32 / GLIDE_STEPS as f32;
            let along = |distance: i32| (distance as f32 * time * time * (3.0 - 2.0 * time)).round() as i32;
            self.hands.move_pointer(from + Point::new(along(to.x - from.x), along(to.y - from.y)))?;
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
