//! Running tasks one after another, with one hold on the pointer and one ear for the person.

use super::halt::{Attempt, Halt};
use super::memory::Recollections;
use super::prepare::{check_value, check_values, resolve};
use super::read_back::Entered;
use super::run::{Run, TaskUpdates};
use super::setup::{Observer, Services};
use super::stage::{Keyboard, Scenery, Stage, patience};
use super::vigil::Vigil;
use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::WindowSet;
use crate::prepared::task::PreparedTask;
use crate::prepared::windows::NamedWindow;
use lea_core::audit::Entry;
use lea_core::{Checkpoint, Code, Error, Lookup, Result, StepStatus, Task};
use lea_desktop::{InputLock, Window};
use std::mem::take;
use std::ops::Range;
use std::time::{Duration, Instant};

pub(super) const NO_WINDOW: Code = Code::NoWindow;

pub struct Runner<'a> {
    pub(super) setup: &'a Services<'a>,
    vigil: Vigil,
    _lock: InputLock,
    /// What has been read is not read again for the next row.
    perception: PerceptionCache,
    has_sent: bool,
    slowest_answer: Option<Duration>,
    lookups: Vec<Lookup>,
    /// Kept between the steps of a turn: the values to read again before a commit, and when the form will have them.
    unsaved: Option<(Vec<Entered>, Option<Instant>)>,
    /// Those that stand in for the first task's own, in order.
    named: Vec<NamedWindow>,
    /// That task's windows. They stay so while they are open, even if another comes to look the same.
    chosen: Vec<Window>,
}

/// One run under way.
pub(super) struct Playing<'p> {
    pub observer: &'p mut dyn Observer,
    pub run: Run,
    /// The number of the step that runs the current task, in the first one.
    pub caller: Option<usize>,
    /// An application was started or worked in, so a window may yet open.
    pub is_under_way: bool,
    pub is_preamble: bool,
}

impl<'a> Runner<'a> {
    pub fn new(setup: &'a Services<'a>, named: Vec<NamedWindow>) -> Result<Self> {
        setup.brake.check()?;
        let _lock = setup.desktop.lock_input()?;
        let vigil = Vigil::start(setup.desktop, &setup.brake)?;
        let (perception, has_sent, slowest_answer, lookups, unsaved, chosen) = Default::default();
        Ok(Self { setup, vigil, _lock, perception, has_sent, slowest_answer, lookups, unsaved, named, chosen })
    }

    /// For a person who has just handed over. She starts at once, and any touch stops her: had she waited for their
    /// hands to rest, they might have done the step themselves meanwhile.
    pub(crate) fn invited(setup: &'a Services<'a>, named: Vec<NamedWindow>) -> Result<Self> {
        let runner = Self { has_sent: true, unsaved: Some(Default::default()), ..Self::new(setup, named)? };
        runner.vigil.arm(setup.desktop.pointer()?);
        Ok(runner)
    }

    /// Does one step, from 0, with what `perception` has read, and adds it to `run`.
    pub(crate) fn play_step(
        &mut self,
        script: &PreparedTask,
        index: usize,
        perception: &mut PerceptionCache,
        observer: &mut dyn Observer,
        run: &mut Run,
    ) -> Result<()> {
        let (task, mut playing) = (script.values.fill_hints(&script.task), Playing::new(observer));
        check_value(self.setup.desktop, &task.steps[index], &script.values)?;
        (playing.run, self.perception) = (take(run), take(perception));
        let played = self.play_steps(&mut playing, script, &task, index..index + 1);
        *perception = take(&mut self.perception);
        *run = self.conclude(playing.run, played, script)?;
        Ok(())
    }

    /// The windows are as a run that went as far as `headway` left them.
    pub fn follow(&mut self, headway: &Checkpoint) {
        self.lookups = headway.lookups.clone();
    }

    /// After an `Err`, this run sent nothing.
    pub fn play(&mut self, script: &PreparedTask, observer: &mut dyn Observer) -> Result<Run> {
        self.setup.brake.check()?;
        script.all().iter().try_for_each(|script| check_values(self.setup.desktop, &script.task, &script.values))?;
        // What this run reads goes into a copy, so that the next run starts with nothing read.
        let (script, mut playing) = (&script.clone(), Playing::new(observer));
        // A form may close on one row, and open again for the next.
        playing.is_under_way = self.has_sent;
        playing.run.headway.lookups = self.lookups.clone();
        let played = self.play_task(&mut playing, script);
        let mut run = playing.run;
        self.follow(&run.headway);
        run.read.splice(0..0, script.values.read());
        self.conclude(run, played, script)
    }

    fn conclude(&self, mut run: Run, played: Played<()>, script: &PreparedTask) -> Result<Run> {
        match played {
            Err(Trouble::Unready(error)) if run.is_untouched() => return Err(error),
            Err(trouble) => {
                let halt = Halt::from(trouble);
                let entry =
                    Entry { step: Some(run.headway.step), ..Entry::refusal(&halt.error).about(&script.task.name) };
                let _ = self.setup.warden.log(&entry, None, false);
                run.halt(halt);
            }
            Ok(()) => {}
        }
        Ok(run)
    }

