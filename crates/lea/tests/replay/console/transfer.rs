//! Moving work to another profile, and going back to a version.

use super::browser::Browser;
use super::server::Server;
use super::{INVOICE, import};
use crate::desk::Desk;
use lea_core::Task;

fn stamp(server: &Server, address: &str) -> String {
    let page = server.get(address).text();
    page.split("name=\"stamp\" value=\"").nth(1).unwrap()[..16].to_owned()
}

#[test]
fn a_task_and_a_backup_move_to_another_profile() {
    let (old, new) = (Desk::new(), Desk::new());
    import(&old, INVOICE);
    let (server, settings) = (Server::start(&old), "/task/settings?task=invoice");
    let export = |more: &str| {
        server.post(settings, &format!("stamp={}&do=export&passphrase=cheval&{more}", stamp(&server, settings)))
    };
    assert_eq!(export("repeated=chevel").status, 400);
    let [task, backup] = ["invoice.lea", "all.backup"].map(|name| new.display.home().join(name));
    std::fs::write(&task, export("repeated=cheval").body).unwrap();
    std::fs::write(&backup, server.post("/vault", "passphrase=cheval&repeated=cheval").body).unwrap();
    assert!(server.get("/log?export=csv").head.contains("attachment"));

    let (server, page) = (Server::start(&new), Browser::unseen(&new, "en-GB"));
    page.open(&server.url)
        .follow("#import")
        .send("#task", &task)
        .fill("#passphrase", "wrong")
        .enter()
        .shows("passphrase is wrong");
    page.fill("#name", "copy").fill("#passphrase", "cheval").enter().shows("Imported.").shows("has not run yet");
    let toml = |desk: &Desk, name| Task::from_toml(&desk.output(&["show", name, "--toml"])).unwrap();
    assert_eq!(toml(&new, "copy").steps, toml(&old, "invoice").steps);

    page.follow("a[href^='/vault']")
        .send("#backup", &backup)
        .fill("#passphrase", "cheval")
        .enter()
        .shows("already tasks");
    page.tab_to("#replace").press(" ").fill("#passphrase", "cheval").enter().shows("The backup is restored.");
    assert_eq!(toml(&new, "invoice"), toml(&old, "invoice"));
}

#[test]
fn an_edit_is_undone_from_the_history_and_no_page_needs_a_terminal() {
    let desk = Desk::new();
    import(&desk, INVOICE);
    let (taught, server, page) =
        (desk.output(&["show", "invoice", "--toml"]), Server::start(&desk), Browser::unseen(&desk, "fr-FR"));
    page.open(&server.url)
        .follow("a.name")
        .follow("#insert-2")
        .fill("#formula", "{Client} <> \"\"")
        .enter()
        .shows("Le contrôle a été ajouté.");
    page.follow("a[href^='/task/history']")
        .shows("L'étape 2 est nouvelle")
        .follow("#revert-1")
        .shows("Retour à la version 1");
    assert_eq!(desk.output(&["show", "invoice", "--toml"]), taught);
    let causes = desk.call(&["history", "invoice"]).events[0]["versions"].clone();
    assert_eq!([0, 1, 2].map(|at| causes[at]["cause"].clone()), ["imported", "edited", "reverted"]);

    let pages = "/ /task /task/step /task/insert /task/parameters /task/settings /task/history /start /repair /triggers /triggers/new /vault /fleet /watch /log";
    for path in pages.split(' ') {
        let text = page
            .open(&format!("http://{}{}", server.host, server.signed(&format!("{path}?task=invoice&step=1"))))
            .text();
        assert!(
            !text.contains("lea ") && !text.contains("toml") && !text.contains("yes") && !text.contains("LEA_"),
            "{path}: {text}"
        );
    }
}
