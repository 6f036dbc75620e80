//! A table of data as a whole: its titles, and the cells of each row that shows.

mod cells;
mod columns;
mod header;
mod rows;
mod rules;
mod spelling;

pub use cells::{CellText, Doubt};

use crate::{ParsedScreen, Word};
use columns::Title;
use lea_core::text::match_key;
use lea_core::{Image, Point, Rect};
use rows::Level;
use rules::Rules;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct DataTable {
    titles: Vec<Title>,
    /// Between which the table lies, across the picture.
    span: Range<i32>,
    /// Where its header is, if that shows.
    pub header: Option<Rect>,
    /// Where its cells begin, end or are centred, by which its rows are known once the header has gone.
    edges: rows::Edges,
    pub rows: Vec<DataRow>,
}

#[derive(Clone, Debug)]
pub struct DataRow {
    /// Around its texts.
    pub bounds: Rect,
    cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
struct Cell {
    /// All the room that it has.
    area: Rect,
    /// A line of the table is drawn at its right.
    is_closed: bool,
    words: Vec<Word>,
    habits: cells::Habits,
}

impl DataTable {
    /// Those that show, the likeliest to be meant first. They may overlap.
    pub fn all(image: &Image, view: &ParsedScreen) -> Vec<Self> {
        let rules = Rules::of(image, view);
        let mut scored: Vec<(i32, Self)> = header::candidates(view, &rules)
            .into_iter()
            .filter_map(|(span, header)| Self::under(image, view, &rules, span, &header))
            .collect();
        // A side menu's items may happen to stand level with the rows of the table beside it.
        let titled = scored.iter().filter(|(_, own)| own.header.is_some());
        let parts: Vec<(Rect, Range<i32>)> = titled.map(|(_, own)| (own.bounds(), own.span.clone())).collect();
        scored.retain(|(_, whole)| {
            !parts.iter().any(|(part, span)| {
                let is_boxed = |x: i32| rules.is_boxed_apart(x, span, whole.bounds(), view.text_height);
                let mut others =
                    whole.titles.iter().map(|own| own.bounds.centre().x).filter(|x| !span.contains(x)).peekable();
                let shared = whole.rows.iter().filter(|row| row.bounds.overlaps(*part)).count();
                shared * 2 > whole.rows.len() && others.peek().is_some() && others.all(is_boxed)
            })
        });
        scored.sort_by_key(|(score, _)| -score);
        scored.into_iter().map(|(_, table)| table).collect()
    }

    /// The likeliest one that has a column with this title, if one is given, and that lies at `point`, likewise.
    pub fn find(image: &Image, view: &ParsedScreen, title: Option<&str>, point: Option<Point>) -> Option<Self> {
        let is_at = |own: &Self, point: Point| own.bounds().grown(view.text_height * 2).contains(point);
        let fits = |own: &Self| {
            title.is_none_or(|title| own.column(title).is_some()) && point.is_none_or(|point| is_at(own, point))
        };
        Self::all(image, view).into_iter().find(fits)
    }

    /// The same table on another picture, where it may have scrolled or have other rows.
    pub fn again(&self, image: &Image, view: &ParsedScreen) -> Self {
        let (rules, levels) = (Rules::of(image, view), rows::levels(view, &self.span));
        let found = header::find_again(&self.titles, &levels);
        let (titles, header) = found.map_or((self.titles.clone(), None), |(titles, header)| (titles, Some(header)));
        let body = match header {
            Some(header) => rows::below(view, &rules, &self.span, &levels, header.bottom(), &self.edges),
            None => rows::along(view, &rules, &self.span, &levels, &self.edges),
        };
        let edges = if body.len() > 2 { rows::Edges::of(&body) } else { self.edges.clone() };
        Self { titles, span: self.span.clone(), header, edges, rows: Vec::new() }.filled(image, view, &rules, &body)
    }

    /// An untitled column's is empty.
    pub fn titles(&self) -> Vec<&str> {
        self.titles.iter().map(|title| title.text.as_str()).collect()
    }

    pub fn column(&self, title: &str) -> Option<usize> {
        self.titles.iter().position(|own| match_key(&own.text) == match_key(title))
    }

    pub fn title_bounds(&self, column: usize) -> Rect {
        self.titles[column].bounds
    }

    pub fn bounds(&self) -> Rect {
        let all = self
            .header
            .into_iter()
            .chain(self.rows.iter().map(|row| row.bounds))
            .reduce(Rect::union)
            .unwrap_or_default();
        Rect { x: self.span.start, width: self.span.len() as i32, ..all }
    }

