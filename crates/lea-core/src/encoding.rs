//! Turning the bytes of a text file into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Enough for a sure guess, and few enough for a quick one.
const SAMPLE_LINES: usize = 500;
const NO_BREAK_SPACE: u8 = 0xa0;

/// Text as any editor saves it, with `\n` between lines.
pub fn decode(bytes: &[u8]) -> String {
    decode_with(bytes, guess_legacy)
}

/// As [`decode`], but what is not Unicode is always Windows-1252: a passphrase must never depend on a guess.
pub fn decode_secret(bytes: &[u8]) -> String {
    decode_with(bytes, |_| WINDOWS_1252)
}

fn decode_with(bytes: &[u8], legacy: fn(&[u8]) -> &'static Encoding) -> String {
    let encoding =
        from_start(bytes).unwrap_or_else(|| if str::from_utf8(bytes).is_ok() { UTF_8 } else { legacy(bytes) });
    encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// The encoding that a byte-order mark names, or else UTF-16 by its zero bytes, which `chardetng` does not look for.
pub fn from_start(start: &[u8]) -> Option<&'static Encoding> {
    let has_zeros = |parity| start.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count() > start.len() / 4;
    match Encoding::for_bom(start) {
        Some((marked, _)) => Some(marked),
        None if has_zeros(1) => Some(UTF_16LE),
        None if has_zeros(0) => Some(UTF_16BE),
        None => None,
    }
}

/// The encoding of a text that is not Unicode. For the Latin alphabet, that is Windows-1252.
pub fn guess_legacy(bytes: &[u8]) -> &'static Encoding {
    // Left to itself, `chardetng` takes « Hélène » for Czech and « 12 € » for Russian. So it is told to expect
    // French, and shown only the lines that may hold a word of another alphabet.
    let has_foreign_word =
        |line: &&[u8]| line.split(|byte| byte.is_ascii() || *byte == NO_BREAK_SPACE).any(|run| run.len() > 4);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in bytes.split_inclusive(|byte| b"\r\n".contains(byte)).filter(has_foreign_word).take(SAMPLE_LINES) {
        detector.feed(line, false);
    }
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1253};

    #[test]
    fn text_reads_the_same_however_notepad_saved_it() {
        let text = "name = \"Hélène 12 €\"\r\n";
        let utf16 =
            |mark: &str, order: fn(u16) -> [u8; 2]| format!("{mark}{text}").encode_utf16().flat_map(order).collect();
        let savings: [Vec<u8>; 7] = [
            text.into(),
            format!("\u{feff}{text}").into(),
            b"name = \"H\xe9l\xe8ne 12 \x80\"\r\n".into(),
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
            utf16("", u16::to_le_bytes),
            utf16("", u16::to_be_bytes),
        ];
        for bytes in savings {
            assert_eq!([decode(&bytes), decode_secret(&bytes)], ["name = \"Hélène 12 €\"\n"; 2], "{bytes:x?}");
        }
    }

    #[test]
    fn western_text_is_never_taken_for_another_alphabet() {
        let words = "Hélène|Œuvre|fête|maître|12\u{a0}€|½|3×4|«\u{a0}créé\u{a0}»|«\u{a0}À\u{a0}»|1\u{a0}234\u{a0}€\u{a0}»|\
            €\u{a0}–\u{a0}€|été…\u{a0}»|Größe|São João|m²";
        let (words, mut random) = (Vec::from_iter(words.split('|')), fastrand::Rng::with_seed(1));
        for _ in 0..300 {
            let line: Vec<_> = (0..random.usize(1..4)).map(|_| words[random.usize(..words.len())]).collect();
            let text = format!("{}\n", line.join(";")).repeat(random.usize(1..100));
            assert_eq!(guess_legacy(&WINDOWS_1252.encode(&text).0), WINDOWS_1252, "{line:?}");
        }
    }

    #[test]
    fn other_alphabets_are_recognised_except_in_a_secret() {
        for (text, encoding) in [
            ("Иванов;Москва", WINDOWS_1251),
            ("Παπαδόπουλος;Αθήνα", WINDOWS_1253),
            ("山田太郎;東京都\nすずき;大阪", SHIFT_JIS),
            ("张伟;北京市\n王芳;上海市", GBK),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
        assert_eq!(decode_secret(&WINDOWS_1251.encode("Иванов").0), "Èâàíîâ");
    }
}
