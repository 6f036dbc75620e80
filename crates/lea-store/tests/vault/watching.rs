//! What watching keeps: observed steps, standings, and their settings.

use super::{PASSPHRASE, bytes_under, contains, home, raw, sample};
use lea_core::{Code, Correction, Error, Finding, Mode, Observation, Share, TrustRecord, ValueStats, msg};
use lea_store::{IfTaken, Vault, now};
use std::fs;

const DAY: i64 = 24 * 3600 * 1000;

/// « Client » is set to « Dupont ».
fn observation(time: i64) -> Observation {
    let mut task = sample("");
    let (step, parameters) = (task.steps.remove(0), vec![task.parameters.remove(0)]);
    let (sources, dialogs) = Default::default();
    Observation { time, windows: task.windows, step, parameters, sources, dialogs, was_in_reach: true, by_lea: false }
}

fn observed(vault: &Vault) -> Vec<Observation> {
    vault.observation_numbers().unwrap().into_iter().map(|number| vault.observation(number).unwrap()).collect()
}

fn standing() -> TrustRecord {
    TrustRecord {
        observations: 7,
        verdicts: vec![true, false],
        confidences: vec![(5, 0.9375)],
        corrections: vec![Correction { time: 5, step: 2, text: msg!("Not Mrs Durand", "Pas Mme Durand") }],
        seconds_by_hand: Some(12.5),
        found: Some(Finding { digest: u64::MAX, occurrences: 3 }),
        habits: [("Client".into(), ValueStats { shortest: Some(3), ..ValueStats::default() })].into(),
        ..TrustRecord::default()
    }
}

#[test]
fn both_are_sealed_and_survive_a_rotation_and_a_backup() {
    let (first, second, steps) = (home(""), home(""), [observation(now()), observation(now())]);
    let vault = Vault::open(first.path()).unwrap();
    vault.add_found_task(&sample("found"), &standing()).unwrap();
    vault.add_observations(&steps).unwrap();
    let bytes = bytes_under(first.path());
    for text in ["Dupont", "Client", "Billing", "Durand", "verdicts", &steps[0].time.to_string()] {
        assert!(!contains(&bytes, text.as_bytes()), "{text}");
    }

    vault.rotate_keys().unwrap();
    let file = first.path().join("lea.backup");
    fs::write(&file, vault.backup(PASSPHRASE).unwrap()).unwrap();
    let (restored, _) =
        lea_store::restore(second.path(), (&file, &std::fs::read(&file).unwrap()), false, || Ok(PASSPHRASE.into()))
            .unwrap();
    for vault in [Vault::open(first.path()).unwrap(), restored] {
        assert_eq!(observed(&vault), steps);
        assert_eq!((vault.trust("found").unwrap(), vault.task("found").unwrap().1), (standing(), Mode::Shadow));
    }
}

#[test]
fn observations_expire_or_are_erased_and_leave_nothing_in_the_file() {
    let (home, ages) = (home(""), [31, 20, 2, 1]);
    let steps = ages.map(|days| observation(now() - days * DAY));
    let vault = Vault::open(home.path()).unwrap();
    vault.add_observations(&steps).unwrap();
    assert_eq!(observed(&vault), steps[1..]);
    let query = "SELECT substr(sealed, 1, 24) FROM records WHERE kind = 'observation'";
    let sealed: Vec<Vec<u8>> =
        raw(&home).prepare(query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    let remaining = || sealed.iter().filter(|start| contains(&bytes_under(home.path()), start)).count();
    assert_eq!(remaining(), 3);
    drop(vault);

    fs::write(home.path().join("settings.toml"), "keyring = false\n[watch]\nkeep_days = 10").unwrap();
    let vault = Vault::open(home.path()).unwrap();
    assert_eq!(observed(&vault), steps[2..]);
    assert_eq!(vault.forget_observations(|step| step.time == steps[3].time), Ok(1));
    assert_eq!((observed(&vault), remaining()), (steps[2..3].to_vec(), 1));
}

#[test]
fn only_the_newest_observations_are_kept() {
    let (home, steps) = (home(""), [4, 3, 2, 1, 0].map(|age| observation(now() - age * DAY)));
    let vault = Vault::open(home.path()).unwrap();
    vault.add_observations(&steps[..3]).unwrap();
    // Sealing thousands is slow in a debug build.
    let fill = "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < 4997)
        INSERT INTO records (kind, lookup, key, sealed)
        SELECT 'observation', randomblob(32), (SELECT max(key) FROM records), x'00' FROM numbers";
    raw(&home).execute(fill, []).unwrap();
    vault.add_observations(&steps[3..]).unwrap();
    let numbers = vault.observation_numbers().unwrap();
    let ends = [numbers[0], numbers[4999]].map(|number| vault.observation(number).unwrap());
    assert_eq!((numbers.len(), ends), (5000, [steps[2].clone(), steps[4].clone()]));
}

#[test]
fn a_standing_follows_a_renamed_task_and_not_a_replaced_one() {
    let home = home("");
    let vault = Vault::open(home.path()).unwrap();
    let kept = |name| (vault.trust(name).unwrap(), vault.task(name).unwrap().1);
    vault.add_found_task(&sample("before"), &standing()).unwrap();
    let promote = |outcome| {
        vault.change_trust("before", |standing, mode| {
            (standing.observations, *mode) = (8, Mode::Autopilot);
            outcome
        })
    };
    assert!(promote(Err(Error::internal("refused"))).is_err());
    assert_eq!(kept("before"), (standing(), Mode::Shadow));
    promote(Ok(Vec::new())).unwrap();

    vault.update_task(&sample("before"), &sample("after"), lea_store::Cause::Edited).unwrap();
    assert_eq!(kept("after"), (TrustRecord { observations: 8, ..standing() }, Mode::Autopilot));
    vault.add_task(&sample("after"), IfTaken::Replace, lea_store::Cause::Taught).unwrap();
    assert_eq!(kept("after"), (TrustRecord::default(), Mode::Assist));
}

#[test]
fn thresholds_are_read_and_a_bad_one_is_named_by_its_line() {
    let good = home("[watch]\nassist_observations = 2\nleast_confidence = 1");
    let read = Vault::open(good.path()).unwrap().settings().watch.clone();
    assert_eq!((read.assist_observations.get(), read.least_confidence), (2, Share(1.0)));
    assert_eq!((read.autopilot_observations.get(), read.least_concordance), (20, Share(0.85)));
    for (line, complaint) in [
        ("least_confidence = 90", "from 0 to 1"),
        ("alert_corrections = nan", "from 0 to 1"),
        ("suggestions = 0", "nonzero"),
        ("sugestions = 5", "unknown field"),
    ] {
        let error = Vault::open(home(&format!("[watch]\n{line}")).path()).err().unwrap();
        let cause = error.cause.to_string();
        assert!(error.code == Code::BadSettings && cause.contains("line 4") && cause.contains(complaint), "{cause}");
    }
}
