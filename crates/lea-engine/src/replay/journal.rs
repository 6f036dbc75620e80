//! What a run tells its observer and the audit log, beside its inputs.

use super::stage::Stage;
use lea_core::audit::{Entry, Event};
use lea_core::{Code, Message, Step, StepReport, msg};
use lea_desktop::WindowId;

impl Stage<'_> {
    pub fn entry(&self, event: Event, text: Message, window: Option<WindowId>) -> Entry {
        let window =
            window.and_then(|window| self.snapshot.get(window)).map(|capture| self.without_secrets(capture.title()));
        let task = self.cue.is_none().then(|| self.task.name.clone());
        Entry { step: Some(self.first_number + self.step), window, task, ..Entry::new(event, text) }
    }

    /// A log that fails does not stop the run here, but at the next input.
    pub fn note(&self, event: Event, text: Message, code: Option<Code>) {
        let entry = Entry { code: code.map(|code| code.to_string()), ..self.entry(event, text, None) };
        let _ = self.setup.warden.log(&entry, None, false);
    }

    pub fn report(&mut self, report: &StepReport) {
        let (sign, words) = (report.mark.sign(), &report.words);
        self.note(Event::Step, msg!("{sign} {words}", "{sign} {words}"), None);
        let picture = self.observer.wants_pictures().then(|| self.picture()).flatten();
        self.observer.step(report, picture);
    }

    /// With this run's value, unless that is a secret.
    pub fn step_in_words(&self, step: &Step) -> Message {
        if let Some(cue) = &self.cue {
            return cue.words.clone();
        }
        let value =
            step.action.parameter().filter(|name| !self.values.is_secret(name)).and_then(|name| self.values.get(name));
        self.task.step_in_words(step, value)
    }
}
