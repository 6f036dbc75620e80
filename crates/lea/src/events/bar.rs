//! How much is done, on the last line of a terminal.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};

const WIDTH: u64 = 24;

/// It is erased when it is dropped.
pub struct Bar {
    is_shown: bool,
    /// How many characters of it are on the terminal.
    drawn: Cell<usize>,
}

impl Bar {
    pub fn new(may_show: bool) -> Self {
        Self { is_shown: may_show && io::stderr().is_terminal(), drawn: Cell::new(0) }
    }

    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    pub fn draw(&self, done: u64, total: u64, words: &str) {
        let filled = (done * WIDTH / total.max(1)).min(WIDTH) as usize;
        self.write(&format!("{}{} {words}", "█".repeat(filled), "░".repeat(WIDTH as usize - filled)));
    }

    /// Before anything else is printed.
    pub fn erase(&self) {
        self.write("");
    }

    /// Spaces do the erasing, since Windows' old console knows no escape codes.
    fn write(&self, line: &str) {
        let earlier = self.drawn.replace(line.chars().count());
        if self.is_shown && earlier + line.len() > 0 {
            let _ = write!(io::stderr(), "\r{line:earlier$}\r");
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.erase();
    }
}
