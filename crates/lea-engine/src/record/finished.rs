//! A finished recording.

use super::{file, secrets};
use crate::compile::{Compiled, HeadStart, Splice, Subject, compile};
use crate::demonstration::recording::Recording;
use crate::demonstration::trees::SeenTree;
use crate::demonstration::{FrameStore, GestureBuilder};
use crate::prepared::windows::NamedWindow;
use lea_core::{Message, Parameter, Result, Step, StopPoint, Task, lines};
use lea_desktop::UserEvent;
use std::sync::Mutex;

/// What the watched windows showed, and what the person did in them.
pub struct Demonstration {
    pub(super) windows: Vec<NamedWindow>,
    pub(super) frame_store: FrameStore,
    pub(super) events: Vec<UserEvent>,
    pub(super) trees: Vec<SeenTree>,
    /// About what the recorder missed.
    pub(super) warnings: Vec<Message>,
    /// It serves the first compilation.
    pub(super) head_start: Mutex<HeadStart>,
}

impl Demonstration {
    pub fn compile(&self, name: &str) -> Result<Compiled> {
        self.compile_as(name, Subject::Task)
    }

    /// `task`, with a branch for what was done otherwise. Its own windows were watched, in their order.
    pub fn compile_also(&self, task: &Task) -> Result<Compiled> {
        self.compile_as(&task.name, Subject::Also(task))
    }

    /// `task`, with what was shown as its `reset`. Its own windows were watched, in their order.
    pub fn compile_reset(&self, task: &Task) -> Result<Compiled> {
        let uses = |steps: &[Step], name: &str| steps.iter().any(|step| step.action.parameter() == Some(name));
        let mut kept = task.parameters.clone();
        kept.retain(|own| uses(&task.steps, &own.name) || !uses(&task.reset, &own.name));
        let Compiled { task: Task { parameters, steps: mut reset, .. }, warnings, .. } =
            self.compile_as(&task.name, Subject::Reset(&kept))?;
        // The next row may be refused without that dialog.
        reset.iter_mut().for_each(|step| step.condition.optional = step.place.dialog.is_some());
        let task = Task { parameters, reset, ..task.clone() }.versioned();
        task.check().map(|()| Compiled { task, warnings, mended: None })
    }

    /// `task`, with what was shown at that place. Its own windows were watched, unless it is shown again whole.
    pub fn compile_into(&self, task: &Task, place: Splice) -> Result<Compiled> {
        self.compile_as(&task.name, Subject::Part(task, place, &place.kept_parameters(task)))
    }

    /// `task`, with what a person did where its run stopped. `values` are that run's, as (parameter, value).
    pub fn compile_repair(&self, task: &Task, stop: &StopPoint, values: &[(String, String)]) -> Result<Compiled> {
        let with_value = |own: &Parameter| {
            let given = values.iter().find(|(name, _)| *name == own.name).map(|(_, all)| all);
            let value =
                given.and_then(|all| lines::unpack(all).nth(stop.line.filter(|_| own.is_per_line()).unwrap_or(0)));
            Parameter { value: value.map(str::to_owned).or(own.value.clone()), ..own.clone() }
        };
        let parameters: Vec<Parameter> = task.parameters.iter().map(with_value).collect();
        self.compile_as(&task.name, Subject::Mending(task, stop, &parameters))
    }

    /// Whether the person sent anything to the watched windows.
    pub fn has_input(&self) -> bool {
        !GestureBuilder::of(&self.events).gestures.is_empty()
    }

    fn compile_as(&self, name: &str, subject: Subject) -> Result<Compiled> {
        let mut compiled = compile(
            name,
            &self.windows,
            subject,
            Recording::new(&self.frame_store, &GestureBuilder::of(&self.events)).with_trees(self.trees.clone()),
            self.head_start.lock().map(|mut own| std::mem::take(&mut *own)).unwrap_or_default(),
        )?;
        compiled.warnings.extend(self.warnings.iter().cloned());
        Ok(compiled)
    }

    /// The content of a recording file, with stand-ins for the secrets. `task` is what this compiled to. Without one,
    /// all that was typed is taken for a secret.
    pub fn to_bytes(&self, task: Option<&Task>) -> Result<Vec<u8>> {
        file::encode(&secrets::without_secrets(self, task))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::decode(bytes)
    }
}
