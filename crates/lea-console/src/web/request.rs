//! One request, as a page sees it.

use super::Reply;
use crate::state::{State, locked};
use axum::body::Bytes;
use axum::http::request::Parts;
use lea_core::{Code, Error, Language, Message, Result, msg};
use lea_store::Vault;
use std::cell::OnceCell;
use std::sync::Arc;

type Fields = Vec<(String, String)>;

pub struct Request {
    pub state: Arc<State>,
    pub path: String,
    pub is_post: bool,
    pub language: Language,
    pub body: Bytes,
    query: Fields,
    form: Fields,
    vault: OnceCell<Vault>,
}

impl Request {
    pub(super) fn new(state: Arc<State>, head: &Parts) -> Self {
        let accepted = head.headers.get("accept-language").and_then(|value| value.to_str().ok());
        let language = locked(&state.language).unwrap_or_else(|| preferred(accepted.unwrap_or_default()));
        let query = fields(head.uri.query().unwrap_or_default().as_bytes());
        let (path, is_post) = (head.uri.path().to_owned(), head.method == "POST");
        Self { state, path, is_post, language, body: Bytes::new(), query, form: Vec::new(), vault: OnceCell::new() }
    }

    pub(super) fn receive(&mut self, body: Bytes) {
        if self.path == "/upload" { self.body = body } else { self.form = fields(&body) }
    }

    /// Opened for each request that needs it, so that a stop button never waits for the disk or the keyring.
    pub fn vault(&self) -> Result<&Vault> {
        match self.vault.get() {
            Some(vault) => Ok(vault),
            None => Vault::open(&self.state.home).map(|vault| self.vault.get_or_init(|| vault)),
        }
    }

    pub fn query(&self, name: &str) -> &str {
        values(&self.query, name).next().unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> &str {
        self.posted(name).unwrap_or_default()
    }

    /// A form that was refused shows again what was typed in it.
    pub fn posted(&self, name: &str) -> Option<&str> {
        values(&self.form, name).next()
    }

    pub fn fields(&self, name: &str) -> Vec<&str> {
        values(&self.form, name).collect()
    }

    /// A field without its outer spaces, unless nothing is left.
    pub fn filled(&self, name: &str) -> Option<String> {
        Some(self.field(name).trim()).filter(|text| !text.is_empty()).map(str::to_owned)
    }

    /// The field `name` as an index below `count`.
    pub fn index(&self, name: &str, count: usize) -> Result<usize> {
        self.field(name).parse().ok().filter(|index| *index < count).ok_or_else(Self::stale)
    }

    pub fn link(&self, path: &str, query: &[(&str, &str)]) -> String {
        let mut pairs = form_urlencoded::Serializer::new(String::new());
        pairs.extend_pairs(query.iter().filter(|(_, value)| !value.is_empty()));
        format!("{path}?{}", pairs.append_pair("token", &self.state.token).finish())
    }

    /// This page's address, with `changes`. An empty value removes its key.
    pub fn here(&self, changes: &[(&str, &str)]) -> String {
        let is_kept =
            |name: &str| !["token", "poll"].contains(&name) && changes.iter().all(|(other, _)| *other != name);
        let kept = self.query.iter().map(|(name, value)| (&**name, &**value)).filter(|(name, _)| is_kept(name));
        self.link(&self.path, &kept.chain(changes.iter().copied()).collect::<Vec<_>>())
    }

    /// Goes to `address`, which says `notice`.
    pub fn done(&self, address: String, notice: Message) -> Result<Reply> {
        *locked(&self.state.notice) = Some(notice);
        Ok(Reply::redirect(address))
    }

    pub fn t(&self, english: &'static str, french: &'static str) -> &'static str {
        match self.language {
            Language::English => english,
            Language::French => french,
        }
    }

    pub fn text(&self, message: &Message) -> String {
        message.text(self.language).to_owned()
    }

    pub fn stale() -> Error {
        Error::bad_input(
            Code::StalePage,
            msg!(
                "This page was out of date, so nothing was done.",
                "Cette page n'était plus à jour : rien n'a été fait."
            ),
            msg!(
                "It now shows how things stand. Look, and try again.",
                "Elle montre maintenant l'état actuel. Vérifiez, puis réessayez."
            ),
        )
    }

    pub fn not_found() -> Error {
        Error::bad_input(
            Code::NotFound,
            msg!("There is nothing at this address.", "Il n'y a rien à cette adresse."),
            msg!(
                "It may have been renamed or deleted, or have expired.",
                "L'élément a peut-être été renommé, supprimé, ou a expiré."
            ),
        )
    }
}

/// Browsers send each line break as two characters.
fn fields(encoded: &[u8]) -> Fields {
    form_urlencoded::parse(encoded).map(|(name, value)| (name.into_owned(), value.replace("\r\n", "\n"))).collect()
}

fn values<'a>(fields: &'a Fields, name: &str) -> impl Iterator<Item = &'a str> {
    fields.iter().filter(move |(own, _)| own == name).map(|(_, value)| value.as_str())
}

/// Browsers list their languages by preference.
fn preferred(accepted: &str) -> Language {
    let mut languages = accepted.split(',').filter_map(|range| range.trim().split(['-', ';']).next());
    if languages.find(|language| ["en", "fr"].contains(language)) == Some("fr") {
        Language::French
    } else {
        Language::English
    }
}
