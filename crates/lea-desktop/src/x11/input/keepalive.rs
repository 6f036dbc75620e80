//! Keeping the connection open for a moment after Léa's death.
//!
//! The server drops what a client has sent as soon as its socket closes, even between a press and its release.
//! A small process holds a second handle on the socket, so that the last batch is always carried out to its end.

use crate::x11::connection::XConnection;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Its input closes when Léa dies. It then outlasts the longest batch several times over.
const SCRIPT: &str = "trap '' HUP INT TERM; read -r _; exec sleep 5";

pub struct KeepAlive(Child);

impl KeepAlive {
    pub fn start(conn: &XConnection) -> io::Result<Self> {
        Command::new("/bin/sh")
            .args(["-c", SCRIPT, "lea-input-keeper"])
            // The environment may hold secrets.
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(conn.stream().as_fd().try_clone_to_owned()?)
            .stderr(Stdio::null())
            // Out of reach of a signal sent to Léa's whole group.
            .process_group(0)
            .spawn()
            .map(Self)
    }
}

impl Drop for KeepAlive {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
