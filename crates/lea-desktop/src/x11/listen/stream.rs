//! What to record, and reading it off the wire.

use crate::x11::connection::{XConnection, Xid};
use crate::x11::error::XResult;
use kbvm::Keysym;
use lea_core::Point;
use std::sync::mpsc::Sender;
use std::time::Instant;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::record::{self, CS, ConnectionExt, EnableContextReply, ExtRange, Range, Range8, Range16};
use x11rb::protocol::xproto::{self, Keycode};
use x11rb::protocol::{Event, xinput, xkb, xtest};

const FROM_SERVER: u8 = 0;
const FROM_CLIENT: u8 = 1;
const EVENT_LENGTH: usize = 32;
/// Set in the type of an event that a client made up.
const SENT_BY_CLIENT: u8 = 0x80;

pub struct Packet {
    pub arrived: Instant,
    pub server_ms: u32,
    pub items: Vec<Item>,
}

pub enum Item {
    /// A key, a button or a motion; or a change of windows, focus or keymap.
    Event(Event),
    /// Léa's own injector asked for the event that comes next.
    OwnInput {
        kind: u8,
        detail: u8,
        at: Point,
    },
    Rebound {
        key: Keycode,
        symbols: Vec<Keysym>,
    },
    LayoutLoaded,
    /// An overlay has asked to filter the presses of this key.
    Taken {
        by: u32,
        key: Keycode,
    },
    /// A connection frees only its own keys. 0 stands for all of them.
    Freed {
        by: u32,
        key: Keycode,
    },
    /// A program asks for a grab on this window.
    Claimed(Xid),
}

pub struct Stream {
    context: record::Context,
    xinput_opcode: Option<u8>,
    xkb_opcode: u8,
    xtest_opcode: u8,
}

impl Stream {
    pub fn prepare(control: &XConnection, own_hands: u32) -> XResult<Self> {
        control.require(record::X11_EXTENSION_NAME)?;
        let (xkb, xtest) = (control.require(xkb::X11_EXTENSION_NAME)?, control.require(xtest::X11_EXTENSION_NAME)?);
        let xinput_opcode = control.extension_information(xinput::X11_EXTENSION_NAME)?.map(|found| found.major_opcode);
        let span = |first, last| Range8 { first, last };
        let events = |first, last| Range { delivered_events: span(first, last), ..Range::default() };
        let request = |major, minor: u8| {
            let minor = Range16 { first: minor.into(), last: minor.into() };
            Range { ext_requests: ExtRange { major: span(major, major), minor }, ..Range::default() }
        };
        let core = |first, last| Range { core_requests: span(first, last), ..Range::default() };
        let rebinding = core(xproto::CHANGE_KEYBOARD_MAPPING_REQUEST, xproto::CHANGE_KEYBOARD_MAPPING_REQUEST);
        let mut everyone = vec![
            Range { device_events: span(xproto::KEY_PRESS_EVENT, xproto::MOTION_NOTIFY_EVENT), ..Range::default() },
            events(xproto::FOCUS_IN_EVENT, xproto::FOCUS_OUT_EVENT),
            rebinding,
            core(xproto::GRAB_KEYBOARD_REQUEST, xproto::UNGRAB_KEY_REQUEST),
            request(xkb.major_opcode, xkb::SET_MAP_REQUEST),
            request(xkb.major_opcode, xkb::GET_KBD_BY_NAME_REQUEST),
        ];
        everyone.extend(xinput_opcode.map(|opcode| request(opcode, xinput::XI_GRAB_DEVICE_REQUEST)));
        // Focus, windows and mappings, as one range: given several, the server misses the events numbered 32 to 63.
        let changes = events(xproto::FOCUS_IN_EVENT, xproto::MAPPING_NOTIFY_EVENT);
        let faking = request(xtest.major_opcode, xtest::FAKE_INPUT_REQUEST);

        let context = control.generate_id()?;
        control.record_create_context(context, 0, &[CS::ALL_CLIENTS.into()], &everyone)?.check()?;
        // Registering a client again replaces its ranges.
        control.record_register_clients(context, 0, &[own_hands], &[rebinding, faking])?.check()?;
        let own_control = control.setup().resource_id_base;
        control.record_register_clients(context, 0, &[own_control], &[changes])?.check()?;
        Ok(Self { context, xinput_opcode, xkb_opcode: xkb.major_opcode, xtest_opcode: xtest.major_opcode })
    }

