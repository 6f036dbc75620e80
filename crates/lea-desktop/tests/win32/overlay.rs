//! The overlay over the form.
#![allow(unsafe_code, reason = "the person's input must not carry Léa's tag")]

use super::{Form, desktop, wait_for};
use lea_core::{Button as PointerButton, Language, Modifiers, Point, msg};
use lea_desktop::{Desktop, Pace};
use lea_overlay::{Badge, Button, Card, Overlay, OverlayEvent, Tone};
use std::time::Duration;
use windows::Win32::UI::Input::KeyboardAndMouse::{
    KEYBD_EVENT_FLAGS, KEYEVENTF_KEYUP, MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP, keybd_event, mouse_event,
};

const PATIENCE: Duration = Duration::from_secs(60);
const ALT: i16 = 0xa4;
const ESCAPE: i16 = 0x1b;
const KEYPAD_1: i16 = 0x61;
const A: i16 = 0x41;
const C: i16 = 0x43;

/// A negative key is released.
fn strike(keys: &[i16]) {
    for key in keys {
        let flags = if *key < 0 { KEYEVENTF_KEYUP } else { KEYBD_EVENT_FLAGS(0) };
        // SAFETY: it takes plain values.
        unsafe { keybd_event(key.unsigned_abs() as u8, 0, flags, 0) };
    }
}

fn click(desktop: &dyn Desktop, at: Point) {
    desktop.move_pointer(at).unwrap();
    // SAFETY: it takes plain values.
    [MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP].into_iter().for_each(|flag| unsafe { mouse_event(flag, 0, 0, 0, 0) });
}

#[test]
fn the_overlay_takes_its_own_keys_and_clicks_and_no_others() {
    let (_turn, desktop) = desktop();
    let (desktop, chord) = (&*desktop, |keys: &str| keys.parse().unwrap());
    let (form, overlay) = (Form::open(desktop, "orders"), Overlay::open(desktop, Language::English).unwrap());
    let (windows, id, blank) = (desktop.windows().unwrap(), Some(form.window.id), form.place("blank"));
    let corner = blank.grown(6).moved(-form.window.bounds.origin());
    let picture = || desktop.capture(&form.window).unwrap().unwrap().crop(corner);
    let is_even = |picture: &lea_core::Image| picture.to_rgb().chunks(3).all(|pixel| pixel == picture.pixel(0, 0));
    wait_for(|| (is_even(&picture()) && form.picture(desktop, "express").to_rgb().contains(&0)).then_some(()));

    let card = Card { outline: Some(blank), ..Card::new(Tone::Offer, msg!("Order", "Ordre"), msg!("Go", "Aller")) };
    overlay.show(Some(&card)).unwrap();
    let ring = Point::new(blank.centre().x, blank.y - 4);
    click(desktop, ring);
    wait_for(|| form.lines("presses.log").contains(&format!("button 201 {},{}", ring.x, ring.y)).then_some(()));
    assert!(is_even(&picture()), "the ring was captured");
    assert_eq!((desktop.window_at(ring).unwrap(), desktop.windows().unwrap()), (id, windows.clone()));

    form.click(desktop, "client");
    let take = || overlay.take_keys(&["Escape", "Alt+C", "1"].map(chord)).unwrap();
    for (keys, reported) in [
        (&[ESCAPE, ESCAPE, ESCAPE, -ESCAPE, KEYPAD_1, -KEYPAD_1][..], Some("Escape")),
        (&[A, -A, KEYPAD_1, -KEYPAD_1], None),
        (&[ALT, C, -C, -ALT], Some("Alt+C")),
    ] {
        take();
        strike(keys);
        overlay.wait_for_release();
        assert_eq!(overlay.reply(Duration::ZERO), reported.map(|keys| OverlayEvent::Key(chord(keys))));
    }
    take();
    desktop.press(chord("1")).unwrap();
    strike(&[KEYPAD_1, -KEYPAD_1, A, -A]);
    assert_eq!(overlay.reply(PATIENCE), Some(OverlayEvent::Key(chord("1"))));
    let keys = || {
        form.lines("presses.log")
            .iter()
            .filter_map(|line| line.strip_prefix("key ")?.get(..2).map(str::to_owned))
            .collect::<Vec<_>>()
    };
    let keys = || keys().into_iter().filter(|key| !["12", "e8"].contains(&key.as_str())).collect::<Vec<_>>();
    assert_eq!(wait_for(|| Some(keys()).filter(|keys| keys.len() >= 5)), ["61", "41", "61", "31", "41"]);

    let buttons = ["first", "second"].map(|id| Button { id, caption: msg!("OK", "OK") }).into();
    overlay.badge(Some(&Badge { tone: Tone::Calm, text: msg!("", ""), buttons, avoid: Vec::new() })).unwrap();
    let [first, second] = [-10, 50].map(|x| Point::new(desktop.screen().unwrap().centre().x + x, 17));
    desktop.click(first, PointerButton::Left, 1, Modifiers::NONE, Pace::Brisk).unwrap();
    click(desktop, second);
    assert_eq!(
        (overlay.reply(PATIENCE), desktop.window_at(second).unwrap()),
        (Some(OverlayEvent::Button("second")), None)
    );
    assert_eq!((desktop.focused().unwrap(), desktop.windows().unwrap()), (id, windows));
}
