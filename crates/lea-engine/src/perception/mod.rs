//! What the windows show: pictures, texts, controls, dialogs and changes. Nothing here sends input or knows a task.

pub mod a11y;
pub mod cache;
pub mod dialogs;
pub mod diff;
pub mod elements;
pub mod field_text;
pub mod hazard;
pub mod model_fallback;
pub mod pages;
pub mod snapshot;
pub mod text_span;
pub mod tracking;
