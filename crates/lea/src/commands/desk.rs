//! `lea desk`, and the `--desk` option of other commands.

use super::open_vault;
use crate::cli::examples;
use crate::locale::{language, tr};
use crate::output::Output;
use crate::signals;
use lea_app::desks::{self, DeskStatus, StartOptions};
use lea_core::text::one_line;
use lea_core::{Message, Point, Result, msg};
use lea_desktop::host::shell_word;
use lea_store::Vault;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct InDesk {
    #[arg(long, value_name = tr("NAME", "NOM"), help = tr("Work in this desk: see `lea desk`", "Travailler dans ce bureau privé : voir `lea desk`"))]
    pub desk: Option<String>,
}

#[derive(clap::Args)]
#[command(about = tr("Give Léa a desktop of her own, so that she works beside you", "Donner à Léa un bureau privé, pour qu'elle travaille à côté de vous"))]
#[command(after_help = examples(tr(
    "lea desk start billing -- firefox https://billing.example\nlea record invoice --desk billing --window Invoices\nlea desk hide billing",
    "lea desk start compta -- firefox https://compta.example\nlea record facture --desk compta --window Factures\nlea desk hide compta"
)))]
pub struct Desk {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Args)]
struct Name {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The desk", "Le bureau"))]
    name: String,
}

#[derive(clap::Args)]
struct Closing {
    #[command(flatten)]
    name: Name,
    #[arg(long, help = tr("Even if Léa is at work there, or the application does not close", "Même si Léa y travaille, ou si l'application ne se ferme pas"))]
    force: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = tr("Start a desk, with an application in it", "Lancer un bureau, avec une application"))]
    #[command(after_help = examples("lea desk start office -- libreoffice --calc\nlea desk start office --hidden"))]
    Start {
        #[command(flatten)]
        name: Name,
        #[arg(long, help = tr("Do not show it", "Ne pas l'afficher"))]
        hidden: bool,
        #[arg(long, value_name = tr("WIDTHxHEIGHT", "LARGEURxHAUTEUR"), value_parser = size)]
        #[arg(help = tr("Its size, from 640x480 to 7680x4320, instead of what fits your screen", "Sa taille, de 640x480 à 7680x4320, au lieu de celle qui tient à l'écran"))]
        size: Option<Point>,
        #[arg(last = true, value_name = tr("COMMAND", "COMMANDE"))]
        #[arg(help = tr("The application and its arguments; by default, those of last time", "L'application et ses arguments ; par défaut, ceux de la dernière fois"))]
        command: Vec<String>,
    },
    #[command(about = tr("List the desks", "Lister les bureaux"))]
    #[command(after_help = examples("lea desk list"))]
    List,
    #[command(about = tr("Show a desk in a window", "Afficher un bureau dans une fenêtre"))]
    #[command(after_help = examples("lea desk show office"))]
    Show(Name),
    #[command(about = tr("Close that window; the desk goes on", "Fermer cette fenêtre ; le bureau continue"))]
    #[command(after_help = examples("lea desk hide office"))]
    Hide(Name),
    #[command(about = tr("Close a desk and its application", "Fermer un bureau et son application"))]
    #[command(after_help = examples("lea desk stop office"))]
    Stop(Closing),
    #[command(about = tr("Close a desk, and erase its browser profiles and sign-ins", "Fermer un bureau, et effacer ses profils de navigateur et ses connexions"))]
    #[command(after_help = examples("lea desk remove office"))]
    Remove(Closing),
    #[command(about = tr("Choose where a task works from now on", "Choisir où une tâche travaille désormais"))]
    #[command(after_help = examples(tr("lea desk assign invoice office\nlea desk assign invoice --none", "lea desk assign facture compta\nlea desk assign facture --none")))]
    Assign {
        #[arg(value_name = tr("TASK", "TÂCHE"), help = tr("The task", "La tâche"))]
        task: String,
        #[arg(required_unless_present = "none", value_name = tr("NAME", "NOM"), help = tr("The desk", "Le bureau"))]
        name: Option<String>,
        #[arg(long, conflicts_with = "name", help = tr("On your own screen", "Sur votre propre écran"))]
        none: bool,
    },
    /// The process that `start` leaves running.
    #[command(hide = true)]
    Keep {
        name: String,
        #[arg(value_parser = size)]
        size: Point,
        scale: f32,
    },
}

