//! Tells a sign that has come to stay from a spinner, or a message half drawn, which read as a letter or two.

use crate::changes::{Change, marks};
use crate::scene::Scene;
use lea_core::Rect;
use lea_desktop::WindowId;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const LONGEST_SIGN: usize = 2;
/// Longer than a spinner's frame.
const STANDING: Duration = Duration::from_millis(300);
/// Two looks far apart may catch a spinner in the same position.
const LOOKS: usize = 6;

pub struct Flicker {
    last: Scene,
    /// What each of the last looks found drawn.
    looks: VecDeque<(Instant, Vec<(WindowId, Rect)>)>,
}

impl Flicker {
    pub fn since(scene: &Scene) -> Self {
        Self { last: scene.clone(), looks: VecDeque::new() }
    }

    pub fn follow(&mut self, scene: &Scene) {
        let pairs = scene.0.iter().filter_map(|new| Some((self.last.get(new.id())?, new)));
        let drawn = pairs.flat_map(|(old, new)| marks(old, new).into_iter().map(|area| (new.id(), area)));
        self.looks.push_back((Instant::now(), drawn.collect()));
        while self.looks.len() > LOOKS && self.looks[0].0.elapsed() > STANDING {
            self.looks.pop_front();
        }
        self.last = scene.clone();
    }

    pub fn explains(&self, change: &Change) -> bool {
        let (Change::Appeared(line) | Change::Vanished(line)) = change else { return false };
        let mut drawn = self.looks.iter().flat_map(|(_, drawn)| drawn);
        line.text.chars().count() <= LONGEST_SIGN
            && drawn.any(|(window, area)| *window == line.window && area.overlaps(line.bounds))
    }
}
