//! From the words on the command line to a command.

mod help;
mod usage;

use crate::commands::{self, Command};
use crate::locale::tr;
use crate::output::Output;
use clap::error::ErrorKind;
use clap::{ArgAction, CommandFactory, FromArgMatches, Parser};
use lea_core::{Error, Result};
use std::ffi::OsString;

pub use help::examples;

#[derive(Parser)]
#[command(name = "lea", bin_name = "lea", version, args_override_self = true)]
#[command(disable_help_flag = true, disable_help_subcommand = true, disable_version_flag = true)]
#[command(about = tr(
    "Léa watches you do a desktop task once, then does it again with other values.",
    "Léa vous regarde faire une tâche une fois, puis la refait avec d'autres valeurs.",
))]
#[command(after_help = examples(tr(
    "lea demo\nlea record invoice --window Billing\nlea run invoice --set Client=Durand --set Amount=40\nlea help run",
    "lea demo\nlea record facture --window Facturation\nlea run facture --set Client=Durand --set Montant=40\nlea help run",
)) + tr(
    "\n\nExit codes: 0 done, 1 internal error, 2 bad input, 3 stopped safely, 4 stop key or interruption.",
    "\n\nCodes de sortie : 0 terminé, 1 erreur interne, 2 demande incorrecte, 3 arrêt sûr, 4 touche d'arrêt ou interruption.",
))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[arg(long, global = true, display_order = 100, help = tr(
        "Print JSON, for scripts",
        "Afficher du JSON, pour les scripts",
    ))]
    json: bool,

    #[arg(short, long, global = true, display_order = 101, action = ArgAction::Help)]
    #[arg(help = tr("Print this help", "Afficher cette aide"))]
    help: Option<bool>,

    #[arg(short = 'V', long, display_order = 102, action = ArgAction::Version)]
    #[arg(help = tr("Print the version", "Afficher la version"))]
    version: Option<bool>,
}

pub enum Request {
    Command(Command),
    /// Help or the version, and its name in JSON.
    Text {
        field: &'static str,
        text: String,
    },
}

/// The whole command line, with help in the user's language.
pub fn definition() -> clap::Command {
    help::translated(Cli::command())
}

/// Looks at the raw words, since a line that does not parse must be answered in the same form.
pub fn output_for(arguments: &[OsString]) -> Output {
    let json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    let is_it = |command: &&str| command.split(' ').eq(words(arguments).take(command.split(' ').count()));
    Output::new(json, commands::LASTING.iter().any(is_it))
}

pub fn parse(arguments: &[OsString]) -> Result<Request> {
    let text = |field, text: &dyn ToString| Ok(Request::Text { field, text: text.to_string() });
    match definition().try_get_matches_from(arguments) {
        Ok(matches) => match Cli::from_arg_matches(&matches).map_err(Error::internal)?.command {
            Some(command) => Ok(Request::Command(command)),
            None => text("help", &definition().render_help()),
        },
        Err(error) if error.kind() == ErrorKind::DisplayHelp => text("help", &error),
        Err(error) if error.kind() == ErrorKind::DisplayVersion => text("version", &error),
        Err(error) => Err(usage::explain(&error, &command_path(arguments))),
    }
}

fn words(arguments: &[OsString]) -> impl Iterator<Item = &str> {
    arguments.iter().skip(1).filter_map(|word| word.to_str()).filter(|word| !word.starts_with('-'))
}

/// As much of the line as names a command: `lea secret set`.
fn command_path(arguments: &[OsString]) -> String {
    let root = definition();
    let (mut command, mut path) = (&root, vec!["lea"]);
    for word in words(arguments) {
        let Some(inner) = command.find_subcommand(word) else { break };
        command = inner;
        path.push(word);
    }
    path.join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_definition_is_consistent() {
        super::definition().debug_assert();
    }
}
