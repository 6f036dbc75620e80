//! `lea mode`

use crate::user::{User, check_contains};
use lea_core::{Correction, TrustRecord, msg};
use serde_json::json;

#[test]
fn autopilot_is_refused_until_it_is_earned_and_every_choice_is_logged() {
    let user = User::with_invoice();
    let fresh = json!({
        "name": "invoice", "mode": "assist", "observations": 0, "concordance": null, "confidence": null,
        "proposed": false, "alert": false, "corrections": [], "changes": [], "seconds_by_hand": null,
    });
    check_contains(&user.lea(&["mode", "invoice", "autopilot"]).fails(3, "not_earned"), "20 observations");
    check_contains(&user.lea(&["mode", "invoice", "pilot"]).fails(2, "usage"), "shadow, assist, autopilot");
    user.lea(&["mode", "invoce", "shadow"]).fails(2, "unknown_task");
    assert_eq!(user.lea(&["mode", "INVOICE"]).json(), fresh);

    let earned = TrustRecord {
        observations: 20,
        verdicts: vec![true; 10],
        confidences: vec![(0, 0.5), (1, 0.899)],
        corrections: vec![Correction { time: 0, step: 2, text: msg!("Other\u{1b}[2J box", "Autre case") }],
        is_proposed: true,
        ..TrustRecord::default()
    };
    let earn = |standing: &mut TrustRecord, _: &mut _| {
        *standing = earned;
        Ok(Vec::new())
    };
    user.vault().change_trust("invoice", earn).unwrap();
    let shown = user.lea(&["mode", "invoice"]).text();
    assert!(shown.contains("89 %") && shown.contains("Step 2: Other") && !shown.contains('\x1b'), "{shown}");
    check_contains(&user.lea(&["mode", "invoice"]).with("LEA_LANG", "fr").text(), "Léa propose le mode Autonome");

    let accepted = user.lea(&["mode", "invoice", "Autopilot"]).json();
    let figures = ["mode", "proposed", "concordance", "confidence"].map(|field| &accepted[field]);
    assert_eq!(json!(figures), json!(["autopilot", false, 1.0, 0.899]));
    assert_eq!(user.lea(&["mode", "invoice", "shadow"]).json()["changes"][1]["mode"], "shadow");
    assert_eq!(user.lea(&["tasks"]).text(), "invoice  shadow\n");
    check_contains(&user.lea(&["log", "show"]).text(), "From Autopilot to Shadow: a person chose it.");
}
