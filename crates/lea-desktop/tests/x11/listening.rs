use crate::support::{FIELD, LIST, PAD, Stage, TOOLKITS, chord};
use crate::windows::show;
use lea_core::{Button, Modifiers, Point, Rect};
use lea_desktop::{Event, Listener, Pace, UserEvent, WindowId};
use lea_testkit::{Display, patience, wait_until};
use std::time::{Duration, Instant};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xinput::{ConnectionExt as _, GrabOwner};
use x11rb::protocol::xproto::{ConnectionExt, GrabMode, GrabStatus, ModMask, WindowClass};

#[track_caller]
fn next(listening: &Listener) -> UserEvent {
    listening.events.recv_timeout(patience()).expect("an event")
}

/// The next key, press or turn of the wheel.
#[track_caller]
fn next_action(listening: &Listener) -> (Event, Option<WindowId>) {
    loop {
        let UserEvent { event, window, .. } = next(listening);
        if !matches!(event, Event::Moved(_) | Event::Released { .. } | Event::Started) {
            return (event, window);
        }
    }
}

/// The text heard up to Enter, all of it in `window`.
#[track_caller]
fn next_line(listening: &Listener, window: WindowId) -> String {
    let mut line = String::new();
    loop {
        match next_action(listening) {
            (Event::Typed(text), Some(to)) if to == window => line += &text,
            (Event::Key(key), _) if key == chord("Enter") => return line,
            other => panic!("heard {other:?} after {line:?}"),
        }
    }
}

