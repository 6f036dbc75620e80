//! Taking a value from the screen.

use super::halt::{self, Outcome};
use super::stage::Stage;
use crate::field::Content;
use lea_core::{Mark, Step};

impl Stage<'_> {
    pub fn read(&mut self, step: &Step) -> Outcome {
        let (name, field) = (step.action.parameter().unwrap_or_default(), self.find_target(step)?);
        let content = Content::read(&self.sight, &field.surface, field.found.bounds);
        let line = content.only_line().filter(|_| !content.is_full(field.found.text_height));
        self.values.give_read(name, &line.ok_or_else(|| halt::not_read(name))?.text);
        Ok(Mark::Seen)
    }
}
