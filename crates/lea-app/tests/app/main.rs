//! The use cases on the simulated desktop, with a real vault and a real queue.
#![cfg(target_os = "linux")]

mod columns;
mod editing;
mod files;
mod harness;
mod jobs;
mod loss;
#[path = "../../../lea/tests/replay/nats.rs"]
#[expect(dead_code, reason = "the command line's tests use the rest")]
mod nats;
mod repairs;
mod rows;
mod runs;
mod triggers;
mod worker;
