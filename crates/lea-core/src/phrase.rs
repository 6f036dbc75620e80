//! Looking for a wording in text read from a screen: whole words, without case, accents or punctuation.

use crate::text::{edits, fold};
use serde::Deserialize;

/// How many words `..` may stand for.
const LONGEST_GAP: usize = 12;
/// In a phrase of this many words, each long one may have a letter misread.
const FORGIVING_WORDS: usize = 3;
const LONG_WORD: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(Vec<String>);

/// Words that follow each other. `delet*` is any word that starts so, and `..` stands for a few words or none.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Phrase(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Word(String),
    Stem(String),
    Gap,
}

impl Words {
    pub fn of(text: &str) -> Self {
        // Most fonts draw l and I alike, and some O and 0.
        let plain = |word: &str| match word.contains(char::is_alphabetic) {
            true => word.replace('l', "i").replace('0', "o").replace('ß', "ss"),
            false => word.to_owned(),
        };
        Self(
            fold(text).split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty()).map(plain).collect(),
        )
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether it has `word`, or a misreading or a plural of it.
    pub fn has(&self, word: &str) -> bool {
        let is_it = |own: &String, word: &String| {
            is_alike(own, word) || own.trim_end_matches('s') == word.trim_end_matches('s')
        };
        Words::of(word).0.iter().all(|word| self.0.iter().any(|own| is_it(own, word)))
    }

    pub fn has_any(&self, phrases: &[Phrase]) -> bool {
        phrases.iter().any(|phrase| phrase.is_in(self))
    }

    /// Whether one of `phrases` is the whole text.
    pub fn is_any(&self, phrases: &[Phrase]) -> bool {
        phrases.iter().any(|phrase| phrase.starts(&self.0, &mut |rest| rest == 0))
    }

    /// With a blank wherever one of `phrases` stands.
    pub fn without(&self, phrases: &[Phrase]) -> Self {
        let mut words = self.0.clone();
        for (phrase, start) in phrases.iter().flat_map(|phrase| (0..self.count()).map(move |start| (phrase, start))) {
            phrase.starts(&self.0[start..], &mut |rest| {
                words[start..self.count() - rest].fill(String::new());
                true
            });
        }
        Self(words)
    }

    /// From 0 to 1: how many of the shorter text's words the other has too. Numbers and short words do not count.
    pub fn shared_with(&self, other: &Words) -> f32 {
        let [own, others] = [self, other].map(|words| {
            let is_telling = |word: &&String| word.len() >= 3 && word.chars().all(char::is_alphabetic);
            words.0.iter().filter(is_telling).collect::<std::collections::BTreeSet<_>>()
        });
        let (few, many) = if own.len() <= others.len() { (own, others) } else { (others, own) };
        let is_shared = |word: &&&String| many.iter().any(|other| is_alike(word, other));
        match (few.len(), many.len()) {
            (0, count) => f32::from(count == 0),
            // A title alone says little of a long message.
            (count, most) => few.iter().filter(is_shared).count() as f32 / count.max(most.min(4)) as f32,
        }
    }
}

impl IntoIterator for Words {
    type Item = String;
    type IntoIter = std::vec::IntoIter<String>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Phrase {
    pub fn is_in(&self, words: &Words) -> bool {
        (0..words.count()).any(|start| self.starts(&words.0[start..], &mut |_| true))
    }

    /// Whether `words` start with the phrase, in a way that `accepts` the number of words left over.
    fn starts(&self, words: &[String], accepts: &mut dyn FnMut(usize) -> bool) -> bool {
        // Nearly every phrase fails on its first word.
        if self.0[0] != Part::Gap && !words.first().is_some_and(|word| self.fits(&self.0[0], word)) {
            return false;
        }
        // Where in `words` the parts so far may end.
        let mut ends = vec![0];
        for part in &self.0 {
            let fits = |word: &String| self.fits(part, word);
            ends = match part {
                Part::Gap => {
                    let is_reached = |end: &usize| ends.iter().any(|from| (*from..=from + LONGEST_GAP).contains(end));
                    (0..=words.len()).filter(is_reached).collect()
                }
                _ => ends.iter().filter(|end| words.get(**end).is_some_and(fits)).map(|end| end + 1).collect(),
            };
            if ends.is_empty() {
                return false;
            }
        }
        ends.into_iter().any(|end| accepts(words.len() - end))
    }

    fn fits(&self, part: &Part, word: &str) -> bool {
        match part {
            Part::Word(own) => own == word || (self.0.len() >= FORGIVING_WORDS && is_alike(own, word)),
            Part::Stem(stem) => word.starts_with(stem),
            Part::Gap => true,
        }
    }
}

fn is_alike(a: &str, b: &str) -> bool {
    // One edit cannot change both ends, and those are quicker to compare.
    let shares_an_end = || a.chars().next() == b.chars().next() || a.chars().next_back() == b.chars().next_back();
    a == b || (a.len() >= LONG_WORD && a.len().abs_diff(b.len()) <= 1 && shares_an_end() && edits(a, b) <= 1)
}

impl TryFrom<String> for Phrase {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut parts = Vec::new();
        for piece in text.split_whitespace() {
            let mut words = Words::of(piece).0;
            let stem = words.pop_if(|_| piece.ends_with('*'));
            parts.extend(words.into_iter().map(Part::Word).chain(stem.map(Part::Stem)));
            parts.extend((piece == "..").then_some(Part::Gap));
        }
        let has_words = parts.iter().any(|part| *part != Part::Gap);
        if has_words { Ok(Self(parts)) } else { Err(format!("« {text} » holds no word")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn phrase(text: &str) -> Phrase {
        text.to_owned().try_into().unwrap()
    }

    #[test]
    fn only_whole_words_match() {
        for (wanted, text, is_in) in [
            ("envoyer", "Éléments envoyés", false),
            ("send", "Resend", false),
            ("ok", "0K", true),
            ("don't save", "DON’T SAVE…", true),
            ("supprim* .. compte", "Supprimez votre compte", true),
            ("user account control", "User Accouut ControI", true),
            ("user account control", "User control", false),
        ] {
            assert_eq!(phrase(wanted).is_in(&Words::of(text)), is_in, "{wanted} in {text}");
        }
        assert!(Phrase::try_from(" .. !".to_owned()).is_err());
    }

    #[test]
    fn a_text_holds_any_phrase_made_from_it_until_that_is_taken_out() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let words: Vec<String> =
                (0..random.usize(1..12)).map(|index| format!("w{}", "x".repeat(index * 2))).collect();
            let (text, start) = (Words::of(&words.join(", ")), random.usize(..words.len()));
            let end = random.usize(start..words.len());
            let mut parts: Vec<&str> = words[start..=end].iter().map(String::as_str).collect();
            (1..end - start).filter(|_| random.bool()).for_each(|index| parts[index] = "..");
            let made = [phrase(&parts.join(" "))];
            assert!(text.has_any(&made) && !text.without(&made).has_any(&made), "{parts:?}");
            assert_eq!(text.is_any(&made), start == 0 && end + 1 == words.len());
        }
    }
}
