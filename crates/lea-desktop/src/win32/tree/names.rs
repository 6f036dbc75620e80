//! Captions and values, as a person reads them.

/// In UTF-16 units. A longer text is a document, of which the end is kept.
const LONGEST_VALUE: usize = 50_000;

/// `&` marks the access key, and `&&` is an ampersand.
pub fn without_mnemonic(caption: &str) -> String {
    caption.split("&&").map(|part| part.replace('&', "")).collect::<Vec<_>>().join("&").trim().to_owned()
}

/// A menu's item has its shortcut after a tab, or after a backspace to align it right.
pub fn without_shortcut(caption: &str) -> &str {
    caption.trim_start_matches('\u{8}').split(['\t', '\u{8}']).next().unwrap_or_default().trim()
}

pub fn value(units: &[u16]) -> String {
    let end = &units[units.len().saturating_sub(LONGEST_VALUE)..];
    String::from_utf16_lossy(end).replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_loses_its_access_key_and_its_shortcut() {
        for (caption, name) in [("Save &as…\tCtrl+S", "Save as…"), ("R&&&D", "R&D"), ("\u{8}&Help", "Help"), ("", "")]
        {
            assert_eq!(without_mnemonic(without_shortcut(caption)), name);
        }
    }
}
