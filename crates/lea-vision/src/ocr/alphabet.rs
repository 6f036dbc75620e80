//! The network's classes. `training/alphabet.py` builds the same list from the same file.

use std::sync::LazyLock;

/// An index into the network's output.
pub type Class = usize;

pub const BLANK: Class = 0;
pub const SPACE: Class = 1;
/// A blank too wide to be a space.
pub const GAP: Class = 2;
pub const ICON: Class = 3;
/// A run of characters from outside the alphabet.
pub const UNKNOWN: Class = 4;
pub const CLASSES: usize = 192;

static CHARACTERS: LazyLock<Vec<char>> = LazyLock::new(|| {
    let letters = include_str!("../../model/alphabet.txt").trim_end();
    "\0 \t\u{fffc}\u{fffd}".chars().chain(letters.chars()).collect()
});

pub fn character(class: Class) -> char {
    CHARACTERS[class]
}

pub fn class(character: char) -> Option<Class> {
    (UNKNOWN + 1..CLASSES).find(|&class| CHARACTERS[class] == character)
}

/// `text` as the network would spell it: typographic variants in their plain form, one space between words.
pub fn plain(text: &str) -> String {
    let mut plain = String::new();
    for character in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        match character {
            '’' | '‘' | 'ʼ' | '′' | '´' => plain.push('\''),
            '“' | '”' | '″' => plain.push('"'),
            '−' | '‐' | '‑' => plain.push('-'),
            'º' => plain.push('°'),
            'μ' => plain.push('µ'),
            '●' => plain.push('•'),
            '∗' => plain.push('*'),
            '…' => plain.push_str("..."),
            'ﬁ' => plain.push_str("fi"),
            'ﬂ' => plain.push_str("fl"),
            'ﬀ' => plain.push_str("ff"),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}' => {}
            '\u{300}'..='\u{36f}' => {
                let accented = plain.pop().and_then(|base| composed(base, character));
                plain.push(accented.unwrap_or(char::REPLACEMENT_CHARACTER));
            }
            _ => plain.push(character),
        }
    }
    plain
}

fn composed(base: char, accent: char) -> Option<char> {
    let (bases, letters) = match accent {
        '\u{300}' => ("aeiouAEIOU", "àèìòùÀÈÌÒÙ"),
        '\u{301}' => ("aeiouyAEIOUY", "áéíóúýÁÉÍÓÚÝ"),
        '\u{302}' => ("aeiouAEIOU", "âêîôûÂÊÎÔÛ"),
        '\u{303}' => ("anoANO", "ãñõÃÑÕ"),
        '\u{308}' => ("aeiouyAEIOUY", "äëïöüÿÄËÏÖÜŸ"),
        '\u{30a}' => ("aA", "åÅ"),
        '\u{327}' => ("cC", "çÇ"),
        _ => return None,
    };
    letters.chars().nth(bases.find(base)?)
}

/// Characters outside the alphabet, and the letters that they may pass for.
const LOOK_ALIKES: &[(&str, &str)] = &[
    ("аαāăą", "aäãâ"),
    ("бδ", "6"),
    ("ьЬ", "b"),
    ("сςćčĉċ", "cç"),
    ("ďđ", "d"),
    ("еёεēėęě", "eëèéê"),
    ("ğģġ", "g"),
    ("іїιίıīį", "iïí"),
    ("ј", "j"),
    ("кκķКΚ", "kK"),
    ("łľĺļ", "lt"),
    ("пηńňņ", "nñ"),
    ("оοόσőō", "oöóõô"),
    ("рρ", "p"),
    ("гřŕ", "r"),
    ("ѕśšşș", "s"),
    ("ťţț", "t"),
    ("иυύūůűų", "uüúû"),
    ("ν", "v"),
    ("ω", "w"),
    ("хχ", "x"),
    ("уγУ", "yY"),
    ("źżž", "z"),
    ("АΑĀĂĄ", "AÄÃÂ"),
    ("ВвΒβ", "Bß"),
    ("СĆČ", "C"),
    ("ĎĐ", "DÐ"),
    ("ЕЁΕĒĖĘĚ", "EËÊ"),
    ("ĞĢ", "G"),
    ("НнΗ", "H"),
    ("ІΙİĪ", "IÍl"),
    ("ŁĽ", "L"),
    ("МмΜ", "M"),
    ("ΝŃŇ", "NÑ"),
    ("ОΟŐŌ", "OÖÕ0"),
    ("РΡ", "P"),
    ("Ř", "R"),
    ("ЅŚŠŞȘ", "S"),
    ("ТтΤŤŢȚ", "T"),
    ("ŪŮŰ", "UÜ"),
    ("ХΧ", "X"),
    ("Υ", "Y"),
    ("ΖŹŻŽ", "Z"),
    ("Зз", "3"),
    ("„‚", ","),
    ("‹≤", "<"),
    ("›≥", ">"),
    ("¦", "|"),
    ("¹", "1"),
    ("№", "N°o"),
];

/// What the network may answer for a character that it was never taught to name.
pub fn substitutes(foreign: char) -> impl Iterator<Item = Class> {
    let alike = LOOK_ALIKES.iter().filter(move |(characters, _)| characters.contains(foreign));
    alike.flat_map(|(_, letters)| letters.chars().filter_map(class)).chain([UNKNOWN, ICON])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_has_its_own_character() {
        assert_eq!(CHARACTERS.len(), CLASSES);
        assert!((UNKNOWN + 1..CLASSES).all(|each| class(character(each)) == Some(each)));
    }

    #[test]
    fn look_alikes_lead_from_outside_the_alphabet_into_it() {
        for (foreign, letters) in LOOK_ALIKES {
            assert!(foreign.chars().all(|each| class(each).is_none()), "{foreign}");
            assert!(letters.chars().all(|each| class(each).is_some()), "{letters}");
        }
    }

    #[test]
    fn variants_become_plain() {
        assert_eq!(plain(" l’e\u{301}te\u{301}…\n −1\u{202f}234\u{a0}€ "), "l'été... -1 234 €");
    }
}
