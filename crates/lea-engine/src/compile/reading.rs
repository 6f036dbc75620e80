//! A value that the person pointed at or copied, and how to find its like next time.

use super::draft::Draft;
use crate::demonstration::{DemoContext, GestureKind, Keyboard, targets};
use crate::perception::cache::PerceptionCache;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowCapture;
use crate::perception::text_span::{TextSpan, beside, distance, with_ones};
use lea_core::text::{match_key, one_line, similarity};
use lea_core::{Action, Effect, Element, ParameterKind, Pattern, Point, Rect, Role, Side, Step, Target, msg};
use lea_vision::{Line, ParsedScreen, learn_spot, learn_text, same_row};
use std::time::Duration;

/// In text heights: how far a label may stand from its value.
const FARTHEST_LEFT: i32 = 40;
const FARTHEST_ABOVE: i32 = 3;
const WORDS_IN_A_NAME: usize = 3;
const MISREAD: f32 = 0.75;
/// A value that came later than this is waited for longer.
const PROMPT: Duration = Duration::from_millis(700);
const MOST_REDRAWS: usize = 8;

/// What leads to the value's line.
#[derive(Default)]
struct Way {
    target: Option<Target>,
    side: Option<Side>,
    reach: Option<u32>,
    row: Option<String>,
}

/// The line at `point`, and the field that it fills.
pub(super) fn line_at(
    perception: &PerceptionCache,
    capture: &WindowCapture,
    point: Point,
) -> Option<(Line, Option<Element>)> {
    let view = perception.view(capture);
    let is_field = |own: &&Element| {
        matches!(own.role, Role::Field | Role::Dropdown)
            && !own.label.is_empty()
            && view.is_one_line(own.bounds)
            && !view.is_in_grid(own.bounds)
    };
    match view.control_at(point).filter(is_field) {
        Some(field) => {
            let content = FieldText::read(perception, capture, field.bounds);
            Some((with_ones(content.whole_line(view.text_height)?, &capture.image), Some(field.clone())))
        }
        None => Some((with_ones(view.line_at(point)?, &capture.image), None)),
    }
}

/// Says whether `gesture` pointed at a value.
pub(super) fn explain(demo: &DemoContext, draft: &mut Draft, gesture: usize) -> bool {
    let Some(GestureKind::Read { at, copied }) = demo.recording.kind(gesture) else { return false };
    let aimed = demo.recording.aimed(gesture);
    if aimed.and_then(|(_, on)| read(demo, draft, gesture, &on, on.inside(*at), copied.as_deref())).is_none() {
        let step = draft.steps.len();
        draft.warnings.push(msg!(
            "after step {step}, the pointer was on no value that can be read: one line, whole and not masked.",
            "après l'étape {step}, le pointeur n'était sur aucune valeur lisible : une ligne, entière et non masquée."
        ));
    }
    true
}

pub(super) fn read(
    demo: &DemoContext,
    draft: &mut Draft,
    gesture: usize,
    capture: &WindowCapture,
    point: Point,
    copied: Option<&str>,
) -> Option<()> {
    let (line, field) = line_at(demo.perception, capture, point)?;
    let span = match (copied, &field) {
        (Some(text), _) => nearest(TextSpan::saying(&line, text), point)?,
        (None, Some(_)) => TextSpan::whole(&line),
        (None, None) => pointed(demo, capture, &line, point),
    };
    let (value, values) = (copied.unwrap_or(span.text()), demo.values.clone());
    if draft.parameters.secrets().any(|secret| secret.value.as_deref().map(match_key) == Some(match_key(value))) {
        return None;
    }
    let around = |name: &str| Pattern::learn_around(&line.text, span.span.clone(), name, &values);
    let way = match &field {
        Some(field) => {
            Way { target: Some(targets::box_target(demo, capture, field.bounds, field.role, point)?), ..Way::default() }
        }
        None if around("").letters() >= 3 => Way::default(),
        None => way_to(demo, capture, &line),
    };
    let lead = lead_in(&line.text[..span.span.start]);
    let labels = way.target.as_ref().map_or([&*lead, ""], |target| [&target.label, &target.text]);
    let parameter = draft.parameters.add(&labels, ParameterKind::Read, value);
    let pattern = (!span.is_whole()).then(|| around(&parameter));
    let is_clear = |pattern: &Pattern| pattern.filled(&values).capture(&line.text, &parameter, &values).is_some();
    if span.certain(&capture.image, value).is_none() || !pattern.iter().all(is_clear) {
        let name = one_line(&parameter);
        draft.warnings.push(msg!(
            "« {name} » is hard to read there, so runs may stop at it.",
            "« {name} » est peu lisible à cet endroit : les exécutions risquent de s'y arrêter."
        ));
    }
    if copied.is_some() {
        draft.parameters.copied = Some(value.to_owned());
        let field = way.target.clone().filter(|_| field.is_some());
        draft.keyboard = field.map(|field| Keyboard::in_field(field, capture.id()));
    }
    open_hole(draft, &parameter, value);
    let Way { target, side, reach, row } = way;
    let lag = lag(demo, gesture, capture, &line);
    let action = Action::Read { parameter, pattern, side, reach, row, changes: lag.is_some() };
    let timeout = lag.filter(|lag| *lag > PROMPT).map(|lag| (lag * 3).as_secs().min(900) as u32 + 2);
    draft.steps.push(Step { timeout, ..Step::new(action, targets::window_ref(demo, &capture.tracked), target) });
    Some(())
}

