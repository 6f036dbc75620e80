//! Lines, worklists, branches, formulas, checks and tables, each judged by what the form saved.

use crate::harness::*;
use crate::nats::Nats;
use crate::worker::open_queue;
use lea_app::edit::{add_check, choose_rows, set_formula};
use lea_app::extract::{ExtractOptions, IfExists, TableFile, extract};
use lea_app::queue::push;
use lea_app::rows::{BatchOptions, enter};
use lea_app::run::run;
use lea_core::{Action, Code, Condition, Task};
use lea_sheets::Source;
use lea_sim::{Form, Person, Widget};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

fn actions(user: &User) -> String {
    let task = user.vault.task(TASK).unwrap().0;
    task.in_words().iter().for_each(|line| println!("taught: {line}"));
    task.steps.iter().map(|step| step.action.name()).collect::<Vec<_>>().join(" ")
}

fn edit(user: &User, change: impl FnOnce(&mut Task)) {
    let old = user.vault.task(TASK).unwrap().0;
    let mut new = old.clone();
    change(&mut new);
    user.vault.update_task(&old, &new, lea_store::Cause::Edited).unwrap();
}

fn ending(user: &User, values: &[(&str, &str)]) -> Option<Code> {
    let error = run(user.app(), &options(values)).map_or_else(Some, |outcome| outcome.error());
    error.inspect(|error| println!("{error}")).map(|error| error.code)
}

fn file(user: &User, text: &str, key: Option<&str>) -> Option<Code> {
    let data = Source::Memory { name: "orders.csv".into(), bytes: text.as_bytes().into() };
    let file = BatchOptions { key: key.map(str::to_owned), keep_going: true, ..BatchOptions::of(data) };
    let error = enter(user.app(), &options(&[]), &file).map_or_else(Some, |outcome| outcome.error);
    error.inspect(|error| println!("{error}")).map(|error| error.code)
}

type Log = Arc<Mutex<Vec<String>>>;

/// Each line is typed in the same two boxes, and added to a table. `orders` gets what Save stores.
fn order_form(orders: &Log) -> Form {
    let (lines, orders) = (Log::default(), orders.clone());
    let added = lines.clone();
    let add = Widget::button("Add line").on_press(move |app| {
        let mut lines = added.lock().unwrap();
        lines.push(format!("{}|{}", app.value("Item"), app.value("Count")));
        app.set_items("Lines", &lines.iter().map(String::as_str).collect::<Vec<_>>());
        ["Item", "Count"].into_iter().for_each(|label| app.set(label, ""));
    });
    let save = Widget::button("Save").on_press(move |app| {
        let mut orders = orders.lock().unwrap();
        orders.push(format!("{}: {}", app.value("Client"), std::mem::take(&mut *lines.lock().unwrap()).join(" ")));
        app.clear();
        app.status(&format!("Order {} saved", 40 + orders.len()));
    });
    let table = Widget::table("Lines", "Article|Units", &[""; 0]);
    Form::new(TITLE, [Widget::field("Client"), Widget::field("Item"), Widget::field("Count"), add, table, save])
}

fn with_orders() -> (User, Log) {
    let orders = Log::default();
    let user = User::taught_on(order_form(&orders), |person| {
        let first = person.fill("Client", "Morel").fill("Item", "Gauze").fill("Count", "12").click("Add line");
        first.fill("Item", "Syringe").fill("Count", "30").click("Add line").click("Save")
    });
    assert_eq!(actions(&user), "set each_line set set click end click");
    orders.lock().unwrap().clear();
    (user, orders)
}

const ORDERS: &str = "Order;Client;Item;Count\nA;Aubert;Mask;45\nB;Caron;Tape;27\nA;;Gown;18\nA;Aubert;Swab;64\n";

#[test]
fn rows_that_share_a_key_are_the_lines_of_one_record() {
    let (user, orders) = with_orders();
    for _ in 0..2 {
        assert_eq!(file(&user, ORDERS, Some("Order")), None);
        assert_eq!(*orders.lock().unwrap(), ["Aubert: Mask|45 Gown|18 Swab|64", "Caron: Tape|27"]);
    }
}

#[test]
fn a_record_with_lines_is_one_row_of_the_queue() {
    let ((user, orders), nats) = (with_orders(), Nats::of(1));
    let (queue, data) =
        (open_queue(&nats).unwrap(), Source::Memory { name: "orders.csv".into(), bytes: ORDERS.as_bytes().into() });
    let file = BatchOptions { key: Some("Order".into()), ..BatchOptions::of(data) };
    push(user.app(), (&options(&[]), &file), 120, &queue).unwrap();
    user.drain(&queue).unwrap();
    assert_eq!(*orders.lock().unwrap(), ["Aubert: Mask|45 Gown|18 Swab|64", "Caron: Tape|27"]);
}

