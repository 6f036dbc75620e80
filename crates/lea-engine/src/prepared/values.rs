//! The values that one run gives to a task's parameters.

use crate::prepared::validator::{ValueValidator, bad_lines, bad_value, check_secret, tick};
use lea_core::text::{fold, match_key, one_line, same_name};
use lea_core::{Condition, Hints, Parameter, ParameterKind, Result, Step, Target, Task, lines, msg};
use lea_formula::{Date, Value};
use std::cell::{Cell, RefCell};

#[derive(Clone)]
pub struct Values {
    taught: Vec<Parameter>,
    /// Those that were given, by name. A parameter of the lines has its values packed.
    given: Vec<(String, String)>,
    /// Those that have been taken from the screen.
    read: RefCell<Vec<(String, String)>>,
    /// The line that is being entered, from 0.
    line: Cell<Option<usize>>,
    /// A run that passes midnight keeps one date.
    today: Date,
}

impl Values {
    pub(crate) fn taught(task: &Task) -> Values {
        let (given, read, line) = Default::default();
        Values { taught: task.parameters.clone(), given, read, line, today: lea_formula::today() }
    }

    pub(crate) fn give(&mut self, task: &Task, parameter: &Parameter, value: &str) -> Result<()> {
        ValueValidator::of(task, parameter).take(value).map(|value| self.set(&parameter.name, value))
    }

    /// For a run that starts now.
    pub(crate) fn begin_run(&mut self) {
        self.today = lea_formula::today();
    }

    /// Fails if a value is missing, or could not be entered or worked out.
    pub(crate) fn check(&self, task: &Task) -> Result<()> {
        for parameter in self.taught.iter().filter(|own| own.is_input()) {
            let (name, count) = (one_line(&parameter.name), self.line_count());
            match (self.whole(parameter), parameter.kind) {
                (Some(value), _) if parameter.is_per_line() && lines::unpack(&value).count() != count => {
                    let own = lines::unpack(&value).count();
                    return Err(bad_lines(msg!(
                        "The record has {count} line(s), and « {name} » is given for {own}.",
                        "La fiche compte {count} ligne(s), et « {name} » est donné pour {own}."
                    )));
                }
                (Some(value), _) => drop(ValueValidator::of(task, parameter).take(&value)?),
                (None, ParameterKind::Secret | ParameterKind::Tick) if !parameter.is_per_line() => {}
                (None, _) => return Err(bad_value(msg!("« {name} » has no value.", "« {name} » n'a pas de valeur."))),
            }
        }
        let uses_formula = |step: &Step| {
            let mut names = step.action.parameter().into_iter().chain(step.condition.parameters());
            step.condition.formulas().next().is_some() || names.any(|name| self.formula(name).is_some())
        };
        for (index, step) in task.steps.iter().enumerate().filter(|(_, step)| uses_formula(step)) {
            let each_line = (0..self.line_count()).map(Some);
            for line in if task.steps.is_in_lines(index) { each_line.collect() } else { vec![None] } {
                let values = Self { line: line.into(), ..self.clone() };
                values.check_formulas(task, step)?;
            }
        }
        Ok(())
    }

    /// Those that need a value from the screen can only be checked for how they are written.
    fn check_formulas(&self, task: &Task, step: &Step) -> Result<()> {
        let names = || step.action.parameter().into_iter().chain(step.condition.parameters());
        let sources: Vec<&Parameter> = names().flat_map(|name| task.sources(name)).collect();
        let formulas = sources.iter().flat_map(|own| &own.formula).chain(step.condition.formulas());
        formulas.into_iter().try_for_each(|formula| lea_formula::check(formula))?;
        if sources.iter().any(|own| own.kind == ParameterKind::Read) || !self.meet(&step.condition)? {
            return Ok(());
        }
        step.action.parameter().map_or(Ok(()), |name| self.entered(task, name).map(drop))
    }

    /// Whether `text` repeats one of them, and so will not be there next time.
    pub(crate) fn is_repeated_in(&self, text: &str) -> bool {
        let (text, mut values) = (match_key(text), self.shown().into_iter().map(|(_, value)| match_key(&value)));
        values.any(|value| value.len() > 3 && text.contains(&value))
    }

    /// Takes as they are the values that a person was seen to enter, or was shown.
    pub(crate) fn assume(&mut self, values: &[(String, String)]) {
        for (name, value) in values {
            match self.find(name).is_some_and(Parameter::is_input) {
                true => self.set(name, value.clone()),
                false => self.give_read(name, value),
            }
        }
    }

