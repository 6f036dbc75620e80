//! What some gestures were seen to do.

use super::DemoContext;
use crate::demonstration::GestureKind;
use crate::perception::diff::{Change, Text, between, is_progress, tells_time};
use lea_core::text::{match_key, speaks_of_error, speaks_of_saving};
use lea_core::{Effect, Format, Key, Pattern, Rect, names_a_date};
use std::ops::Range;
use std::time::Duration;

/// One is enough at replay; a few cover texts that turn out to be data.
const MOST_APPEARED: usize = 6;
const MOST_OF_OTHER_KINDS: usize = 3;
/// Lines closer than this many pixels are one block of text.
const BLOCK_GAP: f32 = 90.0;
const MOST_IN_A_BLOCK: usize = 40;
const DOUBTFUL: f32 = 0.35;
/// A step that was this slow gets more than the usual ten seconds.
const SLOW: Duration = Duration::from_secs(3);
/// So does a confirmation that was this slow, or the last run's would be trusted before this run's refusal could come.
const SLOW_CONFIRMATION: Duration = Duration::from_secs(1);

/// Seconds to wait for `effects`, if the first of them came so late that the usual time may not do.
pub(crate) fn timeout(demo: &DemoContext, gestures: &Range<usize>, effects: &[Effect]) -> Option<u32> {
    let (recording, last) = (demo.recording, &demo.recording.gestures[gestures.end - 1]);
    let slow = if effects.iter().any(Effect::says_saved) { SLOW_CONFIRMATION } else { SLOW };
    let (early, after) = (recording.showing_at(last.end + slow), recording.after(gestures.end - 1));
    let is_slow =
        early < after && effects.first().is_some_and(|main| !effects_until(demo, gestures, early).contains(main));
    is_slow.then(|| ((recording.frames()[after].time - last.end).as_secs() as u32 * 3 + 3).clamp(12, 900))
}

pub(crate) fn of(demo: &DemoContext, gestures: Range<usize>) -> Vec<Effect> {
    let (first, last) = (demo.recording.before(gestures.end - 1), demo.recording.after(gestures.end - 1));
    let mut effects = effects_until(demo, &gestures, last);
    // A toast may be gone by the time the person goes on. It is looked for in the frame that lasted longest.
    if !effects.iter().any(Effect::says_saved) {
        let is_answered =
            effects.iter().any(|effect| matches!(effect, Effect::Appeared { .. } | Effect::Opened { .. }));
        let frames = demo.recording.frames();
        let notable: Vec<usize> = (first + 1..=last).filter(|frame| !frames[*frame].changes.is_empty()).collect();
        let mut lasting: Vec<&[usize]> = notable
            .windows(2)
            .filter(|pair| frames[pair[1]].time - frames[pair[0]].time > Duration::from_millis(500))
            .collect();
        lasting.reverse();
        let passing = lasting.iter().take(4).flat_map(|pair| effects_until(demo, &gestures, pair[0]));
        let is_message = |effect: &Effect| matches!(effect, Effect::Appeared { text } if text.letters() >= 3 && !is_progress(&text.to_string()));
        let toast = passing.filter(is_message).find(|effect| {
            !is_answered || effect.says_saved() || is_telling(effect) && !effects.iter().any(is_telling)
        });
        if toast.as_ref().is_some_and(is_telling) {
            effects.retain(|effect| !matches!(effect, Effect::Appeared { .. }) || is_telling(effect));
        }
        effects.splice(0..0, toast);
    }
    drop_tip(demo, &gestures, &mut effects);
    // What lay under a dialog, or shows there now, is no word of the application's.
    if effects.iter().any(|effect| matches!(effect, Effect::Closed { .. })) {
        effects.retain(|effect| match effect {
            Effect::Appeared { text } => {
                let is_tally = is_sum(text, &demo.values) || text.to_string().matches("{#}").count() > 1;
                effect.says_saved() || (is_telling(effect) && !is_tally)
            }
            _ => true,
        });
    }
    // Any one effect passes the step, and the texts around a confirmation may come without it.
    if effects.iter().any(Effect::says_saved) {
        effects.retain(|effect| !matches!(effect, Effect::Appeared { .. }) || is_telling(effect));
    }
    effects
}

