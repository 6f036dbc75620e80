//! `lea allow`

use super::log_or_warn;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{AllowedWindow, Code, Error, Message, Result, msg};
use lea_store::{PolicyFile, Vault, files};
use serde_json::json;

#[derive(clap::Args)]
#[command(about = tr(
    "List the windows that the administrator allows, or change that list",
    "Lister les fenêtres autorisées par l'administrateur, ou changer cette liste",
))]
#[command(after_help = examples(tr(
    "lea allow\nsudo lea allow Billing --program firefox\nsudo lea allow Billing --program firefox --remove",
    "lea allow\nsudo lea allow Facturation --program firefox\nsudo lea allow Facturation --program firefox --remove",
)))]
pub struct Allow {
    #[arg(value_name = tr("TITLE", "TITRE"), help = tr(
        "Allow the windows whose title holds this; any window that is not listed is then refused",
        "Autoriser les fenêtres dont le titre contient ceci ; toute fenêtre absente de la liste est alors refusée",
    ))]
    title: Option<String>,

    #[arg(long, value_name = tr("NAME", "NOM"), help = tr(
        "Only those of this program, as `lea windows` names it",
        "Seulement celles de ce programme, tel que `lea windows` le nomme",
    ))]
    program: Option<String>,

    #[arg(long, help = tr("Take them off the list instead", "Les retirer de la liste"))]
    remove: bool,
}

impl Allow {
    pub fn execute(self, out: &Output) -> Result<()> {
        let policies = PolicyFile::in_force();
        if let Some(policy) = policies.last().filter(|_| self.title.is_some() || self.program.is_some() || self.remove)
        {
            self.change(policy, out)?;
        }
        let mut listed = Vec::new();
        for policy in &policies {
            let (Some(allowed), path) = (policy.read()?, files::shown(&policy.0)) else { continue };
            let Some(windows) = allowed.windows() else { continue };
            out.say(&match windows.is_empty() {
                true => msg!("{path} allows no window.", "{path} n'autorise aucune fenêtre."),
                false => msg!("{path} allows only:", "{path} n'autorise que :"),
            });
            windows.iter().map(in_words).for_each(|window| out.say(&msg!("  {window}", "  {window}")));
            listed.push(json!({"file": policy.0.to_string_lossy(), "allow": windows}));
        }
        if listed.is_empty() {
            let path = files::shown(&PolicyFile::of_system().0);
            out.say(&msg!(
                "No list of windows is in {path}, so a task may act in any window that it was taught in.",
                "Aucune liste de fenêtres dans {path} : une tâche peut agir dans toute fenêtre où elle a été apprise."
            ));
        }
        out.answer(json!({"policies": listed}));
        Ok(())
    }

    fn change(self, policy: &PolicyFile, out: &Output) -> Result<()> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let (window, mut allowed) = (
            AllowedWindow { program: given(self.program), title: given(self.title) },
            policy.read()?.unwrap_or_default(),
        );
        let list = allowed.allow.get_or_insert_default();
        let is_listed = list.contains(&window);
        if (window.program.is_none() && window.title.is_none()) || (self.remove && !is_listed) {
            return Err(Error::bad_input(
                Code::BadPolicy,
                msg!(
                    "That names no window, or none that is on the list.",
                    "Cela ne désigne aucune fenêtre, ou aucune de la liste."
                ),
                msg!(
                    "Give a title or `--program`. `lea allow` prints the list.",
                    "Donnez un titre ou `--program`. `lea allow` affiche la liste."
                ),
            ));
        }
        list.retain(|other| *other != window);
        list.extend((!self.remove).then(|| window.clone()));
        let next = msg!(
            "Only an administrator may change it: use `sudo`, or an administrator's terminal.",
            "Seul un administrateur peut le modifier : utilisez `sudo`, ou un terminal d'administrateur."
        );
        policy.write(&allowed).map_err(|error| error.with_next(next))?;
        let window = in_words(&window);
        let text = if self.remove {
            msg!("No longer allowed: {window}.", "N'est plus autorisé : {window}.")
        } else {
            msg!("Allowed: {window}.", "Autorisé : {window}.")
        };
        // An administrator may have no vault, and needs none.
        if let Some(vault) =
            lea_store::home().ok().filter(|home| Vault::exists(home)).and_then(|home| Vault::open(&home).ok())
        {
            log_or_warn(&vault, &Entry::new(Event::Approval, text), out);
        }
        Ok(())
    }
}

fn in_words(window: &AllowedWindow) -> Message {
    match (window.title.as_deref().map(one_line), window.program.as_deref().map(one_line)) {
        (Some(title), Some(program)) => msg!("« {title} » in {program}", "« {title} » dans {program}"),
        (Some(title), None) => msg!("« {title} » in any program", "« {title} » dans tout programme"),
        (None, Some(program)) => msg!("any window of {program}", "toute fenêtre de {program}"),
        (None, None) => msg!("nothing", "rien"),
    }
}
