//! `lea trigger add`, `list`, `remove`, `serve` and `autostart`.

use super::desk::InDesk;
use super::open_vault;
use super::run::assignment;
use crate::cli::examples;
use crate::events::Printer;
use crate::events::triggers::report_as_json;
use crate::locale::tr;
use crate::output::Output;
use chrono::{DateTime, Local, SecondsFormat};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lea_app::triggers::{self, Start};
use lea_core::text::one_line;
use lea_core::{FileIs, Result, msg};
use lea_store::{TriggerOptions, Vault, When};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(about = tr(
    "Have a task start by itself: for each file in a folder, or on a schedule",
    "Faire démarrer une tâche toute seule : pour chaque fichier d'un dossier, ou à heure fixe"
))]
#[command(after_help = examples(tr(
    "lea trigger add invoice --folder inbox\nlea trigger serve",
    "lea trigger add facture --folder arrivées\nlea trigger serve"
)))]
pub struct Trigger {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = tr("Add a trigger", "Ajouter un déclencheur"))]
    #[command(after_help = examples(tr(
        "lea trigger add invoice --folder inbox\nlea trigger add report --cron \"30 8 * * 1-5\"",
        "lea trigger add facture --folder arrivées\nlea trigger add bilan --cron \"30 8 * * 1-5\""
    )))]
    Add(Box<Add>),
    #[command(about = tr("List the triggers, and how each last went", "Lister les déclencheurs, et leur dernier résultat"))]
    #[command(after_help = examples("lea trigger list"))]
    List,
    #[command(about = tr("Remove a trigger, or all those of a task", "Retirer un déclencheur, ou tous ceux d'une tâche"))]
    #[command(after_help = examples("lea trigger remove 2"))]
    Remove {
        #[arg(value_name = tr("N|NAME", "N|NOM"), help = tr(
            "Its number in `lea trigger list`, or its task",
            "Son numéro dans `lea trigger list`, ou sa tâche"
        ))]
        which: String,
    },
    #[command(about = tr("Run the triggers, until Ctrl+C", "Faire tourner les déclencheurs, jusqu'à Ctrl+C"))]
    #[command(after_help = examples("lea trigger serve"))]
    Serve(InDesk),
    #[command(about = tr(
        "Have the triggers served whenever you sign in",
        "Faire tourner les déclencheurs à chaque ouverture de session"
    ))]
    #[command(after_help = examples("lea trigger autostart\nlea trigger autostart --off"))]
    Autostart {
        #[arg(long, help = tr("No longer", "Ne plus le faire"))]
        off: bool,
    },
}

#[derive(clap::Args)]
struct Add {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,
    #[arg(long, required_unless_present = "cron", conflicts_with_all = ["cron", "data"], value_name = tr("DIR", "DOSSIER"), help = tr(
        "Enter each file that is dropped in this folder",
        "Saisir chaque fichier déposé dans ce dossier"
    ))]
    folder: Option<PathBuf>,
    #[arg(long, value_name = "EXPR", help = tr(
        "Run at these times: minute, hour, day, month, weekday",
        "Lancer à ces moments : minute, heure, jour, mois, jour de la semaine"
    ))]
    cron: Option<String>,
    #[arg(long, value_name = tr("FILE", "FICHIER"), help = tr(
        "With --cron: enter this file's new rows each time",
        "Avec --cron : saisir chaque fois les nouvelles lignes de ce fichier"
    ))]
    data: Option<PathBuf>,
    #[arg(long, short, value_name = tr("LABEL=VALUE", "LIBELLÉ=VALEUR"), value_parser = assignment, help = tr(
        "Give a parameter this value each time",
        "Donner chaque fois cette valeur à un paramètre"
    ))]
    set: Vec<(String, String)>,
    #[arg(long, value_name = tr("LABEL=HEADER", "LIBELLÉ=EN-TÊTE"), value_parser = assignment, help = tr(
        "Fill a parameter from a column that has another name",
        "Alimenter un paramètre par une colonne d'un autre nom"
    ))]
    column: Vec<(String, String)>,
    #[arg(long, value_name = tr("NAME", "NOM"), help = tr("This sheet of each workbook", "Cette feuille de chaque classeur"))]
    sheet: Option<String>,
    #[arg(long, value_name = tr("COLUMN", "COLONNE"), help = tr(
        "Know a row by this column, instead of by its values",
        "Reconnaître une ligne à cette colonne, au lieu de ses valeurs"
    ))]
    key: Option<String>,
    #[arg(long, value_name = tr("WORD", "MOT"), hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(["same", "corrected", "separate"]).try_map(|word| word.parse::<FileIs>()))]
    #[arg(help = tr(
        "Answer in advance about a file that resembles an earlier one: same, corrected or separate",
        "Répondre d'avance sur un fichier qui en rappelle un autre : same, corrected ou separate"
    ))]
    file_is: Option<FileIs>,
    #[arg(long, short, value_name = tr("TITLE", "TITRE"), help = tr(
        "Work in the window whose title holds this",
        "Travailler dans la fenêtre dont le titre contient ceci"
    ))]
    window: Vec<String>,
    #[arg(long, value_name = tr("COMMAND", "COMMANDE"), help = tr(
        "Tell each failure to this command, as JSON on standard input",
        "Signaler chaque échec à cette commande, en JSON sur l'entrée standard"
    ))]
    on_failure: Option<String>,
    #[command(flatten)]
    place: InDesk,
}

