//! The overlay over a real application, with `xdotool` as the person.

use crate::support::{App, FIELD, Stage, chord};
use lea_core::{Button as PointerButton, Language, Modifiers, Point, Rect, msg};
use lea_desktop::{Event, Listener, Pace, WindowId};
use lea_overlay::{Badge, Button, Card, Overlay, OverlayEvent, Tone};
use lea_testkit::{Display, patience, wait_for, wait_until};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ButtonPressEvent, ConnectionExt as _, EventMask, Grab, ImageFormat,
    ModMask,
};

const NOTIFIER: &str = "LEA_TEST_NOTIFIER";
const ENTER: u8 = 36;

fn open(stage: &Stage) -> Overlay {
    Overlay::open(&*stage.desktop, Language::English).unwrap()
}

fn offer() -> Card {
    Card::new(Tone::Offer, msg!("Admit", "Admettre"), msg!("Click \u{1b}“Save”\0", "Cliquer sur « Enregistrer »"))
}

/// The overlay's windows as the server has them, from back to front.
fn panes(stage: &Stage) -> Vec<(u32, Rect)> {
    let (server, root) = (&stage.server, stage.root());
    let mark = server.intern_atom(false, b"_LEA_OVERLAY").unwrap().reply().unwrap().atom;
    let pane = |top: u32| {
        let (marks, size) =
            (server.list_properties(top).ok()?.reply().ok()?, server.get_geometry(top).ok()?.reply().ok()?);
        let area = Rect::new(size.x.into(), size.y.into(), size.width.into(), size.height.into());
        marks.atoms.contains(&mark).then_some((top, area))
    };
    server.query_tree(root).unwrap().reply().unwrap().children.into_iter().filter_map(pane).collect()
}

fn on_screen(stage: &Stage, at: Point) -> Vec<u8> {
    let asked = stage.server.get_image(ImageFormat::Z_PIXMAP, stage.root(), at.x as i16, at.y as i16, 1, 1, 0xff_ffff);
    asked.unwrap().reply().unwrap().data
}

fn click(stage: &Stage, at: Point) {
    stage.display.xdotool(&["mousemove", &at.x.to_string(), &at.y.to_string(), "click", "1"]);
}

fn next_heard(listening: &Listener, wanted: fn(&Event) -> bool) -> Option<WindowId> {
    wait_for("the listener", || listening.events.try_iter().find(|heard| wanted(&heard.event))).window
}

#[test]
fn a_card_is_seen_by_the_person_alone_and_its_buttons_answer_only_them() {
    let stage = Stage::new();
    let app = stage.launch("tk", "Form");
    let (desktop, overlay, id) = (&stage.desktop, open(&stage), Some(app.window.id));
    let (listening, windows) = (desktop.listen().unwrap(), stage.windows());
    let is_press = |event: &Event| matches!(event, Event::Pressed { .. });
    let control = Rect::new(20, 130, 40, 20).moved(app.window.bounds.origin());
    let ring = Point::new(control.centre().x, control.y - 4);
    let bare = on_screen(&stage, ring);

    let mut card = Card { outline: Some(control), ..offer() };
    overlay.show(Some(&card)).unwrap();
    let (shown, covered) = (panes(&stage), desktop.capture(&app.window).unwrap());
    let body = shown.last().unwrap().1.centre();
    assert!(on_screen(&stage, ring) != bare && on_screen(&stage, body) != bare);
    assert!(shown.iter().all(|(_, area)| !area.overlaps(control)));
    overlay.show(Some(&card.clone())).unwrap();
    assert_eq!((panes(&stage), stage.windows(), desktop.focused().unwrap()), (shown, windows.clone(), id));
    let mut log = Vec::new();
    for at in [ring, body] {
        click(&stage, at);
        assert_eq!((desktop.window_at(at).unwrap(), next_heard(&listening, is_press)), (id, id));
        log.push(format!("press {},{}", at.x - app.window.bounds.x, at.y - app.window.bounds.y - 100));
    }
    stage.display.xdotool(&["windowraise", &app.window.id.0.to_string()]);
    wait_until("the ring to be on top", || on_screen(&stage, ring) != bare);

    card.buttons = ["no", "yes"].map(|id| Button { id, caption: msg!("OK", "OK") }).into();
    overlay.show(Some(&card)).unwrap();
    let (pane, area) = *panes(&stage).last().unwrap();
    let yes = Point::new(area.right() - 40, area.bottom() - 28);
    assert_eq!((desktop.window_at(yes).unwrap(), stage.windows()), (None, windows));
    stage.click(yes, PointerButton::Left);
    let another_lea = lea_desktop::open_display(stage.display.name()).unwrap();
    another_lea.click(yes, PointerButton::Left, 1, Modifiers::NONE, Pace::Brisk).unwrap();
    assert_eq!(next_heard(&listening, is_press), None);
    for response_type in [BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT] {
        let (root_x, root_y) = (yes.x as i16, yes.y as i16);
        let posted = ButtonPressEvent { response_type, detail: 1, event: pane, root_x, root_y, ..Default::default() };
        stage.server.send_event(false, pane, EventMask::NO_EVENT, posted).unwrap().check().unwrap();
    }
    click(&stage, yes - Point::new(64, 0));
    assert_eq!((overlay.reply(patience()), desktop.focused().unwrap()), (Some(OverlayEvent::Button("no")), id));

    let avoid = vec![Rect::new(400, 0, 400, 300)];
    overlay.badge(Some(&Badge { tone: Tone::Calm, text: msg!("On", "Active"), buttons: vec![], avoid })).unwrap();
    assert_eq!(panes(&stage).last().unwrap().1.origin(), Point::new(800, 2));
    drop(overlay);
    assert_eq!((panes(&stage), on_screen(&stage, ring)), (vec![], bare));
    assert!(desktop.capture(&app.window).unwrap() == covered, "the overlay was captured");
    app.expect(&[&log[0], &log[1]]);
}

