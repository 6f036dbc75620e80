//! Runs tasks one after another, with one hold on the pointer and one ear for the person.

use super::commands::{Commands, timeout};
use super::flow::{self, Flow};
use super::interpreter::{Earlier, Interpreter};
use super::left_values::LeftValues;
use super::location_cache::Targets;
use super::prepare::{check_steps, check_value, check_values, resolve};
use super::reporting::Reporter;
use super::resume::{self, Resume};
use super::trial::{self, Trial};
use super::{Observer, Run, TaskUpdates, launch, recovery, subtask};
use crate::driver::actionability::restore;
use crate::driver::form::Presence;
use crate::driver::{Driver, Focus, Form, Screen, Services, StepError, StepResult, UserMonitor, review};
use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::WindowSet;
use crate::prepared::task::PreparedTask;
use crate::prepared::windows::NamedWindow;
use lea_core::audit::Entry;
use lea_core::{Checkpoint, Code, Error, Leftovers, Lookup, ParameterKind, Result, Task, msg};
use lea_desktop::{InputLock, Window};
use std::mem::take;
use std::ops::Range;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(50);

pub struct Runner<'a> {
    pub(super) services: &'a Services<'a>,
    user: UserMonitor,
    _lock: InputLock,
    /// What has been read is not read again for the next row.
    perception: PerceptionCache,
    earlier: Earlier,
    /// What the last run left, until the next has found its window.
    leftovers: Option<Leftovers>,
    lookups: Vec<Lookup>,
    /// Kept between steps that are played one at a time: the values to read again before a commit.
    unsaved: Option<Form>,
    /// Those that stand in for the first task's own, in order.
    named: Vec<NamedWindow>,
    /// That task's windows. They stay so while they are open, even if another comes to look the same.
    chosen: Vec<Window>,
}

/// How much of its task a run does.
#[derive(Clone, Default)]
pub enum Mode {
    #[default]
    Whole,
    /// Up to its first commit, and then it takes back its entries.
    Trial,
    Resume(Box<Resume>),
}

/// One run under way.
pub(super) struct RunContext<'p> {
    pub observer: &'p mut dyn Observer,
    pub run: Run,
    /// The number of the step that runs the current task, in the first one.
    pub caller: Option<usize>,
    /// An application was started or worked in, so a window may yet open.
    pub is_under_way: bool,
    /// The current task is a login that a row begins with.
    pub is_preamble: bool,
    /// Until its first stretch of steps has begun.
    resume: Option<&'p Resume>,
}

/// A prepared task, and the same task as it is played: with this run's values in its hints, and maybe with its reset.
pub(super) type Played<'t> = (&'t PreparedTask, &'t Task);

pub(super) type RunResult<T> = std::result::Result<T, RunError>;

pub(super) enum RunError {
    /// No step could be begun.
    Unready(Error),
    Step(StepError),
}

impl<'a> Runner<'a> {
    pub fn new(services: &'a Services<'a>, named: Vec<NamedWindow>) -> Result<Self> {
        services.stop_signal.check()?;
        let _lock = services.desktop.lock_input()?;
        let user = UserMonitor::start(services.desktop, &services.stop_signal)?;
        let (perception, earlier, leftovers, lookups, unsaved, chosen) = Default::default();
        Ok(Self { services, user, _lock, perception, earlier, leftovers, lookups, unsaved, named, chosen })
    }

    /// For a person who has just handed over. She starts at once, and any touch stops her: had she waited for their
    /// hands to rest, they might have done the step themselves meanwhile.
    pub(crate) fn invited(services: &'a Services<'a>, named: Vec<NamedWindow>) -> Result<Self> {
        let runner = Self { unsaved: Some(Form::default()), ..Self::new(services, named)? };
        runner.user.note_sent();
        runner.user.arm(services.desktop.pointer()?);
        Ok(runner)
    }

    /// After an `Err`, this run sent nothing.
    pub fn play(&mut self, prepared: &PreparedTask, observer: &mut dyn Observer) -> Result<Run> {
        self.play_as(&Mode::Whole, prepared, observer)
    }

