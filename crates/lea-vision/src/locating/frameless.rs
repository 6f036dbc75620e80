//! Fields with no frame, only an underline, or a frame that is not seen as a field's.
//! Typing shows where one is, and its label finds it again.

use super::learn::{blank, complete};
use super::text_index::TextIndex;
use crate::colour::{background, colour_distance};
use crate::controls::holding;
use crate::parsed_screen::{same_column, same_row};
use crate::{Line, ParsedScreen, enclosure};
use lea_core::text::match_key;
use lea_core::{Element, Frameless, Image, Point, Rect, Role, Target};
use std::ops::Range;

/// How far a line's colour must be from the background's.
const FAINTEST_LINE: u8 = 14;
const THICKEST_LINE: i32 = 4;
/// In text heights: the shortest underline, and the width given to a field that nothing bounds.
const SHORTEST: i32 = 3;
const WIDEST: i32 = 45;

/// Text that has just been typed.
pub struct Echo<'a> {
    pub ink: Rect,
    /// The screen that shows it.
    pub view: &'a ParsedScreen,
    /// Where the person clicked first.
    pub clicked: Option<Point>,
}

/// The field that took `echo`, on the screen as it was before. `None` if no text names it.
pub fn learn_frameless(image: &Image, view: &ParsedScreen, echo: &Echo) -> Option<Target> {
    let (size, ink) = (view.text_height, echo.ink);
    let is_taken = |rule: &Rect| {
        let above = Rect::from_edges(rule.x, ink.y, rule.right(), rule.y);
        words(view).any(|line| above.contains(line.bounds.centre()) && !line.bounds.overlaps(ink.grown(2)))
    };
    let is_border = |rule: &Rect| {
        let is_on_it = |own: &Rect| (own.y - rule.y).abs() <= 3 && (own.width - rule.width).abs() <= size * 2;
        view.boxes.iter().any(|own| is_on_it(own) && same_column(*own, *rule) && view.is_one_line(*own))
    };
    // A line that runs under other words too is a separator, and one with a box under it is the next control's.
    let rule = rule_under(image, ink, size).filter(|rule| rule.x <= ink.x + 1 && !is_taken(rule) && !is_border(rule));
    let label = label_of(image, view, echo, rule)?;
    let bounds = extent(view, echo, label.bounds, rule).intersection(image.bounds());
    let at = bounds.clamp(Point::new(ink.x + ink.width.min(size) / 2, ink.centre().y));
    let target = labelled(view, bounds, at, label);
    let frameless = target.frameless.map(|own| Frameless { underlined: rule.is_some(), ..own });
    Some(complete(image, view, Target { frameless, ..target }))
}

/// The field whose frame has `bounds` as its inside, but is not seen as a named field's, as within a table. Its label
/// is the nearest text to its left, past any other controls, or the header above it. Its `hint` comes before either,
/// unless that is plainly a label.
pub fn learn_boxed(image: &Image, view: &ParsedScreen, bounds: Rect, at: Point, hint: Option<&Line>) -> Option<Target> {
    let size = view.text_height;
    let is_free = |line: &&Line| {
        let is_held = || view.holder_of(line.bounds).is_some_and(|own| view.is_one_line(own.bounds));
        !line.bounds.overlaps(bounds) && !is_held() && !view.looks_greyed(image, line.bounds)
    };
    let is_left =
        |line: &&Line| same_row(line.bounds, bounds) && (-2..size * 20).contains(&(bounds.x - line.bounds.right()));
    let is_above =
        |line: &&Line| same_column(line.bounds, bounds) && (-1..=size * 2).contains(&(bounds.y - line.bounds.bottom()));
    let left = words(view).filter(is_left).filter(is_free).max_by_key(|line| line.bounds.right());
    let left = left.filter(|line| view.may_name(image, line, bounds) || view.is_in_grid(bounds));
    let outer = left.or_else(|| words(view).filter(is_above).filter(is_free).max_by_key(|line| line.bounds.y));
    let label = outer.filter(|line| view.is_label(line) || view.is_in_grid(bounds)).or(hint).or(outer);
    // A search box may have only its button.
    let is_next =
        |line: &&Line| same_row(line.bounds, bounds) && (0..=size * 3).contains(&(line.bounds.x - bounds.right()));
    let label = label.or_else(|| words(view).find(is_next))?;
    Some(boxed(image, view, bounds, at, label))
}

