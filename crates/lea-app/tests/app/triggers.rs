//! Work that starts by itself. The server's clock is the test's, and the desktop's is simulated.

use crate::harness::*;
use lea_app::triggers::{self, Server, Start};
use lea_core::Code;
use lea_store::{TriggerOptions, TriggerStatus};
use std::cell::{Cell, RefCell};
use std::fs;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

const THREE: &str = "Name;City\nAubert;Lyon\nCaron;Metz\nDumas;Pau\n";

struct Office<'u> {
    user: &'u User,
    server: RefCell<Server<'u>>,
    now: Cell<i64>,
}

impl<'u> Office<'u> {
    fn with(user: &'u User, start: Start) -> Self {
        let on_failure = Some(format!("cat >> {:?}", user.path("failures")));
        triggers::add(&user.vault, TASK, start, TriggerOptions { on_failure, ..TriggerOptions::default() }).unwrap();
        Self::restarted(user)
    }

    fn restarted(user: &'u User) -> Self {
        Self { user, server: Server::open(user.app()).unwrap().into(), now: lea_store::now().into() }
    }

    fn watching(user: &'u User) -> Self {
        Self::with(user, Start::Folder(user.path("in")))
    }

    fn drop_file(&self, name: &str, text: &str) {
        fs::write(self.user.path("in").join(name), text).unwrap();
    }

    fn wait(&self, seconds: usize) {
        for _ in 0..seconds {
            self.user.sim.wait(1000);
            self.server.borrow_mut().tick(self.now.replace(self.now.get() + 1000)).unwrap();
        }
    }

