//! A window's table, as an agent copies it.

use lea_app::agent::{AgentContext, Arguments};
use lea_app::extract::{ExtractOptions, IfExists, TableFile, TableWriter};
use lea_app::{Frontend, json};
use lea_core::{Code, Error, Message, Result};
use serde_json::Value;

/// In a reply. A file takes more.
const MOST_ROWS: usize = 2000;

#[derive(Default)]
struct InReply(Vec<Vec<String>>);

impl TableWriter for InReply {
    fn row(&mut self, cells: Vec<String>) -> Result<()> {
        self.0.push(cells);
        let refusal =
            || refuse(Code::TooManyRows, &format!("The table has over {MOST_ROWS} rows."), "Call again with `out`.");
        if self.0.len() > MOST_ROWS { Err(refusal()) } else { Ok(()) }
    }

    fn finish(&mut self, _: &[String]) -> Result<String> {
        Ok("MCP".to_owned())
    }
}

pub fn extract(context: &AgentContext, arguments: Value, frontend: &dyn Frontend) -> Result<Value> {
    let mut fields = Arguments::of(arguments, "The call")?;
    let options =
        ExtractOptions { window: fields.window()?, column: fields.name("column")?, next: fields.name("next")? };
    let (out, is_allowed) = (fields.name("out")?, fields.flag("foreground")?);
    fields.finish()?;
    if is_allowed != Some(true) {
        return Err(refuse(
            Code::NeedsForeground,
            "Scrolling a table uses the real pointer.",
            "Call again with `foreground: true`.",
        ));
    }
    let (copied, key, value) = match out {
        Some(path) => {
            let copied = context.extract(
                &options,
                &mut TableFile::new(context.vault(), path.as_ref(), IfExists::KeepBoth)?,
                frontend,
            )?;
            let name = copied.name.clone().into();
            (copied, "out", name)
        }
        None => {
            let mut rows = InReply::default();
            (context.extract(&options, &mut rows, frontend)?, "cells", Value::from(rows.0))
        }
    };
    let mut result = json::copied(&copied);
    (result[key], result["status"]) = (value, "success".into());
    Ok(result)
}

fn refuse(code: Code, cause: &str, next: &str) -> Error {
    Error::stopped(code, Message::untranslated(cause), Message::untranslated(next))
}
