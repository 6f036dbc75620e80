//! `lea windows`

use super::desk::InDesk;
use crate::cli::examples;
use crate::events::Printer;
use crate::locale::tr;
use crate::output::Output;
use lea_core::text::one_line;
use lea_core::{Code, Result, msg};
use lea_desktop::{Window, WindowRole};
use serde_json::json;

#[derive(clap::Args)]
#[command(about = tr(
    "List open windows: number, title and program",
    "Lister les fenêtres ouvertes : numéro, titre et programme",
))]
#[command(after_help = examples("lea windows\nlea windows --json"))]
pub struct Windows {
    #[command(flatten)]
    place: InDesk,
}

impl Windows {
    pub fn execute(self, out: &Output) -> Result<()> {
        // The person's own screen needs no vault.
        let desktop = match (self.place.desk, lea_desktop::open()) {
            (None, own) if !own.as_ref().is_err_and(|error| error.code == Code::Wayland) => own?,
            (desk, _) => Printer::new(out).in_desk(desk).app(&super::open_vault()?).desktop()?,
        };
        let mut windows = desktop.windows()?;
        windows.retain(|window| matches!(window.role, WindowRole::Main | WindowRole::Dialog));
        windows.reverse();
        let row = |window: &Window| [window.id.0.to_string(), one_line(&window.title), one_line(&window.program)];
        out.table(&windows.iter().map(row).collect::<Vec<_>>());
        if windows.is_empty() {
            out.say(&msg!("No window is open.", "Aucune fenêtre n'est ouverte."));
        }
        out.answer(json!({"windows": windows.iter().map(lea_app::json::window).collect::<Vec<_>>()}));
        Ok(())
    }
}