/// How long after an input `line` came up, unless it was there from the start.
fn lag(demo: &DemoContext, gesture: usize, now: &WindowCapture, line: &Line) -> Option<Duration> {
    let has_it = |frame: usize| {
        demo.recording.capture(frame, now.id()).is_some_and(|then| {
            let view = demo.view(&then);
            view.lines
                .iter()
                .any(|old| old.bounds.overlaps(line.bounds) && with_ones(old, &then.image).text == line.text)
        })
    };
    let is_touched = |frame: &usize| {
        demo.recording.frames()[*frame]
            .changes
            .iter()
            .any(|(window, area)| *window == now.id() && area.overlaps(line.bounds))
    };
    let touched: Vec<usize> =
        (1..=demo.recording.before(gesture)).rev().filter(is_touched).take(MOST_REDRAWS).collect();
    let came =
        demo.recording.frames()[touched.into_iter().find(|frame| !has_it(frame - 1)).filter(|_| !has_it(0))?].time;
    let inputs = demo.recording.gestures.iter().filter(|input| !matches!(input.kind, GestureKind::Read { .. }));
    Some(
        inputs
            .rev()
            .find(|input| input.start <= came)
            .map_or(Duration::ZERO, |input| came.saturating_duration_since(input.end)),
    )
}

/// The step that brought the value up must not wait for this very one.
fn open_hole(draft: &mut Draft, parameter: &str, value: &str) {
    let Some(step) = draft.steps.iter_mut().rfind(|step| !step.effects.is_empty()) else { return };
    for effect in &mut step.effects {
        let (Effect::Appeared { text } | Effect::Opened { title: text } | Effect::Retitled { title: text }) = effect
        else {
            continue;
        };
        let opened = text.opened(parameter, value);
        if opened.letters() >= 3 {
            *text = opened;
        }
    }
    step.effects.sort_by_key(|effect| matches!(effect, Effect::Appeared { text } if text.to_string() == value));
}

/// A cell, or a line with a label of its own, is one value: « 12 rue Haute » is not the number 12.
fn pointed(demo: &DemoContext, capture: &WindowCapture, line: &Line, point: Point) -> TextSpan {
    let (view, part) = (demo.view(capture), TextSpan::pointed(line, point));
    let rest = line.text.replacen(part.text(), "", 1);
    let is_named = view.header_of(line.bounds).is_some()
        || label_of(&view, line, Side::Right).is_some_and(|label| label.text.ends_with(':'));
    if is_named && rest.contains(char::is_alphabetic) && !rest.contains(':') { TextSpan::whole(line) } else { part }
}

