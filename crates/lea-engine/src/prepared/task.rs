//! A task that is ready to run: its values, what a person allowed it, and the tasks that it runs in turn.

use crate::prepared::binding::names_a_record;
use crate::prepared::ceilings::Entered;
use crate::prepared::values::Values;
use lea_core::text::{fold, one_line, same_name};
use lea_core::{Action, Advice, Amount, Code, Error, Parameter, ParameterKind, Remedy, Result, Task, lines, msg};
use std::collections::BTreeMap;

/// In all, however deep.
const MOST_CALLS: usize = 100;

#[derive(Clone)]
pub struct PreparedTask {
    pub task: Task,
    pub values: Values,
    /// The steps, counted from 1, that may pay, send or destroy.
    pub approved: Vec<usize>,
    /// By step, where a person gave one.
    pub given_ceilings: BTreeMap<usize, Amount>,
    pub(super) entered_by_callers: Vec<Entered>,
    /// Whether its `start` command may run.
    pub may_start: bool,
    /// The parameters that differ from row to row.
    pub varying: Vec<String>,
    /// By the index of the step that runs each.
    pub(crate) calls: BTreeMap<usize, PreparedTask>,
}

impl PreparedTask {
    /// With its taught values, and nothing allowed.
    pub fn new(task: Task) -> Self {
        Self {
            values: Values::taught(&task),
            task,
            approved: Vec::new(),
            given_ceilings: BTreeMap::new(),
            entered_by_callers: Vec::new(),
            may_start: false,
            varying: Vec::new(),
            calls: BTreeMap::new(),
        }
    }

    /// Adds the tasks that it runs. `load` gives one by its caller and its name.
    pub fn gather(self, load: &dyn Fn(&Task, &str) -> Result<PreparedTask>) -> Result<Self> {
        self.gather_under(&[], &mut 0, load)
    }

    /// Its parameters, then those that the tasks which it runs add to them. Each comes with its task.
    pub fn parameters(&self) -> Vec<(&Task, &Parameter)> {
        let mut all = self.takers();
        let mut names: Vec<&str> = Vec::new();
        all.retain(|(_, parameter)| {
            let is_new = !names.iter().any(|name| same_name(name, &parameter.name));
            names.push(&parameter.name);
            is_new
        });
        all
    }

