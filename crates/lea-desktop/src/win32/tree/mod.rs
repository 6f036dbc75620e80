//! Accessibility trees on Windows. UI Automation gives the tree, and MSAA stands in where it gives none. Either way,
//! the system's classic controls and menus are read and worked by messages, which leave the focus alone.

mod address;
mod classic;
mod com;
mod line;
mod menu;
mod msaa;
mod names;
mod uia;

pub use classic::is_classic;

use super::windows::Handle;
use crate::accessibility::DEADLINE;
use crate::{Element, NodeId, Request, Tree, Window, WindowRole, locked};
use address::{Address, Source};
use lea_core::Rect;
use line::Line;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long a program that did not answer is left alone.
const RESPITE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Trees {
    /// The processes that read no message.
    frozen: Respites,
    /// Those that do, but whose tree did not come in time.
    slow: Respites,
}

#[derive(Default)]
struct Respites(Mutex<HashMap<u32, Instant>>);

pub fn has_automation() -> bool {
    com::run(Line::new(), |line| uia::Client::new(line).map(drop)).flatten().is_some()
}

impl Trees {
    pub fn tree(&self, window: &Window) -> Option<Tree> {
        let (top, view) = (Handle::from(window.id), window.bounds);
        // The items of menus and lists are asked of their owners.
        if window.role == WindowRole::Popup && ["#32768", "ComboLBox"].contains(&top.class().as_str()) {
            return None;
        }
        let line = self.call(top)?;
        let titles = menu::titles(top, view);
        let full = self.through_com(line.shortened(), top, view, !titles.is_empty());
        let mut tree = full.unwrap_or_else(|| Tree { is_partial: true, ..by_windows(line, top, view, false) });
        tree.nodes.splice(..0, titles);
        tree.is_modal |= top.owner().is_some_and(Handle::is_disabled);
        (!tree.nodes.is_empty() && !line.is_late()).then_some(tree)
    }

    pub fn node(&self, id: &NodeId) -> Option<Element> {
        self.reach(id).map(|(.., node)| node)
    }

    pub fn items(&self, id: &NodeId) -> Option<Vec<Element>> {
        let (line, address, _) = self.reach(id)?;
        match address.source {
            Source::Classic => classic::items(line, &address),
            Source::Menu => menu::items(line, &address),
            Source::Msaa => com::run(line, move |line| msaa::items(line.shortened(), &address))?,
            Source::Uia => com::run(line, move |line| uia::items(line.shortened(), &address))?,
        }
    }

    pub fn request(&self, id: &NodeId, request: Request) -> Option<()> {
        let (line, address, node) = self.reach(id)?;
        // Messages would get past a modal dialog, which a person cannot.
        if node.states.disabled || node.states.read_only || address.window.lineage().any(Handle::is_disabled) {
            return None;
        }
        match address.source {
            Source::Classic => classic::carry_out(line, &address, request),
            Source::Menu => (request == Request::Press).then(|| menu::press(&address))?,
            Source::Msaa => com::request(line, request, move |line, request| msaa::carry_out(line, &address, request)),
            Source::Uia => com::request(line, request, move |line, request| uia::carry_out(line, &address, request)),
        }
    }

    /// `None` if it does not come whole in time.
    fn through_com(&self, line: Line, top: Handle, view: Rect, has_menu: bool) -> Option<Tree> {
        if self.slow.holds(top) {
            return None;
        }
        let read = move |line: Line| {
            let found = uia::tree(line, top, view, has_menu).filter(|tree| !tree.nodes.is_empty());
            found.unwrap_or_else(|| by_windows(line, top, view, true))
        };
        let tree = com::run(line, read).filter(|_| !line.is_late());
        if tree.is_none() {
            self.slow.start(top);
        }
        tree
    }

    /// The node as it is now, unless another has taken its place.
    fn reach(&self, id: &NodeId) -> Option<(Line, Address, Element)> {
        let address = Address::of(id)?;
        let (line, own) = (self.call(address.window)?, address.clone());
        let node = match address.source {
            Source::Classic => classic::node(line, &address),
            Source::Menu => menu::node(&address),
            Source::Msaa => com::run(line, move |_| msaa::node(&own))?,
            Source::Uia => com::run(line, move |line| uia::node(line, &own))?,
        };
        Some((line, address, node.filter(|node| node.node.as_ref() == Some(id) && !line.is_late())?))
    }

    /// A line to the window's program, if it reads its messages.
    fn call(&self, window: Handle) -> Option<Line> {
        let line = Line::new();
        if window.root().is_none() || self.frozen.holds(window) {
            return None;
        }
        let answers = window.answers(DEADLINE);
        if !answers && window.root().is_some() {
            self.frozen.start(window);
        }
        answers.then_some(line)
    }
}

impl Respites {
    fn start(&self, window: Handle) {
        let mut respites = locked(&self.0);
        respites.retain(|_, since| since.elapsed() < RESPITE);
        respites.insert(window.process(), Instant::now());
    }

    fn holds(&self, window: Handle) -> bool {
        locked(&self.0).get(&window.process()).is_some_and(|since| since.elapsed() < RESPITE)
    }
}

/// The tree that a window's child windows make.
fn by_windows(line: Line, top: Handle, view: Rect, asks_msaa: bool) -> Tree {
    let (mut tree, mut waiting) = (Tree::default(), vec![(top, view)]);
    while let Some((window, view)) = waiting.pop().filter(|_| !line.is_late()) {
        classic::gather(line, window, view, &mut tree);
        let inside = view.intersection(window.client());
        if asks_msaa && !is_classic(window) && !inside.is_empty() {
            msaa::gather(line, window, inside, &mut tree);
        }
        let children: Vec<Handle> = window.shown_children().collect();
        waiting.extend(children.into_iter().rev().map(|child| (child, inside)));
    }
    tree
}

/// Adds the part of `node` that lies in `view`.
fn add(tree: &mut Tree, node: Element, view: Rect) {
    match node.bounds.intersection(view) {
        shown if shown.is_empty() => tree.out_of_view += usize::from(!node.bounds.is_empty()),
        shown => tree.nodes.push(Element { bounds: shown, ..node }),
    }
}
