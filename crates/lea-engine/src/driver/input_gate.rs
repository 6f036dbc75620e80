//! The one function through which every input passes: guarded, journalled, logged, then sent.

use super::actionability::Resolved;
use super::timing::input_delay;
use super::{Approval, Command, Driver, Focus, Locator, Secrecy, StepResult, error, guards, refusal, review, takeover};
use crate::perception::snapshot::{Snapshot, WindowCapture};
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{Button, Chord, Message, Method, Modifiers, NodeId, Point, msg};
use lea_desktop::{Pace, Request, WindowId};
use lea_vision::Found;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Points are on the screen.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Hover(Point),
    Click {
        at: Point,
        button: Button,
        count: u8,
        held: Modifiers,
    },
    Drag {
        from: Point,
        to: Point,
    },
    Scroll {
        at: Point,
        notches: Point,
    },
    Key(Chord),
    Text(&'a str),
    /// To the window's accessibility tree.
    Request(&'a NodeId, Request<'a>),
}

/// What an input is to the current command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputKind {
    /// It must never be sent twice.
    Final,
    /// It does no harm if the command starts again, as a click that opens a list.
    Repeatable,
    /// It is no part of the command, as the Escape that closes leftover suggestions.
    Cleanup,
    /// It answers a dialog. A rule's answer may save, unlike the button of a notice.
    DialogAnswer { may_save: bool },
}

/// What has been sent for the current command.
#[derive(Default)]
pub(crate) struct InputGate {
    command: Option<Command>,
    was_sent: bool,
    may_restart: bool,
    /// Nothing that Léa knows of is on its way.
    is_first: bool,
    /// The command's control as it last showed before any input.
    sighting: RefCell<Option<Resolved>>,
    /// When the last input left, and the windows just before.
    last_input: Option<(Instant, Snapshot)>,
}

impl InputGate {
    pub(super) fn begin(&mut self, command: &Command) {
        *self = Self {
            command: Some(command.clone()),
            may_restart: true,
            last_input: self.last_input.take(),
            ..Self::default()
        };
    }

    /// A dialog or a person that comes now is no reason to start the command again.
    pub fn forbid_restart(&mut self) {
        self.may_restart = false;
    }

    /// The command has sent nothing, and is given another try.
    pub fn allow_restart(&mut self) {
        self.may_restart = true;
    }

    /// Nothing that the command has sent would do harm if it were sent again.
    pub fn may_restart(&self) -> bool {
        self.may_restart
    }

    /// Whether the command has sent more than moves and turns of the wheel.
    pub fn was_sent(&self) -> bool {
        self.was_sent
    }

    /// No input and no launch came before the command, and its task asks for no special patience.
    pub fn note_first(&mut self) {
        self.is_first = true;
    }

    pub fn awaits_nothing(&self) -> bool {
        self.is_first && !self.was_sent
    }

    /// A person's click stands for the command's own.
    pub fn note_sent(&mut self) {
        (self.was_sent, self.may_restart) = (true, false);
    }

    pub fn set_approval(&mut self, approval: Approval) {
        self.command.iter_mut().for_each(|command| command.approval = approval);
    }

    pub fn command(&self) -> Option<&Command> {
        self.command.as_ref()
    }

    pub fn last_input(&self) -> Option<&(Instant, Snapshot)> {
        self.last_input.as_ref()
    }

    pub fn sighting(&self) -> Option<Resolved> {
        self.sighting.borrow().clone()
    }

    pub fn note_sighting(&self, capture: &WindowCapture, found: &Found) {
        if !self.was_sent {
            self.sighting.replace(Some(Resolved { capture: capture.clone(), found: found.clone() }));
        }
    }

    /// Says how the command's control really came to be found.
    pub fn credit(&self, method: Method) {
        self.sighting.borrow_mut().iter_mut().for_each(|control| control.found.method = method);
    }

    pub(super) fn is_about(&self, locator: &Rc<dyn Locator>) -> bool {
        self.command.iter().flat_map(|command| &command.locator).any(|own| Rc::ptr_eq(own, locator))
    }
}

