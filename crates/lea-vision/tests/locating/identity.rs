//! What may and may not pass for a target.

use crate::look::{Look, Screen};
use crate::{check_finds, find, tables, teach};
use lea_core::{Image, Rect};
use lea_vision::{Miss, ScreenParser, locate};

/// A question, and a row of buttons.
fn dialog(look: Look, captions: &[&str]) -> (Image, Vec<Rect>) {
    let mut screen = Screen::new(look, 48, 12);
    screen.text(2.0, 2.0, "Unsaved changes");
    screen.text(2.0, 4.0, "The record was changed since it was opened.");
    let button = |(index, caption): (usize, &&str)| screen.button(2.0 + index as f32 * 13.0, 8.0, 12.0, caption);
    let buttons = captions.iter().enumerate().map(button).collect();
    (screen.picture(), buttons)
}

fn form(look: Look, labels: &[&str]) -> (Image, Vec<Rect>) {
    let mut screen = Screen::new(look, 36, 16);
    let field = |(index, label): (usize, &&str)| {
        screen.text(1.0, 2.0 + index as f32 * 2.3, label);
        screen.panel(screen.place(13.0, 2.0 + index as f32 * 2.3, 18.0, 1.7), 255)
    };
    let fields = labels.iter().enumerate().map(field).collect();
    (screen.picture(), fields)
}

#[test]
fn a_caption_matches_without_case_or_accents_and_with_one_like_letter() {
    let (taught, buttons) = dialog(Look::PLAIN, &["Créer", "Enregistrer", "Annuler"]);
    let (today, places) = dialog(Look::PLAIN, &["CREER", "Enreqistrer", "Annuler"]);
    for (button, place) in buttons.into_iter().zip(places) {
        check_finds(&today, &teach(&taught, button), place);
    }
}

#[test]
fn save_is_never_taken_for_a_longer_or_a_like_caption_in_any_look() {
    let (taught, buttons) = dialog(Look::PLAIN, &["Save", "Cancel"]);
    let (save, mut random) = (teach(&taught, buttons[0]), fastrand::Rng::with_seed(1));
    for other in ["Don't save", "Save all", "Save as", "Sale", "Saved", "Unsave", "Save 2", "Ne pas save"] {
        for _ in 0..4 {
            let look = Look::any(&mut random);
            assert!(find(&dialog(look, &[other, "Cancel"]).0, &save).is_err(), "{other} {look:?}");
        }
        let (both, places) = dialog(Look::PLAIN, &[other, "Cancel", "Save"]);
        check_finds(&both, &save, places[2]);
    }
}

#[test]
fn a_field_is_never_taken_for_one_with_a_longer_or_a_like_label() {
    let mut random = fastrand::Rng::with_seed(2);
    for (label, other) in [
        ("Client :", "Client number :"),
        ("Code :", "Postal code :"),
        ("Phone 1 :", "Phone 2 :"),
        ("Amount :", "Account :"),
    ] {
        let (taught, fields) = form(Look::PLAIN, &["Name :", label, "City :", "Country :"]);
        let target = teach(&taught, fields[1]);
        for _ in 0..5 {
            let look = Look::any(&mut random);
            assert!(
                find(&form(look, &["Name :", other, "City :", "Country :"]).0, &target).is_err(),
                "{other} {look:?}"
            );
        }
        let (both, places) = form(Look { size: 21, dark: true, ..Look::PLAIN }, &["Name :", other, "City :", label]);
        check_finds(&both, &target, places[3]);
    }
}

#[test]
fn a_disabled_button_is_found_and_said_to_be_greyed() {
    let (taught, buttons) = dialog(Look::PLAIN, &["Save", "Cancel"]);
    let mut pale = taught.clone();
    for y in buttons[0].y + 1..buttons[0].bottom() - 1 {
        let inside = &mut pale.row_mut(y)[buttons[0].x as usize + 1..buttons[0].right() as usize - 1];
        inside.iter_mut().for_each(|pixel| *pixel = pixel.map(|shade| 150 + shade / 3));
    }
    let target = teach(&taught, buttons[0]);
    let is_greyed = |image| locate(&mut ScreenParser::default(), image, &target).unwrap().greyed;
    assert!(is_greyed(&pale) && !is_greyed(&taught));
}

