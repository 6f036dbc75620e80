//! Double and right clicks, drags, the wheel, icons, shortcuts and menus.

use crate::desk::Desk;

#[test]
fn every_gesture_is_replayed() {
    let desk = Desk::new();
    let app = desk.scene("gestures", "");
    let task = desk.teach("tour", &["gestures"], |person| {
        person.points_at(app.place("label").centre()).does(&["click", "--repeat", "2", "--delay", "60", "1"]);
        person.does(&["click", "3"]).clicks_text("Archive");
        person.points_at(app.place("card").centre()).does(&["mousedown", "1"]);
        person.points_at(app.place("tray").centre()).does(&["mouseup", "1"]);
        person.points_at(app.place("wards").centre()).does(&["click", "--repeat", "2", "--delay", "150", "5"]);
        person.clicks(&app, "Ward 112").clicks(&app, "warning").presses("ctrl+j");
        person.clicks_text("File").points_at(person.finds("Export").centre()).clicks_text("As a document");
        app.wait_for_presses(7);
    });
    let done = |ward| ["double", "Archive", "dropped", ward, "warning", "shortcut", "As a document"];
    assert_eq!(app.presses(), done("Ward 112"));
    assert!(task.contains(r#"items = ["Export", "As a document"]"#), "{task}");

    // Low on the screen and to its right, so that the menus open outside the window.
    let app = desk.reopen(app, "gestures", "reordered");
    desk.display.xdotool(&["windowmove", "--sync", &app.window, "800", "420"]);
    desk.run("tour", &["ward=Ward 133"]).assert_done();
    assert_eq!(app.presses(), done("Ward 133"));
}

#[test]
fn a_menu_and_a_dialog_that_come_up_partly_hidden_are_seen_before_they_close() {
    let desk = Desk::new();
    let app = desk.scene("fleeting", "");
    // This person takes no pictures, so the recorder is the first to ask for one of each window.
    let click = |control: &str| {
        let [x, y] = [app.place(control).centre().x, app.place(control).centre().y].map(|at| at.to_string());
        desk.display.xdotool(&["mousemove", &x, &y, "sleep", "0.3", "click", "1", "sleep", "1"]);
    };
    desk.teach("file", &["fleeting"], |_| ["menu", "As a document", "dialog", "Proceed"].into_iter().for_each(click));
    let app = desk.reopen(app, "fleeting", "");
    desk.run("file", &[]).assert_done();
    assert_eq!(app.presses(), ["As a document", "Proceed"]);
}

#[test]
fn a_row_that_is_not_there_is_not_approximated() {
    let desk = Desk::new();
    let app = desk.open("form_qt", "Orders", &[]);
    desk.teach("pick", &["Orders"], |person| {
        person.clicks(&app, "FAC-1033").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.run("pick", &["invoice=FAC-1034"]).assert_stopped("not_found");
    assert_eq!(app.saved().len(), 1);
}

#[test]
fn a_button_on_every_row_follows_the_row_that_is_set() {
    let desk = Desk::new();
    let app = desk.scene("approvals", "");
    desk.teach("approve", &["approvals"], |person| {
        person.clicks(&app, "FAC-1038");
        app.wait_for_presses(1);
    });
    let app = desk.reopen(app, "approvals", "reversed");
    desk.run("approve", &[]).assert_done();
    desk.run("approve", &["invoice=FAC-2077"]).assert_done();
    assert_eq!(app.presses(), ["FAC-1038", "FAC-2077"]);
}
