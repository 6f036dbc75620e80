//! The changes to a task that reach beyond it: other tasks name it, and share its parameters.

use super::mentions::renamed;
use lea_core::text::{fold, one_line, same_name};
use lea_core::{Action, Code, Error, Result, Task, msg};
use lea_store::{Cause, Vault};

pub fn rename_task(vault: &Vault, old: &Task, name: &str) -> Result<()> {
    Task::check_name(name)?;
    let callers = callers(vault, old)?;
    vault.update_task(old, &Task { name: name.to_owned(), ..old.clone() }, Cause::Edited)?;
    for caller in callers {
        let (mut new, mut were_accepted) = (caller.clone(), true);
        for command in
            caller.commands().into_iter().filter(|(key, text)| *key == "run" && fold(text) == fold(&old.name))
        {
            were_accepted &= vault.accepts(&caller, command)?;
        }
        for step in new.steps.iter_mut().chain(&mut new.reset) {
            match &mut step.action {
                Action::Run { task, .. } if fold(task) == fold(&old.name) => *task = name.to_owned(),
                _ => {}
            }
        }
        vault.update_task(&caller, &new, Cause::Edited)?;
        // The vault takes a changed command for one that a person wrote, and a new name is no consent.
        if !were_accepted {
            vault.accept_commands(&new, false)?;
        }
    }
    Ok(())
}

/// One name is one value in a run, so the tasks that run one another all take the new name.
pub fn rename_parameter(vault: &Vault, task: &Task, old: &str, new: &str) -> Result<()> {
    check_parameter_name(new)?;
    let mut changes = Vec::new();
    for linked in linked_tasks(vault, task)? {
        if !same_name(old, new) && linked.parameters.iter().any(|other| same_name(&other.name, new)) {
            let (task, new) = (one_line(&linked.name), one_line(new));
            return Err(Error::bad_input(
                Code::ParameterExists,
                msg!("« {task} » already has a parameter « {new} ».", "« {task} » a déjà un paramètre « {new} »."),
                msg!("Choose another name.", "Choisissez un autre nom."),
            ));
        }
        let renamed = renamed(&linked, old, new)?;
        renamed.check()?;
        changes.extend((renamed != linked).then_some((linked, renamed)));
    }
    for (before, after) in changes {
        let secret = vault.secret(Some(&before.name), old)?;
        vault.update_task(&before, &after, Cause::Edited)?;
        secret.map(|secret| vault.set_secret(Some(&after.name), new, &secret)).transpose()?;
    }
    Ok(())
}

pub(super) fn check_parameter_name(new: &str) -> Result<()> {
    if Task::check_name(new).is_err() || new.contains(['{', '}', '=']) || !new.contains(char::is_alphanumeric) {
        return Err(Error::bad_input(
            Code::BadName,
            msg!(
                "A parameter's name has 1 to 100 characters, with a letter or a digit, and no brace or equals sign.",
                "Le nom d'un paramètre a 1 à 100 caractères, dont une lettre ou un chiffre, sans accolade ni signe égal."
            ),
            msg!("Choose another name.", "Choisissez un autre nom."),
        ));
    }
    Ok(())
}

/// The other tasks that run `task`.
pub fn callers(vault: &Vault, task: &Task) -> Result<Vec<Task>> {
    Ok(others(vault, task)?.into_iter().filter(|other| runs(other, task)).collect())
}

/// `task`, then every task that is tied to it by `run` steps.
fn linked_tasks(vault: &Vault, task: &Task) -> Result<Vec<Task>> {
    let (mut found, mut rest) = (vec![task.clone()], others(vault, task)?);
    while let Some(at) = rest.iter().position(|other| found.iter().any(|own| runs(own, other) || runs(other, own))) {
        found.push(rest.swap_remove(at));
    }
    Ok(found)
}

fn others(vault: &Vault, task: &Task) -> Result<Vec<Task>> {
    let entries = vault.tasks()?.into_iter().flatten().filter(|entry| entry.name != task.name);
    Ok(entries.filter_map(|entry| Some(vault.task(&entry.name).ok()?.0)).collect())
}

fn runs(caller: &Task, called: &Task) -> bool {
    caller.all_steps().filter_map(|step| step.action.called_task()).any(|name| fold(name) == fold(&called.name))
}