struct Typist {
    overlay: Overlay,
    stage: Stage,
    app: App,
    log: Vec<&'static str>,
}

impl Typist {
    fn take(&self) {
        self.overlay.take_keys(&["Enter", "Escape", "Alt+C", "1", "2"].map(chord)).unwrap();
    }

    /// The person goes on with a last Enter, which only arrives if the keys were freed.
    #[track_caller]
    fn check(&mut self, commands: &str, reported: Option<&str>, received: &[&'static str]) {
        self.take();
        let commands = format!("{commands} key --delay 0 Return");
        self.stage.display.xdotool(&commands.split(' ').collect::<Vec<_>>());
        self.expect(reported, received);
    }

    #[track_caller]
    fn expect(&mut self, reported: Option<&str>, received: &[&'static str]) {
        self.log.extend(received);
        self.app.expect(&self.log);
        assert_eq!(self.overlay.reply(Duration::ZERO), reported.map(|keys| OverlayEvent::Key(chord(keys))));
        assert_eq!(self.overlay.reply(Duration::ZERO), None);
    }
}

#[test]
fn keys_typed_behind_a_taken_one_stay_with_their_window_when_another_program_drops_its_shortcuts() {
    let stage = Stage::new();
    let (app, overlay, listening) = (stage.launch("tk", "Form"), open(&stage), stage.desktop.listen().unwrap());
    overlay.take_keys(&[chord("Escape")]).unwrap();
    // As a window manager does at each change of layout or of keyboard.
    stage.server.ungrab_key(Grab::ANY, stage.root(), ModMask::ANY).unwrap().check().unwrap();
    stage.display.xdotool(&["keydown", "Escape", "key", "x", "keyup", "Escape", "key", "Return"]);
    app.expect(&["x"]);
    let typed =
        wait_for("the letter", || listening.events.try_iter().find(|heard| matches!(heard.event, Event::Typed(_))));
    assert_eq!(typed.window, Some(app.window.id));
}

#[test]
fn taken_keys_never_arrive_and_no_other_is_lost() {
    let stage = Stage::new();
    let (app, overlay, listening) = (stage.launch("tk", "Form"), open(&stage), stage.desktop.listen().unwrap());
    let (field, id) = (app.at(FIELD), app.window.id);
    let mut typist = Typist { overlay, stage, app, log: Vec::new() };

    for _ in 0..5 {
        typist.check("key --delay 0 Return a b", Some("Enter"), &["ab"]);
        typist.check("key --delay 0 a Return b", None, &["a", "b"]);
    }
    let mut typed = Vec::new();
    wait_until("the listener to hear each letter once", || {
        typed.extend(listening.events.try_iter().filter(|heard| matches!(heard.event, Event::Typed(_))));
        typed.len() == 20
    });
    assert!(typed.iter().all(|heard| heard.window == Some(id)), "{typed:?}");

    typist.check("key --delay 0 Shift_L KP_Enter", Some("Enter"), &[""]);
    typist.check("key --delay 0 alt+c", Some("Alt+C"), &[""]);
    typist.check("key --delay 0 c", None, &["c"]);
    typist.check("key --delay 0 shift+Return", None, &["", ""]);
    typist.check("key --delay 0 exclam 1", None, &["!1"]);
    typist.check("keydown Escape key --delay 0 x y keyup Escape", Some("Escape"), &["xy"]);
    typist.check(&format!("mousemove {} {} click 1", field.x, field.y), None, &[""]);
    typist.check("key --delay 0 2 Caps_Lock Num_Lock", Some("2"), &[""]);
    typist.check("key --delay 0 87 38", Some("1"), &["A"]);
    typist.check("key --delay 0 Return Caps_Lock Num_Lock", Some("Enter"), &[""]);

    // Léa's own input goes through, and frees nothing.
    typist.take();
    typist.stage.click(field, PointerButton::Left);
    typist.stage.write("a1\n");
    typist.stage.display.xdotool(&["key", "Escape", "Return"]);
    typist.expect(Some("Escape"), &["a1", ""]);

    typist.take();
    typist.stage.real_key(ENTER, true);
    listening.events.try_iter().for_each(drop);
    for _repeat in 0..6 {
        next_heard(&listening, |event| matches!(event, Event::Key(_)));
    }
    typist.stage.real_key(ENTER, false);
    typist.overlay.wait_for_release();
    assert!(typist.stage.nothing_is_down());
    typist.stage.write("z\n");
    typist.expect(Some("Enter"), &["z"]);

    typist.stage.display.set_layout("fr");
    typist.check("key --delay 0 ampersand ampersand", Some("1"), &["&"]);
    typist.check("key --delay 0 shift+eacute eacute", Some("2"), &["é"]);

    typist.take();
    let Typist { overlay, stage, app, mut log } = typist;
    drop(overlay);
    stage.display.xdotool(&["key", "Return"]);
    log.push("");
    app.expect(&log);
}

/// The test program starts itself in the display's session, whose bus is a private one.
#[test]
fn a_notification_goes_to_the_bus_and_shows_as_a_toast_if_nobody_answers() {
    if env::var(NOTIFIER).is_ok() {
        let overlay = Overlay::open(&*lea_desktop::open().unwrap(), Language::French).unwrap();
        overlay.notify(&msg!("Mode", "Régime"), &msg!("<b>R&D", "<i>R&D"));
        overlay.reply(patience());
        return;
    }
    let stage = Stage::on(Display::start_bare(&[]));
    let (display, calls) = (&stage.display, stage.display.home().join("calls"));
    let (address, settings) = (format!("unix:path={}/bus", display.home().display()), display.home().join("bus.conf"));
    // It knows of no program to start.
    let rights = r#"<policy context="default"><allow user="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>"#;
    fs::write(&settings, format!("<busconfig><listen>{address}</listen>{rights}</busconfig>")).unwrap();
    let mut bus = display.command("dbus-daemon");
    bus.arg("--config-file").arg(settings).stderr(Stdio::null());
    display.spawn(bus);
    wait_until("the bus", || display.home().join("bus").exists());
    let mut monitor = display.command("dbus-monitor");
    monitor.args(["--address", &address]).stdout(fs::File::create(&calls).unwrap());
    display.spawn(monitor);
    let has_seen = |text| fs::read_to_string(&calls).unwrap().contains(text);
    wait_until("the monitor", || has_seen("NameLost"));

    let mut notifier = display.command(env::current_exe().unwrap());
    notifier.arg("overlay::a_notification").env(NOTIFIER, "1").env("DBUS_SESSION_BUS_ADDRESS", &address);
    notifier.stdout(Stdio::null());
    display.spawn(notifier);
    wait_until("the notification", || has_seen("\"Régime\"\n   string \"&lt;i&gt;R&amp;D\""));
    wait_until("the toast", || panes(&stage).iter().any(|(_, area)| area.y == 8));
}
