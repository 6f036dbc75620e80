//! The vault through its public interface.

#[path = "vault/watching.rs"]
mod watching;

use lea_core::{CachedLocation, Code, LocationCache, Mode, StepStatus, Task, msg};
use lea_store::{IfTaken, KeyLocation, RunRecord, RunStatus, RunStop, SecretEntry, Vault};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const PASSPHRASE: &str = "cheval agrafé";

fn sample(name: &str) -> Task {
    Task { name: name.into(), ..Task::from_toml(include_str!("v1/invoice.toml")).unwrap() }
}

/// A data folder that keeps away from the developer's keyring, and in which runs of a fixed date never expire.
fn home(settings: &str) -> TempDir {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("settings.toml"), format!("keyring = false\nkeep_days = 1000000\n{settings}")).unwrap();
    home
}

fn stopped_run() -> RunRecord {
    let cause = msg!("Nothing happened.", "Rien ne s'est passé.");
    RunRecord {
        started: 1_800_000_000,
        status: RunStatus::Stopped,
        marks: vec![StepStatus::Verified, StepStatus::AlreadyDone, StepStatus::Unverified],
        stop: Some(RunStop { step: 3, code: "no_effect".into(), cause }),
        ..RunRecord::default()
    }
}

/// A task with a secret of its own, a shared secret, and a run with a picture.
fn fill(vault: &Vault, name: &str) {
    vault.add_task(&sample(name), IfTaken::Refuse, lea_store::Cause::Taught).unwrap();
    vault.set_secret(Some(name), "Password", "sésame-ouvre-toi").unwrap();
    vault.set_secret(None, "PIN :", "code-partagé").unwrap();
    vault
        .add_run(name, &stopped_run(), &Default::default(), &BTreeMap::from([(3, b"pixels of a patient".to_vec())]))
        .unwrap();
}

#[track_caller]
fn check_filled(vault: &Vault, name: &str) {
    assert_eq!(vault.task(name).unwrap(), (sample(name), Mode::Assist));
    assert_eq!(vault.secret(Some(name), "password").unwrap().unwrap(), "sésame-ouvre-toi");
    assert_eq!(vault.secret(None, "pin").unwrap().unwrap(), "code-partagé");
    let [run] = &vault.runs(Some(name)).unwrap()[..] else { panic!("one run") };
    assert_eq!((run.task.as_str(), &run.record), (name, &stopped_run()));
    assert_eq!(vault.picture(run, 3).unwrap().unwrap(), b"pixels of a patient");
}

