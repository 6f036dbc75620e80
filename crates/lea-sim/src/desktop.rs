//! The platform's traits. There are only pixels: no accessibility tree, no background input and no overlay.

use crate::clock::locked;
use crate::listener::SimFeed;
use crate::{App, Sim, input};
use lea_core::{Button, Chord, Code, Element, Error, Image, Modifiers, Point, Rect, Result, msg};
use lea_desktop::{
    Accessibility, Background, CancelCheck, Capabilities, Capture, Clock, Desktop, Input, InputEvent, InputLock,
    Listener, NodeId, OverlayBackend, OverlayEventHandler, Pace, PostCapabilities, Request, Tree, Window, WindowId,
    Windows,
};
use std::time::{Duration, Instant};

pub(crate) const SCREEN: Rect = Rect::new(0, 0, 1280, 900);
/// How long one of Léa's inputs takes to arrive.
const LATENCY: Duration = Duration::from_millis(1);

impl Clock for Sim {
    fn now(&self) -> Instant {
        self.instant()
    }

    fn sleep(&self, time: Duration) {
        self.pass(time);
    }
}

impl Windows for Sim {
    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.drawn().windows.iter().map(|(window, _)| window.clone()).collect())
    }

    fn focused(&self) -> Result<Option<WindowId>> {
        Ok(self.read().focused)
    }

    fn window_at(&self, point: Point) -> Result<Option<WindowId>> {
        Ok(self.read().window_at(point))
    }

    fn activate(&self, window: WindowId) -> Result<()> {
        self.app().raise(window);
        Ok(())
    }

    fn wait_input_idle(&self, _window: WindowId) -> Result<()> {
        Ok(())
    }

    fn screen(&self) -> Result<Rect> {
        Ok(SCREEN)
    }
}

impl Capture for Sim {
    fn capture(&self, window: &Window) -> Result<Option<Image>> {
        Ok(self.drawn().windows.iter().find(|(own, _)| own.id == window.id).map(|(_, image)| image.clone()))
    }

    fn wait_for_change(&self, timeout: Duration) -> Result<bool> {
        // A listener's thread may ask with no timeout, and must not make time pass.
        Ok(self.has_changed() || (!timeout.is_zero() && self.pass_until(timeout, || self.has_changed())))
    }
}

impl Input for Sim {
    fn lock_input(&self) -> Result<InputLock> {
        assert!(!std::mem::replace(&mut self.devices().is_locked, true), "the input is locked already");
        Ok(InputLock::new(Lock(self.clone())))
    }

    fn set_cancel_check(&self, go_on: CancelCheck) {
        *locked(&self.shared.go_on) = Some(go_on);
    }

    fn idle(&self) -> Result<Duration> {
        let last_touch = self.devices().person.last_touch;
        Ok(last_touch.map_or(Duration::from_secs(60), |touch| self.elapsed() - touch))
    }

    fn pointer(&self) -> Result<Point> {
        Ok(self.devices().pointer)
    }

    fn move_pointer(&self, to: Point) -> Result<()> {
        check_allowed(self)?;
        self.devices().pointer = to;
        Ok(())
    }

    fn click(&self, at: Point, button: Button, count: u8, _held: Modifiers, _pace: Pace) -> Result<()> {
        self.move_pointer(at)?;
        (1..=count)
            .filter(|_| button == Button::Left)
            .try_for_each(|count| send(self, |app| input::click(app, at, count)))
    }

    /// Nothing here can be dragged.
    fn drag(&self, _from: Point, to: Point) -> Result<()> {
        self.move_pointer(to)?;
        send(self, |_| {})
    }

    fn scroll(&self, at: Point, notches: Point) -> Result<()> {
        self.move_pointer(at)?;
        send(self, |app| input::scroll(app, at, notches))
    }

    fn press(&self, chord: Chord) -> Result<()> {
        send(self, |app| input::key(app, chord))
    }

    fn check_typable(&self, _text: &str, _through: Option<lea_desktop::Viewer>) -> Result<()> {
        Ok(())
    }

    fn type_text(&self, text: &str, pace: Duration, go_on: &mut dyn FnMut() -> bool) -> Result<usize> {
        for (sent, sign) in text.chars().enumerate() {
            if !go_on() {
                return Ok(sent);
            }
            send(self, |app| input::type_sign(app, sign))?;
            self.pass(pace);
        }
        Ok(text.chars().count())
    }
}

struct Lock(Sim);

impl Drop for Lock {
    fn drop(&mut self) {
        self.0.devices().is_locked = false;
        *locked(&self.0.shared.go_on) = None;
    }
}

fn check_allowed(sim: &Sim) -> Result<()> {
    if locked(&sim.shared.go_on).as_ref().is_none_or(|go_on| go_on()) {
        return Ok(());
    }
    let cause = msg!("Someone is pressing a key.", "Quelqu'un appuie sur une touche.");
    Err(Error::stopped(Code::InputHeld, cause, msg!("Try again.", "Réessayez.")))
}

fn send(sim: &Sim, input: impl FnOnce(&mut App)) -> Result<()> {
    check_allowed(sim)?;
    sim.devices().inputs += 1;
    input(&mut sim.app());
    sim.pass(LATENCY);
    Ok(())
}

impl Accessibility for Sim {
    fn tree(&self, _window: &Window, _changed: Option<&[Rect]>) -> Option<Tree> {
        None
    }

    fn node(&self, _id: &NodeId) -> Option<Element> {
        None
    }

    fn items(&self, _id: &NodeId) -> Vec<Element> {
        Vec::new()
    }

    fn request(&self, _id: &NodeId, _request: Request) {}
}

impl Background for Sim {
    fn post_capabilities(&self, _window: &Window) -> PostCapabilities {
        PostCapabilities::default()
    }

    fn post(&self, _window: &Window, input: InputEvent) -> Result<()> {
        panic!("{input:?} was posted to a window that takes no posted input")
    }

    fn end_posting(&self) {}

    fn close(&self, window: WindowId) -> Result<()> {
        self.app().remove(window);
        Ok(())
    }
}

impl Desktop for Sim {
    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    fn listen(&self) -> Result<Listener> {
        Ok(Listener::new(SimFeed::open(self), ()))
    }

    fn blank_clipboard(&self) -> Result<()> {
        self.app().copy("");
        Ok(())
    }

    fn clipboard_text(&self) -> Option<String> {
        Some(self.read().clipboard.clone())
    }

    fn overlay(&self, _on_event: OverlayEventHandler) -> Result<Box<dyn OverlayBackend>> {
        Err(Error::internal("the simulated desktop has no overlay"))
    }
}
