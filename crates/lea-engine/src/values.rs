//! The values that one run gives to a task's parameters.

use lea_core::text::{composed, fold, one_line};
use lea_core::{Action, Error, Hints, Parameter, ParameterKind, Result, Task, msg};

const MAX_CHARACTERS: usize = 20_000;

#[derive(Clone)]
pub struct Values(Vec<Parameter>);

impl Values {
    /// The taught values, overridden by `given` as (name, value).
    pub fn bind(task: &Task, given: &[(String, String)]) -> Result<Values> {
        let mut values = Values(task.parameters.clone());
        let mut seen: Vec<&str> = Vec::new();
        for (name, value) in given {
            let parameter = task.parameter(name).ok_or_else(|| unknown(task, name))?;
            let name = one_line(&parameter.name);
            if seen.contains(&parameter.name.as_str()) {
                return Err(Error::bad_input(
                    "doubled_parameter",
                    msg!("« {name} » is given twice.", "« {name} » est donné deux fois."),
                    msg!("Keep one of the two values.", "Gardez l'une des deux valeurs."),
                ));
            }
            seen.push(&parameter.name);
            let value = match parameter.kind {
                ParameterKind::Secret => {
                    values.give_secret(&parameter.name, value.clone())?;
                    continue;
                }
                ParameterKind::Tick => tick(&name, value)?.to_owned(),
                _ => composed(value).replace("\r\n", "\n"),
            };
            values.set(&parameter.name, value);
        }
        values.0.iter().try_for_each(|parameter| check(task, parameter))?;
        Ok(values)
    }

    /// One parameter's value, unchecked, and no other.
    pub(crate) fn only(task: &Task, name: &str, value: &str) -> Values {
        let open = |parameter: &Parameter| {
            let kind = if parameter.kind == ParameterKind::Secret { ParameterKind::Text } else { parameter.kind };
            Parameter { name: parameter.name.clone(), kind, value: Some(value.to_owned()) }
        };
        Values(task.parameter(name).map(open).into_iter().collect())
    }

    /// The value of an agent's step.
    pub(crate) fn lone(name: &str, value: &str) -> Values {
        Values(vec![Parameter { name: name.to_owned(), kind: ParameterKind::Text, value: Some(value.to_owned()) }])
    }

    pub fn missing_secrets(&self) -> Vec<String> {
        let missing =
            self.0.iter().filter(|parameter| parameter.kind == ParameterKind::Secret && parameter.value.is_none());
        missing.map(|parameter| parameter.name.clone()).collect()
    }

    pub fn give_secret(&mut self, name: &str, secret: String) -> Result<()> {
        if secret.is_empty() || secret.contains(char::is_control) || secret.chars().count() > MAX_CHARACTERS {
            let name = one_line(name);
            return Err(Error::bad_input(
                "bad_secret",
                msg!(
                    "The secret « {name} » is empty, too long, or holds a line break or tab.",
                    "Le secret « {name} » est vide, trop long, ou contient un saut de ligne ou une tabulation."
                ),
                msg!("Give it again, on one line.", "Redonnez-le, sur une ligne."),
            ));
        }
        self.set(name, secret);
        Ok(())
    }

    /// Each (name, value) that is not a secret.
    pub fn shown(&self) -> Vec<(String, String)> {
        let shown = self.0.iter().filter(|parameter| parameter.kind != ParameterKind::Secret);
        shown.filter_map(|parameter| Some((parameter.name.clone(), parameter.value.clone()?))).collect()
    }

    /// What each parameter may put in a confirmation. A tick may put "non", which elsewhere would be a failure.
    pub(crate) fn echoes(&self) -> Vec<(String, String)> {
        let echo = |parameter: &Parameter| match parameter.kind {
            ParameterKind::Secret => String::new(),
            ParameterKind::Tick => "non".to_owned(),
            _ => parameter.value.clone().unwrap_or_default(),
        };
        self.0.iter().map(|parameter| (parameter.name.clone(), echo(parameter))).collect()
    }

    /// `task`, with this run's values in the hints that name a parameter.
    pub(crate) fn fill_hints(&self, task: &Task) -> Task {
        let mut filled = task.clone();
        for text in
            filled.steps.iter_mut().flat_map(|step| &mut step.target).flat_map(|target| target.hints.texts_mut())
        {
            let name = Hints::parameter_in(text).and_then(|name| task.parameter(name)).map(|parameter| &parameter.name);
            if let Some(value) = name.filter(|name| !self.is_secret(name)).and_then(|name| self.get(name)) {
                *text = value.to_owned();
            }
        }
        filled
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.find(name)?.value.as_deref()
    }

    pub(crate) fn is_secret(&self, name: &str) -> bool {
        self.find(name).is_some_and(|parameter| parameter.kind == ParameterKind::Secret)
    }

    pub(crate) fn secrets(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|parameter| parameter.kind == ParameterKind::Secret)
            .filter_map(|secret| secret.value.as_deref())
    }

    fn find(&self, name: &str) -> Option<&Parameter> {
        self.0.iter().find(|parameter| lea_core::text::same_name(&parameter.name, name))
    }

    fn set(&mut self, name: &str, value: String) {
        if let Some(parameter) = self.0.iter_mut().find(|parameter| parameter.name == name) {
            parameter.value = Some(value);
        }
    }
}

