//! Teaching and running from the page, judged by what the application saved.

use super::MARKUP;
use super::browser::Browser;
use super::server::Server;
use crate::desk::Desk;
use crate::person::{NO_BUTTON, Person};
use serde_json::json;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Léa does not start while the pointer moves.
fn with_restless_hands(desk: &Desk, work: impl FnOnce()) {
    let (is_over, hands) = (AtomicBool::new(false), || lea_desktop::open_display(desk.display.name()).unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let (hands, start) = (hands(), std::time::Instant::now());
            for turn in (0..).take_while(|_| !is_over.load(Relaxed) && start.elapsed() < lea_testkit::patience()) {
                hands.move_pointer(lea_core::Point::new(20 + turn % 2 * 40, 20)).unwrap();
                std::thread::sleep(Duration::from_millis(20));
            }
        });
        work();
        is_over.store(true, Relaxed);
    });
}

#[test]
fn a_task_is_taught_approved_and_run_from_a_form() {
    let desk = Desk::new();
    let (server, page) = (Server::start(&desk), Browser::on_screen(&desk, "en-GB"));
    page.open(&server.url).shows("Teach Léa her first task").follow("#teach");
    page.fill("#name", MARKUP).enter().shows("No window is ticked.");
    let app = desk.scene("till", "Pay");
    page.tab_to(&format!("#window-{}", app.window)).press(" ").follow("#start").shows("Léa is watching");
    Person::new(&desk.display).clicks(&app, "client").types("Dupont").clicks(&app, "save");
    app.wait_for_save(1);
    page.follow("#first").shows("Léa has learnt the task").follow("#task").shows(MARKUP).shows("Needs approval");

    // The browser now covers the application, as it would for a person.
    desk.display.xdotool(&["windowactivate", "--sync", &desk.display.wait_for_window("Console Léa").to_string()]);
    desk.call(&["look", "Console Léa"]).assert_stopped("own_console");
    desk.output(&["stop"]);
    page.follow("#run").fill("#value-0", "<b class=x>Zoé").enter().follow("#amend");
    assert_eq!(page.evaluate("document.querySelector('#value-0').value"), "<b class=x>Zoé");
    desk.output(&["resume"]);
    page.tab_to("#value-0").enter().shows("Léa needs you");
    Person::new(&desk.display).answers(NO_BUTTON);
    page.shows("Léa stopped").shows("approve it");
    assert_eq!(app.saved().len(), 1);
    page.follow("#report").shows("Stopped at step 2.").shows("<b class=x>Zoé");
    let saved = server.get("/run?run=1&export=html");
    assert!(saved.head.contains("attachment") && !saved.text().contains(&server.token));

    page.follow(".actions a[href^='/task']").follow("#approval-2").shows("Step 2 is approved");
    // A name is no reason to ask again.
    page.follow("#edit-2").fill("#title", "Settle").enter().shows("Settle").follow("#run");
    with_restless_hands(&desk, || _ = page.fill("#value-0", "Roy").enter().follow("#first").shows("Paused"));
    assert_eq!(app.saved().len(), 1);
    page.follow("#first").shows("She went through every step.");
    app.assert_saved(2, json!({"client": "Roy"}));
    page.follow("nav a").shows("50%").follow("a.name").follow("a[href^='/task/settings']").follow("#reset");
    page.shows("Bring the form back").follow("#discard").shows("Nothing was kept.");

    let file = desk.display.home().join("run.html");
    fs::write(&file, saved.body).unwrap();
    server.post("/quit", "");
    server.result();
    page.open(&format!("file://{}", file.display())).shows(MARKUP).shows("<b class=x>Zoé");
    assert_eq!(page.evaluate("document.querySelectorAll('image[href^=data]').length"), 1);
}

#[test]
fn an_uploaded_file_survives_a_takeover_and_a_stop() {
    let desk = Desk::new();
    let (server, page) = (Server::start(&desk), Browser::unseen(&desk, "fr"));
    let app = desk.scene("wayward", "");
    desk.teach("client", &["wayward"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "save");
        app.wait_for_save(1);
    });
    let (file, endless) = (desk.display.home().join("<b class=x>mars.csv"), "abdefghkmn".repeat(300));
    fs::write(&file, "Cliente\nRoy\n").unwrap();
    page.open(&server.url).follow("td a[href^='/start']").upload(&file).shows("désigne peut-être").shows("Suggérée");
    page.follow("#apply").shows("1 ligne à saisir").shows("Roy");
    fs::write(&file, format!("Client\n<b class=x>Zoé\n{endless}\n=1+2\n")).unwrap();
    page.follow(".back").upload(&file).shows("3 lignes à saisir").shows("<b class=x>Zoé").follow("#start");

    app.wait_for_save(2);
    app.wait_for_presses(app.presses().len() + 10);
    desk.display.xdotool(&["mousemove_relative", "80", "60"]);
    page.shows("En pause : vous avez repris la main").follow("#continue");
    app.wait_for_presses(app.presses().len() + 10);
    page.follow("#stop").shows("Arrêtée, à votre demande").follow("#batch").shows("<b class=x>Zoé");
    page.follow("#drop-3").shows("La ligne 3 est écartée.").follow(".heading .primary");
    let copy = file.with_file_name("mars (1).csv");
    fs::copy(&file, &copy).unwrap();
    page.upload(&copy).shows("déjà saisies dans le lot").follow("#answer-same").shows("1 ligne à saisir");
    page.fill("#batch", "<b class=x>mars.csv");
    assert_eq!(page.evaluate("document.querySelector('#start').disabled"), true);
    page.enter().shows("1 ligne à saisir").follow("#start").shows("Il ne reste aucune ligne");

    let clients: Vec<_> = app.saved().iter().map(|record| record["client"].clone()).collect();
    assert_eq!(clients, ["Dupont", "<b class=x>Zoé", "=1+2"]);
    page.follow("#batch");
    let address = page.evaluate("document.querySelector('#csv').getAttribute('href')");
    let results = server.ask(&format!("GET {}", address.as_str().unwrap()), &[], "").body;
    let results = lea_core::encoding::decode(&results);
    assert!(results.contains("3\tdropped") && results.contains("=1+2") && !results.contains("\t=1"), "{results}");
    page.follow("nav a[href^='/batches']").shows("<b class=x>mars.csv").shows("Saisies 2");
    page.follow("nav a[href^='/runs']").tab_to("#show").press("ArrowDown").follow("#filter");
    assert_eq!(page.evaluate("document.querySelectorAll('tbody tr').length"), 2);
}
