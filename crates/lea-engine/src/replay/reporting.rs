//! What a run tells its observer, its journal and the audit log, and what it tells the driver in return.

use super::{Observer, taught_dialogs, trial};
use crate::driver::{DialogPolicy, Driver, InputPolicy, Supervisor};
use crate::perception::dialogs::Dialog;
use crate::prepared::values::Values;
use lea_core::RowProgress;
use lea_core::audit::{Entry, Event};
use lea_core::{Appended, Checkpoint, Image, Message, Rect, Result, Step, StepReport, Task, msg};
use std::cell::{Cell, RefCell, RefMut};
use std::time::Duration;

pub(super) struct Reporter<'r> {
    input_policy: &'r dyn InputPolicy,
    observer: RefCell<&'r mut dyn Observer>,
    task: &'r Task,
    /// Those that are being done, which are the task's own unless some are being undone.
    steps: &'r [Step],
    values: &'r Values,
    /// The current step's index in `steps`, and the number that people know it by.
    position: Cell<(usize, usize)>,
    checkpoint: RefCell<Checkpoint>,
    /// False for a login that a row begins with, which saves nothing of that row.
    saves_row: bool,
    pub is_trial: bool,
    /// The id of the task's first window.
    window: u64,
    /// In a loop on rows: the key of its journal, and what that must say before an input that may save.
    row_at_stake: RefCell<Option<(String, RowProgress)>>,
}

impl<'r> Reporter<'r> {
    pub fn new(
        input_policy: &'r dyn InputPolicy,
        observer: &'r mut dyn Observer,
        task: &'r Task,
        steps: &'r [Step],
        values: &'r Values,
    ) -> Self {
        let (observer, position, checkpoint) = (RefCell::new(observer), Cell::new((0, 1)), RefCell::default());
        Self {
            input_policy,
            observer,
            task,
            steps,
            values,
            position,
            checkpoint,
            saves_row: true,
            is_trial: false,
            window: 0,
            row_at_stake: RefCell::default(),
        }
    }

    pub fn going_on_from(self, checkpoint: Checkpoint, saves_row: bool, window: u64) -> Self {
        Self { checkpoint: RefCell::new(checkpoint), saves_row, window, ..self }
    }

    pub fn move_to(&self, index: usize, number: usize) {
        self.position.set((index, number));
    }

    /// Gives what was at stake until now, unless it had to be written.
    pub fn stake_row(&self, row: Option<(String, RowProgress)>) -> Option<(String, RowProgress)> {
        self.row_at_stake.replace(row)
    }

    pub fn number(&self) -> usize {
        self.position.get().1
    }

    pub fn observer(&self) -> RefMut<'_, &'r mut dyn Observer> {
        self.observer.borrow_mut()
    }

    pub fn checkpoint(&self) -> RefMut<'_, Checkpoint> {
        self.checkpoint.borrow_mut()
    }

    pub fn report(&self, driver: &Driver, report: &StepReport) {
        let (sign, words) = (report.mark.sign(), &report.words);
        driver.note(Event::Step, msg!("{sign} {words}", "{sign} {words}"));
        let picture = self.observer().wants_pictures().then(|| driver.picture()).flatten();
        self.observer().step(report, picture);
    }

    fn step(&self) -> &Step {
        &self.steps[self.position.get().0]
    }
}

impl Supervisor for Reporter<'_> {
    fn log(&self, entry: Entry, picture: Option<&Image>, must_sync: bool) -> Result<()> {
        let entry = Entry { step: Some(self.number()), ..entry.about(&self.task.name) };
        if entry.dialog.is_some() {
            self.observer().dialog(&entry);
        }
        self.input_policy.log(&entry, picture, must_sync)
    }

    fn dialog_policy(&self, _: bool) -> DialogPolicy<'_> {
        DialogPolicy::Handle(&self.task.rules)
    }

    fn expects(&self, dialog: &Dialog, is_opening: bool) -> bool {
        let (index, _) = self.position.get();
        let known =
            taught_dialogs::Known { taught: &self.task.taught_dialogs, steps: self.steps, index, values: self.values };
        known.includes(dialog, is_opening)
    }

    fn before_input(&self, may_save: bool) -> Result<()> {
        if may_save && self.is_trial {
            return Err(trial::refusal());
        }
        let at_stake = self.row_at_stake.borrow().clone().filter(|_| may_save);
        if let Some((key, progress)) = at_stake {
            self.observer().save_row_progress(&key, &progress)?;
            self.row_at_stake.take();
        }
        let mut checkpoint = self.checkpoint().clone();
        checkpoint.committed |= may_save && self.saves_row;
        self.observer().may_leave(self.window, &checkpoint.appended);
        self.observer().checkpoint(&checkpoint)
    }

    fn sending(&self, may_save: bool) {
        self.checkpoint().committed |= may_save && self.saves_row;
    }

    fn begin_appending(&self, earlier: String) {
        let appended = &mut self.checkpoint().appended;
        appended.retain(|other| !other.text.is_empty());
        appended.push(Appended { task: self.task.name.clone(), step: self.step().id, earlier, text: String::new() });
    }

    fn will_have_appended(&self, text: &str) {
        let is_own = |last: &&mut Appended| last.step == self.step().id && last.task == self.task.name;
        if let Some(last) = self.checkpoint().appended.last_mut().filter(is_own) {
            last.text = text.to_owned();
        }
    }

    fn remark(&self, remark: &Message) {
        self.observer().remark(remark);
    }

    fn patience(&self) -> Option<Duration> {
        self.observer().patience()
    }

    fn works_in(&self, windows: &[Rect]) {
        self.observer().works_in(windows);
    }

    fn paused(&self, cause: &Message, request: &Message) {
        self.observer().paused(self.number(), cause, request);
    }

    fn resumed(&self) {
        self.observer().resumed();
    }
}
