//! Where a run gets its secrets: the environment, then the vault, then the person.

use crate::commands::secret::set_command;
use crate::output::Output;
use crate::prompt;
use lea_core::text::{bare_label, fold, one_line};
use lea_core::{Code, Error, ParameterKind, Result, Task, msg};
use lea_engine::Values;
use lea_store::Vault;
use std::env;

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

/// By now the command line has been seen, so refusing it would protect nothing.
pub fn warn_of_exposed(task: &Task, given: &[(String, String)], out: &Output) {
    for secret in given
        .iter()
        .filter_map(|(name, _)| task.parameter(name))
        .filter(|parameter| parameter.kind == ParameterKind::Secret)
    {
        let (command, name) = (set_command(Some(&task.name), &secret.name), one_line(&secret.name));
        out.warn(&msg!(
            "« {name} » is a secret, and other users can read a command line. Prefer `{command}`.",
            "« {name} » est un secret, et les autres utilisateurs peuvent lire une ligne de commande. Préférez `{command}`."
        ));
    }
}

pub fn check_none_missing(owner: Option<&str>, values: &Values) -> Result<()> {
    let Some(name) = values.missing_secrets().into_iter().next() else { return Ok(()) };
    let (command, variable, name) = (set_command(owner, &name), variable(&name), one_line(&name));
    Err(Error::stopped(
        Code::MissingSecret,
        msg!(
            "The secret « {name} » is needed, and there is nobody to ask. Nothing was sent.",
            "Le secret « {name} » est nécessaire, et personne ne peut le donner. Rien n'a été envoyé."
        ),
        msg!(
            "Store it with `{command}`, or set {variable}.",
            "Enregistrez-le avec `{command}`, ou définissez {variable}."
        ),
    ))
}

pub fn ask_for_missing(values: &mut Values) -> Result<()> {
    for name in values.missing_secrets() {
        let shown = one_line(&name);
        values.give_secret(&name, prompt::ask_hidden(&msg!("{shown}: ", "{shown} : "))?)?;
    }
    Ok(())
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
