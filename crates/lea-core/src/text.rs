//! Comparing text the way a person does.

use std::ops::Range;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Words that turn a confirmation into its opposite, folded.
const FAILURE_WORDS: [&str; 27] = [
    "not",
    "cannot",
    "can't",
    "couldn't",
    "wasn't",
    "unable",
    "error",
    "errors",
    "failed",
    "failure",
    "invalid",
    "denied",
    "refused",
    "rejected",
    "incorrect",
    "wrong",
    "pas",
    "non",
    "erreur",
    "erreurs",
    "echec",
    "echoue",
    "impossible",
    "invalide",
    "refuse",
    "refusee",
    "rejete",
];

/// How the words that say that something was saved begin, folded.
const SAVING_WORDS: [&str; 23] = [
    "saved",
    "stored",
    "recorded",
    "created",
    "added",
    "updated",
    "submitted",
    "sent",
    "posted",
    "success",
    "committed",
    "inserted",
    "enregistre",
    "sauvegarde",
    "cree",
    "ajoute",
    "envoye",
    "succes",
    "reussi",
    "gespeichert",
    "guardad",
    "salvat",
    "opgeslagen",
];

const REASONS: &str = "exceed exhaust insufficient duplicate declined cancelled canceled conflict expired unknown \
    rollback rolled depasse epuise insuffisant doublon annule conflit expire inconnu introuvable aucun";

/// Lower case, without accents, with single spaces and plain punctuation.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut add = |letter: char| match letter {
        _ if letter.is_whitespace() => folded.extend((!folded.is_empty() && !folded.ends_with(' ')).then_some(' ')),
        '’' | '‘' => folded.push('\''),
        '–' | '—' | '−' => folded.push('-'),
        'œ' => folded.push_str("oe"),
        'æ' => folded.push_str("ae"),
        other => folded.push(other),
    };
    for sign in text.chars() {
        // Every line of a screen comes through here many times, and most of it needs no tables.
        if sign.is_ascii() {
            add(sign.to_ascii_lowercase());
        } else {
            sign.nfkd().filter(|letter| !is_combining_mark(*letter)).flat_map(char::to_lowercase).for_each(&mut add);
        }
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// As [`fold`], without the signs that show nothing, such as the one that Edge has in its name. Stored names are filed
/// under `fold`, which therefore keeps them.
pub fn fold_title(title: &str) -> String {
    fold(
        &title.replace(
            ['\u{ad}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{202a}', '\u{202c}', '\u{2060}', '\u{feff}'],
            "",
        ),
    )
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn without_accents(text: &str) -> String {
    text.nfd().filter(|letter| !is_combining_mark(*letter)).collect()
}

/// Accents joined to their letters, as keyboards give them. Some systems save them apart.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// A label without the colon or the "required" star that ends it.
pub fn bare_label(label: &str) -> &str {
    label
        .trim_end_matches(|letter: char| letter.is_whitespace() || matches!(letter, ':' | '*'))
        .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '*')
}

/// Whether two spellings name one parameter: `duree` and `Durée :` do.
pub fn same_name(a: &str, b: &str) -> bool {
    fold(bare_label(a)) == fold(bare_label(b))
}

/// The same for a control's caption, whose final dots only say that a dialog follows.
pub fn same_caption(a: &str, b: &str) -> bool {
    let plain = |text: &str| text.trim().trim_end_matches(['.', '…']).to_owned();
    same_name(a, b) || (!plain(a).is_empty() && same_name(&plain(a), &plain(b)))
}

/// What stays the same between two readings of one caption: no spaces or final dots, and one sign for `l` and `I`.
pub fn match_key(text: &str) -> String {
    let folded = fold(bare_label(text));
    // A blurred colon is read as a semicolon.
    let letters = folded.trim_end_matches(['.', ';', ' ']).chars().filter(|letter| *letter != ' ');
    let match_key: String = letters.map(|letter| if matches!(letter, 'l' | '|') { 'i' } else { letter }).collect();
    if match_key.is_empty() { folded } else { match_key }
}

/// From 0 to 1: the share of characters that need no edit to turn one text into the other.
pub fn similarity(a: &str, b: &str) -> f32 {
    strsim::normalized_levenshtein(&match_key(a), &match_key(b)) as f32
}

/// How many characters must be changed, added or dropped to turn one text into the other.
pub fn edits(a: &str, b: &str) -> usize {
    strsim::levenshtein(a, b)
}

/// Each place in `text`, its ends included, that is not inside a word or a number.
pub fn word_edges(text: &str) -> Vec<usize> {
    let inside_word =
        |at: usize| text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric);
    (0..=text.len()).filter(|at| text.is_char_boundary(*at) && !inside_word(*at)).collect()
}

