//! Plain data shared by every part of Léa. Nothing here reads or writes anything.

mod allowed;
pub mod audit;
mod deeds;
mod dialog;
mod element;
mod error;
mod fleet;
mod format;
mod geometry;
pub mod hazards;
mod image;
mod keys;
mod memory;
mod message;
mod models;
mod observation;
mod outcome;
mod pattern;
mod phrase;
mod row;
mod standing;
mod task;
pub mod text;

pub use allowed::{Allowed, AllowedWindow};
pub use deeds::{Deed, Deeds, Reversal};
pub use dialog::{Catalogue, DialogKind, Policy, Rule, TaughtDialog, Wording};
pub use element::{ElementRole, States};
pub use error::{Error, ErrorKind, Result};
pub use fleet::{Fleet, QueuedBatch, QueuedRow, WorkerNews, WorkerState};
pub use format::Format;
pub use geometry::{Point, Rect};
pub use image::{Image, Rgb};
pub use keys::{Button, Chord, Key, Modifiers};
pub use memory::{Landmark, Memory, Trace};
pub use message::{Language, Message};
pub use models::{Coordinates, Glimpse, ModelSettings, Restyling};
pub use observation::Observation;
pub use outcome::{Healing, Mark, Method, StepReport};
pub use pattern::Pattern;
pub use phrase::{Phrase, Words};
pub use row::{Appended, Headway, Lookup, Row, RowStatus, Settlement};
pub use standing::{Correction, Finding, Habit, ModeChange, Share, Standing, Thresholds};
pub use task::{
    Action, Condition, Effect, Hints, Kind, Mode, Neighbour, Parameter, ParameterKind, Place, Png, Side, Step, Target,
    Task, TaskWindow, Weights,
};
