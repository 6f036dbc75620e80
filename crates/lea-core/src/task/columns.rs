//! The columns that a person matched to a task's parameters, kept for the next file that has them.
use super::Task;
use crate::text::same_name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MOST_MATCHES: usize = 8;

/// It is used whole or not at all, since a header may mean another thing in another sort of file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColumnMatch {
    /// The header for each parameter.
    pub columns: BTreeMap<String, String>,
    /// Headers that had the name of one of those parameters, and were passed over for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<String>,
}

impl ColumnMatch {
    fn fits(&self, headers: &[String]) -> bool {
        self.columns.iter().all(|(name, header)| {
            has(headers, header) && (same_name(name, header) || !has(headers, name) || has(&self.ignored, name))
        })
    }
}

impl Task {
    /// Each (parameter, header) that is remembered for a file with these headers.
    pub fn columns_for(&self, headers: &[String]) -> Vec<(String, String)> {
        let fitting = self.column_matches.iter().rfind(|own| own.fits(headers));
        let pairs = fitting.into_iter().flat_map(|own| own.columns.clone());
        pairs
            .filter(|(name, _)| self.calls_others() || self.parameter(name).is_some_and(|own| own.is_input()))
            .collect()
    }

    /// `used` has each (parameter, header) by which a file with these headers was entered.
    pub fn remember_columns(&mut self, headers: &[String], used: &[(String, String)]) {
        let is_renamed = |(name, header): &&(String, String)| !same_name(name, header);
        let is_needed = |own: &&(String, String)| used.iter().filter(is_renamed).any(|other| other.1 == own.1);
        let columns: BTreeMap<String, String> = used.iter().filter(is_needed).cloned().collect();
        let ignored = columns.iter().filter(|(name, header)| !same_name(name, header) && has(headers, name));
        let new = ColumnMatch { ignored: ignored.map(|(name, _)| name.clone()).collect(), columns };
        if self.column_matches.iter().rfind(|own| own.fits(headers)) != Some(&new) {
            self.column_matches.retain(|own| !own.fits(headers));
            self.column_matches.extend((!new.columns.is_empty()).then_some(new));
            self.column_matches.drain(..self.column_matches.len().saturating_sub(MOST_MATCHES));
        }
    }

    /// Their parameters take columns too.
    fn calls_others(&self) -> bool {
        self.all_steps().any(|step| step.action.called_task().is_some())
    }
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|own| same_name(own, name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Parameter, ParameterKind};

    #[test]
    fn a_match_serves_only_files_like_its_own() {
        let parameters = ["Date", "Due"].map(|name| Parameter::new(name, ParameterKind::Text, None));
        let mut task = Task::new("bill", Vec::new(), parameters.into(), Vec::new());
        let headers = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
        let used = [("Date".to_owned(), "Created".to_owned()), ("Due".to_owned(), "Date".to_owned())];
        task.remember_columns(&headers("Created Date Note"), &used);
        assert_eq!(task.columns_for(&headers("date CREATED")), used);
        for other in ["Date Due", "Created Date Due", "Created"] {
            assert_eq!(task.columns_for(&headers(other)), [], "{other}");
        }
        task.remember_columns(&headers("Created Date"), &[("Date".into(), "Date".into())]);
        assert_eq!(task.column_matches, []);
    }
}
