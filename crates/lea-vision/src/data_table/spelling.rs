//! Other spellings of a word, for the characters that most fonts draw alike.

use lea_core::text::fold;

/// They stay small among names.
const PARTICLES: [&str; 8] = ["le", "la", "les", "l'", "ltd", "von", "van", "of"];

/// With the digits that its letters resemble, where they stand alone or among digits.
pub(super) fn as_figures(word: &str) -> String {
    let is_figures = word.chars().all(|sign| !sign.is_alphabetic() || "lIOo".contains(sign));
    if is_figures { word.replace(['l', 'I'], "1").replace(['O', 'o'], "0") } else { word.to_owned() }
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
        assert_eq!(["0'Neill", "LoïÏc", "0A12", "créée"].map(as_name), ["O'Neill", "Loïc", "0A12", "créée"]);
        assert_eq!(["INV0ICE", "Q10", "Zone0"].map(as_title), ["INVOICE", "Q10", "Zone0"]);
        assert_eq!(["lan", "la", "l'Écluse", "du"].map(capitalised), [Some("Ian".to_owned()), None, None, None]);
    }
}
