//! The documented JSON form of what both the command line and the MCP server give to programs.

use lea_core::{Healing, StepReport, StepStatus};
use lea_desktop::Window;
use serde_json::{Value, json};

pub fn values(values: &[(String, String)]) -> Value {
    values.iter().cloned().collect()
}

pub fn window(Window { id, title, program, bounds, visible, .. }: &Window) -> Value {
    json!({"number": id.0, "hwnd": id.0, "title": title, "program": program, "box": bounds, "visible": visible})
}

pub fn step(report: &StepReport) -> Value {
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
