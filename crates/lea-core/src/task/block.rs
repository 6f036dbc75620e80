//! Steps that are done in order, each with an id that outlasts edits.

use super::Step;
use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};

/// Unique within a task. It stays the same when steps are added, moved or removed, so journals refer to it.
///
/// A step that has none, as in formats 1 and 2, gets the next free one. In a task with none at all, that is the step's
/// number, which is what the journals of those formats hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StepId(u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block(Vec<Step>);

impl Block {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Gives an id to each step of `blocks` that has none, or has that of an earlier step, as a pasted copy does.
pub(super) fn assign_ids(blocks: [&mut Block; 2]) {
    let mut steps: Vec<&mut Step> = blocks.into_iter().flatten().collect();
    let mut taken = std::collections::HashSet::from([StepId::default()]);
    let mut last = steps.iter().map(|step| step.id).max().unwrap_or_default();
    steps.retain(|step| !taken.insert(step.id));
    for step in steps {
        while taken.contains(&last) {
            last = StepId(last.0.wrapping_add(1));
        }
        step.id = last;
        taken.insert(last);
    }
}

impl Deref for Block {
    type Target = Vec<Step>;

    fn deref(&self) -> &Vec<Step> {
        &self.0
    }
}

impl DerefMut for Block {
    fn deref_mut(&mut self) -> &mut Vec<Step> {
        &mut self.0
    }
}

impl From<Vec<Step>> for Block {
    fn from(steps: Vec<Step>) -> Self {
        Self(steps)
    }
}

impl FromIterator<Step> for Block {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl IntoIterator for Block {
    type Item = Step;
    type IntoIter = std::vec::IntoIter<Step>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'b> IntoIterator for &'b Block {
    type Item = &'b Step;
    type IntoIter = std::slice::Iter<'b, Step>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'b> IntoIterator for &'b mut Block {
    type Item = &'b mut Step;
    type IntoIter = std::slice::IterMut<'b, Step>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter_mut()
    }
}

impl super::Task {
    /// Gives each step that has no id one that `old` does not use, so that it passes for none of its removed steps.
    pub fn with_ids_after(mut self, old: &Self) -> Self {
        let mut last = old.all_steps().chain(self.all_steps()).map(|step| step.id.0).max().unwrap_or(0);
        for step in self.steps.iter_mut().chain(&mut self.reset).filter(|step| step.id == StepId::default()) {
            last = last.wrapping_add(1);
            step.id = StepId(last);
        }
        self.versioned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Action, WindowRef};
    use std::collections::HashSet;

    fn step(name: usize) -> Step {
        Step { title: Some(name.to_string()), ..Step::new(Action::CLICK, WindowRef::window(1), None) }
    }

    #[test]
    fn steps_with_no_id_get_their_numbers() {
        let (mut steps, mut reset) = (Block::from_iter((0..3).map(step)), Block::from_iter((3..5).map(step)));
        assign_ids([&mut steps, &mut reset]);
        assert_eq!(steps.iter().chain(&reset).map(|step| step.id.0).collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
    }

    #[test]
    fn an_id_outlasts_any_edit_and_is_never_shared() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut steps = Block::from_iter((0..4).map(step));
        steps[0].id = StepId(u32::MAX);
        for name in 4..300 {
            assign_ids([&mut steps, &mut Block::default()]);
            let (before, at) = (steps.clone(), random.usize(..steps.len()));
            match random.u8(..4) {
                0 => steps.insert(at, step(name)),
                1 => steps.insert(at + 1, Step { id: before[at].id, ..step(name) }),
                2 if steps.len() > 1 => drop(steps.remove(at)),
                _ => random.shuffle(&mut steps),
            }
            assign_ids([&mut steps, &mut Block::default()]);
            assert_eq!(steps.iter().map(|step| step.id).collect::<HashSet<_>>().len(), steps.len());
            for (old, new) in
                before.iter().filter_map(|old| Some((old, steps.iter().find(|new| new.title == old.title)?)))
            {
                assert_eq!(old.id, new.id);
            }
        }
    }
}
