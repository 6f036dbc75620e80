//! What a line says.

use crate::canvas::*;
use lea_core::Rect;

#[test]
fn reads_every_face_at_every_scale() {
    let mut misspaced = Vec::new();
    for font in [SANS, BOLD, MONO, SERIF] {
        for size in [13, 16, 22, 30] {
            for text in ["Échéance du contrat : 31/12/2031", "zoe.muller@exemple.fr", "Größe (mañana) 45 %"] {
                let lines = Canvas::with(font, size, text).read();
                assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""), "{font} {size}");
                misspaced.extend((lines != [text]).then_some(lines));
            }
        }
    }
    // A space beside punctuation is sometimes lost: see the known weaknesses in `docs/internals/reading.md`.
    assert!(misspaced.len() <= 2, "{misspaced:?}");
}

#[test]
fn reads_every_theme() {
    for (background, ink) in [([40; 3], [230; 3]), (BLUE, WHITE), ([240; 3], [185; 3]), ([32; 3], [220, 60, 60])] {
        let mut canvas = Canvas::new(SANS, 14);
        canvas.clear(background);
        canvas.ink = ink;
        canvas.write(20, 50, "Envoyer le devis");
        assert_eq!(canvas.read(), ["Envoyer le devis"], "{ink:?} on {background:?}");
    }
}

#[test]
fn a_small_amount_keeps_its_sign_and_decimals() {
    for size in [10, 11, 12] {
        assert_eq!(Canvas::with(SANS, size, "-1 234,50 €").read(), ["-1 234,50 €"], "{size}");
    }
}

#[test]
fn non_breaking_spaces_leave_one_number() {
    for text in ["1\u{a0}234\u{a0}567,89", "1\u{202f}234\u{202f}567,89"] {
        let lines = Canvas::with(SANS, 14, text).read();
        assert_eq!(lines.iter().map(|line| line.replace(' ', "")).collect::<Vec<_>>(), ["1234567,89"]);
    }
}

#[test]
fn finds_lone_characters() {
    for text in ["A", "1", "7", "OK", "+", "-5", "?"] {
        assert_eq!(Canvas::with(SANS, 14, text).read(), [text]);
    }
}

#[test]
fn an_area_holds_even_a_dot() {
    for text in [".", "-"] {
        assert_eq!(Canvas::with(SANS, 16, text).read_area(Rect::new(10, 30, 200, 28)), [text]);
    }
}

#[test]
fn other_scripts_are_unreadable() {
    for text in ["Приложение", "Διεύθυνση", "מחשבון"] {
        let lines = Canvas::with(SANS, 16, text).read();
        assert!(lines.concat().chars().all(|character| character == '\u{fffd}'), "{text}: {lines:?}");
    }
    assert_eq!(Canvas::with(SANS, 16, "Client Жданов 42").read(), ["Client \u{fffd} 42"]);
}

#[test]
fn a_caret_is_not_a_character() {
    for (before, after) in [("Durand", ""), ("", "Durand"), ("Dur", "and"), ("Paul", ""), ("12,50", ""), ("2011", "")] {
        for (font, size) in [(SANS, 13), (SANS, 20), (MONO, 14)] {
            let mut canvas = Canvas::new(font, size);
            let x = canvas.write(20, 50, before);
            canvas.write(x, 50, after);
            canvas.caret(x, 50);
            let value = format!("{before}{after}");
            assert_eq!(canvas.read(), [value.as_str()], "{font} {size}");
            assert!(canvas.shows(&value) && !canvas.shows(&format!("{before}l{after}")), "{value} {font} {size}");
        }
    }
}

#[test]
fn a_field_with_only_a_caret_is_empty() {
    for size in [12, 13, 16, 22, 30] {
        let mut canvas = Canvas::new(SANS, size);
        canvas.caret(20, 50);
        assert!(canvas.read().is_empty() && canvas.shows(""), "{size}");
    }
    assert!(!Canvas::with(SANS, 13, "1").shows(""));
}

#[test]
fn counts_the_bullets_of_a_password() {
    for (drawn, read) in [("•", "•"), ("●", "•"), ("*", "*")] {
        for count in 1..=40 {
            let mut canvas = Canvas::new(SANS, 13);
            let end = canvas.write(20, 50, &drawn.repeat(count));
            canvas.caret(end, 50);
            assert_eq!(canvas.read_area(canvas.image.bounds()), [read.repeat(count)], "{drawn} {count}");
            assert!(
                !canvas.shows(&read.repeat(count + 1)) && !canvas.shows(&read.repeat(count - 1)),
                "{drawn} {count}"
            );
        }
    }
}

#[test]
fn sees_past_underlines() {
    for underlined in ["O", "Options du projet"] {
        let mut canvas = Canvas::new(SANS, 14);
        let end = canvas.write(20, 50, underlined);
        canvas.clear(WHITE);
        canvas.write(20, 50, "Options du projet");
        canvas.image.fill(Rect::from_edges(20, 51, end, 52), BLACK);
        assert_eq!(canvas.read(), ["Options du projet"]);
    }
}

#[test]
fn sees_past_a_selection() {
    for (before, selected) in [("", "Bourgogne"), ("Bour", "gogne"), ("", "42")] {
        let mut canvas = Canvas::new(SANS, 14);
        let start = canvas.write(20, 50, before);
        let end = canvas.write(start, 50, selected);
        canvas.image.fill(canvas.line_box(start, end, 50), BLUE);
        canvas.ink = WHITE;
        canvas.write(start, 50, selected);
        let value = format!("{before}{selected}");
        assert_eq!(canvas.read_area(Rect::new(10, 30, 200, 28)), [value.as_str()]);
        assert!(canvas.shows(&value));
    }
}
