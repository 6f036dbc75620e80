use crate::support::{App, Stage, TOOLKITS};
use lea_core::{Code, ErrorKind};
use lea_testkit::wait_until;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

/// Types lines into one application, and compares everything it has logged after each.
struct Typist<'a> {
    stage: &'a Stage,
    app: App,
    expected: Vec<&'a str>,
}

impl<'a> Typist<'a> {
    #[track_caller]
    fn line(&mut self, text: &'a str) {
        // The keymap is restored as soon as the last key is sent, however slow the application is.
        let (before, lock) = (self.stage.keymap(), self.stage.desktop.lock_input().unwrap());
        self.stage.write(&format!("{text}\n"));
        drop(lock);
        assert!(self.stage.keymap() == before, "the keymap differs after {text}");
        self.check(text);
    }

    #[track_caller]
    fn shortcut(&mut self, keys: &'a str) {
        self.stage.press(keys);
        self.check(keys);
    }

    #[track_caller]
    fn check(&mut self, entry: &'a str) {
        self.expected.push(entry);
        self.app.expect(&self.expected);
        assert!(self.stage.nothing_is_down());
    }
}

fn types_anything_on_any_layout(toolkit: &str) {
    let stage = Stage::new();
    let display = &stage.display;
    let mut typist = Typist { stage: &stage, app: stage.launch(toolkit, toolkit), expected: Vec::new() };
    typist.line("Léa <b@c.fr> \"12,50 €\" ~^`'e");

    display.set_layout("fr");
    typist.line("azerty 1290 !");
    typist.line("ê ë ^ ~ @ # € ^e");
    typist.line("É À Ç œ Œ ÿ ß\u{a0}— 東京 😀");
    typist.line("一二三四五六七八九十百千万円年月日時分秒上下左右東西南北春夏秋冬一二三");
    typist.shortcut("Ctrl+1");

    display.xdotool(&["key", "Caps_Lock", "Num_Lock"]);
    typist.line("Léa 12 çà µ ù Éê.");
    typist.shortcut("Ctrl+S");
    assert!(stage.caps_lock());
    display.xdotool(&["key", "Caps_Lock"]);

    display.xdotool(&["keydown", "ctrl"]);
    typist.line("sans contrôle");

    display.set_layout("us,ru");
    stage.lock_group(1);
    typist.line("Привет, World 1.");
    typist.shortcut("Ctrl+S");
    assert_eq!(u8::from(stage.keyboard_state().group), 1);

    stage.lock_group(0);
    display.set_layout("ru");
    typist.line("Да Yes");
    typist.shortcut("Ctrl+S");
}

#[test]
fn gtk_receives_what_is_typed() {
    types_anything_on_any_layout("gtk");
}

#[test]
fn qt_receives_what_is_typed() {
    types_anything_on_any_layout("qt");
}

#[test]
fn tk_receives_what_is_typed() {
    types_anything_on_any_layout("tk");
}

#[test]
fn chromium_receives_what_is_typed() {
    types_anything_on_any_layout("chromium");
}

#[test]
fn a_frozen_application_reads_its_keys_before_they_are_unbound() {
    let stage = Stage::new();
    for toolkit in TOOLKITS {
        let app = stage.launch(toolkit, toolkit);
        let (process, lock) = (app.process.to_string(), stage.desktop.lock_input().unwrap());
        stage.display.run("sh", &["-c", "kill -STOP $0", &process]);
        stage.write("Éœ東\n");
        let mut thaw = stage.display.command("sh");
        thaw.args(["-c", "sleep 1; kill -CONT $0", &process]);
        stage.display.spawn(thaw);
        drop(lock);
        app.expect(&["Éœ東"]);
    }
}

#[test]
fn a_modifier_held_on_the_real_keyboard_changes_nothing() {
    let stage = Stage::new();
    let app = stage.launch("tk", "Form");
    for modifier_key in [37, 50, 64] {
        stage.real_key(modifier_key, true);
    }
    assert_eq!(u16::from(stage.keyboard_state().base_mods), 0b1101);
    stage.write("plain\n");
    app.expect(&["plain"]);
}

#[test]
fn a_window_that_takes_the_keyboard_just_after_the_check_gets_no_character() {
    let stage = Stage::new();
    let (other, app) = (stage.launch("tk", "Other"), stage.launch("tk", "Form"));
    let mut turns = 0..;
    let mut should_continue = || {
        let has_keyboard = stage.desktop.focused().unwrap() == Some(app.window.id);
        if turns.next() == Some(3) {
            stage.desktop.activate(other.window.id).unwrap();
        }
        has_keyboard
    };
    assert_eq!(stage.desktop.type_text("Roy 18", Duration::ZERO, &mut should_continue), Ok(3));
    stage.write("own\n");
    other.expect(&["own"]);
}

#[test]
fn a_window_that_takes_the_keyboard_just_after_the_check_gets_no_enter() {
    let stage = Stage::new();
    let (other, app) = (stage.launch("tk", "Other"), stage.launch("tk", "Form"));
    let enter = "Enter".parse().unwrap();
    stage.write("Roy");
    assert_eq!(stage.desktop.press_if(enter, &mut || true), Ok(true));
    app.expect(&["Roy"]);
    let mut should_continue = || {
        let has_keyboard = stage.desktop.focused().unwrap() == Some(app.window.id);
        stage.desktop.activate(other.window.id).unwrap();
        has_keyboard
    };
    assert_eq!(stage.desktop.press_if(enter, &mut should_continue), Ok(false));
    stage.write("own\n");
    other.expect(&["own"]);
}

#[test]
fn typing_stops_when_told_to_and_after_a_panic() {
    let stage = Stage::new();
    let app = stage.launch("tk", "Form");
    let mut allowed = 0..3;
    let mut should_continue = || stage.desktop.pointer().is_ok() && allowed.next().is_some();
    assert_eq!(stage.desktop.type_text("ABCDEF\n", Duration::ZERO, &mut should_continue), Ok(3));
    wait_until("three letters", || app.state()["text"] == "ABC");

    let (before, mut allowed) = (stage.keymap(), 0..2);
    let aborted = catch_unwind(AssertUnwindSafe(|| {
        let _lock = stage.desktop.lock_input().unwrap();
        stage
            .desktop
            .type_text("ÉÀÇ", Duration::ZERO, &mut || allowed.next().is_some() || resume_unwind(Box::new(())))
    }));
    assert!(aborted.is_err() && stage.nothing_is_down() && stage.keymap() == before);
    stage.write("\r\nnext\n");
    app.expect(&["ABCÉÀ", "next"]);
}

#[test]
fn nothing_is_typed_of_a_text_that_cannot_be() {
    let stage = Stage::new();
    let app = stage.launch("tk", "Form");
    let refusal = |text| {
        let error = stage.desktop.type_text(text, Duration::ZERO, &mut || true).unwrap_err();
        assert_eq!(stage.desktop.check_typable(text, None), Err(error.clone()));
        assert_eq!((error.kind, error.code), (ErrorKind::BadInput, Code::Untypable));
        error.cause.to_string()
    };
    assert!(refusal("ab\u{7}c").contains("U+0007"));

    let keymap = stage.keymap();
    for (key, _) in (8..=255).zip(keymap.chunks(keymap.len() / 248)).filter(|(_, symbols)| symbols[0] == 0) {
        x11rb::protocol::xproto::change_keyboard_mapping(&stage.server, 1, key, 1, &[0xffe0]).unwrap().check().unwrap();
    }
    assert!(refusal("ab東").contains('東'));
    stage.write("ok\n");
    app.expect(&["ok"]);
}
