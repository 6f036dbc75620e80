//! The badge, which shows for as long as Léa watches.

use super::session::WatchSession;
use lea_core::{Mode, Result, msg};
use lea_overlay::{Badge, Button, Tone};

const PAUSE: &str = "pause";
const STOP: &str = "stop";

#[derive(Default)]
pub(super) struct WatchBadge {
    is_paused: bool,
    shown: Option<Badge>,
}

pub(super) enum Click {
    Stop,
    /// With whether she is paused now.
    Pause(bool),
}

impl WatchBadge {
    pub fn show(&mut self, WatchSession { learner, watcher, overlay, .. }: &WatchSession) -> Result<()> {
        let known = learner.predictor().routines().iter().filter(|known| known.mode != Mode::Shadow);
        let modes: Vec<Mode> = known.filter(|known| watcher.covers(&known.task)).map(|known| known.mode).collect();
        let highest = [Mode::Autopilot, Mode::Assist].into_iter().find(|mode| modes.contains(mode));
        let mode = highest.unwrap_or(Mode::Shadow).in_words();
        let (tone, text, caption) = match self.is_paused {
            true => (Tone::Paused, msg!("Léa is paused", "Léa est en pause"), msg!("Start", "Reprendre")),
            false => (Tone::Calm, msg!("Léa is watching · {mode}", "Léa regarde · {mode}"), msg!("Pause", "Pause")),
        };
        let buttons = vec![Button { id: PAUSE, caption }, Button { id: STOP, caption: msg!("Stop", "Arrêter") }];
        // It must not jump from under the pointer that paused it.
        let old = self.shown.as_ref().filter(|_| self.is_paused);
        let avoid = old.map_or_else(|| watcher.bounds(), |old| old.avoid.clone());
        let badge = Some(Badge { tone, text, buttons, avoid });
        if badge != self.shown {
            overlay.badge(badge.as_ref())?;
            self.shown = badge;
        }
        Ok(())
    }

    /// `None` if that button is not the badge's.
    pub fn click(&mut self, id: &str) -> Option<Click> {
        match id {
            STOP => Some(Click::Stop),
            PAUSE => {
                self.is_paused ^= true;
                Some(Click::Pause(self.is_paused))
            }
            _ => None,
        }
    }
}
