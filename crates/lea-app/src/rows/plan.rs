//! What a batch will do: where each value comes from, which rows are skipped, and the first ones to go in.

use super::Tally;
use super::checked::CheckedFile;
use crate::Values;
use lea_core::text::one_line;
use lea_core::{Advice, Result, msg};
use lea_engine::{PreparedTask, ValueSource};
use lea_sheets::column_letters;
use lea_store::Vault;
use std::ops::Range;

#[derive(Clone, Default)]
pub struct Plan {
    pub task: String,
    pub batch: String,
    pub total: u64,
    pub due: u64,
    /// The rows that were dealt with earlier.
    pub skipped: Tally,
    /// By parameter.
    pub sources: Vec<(String, Source)>,
    pub remarks: Vec<Advice>,
}

/// Where a parameter's value comes from.
#[derive(Clone)]
pub enum Source {
    Column {
        letters: String,
        header: String,
    },
    /// One for all rows. `None` hides a secret.
    Given(Option<String>),
    Taught(String),
    Secret,
}

#[derive(Clone)]
pub struct Preview {
    pub plan: Plan,
    pub rows: Vec<PreviewRow>,
}

/// A row that would be entered, as it would be typed.
#[derive(Clone)]
pub struct PreviewRow {
    pub line: u64,
    /// Those that its cells give, secrets aside.
    pub values: Values,
    pub computed: Values,
}

impl Plan {
    pub(super) fn of(file: &CheckedFile, prepared: &PreparedTask) -> Self {
        let (shown, headers) = (prepared.shown(), &file.header.names);
        let (mut sources, mut remarks) = (Vec::new(), file.remarks.clone());
        for (parameter, origin) in &file.binding.origins {
            let source = match origin {
                ValueSource::Column(at) => {
                    Source::Column { letters: column_letters(*at), header: headers[*at].clone() }
                }
                ValueSource::Given => {
                    Source::Given(shown.iter().find(|(name, _)| name == parameter).map(|(_, value)| value.clone()))
                }
                ValueSource::Taught(value) => Source::Taught(value.clone()),
                ValueSource::Secret => Source::Secret,
            };
            if let (Source::Taught(_), Some(column)) = (&source, file.binding.lookalike(parameter, headers)) {
                let (name, header) = (one_line(parameter), one_line(&headers[column]));
                remarks.push(Advice::from(msg!(
                    "The column « {header} » is not used. If it stands for « {name} », match the two.",
                    "La colonne « {header} » n'est pas utilisée. Si elle désigne « {name} », associez-les."
                )));
            }
            sources.push((parameter.clone(), source));
        }
        let (task, batch, skipped) = (prepared.task.name.clone(), file.batch.name.clone(), file.skipped.clone());
        Self { task, batch, total: file.spool.count(), due: file.due(), skipped, sources, remarks }
    }
}

pub(super) fn due_rows(
    file: &CheckedFile,
    prepared: &mut PreparedTask,
    vault: &Vault,
    shown: Range<usize>,
) -> Result<Vec<PreviewRow>> {
    let (mut rows, mut count) = (Vec::new(), 0);
    for spooled in file.spool.rows().take_while(|_| file.due() > 0) {
        let spooled = spooled?;
        let row = file.journalled(spooled.key, vault)?;
        if count >= shown.end {
            break;
        } else if row.is_due() && count >= shown.start {
            let mut values = file.open_values(&spooled.cells);
            values
                .iter_mut()
                .for_each(|(name, value)| *value = row.correction(name, value).unwrap_or(value).to_owned());
            prepared.give(&values)?;
            rows.push(PreviewRow { line: spooled.line, values, computed: prepared.computed() });
        }
        count += usize::from(row.is_due());
    }
    Ok(rows)
}
