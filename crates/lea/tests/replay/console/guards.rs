//! Who gets an answer, and what bad requests leave untouched.

use super::server::Server;
use super::{INVOICE, import};
use crate::desk::Desk;
use std::fs;
use std::os::unix::fs::PermissionsExt;

#[test]
fn only_its_own_pages_with_the_token_are_answered() {
    let desk = Desk::new();
    import(&desk, INVOICE);
    let (server, before) = (Server::start(&desk), desk.output(&["show", "invoice", "--toml"]));
    let first = server.get("/");
    assert!(first.status == 200 && first.text().contains(">invoice<"));
    assert!(first.head.contains("content-security-policy: default-src 'none'") && !first.head.contains("unsafe"));

    let settings = "/task/settings?task=invoice";
    let stamp = server.get(settings).text().split("name=\"stamp\" value=\"").nth(1).unwrap()[..16].to_owned();
    let (delete, form) = (format!("POST {}", server.signed(settings)), format!("stamp={stamp}&do=delete"));
    let (read, port) = (format!("GET {}", server.signed("/")), server.host.split_once(':').unwrap().1);
    let other_host = format!("Host: lea.example:{port}");
    for (request, headers) in [
        ("GET /", &[][..]),
        ("GET /?token=&ticket=", &[]),
        ("GET /console.js", &[]),
        (&read[..read.len() - 1], &[]),
        (&format!("POST {settings}"), &[]),
        (&read, &[&*other_host]),
        (&delete, &["Origin: http://lea.example"]),
        (&delete, &["Origin: http://127.0.0.1:1"]),
        (&delete, &["Origin: null"]),
        (&delete, &["Origin: null", "Sec-Fetch-Site: same-site"]),
        (&delete, &["Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"]),
    ] {
        let answer = server.ask(request, headers, &form);
        assert_eq!(answer.status, 403, "{request} {headers:?}");
        assert!(!answer.text().contains("invoice") && !answer.text().contains(&server.token));
    }

    for (address, form, status) in [
        (settings, "stamp=0&do=delete".into(), 409),
        (settings, format!("stamp={stamp}&do=rename&name=%0A"), 400),
        (settings, format!("stamp={stamp}&start=true&verify=true"), 409),
        ("/task?task=invoice", format!("stamp={stamp}&do=earlier&step=0"), 409),
        ("/task?task=invoice", format!("stamp={stamp}&do=later&step=99999999999999999999"), 409),
        ("/task/parameters?task=invoice", format!("stamp={stamp}&parameter=0&name=currency"), 400),
        ("/task/step?task=invoice&step=1", format!("stamp={stamp}&if_parameter=Password"), 400),
        ("/live", "do=continue".into(), 409),
        ("/task?task=other", String::new(), 404),
    ] {
        let answer = server.post(address, &form);
        assert!(answer.status == status && answer.text().contains("role=\"alert\""), "{form}: {}", answer.status);
    }
    for address in ["/?days=-1&page=0", "/runs?page=99999999999", "/log?before=x&since=2026-13-40"] {
        assert_eq!(server.get(address).status, 200, "{address}");
    }
    assert_eq!(desk.output(&["show", "invoice", "--toml"]), before);

    assert_eq!(server.ask(&delete, &[&format!("Origin: http://{}", server.host)], &form).status, 303);
    assert!(!desk.output(&["tasks"]).contains("invoice "));
    assert_eq!(server.get(settings).status, 404);
}

#[test]
fn the_browser_gets_an_address_that_works_once() {
    let desk = Desk::new();
    let (home, path) = (desk.display.home(), std::env::var("PATH").unwrap());
    fs::write(home.join("opener"), "#!/bin/sh\nprintf %s \"$1\" >new && mv new opened").unwrap();
    // A copy by another process, since a file that a forking test holds open cannot be run.
    desk.display.run("cp", &["opener", "xdg-open"]);
    fs::set_permissions(home.join("xdg-open"), fs::Permissions::from_mode(0o700)).unwrap();
    let mut command = desk.lea(&["console", "--json"]);
    command.env("PATH", format!("{}:{path}", home.display())).env("LEA_LANG", "fr");
    let server = Server::of(command);
    let opened = lea_testkit::wait_for("the browser to be opened", || fs::read_to_string(home.join("opened")).ok());
    assert!(!opened.contains(&server.token));
    let request = format!("GET {}", opened.strip_prefix(&format!("http://{}", server.host)).unwrap());
    assert!(server.ask(&request, &[], "").head.contains(&format!("location: /?token={}", server.token)));
    assert_eq!(server.ask(&request, &[], "").status, 403);

    assert!(server.get("/").text().contains("Montrez à Léa sa première tâche"));
    server.post("/quit", "");
    assert_eq!(server.result()["event"], "result");
}
