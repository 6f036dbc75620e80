//! A task: what Léa was taught, as people read and edit it.

mod action;
mod block;
mod columns;
mod condition;
mod diff;
mod file;
mod hints;
pub mod lines;
mod nesting;
mod openers;
mod references;
mod step;
mod target;
mod words;

pub use action::{Action, RowLoop, Side};
pub use block::{Block, StepId};
pub use columns::ColumnMatch;
pub use condition::Condition;
pub use hints::{Hints, Weights};
pub use references::names_in;
pub use step::{Effect, Step, WindowRef, clipboard_letter};
pub use target::{Anchor, Frameless, Png, Target};

use crate::{Pattern, Rule, TaughtDialog, text::same_name};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub version: u32,
    pub name: String,
    /// The shell command that opens its application.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The shell command that checks a finished run through another channel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verify: Option<String>,
    pub windows: Vec<TaskWindow>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub taught_dialogs: Vec<TaughtDialog>,
    /// The latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub column_matches: Vec<ColumnMatch>,
    pub steps: Block,
    /// What brings the form back to its start after a row that did not finish. They are numbered after `steps`.
    #[serde(default, skip_serializing_if = "Block::is_empty")]
    pub reset: Block,
}

/// How far a task is trusted to act unasked. It is earned on one desktop, so it is not part of the task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Shadow,
    #[default]
    Assist,
    Autopilot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskWindow {
    pub program: String,
    pub title: Pattern,
    /// The title when taught, which settles a tie between several matching windows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taught_title: Option<Pattern>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
    /// The taught value. A secret has none, nor has a tick, whose step says `check` or `uncheck`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Its taught value is meant for every run, so a run need not give one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub constant: bool,
    /// It has a value on each of a record's lines. These are the taught ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    /// How a computed value is worked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// Those that its list showed when it was taught. It may have others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParameterKind {
    Text,
    Secret,
    Tick,
    Option,
    Row,
    /// Taken from the screen by a `read` step. Its `value` is only an example.
    Read,
    /// Worked out by its `formula`. Its `value` is an example of how the field wants it written.
    Computed,
}

impl Parameter {
    pub fn new(name: impl Into<String>, kind: ParameterKind, value: Option<String>) -> Self {
        Self { name: name.into(), kind, value, constant: false, lines: Vec::new(), formula: None, options: Vec::new() }
    }

    /// Whoever starts a run may give it a value.
    pub fn is_input(&self) -> bool {
        !matches!(self.kind, ParameterKind::Read | ParameterKind::Computed)
    }

    pub fn is_per_line(&self) -> bool {
        !self.lines.is_empty()
    }

    /// A secret or a read value has no taught value to keep.
    pub fn may_be_constant(&self) -> bool {
        self.is_input() && self.kind != ParameterKind::Secret
    }
}

impl Task {
    /// The newest task format that this build reads.
    pub const VERSION: u32 = 4;

    pub fn new(name: &str, windows: Vec<TaskWindow>, parameters: Vec<Parameter>, steps: Vec<Step>) -> Self {
        let (name, (start, verify, rules, taught_dialogs, column_matches, reset)) =
            (name.to_owned(), Default::default());
        Self {
            version: 1,
            name,
            start,
            verify,
            windows,
            parameters,
            rules,
            taught_dialogs,
            column_matches,
            steps: steps.into(),
            reset,
        }
        .versioned()
    }

    /// In today's format, where every step has an id.
    pub fn versioned(mut self) -> Self {
        block::assign_ids([&mut self.steps, &mut self.reset]);
        // Earlier formats never marked a Tab as a commit.
        for step in self.steps.iter_mut().filter(|step| self.version < 3 && matches!(step.action, Action::Key { .. })) {
            step.commits |= step.has_saved();
        }
        Self { version: Self::VERSION, ..self }
    }

    /// Its steps, then those of its reset: the order in which they are numbered.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> + Clone {
        self.steps.iter().chain(&self.reset)
    }

    /// What it may launch, each as its key in a task file and its text. None runs until a person has accepted it.
    pub fn commands(&self) -> Vec<(&'static str, &str)> {
        let own = [("start", &self.start), ("verify", &self.verify)];
        let own = own.into_iter().filter_map(|(key, command)| Some((key, command.as_deref()?)));
        let mut commands: Vec<_> =
            own.chain(self.all_steps().filter_map(|step| Some(("run", step.action.called_task()?)))).collect();
        commands.sort_unstable();
        commands.dedup();
        commands
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        // Most fonts draw l and I alike, so a label may have been read with either.
        let alike = |a: &str| same_name(&a.replace(['l', 'L'], "i"), &name.replace(['l', 'L'], "i"));
        let exact = self.parameters.iter().find(|parameter| same_name(&parameter.name, name));
        exact.or_else(|| self.parameters.iter().find(|parameter| alike(&parameter.name)))
    }

    /// It has no loop, branch, check, formula or table to copy.
    pub fn is_plain(&self) -> bool {
        let is_plain = |step: &Step| !step.action.is_flow() && !matches!(step.action, Action::Extract { .. });
        self.steps.iter().all(is_plain) && self.parameters.iter().all(|own| own.formula.is_none())
    }

    /// The parameters that have a value on each line.
    pub fn line_parameters(&self) -> impl Iterator<Item = &Parameter> + Clone {
        self.parameters.iter().filter(|own| own.is_per_line())
    }

    /// How many lines were taught for step `index`: none outside a loop over a record's lines.
    pub fn line_count_at(&self, index: usize) -> usize {
        self.line_parameters().next().filter(|_| self.steps.is_in_lines(index)).map_or(0, |own| own.lines.len())
    }

    pub fn window_of(&self, step: &Step) -> Option<&TaskWindow> {
        self.windows.get(step.place.window.wrapping_sub(1))
    }

    /// What the memory of `step`'s target is filed under: its window's title, and the target as it is described.
    pub fn memory_key(&self, step: &Step) -> Option<String> {
        let window = self.window_of(step)?;
        let title = step.place.dialog.as_ref().unwrap_or(&window.title);
        Some(format!("{title}\n{}\n{}", step.place.popup, toml::to_string(step.target.as_ref()?).ok()?))
    }

    /// What an approval of step `index`, from 0, is filed under. Any change to the step or its windows changes it,
    /// except a new title or id.
    pub fn approval_key(&self, index: usize) -> Option<String> {
        let untitled = |step: &Step| Step { id: StepId::default(), title: None, ..step.clone() };
        let step = &untitled(self.all_steps().nth(index)?);
        let copies = self
            .all_steps()
            .take(index)
            .filter(|earlier| earlier.action == step.action && untitled(earlier) == *step)
            .count();
        let windows = self.windows.iter().map(toml::to_string).collect::<Result<String, _>>().ok()?;
        Some(format!("{copies}\n{windows}\n{}", toml::to_string(step).ok()?))
    }

    /// The numbers, from 1, of the steps that are known to need an approval. A run may find more.
    pub fn hazardous_steps(&self) -> Vec<usize> {
        (1..).zip(self.all_steps()).filter(|(_, step)| step.is_hazardous()).map(|(number, _)| number).collect()
    }

    /// The numbers, from 1, of the steps whose result cannot be checked.
    pub fn unchecked_steps(&self) -> Vec<usize> {
        (1..).zip(&self.steps).filter(|(_, step)| step.is_unchecked()).map(|(number, _)| number).collect()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
