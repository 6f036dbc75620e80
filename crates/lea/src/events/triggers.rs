//! What a trigger does, for people and for scripts.

use crate::output::Output;
use lea_core::msg;
use lea_core::text::one_line;
use lea_store::{Trigger, TriggerReport, files};
use serde_json::{Value, json};
use std::path::Path;

pub fn report_as_json(report: &TriggerReport) -> Value {
    json!({
        "status": report.status,
        "text": report.text.to_string(),
        "file": report.file,
        "moved_to": report.moved_to.as_deref().map(Path::to_string_lossy),
    })
}

pub(super) fn started(Trigger { number, task, .. }: &Trigger, file: Option<&Path>, out: &Output) {
    out.event("triggered", json!({"trigger": number, "name": task, "file": file.map(Path::to_string_lossy)}));
    let (name, file) = (one_line(task), file.map(files::shown).unwrap_or_default());
    out.say(&msg!(
        "\nTrigger {number} starts « {name} ». {file}",
        "\nLe déclencheur {number} lance « {name} ». {file}"
    ));
}

pub(super) fn ended(Trigger { number, task, .. }: &Trigger, report: &TriggerReport, out: &Output) {
    let (mut event, text) = (report_as_json(report), &report.text);
    (event["trigger"], event["name"]) = ((*number).into(), task.as_str().into());
    out.event("trigger_ended", event);
    out.say(&msg!("Trigger {number}: {text}", "Déclencheur {number} : {text}"));
    if let Some(path) = report.moved_to.as_deref().map(files::shown) {
        out.say(&msg!("The file is now {path}.", "Le fichier est maintenant {path}."));
    }
}
