//! Text with holes: `Invoice {#} saved for {Client}`.

pub mod binding;

use crate::text::{failure_words, fold, fold_title, match_key, same_name, word_edges, word_spans};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// `{#}` stands for a number, date or time, `{*}` for anything, and `{Name}` for a parameter's value.
/// A brace that is meant as text is doubled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Number,
    Anything,
    Parameter(String),
}

/// Day and month names count as part of a date when a number stands beside them.
const CALENDAR: &str = "january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday \
    mon tue wed thu fri sat sun am pm janvier fevrier mars avril mai juin juillet aout septembre octobre novembre \
    decembre janv fevr avr juil lundi mardi mercredi jeudi vendredi samedi dimanche lun mer jeu ven sam dim";

/// Counters and dates are matched with each of their words cut down to this sign.
const NUMBER: char = '\u{1}';

/// Whether `text` only names days or months, which change with the date.
pub fn names_a_date(text: &str) -> bool {
    let folded = fold(text);
    let mut words = folded.split(|sign: char| !sign.is_alphabetic()).filter(|word| !word.is_empty()).peekable();
    !text.contains(char::is_numeric)
        && words.peek().is_some()
        && words.all(|word| CALENDAR.split(' ').any(|name| name == word))
}

impl Pattern {
    /// Any text that contains `fragment`.
    pub fn containing(fragment: &str) -> Self {
        Self(vec![Part::Anything, Part::Text(fragment.to_owned()), Part::Anything])
    }

    pub fn anything() -> Self {
        Self(vec![Part::Anything])
    }

    /// Opens holes in `text` where it shows a number or one of `values`, given as (parameter, value).
    pub fn learn(text: &str, values: &[(String, String)]) -> Self {
        let mut values: Vec<_> = values.iter().filter(|(_, value)| value.chars().any(char::is_alphanumeric)).collect();
        values.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let whole = Self(vec![Part::Text(text.to_owned())]);
        let Self(parts) = values.iter().fold(whole, |pattern, (name, value)| pattern.opened(name, value));
        Self(open_holes(open_holes(parts, &Part::Anything, find_code), &Part::Number, find_number))
    }

    /// What `texts` all begin and end with, in whole words, with a hole between. It is then learnt as by `learn`.
    pub fn common(texts: &[&str], values: &[(String, String)]) -> Self {
        let words: Vec<Vec<&str>> = texts.iter().map(|text| text.split_whitespace().collect()).collect();
        let Some(shortest) = words.iter().min_by_key(|own| own.len()) else { return Self::anything() };
        let count = shortest.len();
        let head = (0..count).take_while(|at| words.iter().all(|own| own[*at] == shortest[*at])).count();
        let ends_alike = |back: &usize| words.iter().all(|own| own[own.len() - back] == shortest[count - back]);
        let tail = (1..=count - head).take_while(ends_alike).count();
        let [head, tail] =
            [&shortest[..head], &shortest[count - tail..]].map(|own| Self::learn(&own.join(" "), values).0);
        Self([head, vec![Part::Anything], tail].concat())
    }

    /// As `learn`, with a hole for the parameter `name` at `span` of `text`.
    pub fn learn_around(text: &str, span: Range<usize>, name: &str, values: &[(String, String)]) -> Self {
        let [before, after] = [&text[..span.start], &text[span.end..]].map(|part| Self::learn(part, values).0);
        Self([before, vec![Part::Parameter(name.to_owned())], after].concat())
    }

    /// What fills the hole of `name` in a line read from pixels, if the line fits in just one way.
    pub fn capture(&self, line: &str, name: &str, values: &[(String, String)]) -> Option<Range<usize>> {
        let hole = self.0.iter().position(|part| matches!(part, Part::Parameter(own) if same_name(own, name)))?;
        self.matches_reading(line, values).then_some(())?;
        let (before, after) = (Self(self.0[..hole].to_vec()), Self(self.0[hole + 1..].to_vec()));
        let (budget, edges) = (self.budget(), word_edges(line));
        let starts = edges.iter().filter_map(|at| Some((before.misreadings(&line[..*at], budget)?, *at)));
        let ends: Vec<_> =
            edges.iter().filter_map(|at| Some((after.misreadings(&line[*at..], budget)?, *at))).collect();
        let mut fits: Vec<_> =
            starts.flat_map(|(first, start)| ends.iter().map(move |(last, end)| (first + last, start, *end))).collect();
        fits.retain(|(_, start, end)| start < end && line[*start..*end].trim().len() == end - start);
        fits.sort_unstable();
        // A unit is too short to be misread: « 2 g » is not « 2 mg ».
        let next = after.0.first().and_then(|part| if let Part::Text(text) = part { first_word(text) } else { None });
        let unit = next.filter(|word| word.chars().count() <= 3);
        fits.retain(|(_, _, end)| {
            unit.is_none() || !line[..*end].ends_with(char::is_numeric) || first_word(&line[*end..]) == unit
        });
        let (cost, start, end) = *fits.first()?;
        (cost <= budget && fits.get(1).is_none_or(|rival| rival.0 > cost)).then_some(start..end)
    }