    /// With how well `header` explains the texts under it.
    fn under(
        image: &Image,
        view: &ParsedScreen,
        rules: &Rules,
        span: Range<i32>,
        header: &Level,
    ) -> Option<(i32, Self)> {
        let levels = rows::levels(view, &span);
        let mut body =
            rows::below(view, rules, &span, &levels, header.bounds.bottom(), &rows::Edges::of(&[vec![header.clone()]]));
        let is_data = header::is_data(image, header, &body);
        // Rows above it that were not understood would be left out without a word.
        let is_row_above = |level: &Level| {
            (1..=view.text_height * 2).contains(&(header.bounds.y - level.bounds.bottom()))
                && level.texts.len() >= 3
                && level.texts.len() * 2 > header.texts.len()
                && !header::is_lettered(level)
                && level.words.iter().any(|word| word.text.contains(char::is_numeric))
        };
        if is_data && levels.iter().any(is_row_above) {
            return None;
        } else if is_data {
            body.insert(0, vec![header.clone()]);
        }
        let extent = body.iter().flatten().map(|level| level.bounds).fold(header.bounds, Rect::union);
        let lines = rules::upright(image, view, &span, header.bounds, extent);
        let (mut titles, merit) = columns::titles(header, &body, &lines, view.text_height);
        titles.iter_mut().filter(|_| is_data).for_each(|title| title.text.clear());
        let share = if is_data || header::is_under_another(&body) { 2 } else { 3 };
        let score = body.len() as i32 * merit * share;
        let table = || {
            let (edges, header) = (rows::Edges::of(&body), (!is_data).then_some(header.bounds));
            Self { titles: header::reread(image, view, titles, &lines), span, header, edges, rows: Vec::new() }
                .filled(image, view, rules, &body)
        };
        (score > 0 && merit >= 2).then(|| (score, table()))
    }

    fn filled(mut self, image: &Image, view: &ParsedScreen, rules: &Rules, body: &[Vec<Level>]) -> Self {
        let Some(extent) = body.iter().flatten().map(|level| level.bounds).reduce(Rect::union) else { return self };
        let size = view.text_height;
        let lines = rules::upright(image, view, &self.span, self.header.unwrap_or(body[0][0].bounds), extent);
        let columns = columns::extents(&self.titles, body, &lines, &self.span, size);
        let all: Vec<Rect> =
            body.iter().filter_map(|row| row.iter().map(|level| level.bounds).reduce(Rect::union)).collect();
        for (index, bounds) in all.iter().copied().enumerate() {
            let above = index.checked_sub(1).map_or(0, |above| all[above].bottom());
            let below = all.get(index + 1).map_or(image.height(), |below| below.y);
            let room = rules.between(
                &self.span,
                bounds,
                (bounds.y - size / 3).max(above)..(bounds.bottom() + size / 3).min(below),
            );
            let cell = |(across, is_closed): &(Range<i32>, bool)| {
                let area = Rect::from_edges(across.start, room.start, across.end, room.end);
                let words =
                    view.lines.iter().flat_map(|line| &line.words).filter(|word| area.contains(word.bounds.centre()));
                Cell {
                    area,
                    is_closed: *is_closed,
                    habits: cells::Habits::default(),
                    words: words.filter(|word| word.text != "|").cloned().collect(),
                }
            };
            self.rows.push(DataRow { bounds, cells: columns.iter().map(cell).collect() });
        }
        for column in 0..columns.len() {
            let habits = cells::Habits::of(self.rows.iter().map(|row| &row.cells[column]), view);
            self.rows.iter_mut().for_each(|row| row.cells[column].habits = habits);
        }
        self
    }
}

impl DataRow {
    /// As the whole screen was read, which is enough to know the row again.
    pub fn rough(&self, column: usize) -> String {
        self.cells[column].words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The same for all its cells.
    pub fn key(&self) -> String {
        let words = self.cells.iter().flat_map(|cell| &cell.words).map(|word| word.text.as_str());
        match_key(&words.flat_map(str::chars).filter(|sign| sign.is_alphanumeric()).collect::<String>())
    }

    /// Checked against the pixels.
    pub fn read(&self, column: usize, image: &Image, view: &ParsedScreen) -> CellText {
        cells::read(&self.cells[column], image, view)
    }

    /// The text of a cell that has one line.
    pub fn line(&self, column: usize) -> Option<crate::Line> {
        let mut lines = cells::lines_of(&self.cells[column].words);
        lines.pop().filter(|_| lines.is_empty())
    }

    pub fn area(&self, column: usize) -> Rect {
        self.cells[column].area
    }
}
