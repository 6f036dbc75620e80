//! A task's versions, and going back to one.

use super::TaskPage;
use crate::view::{Icon, Page, icon, parts};
use crate::web::{Reply, Request};
use lea_core::{Message, Result, msg};
use lea_store::Cause;
use maud::html;

pub fn show(r: &Request) -> Result<Page> {
    let shown = TaskPage::load(r)?;
    let mut all = r.vault()?.versions(&shown.task.name)?;
    all.reverse();
    let (versions, pager) = parts::paged(r, &all);
    let content = html! {
        section.card {
            p.toolbar.faint { (r.t(
                "Each change makes a version. Going back makes one too, so nothing is lost.",
                "Chaque modification crée une version. Revenir en arrière en crée une aussi : rien n'est perdu."
            )) }
            ol.history {
                @for version in versions {
                    li {
                        form.between method="post" action=(r.here(&[])) {
                            (shown.stamp())
                            p.badges {
                                strong { "Version " (version.number) }
                                (parts::badge(if version.cause == Cause::Repaired { "warn" } else { "plain" }, r.text(&version.cause.in_words())))
                                @if let Some((author, time)) = version.author.as_ref().zip(version.time) { span.faint { (author) " · " (r.ago(time / 1000)) } }
                            }
                            @if version.number == all[0].number {
                                (parts::badge("good", r.t("In use", "En service")))
                            } @else {
                                button.small #{ "revert-" (version.number) } name="version" value=(version.number) {
                                    (icon(Icon::Undo))
                                    (r.t("Go back to it", "Y revenir"))
                                }
                            }
                        }
                        @for change in &version.changes { p { (r.say(&super::storyboard::with_dots(change))) } }
                    }
                }
            }
            (pager)
        }
    };
    Ok(shown.page(content))
}

pub fn act(r: &Request) -> Result<Reply> {
    revert(r, &TaskPage::unchanged(r)?.task.name, r.field("version").parse().map_err(|_| Request::stale())?)
}

pub fn revert(r: &Request, task: &str, version: u32) -> Result<Reply> {
    let erased = r.vault()?.revert_task(task, version)?;
    let erased =
        erased.iter().map(|name| msg!("The secret « {name} » was erased.", "Le secret « {name} » a été effacé."));
    let notice = msg!("The task is as in version {version}.", "La tâche est comme à la version {version}.");
    r.done(
        r.link("/task/history", &[("task", task)]),
        Message::join(&[notice].into_iter().chain(erased).collect::<Vec<_>>(), " "),
    )
}
