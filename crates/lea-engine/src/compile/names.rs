//! What a person would call a value, as at the top of a spreadsheet's column.

use crate::demonstration::{DemoContext, Value};
use crate::perception::snapshot::WindowCapture;
use crate::prepared::windows::title_parts;
use lea_core::meaning::is_date;
use lea_core::text::{fold, has_words, match_key};
use lea_core::{Rect, Role, Step, Target};
use lea_vision::{Line, colour_distance, ink_colour, same_row};

/// What a label adds in brackets, folded.
const REMARKS: [&str; 6] = ["required", "optional", "obligatoire", "facultatif", "optionnel", "requis"];
/// How the title of a document that has no name begins.
const UNTITLED: [&str; 4] = ["untitled", "unsaved", "sans titre", "sans nom"];
/// How much paler than its label a line of help is.
const PALER: u8 = 30;
const MOST_WORDS: usize = 5;

/// `value` with its control's names mended, and the names to fall back on, for the control that `gesture` went to.
pub(super) fn of(
    demo: &DemoContext,
    gesture: usize,
    value: &Value,
    target: Option<&Target>,
    earlier: &[Step],
) -> (Value, Vec<String>) {
    let capture = demo.recording.aimed(gesture).map(|(_, capture)| capture);
    let over_help = capture.as_ref().zip(target).and_then(|(capture, target)| label_over_help(demo, capture, target));
    let is_no_value = |name: &String| match_key(name) != match_key(&value.text);
    let names = over_help.iter().chain(&value.names).map(|name| without_remark(name)).filter(is_no_value).collect();

    // The editor of a cell that has just been opened.
    let column = earlier.iter().rev().find_map(|last| last.target.as_ref()).map(|row| row.column.clone());
    let near = capture.as_ref().zip(target).and_then(|(capture, own)| match own.role {
        Role::Row => list_title(demo, capture, own),
        Role::Item => list_title(demo, capture, own).or_else(|| Some("Item".to_owned())),
        _ => nearest_name(demo, capture, own),
    });
    // A section that was unfolded just before.
    let opener = earlier.last().and_then(|last| last.target.as_ref()).filter(|own| own.role == Role::Text);
    let is_beside =
        |own: &&Target| target.is_some_and(|field| own.bounds.gap(field.bounds) <= own.text_height as f32 * 25.0);
    let opener = opener.filter(is_beside).map(|own| own.text.clone());
    let is_path = value.text.starts_with(['/', '~']) || value.text.contains('\\');
    let is_named = |name: &String| {
        !UNTITLED.iter().any(|start| fold(name).starts_with(start))
            && !demo.values.iter().any(|(_, value)| has_words(name, value))
    };
    let title = capture.as_ref().map(|own| document_name(own.title())).filter(is_named);

    let spare = column
        .into_iter()
        .chain(is_date(&value.text).then(|| "Date".to_owned()))
        .chain(is_path.then(|| "File".to_owned()))
        .chain(opener)
        .chain(near)
        .chain(title)
        .map(|name| without_remark(&name))
        .filter(is_no_value);
    (Value { kind: value.kind, names, text: value.text.clone(), options: value.options.clone() }, spare.collect())
}

/// Where a paler line of help stands between a label and its field, and was taken for the label.
fn label_over_help(demo: &DemoContext, capture: &WindowCapture, target: &Target) -> Option<String> {
    let view = &*demo.view(capture);
    let just_above = |lower: Rect, reach: i32| {
        let fits = move |line: &&Line| {
            (line.bounds.x - lower.x).abs() <= view.text_height
                && (0..=reach).contains(&(lower.y - line.bounds.bottom()))
        };
        view.lines.iter().rfind(fits)
    };
    let help = just_above(target.bounds, view.text_height * 2).filter(|line| line.text == target.label)?;
    let label = just_above(help.bounds, view.text_height).filter(|line| view.holder_of(line.bounds).is_none())?;
    let ground = lea_vision::background(&capture.image, help.bounds.grown(2));
    let [pale, firm] = [help, label].map(|line| colour_distance(ink_colour(&capture.image, line.bounds), ground));
    let is_help = firm.saturating_sub(pale) >= PALER && help.words.len() >= 3;
    (is_help && label.bounds.height <= help.bounds.height * 2).then(|| label.text.clone())
}

