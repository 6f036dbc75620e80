//! `LEA_LOG`: what Léa does, stage by stage, on standard error.

use crate::output::Output;
use lea_core::msg;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::prelude::*;

pub fn start(out: &Output) {
    let Some(setting) = std::env::var("LEA_LOG").ok().filter(|setting| !setting.is_empty()) else { return };
    let Ok(wanted) = setting.parse::<Targets>() else {
        return out.warn(&msg!(
            "LEA_LOG is ignored. Set it to `info`, `debug` or `trace`, or to a filter such as `lea_engine=debug`.",
            "LEA_LOG est ignoré. Donnez-lui `info`, `debug` ou `trace`, ou un filtre comme `lea_engine=debug`."
        ));
    };
    // Libraries trace whole requests, which may hold values and secrets.
    let own_crates = Targets::new().with_target("lea", Level::TRACE);
    // A span's last line gives its time.
    let spans = if wanted.would_enable("lea_engine", &Level::TRACE) { FmtSpan::CLOSE } else { FmtSpan::NONE };
    let lines =
        tracing_subscriber::fmt::layer().with_span_events(spans).with_timer(uptime()).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(own_crates).with(wanted).with(lines).init();
}
