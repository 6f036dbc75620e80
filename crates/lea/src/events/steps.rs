//! Showing a run as it happens.

use super::Bar;
use crate::commands::rule::is_learnable;
use crate::output::Output;
use lea_app::json;
use lea_core::audit::Entry;
use lea_core::text::one_line;
use lea_core::{Healing, Message, Point, StepReport, msg};
use lea_desktop::host::shell_word;
use serde_json::{Value, json};

/// What the steps belong to. Only a single run's are printed, since those of rows go by too fast to be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Run,
    Row(u64),
    Reset,
}

pub struct StepPrinter<'a> {
    pub out: &'a Output,
    pub bar: &'a Bar,
    pub scope: Scope,
}

impl StepPrinter<'_> {
    pub fn started(&self, task: &str, values: &[(String, String)]) {
        let name = one_line(task);
        self.out.say(&msg!("Running « {name} »", "Exécution de « {name} »"));
        for (name, value) in values {
            self.out.print(&format!("  {} = « {} »", one_line(name), one_line(value)));
        }
        self.event("values", json!({"name": task, "values": json::values(values)}));
    }

    pub fn step(&self, report: &StepReport) {
        if self.scope == Scope::Run {
            let (StepReport { number, words, .. }, sign) = (report, report.mark.sign());
            let indent = if report.within.is_some() { "    " } else { "" };
            let unchecked =
                if report.unchecked { msg!(" (unchecked)", " (non vérifié)") } else { Message::default() };
            self.out.say(&msg!(
                "{indent}{sign} {number:2}. {words}{unchecked}",
                "{indent}{sign} {number:2}. {words}{unchecked}"
            ));
        }
        if let Some(Healing { target, from, to }) = &report.healed {
            let (distance, Point { x, y }) = (from.distance(*to).round(), to);
            self.bar.erase();
            self.out.say(&msg!(
                "      Healed: {target} has moved by {distance} px, to {x},{y}.",
                "      Réparé : {target} a bougé de {distance} px, vers {x},{y}."
            ));
        }
        self.event("step", json::step(report));
    }

    pub fn remark(&self, remark: &Message) {
        self.out.say(remark);
        self.event("remark", json!({"text": remark.to_string()}));
    }

    pub fn dialog(&self, Entry { dialog, text, task, step, .. }: &Entry) {
        self.out.say(&msg!("      {text}", "      {text}"));
        if dialog.as_ref().is_some_and(is_learnable) {
            let name = shell_word(task.as_deref().unwrap_or_default());
            self.out.say(&msg!(
                "      To let her give that answer herself from now on: lea rule {name} --learn",
                "      Pour qu'elle donne désormais cette réponse elle-même : lea rule {name} --learn"
            ));
        }
        let mut event = json!(dialog);
        event["step"] = json!(step);
        self.event("dialog", event);
    }

    pub fn paused(&self, step: usize, cause: &Message, request: &Message, seconds: u64) {
        self.out.say(&msg!(
            "? {step:2}. {cause}\n      {request} She waits {seconds} s. Ctrl+C stops.",
            "? {step:2}. {cause}\n      {request} Elle attend {seconds} s. Ctrl+C arrête."
        ));
        let (cause, request) = (cause.to_string(), request.to_string());
        self.event("paused", json!({"step": step, "cause": cause, "request": request, "seconds": seconds}));
    }

    fn event(&self, name: &str, mut fields: Value) {
        if let Scope::Row(line) = self.scope {
            fields["line"] = line.into();
        }
        self.out.event(name, fields);
    }
}
