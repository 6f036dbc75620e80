//! What a step acts on, described so that it can be found again.

use super::{Hints, is_default};
use crate::{Point, Rect, Role};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    #[serde(rename = "kind")]
    pub role: Role,
    /// The caption that it carries. For a row, that of the button or link to click in it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// What names it from outside: a field's label, a row's column header, the title of a radio group.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// What its program calls it in the accessibility tree, where that is known.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// In its window. It breaks no tie on its own.
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// Where it was clicked, in its window.
    pub at: Point,
    /// The height of ordinary text around it, in pixels: the unit of its neighbours' distances.
    pub text_height: i32,
    /// How strongly that text stood out, from 1 to 255, or 0 when unknown. A control has faded if it alone is paler.
    #[serde(default, skip_serializing_if = "is_default")]
    pub contrast: u8,
    /// A field that takes several lines.
    #[serde(default, skip_serializing_if = "is_default")]
    pub multiline: bool,
    /// For a field that only its label shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frameless: Option<Frameless>,
    /// A combobox that is typed in through a box of its own, at the top of its list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub search_box: bool,
    /// Its suggestions, its box or its cells say more than the value, such as a town after a name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub details: bool,
    /// For a row: the header of the cell to click in it, if not the one that names it. For a checkbox on a row: its
    /// own header.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub column: String,
    /// It is the editor of the cell that the step before has opened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_place: bool,
    /// A date picker whose box writes the month before the day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub month_first: bool,
    /// It looked pale even when it worked, so that paleness says nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pale: bool,
    /// The window held others like it, so its neighbours must agree even when it is found alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_twins: bool,
    /// From 0 to 1: how well its neighbours fitted the best twin that no hint rules out. It must do better.
    #[serde(default, skip_serializing_if = "is_default")]
    pub twin_support: f64,
    /// How far the nearest such twin was, in text heights. Its neighbours must place it to within half of that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub twin_distance: f64,
    /// From 0 to 1: how much the likest other drawing resembled this icon. It must resemble it more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sibling_likeness: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hints: Hints,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub neighbours: Vec<Anchor>,
    /// Centred on `box`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<Png>,
    /// The other ways in which it has looked, each shown by a person when it was not found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub appearances: Vec<Target>,
}

impl Target {
    pub const MAX_APPEARANCES: usize = 8;

    /// A target that says no more than where it is.
    pub fn new(role: Role, bounds: Rect, at: Point, text_height: i32) -> Self {
        Self {
            role,
            text: String::new(),
            label: String::new(),
            name: String::new(),
            bounds,
            at,
            text_height,
            contrast: 0,
            multiline: false,
            frameless: None,
            search_box: false,
            details: false,
            column: String::new(),
            in_place: false,
            month_first: false,
            pale: false,
            has_twins: false,
            twin_support: 0.0,
            twin_distance: 0.0,
            sibling_likeness: 0.0,
            hints: Hints::default(),
            neighbours: Vec::new(),
            image: None,
            appearances: Vec::new(),
        }
    }

    /// Its text, or its name in the tree where that says more, as for an icon.
    pub fn own_name(&self) -> &String {
        if self.text.chars().count() <= 2 && !self.name.is_empty() { &self.name } else { &self.text }
    }

    /// A row, or one of the twins that rows repeat. It is wherever its data is.
    pub fn is_record(&self) -> bool {
        self.role == Role::Row
            || (self.has_twins && self.neighbours.is_empty() && !self.hints.same_row_as_text.is_empty())
    }

    /// As it was taught, then each other appearance.
    pub fn looks(&self) -> impl Iterator<Item = &Target> {
        [self].into_iter().chain(&self.appearances)
    }

    /// `control` in its place. What was learnt of how it behaves is kept, since one click shows none of that.
    pub fn replaced_by(&self, control: Target) -> Target {
        let Target { search_box, details, month_first, column, .. } = self.clone();
        Target { search_box, details, month_first, column, multiline: self.multiline || control.multiline, ..control }
    }

    /// Past the limit, the oldest one goes. The taught one always stays.
    pub fn add_appearance(&mut self, appearance: Target) {
        self.appearances.insert(0, appearance);
        self.appearances.truncate(Self::MAX_APPEARANCES);
    }
}

/// A text near the target: from the target's left middle to the text's, in text heights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Anchor {
    pub text: String,
    pub right: f64,
    pub down: f64,
    /// It tells today's zoom. 0 when unknown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub width: f64,
}

/// Where a field with no frame has its label, measured as for an [`Anchor`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frameless {
    pub right: f64,
    pub down: f64,
    pub width: f64,
    /// It stands on a line, which tells its true place and width.
    #[serde(default, skip_serializing_if = "is_default")]
    pub underlined: bool,
    /// It has a frame after all, which does so too, but which is not seen as a field's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub boxed: bool,
}

/// A PNG file, written as Base64.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Png(pub Vec<u8>);

impl TryFrom<String> for Png {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        STANDARD.decode(text).map(Png).map_err(|error| format!("the image is not Base64 ({error})"))
    }
}

impl From<Png> for String {
    fn from(png: Png) -> String {
        STANDARD.encode(png.0)
    }
}

impl fmt::Debug for Png {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Png({} bytes)", self.0.len())
    }
}