    /// The parameter that a person means by `name`.
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        let is_meant = |(task, parameter): &(&Task, &Parameter)| task.parameter(name) == Some(parameter);
        self.takers().into_iter().find(is_meant).map(|(_, parameter)| parameter)
    }

    pub fn is_secret(&self, name: &str) -> bool {
        self.parameter(name).is_some_and(|own| own.kind == ParameterKind::Secret)
    }

    /// Replaces values by `given`, as (name, value), in every task that has them.
    pub fn give(&mut self, given: &[(String, String)]) -> Result<()> {
        let mut seen: Vec<(String, String)> = Vec::new();
        for (name, value) in given {
            let parameter = self.parameter(name).ok_or_else(|| self.unknown(name))?;
            let (name, earlier) = (parameter.name.clone(), seen.iter_mut().find(|(own, _)| *own == parameter.name));
            let value = if parameter.is_per_line() { lines::pack(lines::unpack(value)) } else { value.clone() };
            if let Some((_, earlier)) = earlier {
                // Each is the next line's.
                if parameter.is_per_line() {
                    earlier.push_str(&value);
                    continue;
                }
                let name = one_line(&name);
                return Err(Error::bad_input(
                    Code::DoubledParameter,
                    msg!("« {name} » is given twice.", "« {name} » est donné deux fois."),
                    msg!("Keep one of the two values.", "Gardez l'une des deux valeurs."),
                ));
            }
            seen.push((name, value));
        }
        seen.iter().try_for_each(|(name, value)| self.give_one(name, value))
    }

    /// Fails if a value is missing, or could not be entered.
    pub fn check(&self) -> Result<()> {
        self.all().into_iter().try_for_each(|script| script.values.check(&script.task))
    }

    /// The typed values and rows that would come from the demonstration, in a run that names others among `given`.
    pub fn omitted(&self, given: &[(String, String)]) -> Vec<(&Task, &Parameter)> {
        let is_typed = |own: &Parameter| matches!(own.kind, ParameterKind::Text | ParameterKind::Row);
        let given: Vec<&Parameter> = given.iter().filter_map(|(name, _)| self.parameter(name)).collect();
        let is_entered = |name: &str| {
            self.takers().into_iter().filter(|(_, own)| same_name(&own.name, name)).any(|(task, own)| {
                let values = self.named(&task.name).map(|prepared| &prepared.values);
                names_a_record(task, own)
                    && !is_only_in_branches(task, own)
                    && !values.is_some_and(|values| values.rule_out(task, own))
            })
        };
        let is_omitted = |(_, own): &(&Task, &Parameter)| {
            let has_value = own.value.as_ref().is_some_and(|value| !value.is_empty());
            has_value
                && !own.constant
                && !given.iter().any(|other| same_name(&other.name, &own.name))
                && is_entered(&own.name)
        };
        self.parameters().into_iter().filter(|_| given.iter().any(|own| is_typed(own))).filter(is_omitted).collect()
    }

    /// Each (name, value) that is not a secret.
    pub fn shown(&self) -> Vec<(String, String)> {
        let value = |(task, parameter): (&Task, &Parameter)| {
            let mut shown = self.named(&task.name)?.values.inputs().into_iter();
            shown.find(|(name, _)| *name == parameter.name)
        };
        self.parameters().into_iter().filter_map(value).collect()
    }

    /// Each (name, value) that is worked out before the run, for the record as a whole.
    pub fn computed(&self) -> Vec<(String, String)> {
        self.values.computed()
    }

    /// Whether a step from `first` on, counted from 0, may enter a secret.
    pub fn needs_secret_from(&self, first: usize) -> bool {
        let is_secret = |(_, own): &(&Task, &Parameter)| own.kind == ParameterKind::Secret;
        let mut entered = self.task.steps.iter().skip(first).filter_map(|step| step.action.parameter());
        entered.any(|name| self.values.is_secret(name))
            || self.calls.range(first..).any(|(_, own)| own.takers().iter().any(is_secret))
    }

    /// Whether values that are each acceptable may yet fail together, in a formula or by their count of lines.
    pub fn has_linked_values(&self) -> bool {
        let has_formula =
            |own: &&PreparedTask| own.task.steps.iter().any(|step| step.condition.formulas().next().is_some());
        self.all().iter().any(has_formula)
            || self.takers().iter().any(|(_, own)| own.is_per_line() || own.formula.is_some())
    }

    /// Itself, then each task that it runs.
    pub fn all(&self) -> Vec<&PreparedTask> {
        [self].into_iter().chain(self.calls.values().flat_map(PreparedTask::all)).collect()
    }

    pub fn each_mut(&mut self, visit: &mut dyn FnMut(&Task, &mut Values) -> Result<()>) -> Result<()> {
        visit(&self.task, &mut self.values)?;
        self.calls.values_mut().try_for_each(|called| called.each_mut(visit))
    }

    /// Takes a corrected form of one of its tasks, whose steps and parameters are the same.
    pub fn correct(&mut self, task: &Task) {
        if self.task.name == task.name {
            self.approved.retain(|_| !task.points_elsewhere_than(&self.task));
            self.task = task.clone();
        }
        self.calls.values_mut().for_each(|called| called.correct(task));
    }

    pub fn named(&self, name: &str) -> Option<&PreparedTask> {
        self.all().into_iter().find(|script| fold(&script.task.name) == fold(name))
    }

    /// Every parameter that a value given to the run would reach.
    pub(crate) fn takers(&self) -> Vec<(&Task, &Parameter)> {
        let mut takers: Vec<_> = self.task.parameters.iter().map(|parameter| (&self.task, parameter)).collect();
        for (index, called) in &self.calls {
            takers.extend(called.takers().into_iter().filter(|(_, parameter)| !self.fixes(*index, &parameter.name)));
        }
        takers
    }

    /// The task that step `index` runs, with what that step and the screen have given it by now.
    pub(crate) fn called(&self, index: usize) -> Result<PreparedTask> {
        Ok(PreparedTask { entered_by_callers: self.entered(), ..self.called_alone(index)? })
    }

    pub(super) fn called_alone(&self, index: usize) -> Result<PreparedTask> {
        let mut called = self.calls.get(&index).ok_or_else(|| Error::internal("a task was not gathered"))?.clone();
        let is_taken = |(name, _): &(String, String)| called.parameter(name).is_some_and(Parameter::is_input);
        let read: Vec<_> = self.values.read().into_iter().chain(self.for_this_turn(index)).filter(is_taken).collect();
        let set = self.set_by(index).map(|(name, value)| (name.clone(), self.values.fill(value)));
        called.give(&read)?;
        called.give(&set.collect::<Vec<_>>()).map(|()| called)
    }

    /// Whether step `index` runs a login: a task that comes first, gets nothing of the row, and is optional or has a secret.
    pub(crate) fn is_preamble(&self, index: usize) -> bool {
        let (Some(called), Some(step)) = (self.calls.get(&index), self.task.steps.get(index)) else { return false };
        let has_secret = called.takers().iter().any(|(_, parameter)| parameter.kind == ParameterKind::Secret);
        (0..index).all(|earlier| self.is_preamble(earlier))
            && (step.condition.optional || has_secret)
            && self.varying.iter().all(|name| called.parameter(name).is_none())
            && self.set_by(index).all(|(_, value)| !value.contains('{'))
    }

    fn gather_under(
        mut self,
        callers: &[String],
        count: &mut usize,
        load: &dyn Fn(&Task, &str) -> Result<PreparedTask>,
    ) -> Result<Self> {
        let callers = [callers, &[fold(&self.task.name)]].concat();
        for (index, name) in
            self.task.all_steps().enumerate().filter_map(|(at, step)| Some((at, step.action.called_task()?)))
        {
            *count += 1;
            if callers.contains(&fold(name)) || *count > MOST_CALLS {
                let name = one_line(name);
                return Err(Error::bad_input(
                    Code::BadTask,
                    msg!(
                        "The task « {name} » ends up running itself, or over {MOST_CALLS} tasks are run.",
                        "La tâche « {name} » finit par se lancer elle-même, ou plus de {MOST_CALLS} tâches sont lancées."
                    ),
                    msg!("Remove one of the steps that run a task.", "Retirez une des étapes qui lancent une tâche.")
                        .and(Remedy::EditTask),
                ));
            }
            let mut called = load(&self.task, name)?.gather_under(&callers, count, load)?;
            // One name is one value in a run, so a taught one comes from the outermost task.
            for (name, value) in self.values.inputs() {
                if called.parameter(&name).is_some() && !self.fixes(index, &name) {
                    called.give_one(&name, &value)?;
                }
            }
            for (name, value) in self.set_by(index) {
                called.parameter(name).ok_or_else(|| called.unknown(name))?;
                if !value.contains('{') {
                    called.give_one(name, value)?;
                }
            }
            self.calls.insert(index, called);
        }
        Ok(self)
    }

    fn give_one(&mut self, name: &str, value: &str) -> Result<()> {
        if let Some(parameter) = self.task.parameter(name) {
            self.values.give(&self.task, parameter, value)?;
        }
        let open: Vec<usize> = self.calls.keys().copied().filter(|index| !self.fixes(*index, name)).collect();
        let mut calls = self.calls.iter_mut().filter(|(index, _)| open.contains(index));
        calls.try_for_each(|(_, called)| called.give_one(name, value))
    }

    /// The values that this task works out, and those of its current line.
    fn for_this_turn(&self, index: usize) -> Vec<(String, String)> {
        self.values.shown().into_iter().filter(|(name, _)| self.fixes(index, name)).collect()
    }

    fn set_by(&self, index: usize) -> impl Iterator<Item = (&String, &String)> {
        let step = self.task.all_steps().nth(index);
        step.and_then(|step| if let Action::Run { set, .. } = &step.action { Some(set) } else { None })
            .into_iter()
            .flatten()
    }

    /// Whether step `index`, or a value that this task reads, settles `name` for the task that the step runs.
    fn fixes(&self, index: usize, name: &str) -> bool {
        self.set_by(index).any(|(fixed, _)| same_name(fixed, name))
            || self
                .task
                .parameter(name)
                .is_some_and(|own| !own.is_input() || (own.is_per_line() && self.task.steps.is_in_lines(index)))
    }

    pub fn unknown(&self, name: &str) -> Error {
        let (name, task) = (one_line(name), one_line(&self.task.name));
        let open = self.parameters().into_iter().filter(|(_, parameter)| parameter.is_input());
        let names =
            one_line(&open.map(|(_, parameter)| format!("« {} »", parameter.name)).collect::<Vec<_>>().join(", "));
        Error::bad_input(
            Code::UnknownParameter,
            msg!(
                "The task « {task} » has no parameter « {name} ».",
                "La tâche « {task} » n'a pas de paramètre « {name} »."
            ),
            if names.is_empty() {
                Advice::from(Remedy::GiveNoValues)
            } else {
                msg!("Its parameters are {names}.", "Ses paramètres sont {names}.").into()
            },
        )
    }
}

