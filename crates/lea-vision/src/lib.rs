//! Pixels to data: text, controls, changes and image matching. Nothing here knows a display, a disk or a task.

mod change;
mod codec;
mod colour;
mod controls;
mod disclosure;
mod draw;
mod eyes;
mod focus_ring;
mod groups;
mod inside;
mod kernel;
mod linear;
mod locating;
mod matching;
mod overlay;
mod resize;
mod ringing;
mod text;
mod tiles;
mod view;

pub use change::changed_areas;
pub use codec::{decode, encode_png, encode_within};
pub use colour::{colour_distance, paper};
pub use controls::{count_bullets, is_ticked};
pub use disclosure::disclosure;
pub use draw::{draw, draw_numbers, draw_search};
pub use eyes::ScreenParser;
pub use inside::inside_of;
pub use linear::Linear;
pub use locating::{
    Candidate, Column, Evidence, Fate, Found, Miss, Search, StandIn, learn_at, learn_control, learn_spot,
    learn_stand_in, learn_text, locate, pick_exact, recall, search, shows_landmarks, stand_ins, trace,
};
pub use matching::{NEAR_SHAPE, SAME_SHAPE, drawing_in, find_picture, find_shape};
pub use overlay::{hides_something, is_black, is_veiled, was_as_clear};
pub use resize::stretched;
pub use text::{Extent, Line, Ocr, Word};
pub use view::{ParsedScreen, same_row};
