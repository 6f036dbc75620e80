//! Tables: columns of aligned text that share their rows.

use super::{holding, panel_of};
use crate::groups::Groups;
use crate::parsed_screen::{is_inside, same_column, same_row};
use crate::{Line, ParsedScreen};
use lea_core::text::fold;
use lea_core::{Element, Rect, Role};

#[derive(Clone, Debug)]
pub(crate) struct Table {
    header: Vec<Line>,
    rows: Vec<Vec<Line>>,
}

const MENU_TITLES: [&str; 11] =
    ["file", "edit", "view", "tools", "help", "fichier", "edition", "editer", "affichage", "outils", "aide"];

impl ParsedScreen {
    /// One of the titles of the menu bar at the top of the window.
    fn menu_bar(&self) -> Option<Rect> {
        let words = self.lines.iter().flat_map(|line| &line.words).filter(|word| word.bounds.y < self.text_height * 5);
        let titles: Vec<Rect> = words.filter(|word| is_menu_title(&word.text)).map(|word| word.bounds).collect();
        titles.windows(2).find(|two| same_row(two[0], two[1])).map(|two| two[0])
    }

    /// The cell that names the table row on which `control` stands, and the title of its column.
    pub fn key_of_row(&self, control: Rect) -> Option<(&Line, &str)> {
        let has_row = |table: &&Table| table.rows.iter().flatten().any(|cell| same_row(cell.bounds, control));
        let table = self.tables.iter().find(has_row)?;
        let (first_title, last_title) = (table.header.first()?.bounds, table.header.last()?.bounds);
        // The caption of a checkbox is no cell, though it may have a title too.
        let span = first_title.union(last_title).union(control);
        let on_row = self.lines.iter().filter(|line| same_row(line.bounds, control) && !line.bounds.overlaps(control));
        let cells = on_row.filter(|line| line.bounds.x >= span.x - self.text_height * 2 && line.text.len() > 3);
        let is_unique = |cell: &&Line| {
            !self.lines.iter().any(|other| {
                other.text == cell.text && same_column(other.bounds, cell.bounds) && other.bounds != cell.bounds
            })
        };
        let key = cells.filter(is_unique).min_by_key(|cell| cell.bounds.x)?;
        let above = || {
            self.lines.iter().find(|title| same_row(title.bounds, first_title) && same_column(title.bounds, key.bounds))
        };
        Some((key, table.header_of(key.bounds).or_else(|| Some(&above()?.text))?))
    }
}

pub fn is_menu_title(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && MENU_TITLES.contains(&&*fold(word))
}

impl Table {
    pub fn header_of(&self, cell: Rect) -> Option<&str> {
        let (row, column) =
            self.rows.iter().find_map(|row| Some((row, row.iter().position(|line| line.bounds == cell)?)))?;
        // Headers are often centred over cells that are not, so a full row goes by order and not by place.
        let nearest = || {
            self.header.iter().min_by_key(|title| {
                (!same_column(title.bounds, cell), (title.bounds.centre().x - cell.centre().x).abs())
            })
        };
        let title = match row.len().checked_sub(self.header.len()) {
            Some(0) => self.header.get(column),
            Some(1) if row[0].text.chars().count() <= 3 => {
                column.checked_sub(1).and_then(|column| self.header.get(column))
            }
            _ => nearest(),
        };
        Some(title.map_or("", |title| &title.text))
    }
}

