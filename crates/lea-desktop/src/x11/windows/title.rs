//! Window titles, in the three encodings that programs use.

use crate::x11::connection::{Property, XConnection, Xid};
use crate::x11::error::XResult;
use x11rb::protocol::xproto::{Atom, AtomEnum};

/// A title that has been asked for.
pub struct Title<'a> {
    modern: Property<'a>,
    legacy: Property<'a>,
    compound_text: Atom,
}

impl<'a> Title<'a> {
    pub fn ask(conn: &'a XConnection, window: Xid) -> XResult<Self> {
        Ok(Self {
            modern: conn.property(window, conn.atoms._NET_WM_NAME)?,
            legacy: conn.property(window, AtomEnum::WM_NAME)?,
            compound_text: conn.atoms.COMPOUND_TEXT,
        })
    }

    pub fn read(self) -> XResult<String> {
        let Some(title) = self.modern.reply()?.or(self.legacy.reply()?) else { return Ok(String::new()) };
        let text = if title.type_ == self.compound_text {
            from_compound_text(&title.value)
        } else {
            from_utf8_or_latin1(&title.value)
        };
        Ok(text.trim_end_matches('\0').to_owned())
    }
}

/// Many programs label UTF-8 as Latin-1, and real Latin-1 is hardly ever valid UTF-8.
fn from_utf8_or_latin1(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| bytes.iter().copied().map(char::from).collect())
}

/// Reads the Latin-1, Latin-9 and UTF-8 stretches; characters of other sets become `�`.
fn from_compound_text(bytes: &[u8]) -> String {
    const LATIN_1: u8 = b'A';
    const LATIN_9: u8 = b'b';
    let (mut text, mut upper_half) = (String::new(), LATIN_1);
    for (index, stretch) in bytes.split(|byte| *byte == 0x1b).enumerate() {
        let single_bytes = match stretch {
            _ if index == 0 => stretch,
            [b'%', b'@', rest @ ..] | [b'(', b'B', rest @ ..] => rest,
            [b'-', set, rest @ ..] => {
                upper_half = *set;
                rest
            }
            [b'%', b'G', rest @ ..] => {
                text += &String::from_utf8_lossy(rest);
                continue;
            }
            _ => {
                text.push(char::REPLACEMENT_CHARACTER);
                continue;
            }
        };
        text.extend(single_bytes.iter().map(|&byte| match upper_half {
            LATIN_9 => from_latin9(byte),
            _ if byte.is_ascii() || upper_half == LATIN_1 => char::from(byte),
            _ => char::REPLACEMENT_CHARACTER,
        }));
    }
    text
}

fn from_latin9(byte: u8) -> char {
    let mut differences = b"\xa4\xa6\xa8\xb4\xb8\xbc\xbd\xbe".iter().zip("€ŠšŽžŒœŸ".chars());
    differences.find(|(code, _)| **code == byte).map_or(char::from(byte), |(_, character)| character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn legacy_titles_keep_their_accents() {
        assert_eq!(from_utf8_or_latin1(b"Re\xe7u"), "Reçu");
        assert_eq!(from_utf8_or_latin1("Reçu".as_bytes()), "Reçu");
        assert_eq!(from_compound_text(b"Re\xe7u \x1b-b\xa4 \x1b%G\xe2\x80\x94\x1b%@ \xbd"), "Reçu € — œ");
    }
}
