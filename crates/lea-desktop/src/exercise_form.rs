//! The form that `lea doctor --exercise` teaches on: two fields, a menu whose one item saves, and a question with an OK button.

use lea_core::{Image, Result};

pub struct ExerciseForm<'a> {
    pub title: &'a str,
    pub labels: [&'a str; 2],
    pub menu: &'a str,
    pub item: &'a str,
    pub question: &'a str,
    /// It only serves to hide another window.
    pub fills_screen: bool,
    /// Black on white, for a system that has no controls of its own.
    pub draw_text: &'a dyn Fn(&str) -> Image,
    /// Is given the fields' values, and gives the confirmation to show.
    pub on_save: &'a dyn Fn([String; 2]) -> String,
}

impl ExerciseForm<'_> {
    /// Until its window is closed.
    pub fn show(&self) -> Result<()> {
        let (backend, display) = crate::backend::of_session()?;
        backend.show_exercise_form(&display, self)
    }
}
