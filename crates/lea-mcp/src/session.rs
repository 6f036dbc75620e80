//! One MCP client's calls.

use crate::tasks::{self, TaskCall};
use crate::tools::Tool;
use crate::{Question, Reply, advice};
use lea_app::agent::{
    ActRequest, AgentContext, Arguments, GivenConsent, LookRequest, Picture, Report, Status, TaskRun, check_document,
    declined, quoted,
};
use lea_app::json::window as window_as_json;
use lea_app::locale::language;
use lea_app::{CancelToken, Event, Frontend, OpenDesktop, Window};
use lea_core::{Code, Error, Message, Result, msg};
use serde_json::{Value, json};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

pub struct Session {
    is_verbose: bool,
    open_desktop: &'static OpenDesktop,
    desk: Option<String>,
    /// Opened at the first call, so that a client can start before the desktop does.
    context: Option<AgentContext>,
    /// The call that waits for the person's answer, with its token, which is also its ticket.
    pending: Option<(String, Pending)>,
}

enum Pending {
    ActRequest(ActRequest, Box<Report>),
    Task(TaskCall),
}

/// One call. The agent learns of its steps from the result, so only warnings are shown.
struct Call(CancelToken);

impl Frontend for Call {
    fn show(&self, event: Event) {
        if let Event::Warning(warning) = event {
            let _ = writeln!(std::io::stderr(), "lea mcp: {}", warning.text.text(language()));
        }
    }

    fn cancel_token(&self) -> Result<CancelToken> {
        Ok(self.0.clone())
    }
}

impl Session {
    pub fn new(open_desktop: &'static OpenDesktop, desk: Option<String>, is_verbose: bool) -> Self {
        Self { is_verbose, open_desktop, desk, context: None, pending: None }
    }

    /// With `can_ask`, the person's consent goes through [`Reply::question`] and never through the agent.
    pub fn call(&mut self, tool: Tool, arguments: Value, can_ask: bool, cancelled: Arc<AtomicBool>) -> Reply {
        let start = Instant::now();
        let reply = self.never_failing(|session| session.dispatch(tool, arguments, can_ask, cancelled.into()));
        if self.is_verbose {
            let outcome = if reply.is_error { "failed" } else { "done" };
            let _ = writeln!(std::io::stderr(), "lea mcp: {tool:?} {outcome} in {} ms", start.elapsed().as_millis());
        }
        reply
    }

    /// Goes on with the call that asked the question with this ticket.
    pub fn answer(&mut self, ticket: &str, is_yes: bool, cancelled: Arc<AtomicBool>) -> Reply {
        self.never_failing(|session| {
            let (token, pending) = session.pending.take_if(|(token, _)| token == ticket).ok_or_else(declined)?;
            if !is_yes {
                session.context()?.revoke(&token);
            }
            match pending {
                Pending::ActRequest(_, earlier) if !is_yes => Ok(reported(earlier.declined())),
                Pending::ActRequest(batch, earlier) => {
                    session.act(batch.resumed(earlier.last_step(), &token), Some(*earlier), true, cancelled.into())
                }
                Pending::Task(_) if !is_yes => Err(declined()),
                Pending::Task(call) => session.run_task(
                    TaskCall { consent: GivenConsent { confirm: true, token: Some(token) }, ..call },
                    true,
                    cancelled.into(),
                ),
            }
        })
    }

