//! The practice page, open in a browser on some display. Dropping it clears everything away.

use super::browser::Browser;
use super::content::{self, Phase};
use super::hand::disturbed;
use super::server::Server;

use lea_app::CancelToken;
use lea_core::text::one_line;
use lea_core::{Code, Error, ErrorKind, Message, Result, msg};
use lea_desktop::host::Process;
use lea_desktop::{Desktop, Screen, Window, WindowId, WindowRole};

use lea_store::files;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Long enough for a browser's first start on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(50);

/// Fields drop in order: the browser, its display, then their files.
pub struct PracticePage {
    pub server: Server,
    pub window: WindowId,
    pub end: CancelToken,
    _browser: Process,
    pub screen: Screen,
    _scratch: Scratch,
}

impl PracticePage {
    pub fn open(browser: &Browser, headless: bool, end: CancelToken) -> Result<Self> {
        let scratch = Scratch(files::private_temporary_folder(&browser.scratch_place(), "lea-demo-")?.keep());
        let screen = Screen::choose(headless, &scratch.0)?;
        let (desktop, server, log) = (screen.connect()?, Server::start()?, scratch.0.join("browser.log"));
        let earlier: Vec<WindowId> = desktop.windows()?.iter().map(|window| window.id).collect();
        let mut process = browser.open(&server.url(), &screen, &scratch.0, &log)?;
        let window = wait(&end, &msg!("the browser to show the page", "que le navigateur affiche la page"), || {
            if process.has_ended() {
                return Err(browser_ended(browser, &log));
            }
            let is_page = |window: &Window| window.role == WindowRole::Main && window.title.contains(content::title());
            Ok(desktop.windows()?.into_iter().filter(is_page).map(|window| window.id).find(|id| !earlier.contains(id)))
        })?;
        Ok(Self { server, window, end, _browser: process, screen, _scratch: scratch })
    }

    pub fn window_on(&self, desktop: &dyn Desktop) -> Result<Window> {
        desktop.windows()?.into_iter().find(|window| window.id == self.window).ok_or_else(disturbed)
    }

    /// Returns once the page says who is acting.
    pub fn begin(&self, phase: Phase) -> Result<()> {
        self.server.state().phase = phase;
        self.wait(&msg!("the page to answer", "que la page réponde"), || {
            Ok((self.server.state().report.banner == phase.banner().1).then_some(()))
        })
    }

    pub fn wait<T>(&self, what: &Message, find: impl FnMut() -> Result<Option<T>>) -> Result<T> {
        wait(&self.end, what, find)
    }
}

pub fn wait<T>(end: &CancelToken, what: &Message, mut find: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    while start.elapsed() < TIMEOUT {
        check_not_interrupted(end)?;
        if let Some(found) = find()? {
            return Ok(found);
        }
        sleep(POLL);
    }
    let cause = msg!("The demo waited in vain for {what}.", "La démonstration a attendu en vain {what}.");
    Err(Error::stopped(Code::DemoTimedOut, cause, try_another_browser()))
}

pub fn check_not_interrupted(end: &CancelToken) -> Result<()> {
    if end.is_cancelled() {
        Err(interrupted())
    } else {
        lea_store::home().map_or(Ok(()), |home| lea_app::check_not_stopped(&home))
    }
}

fn interrupted() -> Error {
    Error {
        kind: ErrorKind::Interrupted,
        code: Code::Interrupted,
        cause: msg!("The demo was interrupted.", "La démonstration a été interrompue."),
        next: msg!("`lea demo` starts it again.", "`lea demo` la relance.").into(),
    }
}

fn browser_ended(browser: &Browser, log: &Path) -> Error {
    let log = fs::read_to_string(log).unwrap_or_default();
    let (program, last_words) = (files::shown(&browser.program), one_line(log.lines().last().unwrap_or_default()));
    let cause = msg!(
        "{program} ended before it showed the page. {last_words}",
        "{program} s'est arrêté avant d'afficher la page. {last_words}"
    );
    Error::bad_input(Code::BrowserFailed, cause, try_another_browser())
}

fn try_another_browser() -> Message {
    msg!(
        "Run `lea doctor`, or try another browser with `--browser`.",
        "Lancez `lea doctor`, ou essayez un autre navigateur avec `--browser`."
    )
}

pub struct Scratch(pub PathBuf);

impl Drop for Scratch {
    /// A browser's helpers may still be writing for a moment after it has ended.
    fn drop(&mut self) {
        for _ in 0..40 {
            let _ = fs::remove_dir_all(&self.0);
            sleep(POLL * 2);
            if !self.0.exists() {
                return;
            }
        }
    }
}
