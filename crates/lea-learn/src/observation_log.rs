//! The observed steps as a log, and the routines that they hold.

use crate::lines::{self, Lines, Placed};
use crate::signature::{StepSignature, is_travel};
use crate::stream::FEWEST_OCCURRENCES;
use crate::synthesis::{Alignment, synthesise};
use crate::{EventLog, Routine, mine};
use lea_core::{Observation, Rect, Task, TrustRecord};
use std::ops::Range;

/// A task is written from this many of the last occurrences.
const MOST_STUDIED: usize = 10;

/// Gives an observation by its number.
pub type Load<'a> = &'a dyn Fn(i64) -> Option<Observation>;

/// It holds a few bytes a step. The rest stays in the vault until a task is written.
#[derive(Default)]
pub struct ObservationLog {
    /// Each distinct step, with its caption.
    kinds: Vec<(StepSignature, String)>,
    entries: Vec<Entry>,
    latest: i64,
}

struct Entry {
    /// The observation's.
    number: i64,
    kind: usize,
    bounds: Option<Rect>,
    fills_in: bool,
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
        self.entries.retain(|own| numbers.binary_search(&own.number).is_ok());
        self.drop_unused_kinds();
        for number in &numbers[numbers.partition_point(|number| *number <= self.latest)..] {
            self.latest = *number;
            let Some(seen) = load(*number) else { continue };
            let signature = StepSignature::seen(&seen);
            let kind = self.kinds.iter().position(|(known, _)| known.is(&signature)).unwrap_or_else(|| {
                self.kinds.push((signature, seen.step.target.as_ref().map_or("", |own| own.caption()).to_owned()));
                self.kinds.len() - 1
            });
            if !(is_travel(&seen.step) && self.entries.last().is_some_and(|last| last.kind == kind)) {
                let (bounds, fills_in) = (seen.step.target.as_ref().map(|own| own.bounds), seen.step.action.fills_in());
                self.entries.push(Entry { number: *number, kind, bounds, fills_in });
            }
        }
    }

    /// The routines whose last occurrence ends among the last `fresh` steps.
    pub fn discover(&self, fresh: usize, load: Load) -> Vec<Discovery> {
        let placed = self.entries.iter().map(|own| Placed {
            kind: own.kind,
            signature: &self.kinds[own.kind].0,
            bounds: own.bounds,
            fills_in: own.fills_in,
        });
        let (all_lines, mut log) = (lines::find(&placed.collect::<Vec<_>>()), EventLog::unfinished());
        // The places of the entries that are mined.
        let kept: Vec<usize> =
            (0..self.entries.len()).filter(|at| !all_lines.iter().any(|own| own.later().contains(at))).collect();
        let entries: Vec<&Entry> = kept.iter().map(|at| &self.entries[*at]).collect();
        entries.iter().for_each(|own| log.push(own.kind.to_string(), String::new(), self.kinds[own.kind].1.clone()));
        let (routines, mut found) = (mine(&log), Vec::new());
        let is_fresh = |own: &&Routine| own.occurrences.last().is_some_and(|last| last.end + fresh > entries.len());
        let kinds_of = |routine: &Routine| routine.steps.iter().map(|at| entries[*at].kind).collect::<Vec<_>>();
        for routine in routines.iter().filter(is_fresh) {
            let others = || routines.iter().filter(|other| *other != routine);
            let (own, taken): (_, Vec<usize>) = (kinds_of(routine), others().flat_map(kinds_of).collect());
            let signatures = |other| kinds_of(other).iter().map(|kind| self.kinds[*kind].0.clone()).collect();
            // Its last occurrences are studied, without the steps that only other routines have.
            let steps = |span: &Range<usize>| {
                let seen =
                    entries[span.clone()].iter().filter(|it| own.contains(&it.kind) || !taken.contains(&it.kind));
                seen.filter_map(|it| Some((it.kind, load(it.number)?))).collect()
            };
            let studied = &routine.occurrences[routine.occurrences.len().saturating_sub(MOST_STUDIED)..];
            let is_within = |lines: &&Lines| {
                routine.occurrences.iter().any(|span| kept[span.clone()].contains(&lines.span().start))
            };
            let alignment = Alignment::of(&own, &studied.iter().map(steps).collect::<Vec<_>>());
            for part in alignment.parts().into_iter().filter(|part| part.occurrences() >= FEWEST_OCCURRENCES) {
                let Some((task, mut trust)) = synthesise(&part) else { continue };
                let looped = |lines: &Lines| lines.looped(&task, &|at| load(self.entries[at].number));
                let task = all_lines.iter().rev().filter(is_within).find_map(looped).unwrap_or(task);
                trust.observations = routine.occurrences.len() as u32;
                found.push(Discovery { task, trust, others: others().map(signatures).collect() });
            }
        }
        found
    }

    fn drop_unused_kinds(&mut self) {
        let mut renumbered = vec![None; self.kinds.len()];
        let old = std::mem::take(&mut self.kinds);
        for Entry { kind, .. } in &mut self.entries {
            *kind = *renumbered[*kind].get_or_insert_with(|| {
                self.kinds.push(old[*kind].clone());
                self.kinds.len() - 1
            });
        }
    }
}
