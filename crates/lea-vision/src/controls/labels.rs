//! Finds the text that names each control: to its left, or else just above.

use super::panel_of;
use crate::colour::{background, colour_distance};
use crate::parsed_screen::{is_inside, same_column, same_row, wraps_onto};
use crate::{ControlKind, Line, ParsedScreen};
use lea_core::{Element, Image, Rect, Role};

/// Grounds that differ by more than this are two panels.
const SAME_GROUND: u8 = 10;

pub(super) fn attach(image: &Image, view: &mut ParsedScreen, boxes: &[Rect]) {
    let owns = |control: &Element, line: &Line| {
        let is_raised = control.label == line.text && line.bounds.gap(control.bounds) <= 2.0;
        is_raised || control.caption.is_some_and(|caption| is_inside(line.bounds, caption))
    };
    let free: Vec<&Line> =
        view.lines.iter().filter(|line| !view.controls.iter().any(|control| owns(control, line))).collect();
    let label = |control: &Element| {
        let named = match control.role {
            Role::Radio => view
                .radio_group(control)
                .iter()
                .map(|radio| radio.bounds)
                .min_by_key(|first| (first.y / view.text_height, first.x))?,
            Role::Row | Role::Icon => return None,
            _ if !control.label.is_empty() => return Some(control.label.clone()),
            _ => control.bounds,
        };
        let left = to_the_left(view, &free, named).filter(|line| view.may_name(image, line, named));
        let above = above(view, &free, named);
        let is_remote = |line: &Line| {
            let panel = |inner| panel_of(inner, boxes, view.text_height);
            !line.text.ends_with(':')
                && (panel(line.bounds) != panel(named) || named.x - line.bounds.right() > view.text_height * 14)
        };
        Some(match (left, above) {
            (Some(left), Some(above)) if is_remote(left) || (view.is_label(above) && !view.is_label(left)) => {
                above.text.clone()
            }
            (Some(left), _) => unwrapped(view, &free, left),
            (None, above) => above?.text.clone(),
        })
    };
    let labels: Vec<Option<String>> = view.controls.iter().map(label).collect();
    let labels: Vec<Option<String>> = view
        .controls
        .iter()
        .zip(&labels)
        .map(|(own, label)| label.clone().or_else(|| title(view, &labels, own)))
        .collect();
    for (control, label) in view.controls.iter_mut().zip(labels) {
        control.label = label.unwrap_or_default();
    }
}

/// The title bar of a pane looks like a field with no label. `labels` are those of the view's controls.
fn title(view: &ParsedScreen, labels: &[Option<String>], pane: &Element) -> Option<String> {
    let is_bar = |(bar, label): &(&Element, &Option<String>)| {
        let (own, is_field) = (bar.bounds, bar.role == Role::Field && label.is_none() && view.is_one_line(bar.bounds));
        is_field && (own.x - pane.bounds.x).abs() <= 1 && (0..=2).contains(&(pane.bounds.y - own.bottom()))
    };
    let mut all =
        view.controls.iter().zip(labels).filter(|_| pane.role == Role::Field && !view.is_one_line(pane.bounds));
    Some(all.find(is_bar)?.0.text().to_owned())
}

fn to_the_left<'a>(view: &ParsedScreen, free: &[&'a Line], area: Rect) -> Option<&'a Line> {
    let level = |line: &&Line| {
        same_row(line.bounds, area) && (-2..=view.text_height * 30).contains(&(area.x - line.bounds.right()))
    };
    let is_name =
        |line: &&Line| line.text.contains(char::is_alphabetic) && (line.confidence >= 0.3 || line.text.len() > 4);
    let nearest = free.iter().copied().filter(level).filter(is_name).max_by_key(|line| line.bounds.right())?;
    let between = Rect::from_edges(nearest.bounds.right() + 2, nearest.bounds.y, area.x - 2, nearest.bounds.bottom());
    // A unit or an icon may have a small box of its own at a field's start.
    let is_prefix = |other: &Element| {
        other.bounds.gap(area) <= 3.0
            && other.bounds.width <= area.height * 3 / 2
            && other.text().chars().count() <= 2
            && matches!(other.role, Role::Button | Role::Field)
    };
    let is_in_the_way =
        |other: &Element| other.role != Role::Icon && other.bounds.overlaps(between) && !is_prefix(other);
    let is_other_text = |line: &Line| {
        line.text.len() > 3
            && between.encloses(Rect { height: 1, y: between.y, ..line.bounds })
            && same_row(line.bounds, area)
    };
    (!view.controls.iter().any(is_in_the_way) && !view.lines.iter().any(is_other_text)).then_some(nearest)
}