    /// With a hole for `name` wherever its fixed text shows `value`.
    pub fn opened(&self, name: &str, value: &str) -> Self {
        Self(open_holes(self.0.clone(), &Part::Parameter(name.to_owned()), |text| find_value(text, value)))
    }

    /// With each of `values` in the place of its hole.
    pub fn filled(&self, values: &[(String, String)]) -> Self {
        let fill = |part: &Part| {
            let value = values.iter().find(|(name, _)| matches!(part, Part::Parameter(own) if same_name(own, name)));
            value.map_or_else(|| part.clone(), |(_, value)| Part::Text(value.clone()))
        };
        Self(self.0.iter().map(fill).collect())
    }

    /// A hole that gets no new name stands for anything.
    pub fn renamed(&self, rename: &dyn Fn(&str) -> Option<String>) -> Self {
        let renamed = |part: &Part| match part {
            Part::Parameter(name) => rename(name).map_or(Part::Anything, Part::Parameter),
            _ => part.clone(),
        };
        Self(self.0.iter().map(renamed).collect())
    }

    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| if let Part::Parameter(name) = part { Some(name.as_str()) } else { None })
    }

    /// Whether `line` holds a counter where the pattern has a hole for one. A date, a time and the 1 of « 1 row
    /// saved » may be the same twice.
    pub fn counts_in(&self, line: &str) -> bool {
        let numbers = |text: &str| -> Vec<String> {
            let (mut rest, mut all) = (text, Vec::new());
            while let Some((start, end)) = find_number(rest) {
                all.push(rest[start..end].to_owned());
                rest = &rest[end..];
            }
            all
        };
        let fixed = numbers(&self.fixed_text());
        let is_counter = |number: &String| {
            number != "1" && number.bytes().all(|sign| sign.is_ascii_digit()) && !fixed.contains(number)
        };
        self.0.contains(&Part::Number) && numbers(line).iter().any(is_counter)
    }

    /// How many letters the pattern fixes. With few, only its parameters can make it distinctive.
    pub fn letters(&self) -> usize {
        self.fixed_text().chars().filter(|letter| letter.is_alphabetic()).count()
    }

    /// Matches an exact text, such as a title. Case, accents and spaces do not count.
    pub fn matches(&self, text: &str) -> bool {
        self.misreadings(text, 0).is_some()
    }

    /// Matches a line read from pixels, forgiving a misread letter in a long one. A hole never hides a
    /// "not" or an "error", and a pattern that is nearly all holes must show the values themselves.
    pub fn matches_reading(&self, line: &str, values: &[(String, String)]) -> bool {
        let own: Vec<&str> = (values.iter())
            .filter(|(name, _)| self.parameters().any(|used| used == name))
            .map(|(_, value)| value.as_str())
            .collect();
        let allowed = failure_words(&format!("{} {}", self.fixed_text(), own.join(" ")));
        let shown = match_key(line);
        self.fits_reading(line)
            && failure_words(line).iter().all(|word| allowed.contains(word))
            && (self.letters() >= 3 || own.iter().all(|value| shown.contains(&match_key(value))))
    }

    /// Whether this is one value alone, and `cell` shows its start, as a narrow column does. Its last letter may be half drawn.
    pub fn starts_in_cell(&self, cell: &str, values: &[(String, String)]) -> bool {
        let mut start = match_key(cell.trim_end_matches(['…', '.']));
        start.pop();
        let is_cut = |name: &str| values.iter().any(|(own, value)| own == name && match_key(value).starts_with(&start));
        self.0.len() == 1
            && start.chars().filter(|sign| sign.is_alphabetic()).count() >= 6
            && self.parameters().any(is_cut)
    }

    /// The same, whatever its holes hold.
    pub fn fits_reading(&self, line: &str) -> bool {
        self.misreadings(line, self.budget()).is_some()
    }

    fn budget(&self) -> u8 {
        (self.letters() / 8).min(2) as u8
    }

    fn fixed_text(&self) -> String {
        let texts = self.0.iter().filter_map(|part| if let Part::Text(text) = part { Some(&**text) } else { None });
        texts.collect::<Vec<_>>().join(" ")
    }

    /// The edits needed to make `text` fit, if within `budget`. A changed letter costs 1, a lost or extra one 2,
    /// so that no budget lets "in" or "un" slip in front of a word.
    fn misreadings(&self, text: &str, budget: u8) -> Option<u8> {
        let has_numbers = self.0.contains(&Part::Number);
        let seen = signs(text, has_numbers);
        let mut cost: Vec<u8> = (0..=seen.len()).map(|skipped| (skipped * 2).min(255) as u8).collect();
        for part in &self.0 {
            match part {
                Part::Text(fixed) => {
                    for wanted in signs(fixed, false) {
                        advance(&mut cost, &seen, wanted, has_numbers);
                    }
                }
                Part::Number => {
                    absorb(&mut cost, &seen, |sign| // 1 and 0 are the same glyphs as l and O in many fonts.
                    sign == NUMBER || sign.is_ascii_digit() || ".,:/-+io\u{fffd}".contains(sign))
                }
                Part::Anything | Part::Parameter(_) => absorb(&mut cost, &seen, |_| true),
            }
        }
        cost.last().copied().filter(|cost| *cost <= budget)
    }
}