/// Sends `input` if it would reach `window` and every guard lets it, and nowhere otherwise. Typing ends early when the
/// keyboard goes elsewhere; the result is how many characters were sent.
pub(super) fn send(driver: &mut Driver, window: WindowId, input: Input, kind: InputKind) -> StepResult<usize> {
    let (command, dialogs_met) = (driver.gate.command.as_ref(), driver.dialogs.met());
    let only_moves = matches!(input, Input::Hover(_) | Input::Scroll { .. });
    let (may_save, purpose) = match (kind, command) {
        (InputKind::DialogAnswer { may_save }, _) => (may_save, msg!("Answer a dialog", "Répondre à un dialogue")),
        (_, Some(command)) => {
            (command.commits && !command.opens_form && kind != InputKind::Cleanup, command.words_as_done(driver))
        }
        (_, None) => (false, msg!("Close what is open", "Fermer ce qui est ouvert")),
    };
    let (may_save, is_secret) =
        (may_save && !only_moves, command.is_none_or(|own| own.secrecy.get() != Secrecy::Plain));
    let is_first_of_commit = !driver.gate.was_sent && !matches!(kind, InputKind::DialogAnswer { .. });
    let must_sync = may_save && !matches!(input, Input::Text(_));

    clear_the_way(driver, window, input, kind, dialogs_met)?;
    if let Some(words) = input.in_words(is_secret) {
        driver.supervisor.before_input(may_save)?;
        let title = driver.snapshot().get(window).map(|capture| driver.redactor.text(capture.title()));
        let entry =
            Entry { window: title, ..Entry::new(Event::Action, msg!("{words} ({purpose})", "{words} ({purpose})")) };
        driver.supervisor.log(entry, None, must_sync)?;
        // The disk takes its time, and the screen may have changed meanwhile.
        if must_sync {
            clear_the_way(driver, window, input, kind, dialogs_met)?;
            if is_first_of_commit && review::is_outdated(driver) {
                return Err(refusal::disturbed());
            }
        }
        driver.supervisor.sending(may_save);
        driver.user.note_sent();
    }

    if !matches!(kind, InputKind::DialogAnswer { .. }) {
        driver.dialogs.accept(driver.screen.snapshot());
        if !only_moves {
            driver.form.set_focus(Focus::AsLeft);
            driver.gate.was_sent |= kind != InputKind::Cleanup;
            driver.gate.may_restart &= kind != InputKind::Final;
        }
    }
    tracing::debug!(input = input.name(), ?kind, window = window.0, "sending");
    let before = driver.snapshot().clone();
    let typed = deliver(driver, window, input).map_err(|error| takeover::explain(driver, error))?;
    let now = driver.desktop.now();
    driver.screen.note_change(now);
    if !matches!(input, Input::Hover(_)) {
        driver.gate.last_input = Some((now, before));
    }
    Ok(typed)
}

/// `dialogs_met` is how many dialogs had been met when the input was decided on.
fn clear_the_way(
    driver: &mut Driver,
    window: WindowId,
    input: Input,
    kind: InputKind,
    dialogs_met: usize,
) -> StepResult<()> {
    takeover::give_way(driver)?;
    driver.look(Duration::ZERO)?;
    if driver.dialogs.met() != dialogs_met {
        return Err(refusal::disturbed());
    }
    guards::check_input(driver, window, input, kind)
}

