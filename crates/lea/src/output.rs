//! Everything that is printed. With `--json`, standard output carries JSON and nothing else.

use crate::locale::language;

use lea_core::{Error, ErrorKind, Message, Result, msg};
use lea_desktop::host;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

pub struct Output {
    json: bool,
    /// A command that lasts prints events, and its answer is the last of them.
    lasting: bool,
    lost: RefCell<Option<io::Error>>,
}

impl Output {
    pub fn new(json: bool, lasting: bool) -> Self {
        Self { json, lasting, lost: RefCell::default() }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Part of the answer, for people. With `--json` it is left out, or moves to standard error if it is live.
    pub fn say(&self, message: &Message) {
        self.print(message.text(language()));
    }

    /// Like [`say`](Self::say), for text that needs no translation.
    pub fn print(&self, line: &str) {
        if !self.json {
            self.write(&host::for_terminal(line, io::stdout().is_terminal()));
        } else if self.lasting {
            to_stderr(line);
        }
    }

    /// A remark beside the answer, on standard error.
    pub fn note(&self, message: &Message) {
        to_stderr(message.text(language()));
    }

    pub fn warn(&self, message: &Message) {
        self.note(&msg!("Warning: {message}", "Attention : {message}"));
    }

    /// Columns that line up, for people.
    pub fn table(&self, rows: &[impl AsRef<[String]>]) {
        let width = |column: usize| rows.iter().map(|row| row.as_ref()[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows.first().map_or(0, |row| row.as_ref().len())).map(width).collect();
        for row in rows {
            let cells: Vec<String> =
                row.as_ref().iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            self.print(cells.join("  ").trim_end());
        }
    }

    /// `fields` is a JSON object.
    pub fn event(&self, name: &str, mut fields: Value) {
        fields["event"] = name.into();
        if self.json {
            self.write_json(&fields);
        }
    }

    /// The command's one answer for scripts.
    pub fn answer(&self, fields: Value) {
        if self.lasting {
            self.event("result", fields);
        } else if self.json {
            self.write_json(&fields);
        }
    }

    /// Reports `error` as the command's answer, with whatever else `fields` holds.
    pub fn fail(&self, error: &Error, mut fields: Value) -> ExitCode {
        let Error { kind, cause, next, .. } = error;
        let next = crate::advice::in_words(next);

        self.note(&msg!("lea: {cause}\n{next}", "lea : {cause}\n{next}"));

        let status = match kind {
            ErrorKind::Internal => "failed",
            ErrorKind::BadInput => "refused",
            ErrorKind::Stopped => "stopped",
            ErrorKind::Interrupted => "interrupted",
        };
        fields["error"] = error_as_json(error);
        if self.lasting {
            fields["status"] = status.into();
        }
        self.answer(fields);
        exit_code(*kind)
    }

    /// Fails if the answer did not reach its file. A lasting command has done its work all the same.
    pub fn check_delivered(&self) -> Result<()> {
        match self.lost.take() {
            Some(error) if !self.lasting => Err(lea_store::files::write_error(Path::new("stdout"), &error)),
            _ => Ok(()),
        }
    }

    /// A line of JSON on standard output, whatever the form.
    pub fn write_json(&self, value: &Value) {
        self.write(&host::for_pipe(value.to_string()));
    }

    fn write(&self, line: &str) {
        let mut stdout = io::stdout().lock();
        // A reader that has seen enough, such as `head`, is no failure.
        if let Err(error) = writeln!(stdout, "{line}").and_then(|()| stdout.flush())
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.lost.replace(Some(error));
        }
    }
}

pub fn error_as_json(Error { code, cause, next, .. }: &Error) -> Value {
    json!({"code": code, "cause": cause.to_string(), "next": crate::advice::in_words(next).to_string()})
}

pub fn exit_code(kind: ErrorKind) -> ExitCode {
    ExitCode::from(match kind {
        ErrorKind::Internal => 1,
        ErrorKind::BadInput => 2,
        ErrorKind::Stopped => 3,
        ErrorKind::Interrupted => 4,
    })
}

fn to_stderr(line: &str) {
    let _ = writeln!(io::stderr(), "{}", host::for_terminal(line, io::stderr().is_terminal()));
}