/// Adds the tables and their rows to `view`, and drops the boxes that turn out to be only parts of them.
pub(super) fn find(view: &mut ParsedScreen, boxes: &[Rect]) {
    let size = view.text_height;
    // Each row that is given back to its table may show that the next is one too.
    while let Some(row) = view.controls.iter().find(|own| is_table_row(view, own)).map(|own| own.bounds) {
        view.controls.retain(|control| control.bounds != row);
    }
    // Header cells and a selected row have boxes too, but these touch one another or hold several texts.
    let is_value = |control: &Element, line: &Line| {
        let texts = || view.lines_in(control.bounds).filter(|line| !line.is_drawing()).count();
        control.caption.is_some_and(|caption| caption.encloses(line.bounds)) && texts() <= 1
    };
    let owns = |control: &Element| {
        let stands_alone = view.controls.iter().all(|other| {
            other == control
                || other.bounds.width < other.bounds.height * 3 / 2
                || other.states.checked.is_some()
                || other.bounds.gap(control.bounds) > 3.0
        }) && view.cells.iter().all(|cell| cell.gap(control.bounds) > 3.0);
        (stands_alone || control.role.is_value_box()) && view.is_one_line(control.bounds)
    };
    // The labels of a form in two columns line up just as a table's cells do.
    let fields: Vec<&Element> = view
        .controls
        .iter()
        .filter(|field| matches!(field.role, Role::Field | Role::Dropdown) && owns(field))
        .collect();
    let is_label = |line: &Line| {
        fields.iter().any(|field| {
            let (field, line) = (field.bounds, line.bounds);
            let is_above = (field.x - line.x).abs() <= size && (0..=size * 3 / 2).contains(&(field.y - line.bottom()));
            let between = Rect::from_edges(line.right() + 1, line.y, field.x, line.bottom());
            let is_beside = same_row(field, line)
                && (1..=size * 14).contains(&between.width)
                && !view.lines.iter().any(|other| other.bounds.overlaps(between));
            is_above || is_beside
        })
    };
    // Its titles line up with the captions of a toolbar.
    let menu_bar = view.menu_bar();
    let is_free = |line: &&Line| {
        !line.text.ends_with(':')
            && !line.is_drawing()
            && !is_label(line)
            && !menu_bar.is_some_and(|bar| same_row(bar, line.bounds))
            && !view.controls.iter().any(|control| is_value(control, line) && owns(control))
    };
    let free: Vec<&Line> = view.lines.iter().filter(is_free).collect();
    let columns = columns(&free, size);
    let panels: Vec<Option<Rect>> =
        columns.iter().map(|column| panel_of(column[column.len() - 1], boxes, size)).collect();
    let mut groups = Groups::of(columns.len());
    for (a, b) in (0..columns.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let shared =
            columns[a].iter().filter(|cell| columns[b].iter().any(|other| is_level(**cell, *other, size))).count();
        let between = columns[a][0].union(columns[b][0]);
        let is_form = view.controls.iter().any(|control| {
            control.role == Role::Field && control.text().is_empty() && between.contains(control.bounds.centre())
        });
        if shared >= 2
            && shared * 10 >= columns[a].len().min(columns[b].len()) * 6
            && panels[a] == panels[b]
            && !is_form
        {
            groups.join(a, b);
        }
    }
    let groups = groups.members().into_iter().filter(|group| group.len() >= 2);
    let cells = groups.map(|group| group.iter().flat_map(|column| columns[*column].clone()).collect());
    view.tables = cells.filter_map(|cells| table(&free, cells, size)).collect();

    for table in &view.tables {
        let span = |row: &[Line]| row.iter().map(|line| line.bounds).reduce(Rect::union);
        let Some(whole) = table.rows.iter().chain([&table.header]).filter_map(|row| span(row)).reduce(Rect::union)
        else {
            continue;
        };
        view.controls.retain(|control| {
            let is_ground = control.role == Role::Field && control.bounds.height > size * 4;
            let is_part = control.caption.is_some_and(|caption| is_inside(caption, whole))
                && (is_ground || table.header.iter().any(|title| Some(title.bounds) == control.caption));
            !is_part
        });
        for row in &table.rows {
            let bounds = span(row).map_or(whole, |span| Rect { x: whole.x, width: whole.width, ..span }).grown(2);
            view.controls.push(holding(Role::Row, bounds, &row.iter().collect::<Vec<_>>(), " | "));
        }
    }
}

/// A row between two rules looks like a field, and the title above it would pass for its label.
fn is_table_row(view: &ParsedScreen, field: &Element) -> bool {
    let size = view.text_height;
    let is_in_a_column = |cell: &&Line| {
        let is_fellow = |other: &&Line| {
            lines_up(cell.bounds, other.bounds)
                && cell.bounds.gap(other.bounds) <= size as f32 * 6.0
                && !other.is_drawing()
                && view.holder_of(other.bounds).is_none()
        };
        !cell.is_drawing() && view.lines.iter().filter(is_fellow).count() >= 2
    };
    let cells = || view.lines_in(field.bounds).filter(is_in_a_column).map(|cell| cell.bounds);
    field.role == Role::Field
        && view.is_one_line(field.bounds)
        && cells().any(|first| cells().any(|other| same_row(first, other) && first.gap(other) > size as f32 * 2.0))
}

/// They share an edge or a centre.
fn lines_up(a: Rect, b: Rect) -> bool {
    [a.x - b.x, a.right() - b.right(), a.centre().x - b.centre().x].iter().any(|offset| offset.abs() <= 3)
}

fn is_level(a: Rect, b: Rect, size: i32) -> bool {
    same_row(a, b) && (a.centre().y - b.centre().y).abs() <= size / 3
}