    pub fn missing_secrets(&self) -> Vec<String> {
        let missing = self.taught.iter().filter(|own| own.kind == ParameterKind::Secret && self.whole(own).is_none());
        missing.map(|parameter| parameter.name.clone()).collect()
    }

    pub fn give_secret(&mut self, name: &str, secret: String) -> Result<()> {
        check_secret(name, &secret).map(|()| self.set(name, secret))
    }

    /// Each (name, value) that a run could be given, with those of the lines packed, and no secret.
    pub fn inputs(&self) -> Vec<(String, String)> {
        let open = self.taught.iter().filter(|own| own.is_input() && own.kind != ParameterKind::Secret);
        open.filter_map(|own| Some((own.name.clone(), self.whole(own)?))).collect()
    }

    /// Each (name, value) that is given or worked out, for the current line, and is not a secret.
    pub(crate) fn shown(&self) -> Vec<(String, String)> {
        let open = self.taught.iter().filter(|own| !matches!(own.kind, ParameterKind::Secret | ParameterKind::Read));
        open.filter_map(|own| Some((own.name.clone(), self.get(&own.name)?))).collect()
    }

    /// What each parameter may put in a confirmation. A tick may put "non", which elsewhere would be a failure.
    pub(crate) fn echoes(&self) -> Vec<(String, String)> {
        let echo = |parameter: &Parameter| match parameter.kind {
            ParameterKind::Secret => String::new(),
            ParameterKind::Tick => "non".to_owned(),
            _ => self.get(&parameter.name).unwrap_or_default(),
        };
        let unread = self.taught.iter().filter(|own| own.kind != ParameterKind::Read);
        unread.map(|parameter| (parameter.name.clone(), echo(parameter))).chain(self.read()).collect()
    }

    /// Each (name, value) that a heading or a confirmation must repeat where it repeated the taught one. A single
    /// character was there by chance, and of two equal taught values, either may have been the one.
    pub(crate) fn identities(&self, task: &Task) -> Vec<(String, String)> {
        let is_telling = |own: &&Parameter| {
            matches!(own.kind, ParameterKind::Text | ParameterKind::Row | ParameterKind::Read)
                && own.value.as_deref().is_some_and(|taught| taught.trim().chars().count() > 1)
        };
        // A value in another alphabet cannot be read back.
        let is_read = |sign: char| (' '..='ÿ').contains(&sign) || "œŒ€’".contains(sign);
        let is_one_line = |value: &String| {
            value.contains(char::is_alphanumeric)
                && !value.contains('\n')
                && value.chars().filter(|sign| !is_read(*sign)).count() * 4 <= value.chars().count()
        };
        let mut identities = Vec::new();
        for own in
            task.parameters.iter().filter(is_telling).filter(|own| self.get(&own.name).filter(is_one_line).is_some())
        {
            let equal = task
                .parameters
                .iter()
                .filter(|other| other.value.as_deref().map(fold) == own.value.as_deref().map(fold));
            identities.extend(equal.filter_map(|other| Some((own.name.clone(), self.get(&other.name)?))));
        }
        identities
    }

    /// Each (name, value) that has been taken from the screen.
    pub(crate) fn read(&self) -> Vec<(String, String)> {
        self.read.borrow().clone()
    }

    /// Each (name, value) that is worked out for the record as a whole.
    pub(crate) fn computed(&self) -> Vec<(String, String)> {
        self.shown().into_iter().filter(|(name, _)| self.formula(name).is_some()).collect()
    }

    /// It replaces what an earlier turn of a loop read.
    pub(crate) fn give_read(&self, name: &str, value: &str) {
        self.forget_read(name);
        let name = self.find(name).map_or(name, |own| &own.name);
        self.read.borrow_mut().push((name.to_owned(), value.to_owned()));
    }

    pub(crate) fn forget_read(&self, name: &str) {
        self.read.borrow_mut().retain(|(own, _)| !same_name(own, name));
    }

    pub(crate) fn is_unread(&self, name: &str) -> bool {
        self.find(name).is_some_and(|own| own.kind == ParameterKind::Read) && self.get(name).is_none()
    }

