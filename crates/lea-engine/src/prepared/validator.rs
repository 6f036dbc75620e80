//! What one parameter accepts. It is worked out once, since a file may hold a million values for it.

use lea_core::text::{composed, fold, one_line};
use lea_core::{Action, Code, Error, Message, Parameter, ParameterKind, Result, Task, lines, msg};

const MAX_CHARACTERS: usize = 20_000;

#[derive(Clone)]
pub(crate) struct ValueValidator {
    name: String,
    kind: ParameterKind,
    /// A line break or a tab in a one-line field would act as Enter or Tab, and could send the form.
    takes_lines: bool,
    takes_tabs: bool,
    /// A choice that a step makes only `if_parameter` may be left empty.
    may_be_empty: bool,
    is_per_line: bool,
}

impl ValueValidator {
    pub fn of(task: &Task, parameter: &Parameter) -> Self {
        let is_it = |name: &str| task.parameter(name).is_some_and(|used| used.name == parameter.name);
        let mut steps = task.all_steps().filter(|step| step.action.parameter().is_some_and(is_it));
        let takes_lines = steps.clone().all(|step| {
            matches!(step.action, Action::Set { .. } | Action::Type { .. })
                && step.target.as_ref().is_some_and(|field| field.multiline)
        });
        let taught = task.parameter(&parameter.name).and_then(|taught| taught.value.as_deref()).unwrap_or_default();
        let is_choice = matches!(parameter.kind, ParameterKind::Option | ParameterKind::Row);
        let may_be_empty = !is_choice
            || super::task::is_only_in_branches(task, parameter)
            || steps.all(|step| step.condition.parameters().next().is_some());
        let (name, takes_tabs) = (one_line(&parameter.name), takes_lines && taught.contains('\t'));
        Self { name, kind: parameter.kind, takes_lines, takes_tabs, may_be_empty, is_per_line: parameter.is_per_line() }
    }

    /// A computed value must suit the control that it goes to.
    pub fn of_computed(task: &Task, parameter: &Parameter) -> Self {
        let step = task
            .all_steps()
            .find(|step| step.action.parameter().and_then(|name| task.parameter(name)) == Some(parameter));
        Self::of(
            task,
            &Parameter { kind: step.map_or(ParameterKind::Text, |step| step.action.kind_taken()), ..parameter.clone() },
        )
    }

    pub fn is_per_line(&self) -> bool {
        self.is_per_line
    }

    pub fn kind(&self) -> ParameterKind {
        self.kind
    }

    /// The value as a step will get it, or those of all the lines, packed.
    pub fn take(&self, value: &str) -> Result<String> {
        let (name, most) = (&self.name, lines::MOST);
        if !self.is_per_line && lines::is_packed(value) {
            let cause = msg!(
                "« {name} » takes one value, and is given a list.",
                "« {name} » prend une valeur, et reçoit une liste."
            );
            return Err(bad_value(cause));
        } else if !self.is_per_line {
            return self.take_one(value);
        } else if lines::unpack(value).nth(most).is_some() {
            return Err(bad_lines(msg!(
                "A record has at most {most} lines.",
                "Une fiche compte au plus {most} lignes."
            )));
        }
        lines::unpack(value).map(|line| self.take_one(line)).collect::<Result<Vec<_>>>().map(lines::pack)
    }

    fn take_one(&self, value: &str) -> Result<String> {
        let name = &self.name;
        let value = match self.kind {
            ParameterKind::Secret => return check_secret(name, value).map(|()| value.to_owned()),
            ParameterKind::Tick => return tick(value).map(str::to_owned).ok_or_else(|| not_a_tick(name)),
            ParameterKind::Read | ParameterKind::Computed => {
                return Err(Error::bad_input(
                    Code::BadValue,
                    msg!(
                        "« {name} » is read from the screen or worked out.",
                        "« {name} » est lu à l'écran ou calculé."
                    ),
                    msg!("Give it no value.", "Ne lui donnez pas de valeur."),
                ));
            }
            _ if value.is_ascii() => value.replace("\r\n", "\n"),
            _ => composed(value).replace("\r\n", "\n"),
        };
        let is_allowed =
            |sign: char| !sign.is_control() || (sign == '\n' && self.takes_lines) || (sign == '\t' && self.takes_tabs);
        Err(bad_value(if value.chars().count() > MAX_CHARACTERS {
            msg!(
                "The value of « {name} » is over {MAX_CHARACTERS} characters.",
                "La valeur de « {name} » dépasse {MAX_CHARACTERS} caractères."
            )
        } else if !value.chars().all(is_allowed) {
            msg!(
                "The value of « {name} » holds a line break, tab or control character, which would act as a key there.",
                "La valeur de « {name} » contient un saut de ligne, une tabulation ou un caractère de contrôle, qui y agirait comme une touche."
            )
        } else if value.trim().is_empty() && !self.may_be_empty {
            msg!(
                "« {name} » is chosen by its text, which cannot be empty.",
                "« {name} » se choisit par son texte, qui ne peut pas être vide."
            )
        } else {
            return Ok(value);
        }))
    }
}

pub(crate) fn tick(value: &str) -> Option<&'static str> {
    match fold(value).as_str() {
        "yes" | "y" | "true" | "on" | "1" | "x" | "checked" | "oui" | "o" | "vrai" => Some("yes"),
        "no" | "n" | "false" | "off" | "0" | "unchecked" | "non" | "faux" => Some("no"),
        _ => None,
    }
}

pub(crate) fn check_secret(name: &str, secret: &str) -> Result<()> {
    if !secret.is_empty() && !secret.contains(char::is_control) && secret.chars().count() <= MAX_CHARACTERS {
        return Ok(());
    }
    let name = one_line(name);
    Err(Error::bad_input(
        Code::BadSecret,
        msg!(
            "The secret « {name} » is empty, too long, or holds a line break or tab.",
            "Le secret « {name} » est vide, trop long, ou contient un saut de ligne ou une tabulation."
        ),
        msg!("Give it again, on one line.", "Redonnez-le, sur une ligne."),
    ))
}

pub(crate) fn bad_value(cause: Message) -> Error {
    Error::bad_input(Code::BadValue, cause, msg!("Give it another value.", "Donnez-lui une autre valeur."))
}

pub(crate) fn bad_lines(cause: Message) -> Error {
    let next = msg!(
        "Give each parameter of the lines once for each line.",
        "Donnez chaque paramètre des lignes une fois par ligne."
    );
    Error::bad_input(Code::BadLines, cause, next)
}

fn not_a_tick(name: &str) -> Error {
    Error::bad_input(
        Code::BadValue,
        msg!("« {name} » is a checkbox.", "« {name} » est une case à cocher."),
        msg!("Give it « yes » or « no ».", "Donnez-lui « oui » ou « non »."),
    )
}
