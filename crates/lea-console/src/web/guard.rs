//! Who may talk to the console. The token travels in each address, never in a cookie: a browser would hand that to
//! any other server on 127.0.0.1, whatever its port.

use super::{Reply, Request};
use crate::state::locked;
use axum::http::Method;
use axum::http::request::Parts;
use constant_time_eq::constant_time_eq;
use std::time::Duration;

/// A browser may be slow to start.
const TICKET_LIFE: Duration = Duration::from_secs(120);

/// The answer to a request that gets no page.
pub fn refuse(request: &Request, head: &Parts, peer_port: u16) -> Option<Reply> {
    let header = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let port = request.state.port;
    // Any other name that leads here is someone else's site.
    let host = header("host")
        .filter(|host| [format!("127.0.0.1:{port}"), format!("localhost:{port}")].iter().any(|own| own == host));
    let site = header("sec-fetch-site");
    let is_opened = head.method == Method::GET && header("sec-fetch-dest") == Some("document");
    let is_own_origin = match header("origin") {
        // With no referrer, a browser hides the origin of the console's own forms too.
        Some("null") => site == Some("same-origin"),
        Some(origin) => origin.strip_prefix("http://").is_some_and(|origin| Some(origin) == host),
        None => is_opened || matches!(site, None | Some("none" | "same-origin")),
    };
    if host.is_none() || !is_own_origin {
        let text = request
            .t("Only the console's own pages may ask this.", "Seules les pages de la console peuvent demander cela.");
        Some(Reply::refusal(403, text))
    } else if constant_time_eq(request.query("token").as_bytes(), request.state.token.as_bytes()) {
        (![Method::GET, Method::HEAD, Method::POST].contains(&head.method)).then(|| Reply::refusal(405, "GET, POST"))
    } else if redeems_ticket(request, peer_port) {
        Some(Reply::redirect(request.link("/", &[])))
    } else {
        let text = request.t(
            "This address does not open Léa's console. Start Léa again, or use the whole address that she printed.",
            "Cette adresse n'ouvre pas la console de Léa. Relancez Léa, ou utilisez l'adresse entière qu'elle a affichée.",
        );
        Some(Reply::refusal(403, text))
    }
}

fn redeems_ticket(request: &Request, peer_port: u16) -> bool {
    let is_valid = |(ticket, issued): &mut (String, std::time::Instant)| {
        constant_time_eq(request.query("ticket").as_bytes(), ticket.as_bytes())
            && issued.elapsed() < TICKET_LIFE
            && !(request.state.host.is_foreign_connection)(peer_port, request.state.port)
    };
    locked(&request.state.ticket).take_if(is_valid).is_some()
}
