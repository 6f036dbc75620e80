//! Noting where a run stops, and taking its record up from there once the task is repaired.
use super::interpreter::Interpreter;
use super::worklist::Worklist;
use crate::driver::form::{Entry, Presence};
use crate::driver::{Driver, StepResult, error, review, verify};
use lea_core::text::match_key;
use lea_core::{Action, Code, Error, HeldValue, Rect, Result, Step, StopPoint, Task, msg};
use lea_desktop::WindowId;
use std::rc::Rc;

/// How a run goes on with a record that another one began.
#[derive(Clone)]
pub struct Resume {
    pub from: StopPoint,
    /// The first step to do, from 0. It may be past the last.
    pub step: usize,
    /// Each (parameter, value) that the first run took from the screen.
    pub read: Vec<(String, String)>,
    /// A person is to show that step's control.
    pub asks: bool,
    /// A person has saved the record, and nothing showed that it worked.
    pub is_unconfirmed: bool,
}

impl Resume {
    /// Lines that look alike are known by the ones above, which only the run that entered them has seen.
    pub fn check(&self, task: &Task) -> Result<()> {
        let Some(first) =
            task.steps.blocks_around(self.step).find(|own| task.steps[*own].action == Action::EachLine {})
        else {
            return Ok(());
        };
        let lines = &task.steps[first..task.steps.block_end(first).unwrap_or(first)];
        let is_first_entry =
            task.steps[first..self.step].iter().all(|step| step.pitch == 0) && self.from.line == Some(0);
        if is_first_entry || lines.iter().all(|step| step.pitch == 0) {
            return Ok(());
        }
        Err(Error::stopped(
            Code::CannotRepair,
            msg!(
                "Léa cannot take up a record in the middle of its lines.",
                "Léa ne peut pas reprendre une fiche au milieu de ses lignes."
            ),
            msg!(
                "Leave the form without saving, bring the application to the task's first screen, and run it again.",
                "Quittez le formulaire sans enregistrer, ramenez l'application au premier écran de la tâche, et relancez-la."
            ),
        ))
    }
}

/// For a run that has just stopped at step `index`.
pub(super) fn stop_point(interpreter: &Interpreter, index: usize) -> Option<StopPoint> {
    let Interpreter { driver, commands, flow, reporter, .. } = interpreter;
    let steps = &commands.task.steps;
    let held = |entry: &Entry| {
        let is_own = |at: &usize| {
            let same = commands.targets.locator(*at).zip(entry.command.locator.as_ref());
            steps[*at].action == entry.command.action
                && same.is_some_and(|(own, other)| std::ptr::addr_eq(Rc::as_ptr(own), Rc::as_ptr(other)))
        };
        let step = &steps[(0..steps.len()).find(is_own).filter(|_| entry.presence != Presence::Committed)?];
        Some(HeldValue {
            step: step.id,
            bounds: entry.bounds,
            is_on_screen: matches!(entry.presence, Presence::Shown | Presence::Scrolled),
        })
    };
    let (was_sent, echoes) = (driver.gate.was_sent(), commands.values.echoes());
    Some(StopPoint {
        step: steps.get(index)?.id,
        was_sent,
        seen: if was_sent { verify::seen_since_input(driver, &echoes) } else { Vec::new() },
        dialog: driver.dialogs.unanswered(&echoes),
        shown: interpreter.unproven.clone(),
        held: driver.form.entries().iter().filter_map(held).collect(),
        line: commands.values.line(),
        omitted: commands
            .task
            .parameters
            .iter()
            .map(|own| own.name.clone())
            .filter(|name| commands.values.is_omitted(name))
            .collect(),
        list_row: flow.worklist.as_ref().and_then(Worklist::current),
        checkpoint: reporter.checkpoint().clone(),
    })
}

/// Makes the interpreter what it was at the stop. The values in the form are read again before anything is saved.
pub(super) fn take_up(interpreter: &mut Interpreter, resume: &Resume) -> StepResult<()> {
    let (task, values) = (interpreter.commands.task, interpreter.commands.values);
    values.go_to_line(resume.from.line.filter(|_| task.steps.is_in_lines(resume.step)));
    let around = task.steps.blocks_around(resume.step).find_map(|first| match &task.steps[first].action {
        Action::EachRow(rows) => Some((first, rows)),
        _ => None,
    });
    if let Some(((first, rows), (_, row))) = around.zip(resume.from.list_row.as_ref()) {
        interpreter.flow.worklist = Some(Worklist::resumed(interpreter, first, rows, row)?);
    }
    interpreter.commands.renew_targets();
    interpreter.start()?;
    for held in &resume.from.held {
        let Some((index, step)) = task.step(held.step).filter(|(index, _)| *index < resume.step) else { continue };
        let window = interpreter.driver.snapshot().at(&step.place).first().map(|own| own.id());
        let command = interpreter.commands.of(index);
        let Some(window) = window else {
            if held.is_on_screen {
                return Err(error::not_reread(&command.target()?.in_words()));
            }
            continue;
        };
        let entry = Entry::new(&interpreter.driver, &command, window, held.bounds).always_read();
        let entry = match held.is_on_screen {
            true if is_toggle_in_place(&interpreter.driver, step, window, held.bounds) => entry,
            true => Entry { presence: Presence::Scrolled, place: None, ..entry },
            false => Entry { presence: Presence::Doubtful, place: None, is_on_this_page: false, ..entry },
        };
        interpreter.driver.form.remember(entry);
    }
    interpreter.asks = resume.asks;
    // The person's click will stand for Léa's own, and be past any review.
    if resume.asks && task.steps[resume.step].commits {
        interpreter.begin(resume.step);
        review::before_commit(&mut interpreter.driver, None)?;
    }
    Ok(())
}

/// A box that has the focus may not be recognised, and is then read where it was, if its nearest text has not moved.
fn is_toggle_in_place(driver: &Driver, step: &Step, window: WindowId, bounds: Rect) -> bool {
    let nearest = step.target.as_ref().filter(|own| own.role.is_toggle()).and_then(|own| own.neighbours.first());
    nearest.zip(driver.snapshot().get(window)).is_some_and(|(near, capture)| {
        let view = driver.view(capture);
        let is_off = |pixels: i32, taught: f64| (f64::from(pixels) / f64::from(view.text_height) - taught).abs() > 1.0;
        view.lines.iter().filter(|line| match_key(&line.text) == match_key(&near.text)).any(|line| {
            !is_off(line.bounds.x - bounds.x, near.right)
                && !is_off(line.bounds.centre().y - bounds.centre().y, near.down)
        })
    })
}
