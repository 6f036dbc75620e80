//! The live windows of a run, and waiting on them.

use super::aim::Aim;
use super::correction::Shown;
use super::cue::Cue;
use super::halt::Attempt;
use super::lookout::Lookout;
use super::memory::Recollections;
use super::pace::{CAREFUL, Tempo};
use super::read_back::Entered;
use super::setup::{Observer, Services};
use super::vigil::Vigil;
use crate::perception::cache::PerceptionCache;
use crate::perception::diff::{Typed, changed_rects};
use crate::perception::snapshot::{Snapshot, WindowCapture, WindowSet};
use crate::prepared::values::Values;
use lea_core::text::match_key;
use lea_core::{Checkpoint, Image, Rect, Result, Step, Target, Task};
use lea_desktop::Desktop;
use std::time::{Duration, Instant};

const USUAL_PATIENCE: Duration = Duration::from_secs(10);
/// How often a wait wakes up to see whether it was interrupted.
const HEARTBEAT: Duration = Duration::from_millis(50);

const SETTLING_LIMIT: Duration = Duration::from_millis(800);
/// Smaller changes are spinners and other decoration.
const DECORATION: i32 = 48;

pub(crate) struct Stage<'a> {
    pub setup: &'a Services<'a>,
    pub desktop: &'a dyn Desktop,
    pub vigil: &'a Vigil,
    pub task: &'a Task,
    pub values: &'a Values,
    pub window_set: WindowSet,
    pub observer: &'a mut dyn Observer,
    pub perception: PerceptionCache,
    pub snapshot: Snapshot,
    /// When more than a caret or a decoration last changed, or input was sent.
    pub stirred: Instant,
    /// When the last text that was typed will have been taken in.
    pub digested: Option<Instant>,
    pub tempo: &'static Tempo,
    pub memory: Recollections,
    /// Each target that a person had to show, as it was and as it is now; the latest first.
    pub corrections: Vec<(Target, Target)>,
    pub shown: Option<Shown>,
    /// The current one, from 0.
    pub step: usize,
    /// The number that people know the first step by.
    pub first_number: usize,
    pub step_was_sent: bool,
    /// Nothing that the current step has sent would do harm if it were sent again.
    pub may_restart: bool,
    /// Any input has left during this run.
    pub has_sent: bool,
    pub headway: Checkpoint,
    /// The number of the step that runs this task, in the task that a person started.
    pub caller: Option<usize>,
    /// The steps, counted from 1, that may pay, send or destroy.
    pub approved: Vec<usize>,
    pub lookout: Lookout,
    /// The window that had the keyboard at the start: the person's terminal, most often.
    pub terminal: Option<lea_desktop::WindowId>,
    /// How long dialogs have taken in all.
    pub paused: Duration,
    /// The last steps that sent input, each with its target as it was before.
    pub done: Vec<(usize, Option<Aim>)>,
    /// How long the current step has been idle for want of an answer from the application.
    pub waited: Duration,
    /// The scene before the input of a step that was judged briskly.
    pub lingering: Option<Snapshot>,
    /// The longest that a step which commits has taken to be confirmed, in this run or an earlier row's.
    pub slowest_answer: Option<Duration>,
    /// The task is a login that a row begins with, and saves nothing of that row.
    pub is_preamble: bool,
    /// The scene as the stage was set.
    pub opening: Snapshot,
    /// When the last input left, and the scene just before.
    pub last_input: Option<(Instant, Snapshot)>,
    pub keyboard: Keyboard,
    pub typed: Vec<Typed>,
    pub entered: Vec<Entered>,
    /// Those that were read again for the current step, and will be once more if it starts again.
    pub rechecked: Vec<Entered>,
    /// Where a secret was typed and may show.
    pub hidden: Vec<Typed>,
    /// Present when an agent gives the step.
    pub cue: Option<Cue>,
}

/// The windows as they were last seen, and what has been read in them.
#[derive(Default)]
pub(crate) struct Scenery {
    pub window_set: WindowSet,
    pub snapshot: Snapshot,
    pub perception: PerceptionCache,
}

impl Scenery {
    /// Starts reading the window of the `first` step.
    pub fn of(
        first: &Step,
        mut window_set: WindowSet,
        perception: PerceptionCache,
        desktop: &dyn Desktop,
    ) -> Result<Self> {
        let snapshot = window_set.capture(desktop)?;
        snapshot.at(&first.place).first().inspect(|capture| perception.read_ahead(capture));
        Ok(Self { window_set, snapshot, perception })
    }
}

