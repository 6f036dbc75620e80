//! The user's own check of a finished run, through another channel than the screen.

use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, msg};
use lea_desktop::host;
use lea_engine::StopSignal;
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

/// Passes if `line`, a piece of shell that gets `values` on its standard input, exits with 0.
pub fn verify(line: &str, values: &Value, stop_signal: &dyn StopSignal) -> Result<()> {
    let failed = |error: io::Error| doubt(msg!("it could not run ({error})", "elle n'a pas pu s'exécuter ({error})"));
    let (output, printed) = io::pipe().map_err(failed)?;
    let spawn =
        |mut command: Command| command.stdin(Stdio::piped()).stdout(printed.try_clone()?).stderr(printed).spawn();
    let mut shell = spawn(host::shell_command(line)).map_err(failed)?;
    let (input, json) = (shell.stdin.take(), host::for_pipe(values.to_string()));
    thread::spawn(move || input.map(|mut input| writeln!(input, "{json}")));
    let (said, last_words) = mpsc::channel();
    thread::spawn(move || said.send(last_line(output)));

    let (start, seconds) = (Instant::now(), LIMIT.as_secs());
    let status = loop {
        if let Some(status) = shell.try_wait().map_err(failed)? {
            break status;
        }
        let late = || doubt(msg!("it gave no answer in {seconds} s", "elle n'a pas répondu en {seconds} s"));
        if let Some(error) = stop_signal.check().err().or_else(|| (start.elapsed() > LIMIT).then(late)) {
            host::end_shell(&mut shell);
            return Err(error);
        }
        thread::sleep(Duration::from_millis(2));
    };
    if status.success() {
        return Ok(());
    }
    let error = doubt(match last_words.recv_timeout(LAST_WORDS).ok().filter(|words| !words.is_empty()) {
        Some(words) => msg!("« {words} »", "« {words} »"),
        None => msg!("{status}", "{status}"),
    });
    // No other row would fare better.
    Err(if status.code().is_some_and(|code| NO_SUCH_COMMAND.contains(&code)) {
        Error { code: Code::VerifyNotRun, ..error }
    } else {
        error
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

fn doubt(why: Message) -> Error {
    Error::stopped(
        Code::NotVerified,
        msg!(
            "Every step was done, but the `verify` command did not confirm it: {why}.",
            "Toutes les étapes sont faites, mais la commande `verify` ne le confirme pas : {why}."
        ),
        msg!(
            "Check in the application whether it took effect before you run the task again.",
            "Vérifiez dans l'application si l'action a eu lieu avant de relancer la tâche."
        ),
    )
}