impl Trigger {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = &open_vault()?;
        match self.action {
            Action::Add(add) => add.execute(vault, out)?,
            Action::List => list(vault, out)?,
            Action::Remove { which } => remove(vault, &which, out)?,
            Action::Serve(place) => {
                triggers::serve(Printer::new(out).in_desk(place.desk).app(vault))?;
                out.answer(json!({"status": "ended"}));
            }
            Action::Autostart { off } => {
                triggers::set_autostart((!off).then(|| vault.home()))?;
                out.say(&match off {
                    true => msg!(
                        "The triggers no longer start at sign-in.",
                        "Les déclencheurs ne démarrent plus à l'ouverture de session."
                    ),
                    false => msg!(
                        "The triggers will start whenever you sign in.",
                        "Les déclencheurs démarreront à chaque ouverture de session."
                    ),
                });
                out.answer(json!({"autostart": !off}));
            }
        }
        Ok(())
    }
}

impl Add {
    fn execute(self, vault: &Vault, out: &Output) -> Result<()> {
        let Self {
            name,
            folder,
            cron,
            data,
            set: values,
            column: columns,
            sheet,
            key,
            file_is,
            window: windows,
            on_failure,
            place: InDesk { desk },
        } = self;
        let start = folder.map_or_else(|| Start::Schedule { cron: cron.unwrap_or_default(), data }, Start::Folder);
        let trigger = triggers::add(
            vault,
            &name,
            start,
            TriggerOptions { values, windows, desk, columns, sheet, key, file_is, on_failure },
        )?;
        describe(&trigger, out);
        remind(vault, out);
        out.answer(as_json(&trigger));
        Ok(())
    }
}

fn list(vault: &Vault, out: &Output) -> Result<()> {
    let all = vault.triggers()?;
    all.iter().for_each(|trigger| describe(trigger, out));
    if all.is_empty() {
        out.say(&msg!(
            "No triggers. Add one with `lea trigger add`.",
            "Aucun déclencheur. Ajoutez-en un avec `lea trigger add`."
        ));
    } else {
        remind(vault, out);
    }
    out.answer(json!({
        "triggers": Value::from_iter(all.iter().map(as_json)),
        "served": triggers::is_served(vault.home()),
        "autostart": triggers::starts_at_sign_in(),
    }));
    Ok(())
}

fn remove(vault: &Vault, which: &str, out: &Output) -> Result<()> {
    let numbers: Vec<u32> = match which.parse() {
        Ok(number) => vec![triggers::find(vault, number)?.number],
        Err(_) => {
            let (task, _) = vault.task(which)?;
            vault.triggers()?.iter().filter(|own| own.task == task.name).map(|own| own.number).collect()
        }
    };
    numbers.iter().try_for_each(|number| vault.remove_trigger(*number))?;
    let count = numbers.len();
    out.say(&msg!("Triggers removed: {count}.", "Déclencheurs retirés : {count}."));
    out.answer(json!({"removed": numbers}));
    Ok(())
}

fn describe(trigger: &lea_store::Trigger, out: &Output) {
    let (number, name, when) = (trigger.number, one_line(&trigger.task), triggers::in_words(&trigger.when));
    out.say(&msg!("{number:2}. « {name} ». {when}", "{number:2}. « {name} ». {when}"));
    let written = |time| local(time).format("%Y-%m-%d %H:%M");
    if let Some((time, text)) = trigger.last.as_ref().map(|last| (written(last.time), &last.text)) {
        out.say(&msg!("    Last, {time}: {text}", "    Dernière fois, {time} : {text}"));
    }
    if let Some(time) = triggers::next_time(&trigger.when).map(written) {
        out.say(&msg!("    Next: {time}", "    Prochaine fois : {time}"));
    }
}

fn remind(vault: &Vault, out: &Output) {
    if !triggers::is_served(vault.home()) {
        out.say(&msg!(
            "Nothing starts until `lea trigger serve` runs.",
            "Rien ne démarre tant que `lea trigger serve` ne tourne pas."
        ));
    }
}

fn local(time: i64) -> DateTime<Local> {
    DateTime::from_timestamp_millis(time).unwrap_or_default().into()
}

fn as_json(trigger: &lea_store::Trigger) -> Value {
    let (folder, cron, data) = match &trigger.when {
        When::Folder(folder) => (Some(folder.to_string_lossy()), None, None),
        When::Schedule { cron, data, .. } => (None, Some(cron), data.as_deref().map(Path::to_string_lossy)),
    };
    json!({
    "id": trigger.number, "name": trigger.task, "folder": folder, "cron": cron, "data": data,
    "next": triggers::next_time(&trigger.when).map(|time| local(time).to_rfc3339_opts(SecondsFormat::Secs, true)),
    "desk": trigger.options.desk,
        "on_failure": trigger.options.on_failure,
    "last": trigger.last.as_ref().map(report_as_json),
    })
}