/// What is known of where keys would go.
#[derive(Clone, PartialEq)]
pub(crate) enum Keyboard {
    /// Wherever the same inputs left it for the person.
    AsTaught,
    In(Box<Target>),
    /// A step was skipped, so it may be anywhere.
    Unknown,
}

pub(crate) fn patience(step: &Step) -> Duration {
    step.timeout.map_or(USUAL_PATIENCE, |seconds| Duration::from_secs(seconds.into()))
}

impl<'a> Stage<'a> {
    pub fn new(
        setup: &'a Services,
        vigil: &'a Vigil,
        task: &'a Task,
        values: &'a Values,
        Scenery { window_set, snapshot, perception }: Scenery,
        memory: Recollections,
        observer: &'a mut dyn Observer,
    ) -> Self {
        let (typed, entered, rechecked, hidden, corrections, done) = Default::default();
        let (stirred, keyboard) = (Instant::now(), Keyboard::AsTaught);
        Self {
            setup,
            desktop: setup.desktop,
            vigil,
            lookout: Lookout::new(&window_set.showing),
            terminal: setup.desktop.focused().ok().flatten().filter(|window| !window_set.has(*window)),
            headway: Checkpoint::default(),
            caller: None,
            approved: Vec::new(),
            task,
            values,
            window_set,
            observer,
            perception,
            opening: snapshot.clone(),
            last_input: None,
            slowest_answer: None,
            is_preamble: false,
            snapshot,
            stirred,
            digested: None,
            tempo: &CAREFUL,
            memory,
            corrections,
            shown: None,
            step: 0,
            first_number: 1,
            step_was_sent: false,
            may_restart: false,
            has_sent: false,
            paused: Duration::ZERO,
            done,
            waited: Duration::ZERO,
            lingering: None,
            keyboard,
            typed,
            entered,
            rechecked,
            hidden,
            cue: None,
        }
    }

    /// Captures the windows again if anything is drawn within `wait`, and says whether they differ.
    pub fn look(&mut self, wait: Duration) -> Attempt<bool> {
        if self.sleep_until_drawn(wait)? { self.look_again() } else { Ok(false) }
    }

    /// The same, when it is the application's turn.
    pub fn await_answer(&mut self, wait: Duration) -> Attempt<bool> {
        let (start, was_drawn) = (Instant::now(), self.sleep_until_drawn(wait)?);
        self.waited += start.elapsed();
        if was_drawn { self.look_again() } else { Ok(false) }
    }

    /// Every look passes through here, so no wait and no verdict ever sees a surprise.
    fn look_again(&mut self) -> Attempt<bool> {
        let paused = self.paused;
        self.wait_out_secure_desktop()?;
        let differs = self.capture()?;
        self.check_screen()?;
        self.attend().map(|()| differs || self.paused != paused)
    }

    fn sleep_until_drawn(&mut self, wait: Duration) -> Attempt<bool> {
        // Once a step's input is sent, watching for its effect is in nobody's way.
        if self.may_restart && !self.lookout.is_busy {
            self.give_way()?
        } else {
            self.setup.brake.check()?
        }
        Ok(self.desktop.wait_for_change(wait.min(HEARTBEAT))?)
    }

    /// A clock that stands still while a dialog is dealt with.
    pub fn clock(&self) -> Instant {
        Instant::now() - self.paused
    }

    pub fn capture(&mut self) -> Attempt<bool> {
        let snapshot = self.window_set.capture(self.desktop)?;
        let is_calm = |new: &WindowCapture| {
            self.snapshot.get(new.id()).is_some_and(|old| {
                old.tracked.window.bounds == new.tracked.window.bounds
                    && changed_rects(old, new).iter().all(|area| area.width.max(area.height) <= DECORATION)
            })
        };
        if snapshot.0.len() != self.snapshot.0.len() || !snapshot.0.iter().all(is_calm) {
            self.stirred = Instant::now();
        }
        let differs = !snapshot.is_same(&self.snapshot);
        self.snapshot = snapshot;
        Ok(differs)
    }

