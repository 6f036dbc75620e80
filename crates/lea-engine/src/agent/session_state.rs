//! What is remembered from one call to the next. Texts are kept only as hashes.

use crate::perception::diff::without_times;
use lea_core::text::match_key;
use lea_core::{Element, Rect, Role};
use lea_desktop::Window;
use lea_vision::same_row;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use twox_hash::XxHash3_64;

const MOST_WINDOWS: usize = 8;
const MOST_VALUES: usize = 500;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionState {
    /// The latest last.
    pages: Vec<WindowState>,
    pub(super) accords: Vec<super::consent::ConsentToken>,
    /// The window that gets the focus back once a menu that was left open has closed.
    pub(super) owed_focus: Option<u64>,
}

/// About one window.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct WindowState {
    id: u64,
    /// That of the last look.
    pub title: u64,
    /// By their numbers, less one.
    #[serde(rename = "mentions")]
    pub element_refs: Vec<ElementRef>,
    /// The pixels of the last look to one of the window's, if its picture was reduced.
    pub scale: Option<f32>,
    /// A picture at another scale has been given since, so a point could be meant in either.
    pub is_scale_in_doubt: bool,
    /// The batch that ended in `~` since the last look.
    pub unverified: Option<u64>,
    /// What was last written in each field, since a masked or long value cannot be read from the screen.
    pub written: BTreeMap<u64, u64>,
}

/// Enough to know an element again.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ElementRef {
    /// Its role and name and, if others share those or it is in a table, the texts on its row.
    pub identity: u64,
    /// In the named window.
    pub bounds: Rect,
}

pub(super) fn hash(text: &str) -> u64 {
    XxHash3_64::oneshot(text.as_bytes())
}

/// A star only says that the document has changed.
pub(super) fn title_hash(window: &Window) -> u64 {
    hash(window.title.replace('*', "").trim())
}

pub(super) fn element_refs(window: &Window, elements: &[Element]) -> Vec<ElementRef> {
    let names: Vec<u64> =
        elements.iter().map(|own| hash(&format!("{} {}", own.role.name(), match_key(&own.name)))).collect();
    let mut counts = BTreeMap::new();
    names.iter().for_each(|name| *counts.entry(*name).or_insert(0) += 1);
    let element_ref = |(element, name): (&Element, &u64)| {
        let is_beside = |other: &&Element| {
            let is_text = matches!(other.role, Role::Text | Role::Row);
            let names_row = is_text || (other.role == Role::Field && other.bounds.x < element.bounds.x);
            other.window == element.window && same_row(other.bounds, element.bounds) && names_row
        };
        let is_in_row = || elements.iter().any(|row| row.role == Role::Row && row != element && is_beside(&row));
        let is_twin = counts[name] > 1 || element.name.is_empty() || (element.role != Role::Row && is_in_row());
        let beside = elements.iter().filter(|other| is_twin && is_beside(other));
        let row: String = beside.map(|text| match_key(&without_times(&text.name))).collect();
        ElementRef { identity: name ^ hash(&row), bounds: element.bounds.moved(-window.bounds.origin()) }
    };
    elements.iter().zip(&names).map(element_ref).collect()
}

impl SessionState {
    /// The person said no to what this token was for.
    pub fn revoke(&mut self, token: &str) {
        self.accords.retain(|known| known.token != token);
    }

    pub(super) fn page(&mut self, window: &Window) -> &mut WindowState {
        let known = self.pages.iter().position(|page| page.id == window.id.0).map(|index| self.pages.remove(index));
        self.pages.drain(..self.pages.len().saturating_sub(MOST_WINDOWS - 1));
        self.pages.push_mut(known.unwrap_or(WindowState { id: window.id.0, ..WindowState::default() }))
    }

    pub(super) fn note_look(&mut self, window: &Window, elements: &[Element], scale: Option<f32>) {
        let page = self.page(window);
        (page.title, page.element_refs) = (title_hash(window), element_refs(window, elements));
        (page.scale, page.is_scale_in_doubt, page.unverified) = (scale, false, None);
    }
}

impl WindowState {
    /// The number of `element_ref`, which is added to the last look's if it is new.
    pub fn number(&mut self, window: &Window, element_ref: &ElementRef) -> usize {
        if self.title != title_hash(window) {
            // The old numbers stay taken, and stale.
            self.element_refs.iter_mut().for_each(|old| old.identity = 0);
            self.title = title_hash(window);
        }
        1 + self.element_refs.iter().position(|known| known == element_ref).unwrap_or_else(|| {
            self.element_refs.push(element_ref.clone());
            self.element_refs.len() - 1
        })
    }

    pub fn note_written(&mut self, field: &Element, text: &str, appends: bool) {
        if self.written.len() >= MOST_VALUES {
            self.written.pop_first();
        }
        let value = self.written.entry(hash(&match_key(&field.name))).or_default();
        *value = hash(&format!("{}{text}", if appends { *value } else { 0 }));
    }
}
