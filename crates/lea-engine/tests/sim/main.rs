//! The engine on a simulated desktop. A scripted person teaches, and each test is judged by what the form saved.

mod agents;
mod combobox;
mod controls;
mod dialogs;
mod harness;
mod kept;
mod recordings;
mod rows;
mod step_loop;
mod undo;
mod watching;
