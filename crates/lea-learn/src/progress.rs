//! How far a person has got in one known routine.

use crate::signature::{StepSignature, is_travel};
use lea_core::text::speaks_of_error;
use lea_core::{Action, Condition, Effect, Mode, Observation, Step, Task, TrustRecord};
use std::ops::Range;

#[derive(Clone)]
pub struct KnownRoutine {
    pub task: Task,
    pub mode: Mode,
    pub trust: TrustRecord,
    /// One for each step.
    pub(crate) signatures: Vec<StepSignature>,
}

#[derive(Clone, Debug)]
pub(crate) struct RoutineProgress {
    pub task: String,
    pub done: Vec<bool>,
    /// The steps before this one are behind them, done or not.
    pub floor: usize,
    /// Each (parameter, value) that has been entered.
    pub values: Vec<(String, String)>,
    /// The times of its first and last steps.
    pub began: i64,
    pub moved: i64,
    /// The steps that were not its own, since its last one.
    pub off_routine: usize,
    pub was_helped: bool,
}

impl KnownRoutine {
    pub fn new(task: Task, mode: Mode, trust: TrustRecord) -> Self {
        let signatures = task.steps.iter().map(|step| StepSignature::of(&task.windows, step)).collect();
        Self { task, mode, trust, signatures }
    }

    /// Mining counts the observations of a routine that Léa found, for as long as it may rewrite it. Steps are
    /// offered one at a time and in order, which loops, branches and formulas do not allow.
    pub(crate) fn is_followed(&self) -> bool {
        (self.mode != Mode::Shadow || self.trust.found.is_none()) && self.task.is_plain()
    }

    /// A person does it every time.
    pub(crate) fn is_required(&self, index: usize) -> bool {
        !self.is_unseen(index) && !self.is_occasional(index)
    }

    pub(crate) fn is_occasional(&self, index: usize) -> bool {
        let step = &self.task.steps[index];
        let habit = step.action.parameter().and_then(|name| self.trust.habits.get(name));
        !self.is_unseen(index)
            && (step.condition != Condition::default() || habit.is_some_and(|habit| habit.is_occasional))
    }

    fn is_unseen(&self, index: usize) -> bool {
        let is_first_call = index == 0 && self.task.steps[0].action.called_task().is_some();
        is_first_call || matches!(self.task.steps[index].action, Action::Read { .. } | Action::Scroll { .. })
    }

    /// The steps from `floor` that may come in any order, short of the one that must come after them.
    pub(crate) fn block(&self, floor: usize) -> Range<usize> {
        let is_free = |index: &usize| self.task.steps[*index].action.fills_in() || !self.is_required(*index);
        floor..floor + (floor..self.task.steps.len()).take_while(is_free).count()
    }

    /// The step that `signature` is, if the routine can begin with it.
    pub(crate) fn opening(&self, signature: &StepSignature) -> Option<usize> {
        let block = self.block(0);
        let has_fields = block.clone().any(|index| self.is_required(index));
        let mut first = 0..self.task.steps.len().min(block.end + usize::from(!has_fields));
        first.find(|index| self.signatures[*index].is(signature) && !is_travel(&self.task.steps[*index]))
    }
}

impl RoutineProgress {
    pub fn new(known: &KnownRoutine, began: i64) -> Self {
        let (task, done) = (known.task.name.clone(), vec![false; known.task.steps.len()]);
        Self { task, done, floor: 0, values: Vec::new(), began, moved: began, off_routine: 0, was_helped: false }
    }

    /// Carries it over to a routine that was changed further on. Says whether that could be done.
    pub fn follow(&mut self, old: &KnownRoutine, new: &KnownRoutine) -> bool {
        let is_kept =
            |index: usize| new.signatures.get(index).is_some_and(|signature| signature.is(&old.signatures[index]));
        if new.signatures.len() == old.signatures.len() && (0..old.signatures.len()).all(is_kept) {
            return true;
        }
        let was_done = |signature: &StepSignature| {
            (self.floor..self.done.len()).any(|own| self.done[own] && old.signatures[own].is(signature))
        };
        let ahead: Vec<bool> = new.signatures.iter().skip(self.floor).map(was_done).collect();
        self.done.splice(self.floor.., ahead);
        (0..self.floor).all(is_kept)
    }

    /// The step that `seen` is: one still to do, or a field that is filled again.
    pub fn place_of(&self, known: &KnownRoutine, signature: &StepSignature, seen: &Step) -> Option<usize> {
        let (block, count) = (known.block(self.floor), self.done.len());
        let is_it = |index: &usize| known.signatures[*index].is(signature);
        let near = (block.start..count.min(block.end + 1)).filter(|index| !self.done[*index]).find(is_it);
        let may_jump = !is_travel(seen) && known.opening(signature).is_none();
        near.or_else(|| block.clone().find(is_it)).or_else(|| (block.end..count).find(is_it).filter(|_| may_jump))
    }

    pub fn take(&mut self, known: &KnownRoutine, index: usize, seen: &Observation) {
        let step = &known.task.steps[index];
        self.pass(known, index);
        let row = seen.parameters.iter().find(|own| seen.parameter() != Some(own));
        let hinted =
            step.target.iter().flat_map(|own| own.hints.texts()).find_map(|text| lea_core::Hints::parameter_in(text));
        let values = [step.action.parameter().zip(seen.value()), hinted.zip(row.and_then(|row| row.value.as_deref()))];
        for (name, value) in values.into_iter().flatten() {
            self.values.retain(|(own, _)| own != name);
            self.values.push((name.to_owned(), value.to_owned()));
        }
        (self.moved, self.off_routine) = (seen.time, 0);
        self.was_helped |= seen.by_lea;
    }

    pub fn pass(&mut self, known: &KnownRoutine, index: usize) {
        self.done[index] = true;
        while known.block(self.floor).end < index {
            self.floor = known.block(self.floor).end + 1;
        }
        if known.block(self.floor).end == index {
            self.floor = index + 1;
        }
    }

    /// The required step that comes next. A field that was passed over is come back to last.
    pub fn next(&self, known: &KnownRoutine) -> Option<usize> {
        let block = known.block(self.floor);
        let latest = block.clone().rfind(|index| self.done[*index]).unwrap_or(block.start);
        let mut order = (latest..block.end).chain(block.start..latest).chain(block.end..self.done.len());
        order.find(|index| !self.done[*index] && known.is_required(*index))
    }

    pub fn count(&self) -> usize {
        self.done.iter().filter(|done| **done).count()
    }

    /// Enough of it was done to count as the routine, and not as another that ends with the same button.
    pub fn is_whole(&self, known: &KnownRoutine) -> bool {
        let required: Vec<usize> = (0..self.done.len()).filter(|index| known.is_required(*index)).collect();
        required.iter().filter(|index| self.done[**index]).count() * 3 >= required.len() * 2
    }
}

/// The application answered with an error that the routine does not expect.
pub(crate) fn was_refused(expected: &Step, seen: &Step) -> bool {
    let has_error = |step: &Step| {
        step.effects
            .iter()
            .any(|effect| matches!(effect, Effect::Appeared { text } if speaks_of_error(&text.to_string())))
    };
    has_error(seen) && !has_error(expected)
}
