//! One MCP client's calls.

use super::tasks::{self, TaskCall};
use super::{Workplace, documents};
use crate::commands::window_as_json;
use crate::locale::language;
use crate::signals::EndRequest;
use lea_core::{Code, Error, Message, Result, msg};
use lea_desktop::{Window, WindowRole};
use lea_engine::agent::{Batch, Fields, LookRequest, Picture, Report, Status, declined, quoted};
use lea_mcp::{Question, Reply, Tool};
use serde_json::{Value, json};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

#[derive(Default)]
pub struct Session {
    pub is_verbose: bool,
    /// Opened at the first call, so that a client can start before the desktop does.
    workplace: Option<Workplace>,
    /// The call that waits for the person's answer, with its token, which is also its ticket.
    pending: Option<(String, Pending)>,
}

enum Pending {
    Batch(Batch, Box<Report>),
    Task(TaskCall),
}

impl lea_mcp::ToolHandler for Session {
    fn call(&mut self, tool: Tool, arguments: Value, can_ask: bool, cancelled: Arc<AtomicBool>) -> Reply {
        let start = Instant::now();
        let reply = self.guarded(|session| session.dispatch(tool, arguments, can_ask, cancelled.into()));
        if self.is_verbose {
            let outcome = if reply.is_error { "failed" } else { "done" };
            let _ = writeln!(std::io::stderr(), "lea mcp: {tool:?} {outcome} in {} ms", start.elapsed().as_millis());
        }
        reply
    }

    fn answer(&mut self, ticket: &str, is_yes: bool, cancelled: Arc<AtomicBool>) -> Reply {
        self.guarded(|session| {
            let (token, pending) = session.pending.take_if(|(token, _)| token == ticket).ok_or_else(declined)?;
            if !is_yes {
                session.workplace()?.agent.notes.revoke(&token);
            }
            match pending {
                Pending::Batch(_, earlier) if !is_yes => Ok(reported(&earlier.declined())),
                Pending::Batch(batch, earlier) => {
                    session.act(batch.resumed(earlier.last_step(), &token), Some(*earlier), true, cancelled.into())
                }
                Pending::Task(_) if !is_yes => Err(declined()),
                Pending::Task(call) => {
                    session.run_task(TaskCall { confirm: true, accord: Some(token), ..call }, true, cancelled.into())
                }
            }
        })
    }
}

impl Session {
    pub fn new(is_verbose: bool) -> Self {
        Self { is_verbose, ..Self::default() }
    }

