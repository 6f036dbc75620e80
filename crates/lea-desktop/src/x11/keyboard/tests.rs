//! The planner against the decoder, on layouts fetched from a real server.

use super::keymap::{CAPS_LOCK, CONTROL, SHIFT};
use super::*;
use crate::Event;
use crate::x11::connection::XConnection;
use kbvm::syms;
use lea_core::{Chord, Key, Modifiers};
use lea_testkit::Display;
use x11rb::protocol::xkb::ID;

const LAYOUTS: [&str; 9] = ["us", "fr", "fr(bepo)", "de", "ch(fr)", "us(intl)", "ru", "us,ru", "gr,fr,de"];
const SPARE_KEY: u8 = 248;

fn keymaps(layouts: &[&'static str]) -> Vec<(&'static str, Keymap)> {
    let display = Display::start_bare(&[]);
    let conn = XConnection::connect(display.name()).unwrap();
    use_xkb(&conn).unwrap();
    let fetch = |layout: &&'static str| {
        display.set_layout(layout);
        (*layout, Keymap::fetch(&conn, ID::USE_CORE_KBD.into()).unwrap())
    };
    layouts.iter().map(fetch).collect()
}

/// Plans `wanted`, on a spare key if need be, and decodes the result.
fn round_trip(keymap: &Keymap, composer: &mut Composer, locks: State, wanted: KeyRequest) -> Option<Event> {
    let mut keymap = keymap.clone();
    if plan(&keymap, locks, wanted).is_none() {
        keymap.rebind(SPARE_KEY, wanted.goal.binding());
    }
    let stroke = plan(&keymap, locks, wanted)?;
    let modifier = |key: &u8| match keymap.symbol(*key, State { modifiers: 0, ..stroke.locks }) {
        Some(syms::Shift_L) => SHIFT,
        Some(syms::Control_L) => CONTROL,
        symbol => keymap.modifier_for(symbol.unwrap()),
    };
    decode(&keymap, composer, stroke.key, stroke.held.iter().map(modifier).fold(stroke.locks, State::with))
}

#[test]
fn whatever_is_planned_decodes_to_itself() {
    let (mut random, mut composer) = (fastrand::Rng::with_seed(4), Composer::of_this_system());
    let ranges = [' '..='~', '\u{a0}'..='ž', 'Α'..='я', '‐'..='€', '一'..='丿', '😀'..='😏'];
    let named = ["Enter", "Tab", "Escape", "Delete", "Home", "PageDown", "Left", "F1", "F12", "F20", "Menu", "Pause"];
    for (layout, keymap) in keymaps(&LAYOUTS) {
        for _ in 0..120 {
            let modifiers = random.u8(..) & (CAPS_LOCK | SHIFT | keymap.modifier_for(syms::Num_Lock));
            let locks = State { modifiers, group: random.u8(..keymap.groups()) };
            let range = random.choice(ranges.clone()).unwrap();
            let character = random.char(range);
            let heard = round_trip(&keymap, &mut composer, locks, KeyRequest::character(character).unwrap());
            assert_eq!(heard, Some(Event::Typed(character.into())), "{layout} {locks:?}");

            let ctrl = random.bool();
            let held = Modifiers { ctrl, alt: !ctrl || random.bool(), shift: random.bool(), logo: random.bool() };
            let chord = match random.u8(..3) {
                0 => Chord { modifiers: held, key: Key::Character(random.lowercase()) },
                1 => Chord { modifiers: Modifiers { shift: false, ..held }, key: Key::Character(random.digit(10)) },
                _ => Chord { modifiers: held, ..random.choice(named).unwrap().parse().unwrap() },
            };
            let heard = round_trip(&keymap, &mut composer, locks, KeyRequest::chord(chord).unwrap());
            assert_eq!(heard, Some(Event::Key(chord)), "{layout} {locks:?}");
        }
    }
}

#[test]
fn dead_keys_work_without_compose_files() {
    let (_, azerty) = keymaps(&["fr"]).remove(0);
    let check = |presses: &[(u8, u8)], expected: &str| {
        let mut composer = Composer::built_in();
        let press =
            |(key, modifiers): &(u8, u8)| decode(&azerty, &mut composer, *key, State::default().with(*modifiers));
        assert_eq!(presses.iter().filter_map(press).collect::<Vec<_>>(), [Event::Typed(expected.into())]);
    };
    let (circumflex, e, x, space, shift) = (34, 26, 53, 65, 50);
    check(&[(circumflex, 0), (e, 0)], "ê");
    check(&[(circumflex, 0), (space, 0)], "^");
    check(&[(circumflex, 0), (circumflex, 0)], "^");
    check(&[(circumflex, SHIFT), (shift, 0), (e, SHIFT)], "Ë");
    check(&[(circumflex, 0), (x, 0), (e, 0)], "e");
}

/// What an application makes of the keys, or `None` if a typist has none for `character`.
fn typed_by_hand(keymap: &Keymap, composer: &mut Composer, character: char) -> Option<String> {
    let strokes = plan_by_hand(keymap, State::default(), KeyRequest::character(character).unwrap())?;
    let heard = strokes.iter().filter_map(|stroke| {
        assert!(stroke.key <= 94, "{character}");
        let modifier = |key: &u8| keymap.modifier_for(keymap.symbol(*key, State::default()).unwrap());
        decode(keymap, composer, stroke.key, stroke.held.iter().map(modifier).fold(stroke.locks, State::with))
    });
    Some(heard.map(|event| if let Event::Typed(text) = event { text } else { panic!("{event:?}") }).collect())
}

#[test]
fn a_typists_keys_give_the_character_or_are_refused() {
    let mut composer = Composer::of_this_system();
    for (layout, keymap) in keymaps(&["fr", "de", "ch(fr)", "us(intl)", "us"]) {
        for character in (' '..='~').chain('¡'..='ž') {
            let typed = typed_by_hand(&keymap, &mut composer, character);
            assert!(
                typed.as_ref().is_none_or(|text| *text == character.to_string()),
                "{layout}: {character} gave {typed:?}"
            );
            assert!(typed.is_some() || !character.is_ascii(), "{layout}: {character}");
        }
        let is_french = "ëîïôÉÈÀÊ".chars().all(|letter| typed_by_hand(&keymap, &mut composer, letter).is_some());
        assert_eq!(is_french, layout != "us", "{layout}");
        assert_eq!(typed_by_hand(&keymap, &mut composer, '中'), None);
    }
}
