//! The pages of one task, and the heading and tabs that they share.

pub mod activity;
pub mod autonomy;
pub mod parameters;
pub mod rules;
pub mod settings;
pub mod step;
pub mod storyboard;

use crate::view::{Icon, Page, Section, icon, modes, parts};
use crate::web::Visit;
use lea_core::{Mode, Result, Task, Thresholds, TrustRecord};
use maud::{Markup, html};

/// The task that the address names.
pub struct Shown<'a> {
    pub v: &'a Visit,
    pub task: Task,
    mode: Mode,
    standing: TrustRecord,
    thresholds: &'a Thresholds,
    stamp: String,
}

impl<'a> Shown<'a> {
    pub fn load(v: &'a Visit) -> Result<Self> {
        let vault = v.vault()?;
        let (task, mode) = vault.task(v.query("task"))?;
        let (standing, thresholds) = (vault.standing(&task.name)?, &vault.settings().watch);
        Ok(Self { v, stamp: v.state.stamp(&task)?, task, mode, standing, thresholds })
    }

    /// Fails unless the form came from a page that showed the task as it is now.
    pub fn unchanged(v: &'a Visit) -> Result<Self> {
        Some(Self::load(v)?).filter(Self::is_posted).ok_or_else(Visit::stale)
    }

    /// What a refused form held. After a change to the task, its fields may stand for something else.
    pub fn posted(&self, name: &str) -> Option<&'a str> {
        self.v.posted(name).filter(|_| self.is_posted())
    }

    pub fn stamp(&self) -> Markup {
        parts::hidden("stamp", &self.stamp)
    }

    pub fn link(&self, path: &str) -> String {
        self.v.link(path, &[("task", &self.task.name)])
    }

    /// Saves what `change` makes of the task, if that is still a valid one.
    fn edit(&self, change: impl FnOnce(&mut Task) -> Result<()>) -> Result<()> {
        let mut new = self.task.clone();
        change(&mut new)?;
        new.check()?;
        let new = new.versioned();
        if new == self.task { Ok(()) } else { self.v.vault()?.update_task(&self.task, &new).map(drop) }
    }

    fn is_posted(&self) -> bool {
        self.v.field("stamp") == self.stamp
    }

    fn page(&self, content: Markup) -> Page {
        let Self { v, task, .. } = self;
        let tabs = [
            ("/task", v.t("Steps", "Étapes"), task.all_steps().count()),
            ("/task/parameters", v.t("Parameters", "Paramètres"), task.parameters.len()),
            ("/task/rules", v.t("Dialog rules", "Règles de dialogue"), task.rules.len()),
            (autonomy::PATH, v.t("Autonomy", "Autonomie"), 0),
            ("/task/activity", v.t("Activity", "Activité"), 0),
            ("/task/settings", v.t("Settings", "Réglages"), 0),
        ];
        let lead = html! {
            (modes::badge(v, self.mode))
            @for window in &task.windows {
                span.where { (icon(Icon::Window)) (window.taught_title.as_ref().unwrap_or(&window.title).to_string()) }
            }
        };
        let run =
            html! { a.button.primary #run href=(self.link("/start")) { (icon(Icon::Play)) (v.t("Run", "Lancer")) } };
        let body = html! {
            (parts::heading(Some((v.link("/", &[]), v.t("Tasks", "Tâches"))), &task.name, lead, run))
            (autonomy::notices(self))
            nav.tabs aria-label=(v.t("Task", "Tâche")) {
                @for (path, name, count) in tabs {
                    a href=(self.link(path)) aria-current=[(path == v.path).then_some("page")] { (name) @if count > 0 { small { (count) } } }
                }
            }
            (content)
        };
        Page::new(Section::Tasks, v.t("Task", "Tâche"), body)
    }
}
