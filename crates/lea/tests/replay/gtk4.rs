//! GTK 4 under a compositor, where a window and its popovers have shadows of their own.

use crate::desk::Desk;
use lea_core::Point;
use lea_testkit::{Display, wait_for};
use serde_json::json;
use std::process::Stdio;

#[test]
fn a_shadowed_window_is_taught_replayed_and_read_from_its_tree() {
    let mut desk = Desk { display: Display::start_bare(&[]), program: vec![env!("CARGO_BIN_EXE_lea").into()] };
    desk.display.offer_trees();
    let mut manager = desk.display.command("xfwm4");
    manager
        .args(["--compositor=on", "--vblank=off", "--sm-client-disable"])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    desk.display.spawn(manager);
    wait_for("the manager", || desk.display.run("xprop", &["-root", "_NET_SUPPORTED"]).find("_GTK_FRAME_EXTENTS"));
    let app = desk.open("form_gtk4", "Orders", &[]);
    assert!(desk.display.run("xprop", &["-id", &app.window, "_GTK_FRAME_EXTENTS"]).contains('='));
    assert_eq!(desk.call(&["windows"]).events[0]["windows"][0]["box"][3], 360);

    desk.teach("order", &["Orders"], |person| {
        person.clicks_at(person.finds("Client").centre() + Point::new(180, 0)).types("Dupont");
        person.clicks_text("Express").clicks_text("Euro").clicks_text("Dollar");
        // GTK 4.8 drops a click that the pointer reaches in one jump from a popover. A hand moves in many.
        person.points_at(person.finds("Client").centre()).clicks_text("Save");
        app.wait_for_save(1);
    });
    app.assert_saved(1, json!({"client": "Dupont", "currency": "Dollar", "express": true}));
    let learnt = desk.call(&["show", "order"]).printed;
    assert!(learnt.contains("Tick « Express »"), "{learnt}");
    desk.run("order", &["client=Zoé Noël", "currency=Franc suisse", "express=no"]).assert_done();
    app.assert_saved(2, json!({"client": "Zoé Noël", "currency": "Franc suisse", "express": false}));

    let seen = desk.call(&["look", "Orders"]).printed;
    assert!(seen.contains("tree") && seen.contains("« Client » = « Zoé Noël »"), "{seen}");
    assert!(!seen.contains("Left behind") && !seen.contains("Gtk"), "{seen}");
    let steps = json!([{"action": "set", "target": "Client", "text": "Émile"}, {"action": "click", "target": "Save", "expect": {"element": "Order 3 saved", "exists": true}}]);
    desk.call(&["act", "Orders", &steps.to_string()]).assert_done();
    app.assert_saved(3, json!({"client": "Émile"}));
}
