//! A model's server on loopback, which answers as it is told to.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub enum Conduct {
    Says(String),
    /// The number that the question gives to the control with this caption, or else the first.
    Picks(&'static str),
    Refuses,
    Stalls,
}

pub struct ModelServer {
    pub url: String,
    pub conduct: Arc<Mutex<Conduct>>,
    /// Each path, with its body.
    pub requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl ModelServer {
    /// It has this one path: Ollama's, or OpenAI's.
    pub fn start(path: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { url, conduct: Arc::new(Mutex::new(Conduct::Refuses)), requests: Arc::default() };
        let (conduct, requests) = (server.conduct.clone(), server.requests.clone());
        std::thread::spawn(move || {
            let mut stalled = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let (asked, body) = read_request(&stream);
                let says = |text: String| {
                    let message = json!({"role": "assistant", "content": text});
                    (
                        200,
                        if path == "/api/chat" {
                            json!({"message": message})
                        } else {
                            json!({"choices": [{"message": message}]})
                        },
                    )
                };
                let conduct = conduct.lock().unwrap().clone();
                requests.lock().unwrap().extend((asked == path).then(|| (asked.clone(), body.clone())));
                let (status, answer) = match conduct {
                    _ if asked != path => (404, json!("404 page not found")),
                    Conduct::Says(text) => says(text),
                    Conduct::Picks(caption) => {
                        let question = body.to_string();
                        let line = question.split("\\n").skip(1).find(|line| line.contains(caption));
                        says(format!(
                            "It is this: {{\"choice\": {}, \"confidence\": 0.99}}.",
                            line.map_or("1", |line| &line[..1])
                        ))
                    }
                    Conduct::Refuses => (500, json!({"error": "out of memory"})),
                    Conduct::Stalls => {
                        stalled.push(stream);
                        continue;
                    }
                };
                let answer = answer.to_string();
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{answer}",
                    answer.len()
                );
            }
        });
        server
    }

    pub fn will(&self, conduct: Conduct) -> &Self {
        *self.conduct.lock().unwrap() = conduct;
        self
    }

    pub fn asked(&self) -> usize {
        self.requests.lock().unwrap().len()
    }
}

fn read_request(stream: &TcpStream) -> (String, Value) {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let body = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
    (head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().to_owned(), body)
}