fn deliver(driver: &mut Driver, window: WindowId, input: Input) -> StepResult<usize> {
    if let Input::Hover(at) | Input::Click { at, .. } | Input::Scroll { at, .. } | Input::Drag { to: at, .. } = input {
        driver.user.expect_pointer(at);
    }
    let start = driver.desktop.now();
    match input {
        Input::Hover(at) => driver.desktop.move_pointer(at)?,
        Input::Click { at, button, count, held } => {
            let is_local = driver.snapshot().get(window).is_some_and(|own| !own.tracked.window.is_remote());
            let has_rested = is_local && count == 1 && driver.desktop.pointer()? == at;
            let pace =
                if has_rested && driver.timing.pace == Pace::Careful { Pace::Rested } else { driver.timing.pace };
            driver.desktop.click(at, button, count, held, pace)?
        }
        Input::Drag { from, to } => driver.desktop.drag(from, to)?,
        Input::Scroll { at, notches } => driver.desktop.scroll(at, notches)?,
        Input::Key(chord) => {
            // The guards and the log take their time, and Enter would answer a dialog that came up meanwhile.
            if !driver.desktop.press_if(chord, &mut || driver.has_keyboard(window))? {
                return Err(error::lost_keyboard());
            }
        }
        Input::Request(node, request) => driver.desktop.request(node, request),
        Input::Text(text) => return deliver_text(driver, window, text),
    }
    driver.stopwatch.note_input(driver.desktop.since(start));
    Ok(0)
}

/// A space or a line break would press the button of a dialog that has just come up, so she looks before each.
fn deliver_text(driver: &mut Driver, window: WindowId, text: &str) -> StepResult<usize> {
    let (signs, met, mut typed) = (text.chars().collect::<Vec<_>>(), driver.dialogs.met(), 0);
    for word in signs.chunk_by(|_, next| !next.is_whitespace()) {
        if typed > 0 {
            driver.pause(driver.timing.between_keys);
            driver.await_reading(window)?;
            driver.look(Duration::ZERO)?;
            if driver.dialogs.met() != met || !driver.has_keyboard(window) {
                break;
            }
            guards::check_window(driver, window)?;
        }
        let (pace, start) = (driver.timing.between_keys, driver.desktop.now());
        let sent = driver.desktop.type_text(&String::from_iter(word), pace, &mut || driver.has_keyboard(window))?;
        driver.stopwatch.note_input(driver.desktop.since(start));
        typed += sent;
        if sent < word.len() {
            break;
        }
    }
    let delay = driver.snapshot().get(window).map(|capture| input_delay(&capture.tracked.window));
    driver.form.note_typing(delay.map(|delay| driver.desktop.now() + delay));
    Ok(typed)
}

impl Input<'_> {
    pub fn click(at: Point) -> Self {
        Input::Click { at, button: Button::Left, count: 1, held: Modifiers::NONE }
    }

    /// For traces, which hold no text.
    fn name(self) -> &'static str {
        match self {
            Input::Hover(_) => "hover",
            Input::Click { .. } => "click",
            Input::Drag { .. } => "drag",
            Input::Scroll { .. } => "scroll",
            Input::Key(_) => "key",
            Input::Text(_) => "text",
            Input::Request(..) => "request",
        }
    }

    /// `None` for a mere move.
    fn in_words(self, is_secret: bool) -> Option<Message> {
        Some(match self {
            Input::Hover(_) => return None,
            Input::Click { at: Point { x, y }, button, count, .. } => match (button, count) {
                (Button::Left, 1) => msg!("Click at {x},{y}", "Clic en {x},{y}"),
                (Button::Left, _) => msg!("{count} clicks at {x},{y}", "{count} clics en {x},{y}"),
                (Button::Right, _) => msg!("Right click at {x},{y}", "Clic droit en {x},{y}"),
                (Button::Middle, _) => msg!("Middle click at {x},{y}", "Clic du milieu en {x},{y}"),
            },
            Input::Drag { from: Point { x, y }, to: Point { x: right, y: down } } => {
                msg!("Drag from {x},{y} to {right},{down}", "Glisser de {x},{y} à {right},{down}")
            }
            Input::Scroll { notches: Point { x, y }, .. } => {
                msg!("Wheel {y} up, {x} right", "Molette : {y} vers le haut, {x} à droite")
            }
            Input::Request(..) => msg!("Accessibility request", "Demande d'accessibilité"),
            Input::Key(chord) => msg!("Key {chord}", "Touche {chord}"),
            Input::Text(text) => {
                let text = one_line(if is_secret { "•••" } else { text });
                msg!("Text « {text} »", "Texte « {text} »")
            }
        })
    }
}
