//! Everything that is seen in one picture.

use crate::colour::colour_distance;
use crate::controls::Table;
use crate::{Detection, Line, Word};
use lea_core::text::match_key;
use lea_core::{Element, Image, Point, Rect, Rgb, Role};

/// In lines.
const LONGEST_CAPTION: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct ParsedScreen {
    pub lines: Vec<Line>,
    pub controls: Vec<Element>,
    /// All that the detector found, with rough boxes: also links, tabs, items, sliders and the names of icons.
    pub detected: Vec<Detection>,
    /// The cells of spreadsheets and ruled tables.
    pub cells: Vec<Rect>,
    /// The height of ordinary text, by which every other size is judged.
    pub text_height: i32,
    pub(crate) tables: Vec<Table>,
    /// Every rectangle of even colour: panels, and the insides of controls.
    pub(crate) boxes: Vec<Rect>,
    /// How strongly ordinary text stands out.
    pub(crate) contrast: u8,
    /// It went through JPEG or the like.
    pub is_lossy: bool,
}

impl ParsedScreen {
    /// The smallest control at `point`. A checkbox or radio button extends over its caption.
    pub fn control_at(&self, point: Point) -> Option<&Element> {
        let under = self.controls.iter().filter(|control| control.extent().grown(2).contains(point));
        under.min_by_key(|control| control.bounds.area())
    }

    /// The line at `point`, or just beside it.
    pub fn line_at(&self, point: Point) -> Option<&Line> {
        let gap = |line: &Line| line.bounds.gap(Rect::new(point.x, point.y, 1, 1));
        self.lines
            .iter()
            .filter(|line| gap(line) <= self.text_height as f32 * 0.7)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The line on the same row as `point` that a click there stands for, as in a menu or list.
    pub fn line_beside(&self, point: Point, within: Rect) -> Option<&Line> {
        let level = |line: &&Line| (line.bounds.centre().y - point.y).abs() <= self.text_height * 5 / 4;
        let nearest =
            self.lines_in(within).filter(level).min_by_key(|line| (line.bounds.centre().y - point.y).abs())?;
        let row = self.lines_in(within).filter(|line| same_row(line.bounds, nearest.bounds));
        // Further right come shortcuts; further left, a tick read as a letter.
        row.min_by_key(|line| (line.text.chars().count() < 2, line.bounds.x))
    }

    pub fn lines_in(&self, area: Rect) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| is_inside(line.bounds, area))
    }

    /// All that is written across `area`.
    pub fn text_over(&self, area: Rect) -> String {
        let words = self
            .lines
            .iter()
            .filter(|line| !line.is_drawing() && same_row(line.bounds, area))
            .flat_map(|line| &line.words);
        let own = words.filter(|word| same_column(word.bounds, area) && word.text.contains(char::is_alphanumeric));
        own.map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Where `text` stands whole, on one line or wrapped onto several.
    pub fn find_text(&self, text: &str) -> Vec<Rect> {
        self.find_among(&self.lines.iter().map(|line| match_key(&line.text)).collect::<Vec<_>>(), text)
    }

    /// The same, given each line's match key.
    pub(crate) fn find_among(&self, match_keys: &[String], text: &str) -> Vec<Rect> {
        let wanted = match_key(text);
        let mut places = Vec::new();
        for (line, start) in self.lines.iter().zip(match_keys) {
            if *start == wanted {
                places.push(line.bounds);
            } else if wanted.starts_with(start) {
                places.extend(self.rest_of(&wanted, &line.text, line.bounds).map(|rest| rest.union(line.bounds)));
            }
        }
        places
    }

    /// The lines under `last` that make `wanted`, a match key, of the text `so_far`.
    fn rest_of(&self, wanted: &str, so_far: &str, last: Rect) -> Option<Rect> {
        let mut below = self.lines.iter().filter(|next| next.bounds.y > last.y && wraps_onto(last, next.bounds));
        below.find_map(|next| {
            let text = format!("{so_far} {}", next.text);
            match match_key(&text) {
                key if key == wanted => Some(next.bounds),
                key if wanted.starts_with(&key) => Some(self.rest_of(wanted, &text, next.bounds)?.union(next.bounds)),
                _ => None,
            }
        })
    }

    /// The caption that `line` is a part of. Its other lines stand tight against it, and either begin in lower case
    /// or share a small frame in which they are centred.
    pub(crate) fn caption_of(&self, line: &Line) -> Option<Line> {
        let is_low = |own: &Line| own.text.starts_with(char::is_lowercase);
        let continues = |upper: &Line, lower: &Line| {
            let (above, below) = (upper.bounds, lower.bounds);
            let (is_centred, is_flush) =
                ((above.centre().x - below.centre().x).abs() <= 3, (above.x - below.x).abs() <= 3);
            let is_framed = || {
                let both = above.union(below);
                self.boxes
                    .iter()
                    .any(|frame| is_inside(both, *frame) && frame.width <= both.width + self.text_height * 6)
            };
            below.y > above.y
                && wraps_onto(above, below)
                && !upper.is_drawing()
                && !lower.is_drawing()
                && !upper.text.ends_with(':')
                && ((is_low(lower) && (is_centred || is_flush)) || (is_centred && !is_flush && is_framed()))
        };
        let mut caption = vec![line];
        while let Some(upper) = self.lines.iter().find(|upper| continues(upper, caption[0])) {
            caption.insert(0, upper);
        }
        while let Some(lower) = self.lines.iter().find(|lower| continues(caption[caption.len() - 1], lower)) {
            caption.push(lower);
        }
        // More lines, or none in capitals, are a paragraph or a list.
        if !(2..=LONGEST_CAPTION).contains(&caption.len()) || is_low(caption[0]) {
            return None;
        }
        Line::of(caption.iter().flat_map(|own| own.words.clone()).collect(), line.confidence)
    }

    /// The header above a table's cell: empty when the table has none, `None` when this is no cell.
    pub fn header_of(&self, cell: Rect) -> Option<&str> {
        self.tables.iter().find_map(|table| table.header_of(cell))
    }

    /// The box of the field or drop-down list whose value `line` is.
    pub fn holder_of(&self, line: Rect) -> Option<&Element> {
        let holders = self.controls.iter().filter(|control| matches!(control.role, Role::Field | Role::Dropdown));
        holders.filter(|control| is_inside(line, control.bounds)).min_by_key(|control| control.bounds.area())
    }

    /// Whether `text` stands in a box of its own, closed on every side.
    pub fn has_frame(&self, text: Rect) -> bool {
        self.boxes
            .iter()
            .chain(&self.cells)
            .any(|frame| frame.height <= self.text_height * 7 && is_inside(text, *frame))
    }

    /// The smallest box, taller than a line, that holds `inner`.
    pub(crate) fn panel_of(&self, inner: Rect) -> Option<Rect> {
        crate::controls::panel_of(inner, &self.boxes, self.text_height)
    }

    /// The point nearest to `wish` with nothing drawn around it, and in no control.
    pub fn blank_near(&self, image: &Image, wish: Point) -> Option<Point> {
        let size = self.text_height;
        let columns = || (size..image.width() - size).step_by(size as usize);
        let rows = (size..image.height() - size).step_by(size as usize);
        let mut points: Vec<Point> = rows.flat_map(|y| columns().map(move |x| Point::new(x, y))).collect();
        points.sort_by_key(|point| point.distance(wish) as i32);
        points.into_iter().find(|point| {
            let around = Rect::new(point.x, point.y, 1, 1).grown(size);
            let is_even = |pixel: &Rgb| colour_distance(*pixel, image.pixel(point.x, point.y)) <= 10;
            let mut taken = self.controls.iter().map(Element::extent).chain(self.cells.iter().copied());
            image.rows(around).flatten().all(is_even) && !taken.any(|area| area.overlaps(around))
        })
    }

    pub fn is_one_line(&self, area: Rect) -> bool {
        area.height <= self.text_height * 4
    }

    /// Whether `area` lies in a grid, counting the active cell, whose thick frame hides its own box.
    pub fn is_in_grid(&self, area: Rect) -> bool {
        let level = |cell: &&Rect| (cell.y..cell.bottom()).contains(&area.centre().y);
        self.cells.iter().filter(level).any(|cell| cell.gap(area) <= cell.width as f32)
    }
}

