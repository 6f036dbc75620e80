//! Hearing the person through RECORD, which copies input and takes nothing from applications.
//!
//! By the time Léa could ask where a click went or what a key meant, the popup has closed and the key is unbound.
//! So changes of windows, focus and keymap are recorded in the same stream as the input, and followed in its order.

mod clock;
mod focus;
mod interpreter;
mod layout;
mod stack;
mod stream;

use super::connection::XConnection;
use super::error::{self, XResult};
use crate::Listener;
use interpreter::Interpreter;
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::thread;
use stream::Stream;
use x11rb::connection::Connection;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xproto::EventMask;

/// Closing the two connections ends the three threads.
struct Connections {
    /// Asks questions, and receives the events that describe windows so that they are recorded.
    /// It must not use XKB, whose events RECORD misses: it is then told of keymap changes by core events.
    control: Arc<XConnection>,
    data: Arc<XConnection>,
}

impl Drop for Connections {
    fn drop(&mut self) {
        self.data.shut_down();
        self.control.shut_down();
    }
}

/// Input sent by the connection `own_hands` is left out.
pub fn start(conn: &XConnection, own_hands: u32) -> XResult<Listener> {
    let connections = Connections { control: Arc::new(conn.connect_again()?), data: Arc::new(conn.connect_again()?) };
    let control = Arc::clone(&connections.control);
    subscribe(&control)?;
    let stream = Stream::prepare(&control, own_hands)?;

    // This thread does nothing else, because the server loses recorded data when its reader falls behind.
    let (data, (to_interpreter, packets)) = (Arc::clone(&connections.data), channel());
    spawn("x11-record", move || stream.read(&data, &to_interpreter))?;
    let first = packets.recv().map_err(|_| error::display_lost())?;

    let mut interpreter = Interpreter::new(Arc::clone(&control), &first)?;
    let (to_caller, events) = channel();
    spawn("x11-listen", move || interpreter.run(&packets, &to_caller))?;
    spawn("x11-flush", move || flush_on_input(&control))?;
    Ok(Listener::new(events, connections))
}

/// A failure ends the thread and closes its channel, which is how the caller learns that the display has gone.
fn spawn(name: &str, work: impl FnOnce() -> XResult<()> + Send + 'static) -> XResult<()> {
    thread::Builder::new().name(name.into()).spawn(work)?;
    Ok(())
}

fn subscribe(control: &XConnection) -> XResult<()> {
    control.select(control.root, EventMask::SUBSTRUCTURE_NOTIFY | EventMask::FOCUS_CHANGE)?;
    if control.use_xinput()? {
        let raw = XIEventMask::RAW_KEY_PRESS
            | XIEventMask::RAW_BUTTON_PRESS
            | XIEventMask::RAW_BUTTON_RELEASE
            | XIEventMask::RAW_MOTION;
        let mask = xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![raw] };
        control.xinput_xi_select_events(control.root, &[mask])?;
    }
    control.sync()
}

/// The server keeps recorded data back until it writes to some client, so each input is followed by a question.
fn flush_on_input(control: &XConnection) -> XResult<()> {
    loop {
        control.wait_for_raw_event()?;
        control.discard_events()?;
        control.sync()?;
    }
}
