//! A program that Léa starts and that cannot outlive her.

use lea_core::{Error, Result};
use std::ffi::OsStr;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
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
