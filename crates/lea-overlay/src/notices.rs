//! Notifications, passed on by a thread of their own, which also takes the toast down.

use crate::scene::Scene;
use crate::{Card, Tone};
use lea_core::text::one_line;
use lea_core::{Error, Message, Result};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const TOAST_TIME: Duration = Duration::from_secs(6);

/// Dropping it waits for those on their way, so that a last word before leaving is not lost.
pub struct Notices(Option<(Sender<Card>, JoinHandle<()>)>);

impl Notices {
    pub fn start(scene: Arc<Scene>) -> Result<Self> {
        let (sender, notices) = channel();
        let thread = thread::Builder::new().name("notices".into()).spawn(move || pass_on(&scene, &notices));
        Ok(Self(Some((sender, thread.map_err(Error::internal)?))))
    }

    pub fn send(&self, title: &Message, text: &Message) {
        if let Some((sender, _)) = &self.0 {
            let _ = sender.send(Card::new(Tone::Calm, title.clone(), text.clone()));
        }
    }
}

impl Drop for Notices {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn pass_on(scene: &Scene, notices: &Receiver<Card>) {
    let mut toast = None;
    loop {
        toast = match notices.recv_timeout(if toast.is_some() { TOAST_TIME } else { Duration::MAX }) {
            Ok(notice) => {
                let [title, text] = [&notice.heading, &notice.text].map(|words| one_line(words.text(scene.language)));
                (!scene.glass.notify(&title, &text)).then_some(notice)
            }
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let _ = scene.set_toast(toast.as_ref());
    }
}
