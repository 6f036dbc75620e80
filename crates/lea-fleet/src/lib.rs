//! One queue of rows for many desktops, on NATS JetStream, described in `docs/fleet.md`. It knows how a row changes
//! hands, and not how it is entered.

mod claim;
mod ledger;
mod link;
mod order;
mod push;
mod records;
mod streams;

pub use claim::{Claim, Ending, Lease, Post};
pub use link::Server;
pub use order::Chosen;
pub use push::{NewRow, Pushed};
pub use records::{Batch, Bundle, Carried, Entry};

use lea_core::Result;
use ledger::Ledger;
use link::Link;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;
use tokio::runtime::Runtime;

/// Each call waits for the server, for some seconds at most.
pub struct Queue {
    link: Arc<Link>,
    /// By batch.
    ledgers: RefCell<HashMap<String, Ledger>>,
    runtime: Runtime,
}

impl Queue {
    /// Makes the queue on the server if it is not there yet.
    pub fn open(server: &Server) -> Result<Self> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            builder.worker_threads(1).thread_name("queue").enable_all().build().map_err(lea_core::Error::internal)?;
        match runtime.block_on(Link::open(server)) {
            Ok(link) => Ok(Self { link: Arc::new(link), ledgers: RefCell::default(), runtime }),
            Err(error) => {
                // A name that is still being looked up would hold it.
                runtime.shutdown_background();
                Err(error)
            }
        }
    }
}
