//! A click on a link, a button or an icon in a table, taken for one on its row.

use super::recognise::shown;
use crate::demonstration::{DemoContext, Recognition, Shown, Value, targets};
use lea_core::text::match_key;
use lea_core::{Action, Hints, ParameterKind, Role, Target};
use lea_vision::DataTable;
use std::collections::HashSet;

pub(crate) fn recognise(demo: &DemoContext, gesture: usize) -> Option<Recognition> {
    let click = demo.click(gesture).filter(|click| click.is_plain())?;
    let capture = targets::unhovered(demo, gesture, click.at).filter(|own| !own.is_popup())?;
    let (view, point) = (demo.view(&capture), capture.inside(click.at));
    let table = DataTable::find(&capture.image, &view, None, Some(point)).filter(|own| own.header.is_some())?;
    let row = table.rows.iter().find(|row| (row.area(0).y..row.area(0).bottom()).contains(&point.y))?;
    let is_key = |column: &usize| {
        let distinct: HashSet<String> = table.rows.iter().map(|own| match_key(&own.rough(*column))).collect();
        !table.titles()[*column].is_empty() && distinct.len() == table.rows.len() && row.line(*column).is_some()
    };
    let (mut keys, clicked) = ((0..table.titles().len()).filter(is_key), targets::target_at(demo, &capture, click.at));
    let own = keys.clone().find(|column| row.area(*column).contains(point) && clicked.role != Role::Icon);
    let column = own.or_else(|| keys.next())?;
    let (key, label, bounds) =
        (row.read(column, &capture.image, &view).text, table.titles()[column], row.line(column)?.bounds);
    if own.is_none() && clicked.role == Role::Icon {
        let hints = Hints { min_area: clicked.hints.min_area, ..Hints::default() };
        let icon =
            Target { has_twins: true, twin_support: 0.0, twin_distance: 0.0, neighbours: Vec::new(), hints, ..clicked };
        let shown = Shown {
            row: Some(Value::new(ParameterKind::Row, &[label], &key)),
            ..Shown::new(Action::CLICK, &capture, Some(icon))
        };
        return Some(Recognition::of(shown.judged_by(gesture..gesture + 1), gesture + 1));
    }
    let text = if own.is_some() {
        String::new()
    } else {
        Some(clicked.text).filter(|_| matches!(clicked.role, Role::Text | Role::Button))?
    };
    let target =
        Target { text, label: label.to_owned(), ..Target::new(Role::Row, bounds, bounds.centre(), view.text_height) };
    let action =
        Action::ChooseRow { parameter: String::new(), double: click.count > 1, highlight: None, unique: false };
    Some(shown(demo, gesture, &capture, (action, target), (ParameterKind::Row, &key)))
}