/// What tops the list in which `item` stands. The texts nearest to it are other items.
fn list_title(demo: &DemoContext, capture: &WindowCapture, item: &Target) -> Option<String> {
    let (view, size) = (demo.view(capture), item.text_height);
    let over = |lower: Rect| {
        let is_over = |line: &&Line| {
            (line.bounds.x - lower.x).abs() <= size * 3
                && (0..=size * 5 / 2).contains(&(lower.y - line.bounds.bottom()))
                && !line.is_drawing()
        };
        view.lines.iter().rfind(is_over)
    };
    let look = |own: Rect| [ink_colour(&capture.image, own), lea_vision::background(&capture.image, own.grown(2))];
    let stands_out = |line: &&Line| {
        let differs = look(line.bounds).into_iter().zip(look(item.bounds)).any(|(a, b)| colour_distance(a, b) > 5);
        // A selected item stands out too, on a strong colour.
        differs && colour_distance(look(line.bounds)[1], look(item.bounds)[1]) < 80
    };
    let mut stack = std::iter::successors(over(item.bounds), |line| over(line.bounds));
    stack.find(stands_out).filter(|line| !line.text.contains(char::is_numeric)).map(|line| line.text.clone())
}

/// The short text nearest to a control, before it or above it, that is nobody's data.
fn nearest_name(demo: &DemoContext, capture: &WindowCapture, target: &Target) -> Option<String> {
    let view = demo.view(capture);
    let (bounds, size) = (target.bounds, view.text_height as f32);
    let is_name = |line: &&Line| {
        line.text.chars().filter(|sign| sign.is_alphabetic()).count() >= 3
            && line.words.len() <= MOST_WORDS
            && line.bounds.x < bounds.right()
            && line.bounds.y < bounds.bottom()
            && !line.bounds.overlaps(bounds)
            && line.bounds.gap(bounds) <= size * if same_row(line.bounds, bounds) { 30.0 } else { 5.0 }
            && view.holder_of(line.bounds).is_none_or(|own| !view.is_one_line(own.bounds))
            && view.may_name(&capture.image, line, bounds)
            && !demo.values.iter().any(|(_, value)| has_words(&line.text, value))
    };
    // Above a text area stands a row of menus or tools, which names nothing.
    let is_in_bar = |line: &&Line| {
        !same_row(line.bounds, bounds)
            && target.multiline
            && view.lines.iter().filter(|other| same_row(other.bounds, line.bounds)).count() > 2
    };
    let names = view.lines.iter().filter(is_name).filter(|line| !is_in_bar(line));
    names
        .min_by_key(|line| (!same_row(line.bounds, bounds), line.bounds.gap(bounds) as i32))
        .map(|line| line.text.clone())
}

/// « notes » for « *~/notes.txt - Mousepad ».
fn document_name(title: &str) -> String {
    let file = title_parts(title)[0].rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = file.rsplit_once('.').filter(|(_, end)| (2..=4).contains(&end.len())).map_or(file, |(stem, _)| stem);
    stem.trim_matches(|sign: char| !sign.is_alphanumeric()).to_owned()
}

fn without_remark(label: &str) -> String {
    let is_remark = |(_, rest): &(&str, &str)| REMARKS.iter().any(|remark| fold(rest).starts_with(remark));
    label.rsplit_once('(').filter(is_remark).map_or(label, |(name, _)| name).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_what_is_no_part_of_them() {
        assert_eq!(["*~/notes.txt - Mousepad", "Open File"].map(document_name), ["notes", "Open File"]);
        assert_eq!(["Nom (obligatoire)", "Weight (kg)"].map(without_remark), ["Nom", "Weight (kg)"]);
    }
}
