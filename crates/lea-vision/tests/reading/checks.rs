//! Checking an expected value.

use crate::canvas::*;
use lea_core::Rect;
use lea_vision::{Extent, Ocr};

#[test]
fn amounts_never_match_approximately() {
    let amounts = ["12,50", "1250", "12.50", "-12,50", "12,5", "12,56", "112,50"];
    for size in [12, 13, 16] {
        for shown in amounts {
            let canvas = Canvas::with(SANS, size, shown);
            for expected in amounts {
                assert_eq!(canvas.shows(expected), shown == expected, "{shown} for {expected} at {size}");
            }
        }
    }
}

#[test]
fn accents_and_case_count() {
    let canvas = Canvas::with(SANS, 14, "Élodie Lefèvre");
    assert!(canvas.shows("Élodie Lefèvre"));
    for wrong in ["Elodie Lefèvre", "Élodie Lefevre", "Élodie lefèvre", "ÉlodieLefèvre", "Élodie", ""] {
        assert!(!canvas.shows(wrong), "{wrong}");
    }
}

#[test]
fn what_cannot_be_seen_does_not_count() {
    assert!(Canvas::with(SANS, 14, "Illinois").shows("lIlinois"));
    assert!(Canvas::with(SANS, 14, "l'an 2 000").shows(" l’an  2\u{202f}000 "));
}

#[test]
fn values_from_outside_the_alphabet_pass() {
    for value in ["Wałęsa", "Erdős", "Dvořák", "Привет"] {
        assert!(Canvas::with(SANS, 16, value).shows(value), "{value}");
        assert!(!Canvas::with(SANS, 16, "Martin").shows(value), "{value}");
    }
}

#[test]
fn a_wrapped_label_is_one_text() {
    let mut canvas = Canvas::with(SANS, 14, "Se");
    canvas.write(20, 68, "connecter");
    assert!(canvas.shows("Se connecter") && !canvas.shows("connecter"));
}

#[test]
fn extents() {
    let canvas = Canvas::with(SANS, 14, "Facture 4821 payée");
    let clipped = Rect::new(24, 30, 300, 30);
    let shows = |expected, extent| Ocr::default().shows(&canvas.image, clipped, expected, extent);
    assert!(shows("21 payée", Extent::Tail) && shows("4821", Extent::Within) && shows("payée", Extent::Within));
    assert!(!shows("4821", Extent::Tail) && !shows("482", Extent::Within) && !shows("21 payée", Extent::Whole));
}

#[test]
fn random_numbers_pass_and_their_neighbours_do_not() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let mut digits: Vec<char> = (0..random.usize(2..12)).map(|_| random.digit(10)).collect();
        let (value, at) = (String::from_iter(&digits), random.usize(..digits.len()));
        let mut canvas = Canvas::new([SANS, BOLD, MONO, SERIF][random.usize(..4)], random.i32(12..24));
        let end = canvas.write(20, 50, &value);
        canvas.caret(end, 50);
        assert!(canvas.shows(&value), "{value}");
        digits[at] = char::from_digit((digits[at].to_digit(10).unwrap() + random.u32(1..10)) % 10, 10).unwrap();
        assert!(!canvas.shows(&String::from_iter(&digits)), "{value} changed at {at}");
        digits.remove(at);
        assert!(!canvas.shows(&String::from_iter(&digits)), "{value} without {at}");
    }
}

#[test]
fn a_speck_on_the_wrong_side_of_the_paper_is_no_full_stop() {
    for (background, ink, speck) in [(85, 255, 10), (170, 0, 245)] {
        let mut canvas = Canvas::new(SERIF, 18);
        canvas.clear([background; 3]);
        canvas.ink = [ink; 3];
        let dot = Rect::new(canvas.write(20, 50, "XZ-9") + 3, 55, 2, 2);
        canvas.image.fill(dot, [speck; 3]);
        assert_eq!(canvas.read_area(canvas.image.bounds()), ["XZ-9"]);
        canvas.write(dot.x, 50, ".");
        assert!(!canvas.shows("XZ-9"));
    }
}

