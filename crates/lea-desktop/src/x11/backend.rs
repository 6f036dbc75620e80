//! X11 as a back end.

use super::{X11, diagnose, error};
use crate::backend::{Backend, Environment};
use crate::private::PrivateDisplays;
use crate::{Capabilities, Desktop, Diagnostic};
use lea_core::Result;
use std::process::Command;

pub struct X11Backend;

impl Backend for X11Backend {
    fn name(&self) -> &'static str {
        "X11"
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { accessibility: crate::wants_trees(), overlay: true, private_displays: true }
    }

    /// A real X server counts even inside a Wayland session.
    fn session_display(&self, variable: Environment) -> Result<String> {
        let is_wayland =
            variable("WAYLAND_DISPLAY").is_some() || variable("XDG_SESSION_TYPE").as_deref() == Some("wayland");
        Ok(variable("DISPLAY").ok_or_else(if is_wayland { error::wayland } else { error::no_display })?)
    }

    fn open(&self, display: &str) -> Result<Box<dyn Desktop>> {
        Ok(Box::new(X11::open(display)?))
    }

    fn diagnose(&self, display: &str) -> Vec<Diagnostic> {
        diagnose::diagnose(display)
    }

    fn show_exercise_form(&self, display: &str, form: &crate::ExerciseForm) -> Result<()> {
        Ok(super::exercise_form::show(display, form)?)
    }

    fn prepare_command(&self, command: &mut Command) {
        command.env_remove("WAYLAND_DISPLAY").env("XDG_SESSION_TYPE", "x11").env("GDK_BACKEND", "x11");
    }

    fn notify(&self, title: &str, text: &str) -> bool {
        super::overlay::notify(title, text)
    }

    fn private_displays(&self) -> Option<&'static dyn PrivateDisplays> {
        Some(&super::private::X11Displays)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_environment_names_the_display_or_says_why_not() {
        let check = |variables: &[(&str, &str)], expected: std::result::Result<&str, &str>| {
            let variable =
                |name: &str| variables.iter().find(|(set, _)| *set == name).map(|(_, value)| value.to_string());
            assert_eq!(X11Backend.session_display(&variable).as_deref().map_err(|error| error.code.as_str()), expected);
        };
        check(&[], Err("no_display"));
        check(&[("XDG_SESSION_TYPE", "tty")], Err("no_display"));
        check(&[("WAYLAND_DISPLAY", "wayland-0")], Err("wayland"));
        check(&[("XDG_SESSION_TYPE", "wayland")], Err("wayland"));
        check(&[("WAYLAND_DISPLAY", "wayland-0"), ("DISPLAY", ":7")], Ok(":7"));
    }
}
