//! Triggers, added on a page and served by another process.

use super::browser::Browser;
use super::server::Server;
use super::{INVOICE, import};
use crate::desk::Desk;
use serde_json::Value;
use std::io::{BufRead, BufReader};

#[test]
fn triggers_are_added_on_a_page_and_served_by_one_lea_at_a_time() {
    let desk = Desk::new();
    import(&desk, INVOICE);
    let (server, page) = (Server::start(&desk), Browser::unseen(&desk, "en-GB"));
    page.open(&server.url).follow("a[href^='/triggers']").shows("No triggers yet").follow("#add").follow("#task-0");
    page.follow("#watch-folder").shows("The triggers are on").follow("#add").follow("#task-0");
    page.follow("#schedule").shows("Monday to Friday at 08:00");
    assert_eq!(desk.call(&["trigger", "serve"]).events[0]["error"]["code"], "already_serving");
    page.follow("#remove-2").follow("#switch").shows("The triggers are off");

    let listed = desk.call(&["trigger", "list"]).events[0]["triggers"].clone();
    let folder = std::path::Path::new(listed[0]["folder"].as_str().unwrap());
    assert_eq!(listed.as_array().unwrap().len(), 1);
    std::fs::write(folder.join("bad.csv"), "Item;Price\nPen;2\n").unwrap();
    let mut serving = desk.lea(&["trigger", "serve", "--json"]).spawn().unwrap();
    let mut events = BufReader::new(serving.stdout.take().unwrap())
        .lines()
        .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    assert_eq!(events.next().unwrap()["event"], "waiting");
    assert_eq!(events.find(|event| event["event"] == "trigger_ended").unwrap()["status"], "failed");
    assert!(folder.join("failed/bad.csv").exists());
    page.shows("no column for").follow("#switch");
    assert_eq!(events.last().unwrap()["status"], "ended");
    assert!(serving.wait().unwrap().success());
}
