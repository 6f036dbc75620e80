//! Everything that is printed. With `--json`, standard output carries JSON and nothing else.

use crate::locale::language;
use lea_console::{News, Tell};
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
    /// Present when standard output belongs to a protocol. It holds the last JSON object.
    kept: Option<RefCell<Value>>,
    /// Present when a page follows the command. Nothing is printed then.
    page: Option<Tell>,
}

impl Output {
    pub fn new(json: bool, lasting: bool) -> Self {
        Self { json, lasting, lost: RefCell::default(), kept: None, page: None }
    }

    pub fn to_page(tell: Tell) -> Self {
        Self { kept: Some(RefCell::default()), page: Some(tell), ..Self::new(true, false) }
    }

    /// For the console, which needs what events leave out: each message in both languages.
    pub fn tell(&self, news: impl FnOnce() -> News) {
        self.page.as_ref().inspect(|tell| tell(news()));
    }

    /// Runs a lasting command without printing its events, and gives its answer.
    pub fn answer_of(command: impl FnOnce(&Self) -> Result<ExitCode>) -> Result<Value> {
        let out = Self { kept: Some(RefCell::default()), ..Self::new(true, false) };
        command(&out).map(|_| out.kept.unwrap_or_default().into_inner())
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
        if self.page.is_none() {
            to_stderr(message.text(language()));
        }
    }

    pub fn warn(&self, message: &Message) {
        let warning = msg!("Warning: {message}", "Attention : {message}");
        self.note(&warning);
        self.tell(|| News::Warning(warning));
    }

    /// Columns that line up, for people.
    pub fn table<const N: usize>(&self, rows: &[[String; N]]) {
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: [usize; N] = std::array::from_fn(width);
        for row in rows {
            let cells: Vec<String> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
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
        let Error { kind, code, cause, next } = error;
        let next = crate::advice::in_words(next);

        self.note(&msg!("lea: {cause}\n{next}", "lea : {cause}\n{next}"));
        self.tell(|| News::Stopped(error.clone()));
        let status = match kind {
            ErrorKind::Internal => "failed",
            ErrorKind::BadInput => "refused",
            ErrorKind::Stopped => "stopped",
            ErrorKind::Interrupted => "interrupted",
        };
        fields["error"] = json!({"code": code, "cause": cause.to_string(), "next": next.to_string()});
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
        match &self.kept {
            Some(kept) => drop(kept.replace(value.clone())),
            None => self.write(&host::for_pipe(value.to_string())),
        }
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
