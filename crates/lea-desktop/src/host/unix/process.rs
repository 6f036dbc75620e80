//! A program that Léa starts, and that cannot outlive her.

use lea_core::{Error, Result};
use std::ffi::OsStr;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Becomes the program, leaving a watcher that ends its whole group when Léa's pipe closes, even if she is killed.
const WATCHED: &str = r#"exec 3<&0; { read -r _ <&3; kill 0; } >/dev/null 2>&1 & exec "$@" </dev/null 3<&-"#;
const TIME_TO_END: Duration = Duration::from_secs(10);

pub struct Process(Child);

impl Process {
    /// A command for [`Process::start`], silent unless told otherwise.
    pub fn command(program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", WATCHED, "sh"]).arg(program);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // Its own group also keeps the terminal's Ctrl+C from ending it before Léa lets go of it.
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
    }

    pub fn start(command: &mut Command) -> Result<Self> {
        command.spawn().map(Self).map_err(Error::internal)
    }

    pub fn take_output(&mut self) -> Option<ChildStdout> {
        self.0.stdout.take()
    }

    pub fn has_failed(&mut self) -> bool {
        self.0.try_wait().is_ok_and(|status| status.is_some_and(|status| !status.success()))
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        let start = Instant::now();
        while !self.has_ended() && start.elapsed() < TIME_TO_END {
            sleep(Duration::from_millis(20));
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
