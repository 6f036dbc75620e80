//! `lea compile`, with a recording of a real form.

use crate::user::{INVOICE, User, check_contains};
use serde_json::json;
use std::fs::File;

const RECORDING: &[u8] = include_bytes!("../../../lea-engine/tests/recordings/tk_keyboard.learec");

fn user() -> User {
    let mut user = User::with_invoice();
    user.variables.push(("LEA_PASSPHRASE", "test".into()));
    user.write("kept", RECORDING);
    user
}

#[test]
fn a_name_is_taken_over_only_on_request_and_without_its_secrets() {
    let user = user();
    user.vault().set_secret(Some("invoice"), "Password", "own").unwrap();
    user.lea(&["compile", "kept", "--name", "Invoice"]).fails(2, "task_exists");
    user.lea(&["compile", "kept", "--name", " "]).fails(2, "bad_name");
    check_contains(&user.toml("invoice"), "Dupont");

    let answer = user.lea(&["compile", "kept", "--name", "invoice", "--replace"]).json();
    assert_eq!([&answer["status"], &answer["erased_secrets"]], [&json!("saved"), &json!(["Password"])]);
    check_contains(&user.toml("invoice"), "Morel");
    check_contains(&user.lea(&["compile", "kept", "--name", "autre"]).with("LEA_LANG", "fr").text(), "Enregistrée");
}

#[test]
fn a_file_that_cannot_be_compiled_is_told_apart_and_saves_nothing() {
    let user = user();
    let compile = |file| user.lea(&["compile", file, "--name", "task"]);
    compile("kept").with("LEA_PASSPHRASE", "other").fails(2, "wrong_passphrase");
    user.lea(&["export", "invoice", "export"]).json();
    check_contains(&compile("export").fails(2, "not_a_recording"), "lea import");

    let mut newer = RECORDING.to_vec();
    newer[15] += 1;
    for (content, code) in [
        (&[][..], "not_a_recording"),
        (INVOICE.as_bytes(), "not_a_recording"),
        (&RECORDING[..20], "damaged_export"),
        (&RECORDING[..2000], "wrong_passphrase"),
        (&newer, "newer_export"),
    ] {
        user.write("bad", content);
        compile("bad").fails(2, code);
    }
    for (content, code) in [([0, 0, 0, 1], "damaged_recording"), ([0, 0, 0, 2], "newer_recording")] {
        lea_store::write_recording(&user.path("bad"), &content, "test").unwrap();
        compile("bad").fails(2, code);
    }
    File::create(user.path("huge")).unwrap().set_len(513 << 20).unwrap();
    compile("huge").fails(2, "file_too_large");
    assert_eq!(user.task_names(), ["invoice"]);
}
