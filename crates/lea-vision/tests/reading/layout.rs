//! Where lines start and end.

use crate::canvas::*;
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use lea_core::Rect;
use lea_vision::{Ocr, ScreenParser};

const GREY: [u8; 3] = [130; 3];

#[test]
fn lines_come_in_reading_order_with_their_words() {
    let mut canvas = Canvas::new(SANS, 14);
    canvas.write(20, 80, "Total");
    canvas.write(300, 41, "Paris");
    let middle = canvas.write(20, 40, "Date ");
    let end = canvas.write(middle, 40, "prévue");
    let lines = Ocr::default().read(&canvas.image);
    assert_eq!(lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>(), ["Date prévue", "Paris", "Total"]);
    let word = &lines[0].words[1];
    assert_eq!(word.text, "prévue");
    assert!((word.bounds.x - middle).abs() <= 2 && (word.bounds.right() - end).abs() <= 2, "{word:?}");
    assert!(lines[0].bounds.encloses(word.bounds) && lines[0].confidence > 0.5);
}

#[test]
fn an_area_gives_boxes_in_the_image() {
    let (canvas, mut reader) = (Canvas::with(SANS, 14, "Bon de commande"), Ocr::default());
    assert_eq!(reader.read_area(&canvas.image, Rect::new(10, 30, 300, 30)), reader.read(&canvas.image));
}

#[test]
fn a_border_parts_a_label_from_its_value() {
    let mut canvas = Canvas::new(SANS, 13);
    let end = canvas.write(20, 50, "Nom");
    canvas.frame(Rect::new(end + 2, 36, 150, 20), GREY);
    canvas.write(end + 3, 50, "Dupont");
    assert_eq!(canvas.read(), ["Nom", "Dupont"]);
}

#[test]
fn grid_lines_part_cells() {
    let mut canvas = Canvas::new(SANS, 13);
    for (row, cells) in (0..).zip([["10482", "Nantes"], ["77310", "Brest"]]) {
        for (column, cell) in (0..).zip(cells) {
            canvas.frame(Rect::new(20 + 48 * column, 20 + 19 * row, 49, 20), GREY);
            canvas.write(23 + 48 * column, 35 + 19 * row, cell);
        }
    }
    assert_eq!(canvas.read(), ["10482", "Nantes", "77310", "Brest"]);
}

#[test]
fn menu_items_are_apart() {
    let (mut canvas, items) = (Canvas::new(SANS, 13), ["File", "Edit", "View", "Help"]);
    items.iter().fold(20, |x, item| canvas.write(x, 50, item) + 13);
    assert_eq!(canvas.read(), items);
}

#[test]
fn cells_a_space_apart_follow_their_column() {
    let mut canvas = Canvas::new(SANS, 13);
    let column = canvas.write(20, 60, "Montgomery ");
    for (baseline, name, town) in [(40, "Roy", "Lyon"), (60, "", "Nantes"), (80, "Faure", "Metz")] {
        canvas.write(20, baseline, name);
        canvas.write(column, baseline, town);
    }
    assert_eq!(canvas.read(), ["Roy", "Lyon", "Montgomery", "Nantes", "Faure", "Metz"]);
}

#[test]
fn sentences_stay_whole() {
    for font in [SANS, MONO] {
        let (mut canvas, lines) = (Canvas::new(font, 14), ["Durée : 3 jours", "il a vu - ou non", "Fin. Et après ?"]);
        for (row, line) in (0..).zip(lines) {
            canvas.write(20, 40 + 18 * row, line);
        }
        assert_eq!(canvas.read(), lines, "{font}");
    }
}

#[test]
fn a_checkbox_is_no_part_of_its_label() {
    let mut canvas = Canvas::new(SANS, 13);
    canvas.frame(Rect::new(20, 39, 13, 13), GREY);
    assert!(canvas.read().is_empty());
    canvas.write(37, 50, "Urgent");
    let lines = Ocr::default().read(&canvas.image);
    assert_eq!(lines.len(), 1);
    assert!(lines[0].text == "Urgent" && lines[0].bounds.x >= 37, "{lines:?}");
}

#[test]
fn a_blinking_caret_leaves_the_box_alone() {
    let (mut canvas, mut reader) = (Canvas::new(SANS, 14), Ocr::default());
    let end = canvas.write(20, 50, "Martin");
    let before = reader.read(&canvas.image)[0].bounds;
    canvas.caret(end + 1, 50);
    assert_eq!(reader.read(&canvas.image)[0].bounds, before);
}

#[test]
fn a_rounded_button_keeps_its_caption_wherever_the_blocks_of_jpeg_fall() {
    for shift in 0..64 {
        let (mut canvas, x, y) = (Canvas::new(SANS, 13), 120 + shift % 8, 70 + shift / 8);
        canvas.clear([246, 245, 244]);
        for (row, label) in (0..).zip(["Client :", "Amount :", "Currency :"]) {
            canvas.write(20, 20 + 24 * row, label);
        }
        for (down, across) in (0..34).flat_map(|down| (0..66).map(move |across| (down, across))) {
            let beyond = |at: i32, length: i32| (5 - at.min(length - 1 - at)).max(0) as f32;
            let shade = match beyond(across, 66).hypot(beyond(down, 34)) {
                5.5.. => continue,
                4.5.. => 195,
                _ => 246 - down as u8 / 3,
            };
            canvas.image.row_mut(y + down)[(x + across) as usize] = [shade; 3];
        }
        canvas.write(x + 17, y + 22, "Save");
        let (picture, mut file) = (canvas.image.crop(Rect::new(0, 0, 240, 130)), Vec::new());
        JpegEncoder::new_with_quality(&mut file, 42)
            .encode(&picture.to_rgb(), 240, 130, ExtendedColorType::Rgb8)
            .unwrap();
        let view = ScreenParser::default().look(&lea_vision::decode(&file).unwrap());
        let texts: Vec<_> = view.lines.iter().map(|line| line.text.as_str()).collect();
        assert!(texts.contains(&"Save"), "{shift}: {texts:?}");
    }
}

#[test]
fn the_round_ends_of_a_pill_are_no_part_of_its_caption() {
    let mut canvas = Canvas::new(SANS, 16);
    let (pill, green) = (Rect::new(20, 30, 380, 46), [72, 199, 142]);
    for row in 0..pill.height {
        let radius = pill.height as f32 / 2.0;
        let inset = (radius - (radius.powi(2) - (row as f32 + 0.5 - radius).powi(2)).sqrt()).round() as i32;
        canvas.image.fill(Rect::new(pill.x + inset, pill.y + row, pill.width - inset * 2, 1), green);
    }
    canvas.ink = WHITE;
    canvas.write(46, 59, "Commande 1044 transmise, déjà payée");
    assert!(canvas.read().contains(&"Commande 1044 transmise, déjà payée".to_owned()), "{:?}", canvas.read());
}

#[test]
fn a_colon_before_a_value_is_no_part_of_it() {
    assert_eq!(Canvas::with(MONO, 15, ": 029 2018 0457").read().last().unwrap(), "029 2018 0457");
}
