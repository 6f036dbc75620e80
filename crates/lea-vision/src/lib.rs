//! Pixels to data: text, controls, changes and image matching. Nothing here knows a display, a disk or a task.

mod calendar;
mod change;
mod codec;
mod colour;
mod controls;
mod cursor;
mod data_table;
mod detector;
mod disclosure;
mod draw;
mod enclosure;
mod focus_ring;
mod groups;
mod inside;
mod kernel;
mod linear;
mod locating;
mod matching;
mod modal;
mod ocr;
mod parsed_screen;
mod parser;
mod resize;
mod ringing;
mod spelling_marks;
mod tiles;

pub use calendar::Calendar;
pub use change::{changed_areas, is_same_drawing};
pub use codec::{decode, encode_png, encode_small_png, encode_within};
pub use colour::{background, colour_distance, contrast, ink_colour};
pub use controls::{count_bullets, is_menu_title, is_ticked};
pub use cursor::block_cursor;
pub use data_table::{CellText, DataRow, DataTable, Doubt};
pub use detector::{ControlDetector, ControlKind, Detection, IconName, TrainedDetector};
pub use disclosure::disclosure;
pub use draw::{draw, draw_numbers, draw_search};
pub use enclosure::enclosure;
pub use inside::inside_of;
pub use linear::Linear;
pub use locating::{
    Candidate, Column, Echo, Evidence, Found, Miss, Ranking, Search, Substitute, learn_at, learn_bare_list,
    learn_boxed, learn_cell, learn_control, learn_frameless, learn_spot, learn_substitute, learn_text, locate,
    pick_exact, point_in, recall, search, shows_landmarks, substitutes, trace,
};
pub use matching::{NEAR_SHAPE, SAME_SHAPE, drawing_in, find_picture, find_shape};
pub use modal::{hides_something, is_black, is_veiled, was_as_clear};
pub use ocr::{Extent, Line, Ocr, Word};
pub use parsed_screen::{ParsedScreen, same_row};
pub use parser::ScreenParser;
pub use resize::stretched;
pub use spelling_marks::without_spelling_marks;
