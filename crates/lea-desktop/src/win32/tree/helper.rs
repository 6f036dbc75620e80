//! Trees are read by a second copy of Léa, so that a crash inside UI Automation or MSAA costs only the tree.
//!
//! Questions and answers are lines of JSON on its standard input and output. It ends when its input closes.

use super::{Trees, has_automation, respite};
use crate::accessibility::{DEADLINE, OwnedRequest};
use crate::win32::session::Session;
use crate::{Element, NodeId, Request, Tree, Window, WindowId, WindowRole, host, locked};
use lea_core::Rect;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::io::{self, BufRead, BufReader, Write};
use std::os::windows::process::CommandExt;
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{env, thread};
use windows::Win32::System::Diagnostics::Debug::{SEM_NOGPFAULTERRORBOX, SetErrorMode};
use windows::Win32::System::Threading::CREATE_NO_WINDOW;

const ARGUMENT: &str = "--read-trees";
/// The helper keeps to [`DEADLINE`] itself, but may have to start first.
const TIMEOUT: Duration = DEADLINE.saturating_mul(3);

/// Whether this program can be its own helper. One that cannot, such as a test, reads trees itself.
static SERVES: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
pub struct Helper {
    pub(super) own: Trees,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    running: Option<Running>,
    /// When it was last lost, and how often in all.
    lost: Option<(Instant, u32)>,
}

struct Running {
    process: Child,
    answers: mpsc::Receiver<String>,
}

#[derive(Serialize, Deserialize)]
enum Question {
    Tree { window: WindowId, view: Rect, is_popup: bool },
    Node(NodeId),
    Items(NodeId),
    Request(NodeId, OwnedRequest),
    HasAutomation,
}

/// Does not return if this process was started as the helper.
pub fn serve_if_asked() {
    SERVES.store(true, Ordering::Relaxed);
    if env::args_os().nth(1).is_none_or(|word| word != ARGUMENT) {
        return;
    }
    // SAFETY: it takes a plain value. Without it, a crash would open a dialog over the application.
    unsafe { SetErrorMode(SEM_NOGPFAULTERRORBOX) };
    // Boxes must be in the same pixels as Léa's.
    let (_session, trees) = (Session::open(), Trees::default());
    let mut questions = io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
    let _ = questions.try_for_each(|question| writeln!(io::stdout(), "{}", answer(&trees, &question)));
    process::exit(0);
}

fn answer(trees: &Trees, question: &Question) -> String {
    let answer = match question {
        Question::Tree { window, view, is_popup } => json!(trees.tree(*window, *view, *is_popup)),
        Question::Node(id) => json!(trees.node(id)),
        Question::Items(id) => json!(trees.items(id)),
        Question::Request(id, request) => json!(trees.request(id, request.borrowed())),
        Question::HasAutomation => json!(has_automation()),
    };
    answer.to_string()
}

impl Helper {
    pub fn tree(&self, window: &Window) -> Option<Tree> {
        self.ask(&Question::Tree { window: window.id, view: window.bounds, is_popup: window.role == WindowRole::Popup })
    }

    pub fn node(&self, id: &NodeId) -> Option<Element> {
        self.ask(&Question::Node(id.clone()))
    }

    pub fn items(&self, id: &NodeId) -> Option<Vec<Element>> {
        self.ask(&Question::Items(id.clone()))
    }

    pub fn request(&self, id: &NodeId, request: Request) {
        self.ask::<()>(&Question::Request(id.clone(), OwnedRequest::of(request)));
    }

    pub fn has_automation(&self) -> bool {
        self.ask(&Question::HasAutomation) == Some(true)
    }

    fn ask<T: DeserializeOwned>(&self, question: &Question) -> Option<T> {
        let line = if SERVES.load(Ordering::Relaxed) {
            locked(&self.state).ask(question)?
        } else {
            answer(&self.own, question)
        };
        serde_json::from_str(&line).ok()?
    }
}

impl State {
    fn ask(&mut self, question: &Question) -> Option<String> {
        if self.lost.is_some_and(|(since, count)| since.elapsed() < respite(count)) {
            return None;
        }
        let running = self.running.take().or_else(|| Running::start().ok());
        let (running, line) = running.and_then(|mut own| own.ask(question).map(|line| (own, line))).unzip();
        if line.is_none() {
            self.lost = Some((Instant::now(), self.lost.map_or(0, |(_, count)| count) + 1));
        }
        self.running = running;
        line
    }
}

impl Running {
    fn start() -> io::Result<Self> {
        let mut command = host::without_secrets(Command::new(env::current_exe()?));
        command.arg(ARGUMENT).creation_flags(CREATE_NO_WINDOW.0);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (output, (sender, answers)) = (process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?, mpsc::channel());
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Self { process, answers })
    }

    fn ask(&mut self, question: &Question) -> Option<String> {
        self.process.stdin.as_mut()?.write_all(format!("{}\n", json!(question)).as_bytes()).ok()?;
        self.answers.recv_timeout(TIMEOUT).ok()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
    }
}
