use super::*;
use crate::{IfTaken, RunRecord, RunStatus};
use lea_core::Task;
use std::fs;
use tempfile::TempDir;

const DAY: i64 = 24 * 3600 * 1000;

fn entry(number: i64) -> Entry {
    Entry::new(Event::Action, msg!("Click {number}", "Clic {number}"))
}

fn vault_with(entries: i64) -> (TempDir, Vault) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("settings.toml"), "keyring = false").unwrap();
    let vault = Vault::open(home.path()).unwrap();
    (1..=entries).for_each(|number| vault.log(&entry(number), (number % 2 == 0).then_some(b"png")).unwrap());
    (home, vault)
}

fn tamper(vault: &Vault, statements: &str) {
    vault.database.sql(|sql| sql.execute_batch(statements)).unwrap();
}

fn fault(vault: &Vault) -> Option<(i64, FaultKind)> {
    vault.verify_log().unwrap().fault.map(|fault| (fault.entry, fault.flaw))
}

#[test]
fn the_first_flaw_is_named_and_later_entries_do_not_hide_it() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..32 {
        let (n, m) = (random.i64(1..=3), random.i64(4..=6));
        let (statements, expected) = [
            (
                format!("UPDATE log SET sealed = randomblob(length(sealed)) WHERE number IN ({n}, {m})"),
                (n, FaultKind::Changed),
            ),
            (format!("UPDATE log SET mac = zeroblob(32) WHERE number = {m}"), (m, FaultKind::Changed)),
            ("UPDATE log SET picture = NULL WHERE number > 3".into(), (4, FaultKind::Changed)),
            (format!("DELETE FROM log WHERE number = {n}"), (n, FaultKind::Removed)),
            (
                format!("DELETE FROM log WHERE number = {n}; UPDATE log SET number = number - 1 WHERE number > {n}"),
                (n, FaultKind::Removed),
            ),
            (
                format!(
                    "UPDATE log SET number = 99 WHERE number = {n}; UPDATE log SET number = {n} WHERE number = {m};
                    UPDATE log SET number = {m} WHERE number = 99"
                ),
                (n, FaultKind::Reordered),
            ),
            (format!("DELETE FROM log WHERE number >= {n}"), (n, FaultKind::Cut)),
            (format!("DELETE FROM log WHERE number >= {m}; DELETE FROM log_head"), (m, FaultKind::Cut)),
        ][round % 8]
            .clone();
        let (_home, vault) = vault_with(6);
        assert_eq!(fault(&vault), None);
        tamper(&vault, &statements);
        assert_eq!(fault(&vault), Some(expected), "{statements}");
        vault.log(&entry(7), None).unwrap();
        assert_eq!(fault(&vault).map(|(entry, _)| entry), Some(expected.0), "{statements}");
    }
}

#[test]
fn an_older_copy_of_the_whole_database_is_noticed() {
    let (home, vault) = vault_with(3);
    drop(vault);
    let (path, open) = (home.path().join("vault.db"), || Vault::open(home.path()).unwrap());
    let old = fs::read(&path).unwrap();
    open().log(&entry(4), None).unwrap();
    fs::write(&path, old).unwrap();
    assert_eq!(fault(&open()), Some((4, FaultKind::Cut)));
    (4..7).for_each(|number| open().log(&entry(number), None).unwrap());
    assert_eq!(fault(&open()), Some((4, FaultKind::Cut)));
}

#[test]
fn after_ninety_days_entries_pictures_and_keys_go_and_the_rest_verifies() {
    let (_home, vault) = vault_with(4);
    let task = Task::from_toml(include_str!("../../tests/v1/invoice.toml")).unwrap();
    vault.add_task(&task, IfTaken::Refuse, crate::Cause::Taught).unwrap();
    let run = RunRecord { started: now() / 1000, status: RunStatus::Done, ..RunRecord::default() };
    vault.add_run(&task.name, &run, &Default::default(), &[(1, b"png".to_vec())].into()).unwrap();
    vault.append(&entry(6), Some(b"later"), now() + 30 * DAY).unwrap();

    vault.maintain(now() + 89 * DAY).unwrap();
    assert_eq!((vault.verify_log().unwrap().entries, vault.newest_key().unwrap().0), (6, 1));
    vault.maintain(now() + 91 * DAY).unwrap();
    let verdict = vault.verify_log().unwrap();
    assert_eq!((verdict.expired, verdict.entries, verdict.fault), (5, 3, None));
    assert_eq!((vault.logged_picture(2).unwrap(), vault.logged_picture(6).unwrap()), (None, Some(b"later".to_vec())));
    assert_eq!((vault.runs(None).unwrap().len(), vault.newest_key().unwrap().0), (0, 2));

    vault.maintain(now() + 121 * DAY).unwrap();
    let keys: i64 = vault
        .database
        .sql(|sql| sql.query_row("SELECT count(*) FROM keys WHERE id = 1", [], |row| row.get(0)))
        .unwrap();
    assert_eq!((keys, fault(&vault), vault.task(&task.name).unwrap().0), (0, None, task));
    tamper(&vault, "DELETE FROM log WHERE number = 7");
    assert_eq!(fault(&vault), Some((7, FaultKind::Removed)));
}

#[test]
fn expiry_does_not_erase_a_flaw() {
    let (_home, vault) = vault_with(5);
    tamper(&vault, "DELETE FROM log WHERE number = 3");
    vault.maintain(now() + 100 * DAY).unwrap();
    assert_eq!(fault(&vault), Some((3, FaultKind::Removed)));
}

