//! The exercise's form. X11 has no controls, so it draws its own, with real windows for its menu and its question.

use super::capture::Format;
use super::connection::{XConnection, Xid};
use super::error::XResult;
use super::keyboard::{self, Composer, Keymap, State};
use crate::{Event as Typing, ExerciseForm};
use lea_core::{Image, Key, Point, Rect};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xkb::ID;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, ImageFormat, PropMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

const FORM: Rect = Rect::new(0, 0, 480, 240);
const MENU_TITLE: Rect = Rect::new(4, 2, 80, 26);
const FIELDS: [Rect; 2] = [Rect::new(110, 56, 330, 32), Rect::new(110, 104, 330, 32)];
const MENU: Rect = Rect::new(0, 0, 150, 34);
const QUESTION: Rect = Rect::new(0, 0, 340, 130);
const OK: Rect = Rect::new(220, 80, 96, 32);
const WHITE: [u8; 3] = [255; 3];

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Menu(Xid),
    Question(Xid),
}

struct Form<'a> {
    conn: XConnection,
    words: &'a ExerciseForm<'a>,
    window: Xid,
    open: Option<Open>,
    values: [String; 2],
    focus: usize,
    /// The next character replaces the focused field's text.
    is_selected: bool,
    confirmation: String,
}

pub fn show(display: &str, words: &ExerciseForm) -> XResult<()> {
    let (conn, keys) = (XConnection::connect(display)?, XConnection::connect(display)?);
    keyboard::use_xkb(&keys)?;
    let window = create(&conn, if words.fills_screen { conn.screen()? } else { FORM }, words.title, None)?;
    let (values, confirmation) = Default::default();
    let mut form = Form { conn, words, window, open: None, values, focus: 0, is_selected: false, confirmation };
    let mut composer = Composer::of_this_system();
    loop {
        form.conn.flush()?;
        match form.conn.wait_for_event()? {
            Event::ButtonRelease(click) if click.detail == 1 => {
                form.click(click.event, Point::new(click.event_x.into(), click.event_y.into()))?;
            }
            Event::KeyPress(key) if form.open.is_none() => {
                let keymap = Keymap::fetch(&keys, ID::USE_CORE_KBD.into())?;
                if let Some(typed) =
                    keyboard::decode(&keymap, &mut composer, key.detail, State::of_event(key.state.into()))
                {
                    form.key(typed);
                }
            }
            Event::Expose(_) => {}
            _ => continue,
        }
        form.draw()?;
    }
}

/// A window with no title is a menu.
fn create(conn: &XConnection, area: Rect, title: &str, owner: Option<Xid>) -> XResult<Xid> {
    let (window, events) = (
        conn.generate_id()?,
        EventMask::EXPOSURE | EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::KEY_PRESS,
    );
    let settings = CreateWindowAux::new()
        .background_pixel(conn.setup().roots[0].white_pixel)
        .event_mask(events)
        .override_redirect(u32::from(title.is_empty()));
    let (x, y, width, height) = (area.x as i16, area.y as i16, area.width as u16, area.height as u16);
    conn.create_window(0, window, conn.root, x, y, width, height, 0, WindowClass::INPUT_OUTPUT, 0, &settings)?;
    conn.change_property8(
        PropMode::REPLACE,
        window,
        conn.atoms._NET_WM_NAME,
        conn.atoms.UTF8_STRING,
        title.as_bytes(),
    )?;
    conn.change_property8(PropMode::REPLACE, window, AtomEnum::WM_CLASS, AtomEnum::STRING, b"lea\0lea\0")?;
    if let Some(owner) = owner {
        conn.change_property32(PropMode::REPLACE, window, AtomEnum::WM_TRANSIENT_FOR, AtomEnum::WINDOW, &[owner])?;
    }
    conn.map_window(window)?;
    Ok(window)
}

