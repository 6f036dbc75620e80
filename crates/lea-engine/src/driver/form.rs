//! What has been entered in the application's form so far, and where its keyboard is.

use super::actionability::{Resolved, glance_at_target};
use super::{Command, Driver, Locator};
use crate::perception::diff::{Typed, WIDEST_CARET};
use crate::perception::tracking::Place;
use lea_core::{Action, Image, Pattern, Point, Rect, Role, Target};
use lea_desktop::WindowId;
use lea_vision::changed_areas;
use std::rc::Rc;
use std::time::Instant;

#[derive(Default)]
pub(crate) struct Form {
    focus: Focus,
    /// The controls that were given a value, the latest last.
    touched: Vec<Typed>,
    entries: Vec<Entry>,
    /// The last field that was typed in, as it was before, until the keyboard is known to have left it.
    unleft: Option<(Command, Resolved)>,
    /// The same, until the screen may have become another.
    last_typed: Option<Resolved>,
    /// Where a table's cell was last clicked to edit it.
    cell: Option<(WindowId, Point)>,
    /// The headings that have been seen to repeat this run's values.
    headings: Vec<Pattern>,
    has_scrolled: bool,
    /// Whatever the clipboard holds was copied during this run.
    has_copied: bool,
    /// When the last text that was typed will have been taken in.
    input_settles_at: Option<Instant>,
}

/// What is known of where keys would go.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Focus {
    /// Wherever the last input left it.
    #[default]
    AsLeft,
    In(Box<Target>),
    /// An action was skipped, or a person had a turn, so it may be anywhere.
    Unknown,
}

/// A value that must still show when the form is committed.
#[derive(Clone)]
pub(crate) struct Entry {
    pub command: Command,
    /// Where its control last showed it.
    pub window: WindowId,
    pub bounds: Rect,
    /// How that looked. While it looks the same, it need not be read.
    pub picture: Option<Image>,
    /// By which its control is followed, if that is no longer found as it was taught.
    pub place: Option<Rc<Place>>,
    /// Other texts that stood there before.
    pub earlier: Vec<String>,
    pub presence: Presence,
    /// Every click since has been seen to leave the form in place.
    pub is_on_this_page: bool,
}

/// What may have become of an entry's control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Shown,
    Scrolled,
    /// The application may have gone to another screen.
    Navigated,
    /// That screen may have a control of the same name, or have reset this one by design.
    Doubtful,
    /// It may have saved the form, and cleared it.
    Committed,
}

impl Entry {
    /// For a value that shows right now in `bounds`.
    pub fn new(driver: &Driver, command: &Command, window: WindowId, bounds: Rect) -> Self {
        let command = Command { clicked: None, ..command.clone() };
        let (picture, place) = (picture_of(driver, window, bounds), surroundings(driver, &command, window, bounds));
        Self {
            command,
            window,
            bounds,
            picture,
            place,
            earlier: Vec::new(),
            presence: Presence::Shown,
            is_on_this_page: true,
        }
    }

    /// For a value that the pixels around it can put in doubt.
    pub fn always_read(self) -> Self {
        Self { picture: None, ..self }
    }

    pub fn is_unchanged(&self, driver: &Driver) -> bool {
        self.presence != Presence::Scrolled
            && self.picture.is_some()
            && picture_of(driver, self.window, self.bounds) == self.picture
    }

    /// Its control has not moved or gone, though it may have lost the keyboard.
    pub fn is_where_it_was(&self, driver: &Driver) -> bool {
        glance_at_target(driver, &self.command).is_some_and(|now| now.found.bounds.overlaps(self.bounds))
    }

    pub fn has_changed_beyond_caret(&self, driver: &Driver) -> bool {
        let pictures = self.picture.as_ref().zip(picture_of(driver, self.window, self.bounds));
        pictures.is_some_and(|(then, now)| changed_areas(then, &now).iter().any(|area| area.width > WIDEST_CARET))
    }

    /// It has just been read in `bounds`.
    pub fn note_seen(&mut self, driver: &Driver, bounds: Rect) {
        self.picture = self.picture.as_ref().and_then(|_| picture_of(driver, self.window, bounds));
        self.bounds = bounds;
        self.note_surroundings(driver);
    }

    /// Just after the typing, a label may still have been floating up.
    pub fn note_surroundings(&mut self, driver: &Driver) {
        self.place = surroundings(driver, &self.command, self.window, self.bounds).or(self.place.take());
    }

    fn is_replaced_by(&self, later: &Entry) -> bool {
        let targets = self.command.target().ok().zip(later.command.target().ok());
        let is_alike = targets.is_some_and(|(own, other)| {
            let is_one_choice = matches!(own.role, Role::Radio | Role::Row);
            own.role == other.role
                && own.label == other.label
                && own.hints.same_row_as_text == other.hints.same_row_as_text
                && (is_one_choice || (own.text == other.text && self.bounds.overlaps(later.bounds)))
        });
        // One editor serves many cells.
        let is_elsewhere = targets.is_some_and(|(own, _)| own.in_place) && !self.bounds.overlaps(later.bounds);
        (self.command.has_same_control(&later.command) && !is_elsewhere) || (is_alike && self.window == later.window)
    }
}

impl Form {
    pub fn focus(&self) -> &Focus {
        &self.focus
    }

