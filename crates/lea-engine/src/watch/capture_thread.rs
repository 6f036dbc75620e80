//! Films the watched windows on a thread of its own, so that thinking never makes Léa miss a frame or a key.

use crate::demonstration::FrameStore;
use crate::demonstration::listener_lost;
use crate::driver::user_monitor::STOP_KEYS;
use crate::perception::snapshot::{Snapshot, WindowKind, WindowSet};
use crate::prepared::windows::NamedWindow;
use lea_core::text::fold_title;
use lea_core::{Error, Point, Result, TaskWindow};
use lea_desktop::{Desktop, Event, Listener, UserEvent, Window, WindowId, WindowRole};
use std::sync::mpsc::{RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

const BETWEEN_FRAMES: Duration = Duration::from_millis(20);
const POLL: Duration = Duration::from_millis(8);
/// While nobody works in the windows, a caret or a film elsewhere costs one look in this time.
const DOZE: Duration = Duration::from_secs(1);
/// How long she stays alert after an input, and how long the application's answer is followed.
const ALERT: Duration = Duration::from_secs(2);
const SLOW_ANSWER: Duration = Duration::from_secs(15);

pub(super) enum CaptureEvent {
    /// Its window is `None` unless it is a watched one. Keys that went elsewhere never come.
    UserEvent(UserEvent),
    /// More than a caret changed, or the keyboard went to another window.
    Changed,
    StopKey,
    Lost(Error),
}

pub(super) type Allows = Box<dyn Fn(&Window) -> Result<()> + Send>;

pub(super) struct CaptureThread {
    desktop: Box<dyn Desktop>,
    named: Vec<(NamedWindow, TaskWindow)>,
    allows: Allows,
    pub window_set: WindowSet,
    pub frame_store: FrameStore,
    pub focused: Option<WindowId>,
    pub is_paused: bool,
    /// The numbers of the windows whose title has lost the part that named them, as when a browser changes tab.
    veiled: Vec<usize>,
    /// The last key or click, in any window.
    pub touched: Instant,
    input: Instant,
    last_activity_at: Instant,
}

pub(super) fn locked(capturer: &Mutex<CaptureThread>) -> MutexGuard<'_, CaptureThread> {
    capturer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl CaptureThread {
    pub fn new(desktop: Box<dyn Desktop>, named: Vec<(NamedWindow, TaskWindow)>, allows: Allows) -> Result<Self> {
        named.iter().try_for_each(|(named, _)| allows(&named.window))?;
        let window_set = WindowSet::new(&*desktop, named.iter().map(|(named, _)| named.window.clone()).collect())?;
        let (now, (frame_store, focused, is_paused, veiled)) = (desktop.now(), Default::default());
        let mut capturer = Self {
            desktop,
            named,
            allows,
            window_set,
            frame_store,
            focused,
            is_paused,
            veiled,
            touched: now,
            input: now,
            last_activity_at: now,
        };
        capturer.look().map(|_| capturer)
    }

    pub fn wake(&mut self) {
        (self.input, self.last_activity_at) = (self.desktop.now(), self.desktop.now());
    }

    /// Says whether more than a caret changed.
    pub fn look(&mut self) -> Result<bool> {
        let is_on_the_web = self.named.iter().any(|(named, _)| named.window.is_browser());
        self.window_set.is_closed = is_on_the_web || self.desktop.since(self.input) > SLOW_ANSWER;
        let is_blind = self.is_paused || self.desktop.check_session().is_err();
        let Snapshot(mut captures) =
            if is_blind { Snapshot::default() } else { self.window_set.capture_now(&*self.desktop)? };
        let is_veiled = |number: &usize| {
            let now = self.window_set.showing.iter().find(|now| Some(now.id) == self.window_set.named(*number));
            let fragment = self.named[number - 1].0.fragment.as_deref().map(fold_title);
            now.zip(fragment).is_some_and(|(now, fragment)| !fold_title(&now.title).contains(&fragment))
        };
        self.veiled = (1..=self.named.len()).filter(is_veiled).collect();
        captures.retain(|capture| !self.veiled.contains(&capture.tracked.number));
        let focused = self.desktop.focused()?;
        let has_moved = |new: &crate::perception::snapshot::WindowCapture| {
            self.frame_store.latest().get(new.id()).is_none_or(|old| old.tracked != new.tracked)
        };
        let has_moved = captures.iter().any(has_moved) || std::mem::replace(&mut self.focused, focused) != focused;
        let is_notable = self.frame_store.add(Snapshot(captures), self.desktop.now());
        if is_notable && self.desktop.since(self.input) < SLOW_ANSWER {
            self.last_activity_at = self.desktop.now();
        }
        self.focused = focused;
        Ok(is_notable || has_moved)
    }

    /// An application that was closed and opened again is watched again.
    fn renew(&mut self) -> Result<()> {
        let open = self.desktop.windows()?;
        let heir = |index: usize, taken: &[Window]| {
            let wanted = &self.named[index].1;
            let mut fitting = open.iter().filter(|own| {
                own.role == WindowRole::Main
                    && own.program == wanted.program
                    && self.named[index].0.fragment.is_some()
                    && wanted.title.matches(&own.title)
                    && taken.iter().enumerate().all(|(at, other)| at == index || other.id != own.id)
            });
            fitting.next().filter(|own| fitting.next().is_none() && (self.allows)(own).is_ok()).cloned()
        };
        self.window_set.renew(&open, &heir);
        Ok(())
    }

    fn is_watched(&self, window: WindowId) -> bool {
        let was_filmed = self.frame_store.frames().iter().rev().take(8).any(|frame| frame.has(window));
        let is_veiled = self.veiled.iter().any(|number| self.window_set.named(*number) == Some(window));
        !self.is_paused && self.window_set.has(window) && !is_veiled && (was_filmed || self.veiled.is_empty())
    }

    fn is_near(&self, at: Point) -> bool {
        self.frame_store.latest().0.iter().any(|capture| capture.tracked.window.bounds.contains(at))
    }

    /// `None` for what is none of Léa's business.
    fn sift(&mut self, mut heard: UserEvent) -> Option<UserEvent> {
        if !matches!(heard.event, Event::Moved(_)) {
            self.touched = heard.time;
        }
        heard.window = heard.window.filter(|window| self.is_watched(*window));
        match heard.event {
            Event::Moved(at) if self.is_near(at) => self.last_activity_at = self.desktop.now(),
            Event::Moved(_) | Event::Missed => return None,
            Event::Released { .. } => {}
            _ if heard.window.is_some() => {
                self.frame_store.note_input();
                self.wake();
            }
            // All that is passed on is that the person is busy.
            Event::Typed(_) | Event::Key(_) | Event::Started => heard.event = Event::Started,
            _ => {}
        }
        Some(heard)
    }
}

/// Ends with the last of `capturer`'s owners. `desktop` is the desktop that `listening` came from.
pub(super) fn roll(
    capturer: &Weak<Mutex<CaptureThread>>,
    desktop: &dyn Desktop,
    listening: Listener,
    news: &Sender<CaptureEvent>,
) {
    let (mut looked, mut renewed, mut wait) = (desktop.now(), desktop.now(), POLL);
    let mut turn = |capturer: Arc<Mutex<CaptureThread>>, mut heard: Vec<UserEvent>| -> Result<Duration> {
        let tell = |own: CaptureEvent| drop(news.send(own));
        if heard.iter().any(|own| matches!(own.event, Event::Key(chord) if STOP_KEYS.contains(&chord))) {
            tell(CaptureEvent::StopKey);
        }
        // What another Léa sends is no person's work.
        if heard.iter().any(|own| !matches!(own.event, Event::Moved(_))) && desktop.is_locked_by_another()? {
            heard.clear();
        }
        let mut capturer = locked(&capturer);
        let is_alert = desktop.since(capturer.last_activity_at) < ALERT;
        // It may be a popup that has just opened, or a tab that has just been left.
        let is_needed = heard
            .iter()
            .any(|own| own.window.is_some_and(|id| !is_alert || capturer.frame_store.latest().get(id).is_none()));
        if is_needed || desktop.since(looked) >= if is_alert { BETWEEN_FRAMES } else { DOZE } {
            let is_due = capturer.desktop.wait_for_change(Duration::ZERO)?;
            if is_due {
                looked = desktop.now();
                // A popup that has closed is still owed its last click, so this waits for a lull.
                let is_short = capturer.frame_store.latest().parts(WindowKind::Named).count() < capturer.named.len();
                if (is_short && desktop.since(renewed) > BETWEEN_FRAMES && heard.is_empty())
                    || (!is_alert && heard.is_empty() && desktop.since(renewed) > SLOW_ANSWER)
                {
                    renewed = capturer.renew().map(|()| looked)?;
                }
                capturer.look()?.then(|| tell(CaptureEvent::Changed));
            }
        }
        heard.into_iter().filter_map(|own| capturer.sift(own)).for_each(|own| tell(CaptureEvent::UserEvent(own)));
        Ok(if desktop.since(capturer.last_activity_at) < ALERT { POLL } else { DOZE / 2 })
    };
    loop {
        let first = listening.events.recv_timeout(wait);
        let Some(capturer) = capturer.upgrade() else { return };
        let turned = match first {
            Err(RecvTimeoutError::Disconnected) => Err(listener_lost()),
            first => turn(capturer, first.into_iter().chain(listening.events.try_iter()).collect()),
        };
        match turned {
            Ok(next) => wait = next,
            Err(error) => return drop(news.send(CaptureEvent::Lost(error))),
        }
    }
}