    /// It would have its taught value, in a run that was given other typed values.
    pub(crate) fn is_omitted(&self, name: &str) -> bool {
        let is_typed = |own: &&Parameter| matches!(own.kind, ParameterKind::Text | ParameterKind::Row);
        let is_taught = |own: &&Parameter| {
            !own.constant && self.given(&own.name).is_none() && own.value.as_ref().is_some_and(|own| !own.is_empty())
        };
        self.find(name).filter(is_typed).filter(is_taught).is_some()
            && self.taught.iter().filter(is_typed).any(|own| self.given(&own.name).is_some())
    }

    pub(crate) fn line_count(&self) -> usize {
        let own = || self.taught.iter().filter(|own| own.is_per_line());
        let given = own().filter_map(|own| Some(lines::unpack(self.given(&own.name)?).count())).max();
        given.or_else(|| own().map(|own| own.lines.len()).next()).unwrap_or(0)
    }

    pub(crate) fn line(&self) -> Option<usize> {
        self.line.get()
    }

    pub(crate) fn go_to_line(&self, line: Option<usize>) {
        self.line.set(line);
    }

    /// Whether they are as `condition` asks.
    pub(crate) fn meet(&self, condition: &Condition) -> Result<bool> {
        for (formula, wanted) in [(&condition.if_true, true), (&condition.unless_true, false)] {
            let Some(formula) = formula else { continue };
            if self.evaluate(formula)?.is_true().map_err(|cause| lea_formula::failed(formula, &cause))? != wanted {
                return Ok(false);
            }
        }
        // A formula that fails is not an empty value.
        condition.parameters().try_for_each(|name| self.worked_out(name).map(drop))?;
        let holds = |name: &String| {
            let (value, is_tick) = (self.get(name), self.find(name).is_some_and(|own| own.kind == ParameterKind::Tick));
            match &condition.equals {
                wanted if is_tick => {
                    (value.as_deref() == Some("yes")) == (wanted.as_deref().and_then(tick) != Some("no"))
                }
                Some(wanted) => fold(&value.unwrap_or_default()) == fold(wanted),
                None => value.is_some_and(|value| !value.trim().is_empty()),
            }
        };
        let is_followed = self.line().is_some_and(|line| line + 1 < self.line_count());
        Ok(condition.if_parameter.iter().all(holds)
            && !condition.unless_parameter.iter().any(holds)
            && (is_followed || !condition.between_lines))
    }

    /// Whether the other values, known before the run, leave out every step that enters `parameter`.
    pub(crate) fn rule_out(&self, task: &Task, parameter: &Parameter) -> bool {
        let is_known = |name: &str| self.get(name).is_some() && !same_name(name, &parameter.name);
        let is_left_out =
            |step: &Step| step.condition.parameters().all(is_known) && self.meet(&step.condition) == Ok(false);
        let enters = |step: &&Step| step.action.parameter().is_some_and(|name| same_name(name, &parameter.name));
        let mut steps = task.steps.iter().filter(enters).peekable();
        steps.peek().is_some() && steps.all(is_left_out)
    }

    /// `text` with each `{Name}` replaced, unless that is a secret. A value that holds braces stays as it is.
    pub(crate) fn fill(&self, text: &str) -> String {
        let mut parts = text.split('{');
        let filled = |part: &str| match part.split_once('}').filter(|(name, _)| !self.is_secret(name)) {
            Some((name, rest)) if self.find(name).is_some() => {
                format!("{}{rest}", self.get(name).unwrap_or_default())
            }
            _ => format!("{{{part}"),
        };
        parts.next().map(str::to_owned).into_iter().chain(parts.map(filled)).collect()
    }

    /// `task`, with this run's values in the hints that name a parameter.
    pub(crate) fn fill_hints(&self, task: &Task) -> Task {
        let mut filled = task.clone();
        filled.steps.iter_mut().flat_map(|step| &mut step.target).for_each(|target| self.fill_target(task, target));
        filled
    }

    /// A hint whose parameter has no value yet stays as it is.
    pub(crate) fn fill_target(&self, task: &Task, target: &mut Target) {
        for text in target.hints.texts_mut() {
            let name = Hints::parameter_in(text).and_then(|name| task.parameter(name)).map(|parameter| &parameter.name);
            if let Some(value) = name.filter(|name| !self.is_secret(name)).and_then(|name| self.get(name)) {
                *text = value;
            }
        }
    }

