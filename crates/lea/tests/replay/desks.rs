//! Léa's own desks, seen and worked through their window as a person would.

use crate::agents::client::Client;
use crate::console::server::Server;
use crate::desk::{App, Desk, Ran};
use crate::person::Person;
use crate::register::{entered, rows, write};
use crate::watch::Watch;
use lea_core::Point;
use lea_testkit::{wait_for, wait_until};
use serde_json::{Value, json};
use std::fs;
use std::process::{Child, Stdio};

/// A desk outlives the command that starts it, and must not outlive the test.
struct Started<'a>(&'a Desk, &'static str);

impl Started<'_> {
    fn status(&self) -> Value {
        self.0.call(&["desk", "list"]).events[0]["desks"][0].clone()
    }

    /// Runs an X program on the desk's own display.
    fn inside(&self, program: &str, arguments: &[&str]) -> String {
        let (status, mut command) = (self.status(), self.0.display.command(program));
        command
            .env("DISPLAY", status["display"].as_str().unwrap())
            .env("XAUTHORITY", status["authority"].as_str().unwrap());
        String::from_utf8(command.args(arguments).output().unwrap().stdout).unwrap()
    }

    /// Where the desk's top left corner is on the person's screen.
    fn origin(&self) -> Point {
        let id = self.0.display.wait_for_window(&format!("{} – Léa", self.1));
        let windows = lea_desktop::open_display(self.0.display.name()).unwrap().windows().unwrap();
        windows.iter().find(|window| window.id.0 == id).unwrap().bounds.origin()
    }
}

impl Drop for Started<'_> {
    fn drop(&mut self) {
        let _ = self.0.lea(&["desk", "stop", self.1, "--force"]).output();
    }
}

