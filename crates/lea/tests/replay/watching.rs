//! The apprentice, from her first look to Autopilot and back.

use crate::desk::Desk;
use crate::register::write;
use crate::watch::{Clerk, Watch};
use serde_json::{Value, json};

const ADMIT: &str = "Front desk - Admit";

#[track_caller]
fn assert_stay(saved: Value, kind: &str, patient: &str) {
    let ticket = &saved["ticket"];
    assert_eq!(
        saved,
        json!({"kind": kind, "patient": patient, "file": ticket, "ticket": ticket, "insured": true, "code": ""})
    );
}

#[test]
fn a_routine_earns_autopilot_and_loses_it_when_the_interface_changes() {
    let desk = Desk::new();
    let app = desk.open("front_desk", "Front desk", &[]);
    desk.output(&["tasks"]);
    write(
        &desk,
        "vault/settings.toml",
        "[watch]\nautopilot_observations = 7\nsuggestions = 5\ncountdown_seconds = 2\nleast_concordance = 0.7",
    );
    let (clerk, mut watch) = (Clerk { desk: &desk, app: &app }, Watch::start(&desk, &["Front desk"]));
    ["Durand", "Martin", "Nguyen", "Petit", "Garcia"].iter().for_each(|patient| clerk.admits(patient));
    assert_eq!(watch.next("mode", |_| true)["mode"], "assist");
    assert!(watch.all("suggestion").is_empty() && desk.logged("action").is_empty());

    // She reads the ticket, and is told that the last button is now another.
    let assisted = |watch: &mut Watch, patient: &str| {
        clerk.fills("patient", patient);
        assert_eq!(watch.offer("File number")["value"], clerk.ticket());
        clerk.presses("Return");
        watch.offer("Insured");
        clerk.presses("Return");
    };
    let saved = clerk.saves(|| {
        assisted(&mut watch, "Moreau");
        watch.offer("Admit");
        clerk.presses("alt+c");
        watch.next("candidates", |_| true);
        clerk.clicks("day");
        assert_eq!(watch.next("correction", |_| true)["changed"], true);
    });
    assert_stay(saved, "booked", "Moreau");
    let saved = clerk.saves(|| {
        assisted(&mut watch, "Bernard");
        watch.offer("Day care");
        // She is told to go back, this time by number.
        clerk.presses("alt+c");
        let listed = watch.next("candidates", |_| true)["candidates"].take();
        let number = 1 + listed.as_array().unwrap().iter().position(|own| own["target"] == "Admit").unwrap();
        clerk.presses(&number.to_string());
        watch.next("correction", |_| true);
    });
    assert_stay(saved, "admitted", "Bernard");
    assert_eq!(desk.call(&["mode", ADMIT, "autopilot"]).assert_stopped("not_earned").code, 3);
    for patient in ["Roux", "Faure"] {
        let saved = clerk.saves(|| {
            assisted(&mut watch, patient);
            watch.offer("Admit");
            clerk.presses("Return");
        });
        assert_stay(saved, "admitted", patient);
    }
    lea_testkit::wait_until("the proposal", || desk.call(&["mode", ADMIT]).events[0]["proposed"] == true);
    assert_eq!(desk.call(&["tasks"]).events[0]["tasks"], json!([{"name": ADMIT, "mode": "assist"}]));

    desk.output(&["mode", ADMIT, "autopilot"]);
    watch.next("mode", |own| own["mode"] == "autopilot");
    assert_stay(clerk.saves(|| _ = clerk.fills("patient", "Mercier")), "admitted", "Mercier");

    std::fs::write(app.folder.join("update"), "").unwrap();
    clerk.fills("patient", "Perrin");
    let fall = watch.next("mode", |own| own["mode"] == "assist");
    assert!(fall["text"].as_str().unwrap().contains("confidence"), "{fall}");
    watch.offer("Admit");
    clerk.presses("Escape");
    watch.next("answer", |own| own["answer"] == "rejected");
    watch.end(&desk);
    assert_eq!(app.saved().len(), 10);
    let standing = desk.call(&["mode", ADMIT]).events.remove(0);
    let modes: Vec<&Value> = standing["changes"].as_array().unwrap().iter().map(|own| &own["mode"]).collect();
    assert_eq!(modes, ["assist", "autopilot", "assist"]);
    assert_eq!((&standing["observations"], standing["corrections"].as_array().unwrap().len()), (&json!(10), 2));
    assert!(desk.logged("mode").iter().any(|entry| entry.to_string().contains("confidence")));
}

