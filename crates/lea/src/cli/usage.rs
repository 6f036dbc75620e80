//! Clap's complaints, as Léa's own errors in both languages.

use clap::error::{ContextKind, ErrorKind};
use lea_core::text::one_line;
use lea_core::{Code, Error, msg};

/// `command` is the command whose help would answer, such as `lea run`.
pub(super) fn explain(error: &clap::Error, command: &str) -> Error {
    let context = |kind| error.get(kind).map(|value| one_line(&value.to_string())).filter(|text| !text.is_empty());
    let [argument, value, subcommand, prior] =
        [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand, ContextKind::PriorArg]
            .map(|kind| context(kind).unwrap_or_default());
    let cause = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            msg!(
                "`{subcommand}` is not a command of `{command}`.",
                "`{subcommand}` n'est pas une commande de `{command}`."
            )
        }
        ErrorKind::MissingSubcommand | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            msg!("`{command}` needs a command after it.", "`{command}` doit être suivi d'une commande.")
        }
        // A stray word after `lea secret set` is most likely the secret itself.
        ErrorKind::UnknownArgument if command == "lea secret set" => msg!(
            "`{command}` takes only names: it then asks for the secret, or reads it from a pipe.",
            "`{command}` ne prend que des noms : le secret est ensuite demandé, ou lu dans un tube."
        ),
        ErrorKind::UnknownArgument => {
            msg!("`{command}` does not take `{argument}`.", "`{command}` n'accepte pas `{argument}`.")
        }
        ErrorKind::MissingRequiredArgument => msg!("`{command}` needs {argument}.", "`{command}` demande {argument}."),
        ErrorKind::ArgumentConflict => {
            msg!("`{argument}` cannot go with `{prior}`.", "`{argument}` est incompatible avec `{prior}`.")
        }
        ErrorKind::InvalidValue if value.is_empty() => {
            msg!("`{argument}` needs a value.", "`{argument}` demande une valeur.")
        }
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => {
            msg!("`{value}` does not fit `{argument}`.", "`{value}` ne convient pas pour `{argument}`.")
        }
        ErrorKind::InvalidUtf8 => {
            msg!("An argument is not valid UTF-8 text.", "Un argument n'est pas du texte UTF-8 valide.")
        }
        _ => msg!("These arguments do not fit `{command}`.", "Ces arguments ne conviennent pas à `{command}`."),
    };
    let guesses = [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::ValidValue];
    let next = match guesses.into_iter().find_map(context) {
        Some(guess) => msg!("Try {guess}, or see `{command} --help`.", "Essayez {guess}, ou voyez `{command} --help`."),
        None => msg!("See `{command} --help`.", "Voyez `{command} --help`."),
    };
    Error::bad_input(Code::Usage, cause, next)
}
