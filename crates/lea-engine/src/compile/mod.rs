//! From a demonstration to a task. Each control says which gestures were meant for it; this names their values, and
//! learns what each step did.

mod banners;
mod branches;
mod clipboard;
mod corrections;
mod draft;
mod from_tree;
mod headings;
mod incremental;
mod judging;
mod lines;
mod names;
mod navigation;
mod offers;
mod reading;
mod rehearsal;
mod repeats;
mod row_loop;
mod safety;
mod sources;
mod tables;
mod units;

pub(crate) use incremental::{Segment, Setting};

use crate::demonstration::recording::Recording;
use crate::perception::cache::PerceptionCache;
use crate::prepared::windows::NamedWindow;
use draft::{Draft, Readings, Source};
use lea_core::{Code, Error, Message, Parameter, Result, Task, Words, msg};

pub struct Compiled {
    pub task: Task,
    pub warnings: Vec<Message>,
}

/// What a demonstration is of.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'t> {
    Task,
    /// The reset of a task that has these parameters.
    Reset(&'t [Parameter]),
    /// Another case of this task.
    Also(&'t Task),
}

pub(crate) fn compile(
    name: &str,
    windows: &[NamedWindow],
    subject: Subject,
    mut recording: Recording,
) -> Result<Compiled> {
    let _span = tracing::info_span!("compile", gestures = recording.gestures.len(), frames = recording.frames().len())
        .entered();
    let (perception, earlier) =
        (&PerceptionCache::default(), if let Subject::Reset(earlier) = subject { earlier } else { &[] });
    let warnings = clipboard::trace(&mut recording, perception);
    clipboard::type_outside_pastes(&mut recording, perception);
    let (source, end) = (Source { recording: &recording, perception, preview_at: None }, recording.gestures.len());
    let mut draft = Draft::of(source, earlier, Readings::default());
    if !matches!(subject, Subject::Reset(_)) {
        draft = repeats::learn(source, draft);
    }
    draft.warnings.splice(0..0, warnings);
    if draft.steps.is_empty() {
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
    let (values, mut taught_dialogs) =
        (draft.parameters.values(), draft.with(source, |demo, _| safety::dialogs_shown(demo, end)));
    // One that is expected would be left for its own step to answer.
    taught_dialogs.retain(|own| !draft.rules.iter().any(|rule| rule.fits(own.kind, &Words::of(&own.text))));
    let describe = |named: &NamedWindow| {
        // A browser shows an address as its title while a page loads.
        let frames = (0..=end).map(|gesture| &recording.frames()[recording.before(gesture)]);
        let tracked_windows = frames.flat_map(|frame| frame.tracked_windows());
        let mut titles: Vec<&str> = tracked_windows
            .filter(|tracked| tracked.window.id == named.window.id)
            .map(|tracked| tracked.window.title.as_str())
            .collect();
        titles.dedup();
        named.describe(&titles, &values)
    };
    let windows = windows.iter().map(describe).collect();
    for secret in draft.parameters.secrets().filter(|secret| secret.value.is_some()) {
        let secret = &secret.name;
        draft.warnings.push(msg!(
                "« {secret} » is a secret, and was not kept. Give it with `lea secret set`, or when the task runs.",
                "« {secret} » est un secret, et n'a pas été conservé. Donnez-le avec `lea secret set`, ou au lancement de la tâche."
            ));
    }
    let screens: Vec<usize> =
        draft.gestures.iter().copied().chain([end]).map(|gesture| recording.before(gesture)).collect();
    let mut task = Task {
        taught_dialogs,
        rules: draft.rules,
        ..Task::new(name, windows, draft.parameters.for_task(), draft.steps)
    };
    if let Subject::Also(first) = subject {
        let screen = |step: usize| recording.frames()[screens[step]].snapshot();
        let (merged, remark) = branches::merge(first, &task, &branches::Screens { perception, before: &screen })?;
        task = merged;
        draft.warnings.push(remark);
    }
    draft.warnings.extend(offers::formulas(&task));
    task.check().map(|()| Compiled { task, warnings: draft.warnings })
}
