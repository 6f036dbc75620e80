//! Other spellings of a word, for the characters that most fonts draw alike.

use lea_core::text::fold;

const TWINS: &str = "cosuvwxz";
/// They stay small among names.
const PARTICLES: [&str; 8] = ["le", "la", "les", "l'", "ltd", "von", "van", "of"];

/// With the digits that its letters resemble, where they stand alone or among digits.
pub(super) fn as_figures(word: &str) -> String {
    in_figures(word, |part| part.replace(['l', 'I'], "1").replace(['O', 'o'], "0"))
}

/// Without the l that a 1 was also read as.
pub(super) fn without_doubled_one(word: &str) -> String {
    in_figures(word, |part| part.replace("1l", "1").replace("l1", "1"))
}

/// Changes each part of `word` that may be a number.
fn in_figures(word: &str, change: fn(&str) -> String) -> String {
    let is_figures = |part: &str| part.chars().all(|sign| !sign.is_alphabetic() || "lIOo".contains(sign));
    word.split_inclusive(['-', '/']).map(|part| if is_figures(part) { change(part) } else { part.to_owned() }).collect()
}

/// The same for texts that have their digits, their letters and their signs in the same places.
pub(super) fn shape(text: &str) -> u64 {
    let class = |sign: char| {
        if sign.is_alphabetic() {
            'a'
        } else if sign.is_numeric() {
            '9'
        } else {
            sign
        }
    };
    text.chars().fold(0, |hash, sign| hash.wrapping_mul(257).wrapping_add(class(sign).into()))
}

/// The same, however many letters or digits follow each other.
pub(super) fn outline(text: &str) -> u64 {
    let mut signs: Vec<char> = text.chars().collect();
    signs.dedup_by(|a, b| (a.is_alphabetic() && b.is_alphabetic()) || (a.is_numeric() && b.is_numeric()));
    shape(&String::from_iter(signs))
}

/// With an O for the zero that begins a name, and without a letter that was read twice, once as a capital.
pub(super) fn as_name(word: &str) -> String {
    let is_name = word.chars().filter(char::is_ascii_digit).count() == 1
        && word.chars().filter(|sign| sign.is_lowercase()).count() >= 3;
    let mut signs: Vec<char> =
        word.strip_prefix('0').filter(|_| is_name).map_or(word.to_owned(), |rest| format!("O{rest}")).chars().collect();
    signs.dedup_by(|next, first| {
        next != first
            && !first.is_ascii()
            && fold(&next.to_string()) == fold(&first.to_string())
            && (next.is_uppercase() || next.is_ascii())
    });
    String::from_iter(signs)
}

/// It has a capital inside, which is often a letter that was read twice.
pub(super) fn is_odd(word: &str) -> bool {
    let signs: Vec<char> = word.chars().collect();
    signs.windows(3).any(|own| own[0].is_alphabetic() && own[1].is_uppercase() && own[2].is_lowercase())
}

/// With the right case for the letters that differ from their capitals only in size. `heights` has each glyph's.
pub(super) fn cased(word: &str, heights: &[i32]) -> String {
    let signs: Vec<char> = word.chars().collect();
    let is_twin = |sign: char| TWINS.contains(sign.to_ascii_lowercase());
    let is_tall = |sign: char| sign.is_ascii_digit() || (sign.is_ascii_uppercase() && !is_twin(sign));
    let measured = || signs.iter().zip(heights).filter(|_| signs.len() == heights.len());
    let tall = measured().filter(|(sign, _)| is_tall(**sign)).map(|(_, height)| *height).min();
    let mut spelt = String::new();
    for (at, sign) in signs.iter().copied().enumerate() {
        let follows_small = spelt.ends_with(char::is_lowercase);
        match tall.filter(|_| is_twin(sign)).map(|tall| tall - heights[at]) {
            Some(2..) => spelt.push(sign.to_ascii_lowercase()),
            // No name has an accented capital after a small letter, nor ends in a capital.
            _ if follows_small && (sign == 'Ï' || (is_twin(sign) && at + 1 == signs.len() && at > 2)) => {
                spelt.extend(sign.to_lowercase());
            }
            _ => spelt.push(sign),
        }
    }
    spelt
}

