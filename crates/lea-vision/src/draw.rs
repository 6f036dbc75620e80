//! A picture of what was seen, for people to check.

use crate::{ParsedScreen, Ranking, Search};
use lea_core::{Image, Language, Point, Rect, Rgb, Role};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const GREYED: Rgb = [140, 140, 140];

/// Text is outlined in green, fields in blue, buttons in red, lists in cyan, boxes and options in magenta,
/// rows in yellow and icons in orange. A greyed control is crossed in grey; a ticked or masked one has a dot.
pub fn draw(image: &Image, view: &ParsedScreen) -> Image {
    let mut picture = image.clone();
    for line in &view.lines {
        outline(&mut picture, line.bounds.grown(1), [0, 170, 0], 1);
    }
    for control in &view.controls {
        let colour = match control.role {
            Role::Field => [0, 80, 255],
            Role::Button => [230, 0, 0],
            Role::Dropdown => [0, 190, 200],
            Role::Checkbox => [220, 0, 220],
            Role::Radio => [130, 0, 220],
            Role::Row => [220, 190, 0],
            _ => [255, 130, 0],
        };
        let bounds = control.bounds.grown(2);
        outline(&mut picture, bounds, colour, 2);
        if control.states.checked == Some(true) || control.states.masked {
            picture.fill(Rect::new(bounds.x - 4, bounds.y - 4, 8, 8), colour);
        }
        if control.states.pale {
            picture.fill(Rect::new(bounds.x, bounds.centre().y, bounds.width, 2), GREYED);
        }
    }
    picture
}

/// Each candidate is outlined and captioned with its rank, its score and its fate: the winner in green with a
/// cross where it would be clicked, those that tied in orange, and the rest in red.
pub fn draw_search(image: &Image, search: &Search, language: Language) -> Image {
    let (mut picture, mut captions) = (image.clone(), Vec::<Rect>::new());
    for (rank, candidate) in (1..).zip(&search.candidates) {
        let colour = match candidate.ranking {
            Ranking::Won => [0, 130, 0],
            Ranking::Tied | Ranking::Unreadable => [200, 100, 0],
            _ => [200, 0, 0],
        };
        let bounds = candidate.bounds.grown(3);
        outline(&mut picture, bounds, colour, 2);
        let caption = lettered(
            &format!("{rank}. {:.2} {}", candidate.score, candidate.ranking.in_words().text(language)),
            colour,
        );
        let (width, height) = (caption.width(), caption.height());
        let level = bounds.centre().y - height / 2;
        let corners = [
            (bounds.right(), level),
            (bounds.x - width, level),
            (bounds.x, bounds.bottom()),
            (bounds.x, bounds.y - height),
        ];
        let room = Rect::new(0, 0, (image.width() - width).max(0) + 1, (image.height() - height).max(0) + 1);
        let places = corners.map(|(x, y)| caption.bounds().moved(room.clamp(Point::new(x, y))));
        let taken = || search.candidates.iter().map(|other| other.bounds).chain(captions.iter().copied());
        let place = places.into_iter().find(|place| !taken().any(|other| other.overlaps(*place))).unwrap_or(places[0]);
        picture.paste(&caption, place.origin());
        captions.push(place);
    }
    if let Ok(Point { x, y }) = search.outcome.as_ref().map(|found| found.at) {
        picture.fill(Rect::new(x - 6, y, 13, 1), [255, 0, 255]);
        picture.fill(Rect::new(x, y - 6, 1, 13), [255, 0, 255]);
    }
    picture
}

/// Each box is outlined in red, with its number from 1 above its left corner.
pub fn draw_numbers(image: &Image, boxes: &[Rect]) -> Image {
    let (mut picture, red) = (image.clone(), [220, 0, 0]);
    for (number, bounds) in (1..).zip(boxes.iter().map(|bounds| bounds.grown(3))) {
        let caption = lettered(&number.to_string(), red);
        outline(&mut picture, bounds, red, 2);
        let y = if bounds.y < caption.height() { bounds.bottom() } else { bounds.y - caption.height() };
        picture.paste(&caption, Point::new(bounds.x.max(0), y));
    }
    picture
}

/// White letters on `ground`.
fn lettered(text: &str, ground: Rgb) -> Image {
    let (weight, size) = (FontWeight::Regular, RasterHeight::Size16);
    let advance = get_raster_width(weight, size);
    let mut picture = Image::filled((advance * (text.chars().count() + 1)) as i32, size.val() as i32, ground);
    for (index, letter) in text.chars().enumerate() {
        for (y, levels) in (0..).zip(get_raster(letter, weight, size).iter().flat_map(|glyph| glyph.raster())) {
            for (pixel, level) in picture.row_mut(y)[index * advance + advance / 2..].iter_mut().zip(*levels) {
                *pixel = ground.map(|shade| shade + (u32::from(255 - shade) * u32::from(*level) / 255) as u8);
            }
        }
    }
    picture
}

fn outline(picture: &mut Image, area: Rect, colour: Rgb, thickness: i32) {
    picture.fill(Rect { height: thickness, ..area }, colour);
    picture.fill(Rect { width: thickness, ..area }, colour);
    picture.fill(Rect { y: area.bottom() - thickness, height: thickness, ..area }, colour);
    picture.fill(Rect { x: area.right() - thickness, width: thickness, ..area }, colour);
}
