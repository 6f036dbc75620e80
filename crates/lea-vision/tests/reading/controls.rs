//! The trained detector, on forms that are drawn here and look like none that it was trained on.

use crate::canvas::{BLACK, BLUE, Canvas, SANS, WHITE};
use lea_core::{Image, Rect};
use lea_vision::ControlKind::{Button, Checkbox, Dropdown, Field, Icon, Label, Radio, TextArea};
use lea_vision::{ControlDetector, ControlKind, Detection, IconName, TrainedDetector};

const GREY: [u8; 3] = [130; 3];
const TEXT_HEIGHT: i32 = 13;

type Control = (ControlKind, Rect, Option<bool>);

fn disc(image: &mut Image, area: Rect, colour: [u8; 3]) {
    let radius = area.width as f32 / 2.0;
    for (x, y) in (0..area.width).flat_map(|x| (0..area.height).map(move |y| (x, y))) {
        if (x as f32 + 0.5 - radius).hypot(y as f32 + 0.5 - radius) <= radius {
            image.fill(Rect::new(area.x + x, area.y + y, 1, 1), colour);
        }
    }
}

fn form(zoom: i32) -> (Image, Vec<Control>) {
    let mut canvas = Canvas::new(SANS, 14 * zoom);
    canvas.image = Image::filled(620 * zoom, 330 * zoom, [243; 3]);
    let controls = [
        (Field, [120, 20, 420, 26], None, "Name", ""),
        (Field, [120, 56, 140, 26], None, "Town", "Nantes"),
        (Dropdown, [120, 92, 220, 26], None, "Country", "France"),
        (TextArea, [120, 128, 300, 80], None, "Notes", ""),
        (Checkbox, [120, 222, 16, 16], Some(true), "Sending", "Urgent"),
        (Checkbox, [240, 222, 16, 16], Some(false), "", "Signed"),
        (Radio, [120, 252, 16, 16], Some(false), "Payment", "Cash"),
        (Radio, [240, 252, 16, 16], Some(true), "", "Card"),
        (Button, [120, 284, 74, 28], None, "", "Save"),
    ];
    let controls = controls.map(|(kind, [x, y, width, height], is_on, label, text)| {
        let area = Rect::new(x * zoom, y * zoom, width * zoom, height * zoom);
        if kind == Radio {
            disc(&mut canvas.image, area, GREY);
            disc(&mut canvas.image, area.grown(-zoom), WHITE);
            disc(&mut canvas.image, area.grown(-4 * zoom), if is_on == Some(true) { BLUE } else { WHITE });
        } else {
            canvas.image.fill(area, GREY);
            canvas.image.fill(area.grown(-zoom), if kind == Button { [222; 3] } else { WHITE });
        }
        let mut dot = |x: i32, y: i32, width: i32, height: i32| {
            canvas.image.fill(Rect::new(area.x + x * zoom, area.y + y * zoom, width * zoom, height * zoom), BLACK);
        };
        match (kind, is_on) {
            (Dropdown, _) => (0..5).for_each(|row| dot(width - 18 + row, 11 + row, 9 - 2 * row, 1)),
            (Checkbox, Some(true)) => (3..).zip([7, 8, 9, 10, 9, 8, 7, 6, 5, 4]).for_each(|(x, y)| dot(x, y, 1, 2)),
            _ => {}
        }
        let (baseline, indent) = (y + height.min(28) / 2 + 5, if is_on.is_some() || kind == Button { 21 } else { 6 });
        canvas.write(20 * zoom, baseline * zoom, label);
        canvas.write((x + indent) * zoom, baseline * zoom, text);
        (kind, area, is_on)
    });
    (canvas.image, controls.to_vec())
}

fn assert_finds(image: &Image, zoom: i32, wanted: &[Control]) {
    let mut found = TrainedDetector::default().detect(image, TEXT_HEIGHT * zoom, &[]);
    found.retain(|each| !matches!(each.kind, Label | Icon(_)) && each.confidence >= 0.5);
    for (kind, area, is_on) in wanted {
        let is_there = |each: &Detection| {
            area.grown(4 * zoom).encloses(each.bounds) && each.bounds.encloses(area.grown(-4 * zoom))
        };
        let is_it = |each: &Detection| is_there(each) && (each.kind, each.is_on) == (*kind, *is_on);
        assert!(found.iter().any(is_it), "no {kind:?} at {area:?} in {found:?}");
    }
    assert_eq!(found.len(), wanted.len(), "{found:?}");
}

