//! Showing a run as it happens.

use super::bar::Bar;
use crate::brake::Brake;
use crate::commands::rule::is_learnable;
use crate::output::Output;
use crate::prompt;
use lea_console::{News, Question};
use lea_core::audit::Entry;
use lea_core::text::one_line;
use lea_core::{Headway, Healing, Image, Mark, Message, Point, Result, StepReport, msg};
use lea_desktop::host::shell_word;
use lea_engine::{Brake as _, Observer, Script};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The values that the run will use, without its secrets.
pub fn announce(script: &Script, out: &Output) {
    let (name, values) = (one_line(&script.task.name), script.shown());
    out.say(&msg!("Running « {name} »", "Exécution de « {name} »"));
    for (name, value) in &values {
        out.print(&format!("  {} = « {} »", one_line(name), one_line(value)));
    }
    out.event("values", json!({"name": script.task.name, "values": as_object(&values)}));
}

pub fn as_object(values: &[(String, String)]) -> Value {
    values.iter().cloned().collect()
}

type Journal<'a> = &'a dyn Fn(&Headway) -> Result<()>;
/// PNG files, by step.
type Pictures = BTreeMap<usize, Vec<u8>>;

pub struct Progress<'a> {
    out: &'a Output,
    brake: Arc<Brake>,
    pictures: Option<Pictures>,
    remarks: Vec<(usize, Message)>,
    steps: usize,
    headway: Headway,
    /// How long a person is waited for, if one may be asked.
    pub patience: Option<Duration>,
    pub has_terminal: bool,
    pub on_hold: Arc<AtomicBool>,
    /// Present in a batch, whose steps go by too fast to be read.
    pub bar: Option<&'a Bar>,
    pub line: Option<u64>,
    pub journal: Option<Journal<'a>>,
    /// A person has had the application since the last input.
    pub was_paused: bool,
}

impl<'a> Progress<'a> {
    pub fn new(out: &'a Output, brake: Arc<Brake>, picture_each_step: bool) -> Self {
        let (remarks, steps, headway, patience, has_terminal, on_hold, bar, line, journal, was_paused) =
            Default::default();
        let pictures = picture_each_step.then(BTreeMap::new);
        Self {
            out,
            brake,
            pictures,
            remarks,
            steps,
            headway,
            patience,
            has_terminal,
            on_hold,
            bar,
            line,
            journal,
            was_paused,
        }
    }

    /// Its pictures, and its remarks with the number of steps before each.
    pub(super) fn into_keepsakes(self) -> (Pictures, Vec<(usize, Message)>) {
        (self.pictures.unwrap_or_default(), self.remarks)
    }

    fn say(&self, message: &Message) {
        self.bar.inspect(|bar| bar.erase());
        self.out.say(message);
    }

    fn event(&self, name: &str, mut fields: Value) {
        if let Some(line) = self.line {
            fields["line"] = line.into();
        }
        self.out.event(name, fields);
    }

    fn say_step(&self, report: &StepReport) {
        let (StepReport { number, words, .. }, sign) = (report, report.mark.sign());
        let indent = if report.within.is_some() { "    " } else { "" };
        self.say(&match report.unchecked {
            true => msg!(
                "{indent}{sign} {number:2}. {words} (unchecked)",
                "{indent}{sign} {number:2}. {words} (non vérifié)"
            ),
            false => msg!("{indent}{sign} {number:2}. {words}", "{indent}{sign} {number:2}. {words}"),
        });
    }
}

