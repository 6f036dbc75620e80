//! Names the values of a demonstration.

use lea_core::text::{bare_label, same_name};
use lea_core::{Parameter, ParameterKind};

const MAX_NAME: usize = 60;
const TELLING: usize = 3;
const MOST_OPTIONS: usize = 30;

/// Unlike a task's, these still hold the secrets, so that they can be kept out of everything else.
#[derive(Clone, Default)]
pub(crate) struct Parameters {
    all: Vec<Parameter>,
    /// The value that was last copied.
    pub copied: Option<String>,
}

impl Parameters {
    pub fn after(earlier: &[Parameter]) -> Self {
        Self { all: earlier.to_vec(), copied: None }
    }

    /// Adds a parameter named after the first usable of `labels`, and gives its name.
    pub fn add(&mut self, labels: &[&str], kind: ParameterKind, value: &str) -> String {
        self.add_or_else(labels, &[], kind, value)
    }

    /// The same, with `spare` names for when no label will do. Two values that share one are not thereby the same.
    pub fn add_or_else(&mut self, labels: &[&str], spare: &[&str], kind: ParameterKind, value: &str) -> String {
        // What was read is typed again, unless it is so short that it may be the same by chance.
        let is_read = |own: &&Parameter| own.kind == ParameterKind::Read && own.value.as_deref() == Some(value);
        let may_repeat = matches!(kind, ParameterKind::Text | ParameterKind::Row | ParameterKind::Option)
            && (value.chars().count() >= TELLING || self.copied.as_deref() == Some(value));
        if let Some(read) = self.all.iter().rfind(is_read).filter(|_| may_repeat) {
            return read.name.clone();
        }
        // These signs have a meaning in `--set` or in a pattern.
        let clean = |label: &str| {
            bare_label(&label.replace(['=', '{', '}', '\u{fffd}'], ""))
                .trim_end_matches(['.', '…'])
                .chars()
                .take(MAX_NAME)
                .collect::<String>()
        };
        let usual = match kind {
            ParameterKind::Text => "Text",
            ParameterKind::Secret => "Password",
            ParameterKind::Tick => "Box",
            ParameterKind::Option => "Option",
            ParameterKind::Row => "Row",
            ParameterKind::Read | ParameterKind::Computed => "Value",
        };
        let first =
            |all: &[&str]| all.iter().map(|label| clean(label)).find(|name| name.contains(char::is_alphanumeric));
        let (label, spare) = (first(labels), first(spare).filter(|_| kind != ParameterKind::Secret));
        let base = label.as_deref().or(spare.as_deref()).unwrap_or(usual).trim_end();
        // A password typed again to confirm it is one secret.
        let is_same = |other: &&Parameter| {
            other.kind == kind
                && other.value.as_deref() == Some(value)
                && !matches!(kind, ParameterKind::Tick | ParameterKind::Read)
                && (kind == ParameterKind::Secret || (label.is_some() && same_name(&other.name, base)))
        };
        if let Some(same) = self.all.iter().find(is_same) {
            return same.name.clone();
        }
        let mut names = (1..).map(|number| if number == 1 { base.to_owned() } else { format!("{base} {number}") });
        let name = names.find(|name| !self.all.iter().any(|other| same_name(&other.name, name))).unwrap_or_default();
        self.all.push(Parameter::new(&name, kind, Some(value.to_owned())));
        name
    }

    pub fn all(&self) -> &[Parameter] {
        &self.all
    }

    pub fn get(&self, name: &str) -> Option<&Parameter> {
        self.all.iter().find(|own| own.name == name)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Parameter> {
        self.all.iter_mut().find(|own| own.name == name)
    }

    pub fn set_value(&mut self, name: &str, value: &str) {
        self.all.iter_mut().filter(|own| own.name == name).for_each(|own| own.value = Some(value.to_owned()));
    }

    /// A list that is long holds data, and one that lacks the taught value was misread.
    pub fn set_options(&mut self, name: &str, options: &[String]) {
        let Some(own) = self.get_mut(name).filter(|own| own.kind == ParameterKind::Option) else { return };
        if (2..=MOST_OPTIONS).contains(&options.len())
            && own.value.as_ref().is_some_and(|value| options.contains(value))
        {
            own.options = options.to_vec();
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.all.retain(|parameter| parameter.name != name);
    }

    /// Each (name, value) that may show up in a message or a title, secrets included.
    pub fn values(&self) -> Vec<(String, String)> {
        let texts = self.all.iter().filter(|parameter| parameter.kind != ParameterKind::Tick);
        texts.filter_map(|parameter| Some((parameter.name.clone(), parameter.value.clone()?))).collect()
    }

    /// As `values`, with the words by which a confirmation may echo a tick.
    pub fn echoes(&self) -> Vec<(String, String)> {
        let tick = self.all.iter().find(|parameter| parameter.kind == ParameterKind::Tick);
        let words = tick
            .into_iter()
            .flat_map(|tick| ["yes", "oui", "non", "true", "false"].map(|word| (tick.name.clone(), word.to_owned())));
        self.values().into_iter().chain(words).collect()
    }

    pub fn secrets(&self) -> impl Iterator<Item = &Parameter> {
        self.all.iter().filter(|parameter| parameter.kind == ParameterKind::Secret)
    }

    pub fn for_task(self) -> Vec<Parameter> {
        let keeps_value = |kind| !matches!(kind, ParameterKind::Secret | ParameterKind::Tick);
        self.all
            .into_iter()
            .map(|own| Parameter { value: own.value.filter(|_| keeps_value(own.kind)), ..own })
            .collect()
    }
}
