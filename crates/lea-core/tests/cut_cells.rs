//! A value that a narrow column cuts short still confirms its save.

use lea_core::Pattern;

#[test]
fn only_a_long_enough_start_of_this_runs_value_counts() {
    let values = [("Note".to_owned(), "Blanchisserie, contrat 2025".to_owned())];
    let starts = |pattern: &str, cell| Pattern::try_from(pattern.to_owned()).unwrap().starts_in_cell(cell, &values);
    assert!(starts("{Note}", "Blanchissel") && starts("{Note}", "Blanchisserie, c…"));
    assert!(!starts("{Note}", "Blanc") && !starts("{Note}", "Blanchiment") && !starts("Saved {Note}", "Blanchisserie"));
}