#[test]
fn a_box_that_ignored_its_click_is_offered_again() {
    let desk = Desk::new();
    let app = desk.open("front_desk", "Front desk", &[]);
    let (clerk, mut watch) = (Clerk { desk: &desk, app: &app }, Watch::start(&desk, &["Front desk"]));
    ["Durand", "Martin", "Nguyen", "Petit", "Garcia"].iter().for_each(|patient| clerk.admits(patient));
    watch.next("mode", |own| own["mode"] == "assist");
    let saved = clerk.saves(|| {
        std::fs::write(app.folder.join("stuck"), "").unwrap();
        clerk.fills("patient", "Moreau").fills("file", &clerk.ticket());
        watch.offer("Insured");
        clerk.clicks("insured");
        std::thread::sleep(std::time::Duration::from_secs(1));
        lea_testkit::wait_until("the offer", || watch.all("suggestion").last().unwrap()["target"] == "Insured");
        watch.read = watch.events.lock().unwrap().len();
        std::fs::remove_file(app.folder.join("stuck")).unwrap();
        clerk.clicks("insured");
        watch.offer("Admit");
        clerk.presses("Return");
    });
    assert_stay(saved, "admitted", "Moreau");
}

#[test]
#[ignore = "long"]
fn two_routines_among_noise_become_two_tasks_that_run() {
    let desk = Desk::new();
    let other = desk.scene("wayward", "");
    desk.display.xdotool(&["windowmove", "--sync", &other.window, "60", "480"]);
    let app = desk.open("front_desk", "Front desk", &[]);
    let (clerk, watch) = (Clerk { desk: &desk, app: &app }, Watch::start(&desk, &["Front desk"]));
    let orders = |item: &str, quantity: &str| {
        clerk.saves(|| _ = clerk.fills("item", item).fills("quantity", quantity).clicks("order"))
    };
    clerk.admits("Durand");
    orders("Gauze", "12");
    clerk.fills("search", "rota").fills("code", "hunter2").presses("ctrl+a").presses("BackSpace");
    orders("Masks", "200");
    clerk.saves(|| {
        _ = clerk
            .fills("file", &clerk.ticket())
            .clicks("help")
            .fills("patient", "Martin")
            .clicks("insured")
            .clicks("admit")
    });
    clerk.fills("patient", "Nguyen");
    Clerk { desk: &desk, app: &other }.fills("client", "private");
    clerk.saves(|| _ = clerk.fills("file", &clerk.ticket()).clicks("insured").clicks("admit"));
    orders("Syringes", "48");
    clerk.clicks("help").admits("Petit");
    orders("Tape", "36");
    assert_eq!(watch.end(&desk)["found"].as_array().unwrap().len(), 2);

    let names = [ADMIT, "Front desk - Request"];
    assert_eq!(
        desk.call(&["tasks"]).events[0]["tasks"],
        json!(names.map(|name| json!({"name": name, "mode": "shadow"})))
    );
    desk.run(names[0], &["patient=Lefèvre"]).assert_done();
    assert_stay(app.saved().remove(8), "admitted", "Lefèvre");
    desk.run(names[1], &["supply=Swabs", "quantity=75"]).assert_done();
    app.assert_saved(10, json!({"kind": "ordered", "item": "Swabs", "quantity": "75"}));

    let vault = lea_store::Vault::open(&desk.display.home().join("vault")).unwrap();
    let kept: Vec<_> =
        vault.observation_numbers().unwrap().into_iter().filter_map(|own| vault.observation(own)).collect();
    let text = serde_json::to_string(&kept).unwrap();
    assert!(text.contains("Syringes") && !text.contains("hunter") && !text.contains("private"));
    assert_eq!(desk.call(&["forget", names[1]]).events[0]["observations"], 12);
    assert_eq!(desk.call(&["forget", "--observations"]).events[0]["observations"], kept.len() - 12);
    assert!(vault.observation_numbers().unwrap().is_empty());
}
