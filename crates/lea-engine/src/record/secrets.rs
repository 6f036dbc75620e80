//! Takes the secrets out of a demonstration: from its keys, its titles and its pictures.
//!
//! A task does not hold its secrets, so they are known by elimination, and any doubt makes a secret.

use super::Demonstration;
use crate::demonstration::{Frame, FrameStore};
use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::{Snapshot, WindowCapture};
use lea_core::text::{fold, match_key, similarity};
use lea_core::{Action, Image, Key, ParameterKind, Rect, Task};
use lea_desktop::{Event, UserEvent, WindowId};
use lea_vision::{Line, Word, background, count_bullets};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// One letter for each secret, so that a password and its confirmation stay equal and two passwords stay apart.
const STAND_INS: &str = "xqzjkwvyfghbdmnprtacesu";
/// A shorter text shows everywhere by chance, and may be keys that are commands.
const SHORTEST: usize = 3;
/// How long the last key may take to show.
const ECHO: Duration = Duration::from_millis(900);
/// How like a secret a word must be read to be taken for it.
const ALIKE: f32 = 0.7;

/// Keys that were typed in a row, with their corrections.
struct Typing {
    events: Range<usize>,
    window: WindowId,
    /// What they leave, as far as Backspace tells.
    text: String,
    /// From the first key to the next gesture, or to the echo of the last key.
    time: Range<Instant>,
}

struct Secret {
    typing: Typing,
    stand_in: char,
    /// Where it was seen to be typed.
    area: Option<Rect>,
    /// The task holds the same text as a plain value, so it may stay in pictures and titles.
    is_also_plain: bool,
}

pub(super) fn without_secrets(shown: &Demonstration, task: Option<&Task>) -> Demonstration {
    let cache = PerceptionCache::default();
    let secrets = find_secrets(shown, task, &cache);
    let mut events = shown.events.clone();
    for Secret { typing, stand_in, .. } in &secrets {
        for heard in &mut events[typing.events.clone()] {
            if let Event::Typed(text) = &mut heard.event {
                *text = text.chars().map(|_| *stand_in).collect();
            }
        }
    }
    let (mut windows, mut frame_store) = (shown.windows.clone(), FrameStore::default());
    windows
        .iter_mut()
        .for_each(|named| secrets.iter().for_each(|own| own.hide_in_title(&mut named.window.title, false)));
    for frame in shown.frame_store.frames() {
        let captures = frame.snapshot().0.into_iter().map(|capture| hide(capture, frame.time, &secrets, &cache));
        frame_store.restore(Snapshot(captures.collect()), frame.time);
    }
    // A tree may tell a secret, or a part of one, in any of its texts.
    let first_secret = secrets.first().map(|secret| secret.typing.time.start);
    let trees = shown.trees.iter().filter(|tree| first_secret.is_none_or(|time| tree.time < time)).cloned().collect();
    Demonstration {
        windows,
        frame_store,
        events,
        trees,
        warnings: shown.warnings.clone(),
        head_start: Default::default(),
    }
}

fn find_secrets(shown: &Demonstration, task: Option<&Task>, cache: &PerceptionCache) -> Vec<Secret> {
    let (mut secrets, mut texts) = (Vec::new(), Vec::new());
    for typing in typings(&shown.events) {
        let frames = shown.frame_store.frames();
        let [first, end] =
            [typing.time.start, typing.time.end].map(|time| frames.partition_point(|own| own.time < time));
        let changes = frames[first..end].iter().flat_map(|frame| &frame.changes);
        let area = changes.filter(|(window, _)| *window == typing.window).map(|(_, area)| *area).reduce(Rect::union);
        let is_masked =
            frames[first..end].last().is_none_or(|last| !shows_clear_text(&typing, &frames[first..end], last, cache));
        let is_also_plain = task.is_some_and(|task| holds_value(task, &typing.text));
        let is_plain = task.is_some_and(|task| {
            let has_secret = task.parameters.iter().any(|parameter| parameter.kind == ParameterKind::Secret);
            is_command(task, &typing.text)
                || if has_secret { is_also_plain && !is_masked } else { is_also_plain || !is_masked }
        });
        if !is_plain {
            if !texts.contains(&typing.text) {
                texts.push(typing.text.clone());
            }
            let rank = texts.iter().take_while(|text| **text != typing.text).count();
            let stand_in = STAND_INS.chars().cycle().nth(rank).unwrap_or('x');
            secrets.push(Secret { typing, stand_in, area, is_also_plain });
        }
    }
    secrets
}