/// The cell of a ruled grid whose inside is `bounds`, named by the header at the top of its column.
pub fn learn_cell(image: &Image, view: &ParsedScreen, bounds: Rect) -> Option<Target> {
    let cell_at = |x: i32, y: i32| enclosure(image, Point::new(x, y), view.text_height);
    let above = |cell: &Rect| {
        let places = [1, 3, 2].map(|quarter| cell.x + cell.width * quarter / 4).into_iter();
        let is_in_column = |own: &Rect| {
            (own.x - bounds.x).abs() <= 3
                && own.width * 3 > bounds.width * 2
                && (0..=4).contains(&(cell.y - own.bottom()))
        };
        places.filter_map(|x| cell_at(x, cell.y - cell.height / 2 - 1)).find(is_in_column)
    };
    let header = std::iter::successors(above(&bounds), above).last()?;
    let title = words(view).find(|line| header.contains(line.bounds.centre()))?;
    Some(boxed(image, view, bounds, bounds.centre(), title))
}

fn boxed(image: &Image, view: &ParsedScreen, bounds: Rect, at: Point, label: &Line) -> Target {
    let target = labelled(view, bounds, at, label);
    let frameless = target.frameless.map(|own| Frameless { boxed: true, ..own });
    complete(image, view, Target { frameless, ..target })
}

/// A list with no frame, whose option shows in `ink` and which opens at `at`. Its label is the nearest text to its left.
pub fn learn_bare_list(image: &Image, view: &ParsedScreen, ink: Rect, at: Point) -> Option<Target> {
    let size = view.text_height;
    let is_left = |line: &&Line| same_row(line.bounds, ink) && (1..size * 45).contains(&(ink.x - line.bounds.right()));
    let label = words(view).filter(is_left).max_by_key(|line| line.bounds.right())?;
    let is_next = |line: &&Line| same_row(line.bounds, ink) && line.bounds.x > ink.right().max(at.x);
    let end = words(view).filter(is_next).map(|line| line.bounds.x - size / 2).min();
    // Another option may be longer, at either end.
    let right = (ink.right() + size * 12).min(end.unwrap_or(image.width())).max(at.x + 1);
    let left = (ink.x - size * 12).max(label.bounds.right() + 2).min(at.x);
    let bounds = Rect::from_edges(left, ink.centre().y - size, right, ink.centre().y + size);
    let target = labelled(view, bounds.intersection(image.bounds()), at, label);
    Some(complete(image, view, Target { role: Role::Dropdown, ..target }))
}

fn labelled(view: &ParsedScreen, bounds: Rect, at: Point, label: &Line) -> Target {
    let in_text_heights = |pixels: i32| (f64::from(pixels) / f64::from(view.text_height) * 100.0).round() / 100.0;
    let frameless = Frameless {
        right: in_text_heights(label.bounds.x - bounds.x),
        down: in_text_heights(label.bounds.centre().y - bounds.centre().y),
        width: in_text_heights(label.bounds.width),
        underlined: false,
        boxed: false,
    };
    Target { label: label.text.clone(), frameless: Some(frameless), ..blank(view, Role::Field, bounds, at) }
}

