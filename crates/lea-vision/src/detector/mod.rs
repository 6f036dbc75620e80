//! A trained network that says which controls a picture shows, and roughly where.

mod decode;
mod features;
mod icons;
mod layers;
mod network;
mod planes;

use lea_core::{Image, Rect};

/// From this height of text on, a picture is shrunk to the sizes that the network was trained on.
const TALLEST_TEXT: i32 = 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlKind {
    Field,
    /// A field of several lines.
    TextArea,
    Dropdown,
    Spinner,
    Button,
    /// A link, a menu's title, or a button with no frame.
    Link,
    Checkbox,
    Radio,
    Switch,
    Tab,
    /// Of a list or a tree.
    Item,
    Cell,
    Slider,
    /// It may lie in another control.
    Icon(IconName),
    /// A stretch of the text that names a control.
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IconName {
    Other,
    Add,
    Save,
    Search,
    Close,
    Delete,
    Calendar,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    pub kind: ControlKind,
    /// With its frame, to within a few pixels. For what has no frame, its text or drawing.
    pub bounds: Rect,
    /// From 0 to 1: that there is a control here, and of this kind.
    pub confidence: f32,
    /// Whether a toggle is ticked, or a tab or an item selected.
    pub is_on: Option<bool>,
}

pub trait ControlDetector {
    /// `text_height` is that of the picture's ordinary text, which tells its scale.
    /// `frames` are closed boxes, each of which is found as it is if it looks at all like a control.
    fn detect(&mut self, image: &Image, text_height: i32, frames: &[Rect]) -> Vec<Detection>;
}

/// The network that is built into the program. It is quicker on a picture that is much like the last one.
#[derive(Default)]
pub struct TrainedDetector {
    network: network::Network,
    namer: icons::Namer,
    /// The last picture's fingerprint and how much it was shrunk.
    seen: Option<(u64, i32)>,
    /// What its cells say by themselves.
    found: Vec<Detection>,
}

impl TrainedDetector {
    /// Does all the work of `detect` that needs no frames. Says whether the picture is large enough to show anything.
    pub(crate) fn prepare(&mut self, image: &Image, text_height: i32) -> bool {
        let factor = shrinking(text_height);
        let (key, is_empty) = (Some((image.fingerprint(), factor)), image.width().min(image.height()) < factor);
        if !is_empty && std::mem::replace(&mut self.seen, key) != key {
            let seen = features::shrunk(image, factor);
            self.found = decode::detections(&self.network.scores(&seen));
            for each in &mut self.found {
                if let ControlKind::Icon(name) = &mut each.kind {
                    *name = self.namer.name(&seen, each.bounds);
                }
                each.bounds = each.bounds.zoomed(factor as f32).intersection(image.bounds());
            }
            self.found.retain(|each| !each.bounds.is_empty());
        }
        !is_empty
    }
}

fn shrinking(text_height: i32) -> i32 {
    1 + text_height.max(0) / TALLEST_TEXT
}

impl ControlDetector for TrainedDetector {
    fn detect(&mut self, image: &Image, text_height: i32, frames: &[Rect]) -> Vec<Detection> {
        if !self.prepare(image, text_height) {
            return Vec::new();
        }
        let (factor, scores, mut found) = (shrinking(text_height), self.network.last_scores(), self.found.clone());
        let is_toggle_sized = |frame: &Rect| frame.width.max(frame.height) < text_height * 3 / 2 + 2;
        let is_found = |frame: &Rect| found.iter().any(|each| each.confidence >= 0.5 && each.bounds.iou(*frame) > 0.5);
        let judged = |frame: &Rect| {
            Some(Detection {
                bounds: *frame,
                ..decode::framed(&scores, frame.zoomed(1.0 / factor as f32), is_toggle_sized(frame))?
            })
        };
        let missed: Vec<Detection> = frames.iter().filter(|frame| !is_found(frame)).filter_map(judged).collect();
        found.extend(missed);
        found
    }
}