fn teach_register(desk: &Desk) -> (Started<'_>, App) {
    let (folder, script) =
        (desk.display.home().to_str().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/apps/register.py"));
    let (started, app) = (Started(desk, "office"), App { folder: folder.into(), process: 0, window: String::new() });
    desk.output(&[
        "desk",
        "start",
        "office",
        "--size",
        "800x600",
        "--",
        "/usr/bin/python3",
        "-B",
        script,
        folder,
        "--title",
        "Register",
    ]);
    let (origin, person) = (started.origin(), Person::new(&desk.display));
    let at = |control| origin + app.place(control).centre();
    let (recorder, _output) = desk.start_recording_with(&["order", "--desk", "office", "--window", "Register"]);
    person
        .clicks_at(at("client"))
        .types("Léa No")
        .presses("dead_diaeresis e")
        .types("l")
        .presses("Tab")
        .types("45")
        .clicks_at(at("save"));
    app.wait_for_save(1);
    person.pause();
    desk.output(&["record", "--finish"]);
    assert!(recorder.wait_with_output().unwrap().status.success());
    app.assert_saved(1, json!({"client": "Léa Noël", "amount": "45"}));
    (started, app)
}

fn start_batch(desk: &Desk, file: &str, clients: &[String]) -> Child {
    write(
        desk,
        file,
        format!("Client;Amount\n{}", clients.iter().map(|name| format!("{name};7\n")).collect::<String>()),
    );
    desk.lea(&["run", "order", "--data", file, "--unattended", "--json"]).spawn().unwrap()
}

fn clients(app: &App) -> Vec<String> {
    entered(app).iter().map(|row| row["client"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_batch_goes_in_while_the_person_works_and_the_desk_comes_back_when_needed() {
    let desk = Desk::new();
    desk.display.set_layout("fr");
    let (started, app) = teach_register(&desk);
    assert_eq!(desk.call(&["desk", "start", "OFFICE"]).events[0]["error"]["code"], "desk_running");
    assert!(started.inside("xkbcomp", &[started.status()["display"].as_str().unwrap(), "-"]).contains("\"French\""));
    assert!(lea_desktop::open_display(started.status()["display"].as_str().unwrap()).is_err(), "no cookie is needed");

    let mut terminal = desk.display.command("xterm");
    terminal.args(["-T", "Own", "-geometry", "30x8+0+0", "-e", "sh", "-c", "cat > typed"]).stderr(Stdio::null());
    desk.display.spawn(terminal);
    desk.display.xdotool(&["windowactivate", "--sync", &desk.display.wait_for_window("Own").to_string()]);
    let wanted = ["Benoît 1", "Émile 2", "Zoé 3"].map(String::from);
    let (origin, mut batch, mut typed) = (started.origin(), start_batch(&desk, "first.csv", &wanted), String::new());
    for turn in (0..).take_while(|_| batch.try_wait().unwrap().is_none()) {
        let (at, line) = (origin + Point::new(300 + turn % 7 * 30, 300), format!("ligne {turn}\n"));
        desk.display.xdotool(&["mousemove", &at.x.to_string(), &at.y.to_string(), "type", "--delay", "40", &line]);
        typed += &line;
    }
    Ran::of(batch).assert_done();
    assert_eq!(clients(&app), wanted);
    wait_until("the person's own text", || fs::read_to_string(desk.display.home().join("typed")).unwrap() == typed);

    desk.display.run("wmctrl", &["-c", "office – Léa"]);
    wait_until("the view to close", || started.status()["shown"] == false);
    assert_eq!(started.status()["windows"], json!(["Register"]));
    desk.output(&["desk", "stop", "office"]);
    assert_eq!(started.status()["running"], false);
    // As under a scheduler, there is no display at all.
    assert!(desk.run_command("order", &["client=Roy"]).env_remove("DISPLAY").output().unwrap().status.success());
    app.assert_saved(5, json!({"client": "Roy"}));
    assert_eq!((&started.status()["shown"], &started.status()["tasks"]), (&json!(false), &json!(["order"])));

    let on_wayland = |arguments: &[&str]| {
        let mut command = desk.lea(arguments);
        command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "wayland-0");
        command
    };
    assert!(String::from_utf8(on_wayland(&["look", "Register"]).output().unwrap().stdout).unwrap().contains("Save"));
    let page = Server::of(on_wayland(&["console", "--no-open", "--json"])).get("/record").text();
    assert!(page.contains("Register") && !page.contains("Wayland"), "{page}");
}

#[test]
fn each_way_of_stopping_works_and_no_row_is_lost() {
    let desk = Desk::new();
    desk.display.set_layout("fr");
    let (started, app) = teach_register(&desk);
    let wanted: Vec<String> = (21..=27).map(|number| format!("Martin de la Roche {number}")).collect();
    let click_stop = || {
        let place = |name: &str, text: &str| text.lines().find_map(|line| line.strip_prefix(name)?.parse::<i32>().ok());
        let at = wait_for("the badge", || {
            let badge =
                started.inside("xdotool", &["search", "--name", "^lea-overlay$", "getwindowgeometry", "--shell"]);
            Some(
                started.origin()
                    + Point::new(place("X=", &badge)? + place("WIDTH=", &badge)? - 25, place("Y=", &badge)? + 15),
            )
        });
        desk.display.xdotool(&["mousemove", &at.x.to_string(), &at.y.to_string(), "sleep", "0.1", "click", "1"]);
    };
    let press_stop_key = || _ = desk.display.xdotool(&["key", "ctrl+alt+shift+Escape"]);
    let kill_application = || _ = started.inside("xdotool", &["search", "--name", "^Register$", "windowkill"]);
    let close_desk = || _ = desk.output(&["desk", "stop", "office", "--force"]);
    let ways: [(&dyn Fn(), &[&str]); 4] = [
        (&click_stop, &["stop_key"]),
        (&press_stop_key, &["stop_key"]),
        (&kill_application, &["window_gone", "no_window"]),
        (&close_desk, &["display_lost"]),
    ];
    for (stop, codes) in ways {
        let (before, mut batch) = (clients(&app).len(), start_batch(&desk, "rows.csv", &wanted));
        wait_until("a row to go in", || clients(&app).len() > before || batch.try_wait().unwrap().is_some());
        assert!(clients(&app).len() > before, "{}", Ran::of(batch).printed);
        assert_eq!(desk.call(&["desk", "stop", "office"]).events[0]["error"]["code"], "busy");
        stop();
        let ran = Ran::of(batch);
        assert!(
            codes.iter().any(|code| ran.events.last().unwrap()["error"]["code"] == *code),
            "{codes:?}: {}",
            ran.printed
        );
        desk.output(&["resume"]);
    }
    Ran::of(start_batch(&desk, "rows.csv", &wanted));
    let saved = clients(&app);
    assert!(saved.iter().all(|name| wanted.contains(name)), "{saved:?}");
    for (name, row) in wanted.iter().zip(rows(&desk)) {
        let copies = saved.iter().filter(|own| *own == name).count();
        assert!(
            (row["status"] == "done" && copies == 1) || (row["status"] == "uncertain" && copies <= 1),
            "{copies} times: {row}"
        );
    }
}

#[test]
fn agents_triggers_and_the_apprentice_work_in_a_desk() {
    let desk = Desk::new();
    desk.display.set_layout("fr");
    let (started, app) = teach_register(&desk);
    let mut agent = Client::start(&mut desk.lea(&["mcp", "--desk", "office"]), "Register");
    let set = |target: &str, text: &str| json!({"action": "set", "target": target, "text": text});
    agent.act(json!([set("Client", "Noël"), set("Amount", "3"), {"action": "click", "target": "Save"}])).is("✓✓✓", "");
    app.assert_saved(2, json!({"client": "Noël", "amount": "3"}));
    drop(agent);

    let watch = Watch::of(&mut desk.lea(&["watch", "--json", "--desk", "office", "--window", "Register"]));
    let (at, person) = (|control| started.origin() + app.place(control).centre(), Person::new(&desk.display));
    person.clicks_at(at("client")).types("Roy").presses("Tab").types("4").clicks_at(at("save"));
    app.wait_for_save(3);
    person.pause();
    let summary = watch.end(&desk);
    assert_eq!(summary["steps"], 3);

    fs::create_dir(desk.display.home().join("inbox")).unwrap();
    desk.output(&["trigger", "add", "order", "--folder", "inbox", "--desk", "office"]);
    desk.output(&["desk", "stop", "office"]);
    desk.display.spawn(desk.lea(&["trigger", "serve"]));
    write(&desk, "inbox/rows.csv", "Client;Amount\nÉmile;5\n");
    app.wait_for_save(4);
    app.assert_saved(4, json!({"client": "Émile", "amount": "5"}));
}

#[test]
fn what_cannot_start_is_explained_and_leaves_nothing() {
    let desk = Desk::new();
    let code = |arguments: &[&str]| desk.call(arguments).events[0]["error"]["code"].clone();
    let start = |name: &str, path: &str, command: &[&str]| {
        let ran = Ran::of(
            desk.lea(&["desk", "start", "--json", name, "--"]).args(command).env("PATH", path).spawn().unwrap(),
        );
        assert_eq!(ran.code, 2, "{}", ran.printed);
        ran.printed
    };
    let path = &std::env::var("PATH").unwrap();
    assert!(start("office", "", &["xterm"]).contains("tigervnc-standalone-server"));
    assert!(start("office", path, &["sh", "-c", "echo no licence >&2; exit 3"]).contains("no licence"));
    assert!(start("../office", path, &["xterm"]).contains("bad_name"));
    assert_eq!([code(&["desk", "show", "office"]), code(&["windows", "--desk", "office"])], ["unknown_desk"; 2]);
    assert_eq!(fs::read_dir(desk.display.home().join("vault/desks")).unwrap().count(), 0);
}

#[test]
fn a_desk_has_the_persons_scale_and_its_own_clipboard_and_keeps_unsaved_work() {
    let desk = Desk::of_size(1900, 1400);
    desk.display.run("xprop", &["-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi:\t192"]);
    let started = Started(&desk, "notes");
    desk.output(&["desk", "start", "notes", "--hidden", "--", "mousepad"]);
    let window = &desk.call(&["windows", "--desk", "notes"]).events[0]["windows"][0];
    assert_eq!(window["box"][2], 1280, "{window}");

    let report = fs::read(desk.display.home().join("vault/desks/notes/keeper.json")).unwrap();
    let address: lea_desktop::PrivateAddress =
        serde_json::from_value(serde_json::from_slice::<Value>(&report).unwrap()["Ok"].take()).unwrap();
    let inside = address.connect().unwrap();
    started.inside("xdotool", &["type", "Draft"]);
    started.inside("xdotool", &["key", "ctrl+a", "ctrl+c"]);
    wait_until("the copy", || inside.clipboard_text().as_deref() == Some("Draft"));
    inside.blank_clipboard().unwrap();
    assert_eq!(inside.clipboard_text(), None);

    assert_eq!(desk.call(&["desk", "stop", "notes"]).events[0]["error"]["code"], "still_open");
    assert_eq!(started.status()["running"], true);
}
