//! Loops and branches. Steps stay in one numbered list, where each block runs from its first step to an `end`.

use super::{Action, Block};
use crate::{Message, msg};

const DEEPEST: usize = 4;

impl Block {
    /// The `else` or the `end` that closes the part which step `index` begins. Steps count from 0.
    pub fn part_end(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        (index + 1..self.len()).find(|at| {
            match &self[*at].action {
                Action::Else {} | Action::End {} if depth == 0 => return true,
                Action::End {} => depth -= 1,
                action => depth += usize::from(action.opens_block()),
            }
            false
        })
    }

    /// The `end` of the block that step `index` opens, or is the `else` of.
    pub fn block_end(&self, index: usize) -> Option<usize> {
        let end = self.part_end(index)?;
        if self[end].action == (Action::Else {}) { self.part_end(end) } else { Some(end) }
    }

    /// The first steps of the blocks that step `index` is in, from the innermost. A block holds its `else` and `end`.
    pub fn blocks_around(&self, index: usize) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        (0..index.min(self.len())).rev().filter(move |at| {
            match &self[*at].action {
                Action::End {} => depth += 1,
                action if action.opens_block() && depth == 0 => return true,
                action => depth -= usize::from(action.opens_block()),
            }
            false
        })
    }

    /// How far step `index` is indented.
    pub fn depth(&self, index: usize) -> usize {
        let closes = self.get(index).is_some_and(|step| matches!(step.action, Action::Else {} | Action::End {}));
        self.blocks_around(index).count().saturating_sub(usize::from(closes))
    }

    pub fn is_in_lines(&self, index: usize) -> bool {
        self.blocks_around(index).any(|first| self[first].action == Action::EachLine {})
    }

    /// The steps that may come after step `index`, leaving out further turns of its loops.
    pub fn after(&self, index: usize) -> impl Iterator<Item = usize> {
        let is_own_else = move |at: usize| {
            self[at].action == (Action::Else {}) && self.blocks_around(at).next().is_some_and(|first| first <= index)
        };
        let next = move |at: &usize| match Some(at + 1).filter(|next| *next < self.len())? {
            next if is_own_else(next) => self.part_end(next),
            next => Some(next),
        };
        std::iter::successors(Some(index), next).skip(1)
    }

    /// The first step whose block is not well formed, and what is wrong with it.
    pub(super) fn nesting_fault(&self) -> Option<(usize, Message)> {
        // Each open block's first step, and whether it has had its `else`.
        let mut open: Vec<(usize, bool)> = Vec::new();
        for (index, step) in self.iter().enumerate() {
            let is_in = |action: &str| open.iter().any(|(first, _)| self[*first].action.name() == action);
            let fault = match &step.action {
                Action::End {} if open.is_empty() => {
                    msg!("ends no loop and no branch", "ne ferme ni boucle ni branchement")
                }
                Action::Else {}
                    if open.last().is_none_or(|(first, has_else)| *has_else || self[*first].action.is_loop()) =>
                {
                    msg!("is an « otherwise » with no branch of its own", "est un « sinon » sans branchement à lui")
                }
                action if action.opens_block() && open.len() == DEEPEST => {
                    msg!("is nested more than {DEEPEST} deep", "est imbriquée sur plus de {DEEPEST} niveaux")
                }
                action if action.is_loop() && is_in(action.name()) => {
                    msg!("is a loop inside another of its kind", "est une boucle dans une autre de même nature")
                }
                _ if (step.condition.between_lines || step.pitch > 0) && !is_in("each_line") => {
                    msg!(
                        "belongs to the lines, and is outside their loop",
                        "appartient aux lignes, et se trouve hors de leur boucle"
                    )
                }
                action => {
                    match action {
                        Action::End {} => drop(open.pop()),
                        Action::Else {} => open.last_mut().into_iter().for_each(|(_, has_else)| *has_else = true),
                        _ => open.extend(action.opens_block().then_some((index, false))),
                    }
                    continue;
                }
            };
            return Some((index, fault));
        }
        open.pop().map(|(first, _)| (first, msg!("has no end", "n'a pas de fin")))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Action, Block, Step, WindowRef};

    fn block(signs: &str) -> Block {
        let action = |sign| match sign {
            '?' => Action::If {},
            '*' => Action::EachLine {},
            '|' => Action::Else {},
            ')' => Action::End {},
            _ => Action::CLICK,
        };
        signs.chars().map(|sign| Step::new(action(sign), WindowRef::window(1), None)).collect()
    }

    #[test]
    fn a_branch_is_followed_by_what_comes_after_its_end() {
        let steps = block(".?.|.)?.|.).");
        assert_eq!(steps.after(2).collect::<Vec<_>>(), [5, 6, 7, 8, 9, 10, 11]);
        assert_eq!((steps.part_end(1), steps.block_end(1)), (Some(3), Some(5)));
        assert_eq!((0..6).map(|index| steps.depth(index)).collect::<Vec<_>>(), [0, 0, 1, 0, 1, 0]);
    }

    #[test]
    fn badly_formed_blocks_are_named() {
        for (signs, step) in [(".)", 1), ("?.", 0), ("*|)", 1), ("?||)", 2), ("**))", 1), ("?????)))))", 4)] {
            assert_eq!(block(signs).nesting_fault().map(|(index, _)| index), Some(step), "{signs}");
        }
    }

    #[test]
    fn every_well_formed_block_holds_exactly_the_steps_up_to_its_end() {
        let (mut random, mut checked) = (fastrand::Rng::with_seed(18), 0);
        for _ in 0..20_000 {
            let signs: String = (0..random.usize(2..9))
                .map(|_| random.choice("..?*|))".chars().collect::<Vec<_>>()).unwrap())
                .collect();
            let steps = block(&signs);
            for first in
                (0..steps.len()).filter(|at| steps[*at].action.opens_block() && steps.nesting_fault().is_none())
            {
                let held: Vec<usize> =
                    (0..steps.len()).filter(|at| steps.blocks_around(*at).any(|own| own == first)).collect();
                assert_eq!(held, (first + 1..=steps.block_end(first).unwrap()).collect::<Vec<_>>(), "{signs}");
                checked += 1;
            }
        }
        assert!(checked > 500);
    }
}