/// Without the two misreadings that no real word has: `0'Neill`, and an l read twice as in `GIloves`.
pub(super) fn plausible(word: &str) -> String {
    let is_word = |rest: &&str| rest.len() > 1 && rest.chars().all(char::is_alphabetic);
    let (first, rest) = word.split_at_checked(1).unwrap_or(("", word));
    match (rest.strip_prefix('\'').filter(is_word), rest.strip_prefix("Il").filter(is_word)) {
        (Some(name), _) if first == "0" => format!("O'{name}"),
        (_, Some(end)) if first.starts_with(char::is_uppercase) && end == end.to_lowercase() => {
            format!("{first}l{end}")
        }
        _ => word.to_owned(),
    }
}

/// What a word may be that has one sign unread, which is mostly a letter with a rare accent.
pub(super) fn with_accents(word: &str) -> Vec<String> {
    let is_word = word.matches(char::REPLACEMENT_CHARACTER).count() == 1
        && !word.starts_with(char::REPLACEMENT_CHARACTER)
        && !word.contains(char::is_numeric);
    let letters = "àâäçéèêëîïôöùûüñ".split_inclusive(|_| true).filter(|_| is_word);
    letters.map(|letter| word.replace(char::REPLACEMENT_CHARACTER, letter)).collect()
}

/// A header's word has no zero among its letters.
pub(super) fn as_title(word: &str) -> String {
    let is_word = word.chars().all(|sign| sign.is_alphabetic() || sign == '0')
        && word.matches('0').count() == 1
        && word.len() > 3
        && !word.ends_with('0');
    if is_word { word.replace('0', "O") } else { word.to_owned() }
}

/// With a capital, if its first letter looks like one: `lan` for `Ian`.
pub(super) fn capitalised(word: &str) -> Option<String> {
    let first = word.chars().next().filter(|first| "lcosuvwxz".contains(*first))?;
    let is_particle = PARTICLES.iter().any(|own| word == *own || (own.ends_with('\'') && word.starts_with(own)));
    (!is_particle && word.len() > 1)
        .then(|| format!("{}{}", if first == 'l' { 'I' } else { first.to_ascii_uppercase() }, &word[1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_look_alikes_are_changed() {
        assert_eq!(["l0,5O", "Lot", "l"].map(as_figures), ["10,50", "Lot", "1"]);
        assert_eq!(["0livier", "LoïÏc", "0A12"].map(as_name), ["Olivier", "Loïc", "0A12"]);
        assert_eq!(["0'Neill", "GIloves", "McIlroy", "0'12"].map(plausible), ["O'Neill", "Gloves", "McIlroy", "0'12"]);
        assert_eq!(["ll-May-2026", "NF-26-1l10"].map(as_figures), ["11-May-2026", "NF-26-1110"]);
        assert_eq!(["NF-26-1l10", "Al1"].map(without_doubled_one), ["NF-26-110", "Al1"]);
        assert!(outline("Jun 1, 2026") == outline("May 13, 2026") && outline("Jun 1,2026") != outline("Jun 1, 2026"));
        assert_eq!(shape("11-May-2026"), shape("03-Sep-2027"));
        assert_eq!(
            [cased("LoÏC", &[]), cased("70X36", &[10, 10, 7, 10, 10]), cased("7X", &[10, 10])],
            ["Loïc", "70x36", "7X"]
        );
        assert!(with_accents("Ga\u{fffd}tan").contains(&"Gaëtan".to_owned()) && with_accents("1\u{fffd}5").is_empty());
        assert_eq!(["INV0ICE", "Q10", "Zone0"].map(as_title), ["INVOICE", "Q10", "Zone0"]);
        assert_eq!(["lan", "la", "l'Écluse", "du"].map(capitalised), [Some("Ian".to_owned()), None, None, None]);
    }
}
