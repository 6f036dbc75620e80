//! Accessibility trees on Windows. UI Automation gives the tree, and MSAA stands in where it gives none. Either way,
//! the system's classic controls and menus are read and worked by messages, which leave the focus alone.

mod address;
mod classic;
mod com;
mod helper;
mod menu;
mod msaa;
mod names;
mod send_message;
mod uia;

pub use classic::is_classic;
pub use helper::{Helper, serve_if_asked};

use super::windows::Handle;
use crate::accessibility::DEADLINE;
use crate::{Element, NodeId, Request, Tree, WindowId, locked};
use address::{Address, Source};
use lea_core::Rect;
use send_message::Messenger;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long a program that did not answer is left alone, the first time.
const BACKOFF: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Trees {
    /// The processes that read no message.
    frozen: Backoff,
    /// Those that do, but whose tree did not come in time.
    slow: Backoff,
}

#[derive(Default)]
struct Backoff(Mutex<HashMap<u32, (Instant, u32)>>);

fn has_automation() -> bool {
    com::run(Messenger::new(), |messenger| uia::Client::new(messenger).map(drop)).flatten().is_some()
}

impl Trees {
    fn tree(&self, window: WindowId, view: Rect, is_popup: bool) -> Option<Tree> {
        let top = Handle::from(window);
        // The items of menus and lists are asked of their owners.
        if is_popup && ["#32768", "ComboLBox"].contains(&top.class().as_str()) {
            return None;
        }
        let messenger = self.call(top)?;
        let titles = menu::titles(top, view);
        let full = self.through_com(messenger.shortened(), top, view, !titles.is_empty());
        let mut tree = full.unwrap_or_else(|| Tree { is_partial: true, ..by_windows(messenger, top, view, false) });
        tree.nodes.splice(..0, titles);
        tree.is_modal |= top.owner().is_some_and(Handle::is_disabled);
        (!tree.nodes.is_empty() && !messenger.is_late()).then_some(tree)
    }

    fn node(&self, id: &NodeId) -> Option<Element> {
        self.resolve(id).map(|(.., node)| node)
    }

    fn items(&self, id: &NodeId) -> Option<Vec<Element>> {
        let (messenger, address, _) = self.resolve(id)?;
        match address.source {
            Source::Classic => classic::items(messenger, &address),
            Source::Menu => menu::items(messenger, &address),
            Source::Msaa => com::run(messenger, move |messenger| msaa::items(messenger.shortened(), &address))?,
            Source::Uia => com::run(messenger, move |messenger| uia::items(messenger.shortened(), &address))?,
        }
    }

    fn request(&self, id: &NodeId, request: Request) -> Option<()> {
        let (messenger, address, node) = self.resolve(id)?;
        // Messages would get past a modal dialog, which a person cannot.
        if node.states.disabled || node.states.read_only || address.window.ancestors().any(Handle::is_disabled) {
            return None;
        }
        match address.source {
            Source::Classic => classic::perform(messenger, &address, request),
            Source::Menu => (request == Request::Press).then(|| menu::press(&address))?,
            Source::Msaa => {
                com::request(messenger, request, move |messenger, request| msaa::perform(messenger, &address, request))
            }
            Source::Uia => {
                com::request(messenger, request, move |messenger, request| uia::perform(messenger, &address, request))
            }
        }
    }

    /// `None` if it does not come whole in time.
    fn through_com(&self, messenger: Messenger, top: Handle, view: Rect, has_menu: bool) -> Option<Tree> {
        if self.slow.holds(top) {
            return None;
        }
        let read = move |messenger: Messenger| {
            let found = uia::tree(messenger, top, view, has_menu).filter(|tree| !tree.nodes.is_empty());
            found.unwrap_or_else(|| by_windows(messenger, top, view, true))
        };
        let tree = com::run(messenger, read).filter(|_| !messenger.is_late());
        if tree.is_none() {
            self.slow.start(top);
        }
        tree
    }

    /// The node as it is now, unless another has taken its place.
    fn resolve(&self, id: &NodeId) -> Option<(Messenger, Address, Element)> {
        let address = Address::of(id)?;
        if matches!(address.source, Source::Msaa | Source::Uia) && self.slow.holds(address.window) {
            return None;
        }
        let (messenger, own) = (self.call(address.window)?, address.clone());
        let node = match address.source {
            Source::Classic => classic::node(messenger, &address),
            Source::Menu => menu::node(&address),
            Source::Msaa => com::run(messenger, move |_| msaa::node(&own))?,
            Source::Uia => com::run(messenger, move |messenger| uia::node(messenger, &own))?,
        };
        Some((messenger, address, node.filter(|node| node.node.as_ref() == Some(id) && !messenger.is_late())?))
    }

    /// A messenger for the window's program, if it reads its messages.
    fn call(&self, window: Handle) -> Option<Messenger> {
        let messenger = Messenger::new();
        if window.root().is_none() || self.frozen.holds(window) {
            return None;
        }
        let responds = window.responds(DEADLINE);
        if !responds && window.root().is_some() {
            // A frozen program may wake at any time, so its respite does not grow.
            self.frozen.end(window);
            self.frozen.start(window);
        }
        responds.then_some(messenger)
    }
}

impl Backoff {
    fn start(&self, window: Handle) {
        let mut all = locked(&self.0);
        let failures = all.get(&window.process()).map_or(0, |(_, failures)| *failures);
        all.insert(window.process(), (Instant::now(), failures + 1));
    }

    fn end(&self, window: Handle) {
        locked(&self.0).remove(&window.process());
    }

    fn holds(&self, window: Handle) -> bool {
        locked(&self.0).get(&window.process()).is_some_and(|(since, failures)| since.elapsed() < respite(*failures))
    }
}

/// It grows fast, so that a tree which never comes costs a long batch a few seconds in all.
fn respite(failures: u32) -> Duration {
    BACKOFF * 8_u32.pow(failures.min(5) - 1)
}

/// The tree that a window's child windows make.
fn by_windows(messenger: Messenger, top: Handle, view: Rect, asks_msaa: bool) -> Tree {
    let (mut tree, mut waiting) = (Tree::default(), vec![(top, view)]);
    while let Some((window, view)) = waiting.pop().filter(|_| !messenger.is_late()) {
        classic::collect_nodes(messenger, window, view, &mut tree);
        let inside = view.intersection(window.client());
        if asks_msaa && !is_classic(window) && !inside.is_empty() {
            msaa::collect_nodes(messenger, window, inside, &mut tree);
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
