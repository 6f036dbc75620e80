//! Going down a window's tree. The questions of one level leave together, and an unchanged branch is not asked again.

use super::bus::Bus;
use super::describe::ToolkitQuirks;
use super::{gtk4, roles};
use crate::{Element, NodeId, Tree};
use atspi::State;
use futures_util::future::join_all;
use futures_util::join;
use lea_core::{Rect, Role};
use std::sync::Arc;
use std::time::Instant;

/// A longer list is left to the pixels, which hold only what shows.
const MOST_CHILDREN: usize = 400;
const DEEPEST: usize = 80;

pub struct Branch {
    id: NodeId,
    /// The box around it and all that it holds.
    extent: Rect,
    node: Option<Element>,
    children: Vec<Arc<Branch>>,
    is_out_of_view: bool,
}

pub struct Walk<'a> {
    pub bus: &'a Bus,
    pub quirks: ToolkitQuirks,
    pub changed: &'a [Rect],
    pub deadline: Instant,
}

impl Walk<'_> {
    /// `old` is the same object in the last walk, and `view` the part of the screen where it could show.
    pub async fn branch(&self, id: NodeId, old: Option<&Arc<Branch>>, view: Rect, depth: usize) -> Option<Arc<Branch>> {
        let is_current = |old: &&Arc<Branch>| {
            !old.extent.is_empty() && !self.changed.iter().any(|area| area.overlaps(old.extent.grown(2)))
        };
        if let Some(old) = old.filter(is_current) {
            return Some(old.clone());
        } else if Instant::now() > self.deadline || depth > DEEPEST {
            return None;
        }
        let object = self.bus.object(&id);
        let (info, count) = join!(self.quirks.info(object), object.child_count());
        let info = info.filter(|info| info.role != atspi::Role::ScrollBar)?;
        let shown = info.bounds.intersection(view);
        let is_out_of_view = !info.bounds.is_empty() && shown.is_empty();
        if is_out_of_view || !info.states.contains(State::Showing) {
            return Some(Arc::new(Branch {
                id,
                extent: Rect::default(),
                node: None,
                children: Vec::new(),
                is_out_of_view,
            }));
        }
        if depth > 0 && self.quirks.gtk4_origin.is_some() && gtk4::is_left_to_pixels(object, info.role).await {
            return None;
        }
        let is_leaf = match roles::of(info.role) {
            Some(Role::Button) => !info.states.contains(State::Expandable),
            Some(Role::Field | Role::Checkbox | Role::Radio | Role::Link) => true,
            Some(Role::Menu | Role::Slider) => true,
            Some(Role::Dropdown) => self.quirks.is_chromium,
            _ => info.role == atspi::Role::PopupMenu,
        };
        let children = async {
            if is_leaf || !(1..=MOST_CHILDREN).contains(&count) {
                return Vec::new();
            }
            let view = if roles::clips(info.role) && !shown.is_empty() { shown } else { view };
            let follow = |child: NodeId| {
                let old = old.and_then(|old| old.children.iter().find(|old| old.id == child));
                Box::pin(self.branch(child, old, view, depth + 1))
            };
            join_all(object.children().await.into_iter().map(follow)).await.into_iter().flatten().collect()
        };
        let (node, children) = join!(self.quirks.describe(object, &info), children);
        let mut node = node.filter(|_| !shown.is_empty()).map(|node| Element { bounds: shown, ..node });
        let first = children.iter().find_map(|child| child.first_node());
        match (&mut node, first) {
            // Its own children say the same, each in its place.
            (Some(text), Some(_)) if text.role == Role::Text => node = None,
            // Its box takes in all that it unfolds.
            (Some(item), Some(caption)) if item.states.open.is_some() && caption.name == item.name => {
                item.bounds = caption.bounds;
            }
            _ => {}
        }
        let reaches = children.iter().map(|child| child.extent).chain([shown]).filter(|extent| !extent.is_empty());
        let extent = reaches.reduce(Rect::union).unwrap_or_default();
        Some(Arc::new(Branch { id, extent, node, children, is_out_of_view }))
    }
}

impl Branch {
    pub fn collect_nodes(&self, tree: &mut Tree) {
        tree.nodes.extend(self.node.clone());
        tree.out_of_view += usize::from(self.is_out_of_view);
        let is_list = self.node.as_ref().is_some_and(|node| node.role == Role::Dropdown);
        // Of a drop-down list's parts, only the field of an editable one is a control.
        let is_control = |child: &&Arc<Branch>| child.first_node().is_some_and(|node| node.role == Role::Field);
        self.children.iter().filter(|child| !is_list || is_control(child)).for_each(|child| child.collect_nodes(tree));
    }

    fn first_node(&self) -> Option<&Element> {
        self.node.as_ref().or_else(|| self.children.iter().find_map(|child| child.first_node()))
    }
}
