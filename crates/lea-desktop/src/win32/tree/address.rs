//! What a node's id says: who tells of it, in which window, and where in there.

use crate::win32::windows::Handle;
use crate::{NodeId, WindowId};
use twox_hash::XxHash3_64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Classic,
    Menu,
    Msaa,
    Uia,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub source: Source,
    pub window: Handle,
    /// Positions from the window down, or UI Automation's runtime id.
    pub path: Vec<i32>,
}

impl Address {
    pub fn new(source: Source, window: Handle) -> Self {
        Self { source, window, path: Vec::new() }
    }

    pub fn child(&self, position: i32) -> Self {
        Self { path: [&self.path[..], &[position]].concat(), ..*self }
    }

    /// A position passes to another item when a list changes, so the id also holds a hash of what lay there.
    pub fn id(&self, content: &str) -> NodeId {
        let (hash, source, window) = (XxHash3_64::oneshot(content.as_bytes()), self.source as u8, self.window.id().0);
        let path: String = self.path.iter().map(|position| format!(" {position}")).collect();
        NodeId(format!("{hash:x} {source} {window}{path}").into())
    }

    pub fn of(id: &NodeId) -> Option<Self> {
        let mut words = id.0.split(' ').skip(1);
        let sources = [Source::Classic, Source::Menu, Source::Msaa, Source::Uia];
        let source = *sources.get(words.next()?.parse::<usize>().ok()?)?;
        let window = WindowId(words.next()?.parse().ok()?).into();
        Some(Self { source, window, path: words.map(|word| word.parse().ok()).collect::<Option<_>>()? })
    }
}
