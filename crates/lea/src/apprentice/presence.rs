//! The badge, which shows for as long as Léa watches.

use super::Apprentice;
use lea_core::{Mode, Result, msg};
use lea_overlay::{Badge, Button, Tone};
use serde_json::json;

const PAUSE: &str = "pause";
const STOP: &str = "stop";

#[derive(Default)]
pub(super) struct Presence {
    is_paused: bool,
    shown: Option<Badge>,
}

impl Apprentice<'_> {
    pub fn show_presence(&mut self) -> Result<()> {
        let known = self.study.predictor.routines().iter().filter(|known| known.mode != Mode::Shadow);
        let modes: Vec<Mode> = known.filter(|known| self.watcher.covers(&known.task)).map(|known| known.mode).collect();
        let highest = [Mode::Autopilot, Mode::Assist].into_iter().find(|mode| modes.contains(mode));
        let mode = highest.unwrap_or(Mode::Shadow).in_words();
        let (tone, text, caption) = match self.presence.is_paused {
            true => (Tone::Paused, msg!("Léa is paused", "Léa est en pause"), msg!("Start", "Reprendre")),
            false => (Tone::Calm, msg!("Léa is watching · {mode}", "Léa regarde · {mode}"), msg!("Pause", "Pause")),
        };
        let buttons = vec![Button { id: PAUSE, caption }, Button { id: STOP, caption: msg!("Stop", "Arrêter") }];
        // It must not jump from under the pointer that paused it.
        let old = self.presence.shown.as_ref().filter(|_| self.presence.is_paused);
        let avoid = old.map_or_else(|| self.watcher.bounds(), |old| old.avoid.clone());
        let badge = Some(Badge { tone, text, buttons, avoid });
        if badge != self.presence.shown {
            self.overlay.badge(badge.as_ref())?;
            self.presence.shown = badge;
        }
        Ok(())
    }

    pub fn hear_button(&mut self, id: &str) -> Result<()> {
        match id {
            STOP => self.end.make(),
            PAUSE => {
                self.correcting = None;
                self.withdraw();
                self.settle();
                self.presence.is_paused ^= true;
                self.watcher.pause(self.presence.is_paused)?;
                self.out.event(if self.presence.is_paused { "watch_paused" } else { "watch_resumed" }, json!({}));
            }
            _ => {}
        }
        self.show_presence()
    }
}
