//! The occurrences of one routine side by side, a column for each step.

use crate::signature::same_window;
use crate::stream::FEWEST_STEPS;
use lea_core::text::same_name;
use lea_core::{Effect, Observation, ParameterKind};

/// In the order in which the steps are most often done.
#[derive(Clone)]
pub(crate) struct Alignment(pub(super) Vec<Column>);

#[derive(Clone)]
pub(super) struct Column {
    /// By occurrence.
    pub cells: Vec<Option<Observation>>,
    pub is_occasional: bool,
}

impl Column {
    pub fn seen(&self) -> impl DoubleEndedIterator<Item = &Observation> + Clone {
        self.cells.iter().flatten()
    }

    pub fn usually(&self, holds: impl Fn(&Observation) -> bool) -> bool {
        self.seen().filter(|seen| holds(seen)).count() * 2 > self.seen().count()
    }

    pub fn values(&self) -> Vec<Option<&str>> {
        self.cells.iter().map(|cell| cell.as_ref()?.value()).collect()
    }

    pub fn varies(&self) -> bool {
        let mut values = self.seen().filter_map(Observation::value);
        values.next().is_some_and(|first| values.any(|value| value != first))
    }

    /// Wherever both were entered, they were the same, and that was not one constant.
    pub fn repeats(&self, other: &Column) -> bool {
        let pairs: Vec<_> = self.values().into_iter().zip(other.values()).filter_map(|(a, b)| a.zip(b)).collect();
        let is_text = |column: &Column| column.usually(|seen| seen.step.action.tick().is_none());
        pairs.iter().all(|(a, b)| a == b)
            && pairs.iter().any(|pair| *pair != pairs[0])
            && is_text(self)
            && is_text(other)
    }
}

impl Alignment {
    /// `typical` is the kinds of one occurrence. Each of `occurrences` is its steps, with their kinds.
    pub fn of(typical: &[usize], occurrences: &[Vec<(usize, Observation)>]) -> Self {
        let mut slots: Vec<(usize, usize)> = Vec::new();
        for (at, kind) in typical.iter().enumerate() {
            slots.push((*kind, typical[at + 1..].iter().filter(|other| *other == kind).count()));
        }
        for (kind, _) in occurrences.iter().flatten().filter(|(_, seen)| seen.step.action.fills_in()) {
            if slots.iter().all(|(own, _)| own != kind) && is_optional_part(*kind, occurrences) {
                slots.push((*kind, 0));
            }
        }
        // Counted from the end, since a value that is entered again replaces the first.
        let place = |steps: &Vec<(usize, Observation)>, (kind, later): (usize, usize)| {
            (0..steps.len()).rev().filter(|at| steps[*at].0 == kind).nth(later)
        };
        let column = |slot: &(usize, usize)| {
            let rank = |steps: &Vec<_>| {
                let at = place(steps, *slot)?;
                // A step that was left out still counts, or the order would depend on who skipped what.
                let own = slots.iter().position(|other| other == slot)?;
                let is_before = |(index, other): &(usize, &(usize, usize))| {
                    place(steps, **other).map_or(*index < own, |there| there < at)
                };
                Some(
                    slots[..typical.len()].iter().enumerate().filter(is_before).count() * 2
                        + usize::from(own < typical.len()),
                )
            };
            let ranks: Vec<usize> = occurrences.iter().filter_map(rank).collect();
            let cells = occurrences.iter().map(|steps| Some(steps[place(steps, *slot)?].1.clone())).collect();
            let mean = (ranks.iter().sum::<usize>() * 1000).checked_div(ranks.len())?;
            Some((mean, Column { cells, is_occasional: !typical.contains(&slot.0) }))
        };
        let mut columns: Vec<_> = slots.iter().filter_map(column).collect();
        columns.sort_by_key(|(mean, _)| *mean);
        Self(columns.into_iter().map(|(_, column)| column).collect())
    }

    pub fn occurrences(&self) -> usize {
        self.0.iter().map(|column| column.seen().count()).max().unwrap_or(0)
    }

    /// Routines that always take turns are mined as one. They part after a step that saves, where what follows is
    /// a whole piece of work that neither needed that step nor shares a value with it.
    pub fn parts(self) -> Vec<Alignment> {
        let Some(cut) = (1..self.0.len()).find(|cut| are_apart(&self.0[..*cut], &self.0[*cut..])) else {
            return vec![self];
        };
        [vec![Self(self.0[..cut].to_vec())], Self(self.0[cut..].to_vec()).parts()].concat()
    }
}

fn are_apart(first: &[Column], second: &[Column]) -> bool {
    let saves = |seen: &Observation| {
        let feeds = |effect: &Effect| matches!(effect, Effect::Filled { .. } | Effect::Opened { .. });
        seen.step.commits && !seen.step.effects.iter().any(feeds)
    };
    let is_work = |part: &[Column]| {
        part.len() >= FEWEST_STEPS
            && part.iter().any(|column| column.usually(|seen| seen.step.action.parameter().is_some()))
            && part[part.len() - 1].usually(saves)
    };
    let reads_from_first = |seen: &Observation| {
        let window = |seen: &Observation, step: &lea_core::Step| seen.windows[step.place.window - 1].clone();
        let is_its_result = |source: &lea_core::Step| {
            matches!(source.action, lea_core::Action::Read { changes: true, .. })
                && first
                    .iter()
                    .flat_map(Column::seen)
                    .any(|own| same_window(&window(own, &own.step), &window(seen, source)))
        };
        seen.sources.iter().any(is_its_result)
    };
    is_work(first)
        && is_work(second)
        && second[0].usually(|seen| seen.was_in_reach)
        && !second.iter().any(|late| late.usually(reads_from_first) || first.iter().any(|early| late.repeats(early)))
}

/// A value that is entered in many occurrences is part of the routine. A text must also be seen to be taken with
/// the rest, for people type in a search box at any time.
fn is_optional_part(kind: usize, occurrences: &[Vec<(usize, Observation)>]) -> bool {
    let counts = |steps: &&Vec<(usize, Observation)>| {
        let Some((_, seen)) = steps.iter().find(|(own, _)| *own == kind) else { return false };
        let Some(parameter) = seen.parameter() else { return false };
        let takes_it = |effect: &Effect| match effect {
            Effect::Emptied { label } => same_name(label, &parameter.name),
            Effect::Appeared { text } => text.parameters().any(|name| name == parameter.name),
            _ => false,
        };
        let last = steps.last().map_or(&[][..], |(_, last)| &last.step.effects);
        matches!(parameter.kind, ParameterKind::Tick | ParameterKind::Option) || last.iter().any(takes_it)
    };
    let count = occurrences.iter().filter(counts).count();
    count >= 2 && count * 5 >= occurrences.len() * 2
}
