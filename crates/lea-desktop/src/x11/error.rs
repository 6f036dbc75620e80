//! Everything that can go wrong here, in words for people.

use lea_core::{Code, Error, msg};
use x11rb::errors::{ConnectError, ConnectionError, ParseError, ReplyError, ReplyOrIdError};

/// An [`Error`] that `?` can build from the errors of `x11rb`.
#[derive(Debug)]
pub struct XError(pub Error);

pub type XResult<T> = Result<T, XError>;

/// Windows vanish at any moment, so a refused question about one is an ordinary answer.
pub fn unless_gone<T>(reply: Result<T, ReplyError>) -> XResult<Option<T>> {
    match reply {
        Ok(reply) => Ok(Some(reply)),
        Err(ReplyError::X11Error(_)) => Ok(None),
        Err(ReplyError::ConnectionError(error)) => Err(error.into()),
    }
}

pub fn no_display() -> XError {
    XError(Error::bad_input(
        Code::NoDisplay,
        msg!("There is no display: DISPLAY is not set.", "Aucun affichage : DISPLAY n'est pas défini."),
        msg!(
            "Run Léa from a graphical X11 session, or set DISPLAY to name one, as in `DISPLAY=:0`.",
            "Lancez Léa depuis une session graphique X11, ou désignez-en une, par exemple avec `DISPLAY=:0`."
        ),
    ))
}

pub fn unreachable_display(name: &str, reason: &ConnectError) -> XError {
    XError(Error::bad_input(
        Code::DisplayUnreachable,
        msg!(
            "Cannot connect to the display `{name}` ({reason}).",
            "Impossible de se connecter à l'affichage `{name}` ({reason})."
        ),
        msg!(
            "Check that DISPLAY names a running X server, and that XAUTHORITY lets you use it.",
            "Vérifiez que DISPLAY désigne un serveur X en marche, et que XAUTHORITY vous y donne accès."
        ),
    ))
}

pub fn wayland() -> XError {
    XError(Error::bad_input(
        Code::Wayland,
        msg!(
            "This is a Wayland session, where Léa works in a desk: a desktop of her own, shown as one window.",
            "Ceci est une session Wayland, où Léa travaille dans un bureau privé, qui s'affiche comme une fenêtre."
        ),
        lea_core::Remedy::StartDesk,
    ))
}

pub fn missing_extension(name: &str) -> XError {
    XError(Error::bad_input(
        Code::MissingExtension,
        msg!("The X server lacks the {name} extension.", "Il manque l'extension {name} au serveur X."),
        msg!(
            "Turn it on in the server's configuration, or start the server with `+extension {name}`.",
            "Activez-la dans la configuration du serveur, ou démarrez-le avec `+extension {name}`."
        ),
    ))
}

pub fn unsupported_depth(depth: u8) -> XError {
    XError(Error::bad_input(
        Code::UnsupportedDepth,
        msg!(
            "Léa cannot read this window's {depth}-bit colours.",
            "Léa ne sait pas lire les couleurs sur {depth} bits de cette fenêtre."
        ),
        msg!("Set the display to 16 or 24 bits a pixel.", "Réglez l'affichage sur 16 ou 24 bits par pixel."),
    ))
}

pub fn no_key_for(name: impl std::fmt::Display) -> XError {
    XError(Error::bad_input(
        Code::Untypable,
        msg!(
            "The keyboard layout has no key for `{name}`, and no free key to give it.",
            "La disposition du clavier n'a pas de touche pour `{name}`, ni de touche libre à lui donner."
        ),
        msg!(
            "Choose a layout that has it, for example with `setxkbmap`.",
            "Choisissez une disposition qui l'offre, par exemple avec `setxkbmap`."
        ),
    ))
}

pub fn display_lost() -> XError {
    XError(Error::stopped(
        Code::DisplayLost,
        msg!("The connection to the display was lost.", "La connexion à l'affichage a été perdue."),
        msg!(
            "Open the session again, and check what the application kept before you start over.",
            "Rouvrez la session, et vérifiez ce que l'application a gardé avant de recommencer."
        ),
    ))
}

impl From<XError> for Error {
    fn from(error: XError) -> Self {
        error.0
    }
}

impl From<Error> for XError {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<ConnectionError> for XError {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::IoError(_) | ConnectionError::UnknownError => display_lost(),
            other => Self(Error::internal(other)),
        }
    }
}

impl From<ReplyError> for XError {
    fn from(error: ReplyError) -> Self {
        ReplyOrIdError::from(error).into()
    }
}

impl From<ReplyOrIdError> for XError {
    fn from(error: ReplyOrIdError) -> Self {
        match error {
            ReplyOrIdError::ConnectionError(error) => error.into(),
            other => Self(Error::internal(other)),
        }
    }
}

impl From<ParseError> for XError {
    fn from(error: ParseError) -> Self {
        Self(Error::internal(error))
    }
}

impl From<std::io::Error> for XError {
    fn from(error: std::io::Error) -> Self {
        Self(Error::internal(error))
    }
}
