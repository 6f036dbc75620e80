//! Goes through a stretch of a task's steps, in one set of windows.

use super::commands::Commands;
use super::correction::{self, Answer};
use super::flow::{self, Flow};
use super::left_values::LeftValues;
use super::reading::ValueReader;
use super::reporting::Reporter;
use super::trial::{self, Outline};
use super::undo_log::History;
use super::{conditions, extracting, leftovers, model_fallback};
use crate::driver::verify::{self, Expectation};
use crate::driver::{
    Approval, Command, Driver, Focus, Outcome, StepError, StepResult, Supervisor, Timing, action, error, takeover,
};
use crate::perception::snapshot::{Snapshot, WindowCapture};
use lea_core::audit::Event;
use lea_core::{Action, Appended, Code, Effect, Lookup, Message, Method, StepReport, StepStatus, Target, msg};
use lea_desktop::WindowId;
use std::ops::Range;
use std::time::Duration;

/// What earlier runs and stretches of this one tell of the application.
#[derive(Default)]
pub(super) struct Earlier {
    /// The longest that a step which commits has taken to be confirmed.
    pub slowest_answer: Option<Duration>,
    /// One has had no answer, which may come yet.
    pub is_owed: bool,
    /// The text that a run added to a field before it stopped.
    pub appended: Vec<Appended>,
    pub left_values: LeftValues,
}

pub(super) struct Interpreter<'a, 'r> {
    pub driver: Driver<'a>,
    pub commands: Commands<'a>,
    pub history: History,
    pub earlier: Earlier,
    pub flow: Flow,
    /// A person is to show the next step's control, in the place of the taught one.
    pub asks: bool,
    /// The control that a person showed for the last step, if that had an unforeseen effect.
    pub unproven: Option<Target>,
    /// Where a trial has ended.
    pub outline: Option<Outline>,
    /// A person has just handed over, and sees what the application says.
    pub is_invited: bool,
    /// Nothing was started or sent before the next step.
    pub is_first: bool,
    pub reporter: &'a Reporter<'r>,
    /// The number of the step that runs this task, in the task that a person started.
    caller: Option<usize>,

    /// The window that had the keyboard then: the person's terminal, most often.
    terminal: Option<WindowId>,
    /// The windows before the input of the last step, if that was judged fast.
    pending_check: Option<Snapshot>,
    /// How long the current step's effect took to show.
    answered_in: Option<Duration>,
}

impl<'a, 'r> Interpreter<'a, 'r> {
    pub fn new(driver: Driver<'a>, commands: Commands<'a>, reporter: &'a Reporter<'r>, caller: Option<usize>) -> Self {
        let terminal = driver.desktop.focused().ok().flatten().filter(|window| !driver.screen.windows().has(*window));
        let (history, earlier, flow, asks, unproven, outline, is_invited, is_first, pending_check) = Default::default();
        Self {
            driver,
            commands,
            history,
            earlier,
            flow,
            asks,
            unproven,
            outline,
            is_invited,
            is_first,
            reporter,
            caller,
            terminal,
            pending_check,
            answered_in: None,
        }
    }

    pub fn start(&mut self) -> StepResult<()> {
        self.wait_out_hold()?;
        self.driver.start()
    }