impl Line {
    /// Where `text` stands in it, as whole words.
    pub fn place_of(&self, text: &str) -> Option<Rect> {
        let is_mark = |sign: char| ",;:()[]«»\"'".contains(sign);
        let wanted = match_key(text.trim_matches(is_mark));
        let says_it = |words: &&[Word]| {
            let own: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
            match_key(own.join(" ").trim_matches(is_mark)) == wanted
        };
        let runs = (1..=self.words.len()).flat_map(|count| self.words.windows(count));
        runs.into_iter().find(says_it)?.iter().map(|word| word.bounds).reduce(Rect::union)
    }

    /// An arrow or other sign that is typed rather than drawn, so that it changes with the font.
    pub(crate) fn is_sign(&self) -> bool {
        self.confidence >= 0.9 && self.text.chars().all(|sign| "<>«»+-?".contains(sign))
    }

    /// An icon or an arrow is now and then read as a sign or two, and not always the same ones.
    pub fn is_drawing(&self) -> bool {
        self.text.chars().count() <= 2 && (self.confidence < 0.9 || !self.text.contains(char::is_alphanumeric))
    }
}

pub(crate) fn is_inside(inner: Rect, outer: Rect) -> bool {
    inner.intersection(outer.grown(2)).area() * 10 >= inner.area() * 8
}

/// Whether two boxes share most of the shorter one's height.
pub fn same_row(a: Rect, b: Rect) -> bool {
    (a.bottom().min(b.bottom()) - a.y.max(b.y)) * 2 > a.height.min(b.height)
}

pub(crate) fn same_column(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right()
}

pub(crate) fn wraps_onto(first: Rect, second: Rect) -> bool {
    same_column(first, second) && (-2..=first.height.max(second.height)).contains(&(second.y - first.bottom()))
}
