//! Léa's turn: one step that was accepted, or in Autopilot all that she can do. Trouble with a step is told, and does
//! not end the watching.

use super::cards;
use super::session::{NextStep, WatchSession};
use crate::policy::VaultPolicy;
use crate::run::{self, ObserverOptions, RunObserver, RunOutcome, explained, secrets};
use crate::stop_switch::StopSwitch;
use crate::{Attendance, Event, services};
use lea_core::audit::{self, Entry};
use lea_core::text::one_line;
use lea_core::{Code, Error, ErrorKind, Result, Target, msg};
use lea_engine::{Input, PreparedTask, Runner, Services, Stop};
use lea_learn::Suggestion;
use lea_store::Pictures;
use std::time::Duration;

/// How long Autopilot keeps the pointer while the next control is on its way.
const BETWEEN_STEPS: Duration = Duration::from_secs(2);

#[derive(PartialEq, Eq)]
pub(super) enum Assisted {
    Tried,
    CouldNotBegin,
}

struct Turn<'t, 'a> {
    runner: &'t mut Runner<'a>,
    prepared: &'t PreparedTask,
    observer: &'t mut RunObserver<'a>,
    outcome: &'t mut RunOutcome,
}

pub(super) fn click(session: &mut WatchSession, suggestion: &Suggestion, target: Target) -> Result<Assisted> {
    take_turn(session, &suggestion.task, false, |session, Turn { runner, prepared, observer, outcome }| {
        session.watcher.click(runner, prepared, (suggestion.step, target), observer, &mut outcome.run)
    })
}

pub(super) fn play(session: &mut WatchSession, mut next: NextStep, is_autopilot: bool) -> Result<Assisted> {
    let name = &next.suggestion.task.clone();
    take_turn(session, name, is_autopilot, |session, Turn { runner, prepared, observer, outcome }| {
        if is_autopilot {
            session.overlay.show(Some(&cards::acting(&prepared.task, &next)))?;
            let text = msg!("Autopilot went on with a routine.", "Le mode Autonome a poursuivi une routine.");
            session.app.vault.log_unsynced(&Entry::new(audit::Event::Run, text).about(name))?;
        }
        let mut is_first = true;
        loop {
            let Suggestion { step, values, .. } = next.suggestion;
            let done = session.watcher.play(runner, prepared, (step, &values), observer, &mut outcome.run)?;
            outcome.values = values;
            let Some(done) = done else { return Ok(()) };
            if std::mem::take(&mut is_first) {
                session.learner.change(name, |policy| policy.judge(true));
            }
            session.learner.learn(&[done]);
            match if is_autopilot { wait_for_next(session, name)? } else { None } {
                Some(following) if session.may_go_on_alone(&following) => next = following,
                _ => return Ok(()),
            }
        }
    })
}

/// The next step of `task`, if Autopilot could do it.
fn wait_for_next(session: &mut WatchSession, task: &str) -> Result<Option<NextStep>> {
    let start = session.desktop.now();
    while session.learner.predictor().is_in_progress(task) && session.desktop.since(start) < BETWEEN_STEPS {
        match session.next_step(&[]) {
            Some(next) if next.is_found && !next.preview.is_greyed => {
                return Ok(Some(next).filter(|next| next.suggestion.task == task && next.needs_nobody()));
            }
            _ if session.watcher.listen(Duration::from_millis(30))? != Input::None => break,
            _ => {}
        }
    }
    Ok(None)
}