/// The stretches of `text` that are whole words, and no longer than `longest` bytes.
pub fn word_spans(text: &str, longest: usize) -> Vec<Range<usize>> {
    let edges = word_edges(text);
    let from = |start: usize| edges.iter().filter(move |end| (start + 1..=start + longest).contains(end));
    let spans = edges.iter().flat_map(|start| from(*start).map(|end| *start..*end));
    spans.filter(|span| text[span.clone()].trim().len() == span.len()).collect()
}

/// Whether `words` stand in `text`, whole.
pub fn has_words(text: &str, words: &str) -> bool {
    let wanted = match_key(words);
    word_spans(text, words.len() * 2 + 2).into_iter().any(|span| match_key(&text[span]) == wanted)
}

pub fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// The words of `text` that speak of a failure or negate it.
pub fn failure_words(text: &str) -> Vec<&'static str> {
    let folded = fold(text);
    let words: Vec<&str> = folded.split(|letter: char| !letter.is_alphanumeric() && letter != '\'').collect();
    FAILURE_WORDS.into_iter().filter(|word| words.contains(word)).collect()
}

/// Whether `text` names a failure, and does not merely hold a "not".
pub fn speaks_of_error(text: &str) -> bool {
    failure_words(text).iter().any(|word| !matches!(*word, "not" | "non" | "pas"))
}

/// Whether `text` holds a failure, or one of the reasons for which records are refused.
pub fn speaks_of_refusal(text: &str) -> bool {
    let is_reason = |word: &str| REASONS.split_whitespace().any(|start| word.starts_with(start));
    !failure_words(text).is_empty() || fold(text).split(|sign: char| !sign.is_alphabetic()).any(is_reason)
}

/// Whether a clause of `text` says that something was saved, whatever went wrong in the others.
pub fn admits_saving(text: &str) -> bool {
    let clauses = fold(text).replace(" but ", ",").replace(" mais ", ",");
    clauses.split([',', ';', '.', ':']).any(|clause| speaks_of_saving(clause) && failure_words(clause).is_empty())
}

pub fn speaks_of_saving(text: &str) -> bool {
    // « Enregistré » says so, and « Enregistrer » does not.
    let is_ending = |rest: &str| ["", "e", "s", "es", "o", "a", "ful", "fully"].contains(&rest);
    let is_it = |word: &str| SAVING_WORDS.iter().any(|start| word.strip_prefix(start).is_some_and(is_ending));
    fold(text).split(|sign: char| !sign.is_alphabetic()).any(is_it)
}

/// Text from a screen or a file, made safe to print on one line of a terminal.
pub fn one_line(text: &str) -> String {
    let visible = |letter: char| match letter {
        '\n' | '\u{2028}' | '\u{2029}' => '↵',
        '\t' => '⇥',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if letter.is_control() => '\u{fffd}',
        _ => letter,
    };
    let text = if crate::lines::is_packed(text) { &crate::lines::in_words(text) } else { text };
    text.chars().map(visible).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_accents_spaces_and_a_final_colon() {
        for spelling in ["duree", " DURÉE ", "Durée\u{a0}:", "Dure\u{301}e:", "Durée *"] {
            assert!(same_name(spelling, "Durée :"), "{spelling}");
        }
        assert!(!same_name("durees", "Durée :"));
    }

    #[test]
    fn skeletons_forgive_only_what_looks_alike() {
        assert_eq!(match_key("Save As…"), match_key("Save As..."));
        assert_eq!(match_key("lmprimer"), match_key("Imprimer"));
        assert_ne!(match_key("Save"), match_key("Don't save"));
        assert_ne!(match_key("FAC-1033"), match_key("FAC-1038"));
        assert_ne!(match_key("12,50"), match_key("1250"));
        assert_ne!(match_key("…"), match_key(""));
    }

    #[test]
    fn failure_words_are_whole_words() {
        assert_eq!(failure_words("Échec : la fiche n'a pas été créée"), ["pas", "echec"]);
        assert!(failure_words("Note saved; password noted").is_empty());
    }

    #[test]
    fn a_save_is_told_from_its_button_and_from_its_failure() {
        assert!(
            speaks_of_saving("Fiche enregistrée") && !speaks_of_saving("Enregistrer") && !speaks_of_saving("Sentence")
        );
        assert!(admits_saving("Record 2 saved, but printing failed") && !admits_saving("Error: it was not saved"));
    }

    #[test]
    fn printed_text_cannot_forge_a_line() {
        assert_eq!(one_line("a\n✓ b\x1b[2J"), "a↵✓ b\u{fffd}[2J");
    }
}
