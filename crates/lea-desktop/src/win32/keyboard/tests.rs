//! Planning and decoding, on a part of the French layout as Windows defines it.

use super::layout::{KeyOutput, Layout, Level};
use super::*;
use crate::Event;
use lea_core::Chord;
use windows::Win32::UI::Input::KeyboardAndMouse::{VK_CANCEL, VK_NUMPAD0};

/// Each key's code, and what it gives alone, with Shift and with AltGr.
const KEYS: [(u8, &str); 11] = [
    (b' ', "  "),
    (b'A', "aA"),
    (b'E', "eE€"),
    (b'N', "nN"),
    (b'Y', "yY"),
    (b'0', "à0@"),
    (b'1', "&1"),
    (b'2', "é2~"),
    (b'3', "\"3#"),
    (0xdd, "^¨"),
    (0xbb, "=+}"),
];

fn french() -> Layout {
    let mut layout = Layout { scans: (0x20..0xff).map(|code| (code, code - 0x1f)).collect(), ..Layout::default() };
    for bits in 0..6 {
        let level = Level { caps_lock: bits & 1 != 0, shift: bits & 2 != 0, alt_gr: bits & 4 != 0 };
        for (code, signs) in KEYS {
            let column = if level.alt_gr { 2 } else { usize::from(level.shift != level.caps_lock) };
            let sign = signs
                .chars()
                .nth(column)
                .map(|sign| if "^¨~".contains(sign) { KeyOutput::Dead(sign) } else { KeyOutput::Plain(sign) });
            layout
                .signs
                .extend(sign.map(|sign| (key(VIRTUAL_KEY(code.into()), layout.scans[&code.into()]), level, sign)));
        }
    }
    layout
}

fn interpret(decoder: &mut Decoder, layout: &Layout, stroke: &Stroke, caps_lock: bool) -> Vec<Event> {
    let [ctrl, alt, shift, logo, right_alt] = [CTRL, ALT, SHIFT, LOGO, ALT_GR].map(|key| stroke.held.contains(&key));
    let modifiers = Modifiers { ctrl: ctrl || right_alt, alt: alt || right_alt, shift, logo };
    decoder.press(layout, stroke.key.code, Held { modifiers, right_alt, caps_lock })
}

fn text(events: impl IntoIterator<Item = Event>) -> String {
    events.into_iter().filter_map(|event| if let Event::Typed(text) = event { Some(text) } else { None }).collect()
}

#[test]
fn what_is_planned_is_heard_as_the_same_text_with_or_without_caps_lock() {
    let (layout, mut random, signs) =
        (french(), fastrand::Rng::with_seed(8), "aEêËñÿ^~¨é1 @#€+".chars().collect::<Vec<_>>());
    for _ in 0..300 {
        let (wanted, caps_lock) = ((0..8).map(|_| *random.choice(&signs).unwrap()).collect::<String>(), random.bool());
        let (strokes, mut decoder) =
            (wanted.chars().flat_map(|sign| layout.plan_character(sign, caps_lock).unwrap()), Decoder::default());
        assert_eq!(text(strokes.flat_map(|stroke| interpret(&mut decoder, &layout, &stroke, caps_lock))), wanted);
    }
    assert_eq!(
        layout.plan_character('ê', false).unwrap().iter().map(|stroke| stroke.key.code.0).collect::<Vec<_>>(),
        [0xdd, 0x45]
    );
    assert_eq!(["É", "ŷ", "✓"].map(|sign| layout.plan_character(sign.parse().unwrap(), false)), [None, None, None]);
}

#[test]
fn a_shortcut_is_heard_as_it_was_planned() {
    let layout = french();
    for name in [
        "Ctrl+A",
        "Ctrl+1",
        "Ctrl+=",
        "Ctrl+Alt+Shift+Escape",
        "Ctrl+Alt+Shift+E",
        "Shift+Home",
        "Alt+F4",
        "Super+N",
        "Ctrl+Space",
    ] {
        let chord: Chord = name.parse().unwrap();
        assert_eq!(
            interpret(&mut Decoder::default(), &layout, &layout.plan_chord(chord).unwrap(), true),
            [Event::Key(chord)]
        );
    }
    let pause = Stroke { held: vec![CTRL], key: key(VK_CANCEL, 0xe046) };
    assert_eq!(interpret(&mut Decoder::default(), &layout, &pause, false), [Event::Key("Ctrl+Pause".parse().unwrap())]);
}

#[test]
fn an_accent_that_does_not_fit_a_keypad_code_and_sent_text_are_heard_as_windows_types_them() {
    let (layout, mut decoder) = (french(), Decoder::default());
    let mut tap = |held: &[PhysicalKey], code: u16| {
        interpret(&mut decoder, &layout, &Stroke { held: held.into(), key: key(VIRTUAL_KEY(code), 1) }, false)
    };
    assert_eq!(text([0xdd, 0x59, 0xdd, 0xdd].into_iter().flat_map(|code| tap(&[], code))), "^y^^");
    assert_eq!(text([1, 4, 4].into_iter().flat_map(|digit| tap(&[ALT], VK_NUMPAD0.0 + digit))), "");
    assert_eq!((text(decoder.release(ALT.code)), decoder.release(ALT.code)), ("É".into(), None));
    assert_eq!(text("é😀".encode_utf16().filter_map(|unit| decoder.unit(unit))), "é😀");
}

#[test]
fn a_digit_is_taken_from_the_top_row_with_or_without_shift_and_from_the_keypad() {
    for (code, shift, chord) in [(b'1', false, "1"), (b'1', true, "1"), (0x62, false, "2"), (b'A', true, "Shift+A")] {
        let modifiers = Modifiers { shift, ..Modifiers::NONE };
        assert_eq!(chord_of(&french(), VIRTUAL_KEY(code.into()), modifiers), chord.parse().ok());
    }
}
