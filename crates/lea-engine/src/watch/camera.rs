//! Films the watched windows on a thread of its own, so that thinking never makes Léa miss a frame or a key.

use crate::record::{Film, deaf};
use crate::replay::STOP_KEYS;
use crate::replay::pace::is_browser;
use crate::scene::{Family, Part, Scene};
use crate::windows::NamedWindow;
use lea_core::text::fold;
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

pub(super) enum News {
    /// Its window is `None` unless it is a watched one. Keys that went elsewhere never come.
    UserEvent(UserEvent),
    /// More than a caret changed, or the keyboard went to another window.
    Changed,
    StopKey,
    Lost(Error),
}

pub(super) type Allows = Box<dyn Fn(&Window) -> Result<()> + Send>;

pub(super) struct Camera {
    eyes: Box<dyn Desktop>,
    named: Vec<(NamedWindow, TaskWindow)>,
    allows: Allows,
    pub family: Family,
    pub film: Film,
    pub focused: Option<WindowId>,
    pub is_paused: bool,
    /// The numbers of the windows whose title has lost the part that named them, as when a browser changes tab.
    veiled: Vec<usize>,
    /// The last key or click, in any window.
    pub touched: Instant,
    input: Instant,
    stirred: Instant,
}

pub(super) fn locked(camera: &Mutex<Camera>) -> MutexGuard<'_, Camera> {
    camera.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Camera {
    pub fn new(eyes: Box<dyn Desktop>, named: Vec<(NamedWindow, TaskWindow)>, allows: Allows) -> Result<Self> {
        named.iter().try_for_each(|(named, _)| allows(&named.window))?;
        let family = Family::new(&*eyes, named.iter().map(|(named, _)| named.window.clone()).collect())?;
        let (now, (film, focused, is_paused, veiled)) = (Instant::now(), Default::default());
        let mut camera = Self {
            eyes,
            named,
            allows,
            family,
            film,
            focused,
            is_paused,
            veiled,
            touched: now,
            input: now,
            stirred: now,
        };
        camera.look().map(|_| camera)
    }

    pub fn wake(&mut self) {
        (self.input, self.stirred) = (Instant::now(), Instant::now());
    }

    /// Says whether more than a caret changed.
    pub fn look(&mut self) -> Result<bool> {
        let is_on_the_web = self.named.iter().any(|(named, _)| is_browser(&named.window));
        self.family.is_closed = is_on_the_web || self.input.elapsed() > SLOW_ANSWER;
        let is_blind = self.is_paused || self.eyes.check_session().is_err();
        let Scene(mut surfaces) = if is_blind { Scene::default() } else { self.family.capture_now(&*self.eyes)? };
        let is_veiled = |number: &usize| {
            let now = self.family.showing.iter().find(|now| Some(now.id) == self.family.named(*number));
            let fragment = self.named[number - 1].0.fragment.as_deref().map(fold);
            now.zip(fragment).is_some_and(|(now, fragment)| !fold(&now.title).contains(&fragment))
        };
        self.veiled = (1..=self.named.len()).filter(is_veiled).collect();
        surfaces.retain(|surface| !self.veiled.contains(&surface.member.number));
        let focused = self.eyes.focused()?;
        let has_moved =
            |new: &crate::scene::Surface| self.film.latest().get(new.id()).is_none_or(|old| old.member != new.member);
        let has_moved = surfaces.iter().any(has_moved) || std::mem::replace(&mut self.focused, focused) != focused;
        let is_notable = self.film.add(Scene(surfaces), Instant::now());
        if is_notable && self.input.elapsed() < SLOW_ANSWER {
            self.stirred = Instant::now();
        }
        self.focused = focused;
        Ok(is_notable || has_moved)
    }

    /// An application that was closed and opened again is watched again.
    fn renew(&mut self) -> Result<()> {
        let open = self.eyes.windows()?;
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
        self.family.renew(&open, &heir);
        Ok(())
    }

    fn is_watched(&self, window: WindowId) -> bool {
        let was_filmed = self.film.frames().iter().rev().take(8).any(|frame| frame.has(window));
        let is_veiled = self.veiled.iter().any(|number| self.family.named(*number) == Some(window));
        !self.is_paused && self.family.has(window) && !is_veiled && (was_filmed || self.veiled.is_empty())
    }

    fn is_near(&self, at: Point) -> bool {
        self.film.latest().0.iter().any(|surface| surface.member.window.bounds.contains(at))
    }

    /// `None` for what is none of Léa's business.
    fn sift(&mut self, mut heard: UserEvent) -> Option<UserEvent> {
        if !matches!(heard.event, Event::Moved(_)) {
            self.touched = heard.time;
        }
        heard.window = heard.window.filter(|window| self.is_watched(*window));
        match heard.event {
            Event::Moved(at) if self.is_near(at) => self.stirred = Instant::now(),
            Event::Moved(_) | Event::Missed => return None,
            Event::Released { .. } => {}
            _ if heard.window.is_some() => {
                self.film.note_input();
                self.wake();
            }
            // All that is passed on is that the person is busy.
            Event::Typed(_) | Event::Key(_) | Event::Started => heard.event = Event::Started,
            _ => {}
        }
        Some(heard)
    }
}

