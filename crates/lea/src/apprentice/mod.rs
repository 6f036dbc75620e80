//! Watching a person work, described in `docs/watching.md`: the watcher, the guide, the vault and the overlay, wired
//! together.

mod acting;
mod cards;
mod correcting;
mod offering;
mod presence;
mod study;

use crate::brake::{Brake, stopped};
use crate::commands::window_as_json;
use crate::counsel::Counsel;
use crate::locale::language;
use crate::output::Output;
use crate::session::{Post, Session};
use crate::signals::EndRequest;
use crate::warden::{log_or_warn, log_stop_key};
use correcting::Correcting;
use lea_console::News;
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{Code, Error, Observation, Result, msg};
use lea_desktop::{Desktop, Window};
use lea_engine::{Brake as _, Input, Watcher};
use lea_learn::Suggestion;
use lea_overlay::{Overlay, OverlayEvent};
use lea_store::{Lockout, PolicyFile, Vault};
use offering::Showing;
use presence::Presence;
use serde_json::json;
use std::sync::Arc;
use std::time::{Duration, Instant};
use study::Study;

const POST: &str = "watching";
/// How often she sees to what other processes want.
const CHORES: Duration = Duration::from_millis(250);
/// How long a key's answer may take to follow the news of that key.
const ANSWER: Duration = Duration::from_millis(40);

pub struct Watching {
    pub windows: Vec<String>,
}

struct Apprentice<'a> {
    vault: &'a Vault,
    out: &'a Output,
    desktop: &'a dyn Desktop,
    overlay: &'a Overlay,
    end: EndRequest,
    watcher: Watcher,
    study: Study<'a>,
    counsel: Counsel<'a>,
    presence: Presence,
    showing: Option<Showing>,
    correcting: Option<Correcting>,
    /// It was rejected, or could not be done, and is not made again.
    silenced: Option<Suggestion>,
}

pub fn is_on() -> bool {
    Post::named(POST).and_then(|post| post.is_taken()).unwrap_or(false)
}

/// Returns once what she learnt is kept.
pub fn end() -> Result<()> {
    Post::named(POST)?.finish()?.map(drop).ok_or_else(|| {
        Error::bad_input(
            Code::NotWatching,
            msg!("Léa is not watching.", "Léa n'observe pas."),
            msg!("Start with `lea watch --window TITLE`.", "Commencez par `lea watch --window TITRE`."),
        )
    })
}

impl Watching {
    /// `listen` gives the request that ends it.
    pub fn carry_out(&self, vault: &Vault, listen: impl FnOnce() -> Result<EndRequest>, out: &Output) -> Result<()> {
        let desktop: Arc<dyn Desktop> = lea_desktop::open()?.into();
        let named = self.windows.iter().map(|title| lea_engine::find_window(&*desktop, title));
        let named = named.collect::<Result<Vec<_>>>()?;
        let watched: Vec<Window> = named.iter().map(|named| named.window.clone()).collect();
        let session = Post::named(POST)?.take()?.ok_or_else(already_watching)?;
        let (end, policies) = (listen()?, PolicyFile::in_force());
        let allows = move |own: &Window| policies.iter().try_for_each(|policy| policy.check(&own.program, &own.title));
        let overlay = &Overlay::open(&*desktop, language())?;
        let study = Study::open(vault, out, overlay)?;
        let watcher = Watcher::start(desktop.clone(), lea_desktop::open()?, named, allows)?;
        let (desktop, (presence, showing, correcting, silenced)) = (&*desktop, Default::default());
        let counsel = Counsel::of(vault);
        let mut apprentice = Apprentice {
            vault,
            out,
            desktop,
            overlay,
            end,
            watcher,
            study,
            counsel,
            presence,
            showing,
            correcting,
            silenced,
        };
        apprentice.show_presence()?;
        announce(&watched, vault, out);

        let outcome = apprentice.work(&session);
        apprentice.withdraw();
        apprentice.settle();
        let text = msg!("Léa stopped watching.", "Léa a cessé d'observer.");
        log_or_warn(vault, &Entry::new(Event::Watch, text.clone()), out);
        outcome?;
        out.say(&text);
        out.answer(json!({"status": "ended", "steps": apprentice.study.steps_seen, "found": apprentice.study.found}));
        Ok(())
    }
}

