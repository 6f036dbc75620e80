//! Noting what each of a run's last steps replaced, so that `lea undo` can put it back.

use super::aim::Aim;
use super::rows::backdrop;
use super::stage::Stage;
use crate::perception::field_text::{FieldText, option_shown};
use lea_core::{Action, Role, Step, Task, UndoEntry, UndoLog, UndoOp};
use lea_vision::{Column, Ocr, colour_distance};

/// What is typed back must have been read this surely.
const SURE: f32 = 0.9;

impl Stage<'_> {
    /// The current step sent something. `before` is its target as it last showed before that.
    pub fn note_deed(&mut self, before: Option<Aim>) {
        if !matches!(self.task.steps[self.step].action, Action::Scroll { .. }) {
            self.done.push((self.step, before));
            self.done.drain(..self.done.len().saturating_sub(UndoLog::MOST));
        }
    }

    /// `None` if nothing was sent.
    pub fn deeds(&self) -> Option<UndoLog> {
        // Nothing is undone from behind a step that cannot be.
        let barrier = self.done.iter().rposition(|(index, _)| self.task.steps[*index].commits).unwrap_or(0);
        let deed = |(index, before): &(usize, Option<Aim>)| {
            let step = &self.task.steps[*index];
            let value = step
                .action
                .parameter()
                .filter(|name| !self.values.is_secret(name))
                .and_then(|name| self.values.get(name));
            let reversal = match before {
                _ if step.commits => UndoOp::Committed,
                Some(before) if step.action.parameter().is_some() => {
                    self.reversal(step, before).unwrap_or(UndoOp::Unknown)
                }
                _ => UndoOp::Impossible,
            };
            UndoEntry {
                number: index + 1,
                step: step.clone(),
                words: self.step_in_words(step),
                value: value.unwrap_or_default().to_owned(),
                reversal,
            }
        };
        let now = |start: &lea_desktop::Window| {
            let window = self.window_set.showing.iter().find(|now| now.id == start.id).unwrap_or(start);
            (window.id.0, window.title.clone())
        };
        (!self.done.is_empty()).then(|| UndoLog {
            task: Task { steps: Vec::new(), reset: Vec::new(), ..self.task.clone() },
            windows: self.window_set.at_start().iter().map(now).collect(),
            deeds: self.done[barrier..].iter().map(deed).collect(),
        })
    }

    fn reversal(&self, step: &Step, before: &Aim) -> Option<UndoOp> {
        let (Aim { capture, found }, target) = (before, step.target.as_ref()?);
        let earlier = match &step.action {
            Action::Type { parameter, .. } => return (!self.values.is_secret(parameter)).then_some(UndoOp::Erase),
            Action::Set { parameter, .. } => {
                self.earlier_text(before).filter(|text| text.is_empty() || !self.values.is_secret(parameter))?
            }
            Action::Check { .. } | Action::Uncheck { .. } => {
                if found.control.as_ref()?.states.checked? { "yes" } else { "no" }.to_owned()
            }
            Action::Select { .. } if target.role == Role::Dropdown => {
                Some(option_shown(&self.perception, capture, found.bounds)).filter(|option| !option.is_empty())?
            }
            Action::Select { .. } => {
                let (view, radio) = (self.perception.view(capture), found.control.as_ref()?);
                view.radio_group(radio).into_iter().find(|radio| radio.states.checked == Some(true))?.text().to_owned()
            }
            Action::ChooseRow { double: false, highlight: Some(highlight), .. } if step.effects.is_empty() => {
                let view = self.perception.view(capture);
                let mut cells = Column::find(&capture.image, &view, target, Some(found.bounds)).cells;
                cells.retain(|cell| colour_distance(backdrop(capture, cell.bounds), *highlight) <= 10);
                let [cell] = &cells[..] else { return None };
                Ocr::confirms(&capture.image, cell.bounds.grown(2), &cell.text).then(|| cell.text.clone())?
            }
            _ => return Some(UndoOp::Impossible),
        };
        Some(UndoOp::Restore(earlier))
    }

    /// Only a text that showed whole, and that no other could be taken for.
    fn earlier_text(&self, Aim { capture, found }: &Aim) -> Option<String> {
        let content = FieldText::read(&self.perception, capture, found.bounds);
        let is_hint = found.control.as_ref().is_some_and(|field| field.states.pale);
        let Some(line) = content.only_line() else { return (content.is_empty() || is_hint).then(String::new) };
        let is_doubtful = |word: &str| {
            let is_code = word.contains(char::is_alphabetic) && word.contains(|sign: char| sign.is_ascii_digit());
            word.contains(['|', '•', '\u{fffd}']) || (is_code && word.contains(['O', 'I', 'l']))
        };
        let is_sure = line.confidence >= SURE
            && !content.is_full(found.text_height)
            && !line.text.split(' ').any(is_doubtful)
            && Ocr::confirms(&capture.image, line.bounds.grown(2), &line.text);
        if is_hint { Some(String::new()) } else { is_sure.then(|| line.text.clone()) }
    }
}