    /// The first packet is empty, and means that recording has begun.
    pub fn read(&self, data: &XConnection, packets: &Sender<Packet>) -> XResult<()> {
        for reply in data.record_enable_context(self.context)? {
            let (reply, arrived) = (reply?, Instant::now());
            let items = match reply.category {
                FROM_SERVER => events(data, &reply),
                FROM_CLIENT => self.requests(&reply),
                _ => Vec::new(),
            };
            if packets.send(Packet { arrived, server_ms: reply.server_time, items }).is_err() {
                break;
            }
        }
        Ok(())
    }

    fn requests(&self, reply: &EnableContextReply) -> Vec<Item> {
        let (mut rest, mut items) = (Bytes { bytes: &reply.data, swapped: reply.client_swapped }, Vec::new());
        while let Some(request) = rest.take_request() {
            match request.bytes[0] {
                xproto::CHANGE_KEYBOARD_MAPPING_REQUEST => items.extend(rebound_keys(request).into_iter().flatten()),
                xproto::GRAB_KEY_REQUEST => items.extend(taken_key(reply.xid_base, request)),
                xproto::UNGRAB_KEY_REQUEST => items.push(Item::Freed { by: reply.xid_base, key: request.bytes[1] }),
                opcode if opcode == xproto::GRAB_KEYBOARD_REQUEST || Some(opcode) == self.xinput_opcode => {
                    items.extend(request.number(4, 4).map(Item::Claimed));
                }
                opcode if opcode == self.xtest_opcode => items.extend(own_input(request)),
                opcode if opcode == self.xkb_opcode => items.push(Item::LayoutLoaded),
                _ => {}
            }
        }
        items
    }
}

/// The events of a client with the other byte order are skipped; Léa's own connection receives those that matter.
fn events(data: &XConnection, reply: &EnableContextReply) -> Vec<Item> {
    (reply.data.chunks_exact(EVENT_LENGTH))
        .filter(|bytes| !reply.client_swapped && bytes[0] & SENT_BY_CLIENT == 0)
        .filter_map(|bytes| data.parse_event(bytes).ok().map(Item::Event))
        .collect()
}

fn rebound_keys(request: Bytes<'_>) -> Option<Vec<Item>> {
    let (count, first, width) = (request.number(1, 1)?, request.number(4, 1)?, request.number(5, 1)?);
    let rebound = |index: u32| {
        let symbol = |column| request.number(8 + 4 * (index * width + column) as usize, 4).map(Keysym);
        Some(Item::Rebound {
            key: (first + index).try_into().ok()?,
            symbols: (0..width).map(symbol).collect::<Option<_>>()?,
        })
    };
    (0..count).map(rebound).collect()
}

fn taken_key(by: u32, request: Bytes<'_>) -> Option<Item> {
    (request.number(12, 1)? == u32::from(xproto::GrabMode::SYNC)).then(|| Item::Taken { by, key: request.bytes[10] })
}

/// A request with a pause is recorded twice: as sent, then without the pause when it is carried out.
fn own_input(request: Bytes<'_>) -> Option<Item> {
    let at = Point::new((request.number(24, 2)? as i16).into(), (request.number(26, 2)? as i16).into());
    (request.number(8, 4)? == 0).then(|| Item::OwnInput { kind: request.bytes[4], detail: request.bytes[5], at })
}

/// Requests, in the byte order of the client that sent them.
#[derive(Clone, Copy)]
struct Bytes<'a> {
    bytes: &'a [u8],
    swapped: bool,
}

impl Bytes<'_> {
    fn number(&self, offset: usize, size: usize) -> Option<u32> {
        let bytes = self.bytes.get(offset..offset + size)?.iter();
        let append = |value: u32, byte: &u8| value << 8 | u32::from(*byte);
        Some(if self.swapped == cfg!(target_endian = "little") {
            bytes.fold(0, append)
        } else {
            bytes.rev().fold(0, append)
        })
    }

    fn take_request(&mut self) -> Option<Self> {
        let words = match self.number(2, 2)? {
            0 => self.number(4, 4)?.max(1),
            words => words,
        };
        let (bytes, rest) = self.bytes.split_at_checked(words as usize * 4)?;
        self.bytes = rest;
        Some(Self { bytes, swapped: self.swapped })
    }
}
