//! Plain data shared by every part of Léa. Nothing here reads or writes anything.

mod admin_policy;
mod advice;
pub mod audit;
mod ceiling;
mod code;
mod dialog;
mod element;
pub mod encoding;
mod error;
mod fleet;
mod format;
mod geometry;
pub mod hazards;
mod image;
mod keys;
mod leftovers;
mod location_cache;
pub mod meaning;
mod message;
mod models;
mod observation;
mod outcome;
mod pattern;
mod phrase;
mod region;
mod row;
mod stop_point;
mod task;
pub mod text;
mod trust;
mod undo_log;
mod vocabulary;

pub use admin_policy::{AdminPolicy, AllowedWindow};
pub use advice::{Advice, Remedy};
pub use ceiling::{Amount, Ceiling};
pub use code::Code;
pub use dialog::{Catalogue, DialogKind, Policy, Rule, TaughtDialog, Wording};
pub use element::{Abilities, Element, NodeId, Role, States, WindowId};
pub use error::{Error, ErrorKind, Result};
pub use fleet::{Fleet, QueuedBatch, QueuedRow, WorkerState, WorkerStatus};
pub use format::Format;
pub use geometry::{Point, Rect};
pub use image::{Band, Image, Rgb};
pub use keys::{Button, Chord, Key, Modifiers};
pub use leftovers::{LeftValue, Leftovers};
pub use location_cache::{CachedAnchor, CachedLocation, LocationCache};
pub use message::{Language, Message};
pub use models::{AppearanceChange, Coordinates, Crop, ModelSettings};
pub use observation::Observation;
pub use outcome::{Healing, Method, StepReport, StepStatus, Timeline};
pub use pattern::{Pattern, binding, names_a_date};
pub use phrase::{Phrase, Words};
pub use region::Region;
pub use row::{Appended, Checkpoint, FileIs, Lookup, Resolution, Row, RowProgress, RowStatus};
pub use stop_point::{HeldValue, StopPoint};
pub use task::{
    Action, Anchor, Block, ColumnMatch, Condition, Effect, Frameless, Hints, Mode, Parameter, ParameterKind, Png,
    RowLoop, Side, Step, StepId, Target, Task, TaskWindow, Weights, WindowRef, clipboard_letter, lines, names_in,
};
pub use trust::{Correction, Finding, ModeChange, Share, Thresholds, TrustRecord, ValueStats};
pub use undo_log::{UndoEntry, UndoLog, UndoOp};
