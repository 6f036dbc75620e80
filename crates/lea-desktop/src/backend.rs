//! The back ends of this build, and the choice of one at run time.

use crate::private::PrivateDisplays;
use crate::{Desktop, Diagnostic};
use lea_core::{Code, Error, Message, Result, msg};
use std::process::Command;

/// The first that recognises the session is used. If none does, the last one's reason is given.
static BACKENDS: &[&dyn Backend] = &[
    #[cfg(x11)]
    &crate::x11::X11Backend,
    #[cfg(windows)]
    &crate::win32::Win32Backend,
];

/// What not every back end can do. All of them list and capture windows, send input, and listen.
/// Background input depends on the window, so [`crate::Background::post_capabilities`] tells it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    /// Asking programs for their accessibility trees.
    pub accessibility: bool,
    /// Showing cards above all windows.
    pub overlay: bool,
    /// Starting a display that nobody sits at.
    pub private_displays: bool,
}

/// Gives an environment variable, unless it is unset or empty.
pub(crate) type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// One way of reaching a desktop.
pub(crate) trait Backend: Sync {
    fn name(&self) -> &'static str;
    fn capabilities(&self) -> Capabilities;
    /// The name of this session's display, or why the session is not this back end's.
    fn session_display(&self, environment: Environment) -> Result<String>;
    fn open(&self, display: &str) -> Result<Box<dyn Desktop>>;
    /// Tries each part, sending no input.
    fn diagnose(&self, display: &str) -> Vec<Diagnostic>;
    fn show_exercise_form(&self, _display: &str, _form: &crate::ExerciseForm) -> Result<()> {
        Err(no_backend())
    }

    /// Makes a program open its windows where this back end sees them.
    fn prepare_command(&self, _command: &mut Command) {}
    /// A notification that needs no display. False if the session shows none.
    fn notify(&self, _title: &str, _text: &str) -> bool {
        false
    }

    fn private_displays(&self) -> Option<&'static dyn PrivateDisplays> {
        None
    }
}

/// The desktop of this session.
pub fn open() -> Result<Box<dyn Desktop>> {
    let (backend, display) = of_session()?;
    backend.open(&display)
}

/// Tells apart the displays of one computer, as `:1` does. It is empty where a session has only one, or none.
pub fn display_name() -> String {
    of_session().map(|(_, display)| display).unwrap_or_default()
}

/// Tells the person something, in a session whose desktop Léa cannot open.
pub fn notify(title: &str, text: &str) -> bool {
    BACKENDS.iter().any(|backend| backend.notify(title, text))
}

/// Names this session's back end, then tries each of its parts. Without a display, that is the only diagnostic.
pub fn diagnose() -> Vec<Diagnostic> {
    match of_session() {
        Ok((backend, display)) => {
            [vec![Diagnostic::of("backend", Ok(describe(backend)))], backend.diagnose(&display)].concat()
        }
        Err(error) => vec![Diagnostic::of("display", Err(error))],
    }
}

pub(crate) fn of_session() -> Result<(&'static dyn Backend, String)> {
    choose(BACKENDS, &|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
}

/// It need not be the session's: a server has no session, and X11 also runs inside a Wayland one.
pub(crate) fn private_displays() -> Result<&'static dyn PrivateDisplays> {
    BACKENDS.iter().find_map(|backend| backend.private_displays()).ok_or_else(no_private_displays)
}

fn choose<'a>(backends: &[&'a dyn Backend], environment: Environment) -> Result<(&'a dyn Backend, String)> {
    let mut reason = no_backend();
    for backend in backends {
        match backend.session_display(environment) {
            Ok(display) => return Ok((*backend, display)),
            Err(error) => reason = error,
        }
    }
    Err(reason)
}

fn describe(backend: &dyn Backend) -> Message {
    let Capabilities { accessibility, overlay, private_displays } = backend.capabilities();
    let extras = [
        (accessibility, msg!("accessibility trees", "arbres d'accessibilité")),
        (overlay, msg!("overlay", "surimpression")),
        (private_displays, msg!("private displays", "écrans privés")),
    ];
    let name = backend.name();
    let basics = msg!("{name}: capture, input, listening", "{name} : capture, saisie, écoute");
    let all = extras
        .into_iter()
        .filter(|(is_offered, _)| *is_offered)
        .fold(basics, |list, (_, extra)| msg!("{list}, {extra}", "{list}, {extra}"));
    msg!("{all}.", "{all}.")
}

fn no_backend() -> Error {
    Error::bad_input(
        Code::NoDisplay,
        msg!("Léa cannot drive this system's desktop.", "Léa ne sait pas piloter le bureau de ce système."),
        msg!("Run her on Windows, or on Linux with X11.", "Lancez-la sous Windows, ou sous Linux avec X11."),
    )
}

fn no_private_displays() -> Error {
    Error::bad_input(
        Code::NoPrivateScreen,
        msg!("This system has no private displays.", "Ce système n'a pas d'écrans privés."),
        msg!(
            "Use your own screen, or give Léa a session of her own, under another account or on another computer.",
            "Utilisez votre écran, ou donnez à Léa une session à elle, sous un autre compte ou sur un autre poste."
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its session is the one that sets the variable of its name.
    struct Named(&'static str);

    impl Backend for Named {
        fn name(&self) -> &'static str {
            self.0
        }

        fn capabilities(&self) -> Capabilities {
            Capabilities { overlay: true, ..Capabilities::default() }
        }

        fn session_display(&self, environment: Environment) -> Result<String> {
            environment(self.0)
                .ok_or_else(|| Error { code: if self.0 == "B" { Code::Wayland } else { Code::Busy }, ..no_backend() })
        }

        fn open(&self, _: &str) -> Result<Box<dyn Desktop>> {
            Err(no_backend())
        }

        fn diagnose(&self, _: &str) -> Vec<Diagnostic> {
            Vec::new()
        }
    }

    #[test]
    fn the_first_backend_that_recognises_the_session_is_chosen() {
        let chosen = |backends: &[&dyn Backend], set: &str| {
            let environment = |name: &str| set.contains(name).then(|| ":1".to_owned());
            choose(backends, &environment).map(|(backend, _)| backend.name()).map_err(|error| error.code)
        };
        let both: [&dyn Backend; 2] = [&Named("A"), &Named("B")];
        assert_eq!(["AB", "B", ""].map(|set| chosen(&both, set)), [Ok("A"), Ok("B"), Err(Code::Wayland)]);
        assert_eq!(chosen(&[], "AB"), Err(Code::NoDisplay));
    }

    #[test]
    fn a_backend_is_described_by_what_it_offers() {
        assert_eq!(describe(&Named("A")).to_string(), "A: capture, input, listening, overlay.");
    }
}
