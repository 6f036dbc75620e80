//! The requests by which elements come, each with its properties.

use super::element::{CACHED, UiaElement};
use crate::accessibility::DEADLINE;
use crate::win32::tree::send_message::Messenger;
use crate::win32::windows::Handle;
use windows::Win32::System::Com::{CLSCTX_INPROC_SERVER, CoCreateInstance};
use windows::Win32::UI::Accessibility::*;

/// The kinds that may hold any number of children.
pub const LISTS: [UIA_CONTROLTYPE_ID; 5] = [
    UIA_ListControlTypeId,
    UIA_TreeControlTypeId,
    UIA_DataGridControlTypeId,
    UIA_TableControlTypeId,
    UIA_ComboBoxControlTypeId,
];

pub struct Client {
    automation: IUIAutomation2,
    /// By default it leaves out what is only there for the layout.
    request: IUIAutomationCacheRequest,
    walker: IUIAutomationTreeWalker,
    pub messenger: Messenger,
}

impl Client {
    pub fn new(messenger: Messenger) -> Option<Self> {
        // SAFETY: they take plain values, on a thread that has entered COM.
        unsafe {
            let automation: IUIAutomation2 = CoCreateInstance(&CUIAutomation8, None, CLSCTX_INPROC_SERVER).ok()?;
            automation.SetAutoSetFocus(false).ok()?;
            // So that a thread that was left behind comes to an end.
            automation.SetTransactionTimeout(DEADLINE.as_millis() as u32 * 2).ok()?;
            let (request, walker) = (automation.CreateCacheRequest().ok()?, automation.ControlViewWalker().ok()?);
            CACHED.iter().try_for_each(|property| request.AddProperty(*property)).ok()?;
            Some(Self { automation, request, walker, messenger })
        }
    }

    pub fn root(&self, window: Handle) -> Option<UiaElement> {
        let request = self.request(TreeScope_Element)?;
        // SAFETY: the system checks the handle.
        unsafe { self.automation.ElementFromHandleBuildCache(window.raw(), request) }.ok().map(UiaElement)
    }

    /// The element as it is now, with all else that `scope` takes in.
    pub fn with(&self, element: &UiaElement, scope: TreeScope) -> Option<UiaElement> {
        // SAFETY: it takes only interfaces.
        unsafe { element.0.BuildUpdatedCache(self.request(scope)?) }.ok().map(UiaElement)
    }

    /// Its children, at a request each.
    pub fn one_by_one(&self, parent: &UiaElement, most: usize) -> Vec<UiaElement> {
        let step = |last: Option<&UiaElement>| {
            let request = self.request(TreeScope_Element)?;
            // SAFETY: they take only interfaces.
            let next = unsafe {
                match last {
                    None => self.walker.GetFirstChildElementBuildCache(&parent.0, request),
                    Some(last) => self.walker.GetNextSiblingElementBuildCache(&last.0, request),
                }
            };
            next.ok().map(UiaElement)
        };
        std::iter::successors(step(None), |last| step(Some(last))).take(most).collect()
    }

    /// The search ends at the first list, without entering it.
    pub fn is_free_of_lists(&self, root: &UiaElement) -> bool {
        // SAFETY: the arguments outlive each call.
        let found = unsafe {
            let is = |kind: UIA_CONTROLTYPE_ID| {
                self.automation.CreatePropertyCondition(UIA_ControlTypePropertyId, &kind.0.into()).ok()
            };
            let Ok(is_list) = self.automation.CreateOrConditionFromNativeArray(&LISTS.map(is)) else { return false };
            root.0.FindFirst(TreeScope_Descendants, &is_list)
        };
        // Finding nothing is a success with a null, which comes as an error with that code.
        found.is_err_and(|error| error.code().is_ok())
    }

    /// `None` once the time is up.
    fn request(&self, scope: TreeScope) -> Option<&IUIAutomationCacheRequest> {
        // SAFETY: it takes plain values.
        unsafe { self.request.SetTreeScope(scope) }.ok()?;
        (!self.messenger.is_late()).then_some(&self.request)
    }
}
