//! A task's windows at one moment, and nothing else of the desktop.

use lea_core::hazards::{CONSOLE_TITLE, is_off_limits};
use lea_core::{Code, Error, Image, Pattern, Point, Rect, Remedy, Result, WindowRef, msg};
use lea_desktop::{Desktop, Window, WindowId, WindowRole};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WindowKind {
    /// One of the windows that the task names.
    Named,
    Dialog,
    Popup,
}

/// A window, and how it belongs to the task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TrackedWindow {
    pub window: Window,
    /// The number, from 1, of the named window that it is or belongs to.
    pub number: usize,
    pub part: WindowKind,
}

#[derive(Clone)]
pub(crate) struct WindowCapture {
    pub tracked: TrackedWindow,
    pub image: Arc<Image>,
    pub fingerprint: u64,
}

/// Windows from back to front.
#[derive(Clone, Default)]
pub(crate) struct Snapshot(pub Vec<WindowCapture>);

type Shot<'a> = &'a dyn Fn(&Window) -> Result<Option<Image>>;

impl TrackedWindow {
    /// How a command names it. A dialog is known by its `title`.
    pub fn window_ref(&self, title: impl FnOnce() -> Pattern) -> WindowRef {
        WindowRef {
            window: self.number,
            dialog: (self.part == WindowKind::Dialog).then(title),
            popup: self.part == WindowKind::Popup,
        }
    }
}

impl WindowCapture {
    pub fn new(tracked: TrackedWindow, image: Image) -> Self {
        let fingerprint = image.fingerprint();
        Self { tracked, image: Arc::new(image), fingerprint }
    }

    pub fn capture(desktop: &dyn Desktop, tracked: TrackedWindow) -> Result<Option<Self>> {
        Self::take(tracked, &|window| desktop.capture(window))
    }

    /// The one place where a window is captured.
    fn take(tracked: TrackedWindow, shot: Shot) -> Result<Option<Self>> {
        let image = if is_forbidden(&tracked.window) { None } else { shot(&tracked.window)? };
        Ok(image.map(|image| Self::new(tracked, image)))
    }

    pub fn id(&self) -> WindowId {
        self.tracked.window.id
    }

    pub fn is_popup(&self) -> bool {
        self.tracked.part == WindowKind::Popup
    }

    pub fn title(&self) -> &str {
        &self.tracked.window.title
    }

    pub fn on_screen(&self, point: Point) -> Point {
        point + self.tracked.window.bounds.origin()
    }

    pub fn placed(&self, area: Rect) -> Rect {
        area.moved(self.tracked.window.bounds.origin())
    }

    pub fn within(&self, on_screen: Rect) -> Rect {
        on_screen.moved(-self.tracked.window.bounds.origin())
    }

    pub fn inside(&self, on_screen: Point) -> Point {
        on_screen - self.tracked.window.bounds.origin()
    }
}

impl Snapshot {
    pub fn get(&self, id: WindowId) -> Option<&WindowCapture> {
        self.0.iter().find(|capture| capture.id() == id)
    }

    /// From front to back.
    pub fn parts(&self, part: WindowKind) -> impl Iterator<Item = &WindowCapture> {
        self.0.iter().rev().filter(move |capture| capture.tracked.part == part)
    }

    /// The frontmost one.
    pub fn popup(&self) -> Option<&WindowCapture> {
        self.parts(WindowKind::Popup).next()
    }

    pub fn popups(&self) -> Vec<WindowId> {
        self.parts(WindowKind::Popup).map(WindowCapture::id).collect()
    }

    /// The open popup that hangs from a control, given by its box on the screen.
    pub fn popup_at(&self, control: Rect) -> Option<&WindowCapture> {
        self.parts(WindowKind::Popup).find(|popup| popup.tracked.window.bounds.gap(control) <= 12.0)
    }

    /// The box around them all.
    pub fn extent(&self) -> Option<Rect> {
        self.0.iter().map(|capture| capture.tracked.window.bounds).reduce(Rect::union)
    }

