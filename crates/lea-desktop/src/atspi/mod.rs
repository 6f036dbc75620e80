//! Accessibility trees on Linux, in the roles and states of the `atspi` crate.
//!
//! Its proxies cannot serve: they need an older `zbus`, and panic when a program gives a child with no bus name.

mod bus;
mod describe;
mod gtk4;
mod roles;
mod walk;

use crate::accessibility::DEADLINE;
use crate::{Element, NodeId, Request, Tree, Window, WindowId};
use atspi::State;
use bus::{Bus, Object};
use describe::ToolkitQuirks;
use futures_util::future::join_all;
use futures_util::join;
use lea_core::{Point, Rect};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use walk::{Branch, Walk};
use zbus::block_on;

/// How long a bus that is missing, or a program that did not answer, is left alone.
const BACKOFF: Duration = Duration::from_secs(5);
const SCALES: [f32; 7] = [1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0];
const MOST_WINDOWS: usize = 16;

#[derive(Default)]
pub struct Trees {
    bus: Option<Bus>,
    /// When each process last failed to answer. Number 0 is the bus.
    silent: HashMap<u32, Instant>,
    cached: HashMap<WindowId, CachedTree>,
}

#[derive(Clone)]
struct CachedTree {
    frame: NodeId,
    quirks: ToolkitQuirks,
    bounds: Rect,
    is_modal: bool,
    root: Option<Arc<Branch>>,
}

impl Trees {
    pub fn connect(&mut self, announced: impl FnOnce() -> Option<String>) -> bool {
        if self.bus.is_none() && !self.is_silent(0) {
            self.bus = block_on(Bus::connect(announced()));
            self.silent.insert(0, Instant::now());
        }
        self.bus.is_some()
    }

    pub fn tree(&mut self, window: &Window, process: u32, changed: Option<&[Rect]>) -> Option<Tree> {
        let bus = self.bus.as_ref().filter(|_| !self.is_silent(process))?;
        let (start, cached) = (Instant::now(), self.cached.remove(&window.id));
        let deadline = start + DEADLINE * 3 / 5;
        let cached = block_on(async {
            let cached = match cached.filter(|cached| cached.bounds == window.bounds) {
                Some(cached) => cached,
                None => find_frame(bus, window, process).await?,
            };
            let walk = Walk { bus, quirks: cached.quirks, changed: changed.unwrap_or_default(), deadline };
            let old = cached.root.as_ref().filter(|_| changed.is_some());
            Some(CachedTree { root: Some(walk.branch(cached.frame.clone(), old, window.bounds, 0).await?), ..cached })
        });
        let Some(cached) = cached else {
            self.silent.extend((start.elapsed() >= DEADLINE).then(|| (process, Instant::now())));
            return None;
        };
        let mut tree = Tree { is_modal: cached.is_modal, is_partial: Instant::now() > deadline, ..Tree::default() };
        cached.root.iter().for_each(|root| root.collect_nodes(&mut tree));
        if self.cached.len() >= MOST_WINDOWS {
            self.cached.clear();
        }
        self.cached.insert(window.id, CachedTree { root: cached.root.clone().filter(|_| !tree.is_partial), ..cached });
        (!tree.nodes.is_empty()).then_some(tree)
    }

    pub fn node(&self, id: &NodeId) -> Option<Element> {
        let (quirks, object) = self.resolve(id)?;
        block_on(quirks.node(object))
    }

    pub fn items(&self, id: &NodeId) -> Vec<Element> {
        self.resolve(id).map(|(quirks, object)| block_on(quirks.items(object))).unwrap_or_default()
    }

    pub fn request(&self, id: &NodeId, request: Request) {
        if let Some((quirks, object)) = self.resolve(id) {
            block_on(perform(quirks, object, request));
        }
    }

    fn resolve<'a>(&'a self, id: &'a NodeId) -> Option<(ToolkitQuirks, Object<'a>)> {
        let cached = self.cached.values().find(|cached| bus::parts(&cached.frame).0 == bus::parts(id).0)?;
        Some((cached.quirks, self.bus.as_ref()?.object(id)))
    }

    fn is_silent(&self, process: u32) -> bool {
        self.silent.get(&process).is_some_and(|since| since.elapsed() < BACKOFF)
    }
}

/// The tree's own window that lies where `window` does. Several may, and then the title decides.
async fn find_frame(bus: &Bus, window: &Window, process: u32) -> Option<CachedTree> {
    let mut frames = Vec::new();
    for program in bus.programs(process).await {
        let program = bus.object(&program);
        let (toolkit, version, children) = join!(
            program.property::<String>("Application.ToolkitName"),
            program.property::<String>("Application.Version"),
            program.children()
        );
        let toolkit = toolkit.unwrap_or_default().to_lowercase();
        let is_gtk4 = toolkit == "gtk" && version.is_some_and(|version| !version.starts_with(['2', '3']));
        let (is_gtk, gtk4_origin) = (toolkit == "gtk" && !is_gtk4, is_gtk4.then(Point::default));
        let quirks = ToolkitQuirks { is_gtk, gtk4_origin, is_chromium: toolkit == "chromium", scale: 1.0 };
        let measure = async |frame: NodeId| {
            let (info, title) = join!(quirks.info(bus.object(&frame)), bus.object(&frame).name());
            let info = info.filter(|info| info.states.contains(State::Showing))?;
            // GTK 4 leaves out the border that it draws without a compositor.
            let origin = |scale: f32| is_gtk4.then(|| window.bounds.centre() - info.bounds.zoomed(scale).centre());
            let fit =
                |scale: f32| info.bounds.zoomed(scale).moved(origin(scale).unwrap_or_default()).iou(window.bounds);
            let scale =
                SCALES.into_iter().max_by(|a, b| fit(*a).total_cmp(&fit(*b))).filter(|best| fit(*best) > 0.5)?;
            let (quirks, is_modal) =
                (ToolkitQuirks { scale, gtk4_origin: origin(scale), ..quirks }, info.states.contains(State::Modal));
            let score = fit(scale) + f32::from(title == window.title);
            Some((score, CachedTree { frame, quirks, bounds: window.bounds, is_modal, root: None }))
        };
        frames.extend(join_all(children.into_iter().map(measure)).await.into_iter().flatten());
    }
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (score, best) = frames.pop()?;
    frames.last().is_none_or(|(second, _)| score - second > 0.02).then_some(best)
}

async fn perform(quirks: ToolkitQuirks, object: Object<'_>, request: Request<'_>) -> Option<bool> {
    match request {
        Request::SetText(text) => object.call("EditableText.SetTextContents", &text).await,
        Request::Append(text) => {
            let end: i32 = object.property("Text.CharacterCount").await?;
            // GTK counts the length in bytes, and Qt in UTF-16 units.
            let length = if quirks.is_any_gtk() { text.len() } else { text.encode_utf16().count() };
            object.call("EditableText.InsertText", &(end, text, length as i32)).await
        }
        Request::Focus => object.call("Component.GrabFocus", &()).await,
        Request::Select if quirks.is_gtk => {
            let index: i32 = object.call("Accessible.GetIndexInParent", &()).await?;
            let mut owner = object.parent().await?;
            if object.bus.object(&owner).role().await == Some(atspi::Role::Menu) {
                owner = object.bus.object(&owner).parent().await?;
            }
            object.bus.object(&owner).call("Selection.SelectChild", &index).await
        }
        Request::Press | Request::Select | Request::Open(_) => object.call("Action.DoAction", &0).await,
    }
}
