//! `lea record`

use super::desk::InDesk;
use super::{approve, export, open_vault, secret, show};
use crate::advice::{in_words, secret_command};
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt::{self, Passphrase};
use lea_app::record::{self, Keep, Lesson, RecordOptions, Recorded, Splice};
use lea_core::text::one_line;
use lea_core::{Code, Error, Result, Task, msg};
use lea_desktop::host::shell_word;
use lea_store::{Vault, files};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(about = tr("Show Léa a task, by doing it once", "Montrer une tâche à Léa, en la faisant une fois"))]
#[command(override_usage = tr(
    "lea record <NAME> --window <TITLE>... [--replace] [--keep <FILE>]\n       lea record <NAME> --also | --reset | --before <STEP> | --from <STEP>\n       lea record --finish",
    "lea record <NOM> --window <TITRE>... [--replace] [--keep <FICHIER>]\n              lea record <NOM> --also | --reset | --before <ÉTAPE> | --from <ÉTAPE>\n              lea record --finish",
))]
#[command(after_help = examples(tr(
    "lea record invoice --window Billing\nlea record transfer --window Orders --window Billing\nlea record --finish",
    "lea record facture --window Facturation\nlea record report --window Commandes --window Facturation\n\
     lea record --finish",
)))]
pub struct Record {
    #[arg(required_unless_present = "finish", value_name = tr("NAME", "NOM"))]
    #[arg(help = tr("A name for the task", "Un nom pour la tâche"))]
    name: Option<String>,

    #[arg(long, short, num_args = 1.., required_unless_present_any = ["finish", "reset", "also", "before", "from"], value_name = tr("TITLE", "TITRE"))]
    #[arg(help = tr(
        "A window to watch: part of its title, or its number in `lea windows`",
        "Une fenêtre à regarder : une partie de son titre, ou son numéro dans `lea windows`",
    ))]
    window: Vec<String>,

    #[arg(long, help = tr(
        "Replace a task of the same name, and the file of --keep",
        "Remplacer une tâche du même nom, et le fichier de --keep",
    ))]
    replace: bool,

    #[arg(long, conflicts_with_all = ["reset", "finish"], value_name = tr("FILE", "FICHIER"), help = tr(
        "Also keep the demonstration in this sealed file, without its secrets, for `lea compile`",
        "Garder aussi la démonstration dans ce fichier scellé, sans ses secrets, pour `lea compile`",
    ))]
    keep: Option<PathBuf>,

    #[command(flatten)]
    passphrase: Passphrase,

    #[arg(long, conflicts_with = "replace", help = tr(
        "Show a task how to bring its form back to its start, after a row that was refused",
        "Montrer à une tâche comment remettre son formulaire au départ, après une ligne refusée",
    ))]
    reset: bool,
    #[arg(long, conflicts_with_all = ["replace", "reset", "keep"], help = tr(
        "Show a task another case, such as a client who does not exist yet",
        "Montrer un autre cas à une tâche, tel qu'un client qui n'existe pas encore",
    ))]
    also: bool,

    #[arg(long, conflicts_with_all = ["replace", "reset", "keep", "also", "finish"], value_name = tr("STEP", "ÉTAPE"), help = tr(
        "Add what you show before this step of the task",
        "Ajouter ce que vous montrez avant cette étape de la tâche"
    ))]
    before: Option<usize>,
    #[arg(long, conflicts_with_all = ["replace", "reset", "keep", "also", "finish", "before"], value_name = tr("STEP", "ÉTAPE"), help = tr(
        "Teach the task again from this step on; 1 teaches it whole, and keeps its history",
        "Réapprendre la tâche à partir de cette étape ; 1 la réapprend en entier, et garde son historique"
    ))]
    from: Option<usize>,
    #[arg(long, conflicts_with_all = ["window", "replace", "reset", "also"], help = tr(
        "End the recording in progress, as Ctrl+C or Ctrl+Alt+Shift+F does",
        "Terminer l'enregistrement en cours, comme Ctrl+C ou Ctrl+Alt+Maj+F",
    ))]
    finish: bool,
    #[command(flatten)]
    place: InDesk,
}

