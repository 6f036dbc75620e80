//! Asks the models about a lost target, and tells them what it turned out to have become.

use crate::driver::{Command, Driver, StepResult, takeover};
use crate::perception::model_fallback::{Drawing, FallbackQuery, Proposal};
use crate::perception::snapshot::WindowCapture;
use lea_core::audit::Event;
use lea_core::{Rect, Target, Task};
use std::time::Duration;

/// `others` are the commands whose controls it cannot be.
pub(super) fn propose(
    driver: &mut Driver,
    command: &Command,
    others: &[(usize, Command)],
) -> StepResult<Option<(Proposal, WindowCapture)>> {
    let Some(capture) = driver.snapshot().at(&command.window).first().copied().cloned() else { return Ok(None) };
    let taken: Vec<Rect> =
        others.iter().filter_map(|(_, other)| Some(other.locate(driver, &capture).ok()?.bounds)).collect();
    let (veiled, view, target) =
        (&driver.redactor.image(&driver.screen, &capture), &driver.view(&capture), command.target()?);
    let go_on = &|| takeover::may_go_on(driver);
    let proposal = FallbackQuery { models: driver.services.models, image: &capture.image, veiled, view, go_on }
        .propose(target, &taken);
    driver.report_model_troubles();
    driver.look(Duration::ZERO)?;
    if let Some(words) = proposal.as_ref().map(|proposal| proposal.in_words(target)) {
        driver.supervisor.remark(&words);
        driver.note(Event::Model, words);
    }
    Ok(proposal.map(|proposal| (proposal, capture)))
}

pub(super) fn learn(driver: &Driver, task: &Task, old: &Target, new: &Target, capture: &WindowCapture) {
    let models = driver.services.models;
    if let Some((old, new)) = models.is_any().then(|| Drawing::of(old).zip(Drawing::of(new))).flatten() {
        models.learn(&task.name, &old, &new, &driver.redactor.image(&driver.screen, capture));
    }
}
