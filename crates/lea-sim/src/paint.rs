//! Draws a form, with a font that is compiled in.

use crate::form::{Form, Frame, Kind, Widget};
use crate::layout::{LINE, Layout, MARGIN, PADDING, VISIBLE_ROWS, cell_boxes, gap_x, item_boxes};
use ab_glyph::{Font, FontRef, ScaleFont, point};
use lea_core::{Image, Point, Rect, Rgb};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

const PAPER: Rgb = [246, 245, 244];
const WHITE: Rgb = [255; 3];
const INK: Rgb = [20; 3];
const GREYED: Rgb = [175; 3];
const BORDER: Rgb = [140; 3];
const FACE: Rgb = [226; 3];
const ACCENT: Rgb = [40, 110, 210];
/// From ascent to descent: an em of 14 pixels.
const FONT_HEIGHT: f32 = 16.3;

struct Glyph {
    advance: i32,
    /// From the pen, each pixel with its coverage.
    pixels: Vec<(Point, f32)>,
}

fn glyph(sign: char) -> Arc<Glyph> {
    static FONT: LazyLock<FontRef> = LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).unwrap());
    static DRAWN: LazyLock<Mutex<HashMap<char, Arc<Glyph>>>> = LazyLock::new(Mutex::default);
    let draw = || {
        let (id, mut pixels) = (FONT.glyph_id(sign), Vec::new());
        if let Some(outline) = FONT.outline_glyph(id.with_scale_and_position(FONT_HEIGHT, point(0.0, 0.0))) {
            let corner = Point::new(outline.px_bounds().min.x as i32, outline.px_bounds().min.y as i32);
            outline.draw(|x, y, cover| pixels.push((corner + Point::new(x as i32, y as i32), cover.min(1.0))));
        }
        Arc::new(Glyph { advance: FONT.as_scaled(FONT_HEIGHT).h_advance(id).round() as i32, pixels })
    };
    DRAWN.lock().unwrap().entry(sign).or_insert_with(draw).clone()
}

pub(crate) fn width_of(text: impl Iterator<Item = char>) -> i32 {
    text.map(|sign| glyph(sign).advance).sum()
}

/// `focus` is the widget that has the keyboard.
pub(crate) fn paint(form: &Form, focus: Option<usize>) -> Image {
    let layout = Layout::of(form);
    let mut canvas = Canvas(Image::filled(layout.size.width, layout.size.height, PAPER));
    if form.widgets.iter().any(|widget| widget.kind == Kind::Menu) {
        canvas.0.fill(Rect::new(0, 0, layout.size.width, LINE), FACE);
    }
    for (index, (widget, area)) in form.widgets.iter().zip(layout.boxes).enumerate() {
        canvas.widget(widget, area, focus == Some(index));
    }
    canvas.text(&form.status, MARGIN, layout.status, INK);
    canvas.0
}

struct Canvas(Image);

impl Canvas {
    fn widget(&mut self, widget: &Widget, area: Rect, has_focus: bool) {
        let (ink, border) = (if widget.is_enabled { INK } else { GREYED }, if has_focus { ACCENT } else { BORDER });
        if matches!(widget.kind, Kind::Field | Kind::Dropdown | Kind::Radios) {
            self.text(&widget.label, MARGIN, Rect::from_edges(0, area.y, area.x, area.y + LINE), ink);
        }
        match widget.kind {
            Kind::Text => self.text(&widget.value(), area.x, area, ink),
            Kind::Menu => self.text(&widget.label, area.x + PADDING, area, ink),
            Kind::Field => self.field(widget, area, has_focus, (ink, border)),
            Kind::Checkbox => {
                let square = Rect::new(area.x, area.y + 6, 16, 16);
                self.framed(square, WHITE, border);
                if widget.chosen.is_some() {
                    for (x, y) in (3..).zip([7, 8, 9, 10, 9, 8, 7, 6, 5, 4]) {
                        self.0.fill(Rect::new(square.x + x, square.y + y, 1, 3), ink);
                    }
                }
                self.text(&widget.label, area.x + 24, area, ink);
            }
            Kind::Radios => {
                for (index, line) in item_boxes(widget, area) {
                    let centre = Point::new(line.x + 8, line.y + LINE / 2);
                    self.disc(centre, 8.0, BORDER);
                    self.disc(centre, 6.8, WHITE);
                    if widget.chosen == Some(index) {
                        self.disc(centre, 4.0, ink);
                    }
                    self.text(&widget.items[index], line.x + 24, line, ink);
                }
            }
            Kind::Dropdown => {
                self.framed(area, FACE, border);
                self.text(&widget.value(), area.x + PADDING, area, ink);
                (0..5).for_each(|y| self.0.fill(Rect::new(area.right() - 19 + y, area.y + 12 + y, 9 - 2 * y, 1), ink));
            }
            Kind::Button => {
                self.framed(area, FACE, border);
                self.text(&widget.label, area.x + 20, area, ink);
            }
            Kind::List => {
                self.framed(area.grown(1), WHITE, BORDER);
                self.rows(widget, area);
            }
            Kind::Table => self.table(widget, area),
        }
    }

