//! Letters that an input method put into a field without a key that Léa could hear.

use lea_core::text::match_key;

/// `heard` with the letters that only `shown` has, if they are accented and all else agrees.
pub(crate) fn complete(heard: &str, shown: &str) -> Option<String> {
    let (mut keys, mut text, mut has_letter) = (heard.chars().peekable(), String::new(), false);
    for sign in shown.chars() {
        let is_it = |key: &char| {
            *key == sign
                || (key.is_whitespace() && sign.is_whitespace())
                || (key.is_ascii() == sign.is_ascii() && match_key(&key.to_string()) == match_key(&sign.to_string()))
        };
        // Spaces are hard to count on a screen.
        while sign.is_ascii_graphic()
            && let Some(space) = keys.next_if(|key| key.is_whitespace())
        {
            text.push(space);
        }
        match keys.next_if(is_it) {
            Some(key) => text.push(key),
            None if sign.is_whitespace() => {}
            None if sign.is_ascii() || sign == char::REPLACEMENT_CHARACTER => return None,
            None => {
                has_letter |= sign.is_alphabetic();
                text.push(sign);
            }
        }
    }
    (has_letter && keys.all(char::is_whitespace)).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_accented_letters_are_taken_from_the_screen() {
        let (mut random, words) =
            (fastrand::Rng::with_seed(9), ["Hélène", "à", "reçu", "12", "€", "Ill", "été", "Zoé"]);
        for _ in 0..300 {
            let typed =
                (0..random.usize(1..6)).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ");
            let heard: String = typed.chars().filter(char::is_ascii).collect();
            let is_missing = typed.chars().any(|sign| !sign.is_ascii() && sign.is_alphabetic());
            assert_eq!(complete(&heard, &typed), is_missing.then(|| typed.clone()));
            assert_eq!((complete(&typed, &typed), complete(&heard, &format!("{typed} x"))), (None, None));
        }
        assert_eq!([complete("12", "12 €"), complete("Lea", "Léa")], [None, None]);
    }
}
