//! What an agent says must hold after a step.

use super::args::Arguments;
use super::effect::elements;
use super::messages::quoted;
use super::selector::{exactly, is_part_of};
use crate::driver::Driver;
use crate::perception::elements::Depth;
use crate::perception::field_text::FieldText;
use crate::perception::snapshot::WindowKind;
use lea_core::text::{fold, match_key, single_spaced};
use lea_core::{Element, Format, Result, Role};

#[derive(Clone, Debug, Default)]
pub struct Expect {
    pub element: Option<String>,
    value: Option<String>,
    contains: Option<String>,
    checked: Option<bool>,
    selected: Option<bool>,
    pub exists: Option<bool>,
    title: Option<String>,
    title_contains: Option<String>,
}

/// How an expectation is not met.
#[derive(Clone, PartialEq)]
pub struct Unmet {
    pub why: String,
    /// Its element is there, and says otherwise.
    pub is_contradicted: bool,
}

impl Expect {
    pub fn parse(mut fields: Arguments) -> Result<Self> {
        let expect = Self {
            element: fields.name("element")?,
            value: fields.text("value")?,
            contains: fields.name("contains")?,
            checked: fields.flag("checked")?,
            selected: fields.flag("selected")?,
            exists: fields.flag("exists")?,
            title: fields.name("title")?,
            title_contains: fields.name("title_contains")?,
        };
        fields.finish()?;
        let has_title = expect.title.is_some() || expect.title_contains.is_some();
        match (expect.element.is_some(), expect.tests_state() || expect.exists.is_some()) {
            (true, false) => {
                Err(fields.fault("element", "needs `value`, `contains`, `checked`, `selected` or `exists` beside it"))
            }
            (false, tests) if tests || !has_title => {
                Err(fields.fault("element", "is missing; or give `title` or `title_contains`"))
            }
            _ => Ok(expect),
        }
    }

    pub fn of_text(text: &str, exists: bool) -> Self {
        Self { element: Some(text.to_owned()), exists: Some(exists), ..Self::default() }
    }

    /// A message that shows already may be the last one's, but a state is the same whoever brought it about.
    pub fn lets_skip(&self) -> bool {
        self.value.is_some() || self.checked.is_some() || self.selected.is_some() || self.title.is_some()
    }

    pub fn tells_value(&self) -> bool {
        self.value.is_some() || self.contains.is_some()
    }

    fn tests_state(&self) -> bool {
        self.tells_value() || self.checked.is_some() || self.selected.is_some()
    }

    pub fn check(&self, driver: &Driver) -> std::result::Result<(), Unmet> {
        let titles = || {
            driver
                .snapshot()
                .0
                .iter()
                .filter(|capture| capture.tracked.part != WindowKind::Popup)
                .map(|capture| capture.title())
        };
        let fits = |title: &str| {
            self.title.iter().all(|wanted| wanted == title.trim())
                && self.title_contains.iter().all(|part| fold(title).contains(&fold(part)))
        };
        if (self.title.is_some() || self.title_contains.is_some()) && !titles().any(fits) {
            return Err(Unmet {
                why: format!("the title is {}", quoted(titles().next().unwrap_or_default())),
                is_contradicted: false,
            });
        }
        let Some(label) = &self.element else { return Ok(()) };
        let unmet = |why: &str| Err(Unmet { why: format!("{} {why}", quoted(label)), is_contradicted: false });
        let mut found = self.find(label, &elements(driver, Depth::Quick));
        if found.is_empty() {
            found = self.find(label, &elements(driver, Depth::Whole));
        }
        match (&found[..], self.exists) {
            ([], Some(false)) => Ok(()),
            (_, Some(false)) => unmet("still shows"),
            ([], _) => unmet("does not show"),
            _ if !self.tests_state() => Ok(()),
            ([element], _) => self
                .check_state(driver, element)
                .map_err(|why| Unmet { why: format!("{} {why}", quoted(label)), is_contradicted: true }),
            _ => unmet("names several elements"),
        }
    }

    /// A control of that name, or else a text or a field's name that holds those words.
    fn find(&self, label: &str, elements: &[Element]) -> Vec<Element> {
        let mut exact = exactly(elements, label);
        if exact.iter().any(|element| element.role != Role::Text) {
            exact.retain(|element| element.role != Role::Text);
        }
        let holds = |element: &&Element| {
            let is_prose = matches!(element.role, Role::Text | Role::Row | Role::Field);
            // A banner looks like a field, but has no label.
            let banner = element.value.as_ref().filter(|_| element.name.is_empty() || element.states.read_only);
            is_prose && [&element.name].into_iter().chain(banner).any(|text| is_part_of(label, text))
        };
        if exact.is_empty() { elements.iter().filter(holds).cloned().collect() } else { exact }
    }

    fn check_state(&self, driver: &Driver, element: &Element) -> std::result::Result<(), String> {
        let element = &driver.refreshed(element);
        let shown = element.value.as_ref().unwrap_or(&element.name);
        let is_value = |wanted: &String| match (&element.node, element.role, driver.snapshot().get(element.window)) {
            (None, Role::Field, Some(capture)) if !wanted.is_empty() => FieldText::read(
                driver.perception(),
                capture,
                capture.within(element.bounds),
            )
            .shows_as(wanted, &Format::AsTyped, &[]),
            (None, ..) => match_key(shown) == match_key(wanted),
            _ => single_spaced(shown) == single_spaced(wanted),
        };
        if self.tells_value() && element.states.masked {
            Err("is masked, and never read".into())
        } else if !self.value.iter().all(is_value)
            || !self.contains.iter().all(|part| fold(shown).contains(&fold(part)))
        {
            Err(format!("shows {}", quoted(shown)))
        } else if self.checked.is_some() && self.checked != element.states.checked {
            Err(state_in_words("checked", element.states.checked))
        } else if self.selected.is_some() && self.selected != element.states.selected.or(element.states.checked) {
            Err(state_in_words("selected", element.states.selected.or(element.states.checked)))
        } else {
            Ok(())
        }
    }
}

fn state_in_words(state: &str, holds: Option<bool>) -> String {
    match holds {
        Some(true) => format!("is {state}"),
        Some(false) => format!("is not {state}"),
        None => format!("does not show whether it is {state}"),
    }
}
