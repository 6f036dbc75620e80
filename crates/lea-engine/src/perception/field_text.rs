//! What a field shows, for the compiler and for replay alike.

use crate::perception::cache::PerceptionCache;
use crate::perception::diff::WIDEST_CARET;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{digits, edits, match_key, single_spaced};
use lea_core::{Format, Image, Point, Rect, Rgb};
use lea_vision::{
    Extent, Line, Word, background, block_cursor, changed_areas, colour_distance, contrast, count_bullets, ink_colour,
    inside_of,
};

/// How far from its background a pixel must be to be part of a letter.
const INKED: u8 = 90;
/// What a field says itself has under this share of the contrast of its value.
const ASIDE: f32 = 0.88;
/// In pixels, with the margin that a field is read on.
const CORNER: i32 = 10;

/// One field's content on one window.
pub(crate) struct FieldText<'a> {
    perception: &'a PerceptionCache,
    picture: Image,
    /// Where `picture` lies on the window, as `bounds` and `lines` do.
    corner: Point,
    bounds: Rect,
    lines: Vec<Line>,
    /// What the field itself says beside its value.
    asides: Vec<Line>,
}

impl<'a> FieldText<'a> {
    pub fn read(perception: &'a PerceptionCache, capture: &WindowCapture, bounds: Rect) -> Self {
        let (mut picture, corner) = inside_of(&capture.image, bounds);
        let mut all = perception.control_parser().reader.read_area(&picture, picture.bounds());
        let whole = picture.bounds();
        let specks: Vec<Line> = all.extract_if(.., |line| is_in_corner(line, whole)).collect();
        let (mut asides, mut lines): (Vec<Line>, Vec<Line>) =
            all.iter().cloned().partition(|line| is_aside(&picture, line, &all));
        let ground = background(&picture, picture.bounds());
        asides.iter().chain(&specks).for_each(|line| picture.fill(line.bounds.grown(1), ground));
        for line in lines.iter_mut().chain(&mut asides) {
            line.bounds = line.bounds.moved(corner);
            line.words.iter_mut().for_each(|word| word.bounds = word.bounds.moved(corner));
        }
        Self { perception, picture, corner, bounds, lines, asides }
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn ink(&self) -> Option<Rect> {
        self.lines.iter().map(|line| line.bounds).reduce(Rect::union)
    }

    /// Whether more than a caret changed here. An `l`, a dot or a clipped letter is as thin as one, but less tall.
    pub fn has_new_ink(&self, before: &WindowCapture, now: &WindowCapture, text_height: i32) -> bool {
        let tallest = self.ink().map_or(0, |ink| text_height.min(ink.height - 1));
        // The sliver of a clipped letter may touch the caret, but fills none of its columns as the caret does.
        let has_sliver = |area: &Rect| {
            let ground = background(&now.image, self.bounds);
            let is_inked = |capture: &WindowCapture, x, y| colour_distance(capture.image.pixel(x, y), ground) > INKED;
            (area.x..area.right()).any(|x| {
                let rows = || area.y..area.bottom();
                let is_new =
                    |y: i32| is_inked(now, x, y) && colour_distance(before.image.pixel(x, y), ground) < INKED / 4;
                rows().filter(|y| is_inked(now, x, *y)).count() as i32 <= tallest.min(area.height - 3)
                    && rows().any(is_new)
            })
        };
        let is_ink = |area: &Rect| area.width > WIDEST_CARET || area.height <= tallest || has_sliver(area);
        before.fingerprint != now.fingerprint
            && changed_areas(&before.image, &now.image).iter().any(|area| area.overlaps(self.bounds) && is_ink(area))
    }

    pub fn bullets(&self) -> Option<usize> {
        self.lines.iter().filter_map(|line| count_bullets(&line.text)).reduce(|a, b| a + b)
    }

    /// It shows bullets in the place of `text`.
    pub fn hides(&self, text: &str) -> bool {
        self.bullets().is_some() && count_bullets(text).is_none()
    }

    /// The text runs from side to side, so there may be more of it out of sight.
    pub fn is_full(&self, text_height: i32) -> bool {
        self.ink().is_some_and(|ink| {
            self.bounds.width - ink.width < (self.bounds.width * 2 / 5).min(text_height * 5).max(text_height * 2)
        })
    }

    /// Whether the field shows `expected`, leaving aside a unit, a spinner's signs or a label that stand apart in it.
    pub fn shows(&self, expected: &str, extent: Extent, fixtures: &[String]) -> bool {
        let shows = |area: Rect| {
            self.perception.control_parser().reader.shows(&self.picture, area.moved(-self.corner), expected, extent)
        };
        let is_fixture = |line: &&Line| {
            fixtures.contains(&line.text)
                || (line.text.chars().count() <= 3
                    && !line.text.contains(|sign: char| {
                        sign.is_numeric() || (sign.is_alphabetic() && amount_of(expected).is_none())
                    })
                    && self.is_at_far_end(line))
        };
        let own = self.lines.iter().filter(|line| !is_fixture(line)).map(|line| line.bounds).reduce(Rect::union);
        shows(self.picture.bounds().moved(self.corner))
            || own.is_some_and(|own| Some(own) != self.ink() && shows(own.grown(2)))
    }

    /// Whether the field shows `typed` whole, or what `format` makes of it.
    pub fn shows_as(&self, typed: &str, format: &Format, fixtures: &[String]) -> bool {
        format.renderings(typed).iter().any(|text| self.shows(text, Extent::Whole, fixtures))
            || format.accepts(typed, &self.text())
            || is_as_far_as_readable(typed, &self.text())
    }

    /// The rule by which `typed` became what the field shows.
    pub fn format_of(&self, typed: &str) -> Option<Format> {
        // A minus sign is so small that the pixels may also fit the amount without it.
        // The glow around a field may be read as dots.
        let text = self.text();
        let words: Vec<&str> = text.split(' ').filter(|word| *word != "." || typed.contains(" .")).collect();
        let read = Format::learn(typed, &single_spaced(&words.join(" ")));
        if read == Some(Format::Negative) {
            return read;
        }
        let cases = [Format::AsTyped, Format::Capitals, Format::LowerCase, Format::Capitalised];
        cases.into_iter().find(|format| self.shows_as(typed, format, &[])).or(read)
    }

    pub fn only_line(&self) -> Option<&Line> {
        self.lines.first().filter(|_| self.lines.len() == 1)
    }

    /// Its one line, if there is room left after it, so that none of it can be out of sight.
    pub fn whole_line(&self, text_height: i32) -> Option<&Line> {
        let line = self.only_line().filter(|_| self.bullets().is_none())?;
        let (left, right) = (line.bounds.x - self.bounds.x, self.bounds.right() - line.bounds.right());
        ((left - right).abs() > text_height || left.min(right) > text_height * 5 / 2).then_some(line)
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn asides(&self) -> &[Line] {
        &self.asides
    }

    pub fn line_texts(&self) -> Vec<String> {
        self.lines.iter().map(|line| line.text.clone()).collect()
    }

    fn is_at_far_end(&self, line: &Line) -> bool {
        let others = self.lines.iter().filter(|other| other.bounds != line.bounds);
        self.lines.len() > 1
            && self.bounds.right() - line.bounds.right() < self.bounds.height.min(40) * 2
            && others
                .filter(|other| other.text.contains(char::is_alphanumeric))
                .all(|other| other.bounds.gap(line.bounds) > other.bounds.height as f32)
    }
}

/// What is left of a rounded frame, or of the glow around one.
fn is_in_corner(line: &Line, picture: Rect) -> bool {
    let Rect { x, y, width, height } = line.bounds;
    let is_at_end = |start: i32, length: i32, whole: i32| start + length <= CORNER || start >= whole - CORNER;
    !line.text.contains(|sign: char| sign.is_alphanumeric() || sign == '-')
        && is_at_end(x, width, picture.width)
        && is_at_end(y, height, picture.height)
}

/// A label that has floated over the value, or a pale tip further on, in a field of one line. A completion touches
/// the value, and is none.
fn is_aside(picture: &Image, line: &Line, all: &[Line]) -> bool {
    let is_value = |value: &Line| {
        let (own, other) = (line.bounds, value.bounds);
        let is_above = own.bottom() <= other.y + 1 && (own.x - other.x).abs() <= 3;
        let is_apart = own.gap(other) > other.height as f32 || own.centre().y > other.centre().y + other.height / 2;
        let is_paler = || f32::from(contrast(picture, own)) < f32::from(contrast(picture, other)) * ASIDE;
        let is_coloured = || {
            own.height <= other.height + 2
                && colour_distance(ink_colour(picture, own), ink_colour(picture, other)) > INKED
        };
        picture.height() <= other.height.max(own.height) * 7
            && ((is_above && (is_paler() || is_coloured())) || (own.x > other.right() + 2 && is_apart && is_paler()))
    };
    line.text.chars().filter(|sign| sign.is_alphabetic()).count() >= 3 && all.len() <= 4 && all.iter().any(is_value)
}

/// Whether `shown` is a shorter stretch of `value`, as a narrow field shows it: with a letter cut at either end, and
/// one in twelve misread.
pub(crate) fn is_part(shown: &str, value: &str) -> bool {
    let [shown, value] = [shown, value].map(|text| match_key(text).chars().collect::<Vec<_>>());
    let Some(inner) = shown.get(1..shown.len().saturating_sub(1)).filter(|inner| inner.len() >= 2) else {
        return false;
    };
    let (slack, text) = (inner.len() / 12, String::from_iter(inner));
    let fits = |stretch: &[char]| {
        let stretch = String::from_iter(stretch);
        edits(&stretch, &text) <= slack && digits(&stretch) == digits(&text)
    };
    shown.len() <= value.len() + slack
        && (inner.len() - slack.min(1)..=inner.len() + slack.min(1)).any(|length| value.windows(length).any(fits))
}

/// On a text-mode screen, the cells that the cursor has gone over between two pictures.
pub(crate) fn typed_before_cursor(before: &WindowCapture, now: &WindowCapture, text_height: i32) -> Option<Rect> {
    let cursor = block_cursor(&before.image, &now.image, text_height)?;
    let row = Rect { x: 0, width: cursor.x, ..cursor };
    let changes = changed_areas(&before.image.crop(row), &now.image.crop(row));
    let left = changes.iter().map(|area| area.x).min()?;
    // Letters stop short of their cells' edges.
    let cells = (cursor.x - left + cursor.width - 1) / cursor.width;
    Some(Rect { x: cursor.x - cells * cursor.width, width: cells * cursor.width, ..cursor }.intersection(row))
}

/// The only number in `text`, as it is written.
pub(crate) fn number_in(text: &str) -> Option<String> {
    let words = text.split(' ').map(|word| word.trim_end_matches(['%', '€', '$']));
    let (numbers, rest): (Vec<&str>, Vec<&str>) = words.partition(|word| amount_of(word).is_some());
    let [number] = numbers[..] else { return None };
    rest.iter().all(|word| digits(word).is_empty()).then(|| number.to_owned())
}

pub(crate) fn amount_of(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|_| text.contains(|sign: char| sign.is_ascii_digit()))
}

/// The last `count` characters of `text`.
pub(crate) fn tail(text: &str, count: usize) -> &str {
    text.char_indices().rev().take(count).last().map_or("", |(start, _)| &text[start..])
}

/// The option that a closed list shows: its longest text, since its arrow may be read as a letter. A label
/// may have floated over it.
pub(crate) fn option_shown(perception: &PerceptionCache, capture: &WindowCapture, list: Rect) -> String {
    let view = perception.view(capture);
    let is_label =
        |line: &&Line| view.lines_in(list).any(|value| value.text.len() > 2 && value.bounds.y >= line.bounds.bottom());
    view.lines_in(list)
        .filter(|line| !is_label(line))
        .map(|line| line.text.clone())
        .max_by_key(String::len)
        .unwrap_or_default()
}

/// The longest item of a menu may stand so close to its shortcut that they read as one line.
pub(crate) fn without_shortcut(line: &Line) -> Line {
    let is_shortcut = |word: &Word| {
        ["Ctrl+", "Alt+", "Shift+", "Maj+"].iter().any(|key| match_key(&word.text).starts_with(&match_key(key)))
    };
    let words = line.words.iter().take_while(|word| !is_shortcut(word)).cloned().collect();
    Line::of(words, line.confidence).unwrap_or_else(|| line.clone())
}

/// The colour behind a row's text.
pub(crate) fn backdrop(capture: &WindowCapture, cell: Rect) -> Rgb {
    background(&capture.image, cell.grown(2))
}

/// Whether `read` differs from `typed` only where the pixels cannot tell.
fn is_as_far_as_readable(typed: &str, read: &str) -> bool {
    // With no other letter to give the scale, « cy » and « Cy » are one shape.
    let has_no_scale = typed.chars().all(|sign| "cosuvwxzpy".contains(sign.to_ascii_lowercase()));
    // No field changes the case of one letter within a word, and some fonts draw these alike in both.
    let is_alike = |at: usize, typed: char| {
        let before = |text: &str| at.checked_sub(1).and_then(|at| text.chars().nth(at));
        let is_within = before(read).is_some_and(char::is_alphabetic) && read.contains(char::is_lowercase);
        is_within && "cosuvwxzkpy".contains(typed)
    };
    let fits = |(at, (typed, read)): (usize, (char, char))| {
        typed == read
            || ((has_no_scale || is_alike(at, typed)) && typed.eq_ignore_ascii_case(&read))
            || (read == '\u{fffd}' && !typed.is_ascii())
    };
    typed.chars().count() == read.chars().count() && typed.chars().zip(read.chars()).enumerate().all(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_be_seen_is_forgiven() {
        for (typed, read, fits) in [
            ("cy", "Cy", true),
            ("São", "S\u{fffd}o", true),
            ("Martin", "martin", false),
            ("São", "Sao", false),
            ("125", "1\u{fffd}5", false),
            ("cy", "cyy", false),
            ("rui.ds@example.org", "rUi.ds@example.org", true),
            ("de sousa", "de Sousa", false),
            ("Roux", "ROUX", false),
        ] {
            assert_eq!(is_as_far_as_readable(typed, read), fits, "{typed} {read}");
        }
    }
}
