//! `lea secret set`, `list` and `forget`.

use super::open_vault;
use crate::advice::secret_command;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt;
use lea_core::text::{one_line, same_name};
use lea_core::{Code, Error, ParameterKind, Result, Task, msg};

use lea_store::Vault;
use serde_json::json;
use std::io::{self, Read};

#[derive(clap::Args)]
#[command(about = tr(
    "Keep passwords in the vault, apart from tasks",
    "Garder des mots de passe dans le coffre, à part des tâches",
))]
#[command(after_help = examples(tr(
    "lea secret set login Password\nlea secret list",
    "lea secret set connexion \"Mot de passe\"\nlea secret list",
)))]
pub struct Secret {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = tr(
        "Store a secret, typed at a hidden prompt or read from a pipe",
        "Enregistrer un secret, tapé sans écho ou lu dans un tube",
    ))]
    #[command(override_usage = tr("lea secret set [TASK] <PARAMETER>", "lea secret set [TÂCHE] <PARAMÈTRE>"))]
    #[command(after_help = examples(tr(
        "lea secret set login Password\npass show billing | lea secret set Password",
        "lea secret set connexion \"Mot de passe\"\npass show facturation | lea secret set \"Mot de passe\"",
    )))]
    Set(Name),

    #[command(about = tr("List the names of stored secrets", "Lister les noms des secrets enregistrés"))]
    #[command(after_help = examples("lea secret list"))]
    List,

    #[command(about = tr("Erase a secret", "Effacer un secret"))]
    #[command(override_usage = tr("lea secret forget [TASK] <PARAMETER>", "lea secret forget [TÂCHE] <PARAMÈTRE>"))]
    #[command(after_help = examples(tr(
        "lea secret forget login Password",
        "lea secret forget connexion \"Mot de passe\"",
    )))]
    Forget(Name),
}

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
struct Name {
    #[arg(value_name = tr("TASK", "TÂCHE"), help = tr(
        "Without it, the secret is shared by all tasks that have this parameter",
        "Sans elle, le secret est partagé par toutes les tâches qui ont ce paramètre",
    ))]
    task: Option<String>,

    #[arg(value_name = tr("PARAMETER", "PARAMÈTRE"), help = tr(
        "The masked field's label",
        "Le libellé du champ masqué",
    ))]
    parameter: String,
}

impl Secret {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        match self.action {
            Action::Set(name) => set(&vault, name, out),
            Action::List => list(&vault, out),
            Action::Forget(name) => forget(&vault, name, out),
        }
    }
}

fn set(vault: &Vault, Name { task, parameter }: Name, out: &Output) -> Result<()> {
    let parameter = match &task {
        Some(task) => parameter_of(&vault.task(task)?.0, &parameter)?,
        None => shared_parameter(vault, parameter, out)?,
    };
    let shown = one_line(&parameter);
    let value = if prompt::can_ask() { prompt::ask_new(&msg!("{shown}: ", "{shown} : "))? } else { piped()? };
    if value.is_empty() || value.contains(char::is_control) || value.len() as u64 > prompt::MAX_SECRET_BYTES {
        return Err(Error::bad_input(
            Code::BadSecret,
            msg!(
                "A secret is one line of text, and not an empty one.",
                "Un secret est une seule ligne de texte, non vide."
            ),
            msg!(
                "Type it at the prompt, or pipe that one line in.",
                "Tapez-le à l'invite, ou envoyez cette ligne par un tube."
            ),
        ));
    }
    vault.set_secret(task.as_deref(), &parameter, &value)?;
    out.say(&msg!("Stored the secret « {shown} ».", "Le secret « {shown} » est enregistré."));
    out.answer(json!({"task": task, "parameter": parameter}));
    Ok(())
}

fn piped() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin().take(prompt::MAX_SECRET_BYTES + 1).read_to_end(&mut bytes).map_err(Error::internal)?;
    Ok(prompt::from_bytes(&bytes))
}

/// The task's own spelling of a secret parameter. A wrong one is not repeated: it may be the secret itself.
fn parameter_of(task: &Task, spelling: &str) -> Result<String> {
    parameters(task).find(|name| same_name(name, spelling)).map(str::to_owned).ok_or_else(|| {
        let (name, known) = (one_line(&task.name), one_line(&parameters(task).collect::<Vec<_>>().join(", ")));
        let next = match known.is_empty() {
            true => msg!(
                "It has no masked field; use `--set` for the others.",
                "Elle n'a pas de champ masqué ; utilisez `--set` pour les autres."
            ),
            false => msg!("Its secrets are: {known}.", "Ses secrets sont : {known}."),
        };
        let cause = msg!("« {name} » has no secret of that name.", "« {name} » n'a pas de secret de ce nom.");
        Error::bad_input(Code::UnknownParameter, cause, next)
    })
}

/// A shared secret may be stored before its task exists, so an unused name only gets a warning.
fn shared_parameter(vault: &Vault, spelling: String, out: &Output) -> Result<String> {
    let mut tasks = vault.tasks()?.into_iter().flatten().filter_map(|entry| vault.task(&entry.name).ok());
    Ok(tasks.find_map(|(task, _)| parameter_of(&task, &spelling).ok()).unwrap_or_else(|| {
        let name = one_line(&spelling);
        out.warn(&msg!("no task has a secret named « {name} » yet.", "aucune tâche n'a encore de secret « {name} »."));
        spelling
    }))
}

fn list(vault: &Vault, out: &Output) -> Result<()> {
    let secrets = vault.secrets()?;
    let every_task = tr("(all tasks)", "(toutes les tâches)");
    let rows =
        secrets.iter().map(|secret| [secret.task.as_deref().unwrap_or(every_task), &secret.parameter].map(one_line));
    out.table(&rows.collect::<Vec<_>>());
    if secrets.is_empty() {
        out.say(&msg!("No secrets are stored.", "Aucun secret n'est enregistré."));
    }
    out.answer(json!({"secrets": secrets}));
    Ok(())
}

fn forget(vault: &Vault, Name { task, parameter }: Name, out: &Output) -> Result<()> {
    let shown = one_line(&parameter);
    if !vault.forget_secret(task.as_deref(), &parameter)? {
        return Err(Error::bad_input(
            Code::UnknownSecret,
            msg!("No secret « {shown} » is stored there.", "Aucun secret « {shown} » n'y est enregistré."),
            msg!("`lea secret list` shows each one with its task.", "`lea secret list` montre chacun avec sa tâche."),
        ));
    }
    out.say(&msg!("Erased the secret « {shown} ».", "Le secret « {shown} » est effacé."));
    out.answer(json!({"task": task, "forgotten": parameter}));
    Ok(())
}

/// The names of a task's secret parameters.
pub fn parameters(task: &Task) -> impl Iterator<Item = &str> {
    let secrets = task.parameters.iter().filter(|parameter| parameter.kind == ParameterKind::Secret);
    secrets.map(|parameter| parameter.name.as_str())
}

pub fn warn_dropped(task: &Task, dropped: &[String], out: &Output) {
    for parameter in dropped {
        let name = one_line(parameter);
        let erased = msg!("the stored secret « {name} » was erased.", "le secret enregistré « {name} » a été effacé.");
        out.warn(&match parameter_of(task, parameter).map(|name| secret_command(Some(&task.name), &name)) {
            Ok(command) => msg!(
                "{erased} Store it again with `{command}`.",
                "{erased} Enregistrez-le de nouveau avec `{command}`."
            ),
            Err(_) => erased,
        });
    }
}
