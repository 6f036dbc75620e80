//! Which level of a picture may be a table's header.

use super::Cell;
use super::columns::Title;
use super::rows::{self, Level};
use super::rules::Rules;
use crate::{ParsedScreen, Word, background, colour_distance};
use lea_core::text::match_key;
use lea_core::{Image, Point, Rect};
use std::ops::Range;

/// Each with the span that its table would have: that of a rule under it, or the whole picture.
pub(super) fn candidates(view: &ParsedScreen, rules: &Rules) -> Vec<(Range<i32>, Level)> {
    let size = view.text_height;
    let whole = 0..view.lines.iter().map(|line| line.bounds.right() + size * 3).max().unwrap_or(0);
    let mut spans: Vec<Range<i32>> = Vec::new();
    for (_, run) in rules.within(0..i32::MAX) {
        if !spans.iter().any(|own| (own.start - run.start).abs() <= size && (own.end - run.end).abs() <= size) {
            spans.push(run.clone());
        }
    }
    let mut all = Vec::new();
    for (span, is_whole) in spans.into_iter().map(|span| (span, false)).chain([(whole, true)]) {
        let is_own = |run: &Range<i32>| (run.start - span.start).abs() <= size && (run.end - span.end).abs() <= size;
        let levels = rows::levels(view, &span);
        for (index, level) in
            levels.iter().enumerate().filter(|(_, level)| level.words.len() >= 2 && !is_lettered(level))
        {
            let under =
                rules.within(level.bounds.bottom() - 1..level.bounds.bottom() + size * 3).find(|(_, run)| is_own(run));
            // The rows of a table that has been tried are not tried as headers again.
            let is_like = |earlier: &Level| {
                earlier.texts.len() >= 2 && rows::Edges::of(&[vec![earlier.clone()]]).fit(std::slice::from_ref(level))
            };
            if (is_whole || under.is_some())
                && levels[index.saturating_sub(3)..index].iter().filter(|own| is_like(own)).count() < 2
            {
                all.push((
                    span.clone(),
                    under.map_or(level.clone(), |(y, _)| wrapped(view, rules, &span, &levels[..=index], *y)),
                ));
            }
        }
    }
    all
}

/// The last of `levels`, with those above it that share its band, which ends at `bottom`.
fn wrapped(view: &ParsedScreen, rules: &Rules, span: &Range<i32>, levels: &[Level], bottom: i32) -> Level {
    let (size, last) = (view.text_height, &levels[levels.len() - 1]);
    let top = rules.across(span, bottom - size * 6..last.bounds.y).next_back().unwrap_or(bottom - size * 6);
    let mut words = last.words.clone();
    for pair in levels.windows(2).rev().take(2) {
        if pair[0].bounds.y < top || pair[1].bounds.y - pair[0].bounds.bottom() > size * 3 / 5 || is_lettered(&pair[0])
        {
            break;
        }
        words.extend(pair[0].words.iter().cloned());
    }
    Level::of(words, size).unwrap_or_else(|| last.clone())
}

/// A spreadsheet's letters.
pub(super) fn is_lettered(level: &Level) -> bool {
    let letter = |word: &Word| word.text.parse::<char>().ok().filter(char::is_ascii_uppercase).map(u32::from);
    let follow =
        level.words.windows(2).filter(|pair| letter(&pair[0]).is_some_and(|own| Some(own + 1) == letter(&pair[1])));
    level.words.iter().all(|word| word.text.chars().count() <= 2) && follow.count() >= 2
}

