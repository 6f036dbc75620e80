//! Passes the VNC protocol (RFC 6143) between a desk's view and its server, less what would disturb Léa's work.
//!
//! The person's pointer crosses the view on its way to other windows, and they copy text in those. Where the keyboard
//! follows the pointer, their keys come too. None of this is meant for the desk. A click is, and so is a stop key.

use super::{connect, view};
use crate::PrivateAddress;
use crate::x11::input::Lock;
use kbvm::{Keysym, syms};
use std::io::{self, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::time::{Duration, Instant};
use std::{fs, thread};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;

/// The viewer's version, its choice of security, and its wish to share.
const GREETING: u64 = 14;
const SET_ENCODINGS: u8 = 2;
const KEY: u8 = 4;
const POINTER: u8 = 5;
const CLIPBOARD: u8 = 6;
const SCAN_CODE: u8 = 255;
/// In the flags of a clipboard message: the viewer has something new.
const CLIPBOARD_NOTIFY: u8 = 0x08;
/// With this encoding, pointer messages would vary in length.
const EXTENDED_BUTTONS: [u8; 4] = (-316i32).to_be_bytes();
/// For so long after a click, or a key that passed, the person is at work in the desk.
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
        let input = scope.spawn(|| {
            let beep = || _ = (conn.bell(0), conn.flush());
            pass_input(BufReader::new(viewer), server, &|| Lock::is_held(&conn).unwrap_or(false), &beep)
        });
        while view::is_shown(address) && !pictures.is_finished() && !input.is_finished() {
            thread::sleep(POLL);
        }
        let _ = (viewer.shutdown(Shutdown::Both), server.shutdown(Shutdown::Both));
    });
    Ok(())
}

/// `beep` tells the person that a key went nowhere.
fn pass_input(
    mut viewer: impl Read,
    mut server: impl Write,
    is_working: &dyn Fn() -> bool,
    beep: &dyn Fn(),
) -> io::Result<()> {
    io::copy(&mut viewer.by_ref().take(GREETING), &mut server)?;
    let (mut buttons, mut last_touch) = (0, None::<Instant>);
    // The presses of modifiers that were kept back, in case a stop key follows.
    let mut kept: Vec<(Keysym, Vec<u8>)> = Vec::new();
    loop {
        let message = read_message(&mut viewer)?;
        let is_click = message[0] == POINTER && std::mem::replace(&mut buttons, message[1]) | message[1] != 0;
        let is_hands_on = is_click || last_touch.is_some_and(|time| time.elapsed() <= HANDS_ON);
        let passes = match (message[0], key_of(&message)) {
            // The server ignores the release of a key that it never saw pressed.
            (_, Some((key, false))) => {
                kept.retain(|(own, _)| *own != key);
                true
            }
            (_, Some((key, true))) if !is_hands_on && is_working() => {
                let is_stop = is_stop_key(key, &kept.iter().map(|(own, _)| *own).collect::<Vec<_>>());
                if is_stop {
                    kept.drain(..).try_for_each(|(_, press)| server.write_all(&press))?;
                } else if !key.is_modifier() {
                    beep();
                } else if kept.iter().all(|(own, _)| *own != key) {
                    kept.push((key, message.clone()));
                }
                is_stop
            }
            (POINTER, _) => is_hands_on || !is_working(),
            (CLIPBOARD, _) if message[4] < 0x80 || message.get(8) == Some(&CLIPBOARD_NOTIFY) => !is_working(),
            _ => true,
        };
        if is_click || (passes && matches!(key_of(&message), Some((_, true)))) {
            last_touch = Some(Instant::now());
        }
        if passes {
            server.write_all(&message)?;
        }
    }
}

/// Which key it is, and whether it goes down.
fn key_of(message: &[u8]) -> Option<(Keysym, bool)> {
    let ([KEY, down, _, _, a, b, c, d] | [SCAN_CODE, _, _, down, a, b, c, d, ..]) = *message else { return None };
    Some((Keysym(u32::from_be_bytes([a, b, c, d])), down != 0))
}

fn is_stop_key(key: Keysym, held: &[Keysym]) -> bool {
    let holds = |keys: &[Keysym]| keys.iter().any(|key| held.contains(key));
    let has_alt_and_shift =
        holds(&[syms::Alt_L, syms::Alt_R, syms::Meta_L, syms::Meta_R]) && holds(&[syms::Shift_L, syms::Shift_R]);
    holds(&[syms::Control_L, syms::Control_R])
        && ([syms::Pause, syms::Break].contains(&key) || (key == syms::Escape && has_alt_and_shift))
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
        3 | 150 => 10,              // FramebufferUpdateRequest, EnableContinuousUpdates
        KEY | CLIPBOARD | 251 => 8, // SetDesktopSize
        POINTER => 6,
        248 => 9, // Fence
        SCAN_CODE => 12,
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
    const LETTER: &[u8] = &[KEY, 1, 0, 0, 0, 0, 0, b'a'];
    const COPIED: &[u8] = &[CLIPBOARD, 0, 0, 0, 0, 0, 0, 2, b'h', b'i'];
    const NOTIFIED: &[u8] = &[CLIPBOARD, 0, 0, 0, 255, 255, 255, 252, CLIPBOARD_NOTIFY, 0, 0, 1];
    const ASKED: &[u8] = &[CLIPBOARD, 0, 0, 0, 255, 255, 255, 252, 2, 0, 0, 1];
    const FENCE: &[u8] = &[248, 0, 0, 0, 0, 0, 0, 0, 1, POINTER];

    fn passed(messages: &[&[u8]], is_working: bool) -> Vec<u8> {
        let (sent, mut received) = ([&[0; GREETING as usize][..], &messages.concat()].concat(), Vec::new());
        let end = pass_input(&sent[..], &mut received, &|| is_working, &|| ()).unwrap_err();
        assert_eq!(end.kind(), io::ErrorKind::UnexpectedEof);
        received.split_off(GREETING as usize)
    }

    #[test]
    fn while_she_works_only_what_is_meant_for_the_desk_passes() {
        assert_eq!(passed(&[MOVE, COPIED, NOTIFIED, LETTER, ASKED, FENCE, MOVE], true), [ASKED, FENCE].concat());
        assert_eq!(passed(&[MOVE, PRESS, MOVE, LETTER, MOVE], true), [PRESS, MOVE, LETTER, MOVE].concat());
    }

    #[test]
    fn a_stop_key_passes_whole_and_no_other_shortcut_does() {
        let key = |key: Keysym, down: u8| [&[SCAN_CODE, 0, 0, down][..], &key.0.to_be_bytes(), &[0; 4]].concat();
        let [ctrl, alt, shift, escape, pause] =
            [syms::Control_L, syms::Alt_L, syms::Shift_R, syms::Escape, syms::Pause].map(|own| key(own, 1));
        for chord in [&[&ctrl[..], &alt, &shift, &escape][..], &[&ctrl, &pause]] {
            assert_eq!(passed(chord, true), chord.concat());
        }
        assert_eq!(passed(&[&ctrl, LETTER, &escape], true), []);
        let released = key(syms::Control_L, 0);
        assert_eq!(passed(&[&ctrl, &released, &pause], true), released);
    }

    #[test]
    fn otherwise_every_whole_message_passes() {
        let (mut random, kinds) = (fastrand::Rng::with_seed(20), [MOVE, PRESS, LETTER, COPIED, NOTIFIED, ASKED, FENCE]);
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
