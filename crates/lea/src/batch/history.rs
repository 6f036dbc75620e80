//! What earlier commands did with the rows of a file that may have changed since.

use super::plan::Plan;
use lea_core::text::one_line;
use lea_core::{Result, Row, RowStatus, msg};
use lea_desktop::host::shell_word;
use lea_store::{RowKey, SpooledRow, Vault};
use std::collections::HashMap;

/// With `keeps`, the journal learns where its rows are now.
pub fn meet(plan: &mut Plan, vault: &Vault, keeps: bool) -> Result<()> {
    let names: Vec<String> = plan.mapping.open_feeds().map(|(name, _)| name.to_owned()).collect();
    let (mut gone, mut changed) = (HashMap::<Vec<String>, Vec<(RowKey, Row)>>::new(), Vec::new());
    plan.spool.reconcile(vault, &plan.batch, keeps, |key, row| match row.line {
        Some(_) if !row.is_due() => plan.skipped.count(row.status),
        None if !row.is_due() && row.status != RowStatus::Refused && !plan.batch.has_key => {
            let values = names.iter().map(|name| bare(entered(row, name).unwrap_or_default()));
            gone.entry(values.collect()).or_default().push((key, row.clone()));
        }
        _ => {}
    })?;
    let (mut respelt, mut last) = (0, 0);
    while let Some(listed) = plan.spool.after(last)?.filter(|_| !gone.is_empty() || plan.batch.has_key) {
        last = listed.line;
        let values: Vec<String> = plan.mapping.open_feeds().map(|(_, column)| bare(&listed.cells[column])).collect();
        match vault.batch_row(&plan.batch, listed.key)? {
            Some(row) if has_changed(plan, &listed, &row) => changed.push(listed.line),
            None if let Some((key, row)) = gone.get_mut(&values).and_then(Vec::pop) => {
                respelt += 1;
                plan.skipped.count(row.status);
                if keeps {
                    vault.move_row(&mut plan.batch, key, listed.key, &Row { line: Some(listed.line), ..row })?;
                } else {
                    plan.respelt.insert(listed.line);
                }
            }
            _ => {}
        }
    }
    if respelt > 0 {
        plan.remarks.push(msg!(
            "Rows entered earlier whose numbers or dates are now written otherwise: {respelt}. They are not entered again.",
            "Lignes déjà saisies dont les nombres ou les dates sont écrits autrement : {respelt}. Elles ne sont pas ressaisies."
        ));
    }
    if let (Some(first), count) = (changed.first(), changed.len()) {
        plan.remarks.push(msg!(
            "Rows that were changed since they were entered: {count}, from line {first}. The changes are not entered.",
            "Lignes modifiées depuis leur saisie : {count}, à partir de la ligne {first}. Les modifications ne sont pas saisies."
        ));
    }
    let gone: usize = gone.values().map(Vec::len).sum();
    if gone > 0 && plan.due() > 0 {
        plan.remarks.push(msg!(
            "Rows entered earlier that are no longer in the file: {gone}. One whose values were changed counts as new.",
            "Lignes déjà saisies qui ne sont plus dans le fichier : {gone}. Une ligne dont les valeurs ont changé compte comme nouvelle."
        ));
    }
    Ok(())
}

/// A copy of a file under another name is a new batch.
pub fn warn_of_copy(plan: &mut Plan, vault: &Vault) -> Result<()> {
    let Some(first) = plan.spool.after(0)? else { return Ok(()) };
    for other in vault.batches(Some(&plan.batch.task))? {
        if vault.batch_row(&other, first.key)?.is_some_and(|row| !row.is_due()) {
            let (line, name, word) = (first.line, one_line(&other.name), shell_word(&other.name));
            plan.remarks.push(msg!(
                "Line {line} was already entered in the batch « {name} ». If this file is a copy of that one, add --batch {word}.",
                "La ligne {line} a déjà été saisie dans le lot « {name} ». Si ce fichier en est une copie, ajoutez --batch {word}."
            ));
            break;
        }
    }
    Ok(())
}

/// The value that a row gave to a parameter, unless it has expired.
pub fn entered<'r>(row: &'r Row, name: &str) -> Option<&'r str> {
    row.values.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
}

pub fn has_changed(plan: &Plan, listed: &SpooledRow, row: &Row) -> bool {
    let differs =
        |(name, column): (&str, usize)| entered(row, name).is_some_and(|old| bare(old) != bare(&listed.cells[column]));
    !row.is_due() && plan.mapping.open_feeds().any(differs)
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