/// Chains each line to the one just below it, where the two share an edge or a centre.
fn columns(lines: &[&Line], size: i32) -> Vec<Vec<Rect>> {
    let mut chains = Groups::of(lines.len());
    for (index, line) in lines.iter().map(|line| line.bounds).enumerate() {
        let under = |other: &Rect| {
            same_column(*other, line) && (size / 2..=size * 5).contains(&(other.centre().y - line.centre().y))
        };
        let next = lines
            .iter()
            .map(|other| other.bounds)
            .enumerate()
            .filter(|(_, other)| under(other))
            .min_by_key(|(_, other)| other.y);
        if let Some((next, other)) = next
            && lines_up(line, other)
        {
            chains.join(index, next);
        }
    }
    let chains = chains.members().into_iter().filter(|chain| chain.len() >= 2);
    chains.map(|chain| chain.into_iter().map(|index| lines[index].bounds).collect()).collect()
}

fn table(free: &[&Line], mut cells: Vec<Rect>, size: i32) -> Option<Table> {
    cells.sort_by_key(|cell| cell.centre().y);
    let levels: Vec<&[Rect]> = cells.chunk_by(|a, b| is_level(*a, *b, size)).filter(|level| level.len() >= 2).collect();
    let span = levels.iter().copied().flatten().copied().reduce(Rect::union)?;
    let row_at = |level: Rect, margin: i32| {
        let reach = Rect { width: span.width + margin, ..span };
        let in_row = |line: &&Line| is_level(line.bounds, level, size) && same_column(line.bounds, reach);
        let mut row: Vec<Line> = free.iter().copied().filter(in_row).cloned().collect();
        row.sort_by_key(|line| line.bounds.x);
        row
    };
    let mut rows: Vec<Vec<Line>> = levels.iter().map(|level| row_at(level[0], 0)).collect();
    let pitch = levels.get(1)?[0].centre().y - levels[0][0].centre().y;
    let is_title = |line: &Line| line.text.chars().filter(char::is_ascii_digit).count() < 2;
    let is_above = |line: &&&Line| {
        same_column(line.bounds, span)
            && (size..=pitch * 3 / 2 + 4).contains(&(levels[0][0].centre().y - line.bounds.centre().y))
    };
    let above = free.iter().filter(is_above).max_by_key(|line| line.bounds.y).map(|line| row_at(line.bounds, size * 8));
    // A column of row numbers, or of icons, has no title.
    let is_numbered = rows.iter().all(|row| row.first().is_some_and(|first| first.text.chars().count() <= 3));
    let header = match above {
        Some(row) if row.len() >= (rows[0].len() - usize::from(is_numbered)).max(2) && row.iter().all(is_title) => row,
        _ if rows[0].iter().all(is_title) => rows.remove(0),
        _ => Vec::new(),
    };
    Some(Table { header, rows })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Word;

    /// Four rows of two texts each, with a field drawn around the rows in `boxed`.
    fn parsed(texts: [[&str; 2]; 4], boxed: &[i32]) -> ParsedScreen {
        let line = |text: &str, x, row: i32| {
            Line::of(vec![Word { text: text.into(), bounds: Rect::new(x, row * 30, 60, 12), confidence: 1.0 }], 1.0)
        };
        let lines = (0..).zip(texts).flat_map(|(row, [first, second])| [line(first, 10, row), line(second, 400, row)]);
        let controls = boxed.iter().map(|row| Element::new(Role::Field, Rect::new(2, row * 30 - 6, 600, 24))).collect();
        let mut view =
            ParsedScreen { text_height: 12, lines: lines.flatten().collect(), controls, ..Default::default() };
        find(&mut view, &[]);
        view
    }

    fn fields(view: &ParsedScreen) -> usize {
        view.controls.iter().filter(|control| control.role == Role::Field).count()
    }

    #[test]
    fn a_row_that_was_taken_for_a_field_keeps_its_titles() {
        let table = [["Invoice", "Supplier"], ["FAC-1033", "Martin"], ["FAC-1038", "Roy"], ["FAC-2041", "Garcia"]];
        for boxed in [&[1][..], &[2, 3]] {
            let view = parsed(table, boxed);
            assert_eq!((fields(&view), view.header_of(view.lines[6].bounds)), (0, Some("Invoice")), "{boxed:?}");
        }
    }

    #[test]
    fn fields_with_units_stay_fields() {
        let amounts = [["1200", "kg"], ["1350", "kg"], ["4800", "kg"], ["2100", "kg"]];
        assert_eq!(fields(&parsed(amounts, &[0, 1, 2, 3])), 4);
    }
}