    /// The windows that `place` may mean, from front to back.
    pub fn at(&self, place: &WindowRef) -> Vec<&WindowCapture> {
        let is_place = |capture: &&WindowCapture| match (capture.tracked.part, &place.dialog) {
            (part, _) if place.popup => part == WindowKind::Popup,
            (WindowKind::Dialog, Some(title)) => title.matches(capture.title()),
            (part, title) => part == WindowKind::Named && title.is_none() && capture.tracked.number == place.window,
        };
        self.0.iter().rev().filter(is_place).collect()
    }

    pub fn is_same(&self, other: &Snapshot) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(&other.0).all(|(a, b)| a.tracked == b.tracked && a.fingerprint == b.fingerprint)
    }
}

/// The named windows, and the dialogs and popups that they bring up.
#[derive(Default)]
pub(crate) struct WindowSet {
    named: Vec<Window>,
    /// The titles that each of those must keep, if that is known.
    titles: Vec<Pattern>,
    /// Windows that were open at the start: another document of the same program is not part of the task.
    strangers: Vec<WindowId>,
    /// Each window ever seen to belong, with the number of its named window.
    known: HashMap<WindowId, usize>,
    /// At the last capture: every window that showed, and those of the family that were left out as password managers.
    pub showing: Vec<Window>,
    pub forbidden: Vec<WindowId>,
    /// A new main window that names no owner is another document, and no dialog.
    pub is_closed: bool,
}

impl WindowSet {
    pub fn new(desktop: &dyn Desktop, named: Vec<Window>) -> Result<Self> {
        if let Some(window) = named.iter().find(|window| is_forbidden(window)) {
            return Err(forbidden(window));
        }
        desktop.check_session()?;
        named.iter().try_for_each(|window| desktop.check_access(window))?;
        let strangers = desktop
            .windows()?
            .into_iter()
            .filter(|window| window.role == WindowRole::Main)
            .map(|window| window.id)
            .collect();
        let known = (1..).zip(&named).map(|(number, window)| (window.id, number)).collect();
        Ok(Self {
            named,
            titles: Vec::new(),
            strangers,
            known,
            showing: Vec::new(),
            forbidden: Vec::new(),
            is_closed: false,
        })
    }

    pub fn with_titles(self, titles: Vec<Pattern>) -> Self {
        Self { titles, ..self }
    }

    /// Named window `number`, from 1, as it last showed.
    pub fn current(&self, number: usize) -> &Window {
        let start = &self.named[number - 1];
        self.showing.iter().find(|now| now.id == start.id).unwrap_or(start)
    }

    /// Whether it has gone on to something else, as a browser does to another page.
    pub fn has_strayed(&self, number: usize) -> bool {
        let (start, now) = (&self.named[number - 1], self.current(number));
        self.titles.get(number - 1).is_some_and(|title| title.matches(&start.title) && !title.matches(&now.title))
    }

    pub fn has(&self, window: WindowId) -> bool {
        self.known.contains_key(&window) && !self.forbidden.contains(&window)
    }

    /// The named windows, as they were at the start.
    pub fn at_start(&self) -> &[Window] {
        &self.named
    }

    pub fn named(&self, number: usize) -> Option<WindowId> {
        self.named.get(number.wrapping_sub(1)).map(|window| window.id)
    }

    pub fn capture(&mut self, desktop: &dyn Desktop) -> Result<Snapshot> {
        self.take(desktop, &|window| desktop.capture(window))
    }

    /// The next frame of a recording. A menu or a dialog is not waited for, since the person does not wait either.
    pub fn capture_now(&mut self, desktop: &dyn Desktop) -> Result<Snapshot> {
        let named: Vec<WindowId> = self.named.iter().map(|window| window.id).collect();
        let shot = |own: &Window| if named.contains(&own.id) { desktop.capture(own) } else { desktop.capture_now(own) };
        self.take(desktop, &shot)
    }

