//! Watches a demonstration. It only listens and looks, so applications receive exactly what the person sends.

mod early_compiler;
mod file;
mod finished;
mod secrets;
mod tree_reader;

pub use finished::Demonstration;

use crate::demonstration::recording::Recording;
use crate::demonstration::trees::SeenTree;
use crate::demonstration::{FrameStore, GestureBuilder, READ_KEY, TABLE_KEY, listener_lost};
use crate::driver::user_monitor::STOP_KEYS;
use crate::perception::snapshot::WindowSet;
use crate::prepared::windows::NamedWindow;
use early_compiler::EarlyCompiler;
use lea_core::{Chord, Code, Error, Key, Result, msg};
use lea_desktop::{Desktop, Event, Listener, UserEvent};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use tree_reader::TreeReader;

const FINISH_KEY: Chord = Chord { key: Key::Character('f'), ..READ_KEY };
const BETWEEN_FRAMES: Duration = Duration::from_millis(20);
/// After the last input, how long the windows must be still, and how long that is waited for.
const LAST_EFFECT_QUIET: Duration = Duration::from_millis(700);
const LAST_EFFECT_LIMIT: Duration = Duration::from_millis(2500);
const MAX_INPUTS: usize = 20_000;

pub struct Recorder<'a> {
    desktop: &'a dyn Desktop,
    windows: Vec<NamedWindow>,
    window_set: WindowSet,
    listening: Listener,
    frame_store: FrameStore,
    events: Vec<UserEvent>,
    trees: Vec<SeenTree>,
    compiler: EarlyCompiler,
    inputs: usize,
    last_activity: Instant,
    /// What cut the recording short. What was seen until then is still compiled.
    trouble: Option<Error>,
    heard_stop_key: bool,
    has_gap: bool,
    pointed_elsewhere: bool,
}

impl<'a> Recorder<'a> {
    pub fn start(desktop: &'a dyn Desktop, mut windows: Vec<NamedWindow>) -> Result<Self> {
        let mut seen = Vec::new();
        windows.retain(|named| {
            !seen.contains(&named.window.id) && {
                seen.push(named.window.id);
                true
            }
        });
        let mut window_set = WindowSet::new(desktop, windows.iter().map(|named| named.window.clone()).collect())?;
        let (listening, mut frame_store) = (desktop.listen()?, FrameStore::default());
        frame_store.add(window_set.bring_into_sight(desktop)?, desktop.now());
        let (events, last_activity) = (Vec::new(), desktop.now());
        Ok(Self {
            desktop,
            windows,
            window_set,
            listening,
            frame_store,
            events,
            trees: Vec::new(),
            compiler: EarlyCompiler::start(),
            inputs: 0,
            last_activity,
            trouble: None,
            heard_stop_key: false,
            has_gap: false,
            pointed_elsewhere: false,
        })
    }

    /// Blocks until `finished` says so or the person presses Ctrl+Alt+Shift+F or the stop key.
    pub fn watch(&mut self, finished: &dyn Fn() -> bool) {
        let desktop = self.desktop;
        std::thread::scope(|scope| {
            let mut tree_reader = TreeReader::start(scope, desktop);
            self.trouble = self.follow(finished, &mut tree_reader).err();
            self.trees.extend(tree_reader.finish());
        });
    }

    pub fn heard_stop_key(&self) -> bool {
        self.heard_stop_key
    }

    pub fn finish(self) -> Demonstration {
        let Self { windows, frame_store, events, trees, compiler, trouble, has_gap, pointed_elsewhere, .. } = self;
        let mut warnings = Vec::new();
        if pointed_elsewhere {
            warnings.push(msg!(
                "a value was pointed at outside the watched windows, and is not read. Have its window watched too.",
                "une valeur a été désignée hors des fenêtres observées, et n'est pas lue. Faites aussi observer sa fenêtre."
            ));
        }
        if let Some(Error { cause, .. }) = trouble {
            warnings.push(msg!(
                "The recording ended early. {cause}",
                "L'enregistrement s'est arrêté plus tôt que prévu. {cause}"
            ));
        }
        if has_gap {
            warnings.push(msg!(
                "the system kept some keys or clicks from Léa for a moment. Check the steps, or record again.",
                "le système a caché un instant des touches ou des clics à Léa. Vérifiez les étapes, ou réenregistrez."
            ));
        }
        Demonstration { windows, frame_store, events, trees, warnings, head_start: compiler.finish().into() }
    }

