//! Passes the VNC protocol (RFC 6143) between a desk's view and its server, less what would disturb Léa's work.
//!
//! The person's pointer crosses the view on its way to other windows, and they copy text in those. Neither is meant for
//! the desk. A click or a key is, and takes over as it does on any desktop.

use super::{connect, view};
use crate::PrivateAddress;
use crate::x11::input::Lock;
use std::io::{self, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::time::{Duration, Instant};
use std::{fs, thread};

/// The viewer's version, its choice of security, and its wish to share.
const GREETING: u64 = 14;
const SET_ENCODINGS: u8 = 2;
const POINTER: u8 = 5;
const CLIPBOARD: u8 = 6;
/// In the flags of a clipboard message: the viewer has something new.
const CLIPBOARD_NOTIFY: u8 = 0x08;
/// With this encoding, pointer messages would vary in length.
const EXTENDED_BUTTONS: [u8; 4] = (-316i32).to_be_bytes();
/// For so long after a click, the person is at work in the desk, and their pointer moves there.
const HANDS_ON: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(50);

/// Serves one view at a time, until the process ends.
pub fn start(address: &PrivateAddress) -> io::Result<()> {
    let (listener, address) = (UnixListener::bind(view::relay_socket(address))?, address.clone());
    thread::Builder::new().name("desk-relay".into()).spawn(move || {
        for viewer in listener.incoming().flatten() {
            let _ = serve(&viewer, &address);
            view::hide(&address);
        }
    })?;
    Ok(())
}

fn serve(viewer: &UnixStream, address: &PrivateAddress) -> io::Result<()> {
    let server = &UnixStream::connect(view::server_socket(address))?;
    let conn = connect(address).map_err(|error| io::Error::other(error.0))?;
    fs::write(view::marker(address), "")?;
    thread::scope(|scope| {
        let pictures = scope.spawn(|| io::copy(&mut &*server, &mut &*viewer));
        let input =
            scope.spawn(|| pass_input(BufReader::new(viewer), server, &|| Lock::is_held(&conn).unwrap_or(false)));
        while view::is_shown(address) && !pictures.is_finished() && !input.is_finished() {
            thread::sleep(POLL);
        }
        let _ = (viewer.shutdown(Shutdown::Both), server.shutdown(Shutdown::Both));
    });
    Ok(())
}

fn pass_input(mut viewer: impl Read, mut server: impl Write, is_working: &dyn Fn() -> bool) -> io::Result<()> {
    io::copy(&mut viewer.by_ref().take(GREETING), &mut server)?;
    let (mut buttons, mut last_click) = (0, None::<Instant>);
    loop {
        let message = read_message(&mut viewer)?;
        let is_incidental = match message[0] {
            POINTER => {
                if std::mem::replace(&mut buttons, message[1]) | message[1] != 0 {
                    last_click = Some(Instant::now());
                }
                last_click.is_none_or(|time| time.elapsed() > HANDS_ON)
            }
            CLIPBOARD => message[4] < 0x80 || message.get(8) == Some(&CLIPBOARD_NOTIFY),
            _ => false,
        };
        if !(is_incidental && is_working()) {
            server.write_all(&message)?;
        }
    }
}

fn read_message(viewer: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut more =
        |message: &mut Vec<u8>, length: usize| match viewer.by_ref().take(length as u64).read_to_end(message)? {
            read if read == length => Ok(()),
            _ => Err(io::Error::from(io::ErrorKind::UnexpectedEof)),
        };
    let mut message = Vec::new();
    more(&mut message, 1)?;
    let head = match message[0] {
        0 => 20, // SetPixelFormat
        SET_ENCODINGS => 4,
        3 | 150 => 10,            // FramebufferUpdateRequest, EnableContinuousUpdates
        4 | CLIPBOARD | 251 => 8, // KeyEvent, SetDesktopSize
        POINTER => 6,
        248 => 9,  // Fence
        255 => 12, // A key with its scan code
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    more(&mut message, head - 1)?;
    let tail = match message[..] {
        [SET_ENCODINGS, _, high, low] => 4 * usize::from(u16::from_be_bytes([high, low])),
        [CLIPBOARD, _, _, _, a, b, c, d] => i32::from_be_bytes([a, b, c, d]).unsigned_abs() as usize,
        [248, .., length] => length.into(),
        [251, .., screens, _] => 16 * usize::from(screens),
        _ => 0,
    };
    more(&mut message, tail)?;
    if message[0] == SET_ENCODINGS {
        let kept: Vec<[u8; 4]> =
            message[4..].as_chunks().0.iter().copied().filter(|own| *own != EXTENDED_BUTTONS).collect();
        message = [&message[..2], &(kept.len() as u16).to_be_bytes(), kept.as_flattened()].concat();
    }
    Ok(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOVE: &[u8] = &[POINTER, 0, 0, 9, 0, 9];
    const PRESS: &[u8] = &[POINTER, 1, 0, 9, 0, 9];
    const KEY: &[u8] = &[4, 1, 0, 0, 0, 0, 0, b'a'];
    const COPIED: &[u8] = &[CLIPBOARD, 0, 0, 0, 0, 0, 0, 2, b'h', b'i'];
    const NOTIFIED: &[u8] = &[CLIPBOARD, 0, 0, 0, 255, 255, 255, 252, CLIPBOARD_NOTIFY, 0, 0, 1];
    const ASKED: &[u8] = &[CLIPBOARD, 0, 0, 0, 255, 255, 255, 252, 2, 0, 0, 1];
    const FENCE: &[u8] = &[248, 0, 0, 0, 0, 0, 0, 0, 1, POINTER];

    fn passed(messages: &[&[u8]], is_working: bool) -> Vec<u8> {
        let (sent, mut received) = ([&[0; GREETING as usize][..], &messages.concat()].concat(), Vec::new());
        let end = pass_input(&sent[..], &mut received, &|| is_working).unwrap_err();
        assert_eq!(end.kind(), io::ErrorKind::UnexpectedEof);
        received.split_off(GREETING as usize)
    }

    #[test]
    fn while_she_works_only_what_is_meant_for_the_desk_passes() {
        assert_eq!(passed(&[MOVE, COPIED, NOTIFIED, KEY, ASKED, FENCE, MOVE], true), [KEY, ASKED, FENCE].concat());
        assert_eq!(passed(&[MOVE, PRESS, MOVE, MOVE], true), [PRESS, MOVE, MOVE].concat());
    }

    #[test]
    fn otherwise_every_whole_message_passes() {
        let (mut random, kinds) = (fastrand::Rng::with_seed(20), [MOVE, PRESS, KEY, COPIED, NOTIFIED, ASKED, FENCE]);
        for _ in 0..200 {
            let whole: Vec<&[u8]> = (0..random.usize(..12)).map(|_| random.choice(kinds).unwrap()).collect();
            let cut = &random.choice(kinds).unwrap()[..random.usize(..6)];
            assert_eq!(passed(&[&whole.concat(), cut], false), whole.concat());
        }
    }

    #[test]
    fn extended_buttons_are_never_agreed_on() {
        let asked = [&[SET_ENCODINGS, 0, 0, 2][..], &EXTENDED_BUTTONS, &[0, 0, 0, 5]].concat();
        assert_eq!(passed(&[&asked], false), [SET_ENCODINGS, 0, 0, 1, 0, 0, 0, 5]);
    }
}
