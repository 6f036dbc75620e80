//! From gestures and frames to intent. Each rule looks at the next gestures, and says how many it explains.

mod clipboard;
mod corrections;
mod effects;
mod entry;
mod free_typing;
mod incremental;
mod keyboard;
mod menus;
mod parameters;
mod pointer;
mod reading;
mod rows;
mod safety;
mod sources;
mod targets;
mod toggles;
mod typed_text;

pub(crate) use crate::demonstration::recording::Recording;
pub(crate) use effects::{effects_of, is_progress, may_commit};
pub(crate) use incremental::{Segment, Setting};
pub(crate) use keyboard::is_tab;
pub(crate) use parameters::Parameters;
pub(crate) use toggles::TICK_DRAWN;

use crate::perception::cache::PerceptionCache;
use crate::perception::diff::Typed;
use crate::perception::snapshot::{TrackedWindow, WindowKind};
use crate::prepared::windows::NamedWindow;
use lea_core::{Chord, Code, Error, Message, Parameter, Pattern, Result, Step, Target, Task, WindowRef, msg};
use lea_desktop::WindowId;

pub struct Compiled {
    pub task: Task,
    pub warnings: Vec<Message>,
}

struct Compiler<'a> {
    recording: &'a Recording,
    perception: &'a PerceptionCache,
    /// Only what each step is matters, and not yet what it did.
    is_preview: bool,
    draft: Draft,
}

#[derive(Clone, Default)]
struct Draft {
    steps: Vec<Step>,
    parameters: Parameters,
    warnings: Vec<Message>,
    typed: Vec<Typed>,
    /// The values entered since the last step that commits.
    entered: Vec<corrections::Entered>,
    keyboard: Option<Keyboard>,
    /// While watching, one for each step.
    circumstances: Vec<incremental::StepContext>,
}

/// How to put the keyboard where the person had it: go to this field, then press these Tabs.
#[derive(Clone)]
struct Keyboard {
    field: Target,
    window: WindowId,
    tabs: Vec<Chord>,
}

/// `earlier` are the parameters of the task that these steps will join.
pub(crate) fn compile(
    name: &str,
    windows: &[NamedWindow],
    earlier: &[Parameter],
    mut recording: Recording,
) -> Result<Compiled> {
    let perception = &PerceptionCache::default();
    let warnings = clipboard::trace(&mut recording, perception);
    let draft = Draft { parameters: Parameters::after(earlier), warnings, ..Draft::default() };
    let (mut compiler, mut next) = (Compiler { recording: &recording, perception, is_preview: false, draft }, 0);
    while next < recording.gestures.len() {
        next = compiler.explain(next);
    }
    compiler.review_entries(recording.gestures.len());
    compiler.finish(name, windows)
}

impl Compiler<'_> {
    /// Applies the first rule that fits `gesture`, and gives the next gesture that is left.
    fn explain(&mut self, gesture: usize) -> usize {
        let rules = [
            Compiler::reading,
            Compiler::entry,
            Compiler::menu,
            Compiler::drawn_list,
            Compiler::opened_then_keyed,
            Compiler::keyboard,
            Compiler::pointer,
        ];
        rules.iter().find_map(|rule| rule(self, gesture)).unwrap_or_else(|| self.lose(gesture))
    }

    fn place(&self, tracked: &TrackedWindow) -> WindowRef {
        let dialog = (tracked.part == WindowKind::Dialog)
            .then(|| Pattern::learn(&tracked.window.title, &self.draft.parameters.values()));
        WindowRef { window: tracked.number, dialog, popup: tracked.part == WindowKind::Popup }
    }

    fn lose(&mut self, gesture: usize) -> usize {
        let step = self.draft.steps.len();
        self.draft.warnings.push(msg!(
            "After step {step}, an input went to a window that closed before it could be seen. Check the task, or teach it more slowly.",
            "Après l'étape {step}, une action a visé une fenêtre fermée avant d'avoir pu être vue. Vérifiez la tâche, ou enseignez-la plus lentement."
        ));
        gesture + 1
    }

    fn finish(mut self, name: &str, windows: &[NamedWindow]) -> Result<Compiled> {
        if self.draft.steps.is_empty() {
            return Err(Error::bad_input(
                Code::NothingRecorded,
                msg!(
                    "Nothing was done in the watched window, so no task was saved.",
                    "Rien n'a été fait dans la fenêtre observée : aucune tâche n'est enregistrée."
                ),
                msg!(
                    "Record again, and do the task in that window before you finish.",
                    "Recommencez, et faites la tâche dans cette fenêtre avant de terminer."
                ),
            ));
        }
        let (values, taught_dialogs) =
            (self.draft.parameters.values(), self.dialogs_shown(self.recording.gestures.len()));
        let describe = |named: &NamedWindow| {
            let tracked_windows = self.recording.frames().iter().flat_map(|frame| frame.tracked_windows());
            let mut titles: Vec<&str> = tracked_windows
                .filter(|tracked| tracked.window.id == named.window.id)
                .map(|tracked| tracked.window.title.as_str())
                .collect();
            titles.dedup();
            named.describe(&titles, &values)
        };
        let windows = windows.iter().map(describe).collect();
        for secret in self.draft.parameters.secrets().filter(|secret| secret.value.is_some()) {
            let secret = &secret.name;
            self.draft.warnings.push(msg!(
                "« {secret} » is a secret, and was not kept. Give it with `lea secret set`, or when the task runs.",
                "« {secret} » est un secret, et n'a pas été conservé. Donnez-le avec `lea secret set`, ou au lancement de la tâche."
            ));
        }
        let task =
            Task { taught_dialogs, ..Task::new(name, windows, self.draft.parameters.for_task(), self.draft.steps) };
        task.check().map(|()| Compiled { task, warnings: self.draft.warnings })
    }
}
