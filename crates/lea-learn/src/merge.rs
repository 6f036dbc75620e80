//! What a discovered routine means for the tasks that exist: one of them again, a better draft of one, or a new one.

use crate::observation_log::Discovery;
use crate::progress::KnownRoutine;
use crate::signature::{StepSignature, shared};
use crate::synthesis::names;
use lea_core::text::fold;
use lea_core::{Finding, Mode, Observation, Task, TrustRecord};
use twox_hash::XxHash3_64;

/// The percentage of their steps that two tasks must share to be one, and that one must share to be a part of another.
const SAME: usize = 75;
const PART: usize = 80;

/// Tasks are given by their index.
pub enum Merge {
    Nothing,
    /// It is this task, which stays as it is, and has been seen so often.
    Seen {
        index: usize,
        observations: u32,
    },
    /// It takes the place of these drafts, if any.
    Written {
        task: Box<Task>,
        trust: Box<TrustRecord>,
        replaces: Vec<usize>,
    },
}

impl KnownRoutine {
    /// Léa wrote it, nobody has changed it, and it has never been suggested.
    fn is_draft(&self) -> bool {
        let is_hers = self.trust.found.as_ref().is_some_and(|found| found.digest == digest(&self.task));
        is_hers && self.mode == Mode::Shadow && !self.trust.is_silenced
    }
}

pub fn merge(Discovery { mut task, mut trust, others }: Discovery, kept: &[KnownRoutine]) -> Merge {
    let (own, all): (_, Vec<_>) =
        (StepSignature::all(&task), kept.iter().map(|kept| StepSignature::all(&kept.task)).collect());
    let percent = |part: &[StepSignature], whole: &[StepSignature]| shared(part, whole) * 100 / part.len().max(1);
    let likeness = |index: &usize| {
        let common = shared(&own, &all[*index]).min(all[*index].len());
        common * 100 / (own.len() + all[*index].len() - common)
    };
    let same = (0..kept.len()).max_by_key(likeness).filter(|index| likeness(index) >= SAME);
    let is_outdated = |index: &usize| {
        let theirs = &all[*index];
        kept[*index].is_draft()
            && percent(theirs, &own).max(percent(&own, theirs)) >= PART
            && others.iter().all(|other| percent(theirs, other) < PART)
    };
    let replaces = match same {
        Some(index) if kept[index].is_draft() => vec![index],
        Some(index) => return Merge::Seen { index, observations: trust.observations },
        None if (0..kept.len()).any(|index| !kept[index].is_draft() && percent(&own, &all[index]) >= PART) => {
            return Merge::Nothing;
        }
        None => (0..kept.len()).filter(is_outdated).collect(),
    };
    let is_free = |name: &String| {
        (0..kept.len()).all(|index| replaces.first() == Some(&index) || fold(&kept[index].task.name) != fold(name))
    };
    task.name =
        same.map(|index| kept[index].task.name.clone()).or_else(|| names(&task).find(is_free)).unwrap_or_default();
    trust.found = Some(Finding { digest: digest(&task), occurrences: trust.observations });
    Merge::Written { task: task.into(), trust: trust.into(), replaces }
}

/// Tells the observations that are steps of `task`.
pub fn signatures_of(task: &Task) -> impl Fn(&Observation) -> bool + use<> {
    let own = StepSignature::all(task);
    move |seen| shared(&[StepSignature::seen(seen)], &own) > 0
}

fn digest(task: &Task) -> u64 {
    XxHash3_64::oneshot(task.to_toml().unwrap_or_default().as_bytes())
}
