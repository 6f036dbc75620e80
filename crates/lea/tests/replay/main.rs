//! Teaches and replays tasks, and lets agents act, on real applications.
//! Each is judged by what the application saved.
#![cfg(target_os = "linux")]

mod agents;
mod batches;
mod console;
mod controls;
mod correction;
mod crew;
mod desk;
mod desks;
mod dialogs;
mod drift;
mod drifted;
mod exercise;
mod fleet;
mod forms;
mod gtk4;
mod guards;
mod hints;
mod injection;
mod memory;
mod model_server;
mod models;
mod nats;
mod pages;
mod person;
mod pitfalls;
mod pointer;
mod programs;
mod reading;
mod register;
mod rows;
mod stopping;
mod stored;
mod undo;
mod viewer;
mod watch;
mod watching;
mod windows;
mod wine;
