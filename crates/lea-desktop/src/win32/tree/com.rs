//! COM has no timeout, so its calls run on a thread that can be left behind.

use super::send_message::Messenger;
use crate::Request;
use crate::accessibility::OwnedRequest;
use std::sync::{Once, mpsc};
use std::thread;
use std::time::Duration;
use windows::Win32::System::Com::{COINIT_MULTITHREADED, CoIncrementMTAUsage, CoInitializeEx, CoUninitialize};
use windows::Win32::System::Ole::{SafeArrayGetElement, SafeArrayGetLBound, SafeArrayGetUBound};
use windows::Win32::System::Variant::{VARIANT, VT_ARRAY, VT_BOOL, VT_BSTR, VT_I4, VT_R8};

/// A program may not answer a request until the dialog that it opened has closed.
const REQUEST_TIMEOUT: Duration = Duration::from_millis(300);

/// `None` if the deadline passed first.
pub fn run<T: Send + 'static>(messenger: Messenger, job: impl FnOnce(Messenger) -> T + Send + 'static) -> Option<T> {
    start(move || job(messenger))?.recv_timeout(messenger.left()).ok()
}

pub fn request(
    messenger: Messenger,
    request: Request,
    job: impl FnOnce(Messenger, Request) -> Option<()> + Send + 'static,
) -> Option<()> {
    // The thread may outlive the caller's text.
    let request = OwnedRequest::of(request);
    start(move || job(messenger, request.borrowed()))?.recv_timeout(messenger.left().min(REQUEST_TIMEOUT)).ok()?
}

fn start<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Option<mpsc::Receiver<T>> {
    static KEEP_APARTMENT: Once = Once::new();
    let (done, outcome) = mpsc::channel();
    let work = move || {
        // SAFETY: it takes nothing. It is never undone, so objects outlive the thread that got them.
        KEEP_APARTMENT.call_once(|| drop(unsafe { CoIncrementMTAUsage() }));
        // SAFETY: the thread is new.
        if unsafe { CoInitializeEx(None, COINIT_MULTITHREADED) }.is_ok() {
            let _ = done.send(job());
            // SAFETY: it matches the call above.
            unsafe { CoUninitialize() };
        }
    };
    thread::Builder::new().spawn(work).ok().map(|_| outcome)
}

/// The `windows` crate's own conversions coerce, and would make a value of "not supported".
pub trait StrictVariant {
    fn flag(&self) -> Option<bool>;
    fn integer(&self) -> Option<i32>;
    fn real(&self) -> Option<f64>;
    fn units(&self) -> Option<&[u16]>;
    fn integers(&self) -> Option<Vec<i32>>;
}

impl StrictVariant for VARIANT {
    fn flag(&self) -> Option<bool> {
        // SAFETY: the tag names this member.
        (self.vt() == VT_BOOL).then(|| unsafe { self.Anonymous.Anonymous.Anonymous.boolVal }.as_bool())
    }

    fn integer(&self) -> Option<i32> {
        // SAFETY: the tag names this member.
        (self.vt() == VT_I4).then(|| unsafe { self.Anonymous.Anonymous.Anonymous.lVal })
    }

    fn real(&self) -> Option<f64> {
        // SAFETY: the tag names this member.
        (self.vt() == VT_R8).then(|| unsafe { self.Anonymous.Anonymous.Anonymous.dblVal })
    }

    fn units(&self) -> Option<&[u16]> {
        // SAFETY: the tag names this member.
        (self.vt() == VT_BSTR).then(|| unsafe { &self.Anonymous.Anonymous.Anonymous.bstrVal[..] })
    }

    fn integers(&self) -> Option<Vec<i32>> {
        if self.vt().0 != VT_ARRAY.0 | VT_I4.0 {
            return None;
        }
        // SAFETY: the tag names this member and the type of its elements, and the system checks each index.
        unsafe {
            let array = self.Anonymous.Anonymous.Anonymous.parray;
            let element = |index: i32| {
                let mut value = 0_i32;
                SafeArrayGetElement(array, &index, (&raw mut value).cast()).ok().map(|()| value)
            };
            (SafeArrayGetLBound(array, 1).ok()?..=SafeArrayGetUBound(array, 1).ok()?).map(element).collect()
        }
    }
}
