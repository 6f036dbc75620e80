//! Going through a task's steps, and handing each to what does it.

use super::halt::{self, Attempt, Outcome};
use super::refusal::{DISTURBED, NEEDS_APPROVAL};
use super::stage::Stage;
use lea_core::audit::Event;
use lea_core::{Action, Error, Step, StepReport, StepStatus, msg};
use std::ops::Range;
use std::time::{Duration, Instant};

/// How often a step starts again after a dialog or a person came before its decisive input.
const MOST_RESTARTS: usize = 8;

impl Stage<'_> {
    /// `steps` count from 0, and none of them runs another task.
    pub fn play(&mut self, steps: Range<usize>, reports: &mut Vec<StepReport>) -> Attempt<()> {
        let mut started = self.start();
        for index in steps {
            started = started.and_then(|()| self.wait_out_hold());
            let (step, start) = (&self.task.steps[index], Instant::now());
            (self.lingering, self.waited) = (None, Duration::ZERO);
            // A dialog that shows now came of the step before, and is dealt with before this one begins.
            self.may_restart = false;
            let looked = std::mem::replace(&mut started, Ok(())).and_then(|()| self.look(Duration::ZERO));
            self.begin(index);
            self.headway.step = self.caller.unwrap_or(index + 1);
            let outcome = looked.and_then(|_| match self.is_wanted(step)? {
                true => (self.take_step(index).or_else(|halt| self.ask_models(step, halt)))
                    .or_else(|halt| self.ask_for_target(step, halt)),
                false => Ok(StepStatus::Skipped),
            });
            let sighting = self.memory.sighting.borrow().clone();
            let found = sighting.as_ref().and_then(|aim| self.on_picture(aim.capture.id(), aim.found.bounds));
            if self.step_was_sent {
                self.note_deed(sighting);
            }
            let (method, healed) = self.learn_from(step, &outcome);
            let report = StepReport {
                number: index + 1,
                within: self.caller.map(|_| self.task.name.clone()),
                action: step.action.name(),
                words: self.step_in_words(step),
                mark: outcome.as_ref().map_or_else(|halt| halt.mark, |mark| *mark),
                unchecked: matches!(outcome, Ok(StepStatus::Unverified)),
                milliseconds: start.elapsed().as_millis() as u64,
                waited_milliseconds: self.waited.as_millis() as u64,
                method,
                healed,
                found,
            };
            self.report(&report);
            reports.push(report);
            outcome?;
        }
        self.may_restart = false;
        self.linger(&self.task.steps[self.step])
    }

    /// Waits for the person's hands to rest, and deals with any dialog that is there already.
    pub fn start(&mut self) -> Attempt<()> {
        self.wait_out_hold()?;
        if self.has_sent { self.give_way() } else { self.wait_for_rest() }?;
        self.snapshot = self.window_set.bring_into_sight(self.desktop)?;
        self.capture()?;
        self.check_screen()?;
        self.attend()?;
        self.lookout.accept(&self.snapshot);
        Ok(())
    }

    /// Does step `index`, from 0. It starts again as long as nothing has been sent that could not be sent twice.
    pub fn take_step(&mut self, index: usize) -> Outcome {
        let mut restarts = 0;
        loop {
            let halt = match self
                .perform(index)
                .map_err(|halt| self.blame_dialog(halt))
                .map_err(|halt| self.blame_screen(halt))
            {
                Ok(StepStatus::AlreadyDone) if self.step_was_sent => return Ok(StepStatus::Verified),
                Ok(mark) => return Ok(mark),
                Err(halt) if self.may_restart && restarts < MOST_RESTARTS => halt,
                Err(halt) => return Err(halt),
            };
            match halt.error.code {
                DISTURBED => {}
                NEEDS_APPROVAL if self.is_confirmed(&halt.error.cause)? => self.approved.push(index + 1),
                _ => return Err(halt),
            }
            (restarts, self.tempo) = (restarts + 1, &super::pace::CAREFUL);
        }
    }

    pub fn is_confirmed(&mut self, cause: &lea_core::Message) -> Attempt<bool> {
        self.step_back(None);
        if let Some(terminal) = self.terminal.filter(|_| self.observer.can_confirm()) {
            self.desktop.activate(terminal)?;
        }
        if !self.observer.confirms(self.step + 1, cause) {
            return Ok(false);
        }
        let text = msg!(
            "A person confirmed the step, for this run. {cause}",
            "Une personne a confirmé l'étape, pour cette fois. {cause}"
        );
        self.note(Event::Approval, text, None);

        self.wait_for_rest().map(|()| true)
    }

    fn perform(&mut self, index: usize) -> Outcome {
        let step = &self.task.steps[index];
        if step.commits || matches!(step.action, Action::Scroll { .. }) {
            self.recheck_entries()?;
        }
        self.reach_hinted_row(step)?;
        self.scroll_to_target(index)?;
        self.act(index)
    }

    pub fn act(&mut self, index: usize) -> Outcome {
        let (step, next) = (&self.task.steps[index], self.task.steps.get(index + 1));
        let value = step.action.parameter().and_then(|name| self.values.get(name));
        if let Some(name) = step.action.parameter().filter(|name| self.values.is_unread(name))
            && !matches!(step.action, Action::Read { .. })
        {
            return Err(halt::not_read(name));
        }
        let text = value.unwrap_or_default();
        // Keys with no target of their own count on this step to leave the keyboard where the person left it.
        let is_keys = |next: &Step| matches!(next.action, Action::Key { .. } | Action::Type { .. });
        let must_take_focus = next.is_some_and(|next| next.target.is_none() && is_keys(next));
        match &step.action {
            Action::Set { .. } | Action::Type { .. } if step.target.is_some() => {
                self.enter(step, text, must_take_focus)
            }
            Action::Set { format, .. } | Action::Type { format, .. } => self.type_freely(step, text, format),
            Action::Check { .. } => self.tick(step, value != Some("no")),
            Action::Uncheck { .. } => self.tick(step, value == Some("yes")),
            Action::Select { .. } => self.select(step, text),
            Action::ChooseRow { double, highlight, .. } => {
                self.choose_row(step, text, *double, *highlight, must_take_focus)
            }
            Action::Menu { items } => self.menu(step, items),
            Action::Key { keys } => self.press(step, keys),
            Action::Scroll { up, right } => self.scroll(step, lea_core::Point::new(*right, *up), next),
            Action::Drag { to, to_place } => self.drag(step, to, to_place.as_ref().unwrap_or(&step.place)),
            Action::Click { .. } | Action::DoubleClick {} | Action::RightClick {} | Action::MiddleClick {} => {
                self.click(step)
            }
            Action::Read { .. } => self.read(step),
            Action::Run { .. } => Err(Error::internal("a task is run between stages").into()),
        }
    }
}
