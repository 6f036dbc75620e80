//! A task's steps as commands for the driver, with this run's values.

use super::line_places::{LineLocator, LinePlaces};
use super::location_cache::Targets;
use crate::driver::{Approval, Command, Destination, Locator, Scrolling, Secrecy, USUAL_TIMEOUT};
use crate::prepared::clipboard;
use crate::prepared::task::PreparedTask;
use crate::prepared::values::Values;
use lea_core::hazards::Outcome;
use lea_core::meaning::date_like;
use lea_core::{Action, Condition, Effect, Error, Hints, Parameter, ParameterKind, Remedy, Role, Step, Target, Task};
use std::cell::RefCell;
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
    pub line_places: Rc<RefCell<LinePlaces>>,
}

/// What a step's timeout may grow to by itself.
const LONGEST_LEARNT: Duration = Duration::from_secs(60);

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
        let (step, next, plain) =
            (&self.task.steps[index], self.following(index).map(|(next, _)| &self.task.steps[next]), self.plain(index));
        // Keys with no target of their own count on this step to leave the keyboard where the person left it.
        let counts_on_focus =
            |next: &Step| next.target.is_none() && matches!(next.action, Action::Key { .. } | Action::Type { .. });
        let is_goal = |next: &&Step| next.place == step.place && next.target.is_some() && !is_scroll(next);
        let until = next
            .filter(|_| is_scroll(step))
            .filter(is_goal)
            .and_then(|_| self.following(index))
            .map(|(next, line)| Box::new(self.on_line(next, line)));
        Command {
            scrolling: Some(Scrolling { wheel: self.wheel(index).map(Box::new), row: self.row(index), until }),
            must_take_focus: next.is_some_and(counts_on_focus),
            keeps_form: !step.effects.is_empty() && !step.has_saved(),
            timeout: self.timeout(index),
            shows: step.shows.clone(),
            identities: self.values.identities(self.task),
            copies: clipboard::copies(&self.task.steps, index),
            pastes: step.is_paste(),
            opens_form: self.task.steps.only_opens_form(index),
            approval: match self.approved.contains(&(index + 1)).then(|| self.prepared.excess(index + 1)) {
                Some(None) => Approval::Granted,
                Some(Some(_)) => Approval::Required,
                None => plain.approval,
            },
            ..plain
        }
    }

    /// The step's own, or else enough for three times its slowest answer.
    pub fn timeout(&self, index: usize) -> Duration {
        let step = &self.task.steps[index];
        let slowest = self.targets.slowest_answer(index).filter(|_| step.timeout.is_none());
        slowest.map_or(timeout(step), |slowest| (slowest * 3).clamp(USUAL_TIMEOUT, LONGEST_LEARNT))
    }

    /// Whether step `index` is one by which the record is saved.
    pub fn saves(&self, index: usize) -> bool {
        let steps = &self.task.steps;
        let is_last = !steps.after(index).any(|later| steps[later].commits);
        steps[index].commits && (steps[index].effects.iter().any(Effect::says_saved) || is_last)
    }

    /// Whether the step after `index` looks for a value in the list that it brings up.
    pub fn is_search(&self, index: usize) -> bool {
        let looks = |next: &Step| next.condition.if_listed.is_some() || next.condition.unless_listed.is_some();
        self.task.steps.get(index + 1).is_some_and(looks) && !self.saves(index)
    }

    /// What step `index` is only there to lead to. The last one leads back to the first screen.
    pub fn led_to(&self, index: usize) -> Option<Command> {
        let (steps, step) = (&self.task.steps, &self.task.steps[index]);
        let only_leads = !(self.saves(index) || (step.commits && step.has_saved()) || step.needs_approval);
        let (next, line) = self
            .following(index)
            .or_else(|| steps.after(index).all(|own| steps[own].action == Action::End {}).then_some((0, None)))?;
        let is_certain = steps[next].condition == Condition::default()
            && !steps[next].action.is_flow()
            && !matches!(steps[next].action, Action::Read { .. } | Action::Run { .. } | Action::Extract { .. });
        (only_leads && is_certain && next != index)
            .then(|| Command { shows: steps[next].shows.clone(), ..self.on_line(next, line) })
    }

    /// The step that comes after step `index`, and its line, as far as the values tell.
    pub fn following(&self, index: usize) -> Option<(usize, Option<usize>)> {
        let (steps, mut next, mut line) = (&self.task.steps, index + 1, self.values.line());
        loop {
            let first = steps.blocks_around(next).next();
            let has_more = line.is_some_and(|line| line + 1 < self.values.line_count());
            (next, line) = match (&steps.get(next)?.action, first.map(|first| &steps[first].action)) {
                (Action::EachLine {}, _) if steps[next].condition == Condition::default() => (next + 1, Some(0)),
                (Action::End {}, Some(Action::EachLine {})) if has_more => (first? + 1, line.map(|line| line + 1)),
                (Action::End {}, Some(Action::EachLine {})) => (next + 1, None),
                (Action::End {}, Some(Action::If {})) => (next + 1, line),
                (Action::End {}, _) => return Some((first?, line)),
                (Action::Else {}, _) => (steps.part_end(next)?, line),
                _ if steps[next].condition.between_lines && !has_more => (next + 1, line),
                _ => return Some((next, line)),
            };
        }
    }

    /// Keys that follow typing have the target of its field.
    pub fn first_with_target(&self, index: usize) -> usize {
        let is_same = |step: &Step| step.pitch > 0 && step.target == self.task.steps[index].target;
        self.task.steps[..index].iter().position(is_same).unwrap_or(index)
    }

    /// Gives the targets of the steps in loops the values of the current turn.
    pub fn renew_targets(&mut self) {
        for (index, step) in self.task.steps.iter().enumerate() {
            let has_holes = |own: &&Target| own.hints.texts().any(|text| Hints::parameter_in(text).is_some());
            if let Some(mut target) = step.target.as_ref().filter(has_holes).cloned() {
                self.values.fill_target(self.task, &mut target);
                self.targets.renew(index, target);
            }
        }
    }

    /// Those that its steps click, which therefore turn no page.
    pub fn captions(&self) -> Vec<String> {
        self.task
            .steps
            .iter()
            .filter(|step| step.action.click().is_some())
            .filter_map(|step| Some(step.target.as_ref()?.text.clone()))
            .collect()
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
        self.on_line(index, self.values.line())
    }

    /// Its control is that of `line`. Its value is still the current line's.
    pub fn on_line(&self, index: usize, line: Option<usize>) -> Command {
        let (step, taught) = (&self.task.steps[index], self.targets.locator(index));
        let locator = taught.map(|own| match line.filter(|_| step.pitch > 0) {
            Some(line) => Rc::new(LineLocator::new(
                own.clone(),
                &self.line_places,
                (self.first_with_target(index), line),
                step.pitch,
            )),
            None => own.clone() as Rc<dyn Locator>,
        });
        let step = &Step {
            target: taught.map(|own| Target { appearances: Vec::new(), ..own.target().clone() }),
            ..step.clone()
        };
        let name = step.action.parameter();
        let value = name.and_then(|name| self.values.entered(self.task, name).ok()?);
        let (value, is_secret) = (value.as_deref(), name.is_some_and(|name| self.values.is_secret(name)));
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
    fn row(&self, index: usize) -> Option<(Target, String)> {
        let target = self.targets.locator(index).map(|own| own.target()).filter(|own| !own.multiline)?;
        let [value] = &target.hints.same_row_as_text[..] else { return None };
        let names_it = |row: &&Parameter| {
            matches!(row.kind, ParameterKind::Row | ParameterKind::Read)
                && self.values.get(&row.name).as_ref() == Some(value)
        };
        let label = self.task.parameters.iter().find(names_it)?.name.clone();
        Some((Target { label, ..Target::new(Role::Row, target.bounds, target.at, target.text_height) }, value.clone()))
    }
}

fn is_scroll(step: &Step) -> bool {
    matches!(step.action, Action::Scroll { .. })
}
