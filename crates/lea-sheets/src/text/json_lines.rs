//! JSON Lines: one object a line. The first one's keys are the columns.

use super::encoding::Text;
use super::records::Lines;
use crate::error::{self, cannot_read};
use crate::header::{plain_name, tell_doubles_apart, told_apart};
use crate::limits::{self, MAX_COLUMNS, MAX_ROW_BYTES};
use crate::line::{Line, excerpt, trimmed};
use crate::table::Table;
use crate::{Header, ReadOptions, Sink};
use lea_core::{Code, Error, Message, Result, lines, msg};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::collections::HashMap;
use std::fmt;
use std::io::BufRead;

pub fn read(text: &mut Text, options: &ReadOptions, remarks: Vec<Message>, sink: Sink) -> Result<Vec<Message>> {
    let mut objects = Objects { lines: Lines::new(text.reader()?), number: 0 };
    let first = objects.next(options)?.ok_or_else(error::empty)?;
    let mut names: Vec<String> = first.entries.iter().map(|(key, _)| trimmed(key).to_owned()).collect();
    tell_doubles_apart(first.number, &mut names, options)?;
    let mut columns = Columns {
        by_plain_name: names.iter().map(|name| plain_name(name)).zip(0..).collect(),
        names: names.clone(),
        first_line: first.number,
        first_new_key: None,
    };
    let remarks = remarks.into_iter().map(Into::into).collect();
    let mut table = Table::start(Header { line: first.number, names, remarks }, options, sink)?;
    let mut next = Some(first);
    while let Some(object) = next {
        let line = columns.arrange(object, &table, options)?;
        table.push(line)?;
        next = objects.next(options)?;
    }
    Ok(table.finish()?.into_iter().chain(columns.first_new_key).collect())
}

struct Object {
    number: u64,
    /// In the file's order, with each value as it is spelt there.
    entries: Vec<(String, Box<RawValue>)>,
}

struct Objects<R> {
    lines: Lines<R>,
    number: u64,
}

impl<R: BufRead> Objects<R> {
    fn next(&mut self, options: &ReadOptions) -> Result<Option<Object>> {
        let mut bytes = Vec::new();
        while self.lines.append(&mut bytes).map_err(cannot_read)? {
            self.number += 1;
            if bytes.len() > MAX_ROW_BYTES {
                return Err(limits::row_too_long(self.number));
            }
            let text = String::from_utf8_lossy(&bytes);
            if !trimmed(&text).is_empty() {
                let mut parser = serde_json::Deserializer::from_str(trimmed(&text));
                let entries = parser.deserialize_map(Entries).and_then(|entries| parser.end().map(|()| entries));
                let entries = entries.map_err(|error| not_an_object(self.number, error.column()))?;
                if entries.len() > MAX_COLUMNS {
                    return Err(limits::too_many_columns(self.number));
                }
                let each = entries.into_iter().map(|(key, value)| with_lines_packed(self.number, key, value, options));
                return Ok(Some(Object { number: self.number, entries: each.collect::<Result<Vec<_>>>()?.concat() }));
            }
            bytes.clear();
        }
        Ok(None)
    }
}

/// `None` for a list or an object.
fn plain(value: &RawValue) -> Option<String> {
    match value.get() {
        "null" => Some(String::new()),
        text if text.starts_with('"') => Some(serde_json::from_str(text).unwrap_or_else(|_| "\u{fffd}".into())),
        text => (!text.starts_with(['{', '['])).then(|| text.to_owned()),
    }
}

