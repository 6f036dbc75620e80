//! Acts on an application's controls, one command at a time. It looks as often as needed, and never acts twice.
//! Replay, undo, watching and agents all drive applications through it, and it knows none of them.

pub mod action;
pub mod actionability;
mod command;
pub mod controls;
pub mod dialogs;
pub mod error;
pub mod following;
pub mod form;
pub mod guards;
mod identity;
mod input_gate;
mod leave;
pub mod listed;
mod look_back;
mod obstacle;
mod redaction;
pub mod refusal;
pub mod review;
mod screen;
mod services;
mod stopwatch;
pub mod table;
pub mod takeover;
mod timing;
pub mod user_monitor;
pub mod verify;

pub(crate) use command::{Approval, Command, Destination, Locator, Route, Scrolling, Secrecy};
pub(crate) use error::{Outcome, StepError, StepResult};
pub(crate) use form::{Focus, Form};
pub(crate) use input_gate::{Input, InputKind};
pub(crate) use screen::Screen;
pub(crate) use services::{DialogPolicy, Supervisor};
pub use services::{InputPolicy, Recall, Services, StopSignal};
pub(crate) use timing::{Timing, USUAL_TIMEOUT};
pub(crate) use user_monitor::UserMonitor;

use crate::perception::cache::PerceptionCache;
use crate::perception::snapshot::{Snapshot, WindowCapture};
use dialogs::DialogDetector;
use input_gate::InputGate;
use lea_core::audit::{Entry, Event};
use lea_core::{Element, Image, Message};
use lea_desktop::{Desktop, WindowId};
use lea_vision::ParsedScreen;
use redaction::Redactor;
use std::sync::Arc;
use std::time::{Duration, Instant};
use stopwatch::Stopwatch;

/// How often a wait wakes up to see whether it was interrupted.
const HEARTBEAT: Duration = Duration::from_millis(50);
const SETTLING_LIMIT: Duration = Duration::from_millis(800);
/// A tree may change with nothing drawn, so it is asked at this pace.
const POLL: Duration = Duration::from_millis(15);

pub(crate) struct Driver<'a> {
    /// The real desktop, or one whose input is posted to a program in the background.
    pub desktop: &'a dyn Desktop,
    pub services: &'a Services<'a>,
    pub supervisor: &'a dyn Supervisor,
    pub user: &'a UserMonitor,
    pub timing: Timing,
    pub screen: Screen,
    pub form: Form,
    pub gate: InputGate,
    pub dialogs: DialogDetector,
    pub redactor: Redactor,
    pub stopwatch: Stopwatch,
    /// How long dialogs have taken in all.
    paused: Duration,
    /// The latest snapshot has not been searched for dialogs.
    is_unchecked: bool,
}

impl<'a> Driver<'a> {
    pub fn new(services: &'a Services, supervisor: &'a dyn Supervisor, user: &'a UserMonitor, screen: Screen) -> Self {
        Self {
            desktop: services.desktop,
            services,
            supervisor,
            user,
            timing: Timing::SAFE,
            dialogs: DialogDetector::new(&screen),
            screen,
            form: Form::default(),
            gate: InputGate::default(),
            redactor: Redactor::default(),
            stopwatch: Stopwatch::default(),
            paused: Duration::ZERO,
            is_unchecked: false,
        }
    }

    /// Waits for the person's hands to rest, and deals with any dialog that is there already.
    pub fn start(&mut self) -> StepResult<()> {
        if self.user.has_sent() { takeover::give_way(self) } else { takeover::wait_for_rest(self) }?;
        self.screen.bring_into_sight(self.desktop)?;
        guards::check_screen(self)?;
        dialogs::attend(self)?;
        self.dialogs.accept(self.screen.snapshot());
        Ok(())
    }

    /// From now on, input is guarded and logged as a part of `command`.
    pub fn begin(&mut self, command: &Command) {
        self.gate.begin(command);
        self.dialogs.forget_notice();
    }

    /// Sends an input that must never be sent twice. Gives how many characters were typed.
    pub fn send(&mut self, window: WindowId, input: Input) -> StepResult<usize> {
        input_gate::send(self, window, input, InputKind::Final)
    }