fn first_word(text: &str) -> Option<String> {
    let word = text.split_whitespace().next()?.trim_end_matches(['.', ',', ';', ')']);
    Some(match_key(word)).filter(|word| !word.is_empty())
}

fn signs(text: &str, mark_numbers: bool) -> Vec<char> {
    let (mut rest, mut marked) = (text, String::new());
    while let Some((start, end)) = find_number(rest).filter(|_| mark_numbers) {
        // Digits stay, for the fixed text may hold some; only the words of a date are replaced.
        marked.push_str(&rest[..start]);
        marked.extend(rest[start..end].chars().map(|sign| if sign.is_alphabetic() { NUMBER } else { sign }));
        rest = &rest[end..];
    }
    let folded = fold_title(&(marked + rest));
    folded.chars().filter(|sign| *sign != ' ').map(|sign| if matches!(sign, 'l' | '|') { 'i' } else { sign }).collect()
}

/// With `counts`, an `s` comes and goes freely: "1 row saved" turns into "2 rows saved".
fn advance(cost: &mut [u8], seen: &[char], wanted: char, counts: bool) {
    let slip = |sign: char| if counts && sign == 's' { 0 } else { 2 };
    let mut diagonal = cost[0];
    cost[0] = cost[0].saturating_add(slip(wanted));
    for (index, sign) in seen.iter().enumerate() {
        let changed = diagonal.saturating_add(u8::from(*sign != wanted));
        diagonal = cost[index + 1];
        cost[index + 1] =
            changed.min(diagonal.saturating_add(slip(wanted))).min(cost[index].saturating_add(slip(*sign)));
    }
}

fn absorb(cost: &mut [u8], seen: &[char], fits: impl Fn(char) -> bool) {
    for (index, sign) in seen.iter().enumerate() {
        if fits(*sign) {
            cost[index + 1] = cost[index + 1].min(cost[index]);
        }
    }
}

fn open_holes(parts: Vec<Part>, hole: &Part, find: impl Fn(&str) -> Option<(usize, usize)>) -> Vec<Part> {
    let mut opened = Vec::new();
    for part in parts {
        let Part::Text(text) = part else {
            opened.push(part);
            continue;
        };
        let mut rest = text.as_str();
        while let Some((start, end)) = find(rest) {
            opened.extend([Part::Text(rest[..start].to_owned()), hole.clone()]);
            rest = &rest[end..];
        }
        opened.push(Part::Text(rest.to_owned()));
    }
    opened.retain(|part| *part != Part::Text(String::new()));
    opened.dedup_by(|a, b| *a == Part::Number && a == b);
    opened
}

/// The first place where `value` stands in `text` as whole words, allowing for a misread letter in a long one.
fn find_value(text: &str, value: &str) -> Option<(usize, usize)> {
    let wanted = match_key(value);
    let spans = word_spans(text, value.len() * 2 + 2).into_iter();
    let scored =
        spans.map(|Range { start, end }| (strsim::levenshtein(&match_key(&text[start..end]), &wanted), start, end));
    let (edits, start, end) = scored.min()?;
    // Another ending makes another word, as « Enregistré » is of « Enregistrer ».
    let found = match_key(&text[start..end]);
    let is_inflected = found.starts_with(&wanted) || wanted.starts_with(&found);
    (edits <= usize::from(wanted.len() >= 6 && value.contains(char::is_alphabetic) && !is_inflected))
        .then_some((start, end))
}

