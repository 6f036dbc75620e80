//! Going down a window's elements, into those only that show.

use super::client::{Client, LISTS};
use super::element::UiaElement;
use crate::Tree;
use crate::win32::tree::{add, by_windows, is_classic};
use crate::win32::windows::Handle;
use lea_core::{Rect, Role};
use windows::Win32::UI::Accessibility::*;

/// The rest of a longer list is left to the pixels, which hold only what shows.
const MOST_ROWS: usize = 150;
const DEEPEST: usize = 80;

pub struct Walk<'a> {
    pub client: &'a Client,
    pub top: Handle,
    pub has_menu: bool,
    /// All elements came with the first.
    pub is_cached: bool,
    pub tree: Tree,
}

impl Walk<'_> {
    /// `view` is the part of the screen where its children could show. `None` when the time ran out.
    pub fn below(&mut self, parent: &UiaElement, view: Rect, depth: usize) -> Option<()> {
        let is_list = LISTS.contains(&parent.kind()) || parent.kind() == UIA_TreeItemControlTypeId;
        let children = match () {
            _ if depth > DEEPEST => Vec::new(),
            _ if self.is_cached => parent.children(),
            _ if is_list => self.client.one_by_one(parent, MOST_ROWS),
            _ => {
                let scope = TreeScope(TreeScope_Element.0 | TreeScope_Children.0);
                self.client.with(parent, scope).map(|parent| parent.children()).unwrap_or_default()
            }
        };
        children.iter().try_for_each(|child| self.visit(child, view, depth + 1))?;
        (!self.client.messenger.is_late()).then_some(())
    }

    fn visit(&mut self, element: &UiaElement, view: Rect, depth: usize) -> Option<()> {
        let (kind, bounds, window) = (element.kind(), element.bounds(), element.window());
        let is_frame = [UIA_TitleBarControlTypeId, UIA_ScrollBarControlTypeId].contains(&kind)
            || (kind == UIA_MenuBarControlTypeId && self.has_menu && !bounds.overlaps(self.top.client()));
        // A dialog is given as a child of its owner.
        if is_frame || window.is_some_and(|window| window.root() != Some(self.top)) {
            return Some(());
        } else if self.client.messenger.is_late() {
            return None;
        } else if element.flag(UIA_IsOffscreenPropertyId) == Some(true) || !(bounds.is_empty() || bounds.overlaps(view))
        {
            self.tree.out_of_view += 1;
            return Some(());
        } else if let Some(control) = window.filter(|window| is_classic(*window)) {
            let found = by_windows(self.client.messenger, control, view, true);
            self.tree.nodes.extend(found.nodes);
            self.tree.out_of_view += found.out_of_view;
            return Some(());
        }
        let (role, start) = (element.role(), self.tree.nodes.len());
        if let Some(node) = role.and_then(|role| element.describe(self.top, role)) {
            add(&mut self.tree, node, view);
        }
        // WPF puts a tab's page under the tab.
        if matches!(role, None | Some(Role::Row | Role::Cell | Role::Tab)) {
            let (own, scrolls) = (self.tree.nodes.len(), element.flag(UIA_IsScrollPatternAvailablePropertyId));
            let clips = !bounds.is_empty() && (scrolls == Some(true) || LISTS.contains(&kind));
            self.below(element, if clips { bounds.intersection(view) } else { view }, depth)?;
            self.drop_caption(start, own);
        }
        Some(())
    }

    /// A row, a cell or a tab often holds a text that only repeats its name. Its own node lies from `start` to `end`.
    fn drop_caption(&mut self, start: usize, end: usize) {
        if let ([own], [first, ..]) = self.tree.nodes[start..].split_at(end - start)
            && first.role == Role::Text
            && first.name == own.name
        {
            self.tree.nodes.remove(end);
        }
    }
}