fn typings(events: &[UserEvent]) -> Vec<Typing> {
    let (mut all, mut open) = (Vec::new(), None::<Typing>);
    for (index, heard) in events.iter().enumerate().filter(|(_, heard)| !matches!(heard.event, Event::Moved(_))) {
        let goes_on = match heard.event {
            Event::Typed(_) => true,
            Event::Key(chord) => {
                matches!(chord.key, Key::Backspace | Key::Delete | Key::Left | Key::Right | Key::Home | Key::End)
            }
            _ => false,
        };
        if let Some(mut ended) = open.take_if(|typing| !goes_on || Some(typing.window) != heard.window) {
            ended.time.end = ended.time.end.min(heard.time).max(ended.time.start);
            all.push(ended);
        }
        if let (None, Event::Typed(_), Some(window)) = (&open, &heard.event, heard.window) {
            open = Some(Typing { events: index..index, window, text: String::new(), time: heard.time..heard.time });
        }
        if let Some(typing) = &mut open {
            (typing.events.end, typing.time.end) = (index + 1, typing.time.end.max(heard.time + ECHO));
            match &heard.event {
                Event::Typed(text) => typing.text.push_str(text),
                Event::Key(chord) if chord.key == Key::Backspace => drop(typing.text.pop()),
                _ => {}
            }
        }
    }
    all.into_iter().chain(open).collect()
}

/// Whether letters or digits came up during `frames`, and no bullets. A strength meter may show beside bullets.
fn shows_clear_text(typing: &Typing, frames: &[Arc<Frame>], last: &Frame, cache: &PerceptionCache) -> bool {
    let (mut has_text, mut has_bullets) = (false, false);
    for capture in last.snapshot().0 {
        let changes = || frames.iter().flat_map(|frame| &frame.changes).filter(|(window, _)| *window == capture.id());
        let view = cache.view(&capture);
        for word in view.lines.iter().flat_map(|line| &line.words) {
            let is_new = changes().any(|(_, area)| area.overlaps(word.bounds));
            has_bullets |=
                is_new && count_bullets(&word.text).is_some_and(|count| count >= typing.text.len().min(SHORTEST));
            has_text |= is_new && word.text.contains(char::is_alphanumeric);
        }
    }
    has_text && !has_bullets
}

/// Whether `text` is one of the task's plain values or a part of one, as the letters that bring up a suggestion are.
fn holds_value(task: &Task, text: &str) -> bool {
    let letters = |text: &str| fold(text).replace(|sign: char| !sign.is_alphanumeric(), "");
    let mut values = task.parameters.iter().filter_map(|parameter| parameter.value.as_deref());
    !text.is_empty()
        && values
            .any(|value| value.contains(text) || (!letters(text).is_empty() && letters(value).contains(&letters(text))))
}

/// Whether `text` is a space, which ticks a box, or a few keys that the task presses.
fn is_command(task: &Task, text: &str) -> bool {
    let is_pressed = |sign: char| {
        let key = Key::Character(sign.to_ascii_lowercase());
        task.all_steps()
            .any(|step| matches!(&step.action, Action::Key { keys } if keys.iter().any(|own| own.key == key)))
    };
    (1..SHORTEST).contains(&text.chars().count()) && text.chars().all(|sign| sign == ' ' || is_pressed(sign))
}

/// `capture`, as it showed at `time`, with what reveals a secret painted over.
fn hide(capture: WindowCapture, time: Instant, secrets: &[Secret], cache: &PerceptionCache) -> WindowCapture {
    let (mut tracked, mut image) = (capture.tracked.clone(), Image::clone(&capture.image));
    for secret in secrets.iter().filter(|secret| !secret.is_also_plain) {
        let is_being_typed = secret.typing.time.contains(&time) && secret.typing.window == capture.id();
        secret.hide_in_title(&mut tracked.window.title, is_being_typed);
        if time >= secret.typing.time.start {
            for word in
                cache.view(&capture).lines.iter().flat_map(|line| secret.words_in(line, &capture, is_being_typed))
            {
                let area = word.bounds.grown(1).intersection(image.bounds());
                image.fill(area, background(&capture.image, area.grown(2).intersection(capture.image.bounds())));
            }
        }
    }
    WindowCapture::new(tracked, image)
}

impl Secret {
    /// The words of `line` that may show the secret, or the part of it that was typed by then.
    fn words_in<'a>(&self, line: &'a Line, capture: &WindowCapture, is_being_typed: bool) -> Vec<&'a Word> {
        let secret = match_key(&self.typing.text);
        let is_telling = secret.chars().count() >= SHORTEST;
        let is_in_line = is_telling && match_key(&line.text).contains(&secret);
        let reveals = |word: &&Word| {
            let key = match_key(&word.text);
            let is_in_place =
                capture.id() == self.typing.window && self.area.is_some_and(|area| area.overlaps(word.bounds));
            count_bullets(&word.text).is_none()
                && ((is_in_place && is_being_typed)
                    || ((is_in_place || is_in_line) && secret.contains(&key))
                    || (is_telling && (key.contains(&secret) || similarity(&key, &secret) >= ALIKE)))
        };
        line.words.iter().filter(reveals).collect()
    }

    fn hide_in_title(&self, title: &mut String, is_being_typed: bool) {
        let signs: Vec<char> = self.typing.text.chars().collect();
        let shortest = if is_being_typed { SHORTEST } else { signs.len().max(SHORTEST) };
        for length in (shortest..=signs.len()).rev().filter(|_| !self.is_also_plain) {
            *title = title.replace(&String::from_iter(&signs[..length]), &self.stand_in.to_string().repeat(length));
        }
    }
}