#[test]
fn a_process_goes_on_after_another_rotated_the_keys() {
    let (home, vault) = vault_with(2);
    let key = || fs::read(home.path().join("vault.key")).unwrap();
    let (other, old_key) = (Vault::open(home.path()).unwrap(), key());
    other.set_secret(None, "Code", "hunter2").unwrap();
    other.rotate_keys().unwrap();
    other.rotate_keys().unwrap();
    assert_ne!(key(), old_key);
    assert_eq!(vault.secret(None, "Code").unwrap().as_deref(), Some("hunter2"));
    vault.log(&entry(5), None).unwrap();
    assert_eq!((other.verify_log().unwrap().entries, fault(&other)), (5, None));
}

#[test]
fn a_rotation_cut_short_on_either_side_of_its_commit_loses_nothing() {
    let (home, vault) = vault_with(2);
    let (current, next) = (home.path().join("vault.key"), home.path().join("vault.key.next"));
    let old_key = fs::read(&current).unwrap();
    fs::write(&next, "ab".repeat(32)).unwrap();
    assert_eq!(fault(&Vault::open(home.path()).unwrap()), None);

    vault.rotate_keys().unwrap();
    fs::rename(&current, &next).unwrap();
    fs::write(&current, old_key).unwrap();
    assert_eq!(Vault::open(home.path()).unwrap().verify_log().unwrap().entries, 3);
    assert!(!next.exists());
}

fn invoice(name: &str) -> Task {
    Task { name: name.into(), ..Task::from_toml(include_str!("../../tests/v1/invoice.toml")).unwrap() }
}

fn log_value(vault: &Vault, event: Event, task: &str, value: &str) {
    let entry = Entry::new(event, msg!("Type {value}", "Saisir {value}")).about(task);
    vault.log(&Entry { step: Some(1), window: Some(value.into()), ..entry }, Some(value.as_bytes())).unwrap();
}

/// Which of `values` are still in an entry or its picture.
fn left<'v>(vault: &Vault, values: &[&'v str]) -> Vec<&'v str> {
    let mut all = String::new();
    let read = |logged: Option<Logged>| {
        let picture = vault.logged_picture(logged.as_ref().unwrap().number)?.unwrap_or_default();
        all += &format!("{logged:?} {}", String::from_utf8_lossy(&picture));
        Ok(true)
    };
    vault.read_log(false, read).unwrap();
    values.iter().copied().filter(|value| all.contains(value)).collect()
}

#[test]
fn forgetting_erases_a_tasks_values_under_each_of_its_names_and_no_others() {
    let (_home, vault) = vault_with(0);
    let add = |task: &Task| drop(vault.add_task(task, IfTaken::Refuse, crate::Cause::Taught).unwrap());
    let rename = |old: &Task, name: &str| {
        vault.update_task(old, &Task { name: name.into(), ..old.clone() }, crate::Cause::Edited).unwrap()
    };
    add(&invoice("first"));
    log_value(&vault, Event::Action, "first", "Aubert");
    rename(&vault.task("first").unwrap().0, "other");
    let caller = "version = 2\nname = 'first'\nwindows = [{ program = 'a', title = 'b' }]\nsteps = [{ action = 'run', task = 'other' }]";
    add(&Task::from_toml(caller).unwrap());
    log_value(&vault, Event::Run, "first", "Blanc");
    log_value(&vault, Event::Action, "other", "Caron");
    log_value(&vault, Event::Run, "other", "Dumas");
    log_value(&vault, Event::Action, "other", "Evrard");
    rename(&vault.task("first").unwrap().0, "Été");
    vault.rotate_keys().unwrap();
    log_value(&vault, Event::Action, "Été", "Fabre");
    let consent =
        lea_core::Message::untranslated("An agent confirmed. Run the task « Été », which pays. Its values: Garcia.");
    vault.log(&Entry::new(Event::Approval, consent), None).unwrap();
    let before = vault.verify_log().unwrap();

    vault.forget_task("ete").unwrap();
    let values = ["Aubert", "Blanc", "Caron", "Dumas", "Evrard", "Fabre", "Garcia"];
    assert_eq!(left(&vault, &values), ["Aubert", "Dumas", "Evrard"]);
    let after = vault.verify_log().unwrap();
    assert_eq!((after.entries, after.fault), (before.entries + 1, None));
    assert_eq!(
        master_key::hex(&vault.row_where("NULL", "number = ?", [before.entries]).unwrap().unwrap().mac),
        before.seal
    );
    assert_eq!(vault.forget_task("ete").unwrap_err().code, lea_core::Code::UnknownTask);
    vault.maintain(now() + 100 * DAY).unwrap();
    assert_eq!(vault.verify_log().map(|own| (own.expired, own.fault)), Ok((after.entries, None)));
}

#[test]
fn tampering_shows_the_same_before_and_after_erasing() {
    for statements in [
        "UPDATE log SET picture = x'00' WHERE number = 2",
        "UPDATE log SET mac = zeroblob(32) WHERE number = 2",
        "UPDATE log SET sealed = (SELECT sealed FROM log WHERE number = 1) WHERE number = 2",
        "DELETE FROM log WHERE number = 2",
    ] {
        for is_before in [true, false] {
            let (_home, vault) = vault_with(0);
            ["Aubert", "Blanc", "Caron"].iter().for_each(|value| log_value(&vault, Event::Action, "queued", value));
            tamper(&vault, if is_before { statements } else { "" });
            vault.forget_task("queued").unwrap();
            tamper(&vault, if is_before { "" } else { statements });
            assert_eq!(fault(&vault).map(|(entry, _)| entry), Some(2), "{statements}");
        }
    }
}
