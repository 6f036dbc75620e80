//! Running a command of the user's own, which is given JSON on its standard input.

use lea_core::text::one_line;
use lea_core::{Error, Message, Result, msg};
use lea_desktop::host;
use serde_json::Value;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

const LIMIT: Duration = Duration::from_secs(60);
/// A program that it left running may hold its output open.
const LAST_WORDS: Duration = Duration::from_millis(200);
const LONGEST_LINE: u64 = 500;
/// The exit codes of `sh` and of `cmd`.
const NO_SUCH_COMMAND: [i32; 3] = [126, 127, 9009];

pub(crate) enum Failure {
    /// With what went wrong, to end a sentence.
    Failed(Message),
    NoSuchCommand(Message),
    /// `go_on` gave this, and the command was ended.
    Stopped(Error),
}

/// Passes if `line`, a piece of shell, exits with 0 within a minute.
pub(crate) fn run(line: &str, input: &Value, go_on: &dyn Fn() -> Result<()>) -> std::result::Result<(), Failure> {
    let failed =
        |error: io::Error| Failure::Failed(msg!("it could not run ({error})", "elle n'a pas pu s'exécuter ({error})"));
    let (output, printed) = io::pipe().map_err(failed)?;
    let spawn =
        |mut command: Command| command.stdin(Stdio::piped()).stdout(printed.try_clone()?).stderr(printed).spawn();
    let mut shell = spawn(host::shell_command(line)).map_err(failed)?;
    let (pipe, json) = (shell.stdin.take(), host::for_pipe(input.to_string()));
    thread::spawn(move || pipe.map(|mut pipe| writeln!(pipe, "{json}")));
    let (said, last_words) = mpsc::channel();
    thread::spawn(move || said.send(last_line(output)));

    let (start, seconds) = (Instant::now(), LIMIT.as_secs());
    let status = loop {
        if let Some(status) = shell.try_wait().map_err(failed)? {
            break status;
        }
        let late = || Failure::Failed(msg!("it gave no answer in {seconds} s", "elle n'a pas répondu en {seconds} s"));
        if let Some(failure) = go_on().err().map(Failure::Stopped).or_else(|| (start.elapsed() > LIMIT).then(late)) {
            host::end_shell(&mut shell);
            return Err(failure);
        }
        thread::sleep(Duration::from_millis(2));
    };
    if status.success() {
        return Ok(());
    }
    let why = match last_words.recv_timeout(LAST_WORDS).ok().filter(|words| !words.is_empty()) {
        Some(words) => msg!("« {words} »", "« {words} »"),
        None => msg!("{status}", "{status}"),
    };
    Err(if status.code().is_some_and(|code| NO_SUCH_COMMAND.contains(&code)) {
        Failure::NoSuchCommand(why)
    } else {
        Failure::Failed(why)
    })
}

fn last_line(output: impl Read) -> String {
    let (mut output, mut last, mut line) = (BufReader::new(output), String::new(), Vec::new());
    while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        if !line.trim_ascii().is_empty() {
            last = one_line(&lea_core::encoding::decode(line.trim_ascii()));
        }
        line.clear();
    }
    last
}
