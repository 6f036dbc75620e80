//! Several private displays on one machine, each with its application and a worker of its own.

use crate::locale::language;
use crate::output::Output;
use crate::signals;
use lea_app::queue::{self, WorkerOptions};
use lea_core::{Code, Error, ErrorKind, Message, Result, RowStatus, msg};
use lea_desktop::host::{self, Process};
use lea_desktop::{PrivateDisplay, PrivateOptions};
use lea_store::files;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

const BUS: &str = "DBUS_SESSION_BUS_ADDRESS";
/// An application that keeps failing is started no more often than this.
const BETWEEN_LAUNCHES: Duration = Duration::from_secs(5);

/// Fields drop in order: the worker ends its row before its application and its display go.
struct VirtualDesktop {
    worker: Process,
    application: Process,
    launched: Instant,
    screen: PrivateDisplay,
    _folder: tempfile::TempDir,
}

pub fn on_private_desktops(options: &WorkerOptions, count: u32, launch: &str, out: &Output) -> Result<()> {
    // Said once, and before anything is started.
    drop(queue::open()?);
    let (end, (sender, events)) = (signals::listen()?, channel());
    let mut desktops = (1..=count)
        .map(|number| VirtualDesktop::open(options, number, launch, sender.clone()))
        .collect::<Result<Vec<_>>>()?;
    let mut results: Vec<Value> = Vec::new();
    while results.len() < desktops.len() && !end.is_cancelled() {
        if let Ok(event) = events.recv_timeout(Duration::from_millis(100)) {
            pass_on(&event, out);
            results.extend((event["event"] == "result").then_some(event));
        }
        for (number, desktop) in (1..).zip(&mut desktops) {
            if desktop.launched.elapsed() > BETWEEN_LAUNCHES
                && desktop.application.has_failed()
                && !desktop.worker.has_ended()
            {
                out.warn(&msg!(
                    "the application of desktop {number} has failed, and is started again.",
                    "l'application du bureau {number} a échoué, et est relancée."
                ));
                (desktop.application, desktop.launched) =
                    (start_application(&desktop.screen, number, launch)?, Instant::now());
            }
        }
    }
    std::thread::scope(|scope| desktops.into_iter().for_each(|desktop| drop(scope.spawn(|| drop(desktop)))));
    results.extend(events.try_iter().filter(|event| event["event"] == "result"));
    conclude(&results, out)
}

impl VirtualDesktop {
    fn open(options: &WorkerOptions, number: u32, launch: &str, sender: Sender<Value>) -> Result<Self> {
        let folder = files::private_temporary_folder(&std::env::temp_dir(), "lea-desktop-")?;
        let screen = PrivateDisplay::start(folder.path(), &PrivateOptions::default())?;
        let application = start_application(&screen, number, launch)?;
        let mut command = Process::command(std::env::current_exe().map_err(Error::internal)?);
        command.args([
            "worker",
            "--json",
            &format!("--name={} {number}", options.name),
            &format!("--wait={}", options.wait.as_secs()),
        ]);
        command.args(options.windows.iter().map(|title| format!("--window={title}")));
        command.args(
            [(options.drain, "--drain"), (options.allows_commands, "--allow-commands")]
                .iter()
                .filter(|(is_on, _)| *is_on)
                .map(|(_, flag)| flag),
        );
        // The vault's key may be in the keyring, which is on the user's own bus.
        hosted(&screen, number, &mut command).env_remove(BUS).envs(std::env::var_os(BUS).map(|own| (BUS, own)));
        let mut worker = Process::start(command.stdout(Stdio::piped()))?;
        let lines = worker
            .take_output()
            .into_iter()
            .flat_map(|output| BufReader::new(output).lines().map_while(std::result::Result::ok));
        std::thread::spawn(move || {
            let vanished =
                json!({"event": "result", "status": "failed", "error": {"cause": "A worker ended with no word."}});
            for mut event in lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok()).chain([vanished]) {
                let is_last = event["event"] == "result";
                event["desktop"] = number.into();
                if sender.send(event).is_err() || is_last {
                    return;
                }
            }
        });
        Ok(Self { worker, application, launched: Instant::now(), screen, _folder: folder })
    }
}

fn start_application(screen: &PrivateDisplay, number: u32, launch: &str) -> Result<Process> {
    Process::start(hosted(screen, number, host::without_secrets(Process::command("sh")).args(["-c", launch])))
}

fn hosted<'a>(screen: &PrivateDisplay, number: u32, command: &'a mut Command) -> &'a mut Command {
    screen.address.host(command);
    command.env("LEA_DESKTOP", number.to_string())
}

fn pass_on(event: &Value, out: &Output) {
    let (number, name) = (&event["desktop"], event["event"].as_str().unwrap_or_default());
    let text = |path: &str| lea_core::text::one_line(event.pointer(path).and_then(Value::as_str).unwrap_or_default());
    let status: RowStatus = serde_json::from_value(event["status"].clone()).unwrap_or_default();
    match name {
        "row" => out.print(&format!(
            "[{number}] {:>6}  {}  {}",
            event["line"].to_string(),
            status.in_words().text(language()),
            text("/reason")
        )),
        "aside" => out.print(&format!("[{number}] {} {}", text("/cause"), text("/next"))),
        "result" if event["error"].is_object() => out.print(&format!("[{number}] {}", text("/error/cause"))),
        _ => {}
    }
    out.event(if name == "result" { "ended" } else { name }, event.clone());
}

/// One worker that saw the queue empty is enough.
fn conclude(results: &[Value], out: &Output) -> Result<()> {
    let with = |status: &str| results.iter().find(|result| result["status"] == status);
    if let Some(failure) = with("interrupted").or(results.first().filter(|_| with("done").is_none())) {
        let kind = if failure["status"] == "interrupted" { ErrorKind::Interrupted } else { ErrorKind::Stopped };
        let [cause, next] =
            ["cause", "next"].map(|part| Message::untranslated(failure["error"][part].as_str().unwrap_or_default()));
        return Err(Error { kind, code: Code::WorkersEnded, cause, next: next.into() });
    }
    let done: u64 = results.iter().filter_map(|result| result["entered"].as_u64()).sum();
    out.say(&msg!("Rows entered on these desktops: {done}.", "Lignes saisies sur ces bureaux : {done}."));
    out.answer(json!({"status": "done", "entered": done}));
    Ok(())
}
