//! `lea run`

pub(super) mod report;

use super::desk::InDesk;
use super::{open_vault, picture, repair};
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use crate::prompt;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lea_app::Attendance;
use lea_app::rows::{self, BatchOptions};
use lea_app::run::{self, RunMode, RunOptions};
use lea_core::{FileIs, Result};
use lea_sheets::Source;
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;

/// Those that a dry run shows.
const FIRST_ROWS: usize = 5;

#[derive(clap::Args)]
#[command(about = tr(
    "Do a task, with new values or once for each row of a file",
    "Faire une tâche, avec d'autres valeurs ou pour chaque ligne d'un fichier",
))]
#[command(after_help = examples(tr(
    "lea run invoice\nlea run invoice --set Client=Durand --set \"Amount=12,50\" --set Paid=no\n\
     lea run invoice --data march.xlsx --dry-run\nlea run invoice --data march.xlsx --keep-going --out results.xlsx\n\
     LEA_SECRET_PASSWORD=… lea run login --unattended --json",
    "lea run facture\nlea run facture --set Client=Durand --set \"Montant=12,50\" --set Payée=non\n\
     lea run facture --data mars.xlsx --dry-run\nlea run facture --data mars.xlsx --keep-going --out bilan.xlsx\n\
     LEA_SECRET_MOT_DE_PASSE=… lea run connexion --unattended --json",
)) + tr(
    "\n\nMarks: ✓ effect seen, = already so, ~ effect not seen, ✗ refused or contradicted, - left out.",
    "\n\nMarques : ✓ effet vu, = déjà fait, ~ effet non vu, ✗ refusé ou contredit, - omis.",
))]
pub struct Run {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,

    #[arg(long, short, value_name = tr("LABEL=VALUE", "LIBELLÉ=VALEUR"), value_parser = assignment)]
    #[arg(help = tr(
        "Give a parameter another value; case and accents do not count in LABEL",
        "Donner une autre valeur à un paramètre ; la casse et les accents du LIBELLÉ ne comptent pas",
    ))]
    set: Vec<(String, String)>,

    #[arg(long, value_name = tr("FILE", "FICHIER"), help = tr(
        "One run a row of this CSV, Excel, ods, HTML or JSON Lines file; the same command goes on where it stopped",
        "Une exécution par ligne de ce fichier CSV, Excel, ods, HTML ou JSON Lines ; la même commande reprend où elle en était",
    ))]
    data: Option<PathBuf>,

    #[arg(long, requires = "data", value_name = tr("NAME", "NOM"))]
    #[arg(help = tr("This sheet of the workbook", "Cette feuille du classeur"))]
    sheet: Option<String>,

    #[arg(long, requires = "data", value_name = tr("NAME", "NOM"), help = tr(
        "Remember the rows under this name, instead of the file's",
        "Retenir les lignes sous ce nom, au lieu de celui du fichier",
    ))]
    batch: Option<String>,

    #[arg(long, requires = "data", value_name = tr("COLUMN", "COLONNE"), help = tr(
        "Know a row by this column, instead of by its values; rows that share it are one record's lines",
        "Reconnaître une ligne à cette colonne, au lieu de ses valeurs ; celles qui la partagent forment une fiche",
    ))]
    key: Option<String>,

    #[command(flatten)]
    answers: Answers,

    #[arg(long, help = tr(
        "Start afresh, and enter again the rows that are done",
        "Repartir de zéro, et ressaisir les lignes déjà faites",
    ))]
    again: bool,

    #[arg(long, requires = "data", help = tr(
        "Pass over a row that is refused, instead of stopping",
        "Passer une ligne refusée, au lieu de s'arrêter",
    ))]
    keep_going: bool,

    #[arg(long, requires = "data", value_name = tr("FILE", "FICHIER"), help = tr(
        "Write each row's status, reason and values to this .xlsx, .csv or .jsonl file",
        "Écrire l'état, le motif et les valeurs de chaque ligne dans ce fichier .xlsx, .csv ou .jsonl",
    ))]
    out: Option<PathBuf>,

    #[arg(long, value_name = tr("COMMAND", "COMMANDE"), help = tr(
        "Check each run with this command, which gets the values as JSON on standard input",
        "Vérifier chaque exécution avec cette commande, qui reçoit les valeurs en JSON sur l'entrée standard",
    ))]
    verify: Option<String>,

    #[arg(long, help = tr("Check and show what would be entered; send nothing", "Vérifier et montrer ce qui serait saisi, sans rien envoyer"))]
    dry_run: bool,
    #[arg(long = "try", conflicts_with_all = ["data", "dry_run", "verify"], help = tr(
        "Go as far as the first step that may save, outline it, and take the entries back",
        "Aller jusqu'à la première étape qui peut enregistrer, l'entourer, et annuler les saisies"
    ))]
    is_trial: bool,

    #[arg(long, help = tr("Never ask: stop with exit code 3 instead", "Ne rien demander : s'arrêter avec le code 3"))]
    unattended: bool,

    #[arg(long, short, value_name = tr("TITLE", "TITRE"), help = tr(
        "Work in this window: part of its title, or its number in `lea windows`",
        "Travailler dans cette fenêtre : une partie de son titre, ou son numéro dans `lea windows`",
    ))]
    window: Vec<String>,

    #[arg(long, value_name = "OUT.png", help = tr(
        "On a stop, also write what Léa saw to this file, unencrypted",
        "En cas d'arrêt, écrire aussi ce que Léa a vu dans ce fichier, non chiffré",
    ))]
    picture: Option<PathBuf>,
    #[command(flatten)]
    place: InDesk,
}