    /// Goes through `steps`, from 0, up to one that runs another task, and gives the one that comes next. Each report
    /// comes with whether its step sent input.
    pub fn play(&mut self, steps: Range<usize>, reports: &mut Vec<(StepReport, bool)>) -> StepResult<usize> {
        let (all, mut started) = (&self.commands.task.steps, self.start());
        let (mut index, mut last) = (steps.start, steps.start);
        self.commands.renew_targets();
        while index < steps.end && all[index].action.called_task().is_none() {
            if let Some(next) = flow::jump(all, index) {
                index = next;
                continue;
            }
            let _span = tracing::info_span!("step", number = index + 1).entered();
            let ready = std::mem::replace(&mut started, Ok(())).and_then(|()| self.wait_out_hold());
            let start = self.driver.desktop.now();
            self.driver.stopwatch.reset();
            // A dialog that shows now came of the step before, and is dealt with before this one begins.
            self.driver.gate.forbid_restart();
            let looked = ready.and_then(|()| self.driver.look(Duration::ZERO));
            let (command, mut next, mut words) = (self.begin(index), index + 1, None);
            let outcome = looked.and_then(|_| match all[index].action.is_flow() {
                true => flow::decide(self, index, &command).map(|own| {
                    (next, words) = (own.next, own.words);
                    own.status
                }),
                false => self.step(index, &command),
            });
            if self.outline.is_some() {
                return Ok(steps.end);
            }
            let report = self.conclude(index, command, &outcome, self.driver.desktop.since(start));
            let report = StepReport { words: words.unwrap_or(report.words), ..report };
            self.reporter.report(&self.driver, &report);
            reports.push((report, self.driver.gate.was_sent()));
            outcome?;
            (last, index) = (index, next);
        }
        started?;
        self.driver.gate.forbid_restart();
        let (Some(before), expected) = (self.pending_check.take(), self.expectation(last)) else { return Ok(index) };
        verify::watch_for_late_error(&mut self.driver, &expected, &before).map(|()| index)
    }

    /// Makes step `index` the current one. It goes fast if its screen is a remembered one.
    pub fn begin(&mut self, index: usize) -> Command {
        let (command, locator) = (self.commands.of(index), self.commands.targets.locator(index));
        self.reporter.move_to(index, index + 1);
        self.reporter.checkpoint().step = self.caller.unwrap_or(index + 1);
        self.pending_check = None;
        self.driver.begin(&command);
        if std::mem::take(&mut self.is_first) && self.commands.task.steps[index].timeout.is_none() {
            self.driver.gate.note_first();
        }
        locator.inspect(|locator| locator.refresh());
        let is_known = |own: &WindowCapture| {
            !own.tracked.window.is_remote() && locator.is_some_and(|locator| locator.knows(&self.driver, own))
        };
        // A mark is told by its pixels, which the pointer's highlight must have had the time to change.
        let has_mark =
            self.commands.task.steps[index].effects.iter().any(|own| matches!(own, Effect::MarkCleared { .. }));
        let is_fast = !has_mark && self.driver.snapshot().at(&command.window).into_iter().any(is_known);
        self.driver.timing = if is_fast { Timing::FAST } else { Timing::SAFE };
        command
    }

    /// Whether step `index` has what it acts on, or reads, in the windows as they are.
    pub fn has_target(&self, index: usize) -> bool {
        conditions::has_target(&self.driver, &self.reader(), &self.commands.task.steps[index], &self.commands.of(index))
    }

    pub fn meets_screen(&mut self, index: usize) -> StepResult<bool> {
        let (step, values) = (&self.commands.task.steps[index], self.commands.values);
        conditions::meets_screen(&mut self.driver, step, values, !self.history.is_empty())
    }

