//! What Léa 0.1 stored opens and goes on. Its own binary wrote the files of `tests/stored/0.1`: never write them again.
//!
//! Their task `order` fills in the register, and its step 4, Pay, is approved. Of `march.csv`, line 2 is done, line 3 is
//! uncertain, line 4 was cut off by a kill, and line 5 was not started. In the queue, Morel is done and two rows wait.

use crate::desk::{App, Desk, Ran};
use crate::nats::{Nats, Operator};
use crate::register::{enter, rows, write};
use lea_store::Vault;
use serde_json::{Value, json};
use std::fs;

const SETTINGS: &str = "keyring = false\nkeep_days = 1000000";

fn stored(file: &str) -> String {
    format!("{}/tests/stored/0.1/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn desk_with(files: &[&str]) -> Desk {
    let desk = Desk::new();
    fs::create_dir(desk.display.home().join("vault")).unwrap();
    write(&desk, "vault/settings.toml", SETTINGS);
    files.iter().for_each(|file| write(&desk, &format!("vault/{file}"), fs::read(stored(file)).unwrap()));
    desk
}

fn open_register(desk: &Desk) -> App {
    desk.open("register", "Register", &["--twist", "pay"])
}

fn unseal(desk: &Desk, command: &str, file: &str) {
    let mut lea = desk.lea(&[command, &stored(file), "--json"]);
    Ran::of(lea.env("LEA_PASSPHRASE", "cheval agrafé").spawn().unwrap()).assert_done();
}

fn saved(app: &App) -> Vec<Value> {
    app.saved().iter().map(|record| json!([record["client"], record["amount"], record["urgent"]])).collect()
}

/// The approval, the memory of each target and the journal, as they were.
fn check_whole(desk: &Desk) {
    assert_eq!(desk.call(&["show", "order"]).events[0]["approved"], json!([4]));
    let statuses: Vec<Value> = rows(desk).iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, ["done", "uncertain", "pending"]);
    let vault = Vault::open(&desk.display.home().join("vault")).unwrap();
    let task = vault.task("order").unwrap().0;
    let is_remembered = |step| vault.recall("order", &task.memory_key(step).unwrap()) != Default::default();
    assert_eq!(task.steps.iter().map(is_remembered).collect::<Vec<_>>(), [true; 4]);
    assert_eq!(vault.verify_log().unwrap().fault, None);
}

#[test]
fn a_vault_goes_on_with_its_half_done_batch() {
    let desk = desk_with(&["vault.db", "vault.key", "log.anchor"]);
    check_whole(&desk);
    let app = open_register(&desk);
    enter(&desk, &stored("march.csv"), &[]).assert_stopped("rows_left");
    assert_eq!(saved(&app), [json!(["Petit", "3", true]), json!(["Blanc", "4", true])]);
}

#[test]
fn a_backup_is_restored_whole() {
    let desk = desk_with(&[]);
    unseal(&desk, "restore", "lea.backup");
    check_whole(&desk);
}

#[test]
fn an_export_runs_once_its_step_is_approved_here() {
    let desk = desk_with(&[]);
    unseal(&desk, "import", "order.lea");
    assert_eq!(desk.call(&["approve", "order"]).events[0]["approved"], json!([4]));
    let app = open_register(&desk);
    desk.run("order", &["Client=Roy", "Amount=8"]).assert_done();
    assert_eq!(saved(&app), [json!(["Roy", "8", true])]);
}

#[test]
fn a_half_done_queue_is_finished_by_a_worker() {
    let (desk, nats) = (desk_with(&[]), Nats::of(1));
    let lea = |arguments: &[&str]| Ran::of(desk.lea(arguments).arg("--json").envs(nats.variables()).spawn().unwrap());
    lea(&["queue", "status"]).assert_done();
    Operator::of(&nats).send(&fs::read(stored("queue.nats")).unwrap());
    let counts = || lea(&["queue", "status"]).events[0]["counts"].clone();
    lea_testkit::wait_until(
        "the sample",
        || matches!(counts(), counts if counts["done"] == 1 && counts["pending"] == 2),
    );
    let app = open_register(&desk);
    lea(&["worker", "--window", "Register", "--drain"]).assert_done();
    let mut saved = saved(&app);
    saved.sort_by_key(Value::to_string);
    assert_eq!(saved, [json!(["Caron", "6", true]), json!(["Dumas", "7", true])]);
    assert_eq!(counts()["done"], 3);
}
