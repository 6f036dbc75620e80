//! The same thing done to several rows of a list: to each row, or to each that one cell sets apart.

use super::draft::{Draft, Source};
use super::repeats::{Repeat, rename};
use super::tables::column_target;
use lea_core::text::{match_key, one_line};
use lea_core::{Action, Message, ParameterKind, RowLoop, Step, WindowRef, msg};
use lea_vision::DataTable;
use std::collections::{BTreeMap, HashSet};

/// The list as the demonstration showed it.
struct Listed {
    table: DataTable,
    text_height: i32,
    rows: Vec<Vec<String>>,
    /// The column that names a row, and the row of each turn.
    key: usize,
    chosen: Vec<usize>,
}

/// An `Err` leaves `draft` as it is. It has a warning if `repeat` is one on rows, and still makes no loop.
pub(super) fn learn(source: Source, draft: &mut Draft, repeat: &Repeat) -> Result<(), Option<Message>> {
    let list = listed(source, draft, repeat).ok_or(None)?;
    let titles = list.table.titles();
    let Some(only) = list.setting_apart() else {
        return Err(Some(msg!(
            "no cell sets the chosen rows apart from those passed over, so each is a step of its own. To teach « each row », show it on the first two.",
            "aucune cellule ne distingue les lignes choisies de celles qui ont été sautées : chacune est une étape. Pour enseigner « chaque ligne », montrez-le sur les deux premières."
        )));
    };
    // Each value of the turns is a cell of their rows, or else the same in all.
    let (mut body, mut from_cells) = (repeat.folded(&draft.steps), Vec::new());
    for (step, places) in body.iter().zip(&repeat.body).filter(|(step, _)| !matches!(step.action, Action::Read { .. }))
    {
        from_cells.extend(step.row_parameter().map(|name| (name.to_owned(), list.key)));
        let Some(name) = step.action.parameter().filter(|name| step.row_parameter() != Some(name)) else { continue };
        let values: Vec<String> = places.iter().flatten().filter_map(|at| draft.value_of(&draft.steps[*at])).collect();
        let is_read = draft.parameters.get(name).is_some_and(|own| own.kind == ParameterKind::Read);
        let holds = |column: &usize| {
            values.iter().zip(&list.chosen).all(|(value, row)| match_key(value) == match_key(&list.rows[*row][*column]))
        };
        match (0..titles.len()).find(holds) {
            _ if is_read || values.iter().all(|own| *own == values[0]) => {}
            Some(column) if step.action.tick().is_none() => from_cells.push((name.to_owned(), column)),
            _ => return Err(None),
        }
    }
    let (first, gestures) = (draft.steps[repeat.range.start].place.clone(), repeat.gestures(draft));
    // Their names are free for the columns.
    let taken = |at: &usize| draft.steps[*at].row_parameter().map(str::to_owned);
    let old: Vec<String> = repeat
        .body
        .iter()
        .flatten()
        .flatten()
        .filter_map(taken)
        .chain(from_cells.iter().map(|own| own.0.clone()))
        .collect();
    old.iter().for_each(|name| draft.parameters.remove(name));
    let is_used = |column: usize| !titles[column].is_empty() || from_cells.iter().any(|own| own.1 == column);
    let names: BTreeMap<usize, String> = (0..titles.len())
        .filter(|column| is_used(*column))
        .map(|column| {
            (column, draft.parameters.add(&[titles[column]], ParameterKind::Read, &list.rows[list.chosen[0]][column]))
        })
        .collect();
    for step in &mut body {
        rename(step, &|name| {
            from_cells.iter().find(|(own, _)| own == name).map_or(name, |(_, column)| &names[column]).to_owned()
        });
        // The loop has just brought its row into view, and refuses one that has a double.
        if let Action::ChooseRow { unique, .. } = &mut step.action {
            *unique = true;
        }
    }
    let rows = RowLoop {
        cells: names.iter().map(|(column, name)| (name.clone(), titles[*column].to_owned())).collect(),
        only: only
            .map(|column| (titles[column].to_owned(), list.rows[list.chosen[0]][column].clone()))
            .into_iter()
            .collect(),
        next: None,
    };
    let (which, key) = (rows.in_words(), one_line(titles[list.key]));
    draft.warnings.push(msg!(
        "Léa will do this to {which}, on every page, knowing each by its « {key} ». `lea each` changes that.",
        "Léa le fera pour {which}, sur toutes les pages, en reconnaissant chacune à son « {key} ». `lea each` le modifie."
    ));
    let opener = Step::new(Action::EachRow(rows), first, Some(column_target(&list.table, list.key, list.text_height)));
    let gestures = [&gestures[..1], &gestures, &gestures[gestures.len() - 1..]].concat();
    repeat.replace(
        draft,
        [vec![opener], body, vec![Step::new(Action::End {}, WindowRef::window(1), None)]].concat(),
        gestures,
    );
    Ok(())
}