fn size(text: &str) -> std::result::Result<Point, &'static str> {
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(x, y)| Some(Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    size.filter(|size| (640..=7680).contains(&size.x) && (480..=4320).contains(&size.y)).ok_or("no such size")
}

impl Desk {
    pub fn execute(self, out: &Output) -> Result<()> {
        match self.action {
            Action::Keep { name, size, scale } => {
                desks::keep(&lea_store::home()?, &name, size, scale, &signals::listen()?)
            }
            action => action.execute(&open_vault()?, out),
        }
    }
}

impl Action {
    fn execute(self, vault: &Vault, out: &Output) -> Result<()> {
        let report = |name: &str, text: Message| {
            out.say(&text);
            desks::status(vault, name).map(|status| out.answer(as_json(&status)))
        };
        match self {
            Self::Start { name: Name { name }, hidden, size, command } => {
                let address = desks::start(vault, StartOptions { name: name.clone(), command, size })?;
                if !hidden && let Err(error) = address.show() {
                    out.warn(&error.cause.then(&error.next.text));
                }
                let word = shell_word(&name);
                report(
                    &name,
                    msg!(
                        "The desk is running. `lea windows --desk {word}` lists its windows.",
                        "Le bureau tourne. `lea windows --desk {word}` liste ses fenêtres."
                    ),
                )
            }
            Self::Show(Name { name }) => {
                desks::show(vault, &name)?;
                report(
                    &name,
                    msg!(
                        "The desk is shown. Closing its window loses nothing.",
                        "Le bureau est affiché. Fermer sa fenêtre ne fait rien perdre."
                    ),
                )
            }
            Self::Hide(Name { name }) => {
                desks::hide(vault, &name)?;
                report(&name, msg!("The desk is hidden.", "Le bureau est masqué."))
            }
            Self::Stop(Closing { name: Name { name }, force }) => match desks::stop(vault, &name, force)? {
                true => report(&name, msg!("The desk is closed.", "Le bureau est fermé.")),
                false => report(&name, msg!("The desk was not running.", "Le bureau ne tournait pas.")),
            },
            Self::Remove(Closing { name: Name { name }, force }) => {
                let tasks = vault.tasks_in_desk(&name)?;
                desks::remove(vault, &name, force)?;
                out.say(&msg!("The desk is removed.", "Le bureau est supprimé."));
                for task in tasks.iter().map(|task| shell_word(task)) {
                    out.warn(&msg!(
                        "a task still names it: see `lea desk assign {task}`.",
                        "une tâche le désigne encore : voir `lea desk assign {task}`."
                    ));
                }
                out.answer(json!({"removed": name}));
                Ok(())
            }
            Self::Assign { task, name, .. } => {
                desks::assign(vault, &task, name.as_deref())?;
                out.say(&match name.as_deref().map(one_line) {
                    Some(name) => msg!(
                        "It now works in the desk « {name} ».",
                        "Elle travaille désormais dans le bureau « {name} »."
                    ),
                    None => msg!("It now works on your own screen.", "Elle travaille désormais sur votre écran."),
                });
                out.answer(json!({"name": task, "desk": name}));
                Ok(())
            }
            Self::List | Self::Keep { .. } => list(vault, out),
        }
    }
}

fn list(vault: &Vault, out: &Output) -> Result<()> {
    let all = desks::list(vault)?;
    let row = |own: &DeskStatus| {
        let command: Vec<String> = own.desk.command.iter().map(|word| shell_word(word)).collect();
        [
            one_line(&own.desk.name),
            own.in_words().text(language()).to_owned(),
            command.join(" "),
            one_line(&own.tasks.join(", ")),
        ]
    };
    out.table(&all.iter().map(row).collect::<Vec<_>>());
    if all.is_empty() {
        out.say(&msg!(
            "No desks. Start one with `lea desk start NAME -- COMMAND`.",
            "Aucun bureau. Lancez-en un avec `lea desk start NOM -- COMMANDE`."
        ));
    }
    out.answer(json!({"desks": Value::from_iter(all.iter().map(as_json))}));
    Ok(())
}

fn as_json(status: &DeskStatus) -> Value {
    let address = status.address.as_ref();
    json!({
        "name": status.desk.name,
        "command": status.desk.command,
        "running": address.is_some(),
        "shown": status.is_shown,
        "busy": status.is_busy,
        "windows": status.windows,
        "tasks": status.tasks,
        "display": address.map(|own| &own.display),
        "authority": address.map(|own| own.authority.to_string_lossy()),
    })
}
