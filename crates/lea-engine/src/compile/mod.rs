//! From gestures and frames to intent. Each rule looks at the next gestures, and says how many it explains.

mod copies;
mod editing;
mod effects;
mod entry;
mod episode;
mod evidence;
mod free_typing;
mod keyboard;
mod menus;
mod parameters;
mod pointer;
mod reading;
mod review;
mod rows;
mod safety;
mod sources;
mod tape;
mod targets;
mod toggles;
mod unheard;

pub(crate) use effects::{effects_of, is_progress, may_commit};
pub(crate) use episode::{Episode, Setting};
pub(crate) use keyboard::is_tab;
pub(crate) use parameters::Parameters;
pub(crate) use tape::Tape;
pub(crate) use toggles::TICK_DRAWN;

use crate::changes::Typed;
use crate::scene::{Member, Part};
use crate::sight::Sight;
use crate::windows::NamedWindow;
use lea_core::{Chord, Error, Message, Parameter, Pattern, Result, Step, Target, Task, WindowRef, msg};
use lea_desktop::WindowId;

pub struct Compiled {
    pub task: Task,
    pub warnings: Vec<Message>,
}

struct Compiler<'a> {
    tape: &'a Tape,
    sight: &'a Sight,
    /// Only what each step is matters, and not yet what it did.
    is_hasty: bool,
    draft: Draft,
}

#[derive(Clone, Default)]
struct Draft {
    steps: Vec<Step>,
    parameters: Parameters,
    warnings: Vec<Message>,
    typed: Vec<Typed>,
    /// The values entered since the last step that commits.
    entered: Vec<review::Entered>,
    keyboard: Option<Keyboard>,
    /// While watching, one for each step.
    circumstances: Vec<episode::Circumstances>,
}

/// How to put the keyboard where the person had it: go to this field, then press these Tabs.
#[derive(Clone)]
struct Keyboard {
    field: Target,
    window: WindowId,
    tabs: Vec<Chord>,
}

/// `earlier` are the parameters of the task that these steps will join.
pub(crate) fn compile(name: &str, windows: &[NamedWindow], earlier: &[Parameter], mut tape: Tape) -> Result<Compiled> {
    let sight = &Sight::default();
    let warnings = copies::trace(&mut tape, sight);
    let draft = Draft { parameters: Parameters::after(earlier), warnings, ..Draft::default() };
    let (mut compiler, mut next) = (Compiler { tape: &tape, sight, is_hasty: false, draft }, 0);
    while next < tape.gestures.len() {
        next = compiler.explain(next);
    }
    compiler.review_entries(tape.gestures.len());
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

    fn place(&self, member: &Member) -> WindowRef {
        let dialog = (member.part == Part::Dialog)
            .then(|| Pattern::learn(&member.window.title, &self.draft.parameters.values()));
        WindowRef { window: member.number, dialog, popup: member.part == Part::Popup }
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
                "nothing_recorded",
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
        let (values, taught_dialogs) = (self.draft.parameters.values(), self.dialogs_shown(self.tape.gestures.len()));
        let describe = |named: &NamedWindow| {
            let members = self.tape.frames().iter().flat_map(|frame| frame.members());
            let mut titles: Vec<&str> = members
                .filter(|member| member.window.id == named.window.id)
                .map(|member| member.window.title.as_str())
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
