//! Finds a control on one of a record's lines. Lines look alike, so each is known by its place below the one before.

use crate::driver::actionability::Resolved;
use crate::driver::{Driver, Locator};
use crate::perception::snapshot::WindowCapture;
use lea_core::text::match_key;
use lea_core::{Element, Hints, Image, Method, Point, Rect, Role, States, Target};
use lea_vision::{Found, Miss, ParsedScreen, enclosure, is_same_drawing, point_in};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// In text heights: how far above the first line its headers may be.
const HEADERS: i32 = 6;

/// Where the lines' controls have been seen, on the page as it was scrolled at the first of them.
#[derive(Default)]
pub(super) struct LinePlaces {
    /// By step and line, each with how it looked before it was filled in.
    controls: HashMap<(usize, usize), (Rect, Image)>,
    /// The texts of the lines and of their headers, which tell how far the page has scrolled since.
    landmarks: Vec<(String, Point)>,
}

pub(super) struct LineLocator {
    target: Target,
    /// It finds the first line's.
    taught: Rc<dyn Locator>,
    places: Rc<RefCell<LinePlaces>>,
    /// Both from 0.
    step: usize,
    line: usize,
    pitch: i32,
}

impl LinePlaces {
    /// The control of `step` on `line` was as `before`, and has been given its value, as `after` shows.
    pub fn note(&mut self, driver: &Driver, key: (usize, usize), before: &Resolved, after: Option<&WindowCapture>) {
        let (view, is_first) = (driver.view(&before.capture), self.controls.is_empty());
        let Some(scrolled) = is_first.then_some(0).or_else(|| self.scrolled(&view)) else { return };
        let (bounds, size) = (before.found.bounds.moved(Point::new(0, scrolled)), view.text_height);
        let picture = before.capture.image.crop(before.found.bounds.intersection(before.capture.image.bounds()));
        self.controls.insert(key, (bounds, picture));
        let own = self.controls.iter().filter(|((_, line), _)| *line == key.1).map(|(_, (own, _))| *own);
        let line = own.fold(bounds, Rect::union);
        let band = Rect::from_edges(
            line.x - size * 2,
            line.y - size * if key.1 == 0 { HEADERS } else { 0 },
            line.right() + size * 2,
            line.bottom(),
        );
        self.learn(&view, band, scrolled);
        if let Some(view) = after.map(|after| driver.view(after)) {
            self.scrolled(&view).inspect(|scrolled| self.learn(&view, band, *scrolled));
        }
    }

    fn learn(&mut self, view: &ParsedScreen, band: Rect, scrolled: i32) {
        let texts = view.lines.iter().filter(|line| !line.is_drawing());
        let texts =
            texts.map(|line| (match_key(&line.text), Point::new(line.bounds.x, line.bounds.centre().y + scrolled)));
        self.landmarks.retain(|(_, at)| !band.contains(*at));
        self.landmarks.extend(texts.filter(|(_, at)| band.contains(*at)));
    }

    /// How far the page has scrolled down, if more of its landmarks agree on that than on anything else.
    fn scrolled(&self, view: &ParsedScreen) -> Option<i32> {
        let mut votes: Vec<i32> = Vec::new();
        for line in &view.lines {
            let key = match_key(&line.text);
            let same = self
                .landmarks
                .iter()
                .filter(|(own, at)| *own == key && (at.x - line.bounds.x).abs() <= view.text_height * 4);
            votes.extend(same.map(|(_, at)| at.y - line.bounds.centre().y));
        }
        let support = |scrolled: &i32| votes.iter().filter(|own| (*own - scrolled).abs() <= 2).count();
        let best =
            votes.iter().copied().max_by_key(|own| (support(own), votes.iter().filter(|vote| *vote == own).count()))?;
        votes.iter().all(|other| (other - best).abs() <= 4 || support(other) < support(&best)).then_some(best)
    }
}

impl LineLocator {
    pub fn new(
        taught: Rc<dyn Locator>,
        places: &Rc<RefCell<LinePlaces>>,
        (step, line): (usize, usize),
        pitch: u16,
    ) -> Self {
        // The review keeps one value for each target, so each line's must differ.
        let hints = Hints { same_row_as_text: vec![format!("#{}", line + 1)], ..Hints::default() };
        let target = Target { hints, has_twins: false, ..taught.target().clone() };
        Self { target, taught, places: places.clone(), step, line, pitch: pitch.into() }
    }

