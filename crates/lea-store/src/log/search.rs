//! Finding entries of the log, under whatever name their task had then.
use super::Logged;
use super::erase::quoted_after;
use crate::Vault;
use lea_core::audit::Event;
use lea_core::text::fold;
use lea_core::{Language, Result};

/// What is left empty lets every entry pass.
#[derive(Clone, Default)]
pub struct LogFilter {
    /// By today's name.
    pub task: Option<String>,
    /// In milliseconds since 1970.
    pub since: Option<i64>,
    pub until: Option<i64>,
    /// Each must be in the entry, in either language and in any order.
    pub words: String,
}

impl Vault {
    /// Gives `visit` each entry that fits, newest first, until it says to stop. An entry of a run has that run's number.
    /// Returns how many did not open.
    pub fn search_log(&self, filter: &LogFilter, mut visit: impl FnMut(Logged) -> bool) -> Result<u64> {
        let (mut name, words) = (filter.task.as_deref().map(fold), fold(&filter.words));
        let (mut damaged, mut run) = (0, None::<(u32, Option<String>)>);
        self.read_log(true, |logged| {
            let Some(mut logged) = logged else {
                damaged += 1;
                return Ok(true);
            };
            let entry = &mut logged.entry;
            let is_own = name.is_none() || entry.task.as_deref().map(fold) == name;
            // A run's number is on its last entry, and the entry of its start is the next one of that kind.
            if let Some(number) = entry.run {
                run = Some((number, entry.task.clone()));
            } else if entry.event == Event::Run {
                entry.run = run.take().filter(|(_, task)| *task == entry.task).map(|(number, _)| number);
            } else if entry.step.is_some() {
                entry.run = run.as_ref().map(|(number, _)| *number);
            }
            match quoted_after(entry.text.text(Language::English), "It was named")
                .filter(|_| entry.event == Event::Task)
            {
                Some(earlier) if is_own && name.is_some() => name = Some(earlier),
                // Before that, the name was another task's.
                earlier @ Some(_) if earlier == name => return Ok(false),
                _ => {}
            }
            let is_timely = filter.since.is_none_or(|since| since <= logged.time)
                && filter.until.is_none_or(|until| logged.time < until);
            Ok(!(is_own && is_timely && says(&logged, &words)) || visit(logged))
        })?;
        Ok(damaged)
    }
}

fn says(Logged { entry, user, .. }: &Logged, words: &str) -> bool {
    let text = || {
        let texts = [Language::English, Language::French].map(|language| entry.text.text(language));
        let others = entry.task.iter().chain(&entry.window).chain([user]).map(String::as_str);
        fold(&texts.into_iter().chain(others).collect::<Vec<_>>().join(" "))
    };
    words.is_empty() || {
        let text = text();
        words.split(' ').all(|word| text.contains(word))
    }
}
