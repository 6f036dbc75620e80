//! A click on a row of a table or list, or on a button that every row repeats.

use super::searched::{naming_cell, title_of};
use crate::demonstration::{DemoContext, GestureKind, Recognition, Shown, Value, effects, targets};
use crate::driver::controls::editor;
use crate::perception::diff::changed_rects;
use crate::perception::snapshot::WindowCapture;
use lea_core::text::{match_key, similarity};
use lea_core::{Action, Chord, Effect, Element, Hints, Key, ParameterKind, Point, Rect, Rgb, Role, Target};
use lea_vision::{Line, ParsedScreen, background, colour_distance, learn_text, same_row};

/// How much a row's background must change for it to count as highlighted.
pub(crate) const HIGHLIGHT: u8 = 12;

/// A click in a table, or on a line of a list that then lights up, chooses that row by its text.
pub(super) fn chosen(demo: &DemoContext, gesture: usize) -> Option<Recognition> {
    let click = demo.click(gesture).filter(|click| click.is_plain())?;
    let capture = &targets::unhovered(demo, gesture, click.at)?;
    let (point, double) = (capture.inside(click.at), click.count > 1);
    (!is_typed_in(demo, gesture, capture, point)).then_some(())?;
    let view = demo.view(capture);
    // A sign at the end of an item is a button of its own.
    view.line_at(point)
        .is_none_or(|line| !line.is_drawing() || line.text.contains(char::is_alphanumeric))
        .then_some(())?;
    let (under, cells) = (view.control_at(point), cells_level_with(&view, point));
    let list = under.filter(|list| list.role == Role::Field && !view.is_one_line(list.bounds));
    let button =
        under.filter(|button| button.role == Role::Button).and_then(|button| view.lines_in(button.bounds).next());
    if button.is_none() && under.is_some_and(|control| !matches!(control.role, Role::Row | Role::Field)) {
        return None;
    }
    let clicked = button.or_else(|| cell_at(&view, &cells, point)).or_else(|| view.line_beside(point, list?.bounds))?;
    // A link or a tool beside a table is no cell of it.
    let is_beside =
        |own: &Line| !own.is_drawing() && own.bounds != clicked.bounds && view.header_of(own.bounds).is_none();
    if list.is_none() && view.line_at(point).is_some_and(is_beside) {
        return None;
    }
    let is_unique = |cell: &&Line| {
        let in_column = |line: &&Line| view.header_of(line.bounds) == view.header_of(cell.bounds);
        view.lines.iter().filter(in_column).filter(|line| match_key(&line.text) == match_key(&cell.text)).count() == 1
    };
    let is_on_text = view.line_at(point).is_some();
    let effects = effects::of(demo, gesture..gesture + 1);
    let highlight = new_highlight(demo, gesture, capture, clicked).filter(|_| button.is_none());
    // A text that other rows repeat names no row. It is a link, unless the click only selected the row.
    let is_link = !is_unique(&clicked)
        && (button.is_some() || (is_on_text && (highlight.is_none() || effects.iter().any(is_answer))));
    let cell = if is_unique(&clicked) {
        Some(clicked).filter(|_| button.is_none())
    } else {
        let naming = cells.iter().copied().filter(is_unique).filter(|_| is_link || highlight.is_some());
        naming.min_by_key(|cell| view.header_of(cell.bounds) == Some(""))
    }?;
    let header = view.header_of(cell.bounds);
    let is_word_selection = header.is_none() && double && effects.is_empty();
    if is_word_selection || (highlight.is_none() && (header.is_none() || (!is_on_text && under.is_none()))) {
        return None;
    }

    let mut target = row_target(demo, capture, cell, list);
    let highlight = highlight.filter(|_| !is_link);
    if is_link {
        target.text = clicked.text.clone();
    }
    let action = Action::ChooseRow { parameter: String::new(), double, highlight, unique: false };
    Some(shown(demo, gesture, capture, (action, target), (ParameterKind::Row, &cell.text)))
}