fn take_turn(
    session: &mut WatchSession,
    task: &str,
    is_autopilot: bool,
    work: impl FnOnce(&mut WatchSession, Turn) -> Result<()>,
) -> Result<Assisted> {
    let _span = tracing::info_span!("assist", task, is_autopilot).entered();
    let outcome = load(session, task).and_then(|prepared| with_runner(session, prepared, is_autopilot, work));
    session.overlay.show(None)?;
    session.learner.reload(task);
    match outcome {
        Ok(None) => {}
        Ok(Some(stop)) if stop.was_taken_over() => note_takeover(session, task, stop.step, is_autopilot),
        Ok(Some(stop)) => {
            tell_of_stop(session, task, &explained(&stop));
            if stop.error.kind != ErrorKind::Interrupted {
                let cause = &stop.error.cause;
                let reason = msg!("a run stopped. {cause}", "une exécution s'est arrêtée. {cause}");
                session.learner.change(task, |policy| policy.demote(&reason));
            }
            session.learner.give_up(task);
        }
        Err(error) => {
            session.app.log_or_warn(&Entry::refusal(&error).about(task));
            tell_of_stop(session, task, &error);
            return Ok(Assisted::CouldNotBegin);
        }
    }
    Ok(Assisted::Tried)
}

fn load(WatchSession { app, learner, .. }: &WatchSession, name: &str) -> Result<PreparedTask> {
    let mut prepared = run::load(app.vault, name)?;
    if learner.known(name).is_none_or(|known| known.task != prepared.task) {
        return Err(Error::stopped(
            Code::TaskChanged,
            msg!("The task has just been changed.", "La tâche vient d'être modifiée."),
            msg!("Do this step by hand.", "Faites cette étape à la main."),
        ));
    }
    prepared.each_mut(&mut |task, values| secrets::give_known(Some(&task.name), values, app.vault)).map(|()| prepared)
}

/// Takes the pointer and the keyboard for `work`, saves what it did, and gives its stop.
fn with_runner(
    session: &mut WatchSession,
    mut prepared: PreparedTask,
    is_autopilot: bool,
    work: impl FnOnce(&mut WatchSession, Turn) -> Result<()>,
) -> Result<Option<Stop>> {
    let WatchSession { app, desktop, overlay, .. } = *session;
    let (vault, catalogue) = (app.vault, lea_store::catalogue(app.vault.home())?);
    let (stop, policy) = (StopSwitch::of(app, session.cancel.clone()), &VaultPolicy::new(vault));
    let recall = &|task: &str, key: &str| vault.recall(task, key);
    let services = Services { recall, ..services(desktop, &catalogue, policy, stop.clone()) };
    let Some(mut runner) = session.watcher.take_turn(&services, &prepared)? else { return Ok(None) };
    let observing = ObserverOptions {
        attendance: Attendance::Unknown,
        overlay: Some(overlay),
        pictures_each_step: is_autopilot && vault.settings().pictures == Pictures::All,
        ..ObserverOptions::unattended(app.frontend, desktop, stop)
    };
    let (mut observer, start) = (observing.observer(), desktop.now());
    let mut outcome = RunOutcome::begin(&prepared.task.name, Vec::new());
    let worked = work(
        session,
        Turn { runner: &mut runner, prepared: &prepared, observer: &mut observer, outcome: &mut outcome },
    );
    drop(runner);
    outcome.milliseconds = desktop.since(start).as_millis() as u64;
    outcome.take_evidence(observer);
    if (is_autopilot && !outcome.steps().is_empty()) || outcome.stop().is_some() {
        outcome.save(app, &mut prepared, None);
    } else {
        outcome.save_updates(app, &mut prepared);
    }
    worked.map(|()| outcome.run.stop)
}

fn note_takeover(WatchSession { app, learner, .. }: &mut WatchSession, task: &str, step: usize, is_autopilot: bool) {
    app.show(Event::TakenOver { task, step });
    if is_autopilot {
        learner.assisted_run(task).was_corrected = true;
        learner.change(task, |policy| {
            policy.note_correction(step, msg!("The person took over.", "La personne a repris la main."));
            policy.judge(false)
        });
    }
    learner.give_up(task);
}

fn tell_of_stop(session: &WatchSession, task: &str, error: &Error) {
    tracing::info!(code = %error.code, "stopped");
    session.app.show(Event::AssistStopped { task, error });
    let name = one_line(task);
    session.overlay.notify(&msg!("Léa has stopped · {name}", "Léa s'est arrêtée · {name}"), &error.cause);
}
