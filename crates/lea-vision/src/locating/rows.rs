//! Choosing a row of a table or list, or an item of a menu, by its text.

use super::anchors::AnchorMatches;
use super::result::{Found, Miss};
use super::text_index::{TextIndex, is_stacked};
use crate::DataTable;
use crate::colour::contrast;
use crate::controls::quantile;
use crate::parsed_screen::{is_inside, same_column, same_row};
use crate::{Extent, Line, Ocr, ParsedScreen, Word};
use lea_core::text::{digits, match_key, similarity};
use lea_core::{Element, Image, Rect, Role, Target};

/// The cells among which a row is chosen.
pub struct Column<'a> {
    page: TextIndex<'a>,
    /// From top to bottom.
    pub cells: Vec<Line>,
    pub header: Option<Rect>,
    /// A cell may say more than the value.
    has_details: bool,
    /// The header of the cell to click, or empty.
    clicked: String,
}

impl<'a> Column<'a> {
    /// The column or list that `target` was taught in. Once its header has scrolled away, it is the one that
    /// lines up with `earlier`, one of its cells.
    pub fn find(image: &'a Image, view: &'a ParsedScreen, target: &Target, earlier: Option<Rect>) -> Self {
        let page = TextIndex::new(image, view);
        let mut titles = if target.label.is_empty() { Vec::new() } else { page.roughly(&target.label) };
        if titles.is_empty() && target.label.len() >= 4 {
            // A header's frame may swallow its first letter, when it is taught or now.
            let lacks_first = |a: &str, b: &str| a.chars().skip(1).eq(b.chars());
            let (wanted, near) = (match_key(&target.label), page.nearly(&target.label, &[]).into_iter());
            let clipped = near.filter(|title| {
                lacks_first(&match_key(&title.text), &wanted) || lacks_first(&wanted, &match_key(&title.text))
            });
            titles = clipped.map(|title| title.bounds).collect();
        }
        let is_title = |text: &str| titles.iter().any(|title| view.lines_in(*title).any(|line| line.text == text));
        let anchors = AnchorMatches::new(&page, target);
        let belongs = |line: &&Line| {
            let (cell, holder) = (line.bounds, view.holder_of(line.bounds));
            // A search box may show the very same text.
            let is_typed = holder.is_some_and(|field| {
                view.is_one_line(field.bounds)
                    && !field.label.is_empty()
                    && !view.is_in_grid(field.bounds)
                    && !is_title(&field.label)
            });
            let list = holder.filter(|list| !view.is_one_line(list.bounds));
            let fits = match (view.header_of(cell), earlier) {
                // Its header may be far off centre, and it is told from its neighbours by the value that it holds.
                _ if target.label.is_empty() && target.details => {
                    (cell.x as f32 - target.bounds.x as f32 * anchors.zoom).abs() <= page.unit() * 6.0
                        && holder.is_none_or(|own| !view.is_one_line(own.bounds) || own.label.is_empty())
                        && (cell.y as f32) >= target.bounds.y as f32 * anchors.zoom - page.unit() * 6.0
                }
                (header, Some(earlier)) if titles.is_empty() => {
                    let is_table = view
                        .controls
                        .iter()
                        .any(|row| row.role == Role::Row && row.bounds.gap(earlier) <= page.unit() * 2.0);
                    let is_with_it = if is_table {
                        header.is_some()
                    } else {
                        page.are_listed_together(cell, earlier) || same_row(cell, earlier)
                    };
                    lines_up(cell, earlier, view.text_height) && is_with_it
                }
                (Some(header), _) if is_title(header) => true,
                _ if list.is_some_and(|list| is_title(&list.label)) => true,
                (header, _) if target.label.is_empty() => {
                    let is_unnamed =
                        header.is_none_or(str::is_empty) && holder.is_none_or(|list| list.label.is_empty());
                    // The neighbours of a row are often data, and may then give a wrong zoom.
                    let zooms = [anchors.zoom, view.text_height as f32 / target.text_height as f32];
                    let is_at = |zoom: f32| (cell.x as f32 - target.bounds.x as f32 * zoom).abs() <= page.unit() * 2.0;
                    let is_in_place = zooms.into_iter().any(is_at);
                    // A header may be seen only once other columns have cells.
                    let is_listed = is_unnamed || header.is_some();
                    (is_listed && is_in_place) || (is_unnamed && list.is_some() && anchors.seen().next().is_some())
                }
                _ => false,
            };
            fits && !is_typed && !line.is_drawing()
        };
        let mut cells: Vec<&Line> = view.lines.iter().filter(belongs).collect();
        // One row is too little to be seen as a table, and a long one may be seen as several.
        for title in &titles {
            let more: Vec<&Line> = under(&page, *title).into_iter().filter(|line| !cells.contains(line)).collect();
            if cells.is_empty()
                || more.iter().any(|line| cells.iter().any(|cell| page.are_listed_together(cell.bounds, line.bounds)))
            {
                cells.extend(more);
            }
        }
        cells.sort_by_key(|cell| cell.bounds.y);
        let header = titles.into_iter().min_by_key(|title| cells.first().map(|cell| cell.bounds.gap(*title) as i32));
        let other_titles: Vec<Rect> = (view.lines.iter().map(|line| line.bounds))
            .filter(|other| header.is_some_and(|header| same_row(*other, header) && !other.overlaps(header)))
            .collect();
        let mut whole: Vec<Line> = Vec::new();
        for start in cells {
            if !whole.iter().rev().take(3).any(|cell| cell.bounds.overlaps(start.bounds)) {
                let cell = whole_cell(view, start, header.map(|_| &other_titles[..]));
                whole.retain(|part| !cell.bounds.encloses(part.bounds));
                whole.push(cell);
            }
        }
        // A column of links, or of cells in boxes, is seen only with its whole table.
        if let Some(table) =
            header.filter(|_| whole.is_empty()).and_then(|_| DataTable::find(image, view, Some(&target.label), None))
        {
            whole.extend(
                table
                    .column(&target.label)
                    .iter()
                    .flat_map(|column| table.rows.iter().filter_map(|row| row.line(*column))),
            );
        }
        Self { page, cells: whole, header, has_details: target.details, clicked: target.column.clone() }
    }

