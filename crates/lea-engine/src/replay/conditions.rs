//! Whether a step is done or left out.

use super::halt::Attempt;
use super::pace::CAREFUL;
use super::stage::Stage;
use lea_core::text::match_key;
use lea_core::{Action, Role, Step};
use lea_vision::{Column, Line, Miss};
use std::time::Duration;

/// How long what the last input may bring up is waited for, unless the step has a `timeout`.
const MAY_COME: Duration = Duration::from_secs(1);

impl Stage<'_> {
    pub fn is_wanted(&mut self, step: &Step) -> Attempt<bool> {
        Ok(self.values.meet(&step.condition)
            && self.meets_texts(step)?
            && (!step.condition.optional || self.comes(step, |stage| stage.has_target(step))?))
    }

    pub fn meets_texts(&mut self, step: &Step) -> Attempt<bool> {
        for (text, is_wanted) in [(&step.condition.if_text, true), (&step.condition.unless_text, false)] {
            let Some(text) = text.as_deref().map(|text| self.values.fill(text)) else { continue };
            if self.comes(step, |stage| stage.shows_words(step, &text))? != is_wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What cannot be told from its twins, or cannot be read, is there: the step then stops as any other would.
    pub fn has_target(&self, step: &Step) -> bool {
        if matches!(step.action, Action::Read { .. }) {
            return self.has_value(step);
        }
        self.snapshot.at(&step.place).into_iter().any(|capture| match &step.target {
            Some(row) if row.role == Role::Row => {
                Column::find(&capture.image, &self.perception.view(capture), row, None).header.is_some()
            }
            Some(target) => !matches!(self.locate(capture, target), Err(Miss::Absent | Miss::Elsewhere)),
            None => true,
        })
    }

    pub fn comes(&mut self, step: &Step, holds: impl Fn(&Self) -> bool) -> Attempt<bool> {
        self.restore(&step.place)?;
        self.settle(CAREFUL.aftermath)?;
        let usual = if self.done.is_empty() { Duration::ZERO } else { MAY_COME };
        let limit = step.timeout.map_or(usual, |seconds| Duration::from_secs(seconds.into()));
        Ok(self.wait_for(limit, |stage| holds(stage).then_some(()))?.is_some())
    }

    fn shows_words(&self, step: &Step, text: &str) -> bool {
        let own = self.snapshot.0.iter().filter(|capture| capture.tracked.number == step.place.window);
        own.into_iter().any(|capture| has_words(&self.perception.view(capture).lines, text))
    }
}

/// Whole words only, so that « valid » is not found in « invalid », nor « 12 » in « 12,50 ». They may wrap.
fn has_words(lines: &[Line], text: &str) -> bool {
    let bare = |word: &str| match_key(word.trim_matches(|sign: char| ".,;:!?()«»\"".contains(sign)));
    let words: Vec<String> = lines.iter().flat_map(|line| line.text.split_whitespace()).map(bare).collect();
    let wanted: String = text.split_whitespace().map(bare).collect();
    let starts_at = |start: usize| {
        let mut rest = wanted.as_str();
        let mut left = words[start..].iter().map_while(|word| rest.strip_prefix(word).inspect(|left| rest = left));
        left.any(str::is_empty)
    };
    !wanted.is_empty() && (0..words.len()).any(starts_at)
}
