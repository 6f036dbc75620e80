//! A task's steps as commands for the driver, with this run's values.

use super::location_cache::Targets;
use crate::driver::{Approval, Command, Destination, Locator, Scrolling, Secrecy, USUAL_TIMEOUT};
use crate::prepared::clipboard;
use crate::prepared::task::PreparedTask;
use crate::prepared::values::Values;
use lea_core::hazards::Outcome;
use lea_core::meaning::date_like;
use lea_core::{Action, Condition, Effect, Error, Parameter, ParameterKind, Remedy, Role, Step, Target, Task};
use std::rc::Rc;
use std::time::Duration;

pub(super) struct Commands<'c> {
    pub task: &'c Task,
    pub values: &'c Values,
    pub targets: Targets,
    /// The steps, counted from 1, that may pay, send or destroy.
    pub approved: Vec<usize>,
    /// It knows how much they may pay.
    pub prepared: &'c PreparedTask,
}

pub(super) fn timeout(step: &Step) -> Duration {
    step.timeout.map_or(USUAL_TIMEOUT, |seconds| Duration::from_secs(seconds.into()))
}

/// `step` with `value`, and with nothing that its place among others would tell.
pub(super) fn command(step: &Step, locator: Option<Rc<dyn Locator>>, value: &str) -> Command {
    let destination = match &step.action {
        Action::Drag { to, to_place } => {
            Some(Destination::Control(to_place.clone().unwrap_or(step.place.clone()), Rc::new(*to.clone())))
        }
        _ => None,
    };
    Command {
        value: value.to_owned(),
        destination,
        scrolling: Some(Scrolling::default()),
        timeout: timeout(step),
        has_effects: !step.effects.is_empty(),
        commits: step.commits,
        empty_cell: step.empty_cell,
        beside: step.beside.clone(),
        approval: match Outcome::of(&step.effects) {
            _ if step.was_hazardous() => Approval::Required,
            Outcome::Saved => Approval::IfNamedHazardous,
            _ => Approval::IfHazardous,
        },
        ..Command::new(step.action.clone(), step.place.clone(), locator)
    }
}

