//! Feeds of the person's input. A thread that waits on one runs only while virtual time stands still for it, so it
//! never races with the test.

use crate::Sim;
use crate::clock::locked;
use lea_desktop::{Feed, UserEvent};
use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// In real time, how long a new feed's thread may take to come and wait on it.
const THREAD_START: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Listeners {
    /// By a number of their own.
    queues: Mutex<BTreeMap<usize, Queue>>,
    turn: Condvar,
}

struct Queue {
    events: VecDeque<UserEvent>,
    reader: Reader,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    /// Nobody has read yet.
    Unknown,
    /// No other thread waits on it.
    Polling,
    /// Another thread waits for an event, or for this time.
    Waiting(Duration),
    Running,
}

type Queues<'a> = MutexGuard<'a, BTreeMap<usize, Queue>>;

impl Listeners {
    pub fn tell(&self, heard: &UserEvent) {
        locked(&self.queues).values_mut().for_each(|queue| queue.events.push_back(heard.clone()));
    }

    pub fn next_due(&self) -> Option<Duration> {
        let due = |queue: &Queue| if let Reader::Waiting(until) = queue.reader { Some(until) } else { None };
        locked(&self.queues).values().filter_map(due).min()
    }

    /// Lets each thread that has something to do run, one at a time, until it waits again.
    pub fn run(&self, now: Duration) {
        let is_unknown = |queue: &Queue| queue.reader == Reader::Unknown;
        let started =
            self.turn.wait_timeout_while(locked(&self.queues), THREAD_START, |all| all.values().any(is_unknown));
        let (mut queues, _) = started.unwrap_or_else(PoisonError::into_inner);
        assert!(!queues.values().any(is_unknown), "time cannot pass until each listener has been read once");
        let is_due = |queue: &&mut Queue| matches!(queue.reader, Reader::Waiting(until) if until <= now || !queue.events.is_empty());
        loop {
            queues = self.wait_while(queues, |all| all.values().any(|queue| queue.reader == Reader::Running));
            let Some(queue) = queues.values_mut().find(is_due) else { return };
            queue.reader = Reader::Running;
            self.turn.notify_all();
        }
    }

    fn wait_while<'a>(&self, queues: Queues<'a>, holds: impl Fn(&BTreeMap<usize, Queue>) -> bool) -> Queues<'a> {
        self.turn.wait_while(queues, |all| holds(all)).unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct SimFeed {
    sim: Sim,
    number: usize,
    opener: ThreadId,
}

impl SimFeed {
    pub fn open(sim: &Sim) -> Self {
        let mut queues = locked(&sim.shared.listeners.queues);
        let number = queues.keys().last().map_or(0, |last| last + 1);
        queues.insert(number, Queue { events: VecDeque::new(), reader: Reader::Unknown });
        Self { sim: sim.clone(), number, opener: thread::current().id() }
    }

    fn queue<'a>(&self, queues: &'a mut Queues) -> &'a mut Queue {
        queues.get_mut(&self.number).expect("a queue lasts as long as its feed")
    }
}

impl Feed for SimFeed {
    fn recv_timeout(&self, timeout: Duration) -> Result<UserEvent, RecvTimeoutError> {
        let (listeners, until) = (&self.sim.shared.listeners, self.sim.elapsed().saturating_add(timeout));
        let mut queues = locked(&listeners.queues);
        let queue = self.queue(&mut queues);
        let must_wait = queue.events.is_empty() && !timeout.is_zero();
        if thread::current().id() == self.opener {
            queue.reader = Reader::Polling;
            if must_wait {
                drop(queues);
                self.sim.pass_until(timeout, || !locked(&listeners.queues)[&self.number].events.is_empty());
                queues = locked(&listeners.queues);
            }
        } else if must_wait {
            queue.reader = Reader::Waiting(until);
            listeners.turn.notify_all();
            queues = listeners.wait_while(queues, |all| all[&self.number].reader != Reader::Running);
        } else if queue.reader == Reader::Unknown && timeout.is_zero() {
            queue.reader = Reader::Polling;
            listeners.turn.notify_all();
        }
        self.queue(&mut queues).events.pop_front().ok_or(RecvTimeoutError::Timeout)
    }
}

impl Drop for SimFeed {
    fn drop(&mut self) {
        locked(&self.sim.shared.listeners.queues).remove(&self.number);
        self.sim.shared.listeners.turn.notify_all();
    }
}