#[test]
fn a_line_that_repeats_a_part_of_its_record_is_no_record_of_its_own() {
    let (user, _) = with_orders();
    edit(&user, |task| set_formula(task, "Client", Some("{Title} & {Surname}")).unwrap());
    assert_eq!(file(&user, "Title;Surname;Item;Count\nDr;Roux;Mask;45\n;Roux;Tape;27\n", None), Some(Code::BadKey));
}

#[test]
fn a_record_that_is_not_clear_is_refused_before_any_input() {
    let (user, _) = with_orders();
    assert_eq!(file(&user, &ORDERS.replace("A;;", "A;Dumas;"), Some("Order")), Some(Code::BadLines));
    assert_eq!(file(&user, ORDERS, None), Some(Code::BadKey));
    let uneven =
        [("Client", "Roux"), ("Item", "Mask"), ("Item", "Tape"), ("Item", "Gown"), ("Count", "5"), ("Count", "6")];
    assert_eq!(ending(&user, &uneven), Some(Code::BadLines));
    assert_eq!(user.sim.inputs(), 0);
}

#[test]
fn the_lines_of_a_record_that_was_cut_off_never_join_the_next() {
    let (user, orders) = with_orders();
    user.kill_after.set(Some((2, 5)));
    assert!(catch_unwind(AssertUnwindSafe(|| file(&user, ORDERS, Some("Order")))).is_err());
    assert!(file(&user, ORDERS, Some("Order")).is_some());
    assert_eq!(*orders.lock().unwrap(), [""; 0]);
}

const STOCK: [&str; 14] = [
    "Gauze|Sold out",
    "Masks|Plenty",
    "Syringe|Sold out",
    "Gloves|Plenty",
    "Tape|Sold out",
    "Gown|Plenty",
    "Swab|Plenty",
    "Splint|Plenty",
    "Needle|Plenty",
    "Sling|Sold out",
    "Plaster|Plenty",
    "Cotton|Plenty",
    "Probe|Plenty",
    "Razor|Sold out",
];

/// A row that is ordered stays in the list, so only its name tells that it is done.
fn stock_form() -> Form {
    let order = Widget::button("Save").on_press(|app| {
        app.save();
        app.status(&format!("Order {} saved", 40 + app.saved().len()));
    });
    Form::new(TITLE, [Widget::table("Goods", "Article|Stock", &STOCK), order])
}

fn with_worklist() -> User {
    let user =
        User::taught_on(stock_form(), |person| person.click("Gauze").click("Save").click("Syringe").click("Save"));
    assert_eq!(actions(&user), "each_row choose_row click end");
    user
}