fn bytes_under(home: &Path) -> Vec<u8> {
    fs::read_dir(home).unwrap().flat_map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect()
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

fn raw(home: &TempDir) -> rusqlite::Connection {
    rusqlite::Connection::open(home.path().join("vault.db")).unwrap()
}

/// The files of `tests/v1` must open in every later Léa.
#[test]
fn what_version_1_wrote_still_opens() {
    let (home, fixtures) = (home(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/v1"));
    for file in ["vault.db", "vault.key"] {
        fs::copy(fixtures.join(file), home.path().join(file)).unwrap();
    }
    let vault = Vault::open(home.path()).unwrap();
    check_filled(&vault, "Facture été");
    fill(&vault, "newer");
    assert_eq!(vault.verify_log().map(|verdict| (verdict.entries > 0, verdict.fault)), Ok((true, None)));
    assert_eq!(vault.runs(None).unwrap().iter().map(|run| run.number).collect::<Vec<_>>(), [1, 2]);

    let decomposed = PASSPHRASE.replace('é', "e\u{301}");
    assert_eq!(lea_store::read_task(&fixtures.join("invoice.lea"), || Ok(decomposed)).unwrap(), sample("invoice"));
}

/// So must those of `tests/v2`, which has a log, an approval and a rotated key.
#[test]
fn what_version_2_wrote_still_opens() {
    let (copied, restored, fixtures) = (home(""), home(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/v2"));
    for file in ["vault.db", "vault.key", "log.anchor"] {
        fs::copy(fixtures.join(file), copied.path().join(file)).unwrap();
    }
    let backup = lea_store::restore(
        restored.path(),
        ("lea.backup".as_ref(), &std::fs::read(fixtures.join("lea.backup")).unwrap()),
        false,
        || Ok(PASSPHRASE.into()),
    );
    for vault in [Vault::open(copied.path()).unwrap(), backup.unwrap().0] {
        check_filled(&vault, "Facture été");
        assert_eq!(vault.approved_steps(&sample("Facture été")).unwrap(), [2]);
        assert_eq!(vault.logged_picture(3).unwrap().unwrap(), b"pixels");
        assert_eq!(vault.verify_log().map(|verdict| (verdict.entries >= 5, verdict.fault)), Ok((true, None)));
    }
}

#[test]
fn nothing_lies_in_clear_not_even_in_the_journal() {
    let home = home("");
    let vault = Vault::open(home.path()).unwrap();
    fill(&vault, "Facture été");
    assert_eq!(vault.key_location(), KeyLocation::File(home.path().join("vault.key")));
    assert!(fs::metadata(home.path().join("vault.db-wal")).unwrap().len() > 0);
    let bytes = bytes_under(home.path());
    for text in ["Facture", "facture", "Dupont", "Billing", "Password", "sésame", "partagé", "patient", "happened"] {
        assert!(!contains(&bytes, text.as_bytes()), "{text}");
    }
}

#[test]
fn forgetting_overwrites_the_task_and_all_that_hangs_from_it() {
    let home = home("");
    fill(&Vault::open(home.path()).unwrap(), "gone");
    let query = "SELECT substr(sealed, 1, 24) FROM records WHERE kind = 'task' OR parent IS NOT NULL";
    let sealed: Vec<Vec<u8>> =
        raw(&home).prepare(query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    let remaining = || sealed.iter().filter(|start| contains(&bytes_under(home.path()), start)).count();
    assert_eq!(remaining(), 7);

    let vault = Vault::open(home.path()).unwrap();
    vault.forget_task("GONE").unwrap();
    assert_eq!(vault.secrets().unwrap(), [SecretEntry { task: None, parameter: "PIN :".into() }]);
    assert_eq!(vault.verify(), Ok(1));
    drop(vault);
    assert_eq!(remaining(), 0);
}

#[test]
fn forgetting_erases_the_row_that_a_worker_left_unfinished() {
    let home = home("");
    let vault = Vault::open(home.path()).unwrap();
    let row = lea_core::Row { values: vec![("Name".into(), "Morel".into())], ..Default::default() };
    for task in ["gone", "kept"] {
        fill(&vault, task);
        vault.save_unfinished_row(task, task, Some(&row)).unwrap();
    }
    vault.forget_task("GONE").unwrap();
    assert_eq!(["gone", "kept"].map(|desktop| vault.unfinished_row(desktop)), [None, Some(row)]);
}

#[test]
fn a_renamed_task_keeps_its_secrets_and_runs() {
    let home = home("");
    let vault = Vault::open(home.path()).unwrap();
    fill(&vault, "before");
    fill(&vault, "Réservé");
    let rename = |from, to| {
        vault.update_task(&sample(from), &sample(to), lea_store::Cause::Edited).map_err(|error| error.code.as_str())
    };
    assert_eq!(rename("before", "reserve"), Err("task_exists"));
    assert_eq!(rename("before", "after"), Ok(vec![]));
    assert_eq!(rename("before", "again"), Err("unknown_task"));
    assert_eq!(rename("AFTER", "again"), Err("task_changed"));
    check_filled(&vault, "after");
    check_filled(&vault, "Réservé");
}

#[test]
fn only_a_task_taught_again_keeps_its_secrets() {
    let home = home("");
    let vault = Vault::open(home.path()).unwrap();
    fill(&vault, "login");
    assert_eq!(
        vault.add_task(&sample("LOGIN"), IfTaken::Refuse, lea_store::Cause::Taught).unwrap_err().code,
        Code::TaskExists
    );
    assert_eq!(vault.add_task(&sample("login"), IfTaken::Replace, lea_store::Cause::Taught), Ok(vec![]));
    check_filled(&vault, "login");
    assert_eq!(
        vault.add_task(&sample("login"), IfTaken::ReplaceWithoutSecrets, lea_store::Cause::Taught),
        Ok(vec!["Password".into()])
    );
    assert_eq!(vault.secret(Some("login"), "Password"), Ok(None));
}

#[test]
fn old_runs_go_with_their_pictures() {
    let home = home("keep_runs = 3");
    let vault = Vault::open(home.path()).unwrap();
    for name in ["a", "b", "c", "d", "e"] {
        fill(&vault, name);
    }
    assert_eq!(vault.runs(None).unwrap().iter().map(|run| run.number).collect::<Vec<_>>(), [3, 4, 5]);
    let pictures = raw(&home).query_row("SELECT count(*) FROM records WHERE kind = 'picture'", [], |row| row.get(0));
    assert_eq!(pictures, Ok(3));
}

#[test]
fn a_record_cannot_stand_in_for_another_nor_hide_the_rest() {
    let home = home("");
    let vault = Vault::open(home.path()).unwrap();
    fill(&vault, "first");
    fill(&vault, "second");
    let swap = "UPDATE records SET sealed = (SELECT sealed FROM records WHERE kind = 'task' AND id > 1) WHERE id = 1";
    assert_eq!(raw(&home).execute(swap, []), Ok(1));

    assert_eq!(vault.task("first").unwrap_err().code, Code::DamagedVault);
    assert_eq!(vault.verify().unwrap_err().code, Code::DamagedVault);
    assert_eq!(vault.tasks().unwrap().iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true]);
    check_filled(&vault, "second");
    vault.forget_task("first").unwrap();
    assert!(vault.verify().is_ok());
}

#[test]
fn a_newer_vault_is_refused_untouched() {
    let home = home("");
    fill(&Vault::open(home.path()).unwrap(), "task");
    raw(&home).pragma_update(None, "user_version", 99).unwrap();
    let before = fs::read(home.path().join("vault.db")).unwrap();
    assert_eq!(Vault::open(home.path()).err().unwrap().code, Code::NewerVault);
    assert!(fs::read(home.path().join("vault.db")).unwrap() == before);
}

#[test]
fn random_damage_gives_an_error_or_the_true_task() {
    let (home, mut random) = (home(""), fastrand::Rng::with_seed(6));
    fill(&Vault::open(home.path()).unwrap(), "task");
    let path = home.path().join("vault.db");
    let (intact, mut noticed) = (fs::read(&path).unwrap(), 0);
    for _ in 0..150 {
        let mut damaged = intact.clone();
        let start = random.usize(..intact.len() - 64);
        random.fill(&mut damaged[start..start + 64]);
        fs::write(&path, damaged).unwrap();
        match Vault::open(home.path()).and_then(|vault| vault.task("task")) {
            Ok((task, _)) => assert_eq!(task, sample("task")),
            Err(error) => {
                assert_eq!(error.kind, lea_core::ErrorKind::BadInput, "{error}");
                noticed += 1;
            }
        }
    }
    assert!(noticed > 0);
}

#[test]
fn a_damaged_export_is_refused_before_any_costly_work() {
    let (folder, sealed) = (TempDir::new().unwrap(), include_bytes!("v1/invoice.lea"));
    let check = |bytes: &[u8], code| {
        fs::write(folder.path().join("file"), bytes).unwrap();
        let result = lea_store::read_task(&folder.path().join("file"), || panic!("no passphrase is needed"));
        assert_eq!(result.unwrap_err().code.as_str(), code);
    };
    let changed = |index: usize, byte: u8| [&sealed[..index], &[byte], &sealed[index + 1..]].concat();
    check(&sealed[..20], "damaged_export");
    check(&changed(10, 2), "newer_export");
    for highest_byte_of_a_cost in [11, 15, 19] {
        check(&changed(highest_byte_of_a_cost, 1), "damaged_export");
    }
    check(&changed(0, b'x'), "bad_task");
}

#[test]
fn memory_lasts_as_long_as_its_target() {
    let (home, task) = (home(""), sample("invoice"));
    let vault = Vault::open(home.path()).unwrap();
    vault.add_task(&task, IfTaken::Refuse, lea_store::Cause::Taught).unwrap();
    let mut memory = LocationCache::default();
    memory.succeed(CachedLocation::default());
    let keys: Vec<String> = task.steps.iter().filter_map(|step| task.memory_key(step)).collect();
    vault.remember("invoice", &keys.iter().map(|key| (key.clone(), memory.clone())).collect::<Vec<_>>()).unwrap();

    let mut edited = Task { name: "bill".into(), ..task.clone() };
    edited.steps[0].target.as_mut().unwrap().hints.below_text = "Billing".into();
    vault.update_task(&task, &edited, lea_store::Cause::Edited).unwrap();
    assert_eq!((vault.recall("bill", &keys[0]), vault.recall("bill", &keys[1])), (LocationCache::default(), memory));
    vault.forget_task("bill").unwrap();
    assert_eq!(vault.verify().unwrap(), 0);
}