/// A GTK field. Its line has no descender, so the digits are as large as the networks ever see them.
#[test]
fn wide_digits_are_not_taken_for_another_script() {
    let (field, mut reader) = (lea_vision::decode(include_bytes!("wide_digits.png")).unwrap(), Ocr::default());
    assert_eq!(reader.read_area(&field, field.bounds())[0].text, "Da Silva 133");
    for number in ["133", "13", "138", "1333", "1,33"] {
        let shows = reader.shows(&field, field.bounds(), &format!("Da Silva {number}"), Extent::Whole);
        assert_eq!(shows, number == "133", "{number}");
    }
}

/// Firefox's text area, with an English dictionary.
#[test]
fn a_spelling_checker_hides_no_letter() {
    let (field, mut reader) = (lea_vision::decode(include_bytes!("misspelt.png")).unwrap(), Ocr::default());
    assert!(reader.shows(&field, field.bounds(), "Bloqué au 3e étage.", Extent::Whole));
    assert!(!reader.shows(&field, field.bounds(), "Bloqué an 3e étage.", Extent::Whole));
    for (font, size, background, ink) in
        [(SANS, 13, WHITE, BLACK), (SERIF, 16, WHITE, BLACK), (MONO, 14, [40; 3], WHITE)]
    {
        let mut canvas = Canvas::new(font, size);
        canvas.clear(background);
        canvas.ink = ink;
        for x in 20..canvas.write(20, 50, "Guyon, Ploumagoar") {
            canvas.image.fill(Rect::new(x, 50 + [0, 1, 2, 1][x as usize % 4], 1, 1), [255, 0, 0]);
        }
        assert!(canvas.shows("Guyon, Ploumagoar") && !canvas.shows("Guyon Ploumagoar"), "{font}");
    }
}

#[test]
fn red_text_is_not_taken_for_a_spelling_mark() {
    for size in [10, 12, 14, 18] {
        for (red, black) in [("-", "1250"), ("~", "1250"), ("xx", "1250"), ("www", "")] {
            let mut canvas = Canvas::new(SANS, size);
            canvas.ink = [220, 0, 0];
            let end = canvas.write(20, 50, red);
            canvas.ink = BLACK;
            canvas.write(end, 50, black);
            assert!(!canvas.shows(black), "{red} at {size}");
        }
    }
}

/// Chromium's date field through a VNC viewer, with its year selected.
#[test]
fn a_selection_is_read_through_compression() {
    let (field, mut reader) = (lea_vision::decode(include_bytes!("compressed_date.png")).unwrap(), Ocr::default());
    assert_eq!(reader.read_area(&field, field.bounds())[0].text, "01/09/2032");
    for year in ["2032", "2082", "2033", "203"] {
        assert_eq!(
            reader.shows(&field, field.bounds(), &format!("01/09/{year}"), Extent::Whole),
            year == "2032",
            "{year}"
        );
    }
}

#[test]
fn a_foreign_character_in_a_value_is_not_overlooked() {
    let mut passed = Vec::new();
    for (value, middle) in [("1234", 2), ("Martin", 3)] {
        for sign in "₽₪₫₩₹₴ЖΩ٣".chars() {
            for at in [0, middle, value.len()] {
                let shown = format!("{}{sign}{}", &value[..at], &value[at..]);
                let sizes = [12, 14, 18, 24].into_iter().filter(|size| Canvas::with(SANS, *size, &shown).shows(value));
                passed.extend(sizes.map(|size| format!("{shown} at {size}")));
            }
        }
    }
    assert!(passed.is_empty(), "{passed:?}");
    for shown in ["12→34", "1Ω234"] {
        for size in [12, 14, 18] {
            assert!(!Canvas::with(SANS, size, shown).shows("1234"), "{shown} at {size}");
        }
    }
}

#[test]
fn an_icon_beside_a_value_is_no_part_of_it() {
    for size in [12, 14, 18] {
        let mut canvas = Canvas::new(SANS, size);
        let end = canvas.write(20, 50, "1234");
        canvas.frame(Rect::new(end + 3, 51 - size, size + 2, size + 2), BLACK);
        assert!(canvas.shows("1234"), "{size}");
    }
}

/// At one of the widths, its `ë` is read as a foreign letter.
#[test]
fn one_smudged_letter_does_not_move_the_space_after_it() {
    let option = lea_vision::decode(include_bytes!("option.png")).unwrap();
    for expected in ["Citroën C3", "Citroën C8", "CitroënC 3", "Citron C3"] {
        assert_eq!(Ocr::confirms(&option, option.bounds(), expected), expected == "Citroën C3", "{expected}");
    }
}