/// The target's box, if its label stands at `label` and a field may be where that says.
pub(super) fn place(page: &TextIndex, target: &Target, label: Rect) -> Option<Rect> {
    let (taught, size) = (target.frameless?, f64::from(target.text_height));
    // A label that lay inside the field shrinks as it floats up.
    let floats = taught.down.abs() < 1.0 && taught.right > -1.0;
    let zoom = match f64::from(label.width) / (taught.width * size).max(1.0) {
        ratio if (if floats { 0.6 } else { 0.95 }..1.05).contains(&ratio) => 1.0,
        ratio => ratio.clamp(0.25, 4.0),
    };
    let pixels = |text_heights: f64| (text_heights * size * zoom).round() as i32;
    let bounds = target.bounds.zoomed(zoom as f32);
    let middle = label.centre().y - pixels(taught.down);
    let mut bounds = Rect { x: label.x - pixels(taught.right), y: middle - bounds.height / 2, ..bounds };
    if taught.underlined {
        let rows = bounds.bottom() - pixels(1.0)..bounds.bottom() + pixels(if floats { 3.0 } else { 1.5 });
        let rule = rules(page.image, bounds.x + pixels(2.0), rows, pixels(1.0))
            .find(|rule| (rule.x - bounds.x).abs() <= pixels(3.0 + taught.right.abs() / 4.0))?;
        bounds = Rect::new(rule.x, rule.y - bounds.height, rule.width, bounds.height);
    }
    if taught.boxed {
        let is_alike = |frame: &Rect| (frame.height - bounds.height).abs() <= pixels(0.6) && frame.iou(bounds) > 0.4;
        // A selection or an icon may lie at any one point.
        let points = [2, 3, 1].map(|quarter| Point::new(bounds.x + bounds.width * quarter / 4, bounds.centre().y));
        return points.into_iter().filter_map(|at| enclosure(page.image, at, page.view.text_height)).find(is_alike);
    }
    let start = Rect { width: bounds.width.min(target.at.x - target.bounds.x + pixels(2.0)), ..bounds.grown(-2) };
    let is_in_the_way = |control: &Element| {
        let is_button = control.role == Role::Button && target.role != Role::Dropdown;
        (is_button || control.role.is_toggle()) && control.extent().overlaps(start)
    };
    let bounds = bounds.intersection(page.image.bounds());
    (!bounds.is_empty() && !page.view.controls.iter().any(is_in_the_way)).then_some(bounds)
}

/// The field that has been placed at `bounds`, with what it shows.
pub(super) fn element(page: &TextIndex, bounds: Rect) -> Element {
    let lines: Vec<&Line> = page.view.lines_in(bounds).filter(|line| !line.is_drawing()).collect();
    let mut field = holding(Role::Field, bounds, &lines, " ");
    field.states.pale = field.caption.is_some_and(|ink| page.view.looks_like_hint(page.image, ink));
    field
}

fn words(view: &ParsedScreen) -> impl Iterator<Item = &Line> {
    view.lines.iter().filter(|line| line.text.contains(char::is_alphabetic) && !line.is_drawing())
}

/// One that floated up as the text came; or else the text to the left or above; or else a hint.
fn label_of<'v>(image: &Image, view: &'v ParsedScreen, echo: &Echo, rule: Option<Rect>) -> Option<&'v Line> {
    let (size, ink) = (view.text_height, echo.ink);
    let (left_edge, inside) = (rule.map_or(ink.x, |rule| rule.x), words(view).find(|line| line.bounds.overlaps(ink)));
    let has_floated = |line: &&Line| {
        let is_it = |now: &Line| match_key(&now.text) == match_key(&line.text) && now.bounds.bottom() <= ink.y + 2;
        echo.view.lines.iter().any(|now| is_it(now) && now.bounds.gap(ink) <= size as f32 * 3.0)
    };
    let is_free = |line: &&Line| {
        let owner = view.control_at(line.bounds.centre()).filter(|own| own.role != Role::Row);
        owner.is_none_or(|own| !view.is_one_line(own.bounds) || own.bounds.overlaps(ink))
    };
    let is_left =
        |line: &&Line| same_row(line.bounds, ink) && (-2..size * 30).contains(&(left_edge - line.bounds.right()));
    // A text on a line of its own is another field's.
    let left = words(view)
        .filter(is_left)
        .max_by_key(|line| line.bounds.right())
        .filter(is_free)
        .filter(|line| view.may_name(image, line, Rect { x: left_edge, ..ink }))
        .filter(|line| rule_under(image, line.bounds, size).is_none_or(|under| same_column(under, ink)));
    let is_above = |line: &&Line| {
        (-1..=size * 4).contains(&(ink.y - line.bounds.bottom()))
            && ((line.bounds.x - left_edge).abs() <= size * 2 || same_column(line.bounds, ink))
    };
    let above = words(view)
        .filter(is_above)
        .max_by_key(|line| line.bounds.y)
        .filter(is_free)
        .filter(|line| rule_under(image, line.bounds, size).is_none_or(|under| under.y > ink.y));
    let is_near = |line: &&Line| line.text.ends_with(':') || left_edge - line.bounds.right() <= size * 14;
    let hint = inside.filter(|line| view.looks_like_hint(image, line.bounds));
    inside.filter(has_floated).or(left.filter(is_near)).or(above).or(hint).or(left)
}