fn way_to(demo: &DemoContext, capture: &WindowCapture, line: &Line) -> Way {
    let (view, mut steady) = (demo.view(capture), targets::steady_view(demo, capture, None));
    steady.lines.retain(|other| other.bounds != line.bounds);
    let learn = |label: &Line| Some(learn_text(&capture.image, &steady, label, label.bounds.centre()));
    if let Some((header, row)) = cell_of(demo, &view, line) {
        return Way { target: learn(header), row: Some(row), ..Way::default() };
    }
    let is_steady = |(label, _): &(&Line, Side)| {
        steady.lines.iter().any(|own| own.bounds == label.bounds)
            && demo.values.iter().all(|(_, value)| similarity(&label.text, value) < MISREAD)
    };
    let labels = [Side::Right, Side::Below].map(|side| Some((label_of(&view, line, side)?, side)).filter(is_steady));
    let is_header = |label: &Line| view.header_of(line.bounds) == Some(&label.text);
    let best = labels.into_iter().flatten().min_by_key(|(label, _)| !label.text.ends_with(':') && !is_header(label));
    let Some((label, side)) = best else {
        let spot = learn_spot(&capture.image, &steady, line.bounds, line.bounds.centre());
        return Way { target: Some(Target { image: None, ..spot }), ..Way::default() };
    };
    // A shorter number that is set to the right begins later, but not after this one's end.
    let far = if side == Side::Right {
        line.bounds.right() - label.bounds.right()
    } else {
        line.bounds.bottom() - label.bounds.bottom()
    };
    Way { target: learn(label), side: Some(side), reach: Some((far / view.text_height + 1) as u32), row: None }
}

/// The header above a table's cell, and the parameter whose value names its row.
fn cell_of<'v>(demo: &DemoContext, view: &'v ParsedScreen, cell: &'v Line) -> Option<(&'v Line, String)> {
    let is_cell = |line: &&Line| view.header_of(line.bounds).is_some() || view.is_in_grid(line.bounds);
    let is_on_row = |(_, value): &&(String, String)| {
        let row = view.lines.iter().filter(|line| line.bounds != cell.bounds && same_row(line.bounds, cell.bounds));
        // A misread name must not pass for a label that every run would find.
        row.filter(is_cell).any(|line| similarity(&line.text, value) >= MISREAD)
    };
    let (row, _) = demo.values.iter().find(is_on_row)?.clone();
    let above = view.lines.iter().filter(|line| line.bounds.bottom() <= cell.bounds.y);
    let header = match view.header_of(cell.bounds).filter(|_| !view.is_in_grid(cell.bounds)) {
        Some(title) => above.filter(|line| line.text == title).min_by_key(|line| line.bounds.gap(cell.bounds) as i32),
        // A spreadsheet's own headers are letters.
        None => above
            .filter(|line| {
                is_cell(line) && line.text.len() > 2 && distance(line.bounds, Side::Below, cell.bounds).is_some()
            })
            .min_by_key(|line| line.bounds.y),
    };
    Some((header?, row))
}

/// The words that have `value` next on their `side`.
fn label_of<'v>(view: &'v ParsedScreen, value: &Line, side: Side) -> Option<&'v Line> {
    let farthest = view.text_height * if side == Side::Right { FARTHEST_LEFT } else { FARTHEST_ABOVE };
    let gaps = view.lines.iter().filter_map(|line| Some((line, distance(line.bounds, side, value.bounds)?)));
    let (label, _) = gaps.filter(|(_, gap)| *gap <= farthest).min_by_key(|(_, gap)| *gap)?;
    let is_data = view
        .holder_of(label.bounds)
        .is_some_and(|field| view.is_one_line(field.bounds) && !view.is_in_grid(field.bounds));
    let leads_there = beside(view, label.bounds, side).is_some_and(|(next, _)| next.bounds == value.bounds);
    (leads_there && !is_data && Pattern::learn(&label.text, &[]).letters() >= 2).then_some(label)
}

pub(super) fn nearest(excerpts: Vec<TextSpan>, point: Point) -> Option<TextSpan> {
    excerpts.into_iter().min_by_key(|own| own.bounds().gap(Rect::new(point.x, point.y, 1, 1)) as i32)
}

/// The words just before a value, to name it by.
fn lead_in(before: &str) -> String {
    let is_break = |sign: char| sign.is_ascii_digit() || ",;:(".contains(sign);
    let clause = before.trim_end_matches([' ', ':', '#', '(']).rsplit(is_break).next().unwrap_or_default();
    let words: Vec<&str> = clause.rsplit(". ").next().unwrap_or_default().split_whitespace().collect();
    words[words.len().saturating_sub(WORDS_IN_A_NAME)..].join(" ")
}
