//! `lea edit`

mod draft;

use super::{open_vault, secret, show};
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use crate::{prompt, signals};
use draft::Draft;
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, Task, msg};
use lea_desktop::host;
use lea_desktop::host::shell_word;
use lea_store::Vault;
use std::path::{Path, PathBuf};
use std::{env, io};

#[derive(clap::Args)]
#[command(about = tr("Change a task in your text editor", "Modifier une tâche dans votre éditeur de texte"))]
#[command(after_help = examples(tr(
    "lea edit invoice\nEDITOR='code --wait' lea edit invoice",
    "lea edit facture\nEDITOR='code --wait' lea edit facture",
)))]
pub struct Edit {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,

    #[arg(long, value_name = tr("FILE", "FICHIER"))]
    #[arg(help = tr("Go on with an edit that was refused", "Reprendre une modification refusée"))]
    resume: Option<PathBuf>,
}

impl Edit {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let (old, _) = vault.task(&self.name)?;
        let (editor, original) = (editor()?, old.to_toml()?);
        let draft = match self.resume {
            Some(path) => Draft::resume(&vault, path)?,
            None => {
                seal_abandoned_edits(&vault, out);
                Draft::new(&vault, original.as_bytes())?
            }
        };
        // Ctrl+C belongs to the editor, and the draft must be dealt with whatever happens.
        signals::listen()?;
        let saved = run_editor(&editor, &draft.path, out).and_then(|()| {
            let new = lea_store::read_plain_task(&draft.path)?;
            let dropped =
                if new == old { Vec::new() } else { vault.update_task(&old, &new, lea_store::Cause::Edited)? };
            Ok((new, dropped))
        });
        let (new, dropped) = match saved {
            Ok(saved) => saved,
            Err(error) => return Err(pointing_to_draft(error, &old, draft.keep(&original))),
        };
        draft.discard();

        if new == old {
            out.say(&msg!(
                "Nothing changed. An editor that opens its own window must be told to wait, as in `code --wait`.",
                "Rien n'a changé. Un éditeur qui ouvre sa propre fenêtre doit attendre, comme avec `code --wait`."
            ));
        } else {
            show::describe(&new, out);
            super::approve::remind(&new, &vault, out);
        }
        secret::warn_dropped(&new, &dropped, out);
        let mut answer = show::summary(&new);
        answer["changed"] = (new != old).into();
        out.answer(answer);
        Ok(())
    }
}

fn editor() -> Result<String> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().find_map(|name| env::var(name).ok().filter(|name| !name.is_empty()));
    let usual = || host::EDITORS.iter().copied().find(|name| host::find_program(name).is_some());
    chosen.or_else(|| usual().filter(|_| prompt::can_ask()).map(str::to_owned)).ok_or_else(|| {
        Error::bad_input(
            Code::NoEditor,
            msg!("No text editor is set.", "Aucun éditeur de texte n'est défini."),
            msg!(
                "Name one in the variable EDITOR, such as `nano` or `notepad`.",
                "Indiquez-en un dans la variable EDITOR, comme `nano` ou `notepad`."
            ),
        )
    })
}

pub fn seal_abandoned_edits(vault: &Vault, out: &Output) {
    for path in draft::seal_abandoned(vault) {
        let path = shell_word(&path.to_string_lossy());
        out.warn(&msg!(
            "an earlier edit was cut off, and is now encrypted. To go on with it: lea edit NAME --resume {path}",
            "une modification a été interrompue, et est maintenant chiffrée. Pour la reprendre : lea edit NOM --resume {path}"
        ));
    }
}

fn run_editor(editor: &str, draft: &Path, out: &Output) -> Result<()> {
    let mut command = host::editor_command(editor, draft);
    if out.is_json() {
        command.stdout(io::stderr());
    }
    let detail = match command.status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => status.to_string(),
        Err(error) => error.to_string(),
    };
    let editor = one_line(editor);
    Err(Error::bad_input(
        Code::EditorFailed,
        msg!("The editor `{editor}` failed ({detail}).", "L'éditeur `{editor}` a échoué ({detail})."),
        msg!("Check VISUAL and EDITOR.", "Vérifiez VISUAL et EDITOR."),
    ))
}

fn pointing_to_draft(error: Error, task: &Task, draft: Option<PathBuf>) -> Error {
    let Some(draft) = draft else { return error };
    let (name, draft, next) =
        (shell_word(&task.name), shell_word(&draft.to_string_lossy()), crate::advice::in_words(&error.next));
    let next = msg!(
        "{next}\nThe task is unchanged, and your edit is kept. Go on with: lea edit {name} --resume \
         {draft}",
        "{next}\nLa tâche est inchangée, et votre modification est gardée. Reprenez avec : lea edit \
         {name} --resume {draft}"
    );
    error.with_next(next)
}
