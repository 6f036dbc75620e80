//! `lea picture`

use super::open_vault;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::{Code, Error, Message, Result, msg};
use lea_store::files;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(about = tr(
    "Write out the picture that a run kept",
    "Écrire dans un fichier l'image gardée par une exécution",
))]
#[command(allow_missing_positional = true)]
#[command(after_help = examples("lea picture stop.png\nlea picture 12 stop.png"))]
pub struct Picture {
    #[arg(value_name = tr("RUN", "EXÉCUTION"), help = tr(
        "Its number in `lea runs`; by default the latest that has a picture",
        "Son numéro dans `lea runs` ; par défaut la dernière qui a une image",
    ))]
    run: Option<u32>,

    #[arg(value_name = "OUT.png", help = tr("The file to write", "Le fichier à écrire"))]
    file: PathBuf,

    #[arg(long, value_name = "N", help = tr(
        "The picture of this step, instead of the last one",
        "L'image de cette étape, au lieu de la dernière",
    ))]
    step: Option<usize>,
}

impl Picture {
    pub fn execute(self, out: &Output) -> Result<()> {
        check_file_name(&self.file, "png")?;
        let vault = open_vault()?;
        let runs = vault.runs(None)?;
        let run = match self.run {
            Some(number) => runs.iter().find(|run| run.number == number).ok_or_else(|| {
                Error::bad_input(
                    Code::UnknownRun,
                    msg!("There is no run {number}.", "Il n'y a pas d'exécution {number}."),
                    msg!("`lea runs` lists those that are kept.", "`lea runs` liste celles qui sont gardées."),
                )
            })?,
            None => (runs.iter().rfind(|run| !run.pictures.is_empty()))
                .ok_or_else(|| no_picture(msg!("No run has kept a picture.", "Aucune exécution n'a gardé d'image.")))?,
        };
        let (number, step) = (run.number, self.step.or(run.pictures.last().copied()).unwrap_or_default());
        let png = vault.picture(run, step)?.ok_or_else(|| {
            no_picture(msg!("Run {number} kept no such picture.", "L'exécution {number} n'a pas gardé cette image."))
        })?;
        files::write(&self.file, &png)?;
        let file = files::shown(&self.file);
        out.say(&msg!(
            "Wrote {file}: step {step} of run {number}. It is not encrypted.",
            "{file} est écrit : étape {step} de l'exécution {number}. Il n'est pas chiffré."
        ));
        out.answer(json!({"run": number, "step": step, "file": self.file.to_string_lossy()}));
        Ok(())
    }
}

/// Pictures overwrite without asking, so a slip of the hand must not name some other sort of file.
pub fn check_file_name(path: &Path, extension: &str) -> Result<()> {
    if path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) {
        return Ok(());
    }
    let path = files::shown(path);
    Err(Error::bad_input(
        Code::BadFileName,
        msg!(
            "The picture's name, {path}, does not end in .{extension}.",
            "Le nom de l'image, {path}, ne finit pas par .{extension}."
        ),
        msg!("Give a name such as `seen.{extension}`.", "Donnez un nom comme `vu.{extension}`."),
    ))
}

fn no_picture(cause: Message) -> Error {
    let next = msg!(
        "By default only stops keep one; `pictures` in settings.toml changes that.",
        "Par défaut, seuls les arrêts en gardent une ; `pictures`, dans settings.toml, change cela."
    );
    Error::bad_input(Code::NoPicture, cause, next)
}
