//! `lea each`

use super::run::assignment;
use crate::cli::examples;
use crate::locale::tr;
use crate::output::Output;
use lea_core::Result;

#[derive(clap::Args)]
#[command(about = tr("Choose which rows of a list a task works through", "Choisir les lignes d'une liste que traite une tâche"))]
#[command(after_help = examples(tr(
    "lea each hide --where \"Stock=Sold out\"\nlea each hide --all --next Forward",
    "lea each masquer --where Stock=Épuisé\nlea each masquer --all --next Avancer",
)))]
pub struct Each {
    #[arg(value_name = tr("NAME", "NOM"), help = tr("The task", "La tâche"))]
    name: String,
    #[arg(long = "where", value_name = tr("HEADER=CELL", "EN-TÊTE=CELLULE"), value_parser = assignment)]
    #[arg(help = tr("Only the rows that have this cell", "Seulement les lignes qui ont cette cellule"))]
    only: Vec<(String, String)>,
    #[arg(long, conflicts_with = "only", help = tr("Every row", "Toutes les lignes"))]
    all: bool,
    #[arg(long, value_name = tr("LABEL", "LIBELLÉ"), help = tr(
        "What turns the page, if Léa does not find it",
        "Ce qui tourne la page, si Léa ne le trouve pas",
    ))]
    next: Option<String>,
}

impl Each {
    pub fn execute(self, out: &Output) -> Result<()> {
        let only = (self.all || !self.only.is_empty()).then(|| self.only.into_iter().collect());
        super::change_task(&self.name, out, |task| lea_app::edit::choose_rows(task, only, self.next))
    }
}
