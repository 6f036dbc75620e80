//! The content of a recording file: a version and a length, of four big-endian bytes each, then an index of that
//! length in JSON, then PNG files end to end. Each PNG is a part of a window that changed since its last frame.
//!
//! The types here are the format. They do not follow the engine's own, so that old files still open.

use super::Demonstration;
use crate::demonstration::FrameStore;
use crate::demonstration::trees::SeenTree;
use crate::perception::snapshot::{Snapshot, TrackedWindow, WindowCapture, WindowKind};
use crate::prepared::windows::NamedWindow;
use lea_core::text::one_line;
use lea_core::{
    Button, Chord, Code, Element, Error, Image, Language, Message, Modifiers, Point, Rect, Result, Role, States, msg,
};
use lea_desktop::{Event, UserEvent, Window, WindowId, WindowRole};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

const VERSION: u32 = 1;
/// Of all frames together: about 20,000 frames of a full HD window.
const MAX_GIGAPIXELS: i64 = 40;
/// No screen is larger, and sums of coordinates cannot overflow.
const MAX_COORDINATE: i32 = 1 << 15;
const MAX_PICTURE_PIXELS: i64 = 100_000_000;
/// Changed rows that are this close go in one PNG.
const PATCH_GAP: i32 = 8;

#[derive(Serialize, Deserialize)]
struct Index {
    /// Each state in which a window was seen. The rest of the index gives positions in this list.
    windows: Vec<StoredWindow>,
    /// The watched windows, each with the part of its title by which it was named.
    named: Vec<(usize, Option<String>)>,
    /// Times are in microseconds since the earliest.
    frames: Vec<(u64, Vec<Picture>)>,
    events: Vec<(u64, Option<u64>, StoredEvent)>,
    /// Each with the time of its frame, and its window's id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    trees: Vec<(u64, u64, Vec<StoredNode>)>,
    warnings: Vec<Message>,
}

/// A role, a box, a name, a value, and whether that is masked.
type StoredNode = (Role, Rect, String, Option<String>, bool);

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredWindow {
    id: u64,
    title: String,
    program: String,
    client: u64,
    #[serde(with = "StoredRole")]
    role: WindowRole,
    owner: Option<u64>,
    bounds: Rect,
}

