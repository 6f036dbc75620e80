//! The Model Context Protocol over standard input and output. It knows the tools' names and shapes, and nothing of
//! how they are carried out.

mod arguments;
mod elicitation;
mod server;
mod tools;

pub use server::serve;
pub use tools::Tool;

use serde_json::Value;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Carries out calls, one at a time. `cancelled` is set when the client no longer wants one.
pub trait ToolHandler {
    /// With `can_ask`, the person's consent goes through [`Reply::question`] and never through the agent.
    fn call(&mut self, tool: Tool, arguments: Value, can_ask: bool, cancelled: Arc<AtomicBool>) -> Reply;
    /// Goes on with the call that asked the question with this ticket.
    fn answer(&mut self, ticket: &str, is_yes: bool, cancelled: Arc<AtomicBool>) -> Reply;
}

#[derive(Default)]
pub struct Reply {
    pub texts: Vec<String>,
    /// A media type, and a file of it.
    pub picture: Option<(&'static str, Vec<u8>)>,
    pub structured: Option<Value>,
    pub is_error: bool,
    /// The call is not over, and the rest of this reply does not count.
    pub question: Option<Question>,
}

pub struct Question {
    pub ticket: String,
    pub text: String,
    /// The caption of the box to tick.
    pub yes: String,
}