/// A run that omits it stops only if it comes to such a branch.
pub(crate) fn is_only_in_branches(task: &Task, parameter: &Parameter) -> bool {
    let mut uses =
        (0..task.steps.len()).filter(|at| task.steps[*at].action.parameter() == Some(&parameter.name)).peekable();
    uses.peek().is_some()
        && uses.all(|at| task.steps.blocks_around(at).any(|first| task.steps[first].action == Action::If {}))
}

#[cfg(test)]
mod tests {
    use super::*;

    const INVOICE: &str = include_str!("../../../lea-core/tests/task-v1.toml");

    fn bind(name: &str, value: &str) -> Result<Values> {
        let mut script = PreparedTask::new(Task::from_toml(INVOICE).unwrap());
        script.give(&[(name.into(), value.into())]).map(|()| script.values)
    }

    fn calling(task: &str, more: &str) -> Result<PreparedTask> {
        let caller = format!(
            "version = 2\nname = 'outer'\nwindows = [{{ program = 'a', title = 'b' }}]\n\
             parameters = [{{ name = 'Who', kind = 'text', value = 'Roy' }}]\n\
             steps = [{{ action = 'run', task = '{task}'{more} }}]"
        );
        let load = |_: &Task, name: &str| {
            Task::from_toml(if name == "outer" { &caller } else { INVOICE }).map(PreparedTask::new)
        };
        PreparedTask::new(Task::from_toml(&caller)?).gather(&load)
    }

