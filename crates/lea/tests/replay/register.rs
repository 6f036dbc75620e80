//! The register of orders, the task that fills it, and a batch that is killed over and over.

use crate::desk::{App, Desk, Ran};
use lea_testkit::wait_until;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::time::Duration;

pub const STANDING_NOTE: &str = "Called on Monday.";

/// Teaches `order`: two fields, a tick, a text added to the note, and Save.
pub fn taught(twist: &str) -> (Desk, App) {
    let desk = Desk::new();
    let app = desk.open("register", "Register", &["--twist", twist]);
    desk.teach("order", &["Register"], |person| {
        person.clicks(&app, "client").types("Dupont").presses("Tab").types("45").clicks(&app, "urgent");
        person.clicks(&app, "note").presses("ctrl+End").types(" Call back.").clicks(&app, "save");
        app.wait_for_save(1);
    });
    (desk, app)
}

pub fn write(desk: &Desk, file: &str, content: impl AsRef<[u8]>) {
    std::fs::write(desk.display.home().join(file), content).unwrap();
}

pub fn enter(desk: &Desk, file: &str, options: &[&str]) -> Ran {
    desk.call(&[&["run", "order", "--unattended", "--data", file], options].concat())
}

/// What the register saved after the demonstration.
pub fn entered(app: &App) -> Vec<Value> {
    app.saved().split_off(1)
}

pub fn rows(desk: &Desk) -> Vec<Value> {
    desk.call(&["rows", "order"]).events[0]["rows"].as_array().cloned().unwrap_or_default()
}

/// Enters `count` rows with `kills` kills at random moments, and re-sorts the file after each. Checks the register's
/// own records, and gives how many rows are uncertain and how many of those were saved.
pub fn enter_through_kills(desk: &Desk, app: &App, count: usize, kills: usize) -> (usize, usize) {
    let mut random = fastrand::Rng::with_seed(count as u64);
    let record = |number: usize| {
        let name = ["Lefèvre", "Martin", "Nguyen", "Da Silva", "Roy"][number % 5];
        json!({
            "client": format!("{name} {number}"), "amount": format!("00{number},50"), "urgent": number.is_multiple_of(3),
            "note": format!("{STANDING_NOTE} Reçu le {} mars.", number % 28 + 1),
        })
    };
    let mut records: Vec<Value> = (1..=count).map(record).collect();
    let mut save_file = |random: &mut fastrand::Rng| {
        random.shuffle(&mut records);
        let line = |row: &Value| {
            let [client, amount, note] = ["client", "amount", "note"].map(|name| row[name].as_str().unwrap());
            format!("{client};{amount};{};{}\r\n", row["urgent"], &note[STANDING_NOTE.len()..])
        };
        write(
            desk,
            "many.csv",
            format!("client;amount;urgent;note\r\n{}", records.iter().map(line).collect::<String>()),
        );
    };
    for _ in 0..kills {
        save_file(&mut random);
        let mut lea = desk.lea(&["run", "order", "--json", "--unattended", "--data", "many.csv"]).spawn().unwrap();
        let mut events = BufReader::new(lea.stdout.take().unwrap()).lines().map(Result::unwrap);
        // Each row has five steps.
        let steps = random.usize(..count * 5 * 3 / 2 / kills);
        events.by_ref().filter(|line| line.contains(r#""event":"step""#)).take(steps).for_each(drop);
        std::thread::sleep(Duration::from_millis(random.u64(..250)));
        lea.kill().unwrap();
        let last = events.last().unwrap_or_default();
        lea.wait().unwrap();
        assert!(!last.contains("\"error\"") || last.contains("rows_left"), "{last}");
    }
    let ran = enter(desk, "many.csv", &[]);
    assert!(ran.code == 0 || ran.printed.contains("rows_left"), "{}", ran.printed);

    let listed = rows(desk);
    let done = listed.iter().filter(|row| row["status"] == "done").count();
    wait_until("the register's records", || entered(app).len() >= done);
    let (saved, mut uncertain) = (entered(app), (0, 0));
    assert_eq!(listed.len(), count);
    assert_eq!(saved.iter().find(|row| !records.contains(row)), None, "a wrong record");
    for record in &records {
        let copies = saved.iter().filter(|row| *row == record).count();
        let row = listed.iter().find(|row| row["values"]["Client"] == record["client"]).unwrap();
        match row["status"].as_str().unwrap() {
            "done" if copies == 1 => {}
            "uncertain" if copies <= 1 => uncertain = (uncertain.0 + 1, uncertain.1 + copies),
            _ => panic!("saved {copies} times: {row}"),
        }
    }
    assert!(uncertain.0 <= kills);
    uncertain
}
