//! Finding a parameter wherever a task names it: as a key's value, or as a `{Name}` in a text.

use lea_core::text::same_name;
use lea_core::{Error, Result, Task};
use serde_json::Value;

/// The parts of a task that may name a parameter. Its shell commands are not among them.
const PARTS: [&str; 5] = ["parameters", "windows", "taught_dialogs", "steps", "reset"];
const NAMING_KEYS: [&str; 6] = ["parameter", "row", "if_parameter", "unless_parameter", "if_listed", "unless_listed"];

pub fn renamed(task: &Task, old: &str, new: &str) -> Result<Task> {
    let mut tree = serde_json::to_value(task).map_err(Error::internal)?;
    for part in PARTS {
        tree.get_mut(part).into_iter().for_each(|part| rename_in(part, "", old, new));
    }
    let mut task: Task = serde_json::from_value(tree).map_err(Error::internal)?;
    task.parameters.iter_mut().filter(|own| same_name(&own.name, old)).for_each(|own| own.name = new.to_owned());
    for columns in task.column_matches.iter_mut().map(|own| &mut own.columns) {
        let header = columns.keys().find(|name| same_name(name, old)).cloned().and_then(|name| columns.remove(&name));
        columns.extend(header.map(|header| (new.to_owned(), header)));
    }
    Ok(task)
}

pub fn is_mentioned(task: &Task, name: &str) -> Result<bool> {
    let bare = Task {
        parameters: task
            .parameters
            .iter()
            .filter(|own| own.formula.is_some() && !same_name(&own.name, name))
            .cloned()
            .collect(),
        column_matches: Vec::new(),
        ..task.clone()
    };
    Ok(renamed(&bare, name, &format!("{name}'"))? != bare)
}

/// `text` with `{new}` for each `{old}`. A doubled brace is a plain one.
pub fn with_hole_renamed(text: &str, old: &str, new: &str) -> String {
    let rename = |piece: &str| match piece.split_once('}') {
        Some((name, rest)) if same_name(name, old) => format!("{new}}}{rest}"),
        _ => piece.to_owned(),
    };
    let rename_all = |stretch: &str| {
        let mut pieces = stretch.split('{');
        pieces.next().map(str::to_owned).into_iter().chain(pieces.map(rename)).collect::<Vec<_>>().join("{")
    };
    text.split("{{").map(rename_all).collect::<Vec<_>>().join("{{")
}

fn rename_in(value: &mut Value, key: &str, old: &str, new: &str) {
    match value {
        Value::String(name) if NAMING_KEYS.contains(&key) && same_name(name, old) => *name = new.to_owned(),
        Value::String(text) => *text = with_hole_renamed(text, old, new),
        Value::Array(items) => items.iter_mut().for_each(|item| rename_in(item, key, old, new)),
        Value::Object(fields) => {
            // What a `run` step sets, and the cell that a loop takes, are filed under the parameter's name.
            let set = fields.keys().find(|name| ["set", "cells"].contains(&key) && same_name(name, old)).cloned();
            set.and_then(|name| fields.remove(&name)).map(|given| fields.insert(new.to_owned(), given));
            fields.iter_mut().for_each(|(key, field)| rename_in(field, key, old, new));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_name_reaches_steps_effects_and_hints_but_no_command() {
        let mut task = Task::from_toml(include_str!("../../../lea-core/tests/task-v1.toml")).unwrap();
        task.verify = Some("check {Reference}".into());
        let new = renamed(&task, "reference", "Pièce").unwrap();
        new.check().unwrap();
        assert!(is_mentioned(&new, "Pièce").unwrap() && !is_mentioned(&new, "Reference").unwrap());
        assert_eq!(new.verify, task.verify);
        assert_eq!(renamed(&new, "Pièce", "Reference").unwrap(), task);
        assert_eq!(with_hole_renamed("{{a}} a} {a}{b} {{{a}", "a", "c"), "{{a}} a} {c}{b} {{{c}");
    }
}
