//! Takes back a run's last actions, through the same controls and guards that made them.

use super::Observer;
use super::commands::command;
use super::location_cache::Targets;
use super::reporting::Reporter;
use crate::driver::actionability::find_target;
use crate::driver::controls::{self, scroll, text_field};
use crate::driver::{Command, Driver, Locator, Outcome, Screen, Services, StepError, UserMonitor, action, error};
use crate::perception::snapshot::WindowSet;
use crate::prepared::values::Values;
use lea_core::text::one_line;
use lea_core::{
    Action, Advice, Code, Error, Format, Message, Remedy, Result, StepReport, StepStatus, UndoEntry, UndoLog, UndoOp,
    msg,
};
use lea_desktop::Window;
use std::rc::Rc;

/// Reverses up to `count` of `log`'s entries, the latest first, and takes each out once that is seen to have worked.
pub fn undo(services: &Services, log: &mut UndoLog, count: usize, observer: &mut dyn Observer) -> Result<()> {
    let (desktop, _lock) = (services.desktop, services.desktop.lock_input()?);
    let (user, values) = (UserMonitor::start(desktop, &services.stop_signal)?, Values::taught(&log.task));
    for _ in 0..count {
        let Some(entry) = log.entries.last() else { break };
        let (earlier, steps) = (earlier_value(entry)?, std::slice::from_ref(&entry.step));
        let titles = log.task.windows.iter().map(|window| window.title.clone()).collect();
        let windows = WindowSet::new(desktop, windows(services, log)?)?.with_titles(titles);
        let reporter = Reporter::new(services.input_policy, observer, &log.task, steps, &values);
        reporter.move_to(0, entry.number);
        let mut driver = Driver::new(services, &reporter, &user, Screen::open(desktop, windows, Default::default())?);
        let targets = Targets::load(&log.task, steps.iter(), steps, services.recall);
        let locator = targets.locator(0).map(|locator| locator.clone() as Rc<dyn Locator>);
        let done = Command { words: in_words(entry), ..command(&entry.step, locator, &entry.value) };
        driver.stopwatch.reset();
        let (start, outcome) = (desktop.now(), reverse(&mut driver, &done, earlier));
        let report = StepReport {
            number: entry.number,
            action: done.action.name(),
            words: done.words,
            mark: outcome.as_ref().map_or_else(|error| error.status, |status| *status),
            unchecked: matches!(outcome, Ok(StepStatus::Unverified)),
            milliseconds: desktop.since(start).as_millis() as u64,
            timeline: driver.stopwatch.take(desktop.since(start)),
            method: None,
            healed: None,
            within: None,
            found: None,
        };
        reporter.report(&driver, &report);
        outcome.map_err(|error| error.error)?;
        log.entries.pop();
    }
    Ok(())
}

/// Gives `done`'s control its `earlier` value or, with none, erases what was added.
pub(super) fn reverse(driver: &mut Driver, done: &Command, earlier: Option<&str>) -> Outcome {
    driver.start()?;
    driver.begin(done);
    let (control, what) = (controls::of(done)?, done.target()?.in_words());
    let mut opposite = Command { value: earlier.unwrap_or_default().to_owned(), ..done.clone() };
    // What was read had been through the field's formatting already.
    if let Action::Set { format, .. } = &mut opposite.action
        && (opposite.value.is_empty() || *format == Format::Unchecked)
    {
        *format = Format::AsTyped;
    }
    // What the person typed since, or another record's value, is not Léa's to replace.
    if earlier.is_some() && done.role().is_some_and(|role| role.is_value_box()) {
        scroll::bring_into_view(driver, done)?;
        let now = find_target(driver, done)?;
        let is_as_before = || control.shows(driver.perception(), &opposite, &now);
        if !control.may_show(driver.perception(), done, &now) && !is_as_before() {
            return Err(changed_since(&what));
        }
    }
    match earlier {
        Some(_) => action::run(driver, &opposite, &mut |_, _| Ok(StepStatus::Unverified)),
        None => scroll::bring_into_view(driver, done)
            .and_then(|()| text_field::retract(driver, done))?
            .ok_or_else(|| changed_since(&what)),
    }
}

fn in_words(entry: &UndoEntry) -> Message {
    let words = &entry.words;
    match &entry.undo {
        UndoOp::Restore(earlier) if entry.step.action.tick().is_none() => {
            let earlier = one_line(earlier);
            msg!("Undo: {words}; back to « {earlier} »", "Annuler : {words} ; retour à « {earlier} »")
        }
        _ => msg!("Undo: {words}", "Annuler : {words}"),
    }
}

/// `None` for text that was added, and is to be erased.
fn earlier_value(entry: &UndoEntry) -> Result<Option<&str>> {
    let (words, number) = (&entry.words, entry.number);
    let refuse = |why: Message, next: Advice| {
        let cause = msg!(
            "Léa cannot undo step {number} ({words}): {why}.",
            "Léa ne peut pas annuler l'étape {number} ({words}) : {why}."
        );
        Err(Error::stopped(Code::CannotUndo, cause, next))
    };
    match &entry.undo {
        UndoOp::Restore(earlier) => Ok(Some(earlier)),
        UndoOp::Erase => Ok(None),
        UndoOp::Committed => refuse(
            msg!("it may have saved or sent something", "elle a pu enregistrer ou envoyer quelque chose"),
            msg!(
                "Do it by hand: correct or cancel the record in the application, or tell whoever received it.",
                "Faites-le à la main : corrigez ou annulez la fiche dans l'application, ou prévenez le destinataire."
            )
            .and(Remedy::SeeLog),
        ),
        UndoOp::Unknown => refuse(
            msg!(
                "she could not be sure of what was there before, or nothing was chosen",
                "elle n'est pas sûre de ce qu'il y avait avant, ou rien n'était choisi"
            ),
            msg!(
                "Put it back by hand, or leave the form without saving.",
                "Rétablissez-le à la main, ou quittez le formulaire sans enregistrer."
            )
            .into(),
        ),
        UndoOp::Impossible => refuse(
            msg!("it has no opposite that she knows", "elle n'en connaît pas l'inverse"),
            msg!(
                "Use the application's own Undo or Back by hand.",
                "Utilisez à la main la commande Annuler ou Retour de l'application."
            )
            .into(),
        ),
    }
}

/// The very windows of the run, still on the same page.
fn windows(services: &Services, log: &UndoLog) -> Result<Vec<Window>> {
    let (open, plain) = (services.desktop.windows()?, |title: &str| title.replace('*', "").trim().to_owned());
    let find = |(id, title): &(u64, String)| {
        open.iter().find(|window| window.id.0 == *id && plain(&window.title) == plain(title)).cloned().ok_or_else(
            || {
                let title = one_line(title);
                Error::stopped(
                    Code::WindowGone,
                    msg!(
                        "The window « {title} » has closed, or shows something else.",
                        "La fenêtre « {title} » est fermée, ou montre autre chose."
                    ),
                    msg!("Correct it by hand.", "Corrigez à la main.").and(Remedy::SeeLog),
                )
            },
        )
    };
    log.windows.iter().map(find).collect()
}

fn changed_since(what: &Message) -> StepError {
    error::refuse(
        Code::CannotUndo,
        msg!(
            "Léa no longer sees what she entered in {what}, so she leaves it.",
            "Léa ne voit plus ce qu'elle a saisi dans {what} : elle n'y touche pas."
        ),
        msg!("Check it, and correct it by hand.", "Vérifiez-le, et corrigez-le à la main."),
    )
}
