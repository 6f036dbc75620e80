//! Matching a file's columns to a task's parameters: by name, as a person chose, or as she did for an earlier file.

use super::{BatchOptions, CheckedFile};
use crate::run::{self, RunOptions};
use crate::{App, Values};
use lea_core::text::same_name;
use lea_core::{Error, Message, Parameter, Result, msg};
use lea_engine::{Binding, PreparedTask};
use lea_sheets::{Header, ReadOptions, Row};
use lea_store::{Cause, Vault};

/// What a person chooses among, even for a file that cannot be entered yet.
#[derive(Clone, Default)]
pub struct Columns {
    pub headers: Vec<String>,
    pub choices: Vec<ColumnChoice>,
}

#[derive(Clone)]
pub struct ColumnChoice {
    /// With its default as `value`.
    pub parameter: Parameter,
    /// The column that feeds it.
    pub header: Option<String>,
    /// Otherwise, an unused one with a near name.
    pub suggestion: Option<String>,
}

/// Reads no further than the header.
pub fn columns(vault: &Vault, run: &RunOptions, options: &BatchOptions) -> Result<Columns> {
    let (prepared, mut found) = (run::load(vault, &run.task)?, None);
    let start = |header: &Header| -> Result<()> {
        found = Some(header.names.clone());
        Err(Error::internal("the rows are not needed"))
    };
    let outcome = read(&prepared, options, start, |(), _| Ok(()));
    let mut headers = found.map_or_else(|| outcome.map(|_| Vec::new()), Ok)?;
    headers.retain(|header| !header.is_empty());

    let chosen = chosen(&prepared, options, &headers);
    let choice = |(_, parameter): (String, Parameter)| {
        let is_it = |name: &str| prepared.parameter(name).is_some_and(|own| own.name == parameter.name);
        let is_its_column = |header: &&String| match chosen.iter().find(|(name, _)| is_it(name)) {
            Some((_, own)) => same_name(own, header),
            None => is_it(header) && chosen.iter().all(|(_, own)| !same_name(own, header)),
        };
        let is_given = run.values.iter().any(|(name, _)| is_it(name));
        (
            ColumnChoice {
                header: headers.iter().find(is_its_column).filter(|_| !is_given).cloned(),
                suggestion: None,
                parameter,
            },
            is_given,
        )
    };
    let (mut choices, are_given): (Vec<_>, Vec<_>) = run::parameters(vault, &run.task)?.into_iter().map(choice).unzip();
    let mut spare: Vec<usize> =
        (0..headers.len()).filter(|at| choices.iter().all(|own| own.header.as_ref() != Some(&headers[*at]))).collect();
    for (choice, _) in choices
        .iter_mut()
        .zip(are_given)
        .filter(|(own, is_given)| own.header.is_none() && !is_given && !own.parameter.constant)
    {
        let column = Binding::suggestion(&choice.parameter.name, &headers, &spare);
        spare.retain(|own| Some(*own) != column);
        choice.suggestion = column.map(|at| headers[at].clone());
    }
    Ok(Columns { headers, choices })
}

/// Reads the file. Its header row is the one that names the most parameters, under any name that the task knows.
pub(super) fn read<S>(
    prepared: &PreparedTask,
    options: &BatchOptions,
    start: impl FnOnce(&Header) -> Result<S>,
    row: impl FnMut(&mut S, Row) -> Result<()>,
) -> Result<(S, Vec<Message>)> {
    let remembered = prepared.task.column_matches.iter().rev().map(|own| Vec::from_iter(own.columns.clone()));
    let matches: Vec<Values> = [options.columns.clone()].into_iter().chain(remembered).collect();
    let match_of = |header: &str| matches.iter().find(|own| Binding::example(prepared, own, header).is_some());
    let wanted = ReadOptions {
        is_column: &|header| match_of(header).is_some(),
        is_per_line: &|header| match_of(header).is_some_and(|own| Binding::is_per_line(prepared, own, header)),
        sheet: options.sheet.as_deref(),
        locale: &crate::locale::region(),
        example: &|header| Binding::example(prepared, match_of(header)?, header).filter(|value| !value.is_empty()),
    };
    lea_sheets::read(&options.data, &wanted, start, row)
}

/// Each (parameter, header) that is paired for a file with these headers. What is asked for now comes first.
pub(super) fn chosen(prepared: &PreparedTask, options: &BatchOptions, headers: &[String]) -> Values {
    let is_open = |(name, header): &(String, String)| {
        prepared.parameter(name).is_some()
            && options.columns.iter().all(|(own, used)| !same_name(own, name) && !same_name(used, header))
    };
    options.columns.iter().cloned().chain(prepared.task.columns_for(headers).into_iter().filter(is_open)).collect()
}

/// Keeps the match with the task. The file goes in even if that fails.
pub(super) fn remember(app: App, file: &CheckedFile, prepared: &mut PreparedTask) {
    let mut task = prepared.task.clone();
    task.remember_columns(&file.header.names, &file.binding.pairs(&file.header.names));
    match (task != prepared.task).then(|| app.vault.update_task(&prepared.task, &task, Cause::Columns)) {
        Some(Ok(_)) => prepared.correct(&task),
        Some(Err(Error { cause, .. })) => app.warn(msg!(
            "the match of columns is not kept. {cause}",
            "la correspondance des colonnes n'est pas gardée. {cause}"
        )),
        None => {}
    }
}