    /// The control of its kind that stands about where it is `expected`.
    fn snap(&self, image: &Image, view: &ParsedScreen, expected: Rect, pitch: i32) -> Option<Found> {
        let is_there = |own: Rect| {
            let shared = own.right().min(expected.right()) - own.x.max(expected.x);
            shared * 2 > own.width.min(expected.width) && (own.centre().y - expected.centre().y).abs() * 5 <= pitch * 2
        };
        let role = self.target.role;
        if matches!(role, Role::Text | Role::Button) {
            let caption = view.find_text(&self.target.text).into_iter().find(|own| is_there(*own))?;
            return Some(Found::text(caption, view.text_height));
        }
        let is_alike = |own: &&Element| {
            (own.role == role || (own.role.is_value_box() && role.is_value_box()))
                && is_there(own.bounds)
                && own.bounds.iou(Rect { y: own.bounds.y, ..expected }) > 0.4
        };
        let control = view
            .controls
            .iter()
            .filter(is_alike)
            .min_by_key(|own| own.bounds.centre().distance(expected.centre()) as i32)?;
        Some(Found { control: Some(control.clone()), ..self.found_at(control.bounds, image, view) })
    }

    fn found_at(&self, bounds: Rect, image: &Image, view: &ParsedScreen) -> Found {
        let at = point_in(bounds, &self.target, bounds.height as f32 / self.target.bounds.height as f32);
        let mut texts = view.lines_in(bounds).filter(|line| !line.is_drawing()).peekable();
        let pale = texts.peek().is_some() && texts.all(|line| view.looks_like_hint(image, line.bounds));
        let field = Element { states: States { pale, ..States::default() }, ..Element::new(Role::Field, bounds) };
        let control = self.target.role.is_value_box().then_some(field);
        Found { at, control, method: Method::Neighbours, ..Found::text(bounds, view.text_height) }
    }
}

impl Locator for LineLocator {
    fn target(&self) -> &Target {
        &self.target
    }

    fn locate(&self, driver: &Driver, capture: &WindowCapture) -> Result<Found, Miss> {
        let places = self.places.borrow();
        let mut known = (0..=self.line).rev().filter_map(|line| Some((line, places.controls.get(&(self.step, line))?)));
        let (line, bounds, blank) = match known.next() {
            Some((line, (bounds, blank))) => (line, *bounds, Some(blank)),
            None if self.line == 0 => return self.taught.locate(driver, capture),
            None => return Err(Miss::Absent),
        };
        let view = driver.view(capture);
        let zoom = bounds.height as f32 / self.target.bounds.height as f32;
        let pitch = if (0.85..1.15).contains(&zoom) { self.pitch } else { (self.pitch as f32 * zoom).round() as i32 };
        let down = pitch * (self.line - line) as i32 - places.scrolled(&view).ok_or(Miss::Absent)?;
        let expected = bounds.moved(Point::new(0, down));
        if !capture.image.bounds().encloses(expected) {
            return Err(Miss::Absent);
        }
        // A box that is not seen as a control is one if it was there before, or is drawn as the one above it was.
        let is_drawn =
            || blank.is_some_and(|blank| is_same_drawing(blank, &capture.image.crop(expected), blank.bounds()));
        let is_sure =
            self.target.role == Role::Area || (!self.target.role.is_toggle() && (line == self.line || is_drawn()));
        if self.target.frameless.is_some_and(|own| own.boxed) {
            let frame = |quarter: i32| {
                enclosure(
                    &capture.image,
                    Point::new(expected.x + expected.width * quarter / 4, expected.centre().y),
                    view.text_height,
                )
            };
            let frame = [2, 1, 3].into_iter().filter_map(frame).find(|own| own.iou(expected) > 0.6);
            return frame
                .or((line == self.line).then_some(expected))
                .map(|own| self.found_at(own, &capture.image, &view))
                .ok_or(Miss::Absent);
        }
        self.snap(&capture.image, &view, expected, pitch)
            .or_else(|| is_sure.then(|| self.found_at(expected, &capture.image, &view)))
            .ok_or(Miss::Absent)
    }
}