    /// A parameter of the lines has a value only while one of them is being entered.
    pub(crate) fn get(&self, name: &str) -> Option<String> {
        match self.find(name).filter(|own| own.kind != ParameterKind::Read) {
            Some(own) if own.kind == ParameterKind::Computed => self.worked_out(name).ok()?,
            Some(own) if own.is_per_line() => lines::unpack(&self.whole(own)?).nth(self.line()?).map(str::to_owned),
            Some(own) => self.whole(own),
            None => self.read.borrow().iter().find(|(own, _)| same_name(own, name)).map(|(_, value)| value.clone()),
        }
    }

    /// What a step enters for `name`, or why its formula gives nothing that could be entered.
    pub(crate) fn entered(&self, task: &Task, name: &str) -> Result<Option<String>> {
        match self.worked_out(name)?.zip(self.find(name)) {
            Some((value, own)) => ValueValidator::of_computed(task, own).take(&value).map(Some),
            None => Ok(self.get(name)),
        }
    }

    /// The sum of a parameter of the lines. If they are not all numbers, they stay as they are.
    pub(crate) fn total(&self, parameter: &Parameter, lines: &str) -> String {
        let example = parameter.value.as_deref().unwrap_or_default();
        let filled = lines::unpack(lines).filter(|line| !line.trim().is_empty());
        // A credit on one line must not make room for a larger payment on another.
        let all = Value::Lines(filled.map(|line| Value::given(line.trim_start_matches(['-', '−']), example)).collect());
        let sum = lea_formula::evaluate("sum({lines})", self.today, &|_| Ok(all.clone()));
        sum.ok().and_then(|sum| sum.written_like(example).ok()).unwrap_or_else(|| lines::in_words(lines))
    }

    pub(crate) fn is_secret(&self, name: &str) -> bool {
        self.find(name).is_some_and(|parameter| parameter.kind == ParameterKind::Secret)
    }

    pub(crate) fn secrets(&self) -> impl Iterator<Item = &str> {
        self.given.iter().filter(|(name, _)| self.is_secret(name)).map(|(_, secret)| secret.as_str())
    }

    /// With all its lines, packed. One that is given none keeps its taught value on each, if it had only one.
    pub(crate) fn whole(&self, parameter: &Parameter) -> Option<String> {
        let has_other_lines = || self.given.iter().any(|(_, value)| lines::is_packed(value));
        match (self.given(&parameter.name), &parameter.lines[..]) {
            (Some(value), _) => Some(value.to_owned()),
            (None, []) => parameter.value.clone(),
            (None, [first, rest @ ..]) if rest.iter().all(|own| own == first) || parameter.constant => {
                Some(lines::pack(vec![first; self.line_count()]))
            }
            (None, all) => (!has_other_lines()).then(|| lines::pack(all)),
        }
    }

    fn formula(&self, name: &str) -> Option<&str> {
        self.find(name)?.formula.as_deref()
    }

    /// `None` if `name` has no formula.
    fn worked_out(&self, name: &str) -> Result<Option<String>> {
        let Some((own, formula)) = self.find(name).zip(self.formula(name)) else { return Ok(None) };
        let written = self.evaluate(formula)?.written_like(own.value.as_deref().unwrap_or_default());
        written.map(Some).map_err(|cause| lea_formula::failed(formula, &cause))
    }

    fn evaluate(&self, formula: &str) -> Result<Value> {
        lea_formula::evaluate(formula, self.today, &|name| {
            let (own, shown) = (self.find(name), one_line(name));
            let given = |text: &str| Value::given(text, own.and_then(|own| own.value.as_deref()).unwrap_or_default());
            let value = match own {
                _ if let Some(formula) = self.formula(name) => return self.evaluate(formula),
                Some(own) if own.is_per_line() && self.line().is_none() => {
                    self.whole(own).map(|all| Value::Lines(lines::unpack(&all).map(given).collect()))
                }
                _ => self.get(name).as_deref().map(given),
            };
            let cause = || msg!("« {shown} » has no value", "« {shown} » n'a pas de valeur");
            value.ok_or_else(|| lea_formula::failed(formula, &cause()))
        })
    }

    fn find(&self, name: &str) -> Option<&Parameter> {
        self.taught.iter().find(|parameter| same_name(&parameter.name, name))
    }

    fn given(&self, name: &str) -> Option<&str> {
        self.given.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    fn set(&mut self, name: &str, value: String) {
        self.given.retain(|(own, _)| own != name);
        self.given.push((name.to_owned(), value));
    }
}
