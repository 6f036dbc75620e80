//! Turning Ctrl+C and its like into a flag, so that Léa ends between two inputs with no key down and nothing unsaved.

use lea_core::Result;
use lea_desktop::host;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Default)]
pub struct EndRequest(Arc<AtomicBool>);

impl From<Arc<AtomicBool>> for EndRequest {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

impl EndRequest {
    pub fn listen() -> Result<Self> {
        let request = Self::default();
        host::flag_end_requests(&request.0).map(|()| request)
    }

    /// A closed terminal counts even under `nohup`.
    pub fn listen_to_hangups(&self) -> Result<()> {
        host::flag_hangups(&self.0)
    }

    pub fn make(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_made(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
