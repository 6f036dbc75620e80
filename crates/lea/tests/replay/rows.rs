//! Rows that are out of view.

use crate::desk::Desk;
use serde_json::json;

/// Taught on four rows and with no scrolling; replayed on thirty look-alikes.
fn long_table(script: &str) {
    let desk = Desk::new();
    let app = desk.open(script, "Orders", &[]);
    desk.teach("pick", &["Orders"], |person| {
        person.clicks(&app, "FAC-1038").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.close(&app);
    let app = desk.open(script, "Orders", &["--rows=26", "--twice=FAC-1038"]);
    for (count, row) in [(1, "FAC-10348"), (2, "FAC-1033")] {
        desk.run("pick", &[&format!("invoice={row}")]).assert_done();
        app.assert_saved(count, json!({"row": row}));
    }
    assert_eq!(desk.run("pick", &[]).assert_stopped("ambiguous").marks(), "✗");
    desk.hurry_search("pick");
    assert_eq!(desk.run("pick", &["invoice=FAC-1034"]).assert_stopped("not_found").marks(), "✗");

    desk.edit("pick", r#"s/^action = "choose_row"/&\nunique = true/; /^timeout = /d"#);
    desk.run("pick", &["invoice=FAC-2077"]).assert_done();
    app.assert_saved(3, json!({"row": "FAC-2077"}));
}

#[test]
fn gtk() {
    long_table("form_gtk");
}

#[test]
fn qt() {
    long_table("form_qt");
}

#[test]
fn a_list_that_pauses_as_it_scrolls_hides_neither_a_row_nor_a_double() {
    let desk = Desk::new();
    let app = desk.open("form_web", "Orders", &["--twist=jerky", "--rows=26", "--twice=FAC-10340"]);
    desk.teach("pick", &["Orders"], |person| {
        person.clicks(&app, "FAC-1038").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.run("pick", &["invoice=FAC-10340"]).assert_stopped("ambiguous");
    desk.run("pick", &["invoice=FAC-10343"]).assert_done();
    app.assert_saved(2, json!({"row": "FAC-10343"}));
}

#[test]
fn the_blank_page_under_a_list_with_no_frame_is_not_its_end() {
    let desk = Desk::new();
    let app = desk.open("form_web", "Orders", &["--scene=wards", "--rows=9", "--twice=FAC-1038"]);
    desk.teach("pick", &["Orders"], |person| {
        person.clicks(&app, "FAC-1033");
        app.wait_for_save(1);
    });
    desk.run("pick", &["invoice=FAC-1038"]).assert_stopped("ambiguous");
    desk.run("pick", &["invoice=FAC-10336"]).assert_done();
    app.assert_saved(2, json!({"row": "FAC-10336"}));
}

#[test]
#[ignore = "long"]
fn chromium() {
    long_table("form_web");
}
