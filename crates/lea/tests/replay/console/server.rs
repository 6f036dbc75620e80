//! A running console, and bare requests to it.

use crate::desk::Desk;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

/// Dropping it kills it.
pub struct Server {
    pub url: String,
    pub host: String,
    pub token: String,
    process: Child,
    events: BufReader<ChildStdout>,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Server {
    pub fn start(desk: &Desk) -> Self {
        Self::of(desk.lea(&["console", "--no-open", "--json"]))
    }

    pub fn of(mut command: Command) -> Self {
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        let (mut events, mut first) = (BufReader::new(process.stdout.take().unwrap()), String::new());
        events.read_line(&mut first).unwrap();
        let first: Value = serde_json::from_str(&first).unwrap();
        assert_eq!(first["event"], "listening");
        let url = first["url"].as_str().unwrap().to_owned();
        let (port, token) = url.strip_prefix("http://127.0.0.1:").unwrap().split_once("/?token=").unwrap();
        Self { host: format!("127.0.0.1:{port}"), token: token.to_owned(), url, process, events }
    }

    /// `address` is a path with its query, and without the token.
    pub fn signed(&self, address: &str) -> String {
        format!("{address}{}token={}", if address.contains('?') { '&' } else { '?' }, self.token)
    }

    pub fn get(&self, address: &str) -> Answer {
        self.ask(&format!("GET {}", self.signed(address)), &[], "")
    }

    pub fn post(&self, address: &str, body: &str) -> Answer {
        self.ask(&format!("POST {}", self.signed(address)), &[], body)
    }

    /// `Host` is the console's own, unless `headers` has another.
    pub fn ask(&self, request: &str, headers: &[&str], body: &str) -> Answer {
        let own = (!headers.iter().any(|header| header.starts_with("Host:"))).then(|| format!("Host: {}", self.host));
        let headers: String = headers.iter().copied().chain(own.as_deref()).map(|line| format!("{line}\r\n")).collect();
        let (mut stream, mut answer, length) = (TcpStream::connect(&self.host).unwrap(), Vec::new(), body.len());
        let whole = format!("{request} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        stream.write_all(whole.as_bytes()).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        let body = answer.split_off(answer.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(answer).unwrap();
        Answer { status: head[9..12].parse().unwrap(), head, body }
    }

    /// Waits for its end, and gives its last event.
    pub fn result(mut self) -> Value {
        assert!(self.process.wait().unwrap().success());
        serde_json::from_str(&(&mut self.events).lines().last().unwrap().unwrap()).unwrap()
    }
}

impl Answer {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
