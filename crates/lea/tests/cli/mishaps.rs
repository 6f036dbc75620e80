//! Lost keys, damaged files, full disks, races and kills: a clear error each time, and nothing lost.

use crate::user::{Call, INVOICE, LEA, User, check_contains};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::thread::sleep;
use std::time::Instant;

const NOBODY: u32 = 65534;

#[test]
fn a_missing_or_wrong_key_is_never_replaced() {
    let user = User::with_invoice();
    let (key, database) = (user.read("data/vault.key"), user.read("data/vault.db"));
    fs::remove_file(user.path("data/vault.key")).unwrap();
    check_contains(&user.lea(&["tasks"]).fails(2, "missing_key"), "vault.key");
    assert!(!user.path("data/vault.key").exists());
    for wrong in [&User::with_invoice().read("data/vault.key")[..], &key[..31], b"", &[0xff; 64]] {
        user.write("data/vault.key", wrong);
        user.lea(&["import", "imported.toml", "--replace"]).fails(2, "wrong_key");
        assert_eq!(user.read("data/vault.key"), wrong);
    }
    assert_eq!(user.diagnosis("key")["ok"], false);
    assert!(user.read("data/vault.db") == database);

    user.write("data/vault.key", key);
    assert_eq!(user.task_names(), ["invoice"]);
    user.command("chmod", &["644", "data/vault.key"]).status().unwrap();
    check_contains(user.diagnosis("key")["fix"].as_str().unwrap(), "chmod 600");
}

#[test]
fn a_damaged_vault_is_left_as_it_is() {
    let user = User::with_invoice();
    let (key, intact) = (user.read("data/vault.key"), user.read("data/vault.db"));
    for damaged in [&intact[..5000], &intact[100..], b""] {
        user.write("data/vault.db", damaged);
        user.lea(&["import", "imported.toml", "--replace"]).fails(2, "damaged_vault");
        assert!(user.read("data/vault.db") == damaged);
    }
    assert_eq!(user.diagnosis("vault")["ok"], false);

    // Starting afresh, as the message advises, must keep the key that opens the backup.
    fs::remove_file(user.path("data/vault.db")).unwrap();
    assert!(user.task_names().is_empty());
    user.write("data/vault.db", intact);
    assert_eq!((user.task_names(), user.read("data/vault.key")), (vec!["invoice".into()], key));
}

#[test]
fn a_disk_that_fills_at_any_point_loses_nothing() {
    let large = INVOICE.replace("Dupont", &"x".repeat(100_000));
    for kilobytes in [0, 1, 4, 12, 24, 33, 48, 90] {
        let (user, limit) = (User::new(), format!("ulimit -f {kilobytes};"));
        user.write("large.toml", &large);
        user.lea_after(&limit, &["import", "large.toml"]).fails(2, "disk_full");
        user.import(INVOICE);
        user.lea_after(&limit, &["import", "large.toml", "--replace"]).fails(2, "disk_full");
        check_contains(&user.toml("invoice"), "Dupont");
        // The task, its version, and that version's text.
        assert_eq!(user.vault().verify(), Ok(3));
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let user = User::with_invoice();
    user.lea(&["tasks"]).with("LEA_HOME", "imported.toml").fails(2, "cannot_write");

    // Permissions do not bind root, who hands the folder to another account, with a binary that it can reach.
    let is_root = user.path("data").metadata().unwrap().uid() == 0;
    let shell = |script: &str| assert!(user.command("sh", &["-c", script, LEA]).status().unwrap().success());
    shell(r#"cp "$0" lea && mkdir empty"#);
    if is_root {
        shell(&format!("chown -R {NOBODY} ."));
    }
    shell("chmod -R a-w data empty");
    for home in ["data", "empty", "empty/new"] {
        let mut call = Call(user.command(user.path("lea"), &["import", "imported.toml", "--name", "other"]));
        if is_root {
            call.0.uid(NOBODY);
        }
        check_contains(&call.with("LEA_HOME", home).fails(2, "cannot_write"), home);
    }
    shell("chmod -R u+w data empty");
    assert_eq!(user.task_names(), ["invoice"]);
}

#[test]
fn a_misspelt_setting_is_refused() {
    let user = User::with_invoice();
    user.write("data/settings.toml", "# Privacy\npicture = \"none\"\n");
    check_contains(&user.lea(&["tasks"]).fails(2, "bad_settings"), "line 2");
}

#[test]
fn processes_that_create_the_vault_together_share_one() {
    let names = ["a", "b", "c", "d", "e", "f"];
    for _ in 0..5 {
        let user = User::new();
        user.write("task.toml", INVOICE);
        for running in names.map(|name| user.lea(&["import", "task.toml", "--name", name]).start()) {
            running.end(0);
        }
        assert_eq!(user.task_names(), names);
    }
}

/// Kills the import of a large task at a random moment of the time that it takes here.
fn kill_imports(rounds: usize, start_afresh: bool) {
    let (user, mut random) = (User::new(), fastrand::Rng::with_seed(7));
    user.write("task.toml", INVOICE.replace("Dupont", &"x".repeat(20_000)));
    let import = || user.lea(&["import", "task.toml", "--replace"]).start();
    let start = Instant::now();
    import().end(0);
    let (duration, expected) = (start.elapsed(), user.toml("invoice"));
    for _ in 0..rounds {
        if start_afresh {
            fs::remove_dir_all(user.path("data")).unwrap();
        }
        let running = import();
        sleep(duration.mul_f32(random.f32()));
        drop(running);
        if !(start_afresh && user.task_names().is_empty()) {
            assert!(user.toml("invoice") == expected);
        }
        user.vault().verify().unwrap();
    }
}

#[test]
fn a_kill_during_first_use_leaves_a_vault_that_opens() {
    kill_imports(60, true);
}

#[test]
fn a_kill_during_a_write_leaves_the_task_whole() {
    kill_imports(60, false);
}
