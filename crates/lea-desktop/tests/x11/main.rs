//! The X11 desktop against a real server and real toolkits, judged by what the applications received.
#![cfg(x11)]

mod capture;
mod errors;
mod killed;
mod listening;
mod overlay;
mod pointer;
mod support;
mod typing;
mod windows;
