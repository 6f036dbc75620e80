//! Finding a target where it was last time, and learning from how each step ends.

use super::aim::Aim;
use super::halt::{LOST, Outcome};
use super::pace::{BRISK, CAREFUL};
use super::refusal::TAKEN_OVER;
use super::stage::Stage;
use crate::perception::snapshot::WindowCapture;
use lea_core::audit::Event;
use lea_core::{
    Action, CachedLocation, ErrorKind, Healing, LocationCache, Method, Point, Role, Step, StepStatus, Target, Task, msg,
};
use lea_vision::{Found, Miss, locate, recall, shows_landmarks, trace};
use std::cell::RefCell;
use std::collections::HashMap;

/// Gives what is remembered for a task, by its name, under a [`Task::memory_key`].
pub type Recall<'a> = &'a dyn Fn(&str, &str) -> LocationCache;

pub(crate) struct Recollections {
    /// For each step.
    keys: Vec<Option<String>>,
    memories: HashMap<String, LocationCache>,
    changed: Vec<String>,
    /// Where the current step's target last showed before any input.
    pub sighting: RefCell<Option<Aim>>,
    /// A hash of the current step's list, if it was found not to scroll.
    pub whole_list: Option<u64>,
    /// The last answer, since one picture is often asked about several times.
    latest: RefCell<Option<Answer>>,
}

/// A picture's fingerprint, a target, and where that is in the picture.
type Answer = (u64, Target, Result<Found, Miss>);

impl Recollections {
    pub fn load(task: &Task, recall: Recall) -> Self {
        let keys: Vec<Option<String>> = task.all_steps().map(|step| task.memory_key(step)).collect();
        let memories = keys.iter().flatten().map(|key| (key.clone(), recall(&task.name, key))).collect();
        let (changed, sighting, whole_list, latest) = Default::default();
        Self { keys, memories, changed, sighting, whole_list, latest }
    }

    pub fn take_changed(&mut self) -> Vec<(String, LocationCache)> {
        self.changed.iter().filter_map(|key| self.memories.remove_entry(key)).collect()
    }

    pub fn trusted(&self, step: usize) -> impl Iterator<Item = &CachedLocation> {
        self.keys[step].iter().filter_map(|key| self.memories.get(key)).flat_map(LocationCache::trusted)
    }

    fn change(&mut self, step: usize) -> Option<&mut LocationCache> {
        let key = self.keys[step].as_ref()?;
        self.changed.push(key.clone());
        self.memories.get_mut(key)
    }
}