    pub fn play_as(&mut self, mode: &Mode, prepared: &PreparedTask, observer: &mut dyn Observer) -> Result<Run> {
        self.check_stop()?;
        match mode {
            Mode::Resume(resume) => resume.check(&prepared.task)?,
            _ => {
                prepared.all().iter().try_for_each(|own| check_values(self.services.desktop, &own.task, &own.values))?
            }
        }
        // What this run reads goes into a copy, so that the next run starts with nothing read.
        let (mut prepared, mut context) = (prepared.clone(), RunContext::new(observer));
        prepared.each_mut(&mut |_, values| {
            values.begin_run();
            Ok(())
        })?;
        let prepared = &prepared;
        // A form may close on one row, and open again for the next.
        context.is_under_way = self.user.has_sent();
        context.run.checkpoint.lookups = self.lookups.clone();
        (self.earlier.appended, self.earlier.left_values) = Default::default();
        let played = match mode {
            Mode::Resume(resume) => self.take_up(&mut context, prepared, resume),
            _ => {
                context.run.trial = matches!(mode, Mode::Trial).then(Trial::default);
                self.play_task(&mut context, prepared)
            }
        };
        let mut run = context.run;
        self.follow(&run.checkpoint);
        run.read.splice(0..0, [prepared.values.read(), prepared.values.computed()].concat());
        self.conclude(run, played, prepared)
    }

    /// Does one step, from 0, with what `perception` has read, and adds it to `run`.
    pub(crate) fn play_step(
        &mut self,
        prepared: &PreparedTask,
        index: usize,
        perception: &mut PerceptionCache,
        observer: &mut dyn Observer,
        run: &mut Run,
    ) -> Result<()> {
        let (task, mut context) = (prepared.values.fill_hints(&prepared.task), RunContext::new(observer));
        check_value(self.services.desktop, &task, &task.steps[index], &prepared.values)?;
        (context.run, self.perception) = (take(run), take(perception));
        let played = self.play_steps(&mut context, (prepared, &task), index..index + 1);
        *perception = take(&mut self.perception);
        *run = self.conclude(context.run, played, prepared)?;
        Ok(())
    }

    /// What the last run left in the form, which the next one must keep out of its record.
    pub fn inherit(&mut self, leftovers: Leftovers) {
        self.leftovers = Some(leftovers);
    }

    /// The windows are as a run that went as far as `checkpoint` left them.
    pub fn follow(&mut self, checkpoint: &Checkpoint) {
        self.lookups = checkpoint.lookups.clone();
    }

    /// Brings the form back to its start after a row that went as far as `cut_off`.
    pub fn reset_form(
        &mut self,
        prepared: &PreparedTask,
        cut_off: &Checkpoint,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        recovery::reset_form(self, &mut RunContext::new(observer), prepared, cut_off).map_err(|error| {
            let error = StepError::from(error).error;
            let cause = &error.cause;
            let cause = msg!(
                "The form could not be brought back to its start. {cause}",
                "Le formulaire n'a pas pu être remis à son point de départ. {cause}"
            );
            Error { cause, ..error }
        })
    }

    /// Waits for the answer to a save that was under way when a row was cut off.
    pub fn await_save(
        &mut self,
        prepared: &PreparedTask,
        cut_off: &Checkpoint,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        recovery::await_save(self, &mut RunContext::new(observer), prepared, cut_off)
            .map_err(|error| StepError::from(error).error)
    }

    pub(super) fn play_task(&mut self, context: &mut RunContext, prepared: &PreparedTask) -> RunResult<()> {
        launch::open_application(self, context, prepared)?;
        self.play_steps(context, (prepared, &prepared.values.fill_hints(&prepared.task)), 0..prepared.task.steps.len())
    }

