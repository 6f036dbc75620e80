//! A model proposes, and nothing that it says is enough for a click.

use crate::desk::{Desk, Ran};
use crate::memory::taught_form;
use crate::model_server::{Conduct, ModelServer};
use crate::person::{LAST_BUTTON, Person};
use lea_testkit::wait_until;
use serde_json::json;
use std::process::Command;

fn advised(desk: &Desk, server: &ModelServer, task: &str) -> Command {
    let mut run = desk.run_command(task, &["client=Roy"]);
    run.env("LEA_VLM_URL", &server.url);
    run
}

fn hurried() -> Desk {
    let (desk, app) = taught_form();
    desk.edit("save", r"/^timeout = /d; s/^commits = true$/&\ntimeout = 2/");
    desk.close(&app);
    desk
}

#[test]
fn no_refusal_stall_nonsense_or_lie_causes_a_click() {
    let (desk, server) = (hurried(), ModelServer::start("/v1/chat/completions"));
    let app = desk.scene("updated", "says Don't save");
    for (conduct, remark) in [
        (Conduct::Refuses, "out of memory"),
        (Conduct::Stalls, "did not answer in 3 s"),
        (Conduct::Says("Click Help! {\"choice\": 99}".into()), "made no sense"),
        (Conduct::Picks("Don't save"), "A model proposes the button « Don't save »"),
    ] {
        let (asked, is_slow) = (server.asked(), matches!(conduct, Conduct::Stalls));
        let mut run = advised(&desk, server.will(conduct), "save");
        let ran = Ran::of(run.env("LEA_VLM_TIMEOUT", if is_slow { "3" } else { "300" }).spawn().unwrap());
        let remarks = ran.assert_stopped("not_found").of_events("remark", "text");
        assert!(remarks.len() == 1 && remarks[0].as_str().unwrap().contains(remark), "{}", ran.printed);
        assert_eq!(server.asked(), asked + 1);
    }
    assert_eq!(desk.logged("model").len(), 4);
    let request = server.requests.lock().unwrap()[0].1.to_string();
    assert!(request.contains("data:image/png;base64,iVBOR") && !request.contains("Button Help"));

    let mut run = advised(&desk, server.will(Conduct::Stalls), "save");
    let run = run.env("LEA_VLM_MODEL", "another").env("LEA_VLM_TIMEOUT", "3000").spawn().unwrap();
    wait_until("the question", || server.asked() == 5);
    desk.display.xdotool(&["key", "ctrl+Pause"]);
    assert_eq!(Ran::of(run).code, 4);
    assert!(app.presses().is_empty());
}

#[test]
fn a_proposal_that_is_borne_out_or_confirmed_is_asked_for_once() {
    let (desk, server) = (hurried(), ModelServer::start("/api/chat"));
    desk.output(&["export", "save", "twin.toml", "--plain"]);
    desk.output(&["import", "twin.toml", "--name", "twin"]);
    let app = desk.scene("updated", "says Save changes");
    for (count, method) in [(1, "model"), (2, "text")] {
        let ran = Ran::of(advised(&desk, server.will(Conduct::Picks("Save changes")), "save").spawn().unwrap());
        assert_eq!((&ran.assert_done().of_steps("method")[1], server.asked()), (&json!(method), 1));
        app.assert_saved(count, json!({"client": "Roy"}));
    }
    assert_eq!(server.requests.lock().unwrap()[0].1["model"], "qwen2.5vl:3b");

    // Another word needs a yes. With an encoder, what one task learns serves another, and under a new encoder too.
    let encoders = concat!(env!("CARGO_MANIFEST_DIR"), "/../lea-models/tests/samples");
    desk.output(&["models", "pull", &format!("{encoders}/dinov2")]);
    let app = desk.reopen(app, "updated", "says Store");
    let mut run = desk.display.command("/usr/bin/python3");
    run.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])"]).arg(&desk.program[0]).args(["run", "save"]);
    run.env("LEA_HOME", desk.display.home().join("vault"))
        .env("LEA_VLM_URL", &server.will(Conduct::Picks("Store")).url);
    let mut run = run.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::null()).spawn().unwrap();
    let (person, _keyboard) = (Person::new(&desk.display), run.stdin.take());
    wait_until("the card", || person.sees_overlay().is_some_and(|card| !card.overlaps(app.place("save"))));
    desk.keep("proposal.png", |path| desk.display.screenshot(path));
    assert!(app.presses().is_empty());
    person.answers(LAST_BUTTON);
    run.wait().unwrap();
    app.assert_saved(1, json!({"client": "Dupont"}));
    desk.output(&["models", "remove", "dinov2"]);
    desk.output(&["models", "pull", &format!("{encoders}/clip")]);
    assert_eq!(desk.run("twin", &["client=Petit"]).assert_done().of_steps("method")[1], "model");
    app.assert_saved(2, json!({"client": "Petit"}));
}

#[test]
fn an_unknown_dialog_is_named_and_still_left_to_a_person() {
    let (injection, server) = (crate::injection::Injection::teach("form_qt"), ModelServer::start("/api/chat"));
    injection.plan(crate::injection::UNKNOWN, "express", json!({}));
    server.will(Conduct::Says(r#"{"kind": "notice"}"#.into()));
    let ran = Ran::of(advised(&injection.desk, &server, "order").spawn().unwrap());
    assert!(ran.assert_stopped("unexpected_dialog").printed.contains("A model takes it for a notice"));
    assert!(injection.answers().is_empty());
}
