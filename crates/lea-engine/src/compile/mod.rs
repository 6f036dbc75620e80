//! From a demonstration to a task. Each control says which gestures were meant for it; this names their values, and
//! learns what each step did.

mod attempts;
mod banners;
mod branches;
mod clipboard;
mod corrections;
mod draft;
mod from_tree;
mod head_start;
mod headings;
mod incremental;
mod judging;
mod lines;
mod mending;
mod names;
mod navigation;
mod offers;
mod reading;
mod rehearsal;
mod repeats;
mod row_loop;
mod safety;
mod sources;
mod splice;
mod tables;
mod units;

pub(crate) use head_start::HeadStart;
pub(crate) use incremental::{Segment, Setting};
pub use mending::Mended;
pub use splice::Splice;

use crate::demonstration::recording::Recording;
use crate::prepared::windows::NamedWindow;
use draft::{Draft, Readings, Source};
use head_start::Progress;
use lea_core::{Code, Error, Message, Parameter, Result, StopPoint, Task, Words, msg};

pub struct Compiled {
    pub task: Task,
    pub warnings: Vec<Message>,
    /// After a repair: how the run goes on.
    pub mended: Option<Mended>,
}

/// What a demonstration is of.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'t> {
    Task,
    /// The reset of a task that has these parameters.
    Reset(&'t [Parameter]),
    /// Another case of this task.
    Also(&'t Task),
    /// Some steps for this task, after those that have given these parameters their values.
    Part(&'t Task, Splice, &'t [Parameter]),
    /// What a person did where a run of this task stopped. The parameters have that run's values.
    Mending(&'t Task, &'t StopPoint, &'t [Parameter]),
}

pub(crate) fn compile(
    name: &str,
    windows: &[NamedWindow],
    subject: Subject,
    mut recording: Recording,
    HeadStart { perception, progress }: HeadStart,
) -> Result<Compiled> {
    let _span = tracing::info_span!("compile", gestures = recording.gestures.len(), frames = recording.frames().len())
        .entered();
    let perception = &perception;
    let earlier = match subject {
        Subject::Reset(earlier) | Subject::Part(.., earlier) | Subject::Mending(.., earlier) => earlier,
        Subject::Task | Subject::Also(_) => &[],
    };
    let progress = Some(progress).filter(|own| earlier.is_empty() && own.holds_for(&recording));
    let warnings = clipboard::trace(&mut recording, perception);
    clipboard::type_outside_pastes(&mut recording, perception);
    let (source, end) = (Source { recording: &recording, perception, preview_at: None }, recording.gestures.len());
    let (mut draft, seen, next) = match progress {
        Some(Progress { draft, dialogs, next }) => (draft.completed(source, next), dialogs, next),
        None => (Draft::of(source, earlier, Readings::default()), Vec::new(), 0),
    };
    if matches!(subject, Subject::Task | Subject::Also(_) | Subject::Part(_, Splice::From(_), _)) {
        draft = repeats::learn(source, draft, earlier);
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
        (draft.parameters.values(), draft.with(source, |demo, _| safety::dialogs_shown(demo, seen, next..end + 1)));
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
                "« {secret} » is a secret, and was not kept. Store it in the vault, or give it when the task runs.", "« {secret} » est un secret, et n'a pas été conservé. Enregistrez-le dans le coffre, ou donnez-le au lancement de la tâche."
            ));
    }
    let screens: Vec<usize> =
        draft.gestures.iter().copied().chain([end]).map(|gesture| recording.before(gesture)).collect();
    let mut task = Task {
        taught_dialogs,
        rules: draft.rules,
        ..Task::new(name, windows, draft.parameters.for_task(), draft.steps)
    };
    let screen = |step: usize| recording.frames()[screens[step]].snapshot();
    let (screens, mut mended) = (branches::Screens { perception, before: &screen }, None);
    match subject {
        Subject::Also(first) => {
            let (merged, remark) = branches::merge(first, &task, &screens)?;
            task = merged;
            draft.warnings.push(remark);
        }
        Subject::Part(whole, place, _) => task = splice::splice(whole, place, task)?,
        Subject::Mending(whole, stop, _) => {
            (task, mended) = mending::mend(whole, stop, task, &screens).map(|(task, own)| (task, Some(own)))?
        }
        Subject::Task | Subject::Reset(_) => {}
    }
    draft.warnings.extend(offers::formulas(&task).into_iter().filter(|_| mended.is_none()));
    task.check().map(|()| Compiled { task, warnings: draft.warnings, mended })
}