    pub fn send_as(&mut self, kind: InputKind, window: WindowId, input: Input) -> StepResult<usize> {
        input_gate::send(self, window, input, kind)
    }

    /// Captures the windows again if anything is drawn within `wait`, and says whether they differ.
    pub fn look(&mut self, wait: Duration) -> StepResult<bool> {
        self.look_past_spinner(wait, Duration::ZERO)
    }

    /// The same, but it lets a spinner turn unread for up to `spinning`. The application needs the processor more, and its answer
    /// would have to wait for the reading to end.
    pub fn look_past_spinner(&mut self, wait: Duration, spinning: Duration) -> StepResult<bool> {
        let (start, paused) = (self.desktop.now(), self.paused);
        let differs = self.sleep_until_drawn(wait)? && self.capture()?;
        while differs && self.desktop.since(start) < spinning && self.screen.is_spinning() {
            self.pause(Timing::FAST.between_looks);
            if !self.sleep_until_drawn(HEARTBEAT)? {
                break;
            }
            self.capture()?;
        }
        self.check_dialogs().map(|()| differs || self.paused != paused)
    }

    /// Asks `holds` about each new state of the windows, until it answers or `limit` has passed.
    #[track_caller]
    pub fn wait_for<T>(&mut self, limit: Duration, mut holds: impl FnMut(&Self) -> Option<T>) -> StepResult<Option<T>> {
        let (start, _span) = (self.clock(), trace_wait());
        self.look(Duration::ZERO)?;
        loop {
            let looked = self.desktop.now();
            if let Some(answer) = holds(self) {
                return Ok(Some(answer));
            }
            loop {
                // Reading may itself outlast the limit on a busy machine, so the latest state is always asked about.
                let is_late = self.clock() - start >= limit;
                let pause = self.timing.between_looks.saturating_sub(self.desktop.since(looked));
                self.pause(pause);
                match (self.look(limit.saturating_sub(self.clock() - start))?, is_late) {
                    (true, true) => return Ok(holds(self)),
                    (false, true) => return Ok(None),
                    (true, false) => break,
                    (false, false) => {}
                }
            }
        }
    }

    /// As `wait_for`, for what may change with nothing drawn.
    #[track_caller]
    pub fn poll<T>(&mut self, limit: Duration, mut holds: impl FnMut(&Self) -> Option<T>) -> StepResult<Option<T>> {
        let (start, _span) = (self.clock(), trace_wait());
        self.look(Duration::ZERO)?;
        loop {
            let is_late = self.clock() - start >= limit;
            match holds(self) {
                None if !is_late => drop(self.look(POLL)?),
                answer => return Ok(answer),
            }
        }
    }

    /// Waits until the windows have been still for `quiet`, or gives up on that.
    #[track_caller]
    pub fn settle(&mut self, quiet: Duration) -> StepResult<()> {
        let (start, _span) = (self.desktop.now(), trace_wait());
        let is_over =
            |driver: &Self| driver.still_for() >= quiet || driver.desktop.since(start) >= SETTLING_LIMIT.max(quiet);
        loop {
            if self.sleep_until_drawn(Duration::ZERO)? {
                self.capture()?;
            }
            // Nothing is concluded from the frames of an animation, so only a picture that has lasted is read.
            if is_over(self) || self.still_for() >= self.timing.between_looks * 2 {
                self.check_dialogs()?;
            }
            if is_over(self) && !self.is_unchecked {
                return Ok(());
            }
            self.pause(self.timing.between_looks.min(quiet.saturating_sub(self.still_for())));
        }
    }

    /// The same, counting from now, for when something is about to be drawn.
    #[track_caller]
    pub fn settle_from_now(&mut self, quiet: Duration) -> StepResult<()> {
        self.screen.note_change(self.desktop.now());
        self.settle(quiet)
    }

    /// Since more than a caret or a decoration last changed, or input was sent.
    pub fn still_for(&self) -> Duration {
        self.desktop.since(self.screen.last_change_at())
    }

    /// A clock that stands still while a dialog is dealt with.
    pub fn clock(&self) -> Instant {
        self.desktop.now() - self.paused
    }

