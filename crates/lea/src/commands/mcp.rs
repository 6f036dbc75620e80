//! `lea mcp`

use super::desk::InDesk;
use crate::cli::examples;
use crate::locale::tr;
use crate::signals;
use lea_core::{Code, Error, Result, msg};

#[derive(clap::Args)]
#[command(about = tr(
    "Serve AI agents over MCP, on standard input and output",
    "Servir des agents IA par MCP, sur l'entrée et la sortie standard",
))]
#[command(after_help = examples("claude mcp add lea -- lea mcp\nlea mcp --verbose"))]
pub struct Mcp {
    #[arg(long, short, help = tr("Tell each call on standard error", "Signaler chaque appel sur la sortie d'erreur"))]
    verbose: bool,
    #[command(flatten)]
    place: InDesk,
}

impl Mcp {
    pub fn execute(self) -> Result<()> {
        let end = signals::listen()?;
        lea_mcp::serve(&lea_desktop::open, self.place.desk, self.verbose, || end.is_cancelled()).map_err(|error| {
            let detail = lea_core::text::one_line(&error.to_string().chars().take(200).collect::<String>());
            Error::bad_input(
                Code::BadProtocol,
                msg!("The client does not speak MCP ({detail}).", "Le client ne parle pas MCP ({detail})."),
                msg!(
                    "Let an MCP client start this command. By hand, use `lea look` and `lea act`.",
                    "Laissez un client MCP lancer cette commande. À la main, utilisez `lea look` et `lea act`."
                ),
            )
        })
    }
}
