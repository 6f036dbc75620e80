//! `lea constant`

use super::{open_vault, show};
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::text::one_line;
use lea_core::{Code, Error, Parameter, Result, Task, msg};
use serde_json::json;

#[derive(clap::Args)]
#[command(about = tr(
    "Mark parameters whose taught value is meant for every run",
    "Marquer les paramètres dont la valeur apprise vaut pour toutes les exécutions",
))]
#[command(after_help = examples(tr(
    "lea constant invoice Agency Seller\nlea constant invoice Seller --remove",
    "lea constant facture Agence Vendeur\nlea constant facture Vendeur --remove",
)))]
pub struct Constant {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,

    #[arg(required = true, value_name = tr("LABEL", "LIBELLÉ"), help = tr("A parameter", "Un paramètre"))]
    parameters: Vec<String>,

    #[arg(long, help = tr("Take the mark off", "Retirer la marque"))]
    remove: bool,
}

impl Constant {
    pub fn execute(self, out: &Output) -> Result<()> {
        let vault = open_vault()?;
        let (old, _) = vault.task(&self.name)?;
        let named = self.parameters.iter().map(|name| find(&old, name)).collect::<Result<Vec<_>>>()?;
        let mut new = old.clone();
        for own in new.parameters.iter_mut().filter(|own| named.contains(&&**own)) {
            own.constant = !self.remove;
        }
        if new != old {
            vault.update_task(&old, &new, lea_store::Cause::Edited)?;
        }
        new.parameters.iter().for_each(|own| out.say(&show::parameter_line(own)));
        out.answer(json!({"name": new.name, "parameters": new.parameters}));
        Ok(())
    }
}

fn find<'t>(task: &'t Task, name: &str) -> Result<&'t Parameter> {
    task.parameter(name).filter(|own| own.may_be_constant()).ok_or_else(|| {
        let name = one_line(name);
        Error::bad_input(
            Code::UnknownParameter,
            msg!(
                "This task has no parameter « {name} » with a taught value.",
                "Cette tâche n'a pas de paramètre « {name} » avec une valeur apprise."
            ),
            msg!("`lea show` lists its parameters.", "`lea show` liste ses paramètres."),
        )
    })
}
