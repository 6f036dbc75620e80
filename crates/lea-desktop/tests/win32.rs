//! The Windows desktop, judged by what the form of `examples/form` received. They share one screen, so they take turns.
#![cfg(windows)]

#[path = "win32/background.rs"]
mod background;
#[path = "win32/overlay.rs"]
mod overlay;
#[path = "win32/quirks.rs"]
mod quirks;

use lea_core::{Button, Code, Image, Modifiers, Point, Rect};
use lea_desktop::{Desktop, Event, Pace, Window, WindowRole, host};
use serde_json::Value;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs};

struct Form {
    _process: host::Process,
    folder: tempfile::TempDir,
    window: Window,
}

fn desktop() -> (MutexGuard<'static, ()>, Box<dyn Desktop>) {
    static TURN: Mutex<()> = Mutex::new(());
    (TURN.lock().unwrap_or_else(PoisonError::into_inner), lea_desktop::open().unwrap())
}

#[track_caller]
fn wait_for<T>(mut find: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "timed out");
        sleep(Duration::from_millis(20));
    }
}

impl Form {
    /// `program` is the name that it runs under.
    fn open(desktop: &dyn Desktop, program: &str) -> Self {
        Self::twisted(desktop, program, "")
    }

    fn twisted(desktop: &dyn Desktop, program: &str, twist: &str) -> Self {
        let (folder, title) = (tempfile::tempdir().unwrap(), format!("Reçus {}", fastrand::u32(..)));
        let copy = folder.path().join(format!("{program}.exe"));
        fs::copy(env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join("form.exe"), &copy)
            .unwrap();
        let process =
            host::Process::start(host::Process::command(copy).arg(folder.path()).args([&title, twist])).unwrap();
        wait_for(|| Path::exists(&folder.path().join("layout.json")).then_some(()));
        let find = || wait_for(|| desktop.windows().unwrap().into_iter().find(|window| window.title == title));
        desktop.activate(find().id).unwrap();
        Self { _process: process, folder, window: find() }
    }

    fn place(&self, control: &str) -> Rect {
        let read = || serde_json::from_slice::<Value>(&fs::read(self.folder.path().join("layout.json")).ok()?).ok();
        serde_json::from_value(wait_for(read)[control].clone()).unwrap()
    }

    fn click(&self, desktop: &dyn Desktop, control: &str) {
        desktop.click(self.place(control).centre(), Button::Left, 1, Modifiers::NONE, Pace::Careful).unwrap();
    }

