//! Where a run gets its secrets: the environment, then the vault, then the person.

use crate::{App, Event};
use lea_core::text::{bare_label, fold, one_line};
use lea_core::{Code, Error, ParameterKind, Remedy, Result, msg};
use lea_engine::{PreparedTask, Values};
use lea_store::Vault;
use std::env;

/// Gives those that are known, and fails if others are missing that nobody can be asked for.
pub fn give_before_asking(app: App, given: &[(String, String)], prepared: &mut PreparedTask) -> Result<()> {
    let given = given.iter().filter_map(|(name, _)| prepared.task.parameter(name));
    for secret in given.filter(|parameter| parameter.kind == ParameterKind::Secret) {
        app.show(Event::SecretInRequest { task: &prepared.task.name, name: &secret.name });
    }
    let can_ask = app.frontend.attendance().terminal().is_some();
    prepared.each_mut(&mut |task, values| {
        give_known(Some(&task.name), values, app.vault)?;
        if can_ask { Ok(()) } else { check_none_missing(Some(&task.name), values) }
    })
}

pub fn ask_for_missing(app: App, prepared: &mut PreparedTask) -> Result<()> {
    let Some(terminal) = app.frontend.attendance().terminal() else { return Ok(()) };
    prepared.each_mut(&mut |_, values| {
        values.missing_secrets().iter().try_for_each(|name| values.give_secret(name, terminal.ask_secret(name)?))
    })
}

/// `owner` is the name of the task whose own secrets count.
pub fn give_known(owner: Option<&str>, values: &mut Values, vault: &Vault) -> Result<()> {
    for name in values.missing_secrets() {
        let mut secret = env::var(variable(&name)).ok().filter(|secret| !secret.is_empty());
        for owner in [owner, None] {
            if secret.is_none() {
                secret = vault.secret(owner, &name)?;
            }
        }
        if let Some(secret) = secret {
            values.give_secret(&name, secret)?;
        }
    }
    Ok(())
}

pub fn check_none_missing(owner: Option<&str>, values: &Values) -> Result<()> {
    let Some(name) = values.missing_secrets().into_iter().next() else { return Ok(()) };
    let shown = one_line(&name);
    let cause = msg!(
        "The secret « {shown} » is needed, and there is nobody to ask. Nothing was sent.",
        "Le secret « {shown} » est nécessaire, et personne ne peut le donner. Rien n'a été envoyé."
    );
    let remedy = Remedy::GiveSecret { task: owner.map(str::to_owned), variable: variable(&name), name };
    Err(Error::stopped(Code::MissingSecret, cause, remedy))
}

fn variable(parameter: &str) -> String {
    let folded = fold(bare_label(parameter)).to_uppercase();
    let words: Vec<&str> = folded.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("LEA_SECRET_{}", words.join("_"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_gives_a_name_that_a_shell_accepts() {
        assert_eq!(super::variable("Mot de passe :"), "LEA_SECRET_MOT_DE_PASSE");
        assert_eq!(super::variable("Clé d’accès (PIN) *"), "LEA_SECRET_CLE_D_ACCES_PIN");
    }
}
