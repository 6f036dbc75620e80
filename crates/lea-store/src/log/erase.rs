//! Erasing a task's values from the log. An erased entry keeps its place and its HMAC, so the chain, the anchor and any seal
//! that was noted elsewhere all still hold.

use super::{ENTRY_CONTEXT, Link, Logged, Row};
use crate::Vault;
use lea_core::audit::{Entry, Event};
use lea_core::text::fold;
use lea_core::{Error, Language, Message, Result, msg};
use serde::{Deserialize, Serialize};

/// What is sealed in the place of an erased entry. Its HMAC can no longer be worked out, so this vouches for it.
#[derive(Serialize, Deserialize)]
struct Erased {
    #[serde(flatten)]
    logged: Logged,
    /// The entry before it, and itself. `None` if it did not follow then, so that erasing hides no tampering.
    vouches_for: Option<[Link; 2]>,
}

pub(crate) fn task_erased() -> Message {
    msg!("The task was erased.", "La tâche a été effacée.")
}

fn entry_erased() -> Message {
    msg!("Erased with its task.", "Effacée avec sa tâche.")
}

impl Vault {
    /// The entries that may hold values of the task `name`: its own, under its earlier names too, and what the tasks in
    /// `called` did during its runs.
    pub(crate) fn entries_about(&self, name: &str, called: &[String]) -> Result<Vec<i64>> {
        let (mut name, mut found, mut since_run_began) = (fold(name), Vec::new(), Vec::new());
        self.read_log(true, |logged| {
            let Some(Logged { number, entry, .. }) = logged else { return Ok(true) };
            let (text, task) = (entry.text.text(Language::English), entry.task.as_deref().map(fold));
            // Léa 0.1 named the task of an agent's consent in its text alone.
            let consented = || quoted_after(text, "Run the task").filter(|_| entry.event == Event::Approval);
            let is_own = task.clone().or_else(consented).as_ref() == Some(&name);
            if entry.event == Event::Run && task.is_some() {
                found.extend(since_run_began.drain(..).filter(|_| is_own));
            } else if !is_own && entry.step.is_some() && task.is_some_and(|task| called.contains(&task)) {
                since_run_began.push(number);
            }
            if is_own && ![task_erased(), entry_erased()].contains(&entry.text) {
                found.push(number);
            }
            match quoted_after(text, "It was named").filter(|_| entry.event == Event::Task) {
                Some(earlier) if is_own => name = earlier,
                // Before that, the name was another task's.
                Some(earlier) if earlier == name => return Ok(false),
                _ => {}
            }
            Ok(true)
        })?;
        Ok(found)
    }

    /// Part of a transaction. The time, the user, the event, the task's name, the step and the code stay.
    pub(crate) fn erase_entry(&self, number: i64) -> Result<()> {
        let Some(row) = self.row_where("picture", "number = ?", [number])? else { return Ok(()) };
        let Some(logged) = self.open_entry(&row)? else { return Ok(()) };
        let before = self.row_where("NULL", "number = ?", [number - 1])?.map(|row| row.link());
        let previous = before.or(self.head()?.map(|head| head.expired)).unwrap_or_default();
        let vouches_for = self.follows(&row, &previous)?.then(|| [previous, row.link()]);
        let entry = Entry { text: entry_erased(), window: None, dialog: None, ..logged.entry };
        let erased = Erased { logged: Logged { has_picture: false, entry, ..logged }, vouches_for };
        let (key_id, key) = self.newest_key()?;
        let sealed = key.seal(ENTRY_CONTEXT, &serde_json::to_vec(&erased).map_err(Error::internal)?)?;
        let query = "UPDATE log SET key = ?, sealed = ?, picture = NULL WHERE number = ?";
        self.database.sql(|sql| sql.prepare(query)?.execute((key_id, sealed, number)).map(drop))
    }

    pub(super) fn was_erased_after(&self, row: &Row, previous: &Link) -> Result<bool> {
        let plain = self.key(row.key)?.and_then(|key| key.open(ENTRY_CONTEXT, &row.sealed));
        let erased = plain.and_then(|plain| serde_json::from_slice::<Erased>(&plain).ok());
        Ok(row.picture.is_none() && erased.and_then(|own| own.vouches_for) == Some([previous.clone(), row.link()]))
    }
}

/// The name in « » that follows `words`, folded.
pub(super) fn quoted_after(text: &str, words: &str) -> Option<String> {
    let (_, rest) = text.split_once(&format!("{words} « "))?;
    rest.split_once(" »").map(|(name, _)| fold(name))
}
