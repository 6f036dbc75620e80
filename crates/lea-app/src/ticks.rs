//! A checkbox's value is stored as `yes` or `no`, and shown in the reader's language.

use lea_core::{Message, ParameterKind, lines};
use lea_engine::PreparedTask;
use lea_store::Vault;

/// The names of a task's checkboxes.
#[derive(Default)]
pub struct Ticks(Vec<String>);

impl Ticks {
    /// It has none if the task is gone, or cannot run.
    pub fn of_task(vault: &Vault, task: &str) -> Self {
        crate::run::load(vault, task).map(|prepared| Self::of(&prepared)).unwrap_or_default()
    }

    pub(crate) fn of(prepared: &PreparedTask) -> Self {
        let ticks = prepared.parameters().into_iter().filter(|(_, own)| own.kind == ParameterKind::Tick);
        Self(ticks.map(|(_, own)| own.name.clone()).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|own| own == name)
    }

    /// The value of any parameter, for people.
    pub fn in_words(&self, name: &str, value: &str) -> Message {
        if self.has(name) { Message::of_tick(value) } else { Message::untranslated(lines::in_words(value)) }
    }
}
