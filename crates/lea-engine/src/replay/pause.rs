//! Handing the application to a person for a while.

use super::stage::Stage;
use crate::perception::snapshot::WindowCapture;
use lea_core::{Message, Rect};

impl Stage<'_> {
    /// `dialog` is what the person must answer, if that is why.
    pub fn pause<T>(
        &mut self,
        cause: &Message,
        request: &Message,
        dialog: Option<&WindowCapture>,
        wait: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.step_back(dialog);
        self.observer.paused(self.step + 1, cause, request);
        let outcome = wait(self);
        self.observer.resumed();
        outcome
    }

    /// The person's input is no takeover from now on, and the observer knows which windows to leave clear.
    pub fn step_back(&mut self, dialog: Option<&WindowCapture>) {
        self.vigil.disarm();
        let windows: Vec<Rect> =
            self.snapshot.0.iter().chain(dialog).map(|capture| capture.tracked.window.bounds).collect();
        self.observer.works_in(&windows);
    }
}
