//! `lea.exe` under Wine. `scripts/test-windows` builds it, and runs these.

use crate::desk::{App, Desk, Ran};
use lea_testkit::{wait_for, wait_until};
use serde_json::json;
use std::path::PathBuf;
use std::process::Stdio;
use std::{env, fs};

fn built(file: &str) -> PathBuf {
    PathBuf::from(env::var_os("LEA_WINDOWS_BUILD").expect("run scripts/test-windows")).join(file)
}

/// Wine has one screen for each prefix, so each desk has its own, sharing the system's files.
fn desk() -> Desk {
    let mut desk = Desk::new();
    // Wine draws the test kit's Liberation 2 with letters that overlap. `scripts/test-windows` installs this one.
    desk.display.use_fonts_in("/usr/share/fonts/truetype/liberation");
    let script = r#"mkdir -p .wine/drive_c; cp -a "$0"/{*.reg,.update-timestamp,dosdevices} .wine
        ln -s "$0/drive_c/windows" .wine/drive_c; cp -a "$0/drive_c/users" .wine/drive_c"#;
    desk.display.run("bash", &["-ec", script, &env::var("WINEPREFIX").unwrap()]);
    desk.program = ["env", "WINEDEBUG=-all", "wine"].map(PathBuf::from).into_iter().chain([built("lea.exe")]).collect();
    desk
}

fn start(desk: &Desk, title: &str, arguments: &[&str]) -> App {
    let mut command = desk.display.command("wine");
    command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
    let process = desk.display.spawn(command);
    App { folder: desk.display.home().into(), process, window: desk.display.wait_for_window(title).to_string() }
}

fn form(desk: &Desk, twist: &str) -> App {
    start(desk, "Orders", &[built("examples/form.exe").to_str().unwrap(), ".", "Orders", twist])
}

fn teach_order(desk: &Desk, app: &App) {
    desk.teach("order", &["Orders"], |person| {
        person.clicks(app, "client").types("Dupont").clicks(app, "duration").types("45").clicks(app, "express");
        person
            .clicks(app, "currency")
            .clicks_text("Dollar")
            .clicks(app, "Pédiatrie")
            .clicks(app, "save")
            .clicks_text("Yes");
        app.wait_for_save(1);
    });
}

#[test]
#[ignore = "needs Wine"]
fn a_form_with_a_list_a_checkbox_and_a_message_box() {
    let desk = desk();
    let app = form(&desk, "");
    teach_order(&desk, &app);
    let values = ["client=Hélène Œuvré 12 €", "duree=7", "express=no", "currency=Livre sterling", "ward=Cardiologie"];
    desk.run("order", &values).assert_done();
    let wanted = json!({"client": "Hélène Œuvré 12 €", "duration": "7", "express": false, "currency": "Livre sterling", "ward": "Cardiologie"});
    app.assert_saved(2, wanted);

    desk.display.xdotool(&["windowminimize", "--sync", &app.window]);
    desk.run("order", &["client=Roy"]).assert_done();
    app.assert_saved(3, json!({"client": "Roy", "express": true, "currency": "Dollar", "ward": "Pédiatrie"}));

    desk.close(&app);
    let app = form(&desk, "notice");
    desk.display.xdotool(&["windowmove", "--sync", &app.window, "300", "200"]);
    start(&desk, "Notepad", &["notepad"]);
    assert_eq!(desk.run("order", &["client=Petit"]).assert_done().of_events("dialog", "kind"), ["notice"]);
    app.assert_saved(4, json!({"client": "Petit", "express": true, "ward": "Pédiatrie"}));
    assert_eq!(app.lines("dialogs.log"), ["OK"]);
    desk.output(&["log", "verify"]);
}

