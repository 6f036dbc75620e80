//! What a front end is told during a run, and what it is asked.

use crate::driver::table::TableWriter;
use lea_core::RowProgress;
use lea_core::audit::Entry;
use lea_core::{Appended, Checkpoint, Image, Message, Rect, Result, StepReport};
use std::time::Duration;

pub trait Observer {
    /// `picture` shows the task's windows as they are now, if `wants_pictures`.
    fn step(&mut self, report: &StepReport, picture: Option<Image>);
    fn wants_pictures(&self) -> bool;
    /// Something that the run took upon itself, beside its steps.
    fn remark(&mut self, remark: &Message);
    /// A dialog came up, and is done with.
    fn dialog(&mut self, entry: &Entry);
    /// How long a person is waited for. `None` when there is nobody to ask. It is asked again during a pause, which
    /// the person may end.
    fn patience(&self) -> Option<Duration>;
    /// Told before a pause or a confirmation: where the task's windows are, with the one that matters most last.
    fn works_in(&mut self, _windows: &[Rect]) {}
    /// Told around a confirmation that is about one control: where that is on the screen.
    fn points_at(&mut self, _control: Option<Rect>) {}
    /// A trial ends before the step that `words` tell of, whose control is there on the screen.
    fn outline(&mut self, _words: &Message, _control: Option<Rect>) {}
    /// The run waits at `step`, counted from 1, for the person to do as `request` says.
    fn paused(&mut self, step: usize, cause: &Message, request: &Message);
    /// The pause is over, however it ended.
    fn resumed(&mut self) {}
    /// Whether a person can type a confirmation in the terminal, which is then brought forward.
    fn can_confirm(&self) -> bool;
    /// Whether a person, told of `cause`, lets the step go ahead this once.
    fn confirms(&mut self, step: usize, cause: &Message) -> bool;
    /// Told before every input, which is not sent after an `Err`.
    fn checkpoint(&mut self, _checkpoint: &Checkpoint) -> Result<()> {
        Ok(())
    }
    /// Told before every input: the text that would stay in the form at `window`, were Léa killed now.
    fn may_leave(&mut self, _window: u64, _appended: &[Appended]) {}
    /// How far the loop that `key` names went, in a run that did not finish it.
    fn row_progress(&mut self, _key: &str) -> Result<RowProgress> {
        Ok(RowProgress::default())
    }
    /// It must outlast a kill, since no input is sent after an `Err`.
    fn save_row_progress(&mut self, _key: &str, _progress: &RowProgress) -> Result<()> {
        Ok(())
    }
    /// Writes to a new file, named after `name`, the table that a step copies.
    fn write_table(&mut self, _name: &str) -> Result<Box<dyn TableWriter>> {
        Err(lea_core::Error::internal("nothing here writes tables"))
    }
    /// Asked between steps. While it says yes, the pointer and the keyboard are the person's.
    fn is_on_hold(&mut self) -> bool {
        false
    }
}
