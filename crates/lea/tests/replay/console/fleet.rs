//! The fleet's page.

use super::browser::Browser;
use super::server::Server;
use super::{INVOICE, MARKUP, import};
use crate::crew::{ask, lea};
use crate::desk::Desk;
use crate::nats::Nats;
use lea_core::{Error, Row, RowStatus, WorkerState};
use lea_fleet::{ClaimOutcome, Queue};

#[test]
fn workers_and_progress_are_shown_and_an_uncertain_row_is_settled() {
    let (desk, nats) = (Desk::new(), Nats::of(1));
    import(&desk, INVOICE);
    let rows: String =
        (1..=8).map(|number| format!("{{\"client\": {MARKUP:?}, \"reference\": \"FAC-{number}\"}}\n")).collect();
    crate::register::write(&desk, "march.jsonl", rows);
    ask(&desk, &nats, &["queue", "push", "invoice", "--data", "march.jsonl"]);
    let [(_, url), (_, passphrase)] = nats.variables();
    let queue = Queue::open(&lea_fleet::Server { url, passphrase, name: "lea".into(), ..Default::default() }).unwrap();
    let (batch, mut post) = (queue.batches().unwrap().remove(0), queue.register_worker("Front desk"));
    for is_sure in [true, true, false, true] {
        let mut claim = post.claim(&batch).unwrap().unwrap();
        claim.commit(&Default::default()).unwrap();
        let mut row = Row { status: RowStatus::Done, ..claim.entry.row.clone() };
        if !is_sure {
            row.stop(&Error::internal("no answer"), false, false);
        }
        claim.end(&row, ClaimOutcome::Finished).unwrap();
    }
    post.update_status(|news| (news.state, news.row) = (WorkerState::Working, Some(("march.jsonl".into(), 5))));

    let (server, page) = (Server::of(lea(&desk, &nats, &["console", "--no-open"])), Browser::unseen(&desk, "en"));
    page.open(&server.url).follow("nav a[href^='/fleet']").shows("Front desk").shows("march.jsonl, line 5");
    page.shows("Rows that need a person").shows(&format!("{MARKUP} · ")).shows("FAC-3");
    page.follow("button[value=done]").shows("The row counts as entered.");
    assert_eq!(ask(&desk, &nats, &["queue", "status"])["counts"]["done"], 4);
}