    fn follow(&mut self, finished: &dyn Fn() -> bool, tree_reader: &mut TreeReader) -> Result<()> {
        loop {
            // Asked first, so that the last events before the request are still collected.
            let asked = finished();
            if self.collect()? || asked {
                break;
            }
            self.look()?;
            tree_reader.keep_up(self.desktop, &self.frame_store);
            self.compiler.keep_up(self.desktop.now(), self.inputs, || {
                Recording::new(&self.frame_store, &GestureBuilder::of(&self.events))
                    .with_trees(tree_reader.trees().to_vec())
            });
        }
        let start = self.desktop.now();
        while !self.heard_stop_key
            && self.desktop.since(self.last_activity) < LAST_EFFECT_QUIET
            && self.desktop.since(start) < LAST_EFFECT_LIMIT
        {
            self.look()?;
        }
        // News of a gap may come just after the request to finish.
        self.look()?;
        self.has_gap |= self.listening.events.try_iter().any(|heard| matches!(heard.event, Event::Missed));
        Ok(())
    }

    fn look(&mut self) -> Result<()> {
        let start = self.desktop.now();
        if self.desktop.wait_for_change(BETWEEN_FRAMES)? {
            let snapshot = self.window_set.capture_now(self.desktop)?;
            if self.frame_store.add(snapshot, self.desktop.now()) {
                self.last_activity = self.desktop.now();
            }
            self.desktop.sleep(BETWEEN_FRAMES.saturating_sub(self.desktop.since(start)));
        }
        Ok(())
    }

    /// Keeps the input meant for the watched windows and forgets the rest. True at the finish key or the stop key.
    fn collect(&mut self) -> Result<bool> {
        let first = match self.listening.events.recv_timeout(Duration::ZERO) {
            Err(RecvTimeoutError::Disconnected) => return Err(listener_lost()),
            first => first.ok(),
        };
        let heard: Vec<UserEvent> = first.into_iter().chain(self.listening.events.try_iter()).collect();
        if heard.iter().any(|heard| heard.window.is_some_and(|window| !self.window_set.has(window))) {
            // It may be a popup that opened since the last look.
            self.frame_store.add(self.window_set.capture_now(self.desktop)?, self.desktop.now());
        }
        for mut heard in heard {
            heard.window = heard.window.filter(|window| self.window_set.has(*window));
            match heard.event {
                Event::Key(FINISH_KEY) => return Ok(true),
                Event::Key(chord) if STOP_KEYS.contains(&chord) => {
                    self.heard_stop_key = true;
                    return Ok(true);
                }
                // It is meant for the window under the pointer, whichever has the keyboard.
                Event::Key(READ_KEY | TABLE_KEY) => {
                    let moved = self.events.iter().rev().find_map(|earlier| match earlier.event {
                        Event::Moved(at) | Event::Released { at, .. } => Some(at),
                        _ => None,
                    });
                    let at = moved.map_or_else(|| self.desktop.pointer(), Ok)?;
                    heard.window = self.desktop.window_at(at)?.filter(|window| self.window_set.has(*window));
                    self.pointed_elsewhere |= heard.window.is_none();
                    self.events.push(UserEvent { event: Event::Moved(at), ..heard });
                    self.frame_store.note_input();
                }
                Event::Started => continue,
                Event::Missed => self.has_gap = true,
                Event::Typed(_) | Event::Key(_) | Event::Scrolled { .. } if heard.window.is_none() => continue,
                Event::Moved(_) => {}
                _ => {
                    self.frame_store.note_input();
                    (self.inputs, self.last_activity) = (self.inputs + 1, self.desktop.now());
                }
            }
            self.events.push(heard);
        }
        if self.inputs > MAX_INPUTS {
            return Err(Error::bad_input(
                Code::RecordingTooLong,
                msg!(
                    "A demonstration holds at most {MAX_INPUTS} keys and clicks.",
                    "Une démonstration compte au plus {MAX_INPUTS} touches et clics."
                ),
                msg!("Teach it as several tasks.", "Enseignez-la en plusieurs tâches."),
            ));
        }
        Ok(false)
    }
}