    /// Asks `holds` about each new state of the windows, until it answers or `limit` has passed.
    pub fn wait_for<T>(&mut self, limit: Duration, mut holds: impl FnMut(&Self) -> Option<T>) -> Attempt<Option<T>> {
        let start = self.clock();
        self.look(Duration::ZERO)?;
        loop {
            let looked = Instant::now();
            if let Some(answer) = holds(self) {
                return Ok(Some(answer));
            }
            loop {
                // Reading may itself outlast the limit on a busy machine, so the latest state is always asked about.
                let is_late = self.clock() - start >= limit;
                let pause = self.tempo.between_looks.saturating_sub(looked.elapsed());
                std::thread::sleep(pause);
                self.waited += pause;
                match (self.await_answer(limit.saturating_sub(self.clock() - start))?, is_late) {
                    (true, true) => return Ok(holds(self)),
                    (false, true) => return Ok(None),
                    (true, false) => break,
                    (false, false) => {}
                }
            }
        }
    }

    /// Waits until the windows have been still for `quiet`, or gives up on that.
    pub fn settle(&mut self, quiet: Duration) -> Attempt<()> {
        let start = Instant::now();
        self.look(Duration::ZERO)?;
        while self.stirred.elapsed() < quiet && start.elapsed() < SETTLING_LIMIT.max(quiet) {
            std::thread::sleep(self.tempo.between_looks.min(quiet.saturating_sub(self.stirred.elapsed())));
            self.look(Duration::ZERO)?;
        }
        Ok(())
    }

    /// Text from the screen, fit to be quoted.
    pub fn without_secrets(&self, text: &str) -> String {
        if self.shows_secret(text) { "•••".to_owned() } else { text.to_owned() }
    }

    /// Whether `text` repeats one of this run's values, and so will not be there next time.
    pub fn is_data(&self, text: &str) -> bool {
        let mut values = self.values.shown().into_iter().map(|(_, value)| match_key(&value));
        self.shows_secret(text) || values.any(|value| value.len() > 3 && match_key(text).contains(&value))
    }

    fn shows_secret(&self, text: &str) -> bool {
        let text = match_key(text);
        self.values.secrets().map(match_key).any(|secret| {
            text.contains(&secret) || (text.len() > 3 && lea_core::text::similarity(&text, &secret) > 0.7)
        })
    }

    /// The task's windows alone, laid out as on the screen, with any secret painted over.
    pub fn picture(&self) -> Option<Image> {
        paint(&self.snapshot, &self.secret_areas())
    }

    /// One of them, with the same painted over.
    pub fn veiled(&self, capture: &WindowCapture) -> Image {
        let mut picture = Image::clone(&capture.image);
        let own = self.secret_areas().into_iter().filter(|(window, _)| *window == capture.id());
        own.for_each(|(_, area)| picture.fill(area, [0; 3]));
        picture
    }

    /// Where an area of one window lies on that picture.
    pub fn on_picture(&self, window: lea_desktop::WindowId, area: Rect) -> Option<Rect> {
        Some(self.snapshot.get(window)?.placed(area).moved(-extent(&self.snapshot)?.origin()))
    }

    fn secret_areas(&self) -> Vec<Typed> {
        let mut areas = self.hidden.clone();
        for capture in self.snapshot.0.iter().filter(|_| self.values.secrets().next().is_some()) {
            let view = self.perception.view(capture);
            areas.extend(
                view.lines
                    .iter()
                    .filter(|line| self.shows_secret(&line.text))
                    .map(|line| (capture.id(), line.bounds.grown(2))),
            );
        }
        areas
    }
}

fn extent(snapshot: &Snapshot) -> Option<Rect> {
    snapshot.0.iter().map(|capture| capture.tracked.window.bounds).reduce(Rect::union)
}

fn paint(snapshot: &Snapshot, blanks: &[Typed]) -> Option<Image> {
    let whole = extent(snapshot)?;
    let mut picture = Image::filled(whole.width, whole.height, [96; 3]);
    for capture in &snapshot.0 {
        let corner = capture.tracked.window.bounds.origin() - whole.origin();
        // The system's frame is not captured, and a dialog would melt into the window behind it.
        picture.fill(capture.image.bounds().moved(corner).grown(2), [64; 3]);
        picture.paste(&capture.image, corner);
        for (_, area) in blanks.iter().filter(|(window, _)| *window == capture.id()) {
            picture.fill(area.moved(corner), [0; 3]);
        }
    }
    Some(picture)
}
