//! What earlier commands did with the rows of a file that may have changed since.

use super::checked::CheckedFile;
use lea_core::{Result, Row, RowStatus, msg};

use lea_store::{RowKey, SpooledRow, Vault};
use std::collections::HashMap;

/// With `updates_journal`, the journal learns where its rows are now.
pub fn reconcile(file: &mut CheckedFile, vault: &Vault, updates_journal: bool) -> Result<()> {
    let names: Vec<String> = file.binding.open_feeds().map(|(name, _)| name.to_owned()).collect();
    let (mut gone, mut changed) = (HashMap::<Vec<String>, Vec<(RowKey, Row)>>::new(), Vec::new());
    file.spool.reconcile(vault, &file.batch, updates_journal, |key, row, _| match row.line {
        Some(_) if !row.is_due() => file.skipped.count(row.status),
        None if !row.is_due() && row.status != RowStatus::Refused && !file.batch.has_key => {
            let values = names.iter().map(|name| bare(entered(row, name).unwrap_or_default()));
            gone.entry(values.collect()).or_default().push((key, row.clone()));
        }
        _ => {}
    })?;
    let (mut respelt, mut last) = (0, 0);
    while let Some(spooled) = file.spool.after(last)?.filter(|_| !gone.is_empty() || file.batch.has_key) {
        last = spooled.line;
        let values: Vec<String> = file.binding.open_feeds().map(|(_, column)| bare(&spooled.cells[column])).collect();
        match vault.batch_row(&file.batch, spooled.key)? {
            Some(row) if has_changed(file, &spooled, &row) => changed.push(spooled.line),
            None if let Some((key, row)) = gone.get_mut(&values).and_then(Vec::pop) => {
                respelt += 1;
                file.skipped.count(row.status);
                if updates_journal {
                    vault.move_row(&mut file.batch, key, spooled.key, &Row { line: Some(spooled.line), ..row })?;
                } else {
                    file.unwritten.insert(spooled.key, Row { line: Some(spooled.line), ..row });
                }
            }
            _ => {}
        }
    }
    if respelt > 0 {
        file.remarks.push(msg!(
            "Rows entered earlier whose numbers or dates are now written otherwise: {respelt}. They are not entered again.",
            "Lignes déjà saisies dont les nombres ou les dates sont écrits autrement : {respelt}. Elles ne sont pas ressaisies."
        ).into());
    }
    if let (Some(first), count) = (changed.first(), changed.len()) {
        file.remarks.push(msg!(
            "Rows that were changed since they were entered: {count}, from line {first}. The changes are not entered.",
            "Lignes modifiées depuis leur saisie : {count}, à partir de la ligne {first}. Les modifications ne sont pas saisies."
        ).into());
    }
    Ok(())
}

/// The value that a row gave to a parameter, unless it has expired.
pub fn entered<'r>(row: &'r Row, name: &str) -> Option<&'r str> {
    row.values.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
}

/// The same, as its file had it before any correction.
pub fn in_file<'r>(row: &'r Row, name: &str) -> Option<&'r str> {
    row.corrected.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str()).or_else(|| entered(row, name))
}

pub fn has_changed(file: &CheckedFile, spooled: &SpooledRow, row: &Row) -> bool {
    let differs = |(name, column): (&str, usize)| {
        let cell = &spooled.cells[column];
        row.correction(name, cell).is_none() && entered(row, name).is_some_and(|old| bare(old) != bare(cell))
    };
    !row.is_due() && file.binding.open_feeds().any(differs)
}

/// A spreadsheet that saves a CSV file again drops zeros: `007,50` becomes `7,5`, and `01/02/2026` may become `1/2/26`.
pub(super) fn bare(cell: &str) -> String {
    let tight: String = cell.chars().filter(|sign| !sign.is_whitespace()).collect();
    let whole = |digits: &str| digits.trim_start_matches('0').to_owned();
    let are_digits =
        |parts: &[&str]| parts.iter().all(|part| !part.is_empty() && part.bytes().all(|sign| sign.is_ascii_digit()));
    let starts_a_thousand = |units: &str| are_digits(&[units]) && units.len() <= 3 && !units.starts_with('0');
    let (sign, unsigned) = tight.strip_prefix('-').map_or(("", &*tight), |rest| ("-", rest));
    match (&unsigned.split([',', '.']).collect::<Vec<_>>()[..], &tight.split('/').collect::<Vec<_>>()[..]) {
        // In English that is a thousand, and 1 is another amount.
        ([units, "000"], _) if unsigned.contains(',') && starts_a_thousand(units) => format!("{sign}{units}000,"),
        (parts @ [units, decimals @ ..], _) if parts.len() <= 2 && are_digits(parts) => {
            format!("{sign}{},{}", whole(units), decimals.concat().trim_end_matches('0'))
        }
        (_, parts @ [first, second, year]) if are_digits(parts) => {
            let year = year.strip_prefix("20").filter(|short| short.len() == 2).unwrap_or(year);
            [*first, second, year].map(whole).join("/")
        }
        _ => cell.trim().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::bare;

    #[test]
    fn only_the_spelling_of_a_number_or_a_date_is_overlooked() {
        for (a, b) in
            [("007,50", "7.5"), ("8,00", "8"), ("1 250,00", "1250"), ("01/02/2026", "1/2/26"), ("-0,50", "-0,5")]
        {
            assert_eq!(bare(a), bare(b));
        }
        for (a, b) in [("12,05", "12,5"), ("10", "1"), ("-8", "8"), ("1/2/26", "2/1/26"), ("A01", "A1"), ("0", "")] {
            assert_ne!(bare(a), bare(b));
        }
    }

    #[test]
    fn a_thousand_is_not_one() {
        for (a, b) in [("1,000", "1"), ("-250,000", "-250")] {
            assert_ne!(bare(a), bare(b));
        }
        for (a, b) in [("1,000", "1000"), ("1.000", "1"), ("0,000", "0"), ("1250,000", "1250"), ("1,500", "1,5")] {
            assert_eq!(bare(a), bare(b));
        }
    }
}
