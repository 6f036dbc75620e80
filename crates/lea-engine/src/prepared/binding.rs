//! Which column of a data file feeds which parameter.

use crate::prepared::task::PreparedTask;
use crate::prepared::validator::ValueValidator;
use lea_core::text::{one_line, similarity};
use lea_core::{Advice, Code, Error, Parameter, ParameterKind, Remedy, Result, Step, Task, msg};

/// A header this much like a parameter's name is taken for a slip of the pen.
const MISSPELT: f32 = 0.6;

pub struct Binding {
    /// Each parameter that a run can be given.
    pub origins: Vec<(String, ValueSource)>,
    feeds: Vec<Feed>,
    secret_columns: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ValueSource {
    /// Counted from 0.
    Column(usize),
    /// `--set`, which wins over a column.
    Given,
    /// What the demonstration chose: a tick, an option, or a value that only the reset types.
    Taught(String),
    /// It comes from the vault, or is asked for.
    Secret,
}

struct Feed {
    column: usize,
    name: String,
    /// One for each task that has the parameter.
    validators: Vec<ValueValidator>,
}

impl Binding {
    /// `given` names the parameters that every row shares. `place` writes where a column's header is.
    pub fn of(
        script: &PreparedTask,
        given: &[&str],
        headers: &[String],
        place: &dyn Fn(usize) -> String,
    ) -> Result<Self> {
        let named: Vec<Option<&str>> =
            headers.iter().map(|header| open(script, header).map(|own| &*own.name)).collect();
        let (mut origins, mut feeds, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for (task, parameter) in script.parameters().into_iter().filter(|(_, own)| own.kind != ParameterKind::Read) {
            let name = &parameter.name;
            let takers: Vec<_> =
                script.takers().into_iter().filter(|(task, own)| task.parameter(name) == Some(own)).collect();
            let columns: Vec<usize> = (0..headers.len()).filter(|column| named[*column] == Some(name)).collect();
            let origin = match columns[..] {
                [first, second, ..] => return Err(doubled(name, &place(first), &place(second))),
                _ if given.iter().any(|given| open(script, given).is_some_and(|own| own.name == *name)) => {
                    ValueSource::Given
                }
                [column] => {
                    let validators = takers.iter().map(|(task, own)| ValueValidator::of(task, own)).collect();
                    feeds.push(Feed { column, name: name.clone(), validators });
                    ValueSource::Column(column)
                }
                [] if parameter.kind == ParameterKind::Secret => ValueSource::Secret,
                [] if takers.iter().any(|(task, own)| names_a_record(task, own)) => {
                    missing.push(name.as_str());
                    continue;
                }
                [] => ValueSource::Taught(Self::default_value(task, parameter).unwrap_or_default()),
            };
            origins.push((name.clone(), origin));
        }
        let spare: Vec<usize> =
            (0..headers.len()).filter(|at| named[*at].is_none() && !headers[*at].is_empty()).collect();
        if !missing.is_empty() || feeds.is_empty() {
            return Err(unmapped(&missing, headers, &spare, place));
        }
        let is_secret =
            |column: &usize| open(script, &headers[*column]).is_some_and(|own| own.kind == ParameterKind::Secret);
        Ok(Self { origins, feeds, secret_columns: (0..headers.len()).filter(is_secret).collect() })
    }

    /// Whether `header` names a parameter that a column may feed, and if so its taught value.
    pub fn example(script: &PreparedTask, header: &str) -> Option<String> {
        open(script, header).map(|parameter| parameter.value.clone().unwrap_or_default())
    }

    /// What `parameter` ends up as when it is given nothing. A tick keeps no value: its last step says.
    pub fn default_value(task: &Task, parameter: &Parameter) -> Option<String> {
        let feeds = |step: &&Step| step.action.parameter().and_then(|name| task.parameter(name)) == Some(parameter);
        let last = task.steps.iter().rfind(feeds).or_else(|| task.reset.iter().rfind(feeds));
        parameter.value.as_deref().or_else(|| last?.action.tick()).map(str::to_owned)
    }

    /// The column among `headers`, feeding nothing, whose name is most like `name`.
    pub fn lookalike(&self, name: &str, headers: &[String]) -> Option<usize> {
        let is_spare = |column: &usize| self.feeds.iter().all(|feed| feed.column != *column);
        likest(name, headers, &(0..headers.len()).filter(is_spare).collect::<Vec<_>>())
    }

    /// Each parameter that a column feeds, with that column, secrets aside.
    pub fn open_feeds(&self) -> impl Iterator<Item = (&str, usize)> {
        let open = self.feeds.iter().filter(|feed| !self.secret_columns.contains(&feed.column));
        open.map(|feed| (feed.name.as_str(), feed.column))
    }

    /// The parameters that a column feeds, secrets included.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.feeds.iter().map(|feed| feed.name.as_str())
    }

