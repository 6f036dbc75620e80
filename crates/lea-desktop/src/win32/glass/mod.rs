//! The overlay's windows and hooks, which belong to one thread that sleeps on its messages.

mod hooks;
mod keys;
mod panes;
mod shell;

pub use panes::{is_kept_from_captures, is_pane};

use super::input::Sender;
use super::keyboard::{Held, Layouts};
use super::windows::Handle;
use crate::glass::RELEASE_PATIENCE;
use crate::{Layer, Monitor, OverlayBackend, Replies, locked, timing};
use hooks::Hooks;
use keys::Keys;
use lea_core::{Chord, Error, Result};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use windows::Win32::UI::WindowsAndMessaging::{DispatchMessageW, GetMessageW, MSG, WM_APP, WM_LBUTTONUP, WM_QUIT};

pub struct Win32Glass {
    /// A window that never shows. A message to it wakes the thread.
    bell: Handle,
    orders: mpsc::Sender<Order>,
    keys: Arc<Mutex<Keys>>,
    layouts: Mutex<Layouts>,
    thread: Option<JoinHandle<()>>,
}

/// The panes, if they change, and where to say that they show and that the hooks are in place.
type Order = (Option<Vec<Arc<Layer>>>, mpsc::Sender<windows::core::Result<()>>);

impl Win32Glass {
    pub fn open(replies: Replies, sender: Sender) -> Result<Self> {
        let (keys, (orders, ordered), (ready, started)) = (Arc::default(), mpsc::channel(), mpsc::channel());
        let own_keys = Arc::clone(&keys);
        let work = move || {
            let bell = panes::create_bell();
            let _ = ready.send(bell.clone());
            if let Ok(bell) = bell {
                serve(Hooks::new(bell, own_keys, replies, sender), &ordered);
            }
        };
        let thread = Some(thread::Builder::new().name("glass".into()).spawn(work).map_err(Error::internal)?);
        let bell = started.recv().map_err(Error::internal)?.map_err(Error::internal)?;
        Ok(Self { bell, orders, keys, layouts: Mutex::default(), thread })
    }

    fn order(&self, panes: Option<Vec<Arc<Layer>>>) -> Result<()> {
        let (done, outcome) = mpsc::channel();
        self.orders.send((panes, done)).map_err(Error::internal)?;
        self.bell.post(WM_APP, 0, 0);
        outcome.recv().map_err(Error::internal)?.map_err(Error::internal)
    }
}

fn serve(mut hooks: Hooks, orders: &mpsc::Receiver<Order>) {
    let mut message = MSG::default();
    // SAFETY: `message` outlives the call.
    while unsafe { GetMessageW(&mut message, None, 0, 0) }.0 > 0 {
        // SAFETY: the message is passed on as it came.
        unsafe { DispatchMessageW(&message) };
        for (panes, done) in orders.try_iter() {
            let _ = done.send(panes.map_or(Ok(()), |panes| panes::show(&panes)).and(hooks.renew()));
        }
        // If the system has dropped the hook, a button works again from the second click.
        if [hooks::KEYS_CHANGED, WM_LBUTTONUP].contains(&message.message) {
            let _ = hooks.renew();
        }
    }
    let _ = panes::show(&[]);
}

impl OverlayBackend for Win32Glass {
    fn show(&self, panes: &[Arc<Layer>]) -> Result<()> {
        self.order(Some(panes.to_vec()))
    }

    fn take_keys(&self, keys: &[Chord]) -> Result<()> {
        let layout = (!keys.is_empty()).then(|| locked(&self.layouts).of(Handle::foreground()));
        locked(&self.keys).taken = layout.map(|layout| (keys.to_vec(), layout));
        self.order(None)
    }

    fn wait_for_release(&self) {
        let is_up = || !locked(&self.keys).is_held() && Held::now(Default::default()).modifiers.is_empty();
        let _ = timing::until(RELEASE_PATIENCE, || Result::Ok(is_up()));
    }

    fn monitors(&self) -> Result<Vec<Monitor>> {
        Ok(shell::monitors())
    }

    fn prefers_dark(&self) -> bool {
        shell::prefers_dark()
    }

    fn notify(&self, title: &str, text: &str) -> bool {
        shell::notify(self.bell, title, text)
    }
}

impl Drop for Win32Glass {
    fn drop(&mut self) {
        shell::remove_icon(self.bell);
        if self.bell.post(WM_QUIT, 0, 0) {
            self.thread.take().map(JoinHandle::join);
        }
    }
}