impl Record {
    pub fn execute(self, out: &Output) -> Result<()> {
        if self.finish {
            return finish(out);
        }
        let keep = self.keep.as_deref().map(|file| self.prepare_file(file)).transpose()?;
        let lesson = match (self.before, self.from) {
            (Some(number), _) => Lesson::Steps(Splice::Before(number.wrapping_sub(1))),
            (_, Some(number)) => Lesson::Steps(Splice::From(number.wrapping_sub(1))),
            _ if self.reset => Lesson::Reset,
            _ if self.also => Lesson::OtherCase,
            _ => Lesson::NewTask,
        };
        let Self { name, window: windows, replace, .. } = self;
        let options = RecordOptions {
            task: name.unwrap_or_default(),
            windows,
            replace,
            lesson,
            keep,
            ..RecordOptions::default()
        };
        let vault = &open_vault()?;
        let recorded =
            record::record(Printer::new(out).in_desk(self.place.desk).ended_by_hangups().app(vault), &options)?;
        recorded.map_or(Ok(()), |recorded| report(recorded, vault, out))
    }

    /// Whatever can be refused is, before the person starts.
    fn prepare_file(&self, file: &Path) -> Result<Keep> {
        export::check_free(file, self.replace)?;
        files::check_writable(file)?;
        Ok(Keep { file: file.to_owned(), passphrase: self.passphrase.get(prompt::ask_new)? })
    }
}

fn report(Recorded { task, warnings, erased_secrets, stop }: Recorded, vault: &Vault, out: &Output) -> Result<()> {
    let warnings: Vec<_> = warnings.iter().map(in_words).collect();
    show::describe(&task, out);
    approve::remind(&task, vault, out);
    warnings.iter().for_each(|warning| out.warn(warning));
    secret::warn_dropped(&task, &erased_secrets, out);
    say_what_is_next(&task, vault, out);
    stop.map_or(Ok(()), Err)?;
    let mut answer = show::summary(&task);
    answer["status"] = "saved".into();
    answer["warnings"] = warnings.iter().map(ToString::to_string).collect();
    out.answer(answer);
    Ok(())
}

pub fn say_what_is_next(task: &Task, vault: &Vault, out: &Output) {
    let name = shell_word(&task.name);
    out.say(&msg!(
        "\nSaved. Run it with `lea run {name}`, or add `--try` to stop short of saving.",
        "\nEnregistrée. Lancez-la avec `lea run {name}`, ou ajoutez `--try` pour l'essayer sans enregistrer."
    ));
    let is_stored =
        |parameter| [Some(&*task.name), None].iter().any(|task| matches!(vault.secret(*task, parameter), Ok(Some(_))));
    for parameter in secret::parameters(task).filter(|parameter| !is_stored(parameter)) {
        let (command, parameter) = (secret_command(Some(&task.name), parameter), one_line(parameter));
        out.say(&msg!(
            "« {parameter} » was not recorded. Each run asks for it, unless you store it with `{command}`.",
            "« {parameter} » n'a pas été enregistré. Il sera demandé à chaque fois, sauf si vous le gardez avec \
             `{command}`."
        ));
    }
}

fn finish(out: &Output) -> Result<()> {
    match record::finish(&lea_store::home()?)? {
        Some(true) => {
            out.say(&msg!(
                "The recording has ended, and its task is saved.",
                "L'enregistrement est fini, et sa tâche est gardée."
            ));
            out.answer(json!({"status": "saved"}));
            Ok(())
        }
        Some(false) => Err(Error::stopped(
            Code::NotSaved,
            msg!("The recording ended without saving a task.", "L'enregistrement s'est terminé sans garder de tâche."),
            msg!("The terminal where it ran says why.", "Le terminal où il tournait dit pourquoi."),
        )),
        None => Err(Error::bad_input(
            Code::NotRecording,
            msg!("Nothing is being recorded.", "Aucun enregistrement n'est en cours."),
            msg!("Start with `lea record NAME --window TITLE`.", "Commencez par `lea record NOM --window TITRE`."),
        )),
    }
}
