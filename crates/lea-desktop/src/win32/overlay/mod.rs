//! The overlay's windows and hooks, which belong to one thread that sleeps on its messages.

mod hooks;
mod keys;
mod layers;
mod shell;

pub use layers::{is_kept_from_captures, is_layer};

use super::input::Sender;
use super::keyboard::{Held, Layouts};
use super::windows::Handle;
use crate::overlay::RELEASE_TIMEOUT;
use crate::{Layer, Monitor, OverlayBackend, OverlayEventHandler, locked, timing};
use hooks::Hooks;
use keys::KeyFilter;
use lea_core::{Chord, Error, Result};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use windows::Win32::UI::WindowsAndMessaging::{DispatchMessageW, GetMessageW, MSG, WM_APP, WM_LBUTTONUP, WM_QUIT};

pub struct Win32Overlay {
    /// A window that never shows. A message to it wakes the thread.
    wake_window: Handle,
    commands: mpsc::Sender<Command>,
    keys: Arc<Mutex<KeyFilter>>,
    layouts: Mutex<Layouts>,
    thread: Option<JoinHandle<()>>,
}

/// The layers, if they change, and where to say that they show and that the hooks are in place.
type Command = (Option<Vec<Arc<Layer>>>, mpsc::Sender<windows::core::Result<()>>);

impl Win32Overlay {
    pub fn open(on_event: OverlayEventHandler, sender: Sender) -> Result<Self> {
        let (keys, (commands, ordered), (ready, started)) = (Arc::default(), mpsc::channel(), mpsc::channel());
        let own_keys = Arc::clone(&keys);
        let work = move || {
            let wake_window = layers::create_wake_window();
            let _ = ready.send(wake_window.clone());
            if let Ok(wake_window) = wake_window {
                serve(Hooks::new(wake_window, own_keys, on_event, sender), &ordered);
            }
        };
        let thread = Some(thread::Builder::new().name("glass".into()).spawn(work).map_err(Error::internal)?);
        let wake_window = started.recv().map_err(Error::internal)?.map_err(Error::internal)?;
        Ok(Self { wake_window, commands, keys, layouts: Mutex::default(), thread })
    }

    fn command(&self, layers: Option<Vec<Arc<Layer>>>) -> Result<()> {
        let (done, outcome) = mpsc::channel();
        self.commands.send((layers, done)).map_err(Error::internal)?;
        self.wake_window.post(WM_APP, 0, 0);
        outcome.recv().map_err(Error::internal)?.map_err(Error::internal)
    }
}

fn serve(mut hooks: Hooks, commands: &mpsc::Receiver<Command>) {
    let mut message = MSG::default();
    // SAFETY: `message` outlives the call.
    while unsafe { GetMessageW(&mut message, None, 0, 0) }.0 > 0 {
        // SAFETY: the message is passed on as it came.
        unsafe { DispatchMessageW(&message) };
        for (layers, done) in commands.try_iter() {
            let _ = done.send(layers.map_or(Ok(()), |layers| layers::show(&layers)).and(hooks.renew()));
        }
        // If the system has dropped the hook, a button works again from the second click.
        if [hooks::KEYS_CHANGED, WM_LBUTTONUP].contains(&message.message) {
            let _ = hooks.renew();
        }
    }
    let _ = layers::show(&[]);
}

impl OverlayBackend for Win32Overlay {
    fn show(&self, layers: &[Arc<Layer>]) -> Result<()> {
        self.command(Some(layers.to_vec()))
    }

    fn take_keys(&self, keys: &[Chord]) -> Result<()> {
        let layout = (!keys.is_empty()).then(|| locked(&self.layouts).of(Handle::foreground()));
        locked(&self.keys).taken = layout.map(|layout| (keys.to_vec(), layout));
        self.command(None)
    }

    fn wait_for_release(&self) {
        let is_up = || !locked(&self.keys).is_held() && Held::now(Default::default()).modifiers.is_empty();
        let _ = timing::until(RELEASE_TIMEOUT, || Result::Ok(is_up()));
    }

    fn monitors(&self) -> Result<Vec<Monitor>> {
        Ok(shell::monitors())
    }

    fn prefers_dark(&self) -> bool {
        shell::prefers_dark()
    }

    fn notify(&self, title: &str, text: &str) -> bool {
        shell::notify(self.wake_window, title, text)
    }
}

impl Drop for Win32Overlay {
    fn drop(&mut self) {
        shell::remove_icon(self.wake_window);
        if self.wake_window.post(WM_QUIT, 0, 0) {
            self.thread.take().map(JoinHandle::join);
        }
    }
}
