//! The practice page's server, on loopback. What it receives is the judge of the demo.

use super::content::{self, Invoice, Phase};
use crate::locale::language;
use axum::Router;
use axum::body::Bytes;
use axum::extract::State as Shared;
use axum::http::StatusCode;
use axum::response::Html;
use axum::routing::{get, post};
use lea_core::{Error, Rect, Result, msg};
use serde::Deserialize;
use serde_json::json;
use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

const FIRST_INVOICE: usize = 1041;

/// A body of JSON.
type Answer = std::result::Result<String, StatusCode>;

#[derive(Default)]
pub struct State {
    pub phase: Phase,
    pub report: Report,
    pub invoices: Vec<Invoice>,
}

/// What the page last said of itself.
#[derive(Default, Deserialize)]
pub struct Report {
    /// Each control on the screen, known once the pointer has moved over the page.
    pub boxes: HashMap<String, Rect>,
    pub banner: String,
}

/// It serves until the process ends.
#[derive(Clone)]
pub struct Server {
    port: u16,
    /// A random start for every path, so that no other page or program posts invoices by chance.
    prefix: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
        let listener =
            runtime.block_on(tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).map_err(Error::internal)?;
        let port = listener.local_addr().map_err(Error::internal)?.port();
        let prefix = format!("/{:08x}/", fastrand::u32(..));
        let routes = Router::new()
            .route(&prefix, get(page))
            .route(&format!("{prefix}report"), post(report))
            .route(&format!("{prefix}save"), post(save));
        let server = Self { port, prefix, state: Arc::default() };
        let routes = routes.with_state(server.clone());
        thread::spawn(move || runtime.block_on(async { axum::serve(listener, routes).await }));
        Ok(server)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.prefix)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn page() -> Html<String> {
    let fill = |page: String, (name, text)| page.replace(&format!("{{{{{name}}}}}"), text);
    Html(content::words().into_iter().fold(include_str!("page.html").to_owned(), fill))
}

async fn report(Shared(server): Shared<Server>, body: Bytes) -> Answer {
    let mut state = server.state();
    state.report = serde_json::from_slice(&body).map_err(|_| StatusCode::BAD_REQUEST)?;
    let (actor, text) = state.phase.banner();
    Ok(json!({"actor": actor, "text": text}).to_string())
}

async fn save(Shared(server): Shared<Server>, body: Bytes) -> Answer {
    let invoice: Invoice = serde_json::from_slice(&body).map_err(|_| StatusCode::BAD_REQUEST)?;
    let mut state = server.state();
    let (number, client) = (FIRST_INVOICE + state.invoices.len(), &invoice.client);
    let line = msg!("Invoice {number} saved for {client}", "Facture {number} enregistrée pour {client}");
    state.invoices.push(invoice);
    Ok(json!(line.text(language())).to_string())
}
