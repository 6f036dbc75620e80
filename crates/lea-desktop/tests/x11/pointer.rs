use crate::support::{LIST, PAD, Stage};
use lea_core::{Button, ErrorKind, Modifiers, Point};
use lea_desktop::{Pace, Window, WindowRole};
use lea_testkit::wait_until;
use x11rb::protocol::xproto::ConnectionExt;

/// Each list and menu has three items.
fn last_item(popup: &Window) -> Point {
    popup.bounds.origin() + Point::new(popup.bounds.width / 2, popup.bounds.height * 3 / 4)
}

fn open_popup(stage: &Stage, main: &Window, at: Point, button: Button) -> Window {
    stage.click(at, button);
    let popup = stage.popup();
    assert_eq!((popup.client, &popup.program, popup.visible), (main.client, &main.program, true));
    assert_eq!(
        stage.windows().iter().rfind(|window| window.role != WindowRole::Tooltip).map(|top| top.id),
        Some(popup.id)
    );
    assert_eq!(stage.desktop.window_at(last_item(&popup)), Ok(Some(popup.id)));
    popup
}

fn chooses_in_lists_and_menus(toolkit: &str) {
    let stage = Stage::new();
    let app = stage.launch(toolkit, toolkit);
    let list = open_popup(&stage, &app.window, app.at(LIST), Button::Left);
    stage.click(last_item(&list), Button::Left);
    app.expect(&["chose Évry"]);
    stage.wait_until_closed(list.id);

    let menu = open_popup(&stage, &app.window, app.at(PAD), Button::Right);
    if toolkit == "chromium" {
        stage.press("Escape");
    } else {
        stage.click(last_item(&menu), Button::Left);
        app.expect(&["chose Évry", "menu Évry"]);
    }
    stage.wait_until_closed(menu.id);
}

#[test]
fn gtk_lists_and_menus_take_clicks() {
    chooses_in_lists_and_menus("gtk");
}

#[test]
fn qt_lists_and_menus_take_clicks() {
    chooses_in_lists_and_menus("qt");
}

#[test]
fn tk_lists_and_menus_take_clicks() {
    chooses_in_lists_and_menus("tk");
}

#[test]
fn chromium_lists_take_clicks_and_its_menus_are_popups() {
    chooses_in_lists_and_menus("chromium");
}

#[test]
fn clicks_drags_and_the_wheel_arrive_as_asked() {
    let stage = Stage::new();
    let (app, desktop) = (stage.launch("tk", "Form"), &stage.desktop);
    stage.click(app.at(PAD), Button::Left);
    stage.click(app.at(PAD), Button::Left);
    desktop.click(app.at(Point::new(50, 150)), Button::Left, 2, Modifiers::NONE, Pace::Careful).unwrap();
    desktop.click(app.at(PAD), Button::Left, 1, Modifiers { ctrl: true, ..Modifiers::NONE }, Pace::Careful).unwrap();
    desktop.scroll(app.at(PAD), Point::new(0, -2)).unwrap();
    desktop.scroll(app.at(PAD), Point::new(0, 1)).unwrap();
    desktop.drag(app.at(Point::new(10, 110)), app.at(Point::new(333, 277))).unwrap();
    app.expect(&[
        "press 200,100",
        "press 200,100",
        "press 50,50",
        "double",
        "ctrl press",
        "down",
        "down",
        "up",
        "press 10,10",
    ]);
    wait_until("the drag to end", || app.state()["dragged"] == serde_json::json!([333, 177]));
    assert_eq!(desktop.pointer(), Ok(app.at(Point::new(333, 277))));
    assert!(stage.nothing_is_down());
}

#[test]
fn a_held_modifier_or_a_left_handed_mouse_does_not_change_a_click() {
    let stage = Stage::new();
    let app = stage.launch("tk", "Form");
    stage.display.xdotool(&["keydown", "ctrl"]);
    stage.click(app.at(PAD), Button::Left);

    let mut buttons = stage.server.get_pointer_mapping().unwrap().reply().unwrap().map;
    buttons.swap(0, 2);
    stage.server.set_pointer_mapping(&buttons).unwrap().reply().unwrap();
    stage.click(app.at(Point::new(50, 150)), Button::Left);
    app.expect(&["press 200,100", "press 50,50"]);
}

#[test]
fn a_click_is_refused_off_the_screen_and_during_a_drag_by_someone_else() {
    let stage = Stage::new();
    let refusal = |at| {
        stage
            .desktop
            .click(at, Button::Left, 1, Modifiers::NONE, Pace::Careful)
            .map_err(|error| (error.kind, error.code.as_str()))
    };
    let before = stage.desktop.pointer();
    assert_eq!(refusal(Point::new(1280, 10)), Err((ErrorKind::Stopped, "off_screen")));
    stage.display.xdotool(&["mousedown", "1"]);
    assert_eq!(refusal(Point::new(10, 10)), Err((ErrorKind::Stopped, "input_held")));
    assert_eq!(stage.desktop.pointer(), before);
}