fn unknown(task: &Task, name: &str) -> Error {
    let (name, task_name) = (one_line(name), one_line(&task.name));
    let names = one_line(
        &task.parameters.iter().map(|parameter| format!("« {} »", parameter.name)).collect::<Vec<_>>().join(", "),
    );
    Error::bad_input(
        "unknown_parameter",
        msg!(
            "The task « {task_name} » has no parameter « {name} ».",
            "La tâche « {task_name} » n'a pas de paramètre « {name} »."
        ),
        if names.is_empty() {
            msg!("It takes none: run it without --set.", "Elle n'en a aucun : lancez-la sans --set.")
        } else {
            msg!("Its parameters are {names}.", "Ses paramètres sont {names}.")
        },
    )
}

fn tick(name: &str, value: &str) -> Result<&'static str> {
    match fold(value).as_str() {
        "yes" | "y" | "true" | "on" | "1" | "x" | "checked" | "oui" | "o" | "vrai" => Ok("yes"),
        "no" | "n" | "false" | "off" | "0" | "unchecked" | "non" | "faux" => Ok("no"),
        _ => Err(Error::bad_input(
            "bad_value",
            msg!("« {name} » is a checkbox.", "« {name} » est une case à cocher."),
            msg!("Give it `yes` or `no`.", "Donnez-lui `oui` ou `non`."),
        )),
    }
}

/// A line break or a tab in a one-line field would act as Enter or Tab, and could send the form.
fn check(task: &Task, parameter: &Parameter) -> Result<()> {
    let name = one_line(&parameter.name);
    let refuse = |cause| {
        Err(Error::bad_input(
            "bad_value",
            cause,
            msg!("Give another value with --set.", "Donnez une autre valeur avec --set."),
        ))
    };
    let Some(value) = &parameter.value else {
        let needs_none = matches!(parameter.kind, ParameterKind::Secret | ParameterKind::Tick);
        return if needs_none {
            Ok(())
        } else {
            refuse(msg!("« {name} » has no value.", "« {name} » n'a pas de valeur."))
        };
    };
    let mut steps = task.steps.iter().filter(|step| {
        step.action.parameter().and_then(|used| task.parameter(used)).is_some_and(|used| used.name == parameter.name)
    });
    let takes_lines = steps.all(|step| {
        matches!(step.action, Action::Set { .. } | Action::Type { .. })
            && step.target.as_ref().is_some_and(|field| field.multiline)
    });
    let taught = task.parameter(&parameter.name).and_then(|taught| taught.value.as_deref()).unwrap_or_default();
    let is_allowed =
        |sign: char| !sign.is_control() || (takes_lines && (sign == '\n' || (sign == '\t' && taught.contains('\t'))));
    if value.chars().count() > MAX_CHARACTERS {
        refuse(msg!(
            "The value of « {name} » is over {MAX_CHARACTERS} characters.",
            "La valeur de « {name} » dépasse {MAX_CHARACTERS} caractères."
        ))
    } else if !value.chars().all(is_allowed) {
        refuse(msg!(
            "The value of « {name} » holds a line break, tab or control character, which would act as a key there.",
            "La valeur de « {name} » contient un saut de ligne, une tabulation ou un caractère de contrôle, qui y agirait comme une touche."
        ))
    } else if value.trim().is_empty() && matches!(parameter.kind, ParameterKind::Option | ParameterKind::Row) {
        refuse(msg!(
            "« {name} » is chosen by its text, which cannot be empty.",
            "« {name} » se choisit par son texte, qui ne peut pas être vide."
        ))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bind(name: &str, value: &str) -> Result<Values> {
        let task = Task::from_toml(include_str!("../../lea-core/tests/task-v1.toml")).unwrap();
        Values::bind(&task, &[(name.into(), value.into())])
    }

    #[test]
    fn values_are_taken_as_people_write_them() {
        assert_eq!(bind(" client :", "Zoe\u{301}").unwrap().get("Client"), Some("Zoé"));
        assert!(bind("password", "x").unwrap().shown().iter().all(|(name, _)| name != "Password"));
        assert_eq!(bind("PAID", "Non").unwrap().get("Paid"), Some("no"));
        assert_eq!(bind("paid", "1").unwrap().get("Currency"), Some("Euro"));
    }

    #[test]
    fn what_cannot_be_entered_safely_is_refused() {
        for (name, value, code) in [
            ("Customer", "x", "unknown_parameter"),
            ("Password", "a\nb", "bad_secret"),
            ("Paid", "perhaps", "bad_value"),
            ("Client", "a\nb", "bad_value"),
            ("Client", "a\tb", "bad_value"),
            ("Reference", " ", "bad_value"),
            ("Client", &"x".repeat(20_001), "bad_value"),
        ] {
            assert_eq!(bind(name, value).err().map(|error| error.code), Some(code), "{name}");
        }
    }
}
