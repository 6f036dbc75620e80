//! The documented JSON form of what both the command line and the MCP server give to programs.

use lea_core::lines;
use lea_core::{Healing, StepReport, StepStatus};
use lea_desktop::Window;
use lea_engine::Copied;
use lea_vision::Doubt;
use serde_json::{Value, json};

pub fn values(values: &[(String, String)]) -> Value {
    let value = |text: &str| if lines::is_packed(text) { lines::unpack(text).collect() } else { Value::from(text) };
    values.iter().map(|(name, text)| (name.clone(), value(text))).collect()
}

pub fn copied(copied: &Copied) -> Value {
    let cell = |(row, column, doubt): &(u64, usize, Doubt)| json!({"row": row, "column": copied.headers[*column], "why": if *doubt == Doubt::CutOff { "cut_off" } else { "unclear" }});
    json!({
        "headers": copied.headers, "rows": copied.rows, "pages": copied.pages, "more_pages": copied.has_more_pages,
        "flagged": copied.flagged_count, "flagged_cells": Value::from_iter(copied.flagged.iter().map(cell)),
    })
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
        "waited_ms": report.timeline.application,
    "timeline": report.timeline,
        "method": report.method,
        "healed": report.healed.as_ref().map(|Healing { from, to, .. }| json!({"from": from, "to": to})),
    })
}