    /// Without what was typed in `fields`, such as a filter under the header.
    pub fn outside(mut self, fields: impl Iterator<Item = Rect>) -> Self {
        fields.for_each(|field| self.cells.retain(|cell| !field.contains(cell.bounds.centre())));
        self
    }

    /// Every cell that may show `value`, sure or not.
    pub fn showing(&self, value: &str) -> Vec<Rect> {
        let mut places = showing(self.page.image, &self.cells, value);
        if self.has_details {
            let holders = self.cells.iter().filter(|cell| !places.iter().any(|own| own.overlaps(cell.bounds)));
            places.extend(holders.filter_map(|cell| cell.place_of(value)).collect::<Vec<_>>());
        }
        // A row that is half hidden by the list's edge can be read as anything.
        let ends = [self.cells.first(), self.cells.last()].map(|cell| cell.map(|cell| cell.bounds));
        let usual = quantile(self.cells.iter().map(|cell| cell.bounds.height), 0.25).unwrap_or(0);
        places.retain(|place| {
            !ends.contains(&Some(*place)) || place.height >= usual - 1 || self.page.confirms(*place, value)
        });
        places
    }

    /// Each row's middle, with all that it says.
    pub fn rows(&self) -> Vec<(i32, String)> {
        let row = |cell: &Line| {
            let is_beside =
                |line: &&Line| self.page.view.header_of(line.bounds).is_some() && line.bounds != cell.bounds;
            let beside =
                self.page.view.lines.iter().filter(|line| same_row(line.bounds, cell.bounds)).filter(is_beside);
            (cell.bounds.centre().y, [cell].into_iter().chain(beside).map(|line| match_key(&line.text) + " ").collect())
        };
        self.cells.iter().map(row).collect()
    }

