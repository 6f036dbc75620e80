//! The engine on a simulated desktop. A scripted person teaches, and each test is judged by what the form saved.

mod agents;
mod approvals;
mod combobox;
mod controls;
mod dialogs;
mod harness;
mod kept;
mod leading;
mod pasting;
mod random_forms;
mod recordings;
mod review;
mod rhythm;
mod right_record;
mod rows;
mod saving;
mod step_loop;
mod undo;
mod watching;
