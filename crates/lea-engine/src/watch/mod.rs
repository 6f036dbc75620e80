//! Watches a person at work, with no start or end marked, and turns what they do into steps. It sends nothing
//! until it takes a turn.

mod assist;
mod capture_thread;
mod preview;

pub use preview::Preview;

use crate::compile::{Segment, Setting};
use crate::demonstration::recording::Recording;
use crate::demonstration::{GestureBuilder, GestureKind};
use crate::driver::controls::toggle::TICK_DRAWN;
use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::Snapshot;
use crate::prepared::windows::NamedWindow;
use capture_thread::{CaptureEvent, CaptureThread, locked};
use lea_core::{Chord, Error, Key, Observation, Rect, Result, TaskWindow};
use lea_desktop::{Desktop, Event, UserEvent, Window};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// How long a key is given to show, and how seldom a value is looked at again while it is typed.
const ECHO: Duration = Duration::from_millis(35);
const WHILE_TYPING: Duration = Duration::from_millis(300);
/// Changes that come this long after the last gesture no longer bear on what it was.
const AFTERMATH: Duration = Duration::from_secs(2);
/// For the picture from before the pointer came.
const FRAMES_SPARED: usize = 12;
const PATH_KEPT: usize = 4000;
const KEYS_TIMED: usize = 9;

pub struct Watcher {
    /// For its clock.
    desktop: Arc<dyn Desktop>,
    capturer: Arc<Mutex<CaptureThread>>,
    news: Receiver<CaptureEvent>,
    windows: Vec<TaskWindow>,
    builder: GestureBuilder,
    segment: Segment,
    perception: PerceptionCache,
    /// When the episode should be sketched again, and when it last was.
    due: Option<Instant>,
    sketched: Instant,
    has_changed: bool,
    is_unread: bool,
    /// One moment, and its date.
    epoch: (Instant, i64),
    /// A key that answered Léa, and until when it may still be heard.
    answer: Option<(Chord, Instant)>,
    key_times: Vec<Instant>,
    pub heard_stop_key: bool,
}

/// What the person did, in any window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    None,
    Pointer,
    Key,
}

impl Watcher {
    /// What `builder` sends is not heard. `parser` is the same desktop, opened again, since a run waits on its own.
    pub fn start(
        input: Arc<dyn Desktop>,
        parser: Box<dyn Desktop>,
        mut named: Vec<NamedWindow>,
        allows: impl Fn(&Window) -> Result<()> + Send + 'static,
    ) -> Result<Self> {
        let desktop = input.clone();
        let mut seen = std::collections::HashSet::new();
        named.retain(|named| seen.insert(named.window.id));
        let windows: Vec<TaskWindow> = named.iter().map(|own| own.describe(&[&own.window.title], &[])).collect();
        let capturer = CaptureThread::new(parser, named.into_iter().zip(windows.clone()).collect(), Box::new(allows))?;
        let (capturer, listening, (tell, news)) = (Arc::new(Mutex::new(capturer)), input.listen()?, channel());
        let (rolling, thread) = (Arc::downgrade(&capturer), std::thread::Builder::new().name("camera".into()));
        thread.spawn(move || capture_thread::roll(&rolling, &*input, listening, &tell)).map_err(Error::internal)?;
        let (builder, segment, perception, due, answer, key_times) = Default::default();
        let (sketched, epoch) = (desktop.now(), epoch(desktop.now()));
        let (has_changed, is_unread, heard_stop_key) = (true, true, false);
        Ok(Self {
            desktop,
            capturer,
            news,
            windows,
            builder,
            segment,
            perception,
            due,
            sketched,
            has_changed,
            is_unread,
            epoch,
            answer,
            key_times,
            heard_stop_key,
        })
    }

    /// Waits for something to happen, `wait` at most, and only takes note of it.
    pub fn listen(&mut self, wait: Duration) -> Result<Input> {
        let wait = self.due.map_or(wait, |due| wait.min(due.saturating_duration_since(self.desktop.now())));
        let first = self.news.recv_timeout(wait).ok();
        let mut input = Input::None;
        for news in first.into_iter().chain(self.news.try_iter()).collect::<Vec<_>>() {
            match news {
                CaptureEvent::UserEvent(heard) => input = input.max(self.hear(&heard)),
                CaptureEvent::Changed => {
                    (self.has_changed, self.is_unread) = (true, true);
                    if self.builder.gestures.last().is_some_and(|last| self.desktop.since(last.end) < AFTERMATH) {
                        self.plan_sketch();
                    }
                }
                CaptureEvent::StopKey => self.heard_stop_key = true,
                CaptureEvent::Lost(error) => return Err(error),
            }
        }
        if self.has_stale_presumption() {
            self.plan_sketch();
        }
        Ok(input)
    }

