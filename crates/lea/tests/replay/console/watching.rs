//! Watching from the page, and the trust that tasks earn.

use super::browser::Browser;
use super::server::Server;
use super::{INVOICE, MARKUP, import};
use crate::desk::{Desk, Ran};
use lea_core::{Correction, Finding, Mode, Observation, Task, TrustRecord, msg};
use lea_store::{Vault, now};
use lea_testkit::wait_until;

const DAY: i64 = 24 * 3600 * 1000;

/// Beside « invoice », which was taught: a routine that has earned Autopilot, one seen thrice, and three observed steps.
fn seed(desk: &Desk) -> Vault {
    import(desk, INVOICE);
    let (vault, task) = (Vault::open(&desk.display.home().join("vault")).unwrap(), Task::from_toml(INVOICE).unwrap());
    let young =
        TrustRecord { observations: 3, found: Some(Finding { digest: 0, occurrences: 3 }), ..TrustRecord::default() };
    let proven = TrustRecord {
        observations: 24,
        verdicts: vec![true; 10],
        runs: vec![true, false, true, false],
        confidences: [0.82, 0.91, 0.88, 0.967].map(|share| (now(), share)).into(),
        corrections: vec![Correction { time: now(), step: 3, text: msg!("Not {MARKUP}", "Pas {MARKUP}") }],
        seconds_by_hand: Some(50.0),
        first_seen: Some(now() - 14 * DAY),
        ..young.clone()
    };
    for (name, trust) in [("Relance", young), (MARKUP, proven)] {
        vault.add_found_task(&Task { name: name.into(), ..task.clone() }, &trust).unwrap();
    }
    let thresholds = &vault.settings().watch;
    let review =
        |trust: &mut _, mode: &mut _| Ok(lea_learn::AutonomyPolicy { trust, mode, thresholds, now: now() }.review());
    vault.change_trust(MARKUP, review).unwrap();
    let observed = |age| {
        let (windows, step, (parameters, sources, dialogs)) =
            (task.windows.clone(), task.steps[2].clone(), Default::default());
        Observation {
            time: now() - age * DAY,
            windows,
            step,
            parameters,
            sources,
            dialogs,
            was_in_reach: false,
            by_lea: false,
        }
    };
    vault.add_observations(&[14, 2, 0].map(observed)).unwrap();
    vault
}

#[test]
fn routines_are_listed_and_autopilot_is_accepted_then_left() {
    let desk = Desk::new();
    let (vault, server, page) = (seed(&desk), Server::start(&desk), Browser::unseen(&desk, "en"));
    let mode = || vault.task(MARKUP).unwrap().1;
    page.open(&server.url).shows("24 observations").shows("96% confidence").shows("Often corrected");
    page.follow("nav a[href^='/watch']").shows("Léa is not watching").shows(MARKUP).shows("10 min a week");
    page.shows("2 more to reach Assist").shows("Not timed yet").shows("3 observed steps");
    assert_eq!(page.evaluate("document.querySelectorAll('.routine').length"), 2);
    page.tab_to("#erase").press("Enter").follow("#erase-yes").shows("0 observed steps").shows("Relance");
    assert!(vault.observation_numbers().unwrap().is_empty());

    page.follow(".routine a").shows("Léa proposes Autopilot").shows("2 of its last 4 runs").follow("#accept");
    page.shows("From Assist to Autopilot: a person chose it.").shows(&format!("Not {MARKUP}"));
    assert!(mode() == Mode::Autopilot && !page.text().contains("Léa proposes"));
    page.follow("#assist").follow("#language-fr").shows("Suggestions à juger d'abord : 10.");
    assert_eq!(mode(), Mode::Assist);

    let address = "/task/autonomy?task=invoice";
    let unseen = server.get(address).text();
    assert!(unseen.contains("Pas encore observée"));
    let stamp = &unseen.split("name=\"stamp\" value=\"").nth(1).unwrap()[..16];
    for (stamp, word, status, mode) in [
        (stamp, "autopilot", 400, Mode::Assist),
        (stamp, "pilot", 409, Mode::Assist),
        ("0", "shadow", 409, Mode::Assist),
        (stamp, "shadow", 303, Mode::Shadow),
    ] {
        assert_eq!(server.post(address, &format!("stamp={stamp}&mode={word}")).status, status, "{word}");
        assert_eq!(vault.task("invoice").unwrap().1, mode);
    }
}

#[test]
fn watching_starts_and_stops_here_or_in_a_terminal_and_ends_with_the_console() {
    let desk = Desk::new();
    let (server, app) = (Server::start(&desk), desk.scene("till", "Pay"));
    let (start, shows) = (format!("do=start&window={}", app.window), |text| server.get("/watch").text().contains(text));
    let post = |form: &str| server.post("/watch", form).status;
    assert_eq!([post("do=start"), post("do=start&window=1"), post("do=stop")], [400, 409, 303]);
    assert!(shows("Léa is not watching") && shows("No routine found yet"));

    let terminal = desk.lea(&["watch", "--window", &app.window, "--json"]).spawn().unwrap();
    wait_until("the page to notice", || shows("outside this console"));
    assert_eq!([post(&start), post("do=stop")], [409, 303]);
    assert_eq!(Ran::of(terminal).code, 0);
    assert!(shows("Léa is not watching"));

    assert_eq!([post(&start), post(&start), post("do=stop"), post(&start)], [303, 409, 303, 303]);
    // A recording comes and goes beside it.
    assert_eq!(server.post("/record", &format!("name=beside&window={}", app.window)).status, 303);
    wait_until("the recording", || server.get("/live").text().contains("id=\"discard\""));
    let live = server.get("/live").text();
    let job = &live.split("name=\"job\" value=\"").nth(1).unwrap()[..32];
    server.post("/live", &format!("job={job}&do=discard"));
    wait_until("its end", || server.get("/live").text().contains("Nothing was kept."));
    assert!(shows("Stop watching") && server.get("/runs").text().contains("id=\"to-watch\""));

    assert!(server.get("/quit").text().contains("She will stop watching"));
    server.post("/quit", "");
    assert_eq!(server.result()["status"], "done");
}

#[test]
fn the_error_that_ended_a_watch_is_shown() {
    let desk = Desk::new();
    let app = desk.open("scenes", "till", &["--scene", "till", "--twist", "Pay", "--program", "keepassxc"]);
    let server = Server::start(&desk);
    server.post("/watch", &format!("do=start&window={}", app.window));
    let page = server.get("/watch").text();
    let says = ["Léa has stopped watching", "is a password manager", "Start watching"];
    assert!(says.iter().all(|text| page.contains(text)), "{page}");
}

#[test]
fn a_broken_settings_file_is_named_when_a_watch_is_started() {
    let desk = Desk::new();
    let (server, app) = (Server::start(&desk), desk.scene("till", "Pay"));
    assert_eq!(server.get("/watch").status, 200);
    std::fs::write(desk.display.home().join("vault/settings.toml"), "[watch]\nleast_confidence = 90").unwrap();
    let page = server.post("/watch", &format!("do=start&window={}", app.window)).text();
    assert!(page.contains("line 2"), "{page}");
}
