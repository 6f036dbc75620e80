//! `lea extract`

use super::desk::InDesk;
use super::open_vault;
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use lea_app::extract::{ExtractOptions, IfExists, TableFile, extract};
use lea_core::{Result, msg};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(about = tr("Copy a window's table to a spreadsheet", "Copier le tableau d'une fenêtre dans un tableur"))]
#[command(after_help = examples(tr(
    "lea extract Stock --out stock.xlsx\nlea extract Invoices --out invoices.csv --next Next",
    "lea extract Stock --out stock.xlsx\nlea extract Factures --out factures.csv --next Suivant",
)))]
pub struct Extract {
    #[arg(value_name = tr("WINDOW", "FENÊTRE"), help = tr(
        "Part of its title, or its number in `lea windows`",
        "Une partie de son titre, ou son numéro dans `lea windows`",
    ))]
    window: String,
    #[arg(long, value_name = tr("FILE", "FICHIER"))]
    #[arg(help = tr("The .xlsx, .csv or .jsonl file to write", "Le fichier .xlsx, .csv ou .jsonl à écrire"))]
    out: PathBuf,
    #[arg(long, value_name = tr("LABEL", "LIBELLÉ"), help = tr(
        "What turns the page: a caption, 2 for numbered pages, or a key such as PageDown or F8",
        "Ce qui tourne la page : un libellé, 2 pour des pages numérotées, ou une touche telle que PageDown ou F8",
    ))]
    next: Option<String>,
    #[arg(long, value_name = tr("HEADER", "EN-TÊTE"), help = tr(
        "The table that has this column, instead of the largest",
        "Le tableau qui a cette colonne, au lieu du plus grand",
    ))]
    column: Option<String>,
    #[command(flatten)]
    place: InDesk,
}

impl Extract {
    pub fn execute(self, out: &Output) -> Result<()> {
        let (vault, options) =
            (&open_vault()?, ExtractOptions { window: self.window, column: self.column, next: self.next });
        let copied = extract(
            Printer::new(out).in_desk(self.place.desk).app(vault),
            &options,
            &mut TableFile::new(vault, &self.out, IfExists::Replace)?,
        )?;
        out.say(&copied.in_words());
        if copied.has_more_pages {
            out.warn(&msg!(
                "the table has more pages. To copy them too, say what turns them with --next.",
                "le tableau a d'autres pages. Pour les copier aussi, dites ce qui les tourne avec --next."
            ));
        }
        let mut answer = lea_app::json::copied(&copied);
        (answer["status"], answer["out"]) = ("done".into(), self.out.to_string_lossy().into());
        out.answer(answer);
        Ok(())
    }
}