    /// Any failure is a result, and the server goes on.
    fn never_failing(&mut self, work: impl FnOnce(&mut Self) -> Result<Reply>) -> Reply {
        let outcome =
            panic::catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| Err(Error::internal("panic")));
        outcome.unwrap_or_else(|error| {
            if [Code::Internal, Code::DisplayLost].contains(&error.code) {
                self.context = None;
            }
            reported(Report::refused(error))
        })
    }

    fn context(&mut self) -> Result<&mut AgentContext> {
        let open = || AgentContext::open(self.open_desktop, self.desk.as_deref(), &Call(CancelToken::default()));
        let context = self.context.take().map_or_else(|| open().map(AgentContext::lasting), Ok)?;
        Ok(self.context.insert(context))
    }

    fn dispatch(&mut self, tool: Tool, arguments: Value, can_ask: bool, cancel: CancelToken) -> Result<Reply> {
        let only = |field: &'static str, arguments: Value| {
            let mut fields = Arguments::of(arguments, "The call")?;
            let value = if field == "hwnd" { fields.window()? } else { fields.needed(field, Arguments::name)? };
            fields.finish().map(|()| value)
        };
        match tool {
            Tool::Look => self.look(&LookRequest::parse(arguments)?, cancel),
            Tool::Act => {
                let batch = ActRequest::parse(arguments)?;
                self.act(if can_ask { batch.without_accords() } else { batch }, None, can_ask, cancel)
            }
            Tool::ListWindows => self.context()?.windows(cancel).map(|windows| list_windows(&windows)),
            Tool::CloseWindow => {
                let window = only("hwnd", arguments)?;
                Ok(match self.context()?.close_window(&window, cancel)? {
                    None => told(Status::Success, "The window has closed.", json!({})),
                    Some(why) => {
                        told(Status::Unverified, &format!("{why} Call `look` to see what it wants."), json!({}))
                    }
                })
            }
            Tool::OpenPath => {
                let path = check_document(&only("path", arguments)?)?;
                Ok(match self.context()?.open_document(&path, cancel)? {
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
            Tool::Extract => crate::table::extract(self.context()?, arguments, &Call(cancel)).map(as_json),
            Tool::ListTasks => tasks::list(&lea_store::Vault::open(&lea_store::home()?)?).map(as_json),
            Tool::RunTask => {
                let mut call = TaskCall::parse(arguments)?;
                call.consent.token.take_if(|_| can_ask);
                self.run_task(call, can_ask, cancel)
            }
            Tool::SaveTask => {
                let task = self.context()?.save_task(&only("name", arguments)?)?;
                Ok(told(
                    Status::Success,
                    "It is saved. `run_task` replays it.",
                    json!({"task": tasks::describe(&task)}),
                ))
            }
        }
    }

    fn look(&mut self, request: &LookRequest, cancel: CancelToken) -> Result<Reply> {
        let listing = self.context()?.look(request, cancel)?;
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

    fn act(&mut self, batch: ActRequest, earlier: Option<Report>, can_ask: bool, cancel: CancelToken) -> Result<Reply> {
        let report = self.context()?.act(&batch, &Call(cancel))?;
        let report = report.after(earlier.unwrap_or_default());
        Ok(match report.offer.clone().filter(|_| can_ask) {
            Some(offer) => self.ask(offer, Pending::ActRequest(batch, Box::new(report))),
            None => reported(report),
        })
    }

    fn run_task(&mut self, call: TaskCall, can_ask: bool, cancel: CancelToken) -> Result<Reply> {
        let withheld = match self.context()?.run_task(&call.options, &call.consent, &Call(cancel))? {
            TaskRun::Ran(outcome) => {
                let result = tasks::result(&outcome);
                return Ok(Reply { is_error: result["status"] == "failed", ..as_json(result) });
            }
            TaskRun::Denial(withheld) => withheld,
        };
        Ok(match withheld.offer {
            Some(offer) if can_ask => self.ask(offer, Pending::Task(call)),
            offer => reported(Report::refused(withheld.error).offering(offer)),
        })
    }

    fn ask(&mut self, (token, words): (String, Message), pending: Pending) -> Reply {
        let text = msg!("An AI agent asks for your consent. {words}", "Un agent IA demande votre accord. {words}");
        let [text, yes] =
            [text, msg!("Yes, do it", "Oui, le faire")].map(|message| message.text(language()).to_owned());
        self.pending = Some((token.clone(), pending));
        Reply { question: Some(Question { ticket: token, text, yes }), ..Reply::default() }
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

fn reported(mut report: Report) -> Reply {
    report.error = report.error.map(advice::worded);
    let (picture, is_error) = (report.picture.clone().map(attached), report.status() == Status::Failed);
    Reply { texts: vec![report.text()], picture, structured: Some(report.json()), is_error, question: None }
}

fn attached(picture: Picture) -> (&'static str, Vec<u8>) {
    (picture.media_type(), picture.bytes)
}
