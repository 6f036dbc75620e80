//! Reads windows, each state of one only once.

use crate::perception::a11y::cache::TreeCache;
use crate::perception::snapshot::{TrackedWindow, WindowCapture};
use lea_core::Element;
use lea_desktop::{Desktop, Tree};
use lea_vision::{ParsedScreen, ScreenParser};
use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

const REMEMBERED: usize = 48;

#[derive(Default)]
pub(crate) struct PerceptionCache {
    parser: RefCell<ScreenParser>,
    /// The parser, while it reads a first picture in the background.
    ahead: RefCell<Option<JoinHandle<ScreenParser>>>,
    control_parser: RefCell<ScreenParser>,
    views: RefCell<VecDeque<(u64, Arc<ParsedScreen>)>>,
    /// Those of the last pictures, each at its place on the screen.
    elements: RefCell<VecDeque<(u64, TrackedWindow, Vec<Element>)>>,
    pub trees: TreeCache,
}

impl PerceptionCache {
    /// For work that goes over the same pictures several times.
    pub fn keeping_all() -> Self {
        Self { parser: ScreenParser::keeping_all().into(), ..Self::default() }
    }

    /// Starts reading `capture`, so that only what changes is left to read when a step needs the whole window.
    pub fn read_ahead(&self, capture: &WindowCapture) {
        if self.views.borrow().iter().any(|(fingerprint, _)| *fingerprint == capture.fingerprint) {
            return;
        }
        let (image, mut parser) = (capture.image.clone(), std::mem::take(&mut *self.parser()));
        let reading = thread::Builder::new().name("reading-ahead".into()).spawn(move || {
            parser.look(&image);
            parser
        });
        self.ahead.replace(reading.ok());
    }

    pub fn view(&self, capture: &WindowCapture) -> Arc<ParsedScreen> {
        let mut views = self.views.borrow_mut();
        if let Some((_, view)) = views.iter().find(|(fingerprint, _)| *fingerprint == capture.fingerprint) {
            return view.clone();
        }
        let view = self.parser().look(&capture.image);
        views.truncate(REMEMBERED);
        views.push_front((capture.fingerprint, view.clone()));
        view
    }

    pub fn elements(&self, capture: &WindowCapture, read: impl FnOnce() -> Vec<Element>) -> Vec<Element> {
        let mut known = self.elements.take();
        let same = known
            .iter()
            .position(|(fingerprint, tracked, _)| (*fingerprint, tracked) == (capture.fingerprint, &capture.tracked));
        let latest = same
            .and_then(|index| known.remove(index))
            .unwrap_or_else(|| (capture.fingerprint, capture.tracked.clone(), read()));
        let elements = latest.2.clone();
        known.truncate(REMEMBERED / 8);
        known.push_front(latest);
        self.elements.replace(known);
        elements
    }

    pub fn tree(&self, desktop: &dyn Desktop, capture: &WindowCapture) -> Option<Arc<Tree>> {
        self.trees.of(desktop, capture, &|| self.view(capture))
    }

    /// For whole windows.
    pub fn parser(&self) -> RefMut<'_, ScreenParser> {
        if let Some(parser) = self.ahead.take().and_then(|reading| reading.join().ok()) {
            self.parser.replace(parser);
        }
        self.parser.borrow_mut()
    }

    /// For one control at a time. These never wait for the background.
    pub fn control_parser(&self) -> RefMut<'_, ScreenParser> {
        self.control_parser.borrow_mut()
    }
}
