//! A display with test applications on it, and a view of the server that owes nothing to Léa.

use lea_core::{Button, Chord, Modifiers, Point, Rect};
use lea_desktop::{Desktop, Pace, Window, WindowId, WindowRole};
use lea_testkit::{Display, wait_for, wait_until};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xinput::{self, ConnectionExt as _, Device};
use x11rb::protocol::xkb::{ConnectionExt as _, GetStateReply, ID};
use x11rb::protocol::xproto::ConnectionExt as _;
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

pub const TOOLKITS: [&str; 3] = ["gtk", "qt", "tk"];
/// Places in every test application.
pub const FIELD: Point = Point::new(300, 20);
pub const LIST: Point = Point::new(200, 70);
pub const PAD: Point = Point::new(200, 200);

pub struct Stage {
    pub desktop: Box<dyn Desktop>,
    pub server: RustConnection,
    pub display: Display,
}

pub struct App {
    pub window: Window,
    pub process: u32,
    report: PathBuf,
}

impl Stage {
    pub fn new() -> Self {
        Self::on(Display::start())
    }

    pub fn on(display: Display) -> Self {
        let server = x11rb::connect(Some(display.name())).unwrap().0;
        server.xkb_use_extension(1, 0).unwrap().reply().unwrap();
        Self { desktop: lea_desktop::open_display(display.name()).unwrap(), server, display }
    }

    /// Starts an application, and waits until its field has the keyboard.
    pub fn launch(&self, toolkit: &str, title: &str) -> App {
        let report = self.display.home().join(format!("{title}.json"));
        let mut command = self.display.command("/usr/bin/python3");
        command.arg("-B").arg(format!("{}/tests/x11/apps/form_{toolkit}.py", env!("CARGO_MANIFEST_DIR")));
        command.arg(title).arg(&report).stderr(Stdio::null());
        let process = self.display.spawn(command);
        let shown = || self.find(title, |window| window.title == title && window.visible);
        self.desktop.activate(shown().id).unwrap();
        wait_until("the field to get the keyboard", || read(&report)["ready"] == true);
        App { window: shown(), process, report }
    }

    pub fn windows(&self) -> Vec<Window> {
        self.desktop.windows().unwrap()
    }

    #[track_caller]
    pub fn find(&self, what: &str, wanted: impl Fn(&Window) -> bool) -> Window {
        wait_for(what, || self.windows().into_iter().find(&wanted))
    }

    /// Waits for a popup whose last items are drawn. Until then it shows what lay under it, and ignores clicks.
    #[track_caller]
    pub fn popup(&self) -> Window {
        wait_for("a popup with something in it", || {
            let popup = self.windows().into_iter().find(|window| window.role == WindowRole::Popup)?;
            let picture = self.desktop.capture(&popup).unwrap()?;
            let lower_half = Rect::from_edges(4, picture.height() / 2, picture.width() - 4, picture.height() - 4);
            let has_text = picture.rows(lower_half).flatten().any(|pixel| pixel.iter().all(|value| *value < 120));
            has_text.then_some(popup)
        })
    }

    #[track_caller]
    pub fn wait_until_closed(&self, id: WindowId) {
        wait_until("a window to close", || self.windows().iter().all(|window| window.id != id));
    }

    /// Returns the window at its new place.
    pub fn place(&self, window: &Window, x: i32, y: i32) -> Window {
        self.display.xdotool(&["windowmove", &window.id.0.to_string(), &x.to_string(), &y.to_string()]);
        self.find("a window to move", |moved| {
            moved.id == window.id && moved.bounds.origin().distance(Point::new(x, y)) < 30.0
        })
    }

    pub fn write(&self, text: &str) {
        assert_eq!(self.desktop.type_text(text, Duration::ZERO, &mut || true), Ok(text.chars().count()));
    }

    pub fn press(&self, keys: &str) {
        self.desktop.press(chord(keys)).unwrap();
    }

    pub fn click(&self, at: Point, button: Button) {
        self.desktop.click(at, button, 1, Modifiers::NONE, Pace::Careful).unwrap();
    }

    /// The server's own keyboard, which is not XTEST's.
    pub fn real_keyboard(&self) -> u8 {
        let devices = self.server.xinput_xi_query_device(Device::ALL).unwrap().reply().unwrap().infos;
        devices.iter().find(|device| device.name == b"Xvfb keyboard").unwrap().deviceid as u8
    }

    pub fn real_key(&self, key: u8, down: bool) {
        let first_event = self.server.extension_information(xinput::X11_EXTENSION_NAME).unwrap().unwrap().first_event;
        let kind = first_event + if down { xinput::DEVICE_KEY_PRESS_EVENT } else { xinput::DEVICE_KEY_RELEASE_EVENT };
        self.server.xtest_fake_input(kind, key, 0, 0, 0, 0, self.real_keyboard()).unwrap().check().unwrap();
    }

    pub fn root(&self) -> u32 {
        self.server.setup().roots[0].root
    }

    pub fn keyboard_state(&self) -> GetStateReply {
        self.server.xkb_get_state(ID::USE_CORE_KBD.into()).unwrap().reply().unwrap()
    }

    pub fn caps_lock(&self) -> bool {
        u16::from(self.keyboard_state().locked_mods) & 2 != 0
    }

    pub fn lock_group(&self, group: u8) {
        let (keyboard, none) = (ID::USE_CORE_KBD.into(), 0u8.into());
        self.server
            .xkb_latch_lock_state(keyboard, none, none, true, group.into(), none, false, 0)
            .unwrap()
            .check()
            .unwrap();
    }

    pub fn nothing_is_down(&self) -> bool {
        let buttons = u16::from(self.server.query_pointer(self.root()).unwrap().reply().unwrap().mask) & 0x1f00;
        buttons == 0 && self.server.query_keymap().unwrap().reply().unwrap().keys == [0; 32]
    }

    pub fn keymap(&self) -> Vec<u32> {
        self.server.get_keyboard_mapping(8, 248).unwrap().reply().unwrap().keysyms
    }
}

impl App {
    pub fn at(&self, place: Point) -> Point {
        self.window.bounds.origin() + place
    }

    pub fn state(&self) -> Value {
        read(&self.report)
    }

    pub fn log(&self) -> Vec<String> {
        serde_json::from_value(self.state()["log"].take()).unwrap()
    }

    /// Waits until the application has logged as many entries as expected, and compares them all.
    #[track_caller]
    pub fn expect(&self, entries: &[&str]) {
        let what = format!("{} to log {entries:?}, after {:?}", self.window.title, self.log());
        wait_until(&what, || self.log().len() >= entries.len());
        assert_eq!(self.log(), entries, "in {}", self.window.title);
    }
}

fn read(report: &Path) -> Value {
    fs::read(report).map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
}

pub fn chord(keys: &str) -> Chord {
    keys.parse().unwrap()
}
