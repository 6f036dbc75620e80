//! The simulation, and how its time passes.

use crate::listener::Listeners;
use crate::paint::paint;
use crate::person::{Person, Plan};
use crate::{App, person};
use lea_core::{Image, Point};
use lea_desktop::{CancelCheck, Window};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A test that goes on for longer is taken to hang.
const LONGEST_TEST: Duration = Duration::from_secs(3600);
/// Even the shortest sleep takes this long, so that a loop of them reaches its deadline.
const TICK: Duration = Duration::from_micros(100);

/// A desktop. A clone is the same desktop opened again, which is told of changes on its own.
#[derive(Default)]
pub struct Sim {
    pub(crate) shared: Arc<Shared>,
    /// The last version of the screen that `wait_for_change` told of.
    seen: AtomicU64,
}

pub(crate) struct Shared {
    start: Instant,
    app: Mutex<App>,
    screen: Mutex<Screen>,
    pub devices: Mutex<Devices>,
    pub go_on: Mutex<Option<CancelCheck>>,
    pub listeners: Listeners,
}

#[derive(Default)]
pub(crate) struct Devices {
    pub pointer: Point,
    pub is_locked: bool,
    pub person: Plan,
    /// Léa's clicks, keys and turns of the wheel.
    pub inputs: usize,
}

/// The windows as they were last drawn.
#[derive(Default)]
pub(crate) struct Screen {
    pub windows: Vec<(Window, Image)>,
    version: u64,
}

impl Default for Shared {
    fn default() -> Self {
        let (app, screen, devices, go_on, listeners) = Default::default();
        Self { start: Instant::now(), app, screen, devices, go_on, listeners }
    }
}

impl Clone for Sim {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), seen: AtomicU64::default() }
    }
}

impl Sim {
    /// The windows, to change them or to see what they hold. Do not keep it while time passes.
    pub fn app(&self) -> MutexGuard<'_, App> {
        let mut app = locked(&self.shared.app);
        app.is_stale = true;
        app
    }

    /// Adds to what the person is going to do as time passes.
    pub fn person(&self) -> Person<'_> {
        Person::of(self)
    }

    pub fn is_person_done(&self) -> bool {
        self.devices().person.next_due().is_none()
    }

    /// Lets this many milliseconds pass.
    pub fn wait(&self, milliseconds: u64) {
        self.pass(Duration::from_millis(milliseconds));
    }

    /// The virtual time since the simulation began.
    pub fn elapsed(&self) -> Duration {
        self.read().elapsed
    }

    /// How many clicks, keys and turns of the wheel Léa has sent.
    pub fn inputs(&self) -> usize {
        self.devices().inputs
    }

    /// The whole screen, to see why a test fails.
    pub fn screenshot(&self) -> Image {
        let mut image = Image::filled(crate::desktop::SCREEN.width, crate::desktop::SCREEN.height, [90; 3]);
        self.drawn().windows.iter().for_each(|(window, picture)| image.paste(picture, window.bounds.origin()));
        image
    }

    pub(crate) fn instant(&self) -> Instant {
        self.shared.start + self.elapsed()
    }

    /// As `app`, for a caller that changes nothing that is drawn.
    pub(crate) fn read(&self) -> MutexGuard<'_, App> {
        locked(&self.shared.app)
    }

    pub(crate) fn devices(&self) -> MutexGuard<'_, Devices> {
        locked(&self.shared.devices)
    }

    pub(crate) fn drawn(&self) -> MutexGuard<'_, Screen> {
        let (mut app, mut screen) = (self.read(), locked(&self.shared.screen));
        if std::mem::take(&mut app.is_stale) {
            let draw = |window: &crate::app::Window| {
                (window.describe(), paint(&window.form, window.focus.filter(|_| app.focused == Some(window.id))))
            };
            let windows: Vec<_> = app.windows.iter().map(draw).collect();
            screen.version += u64::from(windows != screen.windows);
            screen.windows = windows;
        }
        screen
    }

    /// Whether the screen differs from when this was last asked.
    pub(crate) fn has_changed(&self) -> bool {
        let version = self.drawn().version;
        self.seen.swap(version, Ordering::Relaxed) != version
    }

    pub(crate) fn pass(&self, time: Duration) {
        self.pass_until(time, || false);
    }

    /// Lets `limit` pass, or less if `is_over` comes to hold, and says whether it did. Whatever is due meanwhile happens
    /// in order.
    pub(crate) fn pass_until(&self, limit: Duration, mut is_over: impl FnMut() -> bool) -> bool {
        let end = self.elapsed().saturating_add(limit.max(TICK));
        loop {
            self.run_what_is_due();
            let (is_over, now) = (is_over(), self.elapsed());
            if is_over || now >= end {
                return is_over;
            }
            let script = self.read().scripts.first().map(|(due, _)| *due);
            let gesture = self.devices().person.next_due();
            let next =
                [script, gesture, self.shared.listeners.next_due()].into_iter().flatten().fold(end, Duration::min);
            assert!(next < LONGEST_TEST, "an hour has passed on the simulated desktop");
            self.read().elapsed = next.max(now);
        }
    }

    fn run_what_is_due(&self) {
        let now = self.elapsed();
        person::act(self, now);
        while self.read().scripts.first().is_some_and(|(due, _)| *due <= now) {
            let mut app = self.app();
            let (_, script) = app.scripts.remove(0);
            script(&mut app);
        }
        self.shared.listeners.run(now);
    }
}

/// A test that has failed must still be able to say why.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