#[derive(Serialize, Deserialize)]
struct Picture {
    window: usize,
    /// The number, from 1, of the watched window that it is or belongs to.
    number: usize,
    size: (i32, i32),
    /// Each PNG's corner, and its length in bytes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    patches: Vec<(Point, usize)>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "WindowRole", rename_all = "snake_case")]
enum StoredRole {
    Main,
    Dialog,
    Popup,
    Tooltip,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Button", rename_all = "snake_case")]
enum StoredButton {
    Left,
    Middle,
    Right,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredEvent {
    Moved(Point),
    /// With whether Ctrl, Alt, Shift and the logo key were held.
    Pressed(Point, #[serde(with = "StoredButton")] Button, [bool; 4]),
    Released(Point, #[serde(with = "StoredButton")] Button),
    Scrolled(Point, Point),
    Typed(String),
    Key(Chord),
}

pub(super) fn encode(
    Demonstration { windows, frame_store, events, trees, warnings, .. }: &Demonstration,
) -> Result<Vec<u8>> {
    let start = frame_store.frames().iter().map(|frame| frame.time).chain(events.iter().map(|heard| heard.time)).min();
    let micros = |time: Instant| start.map_or(0, |start| (time - start).as_micros() as u64);
    let (mut stored, mut frames, mut pngs) = (Vec::new(), Vec::new(), Vec::new());
    let mut position = |window: &Window| {
        let window = StoredWindow::of(window);
        stored.iter().rposition(|other| *other == window).unwrap_or_else(|| {
            stored.push(window);
            stored.len() - 1
        })
    };
    let named = windows.iter().map(|named| (position(&named.window), named.fragment.clone())).collect();
    let mut last = Snapshot::default();
    for frame in frame_store.frames() {
        let snapshot = frame.snapshot();
        let mut picture = |capture: &WindowCapture| {
            let (TrackedWindow { window, number, .. }, image) = (&capture.tracked, &*capture.image);
            let mut patch = |area: Rect| {
                let png = lea_vision::encode_small_png(&image.crop(area));
                pngs.extend(&png);
                (area.origin(), png.len())
            };
            let areas = changed_parts(last.get(window.id).map(|earlier| &*earlier.image), image);
            let patches = areas.into_iter().map(&mut patch).collect();
            Picture { window: position(window), number: *number, size: (image.width(), image.height()), patches }
        };
        frames.push((micros(frame.time), snapshot.0.iter().map(&mut picture).collect()));
        last = snapshot;
    }
    let event =
        |heard: &UserEvent| Some((micros(heard.time), heard.window.map(|id| id.0), StoredEvent::of(&heard.event)?));
    let events = events.iter().filter_map(event).collect();
    let node = |own: &Element| (own.role, own.bounds, own.name.clone(), own.value.clone(), own.states.masked);
    let trees =
        trees.iter().map(|own| (micros(own.time), own.window.0, own.nodes.iter().map(node).collect())).collect();
    let index = Index { windows: stored, named, frames, events, trees, warnings: warnings.clone() };
    index.check_size()?;
    let index = serde_json::to_vec(&index).map_err(Error::internal)?;
    let length = u32::try_from(index.len()).map_err(Error::internal)?;
    Ok([&VERSION.to_be_bytes()[..], &length.to_be_bytes(), &index, &pngs].concat())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Demonstration> {
    let (version, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_be_bytes(*version);
    if version > VERSION {
        return Err(newer(version));
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let (index, pngs) = rest.split_at_checked(u32::from_be_bytes(*length) as usize).ok_or_else(damaged)?;
    let index = serde_json::from_slice::<Index>(index).ok().filter(Index::is_sound).ok_or_else(damaged)?;
    index.check_size()?;

    let start = Instant::now();
    let time = |micros: u64| start + Duration::from_micros(micros);
    let named = |(window, fragment): &(usize, Option<String>)| NamedWindow {
        window: index.windows[*window].restore(),
        fragment: fragment.clone(),
    };
    let windows: Vec<NamedWindow> = index.named.iter().map(named).collect();
    let frame_store = index.frame_store(&windows, pngs, &time).ok_or_else(damaged)?;
    let event = |(micros, window, event): (u64, Option<u64>, StoredEvent)| UserEvent {
        event: event.restore(),
        time: time(micros),
        window: window.map(WindowId),
    };
    // They are printed, and the file may come from anyone.
    let clean = |text: &Message| {
        Message::compose(|| one_line(text.text(Language::English)), || one_line(text.text(Language::French)))
    };
    let warnings = index.warnings.iter().map(clean).collect();
    let node = |(role, bounds, name, value, masked): StoredNode| Element {
        name,
        value,
        states: States { masked, ..States::default() },
        ..Element::new(role, bounds)
    };
    let tree = |(micros, window, nodes): (u64, u64, Vec<StoredNode>)| SeenTree {
        time: time(micros),
        window: WindowId(window),
        nodes: nodes.into_iter().map(node).collect(),
    };
    let (events, trees) = (index.events.into_iter().map(event).collect(), index.trees.into_iter().map(tree).collect());
    Ok(Demonstration { windows, frame_store, events, trees, warnings, head_start: Default::default() })
}

impl Index {
    /// Whether it holds what the compiler takes for granted of a recording.
    fn is_sound(&self) -> bool {
        let is_near = |at: Point| at.x.unsigned_abs().max(at.y.unsigned_abs()) <= MAX_COORDINATE as u32;
        let is_size = |(width, height): (i32, i32)| {
            [width, height].iter().all(|side| (1..=MAX_COORDINATE).contains(side))
                && i64::from(width) * i64::from(height) <= MAX_PICTURE_PIXELS
        };
        let is_picture = |picture: &Picture| {
            picture.window < self.windows.len()
                && (1..=self.named.len()).contains(&picture.number)
                && is_size(picture.size)
                && picture.patches.iter().all(|(corner, _)| is_near(*corner))
        };
        let is_event = |event: &StoredEvent| match *event {
            StoredEvent::Moved(at) | StoredEvent::Pressed(at, ..) | StoredEvent::Released(at, _) => is_near(at),
            StoredEvent::Scrolled(at, notches) => is_near(at) && is_near(notches),
            StoredEvent::Typed(_) | StoredEvent::Key(_) => true,
        };
        let is_box = |area: Rect| is_near(area.origin()) && is_size((area.width, area.height));
        !self.frames.is_empty()
            && self.frames.is_sorted_by_key(|(time, _)| time)
            && self.frames.iter().flat_map(|(_, pictures)| pictures).all(is_picture)
            && self.windows.iter().all(|window| is_box(window.bounds))
            && self.trees.iter().flat_map(|(.., nodes)| nodes).all(|(_, bounds, ..)| is_box(*bounds))
            && self.named.iter().all(|(window, _)| *window < self.windows.len())
            && self.events.iter().all(|(_, _, event)| is_event(event))
    }

    fn check_size(&self) -> Result<()> {
        let pictures = self.frames.iter().flat_map(|(_, pictures)| pictures);
        let pixels: i64 = pictures.map(|picture| i64::from(picture.size.0) * i64::from(picture.size.1)).sum();
        if pixels <= MAX_GIGAPIXELS * 1_000_000_000 {
            return Ok(());
        }
        Err(Error::bad_input(
            Code::RecordingTooLong,
            msg!(
                "The pictures of this recording add up to more than {MAX_GIGAPIXELS} gigapixels.",
                "Les images de cet enregistrement dépassent {MAX_GIGAPIXELS} gigapixels en tout."
            ),
            msg!("Teach it as several tasks.", "Enseignez-la en plusieurs tâches."),
        ))
    }

    fn frame_store(&self, named: &[NamedWindow], mut pngs: &[u8], time: &dyn Fn(u64) -> Instant) -> Option<FrameStore> {
        let (mut frame_store, mut last) = (FrameStore::default(), HashMap::<WindowId, Arc<Image>>::new());
        for (micros, pictures) in &self.frames {
            let mut captures = Vec::new();
            for Picture { window, number, size: (width, height), patches } in pictures {
                let (window, whole) = (self.windows[*window].restore(), Rect::new(0, 0, *width, *height));
                let earlier = last.get(&window.id).filter(|earlier| earlier.bounds() == whole);
                let mut image = earlier.map_or_else(|| Image::filled(*width, *height, [0; 3]), |own| Image::clone(own));
                for (corner, length) in patches {
                    let patch = lea_vision::decode(pngs.split_off(..*length)?).ok()?;
                    whole.encloses(patch.bounds().moved(*corner)).then(|| image.paste(&patch, *corner))?;
                }
                let part = match window.role {
                    _ if named[number - 1].window.id == window.id => WindowKind::Named,
                    WindowRole::Popup => WindowKind::Popup,
                    _ => WindowKind::Dialog,
                };
                captures.push(WindowCapture::new(TrackedWindow { window, number: *number, part }, image));
            }
            last = captures.iter().map(|capture| (capture.id(), capture.image.clone())).collect();
            frame_store.restore(Snapshot(captures), time(*micros));
        }
        Some(frame_store)
    }
}

impl StoredWindow {
    fn of(window: &Window) -> Self {
        let Window { id, title, program, client, role, owner, bounds, .. } = window.clone();
        Self { id: id.0, title, program, client, role, owner: owner.map(|owner| owner.0), bounds }
    }

    fn restore(&self) -> Window {
        let Self { client, role, bounds, .. } = *self;
        let (id, owner) = (WindowId(self.id), self.owner.map(WindowId));
        Window {
            id,
            title: self.title.clone(),
            program: self.program.clone(),
            client,
            role,
            owner,
            bounds,
            visible: true,
        }
    }
}

impl StoredEvent {
    /// `None` for an event that makes no gesture.
    fn of(event: &Event) -> Option<Self> {
        Some(match event.clone() {
            Event::Moved(at) => Self::Moved(at),
            Event::Pressed { at, button, held } => {
                Self::Pressed(at, button, [held.ctrl, held.alt, held.shift, held.logo])
            }
            Event::Released { at, button } => Self::Released(at, button),
            Event::Scrolled { at, notches } => Self::Scrolled(at, notches),
            Event::Typed(text) => Self::Typed(text),
            Event::Key(chord) => Self::Key(chord),
            Event::Started | Event::Missed => return None,
        })
    }

    fn restore(self) -> Event {
        match self {
            Self::Moved(at) => Event::Moved(at),
            Self::Pressed(at, button, [ctrl, alt, shift, logo]) => {
                Event::Pressed { at, button, held: Modifiers { ctrl, alt, shift, logo } }
            }
            Self::Released(at, button) => Event::Released { at, button },
            Self::Scrolled(at, notches) => Event::Scrolled { at, notches },
            Self::Typed(text) => Event::Typed(text),
            Self::Key(chord) => Event::Key(chord),
        }
    }
}

/// Boxes that hold every pixel of `image` that differs from `earlier`, however slightly.
fn changed_parts(earlier: Option<&Image>, image: &Image) -> Vec<Rect> {
    let Some(earlier) = earlier.filter(|earlier| earlier.bounds() == image.bounds()) else {
        return vec![image.bounds()];
    };
    let mut parts: Vec<Rect> = Vec::new();
    for y in (0..image.height()).filter(|y| earlier.row(*y) != image.row(*y)) {
        let differs = |x: &i32| earlier.pixel(*x, y) != image.pixel(*x, y);
        let [left, right] =
            [(0..image.width()).find(differs), (0..image.width()).rfind(differs)].map(|x| x.unwrap_or(0));
        let row = Rect::from_edges(left, y, right + 1, y + 1);
        match parts.last_mut().filter(|last| y - last.bottom() < PATCH_GAP) {
            Some(last) => *last = last.union(row),
            None => parts.push(row),
        }
    }
    parts
}

fn damaged() -> Error {
    Error::bad_input(
        Code::DamagedRecording,
        msg!("This recording is damaged.", "Cet enregistrement est abîmé."),
        msg!("Record the task again.", "Réenregistrez la tâche."),
    )
}

fn newer(version: u32) -> Error {
    Error::bad_input(
        Code::NewerRecording,
        msg!(
            "This recording was made by a newer Léa (format {version}).",
            "Cet enregistrement vient d'une version plus récente de Léa (format {version})."
        ),
        msg!("Update Léa to compile it.", "Mettez Léa à jour pour le compiler."),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A window that is scribbled on and resized, and a popup that comes and goes.
    fn scribbles(random: &mut fastrand::Rng) -> Demonstration {
        let window = |id: u64, role| {
            let (title, program, bounds) = ("Reçu".into(), "form".into(), Rect::new(5, -5, 40, 70));
            Window { id: WindowId(id), title, program, client: 3, role, owner: None, bounds, visible: true }
        };
        let main = TrackedWindow { window: window(1, WindowRole::Main), number: 1, part: WindowKind::Named };
        let popup = TrackedWindow { window: window(2, WindowRole::Popup), number: 1, part: WindowKind::Popup };
        let (start, mut frame_store, mut image) =
            (Instant::now(), FrameStore::default(), Image::filled(40, 70, [9; 3]));
        for frame in 0..random.u64(1..12) {
            if random.u8(..6) == 0 {
                image = Image::filled(random.i32(1..60), random.i32(1..90), [random.u8(..); 3]);
            }
            for _ in 0..random.u8(..4) {
                let mut side = || random.i32(0..40);
                image.fill(Rect::new(side(), side(), side(), side()), [9, 9, random.u8(8..12)]);
            }
            let members = [&main, &popup].into_iter().take(random.usize(1..=2));
            let snapshot =
                Snapshot(members.map(|tracked| WindowCapture::new(tracked.clone(), image.clone())).collect());
            frame_store.add(snapshot, start + Duration::from_millis(frame * 20));
        }
        let (at, button, held) = (Point::new(7, 8), Button::Right, Modifiers { shift: true, ..Modifiers::NONE });
        let events = [
            Event::Moved(at),
            Event::Pressed { at, button, held },
            Event::Released { at, button },
            Event::Scrolled { at, notches: Point::new(0, -2) },
            Event::Typed("é".into()),
            Event::Key("Ctrl++".parse().unwrap()),
        ];
        let events = events.map(|event| UserEvent { event, time: start, window: Some(WindowId(1)) }).into();
        Demonstration {
            head_start: Default::default(),
            windows: vec![NamedWindow::of(main.window)],
            frame_store,
            events,
            trees: Vec::new(),
            warnings: Vec::new(),
        }
    }

    #[test]
    fn every_pixel_and_event_comes_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let kept = scribbles(&mut random);
            let read = decode(&encode(&kept).unwrap()).unwrap();
            assert_eq!(read.frame_store.frames().len(), kept.frame_store.frames().len());
            for (new, old) in read.frame_store.frames().iter().zip(kept.frame_store.frames()) {
                assert!(new.snapshot().is_same(&old.snapshot()) && new.changes == old.changes);
                assert_eq!(new.time - read.events[0].time, old.time - kept.events[0].time);
            }
            let events =
                |own: &Demonstration| own.events.iter().map(|own| (own.event.clone(), own.window)).collect::<Vec<_>>();
            assert_eq!(events(&read), events(&kept));
        }
    }

    #[test]
    fn a_spoilt_file_is_refused_or_compiles_without_a_panic() {
        let (mut random, mut refused) = (fastrand::Rng::with_seed(2), 0);
        for _ in 0..300 {
            let mut bytes = encode(&scribbles(&mut random)).unwrap();
            let digits: Vec<usize> = (8..bytes.len()).filter(|at| bytes[*at].is_ascii_digit()).collect();
            match random.u8(..4) {
                0 => bytes.truncate(random.usize(..bytes.len())),
                _ => bytes[digits[random.usize(..digits.len())]] = random.u8(b'0'..=b'9'),
            }
            match decode(&bytes) {
                Ok(read) => drop(read.compile("task")),
                Err(error) => refused += usize::from(error.code == Code::DamagedRecording),
            }
        }
        assert!(refused > 100, "{refused}");
    }

    #[test]
    fn a_newer_or_huge_file_is_refused_before_any_picture_is_read() {
        assert_eq!(decode(&[0, 0, 0, 2]).err().unwrap().code, Code::NewerRecording);

        let window = r#"{"id":1,"title":"","program":"","client":1,"role":"main","owner":null,"bounds":[0,0,9,9]}"#;
        let frames = vec![r#"[0,[{"window":0,"number":1,"size":[10000,10000]}]]"#; 401].join(",");
        let index =
            format!(r#"{{"windows":[{window}],"named":[[0,null]],"frames":[{frames}],"events":[],"warnings":[]}}"#);
        let bytes = [&VERSION.to_be_bytes(), &(index.len() as u32).to_be_bytes(), index.as_bytes()].concat();
        assert_eq!(decode(&bytes).err().unwrap().code, Code::RecordingTooLong);
    }
}
