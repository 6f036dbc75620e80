//! Win32 as a back end.

use super::{Win32, diagnose};
use crate::backend::{Backend, Environment};
use crate::{Capabilities, Desktop, Diagnostic};
use lea_core::Result;

pub struct Win32Backend;

impl Backend for Win32Backend {
    fn name(&self) -> &'static str {
        "Win32"
    }

    /// Input reaches no other desktop than the user's own, so there are no private displays.
    fn capabilities(&self) -> Capabilities {
        Capabilities { accessibility: crate::wants_trees(), overlay: true, private_displays: false }
    }

    fn session_display(&self, _: Environment) -> Result<String> {
        Ok(String::new())
    }

    fn open(&self, _: &str) -> Result<Box<dyn Desktop>> {
        Ok(Box::new(Win32::open()?))
    }

    fn show_exercise_form(&self, _: &str, form: &crate::ExerciseForm) -> Result<()> {
        super::exercise_form::show(form).map_err(lea_core::Error::internal)
    }

    fn diagnose(&self, _: &str) -> Vec<Diagnostic> {
        diagnose::diagnose()
    }
}