#[test]
fn each_control_is_found_with_its_state_at_any_scale() {
    for zoom in 1..=3 {
        let (image, controls) = form(zoom);
        assert_finds(&image, zoom, &controls);
    }
}

#[test]
fn a_dark_theme_gives_the_same_controls() {
    let (light, controls) = form(1);
    let bytes = light.to_rgb().iter().map(|value| 240 - value / 6 * 5).collect();
    assert_finds(&Image::from_rgb(light.width(), light.height(), bytes), 1, &controls);
}

#[test]
fn common_icons_are_named() {
    let mut image = Image::filled(260, 64, WHITE);
    let stroke = |image: &mut Image, x: i32, y: i32| image.fill(Rect::new(x, 24 + y, 2, 2), [60; 3]);
    disc(&mut image, Rect::new(140, 24, 12, 12), [60; 3]);
    disc(&mut image, Rect::new(142, 26, 8, 8), WHITE);
    for at in 0..13 {
        for (x, y) in [(40 + at, 6), (46, at), (90 + at, at), (90 + at, 12 - at), (149 + at / 2, 9 + at / 2)] {
            stroke(&mut image, x, y);
        }
    }
    let mut found = TrainedDetector::default().detect(&image, TEXT_HEIGHT, &[]);
    found.sort_by_key(|each| each.bounds.x);
    let kinds: Vec<ControlKind> = found.iter().map(|each| each.kind).collect();
    assert_eq!(kinds, [IconName::Add, IconName::Close, IconName::Search].map(Icon));
}

#[test]
fn a_blank_picture_of_any_size_shows_nothing() {
    for (width, height) in [(0, 0), (1, 1), (3, 200), (200, 3), (33, 31), (400, 300)] {
        for (shade, text_height) in [(0, 0), (255, 13), (128, 90)] {
            assert_eq!(
                TrainedDetector::default().detect(&Image::filled(width, height, [shade; 3]), text_height, &[]),
                []
            );
        }
    }
}

#[test]
fn what_is_seen_in_noise_lies_within_the_picture() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        let mut image = Image::filled(random.i32(1..300), random.i32(1..200), WHITE);
        for _ in 0..30 {
            let area = Rect::new(random.i32(-9..300), random.i32(-9..200), random.i32(1..150), random.i32(1..40));
            image.fill(area, [random.u8(..); 3]);
        }
        for each in TrainedDetector::default().detect(&image, random.i32(7..40), &[]) {
            assert!(image.bounds().encloses(each.bounds) && (0.0..=1.001).contains(&each.confidence), "{each:?}");
        }
    }
}

/// A Qt form at 75 %.
#[test]
fn a_small_checkbox_does_not_take_in_the_start_of_its_caption() {
    let view = lea_vision::ScreenParser::default().look(&lea_vision::decode(include_bytes!("small_form.png")).unwrap());
    let boxes = view.controls.iter().filter(|control| control.role == lea_core::Role::Checkbox);
    assert_eq!(boxes.map(|control| control.text()).collect::<Vec<_>>(), ["Express"]);
}

/// They are three times as tall as their captions, and the focus gives the chosen one a thick rim.
#[test]
fn large_radio_buttons_are_found_with_their_states() {
    let states = |picture: &[u8]| -> Vec<(String, bool)> {
        let view = lea_vision::ScreenParser::default().look(&lea_vision::decode(picture).unwrap());
        view.controls.iter().filter_map(|own| Some((own.name.to_lowercase(), own.states.checked?))).collect()
    };
    let none_chosen = ["routine", "urgent", "two-week wait"].map(|name| (name.to_owned(), false));
    assert_eq!(states(include_bytes!("large_radios.png")), none_chosen);
    assert!(states(include_bytes!("large_radios_chosen.png")).contains(&("urgent".to_owned(), true)));
}
