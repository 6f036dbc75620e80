//! A program that Léa starts and that cannot outlive her, and the screen that it opens on.

use crate::Desktop;
use lea_core::{Error, Result, msg};
use std::ffi::OsStr;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
};
use windows::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// Closing its job, as the system does if Léa is killed, ends it with all that it started.
pub struct Process {
    child: Child,
    job: OwnedHandle,
}

impl Process {
    /// A command for [`Process::start`], silent unless told otherwise.
    pub fn command(program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        // Its own group keeps the console's Ctrl+C from ending it before Léa lets go of it.
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .creation_flags(CREATE_NEW_PROCESS_GROUP.0);
        command
    }

    pub fn start(command: &mut Command) -> Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the handle is new.
        let job = unsafe { OwnedHandle::from_raw_handle(CreateJobObjectW(None, None).map_err(Error::internal)?.0) };
        let process = Self { child: command.spawn().map_err(Error::internal)?, job };
        // SAFETY: both handles are open, and the size is that of `limits`.
        unsafe {
            SetInformationJobObject(
                process.job(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
            .and_then(|()| AssignProcessToJobObject(process.job(), HANDLE(process.child.as_raw_handle())))
            .map_err(Error::internal)?;
        }
        Ok(process)
    }

    fn job(&self) -> HANDLE {
        HANDLE(self.job.as_raw_handle())
    }

    pub fn take_output(&mut self) -> Option<std::process::ChildStdout> {
        self.child.stdout.take()
    }

    pub fn has_failed(&mut self) -> bool {
        self.child.try_wait().is_ok_and(|status| status.is_some_and(|status| !status.success()))
    }

    /// A browser's first process may only start the real one.
    pub fn has_ended(&mut self) -> bool {
        let mut count = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let size = size_of_val(&count) as u32;
        // SAFETY: the size is that of `count`.
        let _ = unsafe {
            QueryInformationJobObject(
                Some(self.job()),
                JobObjectBasicAccountingInformation,
                (&raw mut count).cast(),
                size,
                None,
            )
        };
        count.ActiveProcesses == 0 && !matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

/// Always the user's own: input reaches no other.
pub struct Screen;

impl Screen {
    pub fn choose(headless: bool, _folder: &Path) -> Result<Self> {
        if headless { Self::check_private().map(|()| Self) } else { crate::open()?.check_session().map(|()| Self) }
    }

    pub fn locked(_folder: &Path) -> Result<Self> {
        Err(Error::bad_input(
            "no_private_screen",
            msg!("Windows has no private displays.", "Windows n'a pas d'écrans privés."),
            msg!("Run one `lea worker` in each session.", "Lancez un `lea worker` dans chaque session."),
        ))
    }

    pub fn check_private() -> Result<()> {
        Err(Error::bad_input(
            "no_private_screen",
            msg!(
                "On Windows the demo can only play on your own screen.",
                "Sous Windows, la démonstration ne peut jouer que sur votre écran."
            ),
            msg!("Run `lea demo` there, without `--headless`.", "Lancez-y `lea demo`, sans `--headless`."),
        ))
    }

    pub fn is_private(&self) -> bool {
        false
    }

    /// A new one each time. Léa does not hear her own input, so the scripted person needs another.
    pub fn connect(&self) -> Result<Box<dyn Desktop>> {
        crate::open()
    }

    pub fn host(&self, _command: &mut Command) {}
}