/// Whether `text` repeats only amounts with decimals. A whole number may be a record's.
fn is_sum(text: &Pattern, values: &[(String, String)]) -> bool {
    let is_amount = |value: &str| value.contains(['.', ',']) && Format::Number.accepts(value, value);
    let mut names = text.parameters().peekable();
    names.peek().is_some() && names.all(|name| values.iter().any(|(own, value)| own == name && is_amount(value)))
}

/// A lone line that came only once the pointer was on the next control is that control's tip.
fn drop_tip(demo: &DemoContext, gestures: &Range<usize>, effects: &mut Vec<Effect>) {
    let (recording, is_text) = (demo.recording, |effect: &&Effect| matches!(effect, Effect::Appeared { .. }));
    let Ok([tip]) = <[Effect; 1]>::try_from(effects.iter().filter(is_text).cloned().collect::<Vec<_>>()) else {
        return;
    };
    let Some(next) = recording.kind(gestures.end).and_then(GestureKind::pressed_at) else { return };
    let arrival = recording.before_hover(gestures.end, Rect::new(next.x, next.y, 1, 1).grown(16));
    let has_moved =
        recording.kind(gestures.end - 1).and_then(GestureKind::pressed_at).is_some_and(|at| at.distance(next) > 30.0);
    let is_later = arrival > recording.before(gestures.end - 1) && arrival < recording.after(gestures.end - 1);
    if has_moved && is_later && !is_telling(&tip) && !effects_until(demo, gestures, arrival).contains(&tip) {
        effects.retain(|effect| *effect != tip);
    }
}

/// A text that confirms, objects, or repeats a value. Any other may be somebody's data.
pub(crate) fn is_telling(effect: &Effect) -> bool {
    let says_more = |text: &Pattern| text.parameters().next().is_some() || speaks_of_error(&text.to_string());
    effect.says_saved() || matches!(effect, Effect::Appeared { text } if says_more(text))
}

fn effects_until(demo: &DemoContext, gestures: &Range<usize>, frame: usize) -> Vec<Effect> {
    let frames = demo.recording.frames();
    let mut changes = between(
        demo.perception,
        &frames[demo.recording.before(gestures.start)].snapshot(),
        &frames[frame].snapshot(),
        demo.touched,
    );
    keep_main_message(demo, &mut changes, gestures.start);
    let by_key =
        matches!(demo.recording.kind(gestures.start), Some(GestureKind::Key(chord)) if chord.key == Key::Escape);
    // Next time it would be misread in another way.
    let is_doubtful = |text: &Text| {
        let view = demo.recording.capture(frame, text.window).map(|own| demo.view(&own));
        let line = view.as_ref().and_then(|view| view.lines.iter().find(|line| line.bounds == text.bounds));
        line.is_some_and(|line| line.words.iter().all(|word| word.confidence < DOUBTFUL))
    };
    changes.retain(|change| match change {
        Change::Appeared(text) | Change::Vanished(text) => {
            !is_restless(demo, text)
                && !is_garbled(&text.text)
                && !is_doubtful(text)
                && !is_part_of_a_value(demo, &text.text)
        }
        _ => true,
    });
    effects_of(changes, &demo.echoes, by_key)
}

