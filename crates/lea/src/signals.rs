//! Turning Ctrl+C and its like into a cancel token.

use lea_app::CancelToken;
use lea_core::Result;
use lea_desktop::host;
use std::sync::Arc;

pub fn listen() -> Result<CancelToken> {
    let flag = Arc::default();
    host::flag_end_requests(&flag).map(|()| flag.into())
}

/// A closed terminal counts too, even under `nohup`.
pub fn listen_with_hangups() -> Result<CancelToken> {
    let flag = Arc::default();
    host::flag_end_requests(&flag).and_then(|()| host::flag_hangups(&flag)).map(|()| flag.into())
}
