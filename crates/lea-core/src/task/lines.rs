//! The values that a parameter has on each of a record's lines, packed in one text.
//!
//! Journals, queues and results then hold one text for each parameter, with or without lines.

/// It follows each value. No value can hold it, since it is a control character.
pub const END: char = '\u{1e}';
/// In one record.
pub const MOST: usize = 500;

pub fn pack(values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    values.into_iter().map(|value| format!("{}{END}", value.as_ref())).collect()
}

pub fn is_packed(text: &str) -> bool {
    text.ends_with(END)
}

/// A text that is not packed is one line's value.
pub fn unpack(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.strip_suffix(END).unwrap_or(text).split(END)
}

/// For a person: `2 | 5`.
pub fn in_words(text: &str) -> String {
    unpack(text).collect::<Vec<_>>().join(" | ")
}