/// Any one taught text will pass the step, so they must all come from its answer, and none from something
/// that comes up whatever the answer, such as a browser's offer to save a password. The answer is the block
/// of new text that is in a new window, or repeats a value, or else lies nearest to the input.
fn keep_main_message(demo: &DemoContext, changes: &mut Vec<Change>, gesture: usize) {
    let Some((_, capture)) = demo.recording.aimed(gesture) else { return };
    let origin = match demo.recording.gestures[gesture].kind {
        GestureKind::Click { at, .. } | GestureKind::Drag { to: at, .. } => {
            Some(Rect::new(0, 0, 1, 1).moved(capture.inside(at)))
        }
        _ => demo.touched.last().map(|(_, field)| *field),
    };
    let is_typed = demo.keyboard.is_none() && demo.recording.gestures[gesture].kind.pressed_at().is_none();
    let (values, first) = (&demo.values, demo.recording.frames()[demo.recording.before(0)].snapshot());
    let lines: Vec<&Text> = changes
        .iter()
        .filter_map(|change| if let Change::Appeared(line) = change { Some(line) } else { None })
        .collect();
    let remoteness = |line: &&&Text| {
        let pattern = Pattern::learn(&line.text, values);
        let is_new_window = !demo.recording.frames()[demo.recording.before(gesture)].has(line.window);
        let is_echo = pattern.letters() >= 3 && pattern.parameters().next().is_some();
        let confirms = speaks_of_saving(&line.text) && !line.is_data;
        let is_uncovered = first.get(line.window).is_some_and(|then| {
            demo.view(then).lines.iter().any(|old| old.text == line.text && old.bounds.overlaps(line.bounds))
        });
        (
            pattern.letters() < 3,
            !confirms,
            !is_new_window,
            !is_echo,
            // What takes the place of a prompt is its answer, whatever data came with it.
            !(is_typed && origin.is_some_and(|origin| origin.gap(line.bounds) <= origin.height as f32 * 2.0)),
            is_uncovered,
            origin.map_or(0, |origin| origin.gap(line.bounds) as i32),
        )
    };
    let Some(mut block) =
        lines.iter().filter(|line| !is_restless(demo, line)).min_by_key(remoteness).map(|first| vec![(*first).clone()])
    else {
        return;
    };
    let joins = |line: &Text, block: &[Text]| {
        !block.contains(line)
            && block.iter().any(|other| other.window == line.window && other.bounds.gap(line.bounds) <= BLOCK_GAP)
    };
    while let Some(next) = lines.iter().find(|line| block.len() < MOST_IN_A_BLOCK && joins(line, &block)) {
        block.push((*next).clone());
    }
    changes.retain(
        |change| !matches!(change, Change::Appeared(line) if !block.contains(line) && !speaks_of_error(&line.text)),
    );
}

/// As a file's name is of its path. It will differ next time, in a way that no pattern tells.
fn is_part_of_a_value(demo: &DemoContext, text: &str) -> bool {
    let (text, values) = (match_key(text), || demo.values.iter().map(|(_, value)| match_key(value)));
    text.len() >= 4 && values().any(|value| value.contains(&text)) && values().all(|value| value != text)
}

/// A few signs that a cursor or an icon has made of a short word.
fn is_garbled(text: &str) -> bool {
    text.chars().count() <= 4 && text.contains(['[', ']', '|', '{', '}', '\u{fffd}'])
}

/// A clock, a countdown, a caret's position: a number that also moves when nothing is being committed.
fn is_restless(demo: &DemoContext, text: &Text) -> bool {
    let shape = |text: &str| match_key(&Pattern::learn(text, &[]).to_string());
    if text.replaces.as_deref().map(shape) != Some(shape(&text.text)) {
        return false;
    }
    let unprompted = demo.recording.frames().iter().skip(1).filter(|frame| {
        let cause = demo.recording.gestures.iter().rfind(|gesture| gesture.start <= frame.time);
        cause.is_none_or(|cause| {
            matches!(cause.kind, GestureKind::Text(_)) || frame.time > cause.end + Duration::from_millis(1200)
        })
    });
    let moves = unprompted.filter(|frame| {
        frame.changes.iter().any(|(window, area)| *window == text.window && text.bounds.grown(8).encloses(*area))
    });
    tells_time(&text.text) || moves.count() >= 2
}