    /// `chord` was taken as an answer at some time after `since`, and never reached the application.
    pub fn unhear(&mut self, chord: Chord, since: Instant) {
        self.answer = Some((chord, self.desktop.now()));
        while self.builder.gestures.last().is_some_and(|last| last.start >= since && is_key(&last.kind, chord)) {
            self.builder.gestures.pop();
            self.due = Some(self.desktop.now());
        }
        self.key_times.retain(|time| *time < since);
    }

    /// The steps since the last that `digest` gave, as they look for now. `None` while neither they nor the windows
    /// have changed, and in the middle of a click or a word.
    pub fn glance(&mut self) -> Option<Vec<Observation>> {
        if self.builder.is_pressing() || self.due.is_some_and(|due| due > self.desktop.now()) {
            return None;
        }
        self.sketch();
        std::mem::take(&mut self.has_changed).then(|| self.open_steps())
    }

    pub fn open_steps(&self) -> Vec<Observation> {
        self.segment.steps(&Setting {
            perception: &self.perception,
            windows: &self.windows,
            now: self.desktop.now(),
            date: &date(self.epoch),
        })
    }

    /// Does a little of the work that can wait. Gives the steps that it has settled for good, or `None` if there
    /// was nothing to do.
    pub fn digest(&mut self) -> Option<Vec<Observation>> {
        if self.due.is_some() || self.builder.is_pressing() {
            return None;
        } else if self.builder.gestures.is_empty() {
            self.epoch = epoch(self.desktop.now());
            self.trim();
            // So that the first step of a routine finds its window read.
            if std::mem::take(&mut self.is_unread) {
                self.snapshot().0.iter().for_each(|capture| drop(self.perception.view(capture)));
            }
            return None;
        }
        let recording = self.recording();
        let has_settled = self.segment.settle(
            &recording,
            &Setting {
                perception: &self.perception,
                windows: &self.windows,
                now: self.desktop.now(),
                date: &date(self.epoch),
            },
            false,
        );
        self.end_episode(&recording, false).or(has_settled.then(Vec::new))
    }

    /// Settles all that the person has done so far.
    pub fn flush(&mut self) -> Vec<Observation> {
        let mut all = Vec::new();
        self.due = Some(self.desktop.now());
        loop {
            self.sketch();
            let recording = self.recording();
            let has_settled = self.segment.settle(
                &recording,
                &Setting {
                    perception: &self.perception,
                    windows: &self.windows,
                    now: self.desktop.now(),
                    date: &date(self.epoch),
                },
                true,
            );
            all.extend(self.end_episode(&recording, !has_settled).into_iter().flatten());
            if !has_settled {
                return all;
            }
        }
    }

    /// While paused, she neither looks nor listens, except for the stop key.
    pub fn pause(&mut self, is_paused: bool) -> Result<()> {
        locked(&self.capturer).is_paused = is_paused;
        self.refresh()
    }

    /// Those that show now.
    pub fn bounds(&self) -> Vec<Rect> {
        self.snapshot().0.iter().map(|capture| capture.tracked.window.bounds).collect()
    }

    /// The time now, on the clock of the observations.
    pub fn now(&self) -> i64 {
        date(self.epoch)(self.desktop.now())
    }

    /// The person is neither typing nor clicking, and what they last did has been looked at. A slow typist is given
    /// longer.
    pub fn is_at_rest(&self) -> bool {
        let mut gaps: Vec<Duration> = self.key_times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort();
        let usual = gaps.get(gaps.len() / 2).map_or(Duration::from_millis(800), |gap| *gap * 4);
        let is_a_note = self.segment.field().is_some_and(|(_, field)| field.multiline);
        let pause = usual.clamp(Duration::from_millis(500), Duration::from_millis(1500)) * (1 + u32::from(is_a_note));
        self.due.is_none()
            && !self.builder.is_pressing()
            && self.key_times.last().is_none_or(|last| self.desktop.since(*last) > pause)
    }

    /// For a wait that must end when the person does anything.
    pub fn is_undisturbed(&self) -> impl Fn() -> bool + use<> {
        let (capturer, since) = (self.capturer.clone(), self.desktop.now());
        move || locked(&capturer).touched <= since
    }

