//! Makes controls of what the detector found, with their exact boxes, their text and their labels.

mod boxes;
mod framed;
mod labels;
mod patches;
mod regions;
mod snap;
mod split_lines;
mod tables;
mod toggle_shapes;
mod toggles;

pub(crate) use regions::{ShapeFinder, Shapes, find_shapes};
pub(crate) use tables::Table;
pub use tables::is_menu_title;
pub use toggles::is_ticked;

use crate::colour::{background, brightness, contrast};
use crate::parsed_screen::is_inside;
use crate::{ControlDetector, ControlKind, Detection, Line, Ocr, ParsedScreen, TrainedDetector};
use lea_core::{Element, Image, Rect, Role};

/// The text height assumed on a screen with no text.
const USUAL_TEXT_HEIGHT: i32 = 12;
/// No real screen holds more shapes or lines; the rest is dropped to bound the time spent comparing them.
const MAX_ITEMS: usize = 6000;
const LEAST_CONFIDENCE: f32 = 0.4;
/// In a compressed picture, a blob with less contrast is only noise.
const RINGING: u8 = 44;

/// A control that holds `lines`.
pub(crate) fn holding(role: Role, bounds: Rect, lines: &[&Line], separator: &str) -> Element {
    let text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(separator);
    let caption = lines.iter().map(|line| line.bounds).reduce(Rect::union);
    Element { caption, ..Element::new(role, bounds) }.with_text(text)
}

impl ParsedScreen {
    /// Links, buttons with no frame, and tabs. They are not among the `controls`: a task knows them by their text.
    pub fn frameless_controls(&self) -> Vec<Element> {
        let control = |line: &Line| {
            let is_on_it = |found: &&Detection| found.bounds.intersection(line.bounds).area() * 2 > line.bounds.area();
            self.detected.iter().filter(is_on_it).find_map(|found| match found.kind {
                ControlKind::Link => Some(holding(Role::Button, line.bounds, &[line], " ")),
                ControlKind::Tab => Some(holding(Role::Tab, line.bounds, &[line], " ")),
                _ => None,
            })
        };
        self.lines.iter().filter(|line| !line.is_drawing()).filter_map(control).collect()
    }

    /// Whether the detector takes what is at `bounds` for a control of that kind.
    pub fn is_detected(&self, kind: ControlKind, bounds: Rect) -> bool {
        self.detected.iter().any(|found| found.kind == kind && found.bounds.contains(bounds.centre()))
    }

    pub fn looks_greyed(&self, image: &Image, bounds: Rect) -> bool {
        // White on mid grey is how a dark theme draws a button that works.
        let is_white = || {
            let brightest = image.rows(bounds).flatten().map(|pixel| brightness(*pixel)).max().unwrap_or(0);
            brightest >= 200 && brightness(background(image, bounds.grown(1))) <= brightest - 95
        };
        self.is_paler_than(image, bounds, 125, 58) && !is_white()
    }

    /// A field's hint is less pale than a disabled caption.
    pub fn looks_like_hint(&self, image: &Image, bounds: Rect) -> bool {
        self.is_paler_than(image, bounds, 145, 68)
    }

    /// Under `limit` in contrast, and under `percent` of this screen's ordinary text.
    fn is_paler_than(&self, image: &Image, bounds: Rect, limit: u32, percent: u32) -> bool {
        let contrast = u32::from(contrast(image, bounds));
        contrast < limit && contrast * 100 < u32::from(self.contrast) * percent
    }
}

/// How many bullets `text` holds, if it holds nothing else.
pub fn count_bullets(text: &str) -> Option<usize> {
    let signs = || text.chars().filter(|sign| !sign.is_whitespace());
    let count = signs().filter(|sign| "•*●·".contains(*sign)).count();
    (count > 0 && count == signs().count()).then_some(count)
}

/// What a screen's ordinary text looks like.
#[derive(Clone, Copy)]
pub(crate) struct TextMetrics {
    pub text_height: i32,
    pub contrast: u8,
    pub is_lossy: bool,
}

impl TextMetrics {
    pub fn of(image: &Image, lines: &[Line], is_lossy: bool) -> Self {
        let is_word = |line: &&Line| line.text.chars().filter(|sign| sign.is_alphanumeric()).count() >= 2;
        let words = || lines.iter().filter(is_word).map(|line| line.bounds);
        Self {
            text_height: quantile(words().map(|word| word.height), 0.499).unwrap_or(USUAL_TEXT_HEIGHT).max(7),
            contrast: quantile(words().map(|word| contrast(image, word)), 0.75).unwrap_or(0),
            is_lossy,
        }
    }
}

