//! Keeping a spreadsheet from running a CSV cell as a formula, in a way that reading can undo.

/// Whether `cell` needs an apostrophe before it. One that only its own apostrophes protect needs another,
/// so that removing one always gives the value back.
pub fn needs_guard(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    let start = bare.trim_start_matches(|letter: char| letter.is_whitespace() && !matches!(letter, '\t' | '\r' | '\n'));
    start.starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠']) && !is_negative_number(bare)
}

pub fn is_guarded(cell: &str) -> bool {
    cell.strip_prefix('\'').is_some_and(needs_guard)
}

fn is_negative_number(cell: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    cell.strip_prefix('-').is_some_and(|number| number.splitn(2, ['.', ',']).all(is_digits))
}
