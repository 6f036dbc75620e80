//! Answers, and the headers that every one of them carries.

use crate::view::Table;
use axum::body::Body;
use axum::response::Response;
use futures_util::{FutureExt, StreamExt, stream};
use lea_core::Result;
use lea_sheets::FileFormat;
use maud::Markup;
use std::convert::Infallible;
use std::io::Cursor;

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", POLICY),
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub struct Reply {
    pub status: u16,
    kind: &'static str,
    header: Option<(&'static str, String)>,
    body: Vec<u8>,
}

impl Reply {
    pub fn of(kind: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, kind, header: None, body: body.into() }
    }

    pub fn html(page: Markup) -> Self {
        Self::of("text/html; charset=utf-8", page.into_string())
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::of("text/plain; charset=utf-8", text.into())
    }

    pub fn refusal(status: u16, text: impl Into<String>) -> Self {
        Self { status, ..Self::text(text) }
    }

    pub fn redirect(to: String) -> Self {
        Self { status: 303, header: Some(("location", to)), ..Self::text("") }
    }

    /// A spreadsheet to download: CSV if `extension` says so, and xlsx otherwise.
    pub fn table(name: &str, extension: &str, (header, rows): Table) -> Result<Self> {
        let (form, extension, kind) = match extension {
            "csv" => (FileFormat::Csv, "csv", "text/csv; charset=utf-16"),
            _ => (FileFormat::Xlsx, "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
        };
        let mut file = Cursor::new(Vec::new());
        lea_sheets::write(form, &mut file, &header, rows.into_iter().map(Ok))?;
        Ok(Self::of(kind, file.into_inner()).saved_as(&format!("{name}.{extension}")))
    }

    pub fn download(name: &str, bytes: Vec<u8>) -> Self {
        Self::of("application/octet-stream", bytes).saved_as(name)
    }

    pub fn saved_as(self, name: &str) -> Self {
        let name: String = form_urlencoded::byte_serialize(name.as_bytes()).collect();
        let value = format!("attachment; filename*=UTF-8''{}", name.replace('+', "%20").replace('*', "_"));
        Self { header: Some(("content-disposition", value)), ..self }
    }

    /// Sends `opening` at once, then what follows it in `page`. The status cannot wait, and is always 200.
    pub(super) fn in_two_parts(opening: String, page: impl Future<Output = Self> + Send + 'static) -> Response {
        let first = opening.clone().into_bytes();
        let rest = page.map(move |Self { body, .. }| body.strip_prefix(opening.as_bytes()).unwrap_or(&body).to_vec());
        let parts = stream::iter([first]).chain(stream::once(rest)).map(Ok::<_, Infallible>);
        Self::html(Markup::default()).into_response().map(|_| Body::from_stream(parts))
    }

    pub(super) fn into_response(self) -> Response {
        let own = self.header.iter().map(|(name, value)| (*name, value.as_str())).chain([("content-type", self.kind)]);
        let response =
            own.chain(HEADERS).fold(Response::builder(), |response, (name, value)| response.header(name, value));
        response.status(self.status).body(Body::from(self.body)).unwrap_or_default()
    }
}
