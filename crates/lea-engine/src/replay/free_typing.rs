//! Typing where no field was seen, as in a terminal or a spreadsheet's cell.

use super::door::Input;
use super::halt::{self, Outcome};
use super::stage::{Keyboard, Stage, patience};
use crate::perception::diff::changed_rects;
use lea_core::{Format, Rect, Step, StepStatus};
use lea_vision::{Extent, count_bullets};
use std::time::Duration;

impl Stage<'_> {
    /// Types where the keyboard is, and looks for the text wherever the window changed.
    pub fn type_freely(&mut self, step: &Step, value: &str, format: &Format) -> Outcome {
        if self.keyboard == Keyboard::Unknown {
            return Err(halt::keyboard_unknown());
        }
        let is_secret = step.action.parameter().is_some_and(|name| self.values.is_secret(name));
        let before = self.take_keyboard(step)?;
        if !is_secret {
            self.begin_appending(self.lines_of(&before).join("\n"));
            self.will_have_appended(value);
        }
        if self.send(before.id(), Input::Text(value))? < value.chars().count() {
            self.look(Duration::ZERO)?;
            return Err(halt::lost_keyboard());
        } else if *format == Format::Unchecked || value.trim().is_empty() {
            return self.settle(self.tempo.quiet).map(|()| StepStatus::Unverified);
        }
        let echoes = |stage: &Stage| {
            let now = stage.snapshot.get(before.id())?;
            let (areas, view) = (changed_rects(&before, now), stage.perception.view(now));
            let changed: Vec<_> =
                view.lines.iter().filter(|line| areas.iter().any(|area| area.overlaps(line.bounds))).collect();
            // A long value wraps, and wide spaces part a line.
            let whole = changed.iter().map(|line| line.bounds).reduce(Rect::union)?;
            let shows = |area: Rect| {
                format.renderings(value).iter().any(|text| {
                    stage.perception.control_parser().reader.shows(&now.image, area.grown(2), text, Extent::Tail)
                        || stage.perception.control_parser().reader.shows(
                            &now.image,
                            area.grown(2),
                            text,
                            Extent::Within,
                        )
                })
            };
            let has_bullets = |line: &&lea_vision::Line| {
                line.words.last().and_then(|word| count_bullets(&word.text)) == Some(value.chars().count())
            };
            let is_there = if is_secret {
                changed.iter().any(has_bullets)
            } else {
                changed.iter().any(|line| shows(line.bounds)) || shows(whole)
            };
            is_there.then_some(StepStatus::Verified)
        };
        let shown = lea_core::text::one_line(if is_secret { "•••" } else { value });
        self.wait_for(patience(step), echoes)?
            .ok_or_else(|| halt::unseen(&lea_core::msg!("« {shown} » appears", "« {shown} » apparaît")))
    }
}