/// Under a graphics driver's overlay, in a window that has Office's strips, Edge's title, and no tree.
#[test]
#[ignore = "needs Wine"]
fn batches_go_in_from_the_command_line_and_from_the_console() {
    let (desk, program) = (desk(), built("examples/form.exe"));
    let app =
        start(&desk, "Orders", &[program.to_str().unwrap(), ".", "Orders - Microsoft\u{200b} Edge", "strips", "mute"]);
    fs::create_dir(desk.display.home().join("driver")).unwrap();
    start(&desk, "Driver", &[program.to_str().unwrap(), "driver", "Driver", "overlay"]);
    desk.display.xdotool(&["windowactivate", "--sync", &app.window]);
    desk.teach("order", &["Microsoft Edge"], |person| {
        person.clicks(&app, "client").types("Dupont").clicks(&app, "duration").types("45");
        person.clicks(&app, "save").clicks_text("Yes");
        app.wait_for_save(1);
    });
    let rows = "Client;Durée\nNoël;1\nBenoît;2\n";
    fs::write(desk.display.home().join("rows.csv"), rows).unwrap();
    desk.call(&["run", "order", "--data", "rows.csv", "--unattended", "--out", "results.xlsx"]).assert_done();
    assert!(desk.display.home().join("results.xlsx").exists());

    // The same file, with one more row.
    let server = crate::console::server::Server::start(&desk);
    let preview = server.post("/upload?task=order&file=rows.csv", &format!("{rows}Émile;3\n")).text();
    let page = server.ask(&format!("GET {preview}"), &[], "").text();
    let field = |name: &str| {
        page.split(&format!("name=\"{name}\" value=\"")).nth(1).and_then(|rest| rest.split('"').next()).expect(&page)
    };
    server.ask(&format!("POST {preview}"), &[], &format!("stamp={}&draft={}&do=start", field("stamp"), field("draft")));
    wait_until("the batch to end", || server.get("/live").text().contains("Open the batch"));
    let saved: Vec<_> =
        app.saved().iter().map(|own| format!("{} {}", own["client"], own["duration"]).replace('"', "")).collect();
    assert_eq!(saved, ["Dupont 45", "Noël 1", "Benoît 2", "Émile 3"]);
}

#[test]
#[ignore = "needs Wine"]
fn a_run_outlives_the_process_that_reads_trees() {
    let desk = desk();
    let app = form(&desk, "");
    teach_order(&desk, &app);
    let (before, client) = (app.presses().len(), "Marie-Dominique de la Roche-Aymon");
    let run = desk.run_command("order", &[&format!("client={client}"), "express=no"]).spawn().unwrap();
    let own_home = format!("HOME={}\0", desk.display.home().display());
    let helper = wait_for("the helper", || {
        fs::read_dir("/proc").unwrap().flatten().find(|process| {
            let holds =
                |file, text: &str| fs::read_to_string(process.path().join(file)).is_ok_and(|own| own.contains(text));
            holds("cmdline", "--read-trees") && holds("environ", &own_home)
        })
    });
    app.wait_for_presses(before + 3);
    desk.display.run("kill", &["-KILL", helper.file_name().to_str().unwrap()]);
    Ran::of(run).assert_done();
    app.assert_saved(2, json!({"client": client, "express": false}));
}

#[test]
#[ignore = "needs Wine"]
fn the_exercise_is_right_in_its_form_and_in_notepad() {
    assert_eq!(crate::exercise::exercise(&desk()), ["right", "right", "skipped"]);
}

#[test]
#[ignore = "needs Wine"]
fn the_official_client_drives_every_action() {
    let desk = desk();
    let app = form(&desk, "full");
    let routes = crate::agents::official_client(&desk, "wine_form.py", &app);
    assert!(["set", "type", "check", "select"].iter().all(|action| routes[action] == "tree"), "{routes}");
}

#[test]
#[ignore = "needs Wine"]
fn notepad_with_accents_a_shortcut_and_a_menu() {
    let desk = desk();
    desk.display.set_layout("fr");
    start(&desk, "Notepad", &["notepad"]);
    let read = |name: &str| Some(lea_core::encoding::decode(&fs::read(desk.display.home().join(name)).ok()?));
    desk.teach("note", &["Notepad"], |person| {
        person
            .clicks_at(lea_core::Point::new(500, 400))
            .types("Reçu pour la fen")
            .presses("dead_circumflex e")
            .types("tre");
        person.presses("ctrl+s").finds("File name:");
        person.types("first.txt").presses("Return");
        wait_for("the note", || read("first.txt"));
        person.clicks_text("File").clicks_text("New");
    });
    assert_eq!(desk.call(&["show", "note"]).events[0]["parameters"][0]["value"], "Reçu pour la fenêtre");
    desk.run("note", &["text=Été à Évry : 12 €", "file name=second.txt"]).assert_done();
    assert_eq!(read("second.txt").unwrap(), "Été à Évry : 12 €");
    desk.display.wait_for_window("Untitled");
}

