//! Every action on each toolkit, through the official client. These make the table of `docs/agents.md`.

use super::{clinic, official_client};

/// What is not listed is posted, in the background.
#[track_caller]
fn check(toolkit: &str, has_tree: bool, by_tree: &str, in_front: &str) {
    let (desk, app) = clinic(toolkit, has_tree);
    let routes = official_client(&desk, "every_action.py", &app);
    assert_eq!(routes.as_object().unwrap().len(), 19);
    for (action, route) in routes.as_object().unwrap() {
        let is_among = |actions: &str| actions.split(' ').any(|listed| listed == action);
        let (route, expected) = match action.as_str() {
            "wait" => continue,
            // The window manager may give a new dialog the focus, which is then handed back.
            "dialog" => (route.as_str().unwrap().trim_end_matches("+focus"), "posted"),
            _ if is_among(by_tree) => (route.as_str().unwrap(), "tree"),
            _ => (route.as_str().unwrap(), if is_among(in_front) { "foreground" } else { "posted" }),
        };
        assert_eq!(route, expected, "{action}");
    }
}

#[test]
fn gtk_with_a_tree() {
    check("gtk", true, "set type clear select menu expand collapse", "");
}

#[test]
fn gtk_from_pixels() {
    check("gtk", false, "", "");
}

#[test]
fn qt_with_a_tree() {
    check("qt", true, "menu", "select scroll");
}

#[test]
fn qt_from_pixels() {
    check("qt", false, "", "select scroll");
}

#[test]
fn chromium_with_a_tree() {
    check("web", true, "select expand collapse", "drag");
}

#[test]
fn chromium_from_pixels() {
    check("web", false, "", "drag");
}

#[test]
fn tk() {
    check("tk", false, "", "select");
}
