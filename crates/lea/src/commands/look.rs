//! `lea look`

use super::desk::InDesk;
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use lea_app::CancelToken;
use lea_app::agent::{AgentContext, LookRequest};
use lea_core::{Message, Result};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(about = tr(
    "List a window's controls and texts, as an AI agent sees them",
    "Lister les contrôles et les textes d'une fenêtre, comme un agent IA les voit",
))]
#[command(after_help = examples("lea look Orders\nlea look Orders --find total --picture orders.png\nlea look Orders --json"))]
pub struct Look {
    #[command(flatten)]
    window: WindowName,

    #[arg(long, value_name = tr("TEXT", "TEXTE"), help = tr("Only the elements that hold this", "Seulement les éléments qui contiennent ceci"))]
    find: Option<String>,

    #[arg(long, value_name = "N", help = tr("Start at this number", "Commencer à ce numéro"))]
    from: Option<u32>,

    #[arg(long, value_name = tr("FILE", "FICHIER"), help = tr(
        "Also write a picture of at most 500 KB: PNG, or JPEG where that is too large",
        "Écrire aussi une image d'au plus 500 Ko : en PNG, ou en JPEG si c'est trop lourd",
    ))]
    picture: Option<PathBuf>,
    #[command(flatten)]
    place: InDesk,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct WindowName {
    #[arg(value_name = tr("WINDOW", "FENÊTRE"), help = tr(
        "Part of its title, or its number in `lea windows`",
        "Une partie de son titre, ou son numéro dans `lea windows`",
    ))]
    name: Option<String>,

    #[arg(long, short, value_name = tr("TITLE", "TITRE"), help = tr("The same, as an option", "La même chose, en option"))]
    window: Option<String>,
}

impl Look {
    pub fn execute(self, out: &Output) -> Result<()> {
        let window = self.window.name.or(self.window.window);
        let request = LookRequest::parse(
            json!({"hwnd": window, "find": self.find, "from": self.from, "picture": self.picture.is_some()}),
        )?;
        let mut listing = AgentContext::open(&lea_desktop::open, self.place.desk.as_deref(), &Printer::new(out))?
            .look(&request, CancelToken::default())?;
        if let Some((path, picture)) = self.picture.as_ref().zip(listing.picture) {
            lea_store::files::write(path, &picture.bytes)?;
        }
        out.note(&Message::untranslated(listing.heading));
        out.print(&listing.lines);
        listing.json["text"] = listing.lines.into();
        out.answer(listing.json);
        Ok(())
    }
}
