//! The pages of one task, and the heading and tabs that they share.

pub mod activity;
pub mod autonomy;
mod condition;
pub mod history;
pub mod insert;
pub mod parameters;
pub mod rules;
pub mod settings;
pub mod step;
pub mod storyboard;

use super::start::try_button;
use crate::state::locked;
use crate::view::{Icon, Page, Section, icon, modes, parts};
use crate::web::Request;
use lea_core::{Mode, Result, Task, Thresholds, TrustRecord};
use lea_store::Cause;
use maud::{Markup, html};

/// The task that the address names.
pub struct TaskPage<'a> {
    pub r: &'a Request,
    pub task: Task,
    mode: Mode,
    trust: TrustRecord,
    thresholds: &'a Thresholds,
    stamp: String,
}

impl<'a> TaskPage<'a> {
    pub fn load(r: &'a Request) -> Result<Self> {
        let vault = r.vault()?;
        let (task, mode) = vault.task(r.query("task"))?;
        let (trust, thresholds) = (vault.trust(&task.name)?, &vault.settings().watch);
        Ok(Self { r, stamp: r.state.stamp(&task)?, task, mode, trust, thresholds })
    }

    /// Fails unless the form came from a page that showed the task as it is now.
    pub fn unchanged(r: &'a Request) -> Result<Self> {
        Some(Self::load(r)?).filter(Self::is_posted).ok_or_else(Request::stale)
    }

    /// What a refused form held. After a change to the task, its fields may stand for something else.
    pub fn posted(&self, name: &str) -> Option<&'a str> {
        self.r.posted(name).filter(|_| self.is_posted())
    }

    pub fn stamp(&self) -> Markup {
        parts::hidden("stamp", &self.stamp)
    }

    /// A form about the task, which posts to the page that shows it.
    pub fn card(&self, title: &str, content: Markup) -> Markup {
        html! { form.card.padded method="post" action=(self.r.here(&[])) { (self.stamp()) h2 { (title) } (content) } }
    }

    pub fn link(&self, path: &str) -> String {
        self.r.link(path, &[("task", &self.task.name)])
    }

    /// Saves what `change` makes of the task, if that is still a valid one.
    fn edit(&self, change: impl FnOnce(&mut Task) -> Result<()>) -> Result<()> {
        lea_app::edit::apply(self.r.vault()?, &self.task, change).map(drop)
    }

    /// Whether it was taught or edited, and has been neither run nor tried since.
    fn is_untried(&self) -> Result<bool> {
        let (vault, name) = (self.r.vault()?, &self.task.name);
        let (version, run) = (vault.last_version(name)?, vault.last_run(name)?);
        let is_newer = version.time.is_some_and(|time| run.is_none_or(|run| run.record.started < time / 1000));
        Ok(is_newer
            && !matches!(version.cause, Cause::Columns | Cause::Repaired | Cause::Watched)
            && !locked(&self.r.state.tried).contains(&self.stamp))
    }

    fn is_posted(&self) -> bool {
        self.r.field("stamp") == self.stamp
    }

    fn page(&self, content: Markup) -> Page {
        let Self { r, task, .. } = self;
        let tabs = [
            ("/task", r.t("Steps", "Étapes"), task.all_steps().count()),
            ("/task/parameters", r.t("Parameters", "Paramètres"), task.parameters.len()),
            ("/task/rules", r.t("Dialog rules", "Règles de dialogue"), task.rules.len()),
            (autonomy::PATH, r.t("Autonomy", "Autonomie"), 0),
            ("/task/activity", r.t("Activity", "Activité"), 0),
            ("/task/history", r.t("History", "Historique"), 0),
            ("/task/settings", r.t("Settings", "Réglages"), 0),
        ];
        let lead = html! {
            (modes::badge(r, self.mode))
            @for window in &task.windows {
                span.where { (icon(Icon::Window)) (window.taught_title.as_ref().unwrap_or(&window.title).to_string()) }
            }
        };
        let run = html! {
        a.button #teach-again href=(self.link("/record")) { (icon(Icon::Record)) (r.t("Teach again", "Remontrer")) }
        (try_button(self))
         a.button.primary #run href=(self.link("/start")) { (icon(Icon::Play)) (r.t("Run", "Lancer")) } };
        let body = html! {
            (parts::heading(Some((r.link("/", &[]), r.t("Tasks", "Tâches"))), &task.name, lead, run))
            (autonomy::notices(self))
            @if self.is_untried() == Ok(true) {
                (parts::callout("calm", Icon::Eye, html! {
                    p { (r.t(
                        "This version has not run yet. A trial fills in the form, stops short of saving, and takes its entries back.",
                        "Cette version n'a pas encore tourné. Un essai remplit le formulaire, s'arrête avant d'enregistrer, et annule ses saisies."
                    )) }
                }))
            }
            nav.tabs aria-label=(r.t("Task", "Tâche")) {
                @for (path, name, count) in tabs {
                    a href=(self.link(path)) aria-current=[(path == r.path).then_some("page")] { (name) @if count > 0 { small { (count) } } }
                }
            }
            (content)
        };
        Page::new(Section::Tasks, r.t("Task", "Tâche"), body)
    }
}
