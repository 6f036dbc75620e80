//! The observed steps as a log, and the routines that they hold.

use crate::signature::{StepSignature, is_travel};
use crate::stream::FEWEST_OCCURRENCES;
use crate::synthesis::{Alignment, synthesise};
use crate::{EventLog, Routine, mine};
use lea_core::{Observation, Task, TrustRecord};

/// A task is written from this many of the last occurrences.
const MOST_STUDIED: usize = 10;

/// Gives an observation by its number.
pub type Load<'a> = &'a dyn Fn(i64) -> Option<Observation>;

/// It holds a few bytes a step. The rest stays in the vault until a task is written.
#[derive(Default)]
pub struct ObservationLog {
    /// Each distinct step, with its caption.
    kinds: Vec<(StepSignature, String)>,
    /// The number of each observation, and its kind.
    entries: Vec<(i64, usize)>,
    latest: i64,
}

/// A routine that has just been done once more.
pub struct Discovery {
    pub task: Task,
    pub trust: TrustRecord,
    /// The steps of each of the log's other routines.
    pub(crate) others: Vec<Vec<StepSignature>>,
}

impl ObservationLog {
    /// Catches up with the observations that exist now, oldest first.
    pub fn update(&mut self, numbers: &[i64], load: Load) {
        self.entries.retain(|(number, _)| numbers.binary_search(number).is_ok());
        self.drop_unused_kinds();
        for number in &numbers[numbers.partition_point(|number| *number <= self.latest)..] {
            self.latest = *number;
            let Some(seen) = load(*number) else { continue };
            let signature = StepSignature::seen(&seen);
            let kind = self.kinds.iter().position(|(known, _)| known.is(&signature)).unwrap_or_else(|| {
                self.kinds.push((signature, seen.step.target.as_ref().map_or("", |own| own.caption()).to_owned()));
                self.kinds.len() - 1
            });
            if !(is_travel(&seen.step) && self.entries.last().is_some_and(|(_, last)| *last == kind)) {
                self.entries.push((*number, kind));
            }
        }
    }

    /// The routines whose last occurrence ends among the last `fresh` steps.
    pub fn discover(&self, fresh: usize, load: Load) -> Vec<Discovery> {
        let mut log = EventLog::unfinished();
        for (_, kind) in &self.entries {
            log.push(kind.to_string(), String::new(), self.kinds[*kind].1.clone());
        }
        let (routines, mut found) = (mine(&log), Vec::new());
        let is_fresh =
            |own: &&Routine| own.occurrences.last().is_some_and(|last| last.end + fresh > self.entries.len());
        for routine in routines.iter().filter(is_fresh) {
            let others = || routines.iter().filter(|other| *other != routine);
            let taken: Vec<usize> = others().flat_map(|other| self.kinds_of(other)).collect();
            let signatures = |other| self.kinds_of(other).iter().map(|kind| self.kinds[*kind].0.clone()).collect();
            let alignment = Alignment::of(&self.kinds_of(routine), &self.studied(routine, &taken, load));
            for part in alignment.parts().into_iter().filter(|part| part.occurrences() >= FEWEST_OCCURRENCES) {
                let Some((task, mut trust)) = synthesise(&part) else { continue };
                trust.observations = routine.occurrences.len() as u32;
                found.push(Discovery { task, trust, others: others().map(signatures).collect() });
            }
        }
        found
    }

    fn kinds_of(&self, routine: &Routine) -> Vec<usize> {
        routine.steps.iter().map(|at| self.entries[*at].1).collect()
    }

    /// Its last occurrences, without the steps that only other routines have.
    fn studied(&self, routine: &Routine, taken: &[usize], load: Load) -> Vec<Vec<(usize, Observation)>> {
        let (own, skipped) = (self.kinds_of(routine), routine.occurrences.len().saturating_sub(MOST_STUDIED));
        let steps = |span: &std::ops::Range<usize>| {
            let entries =
                self.entries[span.clone()].iter().filter(|(_, kind)| own.contains(kind) || !taken.contains(kind));
            entries.filter_map(|(number, kind)| Some((*kind, load(*number)?))).collect()
        };
        routine.occurrences[skipped..].iter().map(steps).collect()
    }

    fn drop_unused_kinds(&mut self) {
        let mut renumbered = vec![None; self.kinds.len()];
        let old = std::mem::take(&mut self.kinds);
        for (_, kind) in &mut self.entries {
            *kind = *renumbered[*kind].get_or_insert_with(|| {
                self.kinds.push(old[*kind].clone());
                self.kinds.len() - 1
            });
        }
    }
}