    /// Does nothing, and does not look.
    pub fn pause(&self, time: Duration) {
        self.desktop.sleep(time);
        self.stopwatch.note_idle(time);
    }

    /// Waits until the program of `window` has read all that was sent to it.
    pub fn await_reading(&self, window: WindowId) -> StepResult<()> {
        let start = self.desktop.now();
        self.desktop.wait_input_idle(window)?;
        self.stopwatch.note_idle(self.desktop.since(start));
        self.stopwatch.note_answer();
        Ok(())
    }

    /// Fails once anyone has told Léa to stop.
    pub fn check_stop(&self) -> lea_core::Result<()> {
        self.user.listen();
        self.services.stop_signal.check()
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.screen.snapshot()
    }

    pub fn perception(&self) -> &PerceptionCache {
        self.screen.perception()
    }

    pub fn view(&self, capture: &WindowCapture) -> Arc<ParsedScreen> {
        self.perception().view(capture)
    }

    /// An open menu takes keys while the focus stays with its window; a window's suggestions may do the reverse.
    pub fn has_keyboard(&self, window: WindowId) -> bool {
        let is_popup = |id: WindowId| self.snapshot().get(id).is_some_and(WindowCapture::is_popup);
        self.desktop.focused().ok().flatten().is_some_and(|focused| {
            focused == window || (self.screen.windows().has(focused) && (is_popup(window) || is_popup(focused)))
        })
    }

    /// `element`, with what its node says at this instant.
    pub fn refreshed(&self, element: &Element) -> Element {
        match element.node.as_ref().and_then(|node| self.desktop.node(node)) {
            Some(Element { value, states, abilities, .. }) => Element { value, states, abilities, ..element.clone() },
            None => element.clone(),
        }
    }

    /// The windows alone, laid out as on the screen, with any secret painted over.
    pub fn picture(&self) -> Option<Image> {
        self.redactor.picture(&self.screen)
    }

    /// A log that fails does not stop the work here, but at the next input.
    pub fn note(&self, event: Event, text: Message) {
        let _ = self.supervisor.log(Entry::new(event, text), None, false);
    }

    pub fn report_model_troubles(&self) {
        for trouble in self.services.models.take_troubles() {
            self.supervisor.remark(&trouble);
            self.note(Event::Model, trouble);
        }
    }

    /// Says whether the windows differ from the last snapshot.
    fn capture(&mut self) -> StepResult<bool> {
        dialogs::wait_out_secure_desktop(self)?;
        let (changed_at, differs) = (self.screen.last_change_at(), self.screen.capture(self.desktop)?);
        let is_echo = differs && self.gate.was_sent() && self.still_for() < HEARTBEAT;
        if self.screen.last_change_at() != changed_at || is_echo {
            self.stopwatch.note_answer();
        }
        self.is_unchecked = true;
        guards::check_screen(self).map(|()| differs)
    }

    /// Every look and every wait ends here, so no verdict and no input is based on an unexpected dialog.
    fn check_dialogs(&mut self) -> StepResult<()> {
        if std::mem::take(&mut self.is_unchecked) { dialogs::attend(self) } else { Ok(()) }
    }

    fn sleep_until_drawn(&mut self, wait: Duration) -> StepResult<bool> {
        // Once a command's input is sent, watching for its effect is in nobody's way.
        if self.gate.may_restart() && !self.dialogs.is_handling() {
            takeover::give_way(self)?
        } else {
            self.check_stop()?
        }
        let (start, was_drawn) = (self.desktop.now(), self.desktop.wait_for_change(wait.min(HEARTBEAT))?);
        self.stopwatch.note_idle(self.desktop.since(start));
        Ok(was_drawn)
    }

    /// The time since `start` does not count against the command's timeout.
    fn discount(&mut self, start: Instant) {
        self.paused += self.desktop.since(start);
    }
}

/// Names a wait in the traces by the line that asked for it.
#[track_caller]
fn trace_wait() -> tracing::span::EnteredSpan {
    let caller = std::panic::Location::caller();
    tracing::trace_span!("wait", at = %caller).entered()
}
