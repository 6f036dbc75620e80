//! A paste of what the task itself has copied. It is never what the clipboard held before, and it is read back.

use crate::driver::actionability::glance_at_target;
use crate::driver::form::Entry;
use crate::driver::{Command, Driver, Outcome, StepResult, error};
use crate::perception::diff::changed_rects;
use crate::perception::field_text::{FieldText, is_part, tail};
use crate::perception::snapshot::Snapshot;
use lea_core::text::match_key;
use lea_core::{Action, Code, Format, StepStatus, msg};
use lea_vision::Line;

/// How much of the text's end must show.
const ENDING: usize = 12;

/// The text that an earlier command copied, once it is on the clipboard.
pub(super) fn await_copy(driver: &mut Driver, command: &Command) -> StepResult<String> {
    let copied = |driver: &Driver| driver.desktop.clipboard_text().filter(|text| !text.trim().is_empty());
    let text = if driver.form.has_copied() { driver.poll(command.timeout, copied)? } else { None };
    text.ok_or_else(|| {
        error::refuse(
            Code::NotRead,
            msg!(
                "This step pastes, and this run has copied no text. Léa does not paste what the clipboard held before.",
                "Cette étape colle, et cette exécution n'a copié aucun texte. Léa ne colle pas ce que le presse-papiers contenait avant."
            ),
            msg!(
                "Record the task again with its copy, or with the value typed.",
                "Réenregistrez la tâche avec sa copie, ou en tapant la valeur."
            ).and(lea_core::Remedy::TeachAgain),
        )
    })
}

/// `text` was pasted when the windows were as `before`. It may be a secret, so it is never quoted.
pub(super) fn read_back(driver: &mut Driver, command: &Command, before: &Snapshot, text: &str) -> Outcome {
    let ending = match_key(tail(text.trim_end().rsplit(['\n', '\t']).next().unwrap_or_default(), ENDING));
    let shows = |driver: &Driver| {
        let now = *driver.snapshot().at(&command.window).first()?;
        let areas = changed_rects(before.get(now.id())?, now);
        let is_there = |shown: &str| match_key(shown).contains(&ending) || is_part(shown, text);
        let is_pasted = |line: &Line| areas.iter().any(|area| area.overlaps(line.bounds)) && is_there(&line.text);
        let field =
            glance_at_target(driver, command).filter(|own| areas.iter().any(|area| area.overlaps(own.found.bounds)));
        let content = field.as_ref().map(|own| FieldText::read(driver.perception(), now, own.found.bounds));
        match content {
            Some(content) if content.hides(text) => Some(None),
            Some(content) => is_there(&content.text()).then_some(field),
            None => driver.view(now).lines.iter().any(is_pasted).then_some(None),
        }
    };
    let unseen = || error::unseen(&msg!("the pasted text shows", "le texte collé s'affiche"));
    if let Some(field) = driver.wait_for(command.timeout, shows)?.ok_or_else(unseen)? {
        let action = Action::Type { parameter: String::new(), format: Format::AsTyped, new_line: false };
        let typed = Command { action, value: text.to_owned(), ..command.clone() };
        driver.form.touch(field.window(), field.found.bounds);
        driver.form.note_entered(&typed, &field);
        driver.form.remember(Entry::new(driver, &typed, field.window(), field.found.bounds));
    }
    Ok(StepStatus::Verified)
}