impl Stage<'_> {
    /// From memory if the pixels bear that out, and otherwise by a search.
    pub fn locate(&self, capture: &WindowCapture, target: &Target) -> Result<Found, Miss> {
        if let Some(pin) = self.cue.iter().flat_map(|cue| &cue.pins).rfind(|pin| pin.target == *target) {
            return pin.locate(self, capture);
        }
        let target_now = self.corrected(target);
        let is_latest = |(picture, asked, _): &Answer| *picture == capture.fingerprint && asked == target_now;
        let known = self.memory.latest.take().filter(is_latest).map(|(.., outcome)| outcome);
        let outcome = known.unwrap_or_else(|| {
            let seen = self
                .recall(capture, target)
                .map_or_else(|| locate(&mut self.perception.parser(), &capture.image, target_now), Ok);
            seen.or_else(|miss| self.locate_in_tree(capture, target_now, miss))
        });
        self.memory.latest.replace(Some((capture.fingerprint, target_now.clone(), outcome.clone())));
        if let Ok(found) = &outcome
            && self.task.steps[self.step].target.as_ref() == Some(target)
        {
            self.note_sighting(capture, found);
        }
        outcome
    }

    pub fn note_sighting(&self, capture: &WindowCapture, found: &Found) {
        if !self.step_was_sent {
            self.memory.sighting.replace(Some(Aim { capture: capture.clone(), found: found.clone() }));
        }
    }

    /// A twin is never taken from memory: its double could be anywhere.
    fn recall(&self, capture: &WindowCapture, target: &Target) -> Option<Found> {
        let step = (0..=self.step).rev().find(|step| self.task.steps[*step].target.as_ref() == Some(target))?;
        let mut traces = self.memory.trusted(step).filter(|_| !has_twins(target));
        traces.find_map(|trace| recall(&mut self.perception.control_parser(), &capture.image, target, trace))
    }

    /// Sets the tempo of step number `index`, from 0, by whether its screen is a remembered one.
    pub fn begin(&mut self, index: usize) {
        (self.step, self.step_was_sent, self.memory.whole_list) = (index, false, None);
        (self.may_restart, self.lookout.notice) = (true, None);
        self.rechecked.clear();
        self.memory.sighting.take();
        self.memory.latest.take();
        let step = &self.task.steps[index];
        let is_known = |capture: &&WindowCapture, target: &Target| {
            let mut traces = self.memory.trusted(index);
            if target.role == Role::Row || has_twins(target) {
                traces.any(|trace| shows_landmarks(&mut self.perception.control_parser(), &capture.image, trace))
            } else {
                traces.next().is_some()
                    && self.locate(capture, target).is_ok_and(|found| found.method == Method::Memory)
            }
        };
        let mut captures =
            self.snapshot.at(&step.place).into_iter().filter(|capture| !capture.tracked.window.is_remote());
        let is_brisk = step.target.as_ref().is_some_and(|target| captures.any(|capture| is_known(&capture, target)));
        self.tempo = if is_brisk { &BRISK } else { &CAREFUL };
    }

    /// Counts the step for or against its target's memory. Says how the target was found, and whether it had moved.
    pub fn learn_from(&mut self, step: &Step, outcome: &Outcome) -> (Option<Method>, Option<Healing>) {
        let Some((target, what)) = step.target.as_ref().map(|target| (target, target.in_words())) else {
            return (None, None);
        };
        let Some(Aim { capture, found }) = self.memory.sighting.take() else {
            if outcome.as_ref().is_err_and(|halt| LOST.contains(&halt.error.code)) {
                self.note(Event::TargetFailed, msg!("Not found: {what}.", "Introuvable : {what}."), None);
            }
            return (None, None);
        };
        let Point { x, y } = found.at;
        let mut healed = None;
        match outcome {
            Ok(StepStatus::Verified)
                if found.method != Method::Correction && !matches!(step.action, Action::Scroll { .. }) =>
            {
                let trace = self.trace_of(&capture, target, &found);
                if let Some(memory) = self.memory.change(self.step) {
                    // Where in a control the person clicked says nothing of its place.
                    let within = found.at - found.bounds.origin();
                    let taught = target.looks().map(|look| look.bounds.origin() + within);
                    let nearest = taught.min_by_key(|at| at.distance(found.at) as i32).unwrap_or(target.at);
                    let from = memory.moved_from(nearest, found.at).filter(|_| !is_record(target));
                    healed = from.map(|from| Healing { target: target.in_words(), from, to: found.at });
                    memory.succeed(trace);
                }
                if found.method != Method::Memory && !is_record(target) {
                    self.note(
                        Event::TargetLearnt,
                        msg!("Learnt: {what}, at {x},{y}.", "Appris : {what}, en {x},{y}."),
                        None,
                    );
                }
            }
            Err(halt)
                if self.step_was_sent && halt.error.kind != ErrorKind::Interrupted && halt.error.code != TAKEN_OVER =>
            {
                self.note(
                    Event::TargetFailed,
                    msg!("The step failed on {what}, at {x},{y}.", "L'étape a échoué sur {what}, en {x},{y}."),
                    None,
                );
                let at = if is_record(target) { target.at } else { found.at };
                self.memory.change(self.step).into_iter().for_each(|memory| memory.fail(at));
            }
            _ => {}
        }
        (Some(found.method), healed)
    }

    fn trace_of(&self, capture: &WindowCapture, target: &Target, found: &Found) -> CachedLocation {
        let known = self.memory.trusted(self.step).find(|trace| found.method == Method::Memory && trace.at == found.at);
        known.cloned().unwrap_or_else(|| {
            let seen = trace(&capture.image, &self.perception.view(capture), target, found, &|text| self.is_data(text));
            // Only its screen is remembered of a target that is somewhere else each time.
            let at = if is_record(target) { target.at } else { seen.at };
            CachedLocation { at, whole_list: self.memory.whole_list, ..seen }
        })
    }
}

fn has_twins(target: &Target) -> bool {
    target.looks().any(|look| look.has_twins)
}

/// A row, or one of the twins that rows repeat. It is wherever its data is.
pub(crate) fn is_record(target: &Target) -> bool {
    target.role == Role::Row
        || (target.has_twins && target.neighbours.is_empty() && !target.hints.same_row_as_text.is_empty())
}
