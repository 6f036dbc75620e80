//! A yes or no from the person, in a window drawn with the server's own font.

use super::failure::Outcome;
use super::link::{Link, Xid};
use crate::Question;
use lea_core::text::without_accents;
use lea_core::{Point, Rect};
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConfigureWindowAux, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, Rectangle, StackMode,
    WindowClass,
};

/// The last is built into every server.
const FONTS: [&str; 3] = ["10x20", "9x15", "fixed"];
const COLUMNS: usize = 80;
const MARGIN: i32 = 24;
/// A click that was on its way to something else is no answer.
const READING_TIME: Duration = Duration::from_millis(700);
const POLL: Duration = Duration::from_millis(20);

struct Sheet {
    window: Xid,
    pen: u32,
    /// One character's width and height.
    cell: Point,
    lines: Vec<Vec<u8>>,
    /// No, then yes.
    buttons: [(Rect, Vec<u8>); 2],
}

/// The window ends with `link`.
pub fn ask(link: Link, question: &Question, go_on: &dyn Fn() -> bool) -> Outcome<bool> {
    let (sheet, start) = (Sheet::open(&link, question)?, Instant::now());
    while go_on() {
        link.flush()?;
        match link.poll_for_event()? {
            Some(Event::Expose(_)) => sheet.draw(&link)?,
            // The high bit marks an event that a program posted.
            Some(Event::ButtonPress(press)) if press.response_type & 0x80 == 0 && start.elapsed() > READING_TIME => {
                let at = Point::new(press.event_x.into(), press.event_y.into());
                if let Some(answer) = sheet.buttons.iter().position(|(button, _)| button.contains(at)) {
                    return Ok(answer == 1);
                }
            }
            Some(_) => {}
            None => {
                link.configure_window(sheet.window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
                std::thread::sleep(POLL);
            }
        }
    }
    Ok(false)
}

impl Sheet {
    fn open(link: &Link, question: &Question) -> Outcome<Self> {
        let [window, pen, font] = [link.generate_id()?, link.generate_id()?, link.generate_id()?];
        for name in FONTS {
            if link.open_font(font, name.as_bytes())?.check().is_ok() {
                break;
            }
        }
        let metrics = link.query_font(font)?.reply()?;
        let cell = Point::new(
            metrics.max_bounds.character_width.into(),
            (metrics.font_ascent + metrics.font_descent + 4).into(),
        );
        let text = format!("{}\n\n{}", question.title, question.text);
        let lines: Vec<Vec<u8>> = text.split('\n').flat_map(wrapped).collect();
        let (width, height) = (COLUMNS as i32 * cell.x + MARGIN * 2, (lines.len() as i32 + 3) * cell.y + MARGIN * 2);
        let button = |x: i32, caption: &str| {
            (Rect::new(x, height - MARGIN - cell.y * 2, cell.x * 20, cell.y * 2), latin1(caption))
        };
        let buttons = [button(MARGIN, question.no), button(width - MARGIN - cell.x * 20, question.yes)];

        let (screen, middle) =
            (link.setup().roots.iter().find(|screen| screen.root == link.root), link.screen()?.centre());
        let (white, black) = screen.map_or((1, 0), |screen| (screen.white_pixel, screen.black_pixel));
        let looks = CreateWindowAux::new().background_pixel(white).border_pixel(black).override_redirect(1);
        let looks = looks.event_mask(EventMask::EXPOSURE | EventMask::BUTTON_PRESS);
        let (x, y) = ((middle.x - width / 2) as i16, (middle.y - height / 2).max(0) as i16);
        link.create_window(
            0,
            window,
            link.root,
            x,
            y,
            width as u16,
            height as u16,
            4,
            WindowClass::INPUT_OUTPUT,
            0,
            &looks,
        )?;
        x11rb::wrapper::ConnectionExt::change_property8(
            &**link,
            x11rb::protocol::xproto::PropMode::REPLACE,
            window,
            AtomEnum::WM_NAME,
            AtomEnum::STRING,
            &latin1(question.title),
        )?;
        link.create_gc(pen, window, &CreateGCAux::new().foreground(black).background(white).font(font).line_width(2))?;
        link.map_window(window)?;
        Ok(Self { window, pen, cell, lines, buttons })
    }

    fn draw(&self, link: &Link) -> Outcome<()> {
        for (row, line) in (1..).zip(&self.lines) {
            link.image_text8(self.window, self.pen, MARGIN as i16, (MARGIN + row * self.cell.y) as i16, line)?;
        }
        for (button, caption) in &self.buttons {
            let frame = Rectangle {
                x: button.x as i16,
                y: button.y as i16,
                width: button.width as u16,
                height: button.height as u16,
            };
            link.poly_rectangle(self.window, self.pen, &[frame])?;
            let at = button.centre() + Point::new(-(caption.len() as i32) * self.cell.x / 2, self.cell.y / 4);
            link.image_text8(self.window, self.pen, at.x as i16, at.y as i16, caption)?;
        }
        Ok(())
    }
}

fn wrapped(line: &str) -> Vec<Vec<u8>> {
    let mut lines = vec![Vec::new()];
    for word in latin1(line).split_inclusive(|byte| *byte == b' ').flat_map(|word| word.chunks(COLUMNS)) {
        match lines.last_mut().filter(|last| last.len() + word.len() <= COLUMNS) {
            Some(last) => last.extend(word),
            None => lines.push(word.to_vec()),
        }
    }
    lines
}

fn latin1(text: &str) -> Vec<u8> {
    let plain =
        text.replace('€', "EUR").replace('œ', "oe").replace('…', "...").replace('’', "'").replace('\u{202f}', " ");
    let bare = |sign: char| without_accents(&sign.to_string()).bytes().next().filter(u8::is_ascii).unwrap_or(b'?');
    plain.chars().map(|sign| u8::try_from(sign).unwrap_or_else(|_| bare(sign))).collect()
}