pub(super) fn shown(
    demo: &DemoContext,
    gesture: usize,
    capture: &WindowCapture,
    (action, target): (Action, Target),
    (kind, value): (ParameterKind, &str),
) -> Recognition {
    let (only_selects, label) =
        (matches!(action, Action::ChooseRow { double: false, highlight: Some(_), .. }), target.label.clone());
    let shown = Shown::new(action, capture, Some(target)).with_value(kind, &[&label], value);
    let shown = if only_selects {
        // What else a selection shows is that row's data.
        let effects = effects::of(demo, gesture..gesture + 1).into_iter();
        Shown { effects: effects.filter(|effect| matches!(effect, Effect::Opened { .. })).collect(), ..shown }
    } else {
        shown.judged_by(gesture..gesture + 1)
    };
    Recognition::of(shown, gesture + 1)
}

/// Whether a click at `point` only chose the cell of a grid for the typing that follows.
pub(crate) fn is_typed_in(demo: &DemoContext, click: usize, capture: &WindowCapture, point: Point) -> bool {
    let view = demo.view(capture);
    let is_double = demo.click(click).is_some_and(|own| own.count > 1);
    let is_listed = || view.line_at(point).is_some_and(|line| view.header_of(line.bounds).is_some());
    types_next(demo, click)
        && (view.is_in_grid(Rect::new(point.x, point.y, 1, 1))
            || (is_double && (is_listed() || is_among_cells(&view, point))))
}

/// A selected row has no cells of its own to be seen, but those above and below it have.
fn is_among_cells(view: &ParsedScreen, point: Point) -> bool {
    let column = || view.cells.iter().filter(|cell| (cell.x..cell.right()).contains(&point.x));
    let is_near = |gap: i32| (0..=view.text_height * 4).contains(&gap);
    column().any(|cell| is_near(point.y - cell.y)) && column().any(|cell| is_near(cell.bottom() - point.y))
}

/// Whether typing follows `click`. After a double click, the old text may be selected first.
fn types_next(demo: &DemoContext, click: usize) -> bool {
    let (recording, is_double) = (demo.recording, demo.click(click).is_some_and(|own| own.count > 1));
    let selects = is_double
        && recording.kind(click + 1).is_some_and(|kind| kind.chords() == [Chord::plain(Key::Character('a')).ctrl()]);
    let next = recording.gestures.get(click + 1 + usize::from(selects));
    next.is_some_and(|next| {
        next.window == recording.gestures[click].window && matches!(next.kind, GestureKind::Text(_))
    })
}

/// Whether `gesture` is a click on a table's cell that has no field until it is edited.
pub(crate) fn opens_cell(demo: &DemoContext, gesture: usize) -> bool {
    let Some(click) = demo.click(gesture).filter(|click| click.is_plain()) else { return false };
    let Some(capture) = targets::unhovered(demo, gesture, click.at) else { return false };
    let (view, point) = (demo.view(&capture), capture.inside(click.at));
    // A selected cell looks like a field.
    let has_box = editor::at(&view, point).is_some() && (click.count == 1 || !is_among_cells(&view, point));
    let is_searched = || {
        super::searched::opened(demo, gesture)
            .is_some_and(|own| own.actions.iter().flat_map(|shown| &shown.target).any(|row| !row.column.is_empty()))
    };
    !has_box && ((click.count > 1 && is_typed_in(demo, gesture, &capture, point)) || is_searched())
}

