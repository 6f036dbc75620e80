//! `lea undo`

use super::desk::InDesk;
use super::open_vault;
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use lea_core::{Result, UndoLog};
use serde_json::json;

#[derive(clap::Args)]
#[command(about = tr(
    "Take back the last three actions: a field's text, a tick, a selection",
    "Annuler les trois dernières actions : le texte d'un champ, une coche, un choix",
))]
#[command(after_help = examples("lea undo\nlea undo 1"))]
pub struct Undo {
    #[arg(value_name = "1-3", value_parser = clap::value_parser!(u8).range(1..=UndoLog::MOST as i64))]
    #[arg(help = tr("Only this many, from 1 to 3", "Seulement ce nombre, de 1 à 3"))]
    count: Option<u8>,
    #[command(flatten)]
    place: InDesk,
}

impl Undo {
    pub fn execute(self, out: &Output) -> Result<()> {
        let most = self.count.map_or(UndoLog::MOST, usize::from);
        let undone = lea_app::undo::undo(Printer::new(out).in_desk(self.place.desk).app(&open_vault()?), most)?;
        out.say(&undone.in_words());
        out.answer(json!({"status": "done", "name": undone.task, "undone": undone.count}));
        Ok(())
    }
}
