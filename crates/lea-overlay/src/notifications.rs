//! Notifications, passed on by a thread of their own, which also takes the toast down.

use crate::compositor::Compositor;
use crate::{Card, Tone};
use lea_core::text::one_line;
use lea_core::{Error, Message, Result};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const TOAST_TIME: Duration = Duration::from_secs(6);

/// Dropping it waits for those on their way, so that a last word before leaving is not lost.
pub struct Notifier(Option<(Sender<Card>, JoinHandle<()>)>);

impl Notifier {
    pub fn start(compositor: Arc<Compositor>) -> Result<Self> {
        let (sender, notifications) = channel();
        let thread = thread::Builder::new().name("notices".into()).spawn(move || deliver(&compositor, &notifications));
        Ok(Self(Some((sender, thread.map_err(Error::internal)?))))
    }

    pub fn send(&self, title: &Message, text: &Message) {
        if let Some((sender, _)) = &self.0 {
            let _ = sender.send(Card::new(Tone::Calm, title.clone(), text.clone()));
        }
    }
}

impl Drop for Notifier {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn deliver(compositor: &Compositor, notifications: &Receiver<Card>) {
    let mut toast = None;
    loop {
        toast = match notifications.recv_timeout(if toast.is_some() { TOAST_TIME } else { Duration::MAX }) {
            Ok(notice) => {
                let [title, text] =
                    [&notice.heading, &notice.text].map(|words| one_line(words.text(compositor.language)));
                (!compositor.backend.notify(&title, &text)).then_some(notice)
            }
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let _ = compositor.set_toast(toast.as_ref());
    }
}
