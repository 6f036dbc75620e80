//! `lea undo`, judged by what the form saves afterwards.

use crate::desk::Desk;
use crate::person::Person;
use serde_json::json;

#[test]
fn entries_are_taken_back() {
    let desk = Desk::new();
    desk.display.set_layout("fr");
    let app = desk.open("form_gtk", "Orders", &[]);
    desk.teach("first", &["Orders"], |person| {
        person.clicks(&app, "duration").types("45").clicks(&app, "client").types("Hélène Roy");
        person.clicks(&app, "express").clicks(&app, "currency").clicks(&app, "Dollar");
    });
    desk.teach("second", &["Orders"], |person| {
        person
            .clicks(&app, "note")
            .presses("ctrl+End")
            .types(" Again.")
            .clicks(&app, "Courier")
            .clicks(&app, "FAC-1038");
    });
    let person = Person::new(&desk.display);
    desk.run("first", &["duree=10", "client=Petit", "express=no", "currency=Euro"]).assert_done();
    assert_eq!(desk.call(&["undo", "1"]).assert_done().marks(), "✓");
    assert_eq!(desk.call(&["undo"]).assert_done().marks(), "✓✓");
    desk.call(&["undo"]).assert_stopped("nothing_to_undo");
    desk.run("second", &["delivery=Post", "invoice=FAC-2041", "note= Once more."]).assert_done();
    assert_eq!(desk.call(&["undo"]).assert_done().marks(), "✓✓✓");
    person.clicks(&app, "save");
    app.wait_for_save(1);
    app.assert_saved(
        1,
        json!({
            "duration": "10", "client": "Hélène Roy", "express": true, "currency": "Dollar",
            "note": "Called on Monday. Again.", "delivery": "Courier", "row": "FAC-1038",
        }),
    );
}
