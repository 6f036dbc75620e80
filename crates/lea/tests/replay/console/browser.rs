//! Chromium, through its DevTools pipe. It is given keys and never a pointer, so what works here works by keyboard.

use crate::desk::Desk;
use lea_testkit::{wait_for, wait_until};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::Stdio;

const FLAGS: [&str; 14] = [
    "--remote-debugging-pipe",
    "--window-size=1280,860",
    "--no-first-run",
    "--test-type",
    "--password-store=basic",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-features=Translate",
    "--disable-background-networking",
    "--disable-backgrounding-occluded-windows",
    "--disable-component-update",
    "--force-prefers-reduced-motion",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const MOST_TABS: usize = 200;
/// What is wrong with the page: text that became markup, or a control that a screen reader could not name.
const FAULTS: &str = r#"[
    ...document.querySelectorAll(".x"),
    ...[...document.querySelectorAll("a, button, select, textarea, input:not([type=hidden], :disabled)")]
        .filter((own) => !own.ariaLabel && !own.labels?.length && (own.matches("select") || !own.textContent.trim())),
].map((own) => own.outerHTML).join()"#;

pub struct Browser {
    orders: PipeWriter,
    answers: RefCell<BufReader<PipeReader>>,
    session: Option<Value>,
    count: Cell<u64>,
}

impl Browser {
    pub fn on_screen(desk: &Desk, language: &str) -> Self {
        Self::start(desk, language, &[])
    }

    /// With no window, which costs much less.
    pub fn unseen(desk: &Desk, language: &str) -> Self {
        Self::start(desk, language, &["--headless"])
    }

    /// It ends with the display.
    fn start(desk: &Desk, language: &str, flags: &[&str]) -> Self {
        let ((its_input, orders), (answers, its_output)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
        let profile = desk.display.home().join("profile");
        std::fs::create_dir_all(profile.join("Default")).unwrap();
        let preferences = json!({"credentials_enable_service": false, "translate": {"enabled": false}});
        std::fs::write(profile.join("Default/Preferences"), preferences.to_string()).unwrap();
        let mut command = desk.display.command("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh"]).args(FLAGS).args(flags);
        command.arg(format!("--accept-lang={language}")).arg(format!("--user-data-dir={}", profile.display()));
        command.args(lea_desktop::host::is_root().then_some("--no-sandbox")).arg("about:blank");
        command.stdin(its_input).stdout(its_output).stderr(Stdio::null());
        desk.display.spawn(command);
        let mut browser = Self { orders, answers: BufReader::new(answers).into(), session: None, count: 0.into() };
        let tab = wait_for("the browser's tab", || {
            let targets = browser.call("Target.getTargets", json!({}));
            Some(targets["targetInfos"].as_array()?.iter().find(|target| target["type"] == "page")?["targetId"].clone())
        });
        let attached = browser.call("Target.attachToTarget", json!({"targetId": tab, "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for part in ["Runtime.enable", "Log.enable"] {
            browser.call(part, json!({}));
        }
        // It takes its keys while Léa works in another window.
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser
    }

    #[track_caller]
    pub fn open(&self, url: &str) -> &Self {
        self.load(|| drop(self.call("Page.navigate", json!({"url": url}))))
    }

    /// Presses Enter on a link or a button that leads to a page.
    #[track_caller]
    pub fn follow(&self, selector: &str) -> &Self {
        self.tab_to(selector).enter()
    }

    #[track_caller]
    pub fn enter(&self) -> &Self {
        self.load(|| _ = self.press("Enter"))
    }

    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) -> &Self {
        // Only Tab selects what a field holds.
        self.press("Tab").tab_to(selector).call("Input.insertText", json!({"text": text}));
        self
    }

    #[track_caller]
    pub fn upload(&self, file: &Path) -> &Self {
        self.send("#file", file)
    }

    #[track_caller]
    pub fn send(&self, selector: &str, file: &Path) -> &Self {
        let field = self.tab_to(selector).call("Runtime.evaluate", json!({"expression": "document.activeElement"}));
        let choice = json!({"objectId": field["result"]["objectId"], "files": [file]});
        self.load(|| drop(self.call("DOM.setFileInputFiles", choice)))
    }

    #[track_caller]
    pub fn tab_to(&self, selector: &str) -> &Self {
        let is_there = format!("document.querySelector({}) !== null", json!(selector));
        self.wait(selector, || self.evaluate(&is_there) == true);
        let is_reached = (0..MOST_TABS).any(|_| self.is_on(selector) || self.press("Tab").is_on(selector));
        assert!(is_reached, "Tab never reaches {selector} in:\n{}", self.text());
        self
    }

    pub fn is_on(&self, selector: &str) -> bool {
        self.evaluate(&format!("document.activeElement.matches({})", json!(selector))) == true
    }

    pub fn press(&self, key: &str) -> &Self {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            " " => (32, " "),
            "ArrowDown" => (40, ""),
            _ => panic!("no code for {key}"),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
        self
    }

    #[track_caller]
    pub fn shows(&self, text: &str) -> &Self {
        self.wait(text, || self.text().contains(text));
        assert_eq!(self.evaluate(FAULTS), "");
        self
    }

    pub fn text(&self) -> String {
        self.evaluate("document.body.innerText").as_str().unwrap_or_default().replace('\u{a0}', " ")
    }

    /// Null between two pages.
    pub fn evaluate(&self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"].clone()
    }

    #[track_caller]
    fn load(&self, leave: impl FnOnce()) -> &Self {
        self.evaluate("window.isOld = true");
        leave();
        self.wait("the next page", || self.evaluate("!window.isOld && document.readyState") == "complete");
        self.shows("")
    }

    #[track_caller]
    fn wait(&self, what: &str, holds: impl FnMut() -> bool) {
        wait_until(&format!("{what:?} on the page {}", self.evaluate("document.title")), holds);
    }

    /// A script's error, or anything that the page's policy had to block, fails the test.
    fn call(&self, method: &str, parameters: Value) -> Value {
        let id = self.count.replace(self.count.get() + 1);
        let mut order = json!({"id": id, "method": method, "params": parameters});
        self.session.iter().for_each(|session| order["sessionId"] = session.clone());
        (&self.orders).write_all(format!("{order}\0").as_bytes()).unwrap();
        loop {
            let mut message = Vec::new();
            self.answers.borrow_mut().read_until(0, &mut message).unwrap();
            let message: Value = serde_json::from_slice(message.split_last().expect("Chromium ended").1).unwrap();
            let is_fault =
                message["method"] == "Runtime.exceptionThrown" || message["params"]["entry"]["source"] == "security";
            assert!(!is_fault, "{message}");
            if message["id"] == id {
                return message["result"].clone();
            }
        }
    }
}