    pub fn set_focus(&mut self, focus: Focus) {
        self.focus = focus;
    }

    pub fn is_in_a_field(&self) -> bool {
        matches!(self.focus, Focus::In(_))
    }

    /// A control was left alone, so the keyboard did not go where its input would have taken it.
    pub fn note_skipped(&mut self) {
        if self.focus == Focus::AsLeft {
            self.focus = Focus::Unknown;
        }
    }

    /// `command` has put the keyboard in its field, which looked as `before`.
    pub fn note_entered(&mut self, command: &Command, before: &Resolved) {
        self.focus = command.target().map_or(Focus::AsLeft, |field| Focus::In(Box::new(field.clone())));
        self.last_typed = Some(before.clone());
        self.unleft = Some((Command { clicked: None, ..command.clone() }, before.clone()));
    }

    pub fn unleft(&self) -> Option<&(Command, Resolved)> {
        self.unleft.as_ref()
    }

    pub fn last_typed(&self) -> Option<&Resolved> {
        self.last_typed.as_ref()
    }

    pub fn note_left(&mut self) {
        self.unleft = None;
    }

    pub fn note_cell(&mut self, window: WindowId, at: Point) {
        self.cell = Some((window, at));
    }

    pub fn cell_in(&self, window: WindowId) -> Option<Point> {
        self.cell.filter(|(own, _)| *own == window).map(|(_, at)| at)
    }

    pub fn touched(&self) -> &[Typed] {
        &self.touched
    }

    pub fn touch(&mut self, window: WindowId, control: Rect) {
        self.touched.push((window, control));
    }

    /// The controls are no longer where they were.
    pub fn forget_places(&mut self) {
        self.touched.clear();
        self.last_typed = None;
        self.has_scrolled = true;
        let shown = self.entries.iter_mut().filter(|entry| entry.presence == Presence::Shown);
        shown.for_each(|entry| entry.presence = Presence::Scrolled);
    }

    /// Its value replaces whatever its control was given before.
    pub fn remember(&mut self, entry: Entry) {
        self.entries.retain(|earlier| !earlier.is_replaced_by(&entry));
        self.entries.push(entry);
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The value that `locator`'s control was given on the screen that shows now.
    pub fn entry_of(&self, locator: &Rc<dyn Locator>) -> Option<&Entry> {
        let is_it = |entry: &&Entry| entry.command.locator.as_ref().is_some_and(|own| Rc::ptr_eq(own, locator));
        self.entries.iter().rfind(is_it).filter(|entry| matches!(entry.presence, Presence::Shown | Presence::Scrolled))
    }

    pub fn set_entries(&mut self, entries: Vec<Entry>) {
        self.entries = entries;
    }

    pub fn forget_entries(&mut self) {
        (self.entries, self.unleft, self.last_typed) = Default::default();
    }

    /// A click or a key may have led elsewhere, or put the caret anywhere in a text that was added to.
    pub fn note_moved_on(&mut self, presence: Presence) {
        self.entries.retain(|entry| !matches!(entry.command.action, Action::Type { .. }));
        let unsaved = self.entries.iter_mut().filter(|entry| entry.presence != Presence::Committed);
        for entry in unsaved {
            // The demonstration tells what becomes of a field up to the first commit.
            let is_taught = matches!(entry.command.action, Action::Set { .. })
                && matches!(entry.presence, Presence::Shown | Presence::Scrolled);
            entry.presence = if presence == Presence::Navigated && !is_taught { Presence::Doubtful } else { presence };
        }
        (self.unleft, self.last_typed) = (None, None);
    }

    pub fn note_other_page(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.is_on_this_page = false);
    }

    pub fn has_scrolled(&self) -> bool {
        self.has_scrolled
    }

    pub fn has_shown(&self, heading: &Pattern) -> bool {
        self.headings.contains(heading)
    }

    pub fn note_heading(&mut self, heading: &Pattern) {
        self.headings.push(heading.clone());
    }

    pub fn has_copied(&self) -> bool {
        self.has_copied
    }

    pub fn note_copying(&mut self) {
        self.has_copied = true;
    }

    /// What still holds for work that goes on in windows that may be others by then.
    pub fn carried_on(self) -> Self {
        Self { focus: Focus::AsLeft, touched: Vec::new(), last_typed: None, ..self }
    }

    pub(super) fn note_typing(&mut self, settles_at: Option<Instant>) {
        self.input_settles_at = settles_at;
    }
}

/// Lets the form take in the last text that was typed.
pub(crate) fn await_input(driver: &Driver) {
    if let Some(time) = driver.form.input_settles_at {
        driver.pause(time.saturating_duration_since(driver.desktop.now()));
    }
}

fn surroundings(driver: &Driver, command: &Command, window: WindowId, bounds: Rect) -> Option<Rc<Place>> {
    Some(Rc::new(Place::of(driver.snapshot().get(window)?, bounds, command.target().ok()?.text_height)))
}

fn picture_of(driver: &Driver, window: WindowId, bounds: Rect) -> Option<Image> {
    let image = &driver.snapshot().get(window)?.image;
    // With its frame, which shows where the keyboard is.
    image.bounds().encloses(bounds).then(|| image.crop(bounds.grown(3).intersection(image.bounds())))
}
