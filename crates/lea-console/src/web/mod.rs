//! The server: one handler, which checks a request and hands it to a page on a thread that may block.

mod guard;
mod reply;
mod request;

pub use reply::Reply;
pub use request::Request;

use crate::pages;
use crate::state::Host;
use crate::state::{State, locked, random_word};
use crate::view;
use axum::extract::ConnectInfo;
use axum::response::Response;
use lea_core::{Error, Language, Result, msg};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const MAX_UPLOAD_BYTES: usize = 100 << 20;
const MAX_FORM_BYTES: usize = 2 << 20;
/// The last page still needs its style.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(50);

pub struct Console {
    listener: TcpListener,
    state: Arc<State>,
}

impl Console {
    /// Listens on a free port of loopback. Without a `language`, each browser gets its own.
    pub fn bind(home: PathBuf, language: Option<Language>, host: Host) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(Error::internal)?;
        listener.set_nonblocking(true).map_err(Error::internal)?;
        let port = listener.local_addr().map_err(Error::internal)?.port();
        Ok(Self { listener, state: Arc::new(State::new(home, port, language, host)?) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.state.port, self.state.token)
    }

    /// An address that works once, and not for long: other users can read a browser's command line.
    pub fn single_use_url(&self) -> Result<String> {
        let ticket = random_word()?;
        let url = format!("http://127.0.0.1:{}/?ticket={ticket}", self.state.port);
        *locked(&self.state.ticket) = Some((ticket, Instant::now()));
        Ok(url)
    }

    /// Serves until a person quits or `should_end` says so, given how long nothing has been asked or done.
    /// A run in progress is then stopped, a recording saved, and its own watching ended.
    pub fn serve(self, should_end: impl Fn(Duration) -> bool) -> Result<()> {
        let Self { listener, state } = self;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
        let router = axum::Router::new().fallback(answer).with_state(state.clone());
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tokio::spawn(
                axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>()).into_future(),
            );
            while !state.is_asked_to_quit.load(Relaxed) && !should_end(idle_time(&state)) {
                tokio::time::sleep(POLL).await;
            }
            state.jobs.ask_to_end();
            state.watcher.ask_to_end();
            if state.is_asked_to_quit.load(Relaxed) {
                tokio::time::sleep(SHUTDOWN_GRACE).await;
            }
            std::io::Result::Ok(())
        });
        runtime.shutdown_timeout(Duration::from_secs(2));
        state.jobs.end();
        state.watcher.end();
        state.scheduler.end();
        served.map_err(Error::internal)
    }
}

fn idle_time(state: &State) -> Duration {
    let mut last = locked(&state.last_request);
    if state.jobs.is_busy() || state.watcher.is_busy() || state.scheduler.is_busy() {
        *last = Instant::now();
    }
    last.elapsed()
}

async fn answer(
    axum::extract::State(state): axum::extract::State<Arc<State>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    http: axum::extract::Request,
) -> Response {
    let (head, body) = http.into_parts();
    let mut request = Request::new(state, &head);
    if let Some(refusal) = guard::refuse(&request, &head, peer.port()) {
        return refusal.into_response();
    }
    *locked(&request.state.last_request) = Instant::now();
    let limit = if request.path == "/upload" { upload_limit(request.query("for")) } else { MAX_FORM_BYTES };
    match axum::body::to_bytes(body, limit).await {
        Ok(body) => request.receive(body),
        Err(_) => return Reply::refusal(413, request.text(&too_large(limit))).into_response(),
    }
    // The first page reads every run, and meanwhile the browser can get ready.
    let opening = (request.path == "/" && !request.is_post && request.query("export").is_empty())
        .then(|| view::opening(&request));
    let work = tokio::task::spawn_blocking(move || pages::answer(&request));
    let reply = async { work.await.unwrap_or_else(|error| Reply::refusal(500, Error::internal(error).to_string())) };
    match opening {
        Some(opening) => Reply::in_two_parts(opening, reply),
        None => reply.await.into_response(),
    }
}

/// In bytes, for a file that is sent as a `task`, as a `backup`, or else as data.
pub fn upload_limit(kind: &str) -> usize {
    match kind {
        "task" => lea_core::Task::MAX_FILE_BYTES as usize,
        "backup" => lea_store::MAX_BACKUP_BYTES as usize,
        _ => MAX_UPLOAD_BYTES,
    }
}

pub fn too_large(limit: usize) -> lea_core::Message {
    let megabytes = limit >> 20;
    msg!(
        "That is over the {megabytes} MB that the console takes. Split it into smaller parts.",
        "Cela dépasse les {megabytes} Mo que la console accepte. Découpez-le en parties plus petites."
    )
}