    pub(super) fn play_task(&mut self, playing: &mut Playing, script: &PreparedTask) -> Played<()> {
        self.open_application(playing, script)?;
        self.play_steps(playing, script, &script.values.fill_hints(&script.task), 0..script.task.steps.len())
    }

    /// Each stretch between two `run` steps has a stage of its own, since the windows may be others by then.
    pub(super) fn play_steps(
        &mut self,
        playing: &mut Playing,
        script: &PreparedTask,
        task: &Task,
        steps: Range<usize>,
    ) -> Played<()> {
        let (mut next, (mut entered, mut digested)) =
            (steps.start, self.unsaved.as_mut().map(take).unwrap_or_default());
        while next < steps.end {
            playing.run.headway.step = playing.caller.unwrap_or(next + 1);
            let call = (next..steps.end).find(|index| task.steps[*index].action.called_task().is_some());
            if call == Some(next) {
                self.call(playing, script, task, next)?;
                next += 1;
                continue;
            }
            let (stretch, mut reports) = (next..call.unwrap_or(steps.end), Vec::new());
            let wait = if playing.is_under_way { patience(&task.steps[next]) } else { Duration::ZERO };
            let mut last_was_sent = false;
            let played = self.on_stage(playing, script, task, next, wait, |stage| {
                (stage.entered, stage.digested) = (take(&mut entered), digested);
                if next > steps.start {
                    stage.keyboard = Keyboard::Unknown;
                }
                let played = stage.play(stretch.clone(), &mut reports);
                last_was_sent = stage.step_was_sent;
                // The task that comes next may be the one that saves.
                played.and_then(|()| call.map_or(Ok(()), |_| stage.recheck_entries()))?;
                entered = take(if call.is_some() { &mut stage.rechecked } else { &mut stage.entered });
                digested = stage.digested;
                Ok(())
            });
            for (index, report) in (1..).zip(&reports) {
                let is_idle =
                    matches!(report.mark, StepStatus::AlreadyDone | StepStatus::Skipped) || report.action == "read";
                if if index == reports.len() { last_was_sent } else { !is_idle } {
                    playing
                        .run
                        .sent
                        .push((playing.caller.unwrap_or(report.number), task.steps[report.number - 1].commits));
                }
            }
            playing.run.steps.extend(reports);
            played?;
            (next, playing.is_under_way) = (stretch.end, true);
        }
        if let Some(unsaved) = &mut self.unsaved {
            *unsaved = (entered, digested);
        }
        Ok(())
    }

    /// Does `work` in the windows of `task`, which is `script`'s as it is played, waiting for them for `wait`.
    pub(super) fn on_stage<T>(
        &mut self,
        playing: &mut Playing,
        script: &PreparedTask,
        task: &Task,
        first: usize,
        wait: Duration,
        work: impl FnOnce(&mut Stage) -> Attempt<T>,
    ) -> Played<T> {
        let (desktop, run) = (self.setup.desktop, &mut playing.run);
        let windows = self.wait(wait, |runner| runner.windows_of(task, playing.caller.is_none(), playing.observer))?;
        let window_set = WindowSet::new(desktop, windows)?;
        window_set.at_start().iter().try_for_each(|window| self.setup.warden.allows(window))?;
        let scenery = Scenery::of(&task.steps[first], window_set, take(&mut self.perception), desktop)?;
        let memory = Recollections::load(&script.task, self.setup.recall);
        let mut stage = Stage::new(self.setup, &self.vigil, task, &script.values, scenery, memory, playing.observer);
        (stage.step, stage.caller, stage.has_sent) = (first, playing.caller, self.has_sent);
        (stage.approved, stage.headway) = (script.approved.clone(), take(&mut run.headway));
        (stage.slowest_answer, stage.is_preamble) = (self.slowest_answer, playing.is_preamble);

        let outcome = work(&mut stage);
        self.slowest_answer = stage.slowest_answer;
        run.picture = outcome.is_err().then(|| stage.picture()).flatten();
        run.learnt.push(TaskUpdates::on(&mut stage, outcome.as_ref().err()));
        run.deeds = stage.deeds().or(run.deeds.take());
        (self.perception, self.has_sent, run.headway) = (stage.perception, stage.has_sent, stage.headway);
        outcome.map_err(Trouble::Halted)
    }

    pub(super) fn windows_of(
        &mut self,
        task: &Task,
        is_first: bool,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Window>> {
        let desktop = self.setup.desktop;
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
        let start = Instant::now();
        loop {
            match attempt(self) {
                Err(error) if error.code == NO_WINDOW && start.elapsed() < limit => self.setup.brake.check()?,
                outcome => return outcome,
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl<'p> Playing<'p> {
    pub fn new(observer: &'p mut dyn Observer) -> Self {
        Self { observer, run: Run::default(), caller: None, is_under_way: false, is_preamble: false }
    }
}

pub(super) type Played<T> = std::result::Result<T, Trouble>;

pub(super) enum Trouble {
    /// The stage could not be set.
    Unready(Error),
    Halted(Halt),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Unready(error)
    }
}

impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Unready(error) => error.into(),
            Trouble::Halted(halt) => halt,
        }
    }
}