/// The first word that mixes letters and digits freely, as a generated reference such as `7F3A9C` does.
fn find_code(text: &str) -> Option<(usize, usize)> {
    let is_code = |word: &&str| {
        word.len() >= 5
            && word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count()
                >= 2
    };
    let word = text.split(|sign: char| !sign.is_ascii_alphanumeric()).find(is_code)?;
    text.find(word).map(|start| (start, start + word.len()))
}

/// The first run of digits, with the separators and calendar words that belong to it.
fn find_number(text: &str) -> Option<(usize, usize)> {
    let class = |sign: char| (sign.is_alphabetic(), sign.is_ascii_digit());
    let mut tokens: Vec<(usize, usize)> = Vec::new();
    for (at, sign) in text.char_indices() {
        match tokens.last_mut() {
            Some((start, end)) if text[*start..].starts_with(|first| class(first) == class(sign)) => {
                *end += sign.len_utf8()
            }
            _ => tokens.push((at, at + sign.len_utf8())),
        }
    }
    let word = |index: usize| &text[tokens[index].0..tokens[index].1];
    let is_misread = |index: usize| {
        let (start, end) = tokens[index];
        matches!(word(index), "l" | "O")
            && !text[end..].starts_with(['\'', '’'])
            && !text[..start].ends_with(['\'', '’'])
    };
    let digits = |index: usize| word(index).starts_with(|sign: char| sign.is_ascii_digit()) || is_misread(index);
    let dated = |index: usize| digits(index) || CALENDAR.split(' ').any(|name| name == fold(word(index)));
    let joins = |index: usize| word(index).chars().all(|sign| sign.is_whitespace() || ".,:/-".contains(sign));
    let mut first = (0..tokens.len()).find(|index| digits(*index))?;
    let mut last = first;
    while first >= 2 && joins(first - 1) && dated(first - 2) {
        first -= 2;
    }
    while last + 2 < tokens.len() && joins(last + 1) && dated(last + 2) {
        last += 2;
    }
    Some((tokens[first].0, tokens[last].1))
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) => out.write_str(&text.replace('{', "{{").replace('}', "}}")),
            Part::Number => out.write_str("{#}"),
            Part::Anything => out.write_str("{*}"),
            Part::Parameter(name) => write!(out, "{{{name}}}"),
        })
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let (mut parts, mut rest) = (Vec::new(), source.as_str());
        while let Some(sign) = rest.chars().next() {
            if sign == '{' && !rest.starts_with("{{") {
                let (name, after) = rest[1..].split_once('}').ok_or(format!("`{source}` has a `{{` with no `}}`"))?;
                parts.push(match name {
                    "#" => Part::Number,
                    "*" => Part::Anything,
                    name => Part::Parameter(name.to_owned()),
                });
                rest = after;
                continue;
            }
            match parts.last_mut() {
                Some(Part::Text(text)) => text.push(sign),
                _ => parts.push(Part::Text(sign.into())),
            }
            let doubled = rest.starts_with("{{") || rest.starts_with("}}");
            rest = &rest[sign.len_utf8() + usize::from(doubled)..];
        }
        Ok(Self(parts))
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> String {
        pattern.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_texts_have_in_common_matches_each_of_them() {
        let titles = ["New Customer", "New Customer - H ()", "New Customer - Harbour Dental ()"];
        assert_eq!(Pattern::common(&titles, &[]).to_string(), "New Customer{*}");
        assert_eq!(Pattern::common(&["Untitled - Mail", "Re: M - Mail"], &[]).to_string(), "{*}- Mail");

        let (mut random, words) = (fastrand::Rng::with_seed(5), ["New", "patient", "-", "12", "Noël"]);
        for _ in 0..500 {
            let mut text = || (0..random.usize(..5)).map(|_| words[random.usize(..5)]).collect::<Vec<_>>().join(" ");
            let texts = [text(), text(), text()];
            let pattern = Pattern::common(&texts.each_ref().map(String::as_str), &[]);
            assert!(texts.iter().all(|text| pattern.matches(text)), "{pattern} {texts:?}");
        }
    }

    #[test]
    fn a_value_with_another_ending_is_no_hole() {
        assert_eq!(Pattern::learn("Fichier enregistré", &client("Enregistrer")).to_string(), "Fichier enregistré");
        assert_eq!(Pattern::learn("Fichier Dupomt", &client("Dupont")).to_string(), "Fichier {Client}");
    }

    fn client(value: &str) -> Vec<(String, String)> {
        vec![("Client".into(), value.into())]
    }

    #[track_caller]
    fn check(taught: &str, pattern: &str, fits: &[&str], does_not: &[&str]) {
        let learnt = Pattern::learn(taught, &client("Dupont"));
        assert_eq!(learnt.to_string(), pattern);
        for line in fits {
            assert!(learnt.matches_reading(line, &client("Zoé Roy")), "{line} should fit");
        }
        for line in does_not {
            assert!(!learnt.matches_reading(line, &client("Zoé Roy")), "{line} should not fit");
        }
    }

    #[test]
    fn counters_dates_and_values_are_holes() {
        check(
            "Invoice 12 saved for DUPONT.",
            "Invoice {#} saved for {Client}.",
            &["Invoice 1 304 saved for Zoé Roy.", "lnvoice 7 saved for Zoe Roy."],
            &["Invoice 13 deleted for Zoé Roy.", "Saved"],
        );
        check("Créé le 3 mars 2026 à 10:42", "Créé le {#} à {#}", &["Créé le 25 décembre 2027 à 09:05"], &["Créé"]);
        check("1 fiche enregistrée", "{#} fiche enregistrée", &["12 fiches enregistrées"], &["12 fiches rejetées"]);
        check("Ticket 7F3A9C filed", "Ticket {*} filed", &["Ticket BB20D1 filed"], &["Ticket BB20D1 not filed"]);
        check(
            "Order l saved",
            "Order {#} saved",
            &["Order 2 saved", "Order I saved", "Order 3\u{fffd}7 saved"],
            &["Order not saved"],
        );
        check("Duponteau {x}", "Duponteau {{x}}", &["Duponteau {x}"], &["Zoé Royeau {x}"]);
    }

    #[test]
    fn a_hole_or_a_misreading_never_hides_a_failure() {
        check("Dupont saved", "{Client} saved", &["Zoé Roy saved"], &["Zoé Roy not saved"]);
        check("The operation was successful", "The operation was successful", &[], &["The operation was unsuccessful"]);
    }

    #[test]
    fn a_hole_gives_what_fills_it() {
        for (pattern, line, value) in [
            ("Order {N} saved for {Client}.", "Order 1 304 saved for Zoé Roy.", Some("1 304")),
            ("Order {N} saved", "Order not saved", None),
            ("Order {N} saved", "Order saved", None),
            ("Solde : {N} €", "Solde: -12,50 €", Some("-12,50")),
            ("Dossier n°{N}.", "Dossier n°A-12.", Some("A-12")),
            ("Total {#} {N}", "Total 12 500 30", None),
            ("Usual dose for each adult: {N} mg", "Usual dose for each adult: 2 g", None),
        ] {
            let span = Pattern::try_from(pattern.to_owned()).unwrap().capture(line, "n", &client("Zoé Roy"));
            assert_eq!(span.map(|span| &line[span]), value, "{line}");
        }
    }

    #[test]
    fn any_number_is_taken_whole_from_the_line_that_it_was_learnt_in() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let [before, after] = [["Total: ", "N°", "Réf. ("], [" €", ").", ""]].map(|all| all[random.usize(..3)]);
            let pattern = Pattern::learn_around(&format!("{before}7{after}"), before.len()..before.len() + 1, "N", &[]);
            let groups = (0..random.usize(1..4)).map(|_| random.u32(..1000).to_string());
            let number = groups.collect::<Vec<_>>().join([" ", ",", "-", "/"][random.usize(..4)]);
            let line = format!("{before}{number}{after}");
            assert_eq!(pattern.capture(&line, "N", &[]).map(|span| &line[span]), Some(&*number), "{line}");
        }
    }

    #[test]
    fn only_a_serial_number_counts() {
        let pattern = Pattern::try_from("{#} saved for {Client}".to_owned()).unwrap().filled(&client("Roy 7"));
        let counts = ["F-7005", "2", "1", "25/12/2026", "10:42", "12,50"]
            .map(|number| pattern.counts_in(&format!("{number} saved for Roy 7")));
        assert_eq!(counts, [true, true, false, false, false, false]);
    }

    #[test]
    fn a_bare_value_must_be_the_value() {
        check("Dupont", "{Client}", &["Zoé Roy"], &["Martin"]);
    }

    #[test]
    fn every_text_fits_its_own_pattern_and_patterns_read_back() {
        let mut random = fastrand::Rng::with_seed(3);
        let pieces = ["{", "}", "é", "12", " ", "mai", "Dupont", "/", "a", "#", "*", "l", "…", "²"];
        for _ in 0..2000 {
            let text: String = (0..random.usize(0..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let pattern = Pattern::learn(&text, &client("Dupont"));
            assert!(pattern.matches(&text), "{text} against {pattern}");
            assert_eq!(Pattern::try_from(pattern.to_string()), Ok(pattern));
        }
    }
}