#[test]
#[ignore = "needs Wine"]
fn the_stop_keys_and_a_takeover_halt_her_and_a_gap_in_a_recording_is_flagged() {
    let desk = desk();
    let app = form(&desk, "");
    desk.teach("name", &["Orders"], |person| _ = person.clicks(&app, "client").types("Dupont"));
    for (gesture, code, cause) in [
        ("key ctrl+alt+shift+Escape", 4, "stop_key"),
        ("key ctrl+Pause", 4, "stop_key"),
        ("mousemove_relative 60 40", 3, "taken_over"),
    ] {
        let (before, text) = (app.presses().len(), format!("client={}", "abdefghkmn".repeat(300)));
        let run = desk.run_command("name", &[&text]).spawn().unwrap();
        app.wait_for_presses(before + 20);
        desk.display.xdotool(&gesture.split(' ').collect::<Vec<_>>());
        let ran = Ran::of(run);
        assert!(
            ran.code == code && ran.printed.contains(cause) && app.presses().len() < before + 3000,
            "{gesture}: {}",
            ran.printed
        );
        desk.output(&["resume"]);
    }

    let (recorder, mut output) = desk.start_recording("gap", &["Orders"]);
    let (signal, before) =
        (|name: &str| desk.display.run("kill", &[name, &recorder.id().to_string()]), app.presses().len());
    let person = crate::person::Person::new(&desk.display);
    person.clicks(&app, "express");
    signal("-STOP");
    person.presses("F9");
    wait_until("the key to arrive without her", || {
        app.presses()[before..].iter().any(|line| line.starts_with("key 78"))
    });
    person.pause();
    signal("-CONT");
    desk.output(&["record", "--finish"]);
    let printed = std::io::read_to_string(&mut output).unwrap();
    assert!(printed.contains("kept some keys"), "{printed}");
    assert!(recorder.wait_with_output().unwrap().status.success());
}

#[test]
#[ignore = "needs Wine"]
fn tasks_and_backups_travel_both_ways_and_the_key_is_in_credential_manager() {
    let (windows, linux) = (desk(), Desk::new());
    let (folder, sample) =
        (windows.display.home(), concat!(env!("CARGO_MANIFEST_DIR"), "/../lea-core/tests/task-v1.toml"));
    let [passphrase, first, second, backup] =
        ["phrase", "first.lea", "second.lea", "all"].map(|name| folder.join(name).display().to_string());
    fs::write(&passphrase, "cheval agrafé\r\n").unwrap();
    let sealed = |desk: &Desk, words: &[&str]| desk.output(&[words, &["--passphrase-file", &passphrase]].concat());
    let task =
        |desk: &Desk, name: &str| desk.call(&["show", name, "--toml"]).events[0]["toml"].as_str().unwrap().to_owned();
    linux.output(&["import", sample, "--name", "Reçu"]);
    let original = task(&linux, "Reçu");
    sealed(&linux, &["export", "Reçu", &first]);
    sealed(&windows, &["import", &first]);
    assert_eq!(task(&windows, "recu"), original);
    windows.output(&["rotate"]);
    sealed(&windows, &["export", "Reçu", &second]);
    sealed(&linux, &["import", &second, "--replace"]);
    assert_eq!(task(&linux, "Reçu"), original);

    sealed(&windows, &["backup", &backup]);
    for desk in [&linux, &windows] {
        sealed(desk, &["restore", &backup, "--replace"]);
        assert_eq!(task(desk, "Reçu"), original);
        desk.output(&["log", "verify"]);
    }
    assert!(folder.join("vault/vault.db").exists() && !folder.join("vault/vault.key").exists());

    fs::write(folder.join("edited.toml"), original.replace("Dupont", "Lefèvre")).unwrap();
    assert!(windows.lea(&["edit", "Reçu"]).env("EDITOR", "copy /y edited.toml").output().unwrap().status.success());
    assert!(task(&windows, "Reçu").contains("Lefèvre"));
    assert!(windows.lea(&["tasks"]).env_remove("LEA_HOME").output().unwrap().status.success());
    let mut users = fs::read_dir(folder.join(".wine/drive_c/users")).unwrap();
    assert!(users.any(|user| user.unwrap().path().join("AppData/Local/lea/vault.db").exists()));
}
