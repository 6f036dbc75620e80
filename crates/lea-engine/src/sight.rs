//! Reads surfaces, each state of one only once.

use crate::scene::{Member, Surface};
use crate::trees::Trees;
use lea_core::Element;
use lea_desktop::{Desktop, Tree};
use lea_vision::{ParsedScreen, ScreenParser};
use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

const REMEMBERED: usize = 48;

#[derive(Default)]
pub(crate) struct Sight {
    eyes: RefCell<ScreenParser>,
    /// The eyes, while they read a first picture in the background.
    ahead: RefCell<Option<JoinHandle<ScreenParser>>>,
    close_eyes: RefCell<ScreenParser>,
    views: RefCell<VecDeque<(u64, Arc<ParsedScreen>)>>,
    /// Those of the last pictures, each at its place on the screen.
    elements: RefCell<VecDeque<(u64, Member, Vec<Element>)>>,
    pub trees: Trees,
}

impl Sight {
    /// Starts reading `surface`, so that only what changes is left to read when a step needs the whole window.
    pub fn read_ahead(&self, surface: &Surface) {
        if self.views.borrow().iter().any(|(fingerprint, _)| *fingerprint == surface.fingerprint) {
            return;
        }
        let (image, mut eyes) = (surface.image.clone(), std::mem::take(&mut *self.eyes()));
        let reading = thread::Builder::new().name("reading-ahead".into()).spawn(move || {
            eyes.look(&image);
            eyes
        });
        self.ahead.replace(reading.ok());
    }

    pub fn view(&self, surface: &Surface) -> Arc<ParsedScreen> {
        let mut views = self.views.borrow_mut();
        if let Some((_, view)) = views.iter().find(|(fingerprint, _)| *fingerprint == surface.fingerprint) {
            return view.clone();
        }
        let view = self.eyes().look(&surface.image);
        views.truncate(REMEMBERED);
        views.push_front((surface.fingerprint, view.clone()));
        view
    }

    pub fn elements(&self, surface: &Surface, read: impl FnOnce() -> Vec<Element>) -> Vec<Element> {
        let mut known = self.elements.take();
        let same = known
            .iter()
            .position(|(fingerprint, member, _)| (*fingerprint, member) == (surface.fingerprint, &surface.member));
        let latest = same
            .and_then(|index| known.remove(index))
            .unwrap_or_else(|| (surface.fingerprint, surface.member.clone(), read()));
        let elements = latest.2.clone();
        known.truncate(REMEMBERED / 8);
        known.push_front(latest);
        self.elements.replace(known);
        elements
    }

    pub fn tree(&self, desktop: &dyn Desktop, surface: &Surface) -> Option<Arc<Tree>> {
        self.trees.of(desktop, surface, &|| self.view(surface))
    }

    /// For whole windows.
    pub fn eyes(&self) -> RefMut<'_, ScreenParser> {
        if let Some(eyes) = self.ahead.take().and_then(|reading| reading.join().ok()) {
            self.eyes.replace(eyes);
        }
        self.eyes.borrow_mut()
    }

    /// For one control at a time. These never wait for the background.
    pub fn close_eyes(&self) -> RefMut<'_, ScreenParser> {
        self.close_eyes.borrow_mut()
    }
}
