//! The trial in the system's browser, on the demo's practice page.

use super::trial::{Trial, check_stored};
use crate::commands::demo::Browser;
use crate::commands::demo::content::{self, Invoice};
use crate::commands::demo::person::Person;
use crate::commands::demo::practice_page::PracticePage;
use lea_core::Result;

pub fn exercise(trial: &Trial) -> Result<bool> {
    let Ok(browser) = Browser::find(None) else { return Ok(false) };
    trial.note("program", browser.program.file_stem().unwrap_or_default().to_string_lossy());
    let page = &PracticePage::open(&browser, false, trial.end.clone())?;
    let person = Person { desktop: &*page.screen.connect()?, practice_page: page };
    person.prepare()?;
    let (taught, replayed) = (Invoice::taught(), Invoice::replayed());
    let task = trial.teach(&page.screen, content::title(), || person.enter(&taught))?;
    let [from, to] = [&taught, &replayed].map(|invoice| invoice.fields().map(|(_, value)| value));
    trial.replay(&page.screen, task, &from, &to)?;
    check_stored(|| page.server.state().invoices.clone(), vec![taught, replayed]).map(|()| true)
}