/// Ends with the last of `camera`'s owners. `hands` is the desktop that `listening` came from.
pub(super) fn roll(camera: &Weak<Mutex<Camera>>, hands: &dyn Desktop, listening: Listener, news: &Sender<News>) {
    let (mut looked, mut renewed, mut wait) = (Instant::now(), Instant::now(), POLL);
    let mut turn = |camera: Arc<Mutex<Camera>>, mut heard: Vec<UserEvent>| -> Result<Duration> {
        let tell = |own: News| drop(news.send(own));
        if heard.iter().any(|own| matches!(own.event, Event::Key(chord) if STOP_KEYS.contains(&chord))) {
            tell(News::StopKey);
        }
        // What another Léa sends is no person's work.
        if heard.iter().any(|own| !matches!(own.event, Event::Moved(_))) && hands.is_driven()? {
            heard.clear();
        }
        let mut camera = locked(&camera);
        let is_alert = camera.stirred.elapsed() < ALERT;
        // It may be a popup that has just opened, or a tab that has just been left.
        let is_needed =
            heard.iter().any(|own| own.window.is_some_and(|id| !is_alert || camera.film.latest().get(id).is_none()));
        if is_needed || looked.elapsed() >= if is_alert { BETWEEN_FRAMES } else { DOZE } {
            let is_due = camera.eyes.wait_for_change(Duration::ZERO)?;
            if is_due {
                looked = Instant::now();
                // A popup that has closed is still owed its last click, so this waits for a lull.
                let is_short = camera.film.latest().parts(Part::Named).count() < camera.named.len();
                if (is_short && renewed.elapsed() > BETWEEN_FRAMES && heard.is_empty())
                    || (!is_alert && heard.is_empty() && renewed.elapsed() > SLOW_ANSWER)
                {
                    renewed = camera.renew().map(|()| looked)?;
                }
                camera.look()?.then(|| tell(News::Changed));
            }
        }
        heard.into_iter().filter_map(|own| camera.sift(own)).for_each(|own| tell(News::UserEvent(own)));
        Ok(if camera.stirred.elapsed() < ALERT { POLL } else { DOZE / 2 })
    };
    loop {
        let first = listening.events.recv_timeout(wait);
        let Some(camera) = camera.upgrade() else { return };
        let turned = match first {
            Err(RecvTimeoutError::Disconnected) => Err(deaf()),
            first => turn(camera, first.into_iter().chain(listening.events.try_iter()).collect()),
        };
        match turned {
            Ok(next) => wait = next,
            Err(error) => return drop(news.send(News::Lost(error))),
        }
    }
}