fn articles(user: &User) -> String {
    user.saved().iter().map(|row| row.split('|').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_row_that_one_cell_sets_apart_is_done_once() {
    let user = with_worklist();
    assert_eq!(ending(&user, &[]), None);
    assert_eq!(articles(&user), "Gauze Syringe Tape Sling Razor");
}

#[test]
fn the_rows_of_a_loop_can_be_changed() {
    let user = with_worklist();
    edit(&user, |task| choose_rows(task, Some([("Article".into(), "Probe".into())].into()), None).unwrap());
    assert_eq!(ending(&user, &[]), None);
    assert_eq!(articles(&user), "Probe");
}

#[test]
fn a_worklist_goes_on_after_a_kill_and_repeats_no_row() {
    let user = with_worklist();
    user.kill_after.set(Some((0, 3)));
    assert!(catch_unwind(AssertUnwindSafe(|| ending(&user, &[]))).is_err());
    assert_eq!(articles(&user), "Gauze");
    ending(&user, &[]);
    assert_eq!(articles(&user), "Gauze Syringe Tape Sling Razor");
}

#[test]
fn a_table_is_copied_whole_with_its_equal_rows() {
    let rows = [&STOCK[..9], &STOCK[8..]].concat();
    let user = User::at_work(Form::new(TITLE, [Widget::table("Goods", "Article|Stock", &rows)]));
    let (path, options) = (user.path("stock.jsonl"), ExtractOptions { window: TITLE.into(), column: None, next: None });
    let copied = extract(user.app(), &options, &mut TableFile::new(&user.vault, &path, IfExists::Replace).unwrap());
    assert_eq!(copied.unwrap().rows, 15);
    let line = |row: &&str| format!("{{\"Article\":\"{}\"}}\n", row.replace('|', "\",\"Stock\":\""));
    assert_eq!(std::fs::read_to_string(path).unwrap(), rows.iter().map(line).collect::<String>());
}

#[test]
fn a_window_with_no_table_leaves_no_file() {
    let user = User::at_work(admission());
    let (path, options) = (user.path("none.csv"), ExtractOptions { window: TITLE.into(), column: None, next: None });
    let copied = extract(user.app(), &options, &mut TableFile::new(&user.vault, &path, IfExists::Replace).unwrap());
    assert_eq!((copied.unwrap_err().code, path.exists()), (Code::NoTable, false));
}

#[test]
fn a_value_is_worked_out_from_others() {
    let user = User::taught();
    edit(&user, |task| set_formula(task, "City", Some(r#"lookup({Code}, "44 = Nantes; 29 = Brest")"#)).unwrap());
    assert_eq!(file(&user, "Name;Code\nAubert;29\nCaron;75\n", None), Some(Code::BadFormula));
    assert_eq!(user.sim.inputs(), 0);
    assert_eq!(file(&user, "Name;Code\nAubert;29\nCaron;44\n", None), None);
    assert_eq!(user.sim.app().saved(), ["Name=Aubert; City=Brest", "Name=Caron; City=Nantes"]);
}

#[test]
fn a_check_stops_or_skips_before_the_save() {
    let user = User::taught();
    let stop = Condition { unless_true: Some(r#"{City} <> "Paris""#.into()), ..Condition::default() };
    let skip = Condition { if_true: Some(r#"{Name} = "Caron""#.into()), ..Condition::default() };
    edit(&user, |task| assert_eq!(add_check(task, Action::Stop {}, stop, None).unwrap(), 3));
    edit(&user, |task| assert_eq!(add_check(task, Action::Skip {}, skip, Some(1)).unwrap(), 1));
    assert_eq!(file(&user, "Name;City\nAubert;Lyon\nCaron;Metz\nDumas;Pau\n", None), None);
    assert_eq!(ending(&user, &[("Name", "Roux"), ("City", "Paris")]), Some(Code::CheckFailed));
    assert_eq!(user.saved(), ["Aubert", "Dumas"]);
}

#[test]
fn a_record_that_the_search_finds_is_dropped_and_a_task_with_no_search_is_refused() {
    let listed = |name: &str| Condition { if_listed: Some(name.into()), ..Condition::default() };
    let mut plain = User::taught().vault.task(TASK).unwrap().0;
    assert_eq!(add_check(&mut plain, Action::Skip {}, listed("City"), None).unwrap_err().code, Code::BadTask);

    let search = Widget::field("Search").on_press(|app| {
        let found = ["Aubert|Lyon", "Caron|Metz"].into_iter().filter(|row| row.starts_with(&app.value("Search")));
        let found: Vec<&str> = found.collect();
        app.set_items("Clients", &found);
    });
    let save = Widget::button("Save").on_press(|app| {
        app.save();
        app.clear();
        app.status(&format!("Record {} saved", 40 + app.saved().len()));
    });
    let table = Widget::table("Clients", "Surname|Town", &["Aubert|Lyon", "Caron|Metz"]);
    let form = Form::new(TITLE, [search, table, Widget::field("Name"), save]);
    let user =
        User::taught_on(form, |person| person.fill("Search", "Morel").key("Enter").fill("Name", "Morel").click("Save"));
    edit(&user, |task| assert_eq!(add_check(task, Action::Skip {}, listed("Name"), None).unwrap(), 3));
    assert_eq!(file(&user, "Search;Name\nCaron;Caron\nRoux;Roux\n", None), None);
    assert_eq!(user.saved(), ["Roux"]);
}

/// A client who is not known must be created, which asks for a city.
fn clients() -> Form {
    let find = Widget::button("Find").on_press(|app| {
        let is_known = ["Morel", "Aubert"].contains(&&*app.value("Name"));
        app.status(if is_known { "One client matches" } else { "Nobody has that name" });
    });
    let save = Widget::button("Save").on_press(|app| {
        app.save();
        app.clear();
        app.status(&format!("Record {} saved", 40 + app.saved().len()));
    });
    Form::new(TITLE, [Widget::field("Name"), find, Widget::field("City"), Widget::field("Visit"), save])
}

fn known(person: Person) -> Person {
    person.fill("Name", "Morel").click("Find").pause(500).fill("Visit", "Control").click("Save")
}

#[test]
fn a_second_demonstration_becomes_a_branch_that_the_screen_decides() {
    let (user, outcome) = User::taught_on(clients(), known).also(clients(), |person| {
        person.fill("Name", "Roux").click("Find").pause(500).fill("City", "Gap").fill("Visit", "First").click("Save")
    });
    assert_eq!((outcome, &*actions(&user)), (None, "set click if set end set click"));
    assert_eq!(file(&user, "Name;City;Visit\nAubert;Lyon;Scan\nCaron;Metz;Cast\n", None), None);
    assert_eq!(user.sim.app().saved(), ["Name=Aubert; City=; Visit=Scan", "Name=Caron; City=Metz; Visit=Cast"]);
}

#[test]
fn two_ways_that_nothing_tells_apart_change_nothing() {
    let form = || {
        Form::new(
            TITLE,
            [
                Widget::field("Name"),
                Widget::button("Send").on_press(|app| app.status("Sent")),
                Widget::button("File").on_press(|app| app.status("Filed")),
            ],
        )
    };
    let user = User::taught_on(form(), |person| person.fill("Name", "Morel").click("Send"));
    let before = user.vault.task(TASK).unwrap().0;
    let (user, outcome) = user.also(form(), |person| person.fill("Name", "Roux").click("File"));
    assert_eq!((outcome, user.vault.task(TASK).unwrap().0), (Some(Code::CannotBranch), before));
}
