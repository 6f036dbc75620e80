//! Reading a JSON object that an agent wrote, with errors that name the field.

use super::messages::quoted;
use lea_core::{Code, Error, Message, Result};
use serde_json::{Map, Value};

pub struct Arguments {
    /// Such as `Step 2`.
    place: String,
    left: Map<String, Value>,
    asked: Vec<&'static str>,
}

impl Arguments {
    pub fn of(value: Value, place: impl Into<String>) -> Result<Self> {
        let mut fields = Self { place: place.into(), left: Map::new(), asked: Vec::new() };
        match value {
            // Some clients send null for whatever the model left out.
            Value::Object(object) => fields.left = object.into_iter().filter(|(_, value)| !value.is_null()).collect(),
            _ => return Err(fields.error("must be a JSON object")),
        }
        Ok(fields)
    }

    pub fn place(&self) -> &str {
        &self.place
    }

    pub fn take(&mut self, name: &'static str) -> Option<Value> {
        self.asked.push(name);
        self.left.remove(name)
    }

    /// A whole number is taken as its digits.
    pub fn text(&mut self, name: &'static str) -> Result<Option<String>> {
        self.read(name, "a string", |value| match value {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) if !number.is_f64() => Some(number.to_string()),
            _ => None,
        })
    }

    /// A text that is not blank.
    pub fn name(&mut self, name: &'static str) -> Result<Option<String>> {
        match self.text(name)? {
            Some(text) if text.trim().is_empty() || text.len() > 4000 => {
                Err(self.fault(name, "must hold 1 to 4000 bytes of text"))
            }
            text => Ok(text.map(|text| text.trim().to_owned())),
        }
    }

    pub fn flag(&mut self, name: &'static str) -> Result<Option<bool>> {
        self.read(name, "true or false", Value::as_bool)
    }

    pub fn number(&mut self, name: &'static str, least: f64, most: f64) -> Result<Option<f64>> {
        let wanted = format!("a number from {least} to {most}");
        self.read(name, &wanted, |value| value.as_f64().filter(|number| (least..=most).contains(number)))
    }

    pub fn needed<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Self, &'static str) -> Result<Option<T>>,
    ) -> Result<T> {
        read(self, name)?.ok_or_else(|| self.fault(name, "is missing"))
    }

    /// The window, which is never assumed.
    pub fn window(&mut self) -> Result<String> {
        let missing = "is missing: name the window by its number or part of its title, as `list_windows` gives them";
        self.name("hwnd")?.ok_or_else(|| self.fault("hwnd", missing))
    }

    /// Refuses whatever was not asked for: a misspelt `expect` must not pass for no expectation.
    pub fn finish(&self) -> Result<()> {
        let Some(name) = self.left.keys().next() else { return Ok(()) };
        Err(self.error(&format!("has the unknown field {}; it takes {}", quoted(name), self.asked.join(", "))))
    }

    pub fn fault(&self, name: &str, fault: &str) -> Error {
        malformed(format!("{}: `{name}` {fault}.", self.place))
    }

    fn error(&self, fault: &str) -> Error {
        malformed(format!("{} {fault}.", self.place))
    }

    fn read<T>(&mut self, name: &'static str, wanted: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>> {
        self.take(name)
            .map(|value| read(&value).ok_or_else(|| self.fault(name, &format!("must be {wanted}"))))
            .transpose()
    }
}

fn malformed(cause: String) -> Error {
    Error::bad_input(
        Code::Malformed,
        Message::untranslated(cause),
        Message::untranslated("Nothing was sent. Correct it and call again."),
    )
}
