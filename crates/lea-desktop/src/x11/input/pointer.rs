//! Clicks, drags and the wheel.

use super::Injector;
use super::batch::Batch;
use crate::Pace;
use crate::errors;
use crate::timing::{
    DRAG_STEP_MS, DROP_MS, HOLD_MS, HOVER_MS, MOST_CLICKS, NOTCH_MS, PERSON_TIMEOUT, Press, drag_path, pauses,
};
use crate::x11::error::{self, XResult};
use crate::x11::keyboard::{self, State};
use lea_core::{Button, Modifiers, Point};
use std::time::{Duration, Instant};
use x11rb::protocol::xproto::ConnectionExt;

/// A little beyond what any toolkit takes for a double click by default.
pub(super) const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(600);
const MANAGER_TIMEOUT: Duration = Duration::from_secs(5);

const LEFT: u8 = 1;
const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;
const WHEEL_LEFT: u8 = 6;
const WHEEL_RIGHT: u8 = 7;

impl Injector {
    pub fn move_pointer(&mut self, to: Point) -> XResult<()> {
        self.check_on_screen(to)?;
        self.send(Batch::default().move_to(to))
    }

    pub fn click(&mut self, at: Point, button: Button, count: u8, held: Modifiers, pace: Pace) -> XResult<()> {
        let (hover, hold) = pauses(pace);
        let button = self.physical(match button {
            Button::Left => LEFT,
            Button::Middle => 2,
            Button::Right => 3,
        })?;
        self.press_at(at, held, pace, |batch| {
            (0..count.min(MOST_CLICKS))
                .fold(batch, |batch, _| batch.pause(hover).with_button(button, |batch| batch.pause(hold)))
        })
    }

    pub fn drag(&mut self, from: Point, to: Point) -> XResult<()> {
        self.check_on_screen(from)?;
        self.check_on_screen(to)?;
        let (button, path) = (self.physical(LEFT)?, drag_path(from, to));
        self.press_at(from, Modifiers::NONE, Pace::Careful, |batch| {
            batch.pause(HOVER_MS).with_button(button, |batch| {
                path.fold(batch.pause(HOLD_MS), |batch, at| batch.pause(DRAG_STEP_MS).move_to(at)).pause(DROP_MS)
            })
        })
    }

    pub fn scroll(&mut self, at: Point, notches: Point) -> XResult<()> {
        let vertical = self.physical(if notches.y > 0 { WHEEL_UP } else { WHEEL_DOWN })?;
        let sideways = self.physical(if notches.x > 0 { WHEEL_RIGHT } else { WHEEL_LEFT })?;
        self.check_on_screen(at)?;
        self.free_pointer()?;
        if self.conn.pointer()? != at {
            self.send(approach(&mut Batch::default(), at, HOVER_MS))?;
        }
        for (button, count) in [(vertical, notches.y), (sideways, notches.x)] {
            for _ in 0..count.unsigned_abs() {
                let locks = self.free_keyboard()?;
                self.send(Batch::default().with_locks(locks, locks.neutral_for_clicks(&self.keymap()?), |batch| {
                    batch.pause(NOTCH_MS).move_to(at).with_button(button, |batch| batch)
                }))?;
            }
        }
        Ok(())
    }

    fn press_at(
        &mut self,
        at: Point,
        held: Modifiers,
        pace: Pace,
        presses: impl FnOnce(&mut Batch) -> &mut Batch,
    ) -> XResult<()> {
        self.check_on_screen(at)?;
        if let Some(last) = self.last_press {
            last.wait_apart(at, DOUBLE_CLICK_TIME);
        }
        let (locks, keymap) = (self.free_pointer()?, self.keymap()?);
        let keys = keyboard::modifier_keys(&keymap, locks.group, held)
            .ok_or_else(|| error::no_key_for("Ctrl, Alt, Shift, Super"))?;
        let (mut batch, (hover, hold)) = (Batch::default(), pauses(pace));
        approach(&mut batch, at, hover).with_locks(locks, locks.neutral_for_clicks(&keymap), |batch| {
            batch.with_keys(&keys, |batch| presses(batch).pause(hold))
        });
        self.send(&batch)?;
        self.last_press = Some(Press { at, time: Instant::now() });
        // A window manager holds a click back while it moves the focus, and the next key would overtake it.
        self.wait_for_buttons(MANAGER_TIMEOUT)?;
        Ok(())
    }

    fn free_pointer(&mut self) -> XResult<State> {
        if self.wait_for_buttons(PERSON_TIMEOUT)? { self.free_keyboard() } else { Err(errors::input_held().into()) }
    }

    /// The server would put the pointer on the nearest edge, over something else.
    fn check_on_screen(&self, point: Point) -> XResult<()> {
        if self.conn.screen()?.contains(point) { Ok(()) } else { Err(errors::off_screen(point).into()) }
    }

    /// The button to press so that applications receive `logical`: they differ on a left-handed mouse.
    fn physical(&self, logical: u8) -> XResult<u8> {
        let mapping = self.conn.get_pointer_mapping()?.reply()?.map;
        Ok(mapping.iter().position(|button| *button == logical).map_or(logical, |index| index as u8 + 1))
    }
}

/// Menus and lists choose their item from a motion inside them, so the pointer comes from one pixel away.
fn approach(batch: &mut Batch, at: Point, pause_ms: u32) -> &mut Batch {
    batch.move_to(Point::new((at.x - 1).abs(), at.y)).pause(pause_ms).move_to(at)
}