/// What Léa would otherwise ask about a data file.
#[derive(clap::Args)]
pub struct Answers {
    #[arg(long, requires = "data", value_name = tr("LABEL=HEADER", "LIBELLÉ=EN-TÊTE"), value_parser = assignment)]
    #[arg(help = tr("Fill a parameter from a column that has another name", "Alimenter un paramètre par une colonne d'un autre nom"))]
    pub column: Vec<(String, String)>,

    #[arg(long, requires = "data", value_name = tr("WORD", "MOT"), hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(["same", "corrected", "separate", "new"]).try_map(|word| word.parse::<FileIs>()))]
    #[arg(help = tr(
        "Answer in advance about a file that resembles an earlier one: same, corrected, separate or new",
        "Répondre d'avance sur un fichier qui en rappelle un autre : same, corrected, separate ou new",
    ))]
    pub file_is: Option<FileIs>,
}

pub fn assignment(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=').map(|(label, value)| (label.to_owned(), value.to_owned())).ok_or("no `=`")
}

impl Run {
    pub fn execute(self, out: &Output) -> Result<ExitCode> {
        let Self { name: task, set: values, window: windows, verify, picture: picture_file, .. } = self;
        let Self { sheet, batch, key, again, keep_going, out: results_file, .. } = self;
        let vault = &open_vault()?;
        picture_file.iter().try_for_each(|path| picture::check_file_name(path, "png"))?;
        let mode = if self.is_trial { RunMode::Trial } else { RunMode::Whole };
        let options = &RunOptions { task, values, windows, verify, picture_file, again, mode, ..RunOptions::default() };
        let batch = self.data.map(Source::File).map(|data| BatchOptions {
            data,
            sheet,
            batch,
            key,
            columns: self.answers.column,
            file_is: self.answers.file_is,
            again,
            keep_going,
            results_file,
        });
        let printer = Printer::new(out).in_desk(self.place.desk).attended_by(if self.unattended {
            Attendance::Nobody
        } else {
            prompt::attendance()
        });
        Ok(match (&batch, self.dry_run) {
            (None, false) => {
                let mut outcome = run::run(printer.app(vault), options)?;
                while let Some(repaired) = repair::if_asked(printer.app(vault), options)? {
                    outcome = repaired.outcome;
                }
                report::run(&outcome, json!({}), out)
            }
            (None, true) => report::dry_run(&run::dry_run(vault, options)?, out),
            (Some(batch), false) => {
                let mut outcome = rows::enter(printer.app(vault), options, batch)?;
                while let Some(repaired) = repair::if_asked(printer.app(vault), options)? {
                    match repaired.outcome.error() {
                        Some(error) => outcome.error = Some(error),
                        // The rows that this command has entered are not forgotten once more.
                        None => {
                            outcome = rows::enter(
                                printer.app(vault),
                                options,
                                &BatchOptions { again: false, file_is: None, ..batch.clone() },
                            )?
                        }
                    }
                }
                drop(printer);
                report::batch(&outcome, out)
            }
            (Some(batch), true) => report::preview(&rows::preview(vault, options, batch, 0..FIRST_ROWS)?, out),
        })
    }
}
