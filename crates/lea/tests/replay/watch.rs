//! `lea watch` in the background, and a clerk at the front desk.

use crate::desk::{App, Desk};
use lea_testkit::{wait_for, wait_until};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub struct Watch {
    pub process: Child,
    pub events: Arc<Mutex<Vec<(Instant, Value)>>>,
    /// How many of them have been waited for, or passed over.
    pub read: usize,
}

pub struct Clerk<'a> {
    pub desk: &'a Desk,
    pub app: &'a App,
}

impl Watch {
    pub fn start(desk: &Desk, windows: &[&str]) -> Self {
        Self::of(desk.lea(&["watch", "--json", "--window"]).args(windows))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        let (lines, events) = (BufReader::new(process.stdout.take().unwrap()).lines(), Arc::<Mutex<Vec<_>>>::default());
        let heard = events.clone();
        std::thread::spawn(move || {
            for line in lines.map(Result::unwrap) {
                eprintln!("{line}");
                heard.lock().unwrap().push((Instant::now(), serde_json::from_str(&line).unwrap()));
            }
        });
        let mut watch = Self { process, events, read: 0 };
        watch.next("watching", |_| true);
        watch
    }

    #[track_caller]
    pub fn next(&mut self, name: &str, fits: impl Fn(&Value) -> bool) -> Value {
        wait_for(name, || {
            let events = self.events.lock().unwrap();
            self.read += 1 + events[self.read..].iter().position(|(_, own)| own["event"] == name && fits(own))?;
            Some(events[self.read - 1].1.clone())
        })
    }

    #[track_caller]
    pub fn offer(&mut self, target: &str) -> Value {
        self.next("suggestion", |own| own["target"].as_str().is_some_and(|own| own.starts_with(target)))
    }

    pub fn all(&self, name: &str) -> Vec<Value> {
        self.events.lock().unwrap().iter().map(|(_, own)| own.clone()).filter(|own| own["event"] == name).collect()
    }

    pub fn end(mut self, desk: &Desk) -> Value {
        desk.display.run("kill", &["-INT", &self.process.id().to_string()]);
        assert!(self.process.wait().unwrap().success());
        self.next("result", |_| true)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

impl Clerk<'_> {
    pub fn clicks(&self, control: &str) -> &Self {
        let at = self.app.place(control).centre();
        let [x, y] = [at.x, at.y].map(|length| length.to_string());
        self.desk.display.xdotool(&["mousemove", &x, &y, "sleep", "0.25", "click", "1", "sleep", "0.25"]);
        self
    }

    pub fn fills(&self, control: &str, text: &str) -> &Self {
        self.clicks(control).desk.display.xdotool(&["type", "--delay", "90", text]);
        self
    }

    pub fn presses(&self, key: &str) -> &Self {
        self.desk.display.xdotool(&["key", key]);
        self
    }

    pub fn ticket(&self) -> String {
        self.app.lines("ticket").concat()
    }

    /// Returns once the application has answered whatever `work` makes it save.
    pub fn saves(&self, work: impl FnOnce()) -> Value {
        let (count, ticket) = (self.app.saved().len(), self.ticket());
        work();
        self.app.wait_for_save(count + 1);
        let saved = self.app.saved().remove(count);
        wait_until("the next ticket", || saved["ticket"].is_null() || self.ticket() != ticket);
        std::thread::sleep(std::time::Duration::from_millis(400));
        saved
    }

    pub fn admits(&self, patient: &str) {
        self.saves(|| {
            _ = self.fills("patient", patient).fills("file", &self.ticket()).clicks("insured").clicks("admit")
        });
    }
}