fn above<'a>(view: &ParsedScreen, free: &[&'a Line], area: Rect) -> Option<&'a Line> {
    let size = view.text_height;
    let over = Rect { width: area.width.max(size * 3), ..area };
    let near = |line: &&Line| {
        let reach = if view.is_label(line) || line.text.ends_with([':', '*']) { size * 7 / 2 } else { size * 2 };
        same_column(line.bounds, over)
            && (-size..=reach).contains(&(area.y - line.bounds.bottom()))
            && line.bounds.y < area.y
    };
    let lines: Vec<&Line> =
        free.iter().copied().filter(near).filter(|line| line.text.contains(char::is_alphabetic)).collect();
    // Three texts in a row above one box are a menu bar or tabs.
    let aligned = lines.iter().filter(|line| lines.len() < 3 && (line.bounds.x - area.x).abs() <= size * 2);
    let nearest = *aligned.max_by_key(|line| line.bounds.y)?;
    // A hint may stand between a field and its label.
    let is_over_hint = |line: &&&Line| {
        let gap = nearest.bounds.y - line.bounds.bottom();
        (0..=size * 3 / 2).contains(&gap) && (line.bounds.x - nearest.bounds.x).abs() <= size && view.is_label(line)
    };
    let is_likelier = |line: &&&Line| view.label_share(line) > view.label_share(nearest) + 0.15;
    Some(free.iter().filter(is_over_hint).find(is_likelier).unwrap_or(&nearest))
}

/// Adds the other half of a label that wraps, which no control of its own stands beside.
fn unwrapped(view: &ParsedScreen, free: &[&Line], half: &Line) -> String {
    let continues = |first: &Line, second: &Line| {
        wraps_onto(first.bounds, second.bounds)
            && second.bounds.y - first.bounds.bottom() <= view.text_height * 2 / 3
            && !first.text.ends_with(':')
            && second.text.starts_with(char::is_lowercase)
            && first.text.starts_with(char::is_uppercase)
    };
    match (free.iter().find(|other| continues(other, half)), free.iter().find(|other| continues(half, other))) {
        (Some(first), _) => format!("{} {}", first.text, half.text),
        (None, Some(second)) => format!("{} {}", half.text, second.text),
        (None, None) => half.text.clone(),
    }
}

impl ParsedScreen {
    /// Whether `line`, to the left of `control`, may be its label. A link, or one on another ground, is as likely an
    /// item of a side menu, or a part of the page behind a dialog.
    pub fn may_name(&self, image: &Image, line: &Line, control: Rect) -> bool {
        let beside = Rect { x: control.x - 7, width: 3, ..control }.intersection(image.bounds());
        let is_apart = || {
            !beside.is_empty()
                && colour_distance(background(image, line.bounds.grown(2)), background(image, beside)) > SAME_GROUND
        };
        let is_link = || self.is_detected(ControlKind::Link, line.bounds);
        line.text.ends_with([':', '*'])
            || line.bounds.gap(control) <= self.text_height as f32 * 3.0
            || (!is_link() && (self.is_label(line) || !is_apart()))
    }

    /// Whether the detector takes most of `line` for the name of a control.
    pub(crate) fn is_label(&self, line: &Line) -> bool {
        self.label_share(line) > 0.3
    }

    fn label_share(&self, line: &Line) -> f32 {
        let labels = self.detected.iter().filter(|found| found.kind == ControlKind::Label);
        let covered = labels.map(|found| found.bounds.intersection(line.bounds).area() as f32 * found.confidence);
        covered.sum::<f32>() / line.bounds.area().max(1) as f32
    }

    /// `radio` and the radio buttons that follow on from it, along its row or else down its column.
    pub fn radio_group<'a>(&'a self, radio: &'a Element) -> Vec<&'a Element> {
        let size = self.text_height as f32;
        let spread = |follows: &dyn Fn(&Element, &Element) -> bool| {
            let mut group = vec![radio];
            let joins = |other: &&Element, group: &[&Element]| {
                other.role == Role::Radio && !group.contains(other) && group.iter().any(|member| follows(member, other))
            };
            while let Some(next) = self.controls.iter().find(|other| joins(other, &group)) {
                group.push(next);
            }
            group
        };
        let row = spread(&|a, b| same_row(a.bounds, b.bounds) && a.extent().gap(b.extent()) <= size * 12.0);
        if row.len() > 1 {
            row
        } else {
            spread(&|a, b| same_column(a.bounds, b.bounds) && a.bounds.gap(b.bounds) <= size * 2.2)
        }
    }
}