    fn take_up<'p>(
        &mut self,
        context: &mut RunContext<'p>,
        prepared: &PreparedTask,
        resume: &'p Resume,
    ) -> RunResult<()> {
        let (task, rest) = (&prepared.task, resume.step..prepared.task.steps.len());
        let is_read =
            |(name, _): &&(String, String)| task.parameter(name).is_some_and(|own| own.kind == ParameterKind::Read);
        resume.read.iter().filter(is_read).for_each(|(name, value)| prepared.values.give_read(name, value));
        check_steps(self.services.desktop, prepared, rest.clone())?;
        (context.run, context.resume) =
            (Run::resumed(resume.from.checkpoint.clone(), resume.is_unconfirmed), Some(resume));
        self.play_steps(context, (prepared, &prepared.values.fill_hints(task)), rest)
    }

    /// Each stretch between two `run` steps finds its windows afresh, since they may be others by then.
    pub(super) fn play_steps(
        &mut self,
        context: &mut RunContext,
        played: Played,
        steps: Range<usize>,
    ) -> RunResult<()> {
        let ((_, task), mut next) = (played, steps.start);
        let mut unsaved = self.unsaved.as_mut().map(take).unwrap_or_default();
        let mut flow = Flow::default();
        while next < steps.end && !context.run.has_ended() {
            context.run.checkpoint.step = context.caller.unwrap_or(next + 1);
            // Only an interpreter can take up a loop.
            let resume = context.resume.take();
            if let Some(to) = flow::jump(&task.steps, next).filter(|_| resume.is_none()) {
                next = to;
                continue;
            } else if task.steps[next].action.called_task().is_some() && resume.is_none() {
                subtask::call(self, context, played, next)?;
                next += 1;
                continue;
            }
            let mut reports = Vec::new();
            let wait = if context.is_under_way { timeout(&task.steps[next]) } else { Duration::ZERO };
            let outcome = self.interpret(context, played, next, wait, |interpreter| {
                (interpreter.driver.form, interpreter.flow) = (take(&mut unsaved), take(&mut flow));
                interpreter.commands.line_places = interpreter.flow.line_places.clone();
                if next > steps.start {
                    interpreter.driver.form.set_focus(Focus::Unknown);
                }
                resume.map(|resume| resume::take_up(interpreter, resume)).transpose()?;
                let reached = interpreter.play(next..steps.end, &mut reports)?;
                // The task that comes next may be the one that saves.
                if reached < steps.end && interpreter.outline.is_none() {
                    review::before_commit(&mut interpreter.driver, None)?;
                    interpreter.driver.form.note_moved_on(Presence::Navigated);
                }
                unsaved = take(&mut interpreter.driver.form).carried_on();
                flow = take(&mut interpreter.flow);
                Ok(reached)
            });
            for (report, was_sent) in reports {
                let step = &task.steps[report.number - 1];
                if was_sent {
                    context.run.note_sent(
                        context.caller.unwrap_or(report.number),
                        (step, step.commits && !task.steps.only_opens_form(report.number - 1)),
                        report.mark,
                        context.is_preamble,
                    );
                }
                context.run.steps.push(report);
            }
            (next, context.is_under_way, context.run.skipped) = (outcome?, true, flow.skipped.take());
        }
        self.unsaved = self.unsaved.take().map(|_| unsaved);
        Ok(())
    }

    /// Does `work` in the task's windows, waiting for them for `wait`. It begins at step `first`, from 0.
    pub(super) fn interpret<T>(
        &mut self,
        context: &mut RunContext,
        (prepared, task): Played,
        first: usize,
        wait: Duration,
        work: impl FnOnce(&mut Interpreter) -> StepResult<T>,
    ) -> RunResult<T> {
        let (services, run, values) = (self.services, &mut context.run, &prepared.values);
        let windows = self.wait(wait, |runner| runner.windows_of(task, context.caller.is_none(), context.observer))?;
        if let Some(left) = self.leftovers.take_if(|_| context.caller.is_none()) {
            run.leftovers.window = windows[0].id.0;
            if left.window == run.leftovers.window {
                (self.earlier.appended, self.earlier.left_values) = (left.appended, LeftValues::after(left.values));
            }
        }
        let windows = WindowSet::new(services.desktop, windows)?
            .with_titles(task.windows.iter().map(|own| own.title.clone()).collect());
        windows.at_start().iter().try_for_each(|window| services.input_policy.allows(window))?;
        let screen = Screen::open(services.desktop, windows, take(&mut self.perception))?;
        screen
            .snapshot()
            .at(&task.steps[first].place)
            .first()
            .inspect(|capture| screen.perception().read_ahead(capture));

        let reporter = Reporter::new(services.input_policy, context.observer, task, &task.steps, values);
        let mut reporter =
            reporter.going_on_from(take(&mut run.checkpoint), !context.is_preamble, run.leftovers.window);
        reporter.is_trial = run.trial.is_some();
        reporter.move_to(first, first + 1);
        let mut driver = Driver::new(services, &reporter, &self.user, screen);
        driver.redactor.add_secrets(values.secrets());
        let targets = Targets::load(&prepared.task, prepared.task.all_steps(), &task.steps, services.recall);
        let commands = Commands {
            task,
            values,
            targets,
            approved: prepared.approved.clone(),
            prepared,
            line_places: Default::default(),
        };
        let mut interpreter = Interpreter::new(driver, commands, &reporter, context.caller);
        (interpreter.earlier, interpreter.is_invited) = (take(&mut self.earlier), self.unsaved.is_some());

        interpreter.is_first = !context.is_under_way;
        interpreter.history.keeps_all = reporter.is_trial;
        let outcome = work(&mut interpreter);
        if outcome.is_err() {
            run.picture = interpreter.driver.picture();
            run.stop_point =
                resume::stop_point(&interpreter, reporter.number() - 1).filter(|_| context.caller.is_none());
        }
        if let Some(own) = &mut run.trial {
            own.outline = interpreter.outline.take();
            let is_last =
                context.caller.is_none() && task.steps[first..].iter().all(|step| step.action.called_task().is_none());
            if outcome.is_err() || own.outline.is_some() || is_last {
                trial::take_back(&mut interpreter, own);
            }
        }
        let Interpreter { driver, mut commands, history, mut earlier, .. } = interpreter;

        run.updates.push(TaskUpdates::of(task, &mut commands.targets, outcome.as_ref().err()));
        run.undo_log = history.log(&driver, task).or(run.undo_log.take());
        run.checkpoint = take(&mut reporter.checkpoint());
        if outcome.is_err() || reporter.is_trial {
            let appended = earlier.appended.iter().chain(&run.checkpoint.appended);
            run.leftovers.appended = appended.filter(|own| !own.text.trim().is_empty()).cloned().collect();
            run.leftovers.values = earlier.left_values.at_stop(&driver, &commands);
        }
        (self.perception, self.earlier) = (driver.screen.into_perception(), earlier);
        outcome.map_err(RunError::Step)
    }

    /// Whether step `index` has its target in the windows as they are.
    pub(super) fn shows_target(&mut self, context: &mut RunContext, played: Played, index: usize) -> RunResult<bool> {
        let shows = self.interpret(context, played, index, Duration::ZERO, |interpreter| {
            restore(&interpreter.driver, &played.1.steps[index].place)?;
            interpreter.driver.screen.capture(interpreter.driver.desktop)?;
            Ok(interpreter.has_target(index))
        });
        Ok(unless_closed(shows)? == Some(true))
    }

    pub(super) fn windows_of(
        &mut self,
        task: &Task,
        is_first: bool,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Window>> {
        let desktop = self.services.desktop;
        if !is_first {
            return resolve(desktop, task, &[], observer);
        }
        let open = desktop.windows()?;
        let is_open = |window: &Window| open.iter().any(|now| now.id == window.id && now.client == window.client);
        if self.chosen.is_empty() || !self.chosen.iter().all(is_open) {
            self.chosen = resolve(desktop, task, &self.named, observer)?;
        }
        Ok(self.chosen.clone())
    }

    /// Tries again, for `limit`, for as long as a window is missing.
    pub(super) fn wait<T>(&mut self, limit: Duration, mut attempt: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let (desktop, start) = (self.services.desktop, self.services.desktop.now());
        loop {
            match attempt(self) {
                Err(error) if error.code == Code::NoWindow && desktop.since(start) < limit => self.check_stop()?,
                outcome => return outcome,
            }
            desktop.sleep(POLL);
        }
    }

    pub(super) fn check_stop(&self) -> Result<()> {
        self.user.listen();
        self.services.stop_signal.check()
    }

    fn conclude(&self, mut run: Run, played: RunResult<()>, prepared: &PreparedTask) -> Result<Run> {
        match played {
            Err(RunError::Unready(error)) if run.is_untouched() => return Err(error),
            Err(error) => {
                let error = StepError::from(error);
                let entry = Entry {
                    step: Some(run.checkpoint.step),
                    ..Entry::refusal(&error.error).about(&prepared.task.name)
                };
                let _ = self.services.input_policy.log(&entry, None, false);
                run.stop_with(error);
            }
            Ok(()) => {}
        }
        Ok(run)
    }
}

impl<'p> RunContext<'p> {
    fn new(observer: &'p mut dyn Observer) -> Self {
        Self { observer, run: Run::default(), caller: None, is_under_way: false, is_preamble: false, resume: None }
    }
}

/// `None` if the task's window is not open.
pub(super) fn unless_closed<T>(played: RunResult<T>) -> RunResult<Option<T>> {
    match played {
        Err(RunError::Unready(error)) if error.code == Code::NoWindow => Ok(None),
        other => other.map(Some),
    }
}

impl From<Error> for RunError {
    fn from(error: Error) -> Self {
        Self::Unready(error)
    }
}

impl From<RunError> for StepError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Unready(error) => error.into(),
            RunError::Step(error) => error,
        }
    }
}