    fn take(&mut self, desktop: &dyn Desktop, shot: Shot) -> Result<Snapshot> {
        let windows = desktop.windows()?;
        let focused = desktop.focused()?;
        let mut captures = Vec::new();
        self.forbidden.clear();
        let is_stranger =
            |own: &&Window| own.role == WindowRole::Main && own.owner.is_none() && !self.known.contains_key(&own.id);
        let new: Vec<WindowId> = windows
            .iter()
            .filter(is_stranger)
            .map(|own| own.id)
            .filter(|id| self.is_closed && !self.strangers.contains(id))
            .collect();
        self.strangers.extend(new);
        for window in windows.iter().filter(|window| window.visible && window.role != WindowRole::Tooltip) {
            let Some(number) = self.number_of(window, &windows, focused) else { continue };
            self.known.insert(window.id, number);
            // A browser may turn to a password manager's page, and its popups go with it.
            let is_own = |other: &&Window| other.id == window.id || Some(other.id) == self.named(number);
            if windows.iter().filter(is_own).any(is_forbidden) {
                self.forbidden.push(window.id);
                continue;
            }
            let part = match window.role {
                _ if self.named(number) == Some(window.id) => WindowKind::Named,
                WindowRole::Popup => WindowKind::Popup,
                _ => WindowKind::Dialog,
            };
            captures.extend(WindowCapture::take(TrackedWindow { window: window.clone(), number, part }, shot)?);
        }
        self.showing = windows.into_iter().filter(|window| window.visible).collect();
        Ok(Snapshot(captures))
    }

    /// Forgets the windows that are not among `open`, whose numbers the system may give to others. `heir` says which
    /// window, if any, stands in for a named one that has closed.
    pub fn renew(&mut self, open: &[Window], heir: &dyn Fn(usize, &[Window]) -> Option<Window>) {
        let is_open = |id: &WindowId| open.iter().any(|window| window.id == *id);
        self.known.retain(|id, _| is_open(id));
        self.strangers.retain(is_open);
        for index in 0..self.named.len() {
            if !self.known.contains_key(&self.named[index].id)
                && let Some(window) = heir(index, &self.named)
            {
                self.known.insert(window.id, index + 1);
                self.named[index] = window;
            }
        }
    }

    /// Where the system cannot picture a covered window, each is raised once, and seen whole. The first ends in front.
    pub fn bring_into_sight(&mut self, desktop: &dyn Desktop) -> Result<Snapshot> {
        let mut snapshot = self.capture(desktop)?;
        for id in self.named.iter().rev().map(|window| window.id).collect::<Vec<_>>() {
            if desktop.was_obscured(id) {
                desktop.activate(id)?;
                snapshot = self.capture(desktop)?;
            }
        }
        Ok(snapshot)
    }

    fn number_of(&self, window: &Window, all: &[Window], focused: Option<WindowId>) -> Option<usize> {
        let is_open = |id: &WindowId| all.iter().any(|other| other.id == *id && other.visible);
        if let Some(number) = self.known.get(&window.id).filter(|_| window.role != WindowRole::Popup) {
            return Some(*number);
        } else if let Some(owner) = window.owner.filter(is_open) {
            return self.known.get(&owner).copied();
        }
        // Many toolkits name no owner. Then it takes the same program, while the person is not in another
        // of that program's windows.
        let is_elsewhere = focused.is_some_and(|focused| !self.has(focused) && self.strangers.contains(&focused));
        let same_program = |number: &usize| self.named[number - 1].client == window.client;
        let in_use = focused.and_then(|focused| self.known.get(&focused)).copied().filter(same_program);
        let number = in_use.or((1..=self.named.len()).find(same_program));
        number.filter(|_| !is_elsewhere && !self.strangers.contains(&window.id))
    }
}

fn is_forbidden(window: &Window) -> bool {
    is_off_limits(&window.program, &window.title)
}

pub(crate) fn forbidden(window: &Window) -> Error {
    if window.title.contains(CONSOLE_TITLE) {
        return Error::stopped(
            Code::OwnConsole,
            msg!(
                "That window shows Léa's console, which only a person may use.",
                "Cette fenêtre affiche la console de Léa, réservée aux personnes."
            ),
            msg!("Give the application a window of its own.", "Donnez à l'application une fenêtre à part."),
        );
    }
    let program = lea_core::text::one_line(&window.program);
    Error::stopped(
        Code::PasswordManager,
        msg!(
            "That window of {program} is a password manager, which Léa never looks at or works in.",
            "Cette fenêtre de {program} est un gestionnaire de mots de passe, que Léa ne regarde ni n'utilise jamais."
        ),
        Remedy::UseSecretInstead,
    )
}
