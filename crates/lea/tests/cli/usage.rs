//! Help, languages, and mistakes on the command line.

use crate::user::{INVOICE, User, check_contains};
use serde_json::json;
use std::fs::File;

/// Every command, found by walking the help.
fn commands(user: &User, path: Vec<String>) -> Vec<Vec<String>> {
    let help = help(user, &path, "en");
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let inner = listed.flat_map(|name| commands(user, [&path[..], &[name.to_owned()]].concat()));
    inner.chain([path.clone()]).collect()
}

fn help(user: &User, path: &[String], language: &str) -> String {
    user.lea(&path.iter().map(String::as_str).chain(["--help"]).collect::<Vec<_>>()).with("LANG", language).text()
}

#[test]
fn every_command_has_examples_in_both_languages_and_is_documented() {
    let user = User::new();
    let paths = commands(&user, Vec::new());
    assert!(paths.len() > 15, "{paths:?}");
    for path in paths {
        let [english, french] = ["en_GB.UTF-8", "fr_FR.UTF-8"].map(|language| help(&user, &path, language));
        check_contains(&english, "Examples:\n  ");
        check_contains(&french, "Exemples :\n  ");
        assert_ne!(english.lines().next(), french.lines().next());
        assert!(!["Usage", "Print", " the "].iter().any(|word| french.contains(word)), "{french}");
        check_contains(include_str!("../../../../docs/commands.md"), format!("`lea {}", path.join(" ")).trim_end());
    }
    assert_eq!(user.lea(&["help", "secret", "set"]).text(), help(&user, &["secret".into(), "set".into()], "en"));
    assert!(!user.path("data").exists());
}

#[test]
fn mistakes_name_the_word_at_fault() {
    let user = User::with_invoice();
    let check = |arguments: &[&str], code, part| check_contains(&user.lea(arguments).fails(2, code), part);
    check(&["shwo"], "usage", "Try show");
    check(&["show"], "usage", "needs <NAME>");
    check(&["secret"], "usage", "lea secret --help");
    check(&["run", "invoice", "--unatended"], "usage", "Try --unattended");
    check(&["run", "invoice", "--set", "Client"], "usage", "LABEL=VALUE");
    check(&["record", "new"], "usage", "--window");
    check(&["completions", "dos"], "usage", "bash");
    check(&["record", " ", "--window", "x"], "bad_name", "1 to 100");
    check(&["record", "INVOICE", "--window", "x"], "task_exists", "--replace");
    check(&["picture", "stop.png"], "no_picture", "stops");
    check(&["picture", "7", "stop.png"], "unknown_run", "lea runs");
    check(&["picture", "imported.toml"], "bad_file_name", ".png");
    for command in ["run", "show", "edit", "export", "forget", "runs"] {
        check(&[command, "invoce"], "unknown_task", "The tasks are: invoice.");
    }
    check(&["run", "invoice", "--set", "Customer=x"], "unknown_parameter", "Client");
}

#[test]
fn a_missing_or_wayland_display_is_explained() {
    let mut user = User::with_invoice();
    user.variables.push(("LEA_SECRET_PASSWORD", "x".into()));
    for arguments in [&["windows"][..], &["record", "new", "--window", "x"], &["run", "invoice"]] {
        user.lea(arguments).fails(2, "no_display");
        user.lea(arguments).with("WAYLAND_DISPLAY", "wayland-0").fails(2, "wayland");
    }
    let display = user.diagnosis("display");
    assert!(display["ok"] == false && display["fix"].is_string(), "{display}");
    assert_eq!(user.task_names(), ["invoice"]);
    assert_eq!(user.lea(&["runs"]).json(), json!({"runs": []}));
}

#[test]
fn json_is_accepted_anywhere_and_stays_english() {
    let mut user = User::with_invoice();
    user.variables.push(("LC_ALL", "fr_FR.UTF-8".into()));
    assert_eq!(user.lea(&["--json", "tasks"]).json(), json!({"tasks": [{"name": "invoice", "mode": "assist"}]}));
    assert_eq!(user.lea(&["show", "invoice"]).json()["steps"][0]["description"], "Set « Client » to « Dupont »");
    check_contains(&user.lea(&["show", "invoice"]).text(), "1. Remplir « Client » avec « Dupont »");
    check_contains(&user.lea(&["show", "invoice"]).with("LEA_LANG", "en").text(), "cannot see: 7, 9.");

    let ended = user.lea(&["run", "--json", "other"]).end();
    check_contains(&ended.stderr, "Aucune tâche ne s'appelle « other »");
    check_contains(&ended.stdout, "There is no task named");
    check_contains(&ended.stdout, r#""event":"result""#);
    let ended = user.lea(&["tasks", "--tout"]).end();
    check_contains(&ended.stderr, "n'accepte pas `--tout`");
    assert_eq!((ended.exit, ended.stdout.as_str()), (Some(2), ""));
}

#[test]
fn a_closed_output_is_no_error_and_a_full_one_is() {
    let user = User::with_invoice();
    for arguments in [&["show", "invoice", "--toml"][..], &["--help"], &["completions", "zsh"]] {
        let mut call = user.lea(arguments);
        call.0.stdout(std::io::pipe().unwrap().1);
        let ended = call.end();
        assert_eq!((ended.exit, ended.stderr.as_str()), (Some(0), ""));

        let mut call = user.lea(arguments);
        call.0.stdout(File::create("/dev/full").unwrap());
        let ended = call.end();
        assert_eq!(ended.exit, Some(2));
        check_contains(&ended.stderr, "the disk is full");
    }
}

#[test]
fn bash_completes_commands_and_options() {
    let user = User::new();
    let script = r#"source <("$0" completions bash); COMP_WORDS=(lea run --una); COMP_CWORD=2
        _lea lea --una run; echo "${COMPREPLY[@]}""#;
    let output = user.command("bash", &["-c", script, crate::user::LEA]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--unattended\n");
}

#[test]
fn a_task_cannot_write_to_the_terminal() {
    let user = User::new();
    user.import(&INVOICE.replace("Dupont", r"a\u001b[2J\n✓ 11. Pay").replace("Billing", r"\u001b]0;x"));
    let shown = user.lea(&["show", "invoice"]).text();
    assert!(!shown.contains('\x1b') && !shown.contains("\n✓"), "{shown}");
}

#[test]
fn without_lea_home_the_data_goes_to_the_usual_folder() {
    let user = User::new();
    user.lea(&["tasks"]).with("LEA_HOME", "").json();
    assert!(user.path(".local/share/lea/vault.db").exists());
    user.lea(&["tasks"]).with("LEA_HOME", "").with("XDG_DATA_HOME", user.path("xdg").to_str().unwrap()).json();
    assert!(user.path("xdg/lea/vault.db").exists());
}

#[test]
fn lea_log_traces_on_standard_error_alone() {
    let user = User::with_invoice();
    user.write("march.csv", "client;reference;password\nLefèvre;FAC-1;hunter2\n");
    let run = |setting| user.lea(&["run", "invoice", "--data", "march.csv", "--json"]).with("LEA_LOG", setting).end();
    let [unset, traced, elsewhere, wrong] = ["", "trace", "lea_vision=debug", "lea=loud"].map(run);
    check_contains(&traced.stderr, "file checked total=1 due=1");
    assert!(!traced.stderr.contains("Lefèvre") && !traced.stderr.contains("hunter2"), "{}", traced.stderr);
    assert_eq!((&traced.stdout, &elsewhere.stderr), (&unset.stdout, &unset.stderr));
    check_contains(&wrong.stderr, "LEA_LOG is ignored");
}