pub(crate) fn find_controls(
    reader: &mut Ocr,
    detector: &mut TrainedDetector,
    image: &Image,
    lines: Vec<Line>,
    metrics: TextMetrics,
    mut shapes: Shapes,
) -> ParsedScreen {
    let TextMetrics { text_height, contrast, is_lossy } = metrics;
    let mut view = ParsedScreen { text_height, contrast, is_lossy, lines, ..ParsedScreen::default() };
    if view.lines.len() > MAX_ITEMS {
        return view;
    }
    shapes.boxes.truncate(MAX_ITEMS);
    shapes.rules.truncate(MAX_ITEMS / 10);
    shapes.islands.truncate(MAX_ITEMS);
    if view.is_lossy {
        shapes.blobs.retain(|blob| crate::colour::contrast(image, *blob) >= RINGING);
    }
    let is_low =
        |area: &Rect| (text_height * 3 / 2..=text_height * 6).contains(&area.height) && area.width >= area.height;
    let mut frames = shapes.boxes.clone();
    boxes::take_cells(image, &mut frames, text_height);
    frames.retain(is_low);
    frames.extend(shapes.blobs.iter().filter(|blob| toggle_shapes::is_shaped_as_one(image, **blob, text_height)));
    view.detected = detector.detect(image, text_height, &frames);
    view.detected.retain(|found| found.confidence >= LEAST_CONFIDENCE);
    let mut insides = framed::insides(image, &view, &shapes);
    split_lines::at_frames(reader, image, &mut view, &shapes.boxes, &insides);

    view.controls = toggles::find(reader, image, &mut view, &shapes, &insides);
    insides.retain(|patch| !view.controls.iter().any(|toggle| toggles::is_highlight(patch, toggle.bounds)));
    shapes.blobs.retain(|blob| {
        !is_glyph(*blob, &view.lines) && view.controls.iter().all(|toggle| !toggle.bounds.overlaps(*blob))
    });
    shapes.blobs.truncate(MAX_ITEMS);
    shapes.boxes.retain(|part| !view.controls.iter().any(|toggle| toggle.bounds.encloses(*part)));
    // Fields that stand tight together touch as cells do.
    let is_inside_of_control = |area: &Rect| insides.iter().any(|found| found.bounds == *area);
    let own: Vec<Rect> = shapes.boxes.extract_if(.., |area| is_inside_of_control(area)).collect();
    view.cells = boxes::take_cells(image, &mut shapes.boxes, view.text_height);
    shapes.boxes = [boxes::join_highlights(image, &view, shapes.boxes), own].concat();
    let framed: Vec<Element> = insides.iter().map(|found| framed::control(image, &view, found)).collect();
    view.controls.extend(framed);
    let pages = boxes::pages(image, &view, &shapes.boxes);
    view.controls.extend(pages);
    tables::find(&mut view, &shapes.boxes);
    let icons = icons(&view, &shapes.blobs);
    view.controls.extend(icons);
    labels::attach(image, &mut view, &shapes.boxes);

    for index in 0..view.controls.len() {
        let control = &view.controls[index];
        let ink = if control.role == Role::Icon { Some(control.bounds) } else { control.caption };
        let is_hint = |ink: Rect| control.role == Role::Field && view.looks_like_hint(image, ink);
        view.controls[index].states.pale = ink.is_some_and(|ink| view.looks_greyed(image, ink) || is_hint(ink));
    }
    view.controls.sort_by_key(|control| (control.bounds.y, control.bounds.x));
    view.boxes = shapes.boxes;
    view
}

fn is_glyph(blob: Rect, lines: &[Line]) -> bool {
    // A caret makes the letter that it touches taller than its line.
    lines.iter().any(|line| line.bounds.contains(blob.centre()))
}

/// Joins the strokes of each drawing, and keeps those that are not part of another control.
fn icons(view: &ParsedScreen, blobs: &[Rect]) -> Vec<Element> {
    let mut drawings: Vec<Rect> = Vec::new();
    for blob in blobs {
        let mut whole = *blob;
        drawings.retain(|other| {
            let apart = other.gap(*blob) > view.text_height as f32 / 3.0;
            whole = if apart { whole } else { whole.union(*other) };
            apart
        });
        drawings.push(whole);
    }
    let is_icon = |drawing: &Rect| {
        is_icon_sized(*drawing, view.text_height)
            && !view.cells.iter().any(|cell| cell.overlaps(*drawing) && !cell.encloses(*drawing))
            && !view.controls.iter().any(|control| {
                matches!(control.role, Role::Button | Role::Dropdown) && control.bounds.overlaps(*drawing)
            })
    };
    drawings.into_iter().filter(is_icon).map(|drawing| Element::new(Role::Icon, drawing)).collect()
}

pub(crate) fn is_icon_sized(drawing: Rect, text_height: i32) -> bool {
    let (short, long) = (drawing.width.min(drawing.height), drawing.width.max(drawing.height));
    (text_height * 2 / 3..=text_height * 6).contains(&long) && short * 5 >= long
}

pub(crate) fn quantile<T: Ord + Copy>(values: impl Iterator<Item = T>, share: f32) -> Option<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values.get((values.len() as f32 * share) as usize).copied()
}

/// The smallest box, taller than a line, that holds `inner`.
pub(crate) fn panel_of(inner: Rect, boxes: &[Rect], text_height: i32) -> Option<Rect> {
    let panels =
        boxes.iter().filter(|panel| panel.height > text_height * 4 && **panel != inner && is_inside(inner, **panel));
    panels.min_by_key(|panel| panel.area()).copied()
}