impl Observer for Progress<'_> {
    fn step(&mut self, report: &StepReport, picture: Option<Image>) {
        self.steps += 1;
        if self.bar.is_none() {
            self.say_step(report);
        }
        if let Some(Healing { target, from, to }) = &report.healed {
            let (distance, Point { x, y }) = (from.distance(*to).round(), to);
            self.say(&msg!(
                "      Healed: {target} has moved by {distance} px, to {x},{y}.",
                "      Réparé : {target} a bougé de {distance} px, vers {x},{y}."
            ));
        }
        self.event("step", step_as_json(report));
        let number = report.within.is_none().then_some(report.number);
        self.out.tell(|| News::Step { number, mark: report.mark, words: report.words.clone() });
        if let Some(pictures) = self.pictures.as_mut().filter(|_| report.within.is_none()) {
            pictures.extend(picture.map(|image| (report.number, lea_vision::encode_png(&image))));
        }
    }

    fn wants_pictures(&self) -> bool {
        self.pictures.is_some()
    }

    fn remark(&mut self, remark: &Message) {
        self.remarks.push((self.steps, remark.clone()));
        self.say(remark);
        self.out.tell(|| News::Remark(remark.clone()));
        self.event("remark", json!({"text": remark.to_string()}));
    }

    fn patience(&self) -> Option<Duration> {
        self.patience
    }

    fn paused(&mut self, step: usize, cause: &Message, request: &Message) {
        // The person may save the form themselves.
        self.was_paused = true;
        self.headway.committed = true;
        self.journal.map(|journal| journal(&Headway { step: self.headway.step.max(1), ..self.headway.clone() }));
        let seconds = self.patience.unwrap_or_default().as_secs();
        self.say(&msg!(
            "? {step:2}. {cause}\n      {request} She waits {seconds} s.",
            "? {step:2}. {cause}\n      {request} Elle attend {seconds} s."
        ));
        self.out.tell(|| News::Question(Question { cause: cause.clone(), request: request.clone() }));
        let (cause, request) = (cause.to_string(), request.to_string());
        self.event("paused", json!({"step": step, "cause": cause, "request": request, "seconds": seconds}));
    }

    fn dialog(&mut self, entry: &Entry) {
        let (Some(dialog), text) = (&entry.dialog, &entry.text) else { return };
        self.remarks.push((self.steps, text.clone()));
        self.say(&msg!("      {text}", "      {text}"));
        self.out.tell(|| News::Remark(text.clone()));
        if is_learnable(dialog) {
            let name = shell_word(entry.task.as_deref().unwrap_or_default());
            self.say(&msg!(
                "      To let her give that answer herself from now on: lea rule {name} --learn",
                "      Pour qu'elle donne désormais cette réponse elle-même : lea rule {name} --learn"
            ));
        }
        let mut event = json!(dialog);
        event["step"] = json!(entry.step);
        self.event("dialog", event);
    }

    fn can_confirm(&self) -> bool {
        self.patience.is_some() && self.has_terminal
    }

    fn confirms(&mut self, step: usize, cause: &Message) -> bool {
        let Some(patience) = self.patience.filter(|_| self.can_confirm()) else { return false };
        let request = msg!("Type yes here to go ahead, this once.", "Tapez oui ici pour continuer, cette fois.");
        self.paused(step, cause, &request);
        let start = Instant::now();
        prompt::ask_yes(|| start.elapsed() < patience && self.brake.check().is_ok())
    }

    fn headway(&mut self, headway: &Headway) -> Result<()> {
        self.was_paused = false;
        let Some(journal) = self.journal.filter(|_| self.headway != *headway) else { return Ok(()) };
        journal(headway).map(|()| self.headway = headway.clone())
    }

    fn is_on_hold(&mut self) -> bool {
        self.on_hold.load(Relaxed) && (self.bar.is_none() || self.steps == 0)
    }
}

pub fn step_as_json(report: &StepReport) -> Value {
    json!({
        "step": report.number,
        "within": report.within,
        "action": report.action,
        "mark": report.mark,
        "verified": matches!(report.mark, Mark::Seen | Mark::Already),
        "unchecked": report.unchecked,
        "description": report.words.to_string(),
        "ms": report.milliseconds,
        "waited_ms": report.waited_milliseconds,
        "method": report.method,
        "healed": report.healed.as_ref().map(|Healing { from, to, .. }| json!({"from": from, "to": to})),
    })
}