/// An icon or a checkbox that every row of a table repeats is known by its row, whose key it gives.
pub(crate) fn tie_to_row(demo: &DemoContext, capture: &WindowCapture, target: &mut Target) -> Option<Value> {
    let view = demo.view(capture);
    let is_repeated = |other: &Element| {
        other.states.checked.is_some()
            && other.bounds.x == target.bounds.x
            && other.bounds != target.bounds
            && view.key_of_row(other.bounds).is_some()
    };
    let repeats = match target.role {
        Role::Checkbox => view.controls.iter().any(is_repeated),
        Role::Icon | Role::Button | Role::Text => target.has_twins,
        _ => false,
    };
    let is_bare = view.holder_of(target.bounds).is_none()
        && (target.role == Role::Icon || (target.role == Role::Checkbox && target.text.is_empty()));
    // A search may have left only one row, with no twin of the control.
    let searched = naming_cell(demo, capture, &view, target.bounds.centre())
        .filter(|(value, cell)| match_key(&cell.text) == match_key(value) && !cell.bounds.overlaps(target.bounds))
        .filter(|_| repeats || is_bare);
    let column = searched.as_ref().and_then(|_| title_of(demo, capture, &view, target.bounds));
    let (key, title) = match searched {
        Some((value, _)) => (value, ""),
        None => view.key_of_row(target.bounds).filter(|_| repeats).map(|(key, title)| (key.text.as_str(), title))?,
    };
    if target.role == Role::Checkbox {
        (target.text, target.label) = Default::default();
        target.column = column.map(|title| title.text.clone()).unwrap_or_default();
    }

    target.hints = Hints { min_area: target.hints.min_area, ..Hints::default() };
    (target.has_twins, target.twin_support, target.twin_distance, target.neighbours) = (true, 0.0, 0.0, Vec::new());
    Some(Value::new(ParameterKind::Row, &[title], key))
}

/// The colour that the row of `cell` took, if it lit up and the screen did not become another.
pub(super) fn new_highlight(demo: &DemoContext, gesture: usize, before: &WindowCapture, cell: &Line) -> Option<Rgb> {
    let after = demo.recording.capture(demo.recording.after(gesture), before.id())?;
    let view = demo.view(&after);
    let is_same_row = |line: &Line| line.bounds.overlaps(cell.bounds) && similarity(&line.text, &cell.text) > 0.6;
    let is_small = |area: &Rect| !area.overlaps(cell.bounds) || area.height <= view.text_height * 4;
    let [old, new] = [before, &after].map(|capture| background(&capture.image, cell.bounds.grown(2)));
    let is_still_there = changed_rects(before, &after).iter().all(is_small) || view.lines.iter().any(is_same_row);
    (is_still_there && colour_distance(old, new) > HIGHLIGHT).then_some(new)
}

/// The row's own text and picture are this demonstration's data, so only its column or list is kept.
pub(super) fn row_target(demo: &DemoContext, capture: &WindowCapture, cell: &Line, list: Option<&Element>) -> Target {
    let view = targets::steady_view(demo, capture, Some(cell.bounds.centre()));
    let mut target = learn_text(&capture.image, &view, cell, cell.bounds.centre());
    target.neighbours.retain(|near| near.down.abs() > 0.6 && list.is_none_or(|list| !list.text().contains(&near.text)));
    let label = view.header_of(cell.bounds).or(list.map(|list| list.label.as_str())).unwrap_or_default().to_owned();
    Target {
        role: Role::Row,
        label,
        text: String::new(),
        image: None,
        has_twins: false,
        twin_support: 0.0,
        twin_distance: 0.0,
        hints: Hints::default(),
        ..target
    }
}

fn is_answer(effect: &Effect) -> bool {
    matches!(effect, Effect::Opened { .. } | Effect::Appeared { .. })
}

fn cells_level_with(view: &ParsedScreen, point: Point) -> Vec<&Line> {
    let cells = || view.lines.iter().filter(|line| view.header_of(line.bounds).is_some());
    let distance = |line: &&Line| (line.bounds.centre().y - point.y).abs();
    let nearest = cells().min_by_key(distance).filter(|line| distance(line) <= view.text_height * 5 / 4);
    cells().filter(|line| nearest.is_some_and(|nearest| same_row(nearest.bounds, line.bounds))).collect()
}

/// The cell whose column `point` is in: text starts at a cell's left, unless the point is right on another.
fn cell_at<'a>(view: &ParsedScreen, cells: &[&'a Line], point: Point) -> Option<&'a Line> {
    let reach = view.text_height;
    let span = cells.iter().map(|cell| cell.bounds).reduce(Rect::union)?;
    let to_the_left =
        cells.iter().copied().filter(|cell| cell.bounds.x - reach <= point.x).max_by_key(|cell| cell.bounds.x);
    to_the_left
        .or(cells.first().copied())
        .filter(|_| (span.x - reach * 3..span.right() + reach * 12).contains(&point.x))
}
