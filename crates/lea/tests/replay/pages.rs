//! Web pages that are longer than their window.

use crate::desk::Desk;
use serde_json::json;

/// Twin labels above their fields, a date, a mask, an underlined field, a list drawn in the page, a switch, cramped
/// controls, and a field known only by its hint.
#[test]
fn a_long_styled_form_is_filled_again_from_where_it_was_left() {
    let desk = Desk::new();
    let app = desk.open("form_web", "Admission", &["--scene", "admission"]);
    desk.teach("admit", &["Admission"], |person| {
        person.clicks(&app, "client").types("Durand").presses("Tab").types("Morel").presses("Tab").types("03121980");
        person.clicks(&app, "phone").types("0601020304").clicks(&app, "ward").clicks(&app, "urology");
        person.clicks(&app, "urgent").clicks(&app, "country").presses("Down Return").clicks(&app, "cheque");
        person.does(&["click", "--repeat", "9", "--delay", "80", "5"]).pause();
        person.clicks(&app, "mail").types("m@example.org").clicks(&app, "save");
        app.wait_for_save(1);
    });
    let values = [
        "nom=Lefèvre",
        "nom 2=Roy",
        "naissance=11051975",
        "telephone=0799887766",
        "service=pediatrie",
        "pays=Suisse",
        "adresse e-mail=z@example.org",
    ];
    desk.run("admit", &values).assert_done();
    app.assert_saved(2, json!({
        "client": "Lefèvre", "contact": "Roy", "birth": "1975-11-05", "phone": "07 99 88 77 66", "ward": "Pédiatrie",
        "urgent": true, "country": "Suisse", "mode": "cheque", "mail": "z@example.org",
    }));
    desk.run("admit", &["urgent=no", "mode=Carte"]).assert_done();
    app.assert_saved(3, json!({"client": "Durand", "urgent": false, "mode": "card", "country": "Belgique"}));
}

#[test]
fn a_value_that_scrolled_away_after_a_click_is_read_before_the_save() {
    let desk = Desk::new();
    let open = || desk.open("form_web", "Contact", &["--scene", "folded"]);
    let app = open();
    desk.teach("add", &["Contact"], |person| {
        person.clicks(&app, "mail").types("aubry@example.org").clicks(&app, "more").does(&["click", "5"]).pause();
        person.clicks(&app, "company").types("Avon").clicks(&app, "save");
        app.wait_for_save(1);
    });
    desk.close(&app);
    let app = open();
    desk.run("add", &["Employer=Brest"]).assert_done();
    app.assert_saved(1, json!({"mail": "aubry@example.org", "company": "Brest"}));
    desk.close(&app);
    let app = open();
    desk.run("add", &["Employer=Wipes"]).assert_stopped("wrong_value");
    assert!(app.saved().is_empty());
}