impl Form<'_> {
    fn click(&mut self, window: Xid, at: Point) -> XResult<()> {
        let corner = self.conn.translate_coordinates(self.window, self.conn.root, 0, 0)?.reply()?;
        let inside =
            |area: Rect, x, y| area.moved(Point::new(i32::from(corner.dst_x) + x, i32::from(corner.dst_y) + y));
        match self.open.take() {
            Some(Open::Menu(menu)) => {
                self.conn.destroy_window(menu)?;
                if window == menu {
                    self.open = Some(Open::Question(create(
                        &self.conn,
                        inside(QUESTION, 70, 60),
                        "Question",
                        Some(self.window),
                    )?));
                }
            }
            Some(Open::Question(question)) if window == question && OK.contains(at) => {
                self.conn.destroy_window(question)?;
                self.confirmation = (self.words.on_save)(std::mem::take(&mut self.values));
            }
            Some(question) => self.open = Some(question),
            None if MENU_TITLE.contains(at) => {
                self.open = Some(Open::Menu(create(&self.conn, inside(MENU, 4, 30), "", Some(self.window))?));
            }
            None => {
                (self.focus, self.is_selected) =
                    (FIELDS.iter().position(|own| own.contains(at)).unwrap_or(self.focus), false)
            }
        }
        Ok(())
    }

    fn key(&mut self, typing: Typing) {
        let (value, was_selected) = (&mut self.values[self.focus], std::mem::take(&mut self.is_selected));
        match typing {
            Typing::Typed(text) if was_selected => *value = text,
            Typing::Typed(text) => *value += &text,
            Typing::Key(chord) => match chord.key {
                Key::Character('a') => self.is_selected = true,
                Key::Backspace | Key::Delete if was_selected => value.clear(),
                Key::Backspace => _ = value.pop(),
                Key::Tab => self.focus = 1 - self.focus,
                _ => {}
            },
            _ => {}
        }
    }

    fn draw(&self) -> XResult<()> {
        let write = |image: &mut Image, text: &str, x: i32, area: Rect| {
            let line = (self.words.draw_text)(text);
            image.paste(&line, Point::new(x, area.centre().y - line.height() / 2));
        };
        let frame = |image: &mut Image, area: Rect, colour| {
            image.fill(area, colour);
            image.fill(area.grown(-1), WHITE);
        };
        let mut form = Image::filled(FORM.width, FORM.height, WHITE);
        write(&mut form, self.words.menu, 12, MENU_TITLE);
        form.fill(Rect::new(0, 30, FORM.width, 1), [200; 3]);
        for (index, field) in FIELDS.into_iter().enumerate() {
            frame(&mut form, field, if index == self.focus { [30, 80, 210] } else { [130; 3] });
            write(&mut form, self.words.labels[index], 24, field);
            write(&mut form, &self.values[index], field.x + 8, field);
        }
        write(&mut form, &self.confirmation, 24, Rect::new(0, 180, 1, 30));
        self.put(self.window, &form)?;

        let Some(open @ (Open::Menu(window) | Open::Question(window))) = self.open else { return Ok(()) };
        let area = if open == Open::Menu(window) { MENU } else { QUESTION };
        let mut image = Image::filled(area.width, area.height, WHITE);
        if area == MENU {
            frame(&mut image, MENU, [130; 3]);
            write(&mut image, self.words.item, 16, MENU);
        } else {
            write(&mut image, self.words.question, 24, Rect::new(0, 24, 1, 30));
            frame(&mut image, OK, [130; 3]);
            write(&mut image, "OK", OK.x + 36, OK);
        }
        self.put(window, &image)
    }

    fn put(&self, window: Xid, image: &Image) -> XResult<()> {
        let (conn, screen, context) = (&self.conn, &self.conn.setup().roots[0], self.conn.generate_id()?);
        let pixels: Vec<_> =
            image.rows(image.bounds()).flatten().map(|[red, green, blue]| [*red, *green, *blue, 255]).collect();
        let (width, height) = (image.width() as u16, image.height() as u16);
        let bytes = Format::of(conn.setup(), screen.root_depth, screen.root_visual)?.encode(&pixels, width);
        conn.create_gc(context, window, &CreateGCAux::new())?;
        conn.put_image(ImageFormat::Z_PIXMAP, window, context, width, height, 0, 0, 0, screen.root_depth, &bytes)?;
        conn.free_gc(context)?;
        Ok(())
    }
}
