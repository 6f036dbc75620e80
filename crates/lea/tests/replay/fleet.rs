//! Workers that empty a queue into a real application.

use crate::crew::{self, Mishap, Worker, ask, call, newcomer, told};
use crate::desk::{Desk, Ran};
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
    let _worker = Worker::start(&desk, &nats);
    while !told(&desk).contains(r#""event":"step""#) {
        assert!(!told(&desk).contains("error"), "{}", told(&desk));
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    nats.kill(0);
    std::thread::sleep(std::time::Duration::from_secs(5));
    assert_eq!(app.presses(), ["save"], "only the demonstration's");

    nats.start(0);
    wait_until("the row", || ask(&desk, &nats, &["queue", "status"])["counts"]["done"] == 1);
    app.assert_saved(2, json!({"client": "Roy", "note": format!("Called on Monday. {}", "Long. ".repeat(12))}));
}

#[test]
fn an_approval_travels_and_a_secret_does_not() {
    let (nats, teacher, desk) = (Nats::of(1), Desk::new(), Desk::new());
    let open = |desk: &Desk| [desk.scene("login", ""), desk.scene("till", "Payer")];
    let [login, till] = open(&teacher);
    for (task, window, app, field, button) in
        [("login", "login", &login, "password", "login"), ("pay", "till", &till, "client", "save")]
    {
        teacher.display.xdotool(&["windowactivate", "--sync", &app.window]);
        teacher.teach(task, &[window], |person| {
            person.clicks(app, field).types("Dupont").clicks(app, button);
            app.wait_for_save(1);
        });
    }
    let [login, till] = open(&desk);
    let worker = |window| crew::lea(&desk, &nats, &["worker", "--window", window, "--drain", "--wait=0"]);
    register::write(&teacher, "rows.csv", "client;code\nRoy;theirs\n");
    ask(&teacher, &nats, &["queue", "push", "pay", "--data", "rows.csv"]);
    Ran::of(worker("till").spawn().unwrap()).assert_stopped("needs_approval");
    teacher.output(&["approve", "pay"]);
    assert_eq!(ask(&teacher, &nats, &["queue", "push", "pay", "--data", "rows.csv"])["updated"], 1);
    Ran::of(worker("till").spawn().unwrap()).assert_done();
    till.assert_saved(1, json!({"client": "Roy"}));

    ask(&teacher, &nats, &["queue", "push", "login", "--data", "rows.csv"]);
    Ran::of(worker("login").spawn().unwrap()).assert_stopped("missing_secret");
    Ran::of(worker("login").env("LEA_SECRET_CODE", "ours").spawn().unwrap()).assert_done();
    login.assert_saved(1, json!({"password": "ours"}));
}

#[test]
#[ignore = "long"]
fn a_row_that_keeps_failing_is_set_aside_and_holds_up_no_other() {
    let (nats, desk) = (Nats::of(1), Desk::new());
    let app = desk.scene("worklist", "");
    desk.teach("work", &["worklist"], |person| {
        person.clicks(&app, "tick FAC-1038").clicks(&app, "FAC-1038");
        app.wait_for_presses(2);
    });
    desk.hurry_search("work");
    register::write(&desk, "rows.csv", "invoice\nFAC-1034\nFAC-2041\n");
    ask(&desk, &nats, &["queue", "push", "work", "--data", "rows.csv"]);
    call(&desk, &nats, &["worker", "--window", "worklist", "--drain"]).assert_done();
    assert_eq!(app.presses()[2..], ["tick FAC-2041", "FAC-2041"]);
    let absent = &ask(&desk, &nats, &["queue", "results"])["rows"][0];
    assert_eq!([&absent["status"], &absent["code"]], ["refused", "not_found"]);
    assert_eq!(ask(&desk, &nats, &["queue", "retry"])["changed"], 1);
}

#[test]
fn one_command_works_on_private_desktops() {
    let (nats, (desk, _)) = (Nats::of(1), register::taught(""));
    let records = crew::push(&desk, &nats, 4);
    let register = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/apps/register.py");
    let launch = format!("mkdir -p $LEA_DESKTOP; exec /usr/bin/python3 -B '{register}' $LEA_DESKTOP --title Register");
    let mut lea =
        crew::lea(&desk, &nats, &["worker", "--window=Register", "--drain", "--desktops=2", "--launch", &launch]);
    Ran::of(lea.env_remove("DISPLAY").spawn().unwrap()).assert_done();
    let saved = |folder| std::fs::read_to_string(desk.display.home().join(folder)).unwrap_or_default();
    let saved = saved("1/saved.jsonl") + &saved("2/saved.jsonl");
    let saved: Vec<Value> = saved.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(saved.len() == 4 && records.iter().all(|record| saved.contains(record)), "{saved:?}");
}
