//! A batch's progress, on the last line of a terminal.

use crate::locale::language;
use lea_core::{Message, msg};
use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

const WIDTH: u64 = 24;
/// The time left follows the pace of this many rows, since the first ones are the slowest.
const RECENT: usize = 20;

pub struct Bar {
    total: u64,
    done: u64,
    recent: VecDeque<Duration>,
    is_shown: bool,
    /// How many characters of it are on the terminal.
    drawn: Cell<usize>,
}

impl Bar {
    pub fn new(total: u64, may_show: bool) -> Self {
        let is_shown = may_show && io::stderr().is_terminal();
        Self { total, done: 0, recent: VecDeque::new(), is_shown, drawn: Cell::new(0) }
    }

    pub fn advance(&mut self, took: Duration) {
        self.done += 1;
        self.recent.truncate(RECENT - 1);
        self.recent.push_front(took);
    }

    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// The rows that this command has gone through, and all that it has to.
    pub fn position(&self) -> (u64, u64) {
        (self.done, self.total)
    }

    pub fn seconds_left(&self) -> Option<u64> {
        let mut paces = Vec::from_iter(&self.recent);
        paces.sort_unstable();
        Some(
            (paces.get(paces.len().saturating_sub(1) / 2)?.as_secs_f64() * self.total.saturating_sub(self.done) as f64)
                .ceil() as u64,
        )
    }

    pub fn in_words(&self) -> Message {
        let (done, total) = self.position();
        let left = match self.seconds_left() {
            None | Some(0) => return msg!("{done}/{total}", "{done}/{total}"),
            Some(seconds @ ..90) => format!("{seconds} s"),
            Some(seconds @ ..5400) => format!("{} min", seconds.div_ceil(60)),
            Some(seconds) => format!("{} h {:02}", seconds / 3600, seconds % 3600 / 60),
        };
        msg!("{done}/{total}, {left} left", "{done}/{total}, encore {left}")
    }

    pub fn draw(&self) {
        self.write(&line(self.done, self.total, self.in_words().text(language())));
    }

    /// Before anything else is printed.
    pub fn erase(&self) {
        self.write("");
    }

    /// Spaces do the erasing, since Windows' old console knows no escape codes.
    fn write(&self, line: &str) {
        let earlier = self.drawn.replace(line.chars().count());
        if self.is_shown {
            let _ = write!(io::stderr(), "\r{line:earlier$}\r");
        }
    }
}

/// The same bar for any other work: so much done of so much, and in words. `None` erases it.
pub fn draw_share(share: Option<(u64, u64, &str)>) {
    let bar = Bar { drawn: Cell::new(WIDTH as usize * 2), ..Bar::new(0, true) };
    bar.write(&share.map(|(done, total, words)| line(done, total, words)).unwrap_or_default());
}

fn line(done: u64, total: u64, words: &str) -> String {
    let filled = (done * WIDTH / total.max(1)).min(WIDTH) as usize;
    format!("{}{} {words}", "█".repeat(filled), "░".repeat(WIDTH as usize - filled))
}