    /// The one cell that shows exactly `value`, or the button or link `action` on its row.
    pub fn pick(&self, value: &str, action: &str) -> Result<Found, Miss> {
        let (image, view) = (self.page.image, self.page.view);
        let cell = only(self.showing(value))?;
        if !self.page.confirms(cell, value) || self.is_cut(cell) {
            return Err(Miss::Unreadable);
        } else if !self.clicked.is_empty() {
            let above = self.page.roughly(&self.clicked).into_iter();
            let title = only(above.filter(|title| self.header.is_some_and(|own| same_row(*title, own))).collect())?;
            return Ok(Found::text(Rect { x: title.x, width: title.width, ..cell }, view.text_height));
        } else if action.is_empty() {
            return Ok(Found::text(cell, view.text_height));
        }
        let links = self.page.roughly(action);
        let link = only(links.iter().copied().filter(|link| same_row(*link, cell)).collect())?;
        // A coloured button that is disabled only fades. A selected row changes it too, but also its own cell.
        let usual = |places: &mut dyn Iterator<Item = Rect>| {
            quantile(places.map(|place| contrast(image, place)), 0.75).map_or(0.0, f32::from)
        };
        let has_faded = f32::from(contrast(image, link)) < usual(&mut links.iter().copied()) * 0.75
            && f32::from(contrast(image, cell)) >= usual(&mut self.cells.iter().map(|cell| cell.bounds)) * 0.85;
        Ok(Found { greyed: view.looks_greyed(image, link) || has_faded, ..Found::text(link, view.text_height) })
    }

    /// Whether the window's edge may hide a part of `cell`.
    fn is_cut(&self, cell: Rect) -> bool {
        !self.page.image.bounds().grown(-1).encloses(cell)
    }

    /// Whether blank room under the last row shows that the list ends there, and its start shows too.
    pub fn is_plainly_whole(&self) -> bool {
        let (view, Some(last)) = (self.page.view, self.cells.last().map(|cell| cell.bounds)) else { return false };
        let pitches = self.cells.windows(2).map(|pair| pair[1].bounds.y - pair[0].bounds.y);
        let pitch = pitches.max().unwrap_or(0).max(view.text_height * 3 / 2);
        let room = Rect::new(last.x, last.bottom() + 1, last.width, pitch * 2 + view.text_height);
        // The blank page under a list with no frame says nothing of the list.
        let (top, window) = (self.header.unwrap_or(self.cells[0].bounds).y, self.page.image.bounds());
        let is_own = |panel: &&Rect| panel.y >= top - pitch && window.grown(-2).encloses(**panel);
        let blank = Rect { y: room.y + pitch, height: pitch + view.text_height, ..room };
        let panel = view.boxes.iter().filter(is_own).any(|panel| is_inside(blank, *panel));
        let is_blank =
            self.page.image.bounds().encloses(room) && !view.lines.iter().any(|line| line.bounds.overlaps(room));
        let starts = self.header.is_some() || self.cells[0].bounds.y > pitch * 2;
        let is_in_one_panel = !view
            .boxes
            .iter()
            .any(|frame| frame.height > pitch * 2 && frame.encloses(last) && frame.bottom() < room.bottom());
        starts && is_blank && panel && is_in_one_panel
    }
}

/// The one of `lines` that shows `value`, as an option of a list or a menu's item does.
pub fn pick_exact(image: &Image, view: &ParsedScreen, lines: &[&Line], value: &str) -> Result<Found, Miss> {
    // In a menu, dots say that a dialog follows, and hide nothing.
    let undotted: Vec<Line> =
        lines.iter().map(|line| Line { text: line.text.trim_end_matches('.').to_owned(), ..(*line).clone() }).collect();
    let place = only(showing(image, &undotted, value))?;
    let is_sure = digits(value).is_empty() || Ocr::confirms(image, place.grown(2), value);
    if is_sure { Ok(Found::text(place, view.text_height)) } else { Err(Miss::Unreadable) }
}

fn only(places: Vec<Rect>) -> Result<Rect, Miss> {
    match places[..] {
        [] => Err(Miss::Absent),
        [place] => Ok(place),
        _ => Err(Miss::Ambiguous(places.len())),
    }
}