    /// Any failure is a result, and the server goes on.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<Reply>) -> Reply {
        let outcome =
            panic::catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| Err(Error::internal("panic")));
        outcome.unwrap_or_else(|error| {
            if [Code::Internal, Code::DisplayLost].contains(&error.code) {
                self.workplace = None;
            }
            reported(&Report::refused(error))
        })
    }

    fn workplace(&mut self) -> Result<&mut Workplace> {
        let workplace = self.workplace.take().map_or_else(Workplace::open, Ok)?;
        Ok(self.workplace.insert(Workplace { is_lasting: true, ..workplace }))
    }

    fn dispatch(&mut self, tool: Tool, arguments: Value, can_ask: bool, end: EndRequest) -> Result<Reply> {
        let only = |field: &'static str, arguments: Value| {
            let mut fields = Fields::of(arguments, "The call")?;
            let value = if field == "hwnd" { fields.window()? } else { fields.needed(field, Fields::name)? };
            fields.finish().map(|()| value)
        };
        match tool {
            Tool::Look => self.look(&LookRequest::parse(arguments)?, end),
            Tool::Act => {
                let batch = Batch::parse(arguments)?;
                self.act(if can_ask { batch.without_accords() } else { batch }, None, can_ask, end)
            }
            Tool::ListWindows => self.windows(end).map(|windows| list_windows(&windows)),
            Tool::CloseWindow => {
                let window = only("hwnd", arguments)?;
                Ok(match self.workplace()?.with(end, |agent, setup| agent.close(setup, &window))? {
                    None => told(Status::Success, "The window has closed.", json!({})),
                    Some(why) => {
                        told(Status::Unverified, &format!("{why} Call `look` to see what it wants."), json!({}))
                    }
                })
            }
            Tool::OpenPath => {
                let path = documents::check(&only("path", arguments)?)?;
                Ok(match self.workplace()?.with(end, |_, setup| documents::open(&path, setup))? {
                    Some(Window { id, title, .. }) => told(
                        Status::Success,
                        &format!("It opened in window {} {}.", id.0, quoted(&title)),
                        json!({"hwnd": id.0}),
                    ),
                    None => told(
                        Status::Unverified,
                        "It was handed to its program, and no window has shown it yet. Call `list_windows`.",
                        json!({}),
                    ),
                })
            }
            Tool::ListTasks => tasks::list(&lea_store::Vault::open(&lea_store::home()?)?).map(as_json),
            Tool::RunTask => {
                let call = TaskCall::parse(arguments)?;
                self.run_task(TaskCall { accord: call.accord.filter(|_| !can_ask), ..call }, can_ask, end)
            }
            Tool::SaveTask => {
                let task = self.workplace()?.save_task(&only("name", arguments)?)?;
                Ok(told(
                    Status::Success,
                    "It is saved. `run_task` replays it.",
                    json!({"task": tasks::describe(&task)}),
                ))
            }
        }
    }

    fn look(&mut self, request: &LookRequest, end: EndRequest) -> Result<Reply> {
        let listing = self.workplace()?.with(end, |agent, setup| agent.look(setup, request))?;
        let reply = if request.is_json {
            as_json(listing.json)
        } else {
            Reply { texts: vec![listing.lines], ..Reply::default() }
        };
        Ok(Reply {
            texts: [reply.texts, vec![listing.heading]].concat(),
            picture: listing.picture.map(attached),
            ..reply
        })
    }

    fn act(&mut self, batch: Batch, earlier: Option<Report>, can_ask: bool, end: EndRequest) -> Result<Reply> {
        let report = self.workplace()?.with(end, |agent, setup| Ok(agent.act(setup, &batch)))?;
        let report = report.after(earlier.unwrap_or_default());
        Ok(match report.offer.clone().filter(|_| can_ask) {
            Some(offer) => self.ask(offer, Pending::Batch(batch, Box::new(report))),
            None => reported(&report),
        })
    }

    fn run_task(&mut self, call: TaskCall, can_ask: bool, end: EndRequest) -> Result<Reply> {
        let withheld = match call.run(self.workplace()?, end)? {
            Ok(result) => return Ok(Reply { is_error: result["status"] == "failed", ..as_json(result) }),
            Err(withheld) => withheld,
        };
        Ok(match withheld.offer {
            Some(offer) if can_ask => self.ask(offer, Pending::Task(call)),
            offer => reported(&Report::refused(withheld.error).offering(offer)),
        })
    }

    fn ask(&mut self, (token, words): (String, Message), pending: Pending) -> Reply {
        let text = msg!("An AI agent asks for your consent. {words}", "Un agent IA demande votre accord. {words}");
        let [text, yes] =
            [text, msg!("Yes, do it", "Oui, le faire")].map(|message| message.text(language()).to_owned());
        self.pending = Some((token.clone(), pending));
        Reply { question: Some(Question { ticket: token, text, yes }), ..Reply::default() }
    }

    /// Front first, without those that an agent may not look at.
    fn windows(&mut self, end: EndRequest) -> Result<Vec<Window>> {
        self.workplace()?.with(end, |_, setup| {
            let is_listed = |window: &Window| {
                let is_secret = lea_core::hazards::is_off_limits(&window.program, &window.title);
                matches!(window.role, WindowRole::Main | WindowRole::Dialog)
                    && !is_secret
                    && setup.warden.allows(window).is_ok()
            };
            Ok(setup.desktop.windows()?.into_iter().rev().filter(is_listed).collect())
        })
    }
}

fn list_windows(windows: &[Window]) -> Reply {
    let line = |Window { id, title, program, visible, .. }: &Window| {
        format!("{} {} of {}{}", id.0, quoted(title), quoted(program), if *visible { "" } else { " hidden" })
    };
    let text = if windows.is_empty() {
        "No window is open.".to_owned()
    } else {
        windows.iter().map(line).collect::<Vec<_>>().join("\n")
    };
    Reply {
        texts: vec![text],
        structured: Some(json!({"windows": windows.iter().map(window_as_json).collect::<Vec<_>>()})),
        ..Reply::default()
    }
}

fn as_json(value: Value) -> Reply {
    Reply { texts: vec![value.to_string()], structured: Some(value), ..Reply::default() }
}

fn told(status: Status, next: &str, mut fields: Value) -> Reply {
    (fields["status"], fields["next"]) = (json!(status), next.into());
    Reply { texts: vec![next.to_owned()], structured: Some(fields), ..Reply::default() }
}

fn reported(report: &Report) -> Reply {
    let (picture, is_error) = (report.picture.clone().map(attached), report.status() == Status::Failed);
    Reply { texts: vec![report.text()], picture, structured: Some(report.json()), is_error, question: None }
}

fn attached(picture: Picture) -> (&'static str, Vec<u8>) {
    (picture.media_type(), picture.bytes)
}
