use crate::support::{FIELD, PAD, Stage, TOOLKITS};
use lea_core::{Point, Rect};
use lea_desktop::{WindowId, WindowRole};
use lea_testkit::{Display, wait_until};
use std::thread;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, CreateWindowAux, PropMode, WindowClass};
use x11rb::wrapper::ConnectionExt as _;

/// Shows a bare window.
pub fn show(stage: &Stage, bounds: Rect, class: WindowClass, unmanaged: bool, kind: Option<&str>) -> u32 {
    let (server, window) = (&stage.server, stage.server.generate_id().unwrap());
    let (x, y, width, height) = (bounds.x as i16, bounds.y as i16, bounds.width as u16, bounds.height as u16);
    let options = CreateWindowAux::new().override_redirect(u32::from(unmanaged));
    server.create_window(0, window, stage.root(), x, y, width, height, 0, class, 0, &options).unwrap();
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    if let Some(kind) = kind {
        let (name, value) = (atom("_NET_WM_WINDOW_TYPE"), atom(&format!("_NET_WM_WINDOW_TYPE_{kind}")));
        server.change_property32(PropMode::REPLACE, window, name, AtomEnum::ATOM, &[value]).unwrap();
    }
    server.map_window(window).unwrap().check().unwrap();
    window
}

#[test]
fn each_toolkit_has_a_main_window_and_a_dialog_that_it_owns() {
    let stage = Stage::new();
    let mut clients = Vec::new();
    for (toolkit, program) in TOOLKITS.into_iter().zip(["Form_gtk.py", "form", "Tk"]) {
        let main = stage.launch(toolkit, &format!("Reçu — {toolkit} 東")).window;
        assert_eq!((main.program.as_str(), main.role, main.owner), (program, WindowRole::Main, None));
        assert_eq!((main.bounds.width, main.bounds.height), (400, 300));
        assert_eq!(stage.desktop.focused(), Ok(Some(main.id)));
        assert!(!clients.contains(&main.client));
        clients.push(main.client);

        stage.press("F2");
        let dialog = stage.find("the dialog", |window| window.title == "Question" && window.visible);
        assert_eq!((dialog.role, dialog.owner, dialog.client), (WindowRole::Dialog, Some(main.id), main.client));
        wait_until("the dialog to get the keyboard", || stage.desktop.focused() == Ok(Some(dialog.id)));
        stage.press("Escape");
        stage.wait_until_closed(dialog.id);
    }
    assert_eq!(stage.windows().len(), 3);
}

#[test]
fn activating_restores_raises_and_focuses() {
    let stage = Stage::new();
    let (back, front) = (stage.launch("tk", "Back"), stage.launch("tk", "Front"));
    let (back, front) = (stage.place(&back.window, 100, 100), stage.place(&front.window, 200, 200));
    let (desktop, shared) = (&stage.desktop, Point::new(300, 300));
    let order = || stage.windows().iter().map(|window| window.id).collect::<Vec<_>>();
    assert_eq!((order(), desktop.window_at(shared)), (vec![back.id, front.id], Ok(Some(front.id))));
    assert_eq!(desktop.window_at(front.bounds.origin() + Point::new(50, -8)), Ok(None), "a title bar");
    assert_eq!(desktop.window_at(Point::new(1200, 800)), Ok(None));

    let number = back.id.0.to_string();
    for hide in [&["windowminimize", &number][..], &["set_desktop_for_window", &number, "1"]] {
        stage.display.xdotool(hide);
        let hidden = stage.find("the window to be hidden", |window| window.id == back.id && !window.visible);
        wait_until("its picture to go", || desktop.capture(&hidden) == Ok(None));
        desktop.activate(back.id).unwrap();
        stage.find("the window to come back", |window| *window == back);
        assert_eq!(desktop.focused(), Ok(Some(back.id)));
        wait_until("it to be in front", || desktop.window_at(shared) == Ok(Some(back.id)));
    }
}

#[test]
fn everything_works_without_a_window_manager() {
    let stage = Stage::on(Display::start_bare(&[]));
    let (first, second) = (stage.launch("gtk", "First"), stage.launch("tk", "Second"));
    assert_eq!(stage.windows().iter().map(|window| &window.title).collect::<Vec<_>>(), ["First", "Second"]);
    stage.write("deux\n");
    second.expect(&["deux"]);
    stage.desktop.activate(first.window.id).unwrap();
    assert_eq!(stage.desktop.focused(), Ok(Some(first.window.id)));
    assert_eq!(stage.desktop.window_at(first.at(FIELD)), Ok(Some(first.window.id)));
    stage.write("un é\n");
    first.expect(&["un é"]);
}

#[test]
fn helper_windows_are_left_out_and_tooltips_are_told_from_popups() {
    let stage = Stage::new();
    let (drawn, area) = (WindowClass::INPUT_OUTPUT, Rect::new(10, 10, 80, 40));
    show(&stage, area, WindowClass::INPUT_ONLY, true, None);
    show(&stage, Rect::new(5, 5, 1, 1), drawn, true, None);
    show(&stage, Rect::new(-100, -100, 10, 10), drawn, true, None);
    show(&stage, area, drawn, false, Some("DOCK"));
    show(&stage, area, drawn, false, Some("DESKTOP"));
    let app = stage.launch("gtk", "Form");
    assert_eq!(stage.windows(), std::slice::from_ref(&app.window));

    stage.desktop.move_pointer(app.at(FIELD)).unwrap();
    stage.desktop.move_pointer(app.at(PAD)).unwrap();
    assert_eq!(stage.find("a tooltip", |window| window.role == WindowRole::Tooltip).client, app.window.client);
}

#[test]
fn windows_that_vanish_cause_no_error() {
    let stage = Stage::new();
    let desktop = &stage.desktop;
    thread::scope(|scope| {
        let churn = scope.spawn(|| {
            for round in 0..300 {
                let window = show(&stage, Rect::new(0, 0, 300, 300), WindowClass::INPUT_OUTPUT, round % 4 != 0, None);
                stage.server.destroy_window(window).unwrap().check().unwrap();
            }
        });
        while !churn.is_finished() {
            for window in stage.windows() {
                desktop.capture(&window).unwrap();
            }
            desktop.focused().unwrap();
            desktop.window_at(Point::new(100, 100)).unwrap();
        }
    });
    wait_until("an empty list", || stage.windows().is_empty());
    assert_eq!(desktop.activate(WindowId(0x7f_0001)), Ok(()));
}
