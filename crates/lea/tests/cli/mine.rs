//! `lea mine` on a log as people save it.

use crate::user::{User, check_contains};
use serde_json::json;

/// Five times four steps, with one stray event after the first.
fn log(separator: &str, time: &str) -> String {
    let mut rows = vec![["time", "app", "action", "target", "value"].map(String::from)];
    for turn in 0..5 {
        let targets = ["Nouveau".into(), format!("B{turn}"), "Durée".into(), "Enregistrer".into()];
        let stray = (turn == 0).then(|| "Inbox".to_owned());
        rows.extend(
            targets
                .into_iter()
                .chain(stray)
                .map(|target| [time.into(), "Web".into(), "click".into(), target, turn.to_string()]),
        );
    }
    rows.iter().map(|row| row.join(separator) + "\r\n").collect()
}

#[test]
fn separators_encodings_and_dates_change_nothing() {
    let user = User::new();
    let latin: Vec<u8> = log(";", "25/12/2026 09:00").chars().map(|sign| sign as u8).collect();
    let wide = format!("\u{feff}{}", log("\t", "1798189200")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [log(",", "2026-12-25T09:00:00Z").into_bytes(), latin, wide] {
        user.write("log.csv", content);
        let routines = user.lea(&["mine", "log.csv"]).json()["routines"].take();
        assert_eq!(routines.as_array().unwrap().len(), 1);
        assert_eq!(routines[0]["occurrences"], json!([[0, 3], [5, 8], [9, 12], [13, 16], [17, 20]]));
        assert_eq!(routines[0]["steps"][2]["target"], "Durée");
    }
}

#[test]
fn a_missing_column_is_named() {
    let user = User::new();
    user.write("log.csv", log(",", "9:00").replacen("target", "cible", 1));
    check_contains(&user.lea(&["mine", "log.csv"]).fails(2, "missing_column"), "no column « target »");
}