#[test]
fn an_item_that_a_list_now_holds_twice_is_refused_though_one_is_in_the_taught_place() {
    let list = |items: &[&str]| {
        let mut screen = Screen::new(Look::PLAIN, 20, 16);
        let places: Vec<Rect> = (1..).zip(items).map(|(row, item)| screen.text(2.0, row as f32 * 1.8, item)).collect();
        (screen.picture(), places)
    };
    let (taught, items) = list(&["Bernard", "Martin", "Petit", "Robert"]);
    let target = teach(&taught, items[1]);
    assert_eq!(find(&list(&["Bernard", "Martin", "Petit", "Robert", "Martin"]).0, &target), Err(Miss::Ambiguous(2)));
    let (sorted, places) = list(&["Robert", "Petit", "Martine", "Bernard", "Martin"]);
    check_finds(&sorted, &target, places[4]);
}

#[test]
fn no_row_is_taken_for_its_look_alike() {
    let tally = tables::try_tables(0..80);
    assert_eq!(tally.wrong_rows, [""; 0]);
    assert!(tally.needless_stops.len() * 20 < tally.answerable, "{:?}", tally.needless_stops);
}

#[test]
fn a_button_on_each_row_is_a_button_though_the_detector_sees_a_field() {
    let tally = tables::try_tables([11, 82, 261, 394, 478, 999]);
    assert_eq!((tally.answerable, tally.wrong_rows, tally.needless_stops), (3, vec![], vec![]));
}

#[test]
fn a_doubled_row_is_refused_though_only_one_of_its_boxes_is_seen_as_a_field() {
    let table = |keys: [&str; 5], unlike: Option<usize>| {
        let mut screen = Screen::new(Look::PLAIN, 36, 18);
        screen.text(1.0, 2.0, "Record");
        screen.text(12.0, 2.0, "Ward");
        let row = |(index, key): (usize, &&str)| {
            let y = 4.5 + index as f32 * 2.4;
            screen.text(1.0, y, key);
            screen.text(12.0, y, "Surgery");
            match unlike == Some(index) {
                true => screen.button(22.0, y, 8.0, "Enter"),
                false => screen.panel(screen.place(22.0, y, 8.0, 1.7), 255),
            }
        };
        let boxes: Vec<Rect> = keys.iter().enumerate().map(row).collect();
        (screen.picture(), boxes)
    };
    let (taught, boxes) = table(["B4410", "B5273", "B6902", "B7358", "B8146"], None);
    let target = teach(&taught, boxes[1]);
    let (moved, places) = table(["B4410", "B6902", "B5273", "B7358", "B8146"], Some(4));
    check_finds(&moved, &target, places[2]);
    let (doubled, _) = table(["B4410", "B5273", "B6902", "B7358", "B5273"], Some(4));
    assert_eq!(locate(&mut ScreenParser::default(), &doubled, &target).err(), Some(Miss::Ambiguous(2)));
}

#[test]
fn a_solid_drawing_is_known_by_its_shape_and_not_by_its_place() {
    type Shape = fn(f32, f32) -> bool;
    let shapes: [Shape; 4] = [
        |x, y| x.abs() < 0.25 || y.abs() < 0.25,
        |x, y| x.hypot(y) < 1.0,
        |x, y| x.abs() * 2.0 < y + 1.0,
        |x, y| x.abs() < 0.25 || y < -0.5,
    ];
    let card = |look: Look, side: f32, shape: Option<Shape>| {
        let mut screen = Screen::new(look, 36, 18);
        screen.text(2.0, 2.0, "Emergency admissions");
        screen.text(12.0, 9.0, "Call the duty doctor");
        screen.button(2.0, 15.0, 10.0, "Close");
        let place = screen.place(4.0, 9.0, side, side);
        let unit = |at: i32, length: i32| (at as f32 + 0.5) * 2.0 / length as f32 - 1.0;
        for (x, y) in (0..place.width).flat_map(|x| (0..place.height).map(move |y| (x, y))) {
            if shape.is_some_and(|shape| shape(unit(x, place.width), unit(y, place.height))) {
                screen.canvas.image.fill(Rect::new(place.x + x, place.y + y, 1, 1), [192, 48, 48]);
            }
        }
        (screen.picture(), place)
    };
    let mut random = fastrand::Rng::with_seed(7);
    for turn in 0..24 {
        let (look, side, shape) = (Look::any(&mut random), 1.5 + random.f32() * 2.5, shapes[turn % 4]);
        let (taught, place) = card(look, side, Some(shape));
        let target = teach(&taught, place);
        check_finds(&taught, &target, place);
        for other in [None, Some(shapes[(turn + 1) % 4])] {
            let found = find(&card(look, side, other).0, &target);
            assert!(found.is_err(), "shape {} of {side} ems, taught as {:?}, in {look:?}", turn % 4, target.role);
        }
    }
}
