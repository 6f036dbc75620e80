//! Waits for a search to end, since a namesake may be the last result to come.

use super::scan::ListPage;
use crate::driver::verify::changes_since;
use crate::driver::{Command, Driver, StepResult, error};
use crate::perception::diff::{Change, is_progress};
use crate::perception::snapshot::Snapshot;
use lea_core::text::fold;
use lea_core::{Code, Rect, Target, msg};
use lea_desktop::WindowId;
use std::time::Duration;

/// Results that come one by one are taken to be no further apart than this.
const APART: Duration = Duration::from_millis(1200);
/// How a text that says that work is under way begins, folded.
const BUSY: [&str; 10] = [
    "searching",
    "loading",
    "fetching",
    "working",
    "querying",
    "please wait",
    "recherche",
    "chargement",
    "patientez",
    "veuillez patienter",
];

/// A list that this run has not changed is complete already. `cell` is one by which its column was known before.
pub(super) fn await_all(
    driver: &mut Driver,
    command: &Command,
    window: WindowId,
    (column, value): (&Target, &str),
    cell: Option<Rect>,
) -> StepResult<()> {
    let Some((_, before)) = driver.gate.last_input().cloned() else { return Ok(()) };
    let page = |driver: &Driver, snapshot: &Snapshot| {
        snapshot.get(window).map(|capture| ListPage::read(driver, capture, column, value, cell)).unwrap_or_default()
    };
    let state = |driver: &Driver| {
        let page = page(driver, driver.snapshot());
        (page.row_count(), page.matches.len(), busy_text(driver))
    };
    let (start, mut last, now) = (driver.clock(), state(driver), page(driver, driver.snapshot()).hash());
    if last.2.is_none() && [&before, driver.screen.opening()].iter().all(|then| page(driver, then).hash() == now) {
        return Ok(());
    }
    while driver.clock() - start < command.timeout {
        match driver.wait_for(APART, |driver| Some(state(driver)).filter(|now| *now != last))? {
            // The application has said that it is done.
            Some(now) if last.2.is_some() && now.2.is_none() => return driver.settle_from_now(driver.timing.aftermath),
            Some(now) => last = now,
            None if last.2.is_none() => return Ok(()),
            None => {}
        }
    }
    Err(error::refuse(
        Code::Moving,
        msg!(
            "The list was still filling, so its row could have a namesake.",
            "La liste se remplissait encore : sa ligne pourrait avoir un homonyme."
        ),
        msg!(
            "If this search is slow, let the step wait longer.",
            "Si cette recherche est lente, laissez l'étape attendre plus longtemps."
        ),
    ))
}

pub(crate) fn busy_text(driver: &Driver) -> Option<String> {
    changes_since(driver, driver.screen.opening()).into_iter().find_map(|change| {
        let Change::Appeared(line) = change else { return None };
        let (text, view) = (fold(&line.text), driver.view(driver.snapshot().get(line.window)?));
        let start = BUSY.iter().find(|start| text.starts_with(**start))?;
        // « Recherche… » may also be a field's hint, or a button.
        let is_free = view.control_at(line.bounds.centre()).is_none_or(|own| !view.is_one_line(own.bounds));
        ((is_progress(&text) || text.contains("en cours")) && is_free && !text.starts_with("rechercher"))
            .then(|| start.to_string())
    })
}