    fn field(&mut self, field: &Widget, area: Rect, has_focus: bool, (ink, border): (Rgb, Rgb)) {
        match field.frame {
            Frame::Box => self.framed(area, WHITE, border),
            Frame::Underline => self.0.fill(Rect::new(area.x, area.bottom() - 1, area.width, 1), border),
            Frame::None => {}
        }
        let (text, inside, x) = (String::from_iter(field.shown()), area.grown(-3), |at| gap_x(field, area, at));
        self.text(&text, x(0), inside, ink);
        let selection = field.editor.selection();
        let band = Rect::from_edges(x(selection.start), area.y + 5, x(selection.end), area.bottom() - 5);
        if has_focus && selection.is_empty() {
            self.0.fill(Rect { width: 1, ..band }, INK);
        } else if has_focus {
            self.0.fill(band.intersection(inside), ACCENT);
            self.text(&text, x(0), band.intersection(inside), WHITE);
        }
    }

    fn table(&mut self, table: &Widget, area: Rect) {
        self.framed(area.grown(1), WHITE, BORDER);
        let header = Rect { height: LINE, ..area };
        self.0.fill(header, FACE);
        self.cells(&table.columns.join("|"), header, INK);
        self.rows(table, area);
        if table.items.len() > VISIBLE_ROWS {
            let track = Rect::from_edges(area.right() - 8, header.bottom(), area.right(), area.bottom());
            let share = |rows: usize| track.height * rows as i32 / table.items.len() as i32;
            self.0.fill(track, FACE);
            self.0.fill(Rect { y: track.y + share(table.first_row), height: share(VISIBLE_ROWS), ..track }, BORDER);
        }
    }

    fn rows(&mut self, widget: &Widget, area: Rect) {
        for (index, line) in item_boxes(widget, area) {
            let is_chosen = widget.chosen == Some(index);
            self.0.fill(line, if is_chosen { ACCENT } else { WHITE });
            self.cells(&widget.items[index], line, if is_chosen { WHITE } else { INK });
        }
    }

    fn cells(&mut self, row: &str, line: Rect, ink: Rgb) {
        for (cell, area) in cell_boxes(row, line) {
            self.text(cell, area.x + PADDING, area, ink);
        }
    }

    /// One line from `x`, centred in the height of `clip` and cut to it.
    fn text(&mut self, text: &str, x: i32, clip: Rect, ink: Rgb) {
        let mut pen = Point::new(x, clip.y + clip.height / 2 + 5);
        for glyph in text.chars().map(glyph) {
            for (offset, cover) in glyph.pixels.iter().filter(|(offset, _)| clip.contains(pen + *offset)) {
                self.blend(pen + *offset, ink, *cover);
            }
            pen.x += glyph.advance;
        }
    }

    fn framed(&mut self, area: Rect, inside: Rgb, border: Rgb) {
        self.0.fill(area, border);
        self.0.fill(area.grown(-1), inside);
    }

    /// `centre` is a corner between pixels.
    fn disc(&mut self, centre: Point, radius: f32, colour: Rgb) {
        for (x, y) in (-8..8).flat_map(|x| (-8..8).map(move |y| (x, y))) {
            let cover = radius + 0.5 - (x as f32 + 0.5).hypot(y as f32 + 0.5);
            self.blend(centre + Point::new(x, y), colour, cover.clamp(0.0, 1.0));
        }
    }

    fn blend(&mut self, at: Point, colour: Rgb, cover: f32) {
        for (value, new) in self.0.row_mut(at.y)[at.x as usize].iter_mut().zip(colour) {
            *value = (f32::from(*value) + (f32::from(new) - f32::from(*value)) * cover) as u8;
        }
    }
}