impl Commands<'_> {
    /// For step `index`, from 0.
    pub fn of(&self, index: usize) -> Command {
        let (step, next, plain) = (&self.task.steps[index], self.task.steps.get(index + 1), self.plain(index));
        // Keys with no target of their own count on this step to leave the keyboard where the person left it.
        let counts_on_focus =
            |next: &Step| next.target.is_none() && matches!(next.action, Action::Key { .. } | Action::Type { .. });
        let is_goal = |next: &&Step| next.place == step.place && next.target.is_some() && !is_scroll(next);
        let until = next.filter(|_| is_scroll(step)).filter(is_goal).map(|_| Box::new(self.plain(index + 1)));
        Command {
            scrolling: Some(Scrolling { wheel: self.wheel(index).map(Box::new), row: self.row(step), until }),
            must_take_focus: next.is_some_and(counts_on_focus),
            keeps_form: !step.effects.is_empty() && !step.has_saved(),
            shows: step.shows.clone(),
            identities: self.values.identities(self.task),
            copies: clipboard::copies(&self.task.steps, index),
            pastes: step.is_paste(),
            approval: match self.approved.contains(&(index + 1)).then(|| self.prepared.excess(index + 1)) {
                Some(None) => Approval::Granted,
                Some(Some(_)) => Approval::Required,
                None => plain.approval,
            },
            ..plain
        }
    }

    /// Whether step `index` is one by which the record is saved.
    pub fn saves(&self, index: usize) -> bool {
        let (step, later) = (&self.task.steps[index], &self.task.steps[index + 1..]);
        step.commits && (step.effects.iter().any(Effect::says_saved) || !later.iter().any(|later| later.commits))
    }

    /// What step `index` is only there to lead to. The last one leads back to the first screen.
    pub fn led_to(&self, index: usize) -> Option<Command> {
        let (steps, step) = (&self.task.steps, &self.task.steps[index]);
        let only_leads = !(self.saves(index) || (step.commits && step.has_saved()) || step.needs_approval);
        let next = (index + 1) % steps.len();
        let is_certain = steps[next].condition == Condition::default()
            && !matches!(steps[next].action, Action::Read { .. } | Action::Run { .. });
        (only_leads && is_certain && next != index)
            .then(|| Command { shows: steps[next].shows.clone(), ..self.plain(next) })
    }

    /// The gate's refusal of step `index`, with what it lacks and how to give it.
    pub fn unapproved(&self, index: usize, error: Error) -> Error {
        let (task, step) = (self.task.name.clone(), index + 1);
        match self.prepared.excess(step).filter(|_| self.approved.contains(&step)) {
            Some(cause) => Error { cause, ..error }.with_next(Remedy::RaiseCeiling { task, step }),
            None => error.with_next(Remedy::ApproveStep { task, step }),
        }
    }

    /// The other steps that act in the same window, on another target, each with its number.
    pub fn beside(&self, index: usize) -> Vec<(usize, Command)> {
        let (steps, own) = (&self.task.steps, &self.task.steps[index]);
        let is_beside = |other: &usize| {
            steps[*other].place == own.place && steps[*other].target.is_some() && steps[*other].target != own.target
        };
        (0..steps.len()).filter(is_beside).map(|other| (other + 1, self.plain(other))).collect()
    }

    fn plain(&self, index: usize) -> Command {
        let (step, locator) =
            (&self.task.steps[index], self.targets.locator(index).map(|own| own.clone() as Rc<dyn Locator>));
        let name = step.action.parameter();
        let (value, is_secret) =
            (name.and_then(|name| self.values.get(name)), name.is_some_and(|name| self.values.is_secret(name)));
        let taught = name.and_then(|name| self.task.parameter(name)?.value.as_deref());
        let date = value
            .zip(taught)
            .filter(|_| step.action.format().is_some())
            .and_then(|(own, taught)| date_like(own, taught));
        let value =
            date.as_deref().or(value).map(|value| format!("{value}{}", step.unit.as_deref().unwrap_or_default()));
        let value = value.as_deref();
        Command {
            secrecy: if is_secret { Secrecy::Secret } else { Secrecy::Plain }.into(),
            words: self.task.step_in_words(step, value.filter(|_| !is_secret)),
            ..command(step, locator, value.unwrap_or_default())
        }
    }

    /// The nearest taught turn of the wheel in the same window: an earlier one as it was, or a later one reversed.
    fn wheel(&self, index: usize) -> Option<Command> {
        let steps = &self.task.steps;
        let mut others = (0..index).rev().chain(index..steps.len());
        let other = others.find(|other| is_scroll(&steps[*other]) && steps[*other].place == steps[index].place)?;
        let (Action::Scroll { up, right }, way) = (&steps[other].action, if other < index { 1 } else { -1 }) else {
            return None;
        };
        Some(Command { action: Action::Scroll { up: up * way, right: right * way }, ..self.plain(other) })
    }

    /// The column and the value, where a parameter names the row of an icon or a checkbox.
    fn row(&self, step: &Step) -> Option<(Target, String)> {
        let target = step.target.as_ref().filter(|own| !own.multiline)?;
        let [value] = &target.hints.same_row_as_text[..] else { return None };
        let names_it = |row: &&Parameter| row.kind == ParameterKind::Row && self.values.get(&row.name) == Some(value);
        let label = self.task.parameters.iter().find(names_it)?.name.clone();
        Some((Target { label, ..Target::new(Role::Row, target.bounds, target.at, target.text_height) }, value.clone()))
    }
}

fn is_scroll(step: &Step) -> bool {
    matches!(step.action, Action::Scroll { .. })
}