    /// Those named after a secret, even if `--set` overrides them.
    pub fn secret_columns(&self) -> &[usize] {
        &self.secret_columns
    }

    /// Turns a row's cells into the values that the steps will get. An error comes with its column.
    pub fn take(&self, cells: &mut [String]) -> std::result::Result<(), (usize, Error)> {
        for feed in &self.feeds {
            let cell = &mut cells[feed.column];
            for validator in &feed.validators {
                // People mark some rows with an x, and leave the others blank.
                let is_unticked = validator.kind() == ParameterKind::Tick && cell.trim().is_empty();
                *cell = validator.take(if is_unticked { "no" } else { cell }).map_err(|error| (feed.column, error))?;
            }
        }
        Ok(())
    }

    /// Each (parameter, value) of cells that were taken.
    pub fn values(&self, cells: &[String]) -> Vec<(String, String)> {
        self.feeds.iter().map(|feed| (feed.name.clone(), cells[feed.column].clone())).collect()
    }
}

fn open<'s>(script: &'s PreparedTask, name: &str) -> Option<&'s Parameter> {
    script.parameter(name).filter(|parameter| parameter.kind != ParameterKind::Read)
}

/// A typed field or a chosen row: with its taught value, every row would go to the demonstration's record.
fn names_a_record(task: &Task, parameter: &Parameter) -> bool {
    let is_it = |name: &str| task.parameter(name) == Some(parameter);
    let uses = |step: &Step| step.action.parameter().is_some_and(is_it);
    let is_only_in_reset = task.reset.iter().any(uses) && !task.steps.iter().any(uses);
    matches!(parameter.kind, ParameterKind::Text | ParameterKind::Row) && !is_only_in_reset
}

fn likest(name: &str, headers: &[String], among: &[usize]) -> Option<usize> {
    let score = |column: &usize| (similarity(name, &headers[*column]) * 100.0) as u32;
    among.iter().copied().max_by_key(score).filter(|column| score(column) as f32 >= MISSPELT * 100.0)
}

fn doubled(name: &str, first: &str, second: &str) -> Error {
    let name = one_line(name);
    Error::bad_input(
        Code::DoubledColumn,
        msg!(
            "Two columns stand for « {name} »: {first} and {second}.",
            "Deux colonnes valent « {name} » : {first} et {second}."
        ),
        msg!("Rename or remove one of them.", "Renommez ou supprimez l'une des deux."),
    )
}

fn unmapped(missing: &[&str], headers: &[String], spare: &[usize], place: &dyn Fn(usize) -> String) -> Error {
    const MOST_LISTED: usize = 30;
    let quoted = |text: &str| format!("« {} »", one_line(&text.chars().take(60).collect::<String>()));
    let listed = headers.iter().enumerate().filter(|(_, header)| !header.is_empty()).take(MOST_LISTED);
    let found =
        listed.map(|(column, header)| format!("{} ({})", quoted(header), place(column))).collect::<Vec<_>>().join(", ");
    let names = missing.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    let slip = missing.iter().find_map(|name| Some((quoted(name), likest(name, headers, spare)?)));
    let cause = match missing {
        [] => msg!(
            "No column gives the task a value, so every row would be the same. The headers are {found}.",
            "Aucune colonne ne donne de valeur à la tâche : toutes les lignes seraient pareilles. Les en-têtes sont {found}."
        ),
        _ => msg!(
            "The file has no column for {names}. Its headers are {found}.",
            "Le fichier n'a pas de colonne pour {names}. Ses en-têtes sont {found}."
        ),
    };
    let next = match slip.map(|(name, column)| (name, quoted(&headers[column]), place(column))) {
        Some((name, header, place)) => msg!(
            "If {header}, in {place}, stands for {name}, correct that header.",
            "Si {header}, en {place}, désigne {name}, corrigez cet en-tête."
        )
        .into(),
        None => Advice::from(Remedy::BindColumns),
    };
    Error::bad_input(Code::MissingColumn, cause, next)
}

#[cfg(test)]
mod tests {
    use super::*;
    use lea_core::Action;

    #[test]
    fn a_tick_without_a_column_ends_as_its_last_step_leaves_it() {
        let mut task = Task::from_toml(include_str!("../../../lea-core/tests/task-v1.toml")).unwrap();
        let check = |task: &Task, expected: &str| {
            let headers = ["Client".into(), "Reference".into()];
            let mapping = Binding::of(&PreparedTask::new(task.clone()), &[], &headers, &|_| String::new()).unwrap();
            assert!(mapping.origins.contains(&("Paid".into(), ValueSource::Taught(expected.into()))));
        };
        let untick = Step { action: Action::Uncheck { parameter: "Paid".into() }, ..task.steps[2].clone() };
        task.reset.push(untick.clone());
        check(&task, "yes");
        task.steps.push(untick);
        check(&task, "no");
    }
}
