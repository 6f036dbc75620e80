//! The one error type: what went wrong, and what to do next.

use crate::{Advice, Code, Message, Remedy, msg};
use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Internal,
    /// The request cannot be carried out as given, and nothing was sent.
    BadInput,
    /// Léa stopped safely, and a person is needed.
    Stopped,
    /// A person told Léa to stop.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub code: Code,
    pub cause: Message,
    pub next: Advice,
}

impl Error {
    pub fn bad_input(code: Code, cause: Message, next: impl Into<Advice>) -> Self {
        Self { kind: ErrorKind::BadInput, code, cause, next: next.into() }
    }

    pub fn stopped(code: Code, cause: Message, next: impl Into<Advice>) -> Self {
        Self { kind: ErrorKind::Stopped, code, cause, next: next.into() }
    }

    pub fn interrupted(code: Code, cause: Message, next: impl Into<Advice>) -> Self {
        Self { kind: ErrorKind::Interrupted, code, cause, next: next.into() }
    }

    pub fn with_next(self, next: impl Into<Advice>) -> Self {
        Self { next: next.into(), ..self }
    }

    pub fn internal(detail: impl fmt::Display) -> Self {
        Self {
            kind: ErrorKind::Internal,
            code: Code::Internal,
            cause: msg!("Internal error: {detail}.", "Erreur interne : {detail}."),
            next: Remedy::Diagnose.into(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.cause, self.next.text)
    }
}

impl std::error::Error for Error {}
