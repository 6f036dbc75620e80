//! Gives the compiler its head start, on a thread of its own so that the recorder misses no frame.

use crate::compile::HeadStart;
use crate::demonstration::recording::Recording;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const BETWEEN_TURNS: Duration = Duration::from_secs(1);

pub(super) struct EarlyCompiler {
    recordings: Sender<Recording>,
    is_busy: Arc<AtomicBool>,
    thread: JoinHandle<HeadStart>,
    /// When it was last given the recording, and how many inputs that had.
    last: Option<(Instant, usize)>,
}

impl EarlyCompiler {
    pub fn start() -> Self {
        let ((recordings, given), is_busy) = (channel(), Arc::new(AtomicBool::new(false)));
        let busy = is_busy.clone();
        let thread = thread::spawn(move || {
            let mut head_start = HeadStart::default();
            for recording in given {
                while head_start.advance(&recording) {}
                busy.store(false, Relaxed);
            }
            head_start
        });
        Self { recordings, is_busy, thread, last: None }
    }

    /// To be called after each look, with the number of `inputs` so far.
    pub fn keep_up(&mut self, now: Instant, inputs: usize, recording: impl FnOnce() -> Recording) {
        let is_due = self.last.is_none_or(|(time, known)| inputs > known && now - time >= BETWEEN_TURNS);
        if is_due && !self.is_busy.swap(true, Relaxed) {
            self.last = Some((now, inputs));
            let _ = self.recordings.send(recording());
        }
    }

    /// After a panic the compiler begins afresh, and meets it again where it is handled.
    pub fn finish(self) -> HeadStart {
        drop(self.recordings);
        self.thread.join().unwrap_or_default()
    }
}