    fn files(&self, folder: &str) -> Vec<String> {
        let entries =
            fs::read_dir(self.user.path(folder)).into_iter().flatten().flatten().filter(|own| own.path().is_file());
        let mut names: Vec<String> = entries.map(|own| own.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn failures(&self) -> Vec<String> {
        let code =
            |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["code"].as_str().unwrap().to_owned();
        fs::read_to_string(self.user.path("failures")).unwrap_or_default().lines().map(code).collect()
    }
}

#[test]
fn a_half_copied_file_waits_for_its_end() {
    let user = User::taught();
    let office = Office::watching(&user);
    office.drop_file("cut.csv", &THREE[..THREE.len() - 2]);
    let mut open = fs::File::create(user.path("in/open.csv")).unwrap();
    open.write_all(b"Name;City\nEvrard;Albi\n").unwrap();
    office.drop_file("other.csv.part", THREE);
    office.wait(25);
    assert!(user.saved().is_empty());

    office.drop_file("cut.csv", THREE);
    open.write_all(b"Faure;Dax").unwrap();
    drop(open);
    office.wait(40);
    assert_eq!(user.saved(), ["Aubert", "Caron", "Dumas", "Evrard", "Faure"]);
    assert_eq!(user.sim.app().saved()[2], "Name=Dumas; City=Pau");
    assert_eq!(office.files("in"), ["other.csv.part"]);
    assert_eq!(office.files("in/done"), ["cut.csv", "cut.results.csv", "open.csv", "open.results.csv"]);
}

#[test]
fn the_same_file_twice_enters_no_row_twice() {
    let user = User::taught();
    let office = Office::watching(&user);
    for name in ["rows.csv", "rows.csv", "rows - Copy.csv"] {
        office.drop_file(name, THREE);
        office.wait(15);
    }
    assert_eq!(user.saved(), ["Aubert", "Caron", "Dumas"]);
    assert!(office.files("in").is_empty() && office.files("in/done").contains(&"rows (2).csv".into()));

    office.drop_file("rows.csv", "Name;City\nEvrard;Albi\nFaure;Dax\n");
    office.wait(15);
    assert_eq!(user.saved()[3..], ["Evrard", "Faure"]);
}

#[test]
fn a_bad_file_is_put_aside_with_the_reason_and_the_next_goes_in() {
    let user = User::taught();
    let office = Office::watching(&user);
    office.drop_file("bad.csv", "Item;Price\nPen;2\n");
    office.drop_file("some.csv", "Name;City\nAubert;Atlantis\nCaron;Metz\n");
    office.wait(15);
    assert_eq!(user.saved(), ["Caron"]);
    assert_eq!(
        office.files("in/failed"),
        ["bad.csv", "bad.error.txt", "some.csv", "some.error.txt", "some.results.csv"]
    );
    assert!(fs::read_to_string(user.path("in/failed/bad.error.txt")).unwrap().contains("no column for « Name »"));
    assert_eq!(office.failures(), ["missing_column", "rows_left"]);
}

#[test]
fn a_kill_in_mid_file_loses_no_row_and_doubles_none() {
    for (step, folder) in [(1, "in/done"), (3, "in/failed")] {
        let user = User::taught();
        let office = Office::watching(&user);
        office.drop_file("rows.csv", THREE);
        user.kill_after.set(Some((3, step)));
        assert!(catch_unwind(AssertUnwindSafe(|| office.wait(15))).is_err());
        let office = Office::restarted(&user);
        office.wait(15);
        assert_eq!(user.saved(), ["Aubert", "Caron", "Dumas"]);
        assert!(office.files(folder).contains(&"rows.csv".into()));
    }
}

#[test]
fn work_waits_for_the_persons_hands_and_for_the_application() {
    let user = User::taught();
    let office = Office::watching(&user);
    office.drop_file("rows.csv", THREE);
    (0..10).fold(user.sim.person(), |person, _| person.point("Name").pause(500).point("City").pause(500));
    office.wait(20);
    assert_eq!(user.sim.app().value("Name"), "");
    assert!(user.sim.app().saved().is_empty());

    user.sim.app().close();
    office.wait(60);
    assert_eq!((office.files("in"), office.failures()), (vec!["rows.csv".into()], vec!["no_window".into()]));
    user.sim.app().open(admission());
    office.wait(90);
    assert_eq!(user.saved(), ["Aubert", "Caron", "Dumas"]);
}

#[test]
fn a_late_time_runs_once_and_one_that_is_too_late_is_reported() {
    let user = User::taught();
    let office = Office::with(&user, Start::Schedule { cron: "* * * * *".into(), data: None });
    // On a minute, so that the next one is a minute away.
    office.now.set((office.now.get() / 60_000 + 30) * 60_000);
    office.wait(50);
    assert_eq!((user.saved().len(), office.failures().len()), (1, 0));

    office.now.set((office.now.get() / 60_000 + 600) * 60_000);
    office.wait(1);
    assert_eq!(user.vault.triggers().unwrap()[0].last.as_ref().unwrap().status, TriggerStatus::Failed);
    office.wait(50);
    assert_eq!((user.saved().len(), office.failures()), (2, vec!["missed".into()]));
}

#[test]
fn a_trigger_that_could_not_work_is_refused_when_it_is_added() {
    let user = User::taught();
    let add = |start, values: &[(&str, &str)]| {
        let options = TriggerOptions { values: options(values).values, ..TriggerOptions::default() };
        triggers::add(&user.vault, TASK, start, options).err().map(|error| error.code)
    };
    let daily = || Start::Schedule { cron: "0 8 * * *".into(), data: None };
    assert_eq!(add(daily(), &[("Name", "Aubert")]), Some(Code::MissingValue));
    assert_eq!(add(daily(), &[("Nom", "Aubert")]), Some(Code::UnknownParameter));
    assert_eq!(add(Start::Folder(user.path("no/such")), &[]), Some(Code::CannotWrite));
    assert_eq!(add(Start::Folder(user.vault.home().into()), &[]), Some(Code::BadTrigger));
    assert_eq!([(); 2].map(|()| add(Start::Folder(user.path("in")), &[])), [None, Some(Code::BadTrigger)]);
}
