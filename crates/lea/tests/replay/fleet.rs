//! Workers that empty a queue into a real application.

use crate::crew::{self, Mishap, Worker, ask, call, newcomer, told};
use crate::nats::Nats;
use crate::register::{self, entered};
use lea_testkit::wait_until;
use serde_json::{Value, json};

#[test]
fn no_row_is_saved_twice_or_lost_when_workers_and_servers_fail() {
    crew::enter_through(&[Mishap::Kill, Mishap::Freeze, Mishap::Restart, Mishap::Kill, Mishap::LoseNode], 16);
}

#[test]
fn a_worker_needs_no_teaching_and_keeps_to_its_own_rules() {
    let (nats, (teacher, taught)) = (Nats::of(1), register::taught(""));
    teacher.hurry("order");
    register::write(&teacher, "rows.csv", "client;amount;note\nRoy;12; a\nMartin;douze; b\nZoé;7,5; c\n");
    ask(&teacher, &nats, &["queue", "push", "order", "--data", "rows.csv", "--verify", "touch verified"]);
    let counts = || ask(&teacher, &nats, &["queue", "status"])["counts"].clone();
    let (desk, app) = newcomer("");

    // Neither an absent window nor another one costs a row anything.
    desk.scene("twins", "");
    call(&desk, &nats, &["worker", "--window", "Nowhere", "--drain", "--wait=0"]).assert_stopped("no_window");
    call(&desk, &nats, &["worker", "--window", "twins", "--drain", "--wait=0"]).assert_stopped("no_window");
    assert_eq!((&counts()["pending"], app.saved().len()), (&json!(3), 0));

    call(&desk, &nats, &["worker", "--window", "Register", "--drain"]).assert_done();
    let clients: Vec<Value> = app.saved().iter().map(|row| row["client"].clone()).collect();
    assert_eq!(clients, ["Roy", "Zoé"]);
    app.assert_saved(2, json!({"amount": "7,5", "note": "Called on Monday. c"}));
    assert!(!desk.display.home().join("verified").exists());
    let refused = &ask(&teacher, &nats, &["queue", "results"])["rows"][1];
    assert!(
        refused["status"] == "refused" && refused["reason"].as_str().unwrap().contains("amount is invalid"),
        "{refused}"
    );

    // The stop key holds a worker too.
    register::write(&teacher, "more.csv", "client;amount;note\nPetit;3; d\n");
    ask(&teacher, &nats, &["queue", "push", "order", "--data", "more.csv", "--verify", "touch verified"]);
    desk.output(&["stop"]);
    assert_eq!(call(&desk, &nats, &["worker", "--window", "Register", "--drain"]).code, 4);
    desk.output(&["resume"]);
    call(&desk, &nats, &["worker", "--window", "Register", "--drain", "--allow-commands"]).assert_done();
    app.assert_saved(3, json!({"client": "Petit"}));
    assert!(desk.display.home().join("verified").exists() && entered(&taught).is_empty());
}

#[test]
fn a_worker_that_has_lost_the_server_saves_nothing_until_it_is_back() {
    let (mut nats, (desk, app)) = (Nats::of(1), register::taught(""));
    register::write(&desk, "rows.csv", format!("client;amount;note\nRoy;12; {}\n", "Long. ".repeat(12)));
    ask(&desk, &nats, &["queue", "push", "order", "--data", "rows.csv", "--lease=3"]);
    let worker = Worker::start(&desk, &nats);
    while !told(&desk).contains(r#""event":"step""#) {
        assert!(!told(&desk).contains("error"), "{}", told(&desk));
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    worker.signal("-STOP");
    nats.kill(0);
    worker.signal("-CONT");
    std::thread::sleep(std::time::Duration::from_secs(5));
    assert_eq!(app.presses(), ["save"], "only the demonstration's");

    nats.start(0);
    wait_until("the row", || ask(&desk, &nats, &["queue", "status"])["counts"]["done"] == 1);
    app.assert_saved(2, json!({"client": "Roy", "note": format!("Called on Monday. {}", "Long. ".repeat(12))}));
}

#[test]
fn one_command_works_on_private_desktops() {
    let (nats, (desk, _)) = (Nats::of(1), register::taught(""));
    let records = crew::push(&desk, &nats, 4);
    let register = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/apps/register.py");
    let launch = format!("mkdir -p $LEA_DESKTOP; exec /usr/bin/python3 -B '{register}' $LEA_DESKTOP --title Register");
    let mut lea =
        crew::lea(&desk, &nats, &["worker", "--window=Register", "--drain", "--desktops=2", "--launch", &launch]);
    crate::desk::Ran::of(lea.env_remove("DISPLAY").spawn().unwrap()).assert_done();
    let saved = |folder| std::fs::read_to_string(desk.display.home().join(folder)).unwrap_or_default();
    let saved = saved("1/saved.jsonl") + &saved("2/saved.jsonl");
    let saved: Vec<Value> = saved.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(saved.len() == 4 && records.iter().all(|record| saved.contains(record)), "{saved:?}");
}