/// Whatever its case and accents.
fn showing(image: &Image, lines: &[Line], value: &str) -> Vec<Rect> {
    let has_dots = |text: &str| text.trim_end().ends_with(['…', '.']);
    let alike: Vec<&Line> = lines.iter().filter(|line| similarity(&line.text, value) >= 0.6).collect();
    // A cell cut short with dots could be any of several.
    let is_same =
        |line: &&&Line| match_key(&line.text) == match_key(value) && (has_dots(value) || !has_dots(&line.text));
    let may_be_misread = |line: &&&Line| {
        line.confidence < 0.98
            && !is_same(line)
            && Ocr::default().shows(image, line.bounds.grown(2), value, Extent::Whole)
            && !Ocr::confirms(image, line.bounds.grown(2), &line.text)
    };
    alike.iter().filter(is_same).chain(alike.iter().filter(may_be_misread)).map(|line| line.bounds).collect()
}

/// The reader cuts at a space that every row has in the same place, as a monospaced font makes likely, and may
/// run two close cells together. The titles of the other columns tell where a cell truly ends.
fn whole_cell(view: &ParsedScreen, start: &Line, other_titles: Option<&[Rect]>) -> Line {
    let size = view.text_height;
    let starts_column =
        |word: &&Word| other_titles.unwrap_or_default().iter().any(|title| (word.bounds.x - title.x).abs() <= size / 2);
    let (first, rest) = start.words.split_at(1);
    let mut words: Vec<Word> =
        first.iter().chain(rest.iter().take_while(|word| !starts_column(word))).cloned().collect();
    let mut end = start.bounds;
    let is_sequel = |line: &&Line, end: Rect| {
        let reach = if other_titles.is_some() { size * 3 / 2 } else { size };
        same_row(line.bounds, end)
            && (0..=reach).contains(&(line.bounds.x - end.right()))
            && !line.is_drawing()
            && !other_titles.unwrap_or_default().iter().any(|title| same_column(*title, line.bounds))
    };
    while let Some(next) = view.lines.iter().find(|line| words.len() >= start.words.len() && is_sequel(line, end)) {
        words.extend(next.words.iter().cloned());
        end = next.bounds;
    }
    Line::of(words, start.confidence).unwrap_or_else(|| start.clone())
}

fn lines_up(cell: Rect, other: Rect, text_height: i32) -> bool {
    is_stacked(cell, Rect { y: cell.bottom(), ..other }, text_height)
}

/// The lines that follow each other down from `title`, nearer to it than to the other titles of its row.
fn under<'a>(page: &TextIndex<'a>, title: Rect) -> Vec<&'a Line> {
    let (view, size) = (page.view, page.view.text_height);
    let titles: Vec<Rect> = view.lines.iter().map(|line| line.bounds).filter(|other| same_row(*other, title)).collect();
    let is_nearest = |cell: Rect| {
        let offset = |title: &&Rect| {
            (!same_column(**title, cell), (title.x - cell.x).abs().min((title.centre().x - cell.centre().x).abs()))
        };
        titles.iter().min_by_key(offset).is_some_and(|nearest| nearest.overlaps(title))
    };
    let mut cells: Vec<&Line> = Vec::new();
    for line in
        view.lines.iter().filter(|line| line.bounds.y > title.bottom() && !line.is_drawing() && is_nearest(line.bounds))
    {
        let follows = match cells.last() {
            None => line.bounds.gap(title) <= page.unit() * 9.0,
            Some(last) => {
                is_stacked(last.bounds, line.bounds, size) && line.bounds.y - last.bounds.bottom() <= size * 4
            }
        };
        // A filter may stand between a title and its cells.
        let is_value = view.holder_of(line.bounds).is_some_and(|field| {
            let is_filter = cells.is_empty() && view.has_frame(line.bounds) && (line.bounds.x - title.x).abs() > 3;
            view.is_one_line(field.bounds) && (!field.label.is_empty() || is_filter) && !view.is_in_grid(field.bounds)
        });
        let is_button = |button: &Element| {
            button.role == Role::Button
                && is_inside(line.bounds, button.bounds)
                && view.header_of(line.bounds).is_none()
        };
        if follows && !is_value && !view.controls.iter().any(is_button) {
            cells.push(line);
        }
    }
    cells
}
