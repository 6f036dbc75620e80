//! The scripted person who gives the demonstration on the practice page.

use super::content::Invoice;
use super::hand::{GLANCE, Hand, disturbed};
use super::practice_page::PracticePage;
use lea_core::{Point, Result, msg};
use lea_desktop::Desktop;
use std::thread::sleep;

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
            self.hand().glide(rest)?;
            Ok((!self.practice_page.server.state().report.boxes.is_empty()).then_some(()))
        })
    }

    pub fn enter(&self, invoice: &Invoice) -> Result<()> {
        let _hold = self.desktop.lock_input()?;
        sleep(GLANCE);
        for (field, value) in invoice.fields() {
            self.click(field)?;
            self.hand().type_text(self.practice_page.window, value)?;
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
        self.hand().click(self.practice_page.window, bounds.ok_or_else(disturbed)?.centre())
    }

    fn hand(&self) -> Hand<'_> {
        Hand { desktop: self.desktop, end: &self.practice_page.end }
    }
}