/// The most telling of `changes` first. A menu that closes counts only when a key closed it.
pub(crate) fn effects_of(changes: Vec<Change>, values: &[(String, String)], by_key: bool) -> Vec<Effect> {
    let learn = |text: &str| Pattern::learn(text, values);
    let mut ranked: Vec<(usize, Effect)> = Vec::new();
    for change in changes {
        let (rank, effect) = match change {
            Change::Opened(title) => (0, Effect::Opened { title: learn(&title) }),
            Change::Closed(title) => (2, Effect::Closed { title: learn(&title) }),
            // A star that comes is late news of typing; one that goes means "saved", whatever the document.
            Change::Retitled { from, to } if to.replace('*', "").trim() == from.trim() => continue,
            Change::Retitled { from, to } if from.replace('*', "").trim() == to.trim() => {
                (3, Effect::Retitled { title: Pattern::anything() })
            }
            Change::Retitled { from, to } if tells_time(&to) && learn(&from) == learn(&to) => continue,
            Change::Retitled { to, .. } => (3, Effect::Retitled { title: learn(&to) }),
            Change::Appeared(text) | Change::Vanished(text) if names_a_date(&text.text) => {
                continue;
            }
            Change::Appeared(text) => {
                // A total that was brought up to date equals the first record's amount by chance.
                let is_total = text.replaces.is_some()
                    && !(speaks_of_saving(&text.text) || text.text.ends_with('?'))
                    && is_sum(&learn(&text.text), values);
                let pattern = if is_total { Pattern::learn(&text.text, &[]) } else { learn(&text.text) };
                let rank = match (pattern.letters() >= 3, pattern.parameters().next().is_some()) {
                    // Kept above all, or replay would take it for an error that the demonstration did not show.
                    _ if speaks_of_error(&text.text) && !text.is_data => 1,
                    (true, _) if !text.is_data => 1 + 3 * usize::from(pattern.letters() < 5),
                    (_, true) => 5,
                    (true, _) => 6,
                    (false, false) => 9,
                };
                (rank, Effect::Appeared { text: pattern })
            }
            Change::Vanished(text)
                if learn(&text.text).letters() < 3
                    || text.replaces.as_deref().map(learn) == Some(learn(&text.text)) =>
            {
                continue;
            }
            Change::Vanished(text) => (8, Effect::Vanished { text: learn(&text.text) }),
            Change::Emptied(label) => (7, Effect::Emptied { label }),
            Change::Filled { label, .. } => (5, Effect::Filled { label }),
            // Every choice in a menu closes it, dead or not; and suggestions pop up as they please.
            Change::MenuClosed if !by_key => continue,
            Change::MenuClosed => (8, Effect::MenuClosed {}),
            Change::MenuOpened => (8, Effect::MenuOpened {}),
        };
        if ranked.iter().all(|(_, other)| *other != effect) {
            ranked.push((rank, effect));
        }
    }
    ranked.sort_by_key(|(rank, effect)| {
        (*rank, !matches!(effect, Effect::Appeared { text } if text.parameters().next().is_some()))
    });
    let mut effects: Vec<Effect> = Vec::new();
    for (rank, effect) in ranked {
        let alike =
            effects.iter().filter(|other| std::mem::discriminant(*other) == std::mem::discriminant(&effect)).count();
        let has_room = match &effect {
            // A bare number that moves is the last resort.
            Effect::Appeared { .. } if rank == 9 => effects.is_empty(),
            Effect::Appeared { text } => alike < MOST_APPEARED || speaks_of_error(&text.to_string()),
            Effect::MenuOpened {} => effects.is_empty(),
            _ => alike < MOST_OF_OTHER_KINDS,
        };
        effects.extend(has_room.then_some(effect));
    }
    effects
}
