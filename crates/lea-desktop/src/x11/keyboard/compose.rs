//! Dead keys and the Compose key.

use super::names::{printable, symbol_of_character};
use kbvm::Keysym;
use kbvm::xkb::Context;
use kbvm::xkb::compose::{ComposeTable, FeedResult, State};
use kbvm::xkb::diagnostic::Diagnostic;
use std::fmt::Write;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

/// Each dead key's name, its combining mark, what it gives before a space, and what it gives when pressed twice.
const ACCENTS: [(&str, char, char, char); 13] = [
    ("grave", '\u{300}', '`', '`'),
    ("acute", '\u{301}', '\'', '´'),
    ("circumflex", '\u{302}', '^', '^'),
    ("tilde", '\u{303}', '~', '~'),
    ("macron", '\u{304}', '¯', '¯'),
    ("breve", '\u{306}', '˘', '˘'),
    ("abovedot", '\u{307}', '˙', '˙'),
    ("diaeresis", '\u{308}', '"', '¨'),
    ("abovering", '\u{30a}', '°', '°'),
    ("doubleacute", '\u{30b}', '˝', '˝'),
    ("caron", '\u{30c}', 'ˇ', 'ˇ'),
    ("cedilla", '\u{327}', '¸', '¸'),
    ("ogonek", '\u{328}', '˛', '˛'),
];
const LIGATURES: [(char, char, char); 7] = [
    ('o', 'e', 'œ'),
    ('O', 'E', 'Œ'),
    ('a', 'e', 'æ'),
    ('A', 'E', 'Æ'),
    ('s', 's', 'ß'),
    ('=', 'e', '€'),
    ('e', '=', '€'),
];

pub struct Composer {
    table: Option<(ComposeTable, State)>,
}

pub enum Composed {
    /// The key is no part of a sequence.
    Untouched,
    /// The key went into a sequence that is unfinished, or that it spoilt.
    Nothing,
    Text(String),
}

impl Composer {
    /// The person's own sequences or their locale's, as applications load them; else the built-in ones.
    pub fn of_this_system() -> Self {
        let context = Context::builder().build();
        let locale = context.locale().to_ascii_lowercase();
        let is_unicode = locale.ends_with("utf-8") || locale.ends_with("utf8");
        let load = |locale: &str| {
            let mut builder = context.compose_table_builder();
            builder.locale(locale);
            builder.build(Vec::<Diagnostic>::new())
        };
        let own = if is_unicode { load(context.locale()) } else { None };
        own.or_else(|| load("en_US.UTF-8")).map_or_else(Self::built_in, |table| Self::new(Some(table)))
    }

    /// Accents on Latin letters, for a system without Compose files.
    pub fn built_in() -> Self {
        let context = Context::builder().build();
        let mut builder = context.compose_table_builder();
        builder.buffer(built_in_rules());
        Self::new(builder.build(Vec::<Diagnostic>::new()))
    }

    fn new(table: Option<ComposeTable>) -> Self {
        let with_state = |table: ComposeTable| {
            let state = table.create_state();
            (table, state)
        };
        Self { table: table.map(with_state) }
    }

    pub fn reset(&mut self) {
        if let Some((table, state)) = &mut self.table {
            *state = table.create_state();
        }
    }

    pub fn feed(&mut self, symbol: Keysym) -> Composed {
        match self.table.as_mut().and_then(|(table, state)| table.feed(state, symbol)) {
            None => Composed::Untouched,
            Some(FeedResult::Pending | FeedResult::Aborted) => Composed::Nothing,
            Some(FeedResult::Composed { string, keysym }) => {
                let text = string.map(String::from).or_else(|| keysym.and_then(printable).map(String::from));
                text.map_or(Composed::Nothing, Composed::Text)
            }
        }
    }
}

/// The dead key and the character after it that give `character`.
pub(super) fn dead_key_for(character: char) -> Option<(Keysym, char)> {
    let parts: Vec<char> = character.nfd().collect();
    let (name, base) = ACCENTS.iter().find_map(|(name, mark, alone, _)| match parts[..] {
        [base, own] if own == *mark => Some((name, base)),
        // Systems disagree on what the other accents give before a space.
        [own] if own == *alone && "`^~".contains(own) => Some((name, ' ')),
        _ => None,
    })?;
    Some((Keysym::from_str(&format!("dead_{name}"))?, base))
}

/// In the syntax of a Compose file.
fn built_in_rules() -> String {
    let name = |character| symbol_of_character(character).name().unwrap_or_default();
    let mut rules = String::new();
    let mut add = |keys: &[&str], result: char| {
        let _ = writeln!(rules, "<{}> : U{:04X}", keys.join("> <"), u32::from(result));
    };
    for (accent, mark, alone, doubled) in ACCENTS {
        let dead = &format!("dead_{accent}");
        add(&[dead, "space"], alone);
        add(&[dead, dead], doubled);
        let typed = if accent == "cedilla" { ',' } else { alone };
        for letter in ('a'..='z').chain('A'..='Z') {
            let Some(accented) = compose(letter, mark) else { continue };
            add(&[dead, name(letter)], accented);
            if typed.is_ascii() {
                add(&["Multi_key", name(typed), name(letter)], accented);
            }
        }
    }
    for (first, second, result) in LIGATURES {
        add(&["Multi_key", name(first), name(second)], result);
    }
    rules
}
