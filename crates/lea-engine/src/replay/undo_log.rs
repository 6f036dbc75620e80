//! Notes what each of a run's last steps replaced, so that it can be put back.

use crate::driver::actionability::Resolved;
use crate::driver::{Command, Driver, controls};
use lea_core::{Action, Task, UndoEntry, UndoLog, UndoOp, WindowRef};

/// The last steps that sent input, the latest last.
#[derive(Default)]
pub(super) struct History {
    sent: Vec<Sent>,
    /// Otherwise only as many as an undo takes back.
    pub keeps_all: bool,
}

struct Sent {
    index: usize,
    command: Command,
    /// Its control as it last showed before that.
    before: Option<Resolved>,
}

impl History {
    pub fn add(&mut self, index: usize, command: Command, before: Option<Resolved>) {
        if !matches!(command.action, Action::Scroll { .. }) {
            self.sent.push(Sent { index, command, before });
            let most = if self.keeps_all { usize::MAX } else { UndoLog::MOST };
            self.sent.drain(..self.sent.len().saturating_sub(most));
        }
    }

    /// Each step's index and command, with what would undo it.
    pub fn take_all(&mut self, driver: &Driver) -> Vec<(usize, Command, UndoOp)> {
        let each = |sent: Sent| {
            let opposite = sent.opposite(driver).unwrap_or(UndoOp::Unknown);
            (sent.index, sent.command, opposite)
        };
        self.sent.drain(..).map(each).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.sent.is_empty()
    }

    pub fn has_commit(&self) -> bool {
        self.sent.iter().any(|sent| sent.command.commits)
    }

    pub fn ends_in(&self, place: &WindowRef) -> bool {
        self.sent.last().is_some_and(|last| last.command.window.window == place.window)
    }

    /// `None` if nothing was sent.
    pub fn log(&self, driver: &Driver, task: &Task) -> Option<UndoLog> {
        // Nothing is undone from behind a step that cannot be.
        let barrier = self.sent.iter().rposition(|sent| sent.command.commits).unwrap_or(0);
        let entry = |sent: &Sent| UndoEntry {
            number: sent.index + 1,
            step: task.steps[sent.index].clone(),
            words: sent.command.words.clone(),
            value: if sent.command.is_secret() { String::new() } else { sent.command.value.clone() },
            undo: sent.opposite(driver).unwrap_or(UndoOp::Unknown),
        };
        let windows = (1..=task.windows.len()).map(|number| driver.screen.windows().current(number));
        (!self.is_empty()).then(|| UndoLog {
            task: Task { steps: Default::default(), reset: Default::default(), ..task.clone() },
            windows: windows.map(|window| (window.id.0, window.title.clone())).collect(),
            entries: self.sent[barrier..].iter().map(entry).collect(),
        })
    }
}

impl Sent {
    /// `None` when what was there before is in doubt.
    fn opposite(&self, driver: &Driver) -> Option<UndoOp> {
        let command = &self.command;
        let only_selects = matches!(command.action, Action::ChooseRow { double: false, highlight: Some(_), .. })
            && !command.has_effects;
        let before = match &self.before {
            _ if command.commits => return Some(UndoOp::Committed),
            Some(before) if command.action.fills_in() || only_selects => before,
            _ => return Some(UndoOp::Impossible),
        };
        if matches!(command.action, Action::Type { .. }) {
            return (!command.is_secret()).then_some(UndoOp::Erase);
        }
        let earlier = controls::of(command).ok()?.read(driver.perception(), command, before)?;
        (earlier.is_empty() || !command.is_secret()).then_some(UndoOp::Restore(earlier))
    }
}