/// A record's lines come as one list of objects, under any key, or as one list of values for each of their keys.
fn with_lines_packed(
    line: u64,
    key: String,
    value: Box<RawValue>,
    options: &ReadOptions,
) -> Result<Vec<(String, Box<RawValue>)>> {
    let pack = |key: &str, values: Vec<&RawValue>| {
        let texts: Option<Vec<String>> = values.into_iter().map(plain).collect();
        let packed = serde_json::value::to_raw_value(&lines::pack(texts.ok_or_else(|| nested(line, key))?));
        Ok((key.to_owned(), packed.map_err(Error::internal)?))
    };
    let items: Vec<&RawValue> =
        if value.get().starts_with('[') { serde_json::from_str(value.get()).unwrap_or_default() } else { Vec::new() };
    let objects: Option<Vec<_>> =
        items.iter().map(|item| serde_json::Deserializer::from_str(item.get()).deserialize_map(Entries).ok()).collect();
    let Some(objects) = objects.filter(|all| !all.is_empty()) else {
        let is_lines = !items.is_empty() && (options.is_per_line)(trimmed(&key));
        return Ok(vec![if is_lines { pack(&key, items)? } else { (key, value) }]);
    };
    let mut names: Vec<&String> = Vec::new();
    for (name, _) in objects.iter().flatten().filter(|(name, _)| (options.is_per_line)(trimmed(name))) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let column = |name: &&String| {
        let values = objects.iter().map(|own| own.iter().find(|(key, _)| key == *name).map(|(_, value)| &**value));
        pack(name, values.collect::<Option<_>>().ok_or_else(|| missing_key(line, name))?)
    };
    if names.is_empty() { Ok(vec![(key, value)]) } else { names.iter().map(column).collect() }
}

struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<(String, Box<RawValue>)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

struct Columns {
    names: Vec<String>,
    by_plain_name: HashMap<String, usize>,
    first_line: u64,
    first_new_key: Option<Message>,
}

impl Columns {
    fn arrange(&mut self, Object { number, entries }: Object, table: &Table, options: &ReadOptions) -> Result<Line> {
        let mut cells: Vec<Option<(usize, String)>> = vec![None; self.names.len()];
        for (position, (key, value)) in entries.iter().enumerate() {
            let Some(column) = self.column(position, key) else {
                self.leave_out(number, key, options)?;
                continue;
            };
            let cell = plain(value).or_else(|| (!table.is_used(column)).then(|| value.get().to_owned()));
            let cell = cell.ok_or_else(|| nested(number, key))?;
            if let Some((earlier, _)) = cells[column].replace((position, cell)).filter(|_| table.is_used(column)) {
                return Err(error::doubled_column(number, earlier, position, key));
            }
        }
        if let Some(column) = (0..cells.len()).find(|column| cells[*column].is_none() && table.is_used(*column)) {
            return Err(missing_key(number, &self.names[column]));
        }
        let cells = cells.into_iter().map(|cell| cell.unwrap_or_default().1).collect();
        Ok(Line { number, cells, ..Line::default() })
    }

    fn column(&self, position: usize, key: &str) -> Option<usize> {
        if self.names.get(position).is_some_and(|name| name == key || *name == told_apart(key, position)) {
            return Some(position);
        }
        self.by_plain_name.get(&plain_name(key)).copied()
    }

    fn leave_out(&mut self, line: u64, key: &str, options: &ReadOptions) -> Result<()> {
        if (options.is_column)(trimmed(key)) {
            return Err(missing_key(self.first_line, key));
        }
        self.first_new_key.get_or_insert_with(|| {
            let key = excerpt(key);
            msg!(
                "Keys that the first line lacks are left out, starting with {key} on line {line}.",
                "Les clés absentes de la première ligne sont ignorées, à commencer par {key} à la ligne {line}."
            )
        });
        Ok(())
    }
}

fn not_an_object(line: u64, character: usize) -> Error {
    let character = character.max(1);
    Error::bad_input(
        Code::BadJsonLine,
        msg!(
            "line {line} is not one whole JSON object (see character {character}).",
            "la ligne {line} n'est pas un objet JSON complet (voir le caractère {character})."
        ),
        msg!(
            "Write one {{\"name\": \"value\"}} object a line, with no list around them and no comma between them.",
            "Écrivez un objet {{\"nom\": \"valeur\"}} par ligne, sans liste autour ni virgule entre eux."
        ),
    )
}

fn nested(line: u64, key: &str) -> Error {
    let key = excerpt(key);
    Error::bad_input(
        Code::NestedValue,
        msg!(
            "on line {line}, {key} holds a list or an object.",
            "à la ligne {line}, {key} contient une liste ou un objet."
        ),
        msg!("Give it a text or a number.", "Donnez-lui un texte ou un nombre."),
    )
}

fn missing_key(line: u64, key: &str) -> Error {
    let key = excerpt(key);
    Error::bad_input(
        Code::MissingKey,
        msg!("line {line} has no key {key}.", "la ligne {line} n'a pas de clé {key}."),
        msg!("Add it, with \"\" for an empty value.", "Ajoutez-la, avec \"\" pour une valeur vide."),
    )
}
