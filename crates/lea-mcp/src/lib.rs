//! The front end for AI agents: the Model Context Protocol over standard input and output.

mod advice;
mod arguments;
mod elicitation;
mod server;
mod session;
mod table;
mod tasks;
mod tools;

pub use server::serve;

use serde_json::Value;

#[derive(Default)]
struct Reply {
    texts: Vec<String>,
    /// A media type, and a file of it.
    picture: Option<(&'static str, Vec<u8>)>,
    structured: Option<Value>,
    is_error: bool,
    /// The call is not over, and the rest of this reply does not count.
    question: Option<Question>,
}

struct Question {
    ticket: String,
    text: String,
    /// The caption of the box to tick.
    yes: String,
}
