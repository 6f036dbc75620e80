//! Elicitation: a question that the client puts to its user.

use crate::Question;
use rmcp::model::{ClientResult, ElicitRequest, ProtocolVersion, ServerRequest};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use std::time::Duration;

/// The name of the question, and of its one field.
pub const YES: &str = "yes";
const TIMEOUT: Duration = Duration::from_secs(600);

pub fn is_possible(context: &RequestContext<RoleServer>) -> bool {
    context.client_capabilities().and_then(|client| client.elicitation.clone()).is_some_and(|way| way.supports_form())
}

/// Since that version a server sends no requests: it returns its question, and the client calls again.
pub fn is_by_retry(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str())
}

pub fn request(question: &Question) -> Result<ElicitRequest, ErrorData> {
    let schema =
        json!({"type": "object", "properties": {YES: {"type": "boolean", "title": question.yes}}, "required": [YES]});
    let form = serde_json::from_value(json!({"mode": "form", "message": question.text, "requestedSchema": schema}));
    form.map(ElicitRequest::new).map_err(|error| ErrorData::internal_error(error.to_string(), None))
}

/// No answer is a no.
pub async fn ask(context: &RequestContext<RoleServer>, request: ElicitRequest) -> bool {
    let answer = tokio::time::timeout(TIMEOUT, context.peer.send_request(ServerRequest::ElicitRequest(request)));
    match context.ct.run_until_cancelled(answer).await {
        Some(Ok(Ok(ClientResult::ElicitResult(answer)))) => is_yes(&json!(answer)),
        _ => false,
    }
}

pub fn is_yes(answer: &Value) -> bool {
    answer["action"] == "accept" && answer["content"][YES] == true
}