/// The table has no header, and `first` is a row like the others.
pub(super) fn is_data(image: &Image, first: &Level, body: &[Vec<Level>]) -> bool {
    let is_figures =
        |word: &&Word| word.text.chars().filter(char::is_ascii_digit).count() * 2 >= word.text.chars().count();
    let is_year = |word: &&Word| word.text.parse().is_ok_and(|year: u32| (1990..2100).contains(&year));
    // A spreadsheet numbers its header too.
    let figures = first
        .words
        .iter()
        .skip(usize::from(first.words[0].text.len() <= 2))
        .filter(is_figures)
        .filter(|own| !is_year(own));
    let ground = |level: &Level| background(image, level.bounds);
    let is_drawn_alike = body.iter().take(2).any(|row| colour_distance(ground(&row[0]), ground(first)) <= 3);
    let count = figures.filter(|word| word.text.len() > 2 || is_drawn_alike).count();
    count > 0
        && (count * 4 >= first.texts.len()
            || is_drawn_alike && first.words.iter().filter(is_figures).any(|word| word.text.len() > 4))
}

/// The first row has no figures where the next ones do, and so is likelier to be the header.
pub(super) fn is_under_another(body: &[Vec<Level>]) -> bool {
    let has_figures = |row: &Vec<Level>| {
        row.iter().flat_map(|level| &level.words).skip(1).any(|word| word.text.contains(char::is_numeric))
    };
    body.len() > 2 && !has_figures(&body[0]) && body[1..].iter().take(3).all(has_figures)
}

/// Each title is read again on its own, since a line or an arrow beside it may have been taken for a letter.
pub(super) fn reread(image: &Image, view: &ParsedScreen, mut titles: Vec<Title>, lines: &[i32]) -> Vec<Title> {
    for title in titles.iter_mut().filter(|title| !title.text.is_empty()) {
        let is_sure = title.words.iter().all(|word| word.confidence >= 0.9);
        if !is_sure || lines.iter().any(|x| (title.bounds.x - 1..title.bounds.right() + 1).contains(x)) {
            let left =
                lines.iter().rfind(|x| **x < title.bounds.centre().x).map_or(0, |x| x + 2).max(title.bounds.x - 2);
            let right = lines
                .iter()
                .find(|x| **x > title.bounds.centre().x)
                .map_or(image.width(), |x| x - 1)
                .min(title.bounds.right() + 2);
            let area = Rect::from_edges(left, title.bounds.y - 2, right, title.bounds.bottom() + 2);
            let read = super::cells::read(
                &Cell { area, is_closed: false, words: Vec::new(), habits: Default::default() },
                image,
                view,
            );
            title.text = if read.doubt.is_none() && !read.text.is_empty() { read.text } else { title.text.clone() };
        }
        title.text = title.text.split(' ').map(super::spelling::as_title).collect::<Vec<_>>().join(" ");
    }
    titles
}

/// Where `titles` stand among `levels`, and the whole header, if most of them show.
pub(super) fn find_again(titles: &[Title], levels: &[Level]) -> Option<(Vec<Title>, Rect)> {
    let is_it = |word: &Word, wanted: &Word| match_key(&word.text) == match_key(&wanted.text);
    let named = titles.iter().filter(|title| !title.text.is_empty()).count();
    levels.iter().find_map(|level| {
        let (mut rest, mut shift, mut found) = (&level.words[..], Point::default(), Vec::new());
        let moved = |title: &Title| {
            // That of a wrapped title which stands on its lowest line.
            let wanted = title.words.iter().rev().max_by_key(|word| word.bounds.centre().y / word.bounds.height.max(1));
            if let Some((at, wanted)) =
                wanted.and_then(|wanted| Some((rest.iter().position(|word| is_it(word, wanted))?, wanted)))
            {
                (shift, rest) = (rest[at].bounds.origin() - wanted.bounds.origin(), &rest[at + 1..]);
                found.push(title.bounds.moved(shift));
            }
            let words =
                title.words.iter().map(|word| Word { bounds: word.bounds.moved(shift), ..word.clone() }).collect();
            Title { text: title.text.clone(), bounds: title.bounds.moved(shift), words }
        };
        let titles: Vec<Title> = titles.iter().map(moved).collect();
        (found.len() >= 2 && found.len() * 10 >= named * 6)
            .then(|| (titles, found.into_iter().fold(level.bounds, Rect::union)))
    })
}