    fn lines(&self, file: &str) -> Vec<String> {
        fs::read_to_string(self.folder.path().join(file)).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn owned(&self, desktop: &dyn Desktop, role: WindowRole) -> Window {
        wait_for(|| {
            desktop
                .windows()
                .unwrap()
                .into_iter()
                .find(|other| other.client == self.window.client && other.role == role)
        })
    }

    fn save(&self, desktop: &dyn Desktop) -> Value {
        self.click(desktop, "save");
        let question = self.owned(desktop, WindowRole::Dialog);
        assert_eq!((question.owner, question.title.as_str()), (Some(self.window.id), "Question"));
        desktop.activate(self.window.id).unwrap();
        assert_eq!(desktop.focused().unwrap(), Some(question.id));
        desktop.press("Enter".parse().unwrap()).unwrap();
        serde_json::from_str(&wait_for(|| self.lines("saved.jsonl").pop())).unwrap()
    }

    fn picture(&self, desktop: &dyn Desktop, control: &str) -> Image {
        desktop.capture(&self.window).unwrap().unwrap().crop(self.place(control).moved(-self.window.bounds.origin()))
    }
}

#[test]
fn any_text_arrives_and_shortcuts_act() {
    let (_turn, desktop) = desktop();
    let (form, text) = (Form::open(&*desktop, "orders"), "Léa ÉÀÇ œ ê^~ 12 € 東京 😀");
    assert_eq!((form.window.program.as_str(), form.window.role), ("orders", WindowRole::Main));
    form.click(&*desktop, "client");
    desktop.type_text("wrong", Duration::ZERO, &mut || true).unwrap();
    assert_eq!(desktop.press_if("Shift+Home".parse().unwrap(), &mut || true), Ok(true));
    assert_eq!(desktop.press_if("End".parse().unwrap(), &mut || false), Ok(false));
    desktop.type_text(&format!("{text}\t"), Duration::ZERO, &mut || true).unwrap();
    let mut left = 0..2;
    assert_eq!(desktop.type_text("4567", Duration::ZERO, &mut || left.next().is_some()), Ok(2));
    assert_eq!(desktop.type_text("8\u{7}", Duration::ZERO, &mut || true).unwrap_err().code, Code::Untypable);
    let saved = form.save(&*desktop);
    assert_eq!((saved["client"].as_str(), saved["duration"].as_str()), (Some(text), Some("45")));
}

#[test]
fn a_viewer_gets_the_keys_of_its_layout() {
    let (_turn, desktop) = desktop();
    let form = Form::open(&*desktop, "mstsc");
    form.click(&*desktop, "client");
    desktop.type_text("eR✓", Duration::ZERO, &mut || true).unwrap();
    assert_eq!(form.save(&*desktop)["client"], "eR✓");
    let keys: Vec<String> = form.lines("presses.log").into_iter().filter(|line| line.starts_with("key")).collect();
    assert_eq!(keys[..3], ["key 45 012", "key 10 02a", "key 52 013"]);
}

#[test]
fn the_pointer_lands_on_its_pixel_and_never_off_the_screen() {
    let (_turn, desktop) = desktop();
    let form = Form::open(&*desktop, "orders");
    let (from, to) = (form.place("blank").origin(), form.place("blank").centre());
    assert_eq!(desktop.window_at(from).unwrap(), Some(form.window.id));
    assert_eq!(desktop.window_at(form.window.bounds.origin() + Point::new(150, -8)).unwrap(), None);
    let outside = desktop.screen().unwrap().origin() - Point::new(1, 1);
    assert_eq!(
        desktop.click(outside, Button::Left, 1, Modifiers::NONE, Pace::Brisk).unwrap_err().code,
        Code::OffScreen
    );
    desktop.drag(from, to).unwrap();
    desktop.click(from, Button::Right, 1, Modifiers::NONE, Pace::Brisk).unwrap();
    desktop.scroll(to, Point::new(0, -2)).unwrap();
    let button = |message: &str, Point { x, y }| format!("button {message} {x},{y}");
    let received = wait_for(|| Some(form.lines("presses.log")).filter(|lines| lines.len() >= 5));
    assert_eq!(received[..3], [button("201", from), button("202", to), button("204", from)]);
    assert_eq!(received[3..], ["wheel -120"; 2]);
}

#[test]
fn a_picture_holds_its_own_window_only_and_changes_are_noticed() {
    let (_turn, desktop) = desktop();
    let form = Form::open(&*desktop, "orders");
    let unticked =
        wait_for(|| Some(form.picture(&*desktop, "express")).filter(|picture| picture.to_rgb().contains(&0)));
    while desktop.wait_for_change(Duration::from_millis(200)).unwrap() {}
    form.click(&*desktop, "express");
    assert!(desktop.wait_for_change(Duration::from_secs(60)).unwrap());
    wait_for(|| (form.picture(&*desktop, "express") != unticked).then_some(()));

    let list = form.picture(&*desktop, "Cardiologie");
    form.click(&*desktop, "currency");
    assert!(form.owned(&*desktop, WindowRole::Popup).bounds.overlaps(form.place("Cardiologie")));
    assert!(form.picture(&*desktop, "Cardiologie") == list && !desktop.was_obscured(form.window.id));
    desktop.press("Escape".parse().unwrap()).unwrap();

    let other = Form::open(&*desktop, "other");
    other.click(&*desktop, "Cardiologie");
    wait_for(|| (other.picture(&*desktop, "Cardiologie") != list).then_some(()));
    assert!(form.picture(&*desktop, "Cardiologie") == list);
}

#[test]
fn another_programs_input_is_heard_and_her_own_is_not() {
    let (_turn, desktop) = desktop();
    let (form, person) = (Form::open(&*desktop, "orders"), lea_desktop::open().unwrap());
    let listening = desktop.listen().unwrap();
    form.click(&*desktop, "duration");
    desktop.type_text("45", Duration::ZERO, &mut || true).unwrap();
    assert_eq!(desktop.idle(), Ok(Duration::MAX));
    form.click(&*person, "client");
    person.type_text("é😀", Duration::ZERO, &mut || true).unwrap();
    person.press("Shift+Left".parse().unwrap()).unwrap();
    let (at, button) = (form.place("client").centre(), Button::Left);
    let heard = std::iter::from_fn(|| listening.events.recv_timeout(Duration::from_secs(60)).ok())
        .filter(|heard| !matches!(heard.event, Event::Moved(_) | Event::Started | Event::Missed));
    let expected = [
        Event::Pressed { at, button, held: Modifiers::NONE },
        Event::Released { at, button },
        Event::Typed("é".into()),
        Event::Typed("😀".into()),
        Event::Key("Shift+Left".parse().unwrap()),
    ];
    for (event, heard) in expected.into_iter().zip(heard) {
        assert_eq!((heard.event, heard.window), (event, Some(form.window.id)));
    }
    assert_eq!(form.save(&*desktop)["client"], "é😀");
}

#[test]
fn one_lea_has_the_input_and_sends_none_once_told_to_stop() {
    let (_turn, desktop) = desktop();
    let (form, second) = (Form::open(&*desktop, "orders"), lea_desktop::open().unwrap());
    let lock = desktop.lock_input().unwrap();
    assert_eq!(second.lock_input().err().map(|error| error.code), Some(Code::Busy));
    desktop.set_cancel_check(Box::new(|| false));
    assert!(desktop.click(form.place("express").centre(), Button::Left, 1, Modifiers::NONE, Pace::Brisk).is_err());
    drop(lock);
    assert!(second.lock_input().is_ok());
    assert_eq!((desktop.check_session(), desktop.check_access(&form.window)), (Ok(()), Ok(())));
    assert_eq!(form.save(&*desktop)["express"], false);

    let id = form.window.id;
    drop(form);
    wait_for(|| desktop.windows().unwrap().iter().all(|window| window.id != id).then_some(()));
}