    /// Takes a picture now, and stays alert.
    pub fn refresh(&mut self) -> Result<()> {
        let mut capturer = locked(&self.capturer);
        capturer.wake();
        self.has_changed = true;
        capturer.look().map(drop)
    }

    fn hear(&mut self, heard: &UserEvent) -> Input {
        let kind = match &heard.event {
            Event::Key(chord) => Some(GestureKind::Key(*chord)),
            Event::Typed(text) => Some(GestureKind::Text(text.clone())),
            _ => None,
        };
        if self.answer.zip(kind.as_ref()).is_some_and(|((chord, until), own)| heard.time <= until && is_key(own, chord))
        {
            return Input::None;
        }
        self.builder.hear(heard);
        let input = match heard.event {
            Event::Moved(_) | Event::Missed => return Input::None,
            // Ctrl, Alt or Shift alone may be the start of an answer.
            Event::Started if heard.window.is_some() => return Input::None,
            Event::Key(_) | Event::Typed(_) | Event::Started => Input::Key,
            Event::Pressed { .. } | Event::Released { .. } | Event::Scrolled { .. } => Input::Pointer,
        };
        match input {
            Input::Key => self.key_times.push(heard.time),
            _ => self.key_times.clear(),
        }
        self.key_times.drain(..self.key_times.len().saturating_sub(KEYS_TIMED));
        self.plan_sketch();
        input
    }

    /// A click that was presumed to tick a box may have done nothing, and then no news comes.
    fn has_stale_presumption(&self) -> bool {
        let mut clicks = self.builder.gestures.iter().filter(|own| matches!(own.kind, GestureKind::Click { .. }));
        clicks.any(|click| (self.sketched..self.desktop.now()).contains(&(click.end + TICK_DRAWN)))
    }

    fn plan_sketch(&mut self) {
        let due = match &self.builder.gestures[..] {
            [.., last] if matches!(last.kind, GestureKind::Text(_)) && last.start > self.sketched => {
                let is_begun = self
                    .builder
                    .gestures
                    .iter()
                    .rev()
                    .take_while(|own| matches!(own.kind, GestureKind::Text(_)))
                    .any(|own| own.start < self.sketched);
                (last.end + ECHO).max(if is_begun { self.sketched + WHILE_TYPING } else { self.sketched })
            }
            _ => self.desktop.now(),
        };
        self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
    }

    fn sketch(&mut self) {
        if self.due.take().is_some() {
            let mut recording = self.recording();
            (self.sketched, self.has_changed) = (self.desktop.now(), true);
            self.segment.sketch(&mut recording, &self.perception, self.sketched);
            self.builder.gestures = recording.gestures;
        }
    }

    fn end_episode(&mut self, recording: &Recording, now: bool) -> Option<Vec<Observation>> {
        let setting = Setting {
            perception: &self.perception,
            windows: &self.windows,
            now: self.desktop.now(),
            date: &date(self.epoch),
        };
        let ended = self.segment.end(recording, &setting, now)?;
        self.builder.gestures.drain(..ended.gestures);
        self.trim();
        self.due = Some(self.desktop.now());
        Some(ended.observations)
    }

    fn trim(&mut self) {
        let first = self.builder.gestures.first().map_or_else(|| self.desktop.now() - AFTERMATH, |first| first.start);
        locked(&self.capturer).frame_store.trim(first, FRAMES_SPARED);
        self.builder.path.drain(..self.builder.path.len().saturating_sub(PATH_KEPT));
    }

    fn recording(&self) -> Recording {
        Recording::new(&locked(&self.capturer).frame_store, &self.builder)
    }

    fn snapshot(&self) -> Snapshot {
        locked(&self.capturer).frame_store.latest().clone()
    }
}

fn is_key(kind: &GestureKind, chord: Chord) -> bool {
    match kind {
        GestureKind::Key(own) => *own == chord,
        // On some layouts the key of a digit gives another sign.
        GestureKind::Text(_) => matches!(chord.key, Key::Character(_)),
        _ => false,
    }
}

fn epoch(now: Instant) -> (Instant, i64) {
    (now, SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as i64))
}

fn date((moment, date): (Instant, i64)) -> impl Fn(Instant) -> i64 {
    move |time| {
        date + time.saturating_duration_since(moment).as_millis() as i64
            - moment.saturating_duration_since(time).as_millis() as i64
    }
}
