//! Files whose columns have other names, and rows that are corrected in place.

use crate::harness::*;
use lea_app::rows::{BatchOptions, columns, correct, enter, enter_corrected, preview};
use lea_core::Code;
use lea_core::RowStatus::Done;
use lea_store::Cause;

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    options(pairs).values
}

#[test]
fn a_match_is_suggested_and_then_remembered_for_files_like_that_one() {
    let (user, first) = (User::taught(), file("a.csv", "Surname;Town\nAubert;Lyon\n"));
    assert_eq!(preview(&user.vault, &options(&[]), &first, 0..5).err().unwrap().code, Code::MissingColumn);
    let found = columns(&user.vault, &options(&[]), &file("a.csv", "Patient name;Town\nAubert;Lyon\n")).unwrap();
    assert_eq!(
        found.choices.iter().map(|own| own.suggestion.as_deref()).collect::<Vec<_>>(),
        [Some("Patient name"), None]
    );

    let matched = BatchOptions { columns: pairs(&[("Name", "Surname"), ("City", "Town")]), ..first };
    assert_eq!(enter(user.app(), &options(&[]), &matched).unwrap().error, None);
    assert_eq!(user.vault.last_version(TASK).unwrap().cause, Cause::Columns);
    for (name, text) in
        [("b.csv", "List of March\n\nTown;Surname\nMetz;Caron\n"), ("c.csv", "Name;City;Town\nDumas;Pau;Elsewhere\n")]
    {
        assert_eq!(enter(user.app(), &options(&[]), &file(name, text)).unwrap().error, None);
    }
    assert_eq!(user.sim.app().saved(), ["Name=Aubert; City=Lyon", "Name=Caron; City=Metz", "Name=Dumas; City=Pau"]);
}

#[test]
fn a_corrected_row_goes_in_once_and_is_listed_once() {
    for goes_in_alone in [false, true] {
        let user = User::taught();
        let rows = file("rows.csv", "Name;City\nAubert;Atlantis\nCaron;Metz\n");
        let rows = BatchOptions { keep_going: true, results_file: Some(user.path("out.jsonl")), ..rows };
        enter(user.app(), &options(&[]), &rows).unwrap();
        assert_eq!(
            correct(&user.vault, (TASK, "rows.csv", 3), &pairs(&[("City", "Albi")])).unwrap_err().code,
            Code::UnknownRow
        );
        correct(&user.vault, (TASK, "rows.csv", 2), &pairs(&[("City", "Lyon")])).unwrap();
        assert_eq!(preview(&user.vault, &options(&[]), &rows, 0..5).unwrap().rows[0].values[1].1, "Lyon");
        if goes_in_alone {
            assert_eq!(enter_corrected(user.app(), &options(&[]), "rows.csv", 2).unwrap().error(), None);
        }
        for _ in 0..2 {
            assert_eq!(enter(user.app(), &options(&[]), &rows).unwrap().error, None);
        }
        assert_eq!(user.sim.app().saved(), ["Name=Caron; City=Metz", "Name=Aubert; City=Lyon"]);
        let results = std::fs::read_to_string(user.path("out.jsonl")).unwrap();
        assert!(results.lines().count() == 2 && results.contains("Lyon") && !results.contains("Atlantis"), "{results}");
        assert_eq!(user.statuses(), [Done; 2]);
    }
}

#[test]
fn a_correction_of_a_shared_value_stays_with_its_row() {
    let user = User::taught();
    let (run, rows) = (options(&[("City", "Atlantis")]), file("rows.csv", "Name\nAubert\nCaron\n"));
    enter(user.app(), &run, &rows).unwrap();
    correct(&user.vault, (TASK, "rows.csv", 2), &pairs(&[("City", "Lyon")])).unwrap();
    assert_eq!(enter(user.app(), &run, &rows).unwrap().error.unwrap().code, Code::Contradicted);
    assert_eq!(user.sim.app().saved(), ["Name=Aubert; City=Lyon"]);
}