/// `None` unless each turn begins on a row that was picked by sight, and not searched for.
fn listed(source: Source, draft: &Draft, repeat: &Repeat) -> Option<Listed> {
    let starts: Vec<usize> = repeat.body[0].iter().copied().collect::<Option<_>>()?;
    let key_of = |at: &usize| {
        draft
            .parameters
            .get(draft.steps[*at].row_parameter()?)
            .filter(|own| own.kind == ParameterKind::Row)?
            .value
            .clone()
    };
    let keys: Vec<String> = starts.iter().map(key_of).collect::<Option<_>>()?;
    let mut list: Option<Listed> = None;
    for (start, key) in starts.iter().zip(&keys) {
        let capture = draft.capture_before(source, *start)?;
        let (image, view) = (&capture.image, source.perception.view(&capture));
        let table = match &list {
            Some(list) => list.table.again(image, &view),
            None => DataTable::find(image, &view, None, Some(draft.steps[*start].target.as_ref()?.bounds.centre()))?,
        };
        let rows: Vec<Vec<String>> = table
            .rows
            .iter()
            .map(|row| (0..table.titles().len()).map(|column| row.read(column, image, &view).text).collect())
            .collect();
        let is_key = |cell: &String| match_key(cell) == match_key(key);
        let column = rows
            .iter()
            .find_map(|row| row.iter().position(is_key))
            .filter(|column| !table.titles()[*column].is_empty());
        let list = list.get_or_insert(Listed {
            key: column.unwrap_or(usize::MAX),
            table,
            text_height: view.text_height,
            rows: Vec::new(),
            chosen: Vec::new(),
        });
        // As each row first showed, before any turn changed it.
        let is_new = |row: &Vec<String>| list.rows.iter().all(|old| old.get(list.key) != row.get(list.key));
        let new: Vec<Vec<String>> = rows.into_iter().filter(is_new).collect();
        list.rows.extend(new);
        let row = list
            .rows
            .iter()
            .position(|row| row.get(list.key).is_some_and(is_key))
            .filter(|row| !list.chosen.contains(row))?;
        list.chosen.push(row);
    }
    list
}

impl Listed {
    /// The column whose cell tells the chosen rows from the others, or `Some(None)` if they were simply the first.
    fn setting_apart(&self) -> Option<Option<usize>> {
        let last = self.chosen.iter().max()?;
        let others = || (0..self.rows.len()).filter(|row| !self.chosen.contains(row));
        let is_like = |row: usize, column: usize| {
            match_key(&self.rows[row][column]) == match_key(&self.rows[self.chosen[0]][column])
        };
        let sets_apart = |column: &usize| {
            let has_skipped = others().any(|row| row < *last);
            // Rows further down may be due too, and were left for Léa.
            let mut counted = others().filter(|row| row < last || !has_skipped);
            !self.table.titles()[*column].is_empty()
                && others().next().is_some()
                && self.chosen.iter().all(|row| is_like(*row, *column))
                && counted.all(|row| !is_like(row, *column))
        };
        // A status has few values, where two rows share a date or a town by chance.
        let variety =
            |column: &usize| self.rows.iter().map(|row| match_key(&row[*column])).collect::<HashSet<_>>().len();
        let best = (0..self.rows[0].len()).filter(sets_apart).min_by_key(variety);
        let are_first = *last + 1 == self.chosen.len();
        match best.filter(|column| !are_first || variety(column) <= 3) {
            None => are_first.then_some(None),
            best => Some(best),
        }
    }
}