impl Apprentice<'_> {
    fn work(&mut self, session: &Session) -> Result<()> {
        // Looking is allowed while an earlier stop holds.
        let (start, hold) = (Instant::now(), Lockout::of(&lea_store::home()?));
        let (mut chores, mut wait) = (start, Duration::ZERO);
        while !self.end.is_made() {
            let input = self.watcher.listen(wait)?;
            if self.watcher.heard_stop_key {
                let brake = Brake::new(EndRequest::default());
                brake.pull();
                log_stop_key(self.vault, &brake, self.out);
                return Err(stopped());
            }
            let may_answer = input == Input::Key && self.has_keys();
            match self.overlay.reply(if may_answer { ANSWER } else { Duration::ZERO }) {
                Some(OverlayEvent::Key(chord)) => self.hear_answer(chord)?,
                Some(OverlayEvent::Button(id)) => self.hear_button(id)?,
                None if input != Input::None => self.hear_input(),
                None => {}
            }
            if chores.elapsed() >= CHORES {
                chores = Instant::now();
                if hold.age().is_some_and(|age| age < start.elapsed()) {
                    return Err(stopped());
                } else if session.is_asked_to_finish() {
                    break;
                } else if self.study.reload_if_changed() {
                    self.reconsider(&self.watcher.open_steps())?;
                }
                self.show_presence()?;
            }
            if let Some(open) = self.watcher.glance() {
                self.reconsider(&open)?;
            }
            self.follow_correction()?;
            self.pursue()?;
            let settled = self.watcher.digest();
            let is_waiting = self.showing.is_some() || self.correcting.is_some();
            wait = if settled.is_some() {
                Duration::ZERO
            } else if is_waiting {
                CHORES / 10
            } else {
                CHORES
            };
            self.learn(settled.unwrap_or_default());
        }
        Ok(())
    }

    /// Takes all that the person has done as final.
    fn settle(&mut self) {
        let settled = self.watcher.flush();
        self.learn(settled);
    }

    fn learn(&mut self, settled: Vec<Observation>) {
        self.take_correction(&settled);
        self.study.learn(&settled);
    }
}

fn announce(watched: &[Window], vault: &Vault, out: &Output) {
    let titles = watched.iter().map(|window| format!("« {} »", one_line(&window.title))).collect::<Vec<_>>().join(", ");
    log_or_warn(
        vault,
        &Entry::new(Event::Watch, msg!("Léa began to watch {titles}.", "Léa a commencé à observer {titles}.")),
        out,
    );
    out.tell(|| News::Recording);
    out.event("watching", json!({"windows": watched.iter().map(window_as_json).collect::<Vec<_>>()}));
    out.note(&msg!(
        "Watching {titles}. Work as usual: Léa will tell you when she has found a routine.\n\
         To end, click Stop on her badge, or press Ctrl+C here.",
        "Léa observe {titles}. Travaillez comme d'habitude : elle vous dira quand elle aura trouvé une routine.\n\
         Pour finir, cliquez sur Arrêter dans son badge, ou appuyez sur Ctrl+C ici."
    ));
}

fn already_watching() -> Error {
    Error::bad_input(
        Code::AlreadyWatching,
        msg!("Léa is already watching.", "Léa observe déjà."),
        msg!(
            "End that with `lea watch --stop`, then name all the windows in one command.",
            "Arrêtez-la avec `lea watch --stop`, puis nommez toutes les fenêtres en une commande."
        ),
    )
}