fn keys(stage: &Stage, keys: &str) {
    stage.display.xdotool(&["key"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>());
}

fn click(stage: &Stage, at: Point, button: &str) {
    stage.display.xdotool(&["mousemove", &at.x.to_string(), &at.y.to_string(), "click", button]);
}

fn pressed(at: Point) -> Event {
    Event::Pressed { at, button: Button::Left, held: Modifiers::NONE }
}

#[test]
fn what_is_heard_is_what_the_application_receives() {
    let stage = Stage::new();
    let listening = stage.desktop.listen().unwrap();
    for toolkit in TOOLKITS {
        stage.display.set_layout("us");
        let app = stage.launch(toolkit, toolkit);
        let mut lines = Vec::new();
        let mut check = |pressed: &str, expected| {
            keys(&stage, &format!("{pressed} Return"));
            assert_eq!(next_line(&listening, app.window.id), expected);
            lines.push(expected);
            app.expect(&lines);
        };
        // Numbers are keycodes: 24 is the first letter of the top row, 34 the circumflex of AZERTY, 87 the keypad's 1.
        check("24 shift+24 space 11", "qQ 2");
        stage.display.run("setxkbmap", &["fr", "-option", "compose:menu"]);
        check("24 11 shift+11 108+19", "aé2@");
        check("34 26 34 space shift+34 shift+31", "ê^Ï");
        check("135 32 26", "œ");
        check("66 24 shift+24 11 34 26 66", "AaÉÊ");
        check("77 87 86 77", "1+");
        stage.display.set_layout("us,ru");
        check("a Cyrillic_zhe b", "aжb");
    }
}

#[test]
fn each_keyboard_has_its_own_layout() {
    let stage = Stage::new();
    stage.display.run("setxkbmap", &["-device", &stage.real_keyboard().to_string(), "fr"]);
    let (app, listening) = (stage.launch("gtk", "Form"), stage.desktop.listen().unwrap());
    for (before, after) in [("a", "aq"), ("aqa", "aqaq")] {
        stage.real_key(24, true);
        stage.real_key(24, false);
        assert_eq!(next_action(&listening).0, Event::Typed("a".into()));
        wait_until("the person's letter", || app.state()["text"] == before);
        stage.write("q");
        wait_until("Léa's letter", || app.state()["text"] == after);
    }
}

#[test]
fn keys_borrowed_for_an_instant_are_heard() {
    let stage = Stage::new();
    let app = stage.launch("tk", "Form");
    let listening = stage.desktop.listen().unwrap();
    let text = "é€東œ京 à".repeat(4);
    stage.display.xdotool(&["type", "--delay", "2", &text]);
    keys(&stage, "Return");
    assert_eq!(next_line(&listening, app.window.id), text);
}

#[test]
fn named_keys_and_shortcuts_are_heard_by_their_names() {
    let stage = Stage::on(Display::start_bare(&[]));
    let listening = stage.desktop.listen().unwrap();
    let check = |pressed: &str, expected: &str| {
        keys(&stage, pressed);
        assert_eq!(next_action(&listening), (Event::Key(chord(expected)), None), "{pressed}");
    };
    check("shift ctrl alt shift+Tab", "Shift+Tab");
    check("KP_Enter", "Enter");
    check("87", "End");
    check("ctrl+shift+s", "Ctrl+Shift+S");
    check("66 ctrl+39 66", "Ctrl+S");
    check("super+F5", "Super+F5");
    check("ctrl+alt+127", "Ctrl+Alt+Pause");
    check("ctrl+space", "Ctrl+Space");
    stage.display.set_layout("fr");
    check("ctrl+shift+10", "Ctrl+1");
    stage.display.set_layout("ru,us");
    check("37+39", "Ctrl+S");
}

#[test]
fn a_key_that_repeats_is_heard_as_often_as_it_is_received() {
    let stage = Stage::new();
    let app = stage.launch("tk", "Form");
    let listening = stage.desktop.listen().unwrap();
    stage.display.xdotool(&["keydown", "x"]);
    wait_until("the key to repeat", || app.state()["text"].as_str().unwrap().len() > 3);
    stage.display.xdotool(&["keyup", "x", "key", "Return"]);
    app.expect(&[&next_line(&listening, app.window.id)]);
}

#[test]
fn own_input_is_left_out_and_another_desktop_is_heard() {
    let stage = Stage::new();
    let app = stage.launch("tk", "Form");
    let (listening, start) = (stage.desktop.listen().unwrap(), Instant::now());
    let person = lea_desktop::open_display(stage.display.name()).unwrap();
    let (at, window) = (app.at(PAD), Some(app.window.id));
    stage.desktop.drag(app.at(FIELD), at).unwrap();
    stage.desktop.scroll(at, Point::new(0, 1)).unwrap();
    for _ in 0..20 {
        stage.write("aÉ");
        person.type_text("aÀ", Duration::ZERO, &mut || true).unwrap();
    }
    stage.write("\n");
    for expected in ["a", "À"].repeat(20) {
        let heard = next(&listening);
        assert_eq!((heard.event, heard.window), (Event::Typed(expected.into()), window));
        assert!(heard.time + Duration::from_secs(1) > start && heard.time <= Instant::now());
    }
    app.expect(&["up", &"aÉaÀ".repeat(20)]);

    let held = Modifiers { ctrl: true, ..Modifiers::NONE };
    person.click(at, Button::Left, 2, held, Pace::Careful).unwrap();
    person.scroll(at, Point::new(1, -1)).unwrap();
    for expected in [
        Event::Pressed { at, button: Button::Left, held },
        Event::Pressed { at, button: Button::Left, held },
        Event::Scrolled { at, notches: Point::new(0, -1) },
        Event::Scrolled { at, notches: Point::new(1, 0) },
    ] {
        assert_eq!(next_action(&listening), (expected, window));
    }
}

#[test]
fn input_that_no_program_receives_is_heard_at_once() {
    let stage = Stage::on(Display::start_bare(&[]));
    let listening = stage.desktop.listen().unwrap();
    // No question follows these requests, so the server has nothing to write to anyone.
    let fake = |kind, detail| {
        x11rb::protocol::xtest::fake_input(&stage.server, kind, detail, 0, stage.root(), 7, 9, 0).unwrap();
        x11rb::connection::Connection::flush(&stage.server).unwrap();
        next(&listening).event
    };
    let at = Point::new(7, 9);
    assert_eq!(fake(6, 0), Event::Moved(at));
    assert_eq!(fake(4, 1), pressed(at));
    assert_eq!(fake(5, 1), Event::Released { at, button: Button::Left });
}

#[test]
fn input_belongs_to_the_popup_or_dialog_that_it_closes() {
    let stage = Stage::new();
    let listening = stage.desktop.listen().unwrap();
    let person = lea_desktop::open_display(stage.display.name()).unwrap();
    for toolkit in TOOLKITS {
        let app = stage.launch(toolkit, toolkit);
        let main = Some(app.window.id);
        keys(&stage, "F2");
        let dialog = stage.find("the dialog", |window| window.title == "Question");
        wait_until("the dialog to get the keyboard", || stage.desktop.focused() == Ok(Some(dialog.id)));
        keys(&stage, "Escape");
        stage.wait_until_closed(dialog.id);
        assert_eq!(next_action(&listening), (Event::Key(chord("F2")), main), "{toolkit}");
        assert_eq!(next_action(&listening), (Event::Key(chord("Escape")), Some(dialog.id)), "{toolkit}");

        person.click(app.at(LIST), Button::Left, 1, Modifiers::NONE, Pace::Careful).unwrap();
        let list = stage.popup();
        keys(&stage, "Down");
        person.click(list.bounds.centre(), Button::Left, 1, Modifiers::NONE, Pace::Careful).unwrap();
        stage.wait_until_closed(list.id);
        assert_eq!(next_action(&listening), (pressed(app.at(LIST)), main), "{toolkit}");
        let (key, window) = next_action(&listening);
        assert!([main, Some(list.id)].contains(&window), "{toolkit}: {key:?} went to {window:?}");
        assert_eq!(next_action(&listening), (pressed(list.bounds.centre()), Some(list.id)), "{toolkit}");
    }
}

#[test]
fn keys_stay_with_a_window_whose_menu_grabs_them_the_instant_it_opens() {
    const MASTER_KEYBOARD: u16 = 3;
    let stage = Stage::new();
    let (server, at_once) = (&stage.server, GrabMode::ASYNC);
    let owner = WindowId(show(&stage, Rect::new(100, 100, 200, 200), WindowClass::INPUT_OUTPUT, false, None).into());
    wait_until("the window to get the keyboard", || stage.desktop.focused() == Ok(Some(owner)));
    server.xinput_xi_query_version(2, 0).unwrap().reply().unwrap();
    let listening = stage.desktop.listen().unwrap();
    for uses_xinput in [false, true] {
        // The listener can ask nothing about the menu until it has its grab.
        server.grab_server().unwrap();
        let menu = show(&stage, Rect::new(0, 0, 50, 50), WindowClass::INPUT_OUTPUT, true, None);
        let status = if uses_xinput {
            let (keyboard, events) = (MASTER_KEYBOARD, GrabOwner::NO_OWNER);
            let grab = server.xinput_xi_grab_device(menu, CURRENT_TIME, 0, keyboard, at_once, at_once, events, &[]);
            grab.unwrap().reply().unwrap().status
        } else {
            server.grab_keyboard(false, menu, CURRENT_TIME, at_once, at_once).unwrap().reply().unwrap().status
        };
        assert_eq!(status, GrabStatus::SUCCESS);
        server.ungrab_server().unwrap().check().unwrap();
        keys(&stage, "Down");
        assert_eq!(next_action(&listening), (Event::Key(chord("Down")), Some(owner)), "XInput: {uses_xinput}");
        server.destroy_window(menu).unwrap().check().unwrap();
    }
}

#[test]
fn a_locker_started_by_a_shortcut_that_freezes_the_keyboard_is_not_taken_for_an_overlay() {
    const SUPER: u8 = 133;
    let stage = Stage::new();
    let (server, at_once) = (&stage.server, GrabMode::ASYNC);
    let form = stage.launch("tk", "Form").window.id;
    let listening = stage.desktop.listen().unwrap();
    keys(&stage, "a");
    assert_eq!(next_action(&listening), (Event::Typed("a".into()), Some(form)));
    server.grab_key(false, stage.root(), ModMask::CONTROL, SUPER, at_once, GrabMode::SYNC).unwrap().check().unwrap();
    stage.display.xdotool(&["keydown", &SUPER.to_string()]);
    let grab = server.grab_keyboard(false, stage.root(), CURRENT_TIME, at_once, at_once);
    assert_eq!(grab.unwrap().reply().unwrap().status, GrabStatus::SUCCESS);
    stage.display.xdotool(&["keyup", &SUPER.to_string(), "key", "p"]);
    assert_eq!(next_action(&listening), (Event::Typed("p".into()), None));
}

#[test]
fn input_to_frames_the_root_and_other_programs_is_not_given_to_a_window() {
    let stage = Stage::new();
    let other = stage.place(&stage.launch("tk", "Other").window, 700, 100);
    let form = stage.place(&stage.launch("tk", "Form").window, 100, 100);
    let listening = stage.desktop.listen().unwrap();
    let check_click = |at: Point, window| {
        click(&stage, at, "1");
        assert_eq!(next_action(&listening), (pressed(at), window));
    };
    let check_key = |window| {
        keys(&stage, "p");
        assert_eq!(next_action(&listening), (Event::Typed("p".into()), window));
    };
    check_click(form.bounds.origin() + Point::new(150, -8), None);
    check_click(Point::new(20, 800), None);
    check_click(other.bounds.centre(), Some(other.id));
    wait_until("the focus to follow", || stage.desktop.focused() == Ok(Some(other.id)));
    check_key(Some(other.id));
    let form = stage.place(&form, 650, 150);
    check_click(form.bounds.centre(), Some(other.id));
    stage.desktop.activate(form.id).unwrap();
    check_click(form.bounds.centre(), Some(form.id));

    // A screen locker takes the keyboard and leaves the focus where it was.
    let locker = show(&stage, Rect::new(0, 0, 50, 50), WindowClass::INPUT_OUTPUT, true, None);
    for grabbing in [locker, stage.root()] {
        let grab = stage.server.grab_keyboard(false, grabbing, CURRENT_TIME, GrabMode::ASYNC, GrabMode::ASYNC);
        assert_eq!(grab.unwrap().reply().unwrap().status, GrabStatus::SUCCESS);
        check_key(None);
        stage.server.ungrab_keyboard(CURRENT_TIME).unwrap().check().unwrap();
        check_key(Some(form.id));
    }
}
