//! The field or list that a table or a tree puts over an item while it is edited. All around it is data, so it is known
//! by the cell that has just been opened, or by having just come.

use crate::demonstration::DemoContext;
use crate::driver::Driver;
use crate::perception::diff::changed_rects;
use crate::perception::field_text::backdrop;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Action, Element, Point, Rect, Role, Target};
use lea_vision::{Found, Line, Miss, ParsedScreen, colour_distance, enclosure, same_row};

/// How far the colour behind selected text is from its field's.
const SELECTED: u8 = 40;

pub(super) fn at(view: &ParsedScreen, cell: Point) -> Option<&Element> {
    editors(view).find(|own| own.bounds.grown(2).contains(cell))
}

/// `target` as an editor, if `last`, which ended with `gesture`, opened it as one.
pub(crate) fn learn(
    demo: &DemoContext,
    target: &Target,
    (last, opener): (&Action, Option<&Target>),
    gesture: usize,
) -> Option<Target> {
    let (_, after) = demo.recording.aimed(gesture + 1)?;
    let before = demo.recording.capture(demo.recording.before(gesture), after.id())?;
    let (view, clicked) = (demo.view(&before), demo.recording.kind(gesture)?.pressed_at());
    let is_under = clicked.is_some_and(|at| target.bounds.grown(2).contains(before.inside(at)));
    let is_double = last.click().is_some_and(|(_, count, _)| count > 1);
    let label = match opener {
        _ if !target.role.is_value_box() || target.multiline => return None,
        Some(cell) if is_under && cell.role == Role::Row && !cell.column.is_empty() => cell.column.clone(),
        Some(cell) if is_under && cell.role == Role::Area && is_double => {
            let is_left = |line: &&Line| same_row(line.bounds, target.bounds) && line.bounds.right() < target.bounds.x;
            view.lines.iter().filter(is_left).max_by_key(|line| line.bounds.x)?.text.clone()
        }
        _ if has_come_in_a_list(demo, target, (&before, &after), gesture + 1) => match last {
            Action::Menu { items, .. } => items.last().cloned().unwrap_or_default(),
            _ => opener.map(|own| own.text.clone()).unwrap_or_default(),
        },
        _ => return None,
    };
    let bare = Target::new(target.role, target.bounds, target.at, target.text_height);
    Some(Target { in_place: true, label, ..bare })
}

/// As for the name of a new item: it came with the keyboard in it, among texts that were there, and with no label.
fn has_come_in_a_list(
    demo: &DemoContext,
    target: &Target,
    (before, after): (&WindowCapture, &WindowCapture),
    first_key: usize,
) -> bool {
    let (old, new, bounds) = (demo.view(before), demo.view(after), target.bounds);
    let is_typed_at_once = demo.recording.kind(first_key).is_some_and(|own| !own.chords().is_empty() && !own.is_tab());
    let is_near =
        |line: &&Line| !line.bounds.overlaps(bounds) && line.bounds.gap(bounds) <= new.text_height as f32 * 3.0;
    let was_there =
        |line: &Line| old.lines.iter().any(|own| own.text == line.text && own.bounds.iou(line.bounds) > 0.6);
    let is_new_label = |line: &Line| line.text == target.label && !was_there(line);
    is_typed_at_once
        && !target.label.ends_with(':')
        && !target.pale
        && is_new(&old, before, after, bounds)
        && new.lines.iter().filter(is_near).any(was_there)
        && !new.lines.iter().filter(is_near).any(is_new_label)
        && new.lines_in(bounds).any(|line| !line.is_drawing())
}

pub(crate) fn locate(driver: &Driver, taught: &Target, capture: &WindowCapture) -> Result<Found, Miss> {
    let view = driver.view(capture);
    let has_come = || {
        let before = driver.gate.last_input()?.1.get(capture.id())?;
        let is_alike = |own: Rect| {
            (own.x - taught.bounds.x).abs() <= view.text_height * 6 && (own.height - taught.bounds.height).abs() <= 6
        };
        // With its text selected, a small editor looks like a button.
        let is_selected = |own: &&Element| {
            let margin = Rect::new(own.bounds.right() - 5, own.bounds.centre().y, 2, 1);
            let is_lit = |text: Rect| colour_distance(backdrop(capture, text), backdrop(capture, margin)) > SELECTED;
            own.role == Role::Button && own.caption.is_some_and(is_lit)
        };
        let mut new = editors(&view)
            .chain(view.controls.iter().filter(is_selected))
            .filter(|own| is_alike(own.bounds) && is_new(&driver.view(before), before, capture, own.bounds));
        new.next().filter(|_| new.next().is_none())
    };
    let over_cell = driver.form.cell_in(capture.id()).and_then(|cell| at(&view, cell));
    // A grid's current cell has a frame and nothing else of a field, so the detector may miss it.
    let framed_cell = || {
        let (cell, before) = (driver.form.cell_in(capture.id())?, driver.gate.last_input()?.1.get(capture.id())?);
        let inside = enclosure(&capture.image, cell, view.text_height).filter(|_| taught.role == Role::Field)?;
        let is_frame = |area: &Rect| area.iou(inside) > 0.8;
        changed_rects(before, capture).iter().any(is_frame).then(|| Element::new(Role::Field, inside))
    };
    let editor = over_cell.or_else(has_come).cloned().or_else(framed_cell).ok_or(Miss::Absent)?;
    let role = if editor.role == Role::Button { Role::Field } else { editor.role };
    Ok(Found { control: Some(Element { role, ..editor.clone() }), ..Found::text(editor.bounds, view.text_height) })
}

fn editors(view: &ParsedScreen) -> impl Iterator<Item = &Element> {
    view.controls.iter().filter(|own| own.role.is_value_box() && view.is_one_line(own.bounds))
}

/// `old` is the view of `before`.
fn is_new(old: &ParsedScreen, before: &WindowCapture, now: &WindowCapture, bounds: Rect) -> bool {
    editors(old).all(|own| own.bounds.iou(bounds) < 0.7)
        && changed_rects(before, now).iter().any(|area| area.grown(2).encloses(bounds))
}
