//! The protocol runs on this thread and the session on another, so a long call delays no ping or cancellation.

use crate::session::Session;
use crate::{Reply, elicitation, tools};
use base64::{Engine, engine::general_purpose::STANDARD};
use lea_app::OpenDesktop;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, InputRequest,
    InputRequiredResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

type Job = Box<dyn FnOnce(&mut Session) + Send>;

struct Server {
    jobs: mpsc::Sender<Job>,
}

/// Cancels its call when dropped: by a cancellation, or by the end of the server.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Serves until the client closes standard input, or `must_end`. It returns once the session's last call has let go.
pub fn serve(
    open_desktop: &'static OpenDesktop,
    desk: Option<String>,
    is_verbose: bool,
    must_end: impl Fn() -> bool,
) -> io::Result<()> {
    let (jobs, queue) = mpsc::channel::<Job>();
    std::thread::scope(|scope| {
        std::thread::Builder::new().name("session".into()).stack_size(16 << 20).spawn_scoped(scope, move || {
            let mut session = Session::new(open_desktop, desk, is_verbose);
            queue.into_iter().for_each(|job| job(&mut session));
        })?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = async {
            match (Server { jobs }).serve(rmcp::transport::stdio()).await {
                Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(io::Error::other(error)),
            }
        };
        let ended = async {
            while !must_end() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        let outcome = runtime.block_on(async {
            tokio::select! { served = served => served, () = ended => Ok(()) }
        });
        // A read of standard input may never return.
        runtime.shutdown_background();
        outcome
    })
}

impl Server {
    async fn run(
        &self,
        context: &RequestContext<RoleServer>,
        work: impl FnOnce(&mut Session, Arc<AtomicBool>) -> Reply + Send + 'static,
    ) -> Result<Reply, ErrorData> {
        let (guard, (give, reply)) = (CancelOnDrop(Arc::default()), tokio::sync::oneshot::channel());
        let cancelled = guard.0.clone();
        let _ = self.jobs.send(Box::new(move |session| drop(give.send(work(session, cancelled)))));
        let reply = context.ct.run_until_cancelled(reply).await.and_then(Result::ok);
        reply.ok_or_else(|| ErrorData::internal_error("the call was cancelled, or did not finish", None))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("lea", env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params("no such tool; `tools/list` gives them", None);
        let (tool, arguments) = (tools::named(&call.name).ok_or_else(unknown)?, call.arguments.unwrap_or_default());
        let can_ask = elicitation::is_possible(&context);
        let mut reply = match call.request_state {
            Some(ticket) => {
                let is_yes = call
                    .input_responses
                    .iter()
                    .filter_map(|answers| answers.get(elicitation::YES))
                    .any(elicitation::is_yes);
                self.run(&context, move |session, cancelled| session.answer(&ticket, is_yes, cancelled)).await?
            }
            None => {
                self.run(&context, move |session, cancelled| {
                    session.call(tool, Value::Object(arguments), can_ask, cancelled)
                })
                .await?
            }
        };
        while let Some(question) = reply.question.take() {
            let request = elicitation::request(&question)?;
            if elicitation::is_by_retry(&context) {
                let requests = [(elicitation::YES.to_owned(), InputRequest::Elicitation(request))].into();
                return Ok(InputRequiredResult::new(Some(requests), Some(question.ticket)).into());
            }
            let is_yes = elicitation::ask(&context, request).await;
            reply = self
                .run(&context, move |session, cancelled| session.answer(&question.ticket, is_yes, cancelled))
                .await?;
        }
        Ok(result_of(reply).into())
    }
}

fn result_of(Reply { texts, picture, mut structured, is_error, .. }: Reply) -> CallToolResult {
    // Several clients show a model only `structuredContent` when there is one. So beside a picture, the JSON goes as text.
    let json =
        structured.take_if(|_| picture.is_some()).map(|json| json.to_string()).filter(|json| !texts.contains(json));
    let picture = picture.map(|(media_type, file)| ContentBlock::image(STANDARD.encode(file), media_type));
    let content = texts.into_iter().map(ContentBlock::text).chain(picture).chain(json.map(ContentBlock::text));
    let mut result = CallToolResult::success(content.collect());
    (result.structured_content, result.is_error) = (structured, Some(is_error));
    result
}
