//! The `lea` command: arguments in, a use case of `lea-app` called, messages and JSON out.

mod advice;
mod cli;
mod commands;
mod events;
mod locale;
mod output;
mod prompt;
mod signals;
mod trace;

use cli::Request;
use lea_core::{Error, Result};
use output::Output;
use serde_json::json;
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if arguments.len() == 1 && lea_desktop::host::was_double_clicked() {
        arguments.push("console".into());
    }
    let out = cli::output_for(&arguments);
    lea_desktop::host::prepare_process();
    trace::start(&out);
    // A panic unwinds first, so that keys are released and the keymap is restored.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| serve(&arguments, &out)));
    let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("panic")));
    outcome.unwrap_or_else(|error| out.fail(&error, json!({})))
}

fn serve(arguments: &[OsString], out: &Output) -> Result<ExitCode> {
    let exit = match cli::parse(arguments)? {
        Request::Command(command) => command.execute(out)?,
        Request::Text { field, text } => {
            out.print(text.trim_end());
            out.answer(json!({field: text.trim_end()}));
            ExitCode::SUCCESS
        }
    };
    out.check_delivered().map(|()| exit)
}