/// As tall as any text of that size, and as wide as the underline or the blank around.
fn extent(view: &ParsedScreen, echo: &Echo, label: Rect, rule: Option<Rect>) -> Rect {
    let (size, ink) = (view.text_height, echo.ink);
    let half = size.max(ink.height) + 1;
    let start = echo.clicked.map_or(ink.x, |at| at.x.min(ink.x));
    let (left, right) =
        rule.map_or((start - size * 2, ink.right().max(ink.x + size * WIDEST)), |own| (own.x, own.right()));
    let (mut top, mut bottom) = (ink.centre().y - half, rule.map_or(ink.centre().y + half, |rule| rule.y));
    let (mut left, mut right) = (left, right);
    let controls = view.controls.iter().map(Element::extent).filter(|own| !own.overlaps(ink));
    for other in echo.view.lines.iter().map(|line| line.bounds).chain([label]).chain(controls) {
        // The next column's label tells where the next field starts.
        let is_level = same_row(other, ink) || (same_row(other, label) && other.x > label.right());
        if other.overlaps(ink) {
            continue;
        } else if is_level && rule.is_none() && other.x >= ink.right() {
            right = right.min((other.x - size).max(ink.right() + 2));
        } else if same_row(other, ink) && rule.is_none() {
            left = left.max((other.right() + size / 2).min(ink.x - 2));
        } else if other.right() > left && other.x < right && other.bottom() <= ink.y {
            top = top.max((other.bottom() + 2).min(ink.y - 1));
        } else if other.right() > left && other.x < right && other.y >= ink.bottom() && rule.is_none() {
            bottom = bottom.min((other.y - 2).max(ink.bottom() + 1));
        }
    }
    Rect::from_edges(left, top, right, bottom)
}

fn rule_under(image: &Image, text: Rect, text_height: i32) -> Option<Rect> {
    rules(image, text.centre().x, text.bottom() - 1..text.bottom() + text_height * 3, text_height).next()
}

/// The top rows of the thin level lines that cross column `x` within `rows`, from the top down.
fn rules(image: &Image, x: i32, rows: Range<i32>, text_height: i32) -> impl Iterator<Item = Rect> {
    let rows = rows.start.max(2)..rows.end.min(image.height() - THICKEST_LINE);
    rows.filter(move |_| (0..image.width()).contains(&x)).filter_map(move |y| {
        let around = Rect::new(x, y - text_height, 0, text_height).grown(text_height).intersection(image.bounds());
        let ground = background(image, Rect::from_edges(around.x, around.y, around.right(), y));
        let is_ink = |x: i32, y: i32| colour_distance(image.pixel(x, y), ground) >= FAINTEST_LINE;
        let left = (0..=x).rev().take_while(|x| is_ink(*x, y)).last()?;
        let right = (x..image.width()).take_while(|x| is_ink(*x, y)).last()? + 1;
        let is_clear = |row: i32| (left..right).filter(|x| is_ink(*x, row)).count() as i32 * 2 < right - left;
        let is_thin = is_clear(y - 1) && (y + 1..=y + THICKEST_LINE).any(is_clear);
        (right - left >= text_height * SHORTEST && is_thin).then_some(Rect::from_edges(left, y, right, y + 1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_line_is_found_whole_and_a_band_or_a_dash_is_not() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..300 {
            let (thickness, width) = ([1, 2, 3, 12][random.usize(..4)], [12, 60, 200][random.usize(..3)]);
            let line = Rect::new(random.i32(0..90), random.i32(3..60), width, thickness);
            let mut image = Image::filled(300, 80, [250; 3]);
            image.fill(line, [random.u8(..230); 3]);
            let found: Vec<Rect> = rules(&image, line.x + random.i32(0..width), -5..200, 10).collect();
            let expected = (thickness < 12 && width > 12).then_some(Rect { height: 1, ..line });
            assert_eq!(found, Vec::from_iter(expected), "{line:?}");
        }
    }
}
