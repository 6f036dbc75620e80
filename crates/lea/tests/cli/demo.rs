//! `lea demo`, in a real browser.

use crate::user::{User, check_contains};
use lea_testkit::{Display, wait_until};
use serde_json::json;
use std::os::unix::fs::symlink;
use std::{env, fs};

/// The demo's browser gets its fonts from `lea`'s environment.
fn user() -> User {
    let mut user = User::new();
    user.write("fonts.conf", lea_testkit::fontconfig("DejaVu Sans"));
    user.variables.push(("FONTCONFIG_FILE", user.path("fonts.conf").display().to_string()));
    user
}

/// How many processes carry this user's folder in their command line or their environment.
fn processes_of(user: &User) -> usize {
    let folder = user.path("tmp").display().to_string();
    let mentions = |process: &fs::DirEntry| {
        let read = |part| fs::read(process.path().join(part)).unwrap_or_default();
        crate::user::holds(&[read("cmdline"), read("environ")].concat(), &folder)
    };
    fs::read_dir("/proc").unwrap().flatten().filter(mentions).count()
}

fn check_cleared_away(user: &User) {
    wait_until("the demo's processes to end", || processes_of(user) == 0);
    assert_eq!(user.files_in("tmp"), [] as [std::path::PathBuf; 0]);
    assert!(!user.path("data").exists());
}

#[test]
fn with_no_display_it_plays_on_a_private_one_with_no_window_manager() {
    let user = user();
    // A PATH that has everything but the window manager.
    fs::create_dir(user.path("bin")).unwrap();
    for folder in env::split_paths(&env::var_os("PATH").unwrap()) {
        for program in
            fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| entry.file_name() != "openbox")
        {
            let _ = symlink(program.path(), user.path("bin").join(program.file_name()));
        }
    }
    let events = user.lea(&["demo"]).with("PATH", user.path("bin").to_str().unwrap()).start().end(0);

    let marks: Vec<_> = events.iter().filter(|line| line["event"] == "step").map(|step| step["mark"].clone()).collect();
    assert_eq!(marks, ["✓"; 5]);
    let replayed = json!({
        "client": "Crêperie Éloïse & Fils",
        "item": "Café tables #4 @ 90 € (-15%)",
        "amount": "1,234.50",
        "paid": true,
    });
    assert_eq!(events.last().unwrap()["received"][1], replayed);
    let gif = user.read("lea-demo.gif");
    assert!(gif.len() < 600_000, "{} bytes", gif.len());
    assert!(gif::DecodeOptions::new().read_info(&gif[..]).unwrap().into_iter().map(Result::unwrap).count() > 10);
    check_cleared_away(&user);
}

#[test]
fn it_plays_in_french_on_the_users_own_azerty_desktop() {
    let (user, display) = (user(), Display::start());
    display.set_layout("fr");
    let call = user.lea(&["demo", "--gif", "absent/démo.gif"]).with("DISPLAY", display.name());
    let said = call.with("LANG", "fr_FR.UTF-8").text();
    for part in ["n'y touchez pas", "Remplir « Montant » avec « 1 234,50 »", "Tables à café #4"] {
        check_contains(&said, part);
    }
    let [fallback] = &user.files_in("tmp")[..] else { panic!("the picture should be in a temporary folder") };
    check_contains(&said, fallback.join("lea-demo.gif").to_str().unwrap());
    fs::remove_dir_all(fallback).unwrap();
    check_cleared_away(&user);
}

#[test]
fn ctrl_c_clears_everything_away_and_a_kill_leaves_no_process() {
    let user = user();
    let start = || {
        let mut demo = user.lea(&["demo"]).with("WAYLAND_DISPLAY", "wayland-0").start();
        demo.wait_for("recording");
        assert!(processes_of(&user) > 2);
        demo
    };
    let demo = start();
    demo.signal("INT");
    demo.end(4);
    check_cleared_away(&user);

    drop(start());
    wait_until("the demo's processes to end", || processes_of(&user) == 0);
}

#[test]
fn a_missing_or_broken_browser_is_explained() {
    let user = user();
    user.lea(&["demo"]).with("PATH", "").fails(2, "no_browser");
    user.lea(&["demo", "--browser", "/bin/false"]).with("PATH", "").fails(2, "no_xvfb");
    user.lea(&["demo", "--browser", "false"]).fails(2, "browser_failed");
    check_cleared_away(&user);
}
