//! What the twist `drawn` adds: two controls without windows, told of through MSAA as a toolkit would.

use crate::window::{append, control};
use windows::Win32::Foundation::{E_NOTIMPL, HWND, LRESULT, RECT, WPARAM};
use windows::Win32::System::Com::{
    CoInitialize, DISPATCH_FLAGS, DISPPARAMS, EXCEPINFO, IDispatch, IDispatch_Impl, ITypeInfo,
};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::*;
use windows::Win32::UI::WindowsAndMessaging::{GetWindowRect, STATE_SYSTEM_CHECKED, STATE_SYSTEM_PROTECTED};
use windows::core::{BSTR, GUID, Interface, PCWSTR, Result, implement};

/// The name, role and state of the form, then of its children.
const PARTS: [(&str, u32, u32); 3] = [
    ("", ROLE_SYSTEM_CLIENT, 0),
    ("Insured", ROLE_SYSTEM_CHECKBUTTON, STATE_SYSTEM_CHECKED),
    ("Code", ROLE_SYSTEM_TEXT, STATE_SYSTEM_PROTECTED),
];

/// With the box that its children lie in.
#[implement(IAccessible)]
struct Drawn(RECT);

pub fn answer(form: HWND, first: WPARAM) -> LRESULT {
    let mut place = RECT::default();
    // SAFETY: `place` outlives the call, and the system takes its own reference to the object.
    unsafe {
        let _ = CoInitialize(None);
        GetWindowRect(control(form, "blank"), &mut place).unwrap();
        LresultFromObject(&IAccessible::IID, first, &IAccessible::from(Drawn(place)))
    }
}

fn part(child: &VARIANT) -> (&'static str, u32, u32) {
    // SAFETY: MSAA names a child by an integer.
    PARTS[unsafe { child.Anonymous.Anonymous.Anonymous.lVal } as usize]
}

macro_rules! unsupported {
    ($($name:ident($($argument:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> Result<$answer> {
            Err(E_NOTIMPL.into())
        })*
    };
}

impl IAccessible_Impl for Drawn_Impl {
    fn accChildCount(&self) -> Result<i32> {
        Ok(PARTS.len() as i32 - 1)
    }

    fn get_accName(&self, child: &VARIANT) -> Result<BSTR> {
        Ok(part(child).0.into())
    }

    fn get_accRole(&self, child: &VARIANT) -> Result<VARIANT> {
        Ok((part(child).1 as i32).into())
    }

    fn get_accState(&self, child: &VARIANT) -> Result<VARIANT> {
        Ok((part(child).2 as i32).into())
    }

    fn get_accValue(&self, child: &VARIANT) -> Result<BSTR> {
        append("commands.log", &format!("{} read", part(child).0));
        Ok("1234".into())
    }

    fn accLocation(&self, x: *mut i32, y: *mut i32, width: *mut i32, height: *mut i32, _: &VARIANT) -> Result<()> {
        let RECT { left, top, right, bottom } = self.0;
        // SAFETY: COM gives four numbers to fill.
        unsafe { (*x, *y, *width, *height) = (left, top, right - left, bottom - top) };
        Ok(())
    }

    fn accDoDefaultAction(&self, child: &VARIANT) -> Result<()> {
        append("commands.log", &format!("{} pressed", part(child).0));
        Ok(())
    }

    unsupported! {
        accParent() -> IDispatch;
        get_accChild(&VARIANT) -> IDispatch;
        get_accDescription(&VARIANT) -> BSTR;
        get_accHelp(&VARIANT) -> BSTR;
        get_accHelpTopic(*mut BSTR, &VARIANT) -> i32;
        get_accKeyboardShortcut(&VARIANT) -> BSTR;
        accFocus() -> VARIANT;
        accSelection() -> VARIANT;
        get_accDefaultAction(&VARIANT) -> BSTR;
        accSelect(i32, &VARIANT) -> ();
        accNavigate(i32, &VARIANT) -> VARIANT;
        accHitTest(i32, i32) -> VARIANT;
        put_accName(&VARIANT, &BSTR) -> ();
        put_accValue(&VARIANT, &BSTR) -> ();
    }
}

impl IDispatch_Impl for Drawn_Impl {
    unsupported! {
        GetTypeInfoCount() -> u32;
        GetTypeInfo(u32, u32) -> ITypeInfo;
        GetIDsOfNames(*const GUID, *const PCWSTR, u32, u32, *mut i32) -> ();
        Invoke(i32, *const GUID, u32, DISPATCH_FLAGS, *const DISPPARAMS, *mut VARIANT, *mut EXCEPINFO, *mut u32) -> ();
    }
}
