//! A table that the person pointed at, to be copied out.

use super::draft::Draft;
use crate::demonstration::{DemoContext, GestureKind, targets};
use lea_core::{Action, ParameterKind, Role, Step, Target, msg};
use lea_vision::DataTable;

/// Says whether `gesture` pointed at a table.
pub(super) fn explain(demo: &DemoContext, draft: &mut Draft, gesture: usize) -> bool {
    let Some(GestureKind::Table { at }) = demo.recording.kind(gesture) else { return false };
    let step = demo.recording.aimed(gesture).and_then(|(_, capture)| {
        let view = demo.view(&capture);
        let table = DataTable::find(&capture.image, &view, None, Some(capture.inside(*at)))?;
        let column = table.titles().iter().position(|title| !title.is_empty()).unwrap_or(0);
        let parameter = draft.parameters.add(&["Table file"], ParameterKind::Text, "table.xlsx");
        let place = targets::window_ref(demo, &capture.tracked);
        Some(Step::new(
            Action::Extract { parameter, next: None },
            place,
            Some(column_target(&table, column, view.text_height)),
        ))
    });
    if step.is_none() {
        let step = draft.steps.len();
        draft.warnings.push(msg!(
            "after step {step}, the pointer was on no table that Léa can see.",
            "après l'étape {step}, le pointeur n'était sur aucun tableau que Léa puisse voir."
        ));
    }
    draft.steps.extend(step);
    true
}

/// A table is known by the title of one of its columns.
pub(super) fn column_target(table: &DataTable, column: usize, text_height: i32) -> Target {
    let bounds = table.title_bounds(column);
    Target { label: table.titles()[column].to_owned(), ..Target::new(Role::Row, bounds, bounds.centre(), text_height) }
}
