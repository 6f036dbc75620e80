//! Showing a run as it happens.

use super::bar::Bar;
use crate::brake::Brake;
use crate::cards::{Confirmation, show_pause};
use crate::commands::rule::is_learnable;
use crate::locale::language;
use crate::output::Output;
use crate::prompt::TypedAnswer;
use lea_console::{News, Question};
use lea_core::audit::Entry;
use lea_core::text::one_line;
use lea_core::{Checkpoint, Healing, Image, Message, Point, Rect, Result, StepReport, StepStatus, msg};
use lea_desktop::Desktop;
use lea_desktop::host::shell_word;
use lea_engine::{Brake as _, Observer, PreparedTask};
use lea_overlay::{Asking, Card, Overlay, Tone};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The values that the run will use, without its secrets.
pub fn announce(script: &PreparedTask, out: &Output) {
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

type Journal<'a> = &'a dyn Fn(&Checkpoint) -> Result<()>;
/// PNG files, by step.
type Pictures = BTreeMap<usize, Vec<u8>>;

pub struct Progress<'a> {
    out: &'a Output,
    brake: Arc<Brake>,
    pictures: Option<Pictures>,
    remarks: Vec<(usize, Message)>,
    steps: usize,
    headway: Checkpoint,
    windows: Vec<Rect>,
    control: Option<Rect>,
    /// A dialog may come up during a pause, and be the cause of another.
    pauses: Vec<Message>,
    pause_card: Option<Asking>,
    own_overlay: Option<Overlay>,
    /// Where an overlay is opened at the first pause, if none is given.
    pub(super) desktop: Option<&'a dyn Desktop>,
    /// A person sits at the screen, and can answer a question there. That is also so if an overlay is given.
    pub(super) has_screen: bool,
    pub overlay: Option<&'a Overlay>,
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
        let (windows, pauses, pause_card, own_overlay, desktop, has_screen, overlay) = Default::default();
        let pictures = picture_each_step.then(BTreeMap::new);
        Self {
            out,
            brake,
            pictures,
            remarks,
            steps,
            headway,
            windows,
            control: None,
            pauses,
            pause_card,
            own_overlay,
            desktop,
            has_screen,
            overlay,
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

    /// A run goes on without what cannot be shown.
    fn on_overlay<T>(&mut self, show: impl FnOnce(&Overlay, &[Rect]) -> Result<T>) -> Option<T> {
        if self.overlay.is_none() && self.own_overlay.is_none() {
            self.own_overlay = Overlay::open(self.desktop?, language()).ok();
        }
        show(self.overlay.or(self.own_overlay.as_ref())?, &self.windows).ok()
    }

    fn show_last_pause(&mut self) {
        self.pause_card = None;
        let (Some(text), brake) = (self.pauses.last().cloned(), self.brake.clone()) else { return };
        self.pause_card =
            self.on_overlay(|overlay, windows| show_pause(overlay, text, windows, move || brake.interrupt()));
    }

    fn tell_of_pause(&mut self, step: usize, cause: &Message, request: &Message) {
        // The person may save the form themselves.
        self.was_paused = true;
        self.headway.committed = true;
        self.journal.map(|journal| journal(&Checkpoint { step: self.headway.step.max(1), ..self.headway.clone() }));
        let seconds = self.patience.unwrap_or_default().as_secs();
        self.say(&msg!(
            "? {step:2}. {cause}\n      {request} She waits {seconds} s. Ctrl+C stops.",
            "? {step:2}. {cause}\n      {request} Elle attend {seconds} s. Ctrl+C arrête."
        ));
        self.out.tell(|| News::Question(Question { cause: cause.clone(), request: request.clone() }));
        let (cause, request) = (cause.to_string(), request.to_string());
        self.event("paused", json!({"step": step, "cause": cause, "request": request, "seconds": seconds}));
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

    fn works_in(&mut self, windows: &[Rect]) {
        self.windows = windows.to_vec();
    }

    fn points_at(&mut self, control: Option<Rect>) {
        self.control = control;
    }

    fn paused(&mut self, step: usize, cause: &Message, request: &Message) {
        self.pauses.push(msg!("{cause}\n{request}", "{cause}\n{request}"));
        self.show_last_pause();
        self.tell_of_pause(step, cause, request);
    }

    fn resumed(&mut self) {
        self.pauses.pop();
        self.show_last_pause();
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
        let is_attended = self.has_terminal || self.has_screen || self.overlay.is_some();
        let Some(patience) = self.patience.filter(|_| is_attended) else { return false };
        let heading = msg!("May Léa go ahead, this once?", "Léa peut-elle continuer, cette fois ?");
        let question = Card { outline: self.control, ..Card::new(Tone::Warning, heading, cause.clone()) };
        let card = self.on_overlay(|overlay, windows| Confirmation::ask(overlay, question, windows));
        let mut typed = self.has_terminal.then(TypedAnswer::expect);
        let request = match (&card, &typed) {
            (None, None) => return false,
            (None, _) => msg!("Type yes here to go ahead, this once.", "Tapez oui ici pour continuer, cette fois."),
            (_, None) => msg!(
                "Answer on Léa's card, beside the application.",
                "Répondez sur la carte de Léa, à côté de l'application."
            ),
            _ => msg!(
                "To go ahead this once, type yes here, or answer on Léa's card.",
                "Pour continuer cette fois, tapez oui ici, ou répondez sur la carte de Léa."
            ),
        };
        self.tell_of_pause(step, cause, &request);
        let start = Instant::now();
        while start.elapsed() < patience && self.brake.check().is_ok() {
            let clicked = card.as_ref().and_then(|card| card.answer(Duration::ZERO));
            match clicked.or_else(|| typed.as_mut()?.take()) {
                Some(is_yes) => return is_yes,
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        false
    }

    fn headway(&mut self, headway: &Checkpoint) -> Result<()> {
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
        "verified": matches!(report.mark, StepStatus::Verified | StepStatus::AlreadyDone),
        "unchecked": report.unchecked,
        "description": report.words.to_string(),
        "ms": report.milliseconds,
        "waited_ms": report.waited_milliseconds,
        "method": report.method,
        "healed": report.healed.as_ref().map(|Healing { from, to, .. }| json!({"from": from, "to": to})),
    })
}