    #[test]
    fn values_are_taken_as_people_write_them() {
        assert_eq!(bind(" client :", "Zoe\u{301}").unwrap().get("Client").as_deref(), Some("Zoé"));
        assert!(bind("password", "x").unwrap().shown().iter().all(|(name, _)| name != "Password"));
        assert_eq!(bind("PAID", "Non").unwrap().get("Paid").as_deref(), Some("no"));
        assert_eq!(bind("paid", "1").unwrap().get("Currency").as_deref(), Some("Euro"));
    }

    #[test]
    fn what_cannot_be_entered_safely_is_refused() {
        for (name, value, code) in [
            ("Customer", "x", Code::UnknownParameter),
            ("Password", "a\nb", Code::BadSecret),
            ("Paid", "perhaps", Code::BadValue),
            ("Client", "a\nb", Code::BadValue),
            ("Client", "a\tb", Code::BadValue),
            ("Reference", " ", Code::BadValue),
            ("Client", &"x".repeat(20_001), Code::BadValue),
        ] {
            assert_eq!(bind(name, value).err().map(|error| error.code), Some(code), "{name}");
        }
    }

    #[test]
    fn a_value_is_omitted_only_beside_a_given_one_and_if_it_would_be_entered() {
        let omitted = |task: &Task, given: &[(&str, &str)]| {
            let given: Vec<_> = given.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
            let mut script = PreparedTask::new(task.clone());
            script.give(&given).unwrap();
            script.omitted(&given).iter().map(|(_, own)| &*own.name).collect::<Vec<_>>().join(", ")
        };
        let mut task = Task::from_toml(INVOICE).unwrap();
        assert_eq!(omitted(&task, &[]) + omitted(&task, &[("paid", "no"), ("password", "x")]).as_str(), "");
        assert_eq!(omitted(&task, &[("client", "Dupont")]), "Reference");
        assert_eq!(omitted(&task, &[("client", "Roy"), ("reference", "A")]), "");

        let row = task.steps.iter_mut().find(|step| step.action.parameter() == Some("Reference")).unwrap();
        row.condition.if_parameter = Some("Paid".into());
        assert_eq!(omitted(&task, &[("client", "Roy"), ("paid", "no")]), "");
        assert_eq!(omitted(&task, &[("client", "Roy"), ("paid", "yes")]), "Reference");
        task.parameters[0].constant = true;
        assert_eq!(omitted(&task, &[("reference", "A")]), "");

        let script = calling("invoice", ", set = { client = 'M. {Who}' }").unwrap();
        let omitted = script.omitted(&[("Who".into(), "Petit".into())]);
        assert_eq!(
            omitted.iter().map(|(task, own)| (&*task.name, &*own.name)).collect::<Vec<_>>(),
            [("invoice", "Reference")]
        );
    }

    #[test]
    fn a_called_task_takes_the_runs_values_unless_its_step_fixes_them() {
        let mut script = calling("invoice", ", set = { client = 'M. {Who}' }").unwrap();
        assert!(script.parameter("Client").is_none());
        script.give(&[("who".into(), "{Who} Petit".into()), ("currency".into(), "Dollar".into())]).unwrap();
        let values = script.called(0).unwrap().values;
        assert_eq!(
            (values.get("Client").as_deref(), values.get("Currency").as_deref()),
            (Some("M. {Who} Petit"), Some("Dollar"))
        );
        assert_eq!(calling("outer", "").err().map(|error| error.code), Some(Code::BadTask));
        assert_eq!(
            calling("invoice", ", set = { town = 'Évry' }").err().map(|error| error.code),
            Some(Code::UnknownParameter)
        );
    }
}