    pub fn expectation(&self, index: usize) -> Expectation<'a> {
        let (Commands { task, values, .. }, asked) = (&self.commands, self.asked(index));
        let step = &task.steps[index];
        let is_own =
            |old: &&Lookup| !step.commits && old.step == step.id && old.task == task.name && old.asked == asked;
        Expectation {
            effects: &step.effects,
            echoes: values.echoes(),
            values: [values.shown(), values.read()].concat(),
            last_answer: self.reporter.checkpoint().lookups.iter().find(is_own).map(|old| old.shown.clone()),
            identities: values.identities(task),
            commits: step.commits,
            next: self.commands.led_to(index),
            is_search: self.commands.is_search(index),
            is_owed: step.commits && self.earlier.is_owed,
            slowest_answer: self.earlier.slowest_answer.max(self.commands.targets.slowest_answer(index)),
            timeout: self.commands.timeout(index),
        }
    }

    fn step(&mut self, index: usize, command: &Command) -> Outcome {
        if !self.is_wanted(index, command)? {
            return Ok(StepStatus::Skipped);
        }
        self.earlier.left_values.before_step(&self.driver, &self.commands, index)?;
        self.clear_appended(index, command)?;
        flow::check_blank(&mut self.driver, &self.commands.task.steps[index], command)?;
        if self.reporter.is_trial && trial::ends_at(&self.commands.task.steps[index], command) {
            self.outline = Some(trial::outline(self, command)?);
            return Ok(StepStatus::Skipped);
        } else if std::mem::take(&mut self.asks) {
            return self.ask_person(index, command, correction::unshown(command), true);
        }
        match self.perform(index, command).or_else(|error| self.ask_models(index, command, error)) {
            Err(error) if error.is_lost() && correction::is_missing(&self.driver, command) => {
                self.ask_person(index, command, error, false)
            }
            outcome => outcome,
        }
    }

    fn clear_appended(&mut self, index: usize, command: &Command) -> StepResult<()> {
        let (task, step) = (&self.commands.task.name, &self.commands.task.steps[index]);
        let is_own = |own: &Appended| own.task == *task && own.step == step.id;
        let adds = matches!(step.action, Action::Type { .. }) && step.target.is_some();
        if let Some(at) = self.earlier.appended.iter().position(is_own).filter(|_| adds) {
            self.driver.gate.forbid_restart();
            leftovers::before_adding(&mut self.driver, command, index, &self.earlier.appended[at])?;
            self.earlier.appended.remove(at);
            self.driver.gate.allow_restart();
        }
        Ok(())
    }

    pub fn is_wanted(&mut self, index: usize, command: &Command) -> StepResult<bool> {
        let (step, values) = (&self.commands.task.steps[index], self.commands.values);
        let is_needless = |own: &Self| step.condition.between_lines && flow::has_next_line(own, index);
        if !values.meet(&step.condition)? || !self.meets_screen(index)? || is_needless(self) {
            return Ok(false);
        }
        let opening = self.driver.screen.opening().clone();
        let reader = ValueReader { values, opening: &opening };
        let shows = |driver: &Driver| conditions::has_target(driver, &reader, step, command);
        Ok(!step.condition.optional || conditions::comes(&mut self.driver, step, !self.history.is_empty(), shows)?)
    }

    fn perform(&mut self, index: usize, command: &Command) -> Outcome {
        let (Commands { task, values, .. }, expected) = (&self.commands, self.expectation(index));
        let (task, step) = (*task, &task.steps[index]);
        if matches!(step.action, Action::Read { .. }) {
            let opening = self.driver.screen.opening().clone();
            return ValueReader { values, opening: &opening }.read(
                &mut self.driver,
                task,
                step,
                command,
                &self.history,
            );
        } else if let Some(name) = step.action.parameter().filter(|name| values.is_unread(name)) {
            return Err(error::not_read(name));
        } else if let Action::Extract { next, .. } = &step.action {
            return extracting::step(
                &mut self.driver,
                self.reporter,
                command,
                next.as_deref(),
                self.commands.captions(),
            );
        }
        step.action.parameter().map(|name| values.entered(task, name)).transpose()?;
        let is_save = self.commands.saves(index) && !(self.is_invited && step.effects.is_empty());
        let (mut answer, mut pending_check) = (None, None);
        let mut verify = |driver: &mut Driver, before: Snapshot| {
            let is_fast = driver.timing == Timing::FAST;
            let verdict = verify::effects(driver, &expected, &before)?;
            if is_save {
                verify::await_refusal(driver, &expected, &before, &verdict)?;
            }
            (answer, pending_check) = (verdict.answer, (is_fast && !is_save).then_some(before));
            Ok(verdict.status)
        };
        let outcome = match action::run(&mut self.driver, command, &mut verify) {
            Err(error) if error.code() == Code::NeedsApproval => {
                let error = StepError { error: self.commands.unapproved(index, error.error), ..error };
                if !(self.driver.gate.may_restart() && self.is_confirmed(&error.error.cause)?) {
                    return Err(error);
                }
                self.driver.gate.set_approval(Approval::Granted);
                self.driver.timing = Timing::SAFE;
                action::run(&mut self.driver, command, &mut verify)
            }
            outcome => outcome,
        };
        self.pending_check = pending_check;
        if step.commits && !step.effects.is_empty() {
            let is_unanswered = outcome.as_ref().is_err_and(|error| error.code() == Code::EffectNotSeen);
            self.earlier.is_owed = is_unanswered || (self.earlier.is_owed && !(is_save && outcome.is_ok()));
        }
        answer.into_iter().for_each(|answer| self.note_answer(index, answer));
        outcome
    }

    /// What a model proposes opens no gate: it is one more appearance, which is looked for and guarded like any other.
    fn ask_models(&mut self, index: usize, command: &Command, error: StepError) -> Outcome {
        let may_help = self.driver.services.models.is_any()
            && error.code() == Code::NotFound
            && correction::is_missing(&self.driver, command);
        let Some(locator) = self.commands.targets.locator(index).filter(|_| may_help).cloned() else {
            return Err(error);
        };
        let Some((proposal, capture)) =
            model_fallback::propose(&mut self.driver, command, &self.commands.beside(index))?
        else {
            return Err(error);
        };
        if !proposal.is_borne_out {
            self.reporter.observer().points_at(Some(capture.placed(proposal.appearance.bounds)));
            let is_confirmed = self.is_confirmed(&proposal.in_words(command.target()?));
            self.reporter.observer().points_at(None);
            if !is_confirmed? {
                return Err(error);
            }
        }
        locator.add_appearance(proposal.appearance.clone());
        // What a person approved was another control.
        self.commands.approved.retain(|number| *number != index + 1);
        self.driver.gate.set_approval(self.commands.of(index).approval);
        self.driver.gate.allow_restart();
        let outcome = self.perform(index, command);
        self.driver.gate.credit(Method::Model);
        match outcome {
            Ok(StepStatus::Verified | StepStatus::AlreadyDone) => {
                model_fallback::learn(
                    &self.driver,
                    self.commands.task,
                    command.target()?,
                    &proposal.appearance,
                    &capture,
                );
            }
            // With no effect to tell by, only a person's yes is worth keeping.
            Ok(_) if !proposal.is_borne_out => {}
            _ => locator.drop_last_appearance(),
        }
        outcome
    }

    /// Pauses for a person to show the step's control, which then `replaces` the taught one or is another look of it.
    fn ask_person(&mut self, index: usize, command: &Command, error: StepError, replaces: bool) -> Outcome {
        // Which record is meant is never taken from a click.
        let may_help = command.target().is_ok_and(|target| !target.is_record()) && !self.reporter.is_trial;
        let locator = self.commands.targets.locator(index).filter(|_| may_help).cloned();
        let Some(locator) = locator.filter(|_| self.reporter.patience().is_some()) else { return Err(error) };
        let question =
            correction::Question { command, others: self.commands.beside(index), values: self.commands.values };
        let shown = match question.ask(&mut self.driver, &error.error.cause)?.ok_or(error)? {
            Answer::Clicked(shown) => shown,
            Answer::Found => {
                self.driver.gate.allow_restart();
                return self.perform(index, command);
            }
        };
        if replaces {
            locator.replace_by(shown.appearance.clone())
        } else {
            locator.add_appearance(shown.appearance.clone())
        }
        // What a person approved came after another control.
        self.commands.approved.clear();
        self.driver.gate.note_sighting(&shown.control.capture, &shown.control.found);
        self.driver.gate.note_sent();
        self.driver.user.note_sent();
        self.reporter.sending(command.commits);
        self.reporter.before_input(command.commits)?;
        let capture = shown.control.capture.clone();
        let outcome = self.perform(index, &Command { clicked: Some((shown.control, shown.before)), ..command.clone() });
        // A click that did not do the step's work was not on the right control.
        match outcome {
            Ok(_) => {
                model_fallback::learn(&self.driver, self.commands.task, command.target()?, &shown.appearance, &capture)
            }
            Err(ref error) => {
                // Nobody knows what that other button does.
                self.reporter.sending(shown.appearance.role == lea_core::Role::Button);
                self.unproven =
                    matches!(error.code(), Code::EffectNotSeen | Code::UnexpectedDialog).then_some(shown.appearance);
                locator.drop_last_appearance();
            }
        }
        outcome
    }

    fn conclude(&mut self, index: usize, command: Command, outcome: &Outcome, took: Duration) -> StepReport {
        let (Commands { task, values, .. }, sighting) = (&self.commands, self.driver.gate.sighting());
        let (task, step, values) = (*task, &task.steps[index], *values);
        let on_picture = |window, area| {
            let snapshot = self.driver.snapshot();
            Some(snapshot.get(window)?.placed(area).moved(-snapshot.extent()?.origin()))
        };
        let report = StepReport {
            number: index + 1,
            within: self.caller.map(|_| task.name.clone()),
            action: step.action.name(),
            // A step that reads has its value only now.
            words: self.commands.of(index).words_as_done(&self.driver),
            mark: outcome.as_ref().map_or_else(|error| error.status, |status| *status),
            unchecked: matches!(outcome, Ok(StepStatus::Unverified)),
            milliseconds: took.as_millis() as u64,
            timeline: self.driver.stopwatch.take(took),
            method: sighting.as_ref().filter(|_| step.target.is_some()).map(|control| control.found.method),
            found: sighting.as_ref().and_then(|control| on_picture(control.window(), control.found.bounds)),
            healed: self.commands.targets.learn(
                &self.driver,
                (index, step),
                values,
                (outcome, self.answered_in.take()),
            ),
        };
        tracing::info!(action = report.action, status = ?report.mark, ms = report.milliseconds, "done");
        if let Some((line, seen)) = values
            .line()
            .zip(sighting.as_ref())
            .filter(|_| step.pitch > 0 && outcome.is_ok() && self.commands.first_with_target(index) == index)
        {
            let now = self.driver.snapshot().get(seen.window());
            self.flow.line_places.borrow_mut().note(&self.driver, (index, line), seen, now);
        }
        if self.driver.gate.was_sent() && !step.action.is_flow() {
            self.history.add(index, command, sighting);
        }
        report
    }

    /// Keeps how long a step took to answer and, unless it saves, what it answered.
    fn note_answer(&mut self, index: usize, answer: verify::Answer) {
        let (task, step) = (self.commands.task.name.clone(), &self.commands.task.steps[index]);
        self.answered_in = Some(answer.took);
        if step.commits {
            self.earlier.slowest_answer = self.earlier.slowest_answer.max(Some(answer.took));
            return;
        }
        let (asked, lookups) = (self.asked(index), &mut self.reporter.checkpoint().lookups);
        lookups.retain(|old| (&old.task, old.step) != (&task, step.id));
        lookups.extend((!answer.texts.is_empty()).then_some(Lookup {
            task,
            step: step.id,
            asked,
            shown: answer.texts,
        }));
    }

    /// The values of the steps before step `index`.
    fn asked(&self, index: usize) -> Vec<String> {
        let Commands { task, values, .. } = &self.commands;
        let names = task.steps[..index]
            .iter()
            .filter_map(|step| step.action.parameter())
            .filter(|name| !values.is_secret(name));
        names.map(|name| values.get(name).unwrap_or_default()).collect()
    }

    /// Whether a person, told of `cause`, lets the step go ahead this once.
    fn is_confirmed(&self, cause: &Message) -> StepResult<bool> {
        takeover::step_back(&self.driver, None);
        if let Some(terminal) = self.terminal.filter(|_| self.reporter.observer().can_confirm()) {
            self.driver.desktop.activate(terminal)?;
        }
        if !self.reporter.observer().confirms(self.reporter.number(), cause) {
            return Ok(false);
        }
        let text = msg!(
            "A person confirmed the step, for this run. {cause}",
            "Une personne a confirmé l'étape, pour cette fois. {cause}"
        );
        self.driver.note(Event::Approval, text);
        takeover::wait_for_rest(&self.driver).map(|()| true)
    }

    /// Gives the pointer and the keyboard back for as long as the run is on hold.
    fn wait_out_hold(&mut self) -> StepResult<()> {
        if !self.reporter.observer().is_on_hold() {
            return Ok(());
        }
        self.driver.user.disarm();
        while self.reporter.observer().is_on_hold() {
            self.driver.check_stop()?;
            self.driver.pause(takeover::POLL);
        }
        self.driver.form.set_focus(Focus::Unknown);
        takeover::wait_for_rest(&self.driver)
    }

    fn reader(&self) -> ValueReader<'_> {
        ValueReader { values: self.commands.values, opening: self.driver.screen.opening() }
    }
}
